//! The state of a rigid robot as columns of a trace. `docs/audit.md` explains them.

use environment::Body;
use physics::{JointId, JointKind, Simulation, Vec3A};

use crate::arena::Arena;

/// The name and the value of each column, for the robot in a seat.
pub(crate) fn columns(arena: &Arena, seat: usize) -> Vec<(String, f32)> {
    let (simulation, morphology, root) = (&arena.simulation, arena.morphology(seat), arena.root(seat));
    let mut cells = Vec::new();
    let mut add = |stem: &str, ends: &[&str], values: &[f32]| {
        cells.extend(ends.iter().zip(values).map(|(end, &value)| (format!("{stem}.{end}"), value)));
    };
    add("centre", &["x", "y", "z"], &arena.centre(seat).to_array());
    for (index, part) in morphology.parts.iter().enumerate() {
        let (name, body) = (morphology.part_name(index), root + index);
        let pose = simulation.pose(body);
        add(&name, &["x", "y", "z"], &pose.translation.to_array());
        add(&name, &["qx", "qy", "qz", "qw"], &pose.rotation.to_array());
        add(&name, &["contact.x", "contact.y", "contact.z"], &contact_force(simulation, body).to_array());
        let joints = part.body.joints.iter().enumerate().filter(|(_, joint)| joint.kind != JointKind::Free);
        let axes = joints.flat_map(|(index, joint)| (0..joint.kind.dofs()).map(move |axis| (index, axis)));
        for (number, (index, axis)) in axes.enumerate() {
            let joint = JointId { body, index };
            let values = [simulation.joint_position(joint, axis), simulation.joint_rate(joint, axis)];
            add(&format!("{name}.joint.{number}"), &["position", "rate"], &values);
        }
    }
    for (motor, name) in (arena.first_motor(seat)..).zip(morphology.effector_names()) {
        add(&name, &["torque"], &[simulation.motor_force(motor)]);
    }
    cells
}

fn contact_force(simulation: &Simulation, body: usize) -> Vec3A {
    let share =
        |bodies: [Option<usize>; 2]| f32::from(bodies[1] == Some(body)) - f32::from(bodies[0] == Some(body));
    simulation.contact_forces().map(|contact| contact.force * share(contact.bodies)).sum()
}
