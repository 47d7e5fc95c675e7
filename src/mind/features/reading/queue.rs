//! The turns that wait for their reading, one at a time and in order.

use std::collections::VecDeque;

use super::{
    answers,
    case::{self, Shown},
    findings::Findings,
    rules,
    turn::{Turn, Understood},
    upkeep,
};
use crate::{config::ConversationSettings, mind::shared::prelude::*};

/// A reply that is ready waits at least this long for the reading, and else as long again as it took.
const GRACE: Duration = Duration::seconds(5);
/// A request that the rules have read whole waits no longer than this.
const SURE_WITHIN: Duration = Duration::seconds(8);
/// Past these, the rules act alone on the oldest.
const MOST_TURNS: usize = 4;
const MOST_IN_A_TURN: usize = 10;
/// An edit of an older message is left to the rules.
const EDITS_READ_FOR: Duration = Duration::days(1);
/// So that at one call at a time, the reading is ahead of the reply.
const HEAD_START: Duration = Duration::milliseconds(1);

/// It is stored only while a turn waits.
#[derive(Clone, Serialize, Deserialize)]
struct Unread {
    member: MemberId,
    turns: VecDeque<(Turn, Stage)>,
}

impl Owned for Unread {}
record!(Unread as "reading", key: MemberId = |it| it.member, about: |it| Some(it.member.person));

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    /// They may write on.
    Gathering {
        began: Time,
    },
    Ready {
        with_schema: bool,
    },
    Asked(CallId),
    /// Without findings, the rules act alone.
    Read(Option<Box<Findings>>),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Reading(Shown),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    Read(MemberId),
}

alarm!(Timer: Self::Read(member) => name: (Unread::KIND, member), about: Some(member.person));

/// What the rules make of a message as it comes.
pub struct FirstLook {
    requests: Requests,
    /// No reading follows.
    is_final: bool,
}

impl FirstLook {
    pub fn is_request(&self) -> bool {
        self.requests.is_bare()
    }

    pub fn into_final(self) -> Option<Understood> {
        self.is_final.then_some(Understood { requests: self.requests, command: None })
    }
}

fn is_on(cx: &Ctx) -> bool {
    cx.has_model() && cx.settings.conversation.read
}

fn load(cx: &Ctx, member: MemberId) -> Result<Unread> {
    Ok(cx.store.get(member)?.unwrap_or(Unread { member, turns: VecDeque::new() }))
}

/// `cues` may show distress that the message alone does not.
pub fn on_heard(
    cx: &mut Ctx,
    contact: &mut Contact,
    Heard { episode, analysis }: Heard,
    cues: &Cues,
    message: Option<MessageId>,
) -> Result<FirstLook> {
    upkeep::on_heard(cx, contact, episode)?;
    let mut requests =
        Requests { at: episode.at, said: vec![episode.clone()], message, ..Requests::default() };
    rules::read(cx, contact, episode, analysis, &mut requests);
    if let Some(kind) = cues.distress.filter(|_| requests.crisis().is_none()) {
        requests.acts.insert(0, (Act::Crisis(kind), By::Rules));
    }
    // Help does not wait, and there is nothing more to be read in "yes".
    let needs_none = !is_on(cx)
        || cues.distress.is_some()
        || episode.text.is_empty()
        || answers::is_plain(cx, contact, &episode.text)
        || requests.is_bare() && requests.includes(&Act::Undo(None));
    if needs_none && contact.member.unread_from.is_none() {
        return Ok(FirstLook { requests, is_final: true });
    }
    let mut unread = load(cx, contact.id)?;
    if cues.distress.is_some() {
        unread.turns.iter_mut().try_for_each(|(_, stage)| give_up(cx, stage))?;
        return cx.store.put(&unread).map(|()| FirstLook { requests, is_final: true });
    }
    match unread.turns.back_mut() {
        Some((Turn::Messages { episodes, last, has_act }, Stage::Gathering { .. }))
            if episodes.len() < MOST_IN_A_TURN =>
        {
            episodes.push(episode.id);
            *last = message.or(*last);
            *has_act |= !requests.acts.is_empty();
        }
        _ => {
            let has_act = !requests.acts.is_empty();
            let turn = Turn::Messages { episodes: vec![episode.id], last: message, has_act };
            unread.turns.push_back((turn, Stage::Gathering { began: cx.now }));
        }
    }
    contact.member.unread_from.get_or_insert(episode.id);
    cx.store.put(&unread).map(|()| FirstLook { requests, is_final: false })
}

