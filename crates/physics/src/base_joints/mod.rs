//! Momentum for a tree that is held to the world by rails, a planar root, a turntable or a ball.
//!
//! Such a tree carries the generalised momenta of its base joints as state, as a free tree carries its own
//! momentum. A momentum or velocity *of the base joints* is a [`Spatial`] whose linear part has one entry for
//! each slider, and whose angular part is in world axes, about the
//! [centre of rotation](BaseJoints::rotation_centre).

mod detect;

use glam::{Mat3A, Vec3A};

use crate::kinematics::PackFrames;
use crate::momentum::InverseInertia;
use crate::spatial::{RigidInertia, Spatial, symmetric_inverse};
use crate::state::JointState;
use crate::wide::WideVec3;

/// The joints of a root along or about which the whole tree can move. They are all in the tree's first pack.
///
/// With the sliders' directions at rest as the columns of `A`, and the tree's momentum `P`, the sliders'
/// momenta are `Aᵀ P + N q̇`. The constant `N` accounts for armature, and for carriages, which are the links
/// between sliders that later sliders do not move.
#[derive(Clone, Debug)]
pub(crate) struct BaseJoints {
    /// The link of each slider.
    sliders: Vec<usize>,
    /// Whether a slider comes after a hinge or ball, and so rotates with that joint.
    sliders_rotate: bool,
    /// `A`: the sliders' directions at rest, as columns.
    directions: Mat3A,
    /// `N`: the part of the sliders' mass matrix that the tree's momentum does not account for.
    added_mass: Mat3A,
    /// The inverse of the sliders' mass matrix. It is zero for a slider that a spring or servo holds in place.
    inverse_mass: Mat3A,
    /// The force of gravity along each slider.
    weights: Vec3A,
    mass: f32,
    /// The armature of the first slider. Where all sliders have the same, they act as one point of this mass
    /// at the pivot.
    slider_armature: f32,
    pivot: Option<Pivot>,
}

/// A hinge, a ball or a gimbal of three hinges, about which the rails exert no torque.
#[derive(Clone, Debug)]
struct Pivot {
    /// The link and the axis of each degree of freedom.
    dofs: Vec<(usize, usize)>,
    /// The axis of a single hinge, in the world. `None` for a ball or a gimbal.
    axis: Option<Vec3A>,
    armature: f32,
}

impl Pivot {
    fn origin(&self, frame: &PackFrames) -> Vec3A {
        frame.origin.lane(self.dofs[0].0)
    }

    /// Maps an angular velocity in world axes to the rate of each degree of freedom. The transpose maps their
    /// torques to the world.
    fn inverse_jacobian(&self, frame: &PackFrames) -> Mat3A {
        let axes = matrix_from(&self.dofs, |(link, axis)| frame.subspace[axis].angular.lane(link));
        let is_gimbal = self.dofs.iter().any(|&(link, _)| link != self.dofs[0].0);
        if is_gimbal { axes.inverse() } else { axes.transpose() }
    }
}

impl BaseJoints {
    /// The dual basis of `directions`: each column is the force in the world that gives a unit of force along
    /// one slider.
    fn dual_basis(&self) -> Mat3A {
        self.directions * self.inverse_mass * (self.mass + self.slider_armature)
    }

    /// The projection onto the directions in which the pivot can slide.
    fn span_projection(&self) -> Mat3A {
        self.dual_basis() * self.directions.transpose()
    }

    /// Whether the tree can rotate about every axis.
    pub(crate) fn has_ball(&self) -> bool {
        self.pivot.as_ref().is_some_and(|pivot| pivot.axis.is_none())
    }

    /// Where the pivot would be if it slid as near as it can to the centre of mass, with the sliders'
    /// armature counted. A rotation about this point changes no slider's momentum.
    pub(crate) fn rotation_centre(&self, frame: &PackFrames) -> Vec3A {
        let pivot = self.pivot.as_ref().map_or(Vec3A::ZERO, |pivot| pivot.origin(frame));
        pivot - self.span_projection() * pivot * (self.mass / (self.mass + self.slider_armature))
    }

    /// The velocity along each slider that holds the centre of rotation still, per unit of each of the
    /// pivot's rates.
    fn slider_compensation(&self, frame: &PackFrames, pivot: &Pivot) -> Mat3A {
        let centre = self.rotation_centre(frame);
        let swings =
            matrix_from(&pivot.dofs, |(link, axis)| frame.subspace[axis].lane(link).velocity_at(centre));
        -self.dual_basis().transpose() * swings
    }

    /// Maps a motion along the sliders' directions at rest to the same motion along their present directions.
    fn realignment(&self, frame: &PackFrames) -> Mat3A {
        if !self.sliders_rotate {
            return Mat3A::IDENTITY;
        }
        let present = matrix_from(&self.sliders, |link| frame.axes.x.lane(link));
        let absent = diagonal(1.0 - vector_from(&self.sliders, |_| 1.0));
        symmetric_inverse(present.transpose() * present + absent, 1.0) * present.transpose() * self.directions
    }

    /// The inverse inertia of the base joints, for a tree that has `locked_inertia` about its centre of mass.
    pub(crate) fn inverse_inertia(&self, frame: &PackFrames, locked_inertia: Mat3A) -> InverseInertia {
        let angular = self.pivot.as_ref().map_or(Mat3A::ZERO, |pivot| {
            let rotors = RigidInertia {
                mass: self.slider_armature,
                com: pivot.origin(frame) - self.rotation_centre(frame),
                rotational: diagonal(Vec3A::splat(pivot.armature)),
            };
            let rotational = locked_inertia + rotors.about_origin();
            let inertia =
                RigidInertia { mass: self.mass, com: self.rotation_centre(frame), rotational }.about_origin();
            match pivot.axis {
                Some(axis) => outer(axis, axis) * (1.0 / axis.dot(inertia * axis)),
                None => symmetric_inverse(inertia * (1.0 / self.mass), 1.0 / self.mass),
            }
        });
        InverseInertia { angular, linear: self.inverse_mass }
    }

