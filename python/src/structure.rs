//! A rigid body as plain data, with the fields of `rabbitstew.Part`.

use body::Morphology;
use environment::Body;
use physics::{Collider, Drive, Joint, JointKind, Pose, Shape};
use serde_json::{Value, json};

/// Each part, from the root on.
pub(crate) fn parts(body: &Morphology) -> Value {
    let names = body.effector_names();
    let part = |(index, body::Part { body: own, .. }): (usize, &body::Part)| {
        let driving = body
            .effectors
            .iter()
            .zip(&names)
            .filter_map(|(it, name)| Some((it.motor, it.motor.joint_axis()?, name)));
        let motors = driving.filter(|(_, (joint, _), _)| joint.body == index).map(|(motor, (joint, axis), name)| {
            let drive = match motor.drive {
                Drive::Torque => "torque",
                Drive::Position { .. } => "position",
                Drive::Velocity { .. } => "velocity",
            };
            let (strength, top_speed) = (motor.strength, motor.top_speed);
            json!({ "name": name, "joint": joint.index, "axis": axis, "drive": drive, "strength": strength, "top_speed": top_speed })
        });
        let fields = json!({
            "name": body.part_name(index),
            "parent": own.parent.map(|parent| body.part_name(parent)),
            "mass": own.mass(),
            "shapes": Vec::from_iter(own.colliders.iter().map(shape)),
            "joints": Vec::from_iter(own.joints.iter().map(joint)),
            "motors": Vec::from_iter(motors),
        });
        posed(fields, own.pose)
    };
    body.parts.iter().enumerate().map(part).collect()
}

fn shape(collider: &Collider) -> Value {
    let sides = collider.shape.half_extents() * 2.0;
    let size = match collider.shape {
        Shape::Box { .. } | Shape::Ellipsoid { .. } | Shape::Hull(_) => vec![sides.x, sides.y, sides.z],
        Shape::Sphere { .. } => vec![sides.x],
        Shape::Cylinder { .. } | Shape::Capsule { .. } => vec![sides.x, sides.z],
    };
    posed(json!({ "kind": collider.shape.name(), "size": size }), collider.pose)
}

fn joint(joint: &Joint) -> Value {
    let axis = match joint.kind {
        JointKind::Hinge(axis) | JointKind::Slider(axis) => Some(axis.to_array()),
        JointKind::Free | JointKind::Ball => None,
    };
    json!({ "kind": joint.kind.name(), "axis": axis, "anchor": joint.anchor.to_array(), "range": joint.range })
}

fn posed(mut fields: Value, Pose { translation, rotation, .. }: Pose) -> Value {
    fields["position"] = json!(translation.to_array());
    fields["rotation"] = json!([rotation.w, rotation.x, rotation.y, rotation.z]);
    fields
}
