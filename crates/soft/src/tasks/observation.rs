//! The parts of an observation. Lengths are in metres, and velocities in Evolution Gym's units.

use glam::DVec2;

use super::geometry::mean;
use crate::VOXEL;

/// How far the robot sees up and down, in voxels.
const SIGHT: f64 = 5.0;

/// One part of an observation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    /// The mean velocity of the robot's points.
    Velocity,
    /// How far the robot has turned.
    Angle,
    /// The robot's points, from its centre: every x, and then every y.
    Points,
    /// The drop from the robot's centre to the terrain, in its own column and in so many on either side.
    Floor(usize),
    /// The rise to the terrain above, in such columns.
    Ceiling(usize),
    /// The centre of the task's object, from the robot's.
    ObjectOffset,
    ObjectVelocity,
    ObjectAngle,
    /// How many goals have been met, the x of the next, and how far ahead of the robot that is.
    Goal,
}

impl Channel {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Velocity => "velocity",
            Self::Angle => "angle",
            Self::Points => "points",
            Self::Floor(_) => "floor",
            Self::Ceiling(_) => "ceiling",
            Self::ObjectOffset => "object-offset",
            Self::ObjectVelocity => "object-velocity",
            Self::ObjectAngle => "object-angle",
            Self::Goal => "goal",
        }
    }

    /// How many numbers the channel has, for a robot with so many points.
    pub(crate) fn len(self, points: usize) -> usize {
        match self {
            Self::Angle | Self::ObjectAngle => 1,
            Self::Velocity | Self::ObjectOffset | Self::ObjectVelocity => 2,
            Self::Goal => 3,
            Self::Points => 2 * points,
            Self::Floor(reach) | Self::Ceiling(reach) => 2 * reach + 1,
        }
    }

    /// The name of one of the channel's numbers, for a robot with so many points.
    pub(crate) fn label(self, index: usize, points: usize) -> String {
        let (name, axis) = (self.name(), |axis: usize| ["x", "y"][axis]);
        match self {
            Self::Angle | Self::ObjectAngle => name.into(),
            Self::Velocity | Self::ObjectOffset | Self::ObjectVelocity => format!("{name}.{}", axis(index)),
            Self::Goal => format!("{name}.{}", ["number", "x", "offset"][index]),
            Self::Points => format!("{name}.{}.{}", index % points, axis(index / points)),
            Self::Floor(_) | Self::Ceiling(_) => format!("{name}.{index}"),
        }
    }
}

/// Fills in the distance to the nearest point of the terrain in each column around a robot, looking up if `direction` is 1,
/// and down if it is −1. A symmetric robot starts with points exactly on the edges of its columns, where they count for
/// neither. So this works in voxels and rounds as Evolution Gym does.
pub(super) fn scan(
    robot: impl ExactSizeIterator<Item = DVec2>,
    terrain: impl Iterator<Item = DVec2>,
    direction: f64,
    columns: &mut [f64],
) {
    let (centre, reach) = (mean(robot.map(|it| it / VOXEL)), (columns.len() / 2) as f64);
    columns.fill(SIGHT * VOXEL);
    let (middle, margin) = (centre.x * VOXEL, (reach + 1.0) * VOXEL);
    for point in terrain.filter(|it| (it.x - middle).abs() < margin).map(|it| it / VOXEL) {
        let distance = (point.y - centre.y) * direction * VOXEL;
        let nearest = (point.x - centre.x + reach) as usize;
        for (index, column) in columns.iter_mut().enumerate().skip(nearest).take(2) {
            let offset = index as f64 - reach;
            if distance > 0.0 && point.x > centre.x + (offset - 0.5) && point.x < centre.x + (offset + 0.5) {
                *column = column.min(distance);
            }
        }
    }
}
