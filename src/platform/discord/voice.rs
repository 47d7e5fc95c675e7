//! What makes an upload a voice message on Discord. serenity's builder has no fields for it.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use serenity::all::{CreateAttachment, MessageFlags};

use crate::chat::Recording;

/// The fields of the message, which may have no others that show, and its one file.
pub fn message(recording: &Recording) -> (Value, CreateAttachment) {
    let name = recording.format.file_name();
    let attachment = json!({
        "id": "0",
        "filename": name,
        "duration_secs": recording.duration.as_secs_f64(),
        "waveform": BASE64_STANDARD.encode(&recording.waveform),
    });
    let fields = json!({"flags": MessageFlags::IS_VOICE_MESSAGE, "attachments": [attachment]});
    (fields, CreateAttachment::bytes(recording.bytes.clone(), name))
}
