//! Warnings of what has kept an arm from evolving, or from being measured, as its study meant it to.

use evolve::shown;

use super::MOST_WARNED;
use crate::data::{Arm, Record, StudyData};
use crate::words::{brief, counted, listed};

/// From this share of failed fresh trials on, an outcome depends much on what a failure scores.
const MANY_FAILURES: f64 = 0.1;

/// Lists the first few arms, and counts the rest.
fn some_arms(mut named: Vec<String>) -> String {
    let more = named.split_off(MOST_WARNED.min(named.len())).len() as u64;
    named.extend((more > 0).then(|| counted(more, "more arm")));
    listed(named)
}

/// A sentence on the arms whose runs are copies of one robot in one trial, if there are any.
pub(super) fn copies(data: &StudyData) -> Option<String> {
    let labels = Vec::from_iter(data.arms.iter().filter(|arm| arm.is_copies()).map(|arm| arm.label.clone()));
    (!labels.is_empty()).then(|| {
        format!(
            "No test is made of {}, whose runs are copies of one robot in one trial. Starts that differ, as with \
             world.heading_degrees or world.sensor_noise, would make them a sample.",
            some_arms(labels)
        )
    })
}

/// A sentence on the arms whose champions fail many fresh trials, if there are any, with the worst first.
pub(super) fn failing_champions(data: &StudyData) -> Option<String> {
    let is_failing = |arm: &&Arm| arm.failure_share() >= MANY_FAILURES && shown(arm.failure_score).is_some();
    let mut arms = Vec::from_iter(data.arms.iter().filter(is_failing));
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

/// The gravest warning about an arm, if there is any.
pub(super) fn of(arm: &Arm) -> Option<String> {
    let (label, info) = (&arm.label, &arm.condition.world.info);
    let failures = arm.failures.iter().filter(|((stage, _), _)| stage == "trial");
    let failures = failures.map(|((_, cause), &count)| (count, cause.as_str()));
    let (failed, trials) = (failures.clone().map(|it| it.0).sum::<u64>(), arm.trials());
    // Whether a champion scored what a failed trial does, both in its last generation and on fresh starts.
    let worst = info.fitness.worst;
    let is_no_better_than_failure = |it: &Record| Some(it.latest().best) == worst && it.outcome <= worst;
    let warning = if 2 * failed > trials {
        let cause = failures.filter(|it| it.1 != "void").max().map_or("void", |it| it.1);
        let mut advice =
            info.advice.iter().chain(&[("undefined", "the fitness formula or a measure had no value")]);
        let advice = advice.find(|it| it.0 == cause);
        let cause = advice.map_or(format!("failures.csv says \"{cause}\""), |it| it.1.into());
        format!(
            "{}% of the trials of {label} failed or were void. Most often, {cause}",
            100 * failed / trials
        )
    } else if info.is_ecology {
        let is_extinct = |it: &&Record| {
            it.generations.iter().any(|season| season.best_measures.get("alive") == Some(&0.0.into()))
        };
        let runs = Some(arm.records.iter().filter(is_extinct).count() as u64).filter(|&runs| runs > 0)?;
        format!("{label} died out in {}. Any next season began from random genomes", counted(runs, "run"))
    } else if arm.records.iter().all(is_no_better_than_failure) {
        format!("no robot of {label} ends with a higher score than a failed trial gets")
    } else if arm.settings().elite_set.is_some() && arm.records.iter().all(|it| it.found.elites.is_empty()) {
        format!("{label} has no elites, because a formula of its search has had no value for any robot")
    } else {
        return None;
    };
    Some(format!("Warning: {warning}."))
}
