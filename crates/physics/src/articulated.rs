//! The inertia felt at a link when the joints beyond it are free.

use fearless_simd::{Simd, f32x4, f32x8, prelude::*};
use glam::{Vec3A, Vec4};

use crate::lanes::{Block, combine, load_six};
use crate::spatial::{RigidInertia, Spatial};

/// A symmetric 6 × 6 matrix, each column packed into one block.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ArticulatedInertia([Block; 6]);

/// The same, in registers.
pub(crate) struct Columns<S: Simd>([f32x8<S>; 6]);

impl ArticulatedInertia {
    #[inline(always)]
    pub(crate) fn of<S: Simd>(simd: S, body: &RigidInertia) -> Self {
        let (turning, moment) = (body.about_origin(), body.centre * body.mass);
        let skew = [Vec3A::X.cross(moment), Vec3A::Y.cross(moment), Vec3A::Z.cross(moment)];
        Self([
            Block::of(pack(simd, turning.x_axis, skew[0])),
            Block::of(pack(simd, turning.y_axis, skew[1])),
            Block::of(pack(simd, turning.z_axis, skew[2])),
            Block::of(pack(simd, -skew[0], Vec3A::X * body.mass)),
            Block::of(pack(simd, -skew[1], Vec3A::Y * body.mass)),
            Block::of(pack(simd, -skew[2], Vec3A::Z * body.mass)),
        ])
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Columns<S> {
        Columns(load_six(simd, &self.0))
    }

    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, simd: S, other: &Columns<S>) {
        for (column, extra) in self.0.iter_mut().zip(other.0) {
            *column = Block::of(column.load(simd) + extra);
        }
    }
}

impl<S: Simd> Columns<S> {
    #[inline(always)]
    pub(crate) fn times(&self, motion: &Spatial) -> Spatial {
        let product = combine(&self.0, motion.to_array()).to_array();
        Spatial { angular: half(&product[..4]), linear: half(&product[4..]) }
    }

    /// `I −= scale · v vᵀ`
    #[inline(always)]
    pub(crate) fn subtract_outer(&mut self, simd: S, v: Spatial, scale: f32) {
        let packed = pack(simd, v.angular, v.linear);
        for (column, weight) in self.0.iter_mut().zip(v.to_array()) {
            *column -= packed * weight * scale;
        }
    }
}

/// Each half keeps its unused fourth lane.
#[inline(always)]
fn pack<S: Simd>(simd: S, angular: Vec3A, linear: Vec3A) -> f32x8<S> {
    let [angular, linear] = [angular.extend(0.0).to_array(), linear.extend(0.0).to_array()];
    f32x4::load_array(simd, angular).combine(f32x4::load_array(simd, linear))
}

#[inline(always)]
fn half(lanes: &[f32]) -> Vec3A {
    Vec3A::from_vec4(Vec4::from_slice(lanes))
}
