//! What a report draws of a population's family tree: a few living robots, and some of their ancestors.

use std::collections::{BTreeMap, BTreeSet};

use config::Error;
use serde::{Deserialize, Serialize};

use crate::store::Store;

/// The most living robots in a tree.
const MOST_LINES: usize = 5;
/// The champion's line is shown by at most this many robots. It has room for the founder, and for a fork to each other line.
const LONGEST_LINE: usize = 8;

/// A robot as it was first scored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relative {
    /// The robot's id.
    pub id: u64,
    /// The id of its parent or, in a tree, of its nearest ancestor there.
    pub parent: Option<u64>,
    /// The generation of its birth.
    pub generation: u32,
    /// Its score in that generation.
    pub score: f64,
    /// A digest that is the same for equal bodies.
    pub body: Option<String>,
}

/// The tree of a population's champion in its last `generation`, and of the best other living robots whose bodies differ.
pub(crate) fn family_tree(store: &Store, population: &str, generation: u32) -> Result<Vec<Relative>, Error> {
    let all = BTreeMap::from_iter(store.relatives::<Relative>(population)?.into_iter().map(|it| (it.id, it)));
    let mut living = Vec::from_iter(store.checkpoint(population)?.living);
    living.sort_by(|a, b| b.1.total_cmp(&a.1));
    let champion = store.top(population, generation)?[0].id;
    // The champion's own descendants are left out, so that it ends its line.
    let others = living.into_iter().map(|it| it.0).filter(|id| line(&all, *id).all(|it| it.id != champion));
    let ids = [champion].into_iter().chain(others);
    let mut bodies = BTreeSet::new();
    let leaves = ids.filter_map(|id| all.get(&id)).filter(|it| it.body.is_some() && bodies.insert(&it.body));
    Ok(reduced(&all, &Vec::from_iter(leaves.take(MOST_LINES).map(|it| it.id))))
}

/// A robot, and then its ancestors. Ids rise with time, so a damaged file cannot make a loop.
fn line(all: &BTreeMap<u64, Relative>, id: u64) -> impl Iterator<Item = &Relative> {
    std::iter::successors(all.get(&id), |own| all.get(&own.parent.filter(|&id| id < own.id)?))
}

/// The `leaves`, their founders and the robots at which their lines fork, and then as many of the changes of body in the
/// first leaf's line as fit. Ancestors come before their descendants, and the first line before the others.
fn reduced(all: &BTreeMap<u64, Relative>, leaves: &[u64]) -> Vec<Relative> {
    let lines = Vec::from_iter(leaves.iter().map(|&id| Vec::from_iter(line(all, id))));
    let (mut seen, mut shown) = (BTreeSet::new(), BTreeSet::new());
    for line in &lines {
        let fork = line.iter().find(|it| !seen.insert(it.id));
        shown.extend([line.first(), fork, line.last()].into_iter().flatten().map(|it| it.id));
    }
    if let Some(first) = lines.first() {
        let (known, mut changes): (Vec<&Relative>, Vec<_>) =
            first.iter().partition(|it| shown.contains(&it.id));
        changes.retain(|own| line(all, own.id).nth(1).is_some_and(|parent| parent.body != own.body));
        let count = changes.len().min(LONGEST_LINE.saturating_sub(known.len()));
        shown.extend((0..count).map(|at| changes[(2 * at + 1) * changes.len() / (2 * count)].id));
    }
    let (mut tree, mut placed) = (Vec::new(), BTreeSet::new());
    for line in &lines {
        let mut parent = None;
        for &own in line.iter().rev().filter(|it| shown.contains(&it.id)) {
            tree.extend(placed.insert(own.id).then(|| Relative { parent, ..own.clone() }));
            parent = Some(own.id);
        }
    }
    tree
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_keeps_leaves_forks_and_founders_and_fills_the_first_line_with_changes_of_body() {
        // A line from 1 to 40 whose body changes at each fourth, a branch from 10, and a line of its own.
        let main = (1..=40).map(|id| (id, Some(id - 1).filter(|&it| it > 0), id / 4));
        let others =
            [(50, Some(10), 50), (51, Some(50), 51), (60, None, 60), (61, Some(60), 61), (70, Some(3), 70)];
        let relative = |(id, parent, body): (u64, _, u64)| {
            (id, Relative { id, parent, generation: id as u32, score: 0.0, body: Some(body.to_string()) })
        };
        let tree = reduced(&main.chain(others).map(relative).collect(), &[40, 51, 61]);
        let pairs = Vec::from_iter(tree.iter().map(|it| (it.parent.unwrap_or(0), it.id)));
        let first_line = [(0, 1), (1, 4), (4, 10), (10, 12), (12, 20), (20, 28), (28, 36), (36, 40)];
        assert_eq!(pairs, [&first_line[..], &[(10, 51), (0, 60), (60, 61)]].concat());
    }
}
