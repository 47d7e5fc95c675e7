//! A chat's latest episodes, as turns or as a transcript.

use std::slice;

use super::text::{as_text, note, shortened};
use crate::mind::{kernel::prelude::*, shared::identity::Contact};

/// After a pause this long, the history says what time it was.
pub const STAMP_AFTER: Duration = Duration::hours(1);
const TRANSCRIPT_CHARACTERS: usize = 300;
/// Turns that lie behind more episodes than this, imported or of other channels, are left to recall.
const PASSED_OVER: usize = 200;

/// What a chat template adds to a turn.
pub const TURN_TOKENS: usize = 6;

/// The oldest first.
pub fn latest(cx: &Ctx, contact: &Contact, most: usize) -> Result<Vec<Episode>> {
    let latest = backwards(cx, contact, contact.member.history_from).take(most);
    let mut episodes = latest.collect::<Result<Vec<_>>>()?;
    episodes.reverse();
    Ok(episodes)
}

/// The turns of this channel or topic that a model may be shown, back to `after`.
pub fn backwards(
    cx: &Ctx,
    contact: &Contact,
    after: EpisodeId,
) -> impl Iterator<Item = Result<Episode>> {
    let (mut brought, mut elsewhere) = (0, 0);
    let here = Some(contact.place()).filter(|it| !it.chat.is_dm());
    let is_elsewhere =
        move |it: &Episode| it.place.zip(here).is_some_and(|(there, here)| there != here);
    (cx.store.scan_back::<Episode>(contact.id.scope()))
        .take_while(move |episode| {
            let Ok(episode) = episode else { return true };
            brought += usize::from(!episode.is_live());
            elsewhere += usize::from(is_elsewhere(episode));
            episode.id > after && brought.max(elsewhere) <= PASSED_OVER
        })
        .filter(move |it| {
            !it.as_ref()
                .is_ok_and(|it| !it.is_live() || it.withheld || it.overheard || is_elsewhere(it))
        })
}

/// As many of the latest as there is room for. None takes more than half.
pub fn fitting(voice: Voice, episodes: &[Episode], room: usize) -> Vec<Turn> {
    let all = each(voice, episodes, room / 2);
    let dropped = all.len() - latest_within(&all, room);
    all.into_iter().skip(dropped).flatten().collect()
}

pub fn latest_within(episodes: &[Vec<Turn>], mut room: usize) -> usize {
    let fits = |turns: &&Vec<Turn>| {
        room.checked_sub(tokens_in(slice::from_ref(turns))).map(|left| room = left).is_some()
    };
    episodes.iter().rev().take_while(fits).count()
}

pub fn tokens_in(episodes: &[Vec<Turn>]) -> usize {
    episodes.iter().flatten().map(|turn| tokens(&turn.text) + TURN_TOKENS).sum()
}

/// For each episode its turn, after its stamp if it needs one. Stamps go in the user's turns only,
/// so that the model does not learn to write them.
pub fn each(voice: Voice, episodes: &[Episode], longest: usize) -> Vec<Vec<Turn>> {
    let mut last = Time::UNIX_EPOCH;
    let turns_of = |episode: &Episode| {
        let mut turns = Vec::new();
        let wrote_first =
            matches!(episode.speaker, Speaker::Companion(SentAs::Opener | SentAs::Reminder));
        if episode.at - std::mem::replace(&mut last, episode.at) > STAMP_AFTER || wrote_first {
            let stamp =
                voice.instruct(Instruction::Stamp { when: &voice.moment(episode.at), wrote_first });
            turns.push(Turn { role: Role::User, text: note(&stamp) });
        }
        let text = shortened(&line(voice, episode), longest);
        turns.push(match episode.speaker {
            Speaker::Companion(SentAs::Notice) => Turn {
                role: Role::User,
                text: note(&voice.instruct(Instruction::Notice { text: &text })),
            },
            Speaker::Person(_) => Turn { role: Role::User, text },
            _ => Turn { role: Role::Assistant, text },
        });
        turns
    };
    episodes.iter().map(turns_of).collect()
}

pub fn line(voice: Voice, episode: &Episode) -> String {
    let mut line = match &episode.speaker {
        Speaker::Person(name) if episode.scope.is_group() => format!("{name}: {}", episode.text),
        _ => episode.text.clone(),
    };
    if episode.has_attachment {
        line.push_str(" 📎");
    }
    for enclosure in episode.enclosures.iter().filter_map(|it| enclosed(voice, it)) {
        line.push('\n');
        line.push_str(&enclosure);
    }
    as_text(line.trim_start_matches('\n'))
}

/// It has yet to be made safe with [`as_text`].
pub fn enclosed(voice: Voice, enclosure: &Enclosure) -> Option<String> {
    Some(voice.instruct(match enclosure {
        Enclosure::Forward(Forward { author, text }) => {
            Instruction::Forwarded { author: author.as_deref(), text }
        }
        Enclosure::File(text) | Enclosure::Document(text) => Instruction::File { text },
        Enclosure::Page { text, .. } => Instruction::Page { text },
        Enclosure::Unread(_) => return None,
        Enclosure::Photos { line, .. } if line.is_empty() => return None,
        Enclosure::Photos { line, .. } => Instruction::Photo { line },
    }))
}

/// Dated lines, for a model that takes no part in the chat: the `most` latest, and however old
/// they are, the `cited` messages with its answers to them.
pub fn transcript(
    cx: &Ctx,
    contact: &Contact,
    most: usize,
    cited: impl Iterator<Item = EpisodeId>,
) -> Result<Vec<String>> {
    let mut episodes = latest(cx, contact, most)?;
    for id in cited {
        for episode in cx.store.scan_from::<Episode>(contact.id.scope(), id).take(2) {
            let is_answer = |it: &Episode| it.speaker == Speaker::Companion(SentAs::Reply);
            episodes.extend(
                Some(episode?).filter(|it| it.may_be_shown() && (it.id == id || is_answer(it))),
            );
        }
    }
    episodes.sort_by_key(|episode| episode.id);
    episodes.dedup_by_key(|episode| episode.id);
    let voice = super::frame::voice(cx, contact);
    let dated = |episode: &Episode| {
        let speaker = episode.speaker.name().unwrap_or(&cx.settings.persona.name);
        let text = excerpt(&episode.text, TRANSCRIPT_CHARACTERS);
        format!("[{}] {speaker}: {text}", voice.moment(episode.at))
    };
    Ok(episodes.iter().map(dated).collect())
}
