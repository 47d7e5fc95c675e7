//! Whether a model may be called: the daily caps, the owner's pause, and the provider's health.

use chrono::{Days, NaiveDate, NaiveTime};
use serde::{Deserialize, Serialize};

use super::{
    GlobalState,
    action::Priority,
    broadcast::Broadcast,
    caps::{self, Cap},
    context::Ctx,
    happening::Setback,
    links, money, provider, roll,
    voice::Voice,
};
use crate::{
    chat::{ChatId, Host, MemberId, Outage, PersonId, Scope, Time},
    config::Phrase,
    store::{Record, Result, Store, alarm, record},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Paused,
    KeyRejected,
    Outage { until: Time },
    Cap,
}

impl From<Refusal> for Setback {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Paused => Self::Paused,
            Refusal::KeyRejected => Self::KeyRejected,
            Refusal::Outage { .. } => Self::Unavailable,
            Refusal::Cap => Self::Cap,
        }
    }
}

/// One day's calls. The day is the persona's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spending {
    /// A group, a person (as their DM), or `None` for all together.
    spender: Option<ChatId>,
    day: NaiveDate,
    /// When that ends. Another character's day may end at another time.
    #[serde(default)]
    until: Time,
    pub calls: u32,
    pub background: u32,
    /// This chat has heard that a cap is reached.
    told: bool,
}

record! {
    Spending as "spending",
    key: Option<ChatId> = |it| it.spender,
    about: |it| match it.spender {
        Some(ChatId::Dm(account)) => Some(PersonId::first_met_on(account)),
        _ => None,
    }
}

pub fn spending(cx: &Ctx, spender: Option<ChatId>) -> Result<Spending> {
    let day = today(cx);
    if let Some(stored) = cx.store.get::<Spending>(spender)?.filter(|spending| spending.day == day)
    {
        return Ok(Spending { until: lifts_at(cx), ..stored });
    }
    let carried =
        spender.map(|it| cx.store.get::<Carried>(carried_hash(&cx.global, it, day))).transpose()?;
    let (calls, background) = carried.flatten().map_or((0, 0), |it| (it.calls, it.background));
    Ok(Spending { spender, day, until: lifts_at(cx), calls, background, told: false })
}

/// With what the other characters on its token have spent.
pub fn spending_of_all(cx: &Ctx, spender: Option<ChatId>) -> Result<Spending> {
    let mut all = spending(cx, spender)?;
    for (_, store) in cx.housemates() {
        let (calls, background) = spent_in(store, spender, cx.now)?;
        (all.calls, all.background) = (all.calls + calls, all.background + background);
    }
    Ok(all)
}

fn spent_in(store: &Store, spender: Option<ChatId>, now: Time) -> Result<(u32, u32)> {
    let current = |spender| store.get::<Spending>(spender).map(|it| it.filter(|it| now < it.until));
    if let Some(Spending { calls, background, .. }) = current(spender)? {
        return Ok((calls, background));
    }
    let Some((spender, overall)) = spender.zip(current(None)?) else { return Ok((0, 0)) };
    let hash = carried_hash(&store.get_or_default(())?, spender, overall.day);
    Ok(store.get::<Carried>(hash)?.map_or((0, 0), |it| (it.calls, it.background)))
}

/// The day that a store's overall count is for, unless that is over.
pub(super) fn current_day(store: &Store, now: Time) -> Result<Option<NaiveDate>> {
    Ok(store.get::<Spending>(None)?.filter(|it| now < it.until).map(|it| it.day))
}

pub fn today(cx: &Ctx) -> NaiveDate {
    cx.persona_zone().local(cx.now).date()
}

pub fn lifts_at(cx: &Ctx) -> Time {
    cx.persona_zone().instant((today(cx) + Days::new(1)).and_time(NaiveTime::MIN))
}

/// Whose caps a call counts against, besides the overall one.
#[derive(Clone, Copy)]
pub struct Payer {
    pub(super) person: Option<PersonId>,
    group: Option<ChatId>,
    priority: Priority,
}

