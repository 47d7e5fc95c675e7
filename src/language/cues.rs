//! What one message shows: distress, grief, haste, and how it treats the companion.

use serde::{Deserialize, Serialize};

use super::{
    Cue,
    matcher::{Kind, Word},
};

/// A longer message has something to say, even if it also asks for an answer.
const LONGEST_POKE: usize = 8;
const LONGEST_ACKNOWLEDGEMENT: usize = 4;

/// A risk to the writer, or to someone with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Distress {
    SelfHarm,
    /// Violence, an accident or a medical emergency.
    Danger,
}

impl Distress {
    /// Hints in this many messages in a row count together.
    pub const ADDS_UP_OVER: usize = 3;

    pub(super) fn shown_by(shows: impl Fn(Cue) -> bool) -> Option<Self> {
        let signs = [(Cue::SelfHarm, Self::SelfHarm), (Cue::Danger, Self::Danger)];
        signs.into_iter().find_map(|(cue, distress)| shows(cue).then_some(distress))
    }
}

/// Numbers are from 0 to 1. The default is a message that shows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cues {
    pub distress: Option<Distress>,
    /// A death, an illness, a break-up, despair, or any distress.
    pub heavy: bool,
    pub urgency: f32,
    pub warmth: f32,
    /// Towards the companion, not towards their boss or a bug.
    pub hostility: f32,
    pub apology: bool,
    /// A bare call for attention: "hello??", "answer me", "?".
    pub poke: bool,
    pub question: bool,
    /// They tell something of their own life or feelings.
    pub disclosure: bool,
    /// In words and Chinese characters.
    pub length: usize,
    /// Equal for a message that is sent again. `None` where that means nothing: "ok", or no text.
    pub fingerprint: Option<u32>,
}

impl Cues {
    pub(super) fn read(text: &str, words: &[Word], strength: impl Fn(Cue) -> f32) -> Self {
        let shows = |cue| strength(cue) >= Cue::SHOWN;
        let length = words.iter().filter(|word| word.kind != Kind::Mark).count();
        let question = shows(Cue::Question);
        let says_nothing = text.trim().is_empty()
            || (length <= LONGEST_ACKNOWLEDGEMENT && shows(Cue::Acknowledgement));
        let cues = Self {
            distress: None,
            heavy: shows(Cue::Heavy),
            urgency: strength(Cue::Urgency),
            warmth: strength(Cue::Warmth),
            hostility: strength(Cue::Hostility),
            apology: shows(Cue::Apology),
            poke: (length <= LONGEST_POKE && shows(Cue::Demand)) || (length == 0 && question),
            question,
            disclosure: shows(Cue::Disclosure),
            length,
            fingerprint: (!says_nothing).then(|| fingerprint(text)),
        };
        match Distress::shown_by(shows) {
            Some(distress) => cues.in_distress(distress),
            None => cues,
        }
    }

    /// Whoever lashes out or keeps calling in a crisis is not held to it.
    fn in_distress(self, distress: Distress) -> Self {
        Self {
            distress: Some(distress),
            heavy: true,
            urgency: 1.0,
            hostility: 0.0,
            poke: false,
            fingerprint: None,
            ..self
        }
    }
}

/// Ignores case, spacing and ASCII punctuation.
fn fingerprint(text: &str) -> u32 {
    let mut gist = text.to_lowercase();
    gist.retain(|c| !c.is_whitespace() && !c.is_ascii_punctuation());
    let [a, b, c, d, ..] = *blake3::hash(gist.as_bytes()).as_bytes();
    u32::from_le_bytes([a, b, c, d])
}
