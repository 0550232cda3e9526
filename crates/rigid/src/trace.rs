//! The state of a rigid robot as columns of a trace. `docs/audit.md` explains them.

use environment::Body;
use physics::{JointId, JointKind, Simulation, Vec3A};

use crate::arena::Arena;

/// The name and the value of each column, for the robot in a slot.
pub(crate) fn columns(arena: &Arena, slot: usize) -> Vec<(String, f32)> {
    let (simulation, morphology, root) = (&arena.simulation, arena.morphology(slot), arena.root(slot));
    let mut cells = Vec::new();
    let mut add = |stem: &str, ends: &[&str], values: &[f32]| {
        cells.extend(ends.iter().zip(values).map(|(end, &value)| (format!("{stem}.{end}"), value)));
    };
    add("centre", &["x", "y", "z"], &arena.centre(slot).to_array());
    for (index, part) in morphology.parts.iter().enumerate() {
        let (name, body) = (morphology.part_name(index), root + index);
        let pose = simulation.pose(body);
        add(&name, &["x", "y", "z"], &pose.translation.to_array());
        add(&name, &["qx", "qy", "qz", "qw"], &pose.rotation.to_array());
        add(&name, &["contact.x", "contact.y", "contact.z"], &contact_force(simulation, body).to_array());
        for (joint, _, axis) in joint_axes(body, &part.body) {
            let values = [simulation.joint_position(joint, axis), simulation.joint_rate(joint, axis)];
            add(
                &morphology.joint_name(JointId { body: index, ..joint }, axis),
                &["position", "rate"],
                &values,
            );
        }
    }
    for (motor, name) in (arena.first_motor(slot)..).zip(morphology.effector_names()) {
        add(&name, &["torque"], &[simulation.motor_force(motor)]);
    }
    cells
}

/// Each axis of each joint of the body with this index, except for a free joint's.
pub(crate) fn joint_axes(
    body: usize,
    design: &physics::Body,
) -> impl Iterator<Item = (JointId, JointKind, usize)> {
    let joints = design.joints.iter().map(|it| it.kind).enumerate().filter(|it| it.1 != JointKind::Free);
    joints.flat_map(move |(index, kind)| {
        (0..kind.dofs()).map(move |axis| (JointId { body, index }, kind, axis))
    })
}

fn contact_force(simulation: &Simulation, body: usize) -> Vec3A {
    let share =
        |bodies: [Option<usize>; 2]| f32::from(bodies[1] == Some(body)) - f32::from(bodies[0] == Some(body));
    simulation.contact_forces().map(|contact| contact.force * share(contact.bodies)).sum()
}
