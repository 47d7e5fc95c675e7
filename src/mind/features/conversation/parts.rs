//! A worded reply on its way out: in up to three messages, at a typing pace.

use std::collections::VecDeque;

use super::{
    advice,
    exchange::{Contact, Parts, Reply, Stage, Timer},
    refusal, reply, stickers, styles,
};
use crate::{
    chat::Form,
    mind::{kernel::happening::Setback, shared::prelude::*},
};

const MOST_PARTS: usize = 3;
const SHORT_CHARACTERS: usize = 400;
const PARAGRAPH: &str = "\n\n";
const KEYSTROKE: Duration = Duration::milliseconds(35);
/// Within the five seconds for which Telegram shows typing.
const LONGEST_PAUSE: Duration = Duration::milliseconds(4500);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The history and the journal get the reply whole.
    Reply,
}

impl Purpose for Part {
    fn handling(&self) -> Handling {
        Handling::of(SentAs::Reply)
    }
}

pub fn begin(cx: &mut Ctx, contact: &mut Contact, text: &str, markup: Markup) -> Result<()> {
    let is_spoken =
        contact.own.exchange.answering.is_some() && speaking::speaks(cx, contact, text)?;
    let Some(reply) = &mut contact.own.exchange.answering else { return Ok(()) };
    let is_whole = is_spoken || !contact.id.chat.is_dm();
    let unsent = if is_whole { [text.to_owned()].into() } else { split(text) };
    let length = unsent.iter().map(String::len).sum();
    let (in_flight, disowned, episode) = Default::default();
    reply.stage =
        Stage::Sending(Parts { markup, unsent, in_flight, disowned, episode, length, is_spoken });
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
    match &mut contact.own.exchange.answering {
        Some(Reply { stage: Stage::Sending(parts), .. }) => Some(parts),
        _ => None,
    }
}

pub fn send_next(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let (id, there, place) = (contact.id, contact.there(), contact.place());
    let answered =
        contact.own.exchange.answering.as_ref().and_then(|reply| reply.burst.last_message);
    let Some(parts) = parts(contact).filter(|parts| !parts.in_flight) else { return Ok(()) };
    if let Some(free) = rooms::claim_reply(cx, there) {
        return cx.store.set_timer(free, Timer::Reply(id));
    }
    let Some(text) = parts.unsent.pop_front() else { return finish(cx, contact) };
    parts.in_flight = true;
    let form = if parts.is_spoken { Form::Voice } else { Form::Text };
    let mut message =
        Outgoing { markup: parts.markup, form, ..Outgoing::plain(place, text) }.answering(answered);
    let is_last = parts.unsent.is_empty();
    let notices = if is_last { add_footers(cx, contact, &mut message)? } else { Vec::new() };
    posting::post_with(cx, contact, message, Part::Reply, notices).map(drop)
}

fn add_footers(cx: &mut Ctx, contact: &mut Contact, message: &mut Outgoing) -> Result<Vec<Notice>> {
    let mut notices = Vec::new();
    if !contact.member.is_being_helped(cx.now) {
        contact.own.exchange.asides.drain(..).for_each(|line| posting::add_footer(message, line));
    }
    let is_calm = contact.member.distress_at(cx.now).is_none();
    let told = &mut contact.person.told;
    if is_calm && !cx.has_model() && !std::mem::replace(&mut told.no_model, true) {
        posting::add_footer(message, cx.say(contact, Phrase::NoModel));
        notices.push(Notice::NoModel);
    }
    let wanted = std::mem::take(&mut contact.own.exchange.wants_zone) && contact.zone().is_none();
    if is_calm && wanted && !std::mem::replace(&mut contact.person.told.zone_wanted, true) {
        posting::add_footer(message, cx.say(contact, Phrase::AskZone));
        notices.push(Notice::ZoneWanted);
        if !matches!(&contact.person.asked, Some(asked) if matches!(asked.question, Question::Zone(_)))
        {
            questions::note(cx, contact, Question::Zone(Vec::new()))?;
        }
    }
    if is_calm {
        notices.extend(safety::remind_of_ai(cx, contact, message));
    }
    Ok(notices)
}

pub fn on_delivered(cx: &mut Ctx, _: Part, delivered: Delivered) -> Result<()> {
    delivered.journal_footer(cx)?;
    cx.with_own(delivered.member, |cx, contact| part_delivered(cx, contact, &delivered))
}

