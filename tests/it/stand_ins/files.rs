//! The files that people send, and what a platform's file server makes of them.

use std::process::Command;

use axum::{
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Upload {
    Photo,
    VoiceNote,
    /// A real one. It needs `espeak-ng` and `opusenc`.
    Speech,
    /// A photo or a voice note whose link has run out.
    LostPhoto,
    LostVoiceNote,
    /// A photo far larger than the platform said.
    EndlessPhoto,
    /// A photo whose link leads on to another file on the same server.
    MovedPhoto,
}

impl Upload {
    pub const PHOTO_AS_DATA_URL: &str = "data:image/jpeg;base64,/9j/Y2F0";
    pub const SOUND: &str = "OggS and some sound";
    pub const SPOKEN: &str = "Remind me in two hours to call the doctor.";
    /// The file whose id is "Paste".
    pub const PASTE: &str = "Dear landlord, the boiler leaks.";
    const JPEG: &[u8] = b"\xff\xd8\xffcat";

    pub(super) fn is_sound(self) -> bool {
        matches!(self, Self::VoiceNote | Self::Speech | Self::LostVoiceNote)
    }

    pub(super) fn name(self) -> String {
        format!("{self:?}")
    }

    pub(super) fn serve(name: &str) -> Response {
        match name {
            "Photo" => Self::JPEG.into_response(),
            "Lease" => {
                super::pdf(&["Lease of 4 Elm Row", "The deposit is 950 pounds."]).into_response()
            }
            "Paste" => Self::PASTE.into_response(),
            "VoiceNote" => Self::SOUND.into_response(),
            "Speech" => speech().into_response(),
            "EndlessPhoto" => [Self::JPEG, &vec![0; 21 << 20]].concat().into_response(),
            "MovedPhoto" => Redirect::temporary("Photo").into_response(),
            _ => StatusCode::NOT_FOUND.into_response(),
        }
    }
}

fn speech() -> Vec<u8> {
    let script = r#"espeak-ng -v en-us -s 140 --stdout "$0" | opusenc --quiet --ignorelength --bitrate 24 - -"#;
    let made = Command::new("sh").args(["-c", script, Upload::SPOKEN]).output().unwrap();
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    made.stdout
}
