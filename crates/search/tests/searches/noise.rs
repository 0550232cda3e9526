//! Noise does not decide who stays, where parents and children compete: each genome's true merit is known here.

use base::{Seed, Stream};
use rabbitstew_search::{Member, NO_SCORE, Phase};
use serde_json::{Value, json};

use crate::rig::{Rig, mean, member, points};

/// The deviation of the noise in a score. The true merits of random genomes have about 1.6.
const NOISE: f64 = 1.0;

fn searches() -> [Value; 3] {
    let axes = [json!({ "measure": "x", "range": [-2, 2], "cells": 8 })];
    [json!({ "kind": "afpo" }), json!({ "kind": "nsga2" }), json!({ "kind": "map-elites", "axes": axes })]
}

/// The first number costs nothing, so every cell of an archive has the same optimum, 0.
fn merit(rig: &Rig, member: &Member) -> f64 {
    -rig.point(&member.genome)[1..].iter().map(|it| it * it).sum::<f64>()
}

/// Runs a generation, in which each score is its genome's merit plus whatever `noise` gives.
fn advance(rig: &mut Rig, is_noisy: bool, phase: Phase, mut noise: impl FnMut() -> f64) -> Vec<Member> {
    let score = |genome| {
        let mut scored = member(genome, Some((0.0, Vec::new())));
        scored.score = merit(rig, &scored) + noise();
        scored.criteria = vec![rig.point(&scored.genome)[0], scored.score];
        (scored.generation, scored.is_noisy, scored.phase) = (rig.generation, is_noisy, phase);
        scored
    };
    let scored: Vec<Member> = rig.ask().into_iter().map(score).collect();
    rig.tell(scored.clone());
    scored
}

fn shown(rig: &Rig) -> Vec<Member> {
    if rig.kind.elite_set().is_some() {
        rig.elites()
    } else {
        rig.search.kept().into_iter().cloned().collect()
    }
}

/// The mean true merit of what a search ends with, and by how much their scores flatter them.
fn ending(settings: &Value, is_told_of_noise: bool) -> [f64; 2] {
    let run = |seed: u64| {
        let mut rig = Rig::new(settings, 30, &points(7, [-2.0, 2.0]), seed);
        let mut noise: Stream = Seed::new(seed).name("luck").stream();
        (0..150).for_each(|_| {
            drop(advance(&mut rig, is_told_of_noise, Phase::Alone, || NOISE * f64::from(noise.normal())))
        });
        let kept = shown(&rig);
        [mean(kept.iter().map(|it| merit(&rig, it))), mean(kept.iter().map(|it| it.score - merit(&rig, it)))]
    };
    let runs = Vec::from_iter((0..12).map(run));
    [0, 1].map(|at| mean(runs.iter().map(|it| it[at])))
}

#[test]
fn the_scores_that_are_kept_are_nearer_the_truth_than_the_highest_ever_seen() {
    for settings in searches() {
        let [[merit, flattery], [credulous_merit, credulous_flattery]] =
            [true, false].map(|it| ending(&settings, it));
        println!(
            "{}: merit {merit:.2}, flattered by {flattery:.2}; taking scores as exact, {credulous_merit:.2} and {credulous_flattery:.2}",
            settings["kind"]
        );
        assert!(flattery < 0.7 * credulous_flattery);
    }
}

#[test]
fn one_outlying_trial_ousts_no_holder_and_does_not_last() {
    for settings in searches() {
        let mut rig = Rig::new(&settings, 30, &points(7, [-2.0, 2.0]), 1);
        (0..40).for_each(|_| drop(advance(&mut rig, true, Phase::Alone, || 0.0)));
        let before = shown(&rig);
        let mut place = 0..;
        advance(&mut rig, true, Phase::Alone, || if place.next() >= Some(25) { 1000.0 } else { 0.0 });
        if settings["kind"] == "map-elites" {
            let proven = before.iter().filter(|it| it.evaluations() > 1);
            let ids = Vec::from_iter(rig.search.kept().iter().map(|it| it.genome.pedigree.id));
            assert!(
                proven.clone().filter(|it| ids.contains(&it.genome.pedigree.id)).count() + 2
                    >= proven.count()
            );
            assert!(shown(&rig).iter().all(|it| it.score <= 0.0));
        }
        (0..3).for_each(|_| drop(advance(&mut rig, true, Phase::Alone, || 0.0)));
        assert!(shown(&rig).iter().all(|it| it.score <= 0.0), "{settings}");
    }
}

