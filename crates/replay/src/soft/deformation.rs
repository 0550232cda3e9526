//! A soft body's shape and commands at any moment, which is a frame number with a fraction.

use glam::Vec2;

use super::{Material, Voxel};

/// A soft body as a log plays it. It lies in the log's plane z = 0, with Y up.
#[derive(Clone, Debug)]
pub struct Deformation {
    pub(crate) voxels: Vec<Voxel>,
    /// The body's thickness along Z, in metres.
    pub(crate) depth: f32,
    pub(crate) point_count: usize,
    /// A row for each frame: the X and Y of each point, and then each actuator's command.
    pub(crate) rows: Vec<Vec<f32>>,
}

impl Deformation {
    /// Where each point is at a moment.
    pub fn points(&self, frame: f64) -> impl Iterator<Item = Vec2> {
        let value = self.row(frame);
        (0..self.point_count).map(move |point| Vec2::new(value(2 * point), value(2 * point + 1)))
    }

    /// Each voxel's command at a moment, which is 0 unless the voxel is an actuator.
    pub fn commands(&self, frame: f64) -> impl Iterator<Item = f32> {
        let (value, mut column) = (self.row(frame), 2 * self.point_count - 1);
        self.voxels.iter().map(move |voxel| match voxel.material.is_actuator() {
            true => {
                column += 1;
                value(column)
            }
            false => 0.0,
        })
    }

    /// The body's thickness along Z, in metres.
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// Whether any voxel is fixed, as those of terrain are.
    pub fn is_anchored(&self) -> bool {
        self.voxels.iter().any(|voxel| voxel.material == Material::Fixed)
    }

    /// Whether its shape or its commands ever change.
    pub fn moves(&self) -> bool {
        self.rows.len() > 1
    }

    /// The value of each column at a moment. The last row holds.
    fn row(&self, frame: f64) -> impl Fn(usize) -> f32 {
        let last = self.rows.len() - 1;
        let [from, to] = [0, 1].map(|step| &self.rows[((frame as usize).min(last) + step).min(last)]);
        move |column| from[column] + (to[column] - from[column]) * frame.fract() as f32
    }
}
