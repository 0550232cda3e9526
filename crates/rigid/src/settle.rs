//! Lets a body find its rest before the clock starts, so that falling earns it nothing.

use std::convert::Infallible;

use base::{Cache, Digest, Failure};
use body::{Friction, Morphology};
use physics::{ContactMaterial, Plane, Pose, Posture, Scene, Simulation, Vec3A, turn};

use crate::scenery::Scenery;

/// The time step of settling. It is fixed, so that a change of the world's step does not change where a robot starts.
const TIMESTEP: f32 = 0.005;

/// A body starts this far off the level, in radians, so that it cannot stay balanced by symmetry alone.
const TILT: f32 = 0.05;
const TILT_AXIS: Vec3A = Vec3A::new(0.6, 0.8, 0.0);

/// Where gravity is weaker than this, in m/s², things fall more slowly, and are given up to [`MOST_SLOWDOWN`] times as
/// long.
const USUAL_GRAVITY: f64 = 9.81;
const MOST_SLOWDOWN: f64 = 10.0;

/// How many bodies' resting postures are cached.
const CACHE_SIZE: usize = 512;

/// One way of waiting for a body to lie still.
struct Phase {
    /// Whether friction, water and motors are all switched off, so that joints hang slack.
    is_slack: bool,
    timestep: f32,
    /// The phase ends when no part's centre moves `still` metres in `steps`, or else after `tries` such periods.
    steps: usize,
    still: f32,
    tries: usize,
}

/// As in Sims (1994), the body first collapses with no friction and no muscles.
const COLLAPSE: Phase = Phase { is_slack: true, timestep: TIMESTEP, steps: 60, still: 1e-3, tries: 30 };
/// The collapsed body must then stay put under a trial's own physics, with no extra damping.
const HOLD: Phase = Phase { is_slack: false, timestep: TIMESTEP, steps: 160, still: 1e-4, tries: 12 };
/// The body must also stay put at the finest usual time step, which may show a tremor that a coarser step damps.
const FINE_HOLD: Phase = Phase { timestep: 0.002, steps: 200, tries: 1, ..HOLD };
/// A body that twitches whenever a trial begins may still pass, if it goes nowhere for as long as a trial lasts, at
/// several steps.
const LAST_CHANCES: [Phase; 3] = [last_chance(TIMESTEP), last_chance(0.003), last_chance(0.002)];

const fn last_chance(timestep: f32) -> Phase {
    Phase { is_slack: false, timestep, steps: (8.0 / timestep) as usize, still: 1e-3, tries: 1 }
}

/// The body as it was built, just touching the ground.
pub(crate) fn as_built(morphology: &Morphology) -> Rest {
    Rest { posture: on_the_ground(morphology, Pose::IDENTITY), is_still: true }
}

/// How a body lies after settling.
#[derive(Clone)]
pub(crate) struct Rest {
    pub posture: Posture,
    /// Whether the body has been shown to stay in this posture.
    pub is_still: bool,
}

/// Settles bodies in one world's gravity, friction and water, with a cache, since most children have a body seen before.
pub(crate) struct Settler(Cache<Result<Rest, Failure>>);

impl Settler {
    pub(crate) fn new() -> Self {
        Self(Cache::new(CACHE_SIZE))
    }

    /// The body as it lies once it has stopped moving, or has had long enough to.
    pub(crate) fn at_rest(&self, morphology: &Morphology, scenery: &Scenery) -> Result<Rest, Failure> {
        let sensorless = Morphology { sensors: Vec::new(), visuals: Vec::new(), ..morphology.clone() };
        let Ok(rest) = self.0.get_or_insert_with(Digest::of(format_args!("{sensorless:?}")), || {
            Ok::<_, Infallible>(at_rest(&sensorless, scenery))
        });
        rest
    }
}

fn at_rest(morphology: &Morphology, scenery: &Scenery) -> Result<Rest, Failure> {
    let tilted = on_the_ground(morphology, Pose::from_rotation(turn(TILT_AXIS, TILT)));
    let collapsed = COLLAPSE.run(morphology, scenery, &tilted)?.posture;
    let Rest { posture, is_still } = HOLD.run(morphology, scenery, &collapsed)?;
    let is_still = is_still && FINE_HOLD.run(morphology, scenery, &posture)?.is_still;
    for phase in LAST_CHANCES.iter().filter(|_| !is_still) {
        if !phase.run(morphology, scenery, &posture)?.is_still {
            return Ok(Rest { posture, is_still: false });
        }
    }
    Ok(Rest { posture, is_still: true })
}

fn on_the_ground(morphology: &Morphology, pose: Pose) -> Posture {
    let mut scene = Scene::default();
    morphology.add_to(&mut scene, pose.append_translation(Vec3A::NEG_Z * morphology.lowest_point(pose)));
    centred(&Simulation::new(&scene))
}

impl Phase {
    fn run(&self, morphology: &Morphology, scenery: &Scenery, start: &Posture) -> Result<Rest, Failure> {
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
            (self.steps as f64 * (USUAL_GRAVITY / scenery.gravity).sqrt().clamp(1.0, MOST_SLOWDOWN)) as usize;
        let mut fresh = Simulation::new(&scene);
        for (motor, effector) in morphology.effectors.iter().enumerate().filter(|_| !self.is_slack) {
            fresh.command(motor, effector.centre);
        }
        fresh.settle_filters();
        let laid = |posture: &Posture| {
            let mut simulation = fresh.clone();
            simulation.set_posture(0, posture);
            simulation
        };
        let mut simulation = laid(start);

        let centres = |it: &Simulation| Vec::from_iter((0..scene.bodies.len()).map(|body| it.centre(body)));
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
            if before.iter().zip(centres(&simulation)).all(|(then, now)| then.distance(now) < self.still) {
                return Ok(Rest { posture: centred(&simulation), is_still: true });
            }
            // A trial's solver starts with no impulses to go on from, and a body that is wedged by friction may then slip.
            if !self.is_slack {
                simulation = laid(&centred(&simulation));
            }
        }
        Ok(Rest { posture: centred(&simulation), is_still: false })
    }
}

/// The posture of a simulation's only robot, moved over the origin.
fn centred(simulation: &Simulation) -> Posture {
    let mut posture = simulation.posture(0);
    posture.centre *= Vec3A::Z;
    posture
}
