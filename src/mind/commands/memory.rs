//! `/memory` and `/remember`: what it knows about a person, each item removable.

use chrono::Timelike;

use super::{
    Answer,
    arguments::{after_word, record_id},
};
use crate::{
    chat::Time,
    config::Phrase,
    memory::{Collected, Episode, Fact, Loop, LoopKind, Pin, RecordId},
    mind::{
        Step, TieId,
        contact::Contact,
        journal, loops,
        outreach::Habit,
        remembering::{
            self,
            removal::{self, Removed},
        },
        reminders,
        voice::{Voice, excerpt},
    },
    store::Result,
};

const MOST_PINS: usize = 50;
const MAX_PIN_CHARACTERS: usize = 1000;
const LINE_CHARACTERS: usize = 200;
/// The rest are found by `/memory WORD`, and all are in `/export`.
const FACTS_LISTED: usize = 30;

pub fn remember(step: &mut Step, contact: &Contact, text: &str) -> Result<String> {
    if let Some(refusal) = refusal(step, contact, text) {
        return Ok(step.say(contact, refusal));
    }
    let TieId { person, chat } = contact.id;
    let pin = Pin { id: step.next_record(), chat, person, at: step.now, text: text.to_owned() };
    step.store.put(&pin)?;
    Ok(step.say(contact, Phrase::Remembered))
}

fn refusal(step: &Step, contact: &Contact, text: &str) -> Option<Phrase<'static>> {
    if text.is_empty() {
        Some(Phrase::RememberUsage)
    } else if text.chars().count() > MAX_PIN_CHARACTERS {
        Some(Phrase::TooLong { limit: MAX_PIN_CHARACTERS })
    } else {
        let is_full = step.store.scan::<Pin>(contact.id).count() >= MOST_PINS;
        is_full.then_some(Phrase::TooMany { limit: MOST_PINS })
    }
}

pub fn run(step: &mut Step, contact: &mut Contact, argument: &str) -> Result<Answer> {
    if let Some(correction) = after_word("correct", argument) {
        return correct(step, contact, correction).map(Answer::open);
    }
    let Some(item) = after_word("remove", argument) else {
        return list(step, contact, argument).map(Answer::personal);
    };
    let phrase = if remove(step, contact, item)? { Phrase::Removed } else { Phrase::NoSuchItem };
    Ok(Answer::open(step.say(contact, phrase)))
}

/// Their own words take the item's place, as a note.
fn correct(step: &mut Step, contact: &mut Contact, correction: &str) -> Result<String> {
    let (item, text) = correction.split_once(char::is_whitespace).unwrap_or_default();
    let Some(id) = record_id(item) else { return Ok(step.say(contact, Phrase::CorrectUsage)) };
    if let Some(refusal) = refusal(step, contact, text.trim()) {
        return Ok(step.say(contact, refusal));
    }
    if !remove_record(step, contact, id)? {
        return Ok(step.say(contact, Phrase::NoSuchItem));
    }
    remember(step, contact, text.trim())
}

fn list(step: &mut Step, contact: &Contact, word: &str) -> Result<String> {
    let (voice, person) = (step.private_voice(contact), contact.id.person);
    let line = |id, kind, text: &str, at| {
        let (text, when) = (&excerpt(text, LINE_CHARACTERS), &voice.moment(at));
        format!("#{id} {}", voice.say(Phrase::MemoryLine { kind, text, when }))
    };
    let pins = step.store.all_about::<Pin>(person)?;
    let mut lines: Vec<_> = pins.iter().map(|pin| line(pin.id, "pin", &pin.text, pin.at)).collect();
    for open in step.store.all_about::<Loop>(person)? {
        let (kind, text, at) = summary(voice, &open);
        lines.push(line(open.id, kind, &text, at));
    }
    let collected = step.store.all_about::<Collected>(person)?;
    lines.extend(collected.iter().map(|it| line(it.id, "collected", &it.words, it.at)));
    let mut facts = step.store.all_about::<Fact>(person)?;
    facts.retain(|fact| fact.sentence.to_lowercase().contains(&word.to_lowercase()));
    facts.sort_by_key(|fact| std::cmp::Reverse((fact.holds_at(step.now), fact.last_told())));
    lines.extend(facts.iter().take(FACTS_LISTED).map(|fact| match fact.invalid_at {
        Some(end) if end <= step.now => line(fact.id, "ended", &fact.sentence, end),
        _ => line(fact.id, "fact", &fact.sentence, fact.valid_at.unwrap_or(fact.learned_at)),
    }));
    Ok(voice.say(Phrase::Memory {
        lines: &lines,
        more: facts.len().saturating_sub(FACTS_LISTED),
        messages: step.store.count_about::<Episode>(person)?,
        zone: contact.person.zone.map(|zone| zone.to_string()).as_deref(),
        hours: favourite_hour(voice, &contact.tie.approach.habit).as_deref(),
    }))
}

