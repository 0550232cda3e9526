//! Figures of what went on within each population.

use evolve::{Statistics, shown};

use super::{Curve, Figure, Kind};
use crate::survey::{Arm, Record, Survey};

/// Of one generation, in the figure of every evaluation.
const MOST_SCORES: usize = 60;
/// Of one arm.
const MOST_PATHS: usize = 12;

/// What the arms have in common, so that equal places on the axis are equal effort.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Generations,
    Evaluations,
    Seconds,
}

impl Effort {
    pub(crate) fn of(survey: &Survey) -> Self {
        let size = |arm: &Arm| arm.settings().evaluations(1);
        if survey.results.study.conditions[0].to_json()["budget"]["seconds"].is_number() {
            Self::Seconds
        } else if survey.arms.iter().all(|arm| size(arm) == size(&survey.arms[0])) {
            Self::Generations
        } else {
            Self::Evaluations
        }
    }

    pub(crate) fn name(self) -> &'static str {
        ["generation", "evaluations", "simulated seconds"][self as usize]
    }

    /// By the end of a generation.
    pub(crate) fn spent(self, arm: &Arm, generation: u32) -> f64 {
        match self {
            Self::Generations => generation.into(),
            Self::Evaluations => arm.settings().evaluations(generation) as f64,
            Self::Seconds => arm.condition.seconds(arm.settings(), generation),
        }
    }
}

/// One column of `generations.csv`.
pub(crate) fn curves(
    survey: &Survey,
    [title, caption]: [&str; 2],
    of: impl Fn(&Statistics) -> Option<f64>,
) -> Option<Figure> {
    let effort = Effort::of(survey);
    let mut figure = Figure::new(Kind::Curves, title, [effort.name(), &title.to_lowercase()], caption);
    for arm in &survey.arms {
        let point = |row: &Statistics| Some([effort.spent(arm, row.generation), shown(of(row)?)?]);
        let curve =
            |record: &Record| (record.replicate, record.generations.iter().filter_map(point).collect());
        figure.begin_arm(arm);
        figure.add_curves(&arm.records.iter().map(curve).collect::<Vec<Curve>>());
    }
    figure.finish()
}

/// The best's and the mean of each measure that is the world's own, or is in its fitness.
pub(crate) fn measures(survey: &Survey) -> Vec<Figure> {
    let mut names: Vec<&str> = Vec::new();
    for name in survey.arms.iter().flat_map(|arm| arm.condition.world.info.main_measures()) {
        names.extend(Some(name).filter(|name| !names.contains(name)));
    }
    let mut figures = Vec::new();
    for name in names {
        let title = if survey.has_searches() {
            format!("Best robot's {name}")
        } else {
            format!("The swarm's {name}")
        };
        figures.push(curves(survey, [&title, ""], |row| row.best_measures.get(name)?.as_f64()));
        if survey.has_searches() {
            let title = format!("Mean {name}");
            figures.push(curves(survey, [&title, ""], |row| row.mean_measures.get(name)?.as_f64()));
        }
    }
    figures.into_iter().flatten().collect()
}

pub(crate) fn every_score(survey: &Survey) -> Option<Figure> {
    let caption = format!(
        "A dot is a robot of each arm's first run. Of many generations only some are shown, and of each at most {MOST_SCORES} evenly spaced ranks."
    );
    let effort = Effort::of(survey);
    let mut figure = Figure::new(Kind::Cloud, "Every evaluation", [effort.name(), "score"], caption);
    for arm in survey.arms.iter().filter(|arm| !arm.records.is_empty()) {
        figure.begin_arm(arm);
        for row in &arm.scores {
            let x = effort.spent(arm, row.generation);
            let ranks = row.scores.iter().step_by(row.scores.len().div_ceil(MOST_SCORES).max(1));
            for score in ranks.copied().filter_map(shown) {
                figure.add(arm.records[0].replicate, x, score);
            }
        }
    }
    figure.finish()
}

/// From above, and from the side.
pub(crate) fn paths(survey: &Survey) -> Vec<Figure> {
    let caption = format!(
        "The centre of mass of each run's latest champion, alone and from one start; at most {MOST_PATHS} runs of an arm."
    );
    let mut above = Figure::new(Kind::Map, "Champions' paths from above", ["x (m)", "y (m)"], &caption);
    let mut side = Figure::new(
        Kind::Curves,
        "Champions' height over distance",
        ["distance travelled (m)", "height (m)"],
        caption,
    );
    for arm in &survey.arms {
        above.begin_arm(arm);
        side.begin_arm(arm);
        for record in arm.records.iter().take(MOST_PATHS) {
            let (mut travelled, mut before) = (0.0, None);
            for point in record.found.summary.iter().flat_map(|summary| &summary.path) {
                let [x, y, z] = point.map(|millimetres| f64::from(millimetres) / 1000.0);
                travelled += before.replace([x, y]).map_or(0.0, |[a, b]| libm::hypot(x - a, y - b));
                above.add(record.replicate, x, y);
                side.add(record.replicate, (travelled * 1000.0).round() / 1000.0, z);
            }
        }
    }
    [above, side].into_iter().filter_map(Figure::finish).collect()
}
