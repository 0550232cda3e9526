//! Holds a tree's energy to the work that has been done on it.
//!
//! The integrator's error in energy is small in one step, but would add up. So each step ends with a projection
//! (Hairer, Lubich and Wanner, "Geometric Numerical Integration", IV.4), which never changes a momentum that nothing
//! resists. The energy of a step is that of its middle: the mean of those of its two poses, at its velocities.
//!
//! A spring counts as a source of work, and not as a store. What a stiff one holds within a step depends on its rate, so
//! to correct it by scaling rates would be unstable.

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use crate::kinematics::Frames;
use crate::lanes::{Lanes, Wide, confined, greater, lesser};
use crate::model::{Model, Tree};
use crate::momentum::Motion;
use crate::solver::SLOP;
use crate::spatial::Spatial;
use crate::state::TreeState;
use crate::work::Work;

/// The share of a tree's energies that rounding alone may account for.
const ROUNDING: f32 = 5e-7;
/// The shares of its kinetic energy by which a tree may be over and under its budget, while gentle corrections catch up.
const LEEWAY: f32 = 0.002;
const GREATEST_SHORTFALL: f32 = 0.2;
/// A gentle correction changes a motion by no more than the integrator may have erred: this many times the square of the
/// angle through which the tree turns in a step, and never by more than half.
const GENTLE: (f32, f32) = (2.0, 0.5);
/// A step is too long for a tree that turns through more than this angle in it, unless its energy stays within the leeway.
/// A wheel may turn faster than that and be followed exactly.
const GREATEST_TURN: f32 = 0.2;

/// The energy that a tree ought to have.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    /// In joules. The first step sets it.
    energy: Option<f64>,
    /// What its contacts and limits have absorbed and may give back, in joules. It is at most the work of lifting the
    /// tree out of the overlap that a resting contact has, so that jitter within that overlap costs nothing.
    absorbed: f32,
}

/// What the projection needs to know of the first half of a step.
pub(crate) struct Outset {
    /// At the old pose and the new velocities.
    pub motion: Motion,
    pub potential_energy: f32,
    /// The sum of the squares of the joints' rates.
    pub squared_rates: f32,
    /// The momentum that the ground gave.
    pub from_ground: Spatial,
    /// The work that contacts and limits did, and had no energy for.
    pub unearned: f32,
    /// Whether nothing outside the tree pushed it.
    pub is_airborne: bool,
}

impl Budget {
    /// Adds a step's work, all but the part that was unearned. Returns that part.
    #[inline(always)]
    pub(crate) fn charge(&mut self, work: &Work, weight: f32) -> f32 {
        let passive = lesser(work.passive, self.absorbed);
        self.absorbed = lesser(self.absorbed - passive, weight * SLOP);
        if let Some(energy) = &mut self.energy {
            *energy += f64::from(work.applied + passive);
        }
        work.passive - passive
    }
}

/// A tree's energies in the middle of a step.
struct Energies {
    potential: f32,
    kinetic: f32,
    /// The internal part of the kinetic energy.
    internal: f32,
}

impl Energies {
    #[inline(always)]
    fn between(outset: &Outset, frames: &Frames) -> Self {
        Self {
            potential: 0.5 * (outset.potential_energy + frames.potential_energy),
            kinetic: 0.5 * (outset.motion.kinetic_energy() + frames.motion.kinetic_energy()),
            internal: 0.5 * (outset.motion.internal_energy + frames.motion.internal_energy),
        }
    }
}

impl Budget {
    /// The budget of a step, and the excess over it that is not rounding. A shortfall is a negative excess.
    #[inline(always)]
    fn compare(&self, Energies { potential, kinetic, .. }: &Energies, unearned: f32) -> (f64, f32) {
        let energy = f64::from(*potential) + f64::from(*kinetic);
        // No earlier shortfall may pay for unearned work.
        let earned = energy - f64::from(unearned);
        let budget = self.energy.filter(|&budget| unearned <= 0.0 || budget < earned).unwrap_or(earned);
        let (excess, rounding) = ((energy - budget) as f32, ROUNDING * (potential.abs() + kinetic));
        (budget, excess - confined(excess, [-rounding, rounding]))
    }

    /// Carries some of the excess that is `left` into the next step, and writes off the rest. After unearned work that is
    /// mostly height, gained by being pushed out of an overlap. As a debt it would hold the tree still.
    #[inline(always)]
    fn carry_over(&mut self, budget: f64, left: f32, kinetic: f32, unearned: f32) {
        let most = if unearned > 0.0 { LEEWAY } else { 1.0 };
        let carried = confined(left, [-GREATEST_SHORTFALL * kinetic, most * kinetic]);
        self.energy = Some(budget + f64::from(left - carried));
    }
}

