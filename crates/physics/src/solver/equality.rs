//! Equalities. The rows of a closed loop depend strongly on each other, so all of an island's rows are solved at
//! once, by a Cholesky factor of `J Jᵀ`.
//!
//! A step aims to undo the whole of an equality's error. In steady motion that error comes from the curvature of the
//! last step, which is nearly that of the next, so the method acts as SHAKE does and dissipates no energy.

use fearless_simd::Simd;
use glam::{Quat, Vec3A};

use super::gradient::{Gradient, Gradients, PosedSite, joint_sum};
use super::row::{apply_impulse, rate_change};
use super::row_spec::{MAX_RETURN_SPEED, TYPICAL_LEVER};
use crate::Equality;
use crate::dynamics::Dynamics;
use crate::impulses::Account;
use crate::lanes::Block;
use crate::model::Model;
use crate::spatial::Spatial;
use crate::step_context::StepContext;

/// A planar loop has more rows than freedoms to remove, and a rigid solve would be singular. So an equality yields by
/// this fraction of what its lightest direction would if it were free.
const COMPLIANCE: f32 = 3e-4;
/// An equality whose error is larger than this, in metres, is being restored, which takes work.
const HOLDING: f32 = 2e-3;
/// The most rows of one equality.
const ROWS: usize = 6;

#[derive(Clone, Debug)]
struct EqualityRow {
    gradient: Gradient,
    /// The rate at `u = 0`, less the target rate.
    bias: f32,
    compliance: f32,
    /// Metres per unit of the row's error.
    lever: f32,
    /// The index in [`EqualitySolver::impulses`] at which the impulse is kept between steps.
    slot: usize,
}

/// The equalities of one island, and the impulses that all islands keep for warm starting.
#[derive(Clone, Debug)]
pub(super) struct EqualitySolver {
    rows: Vec<EqualityRow>,
    gradients: Gradients,
    /// The lower triangle of `L`, row by row, where `L Lᵀ = J Jᵀ + compliance`. The diagonal holds reciprocals.
    factor: Vec<f32>,
    /// Scratch space: the change in each row's impulse.
    changes: Vec<f32>,
    impulses: Vec<f32>,
}

impl EqualitySolver {
    pub(super) fn new(model: &Model) -> Self {
        let impulses = vec![0.0; ROWS * model.linkage.ties.equalities.len()];
        Self {
            rows: Vec::new(),
            gradients: Gradients::default(),
            factor: Vec::new(),
            changes: Vec::new(),
            impulses,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Builds the rows of an island's equalities, and factors them.
    #[inline(always)]
    pub(super) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        island: &[usize],
        dynamics: &Dynamics,
    ) {
        self.rows.clear();
        self.gradients.clear();
        for tree in island.iter().map(|&tree| &step.model.trees[tree]) {
            for &index in &tree.linkage.equalities {
                self.add(simd, step, dynamics, index, 1.0 / tree.mass);
            }
        }
        self.factor(simd);
    }

    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        dynamics: &Dynamics,
        index: usize,
        tree_inverse_mass: f32,
    ) {
        let (first, equality) = (self.rows.len(), &step.model.linkage.ties.equalities[index]);
        let row = |gradient, lever, number| EqualityRow {
            gradient,
            bias: 0.0,
            compliance: 0.0,
            lever,
            slot: ROWS * index + number,
        };
        match equality {
            Equality::Connect(sites) | Equality::Weld(sites) => {
                let sites = sites.map(|site| PosedSite::new(step, &site));
                let rows = if let Equality::Weld(_) = equality { 6 } else { 3 };
                let twist = || {
                    let twist =
                        Quat::from_mat3a(&(sites[1].frame.matrix3 * sites[0].frame.matrix3.transpose()));
                    Vec3A::from(twist.xyz()) * 2_f32.copysign(twist.w)
                };
                for (number, axis) in Vec3A::AXES.into_iter().cycle().take(rows).enumerate() {
                    let (motion, error, lever) = if number < 3 {
                        (Spatial::from_linear(axis), sites[0].offset_to(&sites[1]), 1.0)
                    } else {
                        (Spatial { angular: axis, linear: Vec3A::ZERO }, twist(), TYPICAL_LEVER)
                    };
                    self.gradients.add_relative_motion(&sites, motion);
                    self.rows.push(row(
                        self.gradients.finish(simd, step, dynamics, error.dot(axis)),
                        lever,
                        number,
                    ));
                }
            }
            Equality::Coupling { follower, leader, coefficients } => {
                let x = joint_sum(step, leader);
                let horner = |(value, slope): (f32, f32), coefficient: &f32| {
                    (value * x + coefficient, slope * x + value)
                };
                let (value, slope) = coefficients.iter().rev().fold((0.0, 0.0), horner);
                self.gradients.add_joints(step, follower, 1.0);
                self.gradients.add_joints(step, leader, -slope);
                let error = joint_sum(step, follower) - value;
                self.rows.push(row(self.gradients.finish(simd, step, dynamics, error), TYPICAL_LEVER, 0));
            }
        }
        // The three components of a vector share their compliance and their cap on speed, so that no axis is special.
        for rows in self.rows[first..].chunks_mut(3) {
            let lightest = rows.iter().map(|it| it.gradient.inverse_mass).fold(tree_inverse_mass, f32::max);
            let error = rows.iter().map(|it| it.gradient.value * it.gradient.value).sum::<f32>().sqrt()
                * rows[0].lever;
            let gain = (1.0 / step.model.timestep).min(MAX_RETURN_SPEED / error);
            for row in rows {
                (row.bias, row.compliance) =
                    (row.gradient.rate + gain * row.gradient.value, COMPLIANCE * lightest);
            }
        }
    }

