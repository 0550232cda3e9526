//! A trial that goes on one decision at a time. It is the loop that scores robots, with some brains taken out.

use base::{Outcome, Seed};
use numpy::ndarray::{Array2, ArrayView2};
use pyo3::prelude::*;
use rayon::prelude::*;
use replay::{Recording, review};
use world::{Entrant, Episode, Film, Pilots, Recorder, Standing, World};

use crate::errors::refusal;
use crate::robot::{self, Origin, Robot};

/// Threads sense for so many rovers at a time.
const BATCH: usize = 512;
/// What a failed trial scores if the world has no worst score. It ends up in a reward, so it is large and yet learnable.
const FAILURE_PENALTY: f64 = -1000.0;

/// The score of a trial that is compared with no other, unless it was void.
pub(super) fn score(world: &dyn World, standing: &Standing) -> Option<f64> {
    match standing.outcome {
        Outcome::Scored(score) => Some(score),
        Outcome::Failed(_) => Some(world.scoring().worst.unwrap_or(FAILURE_PENALTY)),
        Outcome::Void => None,
    }
}

pub(super) struct Trial {
    origin: Origin,
    names: Vec<String>,
    /// For each robot: how many sensors it has, and how many effectors.
    ports: Vec<[usize; 2]>,
    pub episode: Box<dyn Episode>,
    pilots: Pilots,
    film: Option<Film>,
    /// Once it has ended.
    pub standings: Option<Vec<Standing>>,
    /// For each robot: the sum of its rewards.
    earned: Vec<f64>,
}

impl Trial {
    /// In the world of the first robot. The first so many lose their brains; a rover does when it is first told to act.
    pub(super) fn begin(
        robots: &[&Robot],
        driven: usize,
        (seed, number): (u32, usize),
        is_filmed: bool,
    ) -> PyResult<Self> {
        let world = robots[0].origin.world();
        robot::check_room(world, robots.len())?;
        let mut entrants: Vec<Entrant> = robots.iter().map(|it| it.enter(world)).collect::<PyResult<_>>()?;
        entrants
            .iter_mut()
            .take(driven)
            .filter(|_| world.site().is_none())
            .for_each(|it| it.robot.brain = None);
        let (entrants, trials) = (Vec::from_iter(&entrants), world.trials(Seed::new(seed.into()), false));
        let unknown = || refusal(format!("an evaluation in this world has only {} trials", trials.len()));
        let episode = world.episode(&entrants, *trials.get(number).ok_or_else(unknown)?);

        let name = |(seat, robot): (usize, &&Robot)| match robots
            .iter()
            .filter(|it| it.name() == robot.name())
            .count()
        {
            1 => robot.name().to_owned(),
            _ => format!("{}-{}", robot.name(), seat + 1),
        };
        let names: Vec<String> = robots.iter().enumerate().map(name).collect();
        let mut film =
            is_filmed.then(|| Film::of(world, &*episode, &Vec::from_iter(names.iter().map(String::as_str))));
        let ports =
            |it: &&Entrant| [it.robot.chassis.sensor_names().len(), it.robot.chassis.effector_names().len()];
        Ok(Self {
            origin: robots[0].origin.clone(),
            ports: entrants.iter().map(ports).collect(),
            pilots: Pilots::of(&*episode, &entrants, lens(&mut film, &mut ())),
            earned: vec![0.0; robots.len()],
            standings: None,
            names,
            episode,
            film,
        })
    }

    pub(super) fn world(&self) -> &dyn World {
        self.origin.world()
    }

    pub(super) fn seconds(&self) -> f64 {
        world::Clock { steps: self.pilots.steps(), ..self.episode.clock() }.seconds()
    }

    /// The ids of the population's rovers, in order.
    pub(super) fn rovers(&self) -> Vec<usize> {
        let mut ids =
            Vec::from_iter(self.episode.crowd().iter().flat_map(|it| it.own()).map(|it| it.id as usize));
        ids.sort_unstable();
        ids
    }

    /// Those of some robots that are alike, by seat or by id.
    fn ports(&self, robots: &[usize]) -> [usize; 2] {
        self.ports[robots.first().filter(|_| self.episode.crowd().is_none()).map_or(0, |&seat| seat)]
    }

    /// A row for each.
    pub(super) fn observe(&self, robots: &[usize]) -> Array2<f32> {
        let width = self.ports(robots)[0];
        let mut readings = vec![0.0; robots.len() * width];
        match self.episode.crowd() {
            Some(crowd) => {
                let rows = readings.par_chunks_mut(width.max(1)).zip(robots).with_min_len(BATCH);
                rows.for_each(|(row, &id)| crowd.slot(id as u32).map_or((), |slot| crowd.sense(slot, row)));
            }
            None => readings
                .chunks_mut(width.max(1))
                .zip(robots)
                .for_each(|(row, &it)| self.episode.observe(it, row)),
        }
        Array2::from_shape_vec((robots.len(), width), readings).expect("each has a row")
    }

    /// Each row must have a finite number for each effector.
    pub(super) fn act(&mut self, robots: &[usize], commands: ArrayView2<f32>) {
        assert_eq!(commands.dim(), (robots.len(), self.ports(robots)[1]), "the package checks the commands");
        robots.iter().zip(commands.rows()).for_each(|(&robot, row)| self.episode.act(robot, &row.to_vec()));
    }

    /// Goes on to the next decision, or to the end.
    pub(super) fn advance(&mut self) -> PyResult<()> {
        if self.standings.is_some() {
            return Err(refusal("this trial has ended; reset it"));
        }
        let (control, Self { pilots, episode, film, .. }) = (self.episode.clock().control, &mut *self);
        self.standings = (0..control).find_map(|_| pilots.step(&mut **episode, lens(film, &mut ())));
        Ok(())
    }

    /// What each robot's score has gained since this was last asked. In the end they add up to its score.
    pub(super) fn rewards(&mut self) -> Vec<f64> {
        let reward = |robot: usize| {
            let score = match &self.standings {
                Some(standings) => {
                    // To fail never pays, however low its score has sunk.
                    let has_failed = matches!(standings[robot].outcome, Outcome::Failed(_));
                    let most = if has_failed { self.earned[robot] } else { f64::INFINITY };
                    score(self.origin.world(), &standings[robot]).map(|score| score.min(most))
                }
                None => self.episode.score_so_far(robot),
            };
            score.map_or(0.0, |score| score - std::mem::replace(&mut self.earned[robot], score))
        };
        (0..self.names.len()).map(reward).collect()
    }

    /// Whether it has ended, and whether that was for no other reason than its time.
    pub(super) fn ending(&self) -> Option<bool> {
        let is_whole = |it: &Standing| !matches!(it.outcome, Outcome::Failed(_)) && !it.measures.is_empty();
        let is_late = self.pilots.steps() >= self.episode.clock().steps;
        self.standings.as_ref().map(|all| is_late && all.iter().all(is_whole))
    }

    /// What has been filmed so far.
    pub(super) fn log(&self) -> Option<String> {
        let mut recording: Recording =
            self.film.clone()?.up_to(&*self.episode).finish(self.names.join(" against "));
        for (contestant, standing) in recording.contestants.iter_mut().zip(self.standings.iter().flatten()) {
            contestant.score = score(self.world(), standing);
            contestant.measures = study::named_measures(self.world(), &standing.measures);
        }
        Some(review::write(&recording))
    }
}

fn lens<'a>(film: &'a mut Option<Film>, blind: &'a mut ()) -> &'a mut dyn Recorder {
    match film {
        Some(film) => film,
        None => blind,
    }
}
