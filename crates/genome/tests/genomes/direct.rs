//! A direct genome is the numbers that are read from it, and its operators respect their units.

use std::sync::Arc;

use base::{EncodingOf, Seed};
use serde_json::json;

use crate::rig::{assert_count, encoding};

fn weights(count: usize, changes: f64) -> Arc<dyn EncodingOf<Vec<f32>>> {
    let settings = json!({ "kind": "direct", "changes": changes });
    encoding(&settings, move |genes| (0..count).map(|_| genes.weight(1.0)).collect())
}

fn one_of_each() -> Arc<dyn EncodingOf<(usize, f32, f32)>> {
    encoding(&json!({ "kind": "direct" }), |genes| {
        (genes.choice(10), genes.real(2.0, 6.0), genes.weight(0.5))
    })
}

/// Three neurons, each with a weight from each.
fn network() -> Arc<dyn EncodingOf<[[f32; 3]; 3]>> {
    encoding(&json!({ "kind": "direct" }), |genes| {
        [(); 3].map(|()| {
            genes.begin_unit();
            [0, 1, 2].map(|from| genes.weight_from(Some(from), 1.0))
        })
    })
}

#[test]
fn stored_numbers_are_what_is_read_and_are_refused_out_of_range() {
    let encoding = one_of_each();
    let read = |numbers: [f64; 3]| encoding.read(&json!({ "units": [numbers] }));
    assert_eq!(encoding.phenotype(&read([3.9, 2.5, -7.0]).unwrap()), Ok((3, 2.5, -7.0)));
    for numbers in [[-0.1, 3.0, 0.0], [10.1, 3.0, 0.0], [1.0, 6.1, 0.0], [1.0, 3.0, 8.1], [1.0, 3.0, 1e300]] {
        assert!(read(numbers).is_err(), "{numbers:?}");
    }
}

#[test]
fn a_mutation_changes_so_many_numbers_or_one_in_a_hundred() {
    for (count, changes, rate, expected) in [(50, 3.0, 1.0, 3.0), (50, 2.0, 4.0, 8.0), (900, 3.0, 1.0, 9.0)] {
        let (encoding, stream) = (weights(count, changes), &mut Seed::new(1).stream());
        let parent = encoding.founder(stream);
        let before = encoding.phenotype(&parent).unwrap();
        let changed = |_| {
            let after = encoding.phenotype(&encoding.mutant(&parent, rate, stream)).unwrap();
            after.iter().zip(&before).filter(|(a, b)| a != b).count()
        };
        assert_count((0..1000).map(changed).sum(), 1000.0 * expected);
    }
}

#[test]
fn crossover_cuts_between_units_and_a_graft_takes_one_with_its_outgoing_weights() {
    let (encoding, stream) = (network(), &mut Seed::new(2).stream());
    let [zeros, ones] = [0.0, 1.0].map(|it| encoding.read(&json!({ "units": ([[it; 3]; 3]) })).unwrap());
    let grid = |is_taken: &dyn Fn(usize, usize) -> bool| {
        [0, 1, 2].map(|to| [0, 1, 2].map(|from| f32::from(is_taken(to, from))))
    };
    let crosses: Vec<_> =
        (0..1200).map(|_| encoding.phenotype(&encoding.crossed(&zeros, &ones, stream)).unwrap()).collect();
    let grafts: Vec<_> =
        (0..1200).map(|_| encoding.phenotype(&encoding.grafted(&zeros, &ones, stream)).unwrap()).collect();
    for cut in 0..=3 {
        assert_count(crosses.iter().filter(|&&it| it == grid(&|to, _| to >= cut)).count(), 300.0);
    }
    for grafted in 0..3 {
        let expected = grid(&|to, from| to == grafted || from == grafted);
        assert_count(grafts.iter().filter(|&&it| it == expected).count(), 400.0);
    }
}

#[test]
fn founders_are_points_of_unit_variance_and_a_far_point_gives_the_nearest_bounds() {
    let (encoding, stream) = (one_of_each(), &mut Seed::new(3).stream());
    let founders: Vec<_> = (0..5000).map(|_| encoding.founder(stream)).collect();
    let points: Vec<Vec<f32>> = founders.iter().map(|it| encoding.point(it).unwrap()).collect();
    for axis in 0..3 {
        let mean = |of: fn(f32) -> f32| points.iter().map(|point| of(point[axis])).sum::<f32>() / 5000.0;
        assert!(mean(|x| x).abs() < 0.06 && (mean(|x| x * x) - 1.0).abs() < 0.08, "{axis}");
    }
    let at = |point: &[f32]| encoding.phenotype(&encoding.sampled(&founders[0], point)).unwrap();
    let (own, again) = (encoding.phenotype(&founders[0]).unwrap(), at(&points[0]));
    assert!(own.0 == again.0 && (own.1 - again.1).abs() < 1e-5 && (own.2 - again.2).abs() < 1e-5);
    assert_eq!([at(&[1e6; 3]), at(&[-1e6; 3])], [(9, 6.0, 8.0), (0, 2.0, -8.0)]);
}
