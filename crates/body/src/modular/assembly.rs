//! Makes the parts and motors of a plan from the modules of a kit.

use std::f32::consts::PI;
use std::sync::Arc;

use physics::{
    Body, Collider, Drive, Inertial, Joint, JointId, JointKind, Mat3A, Motor, Pose, Vec3A, overlap, turn,
};

use super::kit::Kit;
use super::plan::{Module, ModuleKind, Plan, Slot, attachment};
use crate::morphology::free_body;
use crate::{Effector, Morphology, Part};

/// Modules may overlap by this distance in metres, which is only touching.
const TOUCHING: f32 = 1e-4;
/// The density that MuJoCo gives a shape that has no mass of its own, in kg/m³.
const MUJOCO_DENSITY: f32 = 1000.0;
/// A brick whose mass goes to its link keeps this share, so that it still has a centre.
const KEPT_MASS: f32 = 1e-4;

/// The pose of a module on a slot, in its parent's frame.
pub(super) fn mounting(kit: &Kit, parent: ModuleKind, slot: Slot, module: Module) -> Pose {
    Pose::from_parts(kit.slot_position(parent, slot), slot.rotation(module.roll))
}

/// The room that a module takes in a body at rest.
pub(super) struct Solid {
    pub pose: Pose,
    boxes: Vec<Collider>,
}

impl Solid {
    pub(super) fn new(kit: &Kit, kind: ModuleKind, pose: Pose) -> Self {
        let boxes = kit.colliders(kind).into_iter().chain(kit.mounts(kind));
        Self { pose, boxes: boxes.map(|it| Collider { pose: pose * it.pose, ..it }).collect() }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Collider, b: &Collider| {
            a.pose.translation.distance(b.pose.translation)
                < a.shape.bounding_radius() + b.shape.bounding_radius()
                && overlap((a.shape.clone(), a.pose), (b.shape.clone(), b.pose)) > TOUCHING
        };
        self.boxes.iter().any(|a| other.boxes.iter().any(|b| meet(a, b)))
    }
}

impl Plan {
    /// Each module, in order, with its parent's index and its pose in its parent's frame. The core has neither.
    fn mounted(&self, kit: &Kit) -> impl Iterator<Item = (&str, ModuleKind, Option<(usize, Pose)>)> {
        self.0.iter().map(|(path, &module)| {
            let mount = attachment(path).map(|(parent, slot)| {
                let index = self.0.keys().take_while(|it| it.as_str() != parent).count();
                (index, mounting(kit, self.0[parent].kind, slot, module))
            });
            (path.as_str(), module.kind, mount)
        })
    }

    /// The names of two modules that are inside each other, if any are. A module may be inside its own parent.
    pub(super) fn overlapping(&self, kit: &Kit) -> Option<[String; 2]> {
        let mut solids = Vec::<(&str, Solid)>::new();
        for (path, kind, mount) in self.mounted(kit) {
            let own = Solid::new(
                kit,
                kind,
                mount.map_or(Pose::IDENTITY, |(parent, pose)| solids[parent].1.pose * pose),
            );
            let mut others =
                solids.iter().enumerate().filter(|(index, _)| mount.is_some_and(|it| it.0 != *index));
            if let Some((_, (other, _))) = others.find(|(_, (_, other))| own.overlaps(other)) {
                return Some([self.name(other), self.name(path)]);
            }
            solids.push((path, own));
        }
        None
    }

    /// The body, with a part for each module and no sensors.
    pub(super) fn morphology(self, kit: &Kit) -> Morphology {
        let (servo, mut body) = (&kit.hinge, Morphology::default());
        let (range, limit) = (servo.range as f32, |it: Option<f64>| it.unwrap_or(f64::INFINITY) as f32);
        let drive = Drive::Position { stiffness: servo.stiffness as f32, damping: servo.damping as f32 };
        let hinge = Joint {
            anchor: Vec3A::X * servo.pivot as f32,
            range: Some([-range, range]),
            armature: servo.armature as f32,
            ..Joint::new(JointKind::Hinge(Vec3A::Y))
        };
        for (path, kind, mount) in self.mounted(kit) {
            let mut own = free_body(kit.colliders(kind));
            if let Some((parent, pose)) = mount {
                let mounts = kit.mounts(kind).map(|it| Collider { pose: pose * it.pose, ..it });
                body.parts[parent].body.colliders.extend(mounts);
                own = Body { parent: Some(parent), pose, joints: Vec::new(), ..own };
            }
            if kind == ModuleKind::Hinge {
                own.joints.push(hinge);
                let joint = JointId::of(body.parts.len());
                let motor = Motor::on_joint(joint, 0, drive, limit(servo.torque), limit(servo.top_speed));
                body.effectors.push(Effector::new(motor, range));
            }
            body.parts.push(Part { name: self.name(path), body: own });
        }
        Morphology { plan: Some(Arc::new(self)), ..body }
    }
}

/// Turns a body as it is declared into the body that Revolve2 1.2.4 simulates.
pub(super) fn imitate_revolve2(body: &mut Morphology) {
    for Effector { motor, .. } in &mut body.effectors {
        (motor.strength, motor.top_speed) = (f32::INFINITY, f32::INFINITY);
    }
    // Each part's link, which is its nearest ancestor that has a joint, and its pose in that link's frame.
    let mut links = Vec::<(usize, Pose)>::new();
    for (index, Part { body, .. }) in body.parts.iter().enumerate() {
        let welded_to = body.parent.filter(|_| body.joints.is_empty());
        links.push(
            welded_to
                .map_or((index, Pose::IDENTITY), |parent| (links[parent].0, links[parent].1 * body.pose)),
        );
    }
    let mut pieces = vec![Vec::new(); links.len()];
    for (Part { body, .. }, &(link, pose)) in body.parts.iter_mut().zip(&links) {
        if link == 0 {
            body.colliders.iter_mut().for_each(|it| it.mass = it.shape.volume() * MUJOCO_DENSITY);
        } else {
            let kept = if body.joints.is_empty() { KEPT_MASS } else { 0.0 };
            let moved = body.inertials().map(|it| it.with_mass(it.mass * (1.0 - kept)));
            pieces[link].extend(moved.map(|it| Inertial { pose: pose * it.pose, ..it }));
            body.colliders.iter_mut().for_each(|it| it.mass *= kept);
        }
    }
    // Every link but the core's has lost its products of inertia.
    for (part, pieces) in body.parts.iter_mut().zip(pieces).filter(|it| !it.1.is_empty()) {
        let Inertial { mass, pose, moments } = Inertial::combined(pieces);
        let axes = Mat3A::from_quat(pose.rotation);
        let moments = [0, 1, 2].map(|axis| (axes.row(axis) * axes.row(axis)).dot(moments)).into();
        part.body.inertial = Some(Inertial { mass, pose: Pose::from_translation(pose.translation), moments });
    }
    body.parts[0].body.pose = Pose::from_rotation(turn(Vec3A::Z, PI));
}
