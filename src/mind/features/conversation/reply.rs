//! When a reply is begun, and begun again.

use super::{
    acquaintance, advice, documents,
    exchange::{Burst, Contact, Reply, Stage, Timer},
    failure, fixed_reply, group_questions, parts, reaction, receipts, reply_prompt, styles,
};
use crate::{
    chat::Host,
    config::ConversationSettings,
    mind::{kernel::usage::prompt_tokens, shared::prelude::*},
};

/// So that someone who keeps typing is answered in the end.
const MOST_REDOS: u8 = 2;
/// An album's pictures arrive one by one.
const ALBUM_GAP: std::time::Duration = std::time::Duration::from_secs(1);
/// How far back `/retry` looks for the turn to redo.
const RETRY_EPISODES: usize = 50;
/// In a group that is too busy to answer it sooner, a message is let go after this.
const STALE_AFTER: Duration = Duration::minutes(3);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplyCall {
    /// The search ahead of a reply.
    Recall,
    Reply,
}

pub fn on_timer(cx: &mut Ctx, Timer::Reply(member): Timer, _: Time) -> Result<()> {
    cx.with_own(member, take_turn)
}

pub fn on_clock_set_back(cx: &mut Ctx, by: Duration) -> Result<()> {
    clock::shorten_waits::<Timer>(cx, Timer::LABEL, by)
}

/// They have written again, so the time of the reply is worked out afresh.
pub fn postpone(cx: &mut Ctx, contact: &Contact) -> Result<()> {
    match contact.own.exchange.answering {
        None => cx.store.cancel_timer(&Timer::Reply(contact.id)),
        Some(_) => Ok(()),
    }
}

/// Replies once they have paused, and its day allows.
pub fn after_burst(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let exchange = &contact.own.exchange;
    let Some(burst) = exchange.waiting.as_ref().filter(|_| exchange.answering.is_none()) else {
        return Ok(());
    };
    let pause = cx.settings.conversation.debounce.max(ALBUM_GAP * burst.in_album.into());
    let paused = contact.member.last_heard.unwrap_or(cx.now).min(cx.now) + pause;
    // The clock may have been set back since it began.
    let not_before = burst.not_before - (burst.began - cx.now).max(Duration::zero());
    let mut due = paused.min(burst.began + ConversationSettings::LONGEST_BURST).max(not_before);
    // Nobody takes more than four of a channel's six replies a minute.
    if let Some(earlier) =
        contact.member.replies.fourth_last().filter(|&at| !contact.id.chat.is_dm() && at <= cx.now)
    {
        due = due.max(earlier + Duration::minutes(1));
    }
    if due > cx.now && !burst.is_urgent {
        return cx.store.set_timer(due, Timer::Reply(contact.id));
    }
    at_once(cx, contact)
}

pub fn at_once(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    if contact.own.exchange.answering.is_some() {
        return Ok(());
    }
    cx.store.cancel_timer(&Timer::Reply(contact.id))?;
    begin(cx, contact)
}

/// Does whatever is next in this exchange.
pub fn take_turn(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    match contact.own.exchange.answering {
        Some(_) => parts::send_next(cx, contact),
        None => at_once(cx, contact),
    }
}

fn begin(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    // With one call at a time the reading goes first, and the reply need not be worded twice.
    let (is_alone, member) = (cx.settings.makes_one_call_at_a_time(), &contact.member);
    let waits = |burst: &Burst| burst.is_being_read(member) && (is_alone || burst.known.is_request);
    let Some(burst) = contact.own.exchange.waiting.take_if(|burst| !waits(burst)) else {
        return Ok(());
    };
    let said = burst.read(cx, contact)?;
    if said.is_empty() {
        return Ok(());
    }
    questions::drop_proposal(cx, contact)?;
    if burst.rounds.is_empty() && reaction::suffices(cx, contact, &burst, &said)? {
        return Ok(());
    }
    let takes_turns = !contact.id.chat.is_dm() && contact.member.distress_at(cx.now).is_none();
    if takes_turns && let Some(free) = rooms::reserve_reply(cx, contact.there()) {
        return wait_for_room(cx, contact, burst, free);
    }
    let brief = advice::brief(cx, contact, &burst)?;
    let reply = Reply { burst, brief, stage: Stage::Wording(None) };
    contact.own.exchange.answering = Some(reply.clone());
    // A question that comes with a link or a file is about that.
    let brings_its_own = documents::are_in(&reply.burst, &said);
    if !brings_its_own && let Some(text) = group_questions::fixed_answer(cx, contact, &said)? {
        return parts::begin(cx, contact, &text, Markup::Plain);
    }
    if !cx.has_model() || !brings_its_own && acquaintance::is_better_listed(cx, contact, &said) {
        return fixed_reply::send(cx, contact, &reply.burst);
    }
    if roll::is_paused(cx, Some(contact.id.person))? {
        return failure::refused(cx, contact, budget::Refusal::Paused);
    }
    let has_no_other = cx.settings.local.chat.is_none();
    if let Some(refusal) = provider::resting(cx).filter(|_| has_no_other) {
        return failure::refused(cx, contact, refusal);
    }
    prepare(cx, contact)
}

