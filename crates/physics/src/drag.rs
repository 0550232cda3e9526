//! Drag from a fluid at rest, which resists each face of each collider along its normal, as in Sims (1994).

use std::f32::consts::PI;

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3A;

use crate::Shape;
use crate::collision::ColliderFrames;
use crate::dynamics::Dynamics;
use crate::lanes::{Block, Lanes, Wide};
use crate::model::{Model, MountedCollider};
use crate::state::State;
use crate::wide::{WideSpatial, WideVec3};

/// The nodes of two-point Gauss-Legendre quadrature on −1 to 1 are at ±1/√3. They integrate a cubic exactly.
const GAUSS: f32 = 0.577_350_26;

/// A fluid at rest. A face that moves at `v` along its normal meets a pressure of
/// `½ ρ (|v| + linear_speed) v`. There is no buoyancy, and one collider does not shelter another.
#[derive(Clone, Copy, Debug)]
pub struct Fluid {
    /// `ρ`, in kg/m³.
    pub density: f32,
    /// Drag is linear in speed well below this speed, in m/s, and quadratic well above it.
    pub linear_speed: f32,
}

/// The drag geometry of a pack of colliders. Any shape is a pair of flat faces across each axis, and a round
/// side.
#[derive(Clone, Debug, Default)]
pub(crate) struct DragFaces {
    flat_areas: WideVec3,
    /// Flat faces are sampled at four points, this far from their middles.
    flat_samples: WideVec3,
    /// The projected area of the round side.
    round_area: Block,
    /// The round side is sampled at two points of its axis, this far from the middle.
    round_samples: Block,
    /// One for a sphere, whose round side also faces along its axis.
    is_sphere: Block,
    mass: Block,
}

impl DragFaces {
    pub(crate) fn new(colliders: &[MountedCollider]) -> Self {
        let mut faces = Self::default();
        let disc = |radius: f32| PI * radius * radius;
        for &MountedCollider { ref geometry, lane, mass, .. } in colliders {
            let (flat_areas, flat_samples, round_area) = match geometry.shape {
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
                Shape::Ellipsoid { radii } => (PI * radii.element_product() / radii, radii / 2.0, 0.0),
                Shape::Hull(ref hull) => {
                    // The silhouette along each axis is covered once by the front, and once by the back.
                    let areas: Vec3A =
                        hull.triangles().map(|[a, b, c]| (b - a).cross(c - a).abs() / 4.0).sum();
                    (areas, geometry.sum.half_sides / 2.0, 0.0)
                }
            };
            faces.flat_areas.set(lane, flat_areas);
            faces.flat_samples.set(lane, flat_samples);
            faces.round_area.set(lane, round_area);
            faces.round_samples.set(lane, geometry.sum.half_sides.z * GAUSS);
            faces.is_sphere.set(lane, matches!(geometry.shape, Shape::Sphere { .. }).into());
            faces.mass.set(lane, mass);
        }
        faces
    }
}

/// Adds the drag to the external force on each link.
#[simd]
pub(crate) fn apply<S: Simd>(
    simd: S,
    model: &Model,
    fluid: Fluid,
    state: &State,
    colliders: &[ColliderFrames],
    dynamics: &mut Dynamics,
) {
    for ((tree, state), dynamics) in model.trees.iter().zip(&state.trees).zip(&mut dynamics.trees) {
        for pack in tree.collider_packs.clone() {
            let (faces, axes, motion) =
                (&model.faces[pack], colliders[pack].axes.load(simd), colliders[pack].motion.load(simd));
            let motion =
                WideSpatial { angular: axes.to_local(motion.angular), linear: axes.to_local(motion.linear) };
            let own = PackDrag { fluid, motion, max_damping: faces.mass.load(simd) / model.timestep }
                .drag(simd, faces);

            let lever = colliders[pack].centre.load(simd) - WideVec3::splat(simd, state.com);
            let linear = axes.mul_vec(own.linear);
            let total = &mut dynamics.external[model.collider_packs[pack].link_pack];
            *total = (total.load(simd)
                + WideSpatial { angular: axes.mul_vec(own.angular).add_cross(lever, linear), linear })
            .store();
        }
    }
}

/// A pack of colliders moving through the fluid, each in its own axes.
struct PackDrag<S: Simd> {
    fluid: Fluid,
    motion: WideSpatial<Lanes<S>>,
    /// The force per unit of speed that would stop the collider in one step. More would reverse its motion.
    max_damping: Lanes<S>,
}

impl<S: Simd> PackDrag<S> {
    #[inline(always)]
    fn drag(&self, simd: S, faces: &DragFaces) -> WideSpatial<Lanes<S>> {
        let (areas, at) = (faces.flat_areas.load(simd), faces.flat_samples.load(simd));
        let WideSpatial { angular: spin, linear: velocity } = self.motion;
        let (x, [y_of_x, z_of_x]) = self.flat(areas.x, velocity.x, [spin.y, spin.z], [at.z, at.y]);
        let (y, [z_of_y, x_of_y]) = self.flat(areas.y, velocity.y, [spin.z, spin.x], [at.x, at.z]);
        let (z, [x_of_z, y_of_z]) = self.flat(areas.z, velocity.z, [spin.x, spin.y], [at.y, at.x]);
        let angular = WideVec3 { x: x_of_y + x_of_z, y: y_of_x + y_of_z, z: z_of_x + z_of_y };
        let along = faces.round_samples.load(simd);
        WideSpatial { angular, linear: WideVec3 { x, y, z } }
            + self.round(simd, faces, along)
            + self.round(simd, faces, -along)
    }

    /// The drag on two opposite faces, which rotate at `spins` about two axes, with their samples at `levers`
    /// from those axes. At each sample, only the leading face is resisted. Returns the force, and the torque
    /// about each axis.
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
            *speed *= self.damping(speed.abs(), area) * -0.25;
        }
        let [p, q, r, s] = forces;
        ((p + q) + (r + s), [((p + q) - (r + s)) * levers[0], ((p + r) - (q + s)) * levers[1]])
    }

    /// The drag on half of the round side, sampled at `along` metres along the axis. The side faces the way
    /// that it moves.
    #[inline(always)]
    fn round(&self, simd: S, faces: &DragFaces, along: Lanes<S>) -> WideSpatial<Lanes<S>> {
        let WideSpatial { angular: spin, linear: WideVec3 { x, y, z } } = self.motion;
        let z = z * faces.is_sphere.load(simd);
        let velocity = WideVec3 { x: x.add_mul(spin.y, along), y: y.sub_mul(spin.x, along), z };
        let force = velocity * (self.damping(velocity.length(), faces.round_area.load(simd)) * -0.5);
        let angular = WideVec3 { x: -force.y * along, y: force.x * along, z: Lanes::splat(simd, 0.0) };
        WideSpatial { angular, linear: force }
    }

    /// The drag force per unit of speed on `area`.
    #[inline(always)]
    fn damping(&self, speed: Lanes<S>, area: Lanes<S>) -> Lanes<S> {
        ((speed + self.fluid.linear_speed) * (area * (0.5 * self.fluid.density))).min(self.max_damping)
    }
}
