//! The chat model: a conversation in, and its next turn out.

mod context;
mod decoder;
mod gguf;
mod grammar;
mod math;
pub mod quantise;
mod sampling;
mod template;
mod vocabulary;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use self::{
    context::{Context, Contexts},
    decoder::{Decoder, Shape},
    gguf::Gguf,
    grammar::Grammar,
    template::Template,
    vocabulary::Vocabulary,
};
use crate::{
    library::Files,
    protocol::{Message, Writing, Written},
    worker::Interruption,
};

type Token = u32;

/// The tokens of a prompt that are read in one pass.
const BATCH: usize = 64;
/// What stays cached beside a full window: the reading, and some other chats.
const SPARE_TOKENS: usize = 4096;
const SHORTEST_ANSWER: usize = 32;
/// No tokenizer packs more into a token, on average, so a longer prompt is refused unread.
const MOST_BYTES_A_TOKEN: usize = 32;
/// The number changes with the layout of a page, or the arithmetic that fills it.
pub const PREFIX_FILE: &str = "prefix-1";

#[derive(Debug, thiserror::Error)]
#[error("the prompt does not fit the built-in model's window of {0} tokens")]
pub struct TooLong(usize);

pub struct ChatModel {
    decoder: Decoder,
    vocabulary: Vocabulary,
    template: Template,
    contexts: Contexts,
    window: usize,
    prefix_file: PathBuf,
}

/// Whether the file is a model that can be run, as far as its header shows.
pub fn check(path: &Path) -> Result<()> {
    let mut file = Gguf::open(path)?;
    Shape::of(&file).and(Template::of(&file)).and(Vocabulary::of(&mut file)).map(drop)
}

impl ChatModel {
    pub fn load(files: &Files, window: usize) -> Result<Self> {
        let mut file = Gguf::open(&files.model)?;
        let window = window.min(Shape::of(&file)?.longest_window);
        let (template, vocabulary) = (Template::of(&file)?, Vocabulary::of(&mut file)?);
        let (decoder, prefix_file) = (Decoder::load(file)?, files.scratch.join(PREFIX_FILE));
        let contexts = Contexts::new(window + SPARE_TOKENS);
        Ok(Self { decoder, vocabulary, template, contexts, window, prefix_file })
    }

    pub fn write(
        &mut self,
        writing: &Writing,
        interruption: &Interruption,
        on_piece: impl Fn(&str) -> Result<()>,
    ) -> Result<Written> {
        let bytes: usize = writing.messages.iter().map(|it| it.content.len()).sum();
        ensure!(bytes <= self.window * MOST_BYTES_A_TOKEN, TooLong(self.window));
        let prompt = self.encode(&writing.messages, true)?;
        ensure!(prompt.len() + SHORTEST_ANSWER <= self.window, TooLong(self.window));
        let most_tokens = writing.most_tokens.min(self.window - prompt.len());
        // The last token is always read, for its logits.
        let (_, known) = prompt.split_last().context("the prompt is empty")?;
        if writing.has_public_prefix && self.contexts.longest_shared(known) < known.len() / 2 {
            let saved = Context::load(&self.prefix_file, self.window, &self.decoder.shape.page());
            self.contexts
                .keep(saved.ok().filter(|it| known.starts_with(&it.tokens)).unwrap_or_default());
        }
        let mut context = self.contexts.take(known, prompt.len() + most_tokens);
        let cached_tokens = context.tokens.len();
        let answer =
            self.read_prompt(&mut context, &prompt, writing, interruption).and_then(|()| {
                self.answer(&mut context, &prompt, writing, most_tokens, interruption, on_piece)
            });
        // Also after an interruption, so that the next try goes on from there.
        self.contexts.keep(context);
        answer.map(|written| Written { cached_tokens, ..written })
    }

    fn encode(&self, messages: &[Message], is_asking: bool) -> Result<Vec<Token>> {
        self.vocabulary
            .encode(&self.template.frame(messages, is_asking)?, |it| template::fill(it, messages))
    }