    /// Projects an impulse or momentum about the centre of mass onto the base joints' motions. The world
    /// bears the rest.
    pub(crate) fn project(&self, frame: &PackFrames, Spatial { angular, linear }: Spatial) -> Spatial {
        let angular = self.pivot.as_ref().map_or(Vec3A::ZERO, |pivot| {
            let torque = angular - self.rotation_centre(frame).cross(linear);
            pivot.axis.map_or(torque, |axis| torque.project_onto_normalized(axis))
        });
        Spatial { angular, linear: self.directions.transpose() * linear }
    }

    /// The momentum of the base joints, if the links together have `of_links` about the centre of mass.
    pub(crate) fn momentum(&self, frame: &PackFrames, joints: &JointState, of_links: Spatial) -> Spatial {
        let rates = vector_from(&self.sliders, |link| joints.rate.x.lane(link));
        let angular = self.pivot.as_ref().map_or(Vec3A::ZERO, |pivot| {
            let of_sliders =
                Spatial::force_at(pivot.origin(frame), self.directions * rates * self.slider_armature);
            let spins = vector_from(&pivot.dofs, |(link, axis)| joints.rate.component(axis).lane(link));
            pivot.inverse_jacobian(frame).transpose() * spins * pivot.armature
                + self.project(frame, of_sliders).angular
        });
        let linear = self.added_mass * rates;
        self.project(frame, of_links) + Spatial { angular, linear }
    }

    /// The generalised force of gravity on the base joints.
    pub(crate) fn gravity_force(&self, frame: &PackFrames, gravity: Vec3A) -> Spatial {
        Spatial { linear: self.weights, ..self.project(frame, Spatial::from_linear(gravity * self.mass)) }
    }

    /// The momentum that the base joints gain from `in_joint`, the impulse in each link's own joint.
    pub(crate) fn joint_impulse(&self, frame: &PackFrames, in_joint: impl Fn(usize) -> Vec3A) -> Spatial {
        let linear =
            self.realignment(frame).transpose() * vector_from(&self.sliders, |link| in_joint(link).x);
        let angular = self.pivot.as_ref().map_or(Vec3A::ZERO, |pivot| {
            let torques = vector_from(&pivot.dofs, |(link, axis)| in_joint(link)[axis]);
            pivot.inverse_jacobian(frame).transpose()
                * (torques + self.slider_compensation(frame, pivot).transpose() * linear)
        });
        Spatial { angular, linear }
    }

    /// Adds a velocity of the base joints to the `rates` of the first pack.
    pub(crate) fn add_velocity(
        &self,
        frame: &PackFrames,
        rates: &mut WideVec3,
        Spatial { angular, mut linear }: Spatial,
    ) {
        if let Some(pivot) = &self.pivot {
            let spins = pivot.inverse_jacobian(frame) * angular;
            linear += self.slider_compensation(frame, pivot) * spins;
            for (&(link, axis), spin) in pivot.dofs.iter().zip(spins.to_array()) {
                rates.component_mut(axis).0[link] += spin;
            }
        }
        self.add_to_sliders(frame, rates, linear);
    }

    /// `Aᵀ m c + N q`, for the centre of mass `c`: the first moments of mass, whose rates are the sliders'
    /// momenta.
    pub(crate) fn first_moments(&self, joints: &JointState, com: Vec3A) -> Vec3A {
        self.directions.transpose() * com * self.mass
            + self.added_mass * vector_from(&self.sliders, |link| joints.position.x.lane(link))
    }

    /// Moves the sliders so that their first moments grow by `moments`.
    pub(crate) fn add_first_moments(&self, frame: &PackFrames, joints: &mut JointState, moments: Vec3A) {
        self.add_to_sliders(frame, &mut joints.position, self.inverse_mass * moments);
    }

    /// Adds a motion along the sliders' directions at rest to their positions or rates.
    fn add_to_sliders(&self, frame: &PackFrames, values: &mut WideVec3, motion: Vec3A) {
        for (&link, change) in self.sliders.iter().zip((self.realignment(frame) * motion).to_array()) {
            values.x.0[link] += change;
        }
    }
}

/// A vector with an entry for each of up to three items, and then zeros.
fn vector_from<T: Copy>(items: &[T], entry: impl Fn(T) -> f32) -> Vec3A {
    Vec3A::from_array([0, 1, 2].map(|index| items.get(index).map_or(0.0, |&item| entry(item))))
}

/// A matrix with a column for each of up to three items, and then zeros.
fn matrix_from<T: Copy>(items: &[T], column: impl Fn(T) -> Vec3A) -> Mat3A {
    let [x, y, z] = [0, 1, 2].map(|index| items.get(index).map_or(Vec3A::ZERO, |&item| column(item)));
    Mat3A::from_cols(x, y, z)
}

fn diagonal(entries: Vec3A) -> Mat3A {
    Mat3A::from_diagonal(entries.into())
}

/// `a bᵀ`
fn outer(a: Vec3A, b: Vec3A) -> Mat3A {
    Mat3A::from_cols(a * b.x, a * b.y, a * b.z)
}
