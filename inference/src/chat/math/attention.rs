//! Attention over the keys and values of earlier tokens, which are kept as bfloat16.

use fearless_simd::{Level, dispatch, f32x8, prelude::*, u32x8};
use half::bf16;

use super::{exp, in_parallel};

/// The side of a [`Square`]: so many tokens, by so many of a head's dimensions.
pub const SIDE: usize = 16;
/// Query heads that share their keys are worked together, so that each key is loaded once.
const TOGETHER: usize = 4;

/// A word holds number `n` of its line in the low half and `n + 8` in the high one, so that one
/// shift and one mask make floats of a line.
pub type Square = [[u32; SIDE / 2]; SIDE];

/// The keys and values of [`SIDE`] tokens in every layer. A line of keys is one dimension of all
/// these tokens, and a line of values is one token.
pub type Page = Vec<Square>;

#[derive(Clone, Copy)]
pub struct Heads {
    pub queries: usize,
    pub keys: usize,
    pub size: usize,
}

impl Heads {
    pub fn page(self, layers: usize) -> Page {
        vec![Square::default(); self.start(layers, 0)]
    }

    fn squares(self) -> usize {
        self.size / SIDE
    }

    /// Where a head's keys begin in a page. Its values follow them.
    fn start(self, layer: usize, head: usize) -> usize {
        (layer * self.keys + head) * 2 * self.squares()
    }

    /// The keys and values are those of the tokens from position `first` on.
    pub fn keep(
        self,
        pages: &mut [Page],
        layer: usize,
        first: usize,
        keys: &[f32],
        values: &[f32],
    ) {
        let heads = keys.chunks_exact(self.size).zip(values.chunks_exact(self.size));
        for (index, (key, value)) in heads.enumerate() {
            let position = first + index / self.keys;
            let squares = &mut pages[position / SIDE][self.start(layer, index % self.keys)..];
            let (of_keys, of_values) = squares.split_at_mut(self.squares());
            for (at, (&key, &value)) in key.iter().zip(value).enumerate() {
                put(&mut of_keys[at / SIDE][at % SIDE], position % SIDE, key);
                put(&mut of_values[at / SIDE][position % SIDE], at % SIDE, value);
            }
        }
    }

    /// Each token's queries see that token and all before it.
    pub fn attend(self, pages: &[Page], layer: usize, first: usize, queries: &[f32]) -> Vec<f32> {
        let mut mixed = vec![0.0; queries.len()];
        let sharing = self.queries / self.keys * self.size;
        let groups = queries.chunks(sharing).zip(mixed.chunks_mut(sharing));
        let mut groups = Vec::from_iter(groups.enumerate());
        // One head after another, while its keys are in the processor's cache.
        groups.sort_by_key(|(index, _)| index % self.keys);
        in_parallel(groups.into_iter(), |(index, (queries, mixed))| {
            let seen = first + index / self.keys + 1;
            let head =
                Head { heads: self, pages, start: self.start(layer, index % self.keys), seen };
            let together = TOGETHER * self.size;
            for (queries, mixed) in queries.chunks(together).zip(mixed.chunks_mut(together)) {
                dispatch!(Level::new(), simd => head.attend(simd, queries, mixed));
            }
        });
        mixed
    }
}

fn put(line: &mut [u32; SIDE / 2], at: usize, number: f32) {
    let (word, shift) = (&mut line[at % 8], at / 8 * 16);
    *word = *word & !(0xffff << shift) | u32::from(bf16::from_f32(number).to_bits()) << shift;
}

struct Head<'a> {
    heads: Heads,
    pages: &'a [Page],
    start: usize,
    seen: usize,
}

/// A line's worth of numbers for each of the heads that are worked together.
type Lines = [[f32; SIDE]; TOGETHER];
type Sums<S> = [[f32x8<S>; 2]; TOGETHER];

