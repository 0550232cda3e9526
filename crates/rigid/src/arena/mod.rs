//! Robots and objects together in one simulation: their sensors, their motors, and who touches whom.

mod sensing;

use std::ops::Range;
use std::sync::Arc;

use base::Seed;
use body::{Friction, Morphology, Sensor};
use environment::Clock;
use physics::{
    ContactForce, Diverged, Drive, Motor, Pose, Scene, Shape, Simulation, Vec3A, overlap_fraction,
};
use replay::Role;

pub(crate) use self::sensing::Landmark;
use crate::Camera;
use crate::goal::Aim;
use crate::ground::Ground;
use crate::settings::RigidSettings;

/// Sets up an [`Arena`]. Occupants go by the order in which they are added.
pub(crate) struct ArenaBuilder {
    scene: Scene,
    friction: Friction,
    clock: Clock,
    noise: Noise,
    occupants: Vec<Occupant>,
    blocks: Option<Morphology>,
}

/// Each reading has its own stream, so it is the same whenever it is taken.
#[derive(Clone, Copy)]
struct Noise {
    seed: Seed,
    /// The deviations.
    sensors: f32,
    effectors: f32,
    /// The share by which each motor may differ from its design, for the whole trial.
    motors: f32,
}

/// A robot or a passive object.
#[derive(Clone)]
struct Occupant {
    morphology: Arc<Morphology>,
    bodies: Range<usize>,
    first_motor: usize,
    /// For each sensor that points at one.
    landmarks: Vec<Landmark>,
    /// What each effector was last set to.
    levels: Vec<f32>,
    /// The factor on each effector's command.
    gains: Vec<f32>,
    /// The last step in which it pressed on another occupant that can move.
    last_meeting: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Arena {
    pub simulation: Simulation,
    pub clock: Clock,
    pub steps: u32,
    /// The deepest overlap so far, in metres.
    pub penetration: f32,
    /// That of the goal in hand.
    pub aim: Option<Aim>,
    scene: Arc<Scene>,
    noise: Noise,
    /// The last, if the ground has blocks, is those.
    occupants: Vec<Occupant>,
    /// Per body: its occupant, if that can move.
    movers: Vec<Option<usize>>,
    /// Per body: the last step in which it pressed on anything.
    last_pressed: Vec<Option<u32>>,
}

impl ArenaBuilder {
    pub(crate) fn new(settings: &RigidSettings, clock: Clock, ground: &Ground, seed: Seed) -> Self {
        let (mut scene, friction) =
            (settings.scenery.scene(clock.timestep as f32), settings.scenery.friction());
        let noise = Noise {
            seed: seed.name("noise"),
            sensors: settings.sensor_noise as f32,
            effectors: settings.motor_noise as f32,
            motors: settings.motor_variation as f32,
        };
        Self {
            blocks: ground.lay(&mut scene, friction.sliding),
            scene,
            friction,
            clock,
            noise,
            occupants: Vec::new(),
        }
    }

    pub(crate) fn add(
        &mut self,
        morphology: &Arc<Morphology>,
        pose: Pose,
        landmark: impl Fn(&str) -> Landmark,
    ) {
        let (first_body, first_motor) = (self.scene.bodies.len(), self.scene.motors.len());
        morphology.add_to(&mut self.scene, pose);
        let gains = self.vary_motors(first_motor..first_motor + morphology.effectors.len());
        let resolve = |sensor: &Sensor| match sensor {
            Sensor::Direction { landmark: name, .. } | Sensor::Offset { landmark: name, .. } => {
                landmark(name)
            }
            _ => Landmark::Absent,
        };
        self.occupants.push(Occupant {
            morphology: morphology.clone(),
            bodies: first_body..self.scene.bodies.len(),
            first_motor,
            landmarks: morphology.sensors.iter().map(resolve).collect(),
            levels: vec![0.0; morphology.effectors.len()],
            gains,
            last_meeting: None,
        });
    }

