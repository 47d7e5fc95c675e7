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
    memory::{Episode, LoopKind, Speaker, search::Found},
    mind::{
        Action, Priority, Step,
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
pub fn after_burst(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let exchange = &contact.tie.exchange;
    let Some(burst) = exchange.waiting.as_ref().filter(|_| exchange.answering.is_none()) else {
        return Ok(());
    };
    let pause = step.settings.conversation.debounce.max(if burst.in_album {
        ALBUM_GAP
    } else {
        Default::default()
    });
    let paused = contact.tie.last_heard.unwrap_or(step.now).min(step.now) + pause;
    // The clock may have been set back since it began.
    let not_before = burst.not_before - (burst.began - step.now).max(Duration::zero());
    let mut due = paused.min(burst.began + ConversationSettings::LONGEST_BURST).max(not_before);
    // Nobody takes more than four of a channel's six replies a minute.
    if let Some(earlier) =
        exchange.four_replies_ago().filter(|&at| !contact.id.chat.is_dm() && at <= step.now)
    {
        due = due.max(earlier + Duration::minutes(1));
    }
    if due > step.now {
        return step.store.set_timer(due, Alarm::Reply(contact.id));
    }
    at_once(step, contact)
}

pub fn at_once(step: &mut Step, contact: &mut Contact) -> Result<()> {
    if contact.tie.exchange.answering.is_some() {
        return Ok(());
    }
    step.store.cancel_timer(&Alarm::Reply(contact.id))?;
    begin(step, contact)
}

/// Does whatever is next in this exchange.
pub fn take_turn(step: &mut Step, contact: &mut Contact) -> Result<()> {
    match contact.tie.exchange.answering {
        Some(_) => sending::send_next(step, contact),
        None => at_once(step, contact),
    }
}

fn begin(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let Some(burst) = contact.tie.exchange.waiting.take() else { return Ok(()) };
    let said = burst.read(step, contact)?;
    if said.is_empty() {
        return Ok(());
    }
    let brief = advice::brief(step, contact, &burst)?;
    let reply = Reply { burst, brief, stage: Stage::Wording(None) };
    contact.tie.exchange.answering = Some(reply.clone());
    if !step.has_model() {
        return fixed_reply::send(step, contact, &reply.burst);
    }
    if let Some(refusal) = provider::resting(step).filter(|_| !step.world.paused) {
        return failure::refused(step, contact, refusal);
    }
    let Some(recall) = recall::for_reply(step, contact, &said)? else {
        return word(step, contact, &Found::default());
    };
    let call = calls::begin(step, Some(contact.id), Job::Recall, 0)?;
    step.act(Action::Recall { call, recall: Box::new(recall) });
    contact.tie.exchange.answering = Some(Reply { stage: Stage::Wording(Some(call)), ..reply });
    Ok(())
}

/// Asks the model, once memory has been asked.
pub fn word(step: &mut Step, contact: &mut Contact, found: &Found) -> Result<()> {
    let Some(mut reply) = contact.tie.exchange.answering.clone() else { return Ok(()) };
    if let Some(refusal) = budget::spend(step, Some(contact.id), Priority::Reply)? {
        return failure::refused(step, contact, refusal);
    }
    contact.person.told.paused = false;
    provider::note_reply_asked(step);
    let prompt = prompt::for_reply(step, contact, &reply.burst, &reply.brief.text, found)?;
    reply.burst.prompt_tokens = prompt::prompt_tokens(&prompt);
    styles::note_prompt(step, reply.brief.style, &prompt)?;
    let call = calls::ask(step, Some(contact), Job::Reply, prompt)?;
    contact.tie.exchange.answering = Some(Reply { stage: Stage::Wording(Some(call)), ..reply });
    Ok(())
}

/// A restart cut its wording short.
pub fn resume(step: &mut Step, contact: &mut Contact) -> Result<()> {
    contact.tie.exchange.put_back();
    at_once(step, contact)
}

pub fn worded(
    step: &mut Step,
    contact: &mut Contact,
    answer: Result<String, ModelFailure>,
) -> Result<()> {
    let words = match answer {
        Ok(answer) => {
            refusal::learn_from_answer(step, contact)?;
            safety::vet_reply(step, contact, answer)?.ok_or(ModelFailure::Empty)
        }
        Err(cause) => Err(cause),
    };
    match words {
        Ok(words) => sending::begin(step, contact, &words, Markup::Markdown),
        Err(cause) => failure::failed(step, contact, &cause),
    }
}

/// They have written on, or changed what they wrote, while a reply is under way.
pub fn cut_in(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let urgent = contact.tie.distress_at(step.now).is_some();
    let Some(reply) = &mut contact.tie.exchange.answering else { return Ok(()) };
    match reply.stage {
        Stage::Wording(Some(call)) if reply.burst.redos < MOST_REDOS || urgent => {
            reply.burst.redos = reply.burst.redos.saturating_add(1);
            reply.burst.began = step.now;
            calls::abandon(step, call)?;
            contact.tie.exchange.put_back();
            Ok(())
        }
        Stage::Wording(_) => Ok(()),
        Stage::Sending(_) => sending::cut_short(step, contact),
    }
}

/// After a cry for help or a fresh start, nothing that was being said is still worth saying.
pub fn drop_all(step: &mut Step, contact: &mut Contact) -> Result<()> {
    step.store.cancel_timer(&Alarm::Reply(contact.id))?;
    contact.tie.exchange.waiting = None;
    match contact.tie.exchange.answering.as_ref().map(|reply| &reply.stage) {
        Some(&Stage::Wording(call)) => {
            contact.tie.exchange.answering = None;
            call.map_or(Ok(()), |call| calls::abandon(step, call).map(drop))
        }
        Some(Stage::Sending(_)) => sending::stop(step, contact),
        None => Ok(()),
    }
}

/// Something that the reply under way may draw on has been removed.
pub fn begin_again(step: &mut Step, contact: &mut Contact) -> Result<()> {
    match contact.tie.exchange.answering.as_ref().map(|reply| &reply.stage) {
        Some(&Stage::Wording(Some(call))) => {
            calls::abandon(step, call)?;
            contact.tie.exchange.put_back();
        }
        Some(Stage::Sending(_)) => {
            sending::stop(step, contact)?;
            sending::disown(contact);
        }
        _ => return Ok(()),
    }
    after_burst(step, contact)
}

/// `/new`. A part that is already on the wire arrives, but stays out of the new history.
pub fn start_afresh(step: &mut Step, contact: &mut Contact) -> Result<()> {
    drop_all(step, contact)?;
    sending::disown(contact);
    let now = remembering::after_all_turns(step, contact.id.chat)?;
    contact.tie.exchange.history_from = now;
    contact.tie.approach.raised.talk = now;
    loops::close_where(step, contact.id, |open| matches!(open.kind, LoopKind::Thread { .. }))
}

/// Takes back the last reply, and has what it answered wait again. False if there is nothing to redo.
pub fn retry(step: &mut Step, contact: &mut Contact) -> Result<bool> {
    let exchange = &contact.tie.exchange;
    if exchange.is_owed_a_reply() {
        return Ok(exchange.answering.is_none());
    }
    let mut recent = prompt::latest(step, contact, RETRY_EPISODES)?;
    recent.retain(|episode| episode.person == Some(contact.id.person));
    let mut recent = recent.into_iter().rev().peekable();
    let reply = recent.next_if(|episode| episode.speaker == Speaker::Companion(SentAs::Reply));
    let mut burst = Burst::new(step.now);
    burst.episodes = recent.take_while(Episode::is_theirs).map(|episode| episode.id).collect();
    burst.episodes.reverse();
    if burst.episodes.is_empty() {
        return Ok(false);
    }
    if let Some(reply) = reply {
        remembering::forget(step, reply.scope, &[reply.id])?;
    }
    contact.tie.exchange.waiting = Some(burst);
    Ok(true)
}
