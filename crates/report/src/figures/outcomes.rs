//! Figures with one value for each run.

use base::schema::worded;
use evolve::shown;
use serde_json::Value;

use super::{Figure, Kind};
use crate::survey::{Arm, Record, Survey, level};

/// A warning for a figure of outcomes, unless they are all in the same units.
pub(crate) fn scales(survey: &Survey) -> &'static str {
    match survey.arms.iter().all(|arm| arm.is_scored_like(&survey.arms[0])) {
        true => "",
        false => "The arms are not all scored on one scale, so a higher one need not be better.",
    }
}

fn values(arm: &Arm, of: impl Fn(&Record) -> Option<f64>) -> Vec<(u32, f64)> {
    arm.records.iter().filter_map(|record| Some((record.replicate, shown(of(record)?)?))).collect()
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
    let mut figure = Figure::new(Kind::Strips, title, ["arm", &title.to_lowercase()], caption);
    for arm in &survey.arms {
        figure.begin_arm(arm);
        add(&mut figure, &Value::Null, &values(arm, &of));
    }
    figure.finish()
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
        let mut figure =
            Figure::new(Kind::Sweep, format!("Outcome by {key}"), [key, "outcome"], scales(survey));
        for (label, arms) in groups {
            figure.begin(label);
            for arm in arms {
                add(&mut figure, &worded(&arm.condition.levels[key]).into(), &values(arm, Record::outcome));
            }
        }
        figure.finish()
    };
    survey.arms[0].condition.levels.keys().filter_map(over).collect()
}
