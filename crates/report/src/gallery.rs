//! The champions that a report shows, and the replays that go with them.

use std::collections::BTreeSet;

use config::Run;
use serde::Serialize;
use study::analysis::{Audit, ChampionSummary};
use study::results::{bout_replay, champion_file, champion_replay, solo_replay};

use crate::data::{Arm, ChampionBouts, Record, StudyData};
use crate::figures::Figure;
use crate::figures::colours::recoloured;
use crate::viewer::Replay;

/// The most bytes of all the compressed replays in a page.
const MOST_BYTES: u64 = 10 << 20;
/// The most generations on a slider.
const MOST_STEPS: usize = 20;
/// The most champions in a page. Of a larger sweep, only the first arms are shown.
const MOST_CHAMPIONS: usize = 400;

/// An arm's best champion: by outcome, or until there is one, by its latest score.
#[derive(Serialize)]
pub(crate) struct BestChampion<'a> {
    label: &'a str,
    condition: usize,
    population: &'a str,
    /// Whether the champion evolves against opponents.
    is_contest: bool,
    replicate: u32,
    file: String,
    outcome: Option<f64>,
    summary: Option<&'a ChampionSummary>,
    audit: Option<&'a Audit>,
    /// The first trial behind the champion's score.
    replay: Option<String>,
    /// The arm's first run, through the generations.
    history: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    generation: u32,
    replay: String,
}

/// The best champion of each arm, with every replay that the folder has for it.
pub(crate) fn exhibits<'a>(data: &'a StudyData) -> Vec<BestChampion<'a>> {
    let exists = |name: &String| data.results.path(name).is_file();
    let champion = |arm: &'a Arm| {
        let score = |record: &Record| record.outcome.unwrap_or(record.latest().best);
        let best = arm.records.iter().rev().max_by(|a, b| score(a).total_cmp(&score(b)))?;
        let run = Run { condition: arm.condition, replicate: best.replicate };
        let mut history = history(data, arm);
        history.retain(|step| exists(&step.replay));
        Some(BestChampion {
            label: &arm.label,
            condition: arm.place.0,
            population: arm.population(),
            is_contest: arm.condition.is_contest(),
            replicate: best.replicate,
            file: champion_file(run, arm.population()),
            outcome: best.outcome.and_then(evolve::shown),
            summary: best.found.summary.as_ref(),
            audit: best.found.audit.as_ref(),
            replay: Some(champion_replay(run, arm.population())).filter(exists),
            history,
        })
    };
    data.arms.iter().filter_map(champion).take(MOST_CHAMPIONS).collect()
}

fn history(data: &StudyData, arm: &Arm) -> Vec<Step> {
    let Some((replicate, rounds)) = data.competitions[arm.place.0].rounds.first() else { return Vec::new() };
    let (run, name) = (Run { condition: arm.condition, replicate: *replicate }, arm.population());
    let stride = rounds.len().div_ceil(MOST_STEPS);
    let kept =
        rounds.iter().enumerate().filter(|(index, _)| index % stride == 0 || index + 1 == rounds.len());
    let step = |(_, (generation, bouts)): (usize, &ChampionBouts)| {
        let own = bouts.iter().find(|bout| bout.population_a == name || bout.population_b == name);
        let replay = own.map_or(Some(solo_replay(run, name, *generation)), |bout| bout_replay(run, bout))?;
        Some(Step { generation: *generation, replay })
    };
    kept.filter_map(step).collect()
}

/// Packs as many replays as fit. The champions' own come first, and then the sliders and figures take turns, so that
/// each gets a share.
pub(crate) fn pack<'a>(
    data: &StudyData,
    exhibits: &[BestChampion],
    figures: impl Iterator<Item = &'a Figure>,
) -> Vec<(String, Replay)> {
    let sliders = exhibits.iter().map(|it| it.history.iter().rev().map(|step| &*step.replay).collect());
    let queues: Vec<Vec<&str>> = sliders.chain(figures.map(|figure| figure.replays())).collect();
    let turns = 0..queues.iter().map(Vec::len).max().unwrap_or(0);
    let in_turn = turns.flat_map(|turn| queues.iter().filter_map(move |queue| queue.get(turn).copied()));

    let (mut packed, mut tried, mut room) = (Vec::new(), BTreeSet::new(), MOST_BYTES);
    // The length of the shortest file that has not fitted. Longer ones are not worth compressing.
    let mut too_long = u64::MAX;
    for name in exhibits.iter().filter_map(|it| it.replay.as_deref()).chain(in_turn) {
        let path = data.results.path(name);
        if tried.insert(name)
            && let Some(length) = path.metadata().ok().map(|it| it.len()).filter(|&it| it < too_long)
            && let Ok(log) = std::fs::read_to_string(path)
        {
            let log = recoloured(data.results.study, name, &log).unwrap_or(log);
            let replay = Replay::embedded(name.into(), &log);
            match room.checked_sub(replay.size()) {
                Some(rest) => {
                    room = rest;
                    packed.push((name.to_owned(), replay));
                }
                None => too_long = length,
            }
        }
    }
    packed
}
