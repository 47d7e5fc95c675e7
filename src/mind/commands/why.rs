//! `/why`: the journal's latest decisions about a person, in words.

use crate::mind::{
    features::outreach::silence,
    kernel::happening::Entry,
    shared::{decisions, prelude::*},
};

const OPENERS_SHOWN: usize = 3;
const LOOKUPS_SHOWN: usize = 5;

/// How things stand now. Then the latest openers with their evidence, the last time since then that
/// it held back, and what it has lately looked up.
pub fn explain(cx: &mut Ctx, contact: &mut Contact) -> Result<String> {
    let voice = cx.private_voice(contact);
    let now = contact.with(cx, |cx, it| silence::of(cx, it))?.in_words(voice);
    let entries = journal::kept(&cx.store, Some(contact.id.person))?;
    let is_opener = |entry: &&Entry| matches!(entry.happening, Happening::Sent { .. });
    let since_opener = entries.iter().take_while(|entry| !is_opener(entry));
    let openers = entries.iter().filter(is_opener).take(OPENERS_SHOWN);
    let in_words = |entry| in_words(voice, entry);
    let mut lines: Vec<_> =
        since_opener.filter_map(in_words).take(1).chain(openers.filter_map(in_words)).collect();
    lines.reverse();
    let mut lookups = decisions::about(&cx.store, contact.id.person)?;
    lookups.retain(|entry| matches!(entry.happening, Happening::LookedUp { .. }));
    let earlier = lookups.len().saturating_sub(LOOKUPS_SHOWN);
    lines.extend(lookups[earlier..].iter().filter_map(|entry| self::in_words(voice, entry)));
    if lines.is_empty() {
        lines.push(voice.say(Phrase::WhyNothing { consent: contact.member.consent.is_given() }));
    }
    Ok(format!("{now}\n{}", lines.join("\n")))
}

fn in_words(voice: Voice, entry: &Entry) -> Option<String> {
    let when = &voice.moment(entry.at);
    match &entry.happening {
        Happening::Sent { reason: Some(reason), topic: Some(topic), .. } => {
            Some(voice.say(Phrase::WhyWrote {
                when,
                reason: reason.into(),
                source: topic.source.into(),
                quote: &topic.quote,
                dated: &voice.moment(topic.dated),
                record:
                    &topic.evidence.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
            }))
        }
        Happening::Held { why, retry_at, .. } => {
            let retry = retry_at.map(|at| voice.moment(at));
            Some(voice.say(Phrase::WhyHeld { when, why: why.into(), retry: retry.as_deref() }))
        }
        Happening::LookedUp { what, outcome } => {
            Some(voice.say(Phrase::WhyLookedUp { when, what, outcome: outcome.into() }))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use strum::VariantNames;

    use super::*;
    use crate::{
        chat::Language,
        config::Phrases,
        mind::kernel::happening::{Hold, Reason, Source},
    };

    #[test]
    fn every_reason_has_words_of_its_own_in_every_language() {
        let phrases = Phrases::load(None, "Wren").unwrap();
        let held = |why| Phrase::WhyHeld { when: "", why, retry: None };
        let wrote = |reason, source| Phrase::WhyWrote {
            when: "",
            reason,
            source,
            quote: "",
            dated: "",
            record: "",
        };
        for language in Language::BUILT_IN {
            let say = |phrase| phrases.say(language, phrase, 0);
            for why in Hold::VARIANTS {
                assert_ne!(say(held(why)), say(held("")), "{why}");
            }
            let quiet = |why| say(Phrase::WhyQuiet { why, until: Some("noon") });
            let sentences =
                BTreeSet::from_iter(silence::Cause::VARIANTS.iter().map(|it| quiet(it)));
            assert_eq!(sentences.len(), silence::Cause::VARIANTS.len(), "{language}");
            assert!(!sentences.contains(&quiet("")), "{language}");
            for reason in Reason::VARIANTS {
                assert_ne!(say(wrote(reason, "")), say(wrote("", "")), "{reason}");
            }
            for source in Source::VARIANTS {
                assert_ne!(say(wrote("", source)), say(wrote("", "")), "{source}");
            }
        }
    }
}
