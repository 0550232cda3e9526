//! A trial that goes on one decision at a time. It uses the loop that scores robots, with some brains taken out.

use base::Seed;
use brain::Ports;
use environment::{Environment, Play, PreparedRobot};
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

pub(super) struct Trial {
    origin: Origin,
    names: Vec<String>,
    /// For each robot: how many sensors it has, and how many effectors.
    ports: Vec<Ports>,
    pub play: Play,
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
        let (ports, trials) =
            (prepared.iter().map(|it| it.body.ports()).collect(), world.trials(Seed::new(seed.into())));
        let unknown = || refusal(format!("an evaluation in this world has only {} trials", trials.len()));
        let mut play = Play::new(world, prepared, *trials.get(number).ok_or_else(unknown)?);

        let name = |(seat, robot): (usize, &&Robot)| {
            let is_unique = robots.iter().filter(|it| it.name() == robot.name()).count() == 1;
            if is_unique { robot.name().to_owned() } else { format!("{}-{}", robot.name(), seat + 1) }
        };
        let names: Vec<String> = robots.iter().enumerate().map(name).collect();
        if is_recorded {
            let clock = play.episode.clock();
            play.episode.start_recording(&Vec::from_iter(names.iter().map(String::as_str)), clock);
        }
        Ok(Self { origin: robots[0].origin.clone(), names, ports, play })
    }

    pub(super) fn world(&self) -> &Environment {
        self.origin.world()
    }

    fn swarm(&self) -> Option<&SwarmScene> {
        self.play.episode.scene().downcast_ref()
    }

    pub(super) fn seconds(&self) -> f64 {
        self.play.episode.clock().seconds_of(self.play.episode.steps())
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
                .for_each(|(row, &it)| self.play.episode.observe(it, row));
        }
        Array2::from_shape_vec((robots.len(), width), readings).expect("each has a row")
    }

    /// Sets the effectors of some robots. Each robot's row must have a finite number for each effector.
    pub(super) fn act(&mut self, robots: &[usize], commands: ArrayView2<f32>) {
        let shape = (robots.len(), self.ports(robots).effectors);
        assert_eq!(commands.dim(), shape, "the package checks the commands");
        robots
            .iter()
            .zip(commands.rows())
            .for_each(|(&robot, row)| self.play.episode.act(robot, &row.to_vec()));
    }

    /// Takes each of up to [`LANES`](environment::LANES) trials to its next decision, or to its end.
    pub(super) fn advance(trials: &mut [&mut Self]) -> PyResult<()> {
        if trials.iter().any(|trial| trial.play.results().is_some()) {
            return Err(refusal("this trial has ended; reset it"));
        }
        Play::advance(&mut Vec::from_iter(trials.iter_mut().map(|it| &mut it.play))).map_err(raised)
    }

    /// What each robot's score has gained since the last call.
    pub(super) fn rewards(&mut self) -> Vec<f64> {
        (0..self.names.len()).map(|robot| self.play.reward(robot)).collect()
    }

    /// A log of one frame, which shows the present state.
    pub(super) fn snapshot(&self) -> review::Log {
        let names = Vec::from_iter(self.names.iter().map(String::as_str));
        let mut recording = self.play.episode.snapshot(&names, None, "");
        // A simulation that has diverged gives no pose for what moves.
        recording.objects.retain(|object| !object.poses.is_empty());
        review::Log::from(&recording)
    }

    /// The log of what has been recorded so far.
    pub(super) fn log(&self) -> Option<String> {
        let mut recording = self.play.episode.duplicate().finish_recording(&self.names.join(" against "))?;
        for (contestant, result) in
            recording.contestants.iter_mut().zip(self.play.results().into_iter().flatten())
        {
            contestant.score = self.play.score(result);
            contestant.measures = self.world().named_measures(&result.measures);
        }
        Some(review::write(&recording))
    }
}
