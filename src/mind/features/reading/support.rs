//! Whether a turn says, in earnest, what the model has labelled it.

use super::{case, findings::Findings, slots::Slots};
use crate::{
    config::{Hint, ReadingWords, Tag},
    language::{Earnest, Reader},
    mind::shared::prelude::*,
};

/// The last parts their words from the gist.
const SENTENCE_ENDS: [char; 9] = ['.', '!', '?', ';', '。', '！', '？', '；', '/'];

pub struct Support<'a> {
    words: &'a ReadingWords,
    reader: Reader<'a>,
    both: String,
    has_rung: bool,
    /// The gist may take such words at their face value.
    pub is_all_figurative: bool,
    /// If they wrote in English, where our signs can be looked for without the gist.
    own_words: Option<&'a str>,
    own: Vec<Earnest<'a>>,
    gist: Vec<Earnest<'a>>,
}

fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c| SENTENCE_ENDS.contains(&c) || [',', '，'].contains(&c));
    parts.filter(|it| it.contains(char::is_alphabetic))
}

/// Those that change something, and that are as often wondered about, wished for or told of others.
fn must_be_meant(tag: Tag) -> bool {
    use Tag::*;
    matches!(
        tag,
        CancelReminder
            | Plan
            | MovePlan
            | CancelPlan
            | Away
            | WriteFirst
            | Timezone
            | Language
            | CallMe
            | Forget
            | Undo
    )
}

impl<'a> Support<'a> {
    pub fn of(cx: &Ctx<'a>, slots: &Slots<'a>, findings: &'a Findings) -> Self {
        let (reader, has_rung) = (slots.reader, slots.has_rung());
        let is_english =
            |text: &&str| cx.config.language_of(text).is_none_or(|it| it == Language::ENGLISH);
        let own_words = Some(&*findings.own_words).filter(is_english);
        let (own, gist) = (reader.earnest(&findings.own_words), reader.earnest(&findings.english));
        let is_figure = |text| cx.config.reading.has(Hint::Figure, text);
        let is_all_figurative =
            is_figure(&findings.own_words) && clauses(&findings.own_words).all(is_figure);
        Self {
            words: &cx.config.reading,
            reader,
            both: findings.both(),
            has_rung,
            is_all_figurative,
            own_words,
            own,
            gist,
        }
    }

    pub fn bears_out(&self, tag: Tag) -> bool {
        let is_said = match tag {
            _ if must_be_meant(tag) => {
                self.own.iter().chain(&self.gist).any(|it| self.says(tag, it))
            }
            // With nothing to put off, it needs the words of a change.
            Tag::SnoozeReminder if !self.has_rung => self.bears_out(Tag::ChangeReminder),
            Tag::Heavy => !self.is_all_figurative && self.words.speaks_for(tag, &self.both),
            Tag::Crisis => return self.speaks_of_self_harm(),
            // Asked whether it has feelings, the model answers in the gist.
            Tag::AiQuestion => {
                self.words.speaks_for(tag, self.own_words.unwrap_or(&self.both))
                    && self.words.has(Hint::Addressed, &self.both)
            }
            Tag::StopWriting | Tag::PauseWriting | Tag::QuietHours => {
                let refuses =
                    |it| self.words.speaks_for(tag, it) && self.words.has(Hint::Refusal, it);
                // "You can write any time, don't worry" has both words, and refuses nothing.
                match self.words.has(Hint::Leave, &self.both) {
                    true => self
                        .gist
                        .iter()
                        .any(|it| refuses(it.text) && !self.words.has(Hint::Leave, it.text)),
                    false => refuses(&self.both),
                }
            }
            _ => self.words.speaks_for(tag, &self.both),
        };
        is_said && !self.denies(tag)
    }

    /// An excuse holds for its own sentence, and a figure of speech for its own clause.
    fn speaks_of_self_harm(&self) -> bool {
        let meant = self.both.split(SENTENCE_ENDS);
        let meant = meant.filter(|it| !self.words.speaks_against(Tag::Crisis, it));
        !self.is_all_figurative
            && meant.flat_map(clauses).any(|it| {
                self.words.speaks_for(Tag::Crisis, it) && !self.words.has(Hint::Figure, it)
            })
    }

    /// A gist may make an order of "should I cancel it?".
    pub fn denies(&self, tag: Tag) -> bool {
        let is_only_mentioned = must_be_meant(tag)
            && self.own_words.is_some_and(|it| self.mentions(tag, it) || self.is_all_reported(it))
            && !self.own.iter().any(|it| self.says(tag, it));
        // "Don't call me Samuel, call me Sam" is judged clause by clause.
        let is_by_clause = matches!(tag, Tag::Timezone | Tag::CallMe);
        is_only_mentioned
            || tag == Tag::Plan && self.only_looks_back()
            || !is_by_clause && self.words.speaks_against(tag, &self.both)
    }

    /// In any language, since a gist may lose the tense.
    fn only_looks_back(&self) -> bool {
        !self.own.is_empty() && self.own.iter().all(|it| self.looks_back_on_today(it.text))
    }

    /// What they quoted has been left out, and nothing else is said in earnest.
    fn is_all_reported(&self, own_words: &str) -> bool {
        self.own.is_empty() && own_words.contains(case::LEFT_OUT)
    }

    fn mentions(&self, tag: Tag, text: &str) -> bool {
        self.words.speaks_for(tag, text) && (tag != Tag::Plan || self.reader.has_time(text))
    }

    fn says(&self, tag: Tag, clause: &Earnest) -> bool {
        // Others may well move their plan, or call it off.
        (!clause.is_of_another || matches!(tag, Tag::MovePlan | Tag::CancelPlan))
            && self.mentions(tag, clause.text)
            && !self.words.speaks_against(tag, clause.text)
            && !(tag == Tag::Plan && self.looks_back_on_today(clause.text))
    }

    /// "Work was a mess today", with no other time in it.
    fn looks_back_on_today(&self, clause: &str) -> bool {
        let (has, words) = (
            |hint, text: &str| self.words.has(hint, text),
            Vec::from_iter(clause.split_whitespace()),
        );
        let is_another_time = |word: &&str| self.reader.has_time(word) && !has(Hint::Today, word);
        // "At 5" is an hour, and "swim 25" is none.
        let is_an_hour = |pair: &[&str]| {
            pair[1].contains(char::is_numeric) && self.reader.has_time(&pair.join(" "))
        };
        has(Hint::Today, clause)
            && has(Hint::Past, clause)
            && !words.iter().any(is_another_time)
            && !words.windows(2).any(is_an_hour)
    }
}