    /// Varies the motors of the next occupant. Returns the factors on their commands, since a torque motor's is its torque.
    fn vary_motors(&mut self, motors: Range<usize>) -> Vec<f32> {
        let mut stream = self.noise.seed.name("motors").number(self.occupants.len() as u64).stream();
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
        if let Some(blocks) = self.blocks.take() {
            self.add(&Arc::new(blocks), Pose::IDENTITY, |_| Landmark::Absent);
        }
        let Self { mut scene, friction, clock, noise, occupants, .. } = self;
        friction.apply(&mut scene);
        let mut movers = Vec::new();
        for (index, occupant) in occupants.iter().enumerate() {
            let moves = !scene.bodies[occupant.bodies.start].joints.is_empty();
            movers.resize(occupant.bodies.end, moves.then_some(index));
        }
        Arena {
            simulation: Simulation::new(&scene),
            clock,
            steps: 0,
            penetration: 0.0,
            aim: None,
            last_pressed: vec![None; scene.bodies.len()],
            scene: Arc::new(scene),
            noise,
            occupants,
            movers,
        }
    }
}

impl Arena {
    /// The body that stands for an occupant in the simulation.
    pub(crate) fn root(&self, occupant: usize) -> usize {
        self.occupants[occupant].bodies.start
    }

    /// The simulation's index of an occupant's first motor. The others follow in the order of its effectors.
    pub(crate) fn first_motor(&self, occupant: usize) -> usize {
        self.occupants[occupant].first_motor
    }

    pub(crate) fn morphology(&self, occupant: usize) -> &Arc<Morphology> {
        &self.occupants[occupant].morphology
    }

    pub(crate) fn parts(&self, occupant: usize) -> usize {
        self.occupants[occupant].bodies.len()
    }

    pub(crate) fn occupants(&self) -> usize {
        self.occupants.len()
    }

    /// The centre of mass of an occupant that can move.
    pub(crate) fn centre(&self, occupant: usize) -> Vec3A {
        self.simulation.creature_centre(self.root(occupant))
    }

    /// Those of its parts.
    pub(crate) fn centres(&self, occupant: usize) -> impl Iterator<Item = Vec3A> {
        self.occupants[occupant].bodies.clone().map(|body| self.simulation.centre(body))
    }

    /// Since the start.
    pub(crate) fn seconds(&self) -> f64 {
        self.clock.seconds_of(self.steps)
    }

    pub(crate) fn mean_origin(&self, occupant: usize) -> Vec3A {
        let origins =
            self.occupants[occupant].bodies.clone().map(|body| self.simulation.frame(body).translation);
        origins.sum::<Vec3A>() / self.parts(occupant) as f32
    }

    /// Each of its shapes, and where that is.
    pub(crate) fn solids(&self, occupant: usize) -> impl Iterator<Item = (Shape, Pose)> {
        self.occupants[occupant].bodies.clone().flat_map(|body| {
            let pose = self.simulation.pose(body);
            self.scene.bodies[body]
                .colliders
                .iter()
                .map(move |collider| (collider.shape, pose * collider.pose))
        })
    }

    /// The greatest share of any of its shapes that is inside a shape of a part that it is joined to.
    pub(crate) fn joined_overlap(&self, occupant: usize) -> f32 {
        let solids = |body: usize| {
            let (pose, colliders) = (self.simulation.pose(body), self.scene.bodies[body].colliders.iter());
            colliders.filter(|it| it.surface.layers != 0).map(move |it| (it.shape, pose * it.pose))
        };
        let joined = self.occupants[occupant]
            .bodies
            .clone()
            .filter_map(|it| Some((it, self.scene.bodies[it].parent?)));
        let pairs = joined
            .flat_map(|(body, parent)| solids(body).flat_map(move |a| solids(parent).map(move |b| (a, b))));
        pairs.map(|(a, b)| overlap_fraction(a, b)).fold(0.0, f32::max)
    }

    /// How many of its parts have pressed on anything within so many steps.
    pub(crate) fn parts_touching(&self, occupant: usize, steps: u32) -> usize {
        self.last_pressed[self.occupants[occupant].bodies.clone()]
            .iter()
            .filter(|&&it| self.is_recent(it, steps))
            .count()
    }

    /// The mean size of its effectors' values.
    pub(crate) fn effort(&self, occupant: usize) -> f32 {
        let levels = &self.occupants[occupant].levels;
        levels.iter().map(|level| level.abs()).sum::<f32>() / levels.len().max(1) as f32
    }

