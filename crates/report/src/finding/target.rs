//! The finding's words on a budget's target. Runs stop there, so how soon they came says more than their outcomes do.

use config::Metric;

use super::flags;
use crate::comparison::Comparison;
use crate::data::{Arm, Record, StudyData};
use crate::statistics::median;
use crate::words::{counted, p_value};

/// Says how many populations reached the target, and which arm did so soonest. It is empty if no arm has a target.
pub(crate) fn sentences(data: &StudyData, comparisons: &[Comparison]) -> Vec<String> {
    let arms = Vec::from_iter(data.arms.iter().filter(|arm| arm.condition.target().is_some()));
    let times = Vec::from_iter(arms.iter().flat_map(|arm| evaluations(arm)));
    if times.is_empty() {
        return Vec::new();
    }
    let reached = times.iter().filter(|it| it.is_finite()).count();
    let reached = format!("The target was reached by {reached} of {} populations", times.len());

    let tests = Vec::from_iter(comparisons.iter().filter(|it| it.metric == Metric::EvaluationsToTarget));
    let decided = tests.iter().filter(|it| it.winner().is_some()).count();
    match (&tests[..], tests.first().and_then(|it| it.winner())) {
        ([test], Some(winner)) => {
            let (sooner, p) = (&data.arms[winner].label, p_value(test.p_holm));
            vec![format!("{reached}, sooner by {sooner} (p = {p}){}.", flags::on_win(data, test))]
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

/// Names the arm that reached the target soonest, unless the arms' targets or scales differ, most runs of each arm
/// missed the target, or two arms tie.
fn soonest(arms: &[&Arm]) -> Option<String> {
    let medians = arms.iter().map(|arm| (arm, median(&evaluations(arm))));
    let medians = Vec::from_iter(medians.filter(|(arm, time)| *time <= arm.target_deadline()));
    let &(first, least) = medians.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let target = first.condition.target();
    let are_comparable = arms.iter().all(|arm| arm.is_scored_like(first) && arm.condition.target() == target);
    (are_comparable && medians.iter().filter(|it| it.1 == least).count() == 1).then(|| {
        format!("The soonest arm, {}, took a median of {least:.0}{}.", first.label, flags::on_arm(first))
    })
}