/// False if no model is to read it.
pub fn on_command(cx: &mut Ctx, contact: &Contact, message: &Message) -> Result<bool> {
    if !is_on(cx) || Analysis::of(cx.config, &message.text).distress().is_some() {
        return Ok(false);
    }
    let mut unread = load(cx, contact.id)?;
    unread
        .turns
        .push_back((Turn::Command(Box::new(message.clone())), Stage::Ready { with_schema: true }));
    cx.store.put(&unread).map(|()| true)
}

/// A message has been edited or deleted.
pub fn on_changed(
    cx: &mut Ctx,
    contact: &Contact,
    episode: EpisodeId,
    message: MessageId,
) -> Result<()> {
    let mut unread = load(cx, contact.id)?;
    match unread.turns.iter_mut().find(|(turn, _)| turn.episodes().contains(&episode)) {
        Some((_, Stage::Gathering { .. })) => {}
        Some((_, stage)) => {
            give_up(cx, stage)?;
            *stage = Stage::Ready { with_schema: true };
        }
        None => {
            let is_recent = cx.now - episode.time() < EDITS_READ_FOR;
            let stage =
                if is_recent { Stage::Ready { with_schema: true } } else { Stage::Read(None) };
            unread.turns.push_back((Turn::Edit(episode, message), stage));
        }
    }
    cx.store.put(&unread)
}

fn give_up(cx: &mut Ctx, stage: &mut Stage) -> Result<()> {
    match std::mem::replace(stage, Stage::Read(None)) {
        Stage::Asked(call) => drop(calls::abandon(cx, call)?),
        read @ Stage::Read(_) => *stage = read,
        _ => {}
    }
    Ok(())
}

/// The oldest turn, if it need wait no longer. Otherwise its reading is begun, or its timer set.
pub fn next(cx: &mut Ctx, contact: &mut Contact) -> Result<Option<Understood>> {
    let Some(mut unread) = cx.store.get::<Unread>(contact.id)? else {
        contact.member.unread_from = None;
        return Ok(None);
    };
    let (waiting, timer) = (unread.turns.len(), Timer::Read(contact.id));
    if let Some((turn, stage)) = unread.turns.front_mut() {
        match *stage {
            _ if waiting > MOST_TURNS => give_up(cx, stage)?,
            Stage::Gathering { began } if waiting == 1 && paused(cx, contact, began) > cx.now => {
                return cx.store.set_timer(paused(cx, contact, began), timer).map(|()| None);
            }
            Stage::Gathering { .. } => *stage = ask(cx, contact, turn, true)?,
            Stage::Ready { with_schema } => *stage = ask(cx, contact, turn, with_schema)?,
            Stage::Asked(_) => return Ok(None),
            Stage::Read(_) => {}
        }
    }
    let read = unread.turns.pop_front_if(|(_, stage)| matches!(stage, Stage::Read(_)));
    let messages = unread.turns.iter().filter(|(turn, _)| matches!(turn, Turn::Messages { .. }));
    contact.member.unread_from = messages.flat_map(|(turn, _)| turn.episodes()).next().copied();
    match unread.turns.is_empty() {
        true => cx.store.remove(&unread),
        false => cx.store.put(&unread)?,
    }
    let Some((turn, Stage::Read(findings))) = read else { return Ok(None) };
    cx.store.cancel_timer(&timer)?;
    turn.understand(cx, contact, findings.map(|it| *it)).map(Some)
}

