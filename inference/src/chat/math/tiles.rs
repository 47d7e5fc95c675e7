//! The product with 4-bit and 6-bit weights under AVX2, where nearly all of a turn's time goes.
//!
//! candle's own keeps every matrix twice, which alone takes more memory than we allow the model.
//! A tile is the same block of eight rows, with their bytes interleaved four at a time. Each lane
//! of a vector then sums one row, and nothing is ever added across lanes.

use std::{arch::x86_64::*, array};

use bytemuck::{cast, pod_read_unaligned};
use candle_core::quantized::GgmlDType;
use fearless_simd::{Avx2, Level, kernel};

use super::{in_parallel, linear::Matrix};

const BLOCK: usize = 256;
const LANES: usize = 8;
/// The inputs that share one unpacking of the weights.
const GROUP: usize = 8;
/// The tiles' rows that a thread takes at a time.
const ROWS_A_TURN: usize = 128;

/// Four bytes of each of the eight rows.
type Words = [u32; LANES];

/// A weight is `scale * part_scales[part] * nibble - minimum * part_minimums[part]`, in parts of 32.
#[repr(C, align(32))]
struct Tile4 {
    scale: [u16; LANES],
    minimum: [u16; LANES],
    part_scales: [[u8; LANES]; 8],
    /// Two parts at a time, side by side for each row.
    part_minimums: [[u8; 2 * LANES]; 4],
    nibbles: [Words; 32],
}

/// A weight is `scale * part_scales[part] * (six bits - 32)`, in parts of 16.
#[repr(C, align(32))]
struct Tile6 {
    scale: [u16; LANES],
    /// Two parts at a time, side by side for each row.
    part_scales: [[u8; 2 * LANES]; 8],
    nibbles: [Words; 32],
    high_bits: [Words; 16],
}

/// A block of one input, rounded to bytes.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Rounded {
    scale: f32,
    words: [i32; BLOCK / 4],
    /// In pairs of 16 bits.
    sums_of_16: [i32; 8],
    sums_of_32: [i32; 4],
}

enum Weights {
    Four(Vec<Tile4>),
    Six(Vec<Tile6>),
}

pub struct Tiles {
    avx2: Avx2,
    weights: Weights,
    rows: usize,
    blocks: usize,
}

impl Tiles {
    pub fn new(matrix: &Matrix) -> Option<Self> {
        let avx2 = Level::new().as_avx2().filter(|_| matrix.rows.is_multiple_of(LANES))?;
        let weights = match matrix.dtype {
            GgmlDType::Q4K => Weights::Four(tiled(matrix, Tile4::of)),
            GgmlDType::Q6K => Weights::Six(tiled(matrix, Tile6::of)),
            _ => return None,
        };
        Some(Self { avx2, weights, rows: matrix.rows, blocks: matrix.columns / BLOCK })
    }

