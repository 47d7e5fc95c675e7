//! What the latest openers were about, and which kinds get more than a word in answer.

use super::state::Contact;
use crate::mind::{kernel::happening::Source, shared::prelude::*};

const OPENERS_KEPT: usize = 16;
/// After this, what they write is no answer to it.
const ANSWERS_WITHIN: Duration = Duration::hours(36);
/// In words, and Chinese characters: "ok cool thanks".
const LONGEST_BRUSH_OFF: usize = 3;
/// Between two openers about its own day, and before the first, come this many about them.
const THEIRS_BETWEEN: usize = 2;

#[apply(Label!)]
enum Answer {
    /// Nothing yet, or nothing that tells: a reaction, a command, a hello.
    None,
    Curt,
    Full,
}

/// The oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reception(Vec<(Source, Answer)>);

impl Reception {
    pub fn note_opener(&mut self, source: Source) {
        self.0.push((source, Answer::None));
        self.0.drain(..self.0.len().saturating_sub(OPENERS_KEPT));
    }

    /// So at most a third are about its own day, and never two in a row.
    pub fn allows_its_own(&self) -> bool {
        self.0.iter().rev().take_while(|it| !it.0.is_its_own()).count() >= THEIRS_BETWEEN
    }

    pub fn has_lately_had(&self, source: Source, openers: usize) -> bool {
        self.0.iter().rev().take(openers).any(|it| it.0 == source)
    }

    /// From −1, for a kind that they always brush off, to 1. It is 0 while nothing is known.
    pub fn appetite(&self, source: Source) -> f64 {
        let is_alike = |other: Source| other == source || other.is_its_own() && source.is_its_own();
        let count =
            |answer| self.0.iter().filter(|it| is_alike(it.0) && it.1 == answer).count() as f64;
        let (full, curt) = (count(Answer::Full), count(Answer::Curt));
        (full - curt) / (full + curt + 1.0)
    }
}

pub fn on_message(cx: &Ctx, contact: &mut Contact, message: &Message, at: Time) {
    let is_in_time =
        contact.own.record.last_opener.is_some_and(|opened| at - opened < ANSWERS_WITHIN);
    let awaited =
        contact.own.reception.0.last().is_some_and(|it| is_in_time && it.1 != Answer::Full);
    if !awaited && contact.own.record.curt == 0 || Command::parse(&message.text).is_some() {
        return;
    }
    let answer = judge(cx, contact, message);
    let (record, reception) = (&mut contact.own.record, &mut contact.own.reception);
    if let Some((_, latest)) = reception.0.last_mut().filter(|it| awaited && it.1 < answer) {
        *latest = answer;
        record.curt = record.curt.saturating_add(1);
    }
    if answer == Answer::Full {
        record.curt = 0;
    }
}

/// Whoever says hello or asks something wants to talk, however briefly they put it.
fn judge(cx: &Ctx, contact: &Contact, message: &Message) -> Answer {
    let said = Analysis::of(cx.config, &message.text);
    let (cues, is_empty) = (said.cues(), cx.reader(contact).substance(&message.text) == 0.0);
    if said.shows(Cue::Greeting) {
        Answer::None
    } else if cues.question || !message.media.is_empty() || message.forward.is_some() {
        Answer::Full
    } else if cues.length <= 1
        || cues.length <= LONGEST_BRUSH_OFF && (is_empty || said.shows(Cue::Acknowledgement))
    {
        Answer::Curt
    } else {
        Answer::Full
    }
}
