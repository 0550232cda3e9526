//! All that the trials of a world of rigid bodies share.

use std::sync::Arc;

use base::{Digest, Failure, Invalid, Seed, word_for};
use body::Morphology;
use environment::{
    AuditHints, Clock, Curriculum, EnvironmentInfo, Probe, RobotRef, Simulator, Stage, TIMESTEPS, Trial,
    Variant,
};
use physics::Vec3A;
use serde_json::{Value, json};

use crate::goal::{Goal, STYLE};
use crate::layout::Layout;
use crate::settings::RigidSettings;
use crate::settle::Settler;
use crate::stop_rule::StopRule;
use crate::tasks::{OPPONENT, Setup, TARGET};
use crate::terms::SceneTerms;
use crate::{RigidScene, methods, settle};

const EARLY_STOP: Probe = Probe::Rule { flag: "stopping", loophole: "being stopped early" };

/// The most landmarks that a body may have.
const MOST_LANDMARKS: usize = 16;
/// The kinds of body that a user has built to a certain mass and power, which a contest therefore leaves alone.
const OWN_BUILD: [&str; 5] = ["file", "figure", "arm", "lamp", "humanoid"];
/// A default search has an island for this many robots, up to a limit.
const ISLAND_SIZE: u32 = 20;
const MOST_ISLANDS: u32 = 8;
/// The divisors of the time step that an audit tries, and their names.
const FINER_STEPS: [(u32, &str); 3] =
    [(2, "half the time step"), (5, "a fifth of the time step"), (10, "a tenth of the time step")];
const ADVICE: [(&str, &str); 2] = [
    (
        "obstructed",
        "robots did not fit where they start; give them room, by moving objects or opponents further away",
    ),
    ("restless", "robots did not come to rest; world.settle = false skips that"),
];

/// The simulator of articulated rigid bodies, with one world's ground, objects and starts.
pub struct RigidSimulator {
    pub(crate) setup: Arc<dyn Setup>,
    pub(crate) settings: RigidSettings,
    clock: Clock,
    pub(crate) layout: Arc<Layout>,
    /// What the study's formulas ask of the scene.
    pub(crate) terms: Arc<SceneTerms>,
    /// The goals of `reach`, `hop` or `chain`. Other worlds have none.
    pub(crate) goals: Vec<Goal>,
    pub(crate) stop_rule: Option<StopRule>,
    /// Each robot's score in a drawn bout, if the formula has such a score.
    pub(crate) draw: Option<f64>,
    settler: Settler,
}

impl RigidSimulator {
    /// Checks the settings, and completes the facts about the world.
    pub(crate) fn new(
        setup: Arc<dyn Setup>,
        settings: RigidSettings,
        layout: Arc<Layout>,
        terms: Arc<SceneTerms>,
        info: &mut EnvironmentInfo,
    ) -> Result<Self, Invalid> {
        let mut clock = settings.timing.clock()?;
        let goals = setup.goals(clock);
        if !goals.is_empty() {
            if settings.timestep_variation > 0.0 {
                let message = "a motion is played at one step; leave this at 0";
                return Err(Invalid::at("timestep_variation", message));
            }
            let counts_style = info.score_depends_on(|measure| measure.name == STYLE);
            goals.iter().try_for_each(|goal| goal.check(counts_style).map_err(|fault| goal.locate(fault)))?;
            clock = clock.lasting(goals.iter().map(|goal| goal.steps).sum())?;
        }
        let stop_rule =
            settings.stop_if.as_ref().map(|text| StopRule::parse(text, &info.measure_names())).transpose()?;
        let (draw, settler) = (info.fitness.draw, Settler::new());
        let simulator = Self { setup, settings, clock, layout, terms, goals, stop_rule, draw, settler };
        simulator.describe(info);
        Ok(simulator)
    }

