//! What a reply in a group is told of the others.

use std::collections::HashSet;

use super::exchange::Contact;
use crate::mind::shared::prelude::*;

/// The latest that are looked through.
const PINS: usize = 200;
const MOST_EXCHANGES: usize = 3;
/// How far the talk around a line that was found may reach.
const BEFORE: Duration = Duration::minutes(3);
const AFTER: Duration = Duration::minutes(10);
const MOST_NEAR: usize = 200;
pub const LINE_CHARACTERS: usize = 200;

/// The oldest first, so that what was changed comes before the change.
pub fn for_reply(
    cx: &Ctx,
    contact: &Contact,
    voice: Voice,
    said: &Analysis,
    found: &Found,
    subject: Option<Keys>,
) -> Result<Vec<String>> {
    let mut dated = pins(cx, contact, voice, said)?;
    for fact in cx.store.get_each::<Fact>(recall::relevant(&found.facts).map(Fact::key))? {
        dated.push((fact.last_told(), recall::describe(voice, &fact)));
    }
    let mut shown = HashSet::new();
    for mut talk in exchanges(cx, contact, said, found)? {
        talk.retain(|it| shown.insert(it.id));
        let Some(first) = talk.first() else { continue };
        let lines = &Vec::from_iter(talk.iter().map(|it| reported(cx, voice, it)));
        dated.push((
            first.at,
            voice.instruct(Instruction::Exchange { when: &voice.moment(first.at), lines }),
        ));
    }
    // What is beside the point gets into the answer all the same.
    let is_to_the_point = |note: &str| {
        subject.as_ref().is_some_and(|it| it.are_in(&Terms::of(&cx.config.search_words, note)))
    };
    if dated.iter().any(|(_, note)| is_to_the_point(note)) && !said.shows(Cue::Naming) {
        dated.retain(|(_, note)| is_to_the_point(note));
    }
    dated.sort_by_key(|(at, _)| *at);
    Ok(dated.into_iter().map(|(_, note)| note).collect())
}

/// As a line of a transcript, a small model would take "I" for itself.
pub fn reported(cx: &Ctx, voice: Voice, said: &Episode) -> String {
    let speaker = said.speaker.name().unwrap_or(&cx.settings.persona.name);
    voice.instruct(Instruction::Reported { speaker, text: &excerpt(&said.text, LINE_CHARACTERS) })
}

/// Those that gave a name, then those that were found.
fn exchanges(
    cx: &Ctx,
    contact: &Contact,
    said: &Analysis,
    found: &Found,
) -> Result<Vec<Vec<Episode>>> {
    let mut exchanges = naming_talks(cx, contact, said)?;
    exchanges.truncate(MOST_EXCHANGES - 1);
    for hit in recall::relevant(&found.episodes).take(MOST_EXCHANGES - exchanges.len()) {
        exchanges.push(around(cx, hit)?);
    }
    Ok(exchanges)
}

/// Those in which a name was given to whoever the message asks about.
pub fn naming_talks(cx: &Ctx, contact: &Contact, said: &Analysis) -> Result<Vec<Vec<Episode>>> {
    let words = &cx.config.search_words;
    let whom = Keys::of(cx, said.text(), words.for_relation(Relation::GoesBy.name()));
    let is_of_them = |line: &Episode| whom.are_in(&Terms::of(words, &line.as_passage("")));
    let mut exchanges = Vec::new();
    for naming in namings::asked_for(cx, contact.id.scope(), said)? {
        exchanges.extend(Some(around(cx, &naming)?).filter(|talk| talk.iter().any(is_of_them)));
    }
    Ok(exchanges)
}

/// A group settles a thing over several lines, of which one has the words that are searched for.
pub fn around(cx: &Ctx, hit: &Episode) -> Result<Vec<Episode>> {
    let [from, to] = [hit.id.time() - BEFORE, hit.id.time() + AFTER].map(EpisodeId::first_at);
    let mut near = cx
        .store
        .scan_within::<Episode>(hit.scope, from..to)
        .take(MOST_NEAR)
        .collect::<Result<Vec<_>>>()?;
    near.retain(|it| {
        it.place == hit.place && it.may_be_shown() && (it.overheard || it.id == hit.id)
    });
    let Some(at) = near.iter().position(|it| it.id == hit.id) else {
        return Ok(Vec::from_iter(cx.store.get(hit.key())?.filter(Episode::may_be_shown)));
    };
    Ok(near.drain(at.saturating_sub(1)..near.len().min(at + 4)).collect())
}

/// What others have asked it to remember, where that bears on the message.
fn pins(cx: &Ctx, contact: &Contact, voice: Voice, said: &Analysis) -> Result<Vec<(Time, String)>> {
    let scope = contact.id.scope();
    let earlier =
        channels::earlier_scope(&cx.store, contact.place().chat)?.filter(|&it| it != scope);
    let pins =
        [scope].into_iter().chain(earlier).flat_map(|it| cx.store.scan_back::<Pin>(it).take(PINS));
    let mut notes = Vec::new();
    for pin in pins {
        let pin = pin?;
        let is_shown_anyway = pin.person == contact.id.person && pin.scope() == scope;
        if !is_shown_anyway && Keys::of(cx, &pin.text, "").are_in(said.terms()) {
            let name =
                Person::if_readable(&cx.store, pin.person)?.map(|it| it.name).unwrap_or_default();
            notes.push((
                pin.at,
                voice.instruct(Instruction::Recalled {
                    speaker: Some(&name),
                    text: &pin.text,
                    photo: None,
                    when: &voice.moment(pin.at),
                }),
            ));
        }
    }
    Ok(notes)
}
