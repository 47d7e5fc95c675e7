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
    memory::{Episode, FollowUpKind},
    mind::{
        Action, Ctx,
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

pub fn begin(cx: &mut Ctx, contact: &mut Contact, text: &str, markup: Markup) -> Result<()> {
    let Some(reply) = &mut contact.tie.exchange.answering else { return Ok(()) };
    let unsent = if contact.id.chat.is_dm() { split(text) } else { [text.to_owned()].into() };
    let length = unsent.iter().map(String::len).sum();
    let (in_flight, disowned, episode) = Default::default();
    reply.stage = Stage::Sending(Parts { markup, unsent, in_flight, disowned, episode, length });
    send_next(cx, contact)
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

pub fn send_next(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let (id, place) = (contact.id, contact.place());
    let answered =
        contact.tie.exchange.answering.as_ref().and_then(|reply| reply.burst.last_message);
    let Some(parts) = parts(contact).filter(|parts| !parts.in_flight) else { return Ok(()) };
    if let Some(free) = cx.rooms.claim_reply(id.chat, cx.now) {
        return cx.store.set_timer(free, Alarm::Reply(id));
    }
    let Some(text) = parts.unsent.pop_front() else { return finish(cx, contact) };
    parts.in_flight = true;
    let mut message =
        Outgoing { markup: parts.markup, ..Outgoing::plain(place, text) }.answering(answered);
    let is_last = parts.unsent.is_empty();
    let notices = if is_last { add_footers(cx, contact, &mut message) } else { Vec::new() };
    letters::post_with(cx, contact, message, Purpose::Reply, notices).map(drop)
}

fn add_footers(cx: &Ctx, contact: &mut Contact, message: &mut Outgoing) -> Vec<Notice> {
    let mut notices = Vec::new();
    let is_calm = contact.tie.distress_at(cx.now).is_none();
    let told = &mut contact.person.told;
    if is_calm && !cx.has_model() && !std::mem::replace(&mut told.no_model, true) {
        letters::add_footer(message, cx.say(contact, Phrase::NoModel));
        notices.push(Notice::NoModel);
    }
    let wanted =
        std::mem::take(&mut contact.tie.exchange.wants_zone) && contact.person.zone.is_none();
    if is_calm && wanted && !std::mem::replace(&mut contact.person.told.zone_wanted, true) {
        letters::add_footer(message, cx.say(contact, Phrase::AskZone));
        notices.push(Notice::ZoneWanted);
        let asked = AwaitingZone { since: cx.now, chat: contact.id.chat, request: None };
        contact.person.awaiting_zone.get_or_insert(asked);
    }
    notices.extend(safety::remind_of_ai(cx, contact, message));
    notices
}

/// `arrived` is the part's text, if it did. History holds only what was really sent.
pub fn part_delivered(cx: &mut Ctx, contact: &mut Contact, arrived: Option<String>) -> Result<()> {
    let (id, place) = (contact.id, contact.place());
    let Some(parts) = parts(contact) else { return Ok(()) };
    parts.in_flight = false;
    let Some(text) = arrived.filter(|_| !parts.disowned) else { return finish(cx, contact) };
    let earlier = parts
        .episode
        .map(|episode| cx.store.get::<Episode>((id.chat.into(), episode)))
        .transpose()?;
    match earlier.flatten() {
        Some(earlier) => {
            let text = format!("{}{PARAGRAPH}{text}", earlier.text);
            remembering::keep(cx, &Episode { text, ..earlier })?;
        }
        None => parts.episode = Some(letters::into_history(cx, id, SentAs::Reply, text)?.id),
    }
    let Some(next) = parts.unsent.front() else { return finish(cx, contact) };
    if !cx.settings.conversation.typing_pace {
        return send_next(cx, contact);
    }
    let pause = (KEYSTROKE * (20 + next.chars().count() as i32)).min(LONGEST_PAUSE);
    cx.act(Action::Typing(moves::outward(cx.store, place)?));
    cx.store.set_timer(cx.now + pause, Alarm::Reply(id))
}

/// They have cut in. With a third or less to go it finishes; otherwise it drops the rest.
pub fn cut_short(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let urgent = contact.tie.distress_at(cx.now).is_some();
    let begun = |parts: &Parts| parts.in_flight || parts.episode.is_some();
    let Some(parts) = parts(contact).filter(|parts| urgent || begun(parts)) else { return Ok(()) };
    if parts.unsent.iter().map(String::len).sum::<usize>() * 3 <= parts.length && !urgent {
        return Ok(());
    }
    stop(cx, contact)
}

/// No further part goes out.
pub fn stop(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let Some(parts) = parts(contact) else { return Ok(()) };
    parts.unsent.clear();
    if parts.in_flight {
        return Ok(());
    }
    cx.store.cancel_timer(&Alarm::Reply(contact.id))?;
    conclude(cx, contact)
}

/// The part that is with the platform will not enter the history.
pub fn disown(contact: &mut Contact) {
    if let Some(parts) = parts(contact) {
        (parts.disowned, parts.episode) = (true, None);
    }
}

fn finish(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    conclude(cx, contact)?;
    reply::after_burst(cx, contact)
}

fn conclude(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let Some(Reply { burst, brief, stage: Stage::Sending(parts) }) =
        contact.tie.exchange.answering.take()
    else {
        return Ok(());
    };
    let sent = parts
        .episode
        .map(|id| cx.store.get::<Episode>((contact.id.chat.into(), id)))
        .transpose()?;
    let Some(sent) = sent.flatten() else { return Ok(()) };
    journal::write(cx, Some(contact.id), Happening::sent(sent.text.clone(), SentAs::Reply))?;
    contact.tie.exchange.note_reply(cx.now);
    advice::replied(cx, contact, &brief, &sent.text);
    awareness::raised(cx, contact, brief.raises())?;
    loops::close_spoken_of(cx, contact, &sent)?;
    // Only a model can answer a question, or ask one of its own.
    let last_word = match parts.markup {
        Markup::Markdown => {
            styles::note_reply(cx, contact, brief.style, &sent.text)?;
            Some(sent)
        }
        Markup::Plain => burst.read(cx, contact)?.pop(),
    };
    if let Some(plan) = contact.tie.approach.offered.take_if(|_| brief.follows_up()) {
        loops::close_where(cx, contact.id, |open| open.id == plan)?;
    }
    if let Some(episode) = last_word.filter(|_| contact.tie.exchange.waiting.is_none()) {
        leave_thread(cx, contact, &episode)?;
    }
    settings::ask_consent_once(cx, contact)
}

/// If nothing follows it, the conversation has ended on this question.
fn leave_thread(cx: &mut Ctx, contact: &Contact, last_word: &Episode) -> Result<()> {
    let Some(question) = cx.reader(contact).closing_question(&last_word.text) else {
        return Ok(());
    };
    let kind =
        FollowUpKind::Thread { question: question.to_owned(), theirs: last_word.is_theirs() };
    loops::close_where(cx, contact.id, |open| matches!(open.kind, FollowUpKind::Thread { .. }))?;
    loops::begin(cx, contact, Some(last_word.id), kind).map(drop)
}
