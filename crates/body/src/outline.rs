//! Where a body's parts are beside its root: for the measures of shape, and for a brain that is fitted to the body.

use brain::{MotorLayout, MotorPlace};
use environment::shape::{self, Piece};
use physics::{Collider, Pose, Vec3A};

use crate::{Morphology, Part, Sensor};

impl Morphology {
    /// The value of each of [`shape::MEASURES`], for the body as it is built.
    pub fn descriptors(&self) -> [f64; shape::MEASURES.len()] {
        shape::measure(&self.plan.as_ref().map_or_else(|| self.pieces(), |plan| plan.pieces()))
    }

    /// Each part's pose in the root's frame.
    fn poses_from_root(&self) -> Vec<Pose> {
        self.poses(self.parts[0].body.start_pose().inverse())
    }

    fn pieces(&self) -> Vec<Piece> {
        let piece = |(index, (Part { body, .. }, pose)): (usize, (&Part, Pose))| {
            let corners = |Collider { shape, pose: own, .. }: &Collider| {
                [1.0, -1.0]
                    .map(|way| way * Vec3A::from(Vec3A::AXES.map(|it| shape.lowest(pose * *own, way * it))))
            };
            let bounds = body.colliders.iter().map(corners).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
            Piece {
                bounds: bounds.unwrap_or([pose.translation; 2]),
                volume: body.colliders.iter().map(|it| it.shape.volume()).sum(),
                kind: body.colliders.first().map_or("", |it| it.shape.name()),
                neighbours: self.children(index).count() + usize::from(index > 0),
                can_branch: true,
                is_jointed: index > 0 && !body.joints.is_empty(),
            }
        };
        self.parts.iter().zip(self.poses_from_root()).enumerate().map(piece).collect()
    }

    /// Each part's cell in a grid, counted from the root's. A part is one cell from its parent, along the axis on which it is
    /// furthest from it, so its cell does not change with its size.
    pub(crate) fn cells(&self) -> Vec<[i32; 3]> {
        let centre = |(Part { body, .. }, pose): (&Part, Pose)| {
            body.colliders.first().map_or(pose, |it| pose * it.pose).translation
        };
        let (centres, mut cells) =
            (Vec::from_iter(self.parts.iter().zip(self.poses_from_root()).map(centre)), Vec::new());
        for (part, own) in self.parts.iter().zip(&centres) {
            cells.push(part.body.parent.map_or([0; 3], |parent| {
                let (mut cell, way): ([i32; 3], _) = (cells[parent], own - centres[parent]);
                let axis = way.abs().max_position();
                cell[axis] += way[axis].signum() as i32;
                cell
            }));
        }
        cells
    }

    pub(crate) fn motor_places(&self) -> MotorLayout {
        let cells = self.cells();
        let place = |effector: &crate::Effector| {
            let part = effector.motor.joint_axis().map_or(0, |(joint, _)| joint.body);
            MotorPlace { part, cell: cells[part] }
        };
        let pointer = |wanted: Vec3A| {
            self.sensors.iter().position(|sensor| {
                matches!(*sensor, Sensor::Direction { part: 0, axis, .. } | Sensor::Offset { part: 0, axis, .. } if axis == wanted)
            })
        };
        MotorLayout {
            parents: self.parts.iter().map(|part| part.body.parent).collect(),
            motors: self.effectors.iter().map(place).collect(),
            sensors: self.sensors.len(),
            bearing: pointer(Vec3A::X).zip(pointer(Vec3A::Y)).map(Into::into),
        }
    }
}
