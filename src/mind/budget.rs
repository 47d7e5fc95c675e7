//! Whether a model may be called: the daily caps, the owner's pause, and the provider's health.

use chrono::{Days, NaiveDate, NaiveTime};
use serde::{Deserialize, Serialize};

use super::{
    Ctx, MemberId, Priority,
    contact::Person,
    letters::{self, Purpose},
    provider,
    voice::Voice,
};
use crate::{
    chat::{ChatId, Outgoing, PersonId, Time},
    config::{ModelSettings, Phrase},
    memory::Scope,
    store::{Record, Result},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Paused,
    KeyRejected,
    Outage { until: Time },
    Cap,
}

/// One day's calls. The day is the persona's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spending {
    /// A group, a person (as their DM), or `None` for all together.
    spender: Option<ChatId>,
    day: NaiveDate,
    pub calls: u32,
    pub background: u32,
    /// This chat has heard that a cap is reached. For all together: the owners have.
    told: bool,
}

impl Record for Spending {
    const KIND: &'static str = "spending";
    type Key = Option<ChatId>;

    fn key(&self) -> Self::Key {
        self.spender
    }

    fn about(&self) -> Option<PersonId> {
        match self.spender {
            Some(ChatId::Dm(person)) => Some(person),
            _ => None,
        }
    }
}

pub fn spending(cx: &Ctx, spender: Option<ChatId>) -> Result<Spending> {
    let day = today(cx);
    let stored = cx.store.get::<Spending>(spender)?.filter(|spending| spending.day == day);
    Ok(stored.unwrap_or(Spending { spender, day, calls: 0, background: 0, told: false }))
}

fn today(cx: &Ctx) -> NaiveDate {
    cx.persona_zone().local(cx.now).date()
}

pub fn lifts_at(cx: &Ctx) -> Time {
    cx.persona_zone().instant((today(cx) + Days::new(1)).and_time(NaiveTime::MIN))
}

/// Whose caps a call counts against, besides the overall one.
#[derive(Clone, Copy)]
pub struct Payer {
    person: Option<PersonId>,
    group: Option<ChatId>,
    priority: Priority,
}

impl Payer {
    pub fn of(tie: Option<MemberId>, priority: Priority) -> Self {
        let group = tie.map(|tie| tie.chat).filter(|chat| !chat.is_dm());
        Self { person: tie.map(|tie| tie.person), group, priority }
    }

    /// For background work on a scope, which in a group nobody asked for.
    pub fn of_scope(scope: Scope) -> Self {
        let group = scope.chat().filter(|chat| !chat.is_dm());
        Self { person: scope.owner(), group, priority: Priority::Background }
    }

    fn caps(self, model: &ModelSettings) -> Vec<(Option<ChatId>, u32, &'static str)> {
        let person = self.person.map(ChatId::Dm);
        let mut caps = vec![(None, model.daily_calls, "daily_calls")];
        caps.extend(
            person.map(|it| (Some(it), model.daily_calls_per_person, "daily_calls_per_person")),
        );
        caps.extend(
            self.group.map(|it| (Some(it), model.daily_calls_per_group, "daily_calls_per_group")),
        );
        caps
    }
}

/// Counts one call against every cap that covers it, unless something forbids the call.
pub fn spend(cx: &mut Ctx, tie: Option<MemberId>, priority: Priority) -> Result<Option<Refusal>> {
    charge(cx, Payer::of(tie, priority))
}

pub fn spend_on(cx: &mut Ctx, scope: Scope) -> Result<Option<Refusal>> {
    charge(cx, Payer::of_scope(scope))
}

/// Embeddings are cheap and many, so they count against no chat's own cap.
pub fn spend_overall(cx: &mut Ctx, priority: Priority) -> Result<Option<Refusal>> {
    spend(cx, None, priority)
}

/// For a call that failed before it cost anything.
pub fn refund(cx: &mut Ctx, payer: Payer) -> Result<()> {
    let background = u32::from(payer.priority == Priority::Background);
    for (spender, ..) in payer.caps(&cx.settings.model) {
        let spent = spending(cx, spender)?;
        if let Some(calls) = spent.calls.checked_sub(1) {
            let background = spent.background.saturating_sub(background);
            cx.store.put(&Spending { calls, background, ..spent })?;
        }
    }
    Ok(())
}

fn charge(cx: &mut Ctx, payer: Payer) -> Result<Option<Refusal>> {
    if let Some(refusal) = cx.world.paused.then_some(Refusal::Paused).or(provider::resting(cx)) {
        return Ok(Some(refusal));
    }
    let background = payer.priority == Priority::Background;
    let mut spent = Vec::new();
    for (spender, cap, name) in payer.caps(&cx.settings.model) {
        let spending = spending(cx, spender)?;
        if spending.calls >= cap {
            tell_owners_of_cap(cx, name)?;
            return Ok(Some(Refusal::Cap));
        }
        if background && spending.background >= cap / 2 {
            return Ok(Some(Refusal::Cap));
        }
        spent.push(spending);
    }
    for mut spending in spent {
        spending.calls += 1;
        spending.background += u32::from(background);
        cx.store.put(&spending)?;
    }
    Ok(None)
}

/// True the first time in a day that it is asked about this chat, or about the owners.
pub fn first_to_hear(cx: &mut Ctx, chat: Option<ChatId>) -> Result<bool> {
    let spending = spending(cx, chat)?;
    let first = !spending.told;
    cx.store.put(&Spending { told: true, ..spending })?;
    Ok(first)
}

pub fn mark_unheard(cx: &mut Ctx, chat: ChatId) -> Result<()> {
    cx.store.put(&Spending { told: false, ..spending(cx, Some(chat))? })
}

fn tell_owners_of_cap(cx: &mut Ctx, cap: &str) -> Result<()> {
    if !first_to_hear(cx, None)? {
        return Ok(());
    }
    let lifts = lifts_at(cx);
    tell_owners(cx, |voice| voice.say(Phrase::OwnerCapReached { cap, lifts: &voice.moment(lifts) }))
}

pub fn tell_owners(cx: &mut Ctx, text: impl Fn(Voice) -> String) -> Result<()> {
    for &owner in &cx.settings.access.owners {
        let person = Person::load(cx.store, owner)?.unwrap_or_default();
        let text = text(cx.voice_in(person.language(), person.zone));
        let tie = MemberId::dm(owner);
        letters::enqueue(cx, tie, Outgoing::plain(tie.chat, text), Purpose::Notice)?;
    }
    Ok(())
}