/// Reads what they have linked or attached, one at a time, and then asks memory.
pub fn prepare(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let Some(reply) = &contact.own.exchange.answering else { return Ok(()) };
    let said = reply.burst.read(cx, contact)?;
    if documents::fetch_next(cx, contact, &said)? {
        return Ok(());
    }
    let Some(recall) = recall::for_reply(cx, contact, &said)? else {
        return request_text(cx, contact, &Found::default());
    };
    let call = calls::begin(cx, contact.asker(cx.now), None, ReplyCall::Recall)?;
    cx.act(Action::Recall { call, recall: Box::new(recall) });
    contact.own.exchange.enter(Stage::Wording(Some(call)));
    Ok(())
}

/// What they write meanwhile joins the burst, and keeps it fresh.
fn wait_for_room(cx: &mut Ctx, contact: &mut Contact, burst: Burst, free: Time) -> Result<()> {
    let fresh_from = contact.member.last_heard.unwrap_or(cx.now).max(burst.not_before);
    if free - fresh_from > STALE_AFTER {
        let messages = burst.episodes.len();
        receipts::send_asides(cx, contact)?;
        return journal::write(cx, contact.id, Happening::Unanswered { messages });
    }
    // Whoever has waited longest wakes first, by a few milliseconds.
    let behind = (STALE_AFTER * 2 - (free - burst.began)).max(Duration::zero()) / 10_000;
    contact.own.exchange.waiting = Some(burst);
    cx.store.set_timer(free + behind, Timer::Reply(contact.id))
}

pub fn on_recalled(cx: &mut Ctx, contact: &mut Contact, _: ReplyCall, found: Found) -> Result<()> {
    request_text(cx, contact, &found)
}

/// Asks the model, once memory has been asked.
fn request_text(cx: &mut Ctx, contact: &mut Contact, found: &Found) -> Result<()> {
    let Some(mut reply) = contact.own.exchange.answering.clone() else { return Ok(()) };
    if let Some(refusal) = budget::spend(cx, Some(contact.id), Priority::Reply)? {
        return failure::refused(cx, contact, refusal);
    }
    contact.person.told.paused = false;
    provider::note_reply_asked(cx);
    let prompt = reply_prompt::of(cx, contact, &reply.burst, &reply.brief, found)?;
    let said = contact.own.exchange.being_answered(cx, contact)?;
    if budget::granted_host(cx) == Host::BuiltIn
        && !documents::are_in_view(cx, contact)?
        && let Some(text) =
            group_questions::in_place_of_the_built_in(cx, contact, &said, &prompt, found)?
    {
        return parts::begin(cx, contact, &text, Markup::Plain);
    }
    (reply.burst.prompt_tokens, reply.burst.asked) = (prompt_tokens(&prompt), cx.now);
    // A larger model knows when it does not know, and may answer in words of its own.
    reply.burst.known.told = match budget::granted_host(cx) {
        Host::BuiltIn => safety::Told::if_answer_is_in_doubt(cx, contact, &said, &prompt),
        Host::Provider => None,
    };
    styles::note_prompt(cx, reply.brief.style, &prompt)?;
    let (asker, attempt) = (contact.asker(cx.now), reply.burst.attempt);
    let call = calls::attempt(cx, asker, CallPurpose::Reply, ReplyCall::Reply, prompt, attempt)?;
    contact.own.exchange.answering = Some(Reply { stage: Stage::Wording(Some(call)), ..reply });
    Ok(())
}

/// `Job` is that of a step of a reply, none of which changes anything.
pub fn on_cut_off<Job>(cx: &mut Ctx, contact: &mut Contact, _: Job, (): ()) -> Result<()> {
    contact.own.exchange.put_back();
    at_once(cx, contact)
}

/// They have written on, or changed what they wrote, while a reply is under way.
pub fn cut_in(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let urgent = contact.member.distress_at(cx.now).is_some();
    let Some(reply) = &mut contact.own.exchange.answering else { return Ok(()) };
    match reply.stage {
        Stage::Sending(_) => parts::cut_short(cx, contact),
        _ if reply.burst.redos < MOST_REDOS || urgent => {
            reply.burst.redos = reply.burst.redos.saturating_add(1);
            reply.burst.began = cx.now;
            take_back(cx, contact)
        }
        _ => Ok(()),
    }
}

