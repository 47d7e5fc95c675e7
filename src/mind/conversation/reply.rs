//! When a reply is begun, and begun again.

use chrono::Duration;

use super::{
    Burst, advice,
    exchange::{Reply, Stage},
    failure, fixed_reply, refusal, sending, styles,
};
use crate::{
    chat::{Markup, ModelFailure, SentAs},
    config::ConversationSettings,
    memory::{Episode, FollowUpKind, Speaker, search::Found},
    mind::{
        Action, Ctx, Priority,
        alarm::Alarm,
        budget,
        calls::{self, Job},
        contact::Contact,
        loops, prompt, provider,
        remembering::{self, recall},
        safety,
    },
    store::Result,
};

/// So that someone who keeps typing is answered in the end.
const MOST_REDOS: u8 = 2;
/// An album's pictures arrive one by one.
const ALBUM_GAP: std::time::Duration = std::time::Duration::from_secs(1);
/// How far back `/retry` looks for the turn to redo.
const RETRY_EPISODES: usize = 50;

/// Replies once they have paused, and its day allows.
pub fn after_burst(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let exchange = &contact.tie.exchange;
    let Some(burst) = exchange.waiting.as_ref().filter(|_| exchange.answering.is_none()) else {
        return Ok(());
    };
    let pause = cx.settings.conversation.debounce.max(if burst.in_album {
        ALBUM_GAP
    } else {
        Default::default()
    });
    let paused = contact.tie.last_heard.unwrap_or(cx.now).min(cx.now) + pause;
    // The clock may have been set back since it began.
    let not_before = burst.not_before - (burst.began - cx.now).max(Duration::zero());
    let mut due = paused.min(burst.began + ConversationSettings::LONGEST_BURST).max(not_before);
    // Nobody takes more than four of a channel's six replies a minute.
    if let Some(earlier) =
        exchange.four_replies_ago().filter(|&at| !contact.id.chat.is_dm() && at <= cx.now)
    {
        due = due.max(earlier + Duration::minutes(1));
    }
    if due > cx.now {
        return cx.store.set_timer(due, Alarm::Reply(contact.id));
    }
    at_once(cx, contact)
}

pub fn at_once(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    if contact.tie.exchange.answering.is_some() {
        return Ok(());
    }
    cx.store.cancel_timer(&Alarm::Reply(contact.id))?;
    begin(cx, contact)
}

/// Does whatever is next in this exchange.
pub fn take_turn(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    match contact.tie.exchange.answering {
        Some(_) => sending::send_next(cx, contact),
        None => at_once(cx, contact),
    }
}

fn begin(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let Some(burst) = contact.tie.exchange.waiting.take() else { return Ok(()) };
    let said = burst.read(cx, contact)?;
    if said.is_empty() {
        return Ok(());
    }
    let brief = advice::brief(cx, contact, &burst)?;
    let reply = Reply { burst, brief, stage: Stage::Wording(None) };
    contact.tie.exchange.answering = Some(reply.clone());
    if !cx.has_model() {
        return fixed_reply::send(cx, contact, &reply.burst);
    }
    if let Some(refusal) = provider::resting(cx).filter(|_| !cx.world.paused) {
        return failure::refused(cx, contact, refusal);
    }
    let Some(recall) = recall::for_reply(cx, contact, &said)? else {
        return word(cx, contact, &Found::default());
    };
    let call = calls::begin(cx, Some(contact.id), Job::Recall, 0)?;
    cx.act(Action::Recall { call, recall: Box::new(recall) });
    contact.tie.exchange.answering = Some(Reply { stage: Stage::Wording(Some(call)), ..reply });
    Ok(())
}

/// Asks the model, once memory has been asked.
pub fn word(cx: &mut Ctx, contact: &mut Contact, found: &Found) -> Result<()> {
    let Some(mut reply) = contact.tie.exchange.answering.clone() else { return Ok(()) };
    if let Some(refusal) = budget::spend(cx, Some(contact.id), Priority::Reply)? {
        return failure::refused(cx, contact, refusal);
    }
    contact.person.told.paused = false;
    provider::note_reply_asked(cx);
    let prompt = prompt::for_reply(cx, contact, &reply.burst, &reply.brief.text, found)?;
    reply.burst.prompt_tokens = prompt::prompt_tokens(&prompt);
    styles::note_prompt(cx, reply.brief.style, &prompt)?;
    let call = calls::ask(cx, Some(contact), Job::Reply, prompt)?;
    contact.tie.exchange.answering = Some(Reply { stage: Stage::Wording(Some(call)), ..reply });
    Ok(())
}

