//! The rovers of one trial, with their brains.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use base::{Failure, Outcome, Seed, Stream};
use brain::Brain;
use environment::{Episode, Measure, RobotRef, Scene, Telemetry, TraceStep, Trial};

use super::recorder::SwarmRecorder;
use super::{GenePool, RoverBody, SwarmSimulator};
use crate::{Controller, Layer, Pose, Rover, Swarm};

/// The measures that every swarm's world has, after its own. They are of the population's rovers.
const MEASURES: [Measure; 3] = [
    Measure::new("alive", "How many of the population's rovers there are at the end.").total(),
    Measure::new("travel", "The mean length of the paths of the population's rovers, in metres."),
    Measure::new("bumps", "The share of the population's moves that were blocked.").steady(),
];

/// One rover's brain.
pub struct RoverBrain(Box<dyn Brain>);

impl Clone for RoverBrain {
    fn clone(&self) -> Self {
        Self(self.0.duplicate())
    }
}

impl Controller for RoverBrain {
    #[inline]
    fn decide(&mut self, period: f32, readings: &[f32], commands: &mut [f32]) {
        self.0.think(period, readings, commands);
    }
}

/// Stands in for the brain of a rover that is controlled from outside.
#[derive(Clone)]
struct ConstantBrain(Vec<f32>);

impl Brain for ConstantBrain {
    fn think(&mut self, _: f32, _: &[f32], effectors: &mut [f32]) {
        effectors.iter_mut().zip(&self.0).for_each(|(effector, held)| *effector = *held);
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }
}

/// A swarm in its world. Group 0 is the population's own, and its first rovers have the first ids.
#[derive(Clone)]
pub struct SwarmScene {
    swarm: Swarm<RoverBrain>,
    pub(crate) simulator: Arc<SwarmSimulator>,
    /// For each group: the brains that its rovers get copies of, in turn.
    brains: Arc<[Vec<RoverBrain>]>,
    /// In an ecology: the genomes that the population's rovers started with.
    gene_pool: Option<Arc<GenePool>>,
    seed: Seed,
    /// The random numbers of the task and of events.
    pub(crate) stream: Stream,
    /// For each group: how many rovers are waiting for room.
    waiting: Vec<usize>,
    /// The totals of the population's rovers that have gone.
    past: Totals,
    /// The steps that the population's rovers would have taken, had they all stayed to the end.
    possible_steps: f64,
    /// The rovers of any group that have gone since the task last looked.
    pub(crate) departed: Vec<Rover>,
    is_obstructed: bool,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    rovers: f64,
    steps: f64,
    travel: f64,
    bumps: f64,
}

impl Totals {
    fn with<'a>(self, rovers: impl IntoIterator<Item = &'a Rover>) -> Self {
        rovers.into_iter().filter(|it| it.group == 0).fold(self, |sums, rover| Self {
            rovers: sums.rovers + 1.0,
            steps: sums.steps + f64::from(rover.age),
            travel: sums.travel + rover.travel,
            bumps: sums.bumps + f64::from(rover.bumps),
        })
    }
}

impl Deref for SwarmScene {
    type Target = Swarm<RoverBrain>;

    fn deref(&self) -> &Self::Target {
        &self.swarm
    }
}

impl DerefMut for SwarmScene {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.swarm
    }
}

impl SwarmScene {
    /// The scene of an episode, for a command that has checked that its world is a swarm's.
    pub fn of(episode: &dyn Episode) -> &Self {
        episode.scene().downcast_ref().expect("the world is a swarm's")
    }

