//! Takes the text out of a file, a page or a PDF.

mod html;
mod limit;
mod lines;
mod pdf;
mod process;

use super::Unread;
pub use limit::{MOST_CHARACTERS, cut, marked_as_cut};
pub use pdf::is_pdf;
pub use process::{Format, SUBCOMMAND, extract, extract_for_parent};

/// An attachment's text. It is a PDF, UTF-8, or UTF-16 with a BOM.
pub async fn read_file(bytes: Vec<u8>) -> Result<String, Unread> {
    if is_pdf(&bytes) {
        return extract(Format::Pdf, &bytes).await;
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(cut(&text)),
        _ => Err(Unread::NotUnicode),
    }
}
