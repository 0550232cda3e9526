//! Robots and objects together in one simulation: their sensors, their motors, and who touches whom.

mod latency;
mod sensing;

use std::ops::Range;
use std::sync::Arc;

use base::Seed;
use body::{Friction, Morphology, Sensor};
use environment::Clock;
use physics::{Collider, Diverged, Drive, Motor, Pose, Scene, Shape, Simulation, Vec3A, overlap_fraction};
use replay::Role;

use self::latency::Latency;
pub(crate) use self::sensing::Landmark;
use crate::RigidRecorder;
use crate::goal::Aim;
use crate::ground::Ground;
use crate::settings::RigidSettings;

/// Sets up an [`Arena`]. Entities are numbered in the order in which they are added.
pub(crate) struct ArenaBuilder<'a> {
    /// The names of the task's observations.
    observations: &'a [String],
    scene: Scene,
    friction: Friction,
    clock: Clock,
    noise: Noise,
    /// The steps by which sensors and motors are late.
    delays: [u32; 2],
    entities: Vec<Entity>,
    blocks: Option<Morphology>,
}

/// The noise of one trial. Each decision has its own stream, so a reading is the same whenever it is taken.
#[derive(Clone, Copy)]
struct Noise {
    seed: Seed,
    /// The standard deviations of the noise on sensors and on effectors.
    sensors: f32,
    effectors: f32,
    /// The share by which each motor may differ from its design, for the whole trial.
    motors: f32,
}

/// A robot or a passive object.
#[derive(Clone)]
struct Entity {
    morphology: Arc<Morphology>,
    bodies: Range<usize>,
    first_motor: usize,
    /// For each sensor: the landmark that it points at, if any.
    landmarks: Vec<Landmark>,
    /// What each effector was last set to.
    levels: Vec<f32>,
    /// The factor on each effector's command.
    gains: Vec<f32>,
    /// The readings and commands that are on their way, if sensors or motors are late.
    latency: Option<Box<Latency>>,
    /// For each part, if any has an accelerometer: its velocity at the last reading, and its mean acceleration before that.
    accelerations: Vec<[Vec3A; 2]>,
    /// The last step in which this entity touched another that can move.
    last_collision: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Arena {
    pub simulation: Simulation,
    /// How the simulation's next step went, if a batch has already taken it.
    pub stepped: Option<Result<(), Diverged>>,
    pub clock: Clock,
    pub steps: u32,
    /// The deepest overlap so far, in metres.
    pub penetration: f32,
    /// The point and the target of the current goal.
    pub aim: Option<Aim>,
    /// What the task gives robots to sense.
    pub observations: Vec<f32>,
    scene: Arc<Scene>,
    noise: Noise,
    /// Whether any robot has late sensors or motors, or an accelerometer, and so needs attention between decisions.
    has_history: bool,
    /// The robots, then the objects, and then the ground's blocks if it has any.
    entities: Vec<Entity>,
    /// The bodies from this index on are part of the ground.
    pub first_block: usize,
    /// For each body: its entity, if that can move.
    movers: Vec<Option<usize>>,
    /// For each body: the last step in which it touched anything.
    last_contact: Vec<Option<u32>>,
}

impl<'a> ArenaBuilder<'a> {
    pub(crate) fn new(
        settings: &RigidSettings,
        observations: &'a [String],
        clock: Clock,
        ground: &Ground,
        seed: Seed,
    ) -> Self {
        let (mut scene, friction) =
            (settings.scenery.scene(clock.timestep as f32), settings.scenery.friction());
        let noise = Noise {
            seed: seed.name("noise"),
            sensors: settings.sensor_noise as f32,
            effectors: settings.motor_noise as f32,
            motors: settings.motor_variation as f32,
        };
        let blocks = ground.lay(&mut scene, friction.sliding);
        let delays =
            [settings.sensor_delay, settings.motor_delay].map(|it| (it / clock.timestep).round() as u32);
        Self { observations, scene, friction, clock, noise, delays, entities: Vec::new(), blocks }
    }