impl Head<'_> {
    #[inline(always)]
    fn attend<S: Simd>(&self, simd: S, queries: &[f32], mixed: &mut [f32]) {
        let (size, squares) = (self.heads.size, self.heads.squares());
        let mut parts = vec![Lines::default(); squares];
        for (index, part) in queries.as_chunks().0.iter().enumerate() {
            parts[index % squares][index / squares] = *part;
        }
        let mut shares = vec![Lines::default(); self.seen.div_ceil(SIDE)];
        for (page, scores) in self.pages.iter().zip(&mut shares) {
            let mut sums = [[f32x8::splat(simd, 0.0); 2]; TOGETHER];
            for (keys, part) in page[self.start..].iter().zip(&parts) {
                add_lines(simd, &mut sums, keys, part);
            }
            *scores = scaled(sums, [(size as f32).sqrt().recip(); TOGETHER]);
        }
        if let Some(last) = shares.last_mut() {
            last.iter_mut().for_each(|it| it[(self.seen - 1) % SIDE + 1..].fill(f32::MIN));
        }
        let scales = exponentiate(simd, &mut shares);
        for square in 0..squares {
            let mut sums = [[f32x8::splat(simd, 0.0); 2]; TOGETHER];
            for (page, shares) in self.pages.iter().zip(&shares) {
                add_lines(simd, &mut sums, &page[self.start + squares + square], shares);
            }
            for (head, part) in mixed.chunks_exact_mut(size).zip(scaled(sums, scales)) {
                head[square * SIDE..][..SIDE].copy_from_slice(&part);
            }
        }
    }
}

/// Adds each line of the square to each head's sums, times that head's factor for the line.
#[inline(always)]
fn add_lines<S: Simd>(simd: S, sums: &mut Sums<S>, square: &Square, factors: &Lines) {
    for line in 0..SIDE {
        let words = u32x8::load_array_ref(simd, &square[line]);
        let low: f32x8<S> = (words << 16).bitcast();
        let high: f32x8<S> = (words & 0xffff_0000).bitcast();
        for head in 0..TOGETHER {
            let (factor, [first, second]) = (f32x8::splat(simd, factors[head][line]), sums[head]);
            sums[head] = [low.mul_add(factor, first), high.mul_add(factor, second)];
        }
    }
}

#[inline(always)]
fn scaled<S: Simd>(sums: Sums<S>, scales: [f32; TOGETHER]) -> Lines {
    let mut lines = Lines::default();
    for head in 0..TOGETHER {
        (sums[head][0].combine(sums[head][1]) * scales[head]).store_array(&mut lines[head]);
    }
    lines
}

/// A softmax but for its last step. Returns what each head's shares are yet to be multiplied by.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [Lines]) -> [f32; TOGETHER] {
    let mut scales = [0.0; TOGETHER];
    for (head, scale) in scales.iter_mut().enumerate() {
        let (mut most, mut total) = (f32x8::splat(simd, f32::MIN), f32x8::splat(simd, 0.0));
        for lines in &*scores {
            for half in lines[head].as_chunks().0 {
                most = most.max(f32x8::load_array_ref(simd, half));
            }
        }
        let most = most.reduce_max();
        for lines in &mut *scores {
            for half in lines[head].as_chunks_mut().0 {
                let share = exp(simd, f32x8::load_array_ref(simd, half) - most);
                share.store_array(half);
                total += share;
            }
        }
        *scale = total.reduce_sum().recip();
    }
    scales
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::math::tests::{assert_close, noise};

    #[test]
    fn it_is_the_textbook_attention_for_any_grouping_of_heads() {
        for (queries, keys) in [(2, 2), (6, 2), (8, 2), (7, 1)] {
            let (heads, tokens, first) = (Heads { queries, keys, size: 32 }, 37, 14);
            let [all_keys, values] = [1, 2].map(|seed| noise(seed, tokens * keys * 32));
            let asked =
                Vec::from_iter(noise(3, (tokens - first) * queries * 32).iter().map(|it| it * 5.0));
            let mut pages = vec![heads.page(2); 3];
            heads.keep(&mut pages, 1, 0, &all_keys, &values);

            let mut expected = Vec::new();
            for (index, query) in asked.chunks(32).enumerate() {
                let at = |token: usize| (token * keys + index % queries / (queries / keys)) * 32;
                let score = |token| {
                    query.iter().zip(&all_keys[at(token)..]).map(|(q, k)| q * k).sum::<f32>()
                };
                let seen = 0..=first + index / queries;
                let shares = Vec::from_iter(seen.map(|token| (score(token) / 32f32.sqrt()).exp()));
                let mix = |d: usize| {
                    (0..shares.len()).map(|it| shares[it] * values[at(it) + d]).sum::<f32>()
                };
                expected.extend((0..32).map(|d| mix(d) / shares.iter().sum::<f32>()));
            }
            assert_close(&heads.attend(&pages, 1, first, &asked), &expected, 0.01);
        }
    }
}
