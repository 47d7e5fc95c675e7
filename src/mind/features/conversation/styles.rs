//! The two styles of brief: who gets which, and how each fares.

use super::exchange::Contact;
use crate::{
    config::{BriefStyle, StyleChoice},
    mind::{kernel::usage::prompt_tokens, shared::prelude::*},
};

const ANSWERED_WITHIN: Duration = Duration::hours(1);

/// Of the replies that a model worded in one style.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    style: BriefStyle,
    pub replies: u64,
    pub answered: u64,
    pub corrected: u64,
    /// Estimated, in prompts and answers together.
    pub tokens: u64,
}

impl Tally {
    pub fn name(&self) -> &'static str {
        self.style.into()
    }
}

impl Owned for Tally {}
record!(Tally as "style", key: &'static str = |it| it.style.into(), about: |_| None);

pub fn of(cx: &Ctx, person: PersonId) -> BriefStyle {
    match cx.settings.conversation.brief_style {
        StyleChoice::Judgement => BriefStyle::Judgement,
        StyleChoice::Both if cx.global.hash(&format!("style {person}")).is_multiple_of(2) => {
            BriefStyle::Judgement
        }
        StyleChoice::Readings | StyleChoice::Both => BriefStyle::Readings,
    }
}

fn count(cx: &mut Ctx, style: BriefStyle, add: impl FnOnce(&mut Tally)) -> Result<()> {
    let mut tally = cx.store.get(style.into())?.unwrap_or(Tally { style, ..Tally::default() });
    add(&mut tally);
    cx.store.put(&tally)
}

pub(super) fn note_prompt(cx: &mut Ctx, style: BriefStyle, prompt: &Prompt) -> Result<()> {
    count(cx, style, |tally| tally.tokens += prompt_tokens(prompt) as u64)
}

pub(super) fn note_reply(
    cx: &mut Ctx,
    contact: &mut Contact,
    style: BriefStyle,
    text: &str,
) -> Result<()> {
    contact.own.exchange.unanswered_style = Some(style);
    count(cx, style, |tally| {
        tally.replies += 1;
        tally.tokens += tokens(text) as u64;
    })
}

pub(super) fn note_answer(cx: &mut Ctx, contact: &mut Contact, correction: bool) -> Result<()> {
    let exchange = &mut contact.own.exchange;
    let Some(style) = exchange.unanswered_style.take() else { return Ok(()) };
    let soon = contact.member.replies.last().is_some_and(|last| cx.now - last <= ANSWERED_WITHIN);
    count(cx, style, |tally| {
        tally.answered += u64::from(soon);
        tally.corrected += u64::from(correction);
    })
}

/// A line for each style that has been used.
pub fn comparison(store: &Store, voice: Voice) -> Result<Vec<String>> {
    let line = |tally: &Tally| {
        let each = |total: u64| total.checked_div(tally.replies);
        Some(voice.say(Phrase::StyleLine {
            style: tally.style.into(),
            replies: tally.replies,
            answered: each(100 * tally.answered)?,
            corrected: each(100 * tally.corrected)?,
            tokens: each(tally.tokens)?,
        }))
    };
    Ok(store.all::<Tally>(())?.iter().filter_map(line).collect())
}
