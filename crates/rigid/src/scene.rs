//! One trial of rigid bodies, for one robot or several.

use std::f32::consts::TAU;
use std::sync::Arc;

use base::{Failure, Outcome, Seed};
use body::Morphology;
use environment::{Batching, Clock, Measure, RobotRef, Scene, Telemetry, TraceStep, Trial};
use physics::{Pose, Posture, Vec3A, turn};

use crate::arena::{Arena, ArenaBuilder, Landmark};
use crate::course::{MEASURES, to_f64};
use crate::goal::Aim;
use crate::layout::Layout;
use crate::stop_rule::{Stillness, StopRule};
use crate::tasks::{OPPONENT, TARGET};
use crate::terms::TermTracker;
use crate::{Course, History, RigidRecorder, RigidSimulator, trace};

/// A robot whose motion diverges within this many seconds of touching another is not to blame.
const SHARED_BLAME: f64 = 1.0;
/// A robot that is too large for its clearing is lifted by this many metres at a time, up to [`MOST_LIFTS`] times.
const LIFT: f32 = 0.01;
const MOST_LIFTS: usize = 2000;

/// A trial of rigid bodies, as a task sees it. Positions are in metres, with Z up.
#[derive(Clone)]
pub struct RigidScene {
    pub(crate) simulator: Arc<RigidSimulator>,
    pub(crate) trial: Trial,
    pub(crate) arena: Arena,
    /// Each robot's slot: its index among the arena's entities. Slots are in order of side, so that swapping two equal
    /// robots gives the very same bout.
    slots: Vec<usize>,
    /// The course of the robot in each slot.
    courses: Vec<Course>,
    /// The stillness of the robot in each slot. It is empty unless the trial may be stopped early.
    stillness: Vec<Stillness>,
    /// The scene terms of the robot in each slot. It is empty unless the study's formulas have some.
    terms: Vec<TermTracker>,
    /// All that has happened, if a user's program may ask.
    history: Option<History>,
    pub(crate) target: Option<Vec3A>,
    /// Where each of the study's named points is.
    pub(crate) points: Vec<Vec3A>,
    /// Where the first robot's opponent starts, or would have.
    pub(crate) vacancy: Vec3A,
    /// The goals that a task has set for the first robot, for a replay to mark.
    pub(crate) aims: Vec<Aim>,
    /// The steps between the samples of a course.
    stride: u32,
    /// The entities that start inside another.
    pub(crate) obstructed: Vec<usize>,
    pub(crate) has_diverged: bool,
    batching: Option<Batching>,
}

impl RigidScene {
    /// How many robots take part.
    pub fn robots(&self) -> usize {
        self.slots.len()
    }

    /// The seconds since the start.
    pub fn seconds(&self) -> f64 {
        self.arena.seconds()
    }

    /// Where a robot's centre of mass is.
    pub fn centre(&self, robot: usize) -> [f64; 3] {
        to_f64(self.arena.centre(self.slot(robot)))
    }

    /// Where the centre of each of a robot's parts is.
    pub fn parts(&self, robot: usize) -> Vec<[f64; 3]> {
        self.arena.centres(self.slot(robot)).map(to_f64).collect()
    }

    /// Where the centre of the study's object of this name is, if there is one.
    pub fn object(&self, name: &str) -> Option<[f64; 3]> {
        let index = self.simulator.layout.props.iter().position(|prop| prop.name == name)?;
        self.arena.centres(self.robots() + index).next().map(to_f64)
    }

    /// Whether a robot touched another robot, or a loose object, in the last step.
    pub fn is_pushing(&self, robot: usize) -> bool {
        self.arena.has_touched_another(self.slot(robot), 1)
    }

    /// Where a robot has gone so far.
    pub fn course(&self, robot: usize) -> &Course {
        &self.courses[self.slot(robot)]
    }

    /// The engine's own state, whose bodies are the robots' parts in order of side, and then the objects.
    #[doc(hidden)]
    pub fn simulation(&self) -> &physics::Simulation {
        &self.arena.simulation
    }

    /// A robot's index among the arena's entities. Any prize is the entity after the robots.
    pub(crate) fn slot(&self, robot: usize) -> usize {
        self.slots[robot]
    }

