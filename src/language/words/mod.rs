//! The word files that text is read by: what each may hold, and its compiled form.

mod cues;
mod guards;
mod languages;
mod news;
mod search;
pub(super) mod time;

pub use cues::{Cue, CueFile, Sign};
pub use guards::{Claim, GuardFile, Guards};
pub use languages::{LanguageFile, LanguageWords, Profile};
pub use news::{News, NewsFile, NewsKind, NewsWords};
pub use search::{NamedDate, SearchWords};
pub use time::TimeWords;
