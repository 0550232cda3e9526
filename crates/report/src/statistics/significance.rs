//! Two-sided tests, an effect size, and a correction for making many tests.

use base::Seed;

use super::sorted;

/// The level below which a corrected p counts.
pub const ALPHA: f64 = 0.05;

/// SciPy's own rule: the exact distribution is used if a sample is no larger than this and there are no ties.
const EXACT_UP_TO: usize = 8;
/// It would take long against a sample larger than this.
const EXACT_AGAINST: usize = 1000;
/// Up to so many values, every pattern of signs is tried. Beyond, that many are drawn at random.
const ENUMERATED_UP_TO: usize = 20;
const SIGN_PATTERNS: usize = 200_000;

/// Twice the rank of each of `a` among both samples, with ties at their mean; and the sizes of all groups of ties.
fn double_ranks(a: &[f64], b: &[f64]) -> (Vec<usize>, Vec<usize>) {
    let all = sorted(&[a, b].concat());
    let rank = |value: &f64| all.partition_point(|it| it < value) + all.partition_point(|it| it <= value) + 1;
    (a.iter().map(rank).collect(), all.chunk_by(|a, b| a == b).map(<[f64]>::len).collect())
}

/// Vargha and Delaney's (2000) chance that a value from `a` exceeds one from `b`, with ties counting half.
pub fn a12(a: &[f64], b: &[f64]) -> f64 {
    let (m, n) = (a.len(), b.len());
    (double_ranks(a, b).0.iter().sum::<usize>() - m * (m + 1)) as f64 / (2 * m * n) as f64
}

/// Whether samples of these sizes could reach significance at all, in a family of so many tests.
pub fn can_mann_whitney_decide(m: usize, n: usize, family: usize) -> bool {
    let orders: f64 = (1..=m.min(n)).map(|k| (m.max(n) + k) as f64 / k as f64).product();
    m.min(n) > 1 && 2.0 * family as f64 / orders < ALPHA
}

/// The p of Mann and Whitney's (1947) test, as `scipy.stats.mannwhitneyu` gives it by default. Samples too small to
/// decide anything always get the exact p, since with ties the approximation could call them significant.
pub fn mann_whitney(a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let ((own, ties), m, n) = (double_ranks(a, b), a.len(), b.len());
    let is_small = m <= EXACT_UP_TO && ties.len() == m + n;
    if (is_small || !can_mann_whitney_decide(m, n, 1)) && n <= EXACT_AGAINST {
        return exact(own.iter().sum(), m, &[own, double_ranks(b, a).0].concat());
    }
    let (total, pairs) = ((m + n) as f64, (m * n) as f64);
    let tied: f64 = ties.iter().map(|&size| size as f64).map(|size| size * size * size - size).sum();
    let variance = pairs / 12.0 * (total + 1.0 - tied / (total * (total - 1.0)));
    let excess = (a12(a, b) - 0.5).abs() * pairs - 0.5;
    if ties.len() > 1 { libm::erfc(excess / (2.0 * variance).sqrt()).min(1.0) } else { 1.0 }
}

/// Counts the ways to choose `count` of the ranks by their sum.
fn exact(sum: usize, count: usize, ranks: &[usize]) -> f64 {
    let most = 2 * ranks.len() * count;
    let mut ways = vec![vec![0.0; most + 1]; count + 1];
    ways[0][0] = 1.0;
    for &rank in ranks {
        for chosen in (1..=count).rev() {
            let (fewer, these) = ways.split_at_mut(chosen);
            these[0][rank..].iter_mut().zip(&fewer[chosen - 1]).for_each(|(ways, more)| *ways += more);
        }
    }
    let [all, below, above] =
        [&ways[count][..], &ways[count][..=sum], &ways[count][sum..]].map(|it| it.iter().sum::<f64>());
    (2.0 * below.min(above) / all).min(1.0)
}

/// Whether so many values could reach significance at all, likewise.
pub fn can_sign_flip_decide(count: usize, family: usize) -> bool {
    libm::exp2(1.0 - count as f64) * (family as f64) < ALPHA
}

/// The p of Fisher's (1935) test that values are as likely to be above zero as below: the share of all patterns of
/// signs that give a sum at least as far from zero.
pub fn sign_flip(values: &[f64]) -> f64 {
    // Sums that are equal but for rounding count as equal.
    let seen = values.iter().sum::<f64>().abs() - 1e-12 * values.iter().map(|it| it.abs()).sum::<f64>();
    if values.len() <= ENUMERATED_UP_TO {
        let sums = values
            .iter()
            .fold(vec![0.0], |sums, value| sums.iter().flat_map(|sum| [sum + value, sum - value]).collect());
        return sums.iter().filter(|sum| sum.abs() >= seen).count() as f64 / sums.len() as f64;
    }
    let mut stream = Seed::new(0).name("signs").stream();
    let mut draw = || values.iter().map(|&it| if stream.bits() & 1 == 0 { it } else { -it }).sum::<f64>();
    // The pattern that was seen is one of them, so p is never zero.
    (1 + (0..SIGN_PATTERNS).filter(|_| draw().abs() >= seen).count()) as f64 / (1 + SIGN_PATTERNS) as f64
}

/// Holm's (1979) corrected p for each of a family of tests.
pub fn holm(ps: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..ps.len()).collect();
    order.sort_by(|&a, &b| ps[a].total_cmp(&ps[b]));
    let (mut corrected, mut floor) = (vec![0.0; ps.len()], 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        floor = floor.max(ps[index] * (ps.len() - rank) as f64).min(1.0);
        corrected[index] = floor;
    }
    corrected
}
