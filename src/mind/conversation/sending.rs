//! A worded reply on its way out: in up to three messages, at a typing pace.

use std::collections::VecDeque;

use chrono::Duration;

use super::{
    advice,
    exchange::{Parts, Reply, Stage},
    reply, styles,
};
use crate::{
    chat::{Markup, Outgoing, SentAs},
    config::Phrase,
    memory::{Episode, LoopKind},
    mind::{
        Action, Step,
        alarm::Alarm,
        awareness,
        commands::settings,
        contact::{AwaitingZone, Contact},
        journal::{self, Happening},
        letters::{self, Purpose},
        loops, moves,
        notices::Notice,
        remembering, safety,
    },
    store::Result,
};

const MOST_PARTS: usize = 3;
const SHORT_CHARACTERS: usize = 400;
const PARAGRAPH: &str = "\n\n";
const KEYSTROKE: Duration = Duration::milliseconds(35);
/// Within the five seconds for which Telegram shows typing.
const LONGEST_PAUSE: Duration = Duration::milliseconds(4500);

pub fn begin(step: &mut Step, contact: &mut Contact, text: &str, markup: Markup) -> Result<()> {
    let Some(reply) = &mut contact.tie.exchange.answering else { return Ok(()) };
    let unsent = if contact.id.chat.is_dm() { split(text) } else { [text.to_owned()].into() };
    let length = unsent.iter().map(String::len).sum();
    let (in_flight, disowned, episode) = Default::default();
    reply.stage = Stage::Sending(Parts { markup, unsent, in_flight, disowned, episode, length });
    send_next(step, contact)
}

/// Two or three short paragraphs go as messages of their own. Code and anything longer stay whole.
fn split(text: &str) -> VecDeque<String> {
    let paragraphs: Vec<_> = text.split(PARAGRAPH).filter(|it| !it.trim().is_empty()).collect();
    let is_chat = |it: &&str| {
        let leads_on = it.trim_end().ends_with([',', ':', '，', '：']);
        it.chars().count() <= SHORT_CHARACTERS && !it.starts_with("    ") && !leads_on
    };
    if paragraphs.len() > MOST_PARTS
        || !paragraphs.iter().all(is_chat)
        || text.contains("```")
        || text.contains("~~~")
    {
        return [text.to_owned()].into();
    }
    paragraphs.into_iter().map(|paragraph| paragraph.trim().to_owned()).collect()
}

fn parts(contact: &mut Contact) -> Option<&mut Parts> {
    match &mut contact.tie.exchange.answering {
        Some(Reply { stage: Stage::Sending(parts), .. }) => Some(parts),
        _ => None,
    }
}

pub fn send_next(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let (id, place) = (contact.id, contact.place());
    let answered =
        contact.tie.exchange.answering.as_ref().and_then(|reply| reply.burst.last_message);
    let Some(parts) = parts(contact).filter(|parts| !parts.in_flight) else { return Ok(()) };
    if let Some(free) = step.rooms.claim_reply(id.chat, step.now) {
        return step.store.set_timer(free, Alarm::Reply(id));
    }
    let Some(text) = parts.unsent.pop_front() else { return finish(step, contact) };
    parts.in_flight = true;
    let mut message =
        Outgoing { markup: parts.markup, ..Outgoing::plain(place, text) }.answering(answered);
    let is_last = parts.unsent.is_empty();
    let notices = if is_last { add_footers(step, contact, &mut message) } else { Vec::new() };
    letters::post_with(step, contact, message, Purpose::Reply, notices).map(drop)
}

fn add_footers(step: &Step, contact: &mut Contact, message: &mut Outgoing) -> Vec<Notice> {
    let mut notices = Vec::new();
    let is_calm = contact.tie.distress_at(step.now).is_none();
    let told = &mut contact.person.told;
    if is_calm && !step.has_model() && !std::mem::replace(&mut told.no_model, true) {
        letters::add_footer(message, step.say(contact, Phrase::NoModel));
        notices.push(Notice::NoModel);
    }
    let wanted =
        std::mem::take(&mut contact.tie.exchange.wants_zone) && contact.person.zone.is_none();
    if is_calm && wanted && !std::mem::replace(&mut contact.person.told.zone_wanted, true) {
        letters::add_footer(message, step.say(contact, Phrase::AskZone));
        notices.push(Notice::ZoneWanted);
        let asked = AwaitingZone { since: step.now, chat: contact.id.chat, request: None };
        contact.person.awaiting_zone.get_or_insert(asked);
    }
    notices.extend(safety::remind_of_ai(step, contact, message));
    notices
}

