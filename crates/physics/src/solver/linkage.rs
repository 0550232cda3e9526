//! The solver's stages for equalities and tendons. Most scenes have neither, so these stages are kept out of line.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::equality::EqualitySolver;
use super::tendon::TendonSolver;
use crate::dynamics::Dynamics;
use crate::lanes::{Block, max};
use crate::model::Model;
use crate::step_context::StepContext;

#[derive(Clone, Debug)]
pub(super) struct LinkageSolver {
    pub equalities: EqualitySolver,
    pub tendons: TendonSolver,
}

impl LinkageSolver {
    pub(super) fn new(model: &Model) -> Option<Box<Self>> {
        model.has_linkage().then(|| {
            Box::new(Self { equalities: EqualitySolver::new(model), tendons: TendonSolver::new(model) })
        })
    }
}

/// Builds the rows of an island, and applies their impulses of the last step.
#[simd]
#[inline(never)]
pub(super) fn prepare<S: Simd>(
    simd: S,
    step: StepContext,
    island: &[usize],
    dynamics: &mut Dynamics,
    solver: &mut LinkageSolver,
) {
    solver.tendons.prepare(simd, step, island, dynamics);
    solver.equalities.prepare(simd, step, island, dynamics);
    solver.tendons.warm_start(simd, &mut dynamics.u);
    solver.equalities.warm_start(simd, &mut dynamics.u);
}

/// Updates each row once. Returns the largest change of velocity, in m/s.
#[simd]
#[inline(never)]
pub(super) fn solve<S: Simd>(simd: S, u: &mut [Block], solver: &mut LinkageSolver) -> f32 {
    let change = solver.tendons.solve(simd, u);
    max(change, solver.equalities.solve(simd, u))
}

#[simd]
#[inline(never)]
pub(super) fn store_impulses<S: Simd>(
    simd: S,
    model: &Model,
    dynamics: &mut Dynamics,
    solver: &mut LinkageSolver,
) {
    solver.tendons.store_impulses(simd, model, dynamics);
    solver.equalities.store_impulses(dynamics);
}
