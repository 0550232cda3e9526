//! What all the trials of a soft world share.

use std::sync::Arc;

use base::{Digest, Failure, Invalid, Seed};
use environment::{
    AuditHints, Clock, EnvironmentInfo, Files, Limit, Probe, RobotRef, Sentence, Simulator, Timing, Trial,
    Variant,
};
use serde_json::{Value, json};

use super::settings::WorldSettings;
use super::{STEP, SoftScene};
use crate::physics::{ContactRule, Model, Simulation};
use crate::tasks::{Chance, Channel, Progress, Task};
use crate::{Grid, Material, Object, Scenery, VoxelBody};

/// The steps between the frames of a replay, unless that would make too many frames.
const STEPS_PER_FRAME: u32 = 2;
const MOST_FRAMES: u32 = 2500;
/// The most positions of the world's points in all the frames of a replay, which is within what a log may hold.
const MOST_POSITIONS: u32 = 8_000_000;

/// Ordinary gaits let a corner sink by a few millimetres. At this depth, the push that ends it is five times the usual.
const SINKING: Limit = Limit {
    measure: "sinking",
    most: 0.02,
    flag: "sinking",
    words: "A corner sinks {} m into a voxel with nothing to stop it, which can throw the robot further than any muscle could.",
};

/// A task, with the objects that it is played among.
#[derive(Clone)]
pub struct SoftSimulator {
    task: Task,
    scenery: Arc<Scenery>,
    /// The path of the world's file, unless the objects are the task's own.
    path: String,
    rule: ContactRule,
    pub(super) clock: Clock,
}

impl SoftSimulator {
    pub(super) fn new(settings: &WorldSettings, files: &Files) -> Result<Self, Invalid> {
        let WorldSettings { task: name, path, .. } = settings;
        let mut task =
            *Task::named(name).ok_or_else(|| Invalid::at("task", format!("unknown task {name:?}")))?;
        task.start = settings.start.unwrap_or(task.start);
        if let Some(line) = settings.finish {
            let no_line = || Invalid::at("finish", format!("{name} has no finishing line"));
            task.finish.as_mut().ok_or_else(no_line)?.line = line;
        }
        if task.starts_beyond_its_finish() {
            let key = if settings.finish.is_some() { "finish" } else { "start" };
            return Err(Invalid::at(
                key,
                "the robot would start beyond the finishing line; move start or finish",
            ));
        }
        let scenery = if path.is_empty() {
            task.scenery()
        } else {
            task.chance = if task.chance == Chance::Drop { Chance::Nothing } else { task.chance };
            let scenery =
                files.get::<Scenery>(path).ok_or_else(|| Invalid::at("path", "this file was not read"))?;
            check_scenery(scenery, &task).map_err(|why| Invalid::at("path", why))?;
            scenery.clone()
        };
        let clock = clock(settings, &task, &scenery)?;
        Ok(Self { task, scenery: Arc::new(scenery), path: path.clone(), rule: settings.contact, clock })
    }

    /// The world's objects, without the robot.
    pub fn scenery(&self) -> &Scenery {
        &self.scenery
    }

    pub(crate) fn observation(&self) -> &'static [Channel] {
        self.task.observation
    }

    pub(super) fn describe(&self, info: &mut EnvironmentInfo) {
        let (name, Clock { steps, control, .. }) = (self.task.name, self.clock);
        let contact = match self.rule {
            ContactRule::Evogym => "its own rule of contact",
            ContactRule::Solid => "a rule of contact that lets no corner sink freely",
        };
        let terrain = if self.path.is_empty() { "its own terrain" } else { "a terrain of the study's own" };
        info.methods = vec![Sentence::new(
            "The task was {} of Evolution Gym 2.0.0 (Bhatia et al. 2021), on {}, with {}. An episode had up to {} steps, \
             and each action held for {} of them.",
            &[&name, &terrain, &contact, &steps, &control],
        )];
        info.scale = vec![(name.into(), "different tasks")];
        info.may_end_early = true;
        info.audit = AuditHints {
            needs_nudge: true,
            is_one_pose: self.task.asks_for_a_pose(),
            limits: &[SINKING],
            ..AuditHints::default()
        };
    }

    /// Refuses a size of grid in which some robots would start inside the terrain.
    pub(crate) fn check_room(&self, [width, height]: [usize; 2]) -> Result<(), String> {
        let full = Grid::new(width, vec![Some(Material::Rigid); width * height]);
        let obstacle = self.obstacle_to(&Object::new("", self.task.start, full));
        obstacle.map_or(Ok(()), |it| Err(format!("a grid of {width} by {height} {it}")))
    }

    /// Words on what is in the way of a robot, if anything is.
    fn obstacle_to(&self, robot: &Object) -> Option<String> {
        let (Object { name, .. }, [x, y]) = self.scenery.obstacle_to(robot)?;
        Some(format!(
            "would start inside {name:?}, at x = {x}, y = {y}; make it smaller, or move world.start"
        ))
    }

    fn robot(&self, body: &VoxelBody) -> Object {
        Object { origin: self.task.start, ..body.object().clone() }
    }
}

