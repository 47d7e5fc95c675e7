//! Which attachments can be opened, and their download.

use std::time::Duration;

use telegram_reqwest::{Client, Url};

use super::{Unfetched, http};
use crate::chat::{Media, MediaKind};

/// All that Telegram lets a bot fetch: several times a phone's photo, and over an hour of speech.
const LARGEST_FILE: usize = 20 << 20;
const DOWNLOAD_WITHIN: Duration = Duration::from_secs(30);

/// Something that is only ever mentioned, so nothing is kept to fetch it by.
pub const UNOPENED: Media = Media { kind: MediaKind::Other, reference: String::new() };
pub const UNKNOWN: Media = Media { kind: MediaKind::Unknown, reference: String::new() };

pub fn describe(mime_type: &str, bytes: usize, reference: &str) -> Media {
    let kind = match mime_type {
        _ if bytes > LARGEST_FILE => return UNOPENED,
        "image/jpeg" | "image/png" | "image/webp" => MediaKind::Photo,
        "application/pdf" | "application/x-pdf" => MediaKind::Pdf,
        _ if mime_type.starts_with("audio/") => MediaKind::Voice,
        _ if is_text(mime_type) => MediaKind::Text,
        _ => return UNOPENED,
    };
    Media { kind, reference: reference.to_owned() }
}

fn is_text(mime_type: &str) -> bool {
    const TEXTUAL: [&str; 9] =
        ["json", "xml", "yaml", "toml", "javascript", "sql", "sh", "shellscript", "subrip"];
    let essence = mime_type.split(';').next().unwrap_or_default().trim();
    match essence.split_once('/') {
        Some(("text", _)) => true,
        // As in `x-yaml` and `ld+json`.
        Some(("application", format)) => {
            format.rsplit(['-', '+']).next().is_some_and(|syntax| TEXTUAL.contains(&syntax))
        }
        _ => false,
    }
}

pub async fn download(client: &Client, url: Url) -> Result<Vec<u8>, Unfetched> {
    let read = async {
        let response = client.get(url).send().await?;
        if !response.status().is_success() {
            return Ok(Err(format!("status {}", response.status())));
        }
        let bytes = http::body(response, LARGEST_FILE).await?;
        Ok(bytes.ok_or_else(|| format!("it is larger than {} MiB", LARGEST_FILE >> 20)))
    };
    http::within(DOWNLOAD_WITHIN, read).await?.map_err(Unfetched)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_and_sound_within_the_limit_can_be_opened() {
        for (mime_type, bytes, kind) in [
            ("image/png", 20 << 20, MediaKind::Photo),
            ("image/png", (20 << 20) + 1, MediaKind::Other),
            ("audio/ogg; codecs=opus", 1, MediaKind::Voice),
            ("text/plain; charset=utf-8", 1, MediaKind::Text),
            ("application/x-yaml", 1, MediaKind::Text),
            ("application/vnd.oasis.opendocument.text", 1, MediaKind::Other),
            ("application/pdf", 1, MediaKind::Pdf),
            ("image/gif", 1, MediaKind::Other),
            ("image/svg+xml", 1, MediaKind::Other),
            ("", 1, MediaKind::Other),
        ] {
            let media = describe(mime_type, bytes, "there");
            assert_eq!((media.kind, media.reference.is_empty()), (kind, kind == MediaKind::Other));
        }
    }
}
