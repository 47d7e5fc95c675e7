//! Sound, cut and weighed as Whisper was trained on it.

use candle_transformers::models::whisper::{N_FFT, N_SAMPLES, SAMPLE_RATE};

/// A tenth of a second.
const MOMENT: usize = SAMPLE_RATE / 10;
/// A pause to cut at is looked for in so many of a stretch's last moments.
const LAST_MOMENTS: usize = 80;
/// In silence Whisper makes words up. This is about 55 dB below the loudest sound.
const QUIETEST_SPEECH: f32 = 0.002;

/// Stretches of 30 seconds at most, cut where it is quietest, without the silent ones.
pub fn stretches(mut samples: &[f32]) -> Vec<&[f32]> {
    let mut stretches = Vec::new();
    while samples.len() > N_SAMPLES {
        let starts = (1..=LAST_MOMENTS).map(|back| N_SAMPLES - back * MOMENT);
        let quietest = starts.min_by_key(|&at| loudness(&samples[at..][..MOMENT]).to_bits());
        let (stretch, rest) = samples.split_at(quietest.map_or(N_SAMPLES, |at| at + MOMENT / 2));
        stretches.push(stretch);
        samples = rest;
    }
    stretches.push(samples);
    stretches.retain(|it| it.chunks(MOMENT).any(|moment| loudness(moment) > QUIETEST_SPEECH));
    stretches
}

fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|it| it * it).sum::<f32>() / samples.len() as f32).sqrt()
}

/// For each band, the weight of each frequency: triangles of equal area on Slaney's mel scale,
/// which is linear up to 1 kHz and logarithmic above.
pub fn mel_filters(bands: usize) -> Vec<f32> {
    let step = 6.4f32.ln() / 27.0;
    let hertz = |mel: f32| {
        if mel < 15.0 { mel * 200.0 / 3.0 } else { 1000.0 * ((mel - 15.0) * step).exp() }
    };
    let highest = 15.0 + (SAMPLE_RATE as f32 / 2000.0).ln() / step;
    let edges =
        Vec::from_iter((0..bands + 2).map(|it| hertz(highest * it as f32 / (bands + 1) as f32)));
    let triangle = |&[low, peak, high]: &[f32; 3]| {
        let weight =
            move |at: f32| ((at - low) / (peak - low)).min((high - at) / (high - peak)).max(0.0);
        (0..=N_FFT / 2)
            .map(move |bin| weight((bin * SAMPLE_RATE / N_FFT) as f32) * 2.0 / (high - low))
    };
    edges.array_windows().flat_map(triangle).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_note_is_cut_in_a_pause_and_silence_is_left_out() {
        let seconds = |parts: &[(f32, usize)]| {
            let samples =
                Vec::from_iter(parts.iter().flat_map(|&(it, long)| vec![it; long * SAMPLE_RATE]));
            Vec::from_iter(stretches(&samples).iter().map(|it| it.len() / SAMPLE_RATE))
        };
        assert_eq!(seconds(&[(0.3, 25), (0.0, 1), (0.3, 10)]), [25, 10]);
        assert_eq!(seconds(&[(0.3, 20), (0.0, 100)]), [29]);
        assert!(seconds(&[(0.0, 3)]).is_empty() && seconds(&[]).is_empty());
    }
}
