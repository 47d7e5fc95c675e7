//! Joining in unasked, where the operator allows it.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{rooms::Line, votes::Votes};
use crate::{
    chat::{ChatId, GroupId, Language, Markup, Message, MessageId, Outgoing, Place},
    config::{Instruction, has_word},
    memory::Pin,
    mind::{
        Step, TieId,
        alarm::Alarm,
        budget,
        calls::{self, Job},
        contact::Contact,
        cues::Cues,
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

pub fn await_lull(step: &mut Step, message: &Message) -> Result<()> {
    let ChatId::Group(group) = message.place.chat else { return Ok(()) };
    if step.settings.groups.interjects(group, &message.within)
        && step.has_model()
        && step.rooms.room(message.place.chat, step.now).unbroken >= MESSAGES_BETWEEN
    {
        step.store.set_timer(step.now + LULL, Alarm::Lull(group))?;
    }
    Ok(())
}

pub fn consider(step: &mut Step, group: GroupId) -> Result<()> {
    let chat = ChatId::Group(group);
    let last = step.rooms.room(chat, step.now).window.back().cloned();
    let Some(line) = last.filter(|line| step.now - line.at < FRESH_FOR) else { return Ok(()) };
    let contact = stranger(&line);
    let cues = Cues::read(&step.config.cue_words, &line.text);
    let apt = !cues.heavy && step.reader(&contact).substance(&line.text) >= LEAST_SUBSTANCE;
    if !apt || !step.day.life().is_free_at(step.now) {
        return Ok(());
    }
    let knows = knows_something(step, &contact, &line.text)?;
    let votes = Votes::cast(
        step.rooms.room(chat, step.now),
        step.now,
        knows,
        cues.question && !line.for_another,
    );
    if !votes.carry() {
        return Ok(());
    }
    let matter = Interjection { place: line.place, message: line.id };
    let ask = |step: &mut Step, trigger, matter| {
        let voice = prompt::voice(step, &contact);
        let (quote, dated) = (&line.text, &voice.moment(line.at));
        let candidates =
            vec![voice.instruct(Instruction::Candidate { source: "group", quote, dated })];
        let messages =
            step.rooms.lines(chat, step.now, step.settings.semantic_deliberation.context_messages);
        opinion::ask(step, &contact, Question { trigger, candidates, matter }, &messages).map(drop)
    };
    match opinion::course(step, opinion::disagree(&votes.all()).then_some(Trigger::Disagreement))? {
        Course::Proceed => word(step, matter),
        Course::Shadow(trigger) => word(step, matter).and_then(|()| ask(step, trigger, None)),
        Course::Ask(trigger) => ask(step, trigger, Some(Matter::Interjection(matter))),
        Course::Wait => Ok(()),
    }
}

/// It knows them by this line alone, whatever else is stored about them.
fn stranger(line: &Line) -> Contact {
    let mut contact = Contact::passing(TieId { person: line.person, chat: line.place.chat });
    contact.person.name.clone_from(&line.name);
    contact.person.written_language = Language::of_text(&line.text);
    contact.tie.thread = line.place.thread;
    contact
}

/// One of its interests, or something that it was asked to remember in this group.
fn knows_something(step: &Step, contact: &Contact, text: &str) -> Result<bool> {
    let reader = step.reader(contact);
    let interests = step.day.interests(&step.settings.persona);
    let pins = step.store.all::<Pin>(contact.id.chat)?;
    Ok(interests.iter().any(|it| has_word(text, it))
        || pins.iter().any(|pin| reader.mentions(text, &pin.text)))
}

/// The last look: its line must still be the last word in the room.
fn still_open(step: &mut Step, matter: &Interjection) -> Option<Line> {
    let last = step.rooms.room(matter.place.chat, step.now).window.back().cloned();
    last.filter(|line| {
        line.id == matter.message && !line.text.is_empty() && step.now - line.at < FRESH_FOR * 2
    })
}

/// A group's talk will have moved on by a second look, so to wait is to let it go.
pub fn judged(step: &mut Step, matter: Interjection, verdict: Verdict) -> Result<()> {
    match verdict {
        Verdict::Allow | Verdict::Swap(_) => word(step, matter),
        Verdict::Wait | Verdict::Skip => Ok(()),
    }
}

fn word(step: &mut Step, matter: Interjection) -> Result<()> {
    let chat = matter.place.chat;
    let Some(line) = still_open(step, &matter) else { return Ok(()) };
    if step.rooms.room(chat, step.now).unbroken < MESSAGES_BETWEEN
        || budget::spend_on(step, chat.into())?.is_some()
    {
        return Ok(());
    }
    step.rooms.room(chat, step.now).unbroken = 0;
    let contact = stranger(&line);
    let prompt =
        prompt::for_interjection(step, &contact, &step.rooms.lines(chat, step.now, PROMPT_LINES));
    calls::ask(step, Some(&contact), Job::Interjection(matter), prompt).map(drop)
}

pub fn worded(step: &mut Step, matter: &Interjection, words: &str) -> Result<()> {
    let Some(line) = still_open(step, matter) else { return Ok(()) };
    let words = safety::volunteered(step, &stranger(&line), words);
    let Some(words) = words.filter(|it| it.chars().count() <= MAX_CHARACTERS) else {
        return Ok(());
    };
    if step.rooms.claim_reply(matter.place.chat, step.now).is_some() {
        return Ok(());
    }
    let message = Outgoing { markup: Markup::Markdown, ..Outgoing::plain(matter.place, words) };
    let purpose = Purpose::Interjection { stale: step.now + FRESH_FOR };
    letters::enqueue(step, stranger(&line).id, message.answering(matter.message), purpose).map(drop)
}
