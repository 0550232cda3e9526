//! All that the trials of a world of rigid bodies share.

use std::sync::Arc;

use base::{Digest, Failure, Invalid, Seed, word_for};
use body::Morphology;
use environment::{
    AuditHints, Clock, Curriculum, EnvironmentInfo, Probe, RobotRef, Simulator, Stage, TIMESTEPS, Trial,
    Variant,
};
use physics::{Pose, Shape, Vec3A};
use serde_json::{Value, json};

use crate::goal::{Goal, STYLE};
use crate::ground::Ground;
use crate::scenery::Prop;
use crate::settings::RigidSettings;
use crate::settle::Settler;
use crate::stop_rule::StopRule;
use crate::tasks::{OPPONENT, Setup, TARGET};
use crate::{RigidScene, methods, settle};

/// The radius around each start that objects must leave clear, in metres.
const START_CLEARANCE: f32 = 0.3;
/// A default search has an island for this many robots, up to a limit.
const ISLAND_SIZE: u32 = 20;
const MOST_ISLANDS: u32 = 8;
/// The divisors of the time step that an audit tries, and their names.
const FINER_STEPS: [(u32, &str); 3] =
    [(2, "half the time step"), (5, "a fifth of the time step"), (10, "a tenth of the time step")];
const ADVICE: [(&str, &str); 2] = [
    ("obstructed", "robots did not fit where they start; give them room, as with world.start_distance"),
    ("restless", "robots did not come to rest; world.settle = false skips that"),
];

