//! Momentum for a tree that is held to the world by rails, a planar root, a turntable or a ball.
//!
//! Such a tree carries the momenta of its root's joints as state, as a free tree carries its own. A momentum or velocity
//! *of the guides* is a [`Spatial`] whose linear part has one entry for each slider, and whose angular part is in world
//! axes, about the [centre of turning](Guides::centre_of_turning).

mod root;

use glam::{Mat3A, Vec3A};

use crate::kinematics::PackFrames;
use crate::momentum::Mobility;
use crate::spatial::{RigidInertia, Spatial, symmetric_inverse};
use crate::state::Joints;
use crate::wide::Vector;

/// The joints of a root along or about which the whole tree can move. They are all in its first pack.
///
/// With the sliders' directions at rest as the columns of `A`, and the tree's momentum `P`, the sliders' momenta are
/// `Aᵀ P + N q̇`. The constant `N` makes up for rotors, and for carriages that later sliders do not move.
#[derive(Clone, Debug)]
pub(crate) struct Guides {
    /// The link of each slider.
    sliders: Vec<usize>,
    /// Whether a slider comes after a hinge or ball, and so turns with it.
    sliders_turn: bool,
    /// `A`
    directions: Mat3A,
    /// `N`
    added_mass: Mat3A,
    /// The inverse of the sliders' mass matrix. It is zero for a slider that a spring or servo holds in place.
    mobility: Mat3A,
    /// The force of gravity along each slider.
    weights: Vec3A,
    mass: f32,
    /// The armature of the first slider. Where all have as much, they act as one point of this mass at the pivot.
    rotor: f32,
    pivot: Option<Pivot>,
}

/// A hinge, a ball or a gimbal of three hinges, about which the rails exert no torque.
#[derive(Clone, Debug)]
struct Pivot {
    /// The link and the axis of each degree of freedom.
    dofs: Vec<(usize, usize)>,
    /// A single hinge's, in the world.
    axis: Option<Vec3A>,
    armature: f32,
}

impl Pivot {
    fn origin(&self, frame: &PackFrames) -> Vec3A {
        frame.origin.lane(self.dofs[0].0)
    }

    /// Takes a spin in world axes to the rate of each degree of freedom. The transpose takes their torques to the world.
    fn rates_per_spin(&self, frame: &PackFrames) -> Mat3A {
        let axes = columns(&self.dofs, |(link, axis)| frame.freedoms[axis].angular.lane(link));
        let is_gimbal = self.dofs.iter().any(|&(link, _)| link != self.dofs[0].0);
        if is_gimbal { axes.inverse() } else { axes.transpose() }
    }
}

impl Guides {
    /// The force in the world that gives a unit of force along each slider.
    fn forces(&self) -> Mat3A {
        self.directions * self.mobility * (self.mass + self.rotor)
    }

    /// Projects onto the directions in which the pivot can slide.
    fn span(&self) -> Mat3A {
        self.forces() * self.directions.transpose()
    }

    /// Whether the tree can turn about every axis.
    pub(crate) fn has_ball(&self) -> bool {
        self.pivot.as_ref().is_some_and(|pivot| pivot.axis.is_none())
    }

    /// Where the pivot would be if it slid as near as it can to the centre of mass, with the sliders' rotors counted.
    /// A turn about this point changes no slider's momentum.
    pub(crate) fn centre_of_turning(&self, frame: &PackFrames) -> Vec3A {
        let pivot = self.pivot.as_ref().map_or(Vec3A::ZERO, |pivot| pivot.origin(frame));
        pivot - self.span() * pivot * (self.mass / (self.mass + self.rotor))
    }

    /// The velocity along each slider that holds the centre of turning still, per unit of each of the pivot's rates.
    fn counterslides(&self, frame: &PackFrames, pivot: &Pivot) -> Mat3A {
        let centre = self.centre_of_turning(frame);
        let swings = columns(&pivot.dofs, |(link, axis)| frame.freedoms[axis].lane(link).velocity_at(centre));
        -self.forces().transpose() * swings
    }

    /// Takes a motion along the sliders' directions at rest to the same motion along their present directions.
    fn realignment(&self, frame: &PackFrames) -> Mat3A {
        if !self.sliders_turn {
            return Mat3A::IDENTITY;
        }
        let present = columns(&self.sliders, |link| frame.axes.x.lane(link));
        let absent = diagonal(1.0 - entries(&self.sliders, |_| 1.0));
        symmetric_inverse(present.transpose() * present + absent, 1.0) * present.transpose() * self.directions
    }

