//! The forces on links that need no solving: drag, and the compensation of gravity.

use std::f32::consts::PI;

use fearless_simd::Simd;
use glam::{Affine3A, Vec3A, Vec3Swizzles};

use crate::collision::ColliderFrames;
use crate::dynamics::Dynamics;
use crate::model::{BodyMount, LinkId};
use crate::rotation::to_affine;
use crate::spatial::Spatial;
use crate::step_context::StepContext;
use crate::wide::WideSpatial;
use crate::{Body, Inertial, drag};

/// MuJoCo's simple fluid, which drags on the uniform box that has each body's inertia.
#[derive(Clone, Copy, Debug, Default)]
pub struct Medium {
    /// The density, in kg/m³, which gives a drag that is quadratic in speed.
    pub density: f32,
    /// The viscosity, in Pa·s, which gives a drag that is linear in speed.
    pub viscosity: f32,
    /// The fluid's velocity, in m/s.
    pub wind: Vec3A,
}

/// A body that is in a [`Medium`], or whose weight is compensated.
#[derive(Clone, Debug)]
pub(crate) struct ForcedBody {
    link: LinkId,
    /// The centre of mass and the principal axes, in the link's frame.
    placement: Affine3A,
    inertial: Inertial,
    /// The sides of the uniform box that has the body's inertia.
    sides: Vec3A,
    /// The mass whose weight is compensated.
    lifted_mass: f32,
}

impl ForcedBody {
    pub(crate) fn new(body: &Body, mount: &BodyMount) -> Option<Self> {
        let inertial = body.whole_inertial();
        Some(Self {
            link: mount.link.filter(|_| inertial.mass > 0.0)?,
            placement: to_affine(mount.pose * inertial.pose),
            inertial,
            sides: inertial.box_sides(),
            lifted_mass: inertial.mass * body.gravity_compensation,
        })
    }

    /// The drag of `medium` on the body at `velocity`, all in the body's principal axes. It is viscous as on a sphere
    /// of the box's mean side (Stokes' law), and quadratic as on the box's faces. It is capped at what would stop the
    /// body in a step of `dt` seconds.
    fn drag(&self, Medium { density, viscosity, .. }: Medium, velocity: Spatial, dt: f32) -> Spatial {
        let (sides, Inertial { mass, moments, .. }) = (self.sides, self.inertial);
        let (diameter, fourths) = (sides.element_sum() / 3.0, (sides * sides) * (sides * sides));
        let linear = 3.0 * PI * diameter * viscosity
            + 0.5 * density * sides.yzx() * sides.zxy() * velocity.linear.abs();
        let angular = PI * diameter * diameter * diameter * viscosity
            + density / 64.0 * sides * (fourths.yzx() + fourths.zxy()) * velocity.angular.abs();
        Spatial {
            angular: -velocity.angular * angular.min(moments / dt),
            linear: -velocity.linear * linear.min(Vec3A::splat(mass / dt)),
        }
    }
}

/// Sets the external force on each link.
#[inline(always)]
pub(crate) fn apply<S: Simd>(
    simd: S,
    step: StepContext,
    colliders: &[ColliderFrames],
    dynamics: &mut Dynamics,
) {
    dynamics.trees.iter_mut().for_each(|tree| tree.external.fill(WideSpatial::default()));
    if let Some(fluid) = step.model.fluid {
        drag::apply(simd, step.model, fluid, step.state, colliders, dynamics);
    }
    step.model.forced_bodies.iter().for_each(|body| add_force(step, body, dynamics));
}

fn add_force(step: StepContext, body: &ForcedBody, dynamics: &mut Dynamics) {
    let (model, link) = (step.model, body.link);
    let Affine3A { matrix3: axes, translation: lever } = step.link_frame(link) * body.placement;
    let (mut force, mut torque) = (-model.gravity * body.lifted_mass, Vec3A::ZERO);
    if let Some(medium) = model.medium {
        let velocity = step.link_velocity(link);
        let (angular, linear) = (velocity.angular, velocity.velocity_at(lever) - medium.wind);
        let local = Spatial { angular: axes.transpose() * angular, linear: axes.transpose() * linear };
        let drag = body.drag(medium, local, model.timestep);
        (force, torque) = (force + axes * drag.linear, axes * drag.angular);
    }
    let total = &mut dynamics.trees[link.tree].external[link.pack()];
    total.linear.set(link.index, total.linear.lane(link.index) + force);
    total.angular.set(link.index, total.angular.lane(link.index) + torque + lever.cross(force));
}
