//! Lets a body find its rest before the clock starts, so that falling earns it nothing.

use std::convert::Infallible;

use base::{Cache, Digest, Failure};
use body::{Friction, Morphology};
use physics::{ContactMaterial, Plane, Pose, Posture, Scene, Simulation, Vec3A, turn};

use crate::scenery::Scenery;

/// The same whatever the world's step, so that a change of step does not change where a robot starts.
const TIMESTEP: f32 = 0.005;

/// A body starts this far off the level, in radians, so that it cannot stay balanced by symmetry alone.
const TILT: f32 = 0.05;
const TILT_AXIS: Vec3A = Vec3A::new(0.6, 0.8, 0.0);

/// Things fall more slowly where gravity is weaker than this, in m/s², and are given up to so many times as long.
const USUAL_GRAVITY: f64 = 9.81;
const MOST_PATIENCE: f64 = 10.0;

/// How many bodies' rests are kept.
const REMEMBERED: usize = 512;

/// One way of waiting for a body to lie still.
struct Stage {
    /// Whether there is no friction, water or motor, so that joints hang slack.
    is_slack: bool,
    timestep: f32,
    /// The stage ends when no part's centre moves `still` metres in `steps`, or else after so many `tries`.
    steps: usize,
    still: f32,
    tries: usize,
}

/// As in Sims (1994), the body first collapses with no friction and no muscles.
const COLLAPSE: Stage = Stage { is_slack: true, timestep: TIMESTEP, steps: 60, still: 1e-3, tries: 30 };
/// Then it must prove that it stays put as it will lie in a trial, with nothing to calm it.
const PROOF: Stage = Stage { is_slack: false, timestep: TIMESTEP, steps: 160, still: 1e-4, tries: 12 };
/// And likewise at the finest step that a trial usually has, which may show a tremor that the other damps.
const FINE_PROOF: Stage = Stage { timestep: 0.002, steps: 200, tries: 1, ..PROOF };
/// A body that twitches whenever a trial begins may still pass, if it goes nowhere for as long as a trial lasts, at
/// several steps.
const LAST_CHANCES: [Stage; 3] = [last_chance(TIMESTEP), last_chance(0.003), last_chance(0.002)];

const fn last_chance(timestep: f32) -> Stage {
    Stage { is_slack: false, timestep, steps: (8.0 / timestep) as usize, still: 1e-3, tries: 1 }
}

/// The body as it was built, just touching the ground.
pub(crate) fn as_built(morphology: &Morphology) -> Rest {
    Rest { posture: on_the_ground(morphology, Pose::IDENTITY), is_still: true }
}

/// How a body lies after settling.
#[derive(Clone)]
pub(crate) struct Rest {
    pub posture: Posture,
    /// Whether it has proved that it stays there.
    pub is_still: bool,
}

/// Settles bodies in one world's gravity, friction and water, and remembers the latest. Most offspring have a body that has been seen before.
pub(crate) struct Settler(Cache<Result<Rest, Failure>>);

impl Settler {
    pub(crate) fn new() -> Self {
        Self(Cache::new(REMEMBERED))
    }

    /// The body as it lies once it has stopped moving, or has had long enough to.
    pub(crate) fn at_rest(&self, morphology: &Morphology, scenery: &Scenery) -> Result<Rest, Failure> {
        let numb = Morphology { sensors: Vec::new(), ..morphology.clone() };
        let Ok(rest) = self.0.get_or_insert_with(Digest::of(format_args!("{numb:?}")), || {
            Ok::<_, Infallible>(at_rest(&numb, scenery))
        });
        rest
    }
}

fn at_rest(morphology: &Morphology, scenery: &Scenery) -> Result<Rest, Failure> {
    let tilted = on_the_ground(morphology, Pose::from_rotation(turn(TILT_AXIS, TILT)));
    let (collapsed, _) = COLLAPSE.run(morphology, scenery, &tilted)?;
    let (lying, is_still) = PROOF.run(morphology, scenery, &collapsed)?;
    let is_still = is_still && FINE_PROOF.run(morphology, scenery, &lying)?.1;
    for stage in LAST_CHANCES.iter().filter(|_| !is_still) {
        if !stage.run(morphology, scenery, &lying)?.1 {
            return Ok(Rest { posture: lying, is_still: false });
        }
    }
    Ok(Rest { posture: lying, is_still: true })
}

fn on_the_ground(morphology: &Morphology, pose: Pose) -> Posture {
    let mut scene = Scene::default();
    morphology.add_to(&mut scene, pose.append_translation(Vec3A::NEG_Z * morphology.lowest_point(pose)));
    centred(Simulation::new(&scene).posture(0))
}

impl Stage {
    /// How the body lies at the end, and whether it is still.
    fn run(
        &self,
        morphology: &Morphology,
        scenery: &Scenery,
        start: &Posture,
    ) -> Result<(Posture, bool), Failure> {
        let ice = ContactMaterial { friction: 0.0, ..ContactMaterial::default() };
        let mut scene = Scene { planes: vec![Plane::ground(ice)], ..scenery.scene(self.timestep) };
        morphology.add_to(&mut scene, Pose::IDENTITY);
        if self.is_slack {
            (scene.motors, scene.fluid) = (Vec::new(), None);
            Friction::NONE.apply(&mut scene);
        } else {
            scenery.friction().apply(&mut scene);
        }
        let steps =
            (self.steps as f64 * (USUAL_GRAVITY / scenery.gravity).sqrt().clamp(1.0, MOST_PATIENCE)) as usize;
        let mut fresh = Simulation::new(&scene);
        for (motor, effector) in morphology.effectors.iter().enumerate().filter(|_| !self.is_slack) {
            fresh.command(motor, effector.centre);
        }
        let laid = |posture: &Posture| {
            let mut simulation = fresh.clone();
            simulation.set_posture(0, posture);
            simulation
        };
        let mut simulation = laid(start);

        let centres = |simulation: &Simulation| {
            (0..scene.bodies.len()).map(|body| simulation.centre(body)).collect::<Vec<_>>()
        };
        for _ in 0..self.tries {
            let before = centres(&simulation);
            for _ in 0..steps {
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
            // A trial's solver starts with no impulses to go on from, and a body that is wedged by friction may then slip.
            if !self.is_slack {
                simulation = laid(&centred(simulation.posture(0)));
            }
        }
        Ok((centred(simulation.posture(0)), false))
    }
}

fn centred(mut posture: Posture) -> Posture {
    posture.centre *= Vec3A::Z;
    posture
}
