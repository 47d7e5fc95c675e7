//! How much of a prompt a card takes, and the context that holds it.

use tracing::info;

use super::{
    Card,
    macros::{Occasion, Purpose},
    room::tokens,
};
use crate::config::{ModelSettings, model::LEAST_PROMPT_TOKENS};

/// For our own instructions, memory and the history.
const USUAL_REST: usize = 1536;
/// Enough for several entries at once.
const USUAL_LORE: usize = 1024;
/// Every reply pays for the context, so beyond this the operator must ask for it.
const LARGEST_DEFAULT_CONTEXT: usize = 16_384;
/// The line that introduces an example.
pub const EXAMPLE_TOKENS: usize = 10;

/// In tokens.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// What is in every prompt.
    standing: usize,
    /// Of the entries that come and go.
    largest_entry: usize,
    all_entries: usize,
}

/// The tokens that a card may take of one prompt.
#[derive(Clone, Copy)]
pub struct Share {
    pub standing: usize,
    pub lore: usize,
    /// False only in a window smaller than the one that the card was loaded for.
    pub is_whole: bool,
}

impl Size {
    pub fn of(card: &Card) -> Self {
        let occasion = Occasion::default();
        let measure = |text: &str| tokens(&card.fill(text, &occasion, Purpose::Measure));
        let parts = card.standing_parts().map(measure);
        let examples = card.example_texts().map(|example| measure(example) + EXAMPLE_TOKENS);
        let entries: Vec<_> = card.lorebook.passing().map(measure).collect();
        Self {
            standing: parts.chain(examples).sum(),
            largest_entry: entries.iter().copied().max().unwrap_or(0),
            all_entries: entries.iter().sum(),
        }
    }

    pub fn share(self, prompt_tokens: usize) -> Share {
        // However small the window, something of the character remains.
        let room = prompt_tokens.saturating_sub(self.least_rest()).max(prompt_tokens / 4);
        let standing = self.standing.min(room);
        let left = prompt_tokens - standing;
        let spare = left.saturating_sub(USUAL_REST).min(USUAL_LORE).max(left / 4);
        let lore = spare.max(self.largest_entry).min(self.all_entries).min(room - standing);
        Share { standing, lore, is_whole: standing == self.standing }
    }

    /// Lets the default context grow to hold the card, or refuses it. `beside` is the operator's
    /// own text in the system prompt.
    pub fn fit(self, model: &mut ModelSettings, beside: &str) -> Result<(), String> {
        let fixed = self.standing + tokens(beside) + model.max_reply_tokens.get() as usize;
        let lore = self.all_entries.min(USUAL_LORE).max(self.largest_entry);
        let enough = (fixed + lore + USUAL_REST).next_multiple_of(512);
        let mut context = model.context_tokens() as usize;
        if model.context_tokens.is_none() {
            context = enough.min(LARGEST_DEFAULT_CONTEXT).max(context);
        }
        if context < fixed + self.largest_entry + self.least_rest() {
            return Err(format!(
                "the card takes about {} tokens, and does not fit a context of {context}; \
                 set model.context_tokens = {enough} if the model allows it, or shorten the card",
                self.standing + self.largest_entry
            ));
        }
        if context > model.context_tokens() as usize {
            info!("model.context_tokens is {context}, to hold the card");
            model.context_tokens = u32::try_from(context).ok();
        }
        Ok(())
    }

    /// A large card must leave room for a few turns as well.
    fn least_rest(self) -> usize {
        let least = LEAST_PROMPT_TOKENS as usize;
        self.standing.clamp(least, 2 * least)
    }
}