    fn describe(&self, info: &mut EnvironmentInfo) {
        let Self { settings, goals, .. } = self;
        let (competition, targets) =
            (self.setup.competition(), goals.iter().map(|goal| goal.settings.targets.len()).max());
        (info.clock, info.starts) = (self.clock, settings.scoring.starts * targets.unwrap_or(1) as u32);
        (info.robots, info.swaps_sides) = (competition.robots, competition.swap_sides);
        let stage = |goal: &Goal| Stage {
            name: word_for(goal.kind),
            decisions: goal.steps / self.clock.control,
            generation: goal.generation,
        };
        info.curriculum = Curriculum {
            warm_up: competition.warm_up,
            stages: goals.iter().filter(|_| goals.len() > 1).map(stage).collect(),
            phased_until: goals.iter().filter_map(Goal::phased_until).max(),
        };
        let points = settings.scenery.points().map(|(name, _)| name);
        let props = self.layout.props.iter().map(|prop| prop.name.as_str()).filter(|&name| name != TARGET);
        info.landmarks =
            self.task_landmarks().into_iter().chain(points).chain(props).map(String::from).collect();

        info.observations = self.setup.observations().to_vec();

        let stop_if =
            settings.stop_if.as_ref().filter(|_| info.score_depends_on(|measure| measure.grows_with_time));
        let style = format!("{:?}", Vec::from_iter(goals.iter().map(|goal| goal.settings.style.weights())));
        let rule = stop_if.map(|rule| rule.replace(' ', "")).unwrap_or_default();
        let task = format!("{:?}", self.setup.is_program().then_some(&settings.scoring.python));
        info.scale = vec![
            (task, "different Python tasks"),
            (style, "different style points"),
            (rule, "different rules for stopping a trial"),
        ];
        (info.may_end_early, info.methods, info.advice) = (
            self.stop_rule.is_some() || self.setup.is_program(),
            methods::sentences(settings, goals),
            &ADVICE,
        );
        info.audit = AuditHints {
            has_mechanics: true,
            needs_nudge: true,
            limits: &[],
            is_sloping: self.layout.ground.tilt().is_some(),
            is_one_pose: matches!(&goals[..], [goal] if goal.is_one_pose()),
        };
    }

    /// The landmarks that the task itself has.
    fn task_landmarks(&self) -> Vec<&'static str> {
        let has_target = self.setup.has_prize() || !self.goals.is_empty() || self.setup.has_target_point();
        let landmarks = [(TARGET, has_target), (OPPONENT, self.setup.competition().robots > 1)];
        landmarks.into_iter().filter_map(|(name, is_there)| is_there.then_some(name)).collect()
    }

    /// What direction sensors point at, unless a study says otherwise.
    fn default_landmarks(&self) -> Vec<&str> {
        if !self.setup.is_defined_by_study() {
            return self.task_landmarks();
        }
        let movable = self.layout.props.iter().filter(|it| it.body.can_move()).map(|it| it.name.as_str());
        movable.chain(self.settings.scenery.points().map(|it| it.0)).take(MOST_LANDMARKS).collect()
    }

    /// Whether this kind of body evolves its shape, in a world that gives it nothing to steer towards.
    fn evolves_without_target(&self, body: &str) -> bool {
        body == "graph" && self.default_landmarks().is_empty()
    }

    pub(crate) fn target(&self, trial: Trial) -> Option<Vec3A> {
        let mut stream = Seed::new(trial.seed.into()).name(TARGET).stream();
        let share =
            (f64::from(trial.start) + f64::from(stream.unit())) / f64::from(self.settings.scoring.starts);
        self.setup.target(share, &mut stream).map(|place| place + Vec3A::Z * self.layout.ground.height(place))
    }

    /// The goals that evolution has reached by a trial's generation.
    pub(crate) fn goals_in(&self, trial: Trial) -> &[Goal] {
        let has_begun = |goal: &Goal| trial.generation.is_none_or(|it| goal.generation <= it.max(1));
        &self.goals[..self.goals.partition_point(has_begun)]
    }

    /// How far the robot on one side starts from its usual heading, in radians.
    pub(crate) fn heading_offset(&self, trial: Trial, side: usize) -> f32 {
        let warm_up = self.setup.competition().warm_up_heading_degrees.filter(|_| trial.is_warm_up);
        let spread = warm_up.unwrap_or(self.settings.heading_degrees).to_radians() as f32;
        Seed::new(trial.seed.into()).number(side as u64).stream().between(-spread, spread)
    }

    /// The settings with exactly this many time steps in each decision.
    fn with_steps(&self, steps: u32) -> RigidSettings {
        let (mut settings, clock) = (self.settings.clone(), self.clock);
        let timestep = clock.timestep * f64::from(clock.control) / f64::from(steps);
        let record = (f64::from(clock.record) * clock.timestep / timestep).ceil();
        (settings.timing.timestep, settings.timing.record_interval) = (timestep, record * timestep);
        RigidSettings { timestep_variation: 0.0, ..settings }
    }
}

impl Simulator for RigidSimulator {
    type Body = Morphology;
    type Scene = RigidScene;

    const BODIES: &'static str = "a body of rigid parts, such as \"graph\" or \"quadruped\"";

    fn reset(self: &Arc<Self>, robots: &[RobotRef<Morphology>], trial: Trial, clock: Clock) -> RigidScene {
        RigidScene::new(self.clone(), robots, trial, clock)
    }