/// The simulator of articulated rigid bodies, with one world's ground, objects and starts.
pub struct RigidSimulator {
    pub(crate) setup: Arc<dyn Setup>,
    pub(crate) settings: RigidSettings,
    clock: Clock,
    pub(crate) ground: Ground,
    /// The passive objects. Any prize comes first.
    pub(crate) props: Vec<Prop>,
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
        info: &mut EnvironmentInfo,
    ) -> Result<Self, Invalid> {
        let (ground, props) = lay_out(&*setup, &settings)?;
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
        let simulator = Self { setup, settings, clock, ground, props, goals, stop_rule, draw, settler };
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
        let props = self.props.iter().map(|prop| prop.name.as_str()).filter(|&name| name != TARGET);
        info.landmarks =
            self.own_landmarks().into_iter().chain(points).chain(props).map(String::from).collect();

        let stop_if =
            settings.stop_if.as_ref().filter(|_| info.score_depends_on(|measure| measure.grows_with_time));
        let style = format!("{:?}", Vec::from_iter(goals.iter().map(|goal| goal.settings.style.weights())));
        let rule = stop_if.map(|rule| rule.replace(' ', "")).unwrap_or_default();
        info.scale = vec![(style, "different style points"), (rule, "different rules for stopping a trial")];
        (info.may_end_early, info.methods, info.advice) =
            (self.stop_rule.is_some(), methods::sentences(settings, goals), &ADVICE);
        info.audit = AuditHints {
            has_mechanics: true,
            is_sloping: self.ground.tilt().is_some(),
            is_one_pose: matches!(&goals[..], [goal] if goal.is_one_pose()),
        };
    }

    /// The landmarks that the task itself has. Direction sensors point at these unless a study says otherwise.
    fn own_landmarks(&self) -> Vec<&'static str> {
        let has_target = self.setup.has_prize()
            || !self.goals.is_empty()
            || self.setup.target(0.5, &mut Seed::new(0).stream()).is_some();
        let landmarks = [(TARGET, has_target), (OPPONENT, self.setup.competition().robots > 1)];
        landmarks.into_iter().filter_map(|(name, is_there)| is_there.then_some(name)).collect()
    }

    /// Whether this kind of body evolves its shape, in a world that gives it nothing to steer towards.
    fn evolves_without_target(&self, body: &str) -> bool {
        body == "graph" && self.own_landmarks().is_empty()
    }

    pub(crate) fn target(&self, trial: Trial) -> Option<Vec3A> {
        let mut stream = Seed::new(trial.seed.into()).name(TARGET).stream();
        let share =
            (f64::from(trial.start) + f64::from(stream.unit())) / f64::from(self.settings.scoring.starts);
        self.setup.target(share, &mut stream).map(|place| place + Vec3A::Z * self.ground.height(place))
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

/// Makes the ground and the objects, and refuses any object that is where a robot or the prize starts.
fn lay_out(setup: &dyn Setup, settings: &RigidSettings) -> Result<(Ground, Vec<Prop>), Invalid> {
    let (robots, scenery) = (setup.competition().robots, &settings.scenery);
    // Champions meet in twos, however many share a bout in evolution.
    let line_ups = [robots, robots.min(2)].into_iter().take(robots.min(2));
    let starts = Vec::from_iter(line_ups.flat_map(|sides| (0..sides).map(move |it| setup.start(it, sides))));
    let centre = setup.has_prize().then_some(Vec3A::ZERO);
    let ground = Ground::new(&scenery.terrain, scenery.friction as f32, &starts, centre)
        .map_err(|fault| fault.within("terrain"))?;
    if settings.settle && (!ground.is_solid() || scenery.gravity == 0.0) {
        let message = "a body cannot settle without ground and gravity; set settle = false";
        return Err(Invalid::at("settle", message));
    }
    let (mut props, prize) = (scenery.props(&[TARGET, OPPONENT], &ground)?, setup.prize(&ground)?);
    for (index, prop) in props.iter().enumerate() {
        check_room(prop, &starts, prize.as_ref(), &ground)
            .map_err(|why| Invalid::at("position", why).within(index).within("objects"))?;
    }
    props.splice(..0, prize);
    Ok((ground, props))
}

fn check_room(prop: &Prop, starts: &[Vec3A], prize: Option<&Prop>, ground: &Ground) -> Result<(), String> {
    let meets = |other: (Shape, Pose)| physics::overlap(other, (prop.shape, prop.pose)) > 0.0;
    let room = |start: Vec3A| {
        let centre = start.with_z(ground.height(start) + START_CLEARANCE);
        (Shape::Sphere { radius: START_CLEARANCE }, Pose::from_translation(centre))
    };
    let name = &prop.name;
    if let Some(start) = starts.iter().find(|&&start| meets(room(start))) {
        let (x, y) = (start.x + 0.0, start.y + 0.0);
        return Err(format!("\"{name}\" is where a robot starts, at x = {x}, y = {y}"));
    }
    if prize.is_some_and(|it| meets((it.shape, it.pose))) {
        return Err(format!("\"{name}\" is where the cube is"));
    }
    Ok(())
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
        let rest = if self.settings.settle {
            self.settler.at_rest(body, &self.settings.scenery)?
        } else {
            settle::as_built(body)
        };
        Arc::make_mut(body).start = Some(rest.posture);
        if rest.is_still { Ok(()) } else { Err(Failure::Restless) }
    }

    fn check_body(&self, body: &Morphology) -> Result<(), Invalid> {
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
        let noise = (sensor_noise + motor_noise + motor_variation > 0.0).then_some(trial.seed);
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
        let landmarks = self.own_landmarks();
        let for_body = match body {
            _ if self.evolves_without_target(body) => {
                json!({ "landmarks": landmarks, "shapes": ["box"], "wheels": false })
            }
            "graph" => json!({ "landmarks": landmarks, "wheels": true }),
            _ => json!({ "landmarks": landmarks }),
        };
        let is_rewired = brain == "neural-graph" && body != "graph";
        [for_body, if is_rewired { json!({ "mutation": "sims" }) } else { Value::Null }]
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
            let simulator = Self::new(self.setup.clone(), settings, &mut info)
                .expect("both periods are whole numbers of such steps");
            Variant { name, probe, world: (simulator, info) }
        };
        steps
            .map(|(steps, name)| (name, Probe::TimeStep, self.with_steps(steps)))
            .chain(unstopped.map(|settings| ("full length", Probe::EarlyStop, settings)))
            .map(variant)
            .collect()
    }
}
