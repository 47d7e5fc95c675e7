//! A transformer of Llama's build: tokens in, and the odds of the next one out.
//!
//! candle's ready-made ones hold a single conversation, in floats, and cannot take a token back.

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use super::{
    Token,
    context::Context,
    gguf::{Gguf, floats},
    math::{
        add,
        attention::{Heads, Page, SIDE},
        in_parallel,
        linear::Linear,
        rms_norm, swiglu,
    },
};
use crate::{library::check_family, protocol::Role, worker::Interruption};

const EMBEDDINGS: &str = "token_embd.weight";
pub const MOST_LAYERS: usize = 256;

pub struct Decoder {
    /// A token's embedding is read from it when it is needed.
    file: Gguf,
    pub shape: Shape,
    layers: Vec<Layer>,
    last_norm: Vec<f32>,
    output: Linear,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub vocabulary: usize,
    pub longest_window: usize,
    layers: usize,
    width: usize,
    inner_width: usize,
    heads: Heads,
    epsilon: f32,
    rotation_base: f32,
    /// SmolLM3 gives every fourth layer no positions.
    skips_rotations: bool,
}

struct Layer {
    attention_norm: Vec<f32>,
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    inner_norm: Vec<f32>,
    gate: Linear,
    up: Linear,
    down: Linear,
}

impl Shape {
    pub fn of(file: &Gguf) -> Result<Self> {
        let family = file.text("general.architecture")?;
        check_family(Role::Chat, family)?;
        let is_plain = |name: &String| !name.ends_with(".bias") && !name.starts_with("rope_");
        let is_scaled =
            file.text(&format!("{family}.rope.scaling.type")).is_ok_and(|it| it != "none");
        ensure!(
            file.content.tensor_infos.keys().all(is_plain) && !is_scaled,
            "a {family} model with biases or scaled positions is not supported"
        );
        let number = |key: &str| file.number(&format!("{family}.{key}"));
        let float = |key: &str| anyhow::Ok(file.value(&format!("{family}.{key}"))?.to_f32()?);
        let (width, queries) = (number("embedding_length")?, number("attention.head_count")?);
        let heads = Heads {
            queries,
            keys: number("attention.head_count_kv").unwrap_or(queries),
            size: number("attention.key_length").unwrap_or(width / queries.max(1)),
        };
        let (layers, inner_width) = (number("block_count")?, number("feed_forward_length")?);
        ensure!(
            [heads.size, width, inner_width].iter().all(|it| *it > 0 && it.is_multiple_of(SIDE))
                && queries > 0
                && queries.is_multiple_of(heads.keys)
                && (1..=MOST_LAYERS).contains(&layers),
            "its layers have sizes that are not supported"
        );
        Ok(Self {
            vocabulary: file.shape(EMBEDDINGS).map_or(0, |(rows, _)| rows),
            longest_window: number("context_length")?,
            layers,
            width,
            inner_width,
            heads,
            epsilon: float("attention.layer_norm_rms_epsilon")?,
            rotation_base: float("rope.freq_base").unwrap_or(10_000.0),
            skips_rotations: family == "smollm3",
        })
    }

    pub fn page(&self) -> Page {
        self.heads.page(self.layers)
    }

    /// For each token and each pair of a head's dimensions, the sine and cosine of its angle.
    fn angles(&self, first: usize, tokens: usize) -> Vec<(f32, f32)> {
        let pairs = self.heads.size / 2;
        let speeds = Vec::from_iter(
            (0..pairs).map(|it| self.rotation_base.powf(-(it as f32) / pairs as f32)),
        );
        let of =
            |position: usize| speeds.iter().map(move |speed| (position as f32 * speed).sin_cos());
        Vec::from_iter((first..first + tokens).flat_map(of))
    }

    fn rotate(&self, heads: &mut [f32], heads_a_token: usize, angles: &[(f32, f32)]) {
        let size = self.heads.size;
        for (index, head) in heads.chunks_exact_mut(size).enumerate() {
            let angles = &angles[index / heads_a_token * size / 2..];
            for ([x, y], (sin, cos)) in head.as_chunks_mut().0.iter_mut().zip(angles) {
                (*x, *y) = (*x * cos - *y * sin, *x * sin + *y * cos);
            }
        }
    }
}

