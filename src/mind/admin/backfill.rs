//! Importing a history: its episodes, and the hours that they show a person to keep.

use super::episodes::{Bring, Brought, Outcome, scope_named};
use crate::{
    memory::NewEpisode,
    mind::{
        features::{extraction, outreach},
        shared::prelude::*,
    },
};

/// Brings episodes, and teaches a person's habit from those that are new and their own.
/// It leaves their consent as it is, and sets no timer for a thought.
pub fn backfill(cx: &mut Ctx, batch: Vec<Bring>) -> Result<Vec<Outcome>> {
    let mut all = Vec::new();
    for bring in batch {
        let own_time =
            |new: &NewEpisode| new.at.filter(|_| matches!(new.speaker, Speaker::Person(_)));
        let times: Vec<_> = bring.episodes.iter().map(own_time).collect();
        let Brought { scope, outcomes } = super::bring(cx, bring)?;
        let added = outcomes.iter().zip(times).filter(|it| matches!(it.0, Outcome::Added(_)));
        let added: Vec<_> = added.map(|(_, at)| at).collect();
        if let Some(person) = scope.owner().filter(|_| !added.is_empty()) {
            // Someone who has never written is saved too, so that `/export` and `/forget` know them.
            let mut contact = Contact::load_or_new(&cx.store, MemberId::dm(person))?;
            contact.with(cx, |cx, it| outreach::teach(cx, it, added.into_iter().flatten()))?;
            contact.save(cx)?;
        }
        all.extend(outcomes);
    }
    Ok(all)
}

/// Answers with the calls that it would take, at most, to read what is still unread of these.
pub fn count_calls(cx: &mut Ctx, batch: Vec<Bring>) -> Result<usize> {
    let calls_for = |Bring { group_id, episodes, .. }| {
        let (scope, mut texts) = (scope_named(&cx.store, &group_id)?, Vec::new());
        for NewEpisode { identity, text, .. } in episodes {
            let known = cx.store.get::<Fingerprint>((scope, Fingerprint::hash(cx, &identity)))?;
            texts.extend(known.is_none_or(|it| it.unread).then_some(text));
        }
        Ok(extraction::calls_for(&cx.settings.model, texts))
    };
    batch.into_iter().map(calls_for).sum()
}
