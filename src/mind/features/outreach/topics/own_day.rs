//! Topics from the companion's own timeline: what it did, its mood, and a daydream.

use super::merits::{self, Merits};
use crate::{
    config::Category,
    life::Entry,
    mind::{
        features::outreach::{state::Contact, thought::Thought},
        kernel::happening::{Reason, Source},
        shared::prelude::*,
    },
};

const HALF_LIFE: Duration = Duration::hours(8);

/// What it has done, and its mood if something that it did is the cause. A mood without a
/// cause has no evidence, and so is no topic.
pub fn doings(cx: &Ctx, contact: &Contact, thought: &Thought) -> Vec<Topic> {
    let life = cx.day.life();
    let language = cx.voice(contact).language;
    let topic = |source, entry: &Entry, weight, fits| {
        let merits = Merits::aged(cx.now - entry.span.end, HALF_LIFE, 0.25, weight).fitting(fits);
        let quote = entry.describe(&cx.config.life_words, language);
        merits::topic(source, Evidence::Timeline(entry.number), entry.span.end, &quote, merits)
    };
    let is_new = |entry: &&Entry| entry.number > contact.own.raised.timeline;
    let done = life.timeline().iter().filter(is_new).filter_map(|entry| {
        let fits = thought.reason == Reason::Finished && thought.prompted_by == Some(entry.number);
        is_worth_telling(entry.activity.as_ref()?.category)
            .then(|| topic(Source::Activity, entry, 0.7, fits))
    });
    // A bad mood is kept to itself: an opener never asks for comfort.
    let cheered_by =
        life.notable_mood(cx.now).filter(|mood| mood.level > 0.0).and_then(|mood| mood.cause);
    let mood = cheered_by
        .filter(|cause| {
            is_new(cause) && cause.activity.as_ref().is_some_and(|it| is_worth_telling(it.category))
        })
        .map(|cause| topic(Source::Mood, cause, 0.9, thought.reason == Reason::Bored));
    done.chain(mood).collect()
}

/// Nobody writes to a friend about their dinner or their inbox.
fn is_worth_telling(category: Category) -> bool {
    use Category::*;
    matches!(category, Leisure | Social | Project | Training | Walk)
}

/// The daydream came round to the best of what lies open with this person. That is worked out
/// here, from their chat alone, so the shared timeline never holds it.
pub fn daydream(cx: &Ctx, contact: &Contact, thought: &Thought, theirs: &[Topic]) -> Option<Topic> {
    let number = thought.prompted_by.filter(|_| thought.reason == Reason::Daydream)?;
    let entry = cx.day.life().timeline().iter().find(|entry| entry.number == number)?;
    let open =
        theirs.iter().filter(|topic| matches!(topic.source, Source::Thread | Source::Recent));
    let subject = open.max_by(|a, b| a.score.total_cmp(&b.score))?;
    let merits = Merits::aged(cx.now - entry.span.end, HALF_LIFE, 1.0, 1.0).fitting(true);
    let evidence = [&subject.evidence[..], &[Evidence::Timeline(number)]].concat();
    (number > contact.own.raised.timeline).then(|| Topic {
        source: Source::Daydream,
        evidence,
        score: merits.score(),
        ..subject.clone()
    })
}
