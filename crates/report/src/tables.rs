//! The tables of a report.

use base::schema::worded;
use config::{Metric, Run};
use serde::Serialize;
use study::results::champion_file;

use crate::comparison::{Comparison, Verdict};
use crate::data::{Arm, StudyData};
use crate::statistics::{Estimate, median};
use crate::words::{brief, interval, p_value};

/// The most rows of a table. The rest are left to the CSV files.
const MOST_ROWS: usize = 400;

#[derive(Serialize)]
pub(crate) struct Table {
    title: &'static str,
    caption: String,
    columns: Vec<&'static str>,
    rows: Vec<Vec<String>>,
}

/// Makes a table, unless there are no rows. The names of the columns are separated by `|`.
pub(crate) fn table(
    title: &'static str,
    caption: &str,
    columns: &'static str,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Option<Table> {
    let (mut caption, mut rows) = (caption.to_owned(), Vec::from_iter(rows));
    if rows.len() > MOST_ROWS {
        caption += &format!(" These are the first {MOST_ROWS} of {}.", rows.len());
        rows.truncate(MOST_ROWS);
    }
    (!rows.is_empty()).then(|| Table { title, caption, columns: columns.split('|').collect(), rows })
}

pub(crate) fn outcomes(data: &StudyData) -> Option<Table> {
    let row = |arm: &Arm| {
        let (estimate, is_audited) = (arm.estimate(), data.results.study.analysis().audit);
        let flagged = if is_audited { arm.flagged().to_string() } else { "not audited".into() };
        let evaluations: Vec<f64> = arm.records.iter().map(|it| it.latest().evaluations as f64).collect();
        let (runs, evaluations) = (arm.outcomes().len().to_string(), format!("{:.0}", median(&evaluations)));
        vec![arm.label.clone(), brief(estimate.median), interval(estimate), runs, evaluations, flagged]
    };
    let rows = data.arms.iter().filter(|arm| !arm.outcomes().is_empty()).map(row);
    let caption = "An interval needs at least 6 runs that are not copies. Every run is in outcomes.csv.";
    table("Outcomes", caption, "Arm|Median|95% interval|Runs|Evaluations a run|Flagged by the audit", rows)
}

/// The champions' measures with no opponent. Parking on the goal saturates a contest's score, which hides their speed.
pub(crate) fn alone(data: &StudyData) -> Option<Table> {
    let mut rows = Vec::new();
    for arm in &data.arms {
        for name in arm.condition.world.info.main_measures() {
            let outcomes = arm.records.iter().filter_map(|record| record.found.outcome.as_ref());
            let values: Vec<f64> = outcomes.filter_map(|it| it.alone.get(name)?.as_f64()).collect();
            if !values.is_empty() {
                let (estimate, runs) = (Estimate::of(&values), values.len().to_string());
                let label = arm.label.clone();
                rows.push(vec![name.into(), label, brief(estimate.median), interval(estimate), runs]);
            }
        }
    }
    rows.sort_by(|a, b| a[0].cmp(&b[0]));
    let caption = "The final champions with no opponent, on fresh starts. Every run is in outcomes.csv.";
    table("Alone", caption, "Measure|Arm|Median|95% interval|Runs", rows)
}

pub(crate) fn comparisons(data: &StudyData, comparisons: &[Comparison]) -> Option<Table> {
    let row = |it: &Comparison| {
        let [a, b] = it.arms.map(|place| data.arms[place].label.clone());
        let verdict = match it.verdict() {
            Verdict::TooFew => "too few replicates".into(),
            Verdict::Undecided => "no difference shown".into(),
            Verdict::Better(side) => format!(
                "{} is {}{}",
                ["A", "B"][side],
                if it.metric == Metric::EvaluationsToTarget { "sooner" } else { "better" },
                if it.rests_on_flagged { ", but only with its flagged champions" } else { "" }
            ),
        };
        let metric = it.metric_name().replace('-', if it.held_out.is_some() { "-" } else { " " })
            + if it.is_main { " (the main outcome)" } else { "" };
        let a12 = format!("{:.2}", it.a12);
        vec![a, b, metric, it.test().into(), a12, p_value(it.p), p_value(it.p_holm), verdict]
    };
    let caption = "A12 is the chance that a run of A has a greater value than a run of B; head to head, it is the share of \
        replicates that A won. All are in comparisons.csv.";
    table("Comparisons", caption, "A|B|Measure|Test|A12|p|Holm's p|Verdict", comparisons.iter().map(row))
}

pub(crate) fn flags(data: &StudyData) -> Option<Table> {
    let mut rows = Vec::new();
    for arm in &data.arms {
        for record in &arm.records {
            let run = Run { condition: arm.condition, replicate: record.replicate };
            let flags = record.found.audit.iter().flat_map(|audit| &audit.flags);
            rows.extend(flags.map(|flag| vec![champion_file(run, arm.population()), flag.words.clone()]));
        }
    }
    let caption = "“rabbitstew audit” on a champion's file gives the figures.";
    table("Flagged champions", caption, "Champion|Flag", rows)
}

pub(crate) fn descent(data: &StudyData) -> Option<Table> {
    let row = |arm: &Arm| {
        let changes: Vec<f64> =
            arm.records.iter().filter_map(|it| Some(it.last_body_change?.into())).collect();
        let steps = |operator| {
            arm.records.iter().filter_map(|it| it.operators.get(operator)).sum::<u64>().to_string()
        };
        let last = if changes.is_empty() { String::new() } else { median(&changes).to_string() };
        let steps = ["mutation", "crossover", "grafting", "sampling"].map(steps);
        [arm.label.clone(), last].into_iter().chain(steps).collect()
    };
    let caption = "The median generation in which a champion's body last changed, and the steps in all the champions' lines by \
        what made them. Each step is in lineage.csv.";
    let rows = data.arms.iter().filter(|arm| !arm.records.is_empty()).map(row);
    table("Lines of descent", caption, "Arm|Last body change|Mutations|Crossovers|Grafts|Samples", rows)
}

pub(crate) fn failures(data: &StudyData) -> Option<Table> {
    let mut rows = Vec::new();
    for arm in &data.arms {
        for ((stage, cause), &count) in &arm.failures {
            let percent = 100.0 * count as f64 / arm.trials() as f64;
            let share = if stage == "trial" { format!("{}%", brief(percent)) } else { String::new() };
            rows.push(vec![arm.label.clone(), stage.clone(), cause.clone(), count.to_string(), share]);
        }
    }
    let caption = "A genome that fails at birth is drawn again. A failed trial scores no more than any other, and a void one does not count.";
    table("Failures", caption, "Arm|Stage|Cause|Count|Share of trials", rows)
}

pub(crate) fn changes(data: &StudyData) -> Option<Table> {
    let row = |(run, change): &(Run, config::Change)| {
        let values: Vec<String> =
            change.search.iter().map(|(key, value)| format!("{key} = {}", worded(value))).collect();
        vec![run.stem(&change.population), change.generation.to_string(), values.join(", ")]
    };
    let rows = data.changes.iter().map(row);
    table("Changes to the search", "study.toml has them too.", "Run|From generation|Settings", rows)
}
