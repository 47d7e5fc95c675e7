//! Speech that is ready to go out as a voice message, and what became of it.

use std::time::Duration;

#[derive(derive_more::Debug)]
#[debug("{duration:.1?} of {format:?}")]
pub struct Recording {
    pub bytes: Vec<u8>,
    pub format: SoundFormat,
    pub duration: Duration,
    /// Its outline: a byte for each tenth of a second or more, and 256 at most.
    pub waveform: Vec<u8>,
}

/// Those that both platforms take for a voice message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundFormat {
    /// In Ogg, as the platforms' own apps record it.
    Opus,
    Mp3,
}

impl SoundFormat {
    /// Both platforms go by the name.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Opus => "voice-message.ogg",
            Self::Mp3 => "voice-message.mp3",
        }
    }
}

/// A step in the fate of a message that was to be spoken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voicing {
    Recorded,
    /// `was_free` if no model worked on it.
    Failed {
        was_free: bool,
    },
    /// The platform takes no voice message in that chat.
    Refused,
}
