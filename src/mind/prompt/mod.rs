//! What the model is told, built from one chat's records alone.
//!
//! What changes with every turn goes into the last one, so that providers can cache the rest.

mod background;
mod card;
mod history;
mod note_record;
mod size;
mod spoken;
mod text;

pub use card::greeting;
pub use history::{latest, transcript};
pub use note_record::NoteRecord;
pub use size::{Extent, Shrunk, room};
pub use spoken::spoken;
pub use text::{as_text, prompt_tokens, shortened, tokens};

use super::{
    Ctx, MemberId, awareness, contact::Contact, conversation::Burst, outreach::Topic, voice::Voice,
};
use crate::{
    chat::{Prompt, Role, Task, Turn},
    config::{Instruction, Phrase, Usage},
    memory::search::Found,
    store::Result,
};
use history::TURN_TOKENS;
use size::eighth;

/// An opener rests on its topic; a long history only distracts from it.
const OPENER_EPISODES: usize = 4;
const PHOTO_TOKENS: usize = 300;

pub fn for_reply(
    cx: &mut Ctx,
    contact: &mut Contact,
    burst: &Burst,
    brief: &str,
    found: &Found,
) -> Result<Prompt> {
    let (voice, is_whole) = (voice(cx, contact), burst.extent == Extent::Whole);
    let pending = burst.read(cx, contact)?;
    let said = pending.iter().map(|it| history::line(voice, it)).collect::<Vec<_>>().join("\n");
    let (mut notes, photos) = match is_whole {
        true => (background::for_reply(cx, contact, burst, &pending, found)?, burst.photos.clone()),
        false => (background::least(cx, contact, burst), Vec::new()),
    };
    // In a crisis the brief says how to take it.
    let brief = if is_whole || contact.tie.distress_at(cx.now).is_some() { brief } else { "" };
    notes.push(voice.instruct(Instruction::Handover { person: &contact.person.name, brief }));
    let frame = Frame::new(cx, contact, &notes, &said, photos.len() * PHOTO_TOKENS);
    let turns = match burst.extent {
        Extent::Alone => Vec::new(),
        _ => history::for_reply(cx, contact, burst, frame.room_for_history)?,
    };
    let task = match photos.is_empty() {
        true => Task::Message,
        false => Task::MessageWithPhotos {
            photos,
            if_unopened: text::note(&voice.instruct(Instruction::Attachment)),
        },
    };
    Ok(Prompt { task, ..frame.around(turns) })
}

pub fn for_opener(cx: &mut Ctx, contact: &Contact, topic: &Topic) -> Result<Prompt> {
    let voice = voice(cx, contact);
    let order = voice.instruct(Instruction::Opener {
        person: &contact.person.name,
        source: topic.source.into(),
        quote: &topic.quote,
        dated: &voice.moment(topic.dated),
        gentle: topic.is_tender(cx, contact)?,
        ask: awareness::words_for(cx, contact, topic.insight, Usage::Ask)?.as_deref(),
    });
    let episodes = history::latest(cx, contact, OPENER_EPISODES)?;
    let rules = cx.config.playbook.rules(voice.language).map(str::to_owned);
    let rules = rules.chain(card::post_history(cx, contact));
    let notes: Vec<_> =
        [background::now(cx, contact)].into_iter().chain(rules).chain([order]).collect();
    let frame = Frame::new(cx, contact, &notes, "", 0);
    let turns = history::fitting(voice, &episodes, frame.room_for_history);
    Ok(frame.around(turns))
}

pub fn for_interjection(cx: &Ctx, contact: &Contact, overheard: &[String]) -> Prompt {
    let order =
        voice(cx, contact).instruct(Instruction::Interjection { person: &contact.person.name });
    Frame::new(cx, contact, &[order], &as_text(&overheard.join("\n")), 0).around(Vec::new())
}

/// Their zone is theirs: in a group, and while it is unknown, times are the persona's.
pub fn voice<'a>(cx: &Ctx<'a>, contact: &Contact) -> Voice<'a> {
    let zone = contact.person.zone.filter(|_| contact.id.chat.is_dm());
    cx.voice_in(contact.person.language(), Some(zone.unwrap_or(cx.persona_zone())))
}

/// The safety rules come last, so that neither a card nor a playbook has the last word.
fn system(cx: &Ctx, contact: &Contact) -> String {
    let (voice, config) = (voice(cx, contact), cx.config);
    let MemberId { chat, .. } = contact.id;
    let person = &as_text(&contact.person.name);
    let card = card::for_system(cx, contact);
    let from_card = card.as_ref().map(|card| as_text(&card.persona));
    let described: Vec<_> =
        cx.settings.persona.description.iter().cloned().chain(from_card).collect();
    let role = config.playbook.role(voice.language, &cx.settings.persona.name, person);
    let description = match described.is_empty() && role.is_none() {
        true => voice.say(Phrase::Description),
        false => described.join("\n"),
    };
    let examples = card.map(|card| card.examples).unwrap_or_default();
    voice.instruct(Instruction::System {
        role: role.as_deref(),
        description: &description,
        facts: &config.playbook.facts(voice.language),
        examples: &examples.iter().map(|example| as_text(example)).collect::<Vec<_>>(),
        person,
        in_group: !chat.is_dm(),
    })
}

/// All of a prompt but its history.
struct Frame {
    system: String,
    last_turn: String,
    room_for_history: usize,
}

impl Frame {
    fn new(cx: &Ctx, contact: &Contact, notes: &[String], said: &str, reserved: usize) -> Self {
        let system = system(cx, contact);
        let note = text::note(&notes.join("\n"));
        let fixed = tokens(&system) + tokens(&note) + 2 * TURN_TOKENS + reserved;
        let room = room(cx, contact).saturating_sub(fixed);
        // However long the rest, some of what they said gets through.
        let most = room.max(eighth(cx, contact));
        let said = match tokens(said) <= most {
            true => said.to_owned(),
            false => {
                let cut = text::note(&voice(cx, contact).instruct(Instruction::CutShort));
                format!("{}\n{cut}", text::shortened(said, most.saturating_sub(tokens(&cut) + 1)))
            }
        };
        let last_turn = format!("{note}\n{said}").trim_end().to_owned();
        Self { system, last_turn, room_for_history: room.saturating_sub(tokens(&said)) }
    }

    fn around(self, mut turns: Vec<Turn>) -> Prompt {
        turns.push(Turn { role: Role::User, text: self.last_turn });
        Prompt { task: Task::Message, system: self.system, turns }
    }
}
