//! Parents are chosen as often as the theory of each selection says.

use serde_json::{Value, json};

use crate::rig::{Merit, Rig, assert_share, points};

const DRAWS: usize = 20_000;

/// Scores some founders, and checks the share of children that each then has.
#[track_caller]
fn assert_chances(mut settings: Value, merits: &[Merit], chances: &[f64]) {
    settings["elites"] = 0.into();
    let mut rig = Rig::new(&settings, merits.len(), &points(1, [0.0, 0.5]), 1);
    let ids = rig.assign(|place| merits[place].clone());
    let saved = rig.saved();
    rig.search = rig.kind.start(DRAWS);
    rig.search.restore(&saved, &*rig.encoding).unwrap();
    let children = rig.ask();
    for (id, &chance) in ids.into_iter().zip(chances) {
        assert_share(children.iter().filter(|child| child.pedigree.parent == id).count(), DRAWS, chance);
    }
}

/// A trial that failed has none.
fn scores<const N: usize>(scores: [f64; N]) -> [Merit; N] {
    scores.map(|score| score.is_finite().then(|| (score, vec![score])))
}

fn cases<const N: usize>(cases: [&[f64]; N]) -> [Merit; N] {
    cases.map(|cases| (!cases.is_empty()).then(|| (cases.iter().sum(), cases.to_vec())))
}

const FAILED: f64 = f64::NAN;

#[test]
fn roulette_goes_by_score_above_zero_or_above_the_lowest_sound_one() {
    let roulette = || json!({ "kind": "roulette" });
    assert_chances(roulette(), &scores([1.0, 4.0, 0.0, 5.0]), &[0.1, 0.4, 0.0, 0.5]);
    assert_chances(roulette(), &scores([-2.0, FAILED, -1.0, 2.0]), &[0.0, 0.0, 0.2, 0.8]);
    assert_chances(roulette(), &scores([-3.0; 4]), &[0.25; 4]);
    assert_chances(roulette(), &scores([FAILED; 4]), &[0.25; 4]);
}

#[test]
fn roulette_passes_over_failures_when_the_rest_tie_at_zero_or_below() {
    for tie in [0.0, -3.0] {
        assert_chances(
            json!({ "kind": "roulette" }),
            &scores([tie, FAILED, tie, FAILED]),
            &[0.5, 0.0, 0.5, 0.0],
        );
    }
}

#[test]
fn roulette_with_a_base_goes_by_its_powers_however_large() {
    for offset in [-5000.0, 0.0, 5000.0] {
        let merits = scores([0.0, 1.0, FAILED, 2.0].map(|it| it + offset));
        assert_chances(
            json!({ "kind": "roulette", "base": 2.0 }),
            &merits,
            &[1.0, 2.0, 0.0, 4.0].map(|it| it / 7.0),
        );
    }
}

#[test]
fn a_tournament_is_won_by_rank_as_blickle_and_thiele_give() {
    let ranks = [2.0, 5.0, 1.0, 4.0, 3.0];
    for (entrants, protection) in [(1, false), (2, false), (5, false), (3, true)] {
        let at_most = |rank: f64| libm::pow(rank / 5.0, entrants.into());
        let settings = json!({ "kind": "tournament", "entrants": entrants, "protection": protection });
        assert_chances(
            settings,
            &scores(ranks.map(|it| it - 9.0)),
            &ranks.map(|it| at_most(it) - at_most(it - 1.0)),
        );
    }
}

#[test]
fn those_that_tie_win_as_many_tournaments() {
    let settings = json!({ "kind": "tournament", "entrants": 2 });
    assert_chances(settings, &scores([1.0, 1.0, 0.0, 1.0]), &[5.0, 5.0, 1.0, 5.0].map(|it| it / 16.0));
}

#[test]
fn drift_draws_evenly() {
    assert_chances(json!({ "kind": "drift" }), &scores([9.0, 1.0, FAILED, -4.0]), &[0.25; 4]);
}

#[test]
fn lexicase_keeps_specialists_and_passes_over_a_generalist_with_the_best_sum() {
    let classic = || json!({ "kind": "lexicase", "epsilon": 0.0 });
    let third = 1.0 / 3.0;
    let merits = cases([&[9.0, 0.0, 0.0], &[8.0, 8.0, 8.0], &[0.0, 9.0, 0.0], &[], &[0.0, 0.0, 9.0]]);
    assert_chances(classic(), &merits, &[third, 0.0, third, 0.0, third]);
    // Of the six orders of the cases, the first wins abc, bac and bca, the second acb, and the last cab and cba.
    let merits = cases([&[1.0, 1.0, 0.0], &[1.0, 0.0, 1.0], &[0.0, 1.0, 0.0], &[0.0, 0.0, 2.0]]);
    assert_chances(classic(), &merits, &[0.5, 1.0 / 6.0, 0.0, third]);
}

#[test]
fn lexicase_with_a_tolerance_leaves_as_many_as_mabe() {
    // Of ten, from the place ⌈(1 − 0.2) × 10 − 1⌉ = 7 upward.
    let merits = scores(std::array::from_fn::<_, 10, _>(|place| place as f64));
    let chances: Vec<f64> = (0..10).map(|place| f64::from(place >= 7) / 3.0).collect();
    assert_chances(json!({ "kind": "lexicase", "epsilon": 0.2 }), &merits, &chances);
}

#[test]
fn nsga2_takes_the_better_of_two_by_front_and_then_by_room() {
    let merits = cases([&[0.0, 0.0], &[1.0, 9.0], &[], &[5.0, 5.0], &[0.0, 10.0], &[10.0, 0.0]]);
    assert_chances(json!({ "kind": "nsga2" }), &merits, &[3.0, 5.0, 1.0, 7.0].map(|it| it / 36.0));
}

#[test]
fn map_elites_draws_evenly_from_the_best_of_each_cell() {
    let merits = [(1.0, 0.1), (2.0, 0.4), (-7.0, 0.6), (-8.0, 99.0), (0.0, -99.0)]
        .map(|(score, at)| Some((score, vec![at])));
    let settings = json!({ "kind": "map-elites", "axes": [{ "measure": "x", "range": [0, 1], "cells": 2 }] });
    assert_chances(settings, &merits, &[0.0, 0.5, 0.5, 0.0, 0.0]);
}
