//! The distribution of CMA-ES, with the constants of Hansen's tutorial (2016).
//!
//! The covariance is kept as its Cholesky factor, `C = A Aᵀ`, and `A⁻¹` stands in for `C^−½` (Krause et al. 2016), so no
//! eigenvectors are needed.

use base::Stream;
use serde::{Deserialize, Serialize};

/// Genes are `f32`, so a smaller deviation would change none, and bounded, so a greater would gain nothing.
const DEVIATIONS: [f64; 2] = [1e-8, 10.0];

#[derive(Serialize, Deserialize)]
pub(crate) struct Gaussian {
    mean: Vec<f64>,
    step: f64,
    /// The rows of the Cholesky factor `A`, each up to the diagonal.
    factor: Vec<Vec<f64>>,
    /// The evolution paths of the step and of the covariance.
    step_path: Vec<f64>,
    path: Vec<f64>,
    updates: u32,
}

/// The recombination weights and learning rates, for `n` dimensions and `count` parents.
struct Rates {
    weights: Vec<f64>,
    mu_eff: f64,
    step_path: f64,
    damping: f64,
    path: f64,
    rank_one: f64,
    rank_mu: f64,
}

impl Rates {
    fn new(n: f64, count: usize) -> Self {
        let raw: Vec<f64> = (1..=count).map(|rank| libm::log((count as f64 + 0.5) / rank as f64)).collect();
        let weights: Vec<f64> = raw.iter().map(|weight| weight / raw.iter().sum::<f64>()).collect();
        let mu_eff = 1.0 / dot(&weights, &weights);
        let (step_path, rank_one) =
            ((mu_eff + 2.0) / (n + mu_eff + 5.0), 2.0 / ((n + 1.3) * (n + 1.3) + mu_eff));
        Self {
            damping: 1.0 + 2.0 * (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0) + step_path,
            path: (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n),
            rank_mu: (2.0 * (mu_eff - 1.75 + 1.0 / mu_eff) / ((n + 2.0) * (n + 2.0) + mu_eff))
                .min(0.99 - rank_one),
            weights,
            mu_eff,
            step_path,
            rank_one,
        }
    }
}

impl Gaussian {
    pub(crate) fn new(mean: Vec<f64>, step: f64) -> Self {
        let zero = vec![0.0; mean.len()];
        let factor = (0..mean.len()).map(|row| [&zero[..row], &[1.0]].concat()).collect();
        Self { mean, step, factor, step_path: zero.clone(), path: zero, updates: 0 }
    }

    pub(crate) fn has_dimensions(&self, count: usize) -> bool {
        [&self.mean, &self.step_path, &self.path].iter().all(|it| it.len() == count)
            && self.factor.iter().map(Vec::len).eq(1..=count)
    }

    pub(crate) fn sample(&self, stream: &mut Stream) -> Vec<f32> {
        let noise: Vec<f64> = self.mean.iter().map(|_| stream.normal().into()).collect();
        let rows = self.mean.iter().zip(&self.factor);
        rows.map(|(mean, row)| (mean + self.step * dot(row, &noise)) as f32).collect()
    }

