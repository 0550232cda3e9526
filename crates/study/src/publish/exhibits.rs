//! The files of robots that a report shows beside the champions: elites, and ancestors.

use std::collections::BTreeSet;
use std::fs;

use base::Genome;
use config::{Champion, Error, Run};
use evolve::Population;
use replay::review;

use super::{first_trial, write_picture};
use crate::context::Context;
use crate::results::{ELITES, Exhibit, PICTURES, REPLAYS, Results, picture_of};

/// A robot, and the generation whose trials it is shown in.
pub(super) struct Exhibited {
    pub id: u64,
    pub generation: u32,
    pub genome: Genome,
}

/// Writes a replay and a picture of each robot, and for an elite a champion's file. Removes the files of robots that are such
/// exhibits no longer.
pub(super) fn write(
    context: Context,
    run: Run,
    population: &Population,
    kind: Exhibit,
    robots: &[Exhibited],
) -> Result<(), Error> {
    let Context { results, kinds, executor } = context;
    let replay_of = |robot: &Exhibited| kind.replay(run, &population.name, robot.id, robot.generation);
    remove_others(results, &kind.stem(run, &population.name), robots.iter().map(replay_of).collect());
    // A stop leaves the rest to the next command.
    let written = executor.map(robots, |robot| {
        let replay = replay_of(robot);
        let file = (kind == Exhibit::Elite).then(|| replay.replacen(REPLAYS, ELITES, 1));
        let picture = (!population.encoding.has_one_body).then(|| picture_of(&replay));
        if file.iter().chain(&picture).chain([&replay]).all(|it| results.path(it).exists()) {
            return Ok(());
        }
        let champion =
            Champion::alone(results.study, run, population, robot.generation, &robot.genome, kinds)?;
        file.iter().try_for_each(|path| results.write(path, champion.write().as_bytes()))?;
        let Some(mut recording) = first_trial(&champion)? else { return Ok(()) };
        let noun = if kind == Exhibit::Elite { "elite" } else { "ancestor" };
        recording.name = format!("{} {noun} {}", population.name, robot.id);
        write_picture(results, population, &replay, &recording)?;
        results.write(&replay, review::write(&recording.lightened()).as_bytes())
    });
    written.map(drop)
}

/// Removes the files whose names begin with an exhibit's `stem`, except those that go with some `replays`.
fn remove_others(results: Results, stem: &str, replays: BTreeSet<String>) {
    // Another population's name may begin with this one's stem, but does not go on with numbers alone.
    let is_own = |name: &str| {
        let numbers = name.strip_prefix(stem).and_then(|rest| rest.split_once("-g"));
        numbers.is_some_and(|(id, generation)| id.parse::<u64>().is_ok() && generation.parse::<u32>().is_ok())
    };
    for (folder, extension) in [(ELITES, ".json"), (REPLAYS, ".json"), (PICTURES, ".png")] {
        for file in
            fs::read_dir(results.path(folder)).into_iter().flatten().flatten().map(|it| it.file_name())
        {
            let name = file.to_str().and_then(|it| it.strip_suffix(extension)).filter(|&it| is_own(it));
            if let Some(name) = name.filter(|name| !replays.contains(&format!("{REPLAYS}/{name}.json"))) {
                results.remove(&format!("{folder}/{name}{extension}"));
            }
        }
    }
}
