//! What a report says of the held-out tests.

use evolve::shown;

use crate::comparison::Comparison;
use crate::data::{Arm, StudyData};
use crate::figures::Figure;
use crate::figures::outcomes::strips;
use crate::statistics::Estimate;
use crate::tables::{self, Table};
use crate::words::{brief, counted, interval, listed, p_value};

/// The most tests, and the most differences, that the finding names. The tables have the rest.
const MOST_NAMED: usize = 4;

/// The index and the name of each test.
fn tests<'a>(data: &StudyData<'a>) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
    data.conditions[0].tests.iter().map(|test| test.name.as_str()).enumerate()
}

pub(crate) fn figures(data: &StudyData) -> Vec<Figure> {
    let caption = "Each final champion's score in a test that evolution never met.";
    let figure = |(test, name)| strips(data, [&format!("Outcome in {name}"), caption], |it| it.tests[test]);
    tests(data).filter_map(figure).collect()
}

pub(crate) fn table(data: &StudyData) -> Option<Table> {
    let row = |(test, name): (usize, &str), arm: &Arm| {
        let outcomes = Some(arm.test_outcomes(test)).filter(|it| !it.is_empty())?;
        let Estimate { median, interval: span } = Estimate::of(&outcomes);
        let estimate =
            Estimate { median, interval: span.filter(|_| !arm.is_copies() && shown(median).is_some()) };
        let is_alike = arm.condition.tests[test].scale == arm.scale;
        let usual = if is_alike { brief(arm.estimate().median) } else { "on another scale".into() };
        Some(vec![
            name.into(),
            arm.label.clone(),
            brief(median),
            interval(estimate),
            usual,
            outcomes.len().to_string(),
        ])
    };
    let rows = tests(data).flat_map(|test| data.arms.iter().filter_map(move |arm| row(test, arm)));
    let caption = "Each champion has the same starts as in its usual outcome. Every run is in tests.csv.";
    tables::table("Held-out tests", caption, "Test|Arm|Median|95% interval|Median as evolved|Runs", rows)
}

/// The finding's sentences on the tests of a complete study.
pub(crate) fn sentences(data: &StudyData, comparisons: &[Comparison]) -> Vec<String> {
    let medians = |(test, name): (usize, &str)| {
        let median = |arm: &Arm| brief(Estimate::of(&arm.test_outcomes(test)).median);
        let arms = Vec::from_iter(data.arms.iter().filter(|arm| arm.takes(test)));
        let each = listed(arms.iter().map(|arm| format!("{} for {}", median(arm), arm.label)));
        let noun = if arms.iter().all(|arm| arm.records.len() == 1) { "outcome" } else { "median outcome" };
        (arms.len() <= MOST_NAMED).then(|| format!("In the test {name}, the {noun} is {each}."))
    };
    let win = |it: &Comparison| {
        let (better, (_, name)) = (it.winner()?, it.held_out.as_ref()?);
        let [better, worse] = [better, it.arms[0] + it.arms[1] - better].map(|arm| &data.arms[arm].label);
        let caveat = if it.rests_on_flagged { ", but only with its flagged champions" } else { "" };
        Some(format!(
            "In the test {name}, {better} does better than {worse} (p = {}){caveat}.",
            p_value(it.p_holm)
        ))
    };
    let mut wins = Vec::from_iter(comparisons.iter().filter_map(win));
    if wins.len() > MOST_NAMED {
        let more = counted(wins.drain(MOST_NAMED..).count() as u64, "more difference");
        wins.push(format!("comparisons.csv has {more} in the tests."));
    }
    tests(data).take(MOST_NAMED).filter_map(medians).chain(wins).collect()
}

/// What a paper's methods should say of the tests, if there are any.
pub(crate) fn methods(data: &StudyData) -> Option<String> {
    let names = listed(tests(data).map(|(_, name)| format!("\"{name}\"")));
    (!names.is_empty()).then(|| {
        format!("The final champions were scored likewise in held-out tests, which evolution never met and the study file defines: {names}.")
    })
}
