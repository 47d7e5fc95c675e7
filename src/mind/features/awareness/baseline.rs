//! What is usual for some measure, and how far a value is from that.

pub struct Baseline {
    pub mean: f64,
    variance: f64,
    count: f64,
}

impl Baseline {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values = Vec::from_iter(values);
        let count = values.len().max(1) as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self { mean, variance: squares / (count - 1.0).max(1.0), count }
    }

    /// `least_spread` keeps a measure that has never varied from making much of a trifle.
    pub fn z(&self, value: f64, least_spread: f64) -> f64 {
        (value - self.mean) / self.variance.sqrt().max(least_spread)
    }

    /// The z-score of the difference between the two means.
    pub fn shift_to(&self, later: &Self, least_spread: f64) -> f64 {
        let pooled = (self.variance * self.count + later.variance * later.count)
            / (self.count + later.count);
        let error = pooled.sqrt().max(least_spread) * (1.0 / self.count + 1.0 / later.count).sqrt();
        (later.mean - self.mean) / error
    }
}

/// Several z-scores as one distance.
pub fn distance(scores: &[f64]) -> f64 {
    scores.iter().map(|z| z * z).sum::<f64>().sqrt()
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