fn paused(cx: &Ctx, contact: &Contact, began: Time) -> Time {
    let paused =
        contact.member.last_heard.unwrap_or(cx.now).min(cx.now) + cx.settings.conversation.debounce;
    paused.min(began.min(cx.now) + ConversationSettings::LONGEST_BURST) - HEAD_START
}

fn ask(cx: &mut Ctx, contact: &Contact, turn: &Turn, with_schema: bool) -> Result<Stage> {
    let with_schema = with_schema && !cx.global.schema_refused;
    let case = if is_on(cx) { case::of(cx, contact, turn, with_schema)? } else { None };
    let Some((prompt, shown)) =
        case.filter(|(_, shown)| !answers::is_plain(cx, contact, &shown.own_words))
    else {
        return Ok(Stage::Read(None));
    };
    let has_room = contact.id.chat.is_dm() || rooms::admits_reading(cx, contact.place().chat);
    if !has_room || budget::spend_if_ample(cx, contact.id)?.is_some() {
        return Ok(Stage::Read(None));
    }
    let is_sure = turn.is_sure(cx, contact)?;
    let late =
        if is_sure { cx.now + SURE_WITHIN } else { cx.now + cx.settings.model.timeout + GRACE };
    cx.store.set_timer(late, Timer::Read(contact.id))?;
    calls::ask(cx, contact.asker(cx.now), CallPurpose::Reading, Job::Reading(shown), prompt)
        .map(Stage::Asked)
}

/// Changes the stage of the turn that is being read.
fn advance(
    cx: &mut Ctx,
    member: MemberId,
    change: impl FnOnce(&mut Ctx, &mut Stage) -> Result<()>,
) -> Result<()> {
    let mut unread = load(cx, member)?;
    let Some((_, stage @ Stage::Asked(_))) = unread.turns.front_mut() else { return Ok(()) };
    change(cx, stage)?;
    cx.store.put(&unread)
}

pub fn on_answer(
    cx: &mut Ctx,
    member: MemberId,
    Job::Reading(shown): Job,
    answer: Answer,
) -> Result<()> {
    advance(cx, member, |cx, stage| {
        // Only an answer without it shows that the schema was what the provider refused.
        if answer.is_ok() && !shown.with_schema {
            provider::note_schema_refused(cx);
        }
        *stage = match answer {
            Err(ModelFailure::Refused(_)) if shown.with_schema => {
                Stage::Ready { with_schema: false }
            }
            answer => {
                Stage::Read(answer.ok().and_then(|it| Findings::parse(&it, shown)).map(Box::new))
            }
        };
        Ok(())
    })
}

pub fn on_cut_off(cx: &mut Ctx, member: MemberId) -> Result<()> {
    advance(cx, member, |_, stage| {
        *stage = Stage::Ready { with_schema: true };
        Ok(())
    })
}

pub fn on_due(cx: &mut Ctx, member: MemberId) -> Result<()> {
    let mut unread = load(cx, member)?;
    match unread.turns.front_mut() {
        Some((_, stage @ Stage::Gathering { .. })) => *stage = Stage::Ready { with_schema: true },
        Some((_, stage)) => give_up(cx, stage)?,
        None => return Ok(()),
    }
    cx.store.put(&unread)
}

pub fn on_reply_held(cx: &mut Ctx, member: MemberId, took: Duration) -> Result<()> {
    let (late, timer) = (cx.now + took.max(GRACE), Timer::Read(member));
    let due = cx.store.timer(&timer)?.map_or(late, |due| due.min(late));
    cx.store.set_timer(due, timer)
}

pub fn on_clock_set_back(cx: &mut Ctx, by: Duration) -> Result<()> {
    clock::shorten_waits::<Timer>(cx, Unread::KIND, by)
}
