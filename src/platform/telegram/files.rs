//! What is attached to a Telegram message, and fetching it.

use teloxide::{payloads::GetFile, types::FileId};

use super::{api::Api, wire};
use crate::{
    chat::Media,
    platform::{SendError, Unfetched, media},
};

/// Models scale a larger picture down to about this many pixels a side.
const LONGEST_SIDE: u32 = 1280;
/// Telegram's clients often know no type for these.
const TEXT_EXTENSIONS: [&str; 14] = [
    "txt", "md", "log", "csv", "json", "jsonl", "yaml", "yml", "toml", "ini", "conf", "rs", "py",
    "go",
];

pub fn attached(body: &wire::Body) -> Option<Media> {
    (photo(&body.photo))
        .or_else(|| body.voice.as_ref().map(sound))
        .or_else(|| body.document.as_ref().map(document))
}

pub fn photo(sizes: &[wire::File]) -> Option<Media> {
    best_size(sizes).map(|photo| describe(photo, "image/jpeg"))
}

pub fn sound(file: &wire::File) -> Media {
    describe(file, "audio/ogg")
}

pub fn document(file: &wire::File) -> Media {
    let extension = file.file_name.as_deref().and_then(|name| name.rsplit_once('.'));
    match extension {
        Some((_, it)) if TEXT_EXTENSIONS.contains(&&*it.to_lowercase()) => {
            media::describe("text/plain", file.file_size, &file.file_id)
        }
        _ => describe(file, ""),
    }
}

fn describe(file: &wire::File, usual_type: &str) -> Media {
    media::describe(file.mime_type.as_deref().unwrap_or(usual_type), file.file_size, &file.file_id)
}

fn best_size(sizes: &[wire::File]) -> Option<&wire::File> {
    let side = |size: &&wire::File| size.width.max(size.height);
    let fitting = sizes.iter().filter(|size| side(size) <= LONGEST_SIDE);
    fitting.max_by_key(side).or_else(|| sizes.iter().min_by_key(side))
}

/// The link lasts an hour and holds the token, so it is asked for only now, and never kept.
pub async fn fetch(api: &Api, media: &Media) -> Result<Vec<u8>, Unfetched> {
    let request = GetFile::new(FileId(media.reference.clone()));
    let link: wire::FileLink = api.call(request).await.map_err(SendError::from)?;
    media::download(&api.client, api.file_url(&link.file_path)).await
}
