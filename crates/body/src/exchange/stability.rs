//! What it takes to simulate a robot well: a time step that fits it, and motors that cannot run away.

use physics::{Drive, Equality, JointId, JointKind, Pose, Scene, Simulation, Transmission};

use crate::Morphology;

/// A step covers at most this many radians of the fastest oscillation.
const MAX_PHASE: f32 = 1.0;
/// The longest step for a robot with a closed loop, and the shortest that is chosen for any robot, in seconds.
const LOOP_STEP: f32 = 0.0025;
const SHORTEST_STEP: f32 = 0.0005;
/// A simulation diverges at this rate, in rad/s or m/s. A motor that could get there within a second is a danger.
const RUNAWAY: f32 = 1000.0;

fn inertias(morphology: &Morphology, transmissions: &[Transmission]) -> Vec<f32> {
    let mut scene = Scene::default();
    morphology.add_to(&mut scene, Pose::IDENTITY);
    Simulation::new(&scene).effective_inertias(transmissions)
}

/// The longest step that follows the robot's springs and servos. One that is damped critically or more does not oscillate,
/// and sets no limit.
pub(super) fn max_timestep(morphology: &Morphology) -> f32 {
    let mut springs = Vec::new();
    for (body, part) in morphology.parts.iter().enumerate() {
        for (index, joint) in part.body.joints.iter().enumerate().filter(|it| it.1.kind != JointKind::Free) {
            let axes = (0..joint.kind.dofs())
                .map(|axis| Transmission::Joint { joint: JointId { body, index }, axis });
            springs.extend(axes.map(|axis| (axis, joint.stiffness, joint.damping)));
        }
    }
    let tendons = morphology.linkage.tendons.iter().enumerate();
    springs.extend(tendons.map(|(index, it)| (Transmission::Tendon(index), it.stiffness, it.damping)));
    for motor in morphology.effectors.iter().map(|it| it.motor) {
        if let Drive::Position { stiffness, damping } = motor.drive
            && let Some(spring) = springs.iter_mut().find(|it| it.0 == motor.transmission)
        {
            (spring.1, spring.2) = (spring.1 + stiffness, spring.2 + damping);
        }
    }
    let inertias = inertias(morphology, &Vec::from_iter(springs.iter().map(|it| it.0)));
    let oscillating = springs
        .iter()
        .zip(inertias)
        .filter(|&(&(_, stiffness, damping), inertia)| damping * damping < 3.9 * stiffness * inertia);
    let steps = oscillating.map(|(&(_, stiffness, _), inertia)| MAX_PHASE * (inertia / stiffness).sqrt());
    let has_loop = morphology.linkage.equalities.iter().any(|it| !matches!(it, Equality::Coupling { .. }));
    steps.fold(if has_loop { LOOP_STEP } else { f32::INFINITY }, f32::min).max(SHORTEST_STEP)
}

/// Each effector whose motor nothing would stop from running away, and the seconds that would take.
pub(super) fn runaways(morphology: &Morphology) -> Vec<(usize, f32)> {
    let motors = Vec::from_iter(morphology.effectors.iter().map(|it| it.motor));
    let inertias = inertias(morphology, &Vec::from_iter(motors.iter().map(|it| it.transmission)));
    let runaway = |(index, (motor, inertia)): (usize, (&physics::Motor, f32))| {
        let joint = morphology.joint(motor.joint_axis()?.0);
        let is_unbounded =
            motor.drive == Drive::Torque && motor.top_speed > RUNAWAY && joint.kind != JointKind::Free;
        let is_unhindered =
            joint.range.is_none() && joint.stiffness == 0.0 && motor.strength > joint.damping * RUNAWAY;
        Some((index, RUNAWAY * inertia / motor.strength))
            .filter(|it| is_unbounded && is_unhindered && it.1 < 1.0)
    };
    motors.iter().zip(inertias).enumerate().filter_map(runaway).collect()
}
