//! Sorts robots into groups whose trials are [faster together](environment::rollout_all). No result depends on the groups.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base::{Genome, Rejection};
use environment::{Environment, FEWEST_LANES, LANES, Robot, RobotEncoding};
use rayon::prelude::*;

/// The most robots that one thread sorts at a time, and so holds in memory.
const WINDOW: usize = 512;

/// A genome that is to be evaluated.
pub struct Entry<'a, T> {
    /// Whatever identifies the genome to the caller.
    pub label: T,
    /// The genome, and how it develops.
    pub genome: (&'a Genome, &'a RobotEncoding),
    /// Only entries of one class share a group. An entry of no class stays alone.
    pub class: Option<usize>,
}

/// Some entries' labels, and what their genomes have developed into.
pub type Group<T> = Vec<(T, Result<Robot, Rejection>)>;

/// Does some work for each group of the entries, on the present thread pool. The groups are sized to keep this many
/// `threads` busy.
pub fn for_each_group<T: Copy + Send + Sync, E: Send>(
    world: &Environment,
    entries: &[Entry<T>],
    threads: usize,
    work: impl Fn(Group<T>) -> Result<(), E> + Sync,
) -> Result<(), E> {
    // Each thread should get as many groups as the others.
    let size = entries.len().div_ceil(entries.len().div_ceil(LANES).next_multiple_of(threads).max(1));
    entries.par_chunks(WINDOW).with_max_len(1).try_for_each(|entries| {
        let develop = |&Entry { label, genome: (genome, encoding), class }: &Entry<T>| {
            let robot = encoding.robot(genome);
            (class.and_then(|class| Some((class, world.batch_key(robot.as_ref().ok()?)?))), (label, robot))
        };
        let developed = entries.par_iter().map(develop).collect();
        let mut groups = grouped(developed, size, FEWEST_LANES.div_ceil(world.trial_count())).into_iter();
        // A lone group stays on the caller's thread, which need not be the pool's.
        if groups.len() == 1 { groups.try_for_each(&work) } else { groups.par_bridge().try_for_each(&work) }
    })
}

/// Groups of `fewest` to `most` items that have one key, and each other item alone. The largest groups come first, so that
/// the small ones can even out the threads' loads.
fn grouped<K: Ord, T>(items: Vec<(Option<K>, T)>, most: usize, fewest: usize) -> Vec<Vec<T>> {
    let (mut groups, mut open) = (Vec::new(), BTreeMap::<K, Vec<T>>::new());
    for (key, item) in items {
        let Some(key) = key.filter(|_| most >= fewest) else {
            groups.push(vec![item]);
            continue;
        };
        let group = open.entry(key).or_default();
        group.push(item);
        if group.len() == most {
            groups.push(std::mem::take(group));
        }
    }
    for rest in open.into_values() {
        match rest.len() >= fewest {
            true => groups.push(rest),
            false => groups.extend(rest.into_iter().map(|item| vec![item])),
        }
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_of_one_key_are_grouped_unless_they_are_too_few() {
        let items = "aaabaca.aab.bac".chars().enumerate().map(|(at, key)| ((key != '.').then_some(key), at));
        let groups = grouped(items.collect(), 4, 3);
        let expected: [&[usize]; 7] = [&[0, 1, 2, 4], &[6, 8, 9, 13], &[3, 10, 12], &[7], &[11], &[5], &[14]];
        assert_eq!(groups, expected);
    }
}