/// `arrived` is the part's text, if it did. History holds only what was really sent.
pub fn part_delivered(
    step: &mut Step,
    contact: &mut Contact,
    arrived: Option<String>,
) -> Result<()> {
    let (id, place) = (contact.id, contact.place());
    let Some(parts) = parts(contact) else { return Ok(()) };
    parts.in_flight = false;
    let Some(text) = arrived.filter(|_| !parts.disowned) else { return finish(step, contact) };
    let earlier = parts
        .episode
        .map(|episode| step.store.get::<Episode>((id.chat.into(), episode)))
        .transpose()?;
    match earlier.flatten() {
        Some(earlier) => {
            let text = format!("{}{PARAGRAPH}{text}", earlier.text);
            remembering::keep(step, &Episode { text, ..earlier })?;
        }
        None => parts.episode = Some(letters::into_history(step, id, SentAs::Reply, text)?.id),
    }
    let Some(next) = parts.unsent.front() else { return finish(step, contact) };
    if !step.settings.conversation.typing_pace {
        return send_next(step, contact);
    }
    let pause = (KEYSTROKE * (20 + next.chars().count() as i32)).min(LONGEST_PAUSE);
    step.act(Action::Typing(moves::outward(step.store, place)?));
    step.store.set_timer(step.now + pause, Alarm::Reply(id))
}

/// They have cut in. With a third or less to go it finishes; otherwise it drops the rest.
pub fn cut_short(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let urgent = contact.tie.distress_at(step.now).is_some();
    let begun = |parts: &Parts| parts.in_flight || parts.episode.is_some();
    let Some(parts) = parts(contact).filter(|parts| urgent || begun(parts)) else { return Ok(()) };
    if parts.unsent.iter().map(String::len).sum::<usize>() * 3 <= parts.length && !urgent {
        return Ok(());
    }
    stop(step, contact)
}

/// No further part goes out.
pub fn stop(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let Some(parts) = parts(contact) else { return Ok(()) };
    parts.unsent.clear();
    if parts.in_flight {
        return Ok(());
    }
    step.store.cancel_timer(&Alarm::Reply(contact.id))?;
    conclude(step, contact)
}

/// The part that is with the platform will not enter the history.
pub fn disown(contact: &mut Contact) {
    if let Some(parts) = parts(contact) {
        (parts.disowned, parts.episode) = (true, None);
    }
}

fn finish(step: &mut Step, contact: &mut Contact) -> Result<()> {
    conclude(step, contact)?;
    reply::after_burst(step, contact)
}

fn conclude(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let Some(Reply { burst, brief, stage: Stage::Sending(parts) }) =
        contact.tie.exchange.answering.take()
    else {
        return Ok(());
    };
    let sent = parts
        .episode
        .map(|id| step.store.get::<Episode>((contact.id.chat.into(), id)))
        .transpose()?;
    let Some(sent) = sent.flatten() else { return Ok(()) };
    journal::write(step, Some(contact.id), Happening::sent(sent.text.clone(), SentAs::Reply))?;
    contact.tie.exchange.note_reply(step.now);
    advice::replied(step, contact, &brief, &sent.text);
    awareness::raised(step, contact, brief.raises())?;
    loops::close_spoken_of(step, contact, &sent)?;
    // Only a model can answer a question, or ask one of its own.
    let last_word = match parts.markup {
        Markup::Markdown => {
            styles::note_reply(step, contact, brief.style, &sent.text)?;
            Some(sent)
        }
        Markup::Plain => burst.read(step, contact)?.pop(),
    };
    if let Some(plan) = contact.tie.approach.offered.take_if(|_| brief.follows_up()) {
        loops::close_where(step, contact.id, |open| open.id == plan)?;
    }
    if let Some(episode) = last_word.filter(|_| contact.tie.exchange.waiting.is_none()) {
        leave_thread(step, contact, &episode)?;
    }
    settings::ask_consent_once(step, contact)
}

/// If nothing follows it, the conversation has ended on this question.
fn leave_thread(step: &mut Step, contact: &Contact, last_word: &Episode) -> Result<()> {
    let Some(question) = step.reader(contact).closing_question(&last_word.text) else {
        return Ok(());
    };
    let kind = LoopKind::Thread { question: question.to_owned(), theirs: last_word.is_theirs() };
    loops::close_where(step, contact.id, |open| matches!(open.kind, LoopKind::Thread { .. }))?;
    loops::begin(step, contact, Some(last_word.id), kind).map(drop)
}
