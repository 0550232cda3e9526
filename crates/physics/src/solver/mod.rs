//! The constraint solver: contacts, joint limits, servos, tendons and equalities, by projected Gauss-Seidel (sequential impulses)
//! on `u`.
//!
//! The stages are named as in Box2D v3: prepare, warm start, solve, store impulses. Restitution has no pass
//! of its own, because preparing a contact makes the rebound its target velocity.
//!
//! Most constraints are idle in any one step, so the solver keeps an active set. A solve begins with the
//! constraints that pushed in the last step, and activates the others only when the solution violates them.

pub(crate) mod contact;
mod equality;
mod friction;
mod gradient;
pub(crate) mod island;
pub(crate) mod jacobian;
mod joint;
mod linkage;
pub(crate) mod rolling;
pub(crate) mod row;
pub(crate) mod row_spec;
mod tendon;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use self::contact::ContactSolver;
pub(crate) use self::gradient::Gradients;
use self::island::Islands;
use self::joint::{JointImpulses, JointSolver};
use self::linkage::LinkageSolver;
use self::rolling::RollingSolver;
use crate::collision::{Collisions, Contact};
use crate::dynamics::Dynamics;
use crate::integrate::predict_joints;
use crate::lanes::{Block, Real, clamp, max, min};
use crate::model::Model;
use crate::step_context::StepContext;

/// An island has converged when an iteration changes no acceleration by more than a tolerance. The tolerance
/// is this many m/s² per m/s of the island's speed, so that what is nearly still is solved well enough to
/// stay still.
const TOLERANCE_PER_SPEED: f32 = 16.0;
/// The least and greatest tolerance, in m/s².
const TOLERANCE_RANGE: [f32; 2] = [0.04, 10.0];
/// A step that is longer than this, in seconds, is allowed no more error in velocity than a step this long.
const MAX_TOLERANCE_STEP: f32 = 0.005;
/// The most iterations between two checks of the inactive constraints.
pub(crate) const ITERATIONS_PER_CHECK: usize = 8;
/// The most iterations for an island of one tree. Every limit on iterations must fall on a check.
const MAX_ITERATIONS: usize = 3 * ITERATIONS_PER_CHECK;
/// The further iterations that are allowed for each further tree of an island.
const ITERATIONS_PER_TREE: usize = 8 * ITERATIONS_PER_CHECK;
/// An island of more trees than this has the stopping criteria of an island of this many.
const MAX_STACK_HEIGHT: usize = 5;

/// The overlap that is left alone, in metres, so that resting contacts do not come and go.
pub(crate) const LINEAR_SLOP: f32 = 2e-4;
/// The time constant with which an overlap, or a joint's excess over its limit, is undone, in seconds.
const BAUMGARTE_TIME: f32 = 0.015;

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub islands: Islands,
    /// The impulses of servos and limits, which are kept for warm starting.
    pub joint_impulses: JointImpulses,
    constraints: Constraints,
}

/// The constraints of the island that is being solved.
#[derive(Clone, Debug)]
struct Constraints {
    contacts: ContactSolver,
    rolling: RollingSolver,
    joints: JointSolver,
    /// `None` if the scene has no linkage.
    linkage: Option<Box<LinkageSolver>>,
}

impl Solver {
    pub(crate) fn new(model: &Model) -> Self {
        let (contacts, rolling) = Default::default();
        let constraints = Constraints {
            contacts,
            rolling,
            joints: JointSolver::new(model),
            linkage: LinkageSolver::new(model),
        };
        Self { islands: Islands::new(model), joint_impulses: JointImpulses::new(model), constraints }
    }

    /// Per motor: the last step's impulse, if the motor is a servo.
    pub(crate) fn servo_impulses(&self) -> &[f32] {
        &self.joint_impulses.servos
    }

    /// The last step's impulse of a motor on a tendon or a site.
    pub(crate) fn linkage_impulse(&self, motor: usize) -> f32 {
        self.constraints.linkage.as_ref().map_or(0.0, |linkage| linkage.tendons.impulses[motor])
    }
}

