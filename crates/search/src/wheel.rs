//! Choice in proportion to scores.

use crate::Member;

/// A roulette wheel, as the running totals of its members' shares.
pub(crate) struct RouletteWheel(Vec<f64>);

impl RouletteWheel {
    /// A wheel whose shares are the scores, raised until the lowest is zero if any is negative. Members that failed a
    /// trial do not set that lowest score, or they would flatten all other differences.
    pub(crate) fn of_scores(members: &[Member]) -> Self {
        let floor =
            members.iter().filter(|member| member.is_sound).map(|member| member.score).fold(0.0, f64::min);
        Self::of_shares(members.iter().map(|member| (member.score - floor).max(0.0)))
    }

    /// A wheel with these shares. If all are zero, all have the same chance.
    pub(crate) fn of_shares(shares: impl Iterator<Item = f64> + Clone) -> Self {
        let is_flat = shares.clone().all(|share| share == 0.0);
        let totals = shares.scan(0.0, |total, share| {
            *total += if is_flat { 1.0 } else { share };
            Some(*total)
        });
        Self(totals.collect())
    }

    /// The index of the member at this share of the way round the wheel.
    pub(crate) fn at(&self, share: f64) -> usize {
        let mark = share * self.0[self.0.len() - 1];
        self.0.partition_point(|&total| total <= mark).min(self.0.len() - 1)
    }
}
