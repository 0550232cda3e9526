//! Order among members that are judged in several ways at once.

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
    /// Best first.
    pub(crate) fn ranked(self, members: Vec<Member>) -> Vec<Member> {
        by_score_and(members, |member| if self.protection { member.genome.pedigree.reshaped } else { 0 })
    }
}

/// By Pareto rank on score and `birth`, where later is better, and within a rank by score.
pub(crate) fn by_score_and(mut members: Vec<Member>, birth: impl Fn(&Member) -> u32) -> Vec<Member> {
    members.sort_by(Member::by_rank);
    let point =
        |member: &Member| if member.is_sound { vec![member.score, birth(member).into()] } else { Vec::new() };
    if members.iter().all(|member| birth(member) == birth(&members[0])) {
        return members;
    }
    let mut fronts = fronts(&members.iter().map(point).collect::<Vec<_>>());
    fronts.iter_mut().for_each(|front| front.sort_unstable());
    in_order(members, fronts.concat())
}

/// Those of the members in these places.
pub(crate) fn in_order(members: Vec<Member>, places: Vec<usize>) -> Vec<Member> {
    let mut members: Vec<Option<Member>> = members.into_iter().map(Some).collect();
    places.into_iter().filter_map(|place| members[place].take()).collect()
}

/// The places of the points, front by front. Empty points make a last front of their own.
///
/// In lexical order no point beats an earlier one, so each can be put in the first front where nothing beats it
/// (Zhang et al. 2015). Of equal points the earlier beats the later, or copies of one robot would fill a front.
pub(crate) fn fronts(points: &[Vec<f64>]) -> Vec<Vec<usize>> {
    let (mut order, failed): (Vec<usize>, Vec<usize>) =
        (0..points.len()).partition(|&it| !points[it].is_empty());
    order.sort_by(|&a, &b| points[b].partial_cmp(&points[a]).expect("criteria are finite"));
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    for place in order {
        let beats = |&other: &usize| points[other].iter().zip(&points[place]).all(|(a, b)| a >= b);
        let rank = fronts.partition_point(|front| front.iter().rev().any(beats));
        match fronts.get_mut(rank) {
            Some(front) => front.push(place),
            None => fronts.push(vec![place]),
        }
    }
    fronts.extend((!failed.is_empty()).then_some(failed));
    fronts
}

/// The members that no other beats on their criteria, from the least of the first. Noisy ones go by their running
/// means, and those that have none are left out if others have.
pub(crate) fn front(mut members: Vec<Member>) -> Vec<Member> {
    members.retain(|member| !member.criteria.is_empty());
    let least = if members.iter().any(|member| member.evaluations() > 1) { 2 } else { 1 };
    members.retain(|member| member.evaluations() >= least || !member.is_noisy);
    let members = Vec::from_iter(members.into_iter().map(Member::averaged));
    let first = fronts(&members.iter().map(|it| it.criteria.clone()).collect::<Vec<_>>()).into_iter().next();
    in_order(members, first.unwrap_or_default().into_iter().rev().collect())
}

/// Sorts a front so that those with the most room around them come first (Deb et al. 2002).
pub(crate) fn sort_by_crowding(front: &mut [usize], points: &[Vec<f64>]) {
    let mut room: Vec<(usize, f64)> = front.iter().map(|&place| (place, 0.0)).collect();
    for (axis, _) in points[front[0]].iter().enumerate() {
        let value = |entry: (usize, f64)| points[entry.0][axis];
        room.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        let (last, span) = (room.len() - 1, value(room[room.len() - 1]) - value(room[0]));
        for at in (0..=last).filter(|_| span > 0.0) {
            room[at].1 += if at == 0 || at == last {
                f64::INFINITY
            } else {
                (value(room[at + 1]) - value(room[at - 1])) / span
            };
        }
    }
    room.sort_by(|a, b| b.1.total_cmp(&a.1));
    front.iter_mut().zip(room).for_each(|(place, entry)| *place = entry.0);
}