    /// The start of a trial.
    pub(crate) fn new(simulator: &Arc<SwarmSimulator>, own: &RobotRef<RoverBody>, trial: Trial) -> Self {
        let seed = Seed::new(trial.seed.into());
        let spec = simulator.spec(&own.body.model).expect("a study has checked that its rovers fit");
        let specs =
            [spec].into_iter().chain(simulator.groups.iter().map(|group| group.spec.clone())).collect();

        let copy = |brain: Option<&dyn Brain>| {
            vec![RoverBrain(brain.map_or(Box::new(ConstantBrain(Vec::new())), Brain::duplicate))]
        };
        let own_brains = match &own.body.gene_pool {
            Some(pool) => {
                pool.members.iter().filter_map(|it| pool.brains.phenotype(it).ok()).map(RoverBrain).collect()
            }
            None => copy(own.brain),
        };
        let robots =
            simulator.groups.iter().map(|it| it.robot(&mut seed.name("genes").name(&it.name).stream()));
        let others = robots.map(|robot| copy(robot.brain.as_deref()));
        let mut scene = Self {
            swarm: Swarm::new(simulator.map_of(trial), specs, simulator.clock.timestep, seed.name("swarm")),
            brains: [own_brains].into_iter().chain(others).collect(),
            gene_pool: own.body.gene_pool.clone(),
            stream: seed.name("world").stream(),
            waiting: simulator.starts().map(|group| group.0).collect(),
            past: Totals::default(),
            possible_steps: 0.0,
            departed: Vec::new(),
            simulator: simulator.clone(),
            seed,
            is_obstructed: false,
        };
        scene.spawn_waiting();
        scene.is_obstructed = scene.waiting.iter().any(|&count| count > 0);
        scene.apply_events();
        scene
    }

    /// Whether some of the first rovers found no room, so that the trial cannot begin.
    pub fn is_obstructed(&self) -> bool {
        self.is_obstructed
    }

    /// Queues more rovers of a group, to be added as soon as there is room where the group starts.
    pub(crate) fn queue(&mut self, group: usize, count: usize) {
        self.waiting[group] += count;
    }

    /// Adds as many of the waiting rovers as fit.
    fn spawn_waiting(&mut self) {
        if self.waiting.iter().any(|&count| count > 0) {
            let layers = self.simulator.starts().map(|(_, layer)| layer);
            let starts: Vec<_> = self.waiting.iter().copied().zip(layers).collect();
            for (group, poses) in self.swarm.free_poses(&starts, &mut self.stream).into_iter().enumerate() {
                self.waiting[group] -= self.spawn(group, poses);
            }
        }
    }

    /// Adds rovers of a group in the last slots, and returns how many had room.
    pub fn spawn(&mut self, group: usize, poses: impl IntoIterator<Item = Pose>) -> usize {
        let (brains, seed) = (&self.brains[group], self.seed);
        let count = self.swarm.add(group as u8, poses, |_, id| copy_brain(brains, seed, id));
        let (energy, rovers) = (self.simulator.first_energy(), self.swarm.parts().1);
        rovers.iter_mut().rev().take(count).for_each(|rover| rover.gauges.energy = energy);
        if group == 0 {
            self.possible_steps +=
                count as f64 * f64::from(self.simulator.clock.steps.saturating_sub(self.steps()));
        }
        count
    }

    /// Adds rovers of the population that each have a brain of their own, and returns how many had room.
    pub(crate) fn spawn_children(
        &mut self,
        poses: impl Iterator<Item = Pose>,
        brain: impl Fn(usize) -> Box<dyn Brain>,
    ) -> usize {
        self.swarm.add(0, poses, |index, id| start_brain(brain(index), self.seed, id))
    }

    /// The controller that the population's rover of this id starts with.
    pub fn controller(&self, id: u32) -> RoverBrain {
        copy_brain(&self.brains[0], self.seed, id)
    }

    /// Removes the rovers that pass a test, and returns how many there were.
    pub fn despawn(&mut self, should_go: impl FnMut(&Rover) -> bool) -> usize {
        let gone = self.swarm.remove(should_go);
        self.past = self.past.with(&gone);
        self.departed.extend_from_slice(&gone);
        gone.len()
    }

    /// Carries out the events of this step, and adds any waiting rovers that fit.
    pub(crate) fn apply_events(&mut self) {
        let (simulator, now) = (self.simulator.clone(), self.steps());
        let first = simulator.events.partition_point(|event| event.step < now);
        for event in simulator.events[first..].iter().take_while(|event| event.step == now) {
            let is_meant = |it: &&Rover| {
                usize::from(it.group) == event.group && event.role.is_none_or(|role| role == it.role)
            };
            let mut ids: Vec<u32> = self.rovers().iter().filter(is_meant).map(|rover| rover.id).collect();
            self.stream.shuffle(&mut ids);
            ids.truncate(event.remove);
            ids.sort_unstable();
            self.despawn(|rover| ids.binary_search(&rover.id).is_ok());
            self.queue(event.group, event.add);
        }
        self.spawn_waiting();
    }