    /// All but its last batch, which is read together with the first guess.
    fn read_prompt(
        &self,
        context: &mut Context,
        prompt: &[Token],
        writing: &Writing,
        interruption: &Interruption,
    ) -> Result<()> {
        let mut read_until = |end: usize| {
            let unread = prompt.get(context.tokens.len()..end).unwrap_or_default();
            for batch in unread.chunks(BATCH) {
                self.decoder.read(context, batch, 0, interruption)?;
            }
            anyhow::Ok(!unread.is_empty())
        };
        if let (true, Some((_, public))) =
            (writing.has_public_prefix, writing.messages.split_last())
        {
            let public = self.encode(public, false)?;
            if prompt.len() > public.len()
                && prompt.starts_with(&public)
                && read_until(public.len())?
            {
                // In a folder that cannot be written to, it is only worked out again.
                let _unsaved = context.save(&self.prefix_file);
            }
        }
        while prompt.len() - context.tokens.len() > BATCH {
            self.decoder.read(
                context,
                &prompt[context.tokens.len()..][..BATCH],
                0,
                interruption,
            )?;
        }
        Ok(())
    }

    fn answer(
        &self,
        context: &mut Context,
        prompt: &[Token],
        writing: &Writing,
        most_tokens: usize,
        interruption: &Interruption,
        on_piece: impl Fn(&str) -> Result<()>,
    ) -> Result<Written> {
        let mut grammar = writing.schema.as_ref().map(Grammar::of).transpose()?;
        let (mut tokens, mut text, mut told, mut is_finished) =
            (prompt.to_vec(), Vec::new(), 0, false);
        let end = prompt.len() + most_tokens;
        while !is_finished && tokens.len() < end {
            let guess =
                if grammar.is_some() { sampling::guess(&tokens).to_vec() } else { Vec::new() };
            let unread = [&tokens[context.tokens.len()..], &guess].concat();
            let logits = self.decoder.read(context, &unread, guess.len() + 1, interruption)?;
            for (at, logits) in logits.chunks(self.decoder.shape.vocabulary).enumerate() {
                let is_allowed = |token| match (self.vocabulary.spelling(token), &grammar) {
                    ([], None) => self.vocabulary.is_ending(token),
                    (bytes, Some(grammar)) => !bytes.is_empty() && grammar.allows(bytes),
                    _ => true,
                };
                let token = sampling::pick(logits, writing.temperature, is_allowed)
                    .context("its weights are damaged")?;
                let bytes = self.vocabulary.spelling(token);
                let has_enough =
                    writing.enough_tokens.is_some_and(|it| tokens.len() - prompt.len() >= it);
                let bytes =
                    if has_enough && is_between_sentences(&text, bytes) { &[] } else { bytes };
                tokens.push(token);
                text.extend(bytes);
                grammar.iter_mut().for_each(|it| it.advance(bytes));
                is_finished =
                    bytes.is_empty() || grammar.as_ref().is_some_and(Grammar::is_complete);
                if is_finished || tokens.len() == end || guess.get(at) != Some(&token) {
                    break;
                }
            }
            context.truncate(tokens.len() - 1);
            if let (Ok(piece), None) = (str::from_utf8(&text[told..]), &grammar) {
                on_piece(piece)?;
                told = text.len();
            }
        }
        text.extend(grammar.iter_mut().flat_map(Grammar::close));
        Ok(Written {
            text: text.utf8_chunks().map(|it| it.valid()).collect(),
            is_cut_off: !is_finished,
            prompt_tokens: prompt.len(),
            cached_tokens: 0,
            answer_tokens: tokens.len() - prompt.len(),
        })
    }
}

/// A full stop after a number or a short word may belong to a list, a title or an initial. In code
/// there are no sentences.
fn is_between_sentences(text: &[u8], next: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let last_word = text.trim_end().rsplit(' ').next().unwrap_or_default();
    let has_gap = text.ends_with('\n') || next.first().is_some_and(u8::is_ascii_whitespace);
    let is_at_end = match last_word.strip_suffix('.') {
        Some(word) => {
            has_gap
                && !word.ends_with(char::is_numeric)
                && (word.len() > 3 || word.chars().all(char::is_lowercase))
        }
        None => {
            has_gap && last_word.ends_with(['!', '?']) || last_word.ends_with(['。', '！', '？'])
        }
    };
    is_at_end && !text.contains("```")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_that_has_said_enough_ends_only_where_a_sentence_does() {
        let ends = |text: &str| {
            text.split_once('|').map(|(a, b)| is_between_sentences(a.as_bytes(), b.as_bytes()))
        };
        for text in ["Poor you.| And", "Really?!| Well", "Do it.\n\n|Also", "太好了。|你"] {
            assert_eq!(ends(text), Some(true), "{text}");
        }
        for text in [
            "Ask Dr.| Lee",
            "First:\n1.| Boil",
            "See example.|com",
            "Well,| then",
            "```\nx = y!| z",
        ] {
            assert_eq!(ends(text), Some(false), "{text}");
        }
    }
}
