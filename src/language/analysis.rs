//! All that the local rules read in one text.

use std::cell::OnceCell;

use super::{Cues, Terms};
use crate::{
    chat::Language,
    config::{Config, Cue, Scan},
};

/// Each part is worked out when it is first asked for, and only once.
pub struct Analysis<'a> {
    config: &'a Config,
    text: &'a str,
    scan: OnceCell<Scan<'a>>,
    cues: OnceCell<Cues>,
    terms: OnceCell<Terms>,
}

impl<'a> Analysis<'a> {
    pub fn of(config: &'a Config, text: &'a str) -> Self {
        let (scan, cues, terms) = Default::default();
        Self { config, text, scan, cues, terms }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn language(&self) -> Option<Language> {
        Language::of_text(self.text)
    }

    pub fn shows(&self, cue: Cue) -> bool {
        self.scan().shows(cue)
    }

    pub fn sign(&self, sign: crate::config::Sign) -> bool {
        self.config.awareness_words.signs.scan(self.text).shows(sign)
    }

    pub fn cues(&self) -> Cues {
        *self.cues.get_or_init(|| Cues::read(&self.config.cue_words, self.text))
    }

    pub fn distress(&self) -> Option<super::Distress> {
        super::Distress::shown_by(self.scan())
    }

    pub fn terms(&self) -> &Terms {
        self.terms.get_or_init(|| Terms::of(&self.config.search_words, self.text))
    }

    fn scan(&self) -> &Scan<'a> {
        self.scan.get_or_init(|| self.config.cue_words.scan(self.text))
    }
}
