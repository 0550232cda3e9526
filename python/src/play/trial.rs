//! A trial that goes on one decision at a time. It uses the loop that scores robots, with some brains taken out.

use base::{Outcome, Seed};
use brain::Ports;
use environment::{
    Abort, Controllers, Environment, Episode, FEWEST_LANES, LANES, Lockstep, PreparedRobot, TrialResult,
};
use numpy::ndarray::{Array2, ArrayView2};
use pyo3::prelude::*;
use rayon::prelude::*;
use replay::review;
use swarm::SwarmScene;

use crate::errors::{raised, refusal};
use crate::robot;
use crate::robot::{Origin, Robot};

/// The fewest rovers whose sensors one thread reads.
const BATCH: usize = 512;
/// What a failed trial scores if the world has no worst score. It ends up in a reward, so it is large and yet learnable.
const FAILURE_PENALTY: f64 = -1000.0;

/// The score of a trial that is compared with no other, unless it was void.
pub(super) fn score(world: &Environment, result: &TrialResult) -> Option<f64> {
    match result.outcome {
        Outcome::Scored(score) => Some(score),
        Outcome::Failed(_) => Some(world.info.fitness.worst.unwrap_or(FAILURE_PENALTY)),
        Outcome::Void => None,
    }
}

pub(super) struct Trial {
    origin: Origin,
    names: Vec<String>,
    /// For each robot: how many sensors it has, and how many effectors.
    ports: Vec<Ports>,
    pub episode: Box<dyn Episode>,
    robots: Vec<PreparedRobot>,
    controllers: Controllers,
    /// What steps this trial with those that follow it in a vector of environments.
    lockstep: Lockstep,
    /// Each robot's result, once the trial has ended.
    pub results: Option<Vec<TrialResult>>,
    /// For each robot: the sum of its rewards.
    earned: Vec<f64>,
}

impl Trial {
    /// Starts a trial in the first robot's world. The first `driven` robots lose their brains, and a rover loses its
    /// brain when it is first told to act.
    pub(super) fn begin(
        robots: &[&Robot],
        driven: usize,
        (seed, number): (u32, usize),
        is_recorded: bool,
    ) -> PyResult<Self> {
        let world = robots[0].origin.world();
        robot::check_room(world, robots.len())?;
        let mut prepared: Vec<PreparedRobot> =
            robots.iter().map(|it| it.prepare(world)).collect::<PyResult<_>>()?;
        if !robots[0].is_swarm() {
            prepared.iter_mut().take(driven).for_each(|it| *it = it.with_brain(None));
        }
        let owned = prepared;
        let (prepared, trials) = (Vec::from_iter(&owned), world.trials(Seed::new(seed.into())));
        let unknown = || refusal(format!("an evaluation in this world has only {} trials", trials.len()));
        let mut episode = world.episode(&prepared, *trials.get(number).ok_or_else(unknown)?);

        let name = |(seat, robot): (usize, &&Robot)| {
            let is_unique = robots.iter().filter(|it| it.name() == robot.name()).count() == 1;
            if is_unique { robot.name().to_owned() } else { format!("{}-{}", robot.name(), seat + 1) }
        };
        let names: Vec<String> = robots.iter().enumerate().map(name).collect();
        if is_recorded {
            episode.start_recording(&Vec::from_iter(names.iter().map(String::as_str)), episode.clock());
        }
        Ok(Self {
            origin: robots[0].origin.clone(),
            ports: prepared.iter().map(|it| it.body.ports()).collect(),
            controllers: Controllers::new(&*episode, &prepared),
            lockstep: Lockstep::default(),
            earned: vec![0.0; robots.len()],
            robots: owned,
            results: None,
            names,
            episode,
        })
    }

    pub(super) fn world(&self) -> &Environment {
        self.origin.world()
    }

    fn swarm(&self) -> Option<&SwarmScene> {
        self.episode.scene().downcast_ref()
    }

    pub(super) fn seconds(&self) -> f64 {
        self.episode.clock().seconds_of(self.episode.steps())
    }

    /// The ids of the population's rovers, in order.
    pub(super) fn rovers(&self) -> Vec<usize> {
        let mut ids = Vec::from_iter(self.swarm().iter().flat_map(|it| it.own()).map(|it| it.id as usize));
        ids.sort_unstable();
        ids
    }

    /// The ports of some robots that are alike, which are given by seat or, in a swarm, by id.
    fn ports(&self, robots: &[usize]) -> Ports {
        self.ports[robots.first().filter(|_| self.swarm().is_none()).map_or(0, |&seat| seat)]
    }

