//! Taking in a message that is meant for the companion and is no command.

use super::parts;
use super::{
    advice, attachments, attention,
    exchange::{Burst, Contact},
    reply,
};
use crate::{chat::MediaKind, mind::shared::prelude::*};

/// A pause this long begins a new conversation.
const NEW_CONVERSATION: Duration = Duration::hours(3);

/// A stored message whose words are all known, on its way to a reply.
pub struct Arrival {
    pub episode: Episode,
    pub(super) burst: Burst,
}

/// The same, once it has been looked over for distress.
pub struct Taken {
    burst: Burst,
    cues: Cues,
    helped: bool,
}

impl Taken {
    pub fn message(&self) -> Option<MessageId> {
        self.burst.last_message
    }

    pub fn cues(&self) -> &Cues {
        &self.cues
    }
}

pub fn on_reaction(contact: &mut Contact, emoji: &str) -> Result<()> {
    contact.own.exchange.reaction = Some(excerpt(emoji, intake::MAX_NAME_CHARACTERS));
    Ok(())
}

/// Stores it. `None` if there is nothing to read yet.
pub fn on_message(
    cx: &mut Ctx,
    contact: &mut Contact,
    message: &Message,
) -> Result<Option<Arrival>> {
    parts::give_up_if_lost(cx, contact)?;
    speaking::note_message(contact, message);
    super::stickers::note_message(cx, message)?;
    // A yes in reply to another message is to that one.
    let quoted = message.quote.as_ref().zip(questions::proposal(contact));
    if quoted.is_some_and(|(quote, it)| {
        quote.author.is_some() || !quote.text.replace('\\', "").contains(&it.call.tool.name)
    }) {
        questions::drop_proposal(cx, contact)?;
    }
    let exchange = &mut contact.own.exchange;
    let place = Some(message.place).filter(|it| !it.chat.is_dm());
    if std::mem::replace(&mut exchange.shown_in, place).is_some_and(|it| it != message.place) {
        exchange.shown_from = EpisodeId::default();
    }
    let (speaker, text) =
        (Speaker::Person(contact.person.name.clone()), message.text.trim().to_owned());
    let mut episode = history::turn(cx, contact.id, message.place, speaker, message.sent_at, text)?;
    episode.has_attachment = !message.media.is_empty();
    episode.enclosures.extend(message.forward.clone().map(Enclosure::Forward));
    history::keep(cx, &episode)?;
    let mut burst = Burst {
        episodes: vec![episode.id],
        reaction: contact.own.exchange.reaction.take(),
        in_album: message.in_album,
        ..Burst::new(cx.now)
    };
    if let Origin::Typed(id) = message.origin {
        burst.last_message = Some(id);
        posted::index(cx, contact.id, message.place.chat, episode.id, id)?;
    }
    let is_unknown = message.media.iter().any(|media| media.kind == MediaKind::Unknown);
    if is_unknown && episode.texts().all(str::is_empty) {
        let line = posting::answer_to(message, cx.say(contact, Phrase::CannotRead));
        return posting::post(cx, contact, line, Plain::Confirmation).map(|()| None);
    }
    attachments::open(cx, contact, message, episode, burst)
}

/// Help comes before anything else is made of it.
pub fn take_in(
    cx: &mut Ctx,
    contact: &mut Contact,
    arrival: &Arrival,
    heard: Heard,
) -> Result<Taken> {
    let (cues, burst) = (take_cues(cx, contact, heard)?, arrival.burst.clone());
    let helped = match cues.distress {
        Some(kind) => safety::answer_distress(cx, contact, burst.last_message, kind)?,
        None => false,
    };
    Ok(Taken { burst, cues, helped })
}

/// Has it wait for its reply. One that `is_request` disturbs no reply that is under way.
pub fn expect_reply(
    cx: &mut Ctx,
    contact: &mut Contact,
    Taken { mut burst, cues, helped }: Taken,
    heard: Heard,
    is_request: bool,
) -> Result<()> {
    let episode = heard.episode;
    advice::hear(cx, contact, heard, &cues)?;
    if cues.distress.is_none()
        && heard.analysis.shows(Cue::OnlyJoking)
        && safety::take_back(cx, contact)
    {
        contact.own.brief.relax();
    }
    burst.not_before = attention::claim(cx, contact, &cues, episode)?;
    if helped {
        return reply::drop_all(cx, contact);
    }
    // `/new` may have come while its voice note was being read.
    if episode.id <= contact.member.history_from && cues.distress.is_none() {
        return Ok(());
    }
    (burst.is_urgent, burst.known.is_request) = (cues.distress.is_some(), is_request);
    burst.known.asks_if_human = heard.analysis.shows(Cue::AiQuestion);
    contact.own.exchange.add(burst);
    if is_request {
        return Ok(());
    }
    reply::cut_in(cx, contact)?;
    reply::postpone(cx, contact)
}

fn take_cues(cx: &Ctx, contact: &mut Contact, Heard { episode, analysis }: Heard) -> Result<Cues> {
    let mut cues = story::cues(cx.config, analysis);
    // A friend's cry for help that they pass on calls for the same contacts.
    let shown_by =
        |it: &Enclosure| Analysis::of(cx.config, intake::within_limit(it.text())).distress();
    cues.distress = cues.distress.or_else(|| episode.enclosures.iter().find_map(shown_by));
    if cues.distress.is_none() && contact.own.exchange.is_owed_a_reply() {
        // Hints that are spread over a burst add up.
        let exchange = &contact.own.exchange;
        let mut said = Vec::new();
        for burst in exchange.answering.iter().map(|reply| &reply.burst).chain(&exchange.waiting) {
            said.extend(burst.read(cx, contact)?.into_iter().map(|episode| episode.text));
        }
        said.push(episode.text.clone());
        said.drain(..said.len().saturating_sub(Distress::ADDS_UP_OVER));
        cues.distress = story::distress(cx.config, &Analysis::of(cx.config, said.join("\n")));
    }
    if analysis.shows(Cue::NotJoking) {
        cues.distress = cues.distress.or(contact.member.recent_crisis(cx.now));
    }
    let Contact { person, member, .. } = contact;
    person.written_language = analysis.language().or(person.written_language);
    member.rapport.observe(cx.now, &cues);
    if cues.heavy {
        member.heavy_at = Some(episode.at);
    } else if member.replies.last().is_some_and(|last| episode.at - last > NEW_CONVERSATION) {
        member.heavy_at.take_if(|heavy| episode.at - *heavy > NEW_CONVERSATION);
    }
    Ok(cues)
}
