//! Spatial vectors and inertias (Featherstone, "Rigid Body Dynamics Algorithms", ch. 2).
//!
//! Every spatial quantity is in world axes, about the centre of mass of the tree that it belongs to.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{Mat3A, Vec3A};

/// A motion (angular and linear velocity) or a force (torque and force), or its rate or integral.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spatial {
    pub angular: Vec3A,
    pub linear: Vec3A,
}

impl Spatial {
    pub(crate) const ZERO: Self = Self { angular: Vec3A::ZERO, linear: Vec3A::ZERO };

    /// A force along `direction` through `point`.
    #[inline(always)]
    pub(crate) fn force_at(point: Vec3A, direction: Vec3A) -> Self {
        Self { angular: point.cross(direction), linear: direction }
    }

    /// A motion or force with no angular part.
    #[inline(always)]
    pub(crate) fn from_linear(axis: Vec3A) -> Self {
        Self { angular: Vec3A::ZERO, linear: axis }
    }

    /// The velocity that this motion gives to `point`.
    #[inline(always)]
    pub(crate) fn velocity_at(self, point: Vec3A) -> Vec3A {
        self.linear + self.angular.cross(point)
    }

    /// The power of a force on a motion.
    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f32 {
        (self.angular * other.angular + self.linear * other.linear).element_sum()
    }
}

impl Add for Spatial {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { angular: self.angular + other.angular, linear: self.linear + other.linear }
    }
}

impl Sub for Spatial {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { angular: self.angular - other.angular, linear: self.linear - other.linear }
    }
}

impl Mul<f32> for Spatial {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self { angular: self.angular * factor, linear: self.linear * factor }
    }
}

impl AddAssign for Spatial {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// The inverse of a symmetric matrix, times `factor`.
#[inline(always)]
pub(crate) fn symmetric_inverse(Mat3A { x_axis: x, y_axis: y, z_axis: z }: Mat3A, factor: f32) -> Mat3A {
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    cofactors * (factor / x.dot(cofactors.x_axis))
}

/// The inertia of a rigid body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RigidInertia {
    pub mass: f32,
    pub com: Vec3A,
    /// The inertia tensor about `com`.
    pub rotational: Mat3A,
}

impl RigidInertia {
    pub(crate) const ZERO: Self = Self { mass: 0.0, com: Vec3A::ZERO, rotational: Mat3A::ZERO };

    /// The rotational inertia about the origin, by the parallel-axis theorem.
    #[inline(always)]
    pub(crate) fn about_origin(&self) -> Mat3A {
        let moment = self.com * self.mass;
        let along = moment.dot(self.com);
        self.rotational
            + Mat3A::from_cols(
                Vec3A::X * along - moment * self.com.x,
                Vec3A::Y * along - moment * self.com.y,
                Vec3A::Z * along - moment * self.com.z,
            )
    }

    /// The inertia after the body is rotated about the origin by `axes`.
    #[inline(always)]
    pub(crate) fn rotated(&self, axes: Mat3A) -> Self {
        let rotational = axes * self.rotational * axes.transpose();
        Self { mass: self.mass, com: axes * self.com, rotational }
    }

    /// The inertia of two bodies welded together.
    pub(crate) fn combined(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        if mass == 0.0 {
            return self;
        }
        let com = (self.com * self.mass + other.com * other.mass) / mass;
        let about_com = |part: Self| Self { com: part.com - com, ..part }.about_origin();
        Self { mass, com, rotational: about_com(self) + about_com(other) }
    }
}
