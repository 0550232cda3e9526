//! The finding's words on a budget's target. Runs stop there, so how soon they came says more than their outcomes do.

use crate::comparison::{Comparison, Measure, Verdict};
use crate::statistics::median;
use crate::survey::{Arm, Survey};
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
    let decided = tests.iter().filter(|it| matches!(it.verdict(), Verdict::Better(_))).count();
    match (&tests[..], tests.first().map(|it| it.verdict())) {
        ([test], Some(Verdict::Better(side))) => {
            let sooner = &survey.arms[test.arms[side]].label;
            vec![format!("{reached}, sooner by {sooner} (p = {}).", p_value(test.p_holm))]
        }
        _ if decided == 0 => vec![format!("{reached}.")],
        _ => {
            let all = counted(tests.len() as u64, "comparison");
            let differences = format!("{reached}, and the evaluations to it differ in {decided} of {all}.");
            [differences].into_iter().chain(soonest(&arms)).collect()
        }
    }
}

/// For each run. One that never reached the target took for ever.
fn evaluations(arm: &Arm) -> Vec<f64> {
    arm.records.iter().map(|it| it.evaluations_to_target.map_or(f64::INFINITY, |it| it as f64)).collect()
}

/// None, if the arms do not all run one race, or if most runs of each missed the target.
fn soonest(arms: &[&Arm]) -> Option<String> {
    let medians = arms.iter().map(|arm| (arm, median(&evaluations(arm))));
    let (first, least) = medians.filter(|it| it.1.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))?;
    arms.iter()
        .all(|arm| arm.is_scored_like(first) && arm.condition.target() == first.condition.target())
        .then(|| format!("The soonest arm, {}, took a median of {least:.0}.", first.label))
}