    pub(crate) fn add(&mut self, morphology: &Arc<Morphology>, pose: Pose, find: impl Fn(&str) -> Landmark) {
        let (first_body, first_motor) = (self.scene.bodies.len(), self.scene.motors.len());
        morphology.add_to(&mut self.scene, pose);
        let gains = self.vary_motors(first_motor..first_motor + morphology.effectors.len());
        let resolve = |sensor: &Sensor| match sensor {
            Sensor::Direction { landmark, .. } | Sensor::Offset { landmark, .. } => find(landmark),
            Sensor::Observation { name } => self
                .observations
                .iter()
                .position(|it| it == name)
                .map_or(Landmark::Absent, Landmark::Observation),
            _ => Landmark::Absent,
        };
        let has_accelerometer =
            morphology.sensors.iter().any(|it| matches!(it, Sensor::Accelerometer { .. }));
        self.entities.push(Entity {
            morphology: morphology.clone(),
            bodies: first_body..self.scene.bodies.len(),
            first_motor,
            landmarks: morphology.sensors.iter().map(resolve).collect(),
            levels: vec![0.0; morphology.effectors.len()],
            gains,
            latency: Latency::new(self.delays).filter(|_| !morphology.effectors.is_empty()).map(Box::new),
            accelerations: vec![[Vec3A::ZERO; 2]; if has_accelerometer { morphology.parts.len() } else { 0 }],
            last_collision: None,
        });
    }

    /// Varies the motors of the next entity. Returns factors on their commands, since a torque motor's command is its
    /// torque.
    fn vary_motors(&mut self, motors: Range<usize>) -> Vec<f32> {
        let mut stream = self.noise.seed.name("motors").number(self.entities.len() as u64).stream();
        let mut factor = || 1.0 + self.noise.motors * stream.between(-1.0, 1.0);
        let shared = factor();
        let vary = |motor: &mut Motor| {
            let own = factor();
            match &mut motor.drive {
                // Its strength stays, or a body that has settled on its servos might sag and fall over.
                Drive::Position { damping, .. } => {
                    (motor.top_speed, *damping) = (motor.top_speed * own, *damping / own)
                }
                // Wheels share their top speed, as on one battery, so that a robot still drives straight.
                _ => (motor.strength, motor.top_speed) = (motor.strength * own, motor.top_speed * shared),
            }
            if motor.drive == Drive::Torque { own } else { 1.0 }
        };
        self.scene.motors[motors].iter_mut().map(vary).collect()
    }

    pub(crate) fn finish(mut self) -> Arena {
        let first_block = self.scene.bodies.len();
        if let Some(blocks) = self.blocks.take() {
            self.add(&Arc::new(blocks), Pose::IDENTITY, |_| Landmark::Absent);
        }
        let Self { mut scene, friction, clock, noise, entities, observations, .. } = self;
        friction.apply(&mut scene);
        let mut movers = Vec::new();
        for (index, entity) in entities.iter().enumerate() {
            movers.resize(entity.bodies.end, entity.morphology.can_move().then_some(index));
        }
        // Until its first command arrives, each motor does what an effector of 0 asks.
        let mut simulation = Simulation::new(&scene);
        for Entity { morphology, first_motor, gains, .. } in &entities {
            for (index, effector) in morphology.effectors.iter().enumerate() {
                simulation.command(first_motor + index, effector.command(0.0) * gains[index]);
            }
        }
        simulation.settle_filters();
        Arena {
            simulation,
            stepped: None,
            has_history: entities.iter().any(|it| it.latency.is_some() || !it.accelerations.is_empty()),
            clock,
            steps: 0,
            penetration: 0.0,
            aim: None,
            observations: vec![0.0; observations.len()],
            last_contact: vec![None; scene.bodies.len()],
            scene: Arc::new(scene),
            noise,
            entities,
            first_block,
            movers,
        }
    }
}

impl Arena {
    /// The simulation's index of an entity's root body.
    pub(crate) fn root(&self, entity: usize) -> usize {
        self.entities[entity].bodies.start
    }

    /// The simulation's index of an entity's first motor. The others follow in the order of its effectors.
    pub(crate) fn first_motor(&self, entity: usize) -> usize {
        self.entities[entity].first_motor
    }

    pub(crate) fn morphology(&self, entity: usize) -> &Arc<Morphology> {
        &self.entities[entity].morphology
    }

    /// The simulation's indices of an entity's parts.
    pub(crate) fn bodies(&self, entity: usize) -> Range<usize> {
        self.entities[entity].bodies.clone()
    }

