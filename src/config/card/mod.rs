//! A character card, V1, V2 or V3, and what it gives a prompt.

mod conditions;
mod fields;
mod file;
mod greeting;
mod html;
mod json;
mod kind;
mod loose;
mod lore;
mod macros;
mod room;
mod size;
#[cfg(test)]
mod tests;

use std::path::Path;

use regex::regex;

use self::{
    lore::Lorebook,
    macros::Purpose,
    room::{take, tokens},
    size::{EXAMPLE_TOKENS, Size},
};
pub use self::{lore::Recent, macros::Occasion, size::Share};
use super::{ConfigError, ModelSettings};
use crate::chat::BYTES_A_TOKEN;

/// Twenty Discord messages.
const GREETING_CHARACTERS: usize = 40_000;
/// A card's size is the same for everyone.
const TYPICAL_NAME: &str = "Alexandra";

pub struct Card {
    name: String,
    /// The system prompt, description, personality and scenario.
    persona: [String; 4],
    greeting: String,
    examples: String,
    post_history: String,
    lorebook: Lorebook,
    size: Size,
}

/// What a card puts into every prompt.
#[derive(Debug, PartialEq)]
pub struct Standing {
    /// With the lorebook's constant entries.
    pub persona: String,
    pub examples: Vec<String>,
    pub post_history: Option<String>,
}

impl Card {
    /// Takes JSON, a PNG or a CHARX archive, whatever the file is called.
    pub fn load(path: &Path) -> Result<Self, ConfigError> {
        let fault = |problem| ConfigError::new(path.display(), problem);
        let file_name = path.file_stem().unwrap_or_default().to_string_lossy();
        let json = file::read(path).map_err(fault)?;
        let card = fields::read(&json, &file_name).map_err(fault)?;
        let greeting = card.greeting(&Occasion::default()).unwrap_or_default();
        if greeting.chars().count() > GREETING_CHARACTERS {
            return Err(fault(format!("a greeting may have {GREETING_CHARACTERS} characters")));
        }
        Ok(Self { size: Size::of(&card), ..card })
    }

    /// The nickname, if it has one.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn fit(&self, model: &mut ModelSettings, beside: &str) -> Result<(), String> {
        self.size.fit(model, beside)
    }

    pub fn share(&self, prompt_tokens: usize) -> Share {
        self.size.share(prompt_tokens)
    }

    /// Who the character is, in few enough words for a helper model.
    pub(super) fn summary(&self, tokens: usize) -> String {
        let occasion = Occasion { user: "you", ..Occasion::default() };
        let mut parts = self.persona.each_ref().map(|it| self.fill(it, &occasion, Purpose::Prompt));
        shorten_evenly(&mut parts, tokens);
        lines(parts.into())
    }

    /// If its share is too small, the examples go first, and then the ends of the longest parts.
    pub fn standing(&self, occasion: &Occasion, share: Share) -> Standing {
        let fill = |text| self.fill(text, occasion, Purpose::Prompt);
        let mut parts: Vec<_> = self.standing_parts().map(fill).collect();
        let mut examples: Vec<_> = self.example_texts().map(fill).collect();
        if !share.is_whole {
            let mut room = shorten_evenly(&mut parts, share.standing);
            examples.retain(|it| take(&mut room, tokens(it) + EXAMPLE_TOKENS));
        }
        examples.retain(|example| !example.is_empty());
        let post_history = parts.pop().filter(|text| !text.is_empty());
        Standing { persona: lines(parts), examples, post_history }
    }

    /// In Markdown.
    pub fn greeting(&self, occasion: &Occasion) -> Option<String> {
        Some(greeting::written(&self.greeting, &self.name, occasion)).filter(|it| !it.is_empty())
    }

    /// How many of a chat's latest messages its lorebook looks at.
    pub fn lore_depth(&self) -> usize {
        self.lorebook.depth()
    }

    /// The lorebook's entries that the latest messages call up.
    pub fn lore(&self, recent: &Recent, occasion: &Occasion, share: Share) -> Vec<String> {
        let fill = |text: &str, purpose| self.fill(text, occasion, purpose);
        self.lorebook.called_up(recent, occasion.turn_seed, share.lore, fill)
    }

    /// The post-history instructions come last.
    fn standing_parts(&self) -> impl Iterator<Item = &str> {
        let persona = self.persona.iter().map(String::as_str);
        persona.chain(self.lorebook.constant()).chain([self.post_history.as_str()])
    }

    fn example_texts(&self) -> impl Iterator<Item = &str> {
        regex!("(?i)<start>").split(&self.examples).filter(|example| !example.trim().is_empty())
    }

    fn fill(&self, text: &str, occasion: &Occasion, purpose: Purpose) -> String {
        let user = if purpose == Purpose::Measure { TYPICAL_NAME } else { occasion.user };
        macros::named(&macros::expanded(text, occasion, purpose), &self.name, user)
    }
}

fn lines(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// The longest are cut first, so that each part is heard. Returns the tokens that are left.
fn shorten_evenly(parts: &mut [String], tokens: usize) -> usize {
    let mut shortest_first: Vec<_> = parts.iter_mut().filter(|part| !part.is_empty()).collect();
    shortest_first.sort_by_key(|part| part.len());
    let mut room = tokens * BYTES_A_TOKEN;
    for (sharers, part) in (1..=shortest_first.len()).rev().zip(shortest_first) {
        shorten(part, (room / sharers).saturating_sub(1));
        room = room.saturating_sub(part.len() + 1);
    }
    room / BYTES_A_TOKEN
}

/// Ends at a sentence, unless that would lose more than half.
fn shorten(text: &mut String, most_bytes: usize) {
    if text.len() <= most_bytes {
        return;
    }
    text.truncate(text.floor_char_boundary(most_bytes));
    let sentences = text.trim_end_matches(|c| !".!?\n。！？".contains(c)).trim_end().len();
    if sentences > most_bytes / 2 {
        text.truncate(sentences);
    }
}
