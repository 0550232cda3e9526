//! Tells bodies apart, whatever their genes and brains.

use base::Seed;
use physics::{JointKind, Pose, Shape};

use crate::Morphology;

impl Morphology {
    /// The body's exact digest, as a number.
    pub(crate) fn shape(&self) -> u32 {
        self.digests()[1].bits()
    }

    /// The two digests of a [`Fingerprint`](environment::Fingerprint).
    pub(crate) fn digests(&self) -> [Seed; 2] {
        let (mut layout, mut numbers) = (Seed::new(0), Vec::new());
        let placed = |pose: Pose| pose.translation.to_array().into_iter().chain(pose.rotation.to_array());
        for body in self.parts.iter().map(|part| &part.body) {
            layout = layout.number(body.parent.map_or(u64::MAX, |parent| parent as u64));
            numbers.extend(placed(body.pose));
            for joint in &body.joints {
                layout = layout.name(joint.kind.name());
                if let JointKind::Hinge(axis) | JointKind::Slider(axis) = joint.kind {
                    numbers.extend(axis.to_array());
                }
                numbers.extend(joint.anchor.to_array().into_iter().chain(joint.range.into_iter().flatten()));
            }
            for collider in &body.colliders {
                layout = layout.name(collider.shape.name());
                numbers.extend(placed(collider.pose).chain(match collider.shape {
                    Shape::Box { half_sides } => half_sides.to_array(),
                    Shape::Sphere { radius } => [radius; 3],
                    Shape::Cylinder { radius, half_length } | Shape::Capsule { radius, half_length } => {
                        [radius, radius, half_length]
                    }
                    Shape::Ellipsoid { .. } | Shape::Hull(_) => collider.shape.half_extents().to_array(),
                }));
            }
        }
        let exact = numbers.iter().fold(layout, |seed, number| seed.number(number.to_bits().into()));
        [layout, exact]
    }
}
