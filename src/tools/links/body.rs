//! Takes in as much of a response as the limits allow, and tells what kind of thing it is.

use reqwest::{
    Response,
    header::{CONTENT_ENCODING, CONTENT_TYPE},
};
use tokio::time::{Instant, timeout_at};

use crate::tools::{Unread, text::is_pdf};

/// Both count bytes after decompression.
const PAGE_MEBIBYTES: usize = 4;
const PDF_MEBIBYTES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Html,
    Plain,
    Pdf,
}

pub struct Body {
    pub kind: Kind,
    pub content_type: String,
    pub bytes: Vec<u8>,
    /// Why the end is missing. Never for a PDF, which is read from its end.
    pub cut_by: Option<Unread>,
}

impl Body {
    pub async fn download(mut response: Response, deadline: Instant) -> Result<Self, Unread> {
        let header = |name| {
            let value = response.headers().get(name).and_then(|it| it.to_str().ok());
            value.unwrap_or_default().to_ascii_lowercase()
        };
        let content_type = header(CONTENT_TYPE);
        let media_type = content_type.split(';').next().unwrap_or_default().trim();
        // The client removes the header when it decompresses, so this is a packing that we did not ask for.
        let is_packed = ["br", "zstd", "deflate"].contains(&header(CONTENT_ENCODING).as_str());
        if is_packed || kind_of(media_type, b"%PDF-").is_none() {
            return Err(Unread::NotText);
        }
        let mut bytes = Vec::new();
        let cut_by = loop {
            let chunk = match timeout_at(deadline, response.chunk()).await {
                Ok(Ok(None)) => break None,
                // A source that is always ready never meets the time-out.
                Ok(Ok(Some(chunk))) if Instant::now() < deadline => chunk,
                Ok(Err(_)) => break Some(Unread::Unreachable),
                _ => break Some(Unread::Slow),
            };
            let mebibytes = if is_pdf(&bytes) { PDF_MEBIBYTES } else { PAGE_MEBIBYTES };
            let room = (mebibytes << 20).saturating_sub(bytes.len());
            bytes.extend(chunk.iter().take(room));
            if chunk.len() > room {
                break Some(Unread::TooLarge { mebibytes });
            }
        };
        match (kind_of(media_type, &bytes).ok_or(Unread::NotText)?, cut_by) {
            (Kind::Pdf, Some(cause)) => Err(cause),
            (kind, cut_by) => Ok(Self { kind, content_type, bytes, cut_by }),
        }
    }
}

fn kind_of(media_type: &str, bytes: &[u8]) -> Option<Kind> {
    let is_text = media_type.starts_with("text/")
        || ["json", "xml", "yaml", "toml", "javascript"].iter().any(|it| media_type.ends_with(it));
    let is_vague = media_type.is_empty()
        || ["octet-stream", "download", "pdf"].iter().any(|it| media_type.ends_with(it));
    match media_type {
        _ if !is_text && !is_vague => None,
        _ if is_pdf(bytes) => Some(Kind::Pdf),
        "text/html" | "application/xhtml+xml" => Some(Kind::Html),
        _ if is_text => Some(Kind::Plain),
        _ if infer::text::is_html(bytes) => Some(Kind::Html),
        "application/pdf" => Some(Kind::Pdf),
        _ => infer::get(bytes)
            .is_none_or(|it| it.matcher_type() == infer::MatcherType::Text)
            .then_some(Kind::Plain),
    }
}
