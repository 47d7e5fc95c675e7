//! Topics from what extraction has learned: a shared memory, and something that it noticed.

use super::merits::{self, Merits, WORTH_SAYING};
use crate::mind::{
    features::outreach::{state::Contact, thought::Thought},
    kernel::happening::{Reason, Source},
    shared::prelude::*,
};

/// Younger than this, it is still what just happened.
const RIPENS: Duration = Duration::days(3);
const MEMORY_HALF_LIFE: Duration = Duration::days(30);
const NOTICED_FOR: Duration = Duration::days(3);

/// The earliest that has not been raised, so that one mark tells which have.
pub fn shared_memory(cx: &Ctx, contact: &Contact, thought: &Thought) -> Result<Option<Topic>> {
    let merits = |fact: &Fact, weight| {
        Merits::aged(cx.now - fact.last_told(), MEMORY_HALF_LIFE, 0.6, weight)
            .fitting(matches!(thought.reason, Reason::Away | Reason::Daydream))
    };
    let mut facts = cx.store.all::<Fact>(contact.id.scope())?;
    facts.sort_by_key(|fact| fact.id);
    let fresh = facts.iter().filter(|fact| {
        fact.id > contact.own.raised.memory
            && fact.person == Some(contact.id.person)
            && fact.holds_at(cx.now)
            && cx.now - fact.last_told() >= RIPENS
    });
    let mut topics = fresh.filter_map(|fact| {
        let merits = merits(fact, weight(fact.relation)?);
        let (evidence, told) = (Evidence::Fact(fact.id), fact.last_told());
        let mut topic = merits::topic(Source::Memory, evidence, told, &fact.sentence, merits);
        topic.evidence.extend(fact.episodes.iter().copied().map(Evidence::Episode));
        Some(topic)
    });
    Ok(topics.find(|topic| topic.score >= WORTH_SAYING))
}

/// `None` for what nobody writes to a friend about, or should not out of the blue.
fn weight(relation: Relation) -> Option<f64> {
    use Relation::*;
    match relation {
        Does | Did | HasPet | Likes => Some(0.8),
        LivesIn | WorksAt | WorksAs | StudiesAt | Friend => Some(0.6),
        Partner | Relative | Age | Birthday | ComesFrom | Has | Dislikes | Intends | Other => None,
    }
}

/// That they seemed tired, under strain or low since it last raised anything of theirs.
pub fn noticed(cx: &Ctx, contact: &Contact) -> Result<Option<Topic>> {
    let from = EpisodeId::first_at(cx.now - NOTICED_FOR).max(contact.own.raised.talk.next());
    let signals =
        cx.store.scan_from::<Signal>(contact.id.scope(), from).collect::<Result<Vec<_>>>()?;
    let weighs = |kind| matches!(kind, SignalKind::Tired | SignalKind::Stressed | SignalKind::Low);
    let theirs = |signal: &&Signal| signal.person == Some(contact.id.person) && weighs(signal.kind);
    let Some(signal) = signals.iter().rfind(theirs) else { return Ok(None) };
    let episode = cx.store.get::<Episode>((signal.scope, signal.episode))?;
    Ok(episode.filter(|episode| history::may_be_quoted(cx, episode)).map(
        |Episode { id, at, text, .. }| {
            let merits = Merits::aged(cx.now - at, Duration::days(1), 1.0, 0.9);
            merits::topic(Source::Noticed, Evidence::Episode(id), at, &text, merits)
        },
    ))
}
