//! The journal's decisions, and what came of each second opinion.

use std::cmp::Reverse;

use crate::mind::{
    kernel::happening::Entry,
    shared::{
        decisions::{self, Outcome},
        prelude::*,
    },
};

/// An opener and the opinion on it lie this close together.
const AROUND: Duration = Duration::minutes(10);
const ANSWER_WITHIN: Duration = Duration::days(1);
const EPISODES_LOOKED_AT: usize = 12;

/// The latest first.
pub fn latest(
    store: &Store,
    person: Option<PersonId>,
    outcomes: &[Outcome],
    most: usize,
) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    if let Some(person) = person {
        // Their own journal reaches further back, and holds all but replies, acts, lookups and interjections.
        entries = decisions::about(store, person)?;
        entries.retain(|entry| !entry.happening.is_kept());
        entries.reverse();
        entries.extend(journal::kept(store, Some(person))?);
        entries
            .retain(|entry| Outcome::of(&entry.happening).is_some_and(|it| outcomes.contains(&it)));
    } else {
        for &outcome in outcomes {
            entries.extend(decisions::latest(store, outcome, most)?);
        }
    }
    entries.sort_by_key(|entry| Reverse(entry.at));
    entries.truncate(most);
    Ok(entries)
}

pub struct Opinion {
    pub at: Time,
    pub member: MemberId,
    pub trigger: &'static str,
    /// Or else why there was none.
    pub verdict: String,
    pub applied: bool,
    /// What went out, if anything did. The words of an interjection may not have been kept.
    pub sent: Option<String>,
    pub response: Response,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Response {
    NothingToAnswer,
    After(Duration),
    NotYet,
    None,
}

/// The latest first.
pub fn opinions(store: &Store, most: usize, now: Time) -> Result<Vec<Opinion>> {
    let (mut opinions, mut written) = (Vec::new(), None);
    for Entry { at, member, happening, .. } in decisions::latest(store, Outcome::Deliberated, most)?
    {
        let (Some(member), Happening::Deliberation { trigger, verdict, cause, applied }) =
            (member, happening)
        else {
            continue;
        };
        let (mut sent, response) = aftermath(store, member, at, now)?;
        if sent.is_none() && !member.chat.is_dm() {
            if written.is_none() {
                written = Some(decisions::latest(store, Outcome::Wrote, usize::MAX)?);
            }
            sent = written.iter().flatten().find_map(|entry| interjection(entry, member, at));
        }
        opinions.push(Opinion {
            at,
            member,
            trigger: trigger.into(),
            verdict: cause.map_or(verdict, |cause| <&str>::from(cause).to_owned()),
            applied,
            sent,
            response,
        });
    }
    Ok(opinions)
}

fn interjection(entry: &Entry, member: MemberId, around: Time) -> Option<String> {
    let Happening::Sent { text, sent_as: SentAs::Interjection, .. } = &entry.happening else {
        return None;
    };
    (entry.member == Some(member) && (entry.at - around).abs() < AROUND).then(|| text.clone())
}

fn aftermath(
    store: &Store,
    member: MemberId,
    at: Time,
    now: Time,
) -> Result<(Option<String>, Response)> {
    let mut opener: Option<Episode> = None;
    let around = store.scan_from::<Episode>(member.scope(), EpisodeId::first_at(at - AROUND));
    for episode in around.take(EPISODES_LOOKED_AT) {
        let episode = episode?;
        let is_with_them = episode.is_live() && episode.person == Some(member.person);
        match &opener {
            None if episode.at > at + AROUND => break,
            None if is_with_them && episode.speaker == Speaker::Companion(SentAs::Opener) => {
                opener = Some(episode)
            }
            Some(opener) if episode.at > opener.at + ANSWER_WITHIN => break,
            Some(opener) if is_with_them && episode.is_theirs() => {
                return Ok((Some(opener.text.clone()), Response::After(episode.at - opener.at)));
            }
            _ => {}
        }
    }
    Ok(match opener {
        None => (None, Response::NothingToAnswer),
        Some(opener) if now < opener.at + ANSWER_WITHIN => (Some(opener.text), Response::NotYet),
        Some(opener) => (Some(opener.text), Response::None),
    })
}

/// Of the requests that any 24 hours may hold.
pub fn opinions_left(store: &Store, budget: u32, now: Time) -> Result<u32> {
    Ok(store.get_or_default::<deliberation::Log>(())?.left(now, budget))
}