impl Payer {
    pub fn of(member: Option<MemberId>, priority: Priority) -> Self {
        let group = member.map(|member| member.chat).filter(|chat| !chat.is_dm());
        Self { person: member.map(|member| member.person), group, priority }
    }

    /// For background work on a scope, which in a group nobody asked for.
    pub fn of_scope(scope: Scope) -> Self {
        let group = scope.chat().filter(|chat| !chat.is_dm());
        Self { person: scope.owner(), group, priority: Priority::Background }
    }

    fn caps(self, cx: &Ctx) -> Result<Vec<(Option<ChatId>, u32, Cap)>> {
        let person = self.person.map(|person| links::first(&cx.store, person)).transpose()?;
        let (person, model) = (person.map(|person| MemberId::dm(person).chat), &cx.settings.model);
        let own = [
            (person, model.daily_calls_per_person, Cap::DailyCallsPerPerson),
            (self.group, model.daily_calls_per_group, Cap::DailyCallsPerGroup),
        ];
        let own = own.into_iter().filter(|(spender, ..)| spender.is_some());
        Ok([(None, model.daily_calls, Cap::DailyCalls)].into_iter().chain(own).collect())
    }
}

/// Counts one call to the chat model against every cap that covers it, unless something forbids the call.
pub fn spend(
    cx: &mut Ctx,
    member: Option<MemberId>,
    priority: Priority,
) -> Result<Option<Refusal>> {
    spend_on_chat(cx, Payer::of(member, priority), charge)
}

/// The same, for a call to the helper.
pub fn spend_on_helper(cx: &mut Ctx, payer: Payer) -> Result<Option<Refusal>> {
    spend_on_chat(cx, payer, charge_helper)
}

/// Embeddings are cheap and many, so they are for no member, and count against the overall cap alone.
pub fn spend_on_embedding(
    cx: &mut Ctx,
    scope: Scope,
    priority: Priority,
) -> Result<Option<Refusal>> {
    if roll::is_paused(cx, scope.owner())? {
        return Ok(Some(Refusal::Paused));
    }
    match cx.settings.local.embeddings {
        Some(_) => take_built_in(cx, None),
        None => {
            let is_there = cx.settings.model.embeddings_url.is_none();
            let outage = provider::outage_of_first(cx).filter(|_| is_there);
            charge_despite_fallback(cx, Payer::of(None, priority), outage)
        }
    }
}

pub fn spend_on_transcription(cx: &mut Ctx, member: MemberId) -> Result<Option<Refusal>> {
    match cx.settings.local.transcription {
        Some(_) => take_built_in(cx, Some(member.person)),
        None => {
            // If it fails quickly, a try costs nothing, and this other model may well be up.
            let outage = provider::outage_of_first(cx).filter(|it| it.is_slow);
            charge_despite_fallback(cx, Payer::of(Some(member), Priority::Reply), outage)
        }
    }
}

/// For work that stays with the first server while a fallback writes.
fn charge_despite_fallback(
    cx: &mut Ctx,
    payer: Payer,
    outage: Option<Outage>,
) -> Result<Option<Refusal>> {
    let outage = outage.map(|it| Refusal::Outage { until: it.until });
    charge_unless(cx, payer, provider::resting(cx).or(outage))
}

/// Whether a reply could be paid for now. It spends nothing.
pub fn allows_a_reply(cx: &Ctx, member: MemberId) -> Result<bool> {
    let mut is_within_caps = !money::is_gone(cx)?;
    for (spender, cap, _) in Payer::of(Some(member), Priority::Reply).caps(cx)? {
        is_within_caps &= spending_of_all(cx, spender)?.calls < cap;
    }
    Ok(!roll::is_paused(cx, Some(member.person))?
        && (is_within_caps || cx.settings.local.chat.is_some()))
}

