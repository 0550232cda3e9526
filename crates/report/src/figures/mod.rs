//! The figures of a report, as data. `web/src/report/draw.ts` draws them.

pub(crate) mod bodies;
pub(crate) mod colours;
pub(crate) mod competition;
pub(crate) mod elites;
pub(crate) mod evolution;
pub(crate) mod outcomes;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Value, json};
use study::Results;
use study::results::picture_of;

use self::colours::Style;
use crate::data::Arm;
use crate::statistics::{Estimate, FEWEST};

/// With more cells than this along a side, an archive's are too small for pictures.
const MOST_PICTURED_CELLS: u64 = 16;

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// A thin line for each run, and the median with its band.
    #[default]
    Curves,
    /// A row for each series, with a dot for each run, and the median with its interval.
    Strips,
    /// A dot for each run and the median with its interval, over the values of a swept key.
    Sweep,
    /// Dots alone.
    Cloud,
    /// Lines with one scale on both axes.
    Map,
    /// Cells. A row's `low` is the cell's value.
    Matrix,
    /// Dots that are robots.
    Front,
    /// Cells that are robots. A row has the low edges of its cell, and then its score.
    Archive,
    /// Pictures of robots, in the order of their rows.
    Sheet,
    /// Pictures of robots, each below its ancestor. A row ends with the robot's id and that ancestor's.
    Family,
}

#[derive(Default, Serialize)]
pub(crate) struct Figure {
    kind: Kind,
    title: String,
    caption: String,
    x: String,
    y: String,
    /// A value that is worth a line of its own, such as a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<f64>,
    series: Vec<Series>,
    /// Series, replicate, x, y, low and high. A median has no replicate, and only a median has the last two.
    rows: Vec<Value>,
    /// The replay of each row, if rows are robots.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    replays: Vec<Option<String>>,
    /// The picture of each row's robot, as a data URL, if the page has room for the figure's pictures.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pictures: Vec<Option<String>>,
    /// The range and the number of cells of each axis of an archive.
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<[Value; 2]>,
}

#[derive(Serialize)]
struct Series {
    label: String,
    color: String,
    dashes: &'static str,
    /// The index of the series' condition, so that the reader can see one condition at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    condition: Option<usize>,
}

/// A run's replicate, and its points.
pub(crate) type Curve = (u32, Vec<[f64; 2]>);

impl Figure {
    fn new(kind: Kind, title: impl Into<String>, [x, y]: [&str; 2], caption: impl Into<String>) -> Self {
        Self {
            kind,
            title: title.into(),
            caption: caption.into(),
            x: x.into(),
            y: y.into(),
            ..Self::default()
        }
    }

    fn ruled(self, rule: impl Into<Option<f64>>) -> Self {
        Self { rule: rule.into(), ..self }
    }

    /// Adds the key to the caption. Returns `None` if the figure has nothing to show.
    fn finish(mut self) -> Option<Self> {
        self.caption = [self.caption.trim(), &self.key()].join(" ").trim().to_owned();
        Some(self).filter(|figure| !figure.rows.is_empty())
    }

    /// Says what the figure's marks mean. Intervals are mentioned only if some are drawn.
    fn key(&self) -> String {
        let medians = self.rows.iter().filter(|row| row[1].is_null());
        let (bare, banded): (Vec<_>, Vec<_>) = medians.partition(|row| row[4].is_null());
        let marks = match self.kind {
            _ if bare.is_empty() && banded.is_empty() => return String::new(),
            Kind::Curves => "A thin line is a run, and the thick one is the median",
            Kind::Strips => "A dot is a run, and the upright line is the median",
            Kind::Sweep => "A ring is a run, and the solid dot is the median",
            _ => return String::new(),
        };
        match (bare.is_empty(), banded.is_empty()) {
            (true, _) => format!("{marks}, with its 95% interval shaded."),
            (_, true) => format!("{marks}. An interval would need {FEWEST} runs."),
            _ => format!("{marks}, with its 95% interval shaded where there are at least {FEWEST} runs."),
        }
    }

    /// The replays of the figure's robots, with an archive's best first.
    pub(crate) fn replays(&self) -> Vec<&str> {
        let score = |row: &Value| row[4].as_f64().unwrap_or_default();
        let mut robots: Vec<_> = self.replays.iter().zip(&self.rows).collect();
        robots.sort_by(|a, b| score(b.1).total_cmp(&score(a.1)));
        robots.into_iter().filter_map(|(replay, _)| replay.as_deref()).collect()
    }

    /// Adds the pictures of the figure's robots, if it is of a kind that draws them and they all fit in some bytes of `room`.
    pub(crate) fn illustrate(&mut self, results: Results, room: &mut usize) {
        let is_coarse = |axis: &Value| axis["cells"].as_u64() <= Some(MOST_PICTURED_CELLS);
        if matches!(self.kind, Kind::Front) || !self.grid.iter().flatten().all(is_coarse) {
            return;
        }
        let read = |replay: &Option<String>| {
            let file = std::fs::read(results.path(&picture_of(replay.as_ref()?))).ok()?;
            Some(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(file)))
        };
        let pictures = Vec::from_iter(self.replays.iter().map(read));
        let size: usize = pictures.iter().flatten().map(String::len).sum();
        if (1..=*room).contains(&size) {
            (self.pictures, *room) = (pictures, *room - size);
        }
    }

    /// Begins a series that is no single arm.
    fn begin(&mut self, label: String) {
        self.push_series(label, Style(self.series.len()), None);
    }

    /// Begins the series of an arm.
    fn begin_arm(&mut self, arm: &Arm) {
        self.push_series(arm.label.clone(), Style::of_arm(arm.condition, arm.place), Some(arm.place.0));
    }

    fn push_series(&mut self, label: String, style: Style, condition: Option<usize>) {
        self.series.push(Series { label, color: style.colour(), dashes: style.dashes(), condition });
    }

    fn add(&mut self, replicate: u32, x: impl Into<Value>, y: f64) {
        self.rows.push(json!([self.series.len() - 1, replicate, x.into(), rounded(y)]));
    }

    fn add_median(&mut self, x: impl Into<Value>, values: &[f64]) {
        let estimate = Estimate::of(values);
        let [low, high] = [0, 1].map(|end| estimate.interval.map(|it| rounded(it[end])));
        self.rows.push(json!([self.series.len() - 1, null, x.into(), rounded(estimate.median), low, high]));
    }

    /// Adds each run's curve, and the median wherever at least half of the runs have a point. Beyond that, the median
    /// would be of the few runs that were slow to reach a target, or quick to be run.
    fn add_curves(&mut self, curves: &[Curve]) {
        // Positive numbers are in the order of their bits.
        let mut columns: BTreeMap<u64, Vec<f64>> = BTreeMap::new();
        for (replicate, points) in curves {
            for &[x, y] in points {
                self.add(*replicate, x, y);
                columns.entry(x.to_bits()).or_default().push(y);
            }
        }
        for (x, values) in columns.into_iter().filter(|(_, values)| 2 * values.len() >= curves.len()) {
            self.add_median(f64::from_bits(x), &values);
        }
    }
}

/// The first figures that together have at most `most` rows.
fn first_within(most: usize, figures: impl Iterator<Item = Figure>) -> Vec<Figure> {
    let fits = |room: &mut usize, figure: Figure| {
        *room = room.checked_sub(figure.rows.len())?;
        Some(figure)
    };
    figures.scan(most, fits).collect()
}

/// Rounds to five significant figures, which keeps a page small. The CSV files have every digit.
fn rounded(value: f64) -> f64 {
    format!("{value:.4e}").parse().expect("it was a number a moment ago")
}
