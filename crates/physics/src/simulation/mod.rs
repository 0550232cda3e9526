//! A scene in motion.

mod readings;
mod substeps;

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use glam::Vec3A;

pub use self::readings::ContactForce;
use crate::collision::{self, Collisions};
use crate::dynamics::{self, Dynamics};
use crate::kinematics::{self, Frames};
use crate::model::{BodyMount, LinkId, Model};
use crate::solver::{self, Solver};
use crate::spatial::Spatial;
use crate::state::{Posture, State, TreeState};
use crate::{Scene, compile, drag, integrate};

/// The integration has failed, and the simulation is of no further use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Diverged {
    /// The root of the first creature or object that ran away.
    pub body: usize,
}

/// A scene in motion. A clone goes on exactly as the original does.
///
/// Bodies and motors go by their indices in the scene. A creature is a moving body and all that is
/// joined to it, and goes by any of its bodies.
#[derive(Clone, Debug)]
pub struct Simulation {
    model: Arc<Model>,
    state: State,
    /// Per tree.
    frames: Vec<Frames>,
    dynamics: Dynamics,
    collisions: Collisions,
    solver: Solver,
    instructions: Level,
    /// How many of the model's steps make one of the scene's. It is a power of two.
    substeps: u32,
}

impl Simulation {
    /// The scene at rest, at time zero.
    ///
    /// # Panics
    /// If a free joint is not the only joint of a child of the world, or a motor names no axis that it can drive.
    pub fn new(scene: &Scene) -> Self {
        let model = compile::compile(scene);
        let (mut state, instructions) = (State::new(&model), Level::new());
        let mut frames: Vec<Frames> = model.trees.iter().map(Frames::new).collect();
        dispatch!(instructions, simd => find_centres(simd, &model, &mut state, &mut frames));
        let mut simulation = Self {
            state,
            frames,
            dynamics: Dynamics::new(&model),
            collisions: Collisions::new(&model),
            solver: Solver::new(&model),
            instructions,
            substeps: 1,
            model: Arc::new(model),
        };
        simulation.restart();
        simulation
    }

    /// Advances the world by one time step.
    pub fn step(&mut self) -> Result<(), Diverged> {
        self.refine_if_needed();
        (0..self.substeps).try_for_each(|_| self.substep())
    }

    fn substep(&mut self) -> Result<(), Diverged> {
        dispatch!(self.instructions, simd => self.step_with(simd)).map_err(|tree| {
            let first = Some(LinkId { tree, index: 0 });
            let is_root = |it: &BodyMount| {
                it.joints.contains(&0) && it.link.map(|link| LinkId { index: 0, ..link }) == first
            };
            Diverged {
                body: self.model.bodies.iter().position(is_root).expect("every link comes from a body"),
            }
        })
    }

    /// The error is the tree that ran away.
    #[inline(always)]
    fn step_with<S: Simd>(&mut self, simd: S) -> Result<(), usize> {
        let Self { model, state, frames, dynamics, collisions, solver, .. } = self;
        state.obey_commands(model)?;
        collision::find_contacts(simd, model, state, frames, collisions);
        if let Some(fluid) = model.fluid {
            drag::resist(simd, model, fluid, state, &collisions.solids.frames, dynamics);
        }
        dynamics::factor(simd, model, state, frames, dynamics);
        solver::solve(simd, model, state, frames, dynamics, collisions, solver);
        integrate::advance(
            simd,
            model,
            state,
            frames,
            dynamics,
            &collisions.contacts,
            solver.servo_impulses(),
        )
    }

    /// A copy for each instruction set that this processor has, oldest first. They all give the same results.
    #[cfg(target_arch = "x86_64")]
    pub fn for_each_instruction_set(&self) -> impl Iterator<Item = Self> {
        let best = Level::new();
        let all = [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
            best.as_avx512().map(Level::Avx512),
        ];
        all.into_iter().flatten().map(|instructions| Self { instructions, ..self.clone() })
    }

    /// Sets a motor's command, which holds until it is set again.
    #[inline]
    pub fn command(&mut self, motor: usize, value: f32) {
        let limit = self.model.motors[motor].largest_command;
        (self.state.commands[motor], self.state.has_new_commands) = (value.clamp(-limit, limit), true);
    }
}

/// Puts the centre of each free tree where it is when its base is at its start.
#[simd]
fn find_centres<S: Simd>(simd: S, model: &Model, state: &mut State, frames: &mut [Frames]) {
    for ((tree, state), frames) in model.trees.iter().zip(&mut state.trees).zip(frames) {
        state.centre = tree.start.translation + kinematics::place(simd, tree, state, &mut frames.packs);
    }
}

/// Intervening. Each of these opens new energy budgets.
impl Simulation {
    /// Lays a creature down, at rest. One that is fixed to the world takes only the joints of the posture.
    pub fn set_posture(&mut self, body: usize, posture: &Posture) {
        let tree = self.tree(body);
        self.state.trees[tree].lie(&self.model.trees[tree], posture);
        self.restart();
    }

    /// Gives a free creature the momentum that it would have at these velocities with its joints locked.
    pub fn launch(&mut self, body: usize, velocity: Vec3A, spin: Vec3A) {
        let tree = self.tree(body);
        let (locked, mass) = (self.frames[tree].locked, self.model.trees[tree].mass);
        self.state.trees[tree].momentum = Spatial { angular: locked * spin, linear: velocity * mass };
        self.restart();
    }

    /// Brings everything to a standstill.
    pub fn halt(&mut self) {
        self.state.trees.iter_mut().for_each(TreeState::halt);
        self.restart();
    }

    fn restart(&mut self) {
        self.set_substeps(1);
        let Self { model, state, frames, collisions, instructions, .. } = self;
        collisions.forget_clearances();
        dispatch!(*instructions, simd => integrate::restart(simd, model, state, frames));
    }
}