/// What the provider may not be asked, the built-in model is.
fn spend_on_chat(
    cx: &mut Ctx,
    payer: Payer,
    pay: impl FnOnce(&mut Ctx, Payer) -> Result<Option<Refusal>>,
) -> Result<Option<Refusal>> {
    if cx.settings.built_in_writer().is_some() {
        return take_built_in(cx, payer.person);
    }
    match pay(cx, payer)? {
        Some(_) if cx.settings.local.chat.is_some() => take_built_in(cx, payer.person),
        refusal => Ok(refusal),
    }
}

#[derive(Default)]
struct LastGranted(Host);

/// Where the call that was allowed last is to go.
pub fn granted_host(cx: &Ctx) -> Host {
    cx.transient::<LastGranted>().map_or(Host::Provider, |it| it.0)
}

/// No cap counts it. Only a pause stops it.
fn take_built_in(cx: &mut Ctx, person: Option<PersonId>) -> Result<Option<Refusal>> {
    *cx.transient_mut() = LastGranted(Host::BuiltIn);
    Ok(roll::is_paused(cx, person)?.then_some(Refusal::Paused))
}

/// For a call to the helper that a turn can do without. The last fifth of each cap is kept for replies.
pub fn spend_if_ample(cx: &mut Ctx, member: MemberId) -> Result<Option<Refusal>> {
    let payer = Payer::of(Some(member), Priority::Reply);
    spend_on_chat(cx, payer, |cx, payer| {
        if money::is_for_replies_only(cx)? {
            return Ok(Some(Refusal::Cap));
        }
        for (spender, cap, _) in payer.caps(cx)? {
            // The reply that goes with it counts too.
            if spending_of_all(cx, spender)?.calls + 2 > cap - cap / 5 {
                return Ok(Some(Refusal::Cap));
            }
        }
        charge_helper(cx, payer)
    })
}

/// False if the reply must do without. It takes nothing of the fifth that is kept for replies.
pub fn spend_on_speech(cx: &mut Ctx, member: MemberId) -> Result<bool> {
    let caps = Payer::of(Some(member), Priority::Reply).caps(cx)?;
    if roll::is_paused(cx, Some(member.person))? || money::is_for_replies_only(cx)? {
        return Ok(false);
    }
    for &(spender, cap, _) in &caps {
        if spending_of_all(cx, spender)?.calls >= cap - cap / 5 {
            return Ok(false);
        }
    }
    for (spender, ..) in caps {
        let spent = spending(cx, spender)?;
        cx.store.shared().put(&Spending { calls: spent.calls + 1, ..spent })?;
    }
    Ok(true)
}

pub fn spend_on(cx: &mut Ctx, scope: Scope) -> Result<Option<Refusal>> {
    spend_on_chat(cx, Payer::of_scope(scope), charge)
}

/// A call is counted once before it is made. In the end it may have cost nothing, or have been paid
/// for on more than one server.
pub fn correct(cx: &mut Ctx, payer: Payer, paid: u32) -> Result<()> {
    if paid == 1 {
        return Ok(());
    }
    let corrected = |count: u32| (count + paid).saturating_sub(1);
    for (spender, ..) in payer.caps(cx)? {
        let mut spent = spending(cx, spender)?;
        if spent.calls > 0 {
            spent.calls = corrected(spent.calls);
            if payer.priority == Priority::Background {
                spent.background = corrected(spent.background);
            }
            cx.store.shared().put(&spent)?;
        }
    }
    Ok(())
}

pub(super) fn charge(cx: &mut Ctx, payer: Payer) -> Result<Option<Refusal>> {
    charge_unless(cx, payer, provider::resting(cx))
}

/// On a server of its own, the helper does not rest with the writer.
pub(super) fn charge_helper(cx: &mut Ctx, payer: Payer) -> Result<Option<Refusal>> {
    let resting = provider::resting(cx).filter(|_| cx.settings.model.helper_url.is_none());
    charge_unless(cx, payer, resting)
}

