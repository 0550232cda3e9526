//! Compares two independent samples by their ranks.

use super::{ALPHA, sorted};

/// Without ties, the exact distribution is used if a sample is no larger than this, as in SciPy.
const EXACT_UP_TO: usize = 8;
/// The exact distribution is used only if it takes no more steps than this, which is some hundredths of a second.
const MOST_STEPS: usize = 100_000_000;

/// Values that are equal, in either sample.
struct Tie {
    /// Twice the mean rank of the tied values, which is a whole number.
    double_rank: usize,
    size: usize,
}

/// Twice the sum of the ranks of `a` among both samples, and all the values by their ties.
fn double_ranks(a: &[f64], b: &[f64]) -> (usize, Vec<Tie>) {
    let all = sorted(&[a, b].concat());
    let rank = |value: &f64| all.partition_point(|it| it < value) + all.partition_point(|it| it <= value) + 1;
    let ties = all.chunk_by(|a, b| a == b).map(|tie| Tie { double_rank: rank(&tie[0]), size: tie.len() });
    (a.iter().map(rank).sum(), ties.collect())
}

/// Vargha and Delaney's (2000) chance that a value from `a` exceeds one from `b`, with ties counting half.
pub fn a12(a: &[f64], b: &[f64]) -> f64 {
    let (m, n) = (a.len(), b.len());
    (double_ranks(a, b).0 - m * (m + 1)) as f64 / (2 * m * n) as f64
}

/// Whether samples of these sizes could reach significance at all, in a family of `family` tests.
pub fn can_mann_whitney_decide(m: usize, n: usize, family: usize) -> bool {
    let orders: f64 = (1..=m.min(n)).map(|k| (m.max(n) + k) as f64 / k as f64).product();
    m.min(n) > 1 && 2.0 * family as f64 / orders < ALPHA
}

/// The two-sided p of Mann and Whitney's (1947) test. It is exact if a sample is small or there are ties, with which
/// the normal approximation finds differences that are not there.
pub fn mann_whitney(a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let ((sum, ties), m, n) = (double_ranks(a, b), a.len(), b.len());
    let wants_exact = m <= EXACT_UP_TO || ties.len() < m + n;
    wants_exact.then(|| exact(sum, m, &ties)).flatten().unwrap_or_else(|| {
        let (total, pairs) = ((m + n) as f64, (m * n) as f64);
        let tied: f64 = ties.iter().map(|tie| tie.size as f64).map(|size| size * size * size - size).sum();
        let variance = pairs / 12.0 * (total + 1.0 - tied / (total * (total - 1.0)));
        let excess = (a12(a, b) - 0.5).abs() * pairs - 0.5;
        libm::erfc(excess / (2.0 * variance).sqrt()).min(1.0)
    })
}

/// Twice the lesser chance that `count` of the values, chosen at random, have at most or at least this sum of double
/// ranks. Returns `None` if that would take too long to find.
///
/// The ways to choose are counted a tie at a time. The largest tie is left to the end, where it makes up the number,
/// so the runs that all missed a target cost nothing.
fn exact(sum: usize, count: usize, ties: &[Tie]) -> Option<f64> {
    let (total, largest) =
        (ties.iter().map(|tie| tie.size).sum::<usize>(), ties.iter().max_by_key(|tie| tie.size)?);
    let most = count.min(total - largest.size);
    let width = 2 * total * most + 1;
    if (most + 1) * width * ties.len() > MOST_STEPS {
        return None;
    }

    // By how many are chosen so far, and then by the sum of their double ranks.
    let mut table = vec![vec![0.0; width]; most + 1];
    table[0][0] = 1.0;
    for tie in ties.iter().filter(|tie| tie.double_rank != largest.double_rank) {
        let weights = binomial_coefficients(tie.size);
        for chosen in (0..=most).rev() {
            let (row, fuller) = table[chosen..].split_first_mut().expect("the row is in the table");
            for (sum, ways) in row[..=2 * total * chosen].iter_mut().enumerate().filter(|it| *it.1 > 0.0) {
                for ((more, row), weight) in (1..).zip(&mut *fuller).zip(&weights[1..]) {
                    row[sum + more * tie.double_rank] += *ways * weight;
                }
                *ways *= weights[0];
            }
        }
    }

    let (weights, [mut below, mut above, mut all]) = (binomial_coefficients(largest.size), [0.0; 3]);
    for (chosen, row) in table.iter().enumerate() {
        let Some(weight) = weights.get(count - chosen) else { continue };
        for (whole, ways) in ((count - chosen) * largest.double_rank..).zip(row) {
            all += weight * ways;
            below += weight * ways * f64::from(whole <= sum);
            above += weight * ways * f64::from(whole >= sum);
        }
    }
    all.is_finite().then(|| (2.0 * below.min(above) / all).min(1.0))
}

/// The ways to choose each number of `size` things, from none to all.
fn binomial_coefficients(size: usize) -> Vec<f64> {
    let mut ways = vec![1.0];
    (0..size).for_each(|k| ways.push(ways[k] * (size - k) as f64 / (k + 1) as f64));
    ways
}
