//! The impulse at one contact, by Coulomb's law. Vectors are in the contact's axes, with Z as the normal.

use glam::{Mat3A, Vec3A, Vec3Swizzles};

use crate::lanes::max;

/// One contact's friction coefficient, and what follows from its inverse effective mass `G = J Jᵀ`.
#[derive(Clone, Debug)]
pub(super) struct CoulombContact {
    /// `Gₙ`, the normal row of `G`: the normal velocity per unit of impulse along each axis.
    normal_row: Vec3A,
    /// `Gₙ / Gₙₙ`: the velocity that comes with a unit of normal velocity, if the normal impulse causes it.
    coupling: Vec3A,
    /// `G⁻¹`, the effective mass.
    mass: Mat3A,
    /// For each axis, an upper bound on the velocity per unit of impulse. The two tangents share a bound.
    pub inverse_masses: Vec3A,
    /// The reciprocals of `inverse_masses`, which are the step sizes `r`.
    masses: Vec3A,
    /// `μ`, the coefficient of sliding friction.
    friction: f32,
}

impl CoulombContact {
    /// Takes `G` as its `diagonal`, and its entries YZ, ZX and XY as `off_diagonal`.
    #[inline(always)]
    pub(super) fn new(friction: f32, diagonal: Vec3A, off_diagonal: Vec3A) -> Self {
        let inverse_masses = (diagonal.max(diagonal.yxz()) + off_diagonal.zzz().abs()).with_z(diagonal.z);
        let (masses, normal_row) = (inverse_masses.recip(), off_diagonal.yxz().with_z(diagonal.z));

        // `G` is inverted through the Schur complement of `Gₙₙ`, which keeps its digits where `G` is nearly
        // singular.
        let coupling = normal_row * masses.z;
        let schur = diagonal - coupling * normal_row;
        let schur_xy = off_diagonal.z - coupling.x * normal_row.y;
        let per_determinant = 1.0 / (schur.x * schur.y - schur_xy * schur_xy);
        let (a, b) = (Vec3A::X.with_z(-coupling.x), Vec3A::Y.with_z(-coupling.y));
        let x = (a * schur.y - b * schur_xy) * per_determinant;
        let y = (b * schur.x - a * schur_xy) * per_determinant;
        let mass = Mat3A::from_cols(x, y, Vec3A::Z * masses.z - x * coupling.x - y * coupling.y);
        Self { normal_row, coupling, mass, inverse_masses, masses, friction }
    }

    /// One block Gauss-Seidel update. Given the contact's `impulse` `λ` and its `velocity` `v` under that
    /// impulse, returns `λ − λ'`. With `n` for the normal and `t` for the tangents, the new impulse `λ'` and
    /// the new velocity `v' = v + G (λ' − λ)` should obey Signorini's condition and Coulomb's law:
    ///
    /// ```text
    /// 0 ≤ λ'ₙ ⊥ v'ₙ ≥ 0        |λ'ₜ| ≤ μ λ'ₙ        λ'ₜ = −μ λ'ₙ v'ₜ / |v'ₜ|  if v'ₜ ≠ 0
    /// ```
    ///
    /// With `a = Gₙ·λ − vₙ`, the speed of approach under no impulse, the first case that applies is taken:
    ///
    /// ```text
    /// separate   λ' = 0                                                      if a ≤ 0
    /// stick      λ' = λ − G⁻¹ v                                              if |λ'ₜ| ≤ μ λ'ₙ
    /// slide      s  = λₜ − r (vₜ − vₙ Gₙₜ / Gₙₙ)      d = (μ s, |s|)
    ///            λ' = a d / (Gₙ·d)                                           if Gₙ·d > μ a
    /// project    λ'ₙ = max(λₙ − vₙ / Gₙₙ, 0)
    ///            λ'ₜ = λₜ − r (vₜ + Gₙₜ (λ'ₙ − λₙ)), shortened to at most μ λ'ₙ
    /// ```
    ///
    /// A sliding contact takes one step `s` against the slip, so that at a fixed point friction opposes the motion.
    /// The last case is the usual update of projected Gauss-Seidel.
    #[inline(always)]
    pub(super) fn impulse_decrement(&self, impulse: Vec3A, velocity: Vec3A) -> Vec3A {
        // Separate.
        let approach = self.normal_row.dot(impulse) - velocity.z;
        if approach <= 0.0 {
            return impulse;
        }

        // Stick.
        let decrement = self.mass * velocity;
        let sticking = impulse - decrement;
        let limit = self.friction * sticking.z;
        if sticking.truncate().length_squared() <= limit * limit.abs() {
            return decrement;
        }

        // Slide, on the edge of the cone, as far as stops the approach. This may shorten `s`, but must not
        // lengthen it: in a jam, friction that grows in a stale direction grows without bound.
        let sliding = (impulse - velocity * self.masses) + self.coupling * self.masses * velocity.z;
        let size = sliding.truncate().length();
        let separation =
            (self.normal_row * self.friction).truncate().dot(sliding.truncate()) + self.normal_row.z * size;
        if separation > self.friction * approach {
            return impulse - (sliding * (self.friction * approach)).with_z(size * approach) / separation;
        }

        // Project.
        let normal = max(impulse.z - velocity.z * self.masses.z, 0.0);
        let sliding = impulse - (velocity + self.normal_row * (normal - impulse.z)) * self.masses;
        let (size, limit) = (sliding.truncate().length(), self.friction * normal);
        impulse - (if size > limit { sliding * (limit / size) } else { sliding }).with_z(normal)
    }
}