    /// The root of an occupant's own random streams.
    pub(crate) fn seed(&self, occupant: usize) -> Seed {
        self.noise.seed.number(occupant as u64)
    }

    /// Noise of this deviation, for each sensor or effector at this decision.
    fn jitter(&self, occupant: usize, purpose: u64, deviation: f32) -> impl FnMut(f32) -> f32 + use<> {
        let stream =
            || self.seed(occupant).number(purpose).number((self.steps / self.clock.control).into()).stream();
        let mut stream = (deviation > 0.0).then(stream);
        move |value| stream.as_mut().map_or(value, |stream| value + deviation * stream.normal())
    }

    pub(crate) fn act(&mut self, occupant: usize, wanted: &[f32]) {
        let mut noisy = self.jitter(occupant, 1, self.noise.effectors);
        let Occupant { morphology, first_motor, levels, gains, .. } = &mut self.occupants[occupant];
        for (index, ((level, wanted), effector)) in
            levels.iter_mut().zip(wanted).zip(&morphology.effectors).enumerate()
        {
            let most = effector.ramp * self.clock.control_period;
            *level += (noisy(*wanted).clamp(-1.0, 1.0) - *level).clamp(-most, most);
            self.simulation
                .command(*first_motor + index, (effector.centre + *level * effector.scale) * gains[index]);
        }
    }

    /// Takes one physics step. The error is the occupant whose motion ran away.
    pub(crate) fn step(&mut self) -> Result<(), usize> {
        let stepped = self.simulation.step();
        self.steps += 1;
        self.penetration = self.penetration.max(self.simulation.last_penetration());
        for ContactForce { bodies: pair, .. } in self.simulation.contact_forces() {
            for body in pair.into_iter().flatten() {
                self.last_pressed[body] = Some(self.steps);
            }
            if let [Some(a), Some(b)] = pair.map(|body| self.movers[body?])
                && a != b
            {
                self.occupants[a].last_meeting = Some(self.steps);
                self.occupants[b].last_meeting = Some(self.steps);
            }
        }
        stepped.map_err(|Diverged { body }| self.movers[body].expect("only what moves can run away"))
    }

    /// The occupants that are inside another.
    pub(crate) fn obstructed(&self) -> Vec<usize> {
        let occupant = |body: Option<usize>| {
            self.occupants.iter().position(|it| body.is_some_and(|body| it.bodies.contains(&body)))
        };
        let pairs = self
            .simulation
            .overlapping(1e-3)
            .into_iter()
            .filter_map(|[a, b]| Some([occupant(a)?, occupant(b)?]));
        pairs.filter(|[a, b]| a != b).flatten().collect()
    }

    /// Whether an occupant is inside the ground, where occupants from `scenery` on are part of it.
    pub(crate) fn is_buried(&self, occupant: usize, scenery: usize) -> bool {
        let is_ground =
            |body: Option<usize>| body.is_none_or(|body| body >= self.occupants[scenery - 1].bodies.end);
        let is_own =
            |body: Option<usize>| body.is_some_and(|body| self.occupants[occupant].bodies.contains(&body));
        self.simulation
            .overlapping(1e-3)
            .into_iter()
            .any(|pair| pair.into_iter().any(is_ground) && pair.into_iter().any(is_own))
    }

    /// Whether an occupant has pressed on another that can move, within the last `steps`.
    pub(crate) fn has_met_another(&self, occupant: usize, steps: u32) -> bool {
        self.is_recent(self.occupants[occupant].last_meeting, steps)
    }

    fn is_recent(&self, step: Option<u32>, window: u32) -> bool {
        step.is_some_and(|step| self.steps - step < window)
    }

    /// Sets a camera on all the parts of an occupant.
    pub(crate) fn show(&self, camera: &mut Camera, occupant: usize, name: &str, role: Role) {
        let Occupant { morphology, bodies, .. } = &self.occupants[occupant];
        for (body, part) in bodies.clone().zip(&morphology.parts) {
            let name = if part.name.is_empty() { name.to_owned() } else { format!("{name}-{}", part.name) };
            camera.watch(&self.scene, body, &name, role);
        }
    }
}