    pub(crate) fn new(
        simulator: Arc<RigidSimulator>,
        robots: &[RobotRef<Morphology>],
        trial: Trial,
        clock: Clock,
    ) -> Self {
        let (RigidSimulator { setup, settings, layout, .. }, count) = (&*simulator, robots.len());
        let Layout { ground, props, .. } = &**layout;
        let sides = count.max(setup.competition().robots.min(2));
        let side = |robot: usize| if trial.swapped { sides - 1 - robot } else { robot };
        let slots: Vec<usize> = (0..count).map(|robot| side(robot).min(count - 1)).collect();
        let (vacancy, target) = (setup.start(sides - 1 - side(0), sides), simulator.target(trial));

        let landmark = |name: &str| {
            let point =
                settings.scenery.points().chain(target.map(|it| (TARGET, it))).find(|point| point.0 == name);
            match (point, props.iter().position(|prop| prop.name == name)) {
                (Some((_, place)), _) => Landmark::Point(place),
                (_, Some(index)) => Landmark::Entity(count + index),
                _ if name == TARGET && !simulator.goals.is_empty() => Landmark::Goal,
                _ if name == OPPONENT && count > 1 => Landmark::NearestOf(count),
                _ if name == OPPONENT => Landmark::Point(vacancy),
                _ => Landmark::Absent,
            }
        };
        let start = |robot: usize| {
            let heading =
                TAU * side(robot) as f32 / sides as f32 + simulator.heading_offset(trial, side(robot));
            Pose::from_parts(setup.start(side(robot), sides), turn(Vec3A::Z, heading))
        };

        let mut builder =
            ArenaBuilder::new(settings, setup.observations(), clock, ground, Seed::new(trial.seed.into()));
        // Swapping is its own inverse, so `slots` also gives the robot in each slot.
        for &robot in &slots {
            let body = &robots[robot].body;
            let pose =
                if body.start.is_some() { Pose::IDENTITY } else { anchor_pose(&simulator, start(robot)) };
            builder.add(body, pose, landmark);
        }
        props.iter().for_each(|prop| builder.add(&prop.body, prop.pose, |_| Landmark::Absent));
        let mut arena = builder.finish();
        for (robot, RobotRef { body, .. }) in robots.iter().enumerate() {
            if let Some(posture) = &body.start {
                place(&simulator, &mut arena, slots[robot], count, posture.clone(), start(robot));
            }
        }
        let stillness = (0..count).filter(|_| simulator.stop_rule.is_some());
        let has_program = settings.scoring.formula().is_none() || setup.is_program();
        let mut scene = Self {
            terms: Vec::new(),
            history: has_program.then(History::default),
            points: settings.scenery.points().map(|point| point.1).collect(),
            vacancy,
            courses: (0..count).map(|slot| Course::begin(&arena, ground, slot, target)).collect(),
            stillness: stillness.map(|slot| Stillness::begin(&arena, slot)).collect(),
            obstructed: arena.obstructed(),
            stride: Course::stride(clock.timestep),
            aims: Vec::new(),
            has_diverged: false,
            batching: None,
            simulator,
            trial,
            arena,
            slots,
            target,
        };
        scene.begin_records();
        scene.batching = scene.find_batching();
        scene
    }

    /// Takes the scene as it now is for the start of the trial.
    pub(crate) fn begin_records(&mut self) {
        let slots = (0..self.robots()).filter(|_| !self.simulator.terms.is_empty());
        self.terms = slots.map(|slot| TermTracker::begin(self, slot)).collect();
        self.history = self.history.as_ref().map(|_| History::begin(&self.arena));
    }

    /// Keeps a history of the trial, which must be at its start.
    #[doc(hidden)]
    pub fn keep_history(&mut self) {
        self.history = Some(History::begin(&self.arena));
    }

    /// What has happened so far, if a history is kept.
    #[doc(hidden)]
    pub fn history(&self) -> Option<&History> {
        self.history.as_ref()
    }

    /// The name of each of the study's points, and where it is.
    #[doc(hidden)]
    pub fn points(&self) -> impl Iterator<Item = (&str, Vec3A)> {
        self.simulator.settings.scenery.points().map(|point| point.0).zip(self.points.iter().copied())
    }

