//! Evolution Gym's physics (Bhatia et al. 2021): point masses on springs in a plane, with penalty contacts.
//!
//! Its contacts switch on at full force, so a difference in the last bit can grow to millimetres within one step. Every
//! formula here therefore rounds as Evolution Gym's does: no multiply is fused, and sums keep its order. The speed comes
//! from vector instructions, from leaving out what cannot move, and from searching for neighbours only now and then.

mod broad_phase;
mod contact;
mod integrate;
mod limits;
mod model;
mod wide;

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use glam::DVec2;

use self::broad_phase::BroadPhase;
pub(crate) use self::contact::{ContactRule, Touches};
use self::integrate::Integrator;
use self::limits::StrainLimiter;
pub(crate) use self::model::Model;
use self::wide::{BLOCK, Pairs};

/// The index of the robot among the objects.
pub(crate) const ROBOT: usize = 0;
/// The substeps in a step, for which the actions hold.
const SUBSTEPS: usize = 30;
/// The length of a substep, in Evolution Gym's unit of time.
const SUBSTEP: f64 = 1e-4;
/// The least and the greatest action: an actuator's goal as a multiple of its first length.
pub(crate) const ACTIONS: [f64; 2] = [0.6, 1.6];

/// The robot has folded into itself, which ends an episode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Collapsed;

/// The changing state of the points, each by its index in the [`Model`].
#[derive(Clone)]
struct State {
    positions: Pairs,
    velocities: Pairs,
    /// The positions before the last substep. Contacts take their velocities from these.
    previous: Pairs,
    contact_forces: Pairs,
}

/// Some objects in motion. The first is the robot.
#[derive(Clone)]
pub(crate) struct Simulation {
    model: Arc<Model>,
    state: State,
    /// The positions and the velocities before the last step.
    undo: [Pairs; 2],
    integrator: Integrator,
    limiter: StrainLimiter,
    broad_phase: BroadPhase,
    touches: Touches,
    instructions: Level,
}

impl Simulation {
    pub(crate) fn new(model: Arc<Model>) -> Self {
        let (positions, zeros) = (model.start.clone(), Pairs::zeros(model.start.len()));
        Self {
            undo: [positions.clone(), zeros.clone()],
            state: State {
                previous: positions.clone(),
                positions,
                velocities: zeros.clone(),
                contact_forces: zeros,
            },
            integrator: Integrator::new(&model),
            limiter: StrainLimiter::default(),
            broad_phase: BroadPhase::new(&model),
            touches: Touches::default(),
            instructions: Level::new(),
            model,
        }
    }

    /// The number of objects.
    pub(crate) fn objects(&self) -> usize {
        self.model.points_of.len()
    }

    /// The positions of an object's points, in the order of its mesh.
    pub(crate) fn positions(&self, object: usize) -> impl ExactSizeIterator<Item = DVec2> + Clone {
        self.model.points_of[object].iter().map(|&point| self.state.positions.get(point))
    }

    /// The velocities of an object's points, in the order of its mesh.
    pub(crate) fn velocities(&self, object: usize) -> impl ExactSizeIterator<Item = DVec2> + Clone {
        self.model.points_of[object].iter().map(|&point| self.state.velocities.get(point))
    }

    pub(crate) fn touches(&self) -> Touches {
        self.touches
    }

    /// Gives each of the robot's actuators an action. A spring that two of them drive follows their mean.
    pub(crate) fn actuate(&mut self, actions: &[f64]) {
        for (spring, drivers) in &self.model.driven {
            let sum = drivers.iter().map(|&it| actions[it].clamp(ACTIONS[0], ACTIONS[1])).sum::<f64>();
            self.integrator.set_goal(*spring, sum * (crate::VOXEL / drivers.len() as f64));
        }
    }

    /// Takes one step. If the robot collapses in it, the points stay as they were, as Evolution Gym reports them.
    pub(crate) fn step(&mut self) -> Result<(), Collapsed> {
        let blocks = self.model.blocks();
        self.touches.is_touching = false;
        self.undo[0].copy_blocks(&self.state.positions, blocks);
        self.undo[1].copy_blocks(&self.state.velocities, blocks);
        dispatch!(self.instructions, simd => take_substeps(simd, self)).inspect_err(|_| {
            self.state.positions.copy_blocks(&self.undo[0], blocks);
            self.state.velocities.copy_blocks(&self.undo[1], blocks);
        })
    }
}

#[simd]
fn take_substeps<S: Simd>(simd: S, simulation: &mut Simulation) -> Result<(), Collapsed> {
    let Simulation { model, state, integrator, limiter, broad_phase, touches, .. } = simulation;
    for _ in 0..SUBSTEPS {
        broad_phase.update(simd, model, &state.positions);
        if broad_phase.has_collapsed(model, &state.positions) {
            return Err(Collapsed);
        }
        contact::add_forces(model, broad_phase.candidates(), state, touches);
        let slack = integrator.step(simd, model, state);
        limiter.limit(simd, model, integrator.lengths(), slack, &mut state.positions);
        limits::stiffen_rigid_voxels(model, &mut state.positions);
    }
    Ok(())
}

#[cfg(test)]
mod tests;
