//! Momentum for a tree that is held to the world by rails, a planar root, a turntable or a ball.
//!
//! Such a tree carries the momenta of its root's joints as state, as a free tree carries its own. A momentum or velocity
//! *of the guides* is a [`Spatial`] whose linear part has one entry for each slider, and whose angular part is in world
//! axes, about the [centre of turning](Guides::centre_of_turning).

use glam::{Mat3A, Quat, Vec3A};

use crate::JointKind;
use crate::kinematics::PackFrames;
use crate::model::{LinkId, Model, Tree};
use crate::momentum::Mobility;
use crate::spatial::{RigidInertia, Spatial, symmetric_inverse};
use crate::state::Joints;
use crate::wide::Vector;

/// Directions count as parallel, and carriages as massless, within this share.
const NEGLIGIBLE: f32 = 1e-4;

/// The sliders with which a tree begins, and the hinge or ball after them. They are all in its first pack.
///
/// With the sliders' directions as the columns of `A`, and the tree's momentum `P`, the sliders' momenta are
/// `Aᵀ P + N q̇`. The constant `N` makes up for rotors, and for carriages that later sliders do not move.
#[derive(Debug)]
pub(crate) struct Guides {
    sliders: usize,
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

/// A hinge or ball about which the rails exert no torque.
#[derive(Debug)]
struct Pivot {
    /// A hinge's, in the world.
    axis: Option<Vec3A>,
    armature: f32,
}

impl Guides {
    /// Those of a tree, if it has any.
    pub(crate) fn of(model: &Model, index: usize) -> Option<Self> {
        let tree = &model.trees[index];
        let carries_the_rest = |link: usize| tree.links[link + 1..].iter().all(|it| it.parent >= link);
        let is_slider = |link: usize| matches!(tree.links[link].joint.kind, JointKind::Slider(_));
        let is_loose = |link: usize| {
            let is_driven = |&servo: &usize| model.motors[servo].link == LinkId { tree: index, index: link };
            tree.links[link].joint.stiffness == 0.0 && !tree.servos.iter().any(is_driven)
        };
        let sliders =
            (0..tree.links.len().min(3)).take_while(|&it| is_slider(it) && carries_the_rest(it)).count();

        let (mut turn, mut left) = (Quat::IDENTITY, tree.mass);
        let (mut directions, [mut carried, mut armatures, mut loose]) = (Mat3A::ZERO, [Vec3A::ZERO; 3]);
        for (slider, link) in tree.links[..sliders].iter().enumerate() {
            turn *= link.rest_turn;
            *directions.col_mut(slider) = turn * Vec3A::X;
            (carried[slider], armatures[slider]) = (left, link.joint.armature);
            loose[slider] = is_loose(slider).into();
            left -= link.mass;
        }
        let cosines = directions.transpose() * directions;
        let by_columns = |column: &dyn Fn(usize) -> Vec3A| Mat3A::from_cols(column(0), column(1), column(2));
        let masses =
            by_columns(&|it| cosines.col(it) * carried.min(Vec3A::splat(carried[it]))) + diagonal(armatures);
        let of_loose = |matrix: Mat3A| diagonal(loose) * matrix * diagonal(loose);
        let per_kilogram = of_loose(masses) * (1.0 / tree.mass) + diagonal(1.0 - loose);
        let mut guides = Self {
            sliders,
            directions,
            added_mass: masses - cosines * diagonal(carried),
            mobility: of_loose(symmetric_inverse(per_kilogram, 1.0 / tree.mass)),
            weights: directions.transpose() * model.gravity * carried,
            mass: tree.mass,
            rotor: armatures.x,
            pivot: None,
        };
        let has_bare_carriages = tree.mass - left <= NEGLIGIBLE * tree.mass;
        if sliders < tree.links.len() && has_bare_carriages && carries_the_rest(sliders) && is_loose(sliders)
        {
            guides.pivot = guides.pivot_of(tree, turn, (0..sliders).all(is_loose));
        }
        (loose != Vec3A::ZERO || guides.pivot.is_some()).then_some(guides)
    }