    pub fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        let (inputs, blocks) = (inputs.as_chunks::<BLOCK>().0, self.blocks);
        // Within a group, the same block of each input lies side by side.
        let mut rounded: Vec<Rounded> = vec![bytemuck::Zeroable::zeroed(); inputs.len()];
        let groups = inputs.chunks(GROUP * blocks).zip(rounded.chunks_mut(GROUP * blocks));
        in_parallel(groups, |(inputs, rounded)| {
            for (at, block) in inputs.iter().enumerate() {
                rounded[at % blocks * (inputs.len() / blocks) + at / blocks] =
                    round(self.avx2, block);
            }
        });
        let mut products = vec![0.0; inputs.len() / blocks * self.rows];
        let mut of_each =
            Vec::from_iter(products.chunks_mut(self.rows).map(|it| it.chunks_mut(ROWS_A_TURN)));
        let turns = (0..self.rows).step_by(ROWS_A_TURN);
        let turns = turns
            .map(|first| (first, Vec::from_iter(of_each.iter_mut().filter_map(Iterator::next))));
        in_parallel(turns, |(first, mut products)| {
            for at in (0..ROWS_A_TURN.min(self.rows - first)).step_by(LANES) {
                for (inputs, products) in
                    rounded.chunks(GROUP * blocks).zip(products.chunks_mut(GROUP))
                {
                    let sums = self.multiply((first + at) / LANES, inputs);
                    for (product, sums) in products.iter_mut().zip(sums) {
                        product[at..at + LANES].copy_from_slice(&sums);
                    }
                }
            }
        });
        products
    }

    /// The size of the group is a constant in each copy of the loops, so that they are unrolled.
    fn multiply(&self, tile_row: usize, inputs: &[Rounded]) -> [[f32; LANES]; GROUP] {
        let of_size = [
            Self::multiply_by::<1>,
            Self::multiply_by::<2>,
            Self::multiply_by::<3>,
            Self::multiply_by::<4>,
            Self::multiply_by::<5>,
            Self::multiply_by::<6>,
            Self::multiply_by::<7>,
            Self::multiply_by::<GROUP>,
        ];
        of_size[inputs.len() / self.blocks - 1](self, tile_row, inputs)
    }

    fn multiply_by<const N: usize>(
        &self,
        tile_row: usize,
        inputs: &[Rounded],
    ) -> [[f32; LANES]; GROUP] {
        let (first, inputs) = (tile_row * self.blocks, inputs.as_chunks::<N>().0);
        cast(match &self.weights {
            Weights::Four(tiles) => multiply_four(self.avx2, &tiles[first..], inputs),
            Weights::Six(tiles) => multiply_six(self.avx2, &tiles[first..], inputs),
        })
    }
}

fn tiled<Tile, const BYTES: usize>(
    matrix: &Matrix,
    tile: impl Fn([&[u8; BYTES]; LANES]) -> Tile,
) -> Vec<Tile> {
    let (all, blocks) = (matrix.bytes.as_chunks::<BYTES>().0, matrix.columns / BLOCK);
    let of =
        |at: usize| array::from_fn(|row| &all[(at / blocks * LANES + row) * blocks + at % blocks]);
    Vec::from_iter((0..all.len() / LANES).map(|at| tile(of(at))))
}

fn interleaved<const N: usize, const BYTES: usize>(
    rows: [&[u8; BYTES]; LANES],
    from: usize,
) -> [Words; N] {
    let mut words = [Words::default(); N];
    for (lane, row) in rows.iter().enumerate() {
        for (words, bytes) in words.iter_mut().zip(row[from..].as_chunks().0) {
            words[lane] = u32::from_le_bytes(*bytes);
        }
    }
    words
}

impl Tile4 {
    /// From `Q4_K` blocks: two halves, twelve bytes of 6-bit scales and minimums, and the nibbles.
    fn of(rows: [&[u8; 144]; LANES]) -> Self {
        let six_bits = |row: usize, part: usize, is_minimum: usize| {
            let packed = &rows[row][4..16];
            match part {
                0..4 => packed[part + 4 * is_minimum] & 63,
                _ => {
                    packed[part + 4] >> (4 * is_minimum) & 15
                        | packed[part - 4 + 4 * is_minimum] >> 6 << 4
                }
            }
        };
        Self {
            scale: rows.map(|row| pod_read_unaligned(&row[..2])),
            minimum: rows.map(|row| pod_read_unaligned(&row[2..4])),
            part_scales: array::from_fn(|part| array::from_fn(|row| six_bits(row, part, 0))),
            part_minimums: array::from_fn(|pair| {
                array::from_fn(|at| six_bits(at / 2, 2 * pair + at % 2, 1))
            }),
            nibbles: interleaved(rows, 16),
        }
    }
}

