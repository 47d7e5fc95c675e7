//! Taking in a message that is meant for the companion and is no command.

use crate::language::{Cues, Distress};
use chrono::Duration;

use super::{Burst, advice, attachments, attention, edits, reply, statements};
use crate::{
    chat::{Language, MediaKind, Message, Origin, Outgoing},
    config::Phrase,
    memory::{Enclosure, Episode, Speaker},
    mind::{
        Ctx,
        commands::timezone,
        contact::Contact,
        letters::{self, Purpose},
        loops, remembering, safety,
    },
    store::Result,
};

/// A request in a message longer than this is confirmed, and the rest is answered too.
const BARE_REQUEST_CHARACTERS: usize = 160;
/// A pause this long begins a new conversation.
const NEW_CONVERSATION: Duration = Duration::hours(3);

pub fn hear(cx: &mut Ctx, contact: &mut Contact, message: &Message) -> Result<()> {
    let (speaker, text) =
        (Speaker::Person(contact.person.name.clone()), message.text.trim().to_owned());
    let mut episode = remembering::turn(cx, contact.id, speaker, message.sent_at, text)?;
    episode.has_attachment = !message.media.is_empty();
    episode.enclosures.extend(message.forward.clone().map(Enclosure::Forward));
    remembering::keep(cx, &episode)?;
    let mut burst = Burst {
        episodes: vec![episode.id],
        reaction: contact.tie.exchange.reaction.take(),
        in_album: message.in_album,
        ..Burst::new(cx.now)
    };
    if let Origin::Typed(id) = message.origin {
        burst.last_message = Some(id);
        edits::index(cx, contact.id, episode.id, id)?;
    }
    let is_unknown = message.media.iter().any(|media| media.kind == MediaKind::Unknown);
    if is_unknown && episode.texts().all(str::is_empty) {
        let line = letters::answer_to(message, cx.say(contact, Phrase::CannotRead));
        return letters::post(cx, contact, line, Purpose::Confirmation).map(drop);
    }
    attachments::open(cx, contact, message, &episode, burst)
}

pub(super) fn understand(
    cx: &mut Ctx,
    contact: &mut Contact,
    episode: &Episode,
    mut burst: Burst,
) -> Result<()> {
    let cues = take_cues(cx, contact, episode)?;
    let mut helped = match cues.distress {
        Some(kind) => safety::answer_distress(cx, contact, burst.last_message, kind)?,
        None => false,
    };
    loops::close_spoken_of(cx, contact, episode)?;
    let confirmations = match timezone::from_answer(cx, contact, &episode.text)? {
        Some(confirmation) => vec![confirmation],
        None => statements::act_on(cx, contact, episode)?,
    };
    if !confirmations.is_empty() {
        let line = Outgoing::plain(contact.place(), confirmations.join("\n"))
            .answering(burst.last_message);
        letters::post(cx, contact, line, Purpose::Confirmation)?;
    }
    // A confirmation is no answer to a cry for help, however lately the last was answered.
    if let Some(kind) = cues.distress.filter(|_| !helped && !confirmations.is_empty()) {
        safety::send_help(cx, contact, burst.last_message, kind)?;
        helped = true;
    }
    advice::hear(cx, contact, episode, &cues)?;
    burst.not_before = attention::claim(cx, contact, &cues, &episode.text)?;
    if helped {
        return reply::drop_all(cx, contact);
    }
    let is_bare_request = !confirmations.is_empty()
        && episode.text.chars().count() <= BARE_REQUEST_CHARACTERS
        && episode.enclosures.is_empty();
    // `/new` may have come while its voice note was being read.
    let is_put_away = episode.id <= contact.tie.exchange.history_from && cues.distress.is_none();
    if is_bare_request || is_put_away {
        return Ok(());
    }
    contact.tie.exchange.add(burst);
    reply::cut_in(cx, contact)?;
    match cues.distress {
        Some(_) => reply::at_once(cx, contact),
        None => reply::after_burst(cx, contact),
    }
}

fn take_cues(cx: &Ctx, contact: &mut Contact, episode: &Episode) -> Result<Cues> {
    let mut cues = crate::language::Analysis::of(cx.config, &episode.text).cues();
    // A friend's cry for help that they pass on calls for the same contacts.
    let shown_by = |it: &Enclosure| crate::language::Analysis::of(cx.config, it.text()).distress();
    cues.distress = cues.distress.or_else(|| episode.enclosures.iter().find_map(shown_by));
    if cues.distress.is_none() && contact.tie.exchange.is_owed_a_reply() {
        // Hints that are spread over a burst add up.
        let exchange = &contact.tie.exchange;
        let mut said = Vec::new();
        for burst in exchange.answering.iter().map(|reply| &reply.burst).chain(&exchange.waiting) {
            said.extend(burst.read(cx, contact)?.into_iter().map(|episode| episode.text));
        }
        said.push(episode.text.clone());
        said.drain(..said.len().saturating_sub(Distress::ADDS_UP_OVER));
        cues.distress = crate::language::Analysis::of(cx.config, &said.join("\n")).cues().distress;
    }
    let Contact { person, tie, .. } = contact;
    person.written_language = Language::of_text(&episode.text).or(person.written_language);
    tie.rapport.observe(cx.now, &cues);
    if cues.heavy {
        tie.heavy_at = Some(episode.at);
    } else if tie.exchange.last_reply().is_some_and(|last| episode.at - last > NEW_CONVERSATION) {
        tie.heavy_at.take_if(|heavy| episode.at - *heavy > NEW_CONVERSATION);
    }
    Ok(cues)
}
