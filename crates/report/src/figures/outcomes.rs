//! Figures with one value for each run.

use serde_json::Value;
use study::worded;

use super::{Figure, Kind};
use crate::survey::{Arm, Record, Survey, level};

const DOTS: &str = "A dot is a run, and a bar is the median with its 95% interval.";

fn values(arm: &Arm, of: impl Fn(&Record) -> Option<f64>) -> Vec<(u32, f64)> {
    arm.records.iter().filter_map(|record| Some((record.replicate, of(record)?))).collect()
}

fn add(figure: &mut Figure, x: &Value, values: &[(u32, f64)]) {
    values.iter().for_each(|&(replicate, value)| figure.add(replicate, x.clone(), value));
    if !values.is_empty() {
        figure.add_median(x.clone(), &values.iter().map(|it| it.1).collect::<Vec<_>>());
    }
}

/// A row for each arm.
pub(crate) fn strips(
    survey: &Survey,
    [title, caption]: [&str; 2],
    of: impl Fn(&Record) -> Option<f64>,
) -> Option<Figure> {
    let mut figure =
        Figure::new(Kind::Strips, title, ["arm", &title.to_lowercase()], format!("{caption} {DOTS}"));
    for arm in &survey.arms {
        figure.begin_arm(arm);
        add(&mut figure, &Value::Null, &values(arm, &of));
    }
    figure.unless_empty()
}

/// For each swept key: the outcome over its values, with a series for each combination of all else.
pub(crate) fn sweeps(survey: &Survey) -> Vec<Figure> {
    let over = |key: &String| {
        let mut groups: Vec<(String, Vec<&Arm>)> = Vec::new();
        for arm in &survey.arms {
            let others = arm
                .condition
                .levels
                .keys()
                .filter(|other| *other != key)
                .map(|other| level(arm.condition, other));
            let label =
                std::iter::once(arm.population().to_owned()).chain(others).collect::<Vec<_>>().join(", ");
            match groups.iter_mut().find(|group| group.0 == label) {
                Some(group) => group.1.push(arm),
                None => groups.push((label, vec![arm])),
            }
        }
        let mut figure = Figure::new(Kind::Sweep, format!("Outcome by {key}"), [key, "outcome"], DOTS);
        for (label, arms) in groups {
            figure.begin(label, None);
            for arm in arms {
                add(&mut figure, &worded(&arm.condition.levels[key]).into(), &values(arm, Record::outcome));
            }
        }
        figure.unless_empty()
    };
    survey.arms[0].condition.levels.keys().filter_map(over).collect()
}
