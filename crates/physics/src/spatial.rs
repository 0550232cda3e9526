//! Six-dimensional vectors and inertias (Featherstone, "Rigid Body Dynamics Algorithms", ch. 2).
//!
//! All are in world axes, about the centre of mass of the tree that they belong to.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use glam::{Mat3A, Vec3A};

/// A motion (angular and linear velocity) or a force (torque and force), or its rate or integral.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spatial {
    pub angular: Vec3A,
    pub linear: Vec3A,
}

impl Spatial {
    pub(crate) const ZERO: Self = Self { angular: Vec3A::ZERO, linear: Vec3A::ZERO };

    /// A force along `direction` through `point`; equally, a turn about that line with its halves swapped.
    #[inline(always)]
    pub(crate) fn force_at(point: Vec3A, direction: Vec3A) -> Self {
        Self { angular: point.cross(direction), linear: direction }
    }

    /// A turn about the line along `axis` through `point`.
    #[inline(always)]
    pub(crate) fn turn_about(point: Vec3A, axis: Vec3A) -> Self {
        Self { angular: axis, linear: point.cross(axis) }
    }

    /// A shift along `axis`.
    #[inline(always)]
    pub(crate) fn shift_along(axis: Vec3A) -> Self {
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

    /// `v × m`: the rate of change of a motion that is carried along by this one.
    #[inline(always)]
    pub(crate) fn cross_motion(self, motion: Self) -> Self {
        Self {
            angular: self.angular.cross(motion.angular),
            linear: self.angular.cross(motion.linear) + self.linear.cross(motion.angular),
        }
    }

    /// `v ×* f`: the rate of change of a force that is carried along by this motion.
    #[inline(always)]
    pub(crate) fn cross_force(self, force: Self) -> Self {
        Self {
            angular: self.angular.cross(force.angular) + self.linear.cross(force.linear),
            linear: self.angular.cross(force.linear),
        }
    }

    #[inline(always)]
    pub(crate) fn to_array(self) -> [f32; 6] {
        let (a, l) = (self.angular, self.linear);
        [a.x, a.y, a.z, l.x, l.y, l.z]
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

impl SubAssign for Spatial {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// The inertia of a rigid body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RigidInertia {
    pub mass: f32,
    pub centre: Vec3A,
    /// About `centre`.
    pub rotational: Mat3A,
}

impl RigidInertia {
    pub(crate) const ZERO: Self = Self { mass: 0.0, centre: Vec3A::ZERO, rotational: Mat3A::ZERO };

    /// `I v`: the momentum at a velocity, or the force behind an acceleration.
    #[inline(always)]
    pub(crate) fn times(&self, motion: Spatial) -> Spatial {
        let linear = motion.velocity_at(self.centre) * self.mass;
        Spatial { angular: self.rotational * motion.angular + self.centre.cross(linear), linear }
    }

    /// The rotational inertia about the origin, by the parallel-axis theorem.
    #[inline(always)]
    pub(crate) fn about_origin(&self) -> Mat3A {
        let moment = self.centre * self.mass;
        let along = moment.dot(self.centre);
        self.rotational
            + Mat3A::from_cols(
                Vec3A::X * along - moment * self.centre.x,
                Vec3A::Y * along - moment * self.centre.y,
                Vec3A::Z * along - moment * self.centre.z,
            )
    }

    /// The same body with its axes turned, about the origin, by `axes`.
    #[inline(always)]
    pub(crate) fn turned(&self, axes: Mat3A) -> Self {
        let rotational = axes * self.rotational * axes.transpose();
        Self { mass: self.mass, centre: axes * self.centre, rotational }
    }

    /// Two bodies welded into one.
    pub(crate) fn joined(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        if mass == 0.0 {
            return self;
        }
        let centre = (self.centre * self.mass + other.centre * other.mass) / mass;
        let about_centre = |part: Self| Self { centre: part.centre - centre, ..part }.about_origin();
        Self { mass, centre, rotational: about_centre(self) + about_centre(other) }
    }
}