/// A restart cut its wording short.
pub fn resume(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    contact.tie.exchange.put_back();
    at_once(cx, contact)
}

pub fn worded(
    cx: &mut Ctx,
    contact: &mut Contact,
    answer: Result<String, ModelFailure>,
) -> Result<()> {
    let words = match answer {
        Ok(answer) => {
            refusal::learn_from_answer(cx, contact)?;
            safety::vet_reply(cx, contact, answer)?.ok_or(ModelFailure::Empty)
        }
        Err(cause) => Err(cause),
    };
    match words {
        Ok(words) => sending::begin(cx, contact, &words, Markup::Markdown),
        Err(cause) => failure::failed(cx, contact, &cause),
    }
}

/// They have written on, or changed what they wrote, while a reply is under way.
pub fn cut_in(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let urgent = contact.tie.distress_at(cx.now).is_some();
    let Some(reply) = &mut contact.tie.exchange.answering else { return Ok(()) };
    match reply.stage {
        Stage::Wording(Some(call)) if reply.burst.redos < MOST_REDOS || urgent => {
            reply.burst.redos = reply.burst.redos.saturating_add(1);
            reply.burst.began = cx.now;
            calls::abandon(cx, call)?;
            contact.tie.exchange.put_back();
            Ok(())
        }
        Stage::Wording(_) => Ok(()),
        Stage::Sending(_) => sending::cut_short(cx, contact),
    }
}

/// After a cry for help or a fresh start, nothing that was being said is still worth saying.
pub fn drop_all(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    cx.store.cancel_timer(&Alarm::Reply(contact.id))?;
    contact.tie.exchange.waiting = None;
    match contact.tie.exchange.answering.as_ref().map(|reply| &reply.stage) {
        Some(&Stage::Wording(call)) => {
            contact.tie.exchange.answering = None;
            call.map_or(Ok(()), |call| calls::abandon(cx, call).map(drop))
        }
        Some(Stage::Sending(_)) => sending::stop(cx, contact),
        None => Ok(()),
    }
}

/// Something that the reply under way may draw on has been removed.
pub fn begin_again(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    match contact.tie.exchange.answering.as_ref().map(|reply| &reply.stage) {
        Some(&Stage::Wording(Some(call))) => {
            calls::abandon(cx, call)?;
            contact.tie.exchange.put_back();
        }
        Some(Stage::Sending(_)) => {
            sending::stop(cx, contact)?;
            sending::disown(contact);
        }
        _ => return Ok(()),
    }
    after_burst(cx, contact)
}

/// `/new`. A part that is already on the wire arrives, but stays out of the new history.
pub fn start_afresh(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    drop_all(cx, contact)?;
    sending::disown(contact);
    let now = remembering::after_all_turns(cx, contact.id.chat)?;
    contact.tie.exchange.history_from = now;
    contact.tie.approach.raised.talk = now;
    loops::close_where(cx, contact.id, |open| matches!(open.kind, FollowUpKind::Thread { .. }))
}

/// Takes back the last reply, and has what it answered wait again. False if there is nothing to redo.
pub fn retry(cx: &mut Ctx, contact: &mut Contact) -> Result<bool> {
    let exchange = &contact.tie.exchange;
    if exchange.is_owed_a_reply() {
        return Ok(exchange.answering.is_none());
    }
    let mut recent = prompt::latest(cx, contact, RETRY_EPISODES)?;
    recent.retain(|episode| episode.person == Some(contact.id.person));
    let mut recent = recent.into_iter().rev().peekable();
    let reply = recent.next_if(|episode| episode.speaker == Speaker::Companion(SentAs::Reply));
    let mut burst = Burst::new(cx.now);
    burst.episodes = recent.take_while(Episode::is_theirs).map(|episode| episode.id).collect();
    burst.episodes.reverse();
    if burst.episodes.is_empty() {
        return Ok(false);
    }
    if let Some(reply) = reply {
        remembering::forget(cx, reply.scope, &[reply.id])?;
    }
    contact.tie.exchange.waiting = Some(burst);
    Ok(true)
}
