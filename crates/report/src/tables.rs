//! The tables of a report.

use base::schema::worded;
use config::Run;
use serde::Serialize;
use study::results::champion_file;

use crate::comparison::{Comparison, Measure, Verdict};
use crate::statistics::{Estimate, median};
use crate::survey::{Arm, Survey};
use crate::words::{brief, interval, p_value};

/// The rest are left to the CSV files.
const MOST_ROWS: usize = 400;

#[derive(Serialize)]
pub(crate) struct Table {
    title: &'static str,
    caption: String,
    columns: Vec<&'static str>,
    rows: Vec<Vec<String>>,
}

/// None, if there are no rows. The columns are separated by `|`.
pub(crate) fn table(
    title: &'static str,
    caption: &str,
    columns: &'static str,
    mut rows: Vec<Vec<String>>,
) -> Option<Table> {
    let more = if rows.len() > MOST_ROWS {
        format!(" These are the first {MOST_ROWS} of {}.", rows.len())
    } else {
        String::new()
    };
    rows.truncate(MOST_ROWS);
    (!rows.is_empty()).then(|| Table {
        title,
        caption: caption.to_owned() + &more,
        columns: columns.split('|').collect(),
        rows,
    })
}

pub(crate) fn outcomes(survey: &Survey) -> Option<Table> {
    let row = |arm: &Arm| {
        let estimate = arm.estimate();
        let flagged = if survey.results.study.analysis().audit {
            arm.flagged().to_string()
        } else {
            "not audited".into()
        };
        let evaluations: Vec<f64> = arm.records.iter().map(|it| it.latest().evaluations as f64).collect();
        let counts = [arm.outcomes().len().to_string(), format!("{:.0}", median(&evaluations)), flagged];
        [vec![arm.label.clone(), brief(estimate.median), interval(estimate)], counts.into()].concat()
    };
    let rows = survey.arms.iter().filter(|arm| !arm.outcomes().is_empty()).map(row).collect();
    let columns = "Arm|Median|95% interval|Runs|Evaluations a run|Flagged by the audit";
    table(
        "Outcomes",
        "An interval needs at least 6 runs that are not copies. Every run is in outcomes.csv.",
        columns,
        rows,
    )
}

/// A robot that parks on the goal saturates a contest's score, so this says how quickly each gets there.
pub(crate) fn alone(survey: &Survey) -> Option<Table> {
    let mut rows = Vec::new();
    for arm in &survey.arms {
        for name in arm.condition.world.info.main_measures() {
            let outcomes = arm.records.iter().filter_map(|record| record.found.outcome.as_ref());
            let values: Vec<f64> = outcomes.filter_map(|it| it.alone.get(name)?.as_f64()).collect();
            if !values.is_empty() {
                let estimate = Estimate::of(&values);
                rows.push(vec![
                    name.into(),
                    arm.label.clone(),
                    brief(estimate.median),
                    interval(estimate),
                    values.len().to_string(),
                ]);
            }
        }
    }
    rows.sort_by(|a, b| a[0].cmp(&b[0]));
    let caption = "The final champions with no opponent, on fresh starts. Every run is in outcomes.csv.";
    table("Alone", caption, "Measure|Arm|Median|95% interval|Runs", rows)
}

pub(crate) fn comparisons(survey: &Survey, comparisons: &[Comparison]) -> Option<Table> {
    let row = |it: &Comparison| {
        let [a, b] = it.arms.map(|place| survey.arms[place].label.clone());
        let verdict = match it.verdict() {
            Verdict::TooFew => "too few replicates".into(),
            Verdict::Undecided => "no difference shown".into(),
            Verdict::Better(side) => format!(
                "{} is {}{}",
                ["A", "B"][side],
                if it.measure == Measure::EvaluationsToTarget { "sooner" } else { "better" },
                if it.rests_on_flagged { ", but only with its flagged champions" } else { "" }
            ),
        };
        vec![
            a,
            b,
            it.measure_name().replace('-', " ") + if it.is_main { " (the main outcome)" } else { "" },
            it.test().into(),
            format!("{:.2}", it.a12),
            p_value(it.p),
            p_value(it.p_holm),
            verdict,
        ]
    };
    let caption = "A12 is the chance that a run of A has a greater value than a run of B; head to head, it is the share of \
        replicates that A won. All are in comparisons.csv.";
    table(
        "Comparisons",
        caption,
        "A|B|Measure|Test|A12|p|Holm's p|Verdict",
        comparisons.iter().map(row).collect(),
    )
}

pub(crate) fn flags(survey: &Survey) -> Option<Table> {
    let mut rows = Vec::new();
    for (arm, record) in
        survey.arms.iter().flat_map(|arm| arm.records.iter().map(move |record| (arm, record)))
    {
        let file =
            champion_file(Run { condition: arm.condition, replicate: record.replicate }, arm.population());
        let flags = record.found.audit.iter().flat_map(|audit| &audit.flags);
        rows.extend(flags.map(|flag| vec![file.clone(), flag.words.clone()]));
    }
    table(
        "Flagged champions",
        "“rabbitstew audit” on a champion's file gives the figures.",
        "Champion|Flag",
        rows,
    )
}

pub(crate) fn descent(survey: &Survey) -> Option<Table> {
    let row = |arm: &Arm| {
        let changes: Vec<f64> =
            arm.records.iter().filter_map(|it| Some(it.last_body_change?.into())).collect();
        let steps = |operator| {
            arm.records.iter().filter_map(|it| it.operators.get(operator)).sum::<u64>().to_string()
        };
        let last = if changes.is_empty() { String::new() } else { median(&changes).to_string() };
        [vec![arm.label.clone(), last], ["mutation", "crossover", "grafting", "sampling"].map(steps).into()]
            .concat()
    };
    let caption = "The median generation in which a champion's body last changed, and the steps in all the champions' lines by \
        what made them. Each step is in lineage.csv.";
    let rows = survey.arms.iter().filter(|arm| !arm.records.is_empty()).map(row).collect();
    table("Lines of descent", caption, "Arm|Last body change|Mutations|Crossovers|Grafts|Samples", rows)
}

pub(crate) fn failures(survey: &Survey) -> Option<Table> {
    let mut rows = Vec::new();
    for arm in &survey.arms {
        let trials: u64 = arm.records.iter().map(|record| record.latest().trials).sum();
        for ((stage, cause), &count) in &arm.failures {
            let share = if stage == "trial" {
                format!("{}%", brief(100.0 * count as f64 / trials as f64))
            } else {
                String::new()
            };
            rows.push(vec![arm.label.clone(), stage.clone(), cause.clone(), count.to_string(), share]);
        }
    }
    let caption = "A genome that fails at birth is drawn again. A failed trial scores no more than any other, and a void one does not count.";
    table("Failures", caption, "Arm|Stage|Cause|Count|Share of trials", rows)
}

pub(crate) fn changes(survey: &Survey) -> Option<Table> {
    let row = |(run, change): &(Run, config::Change)| {
        let values: Vec<String> =
            change.search.iter().map(|(key, value)| format!("{key} = {}", worded(value))).collect();
        vec![run.stem(&change.population), change.generation.to_string(), values.join(", ")]
    };
    table(
        "Changes to the search",
        "study.toml has them too.",
        "Run|From generation|Settings",
        survey.changes.iter().map(row).collect(),
    )
}
