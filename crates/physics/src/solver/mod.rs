//! Contacts, joint limits and servos, by projected Gauss-Seidel on `u`.
//!
//! Most constraints are idle in any one step. So a solve begins with those that pushed in the last,
//! and admits the others only when the solution would break them.

mod contact;
mod demand;
mod entries;
mod friction;
mod island;
mod joint;
mod rolling;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use self::contact::ContactRows;
use self::island::Islands;
use self::joint::JointRows;
use self::rolling::RollingRows;
use crate::collision::Collisions;
use crate::dynamics::{self, Dynamics};
use crate::kinematics::Frames;
use crate::lanes::{confined, greater, lesser};
use crate::model::Model;
use crate::state::State;

/// A solve ends with a sweep that changes no acceleration by more than a tolerance, in m/s². That is so many times
/// the island's speed, within bounds, so that what is nearly still is solved well enough to stay still.
const TOLERANCE_PER_SPEED: f32 = 16.0;
const TOLERANCE: [f32; 2] = [0.04, 10.0];
/// A step that is longer than this, in seconds, is allowed no more error in velocity.
const LONGEST_TOLERANT_STEP: f32 = 0.005;
/// A long solve pauses this often to admit waiting constraints. Its last sweep is such a pause.
const SWEEPS_PER_REVIEW: usize = 8;
/// For a tree alone, and for each more in its island.
const MOST_SWEEPS: [usize; 2] = [3 * SWEEPS_PER_REVIEW, 8 * SWEEPS_PER_REVIEW];
/// Larger islands get no more care than those of so many trees.
const TALLEST_STACK: usize = 5;

/// The overlap that is left alone, in metres, so that resting contacts do not come and go.
pub(crate) const SLOP: f32 = 2e-4;
/// The time constant with which an overlap, or a joint's excess over its limit, is undone, in seconds.
const RECOVERY_TIME: f32 = 0.015;

/// The least velocity allowed across a gap: any that does not quite close it within the step, or, for
/// an overlap, a push out that is capped so that it cannot serve as a spring.
#[inline(always)]
fn least_velocity(gap: f32, dt: f32, fastest_push: f32) -> f32 {
    lesser(gap * (-1.0 / dt), lesser(gap * (-1.0 / (RECOVERY_TIME + dt)), fastest_push))
}

/// The tolerance, in m/s, and the most sweeps for an island. Joints carry a load across a tree at once, but a sweep carries it only
/// across one contact, so a stack of trees settles slowly, and by changes that understate its error.
#[inline(always)]
fn care(trees: usize, speed: f32, dt: f32) -> (f32, usize) {
    let tolerance = confined(TOLERANCE_PER_SPEED * speed, TOLERANCE) * lesser(dt, LONGEST_TOLERANT_STEP);
    let others = trees.min(TALLEST_STACK) - 1;
    (tolerance / (others * others).max(1) as f32, MOST_SWEEPS[0] + others * MOST_SWEEPS[1])
}

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    islands: Islands,
    contacts: ContactRows,
    rolling: RollingRows,
    joints: JointRows,
}

impl Solver {
    pub(crate) fn new(model: &Model) -> Self {
        Self {
            islands: Islands::new(model),
            contacts: ContactRows::default(),
            rolling: RollingRows::default(),
            joints: JointRows::new(model),
        }
    }

    /// Per motor: the last step's impulse, if it is a servo.
    pub(crate) fn servo_impulses(&self) -> &[f32] {
        self.joints.servo_impulses()
    }
}

/// Adds the constraints' impulses to `u`, looks ahead with it, and leaves each contact's impulse in the contact.
#[simd]
pub(crate) fn solve<S: Simd>(
    simd: S,
    model: &Model,
    state: &State,
    frames: &[Frames],
    dynamics: &mut Dynamics,
    collisions: &mut Collisions,
    solver: &mut Solver,
) {
    let Solver { islands, contacts, rolling, joints } = solver;
    for island in islands.find(&collisions.couples) {
        contacts.clear();
        rolling.clear();
        joints.clear();
        let mut speed = 0.0;
        for &tree in island {
            joints.add_tree(simd, model, tree, &state.trees[tree], &state.commands, dynamics);
            for index in collisions.of_trees[tree].clone() {
                contacts.offer(simd, model, state, dynamics, index, &collisions.contacts[index]);
            }
            speed = greater(frames[tree].motion.speed(model.trees[tree].mass), speed);
        }
        let (tolerance, most_sweeps) = care(island.len(), speed, model.timestep);
        for sweep in 1..most_sweeps + 1 {
            rolling.add_new(simd, model, frames, dynamics, contacts, &collisions.contacts);
            // Limits come last, so that they hold best.
            let change = contacts.sweep(simd, &mut dynamics.u);
            let change = greater(change, rolling.sweep(simd, &mut dynamics.u, contacts));
            let change = greater(change, joints.sweep(simd, &mut dynamics.u));
            let settled = change < tolerance;
            if !settled && sweep % SWEEPS_PER_REVIEW != 0 {
                continue;
            }
            let (is_last, mut grew) = (sweep == most_sweeps, false);
            if !is_last && contacts.admit(simd, model, state, dynamics, &collisions.contacts) {
                continue;
            }
            for &tree in island {
                dynamics::look_ahead(simd, model, tree, &state.trees[tree], dynamics);
                grew |= !is_last && joints.admit(simd, model, tree, &state.trees[tree], dynamics);
            }
            if settled && !grew {
                break;
            }
        }
        contacts.store_impulses(&mut collisions.contacts);
        rolling.store_impulses(contacts, &mut collisions.contacts);
        joints.store_impulses(dynamics);
    }
}