    #[inline(always)]
    fn factor<S: Simd>(&mut self, simd: S) {
        self.factor.clear();
        for (i, own) in self.rows.iter().enumerate() {
            let start = self.factor.len();
            for (j, other) in self.rows[..=i].iter().enumerate() {
                let earlier = j * (j + 1) / 2;
                let entry = self.gradients.product(simd, &own.gradient.blocks, &other.gradient.blocks)
                    - dot(&self.factor[start..start + j], &self.factor[earlier..earlier + j]);
                let next = if j < i {
                    entry * self.factor[earlier + j]
                } else {
                    1.0 / (entry.max(0.0) + own.compliance).sqrt()
                };
                self.factor.push(next);
            }
        }
    }

    #[inline(always)]
    pub(super) fn warm_start<S: Simd>(&self, simd: S, u: &mut [Block]) {
        for row in &self.rows {
            apply_impulse(
                simd,
                &self.gradients.blocks[row.gradient.blocks.clone()],
                u,
                self.impulses[row.slot],
            );
        }
    }

    /// Makes all the equalities hold. Returns the largest change of velocity, in m/s.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&mut self, simd: S, u: &mut [Block]) -> f32 {
        let Self { rows, gradients, factor, changes, impulses } = self;
        let factor_row = |i: usize| &factor[i * (i + 1) / 2..][..=i];
        let mut largest = 0.0_f32;
        changes.clear();
        for (i, row) in rows.iter().enumerate() {
            let jacobian = &gradients.blocks[row.gradient.blocks.clone()];
            let residual = rate_change(simd, jacobian, u) + row.bias + row.compliance * impulses[row.slot];
            largest = largest.max(residual.abs() * row.lever);
            changes.push((-residual - dot(factor_row(i), changes)) * factor_row(i)[i]);
        }
        for (i, row) in rows.iter().enumerate().rev() {
            let change = changes[i] * factor_row(i)[i];
            changes[..i]
                .iter_mut()
                .zip(factor_row(i))
                .for_each(|(earlier, entry)| *earlier -= entry * change);
            impulses[row.slot] += change;
            apply_impulse(simd, &gradients.blocks[row.gradient.blocks.clone()], u, change);
        }
        largest
    }

    pub(super) fn store_impulses(&self, dynamics: &mut Dynamics) {
        // The rows share one account, because only the sum of their work is zero.
        let holds = self.rows.iter().all(|row| row.gradient.value.abs() * row.lever < HOLDING);
        let account = if holds { Account::Ideal } else { Account::Applied };
        self.rows.iter().for_each(|row| {
            self.gradients.distribute(&row.gradient, self.impulses[row.slot], account, dynamics)
        });
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
