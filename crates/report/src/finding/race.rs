//! The finding's words on a budget's target. Runs stop there, so how soon they came says more than their outcomes do.

use super::flags;
use crate::comparison::{Comparison, Measure};
use crate::statistics::median;
use crate::survey::{Arm, Record, Survey};
use crate::words::{counted, p_value};

/// None, if no arm has a target.
pub(crate) fn sentences(survey: &Survey, comparisons: &[Comparison]) -> Vec<String> {
    let arms = Vec::from_iter(survey.arms.iter().filter(|arm| arm.condition.target().is_some()));
    let times = Vec::from_iter(arms.iter().flat_map(|arm| evaluations(arm)));
    if times.is_empty() {
        return Vec::new();
    }
    let reached = times.iter().filter(|it| it.is_finite()).count();
    let reached = format!("The target was reached by {reached} of {} populations", times.len());

    let tests = Vec::from_iter(comparisons.iter().filter(|it| it.measure == Measure::EvaluationsToTarget));
    let decided = tests.iter().filter(|it| it.winner().is_some()).count();
    match (&tests[..], tests.first().and_then(|it| it.winner())) {
        ([test], Some(winner)) => {
            let (sooner, p) = (&survey.arms[winner].label, p_value(test.p_holm));
            vec![format!("{reached}, sooner by {sooner} (p = {p}){}.", flags::on_win(survey, test))]
        }
        _ if decided == 0 => vec![format!("{reached}.")],
        _ => {
            let (all, flagged) = (counted(tests.len() as u64, "comparison"), flags::on_wins(&tests));
            let differences =
                format!("{reached}, and the evaluations to it differ in {decided} of {all}{flagged}.");
            [differences].into_iter().chain(soonest(&arms)).collect()
        }
    }
}

fn evaluations(arm: &Arm) -> Vec<f64> {
    arm.records.iter().map(Record::time_to_target).collect()
}

/// None, if the arms do not all run one race, if most runs of each missed the target, or if two are level.
fn soonest(arms: &[&Arm]) -> Option<String> {
    let medians = Vec::from_iter(
        arms.iter()
            .map(|arm| (arm, median(&evaluations(arm))))
            .filter(|(arm, time)| *time <= arm.race_length()),
    );
    let &(first, least) = medians.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let is_one_race = arms
        .iter()
        .all(|arm| arm.is_scored_like(first) && arm.condition.target() == first.condition.target());
    (is_one_race && medians.iter().filter(|it| it.1 == least).count() == 1).then(|| {
        format!("The soonest arm, {}, took a median of {least:.0}{}.", first.label, flags::on_arm(first))
    })
}
