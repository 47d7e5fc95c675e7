//! The arithmetic of a decoder, on plain slices. Vector instructions are chosen at run time.

pub mod attention;
pub mod linear;
#[cfg(target_arch = "x86_64")]
mod tiles;

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*};
use parking_lot::Mutex;

/// On candle's threads, which spin for a moment between calls. Waking threads would cost more than
/// most of these steps do.
pub fn in_parallel<I: Iterator + Send>(items: I, work: impl Fn(I::Item) + Sync) {
    let items = Mutex::new(items);
    let next = || items.lock().next();
    candle_core::utils::barrier_pool().execute(|_| std::iter::from_fn(next).for_each(&work));
}

/// Each row, scaled to a mean square of one and then by `weights`.
pub fn rms_norm(rows: &[f32], weights: &[f32], epsilon: f32) -> Vec<f32> {
    let mut normed = rows.to_vec();
    dispatch!(Level::new(), simd => for row in normed.chunks_exact_mut(weights.len()) {
        let (row, mut squares) = (row.as_chunks_mut().0, f32x8::splat(simd, 0.0));
        for values in &*row {
            let values = f32x8::load_array_ref(simd, values);
            squares = values.mul_add(values, squares);
        }
        let scale = (squares.reduce_sum() / weights.len() as f32 + epsilon).sqrt().recip();
        for (values, weights) in row.iter_mut().zip(weights.as_chunks().0) {
            let scaled = f32x8::load_array_ref(simd, values) * scale;
            (scaled * f32x8::load_array_ref(simd, weights)).store_array(values);
        }
    });
    normed
}

pub fn add(sums: &mut [f32], terms: &[f32]) {
    dispatch!(Level::new(), simd => {
        for (sums, terms) in sums.as_chunks_mut().0.iter_mut().zip(terms.as_chunks().0) {
            (f32x8::load_array_ref(simd, sums) + f32x8::load_array_ref(simd, terms)).store_array(sums);
        }
    });
}

/// Turns each gate into its SiLU times its value.
pub fn swiglu(gates: &mut [f32], values: &[f32]) {
    dispatch!(Level::new(), simd => {
        for (gates, values) in gates.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0) {
            let gate = f32x8::load_array_ref(simd, gates);
            (gate * f32x8::load_array_ref(simd, values) / (exp(simd, -gate) + 1.0)).store_array(gates);
        }
    });
}

/// To five digits, as a whole power of two times a series for the rest.
#[inline(always)]
fn exp<S: Simd>(simd: S, x: f32x8<S>) -> f32x8<S> {
    let twos = (x * std::f32::consts::LOG2_E).clamp(-100.0, 100.0);
    let whole = twos.round_ties_even();
    let rest = (twos - whole) * std::f32::consts::LN_2;
    let mut series = f32x8::splat(simd, 1.0 / 120.0);
    for term in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, term);
    }
    series * ((whole.to_int::<i32x8<S>>() + 127) << 23).bitcast::<f32x8<S>>()
}

#[cfg(test)]
pub mod tests {
    use rand::{Rng, SeedableRng, rngs::SmallRng};

    use super::*;

    pub fn noise(seed: u64, length: usize) -> Vec<f32> {
        let mut dice = SmallRng::seed_from_u64(seed);
        Vec::from_iter((0..length).map(|_| dice.random_range(-1.0..1.0)))
    }

    /// The error may be this share of the expected values' length.
    pub fn assert_close(got: &[f32], expected: &[f32], share: f32) {
        assert_eq!(got.len(), expected.len());
        let error = got.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
        let length = expected.iter().map(|it| it * it).sum::<f32>().sqrt();
        assert!(error <= share * length, "off by {error} in {length}");
    }

    #[test]
    fn the_gate_is_right_from_tiny_to_huge() {
        for gate in [-1e9f32, -90.0, -7.3, -0.35, 0.0, 0.01, 3.0, 90.0, 1e9] {
            let mut gates = [gate; 8];
            swiglu(&mut gates, &[2.0; 8]);
            let expected = 2.0 * gate / (1.0 + (-gate).exp());
            assert!((gates[0] - expected).abs() <= 1e-5 * expected.abs() + 1e-12, "{gate}");
        }
    }

    #[test]
    fn each_row_is_normed_alone() {
        let normed = rms_norm(&[[3.0; 8], [-0.5; 8]].concat(), &[2.0; 8], 0.0);
        assert_close(&normed, &[[2.0; 8], [-2.0; 8]].concat(), 1e-6);
    }
}
