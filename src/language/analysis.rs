//! All that the local rules read in one text.

use std::borrow::Cow;
use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    Cue, Cues, Distress, LanguageWords, News, NewsWords, Rules, SearchWords, Sign, Terms,
    TimeWords, Tokenizer,
    matcher::{self, Token, Word},
    unquoted,
};
use crate::chat::Language;

/// The compiled word files. A `&Config` turns into one.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub tokenizer: &'a Tokenizer,
    pub cues: &'a Rules<Cue>,
    pub signs: &'a Rules<Sign>,
    pub news: &'a NewsWords,
    pub time: &'a TimeWords,
    pub search: &'a SearchWords,
    pub languages: &'a LanguageWords,
}

/// Each part is worked out when it is first asked for, and only once.
pub struct Analysis<'a> {
    lists: Words<'a>,
    text: Cow<'a, str>,
    tokens: OnceCell<Vec<Token>>,
    words: OnceCell<Vec<Word>>,
    /// Apart from the other cues, since often nothing else is asked.
    distress: OnceCell<BTreeMap<Cue, f32>>,
    feelings: OnceCell<BTreeMap<Cue, f32>>,
    cues: OnceCell<Cues>,
    signs: OnceCell<BTreeSet<Sign>>,
    news: OnceCell<Vec<News>>,
    terms: OnceCell<Terms>,
}

impl<'a> Analysis<'a> {
    pub fn of(lists: impl Into<Words<'a>>, text: impl Into<Cow<'a, str>>) -> Self {
        let (tokens, words, distress, feelings, cues, signs, news, terms) = Default::default();
        Self {
            lists: lists.into(),
            text: text.into(),
            tokens,
            words,
            distress,
            feelings,
            cues,
            signs,
            news,
            terms,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn language(&self) -> Option<Language> {
        self.lists.languages.language_of(&self.text)
    }

    /// From 0 to 1.
    pub fn strength(&self, cue: Cue) -> f32 {
        if cue == Cue::Heavy && self.news().iter().any(|it| it.kind.is_ending()) {
            return 1.0;
        }
        let known = if cue.is_distress() { &self.distress } else { &self.feelings };
        let is_alike = |other: Cue| other.is_distress() == cue.is_distress();
        let strengths = known.get_or_init(|| self.lists.cues.strengths(self.words(), is_alike));
        strengths.get(&cue).copied().unwrap_or(0.0)
    }

    pub fn shows(&self, cue: Cue) -> bool {
        self.strength(cue) >= Cue::SHOWN
    }

    /// The same for a few, without trying the rules of the others. It keeps nothing.
    pub fn shows_each<const N: usize>(&self, cues: [Cue; N]) -> [bool; N] {
        let strengths = self.lists.cues.strengths(self.words(), |cue| cues.contains(&cue));
        cues.map(|cue| strengths.get(&cue).is_some_and(|&it| it >= Cue::SHOWN))
    }

    pub fn calls_something_off(&self) -> bool {
        self.shows_each([Cue::NotGoing, Cue::CalledOff]).contains(&true)
    }

    pub fn cues(&self) -> Cues {
        *self.cues.get_or_init(|| Cues::read(&self.text, self.words(), |cue| self.strength(cue)))
    }

    pub fn distress(&self) -> Option<Distress> {
        Distress::shown_by(|cue| self.shows(cue))
    }

    /// What it quotes is not their news.
    pub fn news(&self) -> &[News] {
        self.news.get_or_init(|| match unquoted(&self.text) {
            Cow::Borrowed(text) => self.lists.news.read(text, self.tokens()),
            Cow::Owned(text) => self.lists.news.read(&text, &self.lists.tokenizer.cut(&text)),
        })
    }

    pub fn sign(&self, sign: Sign) -> bool {
        self.signs.get_or_init(|| self.meanings(self.lists.signs)).contains(&sign)
    }

    /// By the rules of a playbook, or other rules of the operator's.
    pub fn meanings<T: Copy + Ord>(&self, rules: &Rules<T>) -> BTreeSet<T> {
        rules.strengths(self.words(), |_| true).into_keys().collect()
    }

    /// The same for one meaning, without trying the rules of the others.
    pub fn means<T: Copy + Ord>(&self, rules: &Rules<T>, meaning: T) -> bool {
        !rules.strengths(self.words(), |it| it == meaning).is_empty()
    }

    pub fn terms(&self) -> &Terms {
        self.terms.get_or_init(|| Terms::of(self.lists.search, &self.text))
    }

    pub(super) fn tokens(&self) -> &[Token] {
        self.tokens.get_or_init(|| self.lists.tokenizer.cut(&self.text))
    }

    fn words(&self) -> &[Word] {
        self.words.get_or_init(|| matcher::pattern_words(self.tokens()))
    }
}
