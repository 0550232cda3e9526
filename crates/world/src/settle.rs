//! Lets a body find its rest before the clock starts, so that falling earns it nothing.

use base::Failure;
use body::Plan;
use physics::{Plane, Pose, Posture, Scene, Simulation, Surface, Vec3A, turn};

/// The same whatever the world's step, so that a change of step does not change where a robot starts.
const TIMESTEP: f32 = 0.005;
/// A body is at rest when the centre of no part strays `STILL` metres in this many steps.
const WINDOW: usize = 80;
const STILL: f32 = 4e-4;
/// About twelve seconds.
const MOST_WINDOWS: usize = 30;

/// A body starts this far off the level, in radians, so that it cannot stay balanced by symmetry alone.
const TILT: f32 = 0.05;
const TILT_AXIS: Vec3A = Vec3A::new(0.6, 0.8, 0.0);

/// The body as it was built, just touching the ground.
pub(crate) fn as_built(plan: &Plan) -> Posture {
    let mut scene = Scene::default();
    plan.add_to(&mut scene, Pose::from_translation(Vec3A::NEG_Z * plan.lowest_point(Pose::IDENTITY)));
    centred(Simulation::new(&scene).posture(0))
}

/// The body as it lies once it has stopped moving, with no motors and no friction, as in Sims (1994).
/// What rests without those also rests with them.
pub(crate) fn at_rest(plan: &Plan) -> Result<Posture, Failure> {
    let ice = Surface { friction: 0.0, ..Surface::default() };
    let mut scene = Scene { timestep: TIMESTEP, planes: vec![Plane::ground(ice)], ..Scene::default() };
    let tilted = Pose::from_rotation(turn(TILT_AXIS, TILT));
    plan.add_to(&mut scene, tilted.append_translation(Vec3A::NEG_Z * plan.lowest_point(tilted)));
    scene.motors.clear();
    scene.bodies.iter_mut().flat_map(|body| &mut body.colliders).for_each(|it| it.surface.friction = 0.0);

    let mut simulation = Simulation::new(&scene);
    let mut energy = 0.0;
    for _ in 0..MOST_WINDOWS {
        let before = marks(&scene, &simulation);
        for _ in 0..WINDOW {
            simulation.step().map_err(|_| Failure::Diverged)?;
            // Kinetic damping (Cundall 1976): a body is lowest when it is fastest, so stop it there.
            if simulation.kinetic_energy() < energy {
                simulation.halt();
            }
            energy = simulation.kinetic_energy();
        }
        if before.iter().zip(marks(&scene, &simulation)).all(|(before, now)| before.distance(now) < STILL) {
            return Ok(centred(simulation.posture(0)));
        }
    }
    Err(Failure::Restless)
}

/// The centre of each part. A wheel that turns on the spot moves nothing.
fn marks(scene: &Scene, simulation: &Simulation) -> Vec<Vec3A> {
    (0..scene.bodies.len()).map(|body| simulation.centre(body)).collect()
}

fn centred(mut posture: Posture) -> Posture {
    posture.centre *= Vec3A::Z;
    posture
}