#[test]
fn no_score_of_an_earlier_task_is_shown_or_keeps_out_a_lower_one() {
    for settings in searches() {
        let mut rig = Rig::new(&settings, 8, &points(7, [-2.0, 2.0]), 2);
        (0..60).for_each(|_| drop(advance(&mut rig, true, Phase::Alone, || 100.0)));
        let count = shown(&rig).len();
        for _ in 0..10 {
            advance(&mut rig, true, Phase::Opposed, || 0.0);
            assert!(
                shown(&rig).iter().all(|it| it.phase == Phase::Opposed && it.score == merit(&rig, it)),
                "{settings}"
            );
        }
        assert!(rig.search.kept().iter().all(|it| it.phase == Phase::Opposed));
        assert!(settings["kind"] != "map-elites" || (count, shown(&rig).len()) == (8, 8));
    }
}

#[test]
fn the_best_that_is_kept_is_in_every_generation_even_with_no_elites() {
    for mut settings in searches() {
        (settings["elites"], settings["mutation"]) = (json!(0), json!(5));
        let mut rig = Rig::new(&settings, 8, &points(7, [-2.0, 2.0]), 3);
        for _ in 0..30 {
            let best = |members: &[Member]| members.iter().map(|it| it.score).fold(f64::MIN, f64::max);
            let generation = advance(&mut rig, false, Phase::Alone, || 0.0);
            assert_eq!(best(&generation), best(&shown(&rig)), "{settings}");
        }
    }
}

#[test]
fn a_champion_is_not_made_by_one_noisy_trial_but_may_be_by_a_clear_lead() {
    for settings in searches() {
        for (lead, is_champion) in [(2.0, false), (50.0, true)] {
            let mut rig = Rig::new(&settings, 30, &points(7, [-2.0, 2.0]), 4);
            let mut last = Vec::new();
            for generation in 0..6 {
                // Every genome has the same merit, and generations are by turns easy and hard. The last is always a child.
                let (usual, genomes) = (f64::from(generation % 2) * 2.0, rig.ask());
                last = Vec::from_iter(genomes.into_iter().enumerate().map(|(place, genome)| {
                    let score = usual + if (generation, place) == (5, 29) { lead } else { 0.0 };
                    let mut scored = member(genome, Some((score, vec![0.0, score])));
                    (scored.generation, scored.is_noisy) = (rig.generation, true);
                    scored
                }));
                rig.tell(last.clone());
            }
            let outlier = last[29].genome.pedigree.id;
            assert_eq!(rig.search.champion().or(outlier) == outlier, is_champion, "{settings}");
        }
    }
}

#[test]
fn a_lone_elite_whose_score_collapses_is_no_champion() {
    for kind in ["tournament", "roulette", "lexicase", "random"] {
        let mut rig = Rig::new(&json!({ "kind": kind }), 10, &points(3, [-2.0, 2.0]), 4);
        // The first genome of the second generation is the first of the first.
        for elite_score in [3.0, 0.0] {
            let scored = Vec::from_iter(rig.ask().into_iter().enumerate().map(|(place, genome)| {
                let score = if place == 0 { elite_score } else { 2.0 };
                let mut scored = member(genome, Some((score, vec![score])));
                (scored.generation, scored.is_noisy) = (rig.generation, true);
                scored
            }));
            rig.tell(scored);
        }
        assert_eq!(rig.search.champion(), None, "{kind} leaves the choice to the highest score");
    }
}

#[test]
fn a_generation_in_which_every_robot_failed_swamps_no_running_mean() {
    for settings in searches() {
        let mut rig = Rig::new(&settings, 30, &points(7, [-2.0, 2.0]), 1);
        (0..20).for_each(|_| drop(advance(&mut rig, true, Phase::Alone, || 0.0)));
        advance(&mut rig, true, Phase::Alone, || NO_SCORE);
        advance(&mut rig, true, Phase::Alone, || 0.0);
        let latest = Vec::from_iter(shown(&rig).into_iter().filter(|it| it.generation + 1 == rig.generation));
        assert!(!latest.is_empty() && latest.iter().all(|it| it.score == merit(&rig, it)), "{settings}");
    }
}