    pub(crate) fn parts(&self, entity: usize) -> usize {
        self.entities[entity].bodies.len()
    }

    pub(crate) fn entities(&self) -> usize {
        self.entities.len()
    }

    /// The centre of mass of an entity that can move.
    pub(crate) fn centre(&self, entity: usize) -> Vec3A {
        self.simulation.creature_centre(self.root(entity))
    }

    /// The centre of mass of each of an entity's parts.
    pub(crate) fn centres(&self, entity: usize) -> impl Iterator<Item = Vec3A> {
        self.bodies(entity).map(|body| self.simulation.centre(body))
    }

    /// The seconds since the start of the trial.
    pub(crate) fn seconds(&self) -> f64 {
        self.clock.seconds_of(self.steps)
    }

    pub(crate) fn mean_origin(&self, entity: usize) -> Vec3A {
        let origins = self.bodies(entity).map(|body| self.simulation.frame(body).translation);
        origins.sum::<Vec3A>() / self.parts(entity) as f32
    }

    /// Each collider of a body, and its pose in the world.
    fn colliders(&self, body: usize) -> impl Iterator<Item = (&Collider, Pose)> {
        let pose = self.simulation.pose(body);
        self.scene.bodies[body].colliders.iter().map(move |collider| (collider, pose * collider.pose))
    }

    /// Each shape of an entity, and its pose in the world.
    pub(crate) fn shapes(&self, entity: usize) -> impl Iterator<Item = (&Shape, Pose)> {
        self.bodies(entity).flat_map(|body| self.colliders(body)).map(|(it, pose)| (&it.shape, pose))
    }

    /// The least coordinate along `normal` of any point of some bodies.
    pub(crate) fn lowest(&self, bodies: Range<usize>, normal: Vec3A) -> f32 {
        let lowest = |(collider, pose): (&Collider, Pose)| collider.shape.lowest(pose, normal);
        bodies.flat_map(|body| self.colliders(body)).map(lowest).fold(f32::MAX, f32::min)
    }

    /// The greatest share of any of an entity's shapes that is inside a shape of the part's parent. The hulls of meshes
    /// are left out, since they overlap where the meshes do not.
    pub(crate) fn joined_overlap(&self, entity: usize) -> f32 {
        let is_mesh = |collider: &Collider| matches!(collider.shape, Shape::Hull(_));
        let shapes = |body| {
            self.colliders(body)
                .filter(|it| it.0.surface.layers != 0 && !is_mesh(it.0))
                .map(|it| (&it.0.shape, it.1))
        };
        let joined = self.bodies(entity).filter_map(|it| Some((it, self.scene.bodies[it].parent?)));
        let pairs = joined
            .flat_map(|(body, parent)| shapes(body).flat_map(move |a| shapes(parent).map(move |b| (a, b))));
        pairs.map(|(a, b)| overlap_fraction(a, b)).fold(0.0, f32::max)
    }

    /// How many of an entity's parts have touched anything within the last `steps`.
    pub(crate) fn parts_touching(&self, entity: usize, steps: u32) -> usize {
        self.bodies(entity).filter(|&body| self.is_recent(self.last_contact[body], steps)).count()
    }

    /// The mean absolute value of an entity's effectors.
    pub(crate) fn effort(&self, entity: usize) -> f32 {
        let levels = &self.entities[entity].levels;
        levels.iter().map(|level| level.abs()).sum::<f32>() / levels.len().max(1) as f32
    }

    /// The seed of an entity's own random streams.
    pub(crate) fn seed(&self, entity: usize) -> Seed {
        self.noise.seed.number(entity as u64)
    }

    /// A function that adds normal noise to each sensor or effector in turn, for the current decision.
    fn noise_source(&self, entity: usize, purpose: u64, deviation: f32) -> impl FnMut(f32) -> f32 + use<> {
        let stream =
            || self.seed(entity).number(purpose).number((self.steps / self.clock.control).into()).stream();
        let mut stream = (deviation > 0.0).then(stream);
        move |value| stream.as_mut().map_or(value, |stream| value + deviation * stream.normal())
    }

