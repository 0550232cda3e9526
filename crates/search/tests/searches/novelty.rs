//! Novelty search spreads out, and so finds what the score leads away from.

use serde_json::{Value, json};

use crate::rig::{Rig, mean, points};

fn sum(point: &[f64]) -> f64 {
    point.iter().sum()
}

#[test]
fn it_finds_the_far_peak_of_a_trap_and_keeps_it() {
    // The score falls as the sum rises, until the sum is so great that no founder has it.
    let trap = |point: &[f64]| Some((if sum(point) > 4.8 { 100.0 } else { -sum(point) }, vec![sum(point)]));
    let best = |search: Value, seed| {
        let mut rig = Rig::new(&search, 30, &points(6, [-1.0, 1.0]), seed);
        (0..150).map(|_| rig.advance(trap)).last().unwrap().iter().map(|it| it.score).fold(f64::MIN, f64::max)
    };
    for seed in 0..3 {
        assert_eq!(best(json!({ "kind": "novelty" }), seed), 100.0);
        assert!(best(json!({ "kind": "tournament" }), seed) < 7.0);
    }
}

#[test]
fn local_competition_raises_scores_all_over_the_space_of_behaviours() {
    // The first number is the behaviour, and the others are the score.
    let kept = |local_competition: bool| {
        let mut rig = Rig::new(
            &json!({ "kind": "novelty", "local_competition": local_competition }),
            40,
            &points(12, [-1.0, 1.0]),
            1,
        );
        (0..100).for_each(|_| drop(rig.advance(|point| Some((sum(&point[1..]), vec![point[0]])))));
        Vec::from_iter(rig.search.kept().iter().map(|it| (it.criteria[0], it.score)))
    };
    let [plain, competing] = [false, true].map(kept);
    for side in [-1.0, 1.0] {
        let score = |kept: &[(f64, f64)]| mean(kept.iter().filter(|it| it.0 * side > 0.3).map(|it| it.1));
        assert!(score(&competing) > score(&plain) + 2.0, "{} and {}", score(&competing), score(&plain));
    }
}
