//! Figures of what went on within each population.

use evolve::{LearningPoint, Statistics, shown};

use super::outcomes::strips;
use super::{Curve, Figure, Kind};
use crate::data::{Arm, Record, StudyData};
use crate::words::distinct;

/// The most scores of one generation, in the figure of every evaluation.
const MOST_SCORES: usize = 60;
/// The most paths that are drawn for one arm.
const MOST_PATHS: usize = 12;

/// The unit of the horizontal axis, chosen so that equal values are equal effort in every arm.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Generations,
    Evaluations,
    Seconds,
}

impl Effort {
    pub(crate) fn of(data: &StudyData) -> Self {
        let size = |arm: &Arm| arm.settings().evaluations(1);
        if data.conditions[0].to_json()["budget"]["seconds"].is_number() {
            Self::Seconds
        } else if data.arms.iter().all(|arm| size(arm) == size(&data.arms[0])) {
            Self::Generations
        } else {
            Self::Evaluations
        }
    }

    pub(crate) fn name(self) -> &'static str {
        ["generation", "evaluations", "simulated seconds"][self as usize]
    }

    /// The effort that an arm has spent by the end of a generation.
    pub(crate) fn spent(self, arm: &Arm, generation: u32) -> f64 {
        match self {
            Self::Generations => generation.into(),
            Self::Evaluations => arm.settings().evaluations(generation) as f64,
            Self::Seconds => arm.condition.seconds(arm.settings(), generation),
        }
    }
}

/// Plots one column of `generations.csv`.
pub(super) fn curves(
    data: &StudyData,
    [title, caption]: [&str; 2],
    of: impl Fn(&Statistics) -> Option<f64>,
) -> Option<Figure> {
    let effort = Effort::of(data);
    let mut figure = Figure::new(Kind::Curves, title, [effort.name(), &title.to_lowercase()], caption);
    for arm in &data.arms {
        let point = |row: &Statistics| Some([effort.spent(arm, row.generation), shown(of(row)?)?]);
        let curve =
            |record: &Record| (record.replicate, record.generations.iter().filter_map(point).collect());
        figure.begin_arm(arm);
        figure.add_curves(&arm.records.iter().map(curve).collect::<Vec<Curve>>());
    }
    figure.finish()
}

/// Plots each measure that is the task's own or is in the fitness formula: the best robot's, and the mean.
pub(crate) fn measures(data: &StudyData) -> Vec<Figure> {
    let (mut figures, has_searches) = (Vec::new(), data.has_searches());
    let whose = if has_searches { "Best robot's" } else { "The swarm's" };
    for name in distinct(data.conditions.iter().flat_map(|it| it.world.info.main_measures())) {
        let [best, mean] = [whose, "Mean"].map(|it| format!("{it} {name}"));
        figures.extend(curves(data, [&best, ""], |row| row.best_measures.get(name)?.as_f64()));
        if has_searches {
            figures.extend(curves(data, [&mean, ""], |row| row.mean_measures.get(name)?.as_f64()));
        }
    }
    figures
}

/// Plots the scores over the generations.
pub(crate) fn scores(data: &StudyData) -> Vec<Option<Figure>> {
    if !data.has_searches() {
        return vec![curves(data, ["Score", ""], |row| Some(row.best))];
    }
    let has_opponents = data.conditions.iter().any(|it| it.is_contest() && !it.is_all_warm_up());
    let caveat = "After any warm-up, scores are against an opponent that improves too, and need not rise.";
    let caveat = if has_opponents { caveat } else { "" };
    let best = curves(data, ["Best score", caveat], |row| Some(row.best));
    vec![best, curves(data, ["Mean score", caveat], |row| Some(row.mean)), every_score(data)]
}

/// Plots how robots learned in the first generation and in the last, what they gained, and what they could do before.
pub(crate) fn learning(data: &StudyData) -> [Option<Figure>; 4] {
    let gain = [
        "Mean gain from learning",
        "Each robot's score, less that of the brain that it began the generation with.",
    ];
    let before =
        ["Mean score before learning", "Where this rises, robots inherit what they would have had to learn."];
    [
        learning_curves(data, "first", |all| all.first()),
        learning_curves(data, "last", |all| all[1..].last()),
        curves(data, gain, |row| Some(row.mean - row.mean_before_learning?)),
        curves(data, before, |row| row.mean_before_learning),
    ]
}

/// Plots the scores against the steps of learning, in one of the generations in which any robot learned.
fn learning_curves(
    data: &StudyData,
    which: &str,
    choose: for<'a> fn(&'a [&'a [LearningPoint]]) -> Option<&'a &'a [LearningPoint]>,
) -> Option<Figure> {
    let title = format!("Learning curve in the {which} generation");
    let caption = "The mean, over the robots that learned, of each robot's best score so far.";
    let mut figure = Figure::new(Kind::Curves, &title, ["steps of learning", "score"], caption);
    for arm in &data.arms {
        let curve = |record: &Record| {
            let all = Vec::from_iter(record.generations.iter().filter_map(|it| it.learning_curve.as_deref()));
            let points = all.first().and_then(|_| choose(&all))?;
            Some((record.replicate, points.iter().map(|it| [it.steps as f64, it.mean]).collect()))
        };
        figure.begin_arm(arm);
        figure.add_curves(&arm.records.iter().filter_map(curve).collect::<Vec<Curve>>());
    }
    figure.finish()
}

/// Plots how well scores are inherited, and how diverse the bodies are.
pub(crate) fn heredity(data: &StudyData) -> [Option<Figure>; 4] {
    let noise = "Of each child's score with the mean of its parents'. Near zero, selection works on noise.";
    let correlation = curves(data, ["Parent-offspring correlation", noise], |row| row.parent_offspring);
    let bodies = ["Distinct bodies", "Any difference of size or place counts."];
    let layouts = ["Distinct layouts", "Only the kinds of part and joint count."];
    let last_change = ["Generation of the last body change", "In the champion's line of descent."];
    [
        correlation.map(|figure| figure.ruled(0.0)),
        curves(data, bodies, |row| Some(row.bodies as f64)),
        curves(data, layouts, |row| Some(row.layouts as f64)),
        strips(data, last_change, |it| it.last_body_change.map(f64::from)),
    ]
}

fn every_score(data: &StudyData) -> Option<Figure> {
    let caption = format!(
        "A dot is a robot of each arm's first run. Of many generations only some are shown, and of each at most {MOST_SCORES} evenly spaced ranks."
    );
    let effort = Effort::of(data);
    let mut figure = Figure::new(Kind::Cloud, "Every evaluation", [effort.name(), "score"], caption);
    for arm in data.arms.iter().filter(|arm| !arm.records.is_empty()) {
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

/// Plots the champions' paths from above, and from the side.
pub(crate) fn paths(data: &StudyData) -> Vec<Figure> {
    let caption = format!(
        "The centre of mass of each run's latest champion, alone and from one start; at most {MOST_PATHS} runs of an arm."
    );
    let mut above = Figure::new(Kind::Map, "Champions' paths from above", ["x (m)", "y (m)"], &caption);
    let axes = ["distance travelled (m)", "height (m)"];
    let mut side = Figure::new(Kind::Curves, "Champions' height over distance", axes, caption);
    for arm in &data.arms {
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
