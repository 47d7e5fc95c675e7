//! Which notes from memory a provider has taken, so that one which it refuses can be left out.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use crate::{chat::Time, mind::kernel::Ctx};

/// Blameless notes that were new in the same prompt are left out too, so not for ever.
const LEFT_OUT_FOR: Duration = Duration::days(1);
const MOST_LEFT_OUT: usize = 100;

/// Each note is known by a short keyed hash.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NoteRecord {
    /// Of the prompt that is with the provider.
    sent: Vec<u32>,
    /// Of the last that it took.
    taken: Vec<u32>,
    left_out: Vec<(u32, Time)>,
}

impl NoteRecord {
    pub fn begin_prompt(&mut self) {
        self.sent.clear();
    }

    /// Leaves the refused ones out, and notes the rest as sent.
    pub fn sift(&mut self, cx: &Ctx, notes: &mut Vec<String>) {
        let hash = |note: &String| cx.global.hash(note) as u32;
        self.left_out.retain(|&(_, at)| (at..at + LEFT_OUT_FOR).contains(&cx.now));
        notes.retain(|note| self.left_out.iter().all(|&(refused, _)| refused != hash(note)));
        self.sent.extend(notes.iter().map(hash));
    }

    pub fn accepted(&mut self) {
        self.taken = std::mem::take(&mut self.sent);
    }

    pub fn refused(&mut self, now: Time) {
        let new = self.sent.drain(..).filter(|note| !self.taken.contains(note));
        self.left_out.extend(new.map(|note| (note, now)));
        self.left_out.drain(..self.left_out.len().saturating_sub(MOST_LEFT_OUT));
    }
}