    pub(crate) fn act(&mut self, entity: usize, wanted: &[f32]) {
        let mut noisy = self.noise_source(entity, 1, self.noise.effectors);
        let Entity { morphology, first_motor, levels, gains, latency, .. } = &mut self.entities[entity];
        let effectors = levels.iter_mut().zip(wanted).zip(&morphology.effectors);
        for (index, ((level, wanted), effector)) in effectors.enumerate() {
            let most = effector.ramp * self.clock.control_period;
            *level += (noisy(*wanted).clamp(-1.0, 1.0) - *level).clamp(-most, most);
            let (motor, command) = (*first_motor + index, effector.command(*level) * gains[index]);
            match latency {
                Some(latency) => latency.send(self.steps, motor, command),
                None => self.simulation.command(motor, command),
            }
        }
    }

    /// Returns the simulation, ready for its next step.
    pub(crate) fn begin_step(&mut self) -> &mut Simulation {
        debug_assert!(self.stepped.is_none(), "a batch's step must be completed before the next begins");
        if self.has_history {
            self.before_step();
        }
        &mut self.simulation
    }

    /// Takes one physics step, or completes a batch's. The error is the entity whose motion diverged.
    pub(crate) fn step(&mut self) -> Result<(), usize> {
        let stepped = self.stepped.take().unwrap_or_else(|| self.begin_step().step());
        self.steps += 1;
        self.penetration = self.penetration.max(self.simulation.last_penetration());
        for pair in self.simulation.touching() {
            for body in pair.into_iter().flatten() {
                self.last_contact[body] = Some(self.steps);
            }
            if let [Some(a), Some(b)] = pair.map(|body| self.movers[body?])
                && a != b
            {
                self.entities[a].last_collision = Some(self.steps);
                self.entities[b].last_collision = Some(self.steps);
            }
        }
        if self.has_history && stepped.is_ok() {
            self.after_step();
        }
        stepped.map_err(|Diverged { body }| self.movers[body].expect("only what moves can run away"))
    }

    /// The entities that are inside another.
    pub(crate) fn obstructed(&self) -> Vec<usize> {
        let owner = |body: usize| self.entities.iter().position(|it| it.bodies.contains(&body));
        let overlaps = self.simulation.overlapping(1e-3);
        let pairs = overlaps.into_iter().filter_map(|[a, b]| Some([owner(a?)?, owner(b?)?]));
        pairs.filter(|[a, b]| a != b).flatten().collect()
    }

    /// Whether a body is part of the ground. No body stands for the ground plane and the hills.
    pub(crate) fn is_ground(&self, body: Option<usize>) -> bool {
        body.is_none_or(|body| body >= self.first_block)
    }

    /// Whether an entity is inside the ground, or inside the entity that it starts on.
    pub(crate) fn is_buried(&self, entity: usize, platform: Option<usize>) -> bool {
        let platform = platform.map_or(0..0, |platform| self.bodies(platform));
        let is_ground =
            |body: Option<usize>| self.is_ground(body) || body.is_some_and(|it| platform.contains(&it));
        let is_own = |body: Option<usize>| body.is_some_and(|body| self.bodies(entity).contains(&body));
        let overlaps = self.simulation.overlapping(1e-3);
        overlaps.into_iter().any(|pair| pair.into_iter().any(is_ground) && pair.into_iter().any(is_own))
    }

    /// Whether an entity has touched another that can move, within the last `steps`.
    pub(crate) fn has_touched_another(&self, entity: usize, steps: u32) -> bool {
        self.is_recent(self.entities[entity].last_collision, steps)
    }

    pub(crate) fn is_recent(&self, step: Option<u32>, window: u32) -> bool {
        step.is_some_and(|step| self.steps - step < window)
    }

    /// Adds all the parts of an entity to a replay.
    pub(crate) fn show(&self, camera: &mut RigidRecorder, entity: usize, name: &str, role: Role) {
        let Entity { morphology, bodies, .. } = &self.entities[entity];
        for (index, (body, part)) in bodies.clone().zip(&morphology.parts).enumerate() {
            let name = if part.name.is_empty() { name.to_owned() } else { format!("{name}-{}", part.name) };
            camera.watch(
                &self.scene,
                body,
                morphology.visuals.iter().filter(|it| it.body == index),
                &name,
                role,
            );
        }
    }
}
