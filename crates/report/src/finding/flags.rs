//! The finding's words on flagged champions. They go in the very sentence that praises the champions' arm.

use std::collections::BTreeSet;

use crate::comparison::Comparison;
use crate::data::{Arm, Record, StudyData};
use crate::words::counted;

fn kinds<'a>(records: impl Iterator<Item = &'a Record>) -> String {
    Vec::from_iter(BTreeSet::from_iter(records.flat_map(Record::flags))).join(", ")
}

/// A clause on an arm's flagged champions, if it has any.
fn clause(arm: &Arm) -> Option<String> {
    let which = match (arm.flagged(), arm.records.len()) {
        (0, _) => return None,
        (_, 1) => "the champion".into(),
        (flagged, all) if flagged == all => format!("all {all} champions"),
        (flagged, all) => format!("{flagged} of the {all} champions"),
    };
    Some(format!("the audit flags {which} of {} ({})", arm.label, kinds(arm.records.iter())))
}

/// What must follow any words in an arm's favour. It is empty if none of its champions is flagged.
pub(super) fn on_arm(arm: &Arm) -> String {
    clause(arm).map_or(String::new(), |clause| format!(", but {clause}"))
}

/// What must follow the claim that an arm has won a comparison. It is empty if none of its champions is flagged.
pub(super) fn on_win(data: &StudyData, test: &Comparison) -> String {
    match test.winner().and_then(|winner| clause(&data.arms[winner])) {
        Some(clause) if test.rests_on_flagged => {
            format!(", but that win rests on flagged champions: {clause}")
        }
        Some(clause) => format!(", and that holds without flagged champions: {clause}"),
        None => String::new(),
    }
}

/// What must follow a count of wins. It is empty if none of them rests on flagged champions.
pub(super) fn on_wins(tests: &[&Comparison]) -> String {
    match tests.iter().filter(|test| test.rests_on_flagged).count() {
        0 => String::new(),
        1 => ", but 1 of those wins rests on flagged champions".into(),
        count => format!(", but {count} of those wins rest on flagged champions"),
    }
}

/// A sentence on all the champions of a study, if any is flagged.
pub(super) fn summary(data: &StudyData) -> Option<String> {
    let audited = || data.records().filter(|it| it.found.audit.is_some());
    let (flagged, all) = (data.arms.iter().map(Arm::flagged).sum::<usize>(), audited().count() as u64);
    (flagged > 0)
        .then(|| format!("The audit flags {flagged} of {} ({}).", counted(all, "champion"), kinds(audited())))
}