/// Its kind as the phrase names it, its words, and its time.
fn summary(voice: Voice, open: &Loop) -> (&'static str, String, Time) {
    match &open.kind {
        LoopKind::Plan { subject, starts, .. } => ("plan", subject.clone(), *starts),
        LoopKind::Thread { question, .. } => ("thread", question.clone(), open.opened),
        LoopKind::Matter(matter) => ("matter", matter.text.clone(), open.opened),
        LoopKind::Kept { text } => ("kept", text.clone(), open.opened),
        LoopKind::Promise(promise) => {
            ("promise", reminders::errand_text(voice, &promise.errand), promise.due)
        }
    }
}

fn favourite_hour(voice: Voice, habit: &Habit) -> Option<String> {
    let at = voice.now.with_hour(habit.favourite_hour()?)?.with_minute(0)?;
    Some(match voice.zone {
        Some(zone) => zone.local(at).format("%H:%M").to_string(),
        None => at.format("%H:%M UTC").to_string(),
    })
}

/// False if there is no such item.
fn remove(step: &mut Step, contact: &mut Contact, item: &str) -> Result<bool> {
    match item.to_lowercase().as_str() {
        "zone" => contact.person.zone = None,
        "hours" => step.in_each_chat(contact, |_, contact| {
            contact.tie.approach.habit = Habit::default();
            Ok(())
        })?,
        "history" => remove_history(step, contact)?,
        _ => return record_id(item).map_or(Ok(false), |id| remove_record(step, contact, id)),
    }
    Ok(true)
}

fn remove_history(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let person = contact.id.person;
    remembering::forget_person(step, person)?;
    for in_scope in step.store.all_about::<Episode>(person)?.chunk_by(|a, b| a.scope == b.scope) {
        let ids: Vec<_> = in_scope.iter().map(|episode| episode.id).collect();
        remembering::forget_for_good(step, in_scope[0].scope, &ids)?;
    }
    step.in_each_chat(contact, removal::word_afresh)?;
    step.store.note_erasure();
    journal::clear(step.store, person)
}

fn remove_record(step: &mut Step, contact: &mut Contact, id: RecordId) -> Result<bool> {
    let found = find_and_remove(step, contact, id)?;
    if found {
        step.in_each_chat(contact, removal::word_afresh)?;
    }
    Ok(found)
}

fn find_and_remove(step: &mut Step, contact: &Contact, id: RecordId) -> Result<bool> {
    let person = contact.id.person;
    if let Some(fact) = step.store.all_about::<Fact>(person)?.iter().find(|it| it.id == id) {
        removal::remove_fact(step, fact)?;
    } else if let Some(pin) = step.store.all_about::<Pin>(person)?.iter().find(|it| it.id == id) {
        step.store.remove(pin);
        let scope = pin.chat.into();
        removal::remove(step, Removed { scope, words: &pin.text, since: pin.at, sources: &[] })?;
    } else if let Some(it) =
        step.store.all_about::<Collected>(person)?.iter().find(|it| it.id == id)
    {
        step.store.remove(it);
        let (scope, sources) = (it.chat.into(), &[it.episode]);
        removal::remove(step, Removed { scope, words: &it.words, since: it.at, sources })?;
    } else if let Some(open) = step.store.all_about::<Loop>(person)?.iter().find(|it| it.id == id) {
        loops::close(step, open)?;
        let sources = match &open.kind {
            LoopKind::Matter(matter) => &matter.mentions,
            _ => open.episode.as_slice(),
        };
        let (_, words, _) = summary(step.voice(contact), open);
        let since = sources.first().map_or(open.opened, |first| first.time());
        removal::remove(step, Removed { scope: open.scope, words: &words, since, sources })?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
