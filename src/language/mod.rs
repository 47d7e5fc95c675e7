//! Text in, an [`Analysis`] out. It knows no person, no store and no file.
//!
//! `matcher` cuts text and finds phrases in it, `words` holds the word files as compiled for that,
//! and the rest reads a message by them.

mod analysis;
mod bad_value;
mod cues;
mod links;
mod matcher;
mod quoting;
mod recognition;
mod terms;
mod time;
mod words;

pub use analysis::{Analysis, Words};
pub use bad_value::BadValue;
pub use cues::{Cues, Distress};
pub use links::{links, without_links};
pub use matcher::{Dictionary, Notation, Rule, Rules, Tokenizer, has_word};
pub use quoting::unquoted;
pub use terms::Terms;
pub use time::{
    Area, Earnest, ItemKind, Lead, Pace, Plan, Reader, Reading, Remainder, Reply, Schedule, Sequel,
    Statement, Target, Unscheduled, Wish,
};
pub use words::{
    Claim, Cue, CueFile, GuardFile, Guards, LanguageFile, LanguageWords, NamedDate, News, NewsFile,
    NewsKind, NewsWords, SearchWords, Sign, TimeWords,
};
