//! Contacts, joint limits and servos, by projected Gauss-Seidel on `u`.
//!
//! Most constraints are idle in any one step. So a solve begins with those that pushed in the last,
//! and admits the others only when the solution would break them.

mod contact;
mod demand;
mod island;
mod joint;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use self::contact::ContactRows;
use self::island::Islands;
use self::joint::JointRows;
use crate::collision::Contact;
use crate::dynamics::{self, Dynamics};
use crate::kinematics::Frames;
use crate::lanes::{confined, greater, lesser};
use crate::model::Model;
use crate::state::State;

/// A solve ends with a sweep that changes no velocity by more than a tolerance, in m/s. That is a share of
/// the island's speed, within bounds, so that what is nearly still is solved well enough to stay still.
const TOLERANCE_PER_SPEED: f32 = 0.08;
const TOLERANCE: [f32; 2] = [5e-4, 0.05];
/// Before this many sweeps, the tolerance is `EAGERNESS` times as much.
const USUAL_SWEEPS: usize = 3;
const EAGERNESS: f32 = 0.1;
/// A long solve pauses this often to admit waiting constraints. Its last sweep is such a pause.
const SWEEPS_PER_REVIEW: usize = 8;
const MOST_SWEEPS: usize = 5 * SWEEPS_PER_REVIEW;

/// The share of an overlap that one step undoes.
const RECOVERY: f32 = 0.25;

/// The least velocity allowed across a gap: any that does not quite close it within the step, or, for
/// an overlap, a push out that is capped so that it cannot serve as a spring.
#[inline(always)]
fn least_velocity(gap: f32, dt: f32, fastest_push: f32) -> f32 {
    let closing = -gap / dt;
    lesser(closing, lesser(closing * RECOVERY, fastest_push))
}

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    islands: Islands,
    contacts: ContactRows,
    joints: JointRows,
}

impl Solver {
    pub(crate) fn new(model: &Model) -> Self {
        Self { islands: Islands::new(model), contacts: ContactRows::default(), joints: JointRows::new(model) }
    }

    /// Per motor of the model: the last step's impulse, if it is a servo.
    pub(crate) fn servo_impulses(&self) -> &[f32] {
        self.joints.servo_impulses()
    }
}

/// Adds the constraints' impulses to `u`, propagates it, and leaves each contact's impulse in the contact.
#[simd]
pub(crate) fn solve<S: Simd>(
    simd: S,
    model: &Model,
    state: &State,
    frames: &Frames,
    dynamics: &mut Dynamics,
    contacts: &mut [Contact],
    solver: &mut Solver,
) {
    solver.islands.find(model, contacts);
    for island in solver.islands.leaders() {
        solver.joints.clear();
        for tree in solver.islands.members(island) {
            solver.joints.add_tree(simd, model, &model.trees[tree], state, dynamics);
        }
        solver.contacts.clear();
        for (index, contact) in contacts.iter().enumerate() {
            if solver.islands.leader(model.links[contact.links[1]].tree) == island {
                solver.contacts.offer(simd, model, state, dynamics, index, contact);
            }
        }
        let speeds =
            solver.islands.members(island).map(|tree| frames.trees[tree].speed(model.trees[tree].mass));
        let tolerance = confined(TOLERANCE_PER_SPEED * speeds.fold(0.0, greater), TOLERANCE);
        for sweep in 1..=MOST_SWEEPS {
            // Limits come last, so that they hold best.
            let change = solver.contacts.sweep(simd, &mut dynamics.u);
            let change = greater(change, solver.joints.sweep(simd, &mut dynamics.u));
            let settled = change < tolerance * if sweep < USUAL_SWEEPS { EAGERNESS } else { 1.0 };
            if settled || sweep % SWEEPS_PER_REVIEW == 0 {
                for tree in solver.islands.members(island) {
                    dynamics::propagate(model, &model.trees[tree], frames, dynamics);
                }
                let grew = solver.contacts.admit(simd, model, state, dynamics, contacts)
                    | solver.joints.admit(simd, model, state, dynamics);
                if settled && !grew {
                    break;
                }
            }
        }
        solver.contacts.store_impulses(contacts);
        solver.joints.store_impulses();
    }
}
