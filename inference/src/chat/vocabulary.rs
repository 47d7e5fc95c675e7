//! Text to tokens and back. Only a template can write a control token, and nobody's words can.

use std::collections::{HashMap, HashSet};

use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::{Result, anyhow, bail, ensure};
use candle_core::quantized::{gguf_file::Value, tokenizer::TokenizerFromGguf};
use tokenizers::{
    AddedVocabulary, Tokenizer,
    pre_tokenizers::{byte_level::ByteLevel, digits::Digits, sequence::Sequence},
};

use super::{Token, gguf::Gguf};

pub const TOKENIZER_KEY: &str = "tokenizer.huggingface.json";

pub struct Vocabulary {
    /// It knows no control token.
    plain: Tokenizer,
    controls: AhoCorasick,
    /// In the order of their patterns.
    control_tokens: Vec<Token>,
    /// Empty for a control token.
    spellings: Vec<Box<[u8]>>,
    endings: HashSet<Token>,
}

impl Vocabulary {
    pub fn of(file: &mut Gguf) -> Result<Self> {
        let mut plain = match file.text(TOKENIZER_KEY) {
            Ok(json) => json
                .parse()
                .map_err(|cause| anyhow!("its tokenizer is not as expected: {cause}"))?,
            Err(_) => in_llama_cpps_form(file)?,
        };
        let (control_tokens, names): (Vec<_>, Vec<_>) = plain
            .get_added_tokens_decoder()
            .into_iter()
            .map(|(token, it)| (token, it.content))
            .unzip();
        let controls =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(names)?;
        plain.with_added_vocabulary(AddedVocabulary::new()).with_padding(None);
        plain.with_truncation(None).map_err(anyhow::Error::from_boxed)?;
        let bytes = bytes_of_letters();
        let spelling = |token| {
            let letters = plain.id_to_token(token).filter(|_| !control_tokens.contains(&token));
            let spelt = letters
                .unwrap_or_default()
                .chars()
                .map(|it| bytes.get(&it).copied())
                .collect::<Option<_>>();
            spelt.ok_or_else(|| anyhow!("only a byte-level tokenizer is supported"))
        };
        let spellings =
            (0..plain.get_vocab_size(false) as Token).map(spelling).collect::<Result<_>>()?;
        let ending = |name| file.number(&format!("tokenizer.ggml.{name}_token_id")).ok();
        let endings =
            HashSet::from_iter(["eos", "eot"].into_iter().filter_map(ending).map(|it| it as Token));
        ensure!(!endings.is_empty(), "it names no token that ends a turn");
        Ok(Self { plain, controls, control_tokens, spellings, endings })
    }

    /// `fill` puts people's words into each stretch between the control tokens of `frame`.
    pub fn encode(&self, frame: &str, fill: impl Fn(&str) -> String) -> Result<Vec<Token>> {
        let (mut tokens, mut read) = (Vec::new(), 0);
        for control in self.controls.find_iter(frame).map(Some).chain([None]) {
            let stretch = fill(&frame[read..control.map_or(frame.len(), |it| it.start())]);
            tokens.extend(
                self.plain
                    .encode_fast(stretch, false)
                    .map_err(anyhow::Error::from_boxed)?
                    .get_ids(),
            );
            tokens.extend(control.map(|it| self.control_tokens[it.pattern()]));
            read = control.map_or(read, |it| it.end());
        }
        Ok(tokens)
    }

    /// It may end within a character.
    pub fn spelling(&self, token: Token) -> &[u8] {
        self.spellings.get(token as usize).map_or(&[], |it| it)
    }

    pub fn is_ending(&self, token: Token) -> bool {
        self.endings.contains(&token)
    }
}

/// The file only names its rule for splitting words. candle knows Llama 3's under another name,
/// and SmolLM2's not at all.
fn in_llama_cpps_form(file: &mut Gguf) -> Result<Tokenizer> {
    const RULE: &str = "tokenizer.ggml.pre";
    let own_rule = match file.text(RULE).unwrap_or("SentencePiece") {
        "llama3" | "llama-bpe" | "smaug-bpe" => None,
        "smollm" => Some(Sequence::new(vec![
            Digits::new(true).into(),
            ByteLevel::new(false, true, true).into(),
        ])),
        other => bail!("its tokenizer, {other}, is not supported"),
    };
    file.content.metadata.insert(RULE.to_owned(), Value::String("llama3".to_owned()));
    let mut tokenizer = Tokenizer::from_gguf(&file.content)?;
    if own_rule.is_some() {
        tokenizer.with_pre_tokenizer(own_rule);
    }
    Ok(tokenizer)
}

/// A byte-level vocabulary writes a visible byte as itself, and the others as the letters from U+0100 on.
fn bytes_of_letters() -> HashMap<char, u8> {
    let (visible, others): (Vec<u8>, Vec<u8>) =
        (0..=255).partition(|byte| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..=0xff));
    visible.into_iter().map(|byte| (byte.into(), byte)).chain(('\u{100}'..).zip(others)).collect()
}
