//! Poses a scene: by a keyframe, or by the positions of named joints.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use physics::{JointId, JointKind, Pose, Quat, Vec3A};

use super::element::Element;
use super::model::{FileJoint, Model};
use super::names::named;
use super::xml::Node;
use super::{Note, Result, assembly};

impl<'a> Model<'a> {
    /// Each keyframe, and its name. A keyframe that has none goes by its number, from 0.
    pub(super) fn keyframes(&self) -> Vec<(String, &'a Node)> {
        let keys = self.root.all("keyframe").flat_map(|section| section.all("key")).enumerate();
        keys.map(|(index, key)| {
            (if key.name().is_empty() { index.to_string() } else { key.name().into() }, key)
        })
        .collect()
    }

    /// Puts the scene in the pose of a keyframe, and returns the controls that the keyframe gives.
    pub(super) fn apply_keyframe(&mut self, name: &str) -> Result<Vec<f32>> {
        let keys = self.keyframes();
        let by_name = BTreeMap::from_iter(keys.iter().map(|(name, key)| (name.as_str(), *key)));
        let key = match keys.first() {
            // MuJoCo's name for a keyframe that has none.
            Some((_, first)) if name.is_empty() => first,
            _ => named(&by_name, "keyframe", name, self.root)?,
        };
        let element = Element::new(key);
        let list = |attribute| {
            element.numbers(attribute, 0, usize::MAX).map(|it| Vec::from_iter(it.iter().map(|&it| it as f32)))
        };
        let (positions, controls) = (list("qpos")?, list("ctrl")?);
        if list("qvel")?.iter().any(|&it| it != 0.0) {
            self.warn(key.note("qvel is not applied: everything starts at rest"));
        }
        let mut rest = &positions[..];
        for FileJoint { id, reference, .. } in self.joints.clone() {
            let body = &mut self.scene.bodies[id.body];
            let kind = body.joints[id.index].kind;
            // As in MuJoCo, a short list leaves the last joints as they are written.
            let Some(own) = rest.split_off(..kind.dofs() + usize::from(kind.dofs() > 1)) else { break };
            let rotation = |w, x, y, z| {
                Some(Quat::from_xyzw(x, y, z, w))
                    .filter(|it| it.length() > 1e-9)
                    .unwrap_or_default()
                    .normalize()
            };
            match *own {
                [x, y, z, w, i, j, k] => {
                    body.pose = Pose::from_parts(Vec3A::new(x, y, z), rotation(w, i, j, k))
                }
                [w, x, y, z] => body.joints[id.index].start = rotation_vector(rotation(w, x, y, z)),
                _ => body.joints[id.index].start = Vec3A::X * (own[0] - reference),
            }
        }
        if !rest.is_empty() || controls.len() > self.actuators.len() {
            return Err(key.note("the numbers of qpos and ctrl do not fit the joints and the actuators"));
        }
        Ok(controls)
    }

    /// The hinge or slider with this name.
    pub(super) fn joint_named(&self, name: &str, at: &Node) -> Result<FileJoint<'a>> {
        let scalars =
            self.joints.iter().filter(|it| !it.node.name().is_empty() && self.kind_of(it).dofs() == 1);
        named(&BTreeMap::from_iter(scalars.map(|it| (it.node.name(), *it))), "hinge or slider", name, at)
            .copied()
    }

    pub(super) fn kind_of(&self, joint: &FileJoint) -> JointKind {
        self.scene.bodies[joint.id.body].joints[joint.id.index].kind
    }

    /// Starts the named joints at these positions, which are in the file's own terms. The other joints of their loops
    /// and couplings follow.
    pub(super) fn apply_pose(&mut self, pose: &IndexMap<String, f64>) -> Result<()> {
        let moves = Vec::from_iter(pose.iter().map(|(name, &position)| self.move_of(name, position as f32)));
        Note::all(moves.iter().filter_map(|it| it.clone().err()))?;
        assembly::move_joints(&mut self.scene, &Vec::from_iter(moves.into_iter().flatten()))
            .ok_or_else(|| self.root.note("the robot's loops and couplings cannot close in body.pose"))
    }

    /// The joint with this name, and the `position` as the simulation counts it.
    fn move_of(&self, name: &str, position: f32) -> Result<(JointId, f32)> {
        let FileJoint { node, id, reference, .. } = self.joint_named(name, self.root)?;
        match self.scene.bodies[id.body].joints[id.index].range.map(|range| range.map(|end| end + reference)) {
            Some([least, most]) if !(least - 1e-4..=most + 1e-4).contains(&position) => Err(node.note(format!(
                "body.pose puts \"{name}\" at {position}, and its range is {least} to {most} in radians or metres"
            ))),
            _ => Ok((id, position - reference)),
        }
    }

    /// Moves each hinge and slider that starts outside its range to the nearer end.
    pub(super) fn clamp_to_ranges(&mut self) {
        for joint in
            self.scene.bodies.iter_mut().flat_map(|body| &mut body.joints).filter(|it| it.kind.dofs() == 1)
        {
            joint.start.x =
                joint.range.map_or(joint.start.x, |[least, most]| joint.start.x.clamp(least, most));
        }
    }
}

fn rotation_vector(rotation: Quat) -> Vec3A {
    let vector = Vec3A::from(rotation.xyz()) * rotation.w.signum();
    vector.normalize_or_zero() * (2.0 * libm::atan2f(vector.length(), rotation.w.abs()))
}
