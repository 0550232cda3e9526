//! How evolution follows a world's [`Curriculum`](environment::Curriculum): which trials each generation has, and how a
//! genome gains a brain for each stage.

mod sequence;
mod series;

use std::sync::Arc;

use base::{Genome, Invalid, Seed};
use environment::{Environment, Robot, RobotEncoding, Trial};

use self::sequence::Sequence;
pub use self::series::Series;

/// The trials of an evaluation in one generation, on the starts of this seed.
pub fn trials(world: &Environment, starts: u32, generation: u32, is_warm_up: bool) -> Vec<Trial> {
    let trials = world.trials(Seed::new(starts.into())).into_iter();
    trials.map(|trial| Trial { generation: Some(generation), is_warm_up, ..trial }).collect()
}

/// Trials that no robot has met, at the end of the curriculum. They come in whole evaluations, so that sides stay balanced.
pub fn fresh_trials(world: &Environment, seed: Seed, at_least: usize) -> Vec<Trial> {
    let rounds = 0..at_least.div_ceil(world.trial_count());
    rounds.flat_map(|round| world.trials(seed.number(round as u64))).collect()
}

/// Gives each robot a brain for each of a world's stages, if it has stages.
pub fn staged(encoding: RobotEncoding, world: &Environment) -> Result<RobotEncoding, Invalid> {
    let decisions = Vec::from_iter(world.info.curriculum.stages.iter().map(|stage| stage.decisions));
    if decisions.is_empty() {
        return Ok(encoding);
    }
    if !encoding.has_one_body {
        let message =
            "the motions of a chain need one body, and this one evolves; give a champion's as a \"file\"";
        return Err(Invalid::at("body", message));
    }
    let most_parts = decisions.len();
    let develop = move |encoding: &RobotEncoding, genome: &Genome| {
        let parts = Series::parts(genome).iter();
        let robots: Vec<Robot> = parts.map(|part| encoding.robot(part)).collect::<Result<_, _>>()?;
        let first = robots[0].with_brain(None);
        let turns = robots.into_iter().filter_map(|robot| robot.brain).zip(decisions.iter().copied());
        Ok(first.with_brain(Some(Box::new(Sequence::new(turns.collect())))))
    };
    Ok(encoding.wrapped(|encoding| Arc::new(Series { encoding, most_parts }), develop))
}