    /// Updates the distribution from the better half of a generation, best first.
    pub(crate) fn update(&mut self, points: &[Vec<f64>]) {
        let n = self.mean.len() as f64;
        let (rates, mut shift) = (Rates::new(n, points.len()), vec![0.0; self.mean.len()]);
        let steps: Vec<Vec<f64>> = points.iter().map(|point| self.step_to(point)).collect();
        steps.iter().zip(&rates.weights).for_each(|(step, &weight)| blend(&mut shift, 1.0, step, weight));
        blend(&mut self.mean, 1.0, &shift, self.step);

        let gain = |rate: f64| (rate * (2.0 - rate) * rates.mu_eff).sqrt();
        let whitened = self.whitened(&shift);
        blend(&mut self.step_path, 1.0 - rates.step_path, &whitened, gain(rates.step_path));
        self.updates += 1;
        let path_length = dot(&self.step_path, &self.step_path).sqrt()
            / (n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)));
        let bias_correction = (1.0 - libm::pow(1.0 - rates.step_path, 2.0 * f64::from(self.updates))).sqrt();
        // While the step is far too small, the path would stretch the covariance in its stead.
        let is_steady = path_length / bias_correction < 1.4 + 2.0 / (n + 1.0);
        blend(&mut self.path, 1.0 - rates.path, &shift, if is_steady { gain(rates.path) } else { 0.0 });

        let lost_variance = if is_steady { 0.0 } else { rates.rank_one * rates.path * (2.0 - rates.path) };
        self.scale((1.0 - rates.rank_one - rates.rank_mu + lost_variance).sqrt());
        self.rank_one_update(self.path.clone(), rates.rank_one);
        for (step, weight) in steps.into_iter().zip(&rates.weights) {
            self.rank_one_update(step, rates.rank_mu * weight);
        }

        // The step carries all the scale, so that neither it nor the factor drifts out of range.
        let widest = self.factor.iter().map(|row| dot(row, row)).fold(0.0, f64::max).sqrt();
        self.scale(1.0 / widest);
        self.path.iter_mut().for_each(|it| *it /= widest);
        let step = self.step * widest * libm::exp(rates.step_path / rates.damping * (path_length - 1.0));
        self.step = step.clamp(DEVIATIONS[0], DEVIATIONS[1]);
    }

    /// The step from the mean to a point, in units of the step size. A step that is longer than the distribution could
    /// have given is shortened (Hansen 2011).
    fn step_to(&self, point: &[f64]) -> Vec<f64> {
        let step: Vec<f64> = point.iter().zip(&self.mean).map(|(it, mean)| (it - mean) / self.step).collect();
        let (n, whitened) = (step.len() as f64, self.whitened(&step));
        let share = ((n.sqrt() + 2.0 * n / (n + 2.0)) / dot(&whitened, &whitened).sqrt()).min(1.0);
        step.into_iter().map(|it| it * share).collect()
    }

    /// `A⁻¹ v`
    fn whitened(&self, vector: &[f64]) -> Vec<f64> {
        let mut solved = Vec::with_capacity(vector.len());
        for (row, value) in self.factor.iter().zip(vector) {
            solved.push((value - dot(row, &solved)) / row[solved.len()]);
        }
        solved
    }

    /// Scales the factor. No pivot falls so low that the factor has no inverse.
    fn scale(&mut self, by: f64) {
        for row in &mut self.factor {
            row.iter_mut().for_each(|it| *it *= by);
            let pivot = row.len() - 1;
            row[pivot] = row[pivot].max(DEVIATIONS[0]);
        }
    }

    /// `C += weight v vᵀ`, by a Givens rotation of each column of `A` with `v`.
    fn rank_one_update(&mut self, vector: Vec<f64>, weight: f64) {
        let mut rotations: Vec<[f64; 2]> = Vec::with_capacity(vector.len());
        for (row, value) in self.factor.iter_mut().zip(vector) {
            let mut rest = value * weight.sqrt();
            for (entry, [cosine, sine]) in row.iter_mut().zip(&rotations) {
                (*entry, rest) = (cosine * *entry + sine * rest, cosine * rest - sine * *entry);
            }
            let pivot = &mut row[rotations.len()];
            let length = (*pivot * *pivot + rest * rest).sqrt();
            rotations.push([std::mem::replace(pivot, length) / length, rest / length]);
        }
    }
}

/// The dot product, over the length of the shorter vector.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `own = keep × own + take × other`
fn blend(own: &mut [f64], keep: f64, other: &[f64], take: f64) {
    own.iter_mut().zip(other).for_each(|(own, other)| *own = keep * *own + take * other);
}
