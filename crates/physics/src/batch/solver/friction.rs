//! The laws of [sliding](crate::solver) and [rolling](crate::solver::rolling) friction, with masks in place of branches.
//! They round as the laws for one contact do, so no multiply is fused.

use fearless_simd::{Simd, mask32x8, prelude::*};

use crate::lanes::{Lanes, Real, Wide, clamp};
use crate::solver::rolling::MIN_INVERSE_MASS;
use crate::wide::{WideMat3, WideSymmetric, WideVec3};

type Vector<S> = WideVec3<Lanes<S>>;

/// Eight of `CoulombContact`, whose docs have the equations.
pub(super) struct WideCoulomb<S: Simd> {
    normal_row: Vector<S>,
    coupling: Vector<S>,
    mass: WideMat3<Lanes<S>>,
    steps: StepSizes<S>,
    friction: Lanes<S>,
}

/// For each axis: an upper bound on the velocity per unit of impulse, and its reciprocal. The tangents share theirs.
#[derive(Clone, Copy)]
pub(super) struct StepSizes<S: Simd> {
    inverse_masses: Vector<S>,
    masses: Vector<S>,
}

impl<S: Simd> StepSizes<S> {
    #[inline(always)]
    pub(super) fn new(tangent: Lanes<S>, normal: Lanes<S>) -> Self {
        let mass = tangent.reciprocal();
        Self {
            inverse_masses: WideVec3 { x: tangent, y: tangent, z: normal },
            masses: WideVec3 { x: mass, y: mass, z: normal.reciprocal() },
        }
    }

    /// Gershgorin's bounds, for rolling and spinning.
    #[inline(always)]
    pub(super) fn for_rotation(WideSymmetric { diagonal, off_diagonal }: WideSymmetric<Lanes<S>>) -> Self {
        let (x, y, z) = (off_diagonal.x.abs(), off_diagonal.y.abs(), off_diagonal.z.abs());
        let sum = x + y + z + MIN_INVERSE_MASS;
        Self::new((diagonal.x + (sum - x)).max(diagonal.y + (sum - y)), diagonal.z + (sum - z))
    }

    /// The largest change of velocity that a change of impulse causes.
    #[inline(always)]
    pub(super) fn effect(&self, change: Vector<S>) -> Lanes<S> {
        (change.x.abs().max(change.y.abs()) * self.inverse_masses.x)
            .max(change.z.abs() * self.inverse_masses.z)
    }

    /// The angular impulse that would stop `spin`, cut to the greatest `rolling` and `spinning` impulses.
    #[inline(always)]
    pub(super) fn resist(
        &self,
        impulse: Vector<S>,
        spin: Vector<S>,
        [rolling, spinning]: [Lanes<S>; 2],
    ) -> Vector<S> {
        let stopping = impulse - spin.component_mul(self.masses);
        WideVec3 { z: clamp(stopping.z, [-spinning, spinning]), ..shortened(stopping, rolling) }
    }
}

impl<S: Simd> WideCoulomb<S> {
    #[inline(always)]
    pub(super) fn new(friction: Lanes<S>, diagonal: Vector<S>, off_diagonal: Vector<S>) -> Self {
        let steps = StepSizes::new(diagonal.x.max(diagonal.y) + off_diagonal.z.abs(), diagonal.z);
        let normal_row = WideVec3 { x: off_diagonal.y, y: off_diagonal.x, z: diagonal.z };
        let coupling = normal_row * steps.masses.z;
        let (schur, schur_xy) =
            (diagonal - coupling.component_mul(normal_row), off_diagonal.z - coupling.x * normal_row.y);
        let per_determinant = (schur.x * schur.y - schur_xy * schur_xy).reciprocal();
        let x = WideVec3 { x: schur.y, y: -schur_xy, z: coupling.y * schur_xy - coupling.x * schur.y }
            * per_determinant;
        let y = WideVec3 { x: -schur_xy, y: schur.x, z: coupling.x * schur_xy - coupling.y * schur.x }
            * per_determinant;
        let z =
            WideVec3 { z: steps.masses.z, ..WideVec3::zero(friction.simd) } - x * coupling.x - y * coupling.y;
        Self { normal_row, coupling, mass: WideMat3 { x, y, z }, steps, friction }
    }

    #[inline(always)]
    pub(super) fn steps(&self) -> &StepSizes<S> {
        &self.steps
    }

    /// One block Gauss-Seidel update, which is zero outside `lanes`.
    #[inline(always)]
    pub(super) fn impulse_decrement(
        &self,
        lanes: mask32x8<S>,
        impulse: Vector<S>,
        velocity: Vector<S>,
    ) -> Vector<S> {
        let Self { normal_row: row, mass, steps: StepSizes { masses, .. }, friction, .. } = *self;
        let approach = row.x * impulse.x + row.y * impulse.y + row.z * impulse.z - velocity.z;
        let touching = lanes & !approach.simd_le(0.0);

        // Separate, or stick.
        let to_stick = mass.x * velocity.x + mass.y * velocity.y + mass.z * velocity.z;
        let decrement = WideVec3::zero(friction.simd).blend(lanes, impulse).blend(touching, to_stick);
        let sticking = impulse - to_stick;
        let limit = friction * sticking.z;
        let slipping = touching & !squared_tangent(sticking).simd_le(limit * limit.abs());
        if !slipping.any_true() {
            return decrement;
        }

        // Slide.
        let sliding =
            (impulse - velocity.component_mul(masses)) + self.coupling.component_mul(masses) * velocity.z;
        let size = squared_tangent(sliding).sqrt();
        let separation = row.x * friction * sliding.x + row.y * friction * sliding.y + row.z * size;
        let (x, y) = (sliding.x * (friction * approach), sliding.y * (friction * approach));
        let slid = WideVec3 { x: x / separation, y: y / separation, z: size * approach / separation };
        let decrement = decrement.blend(slipping, impulse - slid);
        let jammed = slipping & !separation.simd_gt(friction * approach);
        if !jammed.any_true() {
            return decrement;
        }

        // Project.
        let normal = (impulse.z - velocity.z * masses.z).max(0.0);
        let sliding = impulse - (velocity + row * (normal - impulse.z)).component_mul(masses);
        decrement.blend(jammed, impulse - WideVec3 { z: normal, ..shortened(sliding, friction * normal) })
    }
}

#[inline(always)]
fn squared_tangent<S: Simd>(vector: Vector<S>) -> Lanes<S> {
    vector.x * vector.x + vector.y * vector.y
}

/// Scales a vector down until its tangential part is no longer than `limit`.
#[inline(always)]
fn shortened<S: Simd>(vector: Vector<S>, limit: Lanes<S>) -> Vector<S> {
    let size = squared_tangent(vector).sqrt();
    vector.blend(size.simd_gt(limit), vector * (limit / size))
}
