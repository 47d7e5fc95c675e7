//! Taking one thing out of memory, so that it reaches no prompt again.
//!
//! The messages that it came from go, with the replies to them. Any other that tells of it may hold
//! much else besides, so it is kept, and withheld from every model.

use super::slice::{self, Progress};
use std::collections::BTreeSet;

use crate::mind::shared::prelude::*;

/// Something that is no longer to be known.
pub struct Removed<'a> {
    pub scope: Scope,
    /// By these it is known in a message.
    pub words: &'a str,
    /// When it was first told.
    pub since: Time,
    pub sources: &'a [EpisodeId],
}

/// The search of a scope for the messages that tell of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mentions {
    scope: Scope,
    words: String,
    since: Time,
    /// The companion can have had a word that was new to the chat from nowhere else.
    new_words: BTreeSet<String>,
    has_found_any: bool,
    next: EpisodeId,
}

impl Mentions {
    pub fn of(cx: &Ctx, &Removed { scope, words, since, .. }: &Removed) -> Self {
        // One Chinese character is part of too many words to show where it came from.
        let terms = Terms::of(&cx.config.search_words, words).0.into_iter();
        let new_words = terms.filter(|it| it.chars().count() > 1).collect();
        Self {
            scope,
            words: words.to_owned(),
            since,
            new_words,
            has_found_any: false,
            next: EpisodeId::default(),
        }
    }

    pub fn advance(&mut self, cx: &mut Ctx, most: usize) -> Result<Progress> {
        let words = &cx.config.search_words;
        let terms = |text: &str| Terms::of(words, text);
        let (wanted, names) = (terms(&self.words), terms(&names_and_numbers(&self.words)));
        let tells = |said: &Terms| said.covers(&wanted) || said.overlaps(&names);
        let (episodes, progress) = slice::episodes(cx, self.scope, self.next, most)?;
        let mut telling = Vec::new();
        for episode in &episodes {
            let said = terms(&Vec::from_iter(episode.texts()).join("\n"));
            let is_earlier = episode.id < EpisodeId::first_at(self.since) && !self.has_found_any;
            let echoes =
                !episode.speaker.is_human() && said.0.iter().any(|it| self.new_words.contains(it));
            if tells(&said) || echoes && !is_earlier {
                telling.push(episode.id);
                self.has_found_any = true;
            } else if is_earlier {
                self.new_words.retain(|term| !said.0.contains(term));
            }
            self.next = episode.id.next();
        }
        // A summary may name what its own talk only hinted at.
        let within = episodes.first().map_or(self.next, |it| it.id)..self.next;
        let mut summaries =
            cx.store.scan_within::<Summary>(self.scope, within).collect::<Result<Vec<_>>>()?;
        summaries.retain(|it| {
            let said = terms(&it.text);
            tells(&said) || said.0.iter().any(|it| self.new_words.contains(it))
        });
        forgetting::remove(cx, &summaries);
        let telling = forgetting::with_replies(cx, self.scope, &telling)?;
        forgetting::withhold(cx, self.scope, &telling, |text| tells(&terms(text)))?;
        Ok(progress)
    }
}

/// The words of an item that give it away even alone.
fn names_and_numbers(text: &str) -> String {
    let is_number = |word: &str| word.chars().filter(char::is_ascii_digit).count() >= 3;
    let words = text.split_whitespace().enumerate();
    let telling = words.filter(|&(place, word)| {
        is_number(word) || place > 0 && word.starts_with(char::is_uppercase)
    });
    Vec::from_iter(telling.map(|(_, word)| word)).join(" ")
}
