//! The shape of a knockout. Its field is split evenly, again and again, so no robot has more than one bye.

use std::ops::Range;

/// The parts of a field whose winners meet in its last bout, which has room for this many `robots`.
pub(super) fn parts(field: &Range<usize>, robots: usize) -> Vec<Range<usize>> {
    let count = robots.min(field.len());
    let edge = |part: usize| field.start + field.len() * part / count;
    (0..count).map(|part| edge(part)..edge(part + 1)).collect()
}

/// The fields whose last bouts one position leads to, from its first bout to the final.
pub(super) fn route(position: usize, size: usize, robots: usize) -> Vec<Range<usize>> {
    let inner = |field: &Range<usize>| parts(field, robots).into_iter().find(|part| part.contains(&position));
    let mut fields: Vec<_> =
        std::iter::successors(Some(0..size), inner).take_while(|it| it.len() > 1).collect();
    fields.reverse();
    fields
}

/// The number of robots in each bout of a knockout, summed over its bouts.
pub(super) fn appearances(size: usize, robots: usize) -> usize {
    match size {
        0 | 1 => 0,
        _ => parts(&(0..size), robots).iter().map(|part| 1 + appearances(part.len(), robots)).sum(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_knockout_of_twos_has_one_bout_fewer_than_it_has_robots() {
        (2..100).for_each(|size| assert_eq!(appearances(size, 2), 2 * (size - 1)));
    }

    #[test]
    fn no_robot_has_more_than_one_bye() {
        for (size, robots) in (2..80).flat_map(|size| (2..=6).map(move |robots| (size, robots))) {
            let rounds: Vec<usize> = (0..size).map(|position| route(position, size, robots).len()).collect();
            let most = (1..).find(|&rounds| robots.pow(rounds) >= size).unwrap() as usize;
            let is_fair = rounds.iter().all(|&it| it > 0 && (it == most || it == most - 1));
            assert!(is_fair, "{size}, {robots}: {rounds:?}");
        }
    }
}
