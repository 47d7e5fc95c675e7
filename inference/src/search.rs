//! The models behind a search: one that turns a text into a vector, and one that judges how well a
//! text answers a query.

use std::{cmp::Reverse, collections::BTreeMap, iter, path::Path};

use anyhow::Result;
use candle_core::{Device, IndexOp, Module, Tensor};
use candle_nn::{Linear, VarBuilder, linear};
use candle_transformers::models::bert::{BertModel, Config};
use rayon::prelude::*;
use serde_json::Value;
use tokenizers::{EncodeInput, Encoding, Tokenizer, TruncationParams};

use crate::{
    protocol::Purpose,
    weights::{Weights, read_json, read_json_or_default, read_tokenizer},
    worker::Interruption,
};

/// Time grows faster than length, and a message says what it is about early on.
const MOST_TOKENS: usize = 256;
const MOST_BYTES: usize = 16 * MOST_TOKENS;
const BATCH: usize = 4;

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

    /// `digest` gets each text as a row for each token. Texts of like length are read together,
    /// a batch to a thread, since each pass lays the weights out anew.
    fn read<T: Send>(
        &self,
        texts: Vec<EncodeInput>,
        interruption: &Interruption,
        digest: impl Fn(Tensor) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let encodings =
            self.tokenizer.encode_batch_fast(texts, true).map_err(anyhow::Error::from_boxed)?;
        let mut by_length = Vec::from_iter(encodings.iter().enumerate());
        by_length.sort_by_key(|(_, it)| Reverse(it.len()));
        let read = |batch: &[(usize, &Encoding)]| {
            interruption.check()?;
            let longest = batch[0].1.len();
            let padded = |part: fn(&Encoding) -> &[u32]| {
                let rows = batch.iter().flat_map(|(_, it)| {
                    part(it).iter().copied().chain(iter::repeat(0)).take(longest)
                });
                Tensor::from_iter(rows, &Device::Cpu)?.reshape((batch.len(), longest))
            };
            let mask = padded(Encoding::get_attention_mask)?;
            let rows = self.model.forward(
                &padded(Encoding::get_ids)?,
                &padded(Encoding::get_type_ids)?,
                Some(&mask),
            )?;
            let of_each = batch
                .iter()
                .enumerate()
                .map(|(row, (at, it))| Ok((*at, digest(rows.i((row, ..it.len()))?)?)));
            of_each.collect::<Result<Vec<_>>>()
        };
        let batches = by_length.par_chunks(BATCH).map(read).collect::<Result<Vec<_>>>()?;
        Ok(BTreeMap::from_iter(batches.into_iter().flatten()).into_values().collect())
    }
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOST_BYTES)]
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
        let texts = texts.iter().map(|text| format!("{prefix}{}", start_of(text)).into());
        self.encoder.read(texts.collect(), interruption, |tokens| {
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
        let pairs = texts.iter().map(|text| (start_of(query), start_of(text)).into());
        self.encoder.read(pairs.collect(), interruption, |tokens| {
            let pooled = self.pooler.forward(&tokens.i(..1)?)?.tanh()?;
            Ok(self.classifier.forward(&pooled)?.i((0, 0))?.to_scalar()?)
        })
    }
}
