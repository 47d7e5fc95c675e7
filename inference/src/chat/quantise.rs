//! Turns a folder of safetensors into one GGUF file of a third the size, with llama.cpp's `Q4_K_M` mix.

use std::{
    io::{BufWriter, Seek, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use candle_core::quantized::{
    GgmlDType, QTensor,
    gguf_file::{self, Value},
};
use serde::Deserialize;

use super::{
    math::{in_parallel, linear::Matrix},
    template::{TEMPLATE_KEY, token_key},
    vocabulary::TOKENIZER_KEY,
};
use crate::weights::{Weights, read_json, read_text, read_tokenizer};

/// The hub's name for each matrix of a layer, and GGUF's.
const LAYER: [(&str, &str); 9] = [
    ("input_layernorm", "attn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("post_attention_layernorm", "ffn_norm"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];

#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    num_hidden_layers: u32,
    hidden_size: u32,
    intermediate_size: u32,
    num_attention_heads: u32,
    num_key_value_heads: Option<u32>,
    head_dim: Option<u32>,
    max_position_embeddings: u32,
    rms_norm_eps: f32,
    rope_theta: Option<f32>,
    rope_scaling: Option<serde_json::Value>,
    /// Newer files have both of the above in here.
    #[serde(default)]
    rope_parameters: serde_json::Value,
    #[serde(default)]
    attention_bias: bool,
    #[serde(default)]
    mlp_bias: bool,
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        let config: Self = read_json(folder, "config.json")?;
        let is_scaled = config.rope_scaling.is_some()
            || config.rope_parameters["rope_type"].as_str().is_some_and(|it| it != "default");
        ensure!(
            !is_scaled && !config.attention_bias && !config.mlp_bias,
            "a {} model with biases or scaled positions is not supported",
            config.model_type
        );
        ensure!(
            config.head_size() > 0 && config.head_size().is_multiple_of(2),
            "its layers have sizes that are not supported"
        );
        Ok(config)
    }

    fn head_size(&self) -> u32 {
        self.head_dim.unwrap_or(self.hidden_size / self.num_attention_heads.max(1))
    }
}

/// `on_progress` is told the share that is done.
pub fn quantise(folder: &Path, file: impl Write + Seek, on_progress: impl Fn(f64)) -> Result<()> {
    let (config, weights) = (Config::read(folder)?, Weights::open(folder)?);
    let metadata = metadata(folder, &config)?;
    let layers = config.num_hidden_layers;
    let mut names = vec![
        ("model.embed_tokens".to_owned(), "token_embd".to_owned(), true),
        ("model.norm".into(), "output_norm".into(), true),
    ];
    if weights.shape("lm_head.weight").is_some() {
        names.push(("lm_head".into(), "output".into(), true));
    }
    for layer in 0..layers.min(super::decoder::MOST_LAYERS as u32) {
        let is_delicate =
            layer < layers / 8 || layer >= 7 * layers / 8 || (layer - layers / 8) % 3 == 2;
        names.extend(LAYER.map(|(theirs, ours)| {
            let is_fine = is_delicate && matches!(ours, "attn_v" | "ffn_down");
            (format!("model.layers.{layer}.{theirs}"), format!("blk.{layer}.{ours}"), is_fine)
        }));
    }
    let mut tensors = Vec::new();
    for (theirs, ours, is_fine) in &names {
        tensors.push((
            format!("{ours}.weight"),
            tensor(&weights, &format!("{theirs}.weight"), &config, *is_fine)?,
        ));
        on_progress(tensors.len() as f64 / names.len() as f64);
    }
    let mut file = BufWriter::new(file);
    let metadata = Vec::from_iter(metadata.iter().map(|(key, value)| (key.as_str(), value)));
    gguf_file::write(
        &mut file,
        &metadata,
        &Vec::from_iter(tensors.iter().map(|(name, it)| (name.as_str(), it))),
    )?;
    Ok(file.flush()?)
}

fn tensor(weights: &Weights, name: &str, config: &Config, is_fine: bool) -> Result<QTensor> {
    let (rows, columns) =
        match *weights.shape(name).with_context(|| format!("the weights lack {name}"))? {
            [rows, columns] => (rows, columns),
            _ => return Ok(QTensor::quantize(&weights.whole(name)?, GgmlDType::F32)?),
        };
    let dtype = match columns % 256 {
        0 if is_fine => GgmlDType::Q6K,
        0 => GgmlDType::Q4K,
        _ => GgmlDType::Q8_0,
    };
    let head = config.head_size() as usize;
    let is_rotated = name.contains("q_proj") || name.contains("k_proj");
    let quantised = |first: usize| {
        let mut floats = weights.rows(name, first..rows.min(first + head))?;
        if is_rotated {
            // The hub pairs each dimension of a head with that half a head on, and GGUF with the next.
            floats = floats
                .reshape((2, head / 2, columns))?
                .transpose(0, 1)?
                .reshape((head, columns))?;
        }
        anyhow::Ok(QTensor::quantize(&floats, dtype)?.data()?.into_owned())
    };
    let mut pieces = Vec::from_iter((0..rows).step_by(head).map(|first| (first, Ok(Vec::new()))));
    in_parallel(pieces.iter_mut(), |(first, piece)| *piece = quantised(*first));
    let bytes = pieces.into_iter().map(|(_, piece)| piece).collect::<Result<Vec<_>>>()?.concat();
    Matrix { dtype, rows, columns, bytes }.into_tensor()
}

fn metadata(folder: &Path, config: &Config) -> Result<Vec<(String, Value)>> {
    let base =
        config.rope_theta.or(config.rope_parameters["rope_theta"].as_f64().map(|it| it as f32));
    let sizes = [
        ("block_count", Value::U32(config.num_hidden_layers)),
        ("context_length", Value::U32(config.max_position_embeddings)),
        ("embedding_length", Value::U32(config.hidden_size)),
        ("feed_forward_length", Value::U32(config.intermediate_size)),
        ("attention.head_count", Value::U32(config.num_attention_heads)),
        (
            "attention.head_count_kv",
            Value::U32(config.num_key_value_heads.unwrap_or(config.num_attention_heads)),
        ),
        ("attention.key_length", Value::U32(config.head_size())),
        ("attention.layer_norm_rms_epsilon", Value::F32(config.rms_norm_eps)),
        ("rope.freq_base", Value::F32(base.unwrap_or(10_000.0))),
    ];
    let about_tokens: serde_json::Value = read_json(folder, "tokenizer_config.json")?;
    let spelt = |name: &str| {
        let token = &about_tokens[format!("{name}_token")];
        token.as_str().or(token["content"].as_str()).unwrap_or_default().to_owned()
    };
    let template =
        match (read_text(folder, "chat_template.jinja"), about_tokens["chat_template"].as_str()) {
            (Ok(template), _) => template,
            (_, Some(template)) => template.to_owned(),
            _ => bail!("it has no chat template, so it is no chat model"),
        };
    let ending = read_tokenizer(folder)?
        .token_to_id(&spelt("eos"))
        .context("it names no token that ends a turn")?;
    let rest = [
        ("general.architecture".to_owned(), Value::String(config.model_type.clone())),
        ("tokenizer.ggml.eos_token_id".to_owned(), Value::U32(ending)),
        (TOKENIZER_KEY.to_owned(), Value::String(read_text(folder, "tokenizer.json")?)),
        (TEMPLATE_KEY.to_owned(), Value::String(template)),
        (token_key("bos"), Value::String(spelt("bos"))),
        (token_key("eos"), Value::String(spelt("eos"))),
    ];
    Ok(sizes
        .into_iter()
        .map(|(key, value)| (format!("{}.{key}", config.model_type), value))
        .chain(rest)
        .collect())
}
