//! Speech to text, with Whisper.

mod opus;
mod spectrum;

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result};
use candle_core::{Device, IndexOp, Tensor};
use candle_transformers::models::whisper::{
    Config, N_FRAMES, NO_SPEECH_THRESHOLD, NO_SPEECH_TOKENS, SAMPLE_RATE, audio, model::Whisper,
};
use serde::Deserialize;
use tokenizers::Tokenizer;

use crate::{
    weights::{Weights, read_json, read_tokenizer},
    worker::Interruption,
};

/// Nobody speaks faster. A model that repeats itself is stopped here.
const MOST_TOKENS_A_SECOND: usize = 8;

pub struct Transcriber {
    model: Whisper,
    tokenizer: Tokenizer,
    tokens: Tokens,
    filters: Vec<f32>,
}

#[derive(Deserialize)]
struct Tokens {
    decoder_start_token_id: u32,
    no_timestamps_token_id: u32,
    /// All that spell text come before it.
    eos_token_id: u32,
    /// A model of English alone has neither of these.
    #[serde(default)]
    lang_to_id: HashMap<String, u32>,
    #[serde(default)]
    task_to_id: HashMap<String, u32>,
    #[serde(default)]
    suppress_tokens: Vec<u32>,
}

impl Transcriber {
    pub fn load(folder: &Path) -> Result<Self> {
        let config: Config = read_json(folder, "config.json")?;
        Ok(Self {
            filters: spectrum::mel_filters(config.num_mel_bins),
            model: Whisper::load(&Weights::open(folder)?.into_builder(), config)?,
            tokenizer: read_tokenizer(folder)?,
            tokens: read_json(folder, "generation_config.json")?,
        })
    }

    /// Empty if nothing is said.
    pub fn transcribe(&mut self, file: &[u8], interruption: &Interruption) -> Result<String> {
        let mut text = String::new();
        for stretch in spectrum::stretches(&opus::samples(file)?) {
            let tokens = self.hear(stretch, interruption)?;
            text += &self.tokenizer.decode(&tokens, true).map_err(anyhow::Error::from_boxed)?;
        }
        Ok(text.trim().to_owned())
    }

    fn hear(&mut self, samples: &[f32], interruption: &Interruption) -> Result<Vec<u32>> {
        let mut padded = samples.to_vec();
        padded.resize(candle_transformers::models::whisper::N_SAMPLES, 0.0);
        let (mel, bands) = (
            audio::pcm_to_mel(&self.model.config, &padded, &self.filters),
            self.model.config.num_mel_bins,
        );
        let mel = Tensor::from_slice(&mel, (1, bands, mel.len() / bands), &Device::Cpu)?
            .narrow(2, 0, N_FRAMES)?;
        let sound = self.model.encoder.forward(&mel, true)?;
        self.model.reset_kv_cache();

        let mut tokens = vec![self.tokens.decoder_start_token_id];
        let first = self.logits(&tokens, &sound)?;
        if self.is_no_speech(&first) {
            return Ok(Vec::new());
        }
        tokens.extend(likeliest(&first, self.tokens.lang_to_id.values().copied()));
        tokens.extend(self.tokens.task_to_id.get("transcribe"));
        tokens.push(self.tokens.no_timestamps_token_id);
        let most = (samples.len() / SAMPLE_RATE + 2) * MOST_TOKENS_A_SECOND;
        while tokens.len() < most.min(self.model.config.max_target_positions) {
            interruption.check()?;
            let mut logits = self.logits(&tokens, &sound)?;
            for &token in &self.tokens.suppress_tokens {
                logits.get_mut(token as usize).into_iter().for_each(|it| *it = f32::MIN);
            }
            match likeliest(&logits, 0..=self.tokens.eos_token_id)
                .context("it has no vocabulary")?
            {
                token if token == self.tokens.eos_token_id => break,
                token => tokens.push(token),
            }
        }
        Ok(tokens)
    }

    fn logits(&mut self, tokens: &[u32], sound: &Tensor) -> Result<Vec<f32>> {
        let states = self.model.decoder.forward(
            &Tensor::new(tokens, &Device::Cpu)?.unsqueeze(0)?,
            sound,
            false,
        )?;
        Ok(self
            .model
            .decoder
            .final_linear(&states.i((.., tokens.len() - 1..))?)?
            .flatten_all()?
            .to_vec1()?)
    }

    fn is_no_speech(&self, first: &[f32]) -> bool {
        let token = NO_SPEECH_TOKENS.iter().find_map(|it| self.tokenizer.token_to_id(it));
        token.and_then(|it| first.get(it as usize)).is_some_and(|own| {
            first.iter().map(|other| f64::from(other - own).exp()).sum::<f64>().recip()
                > NO_SPEECH_THRESHOLD
        })
    }
}

fn likeliest(logits: &[f32], among: impl Iterator<Item = u32>) -> Option<u32> {
    let known = among.filter_map(|token| Some((logits.get(token as usize)?, token)));
    known.max_by(|a, b| a.0.total_cmp(b.0)).map(|(_, token)| token)
}