    /// The rails exert no torque about an axis if they all lie along it, or if they yield alike in every direction across it.
    fn pivot_of(&self, tree: &Tree, carriage: Quat, is_all_loose: bool) -> Option<Pivot> {
        let link = &tree.links[self.sliders];
        let axis = match link.joint.kind {
            JointKind::Hinge(_) => Some((carriage * link.rest_turn * Vec3A::X).normalize()),
            JointKind::Ball => None,
            JointKind::Free | JointKind::Slider(_) => return None,
        };
        let across = Mat3A::IDENTITY - axis.map_or(Mat3A::ZERO, |axis| outer(axis, axis));
        let lie_along = (across * self.directions).abs_diff_eq(Mat3A::ZERO, NEGLIGIBLE);
        let yield_across = is_all_loose && (self.span() * across).abs_diff_eq(across, NEGLIGIBLE);
        (lie_along || yield_across).then_some(Pivot { axis, armature: link.joint.armature })
    }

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
        let pivot = frame.origin.lane(self.sliders);
        pivot - self.span() * pivot * (self.mass / (self.mass + self.rotor))
    }

    /// From the centre of turning to the pivot.
    fn lever(&self, frame: &PackFrames) -> Vec3A {
        frame.origin.lane(self.sliders) - self.centre_of_turning(frame)
    }

    /// For a tree that has the inertia `locked` about its centre of mass.
    pub(crate) fn mobility(&self, frame: &PackFrames, locked: Mat3A) -> Mobility {
        let angular = self.pivot.as_ref().map_or(Mat3A::ZERO, |pivot| {
            let rotors = RigidInertia {
                mass: self.rotor,
                centre: self.lever(frame),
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
        let rates = self.of_sliders(|slider| joints.rate.x.lane(slider));
        let angular = self.pivot.as_ref().map_or(Vec3A::ZERO, |pivot| {
            let of_sliders =
                Spatial::force_at(frame.origin.lane(self.sliders), self.directions * rates * self.rotor);
            frame.axes.lane(self.sliders) * joints.rate.lane(self.sliders) * pivot.armature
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
        let linear = self.of_sliders(|slider| in_joint(slider).x);
        let angular = self.pivot.as_ref().map_or(Vec3A::ZERO, |_| {
            let of_sliders = Spatial::force_at(frame.origin.lane(self.sliders), self.forces() * linear);
            frame.axes.lane(self.sliders) * in_joint(self.sliders) + self.unborne(frame, of_sliders).angular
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
            linear += self.forces().transpose() * angular.cross(self.lever(frame));
            let change = match pivot.axis {
                Some(axis) => Vec3A::X * axis.dot(angular),
                None => frame.axes.lane(self.sliders).transpose() * angular,
            };
            rates.set(self.sliders, rates.lane(self.sliders) + change);
        }
        (0..self.sliders).for_each(|slider| rates.x.0[slider] += linear[slider]);
    }

    /// `Aᵀ m c + N q`, for the centre of mass `c`: the first moments, whose rates are the sliders' momenta.
    pub(crate) fn moments(&self, joints: &Joints, centre: Vec3A) -> Vec3A {
        self.directions.transpose() * centre * self.mass
            + self.added_mass * self.of_sliders(|slider| joints.position.x.lane(slider))
    }

    /// Moves the sliders so as to add this much to their first moments.
    pub(crate) fn shift(&self, joints: &mut Joints, moments: Vec3A) {
        let shift = self.mobility * moments;
        (0..self.sliders).for_each(|slider| joints.position.x.0[slider] += shift[slider]);
    }

    fn of_sliders(&self, value: impl Fn(usize) -> f32) -> Vec3A {
        Vec3A::from_array([0, 1, 2].map(|slider| if slider < self.sliders { value(slider) } else { 0.0 }))
    }
}

fn diagonal(entries: Vec3A) -> Mat3A {
    Mat3A::from_diagonal(entries.into())
}

/// `a bᵀ`
fn outer(a: Vec3A, b: Vec3A) -> Mat3A {
    Mat3A::from_cols(a * b.x, a * b.y, a * b.z)
}
