//! One message, read once for the state and all advisers.

use std::collections::BTreeSet;

use crate::{
    config::playbook::Sign,
    language::{Analysis, Cues},
};

/// In words and Chinese characters.
const TERSE: usize = 2;

pub struct Message<'a> {
    pub said: &'a Analysis<'a>,
    pub cues: &'a Cues,
    pub signs: BTreeSet<Sign>,
}

impl Message<'_> {
    pub fn objects(&self) -> bool {
        self.signs.iter().any(|sign| matches!(sign, Sign::Objects(_)))
    }

    /// A picture without a caption is not.
    pub fn is_terse(&self) -> bool {
        let says_nothing = self.cues.fingerprint.is_none() && self.cues.distress.is_none();
        !self.said.text().trim().is_empty() && (says_nothing || self.cues.length <= TERSE)
    }
}
