//! A fluid at rest, which resists each face of each solid along its normal, as in Sims (1994).

use std::f32::consts::PI;

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3A;

use crate::Shape;
use crate::collision::SolidFrames;
use crate::dynamics::Dynamics;
use crate::lanes::{Block, Lanes, Wide};
use crate::model::{Model, Solid};
use crate::state::State;
use crate::wide::{Screw, Vector};

/// Two points this far from the middle of a stretch of half length 1 integrate a cubic exactly (Gauss).
const GAUSS: f32 = 0.577_350_26;

/// A fluid at rest. A face that moves at `v` along its normal meets a pressure of `½ ρ (|v| + linear_speed) v`.
/// There is no buoyancy, and one solid does not shelter another.
#[derive(Clone, Copy, Debug)]
pub struct Fluid {
    /// `ρ`, in kg/m³.
    pub density: f32,
    /// Well below this speed, in m/s, drag goes with speed; well above it, with its square.
    pub linear_speed: f32,
}

/// What the fluid meets of a pack of solids: any shape is a pair of flat faces across each axis, and a round side.
#[derive(Clone, Debug, Default)]
pub(crate) struct Faces {
    flat_areas: Vector,
    /// Flat faces are sampled at four points, this far from their middles.
    flat_samples: Vector,
    /// Of the round side's shadow.
    round_area: Block,
    /// It is sampled at two points of its axis, this far from the middle.
    round_samples: Block,
    /// One for a sphere, whose round side also faces along its axis.
    is_sphere: Block,
    mass: Block,
}

impl Faces {
    pub(crate) fn of(solids: &[Solid]) -> Self {
        let mut faces = Self::default();
        let disc = |radius: f32| PI * radius * radius;
        for &Solid { form, lane, mass, .. } in solids {
            let (flat_areas, flat_samples, round_area) = match form.shape {
                Shape::Box { half_sides } => {
                    (4.0 * half_sides.element_product() / half_sides, half_sides * GAUSS, 0.0)
                }
                Shape::Sphere { radius } => (Vec3A::ZERO, Vec3A::ZERO, disc(radius)),
                Shape::Cylinder { radius, half_length } => {
                    (Vec3A::Z * disc(radius), Vec3A::splat(radius / 2.0), 4.0 * radius * half_length)
                }
                Shape::Capsule { radius, half_length } => {
                    (Vec3A::Z * disc(radius), Vec3A::ZERO, 4.0 * radius * half_length + disc(radius))
                }
            };
            faces.flat_areas.set(lane, flat_areas);
            faces.flat_samples.set(lane, flat_samples);
            faces.round_area.set(lane, round_area);
            faces.round_samples.set(lane, form.sum.half_sides.z * GAUSS);
            faces.is_sphere.set(lane, matches!(form.shape, Shape::Sphere { .. }).into());
            faces.mass.set(lane, mass);
        }
        faces
    }
}

/// Sets the force on each link.
#[simd]
pub(crate) fn resist<S: Simd>(
    simd: S,
    model: &Model,
    fluid: Fluid,
    state: &State,
    solids: &[SolidFrames],
    dynamics: &mut Dynamics,
) {
    for ((tree, state), dynamics) in model.trees.iter().zip(&state.trees).zip(&mut dynamics.trees) {
        dynamics.drag.fill(Screw::default());
        for pack in tree.solid_packs.clone() {
            let (faces, axes, motion) =
                (&model.faces[pack], solids[pack].axes.load(simd), solids[pack].motion.load(simd));
            let motion =
                Screw { angular: axes.to_local(motion.angular), linear: axes.to_local(motion.linear) };
            let own = Swimmers { fluid, motion, stopping: faces.mass.load(simd) / model.timestep }
                .drag(simd, faces);

            let (lever, linear) =
                (solids[pack].centre.load(simd) - Vector::splat(simd, state.centre), axes.times(own.linear));
            let total = &mut dynamics.drag[model.solid_packs[pack].links];
            *total = (total.load(simd)
                + Screw { angular: axes.times(own.angular).plus_cross(lever, linear), linear })
            .store();
        }
    }
}

/// A pack of solids, each in its own axes.
struct Swimmers<S: Simd> {
    fluid: Fluid,
    motion: Screw<Lanes<S>>,
    /// The force per unit of speed that would stop the solid in one step. More would turn it back.
    stopping: Lanes<S>,
}

impl<S: Simd> Swimmers<S> {
    #[inline(always)]
    fn drag(&self, simd: S, faces: &Faces) -> Screw<Lanes<S>> {
        let (areas, at) = (faces.flat_areas.load(simd), faces.flat_samples.load(simd));
        let Screw { angular: spin, linear: velocity } = self.motion;
        let (x, [y_of_x, z_of_x]) = self.flat(areas.x, velocity.x, [spin.y, spin.z], [at.z, at.y]);
        let (y, [z_of_y, x_of_y]) = self.flat(areas.y, velocity.y, [spin.z, spin.x], [at.x, at.z]);
        let (z, [x_of_z, y_of_z]) = self.flat(areas.z, velocity.z, [spin.x, spin.y], [at.y, at.x]);
        let angular = Vector { x: x_of_y + x_of_z, y: y_of_x + y_of_z, z: z_of_x + z_of_y };
        let along = faces.round_samples.load(simd);
        Screw { angular, linear: Vector { x, y, z } }
            + self.round(simd, faces, along)
            + self.round(simd, faces, -along)
    }

    /// Two opposite faces, which turn at two `spins` with their samples at these `levers` from each axis. At each
    /// sample, only the face that leads is resisted. Returns the force, and the torque about each axis.
    #[inline(always)]
    fn flat(
        &self,
        area: Lanes<S>,
        speed: Lanes<S>,
        spins: [Lanes<S>; 2],
        levers: [Lanes<S>; 2],
    ) -> (Lanes<S>, [Lanes<S>; 2]) {
        let (a, b) = (spins[0] * levers[0], spins[1] * levers[1]);
        let mut forces = [speed + a + b, speed + a - b, speed - a + b, speed - a - b];
        for speed in &mut forces {
            *speed *= self.resistance(speed.abs(), area) * -0.25;
        }
        let [p, q, r, s] = forces;
        ((p + q) + (r + s), [((p + q) - (r + s)) * levers[0], ((p + r) - (q + s)) * levers[1]])
    }

    /// Half of the round side, so far along the axis. It faces the way that it moves.
    #[inline(always)]
    fn round(&self, simd: S, faces: &Faces, along: Lanes<S>) -> Screw<Lanes<S>> {
        let Screw { angular: spin, linear: Vector { x, y, z } } = self.motion;
        let velocity =
            Vector { x: x.plus(spin.y, along), y: y.minus(spin.x, along), z: z * faces.is_sphere.load(simd) };
        let force = velocity * (self.resistance(velocity.length(), faces.round_area.load(simd)) * -0.5);
        Screw {
            angular: Vector { x: -force.y * along, y: force.x * along, z: Lanes::splat(simd, 0.0) },
            linear: force,
        }
    }

    /// The force per unit of speed.
    #[inline(always)]
    fn resistance(&self, speed: Lanes<S>, area: Lanes<S>) -> Lanes<S> {
        ((speed + self.fluid.linear_speed) * (area * (0.5 * self.fluid.density))).min(self.stopping)
    }
}
