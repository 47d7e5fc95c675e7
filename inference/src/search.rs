//! The models behind a search: one that turns a text into a vector, and one that judges how well a
//! text answers a query.

use std::path::Path;

use anyhow::Result;
use candle_core::{Device, IndexOp, Module, Tensor};
use candle_nn::{Linear, VarBuilder, linear};
use candle_transformers::models::bert::{BertModel, Config};
use rayon::prelude::*;
use serde_json::Value;
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

use crate::{
    protocol::Purpose,
    weights::{Weights, read_json, read_json_or_default, read_tokenizer},
    worker::Interruption,
};

/// Time grows faster than length, and a message says what it is about early on.
const MOST_TOKENS: usize = 256;
const MOST_BYTES: usize = 16 * MOST_TOKENS;

struct Encoder {
    model: BertModel,
    tokenizer: Tokenizer,
}

impl Encoder {
    fn load(folder: &Path, weights: VarBuilder, config: &Config) -> Result<Self> {
        let trained_on: Value = read_json_or_default(folder, "sentence_bert_config.json")?;
        let trained_on =
            trained_on["max_seq_length"].as_u64().map_or(MOST_TOKENS, |it| it as usize);
        let max_length = MOST_TOKENS.min(trained_on).min(config.max_position_embeddings);
        let mut tokenizer = read_tokenizer(folder)?;
        let truncation = TruncationParams { max_length, ..TruncationParams::default() };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))
            .map_err(anyhow::Error::from_boxed)?;
        Ok(Self { model: BertModel::load(weights, config)?, tokenizer })
    }

    /// A row for each token.
    fn read<'a>(&self, text: impl Into<EncodeInput<'a>>) -> Result<Tensor> {
        let encoding = self.tokenizer.encode_fast(text, true).map_err(anyhow::Error::from_boxed)?;
        let batch = |ids: &[u32]| Tensor::new(ids, &Device::Cpu)?.unsqueeze(0);
        Ok(self
            .model
            .forward(&batch(encoding.get_ids())?, &batch(encoding.get_type_ids())?, None)?
            .i(0)?)
    }
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOST_BYTES)]
}

/// A text to a thread. They differ in length, so a batch would be mostly padding.
fn each<T: Send>(
    texts: &[String],
    interruption: &Interruption,
    work: impl Fn(&str) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    texts.par_iter().map(|text| interruption.check().and_then(|()| work(start_of(text)))).collect()
}

pub struct Embedder {
    encoder: Encoder,
    /// Else it takes the mean of all.
    takes_first_token: bool,
    query_prefix: String,
    passage_prefix: String,
}

impl Embedder {
    pub fn load(folder: &Path) -> Result<Self> {
        let config: Config = read_json(folder, "config.json")?;
        let pooling: Value = read_json_or_default(folder, "1_Pooling/config.json")?;
        let about: Value = read_json_or_default(folder, "config_sentence_transformers.json")?;
        let prefix = |names: &[&str]| {
            names
                .iter()
                .find_map(|&it| about["prompts"][it].as_str())
                .unwrap_or_default()
                .to_owned()
        };
        Ok(Self {
            encoder: Encoder::load(folder, Weights::open(folder)?.into_builder(), &config)?,
            takes_first_token: pooling["pooling_mode_cls_token"] == true,
            query_prefix: prefix(&["query"]),
            passage_prefix: prefix(&["document", "passage"]),
        })
    }

    pub fn embed(
        &self,
        texts: &[String],
        purpose: Purpose,
        interruption: &Interruption,
    ) -> Result<Vec<Vec<f32>>> {
        let prefix = match purpose {
            Purpose::Query => &self.query_prefix,
            Purpose::Passage => &self.passage_prefix,
        };
        each(texts, interruption, |text| {
            let tokens = self.encoder.read(format!("{prefix}{text}"))?;
            Ok(if self.takes_first_token { tokens.i(0)? } else { tokens.mean(0)? }.to_vec1()?)
        })
    }
}

pub struct Reranker {
    encoder: Encoder,
    pooler: Linear,
    classifier: Linear,
}

impl Reranker {
    pub fn load(folder: &Path) -> Result<Self> {
        let config: Config = read_json(folder, "config.json")?;
        let (weights, width) = (Weights::open(folder)?.into_builder(), config.hidden_size);
        Ok(Self {
            pooler: linear(width, width, weights.pp("bert.pooler.dense"))?,
            classifier: linear(width, 1, weights.pp("classifier"))?,
            encoder: Encoder::load(folder, weights.pp("bert"), &config)?,
        })
    }

    pub fn score(
        &self,
        query: &str,
        texts: &[String],
        interruption: &Interruption,
    ) -> Result<Vec<f32>> {
        each(texts, interruption, |text| {
            let pooled = self
                .pooler
                .forward(&self.encoder.read((start_of(query), text))?.i(..1)?)?
                .tanh()?;
            Ok(self.classifier.forward(&pooled)?.i((0, 0))?.to_scalar()?)
        })
    }
}