    /// The name of each body but the ground's, as one robot knows it: `robot.PART`, `opponent.PART`, or an object's name.
    #[doc(hidden)]
    pub fn body_names(&self, robot: usize) -> Vec<String> {
        let own = self.slot(robot);
        let robots = (0..self.robots()).map(|slot| match slot + usize::from(slot < own) {
            _ if slot == own => "robot".into(),
            _ if self.robots() == 2 => OPPONENT.into(),
            number => format!("{OPPONENT}-{number}"),
        });
        let entities = robots.chain(self.simulator.layout.props.iter().map(|prop| prop.name.clone()));
        let of_entity = |(entity, name): (usize, String)| {
            let body = self.arena.morphology(entity);
            let parts = (0..body.parts.len()).map(|part| body.part_name(part));
            parts.map(move |part| if part.is_empty() { name.clone() } else { format!("{name}.{part}") })
        };
        entities.enumerate().flat_map(of_entity).collect()
    }

    /// A robot's outcome if its bout ends by another's fault. In a duel for points, it takes the points of both.
    fn walkover(&self) -> Outcome {
        let draw = self.simulator.draw.filter(|_| self.robots() == 2);
        draw.map_or(Outcome::Void, |draw| Outcome::Scored(2.0 * draw))
    }

    /// Each robot's outcome if the robots in these slots forfeit.
    fn forfeit(&self, slots: &[usize], failure: Failure) -> Vec<Outcome> {
        let outcome = |slot| if slots.contains(slot) { Outcome::Failed(failure) } else { self.walkover() };
        self.slots.iter().map(outcome).collect()
    }

    /// A robot that diverges by itself forfeits. If something else may be the cause, the bout is void, or blowing up the
    /// opponent would pay.
    fn after_divergence(&self, entity: usize) -> Vec<Outcome> {
        let window = (SHARED_BLAME / self.arena.clock.timestep) as u32;
        if entity >= self.robots() || self.arena.has_touched_another(entity, window) {
            return vec![Outcome::Void; self.robots()];
        }
        self.forfeit(&[entity], Failure::Diverged)
    }
}

/// Where a robot that is held to the world is fixed, for a start on level ground.
fn anchor_pose(RigidSimulator { settings, layout, .. }: &RigidSimulator, start: Pose) -> Pose {
    let dropped = start.append_translation(Vec3A::Z * settings.drop as f32);
    match (layout.footing(start.translation), layout.ground.tilt()) {
        (Some(footing), _) => footing * dropped.append_translation(-start.translation),
        (None, Some(tilt)) => Pose::from_rotation(tilt) * dropped,
        (None, None) => dropped.append_translation(Vec3A::Z * layout.ground.height(start.translation)),
    }
}

/// Lays one of some `robots` on the ground or the object at its start, and lifts it clear of that.
fn place(
    simulator: &RigidSimulator,
    arena: &mut Arena,
    slot: usize,
    robots: usize,
    mut posture: Posture,
    pose: Pose,
) {
    let (Pose { translation: start, rotation: heading, .. }, layout) = (pose, &*simulator.layout);
    let root = arena.root(slot);
    posture.turn(heading);
    posture.centre += start;
    arena.simulation.set_posture(root, &posture);
    let shift = simulator.setup.start_offset(arena, slot, start) + Vec3A::Z * simulator.settings.drop as f32;
    // What takes level ground at height zero to the surface that the robot starts on.
    let surface = match (layout.footing(start), layout.ground.tilt(), layout.ground.height(start)) {
        (Some(footing), ..) => Some(footing * Pose::from_translation(-start)),
        (None, Some(tilt), _) => Some(Pose::from_rotation(tilt)),
        (None, None, height) => (height != 0.0).then(|| Pose::translation(0.0, 0.0, height)),
    };
    if shift != Vec3A::ZERO || surface.is_some() {
        posture.centre += shift;
        if let Some(surface) = surface {
            posture.turn(surface.rotation);
            posture.centre = surface.rotation * posture.centre + surface.translation;
        }
        arena.simulation.set_posture(root, &posture);
    }
    let platform = layout.platform.map(|index| robots + index);
    for _ in 0..MOST_LIFTS {
        if !(layout.ground.is_uneven() || platform.is_some()) || !arena.is_buried(slot, platform) {
            break;
        }
        posture.centre.z += LIFT;
        arena.simulation.set_posture(root, &posture);
    }
}