impl Tile6 {
    /// From `Q6_K` blocks: the nibbles, the high bits, sixteen scales and a half.
    fn of(rows: [&[u8; 210]; LANES]) -> Self {
        Self {
            scale: rows.map(|row| pod_read_unaligned(&row[208..])),
            part_scales: array::from_fn(|pair| {
                array::from_fn(|at| rows[at / 2][192 + 2 * pair + at % 2])
            }),
            nibbles: interleaved(rows, 0),
            high_bits: interleaved(rows, 128),
        }
    }
}

kernel!(
    fn round(_avx2: Avx2, block: &[f32; BLOCK]) -> Rounded {
        let (vectors, mut largest) = (block.as_chunks::<8>().0, _mm256_setzero_ps());
        for &vector in vectors {
            largest = _mm256_max_ps(largest, _mm256_andnot_ps(_mm256_set1_ps(-0.0), cast(vector)));
        }
        let scale = cast::<_, [f32; 8]>(largest).into_iter().fold(1e-20, f32::max) / 127.0;
        let whole =
            |it: [f32; 8]| _mm256_cvtps_epi32(_mm256_mul_ps(cast(it), _mm256_set1_ps(1.0 / scale)));
        let (mut bytes, mut sums) = ([_mm256_setzero_si256(); 8], [[0i16; 2]; 8]);
        for (part, &[a, b, c, d]) in vectors.as_chunks().0.iter().enumerate() {
            let halves =
                [_mm256_packs_epi32(whole(a), whole(b)), _mm256_packs_epi32(whole(c), whole(d))];
            let in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            bytes[part] =
                _mm256_permutevar8x32_epi32(_mm256_packs_epi16(halves[0], halves[1]), in_order);
            sums[part] = halves.map(|half| cast::<_, [i16; 16]>(half).iter().sum());
        }
        Rounded {
            scale,
            words: cast(bytes),
            sums_of_16: cast(sums),
            sums_of_32: cast(sums.map(|[a, b]| a + b)),
        }
    }
);

kernel!(
    fn multiply_four<const N: usize>(
        _avx2: Avx2,
        tiles: &[Tile4],
        inputs: &[[Rounded; N]],
    ) -> [__m256; GROUP] {
        let mut sums = [_mm256_setzero_ps(); GROUP];
        for (tile, inputs) in tiles.iter().zip(inputs) {
            let mut dots = [_mm256_setzero_si256(); N];
            for part in 0..8 {
                fetch_ahead(tile, part, 3);
                let mut weights = [_mm256_setzero_si256(); 8];
                for (weights, &words) in weights.iter_mut().zip(&tile.nibbles[part / 2 * 8..]) {
                    *weights = bits(words, part % 2 * 4, 15);
                }
                let scales = _mm256_cvtepu8_epi32(cast([tile.part_scales[part]; 2]));
                let scales = _mm256_or_si256(scales, _mm256_slli_epi32(scales, 16));
                for (dot, input) in dots.iter_mut().zip(inputs) {
                    *dot = _mm256_add_epi32(
                        *dot,
                        scaled_dot(&weights, &input.words[part * 8..][..8], scales),
                    );
                }
            }
            let (scale, minimum) =
                (_mm256_cvtph_ps(cast(tile.scale)), _mm256_cvtph_ps(cast(tile.minimum)));
            for ((sum, dot), input) in sums.iter_mut().zip(dots).zip(inputs) {
                let offset = _mm256_mul_ps(
                    _mm256_cvtepi32_ps(offsets(&tile.part_minimums, &input.sums_of_32)),
                    minimum,
                );
                let block = _mm256_fmsub_ps(_mm256_cvtepi32_ps(dot), scale, offset);
                *sum = _mm256_fmadd_ps(block, _mm256_set1_ps(input.scale), *sum);
            }
        }
        sums
    }
);