fn clock(settings: &WorldSettings, task: &Task, scenery: &Scenery) -> Result<Clock, Invalid> {
    let seconds = settings.seconds.unwrap_or(f64::from(task.steps) * STEP);
    let points = scenery.objects().iter().map(|it| it.mesh.points.len() as u32).sum::<u32>();
    let frames = MOST_FRAMES.min(MOST_POSITIONS / points.max(1));
    let record_interval = STEP * f64::from(STEPS_PER_FRAME).max((seconds / STEP / f64::from(frames)).ceil());
    let timing = Timing { seconds, timestep: STEP, control_period: settings.control_period, record_interval };
    timing.clock()
}

/// Says why a task cannot be played in a world from a file.
fn check_scenery(scenery: &Scenery, task: &Task) -> Result<(), String> {
    let objects = scenery.objects();
    if let Some(robot) = objects.iter().find(|it| it.grid.has_actuator()) {
        let name = &robot.name;
        return Err(format!(
            "{name:?} has actuators, which nothing would drive; a robot belongs in a population's body"
        ));
    }
    match task.object.filter(|&name| objects.iter().all(|it| it.name != name)) {
        Some(name) => Err(format!("{} needs an object named {name:?}, and this world has none", task.name)),
        None => Ok(()),
    }
}

impl Simulator for SoftSimulator {
    type Body = VoxelBody;
    type Scene = SoftScene;

    const BODIES: &'static str = "a \"voxels\" body";

    fn reset(self: &Arc<Self>, robots: &[RobotRef<VoxelBody>], trial: Trial, _: Clock) -> SoftScene {
        let (body, stream) = (&robots[0].body, &mut Seed::new(trial.seed.into()).name("task").stream());
        let mut objects = [&[self.robot(body)], self.scenery.objects()].concat();
        self.task.arrange(&mut objects[1..], stream);
        let simulation = Simulation::new(Arc::new(Model::new(&objects, self.rule)));
        let object = (1..objects.len()).find(|&it| Some(&*objects[it].name) == self.task.object);
        let progress = Progress::new(self.task, &simulation, object, stream);
        SoftScene::new(body.clone(), objects, simulation, progress)
    }

    fn prepare(&self, body: &mut Arc<VoxelBody>) -> Result<(), Failure> {
        self.scenery.obstacle_to(&self.robot(body)).map_or(Ok(()), |_| Err(Failure::Obstructed))
    }

    fn check_body(&self, body: &VoxelBody) -> Result<(), Invalid> {
        self.obstacle_to(&self.robot(body))
            .map_or(Ok(()), |it| Err(Invalid::at("start", format!("the robot {it}"))))
    }

    fn trial_digest(&self, trial: Trial) -> Digest {
        Digest::of(format_args!("{:?}", (self.task.chance != Chance::Nothing).then_some(trial.seed)))
    }

    fn robot_defaults(&self, _: &str, brain: &str) -> [Value; 2] {
        // Voxels take some 12 to 25 steps to contract and expand.
        let of_brain =
            if brain == "oscillator" { json!({ "fastest": 10.0, "feedback": false }) } else { Value::Null };
        [Value::Null, of_brain]
    }

    fn variants(&self, info: &EnvironmentInfo) -> Vec<Variant<(Self, EnvironmentInfo)>> {
        let probe = Probe::Rule { flag: "sinking", loophole: "corners that sink freely" };
        let world = (Self { rule: ContactRule::Solid, ..self.clone() }, info.clone());
        Vec::from_iter((self.rule == ContactRule::Evogym).then_some(Variant {
            name: "solid contact",
            probe,
            world,
        }))
    }
}