    /// For a tree that has the inertia `locked` about its centre of mass.
    pub(crate) fn mobility(&self, frame: &PackFrames, locked: Mat3A) -> Mobility {
        let angular = self.pivot.as_ref().map_or(Mat3A::ZERO, |pivot| {
            let rotors = RigidInertia {
                mass: self.rotor,
                centre: pivot.origin(frame) - self.centre_of_turning(frame),
                rotational: diagonal(Vec3A::splat(pivot.armature)),
            };
            let rotational = locked + rotors.about_origin();
            let inertia = RigidInertia { mass: self.mass, centre: self.centre_of_turning(frame), rotational }
                .about_origin();
            match pivot.axis {
                Some(axis) => outer(axis, axis) * (1.0 / axis.dot(inertia * axis)),
                None => symmetric_inverse(inertia * (1.0 / self.mass), 1.0 / self.mass),
            }
        });
        Mobility { angular, linear: self.mobility }
    }

    /// The part of an impulse or momentum, about the centre of mass, that the guides do not bear.
    pub(crate) fn unborne(&self, frame: &PackFrames, Spatial { angular, linear }: Spatial) -> Spatial {
        let angular = self.pivot.as_ref().map_or(Vec3A::ZERO, |pivot| {
            let torque = angular - self.centre_of_turning(frame).cross(linear);
            pivot.axis.map_or(torque, |axis| torque.project_onto_normalized(axis))
        });
        Spatial { angular, linear: self.directions.transpose() * linear }
    }

    /// Their momentum, if the links together have `of_links` about the centre of mass.
    pub(crate) fn momentum(&self, frame: &PackFrames, joints: &Joints, of_links: Spatial) -> Spatial {
        let rates = entries(&self.sliders, |link| joints.rate.x.lane(link));
        let angular = self.pivot.as_ref().map_or(Vec3A::ZERO, |pivot| {
            let of_sliders = Spatial::force_at(pivot.origin(frame), self.directions * rates * self.rotor);
            let spins = entries(&pivot.dofs, |(link, axis)| joints.rate.along(axis).lane(link));
            pivot.rates_per_spin(frame).transpose() * spins * pivot.armature
                + self.unborne(frame, of_sliders).angular
        });
        let linear = self.added_mass * rates;
        self.unborne(frame, of_links) + Spatial { angular, linear }
    }

    /// What gravity adds to their momentum in a second.
    pub(crate) fn weight(&self, frame: &PackFrames, gravity: Vec3A) -> Spatial {
        Spatial { linear: self.weights, ..self.unborne(frame, Spatial::shift_along(gravity * self.mass)) }
    }

    /// What they gain from the impulses in each link's own joint.
    pub(crate) fn own_impulse(&self, frame: &PackFrames, in_joint: impl Fn(usize) -> Vec3A) -> Spatial {
        let linear = self.realignment(frame).transpose() * entries(&self.sliders, |link| in_joint(link).x);
        let angular = self.pivot.as_ref().map_or(Vec3A::ZERO, |pivot| {
            let torques = entries(&pivot.dofs, |(link, axis)| in_joint(link)[axis]);
            pivot.rates_per_spin(frame).transpose()
                * (torques + self.counterslides(frame, pivot).transpose() * linear)
        });
        Spatial { angular, linear }
    }

    /// Adds a velocity of the guides to the rates of the first pack.
    pub(crate) fn speed_up(
        &self,
        frame: &PackFrames,
        rates: &mut Vector,
        Spatial { angular, mut linear }: Spatial,
    ) {
        if let Some(pivot) = &self.pivot {
            let spins = pivot.rates_per_spin(frame) * angular;
            linear += self.counterslides(frame, pivot) * spins;
            for (&(link, axis), spin) in pivot.dofs.iter().zip(spins.to_array()) {
                rates.along_mut(axis).0[link] += spin;
            }
        }
        self.add_to_sliders(frame, rates, linear);
    }

    /// `Aᵀ m c + N q`, for the centre of mass `c`: the first moments, whose rates are the sliders' momenta.
    pub(crate) fn moments(&self, joints: &Joints, centre: Vec3A) -> Vec3A {
        self.directions.transpose() * centre * self.mass
            + self.added_mass * entries(&self.sliders, |link| joints.position.x.lane(link))
    }

    /// Moves the sliders so as to add this much to their first moments.
    pub(crate) fn shift(&self, frame: &PackFrames, joints: &mut Joints, moments: Vec3A) {
        self.add_to_sliders(frame, &mut joints.position, self.mobility * moments);
    }

    /// Adds a motion along the sliders' directions at rest to their positions or rates.
    fn add_to_sliders(&self, frame: &PackFrames, values: &mut Vector, motion: Vec3A) {
        for (&link, change) in self.sliders.iter().zip((self.realignment(frame) * motion).to_array()) {
            values.x.0[link] += change;
        }
    }
}

/// A vector with an entry for each of up to three items, and then zeros.
fn entries<T: Copy>(items: &[T], entry: impl Fn(T) -> f32) -> Vec3A {
    Vec3A::from_array([0, 1, 2].map(|index| items.get(index).map_or(0.0, |&item| entry(item))))
}

/// A matrix with a column for each of up to three items, and then zeros.
fn columns<T: Copy>(items: &[T], column: impl Fn(T) -> Vec3A) -> Mat3A {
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
