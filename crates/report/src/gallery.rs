//! The champions that a report shows, and the replays that go with them.

use std::collections::BTreeSet;

use config::Run;
use serde::Serialize;
use study::analysis::{Audit, ChampionSummary};
use study::results::{bout_replay, champion_file, champion_replay, solo_replay};

use crate::figures::Figure;
use crate::figures::colours::in_arm_colours;
use crate::survey::{Arm, ChampionBouts, Record, Survey};
use crate::viewer::Replay;

/// For all the replays in a page, packed.
const MOST_BYTES: u64 = 10 << 20;
/// On a slider.
const MOST_STEPS: usize = 20;
/// Of a larger sweep, only the first arms are shown.
const MOST_EXHIBITS: usize = 400;

/// An arm's best champion: by outcome, or until there is one, by its latest score.
#[derive(Serialize)]
pub(crate) struct Exhibit<'a> {
    label: &'a str,
    condition: usize,
    population: &'a str,
    /// Whether it evolves against opponents.
    is_contest: bool,
    replicate: u32,
    file: String,
    outcome: Option<f64>,
    summary: Option<&'a ChampionSummary>,
    audit: Option<&'a Audit>,
    /// The first trial behind its score.
    replay: Option<String>,
    /// The arm's first run, through the generations.
    history: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    generation: u32,
    replay: String,
}

/// With every replay that the folder has for them.
pub(crate) fn exhibits<'a>(survey: &'a Survey) -> Vec<Exhibit<'a>> {
    let exists = |name: &String| survey.results.path(name).is_file();
    let exhibit = |arm: &'a Arm| {
        let merit = |record: &Record| record.outcome().unwrap_or(record.latest().best);
        let best = arm.records.iter().rev().max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        let run = Run { condition: arm.condition, replicate: best.replicate };
        let mut history = history(survey, arm);
        history.retain(|step| exists(&step.replay));
        Some(Exhibit {
            label: &arm.label,
            condition: arm.place.0,
            population: arm.population(),
            is_contest: arm.condition.is_contest(),
            replicate: best.replicate,
            file: champion_file(run, arm.population()),
            outcome: best.outcome().and_then(evolve::shown),
            summary: best.found.summary.as_ref(),
            audit: best.found.audit.as_ref(),
            replay: Some(champion_replay(run, arm.population())).filter(exists),
            history,
        })
    };
    survey.arms.iter().filter_map(exhibit).take(MOST_EXHIBITS).collect()
}

fn history(survey: &Survey, arm: &Arm) -> Vec<Step> {
    let Some((replicate, meetings)) = survey.rivalries[arm.place.0].meetings.first() else {
        return Vec::new();
    };
    let (run, stride) =
        (Run { condition: arm.condition, replicate: *replicate }, meetings.len().div_ceil(MOST_STEPS));
    let kept =
        meetings.iter().enumerate().filter(|(index, _)| index % stride == 0 || index + 1 == meetings.len());
    let step = |(_, (generation, bouts)): (usize, &ChampionBouts)| {
        let own = bouts
            .iter()
            .find(|bout| [&bout.population_a, &bout.population_b].iter().any(|it| *it == arm.population()));
        let replay =
            own.map_or(Some(solo_replay(run, arm.population(), *generation)), |bout| bout_replay(run, bout))?;
        Some(Step { generation: *generation, replay })
    };
    kept.filter_map(step).collect()
}

/// Packs as many replays as fit. The champions' own come first, and then the sliders and figures take turns, so that
/// none crowds out the others.
pub(crate) fn pack<'a>(
    survey: &Survey,
    exhibits: &[Exhibit],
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
        let path = survey.results.path(name);
        if tried.insert(name)
            && let Some(length) = path.metadata().ok().map(|it| it.len()).filter(|&it| it < too_long)
            && let Ok(log) = std::fs::read_to_string(path)
        {
            let replay = Replay::embedded(name.into(), &in_arm_colours(survey.results.study, name, log));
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
