//! A simulator and a task, joined and with their types hidden.

use std::any::{Any, TypeId};
use std::sync::Arc;

use base::{Abort, Digest, Failure, Invalid, Seed};
use brain::Brain;
use replay::Recording;
use serde_json::{Map, Value};

use crate::episode::TaskEpisode;
use crate::robot::downcast;
use crate::{
    Body, Clock, Cuts, Drawn, EnvironmentInfo, Episode, Interrupt, PreparedRobot, Robot, RobotEncoding,
    RobotRef, Scene, SceneTask, Simulator, Trial, TrialResult, Variant, Varying, rollout,
};

const CHECKED: &str = "a study checks that its bodies are its simulator's";

/// What a study's `[world]` table describes. Evolution, studies and reports see nothing else of a simulator or a task.
#[derive(Clone)]
pub struct Environment {
    /// The facts about the world.
    pub info: Arc<EnvironmentInfo>,
    parts: Arc<dyn DynParts>,
    /// The world of each trial, if settings vary. This world then has typical settings, and is never played itself.
    varying: Option<Varying<Self>>,
}

impl Environment {
    /// Sets a task in a simulator.
    pub fn new<S: Simulator>(
        simulator: S,
        task: Arc<impl SceneTask<S::Scene>>,
        info: EnvironmentInfo,
    ) -> Self {
        Parts { simulator: Arc::new(simulator), task }.with_info(info)
    }

    /// A world whose trials are each played in another of its kind, which has the same measures.
    pub fn varied(self, worlds: Varying<Self>) -> Self {
        Self { varying: Some(worlds), ..self }
    }

    /// The simulator as its own type, if it is an `S`. It is for that simulator's bodies and commands.
    pub fn simulator<S: Simulator>(&self) -> Option<&S> {
        self.parts.simulator().downcast_ref()
    }

