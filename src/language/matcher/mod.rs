//! The one tokenizer and the one matcher, by which every word list is looked for in a text.

mod choice;
mod dictionary;
mod form;
mod notation;
mod phrases;
mod rules;
mod tokens;
mod word;

pub use dictionary::Dictionary;
pub use form::{Form, Sheet};
pub use notation::Notation;
pub use phrases::{LONGEST, Phrases, Step};
pub use rules::{Reach, Rule, Rules};
pub use tokens::{Kind, Token, Tokenizer, has_word, narrow};
pub use word::{Word, pattern_words, placed_words, shortened};
