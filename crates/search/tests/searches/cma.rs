//! CMA-ES is as quick as Hansen's own on Rosenbrock's function, and stays sound where it has nothing to learn.

use serde_json::json;

use crate::rig::{Merit, Rig, points};

/// Of pycma 4.6.0 without active updates, from the same kind of start, over 30 seeds.
const PYCMA_MEDIAN: f64 = 6310.0;

fn rosenbrock(point: &[f64]) -> f64 {
    let square = |x: f64| x * x;
    point.windows(2).map(|x| 100.0 * square(x[1] - square(x[0])) + square(1.0 - x[0])).sum()
}

/// The evaluations until ten numbers from −5 to 5 cost less than 1e-8, at ten a generation.
fn evaluations(cost: fn(&[f64]) -> f64, seed: u64) -> Option<usize> {
    let mut rig = Rig::new(&json!({ "kind": "cma-es", "elites": 0 }), 10, &points(10, [-5.0, 5.0]), seed);
    let mut is_solved =
        || rig.advance(|point| Some((-cost(point), Vec::new()))).iter().any(|it| it.score > -1e-8);
    (1..=1500).find(|_| is_solved()).map(|generations| 10 * generations)
}

#[test]
fn it_solves_rosenbrock_in_ten_dimensions_in_as_many_evaluations_as_pycma() {
    let mut solved: Vec<usize> = (0..30).filter_map(|seed| evaluations(rosenbrock, seed)).collect();
    solved.sort_unstable();
    let (count, median) = (solved.len(), solved[solved.len() / 2]);
    println!(
        "Rosenbrock: {count} of 30 reach 1e-8, in {} to {} evaluations, median {median}",
        solved[0],
        solved[count - 1]
    );
    // Some runs end in the local minimum near (−1, 1, …, 1).
    assert!(count >= 24 && (median as f64 / PYCMA_MEDIAN - 1.0).abs() < 0.15);
}

#[test]
fn turning_a_narrow_valley_makes_it_no_harder() {
    fn ellipsoid(point: &[f64]) -> f64 {
        (0..).zip(point).map(|(axis, x)| libm::pow(1e6, f64::from(axis) / 9.0) * x * x).sum()
    }
    // A Householder reflection, which mixes all the axes.
    fn turned(point: &[f64]) -> f64 {
        ellipsoid(&point.iter().map(|x| x - 0.2 * point.iter().sum::<f64>()).collect::<Vec<_>>())
    }
    let [plain, turned] =
        [ellipsoid, turned].map(|cost| (0..5).map(|seed| evaluations(cost, seed).unwrap()).sum::<usize>());
    assert!(plain.abs_diff(turned) < plain / 8, "{plain} and {turned}");
}

#[test]
fn it_stays_finite_long_after_it_has_converged_or_reached_a_corner_or_found_a_plateau() {
    let landscapes: [fn(&[f64]) -> f64; 4] = [
        |point| -rosenbrock(point),
        |point| point.iter().sum(),
        |point| -(point[0] - point[1]).abs(),
        |_| 0.0,
    ];
    for (index, landscape) in landscapes.into_iter().enumerate() {
        for (dimensions, size) in [(2, 5), (2, 30), (16, 12)] {
            let mut rig = Rig::new(&json!({ "kind": "cma-es" }), size, &points(dimensions, [-5.0, 5.0]), 1);
            let fitness = |point: &[f64]| -> Merit {
                assert!(point.iter().all(|x| x.abs() <= 5.0), "{index} in {dimensions} dimensions");
                Some((landscape(point), Vec::new()))
            };
            (0..1500).for_each(|_| drop(rig.advance(fitness)));
            let saved = rig.saved();
            rig.search.restore(&saved, &*rig.encoding).unwrap();
            assert!(index != 1 || rig.search.kept()[0].score > 5.0 * dimensions as f64 - 1e-3);
        }
    }
}
