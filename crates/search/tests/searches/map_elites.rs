//! MAP-Elites fills a grid over Rastrigin's function with nearly the best that each cell holds.

use std::f64::consts::{PI, TAU};

use rabbitstew_search::{EliteSet, kinds};
use serde_json::{Value, json};

use crate::rig::{Merit, Rig, mean, points};

/// Over the first two of six numbers. Each of its 121 cells is centred on one of the function's dips.
fn grid() -> Value {
    let axis = |measure| json!({ "measure": measure, "range": [-5.5, 5.5], "cells": 11 });
    json!({ "kind": "map-elites", "axes": [axis("x"), axis("y")] })
}

fn rastrigin(point: &[f64]) -> Merit {
    Some((-point.iter().map(|x| x * x + 10.0 - 10.0 * libm::cos(TAU * x)).sum::<f64>(), point[..2].to_vec()))
}

/// Near a whole number `k` a term is `x² + 20π² (x − k)²`, whose least value this is, to within 0.002.
fn dip(x: f64) -> f64 {
    x.round() * x.round() * 20.0 * PI * PI / (1.0 + 20.0 * PI * PI)
}

/// The cells that 50,000 evaluations fill, and how far their elites are from the best there, on average.
fn illuminate(settings: &Value, seed: u64) -> (usize, f64) {
    let mut rig = Rig::new(settings, 100, &points(6, [-5.5, 5.5]), seed);
    let (elite_set, mut best) = (kinds().build(&grid()).unwrap().thing.elite_set().unwrap(), Vec::new());
    for _ in 0..500 {
        best.extend(rig.advance(rastrigin));
        best = elite_set.elites(best);
    }
    if let Some(EliteSet::Archive(_)) = rig.kind.elite_set() {
        assert!(
            rig.elites().iter().map(|it| it.score).eq(best.iter().map(|it| it.score)),
            "it loses no elite"
        );
    }
    let gaps = best.iter().map(|it| -it.score - dip(it.criteria[0]) - dip(it.criteria[1]));
    assert!(gaps.clone().all(|gap| gap > -0.004));
    (best.len(), mean(gaps))
}

#[test]
fn it_fills_every_cell_and_comes_far_nearer_to_their_optima_than_random_genomes() {
    let [(fewest, gap), (_, by_chance)] =
        [(grid(), 10), (json!({ "kind": "random" }), 2)].map(|(settings, seeds)| {
            let (cells, gaps): (Vec<usize>, Vec<f64>) =
                (0..seeds).map(|seed| illuminate(&settings, seed)).unzip();
            let (fewest, gap) = (cells.into_iter().min().unwrap(), mean(gaps));
            println!(
                "Rastrigin, {}: at least {fewest} of 121 cells, {gap:.2} from their optima",
                settings["kind"]
            );
            (fewest, gap)
        });
    assert!(fewest == 121 && gap < 2.0 && by_chance > 20.0);
}

#[test]
fn a_grid_that_is_backwards_or_too_fine_is_refused() {
    let axis = |range: [i32; 2], cells| json!({ "measure": "x", "range": range, "cells": cells });
    for axes in
        [json!([axis([1, 0], 5)]), json!([axis([1, 1], 5)]), json!([axis([0, 1], 101), axis([0, 1], 100)])]
    {
        assert!(kinds().build(&json!({ "kind": "map-elites", "axes": axes })).is_err());
    }
}
