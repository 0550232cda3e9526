//! Steps up to eight worlds at once, one to a SIMD lane.
//!
//! A step of one world is a chain of short stages that wait for each other. A batch runs the same chain for eight worlds
//! in little more time. Here a pack is one link of eight worlds, and not eight links of one world.
//!
//! Each world ends with the very bits that it would have alone, so a batch is purely a way to go faster. What needs no
//! other link is computed by the same functions, and every sum is taken [in the same order](sums). A lane that lacks a term
//! has a zero there, which changes no sum. Collision detection, and whatever a tree has only one of, run world by world.

mod dynamics;
mod integrate;
mod layout;
mod solver;
mod sums;
mod transfer;
mod tree;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::{Simd, prelude::*};
use fearless_simd_macros::simd;

use self::dynamics::BatchDynamics;
pub use self::layout::BatchKey;
use self::solver::BatchSolver;
use self::transfer::Spares;
use self::tree::BatchTree;
use crate::lanes::{LANES, Lanes};
use crate::model::Model;
use crate::step_context::StepContext;
use crate::{Diverged, Simulation, collision, external};

/// The world in each lane, if it has one.
type Worlds<'a> = [Option<&'a mut Simulation>; LANES];

/// Only with AVX2 are batches faster. Elsewhere than on x86-64, `glam` also rounds otherwise than they do.
#[cfg(target_arch = "x86_64")]
type Instructions = fearless_simd::Avx2;
#[cfg(not(target_arch = "x86_64"))]
type Instructions = fearless_simd::Fallback;

fn instructions() -> Option<Instructions> {
    #[cfg(target_arch = "x86_64")]
    return fearless_simd::Level::new().as_avx2();
    #[cfg(not(target_arch = "x86_64"))]
    None
}

/// Steps several simulations at once. It holds only copies of their state, so a simulation can be read, changed, cloned or
/// stepped alone between any two steps.
pub struct Batch(Option<Box<Stepper<Instructions>>>);

/// Identifies the state that one step of a batch left in a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    batch: u64,
    step: u64,
    lane: usize,
}

struct Stepper<S: Simd> {
    simd: S,
    /// A number that no other batch has, and how many steps this one has taken.
    id: u64,
    steps: u64,
    /// The model that each lane was laid out for.
    models: [Option<Arc<Model>>; LANES],
    timesteps: Lanes<S>,
    trees: Vec<BatchTree<S>>,
    dynamics: BatchDynamics<S>,
    solver: BatchSolver<S>,
    spares: Spares,
}

impl Default for Batch {
    fn default() -> Self {
        Self(instructions().map(|simd| Box::new(Stepper::new(simd))))
    }
}

impl Batch {
    /// Fewer worlds than this are faster alone.
    pub const FEWEST: usize = 5;

    /// Advances each world by one of its own time steps, just as [`Simulation::step`] would. A world is fastest if it stays
    /// in its lane from step to step.
    ///
    /// # Panics
    /// Unless the worlds have equal [keys](Simulation::batch_key).
    pub fn step(&mut self, mut worlds: Worlds) -> [Result<(), Diverged>; LANES] {
        let mut results = [Ok(()); LANES];
        each(&mut worlds).for_each(|(_, world)| world.refine_if_needed());
        for substep in 1.. {
            match &mut self.0 {
                Some(stepper) if worlds.iter().flatten().count() >= Self::FEWEST => {
                    stepper.substep(&mut worlds, &mut results)
                }
                _ => each(&mut worlds).for_each(|(lane, world)| results[lane] = world.substep()),
            }
            for (world, result) in worlds.iter_mut().zip(results) {
                world.take_if(|world| result.is_err() || world.substeps == substep);
            }
            if worlds.iter().all(Option::is_none) {
                break;
            }
        }
        results
    }
}

