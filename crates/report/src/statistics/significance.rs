//! The level of significance, a test for paired values, and a correction for making many tests.

use base::Seed;

/// The level below which a corrected p counts.
pub(crate) const ALPHA: f64 = 0.05;

/// Up to this many values, every pattern of signs is tried. With more, [`SIGN_PATTERNS`] are drawn at random.
const ENUMERATED_UP_TO: usize = 20;
const SIGN_PATTERNS: usize = 200_000;

/// Whether `count` values could reach significance at all, in a family of `family` tests.
pub(crate) fn can_sign_flip_decide(count: usize, family: usize) -> bool {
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