/// Adds the constraints' impulses to `u`, and stores them for the next step's warm start. On return, every
/// tree's joints have been [predicted](predict_joints) from the final `u`.
#[simd]
pub(crate) fn solve<S: Simd>(
    simd: S,
    step: StepContext,
    dynamics: &mut Dynamics,
    collisions: &mut Collisions,
    solver: &mut Solver,
) {
    let Solver { islands, joint_impulses, constraints } = solver;
    for island in islands.find(&collisions.tree_pairs) {
        constraints.contacts.clear();
        constraints.rolling.clear();
        constraints.joints.clear();
        for &tree in island {
            let first_joint = constraints.joints.prepare(simd, step, tree, dynamics, joint_impulses);
            let first_contact = constraints.contacts.prepare(simd, step, tree, dynamics, collisions);
            constraints.joints.warm_start(simd, first_joint, &mut dynamics.u);
            constraints.contacts.warm_start(simd, first_contact, &mut dynamics.u);
        }
        if let Some(solver) = &mut constraints.linkage {
            linkage::prepare(simd, step, island, dynamics, solver);
        }
        constraints.solve(simd, step, island, dynamics, &collisions.contacts);
        constraints.contacts.store_impulses(&mut collisions.contacts);
        constraints.rolling.store_impulses(&constraints.contacts, &mut collisions.contacts);
        constraints.joints.store_impulses(joint_impulses, dynamics);
        if let Some(solver) = &mut constraints.linkage {
            linkage::store_impulses(simd, step.model, dynamics, solver);
        }
    }
}

impl Constraints {
    /// Iterates until the island has converged and violates no inactive constraint, or runs out of iterations.
    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        island: &[usize],
        dynamics: &mut Dynamics,
        contacts: &[Contact],
    ) {
        let has_loops = self.linkage.as_ref().is_some_and(|it| !it.equalities.is_empty());
        let (tolerance, max_iterations) = stopping_criteria(step, island, has_loops);
        let mut iterations = 0;
        loop {
            // Rolling friction follows the active contacts, so it is prepared whenever they may have grown.
            let first = self.rolling.prepare(simd, step, dynamics, &self.contacts, contacts);
            self.rolling.warm_start(simd, first, &mut dynamics.u);
            let converged = self.iterate(simd, &mut dynamics.u, tolerance, &mut iterations);
            if iterations == max_iterations {
                return predict_joints(simd, step, island, dynamics);
            }
            // Limits are checked only once no inactive contact is violated.
            let mut activated = self.contacts.activate_violated(simd, step, dynamics, contacts);
            if !activated {
                predict_joints(simd, step, island, dynamics);
                activated = self.joints.activate_violated(simd, step, island, dynamics);
            }
            if converged && !activated {
                return;
            }
        }
    }

    /// Runs Gauss-Seidel iterations over the active constraints, counting them in `iterations`, until they
    /// converge or a check is due. Returns whether they converged.
    #[inline(always)]
    fn iterate<S: Simd>(&mut self, simd: S, u: &mut [Block], tolerance: f32, iterations: &mut usize) -> bool {
        loop {
            // Joints and then equalities come last, so that they hold best.
            let change = self.contacts.solve(simd, u);
            let change = max(change, self.rolling.solve(simd, u, &self.contacts));
            let mut change = max(change, self.joints.solve(simd, u));
            if let Some(solver) = &mut self.linkage {
                change = max(change, linkage::solve(simd, u, solver));
            }
            *iterations += 1;
            if change < tolerance || iterations.is_multiple_of(ITERATIONS_PER_CHECK) {
                return change < tolerance;
            }
        }
    }
}

/// An island's tolerance, in m/s, and its limit on iterations. Joints carry a load across a tree at once, but
/// an iteration carries a load across only one contact. So a stack of trees converges slowly, and by changes
/// that understate its error. A load also crosses a closed loop slowly, so loops count as one more tree.
#[inline(always)]
pub(crate) fn stopping_criteria(
    StepContext { model, frames, .. }: StepContext,
    island: &[usize],
    has_loops: bool,
) -> (f32, usize) {
    let mut speed = 0.0;
    for &tree in island {
        speed = max(frames[tree].motion.rms_speed(model.trees[tree].mass), speed);
    }
    let acceleration = clamp(TOLERANCE_PER_SPEED * speed, TOLERANCE_RANGE);
    let tolerance = acceleration * min(model.timestep, MAX_TOLERANCE_STEP);
    let others = (island.len() + usize::from(has_loops)).min(MAX_STACK_HEIGHT) - 1;
    (tolerance / (others * others).max(1) as f32, MAX_ITERATIONS + others * ITERATIONS_PER_TREE)
}

/// The least separating velocity that is allowed across `gap`, in a step of `dt` seconds.
///
/// An open gap may close within the step, but no further (a speculative constraint). An overlap is pushed out
/// by Baumgarte stabilisation, with the factor `dt / (BAUMGARTE_TIME + dt)`. The push is capped at
/// `max_push_speed`, so that it cannot serve as a spring.
#[inline(always)]
fn min_velocity<T: Real>(gap: T, dt: T, max_push_speed: T) -> T {
    min(gap * -dt.reciprocal(), min(gap * -(dt + BAUMGARTE_TIME).reciprocal(), max_push_speed))
}
