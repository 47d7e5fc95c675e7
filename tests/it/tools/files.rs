//! What is read from a text file or a PDF.

use std::io::Write;

use betimes::tools::MOST_CHARACTERS;
use flate2::{Compression, write::ZlibEncoder};

use crate::{
    harness::Bot,
    stand_ins::{pdf, pdf_of},
};

fn read(bytes: impl AsRef<[u8]>) -> Result<String, String> {
    let bot = Bot::unconfigured();
    bot.write("file", bytes);
    super::read(&bot, "file")
}

#[test]
fn a_text_file_is_unicode_and_is_cut_at_the_limit() {
    let utf16 = Vec::from_iter("\u{feff}Café 雨".encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(read(utf16).unwrap(), "Café 雨");
    assert_eq!(read("%PDF is how one starts").unwrap(), "%PDF is how one starts");
    assert_eq!(read(b"Caf\xe9").unwrap_err(), "the file is neither Unicode text nor a PDF");
    assert!(
        read("é".repeat(MOST_CHARACTERS + 1)).unwrap() == "é".repeat(MOST_CHARACTERS) + "\n[…]"
    );
}

#[test]
fn a_pdf_is_read_page_by_page() {
    assert_eq!(
        read(pdf(&["The boiler leaks.", "", "Yours, Ana"])).unwrap(),
        "The boiler leaks.\n\nYours, Ana"
    );
}

#[test]
fn chinese_is_read_in_a_font_that_is_not_embedded() {
    let font = "/Subtype /Type0 /BaseFont /STSong-Light /Encoding /GBK-EUC-H /DescendantFonts [<< \
        /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /Flags 6 >> \
        /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>]";
    let content = format!(
        "BT /F 12 Tf 72 720 Td <{}> Tj ET",
        hex::encode(encoding_rs::GBK.encode("明天下雨").0)
    );
    assert_eq!(read(pdf_of(font, "", vec![content.into()])).unwrap(), "明天下雨");
}

#[test]
fn text_with_an_outline_is_read_once_and_that_behind_a_scan_is_read_too() {
    let content = "BT /F 12 Tf 72 720 Td 2 Tr (Hello) Tj 0 -20 Td 3 Tr (Recognised) Tj ET";
    let file = pdf_of("/Subtype /Type1 /BaseFont /Helvetica", "", vec![content.into()]);
    assert_eq!(read(file).unwrap(), "Hello\nRecognised");
}

#[test]
fn a_pdf_s_own_word_on_what_its_glyphs_stand_for_is_taken() {
    let content = "BT /F 12 Tf 72 720 Td (a) Tj /Span << /ActualText <FEFF0915093F> >> BDC (xy) Tj EMC (b) Tj ET";
    let file = pdf_of("/Subtype /Type1 /BaseFont /Helvetica", "", vec![content.into()]);
    assert_eq!(read(file).unwrap(), "aकिb");
}

#[test]
fn a_pdf_with_a_password_says_so() {
    let hash = format!("<{}>", "ab".repeat(32));
    let lock = format!(
        "/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {hash} /U {hash} >> /Root"
    );
    let file = String::from_utf8(pdf(&["Hello"])).unwrap().replace("/Root", &lock);
    assert_eq!(read(file).unwrap_err(), "the PDF needs a password");
}

#[test]
fn a_pdf_without_text_or_with_damage_says_so() {
    assert_eq!(read(pdf(&[""])).unwrap_err(), "the PDF has no text; it may be a scan");
    assert_eq!(read(&pdf(&["Hello"])[..40]).unwrap_err(), "the PDF is damaged");
}

#[test]
fn a_pdf_that_unpacks_to_gigabytes_costs_only_its_process() {
    // Each pair of bytes stands for 128.
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&[129, b' '].repeat(16 << 20)).unwrap();
    let bomb =
        pdf_of("", "/Filter [/FlateDecode /RunLengthDecode]", vec![packer.finish().unwrap()]);
    assert_eq!(read(bomb).unwrap_err(), "reading it takes too much time or memory");
}
