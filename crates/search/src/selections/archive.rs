//! The archive of MAP-Elites: which member holds each cell of a grid, and which must be scored again.
//!
//! Where scores are noisy, the best score ever seen in a cell is mostly noise. So members go by their running means, and
//! a child that outscores a cell's holder is only its challenger, until it has won again beside the holder on fresh
//! starts. This is a form of adaptive sampling (Justesen, Risi and Mouret 2019).

use std::cmp::Ordering;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Member;
use crate::member::{current_phase, latest_generation, room_to_score_again};
use crate::pareto::at_indices;

/// A generation has room to score at least this many members again: the best, and one holder with its challenger.
const LEAST_ROOM: usize = 3;

/// One axis of a MAP-Elites grid.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Axis {
    /// The behaviour descriptor: a formula over the world's measures.
    pub measure: String,
    /// The least and greatest value of the measure. A robot beyond either goes in the last cell on that side.
    #[schemars(inner(range(min = -1e12, max = 1e12)))]
    pub range: [f64; 2],
    /// How many equal cells the range is cut into.
    #[serde(default = "default_cells")]
    #[schemars(range(min = 1, max = 1000))]
    pub cells: usize,
}

pub(super) fn default_cells() -> usize {
    10
}

impl Axis {
    /// The cell that a value is in, from zero.
    pub fn cell(&self, value: f64) -> usize {
        let [low, high] = self.range;
        (((value - low) / (high - low) * self.cells as f64) as usize).min(self.cells - 1)
    }
}

/// The indices of the members in each occupied cell, in order of cell, with the holder first. Members that were last
/// scored on an earlier task are in no cell.
fn cells(axes: &[Axis], members: &[Member]) -> Vec<Vec<usize>> {
    let (phase, mut cells) = (current_phase(members), BTreeMap::<Vec<usize>, Vec<usize>>::new());
    // From the last, so that the later wins a tie, which lets neutral changes spread.
    for (index, member) in members.iter().enumerate().rev() {
        if member.phase == phase && !member.mean_criteria().is_empty() {
            let cell = axes.iter().zip(member.mean_criteria()).map(|(axis, &value)| axis.cell(value));
            cells.entry(cell.collect()).or_default().push(index);
        }
    }
    let by_evidence = |&a: &usize, &b: &usize| {
        let (a, b) = (&members[a], &members[b]);
        b.evaluations().cmp(&a.evaluations()).then(by_mean_score(a, b))
    };
    cells.values_mut().for_each(|cell| cell.sort_by(by_evidence));
    cells.into_values().collect()
}

/// Orders members by their running means, best first.
fn by_mean_score(a: &Member, b: &Member) -> Ordering {
    b.mean_score().total_cmp(&a.mean_score())
}

/// The indices of the members that have yet to be scored on the current task.
fn untested(members: &[Member]) -> impl Iterator<Item = usize> {
    let phase = current_phase(members);
    (0..members.len()).filter(move |&index| members[index].phase != phase)
}

/// The holder of each cell, in order of cell, with its running means.
pub(crate) fn elites(axes: &[Axis], members: Vec<Member>) -> Vec<Member> {
    let holders = cells(axes, &members).iter().map(|cell| cell[0]).collect();
    at_indices(members, holders).into_iter().map(Member::averaged).collect()
}

/// The holder of each cell and at most one challenger, and then all that are yet to be scored on the current task.
pub(super) fn survivors(axes: &[Axis], members: Vec<Member>) -> Vec<Member> {
    let contest = |cell: Vec<usize>| {
        let holder = &members[cell[0]];
        match cell.iter().find(|&&index| members[index].mean_score() > holder.mean_score()) {
            None => vec![cell[0]],
            Some(&challenger) if has_won(&members[challenger], holder) => vec![challenger],
            Some(&challenger) => vec![cell[0], challenger],
        }
    };
    let indices = cells(axes, &members).into_iter().flat_map(contest).chain(untested(&members)).collect();
    at_indices(members, indices)
}

/// Whether a challenger, whose mean is the greater, has also beaten the holder on starts that were new to both.
fn has_won(challenger: &Member, holder: &Member) -> bool {
    challenger.evaluations() > 1
        && challenger.generation == holder.generation
        && challenger.score > holder.score
}

/// The indices of the members to score again in a generation of `size`. They fill up to about half of it.
///
/// The best few holders come first, and then those that are yet to be scored on the current task. A noisy member that
/// has had n evaluations is due for another after n generations, and the most overdue go first. A holder and its
/// challenger always go together.
pub(super) fn to_score_again(axes: &[Axis], members: &[Member], elites: usize, size: usize) -> Vec<usize> {
    let (elites, next) = (elites.clamp(1, size - 1), latest_generation(members) + 1);
    let mut best = cells(axes, members);
    best.sort_by(|a, b| by_mean_score(&members[a[0]], &members[b[0]]));
    let mut others = best.split_off(elites.min(best.len()));

    let lateness = |cell: &Vec<usize>| {
        let noisy = cell.iter().map(|&index| &members[index]).filter(|member| member.is_noisy);
        noisy.map(|it| f64::from(next - it.generation) / f64::from(it.evaluations())).fold(0.0, f64::max)
    };
    others.retain(|cell| cell.len() > 1 || lateness(cell) >= 1.0);
    others.sort_by(|a, b| lateness(b).total_cmp(&lateness(a)));
    let mut untested = Vec::from_iter(untested(members).map(|index| vec![index]));
    untested.sort_by(|a, b| by_mean_score(&members[a[0]], &members[b[0]]));

    let (room, mut indices) = (room_to_score_again(elites, size).max(LEAST_ROOM).min(size), Vec::new());
    for group in [best, untested, others].concat() {
        if indices.len() + group.len() <= room {
            indices.extend(group);
        }
    }
    indices
}
