//! What is read from a text file or a PDF.

use betimes::tools::MOST_CHARACTERS;

use crate::{harness::Bot, stand_ins::pdf};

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
fn a_pdf_without_text_or_with_damage_says_so() {
    assert_eq!(read(pdf(&[""])).unwrap_err(), "the PDF has no text; it may be a scan");
    assert_eq!(read(&pdf(&["Hello"])[..40]).unwrap_err(), "the PDF is damaged");
}
