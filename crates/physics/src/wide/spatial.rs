//! Spatial vectors and inertias of eight links at once. [`crate::spatial`] has the scalar forms.

use fearless_simd::Simd;
use glam::{Mat3A, Vec3A};

use super::{WideMat3, WideVec3};
use crate::lanes::{Block, Lanes, Wide};
use crate::spatial::Spatial;

/// Eight spatial motions or forces.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WideSpatial<T = Block> {
    pub angular: WideVec3<T>,
    pub linear: WideVec3<T>,
}

/// Eight symmetric 3 × 3 matrices.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WideSymmetric<T = Block> {
    pub diagonal: WideVec3<T>,
    /// The entries YZ, ZX and XY.
    pub off_diagonal: WideVec3<T>,
}

/// The spatial inertias of eight rigid bodies, about a common origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WideInertia<T = Block> {
    pub mass: T,
    /// The first moment of mass: the mass times the centre of mass.
    pub moment: WideVec3<T>,
    /// The inertia tensor about the origin.
    pub rotational: WideSymmetric<T>,
}

impl_fieldwise_ops!(WideSpatial { angular, linear });
impl_fieldwise_ops!(WideSymmetric { diagonal, off_diagonal });
impl_fieldwise_ops!(WideInertia { mass, moment, rotational });

impl WideSpatial {
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Spatial {
        Spatial { angular: self.angular.lane(lane), linear: self.linear.lane(lane) }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: Spatial) {
        self.angular.set(lane, value.angular);
        self.linear.set(lane, value.linear);
    }
}

impl<S: Simd> WideSpatial<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, value: Spatial) -> Self {
        Self { angular: WideVec3::splat(simd, value.angular), linear: WideVec3::splat(simd, value.linear) }
    }

    /// The power of a force on a motion.
    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> Lanes<S> {
        self.angular.dot(other.angular) + self.linear.dot(other.linear)
    }

    /// `v × m`: the rate of change of `motion` when it is fixed in a frame that moves with velocity `self`.
    #[inline(always)]
    pub(crate) fn cross_motion(self, motion: Self) -> Self {
        Self {
            angular: self.angular.cross(motion.angular),
            linear: self.angular.cross(motion.linear).add_cross(self.linear, motion.angular),
        }
    }

    /// `v ×* f`: the rate of change of `force` when it is fixed in a frame that moves with velocity `self`.
    #[inline(always)]
    pub(crate) fn cross_force(self, force: Self) -> Self {
        Self {
            angular: self.angular.cross(force.angular).add_cross(self.linear, force.linear),
            linear: self.angular.cross(force.linear),
        }
    }

    #[inline(always)]
    pub(crate) fn to_array(self) -> [Lanes<S>; 6] {
        let (a, l) = (self.angular, self.linear);
        [a.x, a.y, a.z, l.x, l.y, l.z]
    }

    /// The sum over all lanes.
    #[inline(always)]
    pub(crate) fn reduce_sum(self) -> Spatial {
        Spatial { angular: self.angular.reduce_sum(), linear: self.linear.reduce_sum() }
    }
}

impl WideSymmetric {
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Mat3A {
        symmetric(self.diagonal.lane(lane), self.off_diagonal.lane(lane))
    }

    pub(crate) fn set(&mut self, lane: usize, Mat3A { x_axis: x, y_axis: y, z_axis: z }: Mat3A) {
        self.diagonal.set(lane, Vec3A::new(x.x, y.y, z.z));
        self.off_diagonal.set(lane, Vec3A::new(y.z, z.x, x.y));
    }
}

impl<S: Simd> WideSymmetric<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn to_matrix(self) -> WideMat3<Lanes<S>> {
        let Self { diagonal, off_diagonal } = self;
        WideMat3 {
            x: WideVec3 { x: diagonal.x, y: off_diagonal.z, z: off_diagonal.y },
            y: WideVec3 { x: off_diagonal.z, y: diagonal.y, z: off_diagonal.x },
            z: WideVec3 { x: off_diagonal.y, y: off_diagonal.x, z: diagonal.z },
        }
    }

    /// `R I Rᵀ`, for the rotation matrix `R = axes`.
    #[inline(always)]
    pub(crate) fn rotated(self, axes: WideMat3<Lanes<S>>) -> Self {
        let (WideMat3 { x, y, z }, full) = (axes, self.to_matrix());
        let row_x = WideVec3 { x: x.x, y: y.x, z: z.x };
        let row_y = WideVec3 { x: x.y, y: y.y, z: z.y };
        let row_z = WideVec3 { x: x.z, y: y.z, z: z.z };
        let (of_x, of_y, of_z) = (full.mul_vec(row_x), full.mul_vec(row_y), full.mul_vec(row_z));
        Self {
            diagonal: WideVec3 { x: of_x.dot(row_x), y: of_y.dot(row_y), z: of_z.dot(row_z) },
            off_diagonal: WideVec3 { x: of_y.dot(row_z), y: of_z.dot(row_x), z: of_x.dot(row_y) },
        }
    }

    /// The sum over all lanes.
    #[inline(always)]
    pub(crate) fn reduce_sum(self) -> Mat3A {
        symmetric(self.diagonal.reduce_sum(), self.off_diagonal.reduce_sum())
    }
}

#[inline(always)]
fn symmetric(diagonal: Vec3A, off_diagonal: Vec3A) -> Mat3A {
    Mat3A::from_cols(
        Vec3A::new(diagonal.x, off_diagonal.z, off_diagonal.y),
        Vec3A::new(off_diagonal.z, diagonal.y, off_diagonal.x),
        Vec3A::new(off_diagonal.y, off_diagonal.x, diagonal.z),
    )
}

impl<S: Simd> WideInertia<Lanes<S>> {
    /// Shifts `central`, the inertia tensor about `com`, to the origin by the parallel-axis theorem.
    #[inline(always)]
    pub(crate) fn new(mass: Lanes<S>, com: WideVec3<Lanes<S>>, central: WideSymmetric<Lanes<S>>) -> Self {
        let (moment, WideSymmetric { diagonal, off_diagonal }) = (com * mass, central);
        let squares = moment.component_mul(com);
        let rotational = WideSymmetric {
            diagonal: diagonal
                + WideVec3 { x: squares.y + squares.z, y: squares.z + squares.x, z: squares.x + squares.y },
            off_diagonal: WideVec3 {
                x: off_diagonal.x.sub_mul(moment.y, com.z),
                y: off_diagonal.y.sub_mul(moment.z, com.x),
                z: off_diagonal.z.sub_mul(moment.x, com.y),
            },
        };
        Self { mass, moment, rotational }
    }

    /// `I v`: the momentum at a velocity, or the force behind an acceleration.
    #[inline(always)]
    pub(crate) fn mul_vec(&self, motion: WideSpatial<Lanes<S>>) -> WideSpatial<Lanes<S>> {
        let rotational = self.rotational.to_matrix();
        WideSpatial {
            angular: rotational.mul_vec(motion.angular).add_cross(self.moment, motion.linear),
            linear: (motion.linear * self.mass).add_cross(motion.angular, self.moment),
        }
    }
}