/// The reply that is being worded or held comes to nothing, and its burst waits again.
fn take_back(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    match contact.own.exchange.answering.as_ref().map(|reply| &reply.stage) {
        Some(&Stage::Wording(Some(call))) => drop(calls::abandon(cx, call)?),
        Some(Stage::Held(_) | Stage::Proposing(_)) => {}
        _ => return Ok(()),
    }
    contact.own.exchange.put_back();
    Ok(())
}

/// A reply to these messages was begun before it was known what came of them.
pub fn reword(cx: &mut Ctx, contact: &mut Contact, ids: &[EpisodeId]) -> Result<()> {
    let answers_them = |reply: &Reply| reply.burst.episodes.iter().any(|id| ids.contains(id));
    match contact.own.exchange.answering.as_ref().is_some_and(answers_them) {
        true => take_back(cx, contact),
        false => Ok(()),
    }
}

/// Their receipt is all the answer that these messages need.
pub fn leave_out(cx: &mut Ctx, contact: &mut Contact, ids: &[EpisodeId]) -> Result<()> {
    reword(cx, contact, ids)?;
    let waiting = &mut contact.own.exchange.waiting;
    waiting.iter_mut().for_each(|burst| burst.episodes.retain(|id| !ids.contains(id)));
    match waiting.take_if(|burst| burst.episodes.is_empty()) {
        Some(_) => postpone(cx, contact),
        None => Ok(()),
    }
}

/// After a cry for help or a fresh start, nothing that was being said is still worth saying.
pub fn drop_all(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    cx.store.cancel_timer(&Timer::Reply(contact.id))?;
    take_back(cx, contact)?;
    contact.own.exchange.waiting = None;
    questions::drop_proposal(cx, contact)?;
    parts::stop(cx, contact)
}

/// Something that the reply under way may draw on has been removed.
pub fn on_outdated(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let clear = |burst: &mut Burst| {
        burst.known.receipts.clear();
        burst.rounds.forget_results();
    };
    questions::drop_proposal(cx, contact)?;
    contact.own.exchange.asides.clear();
    contact.own.exchange.waiting.iter_mut().for_each(clear);
    let Some(reply) = &mut contact.own.exchange.answering else { return Ok(()) };
    clear(&mut reply.burst);
    take_back(cx, contact)?;
    parts::stop(cx, contact)?;
    parts::disown(contact);
    after_burst(cx, contact)
}

/// `/new`. A part that is already on the wire arrives, but stays out of the new history.
pub fn start_afresh(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    drop_all(cx, contact)?;
    receipts::send_asides(cx, contact)?;
    parts::disown(contact);
    contact.member.history_from = history::after_all_turns(cx, contact.id.scope())?;
    follow_ups::close_where(cx, contact.id, |open| matches!(open.kind, FollowUpKind::Thread { .. }))
}

/// Takes back the last reply, and has what it answered wait again. False if there is nothing to redo.
pub fn retry(cx: &mut Ctx, contact: &mut Contact) -> Result<bool> {
    parts::give_up_if_lost(cx, contact)?;
    let exchange = &contact.own.exchange;
    if exchange.is_owed_a_reply() {
        return Ok(exchange.answering.is_none());
    }
    let mut recent = prompt::latest(cx, contact, RETRY_EPISODES)?;
    recent.retain(|episode| episode.person == Some(contact.id.person));
    let mut recent = recent.into_iter().rev().peekable();
    let is_answer = |episode: &Episode| episode.speaker == Speaker::Companion(SentAs::Reply);
    let reply = recent.next_if(|it| is_answer(it) && !it.settled);
    let mut burst = Burst::new(cx.now);
    // What was done stays done, and the new reply is told of it as the old one was.
    if let Some(receipt) = recent.next_if(|it| reply.is_some() && is_answer(it) && it.settled) {
        burst.known.receipts.push(receipt.text);
    }
    burst.episodes = recent.take_while(Episode::is_theirs).map(|episode| episode.id).collect();
    burst.episodes.reverse();
    let asks = |it: &Episode| Analysis::of(cx.config, &it.text).shows(Cue::AiQuestion);
    burst.known.asks_if_human = burst.read(cx, contact)?.iter().any(asks);
    if burst.episodes.is_empty() {
        return Ok(false);
    }
    if let Some(reply) = reply {
        forgetting::forget(cx, reply.scope, &[reply.id])?;
    }
    contact.own.exchange.waiting = Some(burst);
    Ok(true)
}
