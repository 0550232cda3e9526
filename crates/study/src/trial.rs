//! From genomes to scores: entering a world, playing trials, and averaging them.

use std::convert::Infallible;

use base::{Failure, Genome, Outcome, Seed};
use body::Breed;
use replay::{Contestant, Origin, Recording};
use serde_json::{Map, Value};
use world::{Combine, Entrant, Film, Standing, Trial, World, evaluate_while};

use crate::floor::Floor;

/// A robot that is ready for its trials, or why it can have none.
pub type Entry = Result<Entrant, Failure>;

pub(crate) fn enter(world: &dyn World, breed: &Breed, genome: &Genome) -> Entry {
    world.enter(breed.robot(genome).map_err(Failure::Rejected)?)
}

/// One trial. A robot that could not enter forfeits, and leaves the others to play without it.
pub(crate) fn play(world: &dyn World, entries: &[&Entry], trial: Trial) -> Vec<Standing> {
    let Ok(standings) = play_while(world, entries, trial, || Ok::<_, Infallible>(()));
    standings
}

/// The same, unless it is refused leave to go on.
pub(crate) fn play_while<E>(
    world: &dyn World,
    entries: &[&Entry],
    trial: Trial,
    may_go_on: impl Fn() -> Result<(), E>,
) -> Result<Vec<Standing>, E> {
    let (entrants, trial) = line_up(entries, trial);
    let played = if entrants.is_empty() {
        Vec::new()
    } else {
        evaluate_while(&mut *world.episode(&entrants, trial), &entrants, &mut (), may_go_on)?
    };
    Ok(with_forfeits(entries, played))
}

/// The same trial, recorded with the robots under these names. There is nothing to see if none could enter.
pub(crate) fn film(
    world: &dyn World,
    entries: &[&Entry],
    names: &[&str],
    trial: Trial,
    title: String,
) -> Option<(Vec<Standing>, Recording)> {
    let (entrants, seating) = line_up(entries, trial);
    if entrants.is_empty() {
        return None;
    }
    let present: Vec<&str> =
        names.iter().zip(entries).filter(|(_, entry)| entry.is_ok()).map(|(name, _)| *name).collect();
    let (played, film) = Film::of_trial(world, &entrants, seating, &present);
    let standings = with_forfeits(entries, played);

    let mut recording = film.finish(title);
    // Those that forfeited come last, because objects name their contestants by place.
    let (played, absent): (Vec<_>, Vec<_>) = (0..entries.len()).partition(|&robot| entries[robot].is_ok());
    let unseen = |&robot: &usize| Contestant { name: names[robot].to_owned(), ..Contestant::default() };
    recording.contestants.extend(absent.iter().map(unseen));
    let floor = Floor::under(world, &standings);
    for (contestant, &robot) in recording.contestants.iter_mut().zip(played.iter().chain(&absent)) {
        contestant.score = floor.score(&standings[robot]);
        contestant.measures = named_measures(world, &standings[robot].measures);
    }
    recording.origin = Origin {
        engine: Some(base::ENGINE_REVISION),
        seed: Some(trial.seed),
        swapped: Some(trial.swapped),
        ..Origin::default()
    };
    Some((standings, recording))
}

/// The robots that could enter, and the trial that leaves each on the side it would have had.
pub(crate) fn line_up<'a>(entries: &[&'a Entry], trial: Trial) -> (Vec<&'a Entrant>, Trial) {
    let entrants = entries.iter().filter_map(|entry| entry.as_ref().ok()).collect();
    (entrants, Trial { swapped: trial.swapped != entries[0].is_err(), ..trial })
}

fn with_forfeits(entries: &[&Entry], played: Vec<Standing>) -> Vec<Standing> {
    let mut played = played.into_iter();
    let standing = |entry: &&Entry| match entry {
        Ok(_) => played.next().expect("every entrant has a standing"),
        Err(failure) => Standing::unmeasured(Outcome::Failed(*failure)),
    };
    entries.iter().map(standing).collect()
}

/// Which of some seats is that of the robot whose bout it is.
pub(crate) fn own_seat(seats: &[Option<usize>]) -> usize {
    seats.iter().position(Option::is_none).expect("a robot has a seat in each of its bouts")
}

/// Says why a world cannot score trials, if its Python function is not at hand.
pub fn can_score(world: &dyn World) -> Result<(), String> {
    let Some(umpire) = world.scoring().umpire.as_ref().filter(|it| it.fitness().is_none()) else {
        return Ok(());
    };
    Err(format!(
        "world.fitness is the Python function {}; this needs Python, with that given as `fitness`",
        umpire.name()
    ))
}

/// A world's measures, by name.
pub fn named_measures(world: &dyn World, measures: &[f64]) -> Map<String, Value> {
    world
        .measures()
        .iter()
        .zip(measures)
        .map(|(measure, value)| (measure.name.to_owned(), (*value).into()))
        .collect()
}

/// One robot's trials, taken together.
#[derive(Clone, Debug)]
pub(crate) struct Evaluation {
    /// The mean or the worst of the trials that count, or that of a failed trial if none does.
    pub score: f64,
    /// The means over the trials that ran to their end; empty if none did.
    pub measures: Vec<f64>,
}

impl Evaluation {
    pub(crate) fn of(world: &dyn World, standings: &[Standing], floor: Floor) -> Self {
        let scores = standings.iter().filter_map(|it| floor.score(it));
        let score = match world.scoring().combine {
            Combine::Mean => mean(scores),
            Combine::Worst => scores.reduce(f64::min),
        };
        Self {
            score: score.unwrap_or(floor.value()),
            measures: mean_measures(standings.iter().map(|it| &it.measures[..])),
        }
    }
}

/// Whether a trial has a score of its own, and neither failed nor was void.
pub(crate) fn is_scored(standing: &Standing) -> bool {
    matches!(standing.outcome, Outcome::Scored(_))
}

pub(crate) fn has_failed(standing: &Standing) -> bool {
    matches!(standing.outcome, Outcome::Failed(_))
}

/// None, if there are no values.
pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// The mean of each column, over the rows that are not empty.
pub(crate) fn mean_measures<'a>(rows: impl Iterator<Item = &'a [f64]> + Clone) -> Vec<f64> {
    (0..).map_while(|column| mean(rows.clone().filter_map(|row| row.get(column).copied()))).collect()
}

/// Those of an evaluation in the course of evolution.
pub(crate) fn of_generation(world: &dyn World, seed: u32, generation: u32, is_warm_up: bool) -> Vec<Trial> {
    let trials = world.trials(Seed::new(seed.into()), is_warm_up);
    trials.into_iter().map(|trial| trial.in_generation(generation)).collect()
}

/// At least so many trials that no robot has met, in whole evaluations, so that sides stay balanced.
pub(crate) fn fresh(world: &dyn World, seed: Seed, at_least: usize) -> Vec<Trial> {
    let (mut trials, mut rounds) = (Vec::new(), 0..);
    while trials.len() < at_least {
        trials.extend(world.trials(seed.number(rounds.next().expect("numbers never end")), false));
    }
    trials
}