impl<S: Simd> Stepper<S> {
    fn new(simd: S) -> Self {
        static BATCHES: AtomicU64 = AtomicU64::new(0);
        Self {
            simd,
            id: BATCHES.fetch_add(1, Ordering::Relaxed),
            steps: 0,
            models: Default::default(),
            timesteps: Lanes::splat(simd, 0.0),
            trees: Vec::new(),
            dynamics: BatchDynamics::new(simd, &[]),
            solver: BatchSolver::new(),
            spares: Spares::default(),
        }
    }

    /// The stages of one substep.
    fn substep(&mut self, worlds: &mut Worlds, results: &mut [Result<(), Diverged>; LANES]) {
        self.load(worlds);
        let Self { simd, trees, dynamics, solver, spares, timesteps, .. } = self;
        for (lane, slot) in worlds.iter_mut().enumerate() {
            if let Some(world) = slot
                && let Err(tree) = begin(*simd, lane, world, trees)
            {
                (results[lane], *slot) = (Err(world.diverged(tree)), None);
            }
        }
        dynamics::factor(*simd, trees, *timesteps, dynamics);
        solver::solve(*simd, worlds, trees, *timesteps, dynamics, solver);
        integrate::advance(*simd, worlds, trees, *timesteps, dynamics, results);
        transfer::store(*simd, trees, worlds, spares);
        self.steps += 1;
        each(worlds).for_each(|(lane, world)| world.stamp = Some(self.stamp(lane)));
    }

    fn stamp(&self, lane: usize) -> Stamp {
        Stamp { batch: self.id, step: self.steps, lane }
    }

    /// Brings the lanes up to date with whichever worlds are new, or have changed since the last step.
    fn load(&mut self, worlds: &mut Worlds) {
        let is_known = |(lane, world): (usize, &mut Simulation)| {
            self.models[lane].as_ref().is_some_and(|model| Arc::ptr_eq(model, &world.model))
        };
        if !each(worlds).all(is_known) {
            self.lay_out(worlds);
        } else if each(worlds).all(|(lane, world)| world.stamp == Some(self.stamp(lane))) {
            return;
        }
        transfer::load(self.simd, worlds, &mut self.trees);
    }

    fn lay_out(&mut self, worlds: &Worlds) {
        self.models = worlds.each_ref().map(|world| Some(world.as_ref()?.model.clone()));
        let models = self.models.each_ref().map(Option::as_deref);
        self.timesteps =
            Lanes::load_array(self.simd, models.map(|it| it.map_or(1.0, |model| model.timestep)));
        self.trees = layout::trees(self.simd, models);
        self.dynamics = BatchDynamics::new(self.simd, &self.trees);
    }
}

/// The stages that one world takes alone, before the dynamics. The error is the index of a tree whose command is NaN.
#[simd]
fn begin<S: Simd>(
    simd: S,
    lane: usize,
    world: &mut Simulation,
    trees: &mut [BatchTree<S>],
) -> Result<(), usize> {
    let Simulation { model, state, frames, dynamics, collisions, .. } = world;
    let has_new_commands = state.has_new_commands || !model.filtered_motors.is_empty();
    state.apply_commands(model)?;
    let step = StepContext { model, state, frames };
    collision::find_contacts(simd, step, collisions);
    if model.has_external_forces() {
        external::apply(simd, step, &collisions.colliders.frames, dynamics);
    }
    transfer::load_forces(lane, world, has_new_commands, trees);
    Ok(())
}

/// Each world, and its lane.
#[inline(always)]
fn each<'a>(worlds: &'a mut Worlds) -> impl Iterator<Item = (usize, &'a mut Simulation)> {
    worlds.iter_mut().enumerate().filter_map(|(lane, world)| Some((lane, world.as_deref_mut()?)))
}

/// The world in a lane that has one.
#[inline(always)]
fn world_in<'a>(worlds: &'a mut Worlds, lane: usize) -> &'a mut Simulation {
    worlds[lane % LANES].as_deref_mut().expect("only a lane with a world has constraints")
}