    fn prepare(&self, body: &mut Arc<Morphology>) -> Result<(), Failure> {
        if body.is_anchored() {
            return Ok(());
        }
        let rest = if self.settings.settle && !body.holds_pose {
            self.settler.at_rest(body, &self.settings.scenery)?
        } else {
            settle::as_built(body)
        };
        Arc::make_mut(body).start = Some(rest.posture);
        if rest.is_still { Ok(()) } else { Err(Failure::Restless) }
    }

    fn prepares_like(&self, other: &Self) -> bool {
        self.settings.settle == other.settings.settle
            && self.settings.scenery.settles_like(&other.settings.scenery)
    }

    fn batch_key(&self, body: &Morphology) -> Option<u64> {
        self.batch_key_with(body).map(|key| key.0)
    }

    fn check_body(&self, body: &Morphology) -> Result<(), Invalid> {
        self.terms.check_body(body)?;
        self.goals.iter().try_for_each(|goal| goal.check_body(body).map_err(|fault| goal.locate(fault)))
    }

    fn clock(&self, trial: Trial, usual: Clock) -> Clock {
        let unplayed = &self.goals[self.goals_in(trial).len()..];
        let steps = usual.steps - unplayed.iter().map(|goal| goal.steps).sum::<u32>();
        let mut stream = Seed::new(trial.seed.into()).name("timestep").stream();
        Clock { steps, ..usual }.varied(self.settings.timestep_variation, &mut stream)
    }

    fn trial_digest(&self, trial: Trial) -> Digest {
        let RigidSettings { sensor_noise, motor_noise, motor_variation, .. } = self.settings;
        let is_random = sensor_noise + motor_noise + motor_variation > 0.0 || self.setup.is_program();
        let noise = is_random.then_some(trial.seed);
        let headings =
            Vec::from_iter((0..self.setup.competition().robots).map(|side| self.heading_offset(trial, side)));
        let goals =
            Vec::from_iter(self.goals_in(trial).iter().map(|it| (it.target(trial), it.phase(trial, true))));
        let steps = self.clock(trial, self.clock).control;
        Digest::of(format_args!("{:?}", (self.target(trial), goals, headings, noise, steps)))
    }

    /// With nothing to steer for, whatever rolls would win with little need of a brain. In a designed body, circuits start
    /// at random, so they must be free to be rewired.
    fn robot_defaults(&self, body: &str, brain: &str) -> [Value; 2] {
        let landmarks = self.default_landmarks();
        let mut for_body = match body {
            _ if self.evolves_without_target(body) => {
                json!({ "landmarks": landmarks, "shapes": ["box"], "wheels": false })
            }
            "graph" => json!({ "landmarks": landmarks, "wheels": true }),
            _ => json!({ "landmarks": landmarks }),
        };
        for_body["observations"] = self.setup.observations().into();
        if self.setup.competition().robots > 1 && !OWN_BUILD.contains(&body) {
            for_body["budget"] = true.into();
        }
        let for_brain = match brain {
            "neural-graph" if body != "graph" => json!({ "mutation": "sims" }),
            "cpg" if landmarks.is_empty() => json!({ "steering": "none" }),
            _ => Value::Null,
        };
        [for_body, for_brain]
    }

    /// A gait's score varies little, so survivors would hold a run to its first good body.
    fn default_search(&self, body: &str, size: u32) -> Option<Value> {
        let islands = (size / ISLAND_SIZE).clamp(1, MOST_ISLANDS);
        self.evolves_without_target(body).then(|| json!({ "kind": "tournament", "islands": islands }))
    }

    /// Three finer time steps; a quarter fewer steps per decision, unless that is too coarse; and trials of full length.
    fn variants(&self, info: &EnvironmentInfo) -> Vec<Variant<(Self, EnvironmentInfo)>> {
        let (clock, coarser) = (self.clock, self.clock.control * 3 / 4);
        let is_allowed = f64::from(clock.control) * clock.timestep <= f64::from(coarser) * TIMESTEPS[1];
        let steps = FINER_STEPS.map(|(divisor, name)| (clock.control * divisor, name)).into_iter();
        let steps = steps.chain(is_allowed.then_some((coarser, "a coarser time step")));
        let unstopped =
            self.stop_rule.as_ref().map(|_| RigidSettings { stop_if: None, ..self.settings.clone() });
        let variant = |(name, probe, settings)| {
            let mut info = info.clone();
            let simulator =
                Self::new(self.setup.clone(), settings, self.layout.clone(), self.terms.clone(), &mut info)
                    .expect("both periods are whole numbers of such steps");
            Variant { name, probe, world: (simulator, info) }
        };
        steps
            .map(|(steps, name)| (name, Probe::TimeStep, self.with_steps(steps)))
            .chain(unstopped.map(|settings| ("full length", EARLY_STOP, settings)))
            .map(variant)
            .collect()
    }
}
