//! A running mean and variance.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    pub mean: f64,
    pub variance: f64,
    /// How many values these stand for.
    pub count: f64,
}

/// A standard normal prior, which the first value all but replaces.
impl Default for Moments {
    fn default() -> Self {
        Self { mean: 0.0, variance: 1.0, count: 1e-4 }
    }
}

impl Moments {
    /// Takes in some more values, by the formula of Chan, Golub and LeVeque (1979).
    pub(crate) fn add(&mut self, values: impl ExactSizeIterator<Item = f64> + Clone) {
        let (added, total) = (values.len() as f64, self.count + values.len() as f64);
        let mean = values.clone().sum::<f64>() / added;
        let (squares, shift) = (values.map(|it| (it - mean) * (it - mean)).sum::<f64>(), mean - self.mean);
        let share = added / total;
        self.variance = (self.variance * self.count + squares + shift * shift * self.count * share) / total;
        (self.mean, self.count) = (self.mean + shift * share, total);
    }
}
