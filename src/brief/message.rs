//! One message, read once for the state and all advisers.

use crate::language::Cues;
use std::collections::BTreeSet;

use super::Context;
use crate::config::{Cue, Scan, playbook::Sign};

/// In words and Chinese characters.
const TERSE: usize = 2;

pub struct Message<'a> {
    pub text: &'a str,
    pub cues: &'a Cues,
    pub signs: BTreeSet<Sign>,
    scan: Scan<'a>,
}

impl<'a> Message<'a> {
    pub fn read(context: &Context<'a>, text: &'a str, cues: &'a Cues) -> Self {
        let (signs, scan) = (context.playbook.signs_in(text), context.cue_words.scan(text));
        Self { text, cues, signs, scan }
    }

    pub fn shows(&self, cue: Cue) -> bool {
        self.scan.shows(cue)
    }

    pub fn strength(&self, cue: Cue) -> f32 {
        self.scan.strength(cue)
    }

    pub fn objects(&self) -> bool {
        self.signs.iter().any(|sign| matches!(sign, Sign::Objects(_)))
    }

    /// A picture without a caption is not.
    pub fn is_terse(&self) -> bool {
        let says_nothing = self.cues.fingerprint.is_none() && self.cues.distress.is_none();
        !self.text.trim().is_empty() && (says_nothing || self.cues.length <= TERSE)
    }
}
