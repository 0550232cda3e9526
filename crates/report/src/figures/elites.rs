//! Figures of Pareto fronts and archives, in which each point is a robot.

use config::Run;
use search::{Axis, EliteSet};
use serde_json::json;
use study::analysis::Elite;
use study::results::Exhibit;

use super::{Figure, Kind, first_within, rounded};
use crate::data::{Arm, StudyData};

/// The most points in all these figures. Those of a larger sweep would outweigh the rest of its page.
const MOST_POINTS: usize = 40_000;

/// A figure for each arm whose search keeps a Pareto front or an archive.
pub(crate) fn all(data: &StudyData) -> Vec<Figure> {
    let of_arm = |arm: &Arm| {
        let suffix = data.title_suffix(arm);
        let names: Vec<&str> = arm.settings().criteria.iter().map(|it| it.0.as_str()).collect();
        match arm.settings().elite_set.as_ref()? {
            EliteSet::Front => front(data, arm, &suffix, &names),
            EliteSet::Archive(axes) => archive(data, arm, &suffix, axes),
        }
    };
    first_within(MOST_POINTS, data.arms.iter().filter_map(of_arm))
}

fn replay(data: &StudyData, arm: &Arm, replicate: u32, elite: &Elite) -> Option<String> {
    let run = Run { condition: arm.condition, replicate };
    let name = Exhibit::Elite.replay(run, arm.population(), elite.id, elite.generation);
    (replicate == 1 && data.results.path(&name).is_file()).then_some(name)
}

fn front(data: &StudyData, arm: &Arm, suffix: &str, names: &[&str]) -> Option<Figure> {
    let hidden =
        if names.len() > 2 { format!(" Not drawn: {}.", names[2..].join("; ")) } else { String::new() };
    let caption = format!(
        "A dot is a robot that no other of its run beats on every objective.{hidden} All are in elites.csv."
    );
    let mut figure = Figure::new(Kind::Front, format!("Pareto front{suffix}"), [names[0], names[1]], caption);
    figure.begin_arm(arm);
    let elites = arm.records.iter().flat_map(|it| it.found.elites.iter().map(|elite| (it.replicate, elite)));
    for (replicate, elite) in elites.take(MOST_POINTS) {
        figure.add(replicate, rounded(elite.criteria[0]), elite.criteria[1]);
        figure.replays.push(replay(data, arm, replicate, elite));
    }
    figure.finish()
}

/// The archive of the first run. With more than two axes, a cell shows the best of all the cells behind it.
fn archive(data: &StudyData, arm: &Arm, suffix: &str, axes: &[Axis]) -> Option<Figure> {
    let flat = Axis { measure: String::new(), range: [0.0, 1.0], cells: 1 };
    let (record, sides) = (arm.records.first()?, [&axes[0], axes.get(1).unwrap_or(&flat)]);
    let cell =
        |elite: &Elite| [0, 1].map(|side| sides[side].cell(elite.criteria.get(side).copied().unwrap_or(0.0)));
    let mut elites: Vec<&Elite> = record.found.elites.iter().collect();
    elites.sort_by(|a, b| cell(a).cmp(&cell(b)).then(b.score.total_cmp(&a.score)));
    elites.dedup_by_key(|elite| cell(elite));

    let (filled, cells) = (record.found.elites.len(), axes.iter().map(|axis| axis.cells).product::<usize>());
    let depth = if axes.len() > 2 { ", and over the other axes" } else { "" };
    let caption = format!(
        "The best score in each cell{depth}, in replicate {}, which has filled {filled} of {cells}. All are in elites.csv.",
        record.replicate
    );
    let mut figure =
        Figure::new(Kind::Archive, format!("Archive{suffix}"), sides.map(|it| it.measure.as_str()), caption);
    figure.grid = Some(sides.map(|it| json!({ "range": it.range, "cells": it.cells })));
    figure.begin_arm(arm);
    for elite in elites {
        let edge = |side: usize| {
            let Axis { range: [low, high], cells, .. } = *sides[side];
            ((low + (high - low) * cell(elite)[side] as f64 / cells as f64) * 1e9).round() / 1e9
        };
        figure.rows.push(json!([0, record.replicate, edge(0), edge(1), rounded(elite.score)]));
        figure.replays.push(replay(data, arm, record.replicate, elite));
    }
    figure.finish()
}
