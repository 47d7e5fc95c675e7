//! How much a prompt may hold.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::card;
use crate::{
    chat::Time,
    mind::{Ctx, contact::Contact},
};

/// The system text and a short message.
const LEAST_TOKENS: usize = 300;
/// After this the whole size is tried again, in case the server's window has grown.
const SHRUNK_FOR: Duration = Duration::days(1);

/// A size that is below one which the server refused. Each chat finds its own, since some texts
/// take far more tokens than they seem to, and those must not cut everyone's history short.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shrunk {
    tokens: usize,
    since: Time,
}

impl Shrunk {
    /// `None` if no prompt can be that small.
    pub fn below(cx: &Ctx, refused: usize) -> Option<Self> {
        Some(Self { tokens: refused * 3 / 4, since: cx.now }).filter(|it| it.tokens >= LEAST_TOKENS)
    }
}

/// What a reply's prompt holds besides the system text and the messages to answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    #[default]
    Whole,
    /// No memory, brief, quote or photo.
    HistoryOnly,
    Alone,
}

impl Extent {
    pub fn narrower(self) -> Option<Self> {
        match self {
            Self::Whole => Some(Self::HistoryOnly),
            Self::HistoryOnly => Some(Self::Alone),
            Self::Alone => None,
        }
    }
}

/// In tokens.
pub fn room(cx: &Ctx, contact: &Contact) -> usize {
    let configured = cx.settings.model.prompt_tokens() as usize;
    let holds = |it: &Shrunk| (it.since..it.since + SHRUNK_FOR).contains(&cx.now);
    contact.tie.exchange.shrunk.filter(holds).map_or(configured, |it| it.tokens.min(configured))
}

/// What a card leaves of the prompt is shared out in parts of this size.
pub fn eighth(cx: &Ctx, contact: &Contact) -> usize {
    room(cx, contact).saturating_sub(card::reserved(cx, contact)) / 8
}
