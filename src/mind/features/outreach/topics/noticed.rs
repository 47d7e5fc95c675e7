//! Topics from what the monitors have noticed.

use super::merits::{self, Merits};
use crate::mind::{
    features::outreach::state::Contact, kernel::happening::Source, shared::prelude::*,
};

const HALF_LIFE: Duration = Duration::days(7);

/// An insight is its own reason to write, so each fits the thought.
pub fn offered(cx: &Ctx, contact: &Contact) -> Result<Vec<Topic>> {
    let topics = insights::offers(cx, contact)?.into_iter().map(|offer| {
        let (insight, quoted) = (offer.insight, offer.quoted);
        let merits = Merits::aged(cx.now - insight.found, HALF_LIFE, 1.0, insight.finding.strength);
        let first = Evidence::Episode(quoted.id);
        Topic {
            evidence: insight.evidence(),
            insight: Some(insight.id),
            ..merits::topic(Source::Noticed, first, quoted.at, &quoted.text, merits.fitting(true))
        }
    });
    Ok(topics.collect())
}
