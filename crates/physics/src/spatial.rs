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
    #[inline]
    pub(crate) fn force_at(point: Vec3A, direction: Vec3A) -> Self {
        Self { angular: point.cross(direction), linear: direction }
    }

    /// A turn about the line along `axis` through `point`.
    #[inline]
    pub(crate) fn turn_about(point: Vec3A, axis: Vec3A) -> Self {
        Self { angular: axis, linear: point.cross(axis) }
    }

    /// A shift along `axis`.
    #[inline]
    pub(crate) fn shift_along(axis: Vec3A) -> Self {
        Self { angular: Vec3A::ZERO, linear: axis }
    }

    /// The velocity that this motion gives to `point`.
    #[inline]
    pub(crate) fn velocity_at(self, point: Vec3A) -> Vec3A {
        self.linear + self.angular.cross(point)
    }

    /// The power of a force on a motion.
    #[inline]
    pub(crate) fn dot(self, other: Self) -> f32 {
        (self.angular * other.angular + self.linear * other.linear).element_sum()
    }

    /// `v × m`: the rate of change of a motion that is carried along by this one.
    #[inline]
    pub(crate) fn cross_motion(self, motion: Self) -> Self {
        Self {
            angular: self.angular.cross(motion.angular),
            linear: self.angular.cross(motion.linear) + self.linear.cross(motion.angular),
        }
    }

    /// `v ×* f`: the rate of change of a force that is carried along by this motion.
    #[inline]
    pub(crate) fn cross_force(self, force: Self) -> Self {
        Self {
            angular: self.angular.cross(force.angular) + self.linear.cross(force.linear),
            linear: self.angular.cross(force.linear),
        }
    }

    #[inline]
    pub(crate) fn to_array(self) -> [f32; 6] {
        let (a, l) = (self.angular, self.linear);
        [a.x, a.y, a.z, l.x, l.y, l.z]
    }
}

impl Add for Spatial {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { angular: self.angular + other.angular, linear: self.linear + other.linear }
    }
}

impl Sub for Spatial {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { angular: self.angular - other.angular, linear: self.linear - other.linear }
    }
}

impl Mul<f32> for Spatial {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { angular: self.angular * factor, linear: self.linear * factor }
    }
}

impl AddAssign for Spatial {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Spatial {
    #[inline]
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
    #[inline]
    pub(crate) fn times(&self, motion: Spatial) -> Spatial {
        let linear = motion.velocity_at(self.centre) * self.mass;
        Spatial { angular: self.rotational * motion.angular + self.centre.cross(linear), linear }
    }

    /// The rotational inertia about the origin, by the parallel-axis theorem.
    #[inline]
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
    #[inline]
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

/// The inertia felt at a link when the joints beyond it are free: a symmetric 6 × 6 matrix, by columns.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ArticulatedInertia([Spatial; 6]);

impl ArticulatedInertia {
    #[inline]
    pub(crate) fn of(body: &RigidInertia) -> Self {
        let (turning, moment) = (body.about_origin(), body.centre * body.mass);
        let skew = [Vec3A::X.cross(moment), Vec3A::Y.cross(moment), Vec3A::Z.cross(moment)];
        Self([
            Spatial { angular: turning.x_axis, linear: skew[0] },
            Spatial { angular: turning.y_axis, linear: skew[1] },
            Spatial { angular: turning.z_axis, linear: skew[2] },
            Spatial { angular: -skew[0], linear: Vec3A::X * body.mass },
            Spatial { angular: -skew[1], linear: Vec3A::Y * body.mass },
            Spatial { angular: -skew[2], linear: Vec3A::Z * body.mass },
        ])
    }

    #[inline]
    pub(crate) fn times(&self, motion: Spatial) -> Spatial {
        let (columns, m) = (&self.0, motion.to_array());
        (columns[0] * m[0] + columns[1] * m[1] + columns[2] * m[2])
            + (columns[3] * m[3] + columns[4] * m[4] + columns[5] * m[5])
    }

    #[inline]
    pub(crate) fn column(&self, index: usize) -> Spatial {
        self.0[index]
    }

    /// `I −= a bᵀ`
    #[inline]
    pub(crate) fn subtract_outer(&mut self, a: Spatial, b: Spatial) {
        for (column, weight) in self.0.iter_mut().zip(b.to_array()) {
            *column -= a * weight;
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, other: &Self) {
        for (column, extra) in self.0.iter_mut().zip(other.0) {
            *column += extra;
        }
    }
}
