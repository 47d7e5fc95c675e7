//! How much a prompt may hold.

use super::card;
use crate::mind::{kernel::Ctx, shared::identity::Contact};

/// In tokens.
pub fn room(cx: &Ctx, contact: &Contact) -> usize {
    let configured = cx.settings.model.prompt_tokens() as usize;
    contact
        .member
        .shrunk
        .and_then(|it| it.tokens_at(cx.now))
        .map_or(configured, |it| it.min(configured))
}

/// What a card leaves of the prompt is shared out in parts of this size.
pub fn eighth(cx: &Ctx, contact: &Contact) -> usize {
    room(cx, contact).saturating_sub(card::reserved(cx, contact)) / 8
}
