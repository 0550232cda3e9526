//! Pareto ranking, for members that have several objectives.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Member;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Protection {
    /// Morphological innovation protection (Cheney et al. 2018): a robot is beaten only by one whose body is no older,
    /// so a new body has time for its brain to adapt.
    pub protection: bool,
}

impl Protection {
    /// Sorts members, best first.
    pub(crate) fn ranked(self, members: Vec<Member>) -> Vec<Member> {
        by_score_and(members, |member| if self.protection { member.genome.pedigree.reshaped } else { 0 })
    }
}

/// Sorts members by Pareto rank on score and `birth`, where later is better, and within a rank by score.
pub(crate) fn by_score_and(mut members: Vec<Member>, birth: impl Fn(&Member) -> u32) -> Vec<Member> {
    members.sort_by(Member::by_rank);
    let point =
        |member: &Member| if member.is_sound { vec![member.score, birth(member).into()] } else { Vec::new() };
    if members.iter().all(|member| birth(member) == birth(&members[0])) {
        return members;
    }
    let mut fronts = fronts(&members.iter().map(point).collect::<Vec<_>>());
    fronts.iter_mut().for_each(|front| front.sort_unstable());
    at_indices(members, fronts.concat())
}

/// The members at these indices, in that order.
pub(crate) fn at_indices(members: Vec<Member>, indices: Vec<usize>) -> Vec<Member> {
    let mut members: Vec<Option<Member>> = members.into_iter().map(Some).collect();
    indices.into_iter().filter_map(|index| members[index].take()).collect()
}

/// Non-dominated sorting: the indices of the points, front by front. Empty points make a last front of their own.
///
/// In lexical order no point beats an earlier one, so each can be put in the first front where nothing beats it
/// (Zhang et al. 2015). Of equal points the earlier beats the later, or copies of one robot would fill a front.
pub(crate) fn fronts(points: &[Vec<f64>]) -> Vec<Vec<usize>> {
    let (mut order, failed): (Vec<usize>, Vec<usize>) =
        (0..points.len()).partition(|&it| !points[it].is_empty());
    order.sort_by(|&a, &b| points[b].partial_cmp(&points[a]).expect("criteria are finite"));
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    for index in order {
        let dominates = |&other: &usize| points[other].iter().zip(&points[index]).all(|(a, b)| a >= b);
        let rank = fronts.partition_point(|front| front.iter().rev().any(dominates));
        match fronts.get_mut(rank) {
            Some(front) => front.push(index),
            None => fronts.push(vec![index]),
        }
    }
    fronts.extend((!failed.is_empty()).then_some(failed));
    fronts
}

/// The Pareto front, in rising order of the first criterion. Noisy members go by their running means, and those that have
/// no running mean are left out if others have one.
pub(crate) fn front(mut members: Vec<Member>) -> Vec<Member> {
    members.retain(|member| !member.criteria.is_empty());
    let least = if members.iter().any(|member| member.evaluations() > 1) { 2 } else { 1 };
    members.retain(|member| member.evaluations() >= least || !member.is_noisy);
    let members = Vec::from_iter(members.into_iter().map(Member::averaged));
    let first = fronts(&members.iter().map(|it| it.criteria.clone()).collect::<Vec<_>>()).into_iter().next();
    at_indices(members, first.unwrap_or_default().into_iter().rev().collect())
}

/// Sorts a front by crowding distance, the least crowded first (Deb et al. 2002).
pub(crate) fn sort_by_crowding(front: &mut [usize], points: &[Vec<f64>]) {
    let mut crowding: Vec<(usize, f64)> = front.iter().map(|&index| (index, 0.0)).collect();
    for (axis, _) in points[front[0]].iter().enumerate() {
        let value = |entry: (usize, f64)| points[entry.0][axis];
        crowding.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        let (last, span) = (crowding.len() - 1, value(crowding[crowding.len() - 1]) - value(crowding[0]));
        for at in (0..=last).filter(|_| span > 0.0) {
            let is_end = at == 0 || at == last;
            let gap = if is_end {
                f64::INFINITY
            } else {
                (value(crowding[at + 1]) - value(crowding[at - 1])) / span
            };
            crowding[at].1 += gap;
        }
    }
    crowding.sort_by(|a, b| b.1.total_cmp(&a.1));
    front.iter_mut().zip(crowding).for_each(|(index, entry)| *index = entry.0);
}