impl Scene for RigidScene {
    type Recorder = RigidRecorder;

    const MEASURES: &'static [Measure] = &MEASURES;

    fn observe(&self, robot: usize, sensors: &mut [f32]) {
        self.arena.observe(self.slot(robot), sensors);
    }

    fn act(&mut self, robot: usize, effectors: &[f32]) {
        self.arena.act(self.slots[robot], effectors);
    }

    fn step(&mut self) -> Result<(), Vec<Outcome>> {
        // A robot that starts inside something forfeits, or being pushed out would pay.
        if !self.obstructed.is_empty() {
            return Err(self.forfeit(&self.obstructed, Failure::Obstructed));
        }
        if let Err(entity) = self.arena.step() {
            self.has_diverged = true;
            return Err(self.after_divergence(entity));
        }
        self.terms.iter_mut().for_each(|terms| terms.note_contacts(&self.arena));
        self.history.iter_mut().for_each(|history| history.note_contacts(&self.arena));
        if self.arena.steps >= self.arena.clock.steps || self.arena.steps.is_multiple_of(self.stride) {
            for (slot, course) in self.courses.iter_mut().enumerate() {
                course.sample(&self.arena, &self.simulator.layout.ground, slot, self.stride);
            }
            self.terms.iter_mut().for_each(|terms| terms.sample(&self.arena));
            self.history.iter_mut().for_each(|history| history.sample(&self.arena));
        }
        Ok(())
    }

    fn batching(&self) -> Option<Batching> {
        self.batching
    }

    fn measure(&self, robot: usize) -> Vec<f64> {
        let terms = self.terms.get(self.slot(robot)).into_iter().flat_map(|it| it.values(&self.arena));
        self.course(robot).measures(&self.arena, self.slot(robot)).into_iter().chain(terms).collect()
    }

    fn update_measures(&mut self) {
        self.courses.iter_mut().enumerate().for_each(|(slot, course)| course.update(&self.arena, slot));
    }

    fn should_stop(&mut self, measures: impl Fn(&Self, usize) -> Vec<f64>) -> bool {
        if self.simulator.stop_rule.is_none() || !StopRule::is_due(&self.arena) {
            return false;
        }
        self.update_measures();
        self.stillness.iter_mut().enumerate().for_each(|(slot, it)| it.update(&self.arena, slot));
        let holds = |stop_rule: &StopRule, robot| {
            stop_rule.holds(measures(self, robot), &self.arena, &self.stillness[self.slot(robot)])
        };
        self.simulator
            .stop_rule
            .iter()
            .any(|stop_rule| (0..self.robots()).all(|robot| holds(stop_rule, robot)))
    }

    fn finish(&mut self) {
        for (slot, course) in self.courses.iter_mut().enumerate() {
            course.finish(&self.arena, &self.simulator.layout.ground, slot, self.stride);
        }
        self.terms.iter_mut().for_each(|terms| terms.finish(&self.arena));
    }

    fn brain_seed(&self, _: Trial, robot: usize) -> Seed {
        self.arena.seed(self.slot(robot)).name("brain")
    }

    fn add_telemetry(&self, telemetry: &mut Telemetry) {
        let (arena @ Arena { simulation, steps, clock, .. }, slot) = (&self.arena, self.slot(0));
        if self.has_diverged {
            return;
        }
        if steps.is_multiple_of(clock.record) {
            telemetry.path.push(arena.centre(slot).into());
        }
        if steps.is_multiple_of(clock.control) {
            telemetry.joined_overlap = telemetry.joined_overlap.max(arena.joined_overlap(slot));
        }
        telemetry.travel = (arena.centre(slot) - Vec3A::from(telemetry.path[0])).with_z(0.0).length();
        telemetry.penetration = telemetry.penetration.max(simulation.last_penetration());
        let speeds = arena.bodies(slot).map(|body| simulation.velocity(body).0.length());
        telemetry.top_speed = speeds.fold(telemetry.top_speed, f32::max);
        telemetry.energy = simulation.motor_work(arena.root(slot));
    }

    fn trace(&self, step: &mut TraceStep) {
        if !self.has_diverged {
            step.write_robots(|robot| trace::columns(&self.arena, self.slot(robot)));
        }
    }
}
