//! A chat's latest episodes, as turns or as a transcript.

use chrono::Duration;

use super::text::{as_text, note};
use crate::{
    chat::{Forward, Role, SentAs, Time, Turn},
    config::Instruction,
    memory::{Enclosure, Episode, EpisodeId, Speaker},
    mind::{
        Step,
        contact::Contact,
        voice::{Voice, excerpt},
    },
    store::Result,
};

/// After a pause this long, the history says what time it was.
pub const STAMP_AFTER: Duration = Duration::hours(1);
const TRANSCRIPT_CHARACTERS: usize = 300;
/// Turns that lie behind more imported episodes than this are left to recall.
const BROUGHT_PASSED_OVER: usize = 200;

/// The oldest first.
pub fn latest(step: &Step, contact: &Contact, most: usize) -> Result<Vec<Episode>> {
    let mut episodes = Vec::new();
    for episode in step.store.scan_back::<Episode>(contact.id.chat).take(most + BROUGHT_PASSED_OVER)
    {
        let episode = episode?;
        if episodes.len() == most || episode.id <= contact.tie.exchange.history_from {
            break;
        }
        episodes.extend(Some(episode).filter(|it| it.is_live() && it.may_be_shown()));
    }
    episodes.reverse();
    Ok(episodes)
}

/// Stamps go in the user's turns only, so that the model does not learn to write them.
pub fn turns(voice: Voice, episodes: &[Episode]) -> Vec<Turn> {
    let mut turns = Vec::new();
    let mut last = Time::UNIX_EPOCH;
    for episode in episodes {
        let wrote_first =
            matches!(episode.speaker, Speaker::Companion(SentAs::Opener | SentAs::Reminder));
        if wrote_first || episode.at - last > STAMP_AFTER {
            let stamp =
                voice.instruct(Instruction::Stamp { when: &voice.moment(episode.at), wrote_first });
            turns.push(Turn { role: Role::User, text: note(&stamp) });
        }
        last = episode.at;
        let role = if episode.is_theirs() { Role::User } else { Role::Assistant };
        turns.push(Turn { role, text: line(voice, episode) });
    }
    turns
}

pub fn line(voice: Voice, episode: &Episode) -> String {
    let mut line = match &episode.speaker {
        Speaker::Person(name) if episode.scope.is_group() => format!("{name}: {}", episode.text),
        _ => episode.text.clone(),
    };
    if episode.has_attachment {
        line.push_str(" 📎");
    }
    for enclosure in &episode.enclosures {
        line.push('\n');
        line.push_str(&voice.instruct(match enclosure {
            Enclosure::Forward(Forward { author, text }) => {
                Instruction::Forwarded { author: author.as_deref(), text }
            }
            Enclosure::File(text) => Instruction::File { text },
        }));
    }
    as_text(line.trim_start_matches('\n'))
}

/// Dated lines, for a model that takes no part in the chat: the `most` latest, and however old
/// they are, the `cited` messages with its answers to them.
pub fn transcript(
    step: &Step,
    contact: &Contact,
    most: usize,
    cited: impl Iterator<Item = EpisodeId>,
) -> Result<Vec<String>> {
    let mut episodes = latest(step, contact, most)?;
    for id in cited {
        for episode in step.store.scan_from::<Episode>(contact.id.chat, id).take(2) {
            let is_answer = |it: &Episode| it.speaker == Speaker::Companion(SentAs::Reply);
            episodes.extend(
                Some(episode?).filter(|it| it.may_be_shown() && (it.id == id || is_answer(it))),
            );
        }
    }
    episodes.sort_by_key(|episode| episode.id);
    episodes.dedup_by_key(|episode| episode.id);
    let voice = super::voice(step, contact);
    let dated = |episode: &Episode| {
        let speaker = episode.speaker.name().unwrap_or(&step.settings.persona.name);
        format!(
            "[{}] {speaker}: {}",
            voice.moment(episode.at),
            excerpt(&episode.text, TRANSCRIPT_CHARACTERS)
        )
    };
    Ok(episodes.iter().map(dated).collect())
}
