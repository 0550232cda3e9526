//! Robots and objects together in one simulation: their sensors, their motors, and who touches whom.

use std::ops::Range;
use std::sync::Arc;

use body::{Plan, Sensor};
use physics::{Diverged, JointId, Plane, Pose, Pressure, Scene, Simulation, Surface, Vec3A};
use replay::Role;

use crate::{Berth, Camera, Clock};

/// What a direction sensor points at.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Landmark {
    Point(Vec3A),
    /// The root of this occupant.
    Occupant(usize),
    Absent,
}

/// Sets up an [`Arena`]. Occupants go by the order in which they are added.
pub(crate) struct Setup {
    scene: Scene,
    friction: f32,
    clock: Clock,
    occupants: Vec<Occupant>,
}

/// A robot or a passive object.
#[derive(Clone)]
struct Occupant {
    plan: Arc<Plan>,
    bodies: Range<usize>,
    first_motor: usize,
    /// For each sensor that is a direction sensor.
    landmarks: Vec<Landmark>,
    /// What each effector was last set to.
    levels: Vec<f32>,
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
    scene: Arc<Scene>,
    occupants: Vec<Occupant>,
    /// Per body: its occupant, if that can move.
    movers: Vec<Option<usize>>,
    /// Per body: the last step in which it pressed on anything.
    last_pressed: Vec<Option<u32>>,
}

impl Setup {
    pub(crate) fn new(clock: Clock, gravity: f32, friction: f32) -> Self {
        let scene = Scene {
            timestep: clock.timestep as f32,
            gravity: Vec3A::NEG_Z * gravity,
            planes: vec![Plane::ground(Surface { friction, ..Surface::default() })],
            ..Scene::default()
        };
        Self { scene, friction, clock, occupants: Vec::new() }
    }

    pub(crate) fn add(&mut self, plan: &Arc<Plan>, pose: Pose, landmark: impl Fn(&str) -> Landmark) {
        let (first_body, first_motor) = (self.scene.bodies.len(), self.scene.motors.len());
        plan.add_to(&mut self.scene, pose);
        let resolve = |sensor: &Sensor| match sensor {
            Sensor::Direction { landmark: name, .. } => landmark(name),
            _ => Landmark::Absent,
        };
        self.occupants.push(Occupant {
            plan: plan.clone(),
            bodies: first_body..self.scene.bodies.len(),
            first_motor,
            landmarks: plan.sensors.iter().map(resolve).collect(),
            levels: vec![0.0; plan.effectors.len()],
            last_meeting: None,
        });
    }

    pub(crate) fn finish(self) -> Arena {
        let Self { mut scene, friction, clock, occupants } = self;
        scene
            .bodies
            .iter_mut()
            .flat_map(|body| &mut body.colliders)
            .for_each(|it| it.surface.friction = friction);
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
            last_pressed: vec![None; scene.bodies.len()],
            scene: Arc::new(scene),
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

    pub(crate) fn berth(&self, occupant: usize) -> Berth {
        Berth { first_body: self.root(occupant), first_motor: self.occupants[occupant].first_motor }
    }

    pub(crate) fn parts(&self, occupant: usize) -> usize {
        self.occupants[occupant].bodies.len()
    }

    pub(crate) fn observe(&self, occupant: usize, readings: &mut [f32]) {
        let Occupant { plan, bodies, landmarks, .. } = &self.occupants[occupant];
        for ((reading, sensor), landmark) in readings.iter_mut().zip(&plan.sensors).zip(landmarks) {
            *reading = match *sensor {
                // Any touch since the last decision counts, so a shorter step does not miss more of them.
                Sensor::Contact { part } => {
                    self.is_recent(self.last_pressed[bodies.start + part], self.clock.control).into()
                }
                Sensor::Direction { part, axis, .. } => {
                    self.bearing(bodies.start + part, *landmark).dot(axis)
                }
                Sensor::Joint { part, axis, scale } => {
                    self.simulation.joint_position(JointId::of(bodies.start + part), axis) * scale
                }
                Sensor::Numb => 0.0,
            };
        }
    }

    /// The unit vector towards a landmark, in a body's own axes.
    fn bearing(&self, body: usize, landmark: Landmark) -> Vec3A {
        let place = match landmark {
            Landmark::Point(place) => place,
            Landmark::Occupant(other) => self.simulation.frame(self.root(other)).translation,
            Landmark::Absent => return Vec3A::ZERO,
        };
        let frame = self.simulation.frame(body);
        (frame.matrix3.transpose() * (place - frame.translation)).normalize_or_zero()
    }

    pub(crate) fn act(&mut self, occupant: usize, wanted: &[f32]) {
        let Occupant { plan, first_motor, levels, .. } = &mut self.occupants[occupant];
        for (motor, ((level, wanted), effector)) in
            (*first_motor..).zip(levels.iter_mut().zip(wanted).zip(&plan.effectors))
        {
            let most = effector.ramp * self.clock.control_period;
            *level += (wanted.clamp(-1.0, 1.0) - *level).clamp(-most, most);
            self.simulation.command(motor, *level * effector.scale);
        }
    }

    /// Takes one physics step. The error is the occupant whose motion ran away.
    pub(crate) fn step(&mut self) -> Result<(), usize> {
        let stepped = self.simulation.step();
        self.steps += 1;
        self.penetration = self.penetration.max(self.simulation.last_penetration());
        for Pressure { bodies: pair, .. } in self.simulation.pressures() {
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

    /// Whether an occupant has pressed on another that can move, within so many seconds.
    pub(crate) fn has_met_another(&self, occupant: usize, seconds: f64) -> bool {
        self.is_recent(self.occupants[occupant].last_meeting, (seconds / self.clock.timestep) as u32)
    }

    fn is_recent(&self, step: Option<u32>, window: u32) -> bool {
        step.is_some_and(|step| self.steps - step < window)
    }

    /// Sets a camera on all the parts of an occupant.
    pub(crate) fn show(&self, camera: &mut Camera, occupant: usize, name: &str, role: Role) {
        let Occupant { plan, bodies, .. } = &self.occupants[occupant];
        for (body, part) in bodies.clone().zip(&plan.parts) {
            let name = if part.name.is_empty() { name.to_owned() } else { format!("{name}-{}", part.name) };
            camera.watch(&self.scene, body, &name, role);
        }
    }
}
