//! Medians, with percentile bootstrap intervals (Efron 1979).

use std::collections::BTreeMap;

use base::Seed;

use super::sorted;

const RESAMPLES: usize = 10_000;
/// On each side of a 95% interval.
const TAIL: usize = RESAMPLES / 40;
/// With fewer values than this, not even their whole range holds the true median 95 times in 100.
pub(crate) const FEWEST: usize = 6;

/// A median, and its 95% interval unless the values are too few.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Estimate {
    pub median: f64,
    pub interval: Option<[f64; 2]>,
}

/// Of at least one value.
pub fn median(values: &[f64]) -> f64 {
    let values = sorted(values);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The median of a resample is halfway between two of the sorted values, and which two depends only on how many there
/// are. So the resampling is done once for each count, and a curve's many points cost little.
#[derive(Default)]
pub struct Bootstrap {
    /// By count: how often each pair of places is in the middle.
    middles: BTreeMap<usize, BTreeMap<[usize; 2], usize>>,
}

impl Bootstrap {
    /// Of at least one value.
    pub fn estimate(&mut self, values: &[f64]) -> Estimate {
        let (values, count) = (sorted(values), values.len());
        let interval = (count >= FEWEST).then(|| {
            let middles = self.middles.entry(count).or_insert_with(|| resample(count));
            let mut medians: Vec<(f64, usize)> =
                middles.iter().map(|(&[a, b], &times)| (values[a].midpoint(values[b]), times)).collect();
            medians.sort_by(|a, b| a.0.total_cmp(&b.0));
            [past_the_tail(medians.iter()), past_the_tail(medians.iter().rev())]
        });
        Estimate { median: median(&values), interval }
    }
}

fn resample(count: usize) -> BTreeMap<[usize; 2], usize> {
    let (mut middles, mut stream) =
        (BTreeMap::new(), Seed::new(0).name("bootstrap").number(count as u64).stream());
    for _ in 0..RESAMPLES {
        let mut places: Vec<usize> = (0..count).map(|_| stream.below(count)).collect();
        let middle = [(count - 1) / 2, count / 2].map(|at| *places.select_nth_unstable(at).1);
        *middles.entry(middle).or_default() += 1;
    }
    middles
}

fn past_the_tail<'a>(mut medians: impl Iterator<Item = &'a (f64, usize)>) -> f64 {
    let mut seen = 0;
    let found = medians.find(|(_, times)| {
        seen += times;
        seen > TAIL
    });
    found.expect("the tail is shorter than the whole").0
}