kernel!(
    fn multiply_six<const N: usize>(
        _avx2: Avx2,
        tiles: &[Tile6],
        inputs: &[[Rounded; N]],
    ) -> [__m256; GROUP] {
        let mut sums = [_mm256_setzero_ps(); GROUP];
        for (tile, inputs) in tiles.iter().zip(inputs) {
            let mut dots = [_mm256_setzero_si256(); N];
            for part in 0..16 {
                fetch_ahead(tile, part, 2);
                let (half, quarter, first) = (part / 8, part % 8 / 2, part % 2 * 4);
                let mut weights = [_mm256_setzero_si256(); 4];
                for (at, weights) in (first..).zip(&mut weights) {
                    let low =
                        bits(tile.nibbles[half * 16 + quarter % 2 * 8 + at], quarter / 2 * 4, 15);
                    let high = bits(tile.high_bits[half * 8 + at], quarter * 2, 3);
                    *weights = _mm256_or_si256(low, _mm256_slli_epi16(high, 4));
                }
                let own = _mm_add_epi8(
                    cast([0u8, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14]),
                    _mm_set1_epi8(part as i8 % 2),
                );
                let scales =
                    _mm256_cvtepi8_epi16(_mm_shuffle_epi8(cast(tile.part_scales[part / 2]), own));
                for (dot, input) in dots.iter_mut().zip(inputs) {
                    let words = &input.words[part * 4..][..4];
                    *dot = _mm256_add_epi32(*dot, scaled_dot(&weights[..2], &words[..2], scales));
                    *dot = _mm256_add_epi32(*dot, scaled_dot(&weights[2..], &words[2..], scales));
                }
            }
            let scale = _mm256_cvtph_ps(cast(tile.scale));
            for ((sum, dot), input) in sums.iter_mut().zip(dots).zip(inputs) {
                let offset = _mm256_slli_epi32(offsets(&tile.part_scales, &input.sums_of_16), 5);
                let block = _mm256_mul_ps(_mm256_cvtepi32_ps(_mm256_sub_epi32(dot, offset)), scale);
                *sum = _mm256_fmadd_ps(block, _mm256_set1_ps(input.scale), *sum);
            }
        }
        sums
    }
);

#[inline]
#[target_feature(enable = "avx2")]
fn bits(words: Words, shift: usize, mask: i8) -> __m256i {
    _mm256_and_si256(
        _mm256_srlv_epi32(cast(words), _mm256_set1_epi32(shift as i32)),
        _mm256_set1_epi8(mask),
    )
}

/// It sums in 16 bits, which hold eight words of 4-bit weights or two of 6-bit ones.
#[inline]
#[target_feature(enable = "avx2")]
fn scaled_dot(weights: &[__m256i], words: &[i32], scales: __m256i) -> __m256i {
    let mut sum = _mm256_setzero_si256();
    for (&weights, &word) in weights.iter().zip(words) {
        sum = _mm256_add_epi16(sum, _mm256_maddubs_epi16(weights, _mm256_set1_epi32(word)));
    }
    _mm256_madd_epi16(sum, scales)
}

/// Each part's factor times the sum of its inputs.
#[inline]
#[target_feature(enable = "avx2")]
fn offsets<const PAIRS: usize>(factors: &[[u8; 2 * LANES]; PAIRS], sums: &[i32; PAIRS]) -> __m256i {
    let mut total = _mm256_setzero_si256();
    for (&factors, &sums) in factors.iter().zip(sums) {
        let pair = _mm256_madd_epi16(_mm256_cvtepi8_epi16(cast(factors)), _mm256_set1_epi32(sums));
        total = _mm256_add_epi32(total, pair);
    }
    total
}

/// Writing waits on memory, and the processor's own guess stops at the end of each page.
#[inline]
#[target_feature(enable = "avx2")]
fn fetch_ahead<Tile>(tile: &Tile, step: usize, lines: usize) {
    let ahead = std::ptr::from_ref(tile).wrapping_add(3).cast::<i8>();
    for line in 0..lines {
        _mm_prefetch::<_MM_HINT_T0>(ahead.wrapping_add((step * lines + line) * 64));
    }
}
