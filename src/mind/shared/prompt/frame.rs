//! All of a prompt but its history: the system text, and the last turn with its notes.

use chrono::Datelike;

use super::{
    card,
    size::{eighth, room},
    text::{as_text, note, shortened},
    turns::TURN_TOKENS,
};
use crate::mind::{kernel::prelude::*, shared::identity::Contact};

/// Their zone is theirs. In a group times are the group's, and for want of a zone the persona's.
pub fn voice<'a>(cx: &Ctx<'a>, contact: &Contact) -> Voice<'a> {
    let zone = contact.zone_to_show();
    cx.voice_in(contact.person.language(cx.config), Some(zone.unwrap_or(cx.persona_zone())))
}

pub fn now(cx: &Ctx, contact: &Contact) -> String {
    let voice = voice(cx, contact);
    let theirs = contact.zone_to_show().is_some();
    voice.instruct(Instruction::Now { when: &voice.moment(cx.now), theirs })
}

/// Told only to use "their language", a small model answers in that of its instructions.
pub fn language(cx: &Ctx, contact: &Contact) -> Option<String> {
    let voice = voice(cx, contact);
    let is_theirs = contact.person.written_language == Some(voice.language);
    let is_needed = contact.person.chosen_language.is_some()
        || is_theirs && voice.language != Language::ENGLISH;
    is_needed.then(|| {
        voice.instruct(Instruction::WriteIn { language: cx.config.name_of(voice.language) })
    })
}

/// The safety rules come last, so that neither a card nor a playbook has the last word.
fn system(cx: &Ctx, contact: &Contact, profile: Option<&str>) -> String {
    let (voice, config) = (voice(cx, contact), cx.config);
    let MemberId { chat, .. } = contact.id;
    let person = &as_text(contact.name());
    let card = card::for_system(cx, contact);
    let from_card = card.as_ref().map(|card| as_text(&card.persona));
    let described: Vec<_> =
        cx.settings.persona.description.iter().cloned().chain(from_card).collect();
    let role = config.playbook.role(voice.language, &cx.settings.persona.name, person);
    let description = match described.is_empty() && role.is_none() {
        true => voice.say(Phrase::Description),
        false => described.join("\n"),
    };
    let profile = profile.map(as_text);
    let facts =
        [config.playbook.facts(voice.language), Vec::from_iter(profile.as_deref())].concat();
    let examples = card.map(|card| card.examples).unwrap_or_default();
    voice.instruct(Instruction::System {
        year: voice.zone.unwrap_or(Zone::UTC).local(cx.now).year(),
        role: role.as_deref(),
        description: &description,
        facts: &facts,
        examples: &examples.iter().map(|example| as_text(example)).collect::<Vec<_>>(),
        person,
        in_group: !chat.is_dm(),
        in_character: config.is_in_character(),
        is_story: config.playbook.story().is_some(),
    })
}

pub struct Frame {
    system: String,
    last_turn: String,
    pub room_for_history: usize,
}

impl Frame {
    pub fn new(
        cx: &Ctx,
        contact: &Contact,
        profile: Option<&str>,
        notes: &[String],
        said: &str,
        reserved: usize,
    ) -> Self {
        let system = system(cx, contact, profile);
        let notes = note(&notes.join("\n"));
        let fixed = tokens(&system) + tokens(&notes) + 2 * TURN_TOKENS + reserved;
        let room = room(cx, contact).saturating_sub(fixed);
        // However long the rest, some of what they said gets through.
        let most = room.max(eighth(cx, contact));
        let said = match tokens(said) <= most {
            true => said.to_owned(),
            false => {
                let cut = note(&voice(cx, contact).instruct(Instruction::CutShort));
                format!("{}\n{cut}", shortened(said, most.saturating_sub(tokens(&cut) + 1)))
            }
        };
        let last_turn = format!("{notes}\n{said}").trim_end().to_owned();
        Self { system, last_turn, room_for_history: room.saturating_sub(tokens(&said)) }
    }

    /// Its room must have been reserved.
    pub fn led_by(self, text: &str) -> Self {
        Self { last_turn: format!("{text}\n{}", self.last_turn).trim_start().to_owned(), ..self }
    }

    pub fn around(self, mut turns: Vec<Turn>) -> Prompt {
        turns.push(Turn { role: Role::User, text: self.last_turn });
        Prompt { system: self.system, turns, ..Prompt::default() }
    }
}
