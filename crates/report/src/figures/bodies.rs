//! Figures of bodies that evolve: their shape over the generations, contact sheets and family trees.

use config::Run;
use environment::{Measure, shape};
use evolve::shown;
use serde_json::json;
use study::results::{Exhibit, champion_replay, picture_of};

use super::evolution::curves;
use super::{Figure, Kind, first_within, rounded};
use crate::data::{Arm, Record, StudyData};

/// The most champions on one arm's contact sheet, and the most robots in all the figures of one kind.
const SHEET_SIZE: usize = 30;
const MOST_ROBOTS: usize = 400;

fn evolving<'a>(data: &'a StudyData) -> impl Iterator<Item = &'a Arm<'a>> {
    data.arms.iter().filter(|arm| !arm.settings().encoding.has_one_body)
}

/// The mean of each measure of shape over the generations, if any body evolves.
pub(crate) fn shapes(data: &StudyData) -> Vec<Figure> {
    let Some(arm) = evolving(data).next() else { return Vec::new() };
    let is_of_shape = |own: &&Measure<String>| {
        own.name == "parts" || shape::MEASURES.iter().any(|it| it.meaning == own.meaning)
    };
    let measures = arm.condition.world.info.measures.iter().filter(is_of_shape);
    let figure = |measure: &Measure<String>| {
        let title = format!("Mean {}", measure.name);
        curves(data, [&title, measure.meaning], |row| row.mean_measures.get(&measure.name)?.as_f64())
    };
    measures.filter_map(figure).collect()
}

/// For each arm: a picture of each run's champion, best first.
pub(crate) fn contact_sheets(data: &StudyData) -> Vec<Figure> {
    let sheet = |arm: &Arm| {
        let replay = |it: &Record| {
            champion_replay(Run { condition: arm.condition, replicate: it.replicate }, arm.population())
        };
        let scored =
            arm.records.iter().filter_map(|it| Some((it, shown(it.outcome.unwrap_or(it.latest().best))?)));
        let mut champions =
            Vec::from_iter(scored.filter(|it| data.results.path(&picture_of(&replay(it.0))).is_file()));
        champions.sort_by(|a, b| b.1.total_cmp(&a.1));
        let which = if champions.len() > SHEET_SIZE {
            format!("The best {SHEET_SIZE} champions")
        } else {
            "Each run's champion".into()
        };
        let caption = format!(
            "{which}, as it starts a trial, with its replicate and its outcome or, until it has one, its latest score. The pictures are not to one scale."
        );
        let title = format!("Champions' bodies{}", data.title_suffix(arm));
        let mut figure = Figure::new(Kind::Sheet, title, ["rank", "outcome"], caption);
        figure.begin_arm(arm);
        for (rank, (record, outcome)) in (1..).zip(champions).take(SHEET_SIZE) {
            figure.add(record.replicate, rank, outcome);
            figure.replays.push(Some(replay(record)));
        }
        figure.finish()
    };
    first_within(MOST_ROBOTS, evolving(data).filter_map(sheet))
}

/// For each arm: the family tree of its first run.
pub(crate) fn family_trees(data: &StudyData) -> Vec<Figure> {
    let tree = |arm: &Arm| {
        let (record, learning) = (arm.records.first()?, &arm.settings().learning);
        let unlearned = arm.settings().learns() && !learning.is_kept();
        let caption = format!(
            "The champion of replicate {} ends the left line, and the other lines end in the best living robots of other shapes that are not its descendants. Above them are their founders, the forks, and some changes of body. Each has the generation of its birth and its score then.{}",
            record.replicate,
            if unlearned {
                " A replay shows the brain that it was born with, before it learned."
            } else {
                ""
            }
        );
        let title = format!("Family tree{}", data.title_suffix(arm));
        let mut figure = Figure::new(Kind::Family, title, ["generation", "score"], caption);
        figure.begin_arm(arm);
        let run = Run { condition: arm.condition, replicate: record.replicate };
        for it in &record.found.family {
            let replay = Exhibit::Ancestor.replay(run, arm.population(), it.id, it.generation);
            figure.rows.push(json!([
                0,
                record.replicate,
                it.generation,
                shown(it.score).map(rounded),
                it.id,
                it.parent
            ]));
            figure.replays.push(data.results.path(&replay).is_file().then_some(replay));
        }
        figure.finish()
    };
    first_within(MOST_ROBOTS, evolving(data).filter_map(tree))
}
