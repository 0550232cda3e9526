//! Poses a mechanism without tearing its loops. Servos drag the posed joints into place in a simulation that has no
//! gravity and no contacts, and the solver brings the other joints along.

use std::collections::BTreeSet;
use std::iter::successors;

use physics::{Drive, Equality, JointId, Motor, Pose, Scene, Simulation, Site, Vec3A};

/// The joints move over this many steps, slowly enough that no loop flips over, and then rest for as many.
const STEPS: usize = 400;
const SERVO: Drive = Drive::Position { stiffness: 1e6, damping: 1e4 };
/// The least damping of a joint, so that nothing swings on.
const DAMPING: f32 = 1.0;
/// How far a joint may end from where it was sent, and an equality from holding, in radians or metres.
const TOLERANCE: f32 = 0.005;

/// Starts each hinge or slider of `moves` at its position, and the joints that are tied to it wherever they must then
/// be. Returns `None` if the equalities cannot hold.
pub(super) fn move_joints(scene: &mut Scene, moves: &[(JointId, f32)]) -> Option<()> {
    let tied = tied_bodies(scene);
    if moves.iter().any(|(joint, _)| tied.contains(&joint.body)) {
        let dragged = drag(scene, moves)?;
        for body in tied {
            for (index, joint) in
                scene.bodies[body].joints.iter_mut().enumerate().filter(|it| it.1.kind.dofs() <= 3)
            {
                let id = JointId { body, index };
                (0..joint.kind.dofs()).for_each(|axis| joint.start[axis] = dragged.joint_position(id, axis));
            }
        }
    }
    for &(JointId { body, index }, position) in moves {
        scene.bodies[body].joints[index].start = Vec3A::X * position;
    }
    Some(())
}

/// The bodies whose joints are in a loop or a coupling.
fn tied_bodies(scene: &Scene) -> BTreeSet<usize> {
    let ancestry = |body| BTreeSet::from_iter(successors(body, |&it: &usize| scene.bodies[it].parent));
    let of_equality = |equality: &Equality| match equality {
        Equality::Connect([a, b]) | Equality::Weld([a, b]) => &ancestry(a.body) ^ &ancestry(b.body),
        Equality::Coupling { follower, leader, .. } => {
            follower.iter().chain(leader).map(|it| it.0.body).collect()
        }
    };
    scene.linkage.equalities.iter().flat_map(of_equality).collect()
}

/// A simulation in which the `moves` have been made, if they can be.
fn drag(scene: &Scene, moves: &[(JointId, f32)]) -> Option<Simulation> {
    let servo = |&(joint, _): &(JointId, f32)| Motor::on_joint(joint, 0, SERVO, f32::INFINITY, f32::INFINITY);
    let mut jig = Scene {
        gravity: Vec3A::ZERO,
        bodies: scene.bodies.clone(),
        motors: moves.iter().map(servo).collect(),
        linkage: scene.linkage.clone(),
        ..Scene::default()
    };
    for body in &mut jig.bodies {
        body.colliders.iter_mut().for_each(|it| (it.surface.layers, it.surface.mask) = (0, 0));
        body.joints
            .iter_mut()
            .filter(|it| it.kind.dofs() <= 3)
            .for_each(|it| it.damping = it.damping.max(DAMPING));
    }
    let mut simulation = Simulation::new(&jig);
    for step in 1..=2 * STEPS {
        for (motor, &(JointId { body, index }, to)) in moves.iter().enumerate() {
            let from = jig.bodies[body].joints[index].start.x;
            simulation.command(motor, from + (to - from) * (step as f32 / STEPS as f32).min(1.0));
        }
        simulation.step().ok()?;
    }
    let has_arrived =
        |&(joint, to): &(JointId, f32)| (simulation.joint_position(joint, 0) - to).abs() < TOLERANCE;
    let holds = |equality| error(equality, &simulation) < TOLERANCE;
    (moves.iter().all(has_arrived) && jig.linkage.equalities.iter().all(holds)).then_some(simulation)
}

/// How far apart an equality's sites are, or how far its follower is from where it should be.
fn error(equality: &Equality, simulation: &Simulation) -> f32 {
    let place =
        |site: &Site| (site.body.map_or(Pose::IDENTITY, |it| simulation.pose(it)) * site.pose).translation;
    let sum = |joints: &[(JointId, f32)]| {
        joints.iter().map(|&(joint, weight)| weight * simulation.joint_position(joint, 0)).sum::<f32>()
    };
    match equality {
        Equality::Connect([a, b]) | Equality::Weld([a, b]) => place(a).distance(place(b)),
        Equality::Coupling { follower, leader, coefficients } => {
            (sum(follower) - coefficients.iter().rfold(0.0, |value, next| value * sum(leader) + next)).abs()
        }
    }
}