    /// Refuses robots whose type of body is another simulator's. The error is words to follow "this world needs".
    pub fn accepts(&self, encoding: &RobotEncoding) -> Result<(), &'static str> {
        let (body_type, bodies) = self.parts.bodies();
        if encoding.body_type == body_type { Ok(()) } else { Err(bodies) }
    }

    /// Refuses a robot whose body lacks something which the world's settings name.
    pub fn check_body(&self, robot: &Robot) -> Result<(), Invalid> {
        self.parts.check_body(robot)
    }

    /// A number that is equal for robots whose trials are [faster together](crate::rollout_all), if this robot's are.
    pub fn batch_key(&self, robot: &Robot) -> Option<u64> {
        self.parts.batch_key(robot)
    }

    /// The defaults that this world gives to the `body` and `brain` tables of these kinds.
    pub fn robot_defaults(&self, body: &str, brain: &str) -> [Value; 2] {
        self.parts.robot_defaults(body, brain)
    }

    /// The `search` table of a population that names none, if this world has one for that size and kind of body.
    pub fn default_search(&self, body: &str, size: u32) -> Option<Value> {
        self.parts.default_search(body, size)
    }

    /// The changed worlds in which an audit plays a champion.
    pub fn variants(&self) -> Vec<Variant<Self>> {
        let mut variants = self.parts.variants(&self.info);
        for Variant { name, world, .. } in &mut variants {
            let (Some(worlds), name) = (self.varying.clone(), *name) else { break };
            world.varying = Some(Arc::new(move |trial| {
                let Drawn { value, digest } = worlds(trial)?;
                let variant = value.variants().into_iter().find(|it| it.name == name);
                Ok(Drawn { value: variant.map_or(value, |it| Arc::new(it.world)), digest })
            }));
        }
        variants
    }

    /// Whether robots meet each other, at least once any warm-up is over.
    pub fn is_contest(&self) -> bool {
        self.info.robots > 1
    }

    /// Whether robots meet an opponent in this generation.
    pub fn has_opponent(&self, generation: u32) -> bool {
        self.is_contest() && generation > self.info.curriculum.warm_up
    }

    /// A robot's value of each measure, by name.
    pub fn named_measures(&self, values: &[f64]) -> Map<String, Value> {
        self.info
            .measures
            .iter()
            .zip(values)
            .map(|(measure, &value)| (measure.name.clone(), value.into()))
            .collect()
    }

    /// The trials of one evaluation, at the end of the curriculum.
    pub fn trials(&self, seed: Seed) -> Vec<Trial> {
        let sides: &[bool] = if self.info.swaps_sides { &[false, true] } else { &[false] };
        let of_start = |start: u32| {
            let seed = seed.number(start.into()).stream().bits();
            sides.iter().map(move |&swapped| Trial { seed, start, swapped, ..Trial::default() })
        };
        (0..self.info.starts).flat_map(of_start).collect()
    }

    /// How many trials one evaluation has against each opponent.
    pub fn trial_count(&self) -> usize {
        self.info.starts as usize * (1 + usize::from(self.info.swaps_sides))
    }

    /// Makes a robot ready for any number of trials.
    pub fn prepare(&self, robot: Robot) -> Result<PreparedRobot, Failure> {
        let (robot, verdict) = self.parts.prepare(robot);
        verdict.map(|()| robot)
    }

    /// Makes a robot ready for trials, even if it never comes to rest. An earlier engine may have let it start.
    pub fn prepare_even_if_restless(&self, robot: Robot) -> Result<PreparedRobot, Failure> {
        match self.parts.prepare(robot) {
            (robot, Ok(()) | Err(Failure::Restless)) => Ok(robot),
            (_, Err(failure)) => Err(failure),
        }
    }

    /// The start of a trial, for one robot or as many as the world has room for.
    pub fn episode(&self, robots: &[&PreparedRobot], trial: Trial) -> Box<dyn Episode> {
        assert!(
            (1..=self.info.robots).contains(&robots.len()),
            "this world has no room for {} robots",
            robots.len()
        );
        self.drawn_episode(robots, trial).unwrap_or_else(|error| {
            let entrants = Vec::from_iter(robots.iter().map(|robot| Entrant::of(robot)));
            self.parts.episode(&self.info, entrants, trial, Some(error))
        })
    }

    fn drawn_episode(&self, robots: &[&PreparedRobot], trial: Trial) -> Result<Box<dyn Episode>, Abort> {
        let drawn = self.varying.as_ref().map(|worlds| worlds(trial)).transpose()?;
        let world = drawn.as_ref().map_or(self, |it| &it.value);
        let is_prepared = drawn.is_none() || world.parts.prepares_like(self.parts.simulator());
        let entrants = robots.iter().map(|robot| world.entrant(robot, trial, is_prepared));
        Ok(world.parts.episode(&world.info, entrants.collect::<Result<_, _>>()?, trial, None))
    }

    /// A robot as it is in one trial of this world. Unless it `is_prepared`, it was made ready for other settings.
    fn entrant<'a>(
        &self,
        robot: &'a PreparedRobot,
        trial: Trial,
        is_prepared: bool,
    ) -> Result<Entrant<'a>, Abort> {
        let mut entrant = Entrant::of(robot);
        if let Some((changes, genome)) = &robot.varying {
            let change = changes(trial)?.value;
            entrant.cuts = Cuts::named(&change.cut, &*robot.body);
            if let Some(encoding) = &change.encoding {
                let drawn = encoding.robot(genome).map_err(Failure::Rejected);
                let drawn = drawn.and_then(|it| self.prepare_even_if_restless(it));
                let refusal =
                    |why| Abort::new(format!("a robot cannot start with the body that was drawn: {why}"));
                return Ok(Entrant { body: drawn.map_err(refusal)?.0.body, ..entrant });
            }
        }
        if !is_prepared && let Ok(ready) = self.prepare_even_if_restless(robot.0.with_brain(None)) {
            entrant.body = ready.0.body;
        }
        Ok(entrant)
    }

    /// A digest of all in a trial that could affect these robots. Two trials with equal digests go the same way.
    pub fn trial_digest(&self, robots: &[&PreparedRobot], trial: Trial) -> Digest {
        let mut brains = robots.iter().filter_map(|robot| robot.brain.as_ref());
        let is_deterministic = brains.all(|brain| brain.is_deterministic());
        let drawn = self.varying.as_ref().and_then(|worlds| worlds(trial).ok());
        let world = drawn.as_ref().map_or(self, |it| &it.value).parts.trial_digest(trial, is_deterministic);
        let changes =
            robots.iter().filter_map(|robot| robot.varying.as_ref()?.0(trial).ok()).map(|it| it.digest);
        match Vec::from_iter(drawn.map(|it| it.digest).into_iter().chain(changes)) {
            draws if draws.is_empty() => world,
            draws => Digest::of(format_args!("{world:?} {draws:?}")),
        }
    }

    /// Plays a trial and records a replay, with the robots under these names.
    pub fn record(
        &self,
        robots: &[&PreparedRobot],
        trial: Trial,
        names: &[&str],
        title: &str,
    ) -> Result<(Vec<TrialResult>, Recording), Interrupt> {
        let play = |episode: &mut dyn Episode, clock: Clock| {
            episode.start_recording(names, clock);
            let results = rollout(episode, robots, &mut (), || false)?;
            Ok((results, episode.finish_recording(title).expect("the recording has been started")))
        };
        let mut episode = self.episode(robots, trial);
        let planned = episode.clock();
        let played = play(&mut *episode, planned)?;

        let (steps, frames) = (episode.steps(), planned.steps.div_ceil(planned.record));
        let fitted = Clock { steps, record: steps.div_ceil(frames), ..planned };
        if self.info.fits_frames_to_trial && steps != planned.steps && fitted.record != planned.record {
            // The trial ended early, and so got only a few of the frames. Now its length is known.
            return play(&mut *self.episode(robots, trial), fitted);
        }
        Ok(played)
    }
}

/// A robot as it enters one trial.
struct Entrant<'a> {
    body: Arc<dyn Body>,
    brain: Option<&'a dyn Brain>,
    cuts: Cuts,
}

