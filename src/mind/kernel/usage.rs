//! Model calls and their tokens, by day and purpose.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate, NaiveTime};
use serde::{Deserialize, Serialize};

use super::{
    action::Action,
    context::Ctx,
    happening::{CallPurpose, Entry, Happening},
};
use crate::{
    chat::{BYTES_A_TOKEN, MemberId, Prompt, Time},
    store::{Record, Result, record},
};

const DAYS_KEPT: Days = Days::new(30);

/// The day is the persona's, as it is for the caps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub day: NaiveDate,
    pub purposes: BTreeMap<CallPurpose, Spent>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Spent {
    pub calls: u64,
    /// As the provider counts them, or else estimated from the length of prompts and answers.
    pub tokens: u64,
}

record! {
    Usage as "usage",
    key: Time = |it| it.day.and_time(NaiveTime::MIN).and_utc(),
    about: |_| None
}

pub fn note_call(
    cx: &mut Ctx,
    member: Option<MemberId>,
    purpose: CallPurpose,
    tokens: usize,
) -> Result<()> {
    cx.act(Action::Journal(Box::new(Entry::new(cx.now, member, Happening::ModelCall { purpose }))));
    add(cx, purpose, 1, tokens as i64)
}

pub fn note_answer(cx: &mut Ctx, purpose: CallPurpose, less: usize, tokens: usize) -> Result<()> {
    add(cx, purpose, 0, tokens as i64 - less as i64)
}

fn add(cx: &mut Ctx, purpose: CallPurpose, calls: u64, tokens: i64) -> Result<()> {
    let empty = Usage { day: cx.persona_zone().local(cx.now).date(), purposes: BTreeMap::new() };
    let mut usage = match cx.store.get::<Usage>(empty.key())? {
        Some(usage) => usage,
        None => {
            let old = cx.store.all_that((), |it: &Usage| it.day + DAYS_KEPT <= empty.day)?;
            cx.store.shared().remove_each(&old);
            empty
        }
    };
    let spent = usage.purposes.entry(purpose).or_default();
    spent.calls += calls;
    spent.tokens = spent.tokens.saturating_add_signed(tokens);
    cx.store.shared().put(&usage)
}

pub fn tokens(text: &str) -> usize {
    text.len().div_ceil(BYTES_A_TOKEN)
}

pub fn prompt_tokens(prompt: &Prompt) -> usize {
    tokens(&prompt.system) + prompt.turns.iter().map(|turn| tokens(&turn.text)).sum::<usize>()
}
