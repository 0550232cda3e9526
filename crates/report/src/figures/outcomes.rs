//! Figures with one value for each run.

use base::schema::worded;
use evolve::shown;
use serde_json::Value;

use super::{Figure, Kind};
use crate::data::{Arm, Record, StudyData, level};
use crate::words::distinct;

/// A warning for a figure of outcomes, unless they are all in the same units.
pub(crate) fn scales(data: &StudyData) -> &'static str {
    match data.arms.iter().all(|arm| arm.is_scored_like(&data.arms[0])) {
        true => "",
        false => "The arms are not all scored on one scale, so a higher one need not be better.",
    }
}

/// Adds a dot for each of an arm's runs that has a value, and their median.
fn add_runs(figure: &mut Figure, x: Value, arm: &Arm, of: impl Fn(&Record) -> Option<f64>) {
    let runs = arm.records.iter().filter_map(|record| Some((record.replicate, shown(of(record)?)?)));
    runs.clone().for_each(|(replicate, value)| figure.add(replicate, x.clone(), value));
    let values = Vec::from_iter(runs.map(|(_, value)| value));
    if !values.is_empty() {
        figure.add_median(x, &values);
    }
}

/// A strip plot, with a row for each arm.
pub(crate) fn strips(
    data: &StudyData,
    [title, caption]: [&str; 2],
    of: impl Fn(&Record) -> Option<f64>,
) -> Option<Figure> {
    let mut figure = Figure::new(Kind::Strips, title, ["arm", &title.to_lowercase()], caption);
    for arm in &data.arms {
        figure.begin_arm(arm);
        add_runs(&mut figure, Value::Null, arm, &of);
    }
    figure.finish()
}

/// For each swept key: the outcome over its values, with a series for each combination of all else.
pub(crate) fn sweeps(data: &StudyData) -> Vec<Figure> {
    let over = |key: &String| {
        let label = |arm: &Arm| {
            let others = arm.condition.levels.keys().filter(|other| *other != key);
            let levels = others.map(|other| format!(", {}", level(arm.condition, other)));
            arm.population().to_owned() + &String::from_iter(levels)
        };
        let (title, labels) = (format!("Outcome by {key}"), Vec::from_iter(data.arms.iter().map(label)));
        let mut figure = Figure::new(Kind::Sweep, title, [key, "outcome"], scales(data));
        for series in distinct(&labels) {
            figure.begin(series.clone());
            for (arm, _) in data.arms.iter().zip(&labels).filter(|(_, label)| *label == series) {
                add_runs(&mut figure, worded(&arm.condition.levels[key]).into(), arm, |it| it.outcome);
            }
        }
        figure.finish()
    };
    data.conditions[0].levels.keys().filter_map(over).collect()
}
