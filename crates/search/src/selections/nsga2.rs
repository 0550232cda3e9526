//! NSGA-II (Deb et al. 2002).

use base::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{earliest_of, parents_and_children};
use crate::pareto::{Protection, at_indices, fronts, sort_by_crowding};
use crate::{EliteSet, Member, Selection};

/// NSGA-II. Parents and children survive together by Pareto rank, and within a rank by crowding distance. Each parent is
/// the better of two. The report draws the front.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Nsga2 {
    /// The objectives, as formulas over the world's measures and `score`. Higher is better.
    #[schemars(length(min = 2, max = 8))]
    objectives: Vec<String>,
    #[serde(flatten)]
    protection: Protection,
}

impl Default for Nsga2 {
    fn default() -> Self {
        Self { objectives: vec!["score".into(), "-energy".into()], protection: Protection::default() }
    }
}

impl Selection for Nsga2 {
    fn criteria(&self) -> Vec<String> {
        self.objectives.clone()
    }

    fn keeps_old_scores(&self) -> bool {
        true
    }

    fn survivors(&self, old: Vec<Member>, new: Vec<Member>, size: usize) -> Vec<Member> {
        let point = |member: &Member| {
            let youth = (self.protection.protection && !member.criteria.is_empty())
                .then_some(member.genome.pedigree.reshaped);
            member.criteria.iter().copied().chain(youth.map(f64::from)).collect()
        };
        let (members, count) = parents_and_children(old, new, size);
        let points: Vec<Vec<f64>> = members.iter().map(point).collect();
        let mut fronts = fronts(&points);
        fronts.iter_mut().for_each(|front| sort_by_crowding(front, &points));
        at_indices(members, fronts.into_iter().flatten().take(count).collect())
    }

    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
        earliest_of(2, members, count, stream)
    }

    fn elite_set(&self) -> Option<EliteSet> {
        Some(EliteSet::Front)
    }
}
