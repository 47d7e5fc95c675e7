//! The one topic of a thought that belongs to a date.

use super::{
    care,
    merits::{self, Merits},
};
use crate::mind::{
    features::outreach::{
        occasions::{self, Wish},
        state::Contact,
        thought::Thought,
    },
    kernel::happening::{Reason, Source},
    shared::prelude::*,
};

const CLAUSE_ENDS: [char; 9] = [',', '.', '!', '?', '\n', '，', '。', '！', '？'];

pub fn topic(
    cx: &mut Ctx,
    contact: &Contact,
    thought: &Thought,
    profile: &Profile,
) -> Result<Option<Topic>> {
    let merits = Merits::aged(cx.now - thought.born, Duration::days(1), 1.0, 0.9).fitting(true);
    let subdued = care::is_a_hard_time(cx, contact, profile);
    let Some(plan) = thought.plan else {
        return Ok(occasions::birthday_now(cx, contact)?.map(|fact| {
            let mut topic = merits::topic(
                Source::Birthday,
                Evidence::Fact(fact.id),
                fact.last_told(),
                &fact.sentence,
                merits,
            );
            topic.evidence.extend(fact.episodes.iter().copied().map(Evidence::Episode));
            Topic { subdued, ..topic }
        }));
    };
    let plan = follow_ups::find(cx, contact.id, plan)?
        .filter(|it| !it.is_paused_at(cx.now) && !it.is_doubted());
    let Some((plan, told)) = plan.and_then(|it| it.episode.map(|told| (it, told))) else {
        return Ok(None);
    };
    let said = cx.store.get::<Episode>((plan.scope, told))?.filter(Episode::is_live);
    let (Some(said), Some(subject)) = (said, follow_ups::subject(&plan)) else { return Ok(None) };
    // The rest of the message, such as what to wear, is no part of it.
    let mut clauses = said.text.split(CLAUSE_ENDS).filter(|_| !said.withheld);
    let quote = clauses.find(|it| has_word(it, subject)).unwrap_or(subject);
    let topic = |source| merits::topic(source, Evidence::Episode(told), said.at, quote, merits);
    Ok(Some(match thought.reason {
        Reason::Upcoming if subdued && occasions::wish_for(cx, &plan)? == Some(Wish::Enjoy) => {
            return Ok(None);
        }
        Reason::Upcoming => topic(Source::PlanAhead),
        _ => Topic { closes: Some(plan.id), ..topic(Source::Plan) },
    }))
}
