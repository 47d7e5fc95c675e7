//! What a message is worth coming back to, and whether it comes back to a plan.

use std::collections::HashSet;

use super::{Reader, clauses, cursor::Cursor, shape::EVENTS, when::When};
use crate::language::words::time::{Cue, Ending, Kind, Token};

const EMPTY_WORDS: [Cue; 7] =
    [Cue::Filler, Cue::Common, Cue::Courtesy, Cue::GoodMorning, Cue::GoodNight, Cue::Bed, Cue::Me];
/// This many different words of content make a message wholly substantial.
const FULL_MESSAGE: f32 = 8.0;

impl Reader<'_> {
    /// Whether a message comes back to a plan's subject: "the interview went well".
    pub fn mentions(&self, text: &str, subject: &str) -> bool {
        let (text, subject) = (self.words.scan(text), self.words.scan(subject));
        let subject = Cursor(&subject);
        // "Job interview" is recalled by "interview", and not by "good job".
        let events = subject.tails().filter_map(|tail| {
            let mut rest = tail;
            rest.one_of(&EVENTS).map(|_| tail.before(rest))
        });
        let mut keys: Vec<_> = events.collect();
        if keys.is_empty() {
            keys = content(subject, &[Cue::Goes]);
        }
        let wanted: HashSet<_> = keys.into_iter().flat_map(|run| self.terms(run)).collect();
        let is_single = |token: &Token| wanted.contains(&(token.word.as_str(), ""));
        self.terms(Cursor(&text)).any(|term| wanted.contains(&term)) || text.iter().any(is_single)
    }

    /// How much there is to come back to, from 0 for "ok lol" or "good morning" to 1.
    pub fn substance(&self, text: &str) -> f32 {
        let tokens = self.words.scan(text);
        let runs = content(Cursor(&tokens), &[]);
        let distinct: HashSet<_> =
            runs.iter().flat_map(|run| run.0).map(|it| (&it.word, it.kind == Kind::Han)).collect();
        let halves: usize = distinct.iter().map(|&(_, is_han)| if is_han { 1 } else { 2 }).sum();
        let has_event = runs.iter().any(|run| run.contains(&EVENTS));
        (halves as f32 / 2.0 / FULL_MESSAGE + if has_event { 0.25 } else { 0.0 }).min(1.0)
    }

    pub fn names_event(&self, text: &str) -> bool {
        Cursor(&self.words.scan(text)).contains(&EVENTS)
    }

    /// The text without its times and its empty words.
    pub fn content_of(&self, text: &str) -> String {
        let tokens = self.words.scan(text);
        Vec::from_iter(content(Cursor(&tokens), &[]).iter().map(|run| run.quote(text))).join(" ")
    }

    /// The question that a message ends on, unless it is mere courtesy, like "how are you?".
    pub fn closing_question<'t>(&self, text: &'t str) -> Option<&'t str> {
        let tokens = self.words.scan(text);
        let sentence =
            clauses::sentences(&tokens).rfind(|it| !it.is_only(&[Cue::Trailer, Cue::Feeling]))?;
        let last = clauses::of(text, sentence).pop()?;
        if !last.is_question()
            || last.words.is_only(&[Cue::Filler, Cue::Courtesy, Cue::QuestionEnd, Cue::GoodMorning])
        {
            return None;
        }
        let (start, end) = (sentence.first()?.span.start, sentence.0.last()?.span.end);
        let mark = text[end..].chars().next().filter(|c| matches!(c, '?' | '？'));
        Some(&text[start..end + mark.map_or(0, char::len_utf8)])
    }

    /// Stems of words, and pairs of Chinese characters.
    fn terms<'t>(&self, run: Cursor<'t>) -> impl Iterator<Item = (&'t str, &'t str)> {
        run.tails().filter_map(move |tail| match tail.0 {
            [a, b, ..] if a.kind == Kind::Han && b.kind == Kind::Han => Some((&*a.word, &*b.word)),
            [a, ..] if a.kind == Kind::Letters || run.len() == 1 => Some((self.stem(&a.word), "")),
            _ => None,
        })
    }

    fn stem<'w>(&self, word: &'w str) -> &'w str {
        let endings = [Ending::Plural, Ending::Ongoing, Ending::Past];
        endings.into_iter().fold(word, |word, ending| self.words.stem(word, ending).unwrap_or(word))
    }
}

/// The runs of tokens that are neither times, marks, empty words nor of the `other` cues.
pub fn content<'t>(mut words: Cursor<'t>, other: &[Cue]) -> Vec<Cursor<'t>> {
    let mut runs = Vec::new();
    let mut start = words;
    while !words.is_empty() {
        let here = words;
        if words.one_of(&EVENTS).is_some() {
            continue;
        }
        let is_empty = When::default().eat(&mut words)
            || words.one_of(&EMPTY_WORDS).or_else(|| words.one_of(other)).is_some();
        if !is_empty {
            words.advance(1);
        }
        if is_empty || here.starts_with_kind(Kind::Mark) {
            runs.push(start.before(here));
            start = words;
        }
    }
    runs.push(start);
    runs.retain(|run| !run.is_empty());
    runs
}
