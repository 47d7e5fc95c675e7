//! Finds a PDF's text.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pdf_extract::{Document, PlainTextOutput, output_doc_page};

use super::limit::{MOST_CHARACTERS, cut};
use crate::tools::Unread;

pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start().starts_with(b"%PDF-")
}

pub fn text(bytes: &[u8]) -> Result<String, Unread> {
    let mut document = Document::load_mem(bytes).map_err(|_| Unread::Damaged)?;
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| Unread::Password)?;
    }
    let (mut text, mut is_whole) = (String::new(), true);
    for page in document.get_pages().into_keys() {
        let read = || output_doc_page(&document, &mut PlainTextOutput::new(&mut text), page);
        is_whole &= catch_unwind(AssertUnwindSafe(read)).is_ok_and(|it| it.is_ok());
        if text.chars().count() > MOST_CHARACTERS {
            break;
        }
    }
    let cause = if is_whole { Unread::BlankPdf } else { Unread::Damaged };
    Some(cut(&text)).filter(|it| !it.is_empty()).ok_or(cause)
}
