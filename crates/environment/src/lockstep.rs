//! Plays several trials at once on one thread, where a simulator is faster that way. No result depends on it.

use std::any::Any;

use crate::{Controllers, Environment, Episode, Interrupt, PreparedRobot, Trial, TrialResult, rollout};

/// The most trials that are stepped together.
pub const LANES: usize = 8;
/// Fewer trials than this gain nothing from being stepped together.
pub const FEWEST_LANES: usize = 5;

/// A simulator's means to step several of its scenes at once.
pub trait SceneBatch: Send {
    /// Does the costly part of each scene's next [step](crate::Scene::step), which must follow before anything else does.
    fn advance(&mut self, scenes: [Option<&mut dyn Any>; LANES]);
}

/// Says that a scene can be stepped in a batch.
#[derive(Clone, Copy)]
pub struct Batching {
    /// Scenes with equal keys can share a batch.
    pub key: u64,
    /// Makes a batch.
    pub new: fn() -> Box<dyn SceneBatch>,
}

/// Steps episodes of one world together.
#[derive(Default)]
pub struct Lockstep(Option<Box<dyn SceneBatch>>);

impl Lockstep {
    /// Does the costly part of the next step for each episode that can share a batch with the first. The caller must then
    /// [step](Episode::step) them all. An episode is fastest if it stays in its lane.
    pub fn advance(&mut self, episodes: [Option<&mut (dyn Episode + 'static)>; LANES]) {
        let Some(Batching { key, new }) = episodes.iter().flatten().find_map(|it| it.batching()) else {
            return;
        };
        let scenes = episodes.map(|it| it.filter(|it| key_of(*it) == Some(key)).map(Episode::scene_mut));
        self.0.get_or_insert_with(new).advance(scenes);
    }
}

fn key_of(episode: &dyn Episode) -> Option<u64> {
    episode.batching().map(|it| it.key)
}

/// The robots of a trial, and the trial.
pub type Bout<'a> = (Vec<&'a PreparedRobot>, Trial);

struct Lane {
    bout: usize,
    episode: Box<dyn Episode>,
    controllers: Controllers,
}

/// Gives the results of a [`rollout`] of each bout. Consecutive bouts between robots of the same build are played together.
pub fn rollout_all(
    world: &Environment,
    bouts: &[Bout],
    is_stopped: impl Fn() -> bool,
) -> Result<Vec<Vec<TrialResult>>, Interrupt> {
    let mut waiting = bouts.iter().map(|(robots, trial)| world.episode(robots, *trial)).enumerate();
    let (mut results, mut lockstep) = (vec![Vec::new(); bouts.len()], Lockstep::default());
    let has_program = |bout: &Bout| bout.0.iter().flat_map(|it| &it.brain).any(|brain| brain.is_program());
    let (may_share, mut next) = (!bouts.iter().any(has_program), waiting.next());
    while let Some((first, mut episode)) = next {
        let key = key_of(&*episode).filter(|_| may_share && bouts.len() - first >= FEWEST_LANES);
        if key.is_none() {
            results[first] = rollout(&mut *episode, &bouts[first].0, &mut (), &is_stopped)?;
            drop(episode);
            next = waiting.next();
            continue;
        }
        let mut lanes: [Option<Lane>; LANES] = Default::default();
        next = Some((first, episode));
        loop {
            for lane in lanes.iter_mut().filter(|lane| lane.is_none()) {
                let Some((bout, episode)) = next.take_if(|it| key_of(&*it.1) == key) else { break };
                *lane =
                    Some(Lane { bout, controllers: Controllers::new(&*episode, &bouts[bout].0), episode });
                next = waiting.next();
            }
            if lanes.iter().all(Option::is_none) {
                break;
            }
            if is_stopped() {
                return Err(Interrupt::Stopped);
            }
            step(&mut lanes, &mut lockstep, bouts, &mut results)?;
        }
    }
    Ok(results)
}

/// Takes one time step in each lane, and empties the lanes whose trials end.
fn step(
    lanes: &mut [Option<Lane>; LANES],
    lockstep: &mut Lockstep,
    bouts: &[Bout],
    results: &mut [Vec<TrialResult>],
) -> Result<(), Interrupt> {
    for Lane { episode, controllers, .. } in lanes.iter_mut().flatten() {
        controllers.decide(&mut **episode, &mut ());
    }
    lockstep.advance(lanes.each_mut().map(|lane| lane.as_mut().map(|it| &mut *it.episode)));
    for lane in lanes {
        if let Some(Lane { bout, episode, .. }) = lane
            && let Some(ending) = episode.step()?
        {
            bouts[*bout].0.iter().try_for_each(|robot| robot.check_brain())?;
            (results[*bout], *lane) = (ending, None);
        }
    }
    Ok(())
}
