//! What the writer has answered: which topic it took, and whether its words will do.

use unicode_segmentation::UnicodeSegmentation;

use super::{
    opener::Opener,
    state::Contact,
    topics::{self, truth},
    wording,
};
use crate::mind::{kernel::happening::Source, shared::prelude::*};

/// More than this is no text message, and a fixed phrase does better.
const MAX_CHARACTERS: usize = 600;
const EPISODES_SEARCHED: usize = 40;
const DECLINES: &str = "SKIP";

/// However the word is dressed, and with or without a reason after it.
pub fn declines(answer: &str) -> bool {
    let mut words = answer.split(|it: char| !it.is_ascii_alphabetic()).filter(|it| !it.is_empty());
    words.clone().any(|it| it == DECLINES)
        || words.next().is_some_and(|it| it.eq_ignore_ascii_case(DECLINES))
            && words.next().is_none()
}

/// The one whose words it uses most. A small model cannot be trusted to say which it took.
pub fn topic_of<'a>(cx: &Ctx, contact: &Contact, opener: &'a Opener, words: &str) -> &'a Topic {
    let terms = Terms::of(&cx.config.search_words, words);
    let offered = opener.others.iter().rev().chain([&opener.topic]);
    offered
        .max_by_key(|it| Keys::of(cx, &it.quote, contact.name()).count_in(&terms))
        .unwrap_or(&opener.topic)
}

/// The words as they may go out.
pub fn passed(
    cx: &mut Ctx,
    contact: &Contact,
    opener: &Opener,
    answer: &str,
) -> Result<Option<String>> {
    let Some(words) = safety::volunteered(cx, contact, answer).map(|it| tidied(&it)) else {
        return Ok(None);
    };
    let is_unfit = words.chars().count() > MAX_CHARACTERS
        || cx.config.guards.plays_on_guilt(&words)
        || Dropped::by(cx, contact.id)?.is_touched_by(&words)
        || is_tactless(cx, &opener.topic, &words)
        || is_astray(cx, contact, opener, &words)?;
    Ok((!is_unfit).then_some(words))
}

/// The built-in model asks about the job search on the day after the sack.
fn is_tactless(cx: &Ctx, topic: &Topic, words: &str) -> bool {
    let cares = |text: &str| Analysis::of(cx.config, text).shows(Cue::Concern);
    let mut questions = words.split_sentence_bounds().filter(|it| it.contains(['?', '？']));
    topic.source == Source::Care
        && cx.settings.built_in_writer().is_some()
        && !(cares(words) && questions.all(cares))
}

/// They are on the wrong side of the event, about someone who is gone, or about something else that it was shown.
fn is_astray(cx: &mut Ctx, contact: &Contact, opener: &Opener, words: &str) -> Result<bool> {
    let (profile, topic) = (Profile::of(cx, contact.id)?, &opener.topic);
    let said = Analysis::of(cx.config, words);
    let is_in = |text: &str| Keys::of(cx, text, contact.name()).are_in(said.terms());
    let (is_on_topic, asks) = (is_in(&topic.quote), words.contains(['?', '？']));
    let is_tender = topics::is_tender(cx, contact, topic)?;
    let has_wrong_tense = match topic.source {
        Source::PlanAhead | Source::Birthday => said.shows(Cue::AsksOutcome),
        Source::Plan if !is_tender => said.shows(Cue::WishesLuck) || is_on_topic && !asks,
        _ => false,
    };
    let names_the_gone = truth::gone(cx, &profile)?.iter().any(|name| keys::names(cx, words, name));
    let objects =
        cx.store.get_each::<Entity>(profile.facts.iter().map(|it| (it.scope, it.object)))?;
    let named = Vec::from_iter(objects.iter().filter(|it| is_in(&it.name)));
    // The built-in model asks about the move to Berlin, where they lived before.
    let muddles = topic.source == Source::Plan
        && cx.settings.built_in_writer().is_some()
        && (!is_on_topic && !said.shows(Cue::AsksOutcome)
            || named.iter().any(|it| !keys::names(cx, &topic.quote, &it.name)));
    let strays = !is_tender && (muddles || !is_on_topic && !named.is_empty());
    // Of an earlier opener, the words that came from them are its subject.
    let earlier = wording::latest_openers(cx, contact)?;
    let theirs =
        prompt::latest(cx, contact, EPISODES_SEARCHED)?.into_iter().filter(Episode::is_theirs);
    let theirs =
        Terms::of(&cx.config.search_words, &Vec::from_iter(theirs.map(|it| it.text)).join("\n"));
    let goes_back = |earlier: &Episode| {
        let keys = Keys::of(cx, &earlier.text, &format!("{} {}", contact.name(), topic.quote));
        let is_much_alike = !is_tender && keys.are_mostly_in(said.terms());
        earlier.text == words
            || (is_tender || !is_on_topic)
                && (is_much_alike || keys.among(&theirs).are_in(said.terms()))
    };
    let is_foreign = said
        .language()
        .zip(contact.person.language(cx.config))
        .is_some_and(|(own, theirs)| own != theirs && own == Language::ENGLISH);
    let invents =
        matches!(topic.source, Source::Activity | Source::Mood) && said.shows(Cue::Credits);
    Ok(has_wrong_tense
        || names_the_gone
        || strays
        || invents
        || takes_their_part(cx, topic, words)
        || is_foreign
        || earlier.iter().any(goes_back))
}

/// It has copied their "my": "How was dinner with my parents?"
fn takes_their_part(cx: &Ctx, topic: &Topic, words: &str) -> bool {
    let (theirs, own) = (topic.quote.to_lowercase(), words.to_lowercase());
    let theirs = Vec::from_iter(theirs.unicode_words());
    let is_copied = |pair: &[&str]| {
        has_word(&own, &pair.join(" ")) && Analysis::of(cx.config, pair[0]).shows(Cue::Mine)
    };
    !topic.source.is_its_own()
        && topic.source != Source::CheckIn
        && theirs.windows(2).any(is_copied)
}

/// Without the layout of a letter, and the quotation marks that it copies from its prompt.
fn tidied(words: &str) -> String {
    let words = words.replace('"', "");
    Vec::from_iter(words.trim_end_matches(['-', '—', ' ', '\n']).split_whitespace()).join(" ")
}
