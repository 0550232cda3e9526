//! Warnings of what has kept an arm from evolving as its study meant it to.

use crate::survey::{Arm, Record};
use crate::words::counted;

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
        let cause = match failures.filter(|it| it.1 != "void").max().map_or("void", |it| it.1) {
            "obstructed" if arm.condition.world.site().is_some() => {
                "rovers did not fit where they start".into()
            }
            "obstructed" => {
                "robots did not fit where they start; give them room, as with world.start_distance".into()
            }
            "restless" => "robots did not come to rest; world.settle = false skips that".into(),
            "undefined" => "the fitness formula had no value".into(),
            cause => format!("failures.csv says \"{cause}\""),
        };
        Some(format!(
            "Warning: {}% of the trials of {label} failed or were void. Most often, {cause}.",
            100 * failed / trials
        ))
    } else if arm.condition.world.site().is_some_and(|it| it.founders().is_some()) {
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
    } else if arm.records.iter().all(|it| Some(it.latest().best) == arm.condition.world.scoring().worst) {
        Some(format!("Warning: no robot of {label} ends with a higher score than a failed trial gets."))
    } else if arm.settings().chart.is_some() && arm.records.iter().all(|it| it.found.elites.is_empty()) {
        Some(format!(
            "Warning: {label} has no elites, because a formula of its search has had no value for any robot."
        ))
    } else {
        None
    }
}
