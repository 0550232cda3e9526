//! Energy projection: holds a tree's energy to the work that has been done on the tree.
//!
//! The integrator's error in energy is small in one step, but would accumulate. So each step ends with a
//! projection (Hairer, Lubich and Wanner, "Geometric Numerical Integration", IV.4), which never changes a
//! conserved momentum. A step's energy is taken at its middle, as the mean over its two poses at its
//! velocities.
//!
//! A spring counts as a source of work, and not as a store. The energy in a stiff spring within a step
//! depends on its rate, so correcting that energy by scaling rates would be unstable.

use fearless_simd::Simd;
use glam::Vec3A;

use crate::kinematics::Frames;
use crate::lanes::{Lanes, Wide, clamp, max, min};
use crate::model::{Model, Tree};
use crate::momentum::TreeMotion;
use crate::solver::LINEAR_SLOP;
use crate::spatial::Spatial;
use crate::state::TreeState;
use crate::work::Work;

/// The fraction of a tree's energies that rounding alone may account for.
const ROUNDING: f32 = 5e-7;
/// The fraction of its kinetic energy by which a tree may exceed its budget while gradual corrections catch
/// up.
const TOLERANCE: f32 = 0.002;
/// The largest deficit that is carried into the next step, as a fraction of the kinetic energy.
const MAX_DEFICIT: f32 = 0.2;
/// A gradual correction changes a motion by no more than the integrator may have erred. The fraction is
/// this constant times the square of the tree's rotation in a step, in radians.
const CORRECTION_PER_SQUARED_ANGLE: f32 = 2.0;
/// The largest fraction by which a gradual correction may change a motion.
const MAX_CORRECTION: f32 = 0.5;
/// A tree that rotates by more than this many radians in a step needs substeps, unless its energy stays
/// within [`TOLERANCE`]. A wheel may spin faster and still be integrated exactly.
const MAX_ANGLE_PER_STEP: f32 = 0.2;

/// The energy that a tree ought to have.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EnergyBudget {
    /// The energy in joules, or `None` until the first step sets it.
    energy: Option<f64>,
    /// The energy that contacts and limits have absorbed and may give back, in joules. It is at most the work
    /// of lifting the tree by [`LINEAR_SLOP`], so that jitter within a resting contact's overlap costs
    /// nothing.
    absorbed: f32,
}

/// What the projection needs to know about a tree between the update of its velocities and that of its
/// positions.
pub(crate) struct MidStep {
    /// The motion at the old pose and the new velocities.
    pub motion: TreeMotion,
    pub potential_energy: f32,
    /// The sum of the squares of the joints' rates.
    pub squared_rates: f32,
    /// The momentum that the ground gave.
    pub from_ground: Spatial,
    /// The work that contacts and limits did beyond the energy that they had absorbed, in joules.
    pub spurious_work: f32,
    /// Whether nothing outside the tree pushed the tree.
    pub is_airborne: bool,
}

impl EnergyBudget {
    /// Adds a step's work to the budget, except for the spurious work, which is returned. `weight` is the
    /// tree's, in newtons.
    #[inline(always)]
    pub(crate) fn add_work(&mut self, work: &Work, weight: f32) -> f32 {
        let passive = min(work.passive, self.absorbed);
        self.absorbed = min(self.absorbed - passive, weight * LINEAR_SLOP);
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
    fn between(mid_step: &MidStep, frames: &Frames) -> Self {
        Self {
            potential: 0.5 * (mid_step.potential_energy + frames.potential_energy),
            kinetic: 0.5 * (mid_step.motion.kinetic_energy() + frames.motion.kinetic_energy()),
            internal: 0.5 * (mid_step.motion.internal_energy + frames.motion.internal_energy),
        }
    }
}

impl EnergyBudget {
    /// The budget for a step, and the excess over the budget that is not rounding. A deficit is a negative
    /// excess.
    #[inline(always)]
    fn compare(&self, Energies { potential, kinetic, .. }: &Energies, spurious_work: f32) -> (f64, f32) {
        let energy = f64::from(*potential) + f64::from(*kinetic);
        // No earlier deficit may pay for spurious work.
        let earned = energy - f64::from(spurious_work);
        let budget = self.energy.filter(|&budget| spurious_work <= 0.0 || budget < earned).unwrap_or(earned);
        let (excess, rounding) = ((energy - budget) as f32, ROUNDING * (potential.abs() + kinetic));
        (budget, excess - clamp(excess, [-rounding, rounding]))
    }