impl<'a> Entrant<'a> {
    fn of(robot: &'a Robot) -> Self {
        Self { body: robot.body.clone(), brain: robot.brain.as_deref(), cuts: Cuts::default() }
    }
}

struct Parts<S, T> {
    simulator: Arc<S>,
    task: Arc<T>,
}

/// [`Parts`] with their types hidden.
trait DynParts: Send + Sync {
    fn simulator(&self) -> &dyn Any;
    fn bodies(&self) -> (TypeId, &'static str);
    fn check_body(&self, robot: &Robot) -> Result<(), Invalid>;
    fn batch_key(&self, robot: &Robot) -> Option<u64>;
    fn robot_defaults(&self, body: &str, brain: &str) -> [Value; 2];
    fn default_search(&self, body: &str, size: u32) -> Option<Value>;
    fn variants(&self, info: &EnvironmentInfo) -> Vec<Variant<Environment>>;
    fn prepare(&self, robot: Robot) -> (PreparedRobot, Result<(), Failure>);
    fn prepares_like(&self, simulator: &dyn Any) -> bool;
    /// With an `error`, the episode gives that at its first step.
    fn episode(
        &self,
        info: &Arc<EnvironmentInfo>,
        entrants: Vec<Entrant>,
        trial: Trial,
        error: Option<Abort>,
    ) -> Box<dyn Episode>;
    fn trial_digest(&self, trial: Trial, has_deterministic_brains: bool) -> Digest;
}

impl<S: Simulator, T: SceneTask<S::Scene>> Parts<S, T> {
    fn with_info(self, info: EnvironmentInfo) -> Environment {
        Environment { info: Arc::new(info), parts: Arc::new(self), varying: None }
    }
}

impl<S: Simulator, T: SceneTask<S::Scene>> DynParts for Parts<S, T> {
    fn simulator(&self) -> &dyn Any {
        &*self.simulator
    }

    fn bodies(&self) -> (TypeId, &'static str) {
        (TypeId::of::<S::Body>(), S::BODIES)
    }

    fn check_body(&self, robot: &Robot) -> Result<(), Invalid> {
        self.simulator.check_body(robot.body_as().expect(CHECKED))
    }

    fn batch_key(&self, robot: &Robot) -> Option<u64> {
        self.simulator.batch_key(robot.body_as().expect(CHECKED))
    }

    fn robot_defaults(&self, body: &str, brain: &str) -> [Value; 2] {
        self.simulator.robot_defaults(body, brain)
    }

    fn default_search(&self, body: &str, size: u32) -> Option<Value> {
        self.simulator.default_search(body, size)
    }

    fn variants(&self, info: &EnvironmentInfo) -> Vec<Variant<Environment>> {
        let with_task = |Variant { name, probe, world: (simulator, info) }| {
            let parts = Self { simulator: Arc::new(simulator), task: self.task.clone() };
            Variant { name, probe, world: parts.with_info(info) }
        };
        self.simulator.variants(info).into_iter().map(with_task).collect()
    }

    fn prepare(&self, Robot { body, brain, varying }: Robot) -> (PreparedRobot, Result<(), Failure>) {
        let mut body = downcast(body).expect(CHECKED);
        let verdict = self.simulator.prepare(&mut body);
        (PreparedRobot(Robot { body, brain, varying }), verdict)
    }

    fn prepares_like(&self, simulator: &dyn Any) -> bool {
        simulator.downcast_ref().is_some_and(|other| self.simulator.prepares_like(other))
    }

    fn episode(
        &self,
        info: &Arc<EnvironmentInfo>,
        entrants: Vec<Entrant>,
        trial: Trial,
        error: Option<Abort>,
    ) -> Box<dyn Episode> {
        // The episode makes the cuts, unless the brains run where it cannot.
        let cut_brain = |it: &Entrant| it.cuts.around(it.brain.filter(|_| S::Scene::RUNS_BRAINS)?);
        let cut_brains = Vec::from_iter(entrants.iter().map(cut_brain));
        let typed = entrants.iter().zip(&cut_brains).map(|(entrant, cut)| RobotRef {
            body: downcast(entrant.body.clone()).expect(CHECKED),
            brain: cut.as_deref().or(entrant.brain),
        });
        let clock = self.simulator.clock(trial, info.clock);
        let scene = self.simulator.reset(&Vec::from_iter(typed), trial, clock);
        let cuts = entrants.into_iter().map(|entrant| entrant.cuts).collect();
        Box::new(TaskEpisode::new(scene, self.task.clone(), info.clone(), cuts, trial, clock, error))
    }

    fn trial_digest(&self, trial: Trial, has_deterministic_brains: bool) -> Digest {
        let seed = (!has_deterministic_brains || !T::IS_DETERMINISTIC).then_some(trial.seed);
        Digest::of(format_args!("{:?}", (self.simulator.trial_digest(trial), trial.swapped, seed)))
    }
}
