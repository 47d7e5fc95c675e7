//! Edits and deletions, carried into the history and into what rests on it.

use crate::brief;
use crate::language::Statement;
use serde::{Deserialize, Serialize};

use super::reply;
use crate::{
    chat::{ChatId, Forward, MessageId, PersonId, Time},
    memory::{Collected, Enclosure, Episode, EpisodeId, Scope},
    mind::{
        Ctx, MemberId,
        contact::Contact,
        loops,
        remembering::{self, removal},
        safety,
    },
    store::{Record, Result},
};

/// Which episode a platform's message became.
#[derive(Clone, Serialize, Deserialize)]
struct Posted {
    tie: MemberId,
    message: MessageId,
    episode: EpisodeId,
}

impl Record for Posted {
    const KIND: &'static str = "posted";
    type Key = (ChatId, u64);

    fn key(&self) -> Self::Key {
        (self.tie.chat, self.message.0.cast_unsigned())
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.tie.person)
    }
}

pub fn index(cx: &mut Ctx, tie: MemberId, episode: EpisodeId, message: MessageId) -> Result<()> {
    let posted = Posted { tie, message, episode };
    // A group that becomes a supergroup numbers its messages afresh.
    if !tie.chat.is_dm() {
        cx.store.remove_all::<Posted>(posted.key())?;
    }
    cx.store.put(&posted)
}

/// When the earliest message that is still indexed was written to it in this scope.
pub fn first_heard(cx: &Ctx, scope: Scope) -> Result<Option<Time>> {
    Ok(cx.store.scan::<Posted>(scope).next().transpose()?.map(|first| first.episode.time()))
}

pub fn unindex_before(cx: &mut Ctx, scope: Scope, episode: EpisodeId) -> Result<()> {
    let earlier = cx
        .store
        .scan::<Posted>(scope)
        .take_while(|it| !it.as_ref().is_ok_and(|it| it.episode >= episode));
    earlier.collect::<Result<Vec<_>>>()?.iter().for_each(|posted| cx.store.remove(posted));
    Ok(())
}

/// What a message says after an edit.
pub struct Wording {
    pub text: String,
    pub forward: Option<Forward>,
}

impl Wording {
    /// A file stays with its message.
    fn applied_to(self, episode: &Episode) -> Episode {
        let files =
            episode.enclosures.iter().filter(|it| matches!(it, Enclosure::File(_))).cloned();
        let enclosures = self.forward.map(Enclosure::Forward).into_iter().chain(files).collect();
        Episode {
            text: self.text.trim().to_owned(),
            enclosures,
            withheld: false,
            ..episode.clone()
        }
    }
}

/// `None` for a deletion.
pub fn change(cx: &mut Ctx, chat: ChatId, message: MessageId, now: Option<Wording>) -> Result<()> {
    cx.rooms.change(chat, message, now.as_ref().map(|it| &*it.text));
    let Some(posted) = cx.store.get::<Posted>((chat, message.0.cast_unsigned()))? else {
        return Ok(());
    };
    let Some(episode) = cx.store.get::<Episode>((chat.into(), posted.episode))? else {
        return Ok(());
    };
    let edited = now.map(|wording| wording.applied_to(&episode));
    if edited.as_ref().is_some_and(|edited| edited.texts().eq(episode.texts())) {
        return Ok(());
    }
    cx.with_contact(posted.tie, |cx, contact| {
        let mut collected = cx.store.all::<Collected>(posted.tie)?;
        collected.retain(|collected| collected.episode == episode.id);
        match edited {
            Some(edited) => {
                remembering::forget(cx, episode.scope, &[episode.id])?;
                read_again(cx, contact, &edited, message, collected)?;
            }
            None => {
                removal::forget_with_replies(cx, episode.scope, &[episode.id])?;
                cx.store.remove(&posted);
            }
        }
        let answering = contact.tie.exchange.answering.as_ref();
        if answering.is_some_and(|reply| reply.burst.episodes.contains(&posted.episode)) {
            reply::cut_in(cx, contact)?;
            reply::after_burst(cx, contact)?;
        }
        Ok(())
    })
}

/// Requests are not acted on again: they were confirmed as they first stood.
fn read_again(
    cx: &mut Ctx,
    contact: &mut Contact,
    edited: &Episode,
    message: MessageId,
    collected: Vec<Collected>,
) -> Result<()> {
    remembering::keep(cx, edited)?;
    let cues = crate::language::Analysis::of(cx.config, &edited.text).cues();
    if let Some(words) = brief::collectable(&edited.text, &cues) {
        for earlier in collected {
            cx.store.put(&Collected { words: words.clone(), ..earlier })?;
        }
    }
    if cues.heavy {
        contact.tie.heavy_at = Some(cx.now);
    }
    for statement in cx
        .reader(contact)
        .as_of(edited.at)
        .message(&crate::language::Analysis::of(cx.config, &edited.text))
        .statements
    {
        if let Statement::Plan(plan) = statement
            && plan.over > cx.now
        {
            loops::note_plan(cx, contact, edited, &plan)?;
        }
    }
    if let Some(kind) = cues.distress
        && safety::answer_distress(cx, contact, Some(message), kind)?
    {
        reply::drop_all(cx, contact)?;
    }
    Ok(())
}
