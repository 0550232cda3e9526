//! The [constraint solver](crate::solver) for a batch.
//!
//! Each world has its own active constraints, in its own order, and stops after its own number of iterations. Its lane
//! then idles until the slowest world has converged.

mod contact;
mod friction;
mod jacobian;
mod joint;
mod probe;

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;

use self::contact::ContactSolver;
use self::joint::JointSolver;
use self::probe::Probes;
use super::dynamics::{BatchDynamics, Velocities};
use super::integrate::predict_joints;
use super::layout::MAX_TREES;
use super::tree::BatchTree;
use super::{Worlds, each};
use crate::Simulation;
use crate::lanes::{Block, LaneSet, Lanes, Wide};
use crate::solver::{ITERATIONS_PER_CHECK, stopping_criteria};
use crate::step_context::StepContext;

pub(super) struct BatchSolver<S: Simd> {
    contacts: ContactSolver<S>,
    inactive: Probes<S>,
    joints: JointSolver<S>,
}

/// In each world that has one, the island whose first tree is a certain tree.
#[derive(Clone, Copy, Default)]
struct Islands {
    /// For each tree: the lanes in which it is a member.
    members: [LaneSet; MAX_TREES],
    tolerances: Block,
    max_iterations: Block,
}

/// How far each lane has got.
struct Progress<S: Simd> {
    tolerances: Lanes<S>,
    /// The iterations that are left in all, and until the next check of the inactive constraints.
    left: Lanes<S>,
    until_check: Lanes<S>,
}

impl<S: Simd> BatchSolver<S> {
    pub(super) fn new() -> Self {
        Self { contacts: ContactSolver::new(), inactive: Probes::new(), joints: JointSolver::new() }
    }

    /// Iterates until each of the `open` lanes has converged and violates no inactive constraint, or runs out of iterations.
    #[inline(always)]
    fn solve(
        &mut self,
        worlds: &mut Worlds,
        trees: &mut [BatchTree<S>],
        (islands, mut open): (&Islands, LaneSet),
        dt: Lanes<S>,
        dynamics: &mut BatchDynamics<S>,
    ) {
        let simd = dt.simd;
        let mut progress = Progress {
            tolerances: islands.tolerances.load(simd),
            left: islands.max_iterations.load(simd),
            until_check: Lanes::splat(simd, ITERATIONS_PER_CHECK as f32),
        };
        while !open.is_empty() {
            self.contacts.warm_start_rolling(simd, &mut dynamics.u);
            let converged = iterate(simd, self, open, &mut progress, &mut dynamics.u);
            open = open.intersection(LaneSet::from_mask(progress.left.simd_gt(0.0)));

            let mut activated =
                self.inactive.activate_violated(simd, worlds, open, dynamics, &mut self.contacts);
            self.contacts.build(simd, dynamics);
            // Limits are checked only once no inactive contact is violated.
            let settled = open.difference(activated);
            for (index, (tree, members)) in trees.iter_mut().zip(islands.members).enumerate() {
                if !members.is_empty() {
                    predict_joints(simd, (index, tree), dt, dynamics);
                    let lanes = settled.intersection(members);
                    activated = activated.union(self.joints.activate_violated(
                        worlds,
                        (index, tree),
                        lanes,
                        dt,
                        dynamics,
                    ));
                }
            }
            open = open.difference(converged.difference(activated));
        }
    }
}

/// Adds the constraints' impulses to `u`, and stores them in each world. On return, every tree's joints have been
/// predicted from the final `u`.
#[simd]
pub(super) fn solve<S: Simd>(
    simd: S,
    worlds: &mut Worlds,
    trees: &mut [BatchTree<S>],
    dt: Lanes<S>,
    dynamics: &mut BatchDynamics<S>,
    solver: &mut BatchSolver<S>,
) {
    for (first, islands) in find_islands(worlds).iter().enumerate().take(trees.len()) {
        solver.contacts.clear();
        solver.inactive.clear();
        solver.joints.clear();
        for (index, &lanes) in islands.members.iter().enumerate().filter(|it| !it.1.is_empty()) {
            solver.joints.prepare(worlds, (index, &mut trees[index]), lanes, dt, dynamics);
            solver.contacts.prepare(simd, worlds, index, lanes, dynamics, &mut solver.inactive);
        }
        solver.solve(worlds, trees, (islands, islands.members[first]), dt, dynamics);
        solver.contacts.store_impulses(worlds);
        solver.joints.store_impulses(simd, trees);
    }
}

/// The islands of all worlds, by their first trees.
#[inline(always)]
fn find_islands(worlds: &mut Worlds) -> [Islands; MAX_TREES] {
    let mut all = [Islands::default(); MAX_TREES];
    for (lane, Simulation { model, state, frames, collisions, solver, .. }) in each(worlds) {
        for island in solver.islands.find(&collisions.tree_pairs) {
            let (tolerance, max_iterations) =
                stopping_criteria(StepContext { model, state, frames }, island, false);
            let islands = &mut all[island[0]];
            island.iter().for_each(|&tree| islands.members[tree].insert(lane));
            islands.tolerances.set(lane, tolerance);
            islands.max_iterations.set(lane, max_iterations as f32);
        }
    }
    all
}

/// Runs Gauss-Seidel iterations until each of the `running` lanes has converged or is due for a check. Returns the lanes
/// that converged.
#[simd]
fn iterate<S: Simd>(
    simd: S,
    solver: &mut BatchSolver<S>,
    mut running: LaneSet,
    progress: &mut Progress<S>,
    u: &mut Velocities<S>,
) -> LaneSet {
    let mut converged = LaneSet::default();
    while !running.is_empty() {
        let change = solver.contacts.solve(simd, running, u);
        let change = change.max(solver.contacts.solve_rolling(simd, running, u));
        let change = change.max(solver.joints.solve(simd, running, u));
        let counted = running.fill(simd, 1.0);
        (progress.left, progress.until_check) = (progress.left - counted, progress.until_check - counted);
        let is_due = progress.until_check.simd_eq(0.0);
        progress.until_check =
            progress.until_check.blend(is_due, Lanes::splat(simd, ITERATIONS_PER_CHECK as f32));
        converged =
            converged.union(running.intersection(LaneSet::from_mask(change.simd_lt(progress.tolerances))));
        running = running.difference(converged.union(LaneSet::from_mask(is_due)));
    }
    converged
}
