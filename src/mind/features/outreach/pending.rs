//! The thoughts that wait for their moment, and what each would be about if that were now.

use super::{
    state::Contact,
    thought::Timer,
    topics::{self, Ripeness},
};
use crate::mind::{
    kernel::happening::{Reason, Source},
    shared::prelude::*,
};

pub struct Pending {
    pub reason: Reason,
    pub looks_at: Time,
    pub expires: Time,
    /// `None` while it has nothing to say.
    pub about: Option<(Source, String)>,
}

/// The soonest first.
pub fn pending(cx: &mut Ctx, contact: &Contact) -> Result<Vec<Pending>> {
    let mut all = Vec::new();
    for (looks_at, timer) in cx.store.timers_about(contact.id.person)? {
        let Timer::RecheckOpener(thought) = timer else { continue };
        if thought.member != contact.id {
            continue;
        }
        let about = match thought.plan {
            Some(plan) => follow_ups::find(cx, contact.id, plan)?
                .and_then(|it| Some((Source::Plan, it.words()?.to_owned()))),
            None => match topics::ranked(cx, contact, &thought)? {
                Ripeness::Ripe(topics) => topics.into_iter().next().map(|it| (it.source, it.quote)),
                Ripeness::Until(_) => None,
            },
        };
        all.push(Pending { reason: thought.reason, looks_at, expires: thought.expires, about });
    }
    all.sort_by_key(|it| it.looks_at);
    Ok(all)
}
