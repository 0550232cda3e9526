//! Lets a body find its rest before the clock starts, so that falling earns it nothing.

use std::convert::Infallible;

use base::{Digest, Failure, Memo};
use body::Plan;
use physics::{Plane, Pose, Posture, Scene, Simulation, Surface, Vec3A, turn};

/// The same whatever the world's step, so that a change of step does not change where a robot starts.
const TIMESTEP: f32 = 0.005;

/// A body starts this far off the level, in radians, so that it cannot stay balanced by symmetry alone.
const TILT: f32 = 0.05;
const TILT_AXIS: Vec3A = Vec3A::new(0.6, 0.8, 0.0);

/// How many bodies' rests are kept.
const REMEMBERED: usize = 512;

/// One way of waiting for a body to lie still.
struct Stage {
    /// Whether the ground is frictionless and the motors are gone, so that joints hang slack.
    is_slack: bool,
    /// The stage ends when no part's centre moves `still` metres in `steps`, or else after so many `tries`.
    steps: usize,
    still: f32,
    tries: usize,
}

/// As in Sims (1994), the body first collapses with no friction and no muscles.
const COLLAPSE: Stage = Stage { is_slack: true, steps: 60, still: 1e-3, tries: 30 };
/// Then it must prove that it stays put as it will lie in a trial, with nothing to calm it.
const PROOF: Stage = Stage { is_slack: false, steps: 160, still: 1e-4, tries: 12 };

/// The body as it was built, just touching the ground.
pub(crate) fn as_built(plan: &Plan) -> Posture {
    on_the_ground(plan, Pose::IDENTITY)
}

/// Settles bodies, and remembers the latest. Most offspring have a body that has been seen before.
pub(crate) struct Settler(Memo<Result<Posture, Failure>>);

impl Settler {
    pub(crate) fn new() -> Self {
        Self(Memo::new(REMEMBERED))
    }

    /// The body as it lies once it has stopped moving.
    pub(crate) fn at_rest(&self, plan: &Plan) -> Result<Posture, Failure> {
        let numb = Plan { sensors: Vec::new(), ..plan.clone() };
        let Ok(rest) =
            self.0.recall(Digest::of(format_args!("{numb:?}")), || Ok::<_, Infallible>(at_rest(&numb)));
        rest
    }
}

fn at_rest(plan: &Plan) -> Result<Posture, Failure> {
    let tilted = on_the_ground(plan, Pose::from_rotation(turn(TILT_AXIS, TILT)));
    let (collapsed, _) = COLLAPSE.run(plan, &tilted)?;
    match PROOF.run(plan, &collapsed)? {
        (posture, true) => Ok(posture),
        (_, false) => Err(Failure::Restless),
    }
}

fn on_the_ground(plan: &Plan, pose: Pose) -> Posture {
    let mut scene = Scene::default();
    plan.add_to(&mut scene, pose.append_translation(Vec3A::NEG_Z * plan.lowest_point(pose)));
    centred(Simulation::new(&scene).posture(0))
}

impl Stage {
    /// How the body lies at the end, and whether it is still.
    fn run(&self, plan: &Plan, start: &Posture) -> Result<(Posture, bool), Failure> {
        let ice = Surface { friction: 0.0, ..Surface::default() };
        let mut scene = Scene { timestep: TIMESTEP, planes: vec![Plane::ground(ice)], ..Scene::default() };
        plan.add_to(&mut scene, Pose::IDENTITY);
        if self.is_slack {
            scene.motors.clear();
            scene
                .bodies
                .iter_mut()
                .flat_map(|body| &mut body.colliders)
                .for_each(|it| it.surface.friction = 0.0);
        }
        let mut simulation = Simulation::new(&scene);
        simulation.set_posture(0, start);
        for (motor, effector) in plan.effectors.iter().enumerate().filter(|_| !self.is_slack) {
            simulation.command(motor, effector.centre);
        }

        let centres = |simulation: &Simulation| {
            (0..scene.bodies.len()).map(|body| simulation.centre(body)).collect::<Vec<_>>()
        };
        for _ in 0..self.tries {
            let before = centres(&simulation);
            for _ in 0..self.steps {
                let energy = simulation.kinetic_energy();
                simulation.step().map_err(|_| Failure::Diverged)?;
                // Kinetic damping: a body is at its lowest when it is at its fastest, so stop it there.
                if self.is_slack && simulation.kinetic_energy() < energy {
                    simulation.halt();
                }
            }
            if before.iter().zip(centres(&simulation)).all(|(before, now)| before.distance(now) < self.still)
            {
                return Ok((centred(simulation.posture(0)), true));
            }
            if !self.is_slack {
                simulation.halt();
            }
        }
        Ok((centred(simulation.posture(0)), false))
    }
}

fn centred(mut posture: Posture) -> Posture {
    posture.centre *= Vec3A::Z;
    posture
}
