//! An episode's embedding, at one byte a dimension.

use std::{iter::zip, ops::Range};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use wide::{i8x16, i16x16, i32x8};

use super::{EpisodeId, Scope};
use crate::{
    chat::{BYTES_A_TOKEN, Bill, PersonId},
    store::record,
};

/// One for each text of a call, in their order.
#[derive(Clone, Debug, Default)]
pub struct Embeddings {
    pub vectors: Vec<Embedding>,
    pub bill: Bill,
}

impl Embeddings {
    pub fn uncounted(vectors: Vec<Embedding>, texts: &[String]) -> Self {
        let tokens = texts.iter().map(|text| text.len().div_ceil(BYTES_A_TOKEN)).sum();
        Self { vectors, bill: Bill::estimated(tokens, 0) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Embedding {
    values: Box<[i8]>,
    length: f32,
}

impl Embedding {
    pub fn quantise(values: &[f32]) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
        Self::of(values.iter().map(|value| (value / largest * 127.0).round() as i8).collect())
    }

    /// Divided by [`Embedding::length`], they are a unit vector.
    pub fn values(&self) -> &[i8] {
        &self.values
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    fn of(values: Box<[i8]>) -> Self {
        let length = values.iter().map(|&value| f32::from(value).powi(2)).sum::<f32>().sqrt();
        Self { values, length: length.max(1.0) }
    }
}

/// Many embeddings end to end, so that a search reads them in one sweep through memory.
#[derive(Default)]
pub struct EmbeddingTable {
    values: Vec<i8>,
    /// Where each lies in `values`, and its length.
    rows: Vec<(Range<usize>, f32)>,
}

impl EmbeddingTable {
    /// Returns its row.
    pub fn push(&mut self, embedding: &Embedding) -> u32 {
        let start = self.values.len();
        self.values.extend(&embedding.values);
        self.rows.push((start..self.values.len(), embedding.length));
        self.rows.len() as u32 - 1
    }

    /// One for each row.
    pub fn cosines(&self, query: &Embedding) -> Vec<f32> {
        let cosine = |(span, length): &(Range<usize>, f32)| {
            dot(&self.values[span.clone()], &query.values) as f32 / (length * query.length)
        };
        self.rows.iter().map(cosine).collect()
    }

    pub fn bytes(&self) -> usize {
        self.values.len() + size_of_val(&self.rows[..])
    }
}

/// The release is built for size, so the compiler would not use vector instructions by itself.
fn dot(a: &[i8], b: &[i8]) -> i32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = i32x8::ZERO;
    for (a, b) in zip(a, b) {
        sums += i16x16::from(i8x16::from_array(*a)).dot(i16x16::from(i8x16::from_array(*b)));
    }
    let rest = zip(a_rest, b_rest).map(|(&a, &b)| i32::from(a) * i32::from(b));
    sums.reduce_add() + rest.sum::<i32>()
}

impl TryFrom<String> for Embedding {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self::of(BASE64_STANDARD.decode(text)?.into_iter().map(u8::cast_signed).collect()))
    }
}

impl From<Embedding> for String {
    fn from(embedding: Embedding) -> Self {
        let bytes: Vec<_> = embedding.values.iter().map(|value| value.cast_unsigned()).collect();
        BASE64_STANDARD.encode(bytes)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vector {
    pub scope: Scope,
    pub episode: EpisodeId,
    pub person: Option<PersonId>,
    /// Vectors of two models cannot be compared.
    pub model: String,
    pub embedding: Embedding,
}

record! {
    Vector as "vector",
    key: (Scope, EpisodeId) = |it| (it.scope, it.episode),
    about: |it| it.person
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cosines_survive_quantising_and_storing() {
        let wave = |phase: f32| {
            let angles = (0..50).map(|step| step as f32 / 50.0 * std::f32::consts::TAU);
            Embedding::quantise(&Vec::from_iter(angles.map(|angle| (angle + phase).sin())))
        };
        let (mut table, phases) = (EmbeddingTable::default(), [0.0, 1.0, 3.0]);
        for phase in phases {
            table.push(&String::from(wave(phase)).try_into().unwrap());
        }
        let cosines = table.cosines(&wave(0.0));
        assert!((0..3).all(|row| (cosines[row] - phases[row].cos()).abs() < 0.01), "{cosines:?}");
    }
}