fn charge_unless(cx: &mut Ctx, payer: Payer, resting: Option<Refusal>) -> Result<Option<Refusal>> {
    *cx.transient_mut() = LastGranted(Host::Provider);
    if let Some(refusal) = roll::is_paused(cx, payer.person)?.then_some(Refusal::Paused).or(resting)
    {
        return Ok(Some(refusal));
    }
    let background = payer.priority == Priority::Background;
    if money::is_gone(cx)? {
        return reached(cx, Cap::DailySpend);
    }
    if background && money::is_for_replies_only(cx)? {
        return Ok(Some(Refusal::Cap));
    }
    if money::is_spoken_for(cx)? {
        return Ok(Some(Refusal::Outage { until: cx.now }));
    }
    let mut spent = Vec::new();
    for (spender, cap, name) in payer.caps(cx)? {
        let all = spending_of_all(cx, spender)?;
        if all.calls >= cap {
            return reached(cx, name);
        }
        if background && all.background >= cap / 2 {
            return Ok(Some(Refusal::Cap));
        }
        spent.push(spending(cx, spender)?);
    }
    for mut spending in spent {
        spending.calls += 1;
        spending.background += u32::from(background);
        cx.store.shared().put(&spending)?;
    }
    Ok(None)
}

/// True the first time in a day that it is asked about this chat.
pub fn first_to_hear(cx: &mut Ctx, chat: ChatId) -> Result<bool> {
    let spending = spending(cx, Some(chat))?;
    let first = !spending.told;
    cx.store.shared().put(&Spending { told: true, ..spending })?;
    Ok(first)
}

pub fn mark_unheard(cx: &mut Ctx, chat: ChatId) -> Result<()> {
    let spending = spending(cx, Some(chat))?;
    cx.store.shared().put(&Spending { told: false, ..spending })
}

/// The owners hear of an overall cap as it is reached, and not only once someone is refused.
pub(super) fn note_if_used_up(cx: &mut Ctx) -> Result<()> {
    if money::is_gone(cx)? {
        reached(cx, Cap::DailySpend)?;
    }
    if spending_of_all(cx, None)?.calls >= cx.settings.model.daily_calls {
        reached(cx, Cap::DailyCalls)?;
    }
    Ok(())
}

fn reached(cx: &mut Ctx, cap: Cap) -> Result<Option<Refusal>> {
    let lifts = lifts_at(cx);
    if caps::note_reached(cx, cap, lifts)? {
        tell_owners(cx, move |voice| {
            voice.say(Phrase::OwnerCapReached { cap: cap.into(), lifts: &voice.moment(lifts) })
        });
    }
    Ok(Some(Refusal::Cap))
}

pub fn tell_owners(cx: &mut Ctx, text: impl Fn(Voice) -> String + 'static) {
    cx.broadcast(Broadcast::TellOwners(Box::new(text)));
}

/// What someone had spent on the day on which they were erased. Otherwise `/forget` would lift their cap.
#[derive(Clone, Serialize, Deserialize)]
struct Carried {
    /// Keyed, and of their id together with the day.
    hash: u64,
    calls: u32,
    background: u32,
}

record!(Carried as "carried", key: u64 = |it| it.hash, about: |_| None);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    CarriedLapses(u64),
}

alarm!(Timer: Self::CarriedLapses(hash) => name: (Carried::KIND, hash), about: None);

fn carried_hash(global: &GlobalState, spender: ChatId, day: NaiveDate) -> u64 {
    global.hash(&format!("spent {spender} {day}"))
}

pub fn carry_past_erasure(cx: &mut Ctx, person: PersonId) -> Result<()> {
    let spender = MemberId::dm(person).chat;
    let (Spending { calls, background, .. }, hash) =
        (spending(cx, Some(spender))?, carried_hash(&cx.global, spender, today(cx)));
    if calls == 0 {
        return Ok(());
    }
    cx.store.shared().put(&Carried { hash, calls, background })?;
    cx.store.set_timer(lifts_at(cx), Timer::CarriedLapses(hash))
}

pub fn on_timer(cx: &mut Ctx, Timer::CarriedLapses(hash): Timer, _: Time) -> Result<()> {
    cx.store.shared().remove_all::<Carried>(hash).map(drop)
}