    /// The sensor readings of some robots, with a row for each.
    pub(super) fn observe(&self, robots: &[usize]) -> Array2<f32> {
        let width = self.ports(robots).sensors;
        let mut readings = vec![0.0; robots.len() * width];
        if let Some(scene) = self.swarm() {
            let rows = readings.par_chunks_mut(width.max(1)).zip(robots).with_min_len(BATCH);
            rows.for_each(|(row, &id)| scene.slot(id as u32).map_or((), |slot| scene.sense(slot, row)));
        } else {
            readings
                .chunks_mut(width.max(1))
                .zip(robots)
                .for_each(|(row, &it)| self.episode.observe(it, row));
        }
        Array2::from_shape_vec((robots.len(), width), readings).expect("each has a row")
    }

    /// Sets the effectors of some robots. Each robot's row must have a finite number for each effector.
    pub(super) fn act(&mut self, robots: &[usize], commands: ArrayView2<f32>) {
        let shape = (robots.len(), self.ports(robots).effectors);
        assert_eq!(commands.dim(), shape, "the package checks the commands");
        robots.iter().zip(commands.rows()).for_each(|(&robot, row)| self.episode.act(robot, &row.to_vec()));
    }

    /// Takes each of up to [`LANES`] trials to its next decision, or to its end.
    pub(super) fn advance(trials: &mut [&mut Self]) -> PyResult<()> {
        if trials.iter().any(|trial| trial.results.is_some()) {
            return Err(refusal("this trial has ended; reset it"));
        }
        let (mut lockstep, mut outcome) = (std::mem::take(&mut trials[0].lockstep), Ok(()));
        let mut rest = trials.iter_mut();
        let mut lanes: [_; LANES] = std::array::from_fn(|_| rest.next());
        while lanes.iter().any(Option::is_some) {
            lanes.iter_mut().flatten().for_each(|it| it.decide());
            if lanes.iter().flatten().count() >= FEWEST_LANES {
                lockstep.advance(lanes.each_mut().map(|lane| lane.as_mut().map(|it| &mut *it.episode)));
            }
            // The other trials go on to their next decisions, even if one fails.
            for lane in &mut lanes {
                let stepped = lane.as_mut().map_or(Ok(()), |it| it.step());
                lane.take_if(|it| stepped.is_err() || it.awaits_decision());
                outcome = outcome.and(stepped);
            }
        }
        trials[0].lockstep = lockstep;
        outcome.map_err(raised)
    }

    fn decide(&mut self) {
        self.controllers.decide(&mut *self.episode, &mut ());
    }

    fn step(&mut self) -> Result<(), Abort> {
        let ending = self.episode.step();
        self.robots.iter().try_for_each(|robot| robot.check_brain())?;
        self.results = ending?;
        Ok(())
    }

    fn awaits_decision(&self) -> bool {
        self.results.is_some() || self.episode.steps().is_multiple_of(self.episode.clock().control)
    }

    /// What each robot's score has gained since the last call. In the end, a robot's rewards add up to its score.
    pub(super) fn rewards(&mut self) -> Vec<f64> {
        let reward = |robot: usize| {
            let score = match &self.results {
                Some(results) => {
                    // To fail never pays, however low its score has sunk.
                    let most = if results[robot].has_failed() { self.earned[robot] } else { f64::INFINITY };
                    score(self.origin.world(), &results[robot]).map(|score| score.min(most))
                }
                None => self.episode.score_so_far(robot),
            };
            score.map_or(0.0, |score| score - std::mem::replace(&mut self.earned[robot], score))
        };
        (0..self.names.len()).map(reward).collect()
    }

    /// Once the trial has ended: whether it ended for no other reason than that its time was up.
    pub(super) fn ending(&self) -> Option<bool> {
        let is_whole = |it: &TrialResult| !it.has_failed() && !it.measures.is_empty();
        let is_late = self.episode.steps() >= self.episode.clock().steps;
        self.results.as_ref().map(|all| is_late && all.iter().all(is_whole))
    }

    /// A log of one frame, which shows the present state.
    pub(super) fn snapshot(&self) -> review::Log {
        let names = Vec::from_iter(self.names.iter().map(String::as_str));
        let mut recording = self.episode.snapshot(&names, None, "");
        // A simulation that has diverged gives no pose for what moves.
        recording.objects.retain(|object| !object.poses.is_empty());
        review::Log::from(&recording)
    }

    /// The log of what has been recorded so far.
    pub(super) fn log(&self) -> Option<String> {
        let mut recording = self.episode.duplicate().finish_recording(&self.names.join(" against "))?;
        for (contestant, result) in recording.contestants.iter_mut().zip(self.results.iter().flatten()) {
            contestant.score = score(self.world(), result);
            contestant.measures = self.world().named_measures(&result.measures);
        }
        Some(review::write(&recording))
    }
}