    /// What a group's brain calls each role.
    pub(crate) fn roles(&self, group: usize) -> &[&str] {
        self.brains[group][0].0.roles()
    }

    /// One of the task's own layers.
    pub(crate) fn layer(&self, name: &str) -> &Layer {
        &self.layers()[self.simulator.layer(name)]
    }

    pub(crate) fn gene_pool(&self) -> Arc<GenePool> {
        self.gene_pool.clone().expect("a study gives an ecology a gene pool")
    }

    /// The population's rovers.
    pub fn own(&self) -> impl Iterator<Item = &Rover> + Clone {
        self.rovers().iter().filter(|rover| rover.group == 0)
    }

    /// The seconds that have passed.
    pub fn seconds(&self) -> f64 {
        self.simulator.clock.seconds_of(self.steps())
    }

    /// The share of the trial for which the population's rovers have been there, from when each came.
    pub(crate) fn survival(&self) -> f64 {
        self.past.with(self.rovers()).steps / self.possible_steps.max(1.0)
    }
}

/// `observe` and `act` take a rover's id. A rover that is told to act has no brain from then on.
impl Scene for SwarmScene {
    type Recorder = SwarmRecorder;

    const MEASURES: &'static [Measure] = &MEASURES;
    const RUNS_BRAINS: bool = true;

    fn observe(&self, id: usize, sensors: &mut [f32]) {
        match u32::try_from(id).ok().and_then(|id| self.slot(id)) {
            Some(slot) => self.sense(slot, sensors),
            None => sensors.fill(0.0),
        }
    }

    fn act(&mut self, id: usize, effectors: &[f32]) {
        if let Some(slot) = u32::try_from(id).ok().and_then(|id| self.slot(id)) {
            self.swarm.set_controller(slot, RoverBrain(Box::new(ConstantBrain(effectors.to_vec()))));
        }
    }

    fn step(&mut self) -> Result<(), Vec<Outcome>> {
        if self.is_obstructed {
            return Err(vec![Outcome::Failed(Failure::Obstructed)]);
        }
        self.swarm.step();
        Ok(())
    }

    fn measure(&self, _: usize) -> Vec<f64> {
        let all = self.past.with(self.rovers());
        vec![all.rovers - self.past.rovers, all.travel / all.rovers.max(1.0), all.bumps / all.steps.max(1.0)]
    }

    fn add_telemetry(&self, telemetry: &mut Telemetry) {
        let own = self.rovers().iter().enumerate().filter(|it| it.1.group == 0 && self.steps() > 0);
        own.for_each(|(slot, _)| telemetry.add_decision(self.commands(slot)));
    }

    /// Each rover has a row.
    fn trace(&self, step: &mut TraceStep) {
        if step.is_first {
            let columns = ["time", "rover", "group", "x", "y", "heading", "role", "energy", "load"];
            (step.write)(&columns.map(String::from));
        }
        let (time, mut rovers) = (self.seconds(), Vec::from_iter(self.rovers()));
        rovers.sort_unstable_by_key(|rover| rover.id);
        for Rover { id, group, pose, role, gauges, .. } in rovers {
            let ([x, y], energy) = (pose.position.as_vec2().to_array(), gauges.energy as f32);
            let cells: [&dyn ToString; _] =
                [&time, id, group, &x, &y, &pose.heading(), role, &energy, &gauges.load];
            (step.write)(&cells.map(ToString::to_string));
        }
    }
}

fn copy_brain(brains: &[RoverBrain], seed: Seed, id: u32) -> RoverBrain {
    start_brain(brains[id as usize % brains.len()].0.duplicate(), seed, id)
}

fn start_brain(mut brain: Box<dyn Brain>, seed: Seed, id: u32) -> RoverBrain {
    brain.begin(seed.name("brain").number(id.into()).stream());
    RoverBrain(brain)
}
