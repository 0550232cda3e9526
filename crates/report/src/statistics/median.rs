//! Medians, with exact confidence intervals from order statistics (Thompson 1936).

use super::{ALPHA, sorted};

/// With fewer values than this, not even their whole range holds the true median 95 times in 100.
pub(crate) const FEWEST: usize = 6;

/// A median, and its 95% interval unless the values are too few.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Estimate {
    pub median: f64,
    pub interval: Option<[f64; 2]>,
}

/// The median of at least one value.
pub fn median(values: &[f64]) -> f64 {
    let values = sorted(values);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

impl Estimate {
    /// Estimates the median from at least one value. Whatever their distribution, the interval holds the true median
    /// at least 95 times in 100.
    pub fn of(values: &[f64]) -> Self {
        let values = sorted(values);
        let interval = lower_rank(values.len()).map(|rank| [values[rank], values[values.len() - 1 - rank]]);
        Self { median: median(&values), interval }
    }
}

/// The rank, from 0, of the interval's lower end among `count` sorted values.
///
/// The true median is below the value of rank `k` only if at most `k` values are below it. That number is binomial,
/// so this is the greatest `k` with P(Binomial(count, ½) ≤ k) ≤ α/2.
fn lower_rank(count: usize) -> Option<usize> {
    // In proportion to P(Binomial = k). They are found from the middle outward, so none overflows.
    let mut weights = vec![1.0; count / 2 + 1];
    for k in (0..count / 2).rev() {
        weights[k] = weights[k + 1] * (k + 1) as f64 / (count - k) as f64;
    }
    let total: f64 = (0..=count).map(|k| weights[k.min(count - k)]).sum();
    let mut tail = 0.0;
    let is_in_tail = |weight: &&f64| {
        tail += *weight / total;
        tail <= ALPHA / 2.0
    };
    weights.iter().take_while(is_in_tail).count().checked_sub(1)
}