/// Brings a tree's energy back to its budget. Runs between splitting the tree's motion and matching its momentum.
#[inline(always)]
pub(crate) fn project<S: Simd>(
    simd: S,
    model: &Model,
    tree: &Tree,
    state: &mut TreeState,
    frames: &mut Frames,
    outset: &Outset,
) {
    let energies @ Energies { kinetic, internal, .. } = Energies::between(outset, frames);
    let (budget, excess) = state.budget.compare(&energies, outset.unearned);
    let squared_turn = (outset.squared_rates + outset.motion.bulk.angular.length_squared())
        * (model.timestep * model.timestep);
    let (share, leeway) = (lesser(GENTLE.0 * squared_turn, GENTLE.1), LEEWAY * kinetic);
    state.outruns_step =
        (squared_turn > GREATEST_TURN * GREATEST_TURN) & (excess.abs() > leeway) & (outset.unearned <= 0.0);

    // The joints take a gentle share. An excess that is still over the leeway goes to the ground, and then to them too.
    let (mut from_joints, mut from_ground) = (confined(excess, [-share * internal, share * internal]), 0.0);
    state.returned = 0.0;
    if excess - from_joints > leeway {
        from_ground =
            return_to_ground(tree, state, frames, outset.from_ground, excess - from_joints - leeway);
        from_joints = confined(excess - from_ground - leeway, [from_joints, internal]);
    }
    if from_joints != 0.0 {
        scale_joints(simd, state, frames, 1.0 - from_joints / internal);
    }
    let left = excess - from_ground - from_joints;
    if (left.abs() > 0.5 * leeway) & outset.is_airborne {
        state.lead.angular += twist(model, tree, state, frames, left, share);
    }
    state.budget.carry_over(budget, left, kinetic, outset.unearned);
}

/// Multiplies the internal energy by `factor`, which leaves the momentum alone.
#[inline(always)]
fn scale_joints<S: Simd>(simd: S, state: &mut TreeState, frames: &mut Frames, factor: f32) {
    let (motion, scale) = (&mut frames.motion, factor.sqrt());
    motion.internal_energy *= factor;
    (motion.of_joints, motion.recoil) = (motion.of_joints * scale, motion.recoil * scale);
    let scale = Lanes::splat(simd, scale);
    for (joints, velocity) in state.joints.iter_mut().zip(&mut frames.velocities) {
        joints.rate = (joints.rate.load(simd) * scale).store();
        *velocity = (velocity.load(simd) * scale).store();
    }
}

/// Undoes a share `s` of the ground's impulse `p`, which takes `s p·v − ½ s² pᵀ M⁻¹ p` from the bulk energy. Returns
/// what it took, which is at most `excess`.
#[cold]
fn return_to_ground(
    tree: &Tree,
    state: &mut TreeState,
    frames: &mut Frames,
    impulse: Spatial,
    excess: f32,
) -> f32 {
    let response = frames.mobility.times(impulse);
    let (slope, curvature) = (response.dot(state.momentum), response.dot(impulse));
    if slope <= 0.0 || curvature <= 0.0 {
        return 0.0;
    }
    let share = (slope - greater(slope * slope - 2.0 * curvature * excess, 0.0).sqrt()) / curvature;
    let share = lesser(share, 1.0);
    (state.momentum, state.returned) = (state.momentum - impulse * share, share);
    frames.motion.take_momentum(tree, &frames.mobility, state.momentum);
    share * (slope - 0.5 * share * curvature)
}

/// The spin to add in the next step, so that a tumbling tree loses `excess`.
///
/// At a given angular momentum `L`, a turn `δ` adds `δ · (ω × L − τ)` of energy, where `τ` is gravity's torque. It
/// shows in two steps' energies, so each step corrects half.
#[inline(always)]
fn twist(model: &Model, tree: &Tree, state: &TreeState, frames: &Frames, excess: f32, share: f32) -> Vec3A {
    let torque = match &tree.guides {
        None => Vec3A::ZERO,
        Some(guides) if guides.has_ball() => guides.weight(&frames.packs[0], model.gravity).angular,
        Some(_) => return Vec3A::ZERO,
    };
    let spin = frames.motion.bulk.angular;
    let (uphill, slope) = (spin.cross(state.momentum.angular) - torque).normalize_and_length();
    let most = share * spin.length();
    if slope > 0.0 {
        uphill * confined(-0.5 * excess / (slope * model.timestep), [-most, most])
    } else {
        Vec3A::ZERO
    }
}
