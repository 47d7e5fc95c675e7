//! What the model is told, built from one chat's records alone.
//!
//! What changes with every turn goes into the last one, so that providers can cache the rest.

mod background;
mod card;
mod history;
mod text;

pub use card::greeting;
pub use history::{latest, transcript};
pub use text::{as_text, prompt_tokens, shortened, spoken, tokens};

use super::{
    Step, TieId, awareness, contact::Contact, conversation::Burst, outreach::Topic, voice::Voice,
};
use crate::{
    chat::{Prompt, Role, Task, Turn},
    config::{Instruction, Phrase, Usage},
    memory::{Episode, search::Found},
    store::Result,
};

const MOST_EPISODES: usize = 60;
/// An opener rests on its topic; a long history only distracts from it.
const OPENER_EPISODES: usize = 4;
/// What a chat template and a time stamp may add to a turn.
const TURN_TOKENS: usize = 20;
const PHOTO_TOKENS: usize = 300;

pub fn for_reply(
    step: &mut Step,
    contact: &Contact,
    burst: &Burst,
    brief: &str,
    found: &Found,
) -> Result<Prompt> {
    let voice = voice(step, contact);
    // Whatever was sent in the meantime, the turn to answer comes last.
    let mut episodes = history::latest(step, contact, MOST_EPISODES)?;
    // What they wrote while memory was being searched gets a reply of its own.
    let bursts = [Some(burst), contact.tie.exchange.waiting.as_ref()];
    episodes.retain(|episode| bursts.iter().flatten().all(|it| !it.episodes.contains(&episode.id)));
    let pending = burst.read(step, contact)?;
    let said = pending.iter().map(history::line).collect::<Vec<_>>().join("\n");
    let mut notes = background::for_reply(step, contact, burst, &pending, found)?;
    notes.push(voice.instruct(Instruction::Handover { person: &contact.person.name, brief }));
    let photos = burst.photos.clone();
    let reserved = photos.len() * PHOTO_TOKENS;
    let task = match photos.is_empty() {
        true => Task::Message,
        false => Task::MessageWithPhotos {
            photos,
            if_unopened: text::note(&voice.instruct(Instruction::Attachment)),
        },
    };
    Ok(Prompt { task, ..assemble(step, contact, &episodes, &notes, &said, reserved) })
}

pub fn for_opener(step: &mut Step, contact: &Contact, topic: &Topic) -> Result<Prompt> {
    let voice = voice(step, contact);
    let order = voice.instruct(Instruction::Opener {
        person: &contact.person.name,
        source: topic.source.into(),
        quote: &topic.quote,
        dated: &voice.moment(topic.dated),
        gentle: topic.is_tender(step, contact)?,
        ask: awareness::words_for(step, contact, topic.insight, Usage::Ask)?.as_deref(),
    });
    let episodes = history::latest(step, contact, OPENER_EPISODES)?;
    let rules = step.config.playbook.rules(voice.language).map(str::to_owned);
    let rules = rules.chain(card::post_history(step, contact));
    let notes: Vec<_> =
        [background::now(step, contact)].into_iter().chain(rules).chain([order]).collect();
    Ok(assemble(step, contact, &episodes, &notes, "", 0))
}

pub fn for_interjection(step: &Step, contact: &Contact, overheard: &[String]) -> Prompt {
    let order =
        voice(step, contact).instruct(Instruction::Interjection { person: &contact.person.name });
    assemble(step, contact, &[], &[order], &as_text(&overheard.join("\n")), 0)
}

/// Their zone is theirs: in a group, and while it is unknown, times are the persona's.
pub fn voice<'a>(step: &Step<'a>, contact: &Contact) -> Voice<'a> {
    let zone = contact.person.zone.filter(|_| contact.id.chat.is_dm());
    step.voice_in(contact.person.language(), Some(zone.unwrap_or(step.persona_zone())))
}

/// What a card leaves of the prompt is shared out in parts of this size.
fn eighth(step: &Step) -> usize {
    (step.settings.model.prompt_tokens() as usize - card::reserved(step)) / 8
}

/// The safety rules come last, so that neither a card nor a playbook has the last word.
fn system(step: &Step, contact: &Contact) -> String {
    let (voice, config) = (voice(step, contact), step.config);
    let TieId { chat, .. } = contact.id;
    let person = &as_text(&contact.person.name);
    let card = card::for_system(step, contact);
    let from_card = card.as_ref().map(|card| as_text(&card.persona));
    let described: Vec<_> =
        step.settings.persona.description.iter().cloned().chain(from_card).collect();
    let role = config.playbook.role(voice.language, &step.settings.persona.name, person);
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

fn assemble(
    step: &Step,
    contact: &Contact,
    episodes: &[Episode],
    notes: &[String],
    said: &str,
    reserved: usize,
) -> Prompt {
    let system = system(step, contact);
    let note = text::note(&notes.join("\n"));
    let fixed = tokens(&system) + tokens(&note) + 2 * TURN_TOKENS + reserved;
    let room = (step.settings.model.prompt_tokens() as usize).saturating_sub(fixed);
    // However long the rest, some of what they said gets through.
    let said = text::shortened(said, room.max(eighth(step)));
    let mut room = room.saturating_sub(tokens(&said));
    let fits = |episode: &&Episode| {
        room.checked_sub(tokens(&history::line(episode)) + TURN_TOKENS)
            .map(|left| room = left)
            .is_some()
    };
    let kept = episodes.iter().rev().take_while(fits).count();
    let mut turns = history::turns(voice(step, contact), &episodes[episodes.len() - kept..]);
    turns.push(Turn { role: Role::User, text: format!("{note}\n{said}").trim_end().to_owned() });
    Prompt { task: Task::Message, system, turns }
}
