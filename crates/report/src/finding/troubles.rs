//! Warnings of what has kept an arm from evolving, or from being measured, as its study meant it to.

use evolve::shown;

use super::MOST_TROUBLES;
use crate::survey::{Arm, Record, Survey};
use crate::words::{brief, counted, listed};

/// Once so large a share of fresh trials fail, an outcome depends much on what a failure scores.
const MANY_FAILURES: f64 = 0.1;

/// Lists the first few, and counts the rest.
fn some_arms(mut named: Vec<String>) -> String {
    let more = named.split_off(MOST_TROUBLES.min(named.len())).len() as u64;
    named.extend((more > 0).then(|| counted(more, "more arm")));
    listed(&named)
}

/// A sentence on the arms whose runs are copies of one robot in one trial, if there are any.
pub(super) fn copies(survey: &Survey) -> Option<String> {
    let labels =
        Vec::from_iter(survey.arms.iter().filter(|arm| arm.is_copies()).map(|arm| arm.label.clone()));
    (!labels.is_empty()).then(|| {
        format!(
            "No test is made of {}, whose runs are copies of one robot in one trial. Starts that differ, as with \
             world.heading_degrees or world.sensor_noise, would make them a sample.",
            some_arms(labels)
        )
    })
}

/// A sentence on the arms whose champions fail many fresh trials, if there are any, with the worst first.
pub(super) fn failing_champions(survey: &Survey) -> Option<String> {
    let is_failing = |arm: &&Arm| arm.failure_share() >= MANY_FAILURES && shown(arm.failure_score).is_some();
    let mut arms = Vec::from_iter(survey.arms.iter().filter(is_failing));
    arms.sort_by(|a, b| b.failure_share().total_cmp(&a.failure_share()));
    let floor = arms.first()?.failure_score;
    let cost = match arms.iter().all(|arm| arm.failure_score == floor) {
        true => brief(floor),
        false => "no more than any other on its scale".into(),
    };
    let shares = arms.iter().map(|arm| format!("{} ({:.0}%)", arm.label, 100.0 * arm.failure_share()));
    Some(format!(
        "Warning: champions fail many fresh trials in {}. Each failure scores {cost}; world.worst_score can lower that.",
        some_arms(shares.collect())
    ))
}

/// The gravest trouble that an arm has, if any.
pub(super) fn of(arm: &Arm) -> Option<String> {
    let label = &arm.label;
    let failures = arm
        .failures
        .iter()
        .filter(|((stage, _), _)| stage == "trial")
        .map(|((_, cause), &count)| (count, cause.as_str()));
    let (failed, trials): (u64, u64) =
        (failures.clone().map(|it| it.0).sum(), arm.records.iter().map(|it| it.latest().trials).sum());
    if 2 * failed > trials {
        let cause = failures.filter(|it| it.1 != "void").max().map_or("void", |it| it.1);
        let mut advice = arm
            .condition
            .world
            .info
            .advice
            .iter()
            .chain(&[("undefined", "the fitness formula had no value")]);
        let cause = advice
            .find(|it| it.0 == cause)
            .map_or(format!("failures.csv says \"{cause}\""), |it| it.1.into());
        Some(format!(
            "Warning: {}% of the trials of {label} failed or were void. Most often, {cause}.",
            100 * failed / trials
        ))
    } else if arm.condition.world.info.is_ecology {
        let is_extinct = |it: &&Record| {
            it.generations.iter().any(|season| season.best_measures.get("alive") == Some(&0.0.into()))
        };
        let runs = arm.records.iter().filter(is_extinct).count() as u64;
        (runs > 0).then(|| {
            format!(
                "Warning: {label} died out in {}. Any next season began from random genomes.",
                counted(runs, "run")
            )
        })
    } else if arm.records.iter().all(|record| is_no_better_than_failure(arm, record)) {
        Some(format!("Warning: no robot of {label} ends with a higher score than a failed trial gets."))
    } else if arm.settings().elite_set.is_some() && arm.records.iter().all(|it| it.found.elites.is_empty()) {
        Some(format!(
            "Warning: {label} has no elites, because a formula of its search has had no value for any robot."
        ))
    } else {
        None
    }
}

/// Whether a run's champion scored what a failed trial does, both in its last generation and on fresh starts.
fn is_no_better_than_failure(arm: &Arm, record: &Record) -> bool {
    let worst = arm.condition.world.info.fitness.worst;
    Some(record.latest().best) == worst && record.outcome() <= worst
}
