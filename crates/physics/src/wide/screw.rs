//! Six-dimensional vectors and inertias, as in [`crate::spatial`].

use fearless_simd::Simd;
use glam::{Mat3A, Vec3A};

use super::{Matrix, Vector};
use crate::lanes::{Block, Lanes, Wide};
use crate::spatial::Spatial;

/// A motion or a force.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Screw<T = Block> {
    pub angular: Vector<T>,
    pub linear: Vector<T>,
}

/// A symmetric 3 × 3 matrix.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Symmetric<T = Block> {
    pub diagonal: Vector<T>,
    /// The entries YZ, ZX and XY.
    pub across: Vector<T>,
}

/// The inertia of a rigid body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Inertia<T = Block> {
    pub mass: T,
    /// The mass times its centre.
    pub moment: Vector<T>,
    /// About the origin.
    pub rotational: Symmetric<T>,
}

field_by_field!(Screw { angular, linear });
field_by_field!(Symmetric { diagonal, across });
field_by_field!(Inertia { mass, moment, rotational });

impl Screw {
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Spatial {
        Spatial { angular: self.angular.lane(lane), linear: self.linear.lane(lane) }
    }
}

impl<S: Simd> Screw<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, value: Spatial) -> Self {
        Self { angular: Vector::splat(simd, value.angular), linear: Vector::splat(simd, value.linear) }
    }

    /// The power of a force on a motion.
    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> Lanes<S> {
        self.angular.dot(other.angular) + self.linear.dot(other.linear)
    }

    /// `v × m`: the rate of change of a motion that is carried along by this one.
    #[inline(always)]
    pub(crate) fn cross_motion(self, motion: Self) -> Self {
        Self {
            angular: self.angular.cross(motion.angular),
            linear: self.angular.cross(motion.linear).plus_cross(self.linear, motion.angular),
        }
    }

    /// `v ×* f`: the rate of change of a force that is carried along by this motion.
    #[inline(always)]
    pub(crate) fn cross_force(self, force: Self) -> Self {
        Self {
            angular: self.angular.cross(force.angular).plus_cross(self.linear, force.linear),
            linear: self.angular.cross(force.linear),
        }
    }

    #[inline(always)]
    pub(crate) fn to_array(self) -> [Lanes<S>; 6] {
        let (a, l) = (self.angular, self.linear);
        [a.x, a.y, a.z, l.x, l.y, l.z]
    }

    /// Over all lanes.
    #[inline(always)]
    pub(crate) fn total(self) -> Spatial {
        Spatial { angular: self.angular.total(), linear: self.linear.total() }
    }
}

impl Symmetric {
    pub(crate) fn set(&mut self, lane: usize, Mat3A { x_axis: x, y_axis: y, z_axis: z }: Mat3A) {
        self.diagonal.set(lane, Vec3A::new(x.x, y.y, z.z));
        self.across.set(lane, Vec3A::new(y.z, z.x, x.y));
    }
}

impl<S: Simd> Symmetric<Lanes<S>> {
    #[inline(always)]
    pub(crate) fn in_full(self) -> Matrix<Lanes<S>> {
        let Self { diagonal, across } = self;
        Matrix {
            x: Vector { x: diagonal.x, y: across.z, z: across.y },
            y: Vector { x: across.z, y: diagonal.y, z: across.x },
            z: Vector { x: across.y, y: across.x, z: diagonal.z },
        }
    }

    /// `R I Rᵀ`
    #[inline(always)]
    pub(crate) fn turned(self, axes: Matrix<Lanes<S>>) -> Self {
        let (Matrix { x, y, z }, full) = (axes, self.in_full());
        let row_x = Vector { x: x.x, y: y.x, z: z.x };
        let row_y = Vector { x: x.y, y: y.y, z: z.y };
        let row_z = Vector { x: x.z, y: y.z, z: z.z };
        let (of_x, of_y, of_z) = (full.times(row_x), full.times(row_y), full.times(row_z));
        Self {
            diagonal: Vector { x: of_x.dot(row_x), y: of_y.dot(row_y), z: of_z.dot(row_z) },
            across: Vector { x: of_y.dot(row_z), y: of_z.dot(row_x), z: of_x.dot(row_y) },
        }
    }

    /// Over all lanes.
    #[inline(always)]
    pub(crate) fn total(self) -> Mat3A {
        let (diagonal, across) = (self.diagonal.total(), self.across.total());
        Mat3A::from_cols(
            Vec3A::new(diagonal.x, across.z, across.y),
            Vec3A::new(across.z, diagonal.y, across.x),
            Vec3A::new(across.y, across.x, diagonal.z),
        )
    }
}

impl<S: Simd> Inertia<Lanes<S>> {
    /// From the inertia about the centre of mass, by the parallel-axis theorem.
    #[inline(always)]
    pub(crate) fn about_origin(mass: Lanes<S>, centre: Vector<Lanes<S>>, own: Symmetric<Lanes<S>>) -> Self {
        let (moment, Symmetric { diagonal, across }) = (centre * mass, own);
        let squares = moment.scaled_by(centre);
        let rotational = Symmetric {
            diagonal: diagonal
                + Vector { x: squares.y + squares.z, y: squares.z + squares.x, z: squares.x + squares.y },
            across: Vector {
                x: across.x.minus(moment.y, centre.z),
                y: across.y.minus(moment.z, centre.x),
                z: across.z.minus(moment.x, centre.y),
            },
        };
        Self { mass, moment, rotational }
    }

    /// `I v`: the momentum at a velocity, or the force behind an acceleration.
    #[inline(always)]
    pub(crate) fn times(&self, motion: Screw<Lanes<S>>) -> Screw<Lanes<S>> {
        Screw {
            angular: self.rotational.in_full().times(motion.angular).plus_cross(self.moment, motion.linear),
            linear: (motion.linear * self.mass).plus_cross(motion.angular, self.moment),
        }
    }
}