impl Layer {
    fn load(file: &Gguf, shape: &Shape, index: usize) -> Result<Self> {
        let &Shape { width, inner_width, heads, .. } = shape;
        let matrix =
            |name, rows, columns| file.matrix(&format!("blk.{index}.{name}.weight"), rows, columns);
        let linear = |name, rows, columns| Linear::new(matrix(name, rows, columns)?);
        Ok(Self {
            attention_norm: floats(matrix("attn_norm", 1, width)?)?,
            query: linear("attn_q", heads.queries * heads.size, width)?,
            key: linear("attn_k", heads.keys * heads.size, width)?,
            value: linear("attn_v", heads.keys * heads.size, width)?,
            mix: linear("attn_output", width, heads.queries * heads.size)?,
            inner_norm: floats(matrix("ffn_norm", 1, width)?)?,
            gate: linear("ffn_gate", inner_width, width)?,
            up: linear("ffn_up", inner_width, width)?,
            down: linear("ffn_down", width, inner_width)?,
        })
    }
}

impl Decoder {
    pub fn load(mut file: Gguf) -> Result<Self> {
        let shape = Shape::of(&file)?;
        file.content.metadata.clear();
        let output =
            Some("output.weight").filter(|it| file.shape(it).is_some()).unwrap_or(EMBEDDINGS);
        let output = Linear::new(file.matrix(output, shape.vocabulary, shape.width)?)?;
        ensure!(
            file.shape(EMBEDDINGS) == Some((shape.vocabulary, shape.width)),
            "{EMBEDDINGS} is of another shape"
        );
        let last_norm = floats(file.matrix("output_norm.weight", 1, shape.width)?)?;
        let loaded = Mutex::new(Vec::new());
        in_parallel(0..shape.layers, |index| {
            let layer = Layer::load(&file, &shape, index);
            loaded.lock().push((index, layer));
        });
        let mut loaded = loaded.into_inner();
        loaded.sort_by_key(|(index, _)| *index);
        let layers = loaded.into_iter().map(|(_, layer)| layer).collect::<Result<_>>()?;
        Ok(Self { file, shape, layers, last_norm, output })
    }

    /// Adds the tokens to the context, unless it is interrupted. Returns a row of logits for each
    /// of the last `wanted`.
    pub fn read(
        &self,
        context: &mut Context,
        tokens: &[Token],
        wanted: usize,
        interruption: &Interruption,
    ) -> Result<Vec<f32>> {
        let (Shape { heads, epsilon, width, .. }, first) = (self.shape, context.tokens.len());
        context.pages.resize_with((first + tokens.len()).div_ceil(SIDE), || self.shape.page());
        let angles = self.shape.angles(first, tokens.len());
        let mut states = Vec::new();
        for &token in tokens {
            states.extend(floats(self.file.rows(EMBEDDINGS, token as usize..token as usize + 1)?)?);
        }
        for (index, layer) in self.layers.iter().enumerate() {
            interruption.check()?;
            let normed = rms_norm(&states, &layer.attention_norm, epsilon);
            let (mut queries, mut keys) = (layer.query.apply(&normed)?, layer.key.apply(&normed)?);
            if !(self.shape.skips_rotations && index % 4 == 3) {
                self.shape.rotate(&mut queries, heads.queries, &angles);
                self.shape.rotate(&mut keys, heads.keys, &angles);
            }
            heads.keep(&mut context.pages, index, first, &keys, &layer.value.apply(&normed)?);
            add(
                &mut states,
                &layer.mix.apply(&heads.attend(&context.pages, index, first, &queries))?,
            );

            let normed = rms_norm(&states, &layer.inner_norm, epsilon);
            let (mut gates, values) = (layer.gate.apply(&normed)?, layer.up.apply(&normed)?);
            let inner = self.shape.inner_width;
            in_parallel(gates.chunks_mut(inner).zip(values.chunks(inner)), |(gates, values)| {
                swiglu(gates, values)
            });
            add(&mut states, &layer.down.apply(&gates)?);
        }
        context.tokens.extend(tokens);
        match wanted {
            0 => Ok(Vec::new()),
            _ => self.output.apply(&rms_norm(
                &states[states.len() - wanted * width..],
                &self.last_norm,
                epsilon,
            )),
        }
    }
}
