//! Sorts robots into groups whose trials are [faster together](environment::rollout_all). No result depends on the groups.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base::Genome;
use environment::{Environment, FEWEST_LANES, LANES, RobotEncoding};
use rayon::prelude::*;

/// The most time steps in all the trials of a group. After a stop, the groups that were under way are played again.
const MOST_STEPS: u64 = 10_000_000;

/// A genome that is to be evaluated.
pub struct Entry<'a, T> {
    /// Whatever identifies the genome to the caller.
    pub label: T,
    /// The genome, and how it develops.
    pub genome: (&'a Genome, &'a RobotEncoding),
    /// Only entries of one class share a group. An entry of no class stays alone.
    pub class: Option<usize>,
    /// How many brains the robot will try, each in all of the world's trials.
    pub tries: u64,
}

impl<T> Entry<'_, T> {
    /// Entries with equal keys may share a group. The robot is not kept, since a whole generation's may not fit in memory.
    fn key(&self, world: &Environment) -> Option<(usize, u64)> {
        let steps = self.tries * world.trial_count() as u64 * u64::from(world.info.clock.steps);
        let (class, (genome, encoding)) =
            (self.class.filter(|_| steps * LANES as u64 <= MOST_STEPS)?, self.genome);
        let robot = encoding
            .robot(genome)
            .ok()
            .filter(|it| !it.brain.as_ref().is_some_and(|brain| brain.is_program()))?;
        Some((class, world.batch_key(&robot)?))
    }
}

/// Does some work for the labels of each group of the entries, on the present thread pool. The groups are sized to keep this
/// many `threads` busy.
pub fn for_each_group<T: Copy + Send + Sync, E: Send>(
    world: &Environment,
    entries: &[Entry<T>],
    threads: usize,
    work: impl Fn(Vec<T>) -> Result<(), E> + Sync,
) -> Result<(), E> {
    // Each thread should get as many groups as the others.
    let count = entries.len().div_ceil(LANES).next_multiple_of(threads).max(1);
    let (most, fewest) = (entries.len().div_ceil(count), FEWEST_LANES.div_ceil(world.trial_count()));
    let key = |entry: &Entry<T>| if most >= fewest.max(2) { entry.key(world) } else { None };
    let mut groups =
        grouped(entries.par_iter().map(|it| (key(it), it.label)).collect(), most, fewest).into_iter();
    // A lone group stays on the caller's thread, which need not be the pool's.
    if groups.len() == 1 { groups.try_for_each(&work) } else { groups.par_bridge().try_for_each(&work) }
}

/// Groups of `fewest` to `most` items that have one key, and each other item alone. The largest groups come first, so that
/// the small ones can even out the threads' loads.
fn grouped<K: Ord, T>(items: Vec<(Option<K>, T)>, most: usize, fewest: usize) -> Vec<Vec<T>> {
    let (mut groups, mut open) = (Vec::new(), BTreeMap::<K, Vec<T>>::new());
    for (key, item) in items {
        let Some(key) = key else {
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
