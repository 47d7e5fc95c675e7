//! What is read from a page, and where a bad one is cut off.

use std::{convert::Infallible, io::Write};

use axum::body::{Body, Bytes};
use betimes::tools::MOST_CHARACTERS;
use flate2::{Compression, write::GzEncoder};
use futures::{StreamExt, stream};

use super::read;
use crate::{
    harness::Bot,
    stand_ins::{Site, pdf},
};

const CUT: &str = "\n[…]";

fn start() -> (Site, Bot) {
    (Site::start(), Bot::new(Site::ALLOWED))
}

fn endless(site: &Site, content_type: &'static str, piece: String) -> String {
    let piece = Ok::<_, Infallible>(Bytes::from(piece));
    site.answer("/endless", move || {
        ([("content-type", content_type)], Body::from_stream(stream::repeat(piece.clone())))
    })
}

#[test]
fn an_article_is_read_without_what_surrounds_it() {
    let (site, bot) = start();
    let text = "Otters hold hands as they sleep, so that they do not drift apart. ".repeat(12);
    let link = site.article("/otters", "Otters &amp; sleep", &text);
    assert_eq!(read(&bot, &link).unwrap(), format!("Otters & sleep\n\n{}", text.trim()));
}

#[test]
fn a_page_that_is_no_article_gives_all_that_it_shows() {
    let (site, bot) = start();
    let html = "<title>Bakery</title><style>p{}</style><p hidden>Closed</p><p>Open daily</p><footer>Mill Lane 4</footer>";
    let text = read(&bot, &site.file("/", "text/html", html)).unwrap();
    assert_eq!(
        Vec::from_iter(text.lines().filter(|it| !it.is_empty())),
        ["Bakery", "Open daily", "Mill Lane 4"]
    );

    let app = "<title>Clips</title><meta property='og:description' content='A cat plays the piano'><script>go()</script>";
    assert_eq!(
        read(&bot, &site.file("/", "text/html", app)).unwrap(),
        "Clips\n\nA cat plays the piano"
    );
    let blank = site.file("/", "text/html", "<title>App</title><div id='root'></div>");
    assert!(read(&bot, &blank).unwrap_err().starts_with("the page has no text"));
}

#[test]
fn text_and_json_are_read_as_they_are_and_a_pdf_whatever_it_is_called() {
    let (site, bot) = start();
    for content_type in ["text/plain", "application/ld+json", "application/octet-stream"] {
        assert_eq!(
            read(&bot, &site.file("/", content_type, "{\"a\":  \"<b>\"}")).unwrap(),
            "{\"a\":  \"<b>\"}"
        );
    }
    for content_type in ["application/pdf", "application/octet-stream", "text/html"] {
        assert_eq!(
            read(&bot, &site.file("/", content_type, pdf(&["Rent is due"]))).unwrap(),
            "Rent is due"
        );
    }
}

#[test]
fn a_page_is_read_in_its_own_charset() {
    use encoding_rs::{BIG5, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
    let (site, bot) = start();
    let equiv = "<META HTTP-EQUIV='Content-Type' CONTENT='text/html; charset=big5'>";
    for (encoding, content_type, head, text) in [
        (GBK, "text/html; charset=GB2312", "<meta charset=utf-8>", "明天下雨"),
        (SHIFT_JIS, "text/html", "<meta charset=\"Shift_JIS\">", "明日は雨"),
        (BIG5, "text/html", equiv, "颱風來了"),
        (WINDOWS_1252, "text/html;charset=\"ISO-8859-1\"", "", "Café “Zürich”"),
        (UTF_8, "text/html; charset=iso-8859-1", "\u{feff}", "Café 雨"),
        (UTF_8, "text/html", "<meta charset=utf-16>", "Café 雨"),
        (WINDOWS_1251, "text/html", "", "Завтра будет дождь, возьмите с собой зонт"),
        (GBK, "text/html", "", "明天上海有大雨，出门请记得带伞"),
    ] {
        let link = site.file("/", content_type, encoding.encode(&format!("{head}<p>{text}")).0);
        assert_eq!(read(&bot, &link).unwrap(), text);
    }
}

#[test]
fn what_is_not_text_or_not_there_is_refused_with_its_cause() {
    let (site, bot) = start();
    let noise = Vec::from_iter((0..=255).cycle().take(4096));
    for link in [
        endless(&site, "video/mp4", "frames".repeat(1000)),
        site.file("/a", "application/octet-stream", noise.clone()),
        site.file("/b", "text/html", noise),
    ] {
        assert_eq!(read(&bot, &link).unwrap_err(), "it is neither a page, text nor a PDF");
    }
    assert_eq!(read(&bot, &site.link("/gone")).unwrap_err(), "the site answered with status 404");
}

#[test]
fn an_endless_page_is_cut_and_an_endless_pdf_is_refused() {
    let (site, bot) = start();
    let text = read(&bot, &endless(&site, "text/plain", "雨".repeat(999))).unwrap();
    assert!(text == "雨".repeat(MOST_CHARACTERS) + CUT);
    let piece = format!("<p>More.</p><!--{}-->", "x".repeat(50_000));
    let text = read(&bot, &endless(&site, "text/html", piece)).unwrap();
    assert!(text.starts_with("More.") && text.ends_with(CUT), "{text}");
    let link = endless(&site, "application/pdf", "%PDF-1.4 ".repeat(999));
    assert_eq!(read(&bot, &link).unwrap_err(), "it is larger than 10 MiB");
}

#[test]
fn a_page_that_is_compressed_a_thousandfold_is_cut() {
    let (site, bot) = start();
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    packer.write_all(&[&b"Hello"[..], &vec![b' '; 8 << 20], b"never seen"].concat()).unwrap();
    let packed = packer.finish().unwrap();
    assert!(packed.len() * 1000 < 8 << 20);
    let headers = [("content-type", "text/plain"), ("content-encoding", "gzip")];
    let link = site.answer("/", move || (headers, packed.clone()));
    assert_eq!(read(&bot, &link).unwrap(), format!("Hello{CUT}"));
}

#[test]
fn a_page_that_stalls_gives_what_has_come() {
    let (site, bot) = start();
    let stalling = |path, text: &'static str| {
        let body = move || stream::iter([Ok::<_, Infallible>(text)]).chain(stream::pending());
        site.answer(path, move || ([("content-type", "text/html")], Body::from_stream(body())))
    };
    let (some, none) = (stalling("/some", "<p>So far"), stalling("/none", "<html>"));
    std::thread::scope(|threads| {
        threads.spawn(|| assert_eq!(read(&bot, &none).unwrap_err(), "the site is too slow"));
        assert_eq!(read(&bot, &some).unwrap(), format!("So far{CUT}"));
    });
}

#[test]
fn a_page_that_is_nested_without_end_costs_only_its_process() {
    let (site, bot) = start();
    let link = site.file("/", "text/html", "<div><b>".repeat(500_000) + "Deep");
    assert_eq!(read(&bot, &link).unwrap_err(), "reading it takes too much time or memory");
}
