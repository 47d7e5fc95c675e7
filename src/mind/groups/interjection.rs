//! Joining in unasked, where the operator allows it.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{rooms::Line, votes::Votes};
use crate::{
    chat::{ChatId, GroupId, Language, Markup, Message, MessageId, Outgoing, Place},
    config::Instruction,
    language::has_word,
    memory::Pin,
    mind::{
        Ctx, MemberId,
        alarm::Alarm,
        budget,
        calls::{self, Job},
        contact::Contact,
        letters::{self, Purpose},
        opinion::{self, Course, Matter, Question, Trigger, Verdict},
        prompt, safety,
    },
    store::Result,
};

/// Others have this long to answer first.
const LULL: Duration = Duration::seconds(75);
/// One unasked message for this many keeps it under 4%.
const MESSAGES_BETWEEN: u32 = 25;
const FRESH_FOR: Duration = Duration::minutes(3);
const LEAST_SUBSTANCE: f32 = 0.4;
const PROMPT_LINES: usize = 8;
const MAX_CHARACTERS: usize = 600;

/// The message that it means to pick up.
#[derive(Clone, Serialize, Deserialize)]
pub struct Interjection {
    place: Place,
    message: Option<MessageId>,
}

pub fn await_lull(cx: &mut Ctx, message: &Message) -> Result<()> {
    let ChatId::Group(group) = message.place.chat else { return Ok(()) };
    if cx.settings.groups.interjects(group, &message.within)
        && cx.has_model()
        && cx.rooms.room(message.place.chat, cx.now).unbroken >= MESSAGES_BETWEEN
    {
        cx.store.set_timer(cx.now + LULL, Alarm::Lull(group))?;
    }
    Ok(())
}

pub fn consider(cx: &mut Ctx, group: GroupId) -> Result<()> {
    let chat = ChatId::Group(group);
    let last = cx.rooms.room(chat, cx.now).window.back().cloned();
    let Some(line) = last.filter(|line| cx.now - line.at < FRESH_FOR) else { return Ok(()) };
    let contact = stranger(&line);
    let cues = crate::language::Analysis::of(cx.config, &line.text).cues();
    let apt = !cues.heavy && cx.reader(&contact).substance(&line.text) >= LEAST_SUBSTANCE;
    if !apt || !cx.day.life().is_free_at(cx.now) {
        return Ok(());
    }
    let knows = knows_something(cx, &contact, &line.text)?;
    let votes =
        Votes::cast(cx.rooms.room(chat, cx.now), cx.now, knows, cues.question && !line.for_another);
    if !votes.carry() {
        return Ok(());
    }
    let matter = Interjection { place: line.place, message: line.id };
    let ask = |cx: &mut Ctx, trigger, matter| {
        let voice = prompt::voice(cx, &contact);
        let (quote, dated) = (&line.text, &voice.moment(line.at));
        let candidates =
            vec![voice.instruct(Instruction::Candidate { source: "group", quote, dated })];
        let messages =
            cx.rooms.lines(chat, cx.now, cx.settings.semantic_deliberation.context_messages);
        opinion::ask(cx, &contact, Question { trigger, candidates, matter }, &messages).map(drop)
    };
    match opinion::course(cx, opinion::disagree(&votes.all()).then_some(Trigger::Disagreement))? {
        Course::Proceed => word(cx, matter),
        Course::Shadow(trigger) => word(cx, matter).and_then(|()| ask(cx, trigger, None)),
        Course::Ask(trigger) => ask(cx, trigger, Some(Matter::Interjection(matter))),
        Course::Wait => Ok(()),
    }
}

/// It knows them by this line alone, whatever else is stored about them.
fn stranger(line: &Line) -> Contact {
    let mut contact = Contact::passing(MemberId { person: line.person, chat: line.place.chat });
    contact.person.name.clone_from(&line.name);
    contact.person.written_language = Language::of_text(&line.text);
    contact.tie.thread = line.place.thread;
    contact
}

/// One of its interests, or something that it was asked to remember in this group.
fn knows_something(cx: &Ctx, contact: &Contact, text: &str) -> Result<bool> {
    let reader = cx.reader(contact);
    let interests = cx.day.interests(&cx.settings.persona);
    let pins = cx.store.all::<Pin>(contact.id.chat)?;
    Ok(interests.iter().any(|it| has_word(text, it))
        || pins.iter().any(|pin| reader.mentions(text, &pin.text)))
}

/// The last look: its line must still be the last word in the room.
fn still_open(cx: &mut Ctx, matter: &Interjection) -> Option<Line> {
    let last = cx.rooms.room(matter.place.chat, cx.now).window.back().cloned();
    last.filter(|line| {
        line.id == matter.message && !line.text.is_empty() && cx.now - line.at < FRESH_FOR * 2
    })
}

/// A group's talk will have moved on by a second look, so to wait is to let it go.
pub fn judged(cx: &mut Ctx, matter: Interjection, verdict: Verdict) -> Result<()> {
    match verdict {
        Verdict::Allow | Verdict::Swap(_) => word(cx, matter),
        Verdict::Wait | Verdict::Skip => Ok(()),
    }
}

fn word(cx: &mut Ctx, matter: Interjection) -> Result<()> {
    let chat = matter.place.chat;
    let Some(line) = still_open(cx, &matter) else { return Ok(()) };
    if cx.rooms.room(chat, cx.now).unbroken < MESSAGES_BETWEEN
        || budget::spend_on(cx, chat.into())?.is_some()
    {
        return Ok(());
    }
    cx.rooms.room(chat, cx.now).unbroken = 0;
    let contact = stranger(&line);
    let prompt =
        prompt::for_interjection(cx, &contact, &cx.rooms.lines(chat, cx.now, PROMPT_LINES));
    calls::ask(cx, Some(&contact), Job::Interjection(matter), prompt).map(drop)
}

pub fn worded(cx: &mut Ctx, matter: &Interjection, words: &str) -> Result<()> {
    let Some(line) = still_open(cx, matter) else { return Ok(()) };
    let words = safety::volunteered(cx, &stranger(&line), words);
    let Some(words) = words.filter(|it| it.chars().count() <= MAX_CHARACTERS) else {
        return Ok(());
    };
    if cx.rooms.claim_reply(matter.place.chat, cx.now).is_some() {
        return Ok(());
    }
    let message = Outgoing { markup: Markup::Markdown, ..Outgoing::plain(matter.place, words) };
    let purpose = Purpose::Interjection { stale: cx.now + FRESH_FOR };
    letters::enqueue(cx, stranger(&line).id, message.answering(matter.message), purpose).map(drop)
}
