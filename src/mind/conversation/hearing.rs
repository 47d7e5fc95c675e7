//! Taking in a message that is meant for the companion and is no command.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{Burst, advice, attention, edits, reply, statements};
use crate::{
    chat::{Language, Media, MediaKind, Message, Origin, Outgoing, Prompt, Quote, Task},
    memory::{Episode, EpisodeId, Speaker},
    mind::{
        Priority, Step, budget,
        calls::{self, Job},
        commands::timezone,
        contact::Contact,
        cues::{Cues, Distress},
        letters::{self, Purpose},
        loops, remembering, safety,
        voice::excerpt,
    },
    store::Result,
};

/// A request in a message longer than this is confirmed, and the rest is answered too.
const BARE_REQUEST_CHARACTERS: usize = 160;
const QUOTE_CHARACTERS: usize = 500;
/// A pause this long begins a new conversation.
const NEW_CONVERSATION: Duration = Duration::hours(3);

/// A stored message, and what came with it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Heard {
    episode: EpisodeId,
    burst: Burst,
}

pub fn hear(step: &mut Step, contact: &mut Contact, message: &Message) -> Result<()> {
    let (speaker, text) =
        (Speaker::Person(contact.person.name.clone()), message.text.trim().to_owned());
    let mut episode = remembering::turn(step, contact.id, speaker, message.sent_at, text)?;
    episode.has_attachment = !message.media.is_empty();
    remembering::keep(step, &episode)?;
    let model = &step.settings.model;
    let of_kind =
        |kind| message.media.iter().filter(move |media: &&Media| media.kind == kind).cloned();
    let photos: Vec<_> = of_kind(MediaKind::Photo).filter(|_| model.vision).collect();
    let shortened =
        |quote: &Quote| Quote { text: excerpt(&quote.text, QUOTE_CHARACTERS), ..quote.clone() };
    let mut burst = Burst {
        episodes: vec![episode.id],
        quote: message.quote.as_ref().map(shortened),
        reaction: contact.tie.exchange.reaction.take(),
        unopened: photos.len() < message.media.len(),
        in_album: message.in_album,
        photos,
        ..Burst::new(step.now)
    };
    if let Origin::Typed(id) = message.origin {
        burst.last_message = Some(id);
        edits::index(step, contact.id, episode.id, id)?;
    }
    if let Some(note) = of_kind(MediaKind::Voice).next()
        && model.transcription.is_some()
        && step.has_model()
        && budget::spend(step, Some(contact.id), Priority::Reply)?.is_none()
    {
        let prompt =
            Prompt { task: Task::Transcription(note), system: String::new(), turns: Vec::new() };
        let job = Job::Transcription(Box::new(Heard { episode: episode.id, burst }));
        return calls::ask(step, Some(contact), job, prompt).map(drop);
    }
    understand(step, contact, &episode, burst)
}

/// A voice note's words are read as if they had been typed.
pub fn transcribed(
    step: &mut Step,
    contact: &mut Contact,
    heard: Heard,
    words: Option<String>,
) -> Result<()> {
    let Heard { episode, mut burst } = heard;
    let Some(mut episode) = step.store.get::<Episode>((contact.id.chat.into(), episode))? else {
        return Ok(());
    };
    if let Some(words) = words {
        episode.text = format!("{}\n{words}", episode.text).trim().to_owned();
        (episode.has_attachment, burst.unopened) = (false, false);
        remembering::keep(step, &episode)?;
    }
    understand(step, contact, &episode, burst)
}

fn understand(
    step: &mut Step,
    contact: &mut Contact,
    episode: &Episode,
    mut burst: Burst,
) -> Result<()> {
    let cues = take_cues(step, contact, episode)?;
    let helped = match cues.distress {
        Some(kind) => safety::answer_distress(step, contact, burst.last_message, kind)?,
        None => false,
    };
    loops::close_spoken_of(step, contact, episode)?;
    let confirmations = match timezone::from_answer(step, contact, &episode.text)? {
        Some(confirmation) => vec![confirmation],
        None => statements::act_on(step, contact, episode)?,
    };
    if !confirmations.is_empty() {
        let line = Outgoing::plain(contact.place(), confirmations.join("\n"))
            .answering(burst.last_message);
        letters::post(step, contact, line, Purpose::Confirmation)?;
    }
    advice::hear(step, contact, episode, &cues)?;
    burst.not_before = attention::claim(step, contact, &cues, &episode.text)?;
    if helped {
        return reply::drop_all(step, contact);
    }
    if !confirmations.is_empty() && episode.text.chars().count() <= BARE_REQUEST_CHARACTERS {
        return Ok(());
    }
    contact.tie.exchange.add(burst);
    reply::cut_in(step, contact)?;
    match cues.distress {
        Some(_) => reply::at_once(step, contact),
        None => reply::after_burst(step, contact),
    }
}

fn take_cues(step: &Step, contact: &mut Contact, episode: &Episode) -> Result<Cues> {
    let mut cues = Cues::read(&step.config.cue_words, &episode.text);
    if cues.distress.is_none() && contact.tie.exchange.is_owed_a_reply() {
        // Hints that are spread over a burst add up.
        let exchange = &contact.tie.exchange;
        let mut said = Vec::new();
        for burst in exchange.answering.iter().map(|reply| &reply.burst).chain(&exchange.waiting) {
            said.extend(burst.read(step, contact)?.into_iter().map(|episode| episode.text));
        }
        said.push(episode.text.clone());
        said.drain(..said.len().saturating_sub(Distress::ADDS_UP_OVER));
        cues.distress = Cues::read(&step.config.cue_words, &said.join("\n")).distress;
    }
    let Contact { person, tie, .. } = contact;
    person.written_language = Language::of_text(&episode.text).or(person.written_language);
    tie.rapport.observe(step.now, &cues);
    if cues.heavy {
        tie.heavy_at = Some(episode.at);
    } else if tie.exchange.last_reply().is_some_and(|last| episode.at - last > NEW_CONVERSATION) {
        tie.heavy_at.take_if(|heavy| episode.at - *heavy > NEW_CONVERSATION);
    }
    Ok(cues)
}