    /// Carries some of the `residual` excess into the next step, and writes off the rest. After spurious work
    /// the residual is mostly height, gained by being pushed out of an overlap. Carried as a debt, that
    /// height would hold the tree still.
    #[inline(always)]
    fn carry_over(&mut self, budget: f64, residual: f32, kinetic: f32, spurious_work: f32) {
        let limit = if spurious_work > 0.0 { TOLERANCE } else { 1.0 };
        let carried = clamp(residual, [-MAX_DEFICIT * kinetic, limit * kinetic]);
        self.energy = Some(budget + f64::from(residual - carried));
    }
}

/// Brings a tree's energy back to its budget. Runs between [`decompose`](crate::momentum::decompose) and
/// [`enforce`](crate::momentum::enforce). Returns the factor by which the caller must [scale the joints](scale_joints),
/// unless they stay as they are.
#[inline(always)]
pub(crate) fn project(
    model: &Model,
    tree: &Tree,
    state: &mut TreeState,
    frames: &mut Frames,
    mid_step: &MidStep,
) -> Option<f32> {
    let energies @ Energies { kinetic, internal, .. } = Energies::between(mid_step, frames);
    let (budget, excess) = state.budget.compare(&energies, mid_step.spurious_work);
    let squared_angle = (mid_step.squared_rates + mid_step.motion.locked_velocity.angular.length_squared())
        * (model.timestep * model.timestep);
    let fraction = min(CORRECTION_PER_SQUARED_ANGLE * squared_angle, MAX_CORRECTION);
    let (tolerance, is_fast) = (TOLERANCE * kinetic, squared_angle > MAX_ANGLE_PER_STEP * MAX_ANGLE_PER_STEP);
    state.needs_substeps = is_fast & (excess.abs() > tolerance) & (mid_step.spurious_work <= 0.0);

    // The joints take a gradual correction. Any excess still over the tolerance is taken from the ground's
    // impulse, and then from the joints too.
    let mut from_joints = clamp(excess, [-fraction * internal, fraction * internal]);
    let mut from_ground = 0.0;
    state.undone_fraction = 0.0;
    if excess - from_joints > tolerance {
        from_ground =
            undo_ground_impulse(tree, state, frames, mid_step.from_ground, excess - from_joints - tolerance);
        from_joints = clamp(excess - from_ground - tolerance, [from_joints, internal]);
    }
    let scale =
        (from_joints != 0.0).then(|| scale_internal_energy(&mut frames.motion, 1.0 - from_joints / internal));
    let residual = excess - from_ground - from_joints;
    if (residual.abs() > 0.5 * tolerance) & mid_step.is_airborne {
        state.base_correction.angular += tumbling_correction(model, tree, state, frames, residual, fraction);
    }
    state.budget.carry_over(budget, residual, kinetic, mid_step.spurious_work);
    scale
}

/// Multiplies the internal energy by `factor`, which leaves the momentum alone. Returns the factor on the joints' rates.
#[inline(always)]
fn scale_internal_energy(motion: &mut TreeMotion, factor: f32) -> f32 {
    let scale = factor.sqrt();
    motion.internal_energy *= factor;
    motion.joint_momentum *= scale;
    motion.base_reaction = motion.base_reaction * scale;
    scale
}

/// Multiplies the joints' rates, and the velocities that they cause.
#[inline(always)]
pub(crate) fn scale_joints<S: Simd>(simd: S, state: &mut TreeState, frames: &mut Frames, scale: Lanes<S>) {
    for (joints, velocity) in state.joints.iter_mut().zip(&mut frames.velocities) {
        joints.rate = (joints.rate.load(simd) * scale).store();
        *velocity = (velocity.load(simd) * scale).store();
    }
}

/// Undoes a fraction `s` of the ground's impulse `p`, which takes `s p·v − ½ s² pᵀ M⁻¹ p` from the locked
/// energy. Returns the energy taken, which is at most `excess`.
#[cold]
fn undo_ground_impulse(
    tree: &Tree,
    state: &mut TreeState,
    frames: &mut Frames,
    impulse: Spatial,
    excess: f32,
) -> f32 {
    let response = frames.inverse_inertia.mul_vec(impulse);
    let (slope, curvature) = (response.dot(state.momentum), response.dot(impulse));
    if slope <= 0.0 || curvature <= 0.0 {
        return 0.0;
    }
    let fraction = (slope - max(slope * slope - 2.0 * curvature * excess, 0.0).sqrt()) / curvature;
    let fraction = min(fraction, 1.0);
    (state.momentum, state.undone_fraction) = (state.momentum - impulse * fraction, fraction);
    frames.motion.set_momentum(tree, &frames.inverse_inertia, state.momentum);
    fraction * (slope - 0.5 * fraction * curvature)
}

/// The angular velocity to add in the next step, so that a tumbling tree loses `excess` joules.
///
/// At a given angular momentum `L`, a rotation `δ` adds `δ · (ω × L − τ)` of energy, where `τ` is gravity's
/// torque. The rotation shows in two steps' energies, so each step corrects half.
#[inline(always)]
fn tumbling_correction(
    model: &Model,
    tree: &Tree,
    state: &TreeState,
    frames: &Frames,
    excess: f32,
    fraction: f32,
) -> Vec3A {
    let torque = match &tree.base_joints {
        None => Vec3A::ZERO,
        Some(base) if base.has_ball() => base.gravity_force(&frames.packs[0], model.gravity).angular,
        Some(_) => return Vec3A::ZERO,
    };
    let spin = frames.motion.locked_velocity.angular;
    let (uphill, slope) = (spin.cross(state.momentum.angular) - torque).normalize_and_length();
    let limit = fraction * spin.length();
    if slope > 0.0 {
        uphill * clamp(-0.5 * excess / (slope * model.timestep), [-limit, limit])
    } else {
        Vec3A::ZERO
    }
}
