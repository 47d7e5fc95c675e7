//! Which links are fetched, and what a site is told.

use axum::response::Redirect;

use super::read;
use crate::{harness::Bot, stand_ins::Site};

const PRIVATE: &str = "it leads to a private address";

fn by_name(link: &str) -> String {
    link.replace("127.0.0.1", "localhost")
}

#[test]
fn a_private_address_is_not_fetched_directly_or_by_a_name() {
    let (site, bot) = (Site::start(), Bot::new(""));
    let link = site.file("/", "text/plain", "inside");
    for link in [by_name(&link), link.replace("127.0.0.1", "2130706433"), link] {
        assert_eq!(read(&bot, &link).unwrap_err(), PRIVATE, "{link}");
    }
    assert!(site.visits().is_empty());
}

#[test]
fn an_allowed_host_is_fetched_but_cannot_redirect_to_a_private_one() {
    let (site, inside) = (Site::start(), Site::start());
    let (open, closed) =
        (site.file("/", "text/plain", "open"), inside.file("/", "text/plain", "no"));

    let bot = Bot::new(Site::ALLOWED);
    assert_eq!(read(&bot, &open).unwrap(), "open");
    assert_eq!(read(&bot, &site.redirect("/name", &by_name(&closed))).unwrap_err(), PRIVATE);

    bot.configure("tools.allow_hosts = ['LocalHost']");
    assert_eq!(read(&bot, &by_name(&open)).unwrap(), "open");
    assert_eq!(read(&bot, &by_name(&site.redirect("/address", &closed))).unwrap_err(), PRIVATE);
    assert!(inside.visits().is_empty());
}

#[test]
fn a_proxy_variable_does_not_get_around_the_check() {
    let (site, proxy, mut bot) = (Site::start(), Site::start(), Bot::new(""));
    for name in ["http_proxy", "HTTP_PROXY", "ALL_PROXY"] {
        bot.set_env(name, proxy.link(""));
    }
    assert_eq!(read(&bot, &by_name(&site.link("/"))).unwrap_err(), PRIVATE);
    assert!(proxy.visits().is_empty() && site.visits().is_empty());
}

#[test]
fn a_site_gets_no_login_no_cookie_and_no_referrer() {
    let (site, bot) = (Site::start(), Bot::new(Site::ALLOWED));
    let with_login = |link: String| link.replace("//", "//ann:secret@");
    let end = with_login(site.file("/end", "text/plain", "there"));
    let start = site.answer("/", move || ([("set-cookie", "id=1")], Redirect::to(&end)));
    assert_eq!(read(&bot, &with_login(start)).unwrap(), "there");
    for (_, headers) in site.visits() {
        assert!(["authorization", "cookie", "referer"].iter().all(|it| !headers.contains_key(*it)));
    }
}

#[test]
fn redirects_end_and_stay_on_the_web() {
    let (site, bot) = (Site::start(), Bot::new(Site::ALLOWED));
    assert_eq!(
        read(&bot, &site.redirect("/loop", "loop")).unwrap_err(),
        "the site redirects too often"
    );
    assert_eq!(site.visits().len(), 9);
    let to_a_file =
        site.redirect("/file", &format!("file://{}", bot.path("config.toml").display()));
    assert_eq!(read(&bot, &to_a_file).unwrap_err(), "it is not an http or https link");
}

#[test]
fn with_links_off_nothing_is_fetched() {
    let (site, bot) = (Site::start(), Bot::new(&format!("{}links = false", Site::ALLOWED)));
    assert_eq!(read(&bot, &site.link("/")).unwrap_err(), "reading links is turned off");
    assert!(site.visits().is_empty());
}