fn part_delivered(cx: &mut Ctx, contact: &mut Contact, delivered: &Delivered) -> Result<()> {
    let (id, place) = (contact.id, contact.place());
    let Some(parts) = parts(contact) else { return Ok(()) };
    parts.in_flight = false;
    if !delivered.arrived && !parts.disowned {
        journal::write(
            cx,
            id,
            Happening::ReplyFailed { why: Setback::Undelivered, retry_at: None },
        )?;
    }
    if !delivered.arrived || parts.disowned {
        return finish(cx, contact);
    }
    let earlier =
        parts.episode.map(|episode| cx.store.get::<Episode>((id.scope(), episode))).transpose()?;
    match earlier.flatten() {
        Some(earlier) => {
            let text = format!("{}{PARAGRAPH}{}", earlier.text, delivered.text);
            history::keep(cx, &Episode { text, ..earlier })?;
        }
        None if parts.markup == Markup::Plain && !id.chat.is_dm() => {
            parts.episode = Some(delivered.keep_as_fixed_words(cx)?)
        }
        None => parts.episode = Some(delivered.keep_in_history(cx)?),
    }
    let Some(next) = parts.unsent.front() else { return finish(cx, contact) };
    if !cx.settings.conversation.typing_pace {
        return send_next(cx, contact);
    }
    let pause = (KEYSTROKE * (20 + next.chars().count() as i32)).min(LONGEST_PAUSE);
    cx.act(Action::Typing(group_migration::outward(&cx.store, place)?));
    cx.store.set_timer(cx.now + pause, Timer::Reply(id))
}

/// A part whose record could not be read is never heard of again, and would hold up every later reply.
pub fn give_up_if_lost(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let id = contact.id;
    let Some(parts) = parts(contact).filter(|parts| parts.in_flight) else { return Ok(()) };
    let queued = cx.store.all_about::<QueuedMessage>(id.person)?;
    parts.in_flight =
        queued.iter().any(|it| it.member == id && it.purpose.read::<Part>().is_some());
    if parts.in_flight { Ok(()) } else { conclude(cx, contact) }
}

/// They have cut in. With a third or less to go it finishes; otherwise it drops the rest.
pub fn cut_short(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let urgent = contact.member.distress_at(cx.now).is_some();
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
        return outbox::withdraw_all_but_text(cx, contact.id);
    }
    cx.store.cancel_timer(&Timer::Reply(contact.id))?;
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
        contact.own.exchange.answering.take()
    else {
        return Ok(());
    };
    let sent =
        parts.episode.map(|id| cx.store.get::<Episode>((contact.id.scope(), id))).transpose()?;
    let Some(sent) = sent.flatten() else { return Ok(()) };
    let place = sent.place.unwrap_or(contact.id.chat.into());
    let there = MemberId { chat: place.chat, ..contact.id };
    journal::write(cx, there, Happening::sent(sent.text.clone(), SentAs::Reply))?;
    journal::file(cx, &Entry::new(cx.now, Some(contact.id), Happening::Brief(brief.clone())))?;
    rooms::tell_other_bots(cx, place, &sent.text, burst.last_message);
    contact.member.replies.note(cx.now);
    refusal::note_reply(contact, &burst, sent.id);
    advice::replied(cx, contact, &brief, &sent.text);
    insights::raised(cx, contact, brief.raises())?;
    follow_ups::close_spoken_of(cx, contact, &sent)?;
    if contact.member.distress_at(cx.now).is_some() && contact.own.exchange.waiting.is_none() {
        speaking::read_out(cx, contact, &sent.text, parts.markup)?;
    }
    stickers::follow_reply(cx, contact, &burst, &sent.text)?;
    // Only a model can answer a question, or ask one of its own.
    let last_word = match parts.markup {
        Markup::Markdown => {
            styles::note_reply(cx, contact, brief.style, &sent.text)?;
            Some(sent)
        }
        Markup::Plain => burst.read(cx, contact)?.pop(),
    };
    if let Some(plan) = contact.member.offered.take_if(|_| brief.follows_up()) {
        follow_ups::close_where(cx, contact.id, |open| open.id == plan)?;
    }
    // Whoever has said goodbye has left no question open, and is asked none.
    if burst.known.is_farewell {
        return Ok(());
    }
    if let Some(episode) = last_word.filter(|_| contact.own.exchange.waiting.is_none()) {
        leave_thread(cx, contact, &episode)?;
    }
    cx.broadcast(Broadcast::Replied(contact.id));
    Ok(())
}

/// If nothing follows it, the conversation has ended on this question.
fn leave_thread(cx: &mut Ctx, contact: &Contact, last_word: &Episode) -> Result<()> {
    let words = story::real_words(cx.config, last_word);
    let Some(question) = cx.reader(contact).closing_question(&words) else {
        return Ok(());
    };
    let kind =
        FollowUpKind::Thread { question: question.to_owned(), theirs: last_word.is_theirs() };
    follow_ups::close_where(cx, contact.id, |open| {
        matches!(open.kind, FollowUpKind::Thread { .. })
    })?;
    follow_ups::begin(cx, contact, Some(last_word.id), kind).map(drop)
}
