//! The simulation: its construction, its step, and changes to its state.

mod inertia;
mod readings;
mod substeps;

use std::sync::Arc;

use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;
use glam::Vec3A;

pub use self::readings::ContactForce;
use crate::batch::Stamp;
use crate::collision::{self, Collisions};
use crate::dispatch::dispatch;
use crate::dynamics::{self, Dynamics};
use crate::kinematics::{self, Frames};
use crate::model::{BodyMount, Model, MountedMotor, Tree};
use crate::solver::{self, Solver};
use crate::spatial::Spatial;
use crate::state::{Posture, State, TreeState};
use crate::step_context::StepContext;
use crate::{Motor, Scene, compile, external, integrate};

/// The integration has failed, and the simulation is of no further use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Diverged {
    /// The root body of the first creature or object that diverged.
    pub body: usize,
}

/// A scene in motion. A clone continues exactly as the original does.
///
/// Bodies and motors are identified by their indices in the scene. A creature is a moving body and all that
/// is joined to it, and is identified by any of its bodies. A fixed body stands for all the creatures that are mounted
/// on it, as a palm does for its fingers.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub(crate) model: Arc<Model>,
    pub(crate) state: State,
    /// The kinematics of each tree.
    pub(crate) frames: Vec<Frames>,
    pub(crate) dynamics: Dynamics,
    pub(crate) collisions: Collisions,
    pub(crate) solver: Solver,
    simd_level: Level,
    /// The number of the model's steps in one step of the scene: `min_substeps` times a power of two.
    pub(crate) substeps: u32,
    min_substeps: u32,
    /// The step of a batch that gave the present state, if one did. The frames then lack their inertias and subspaces.
    pub(crate) stamp: Option<Stamp>,
}

impl Simulation {
    /// The scene at rest, at time zero.
    ///
    /// # Panics
    /// If a free joint is not the only joint of a child of the world, or a motor names no axis that it can drive.
    pub fn new(scene: &Scene) -> Self {
        let model = compile::compile(scene);
        let (mut state, simd_level) = (State::new(&model), Level::new());
        let mut frames: Vec<Frames> = model.trees.iter().map(|tree| Frames::new(tree.packs.len())).collect();
        for ((tree, state), frames) in model.trees.iter().zip(&mut state.trees).zip(&mut frames) {
            let com = dispatch!(simd_level, simd => forward_kinematics(simd, tree, state, frames));
            state.com = tree.start.translation + com;
        }
        let mut simulation = Self {
            state,
            frames,
            dynamics: Dynamics::new(&model),
            collisions: Collisions::new(&model),
            solver: Solver::new(&model),
            simd_level,
            substeps: scene.substeps(),
            min_substeps: scene.substeps(),
            stamp: None,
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

    pub(crate) fn substep(&mut self) -> Result<(), Diverged> {
        if self.stamp.is_some() {
            self.complete_frames();
        }
        dispatch!(self.simd_level, simd => self.step_with(simd)).map_err(|tree| self.diverged(tree))
    }

    /// Computes what a batch has left out of the frames.
    #[cold]
    fn complete_frames(&mut self) {
        self.stamp = None;
        for ((tree, state), frames) in self.model.trees.iter().zip(&self.state.trees).zip(&mut self.frames) {
            dispatch!(self.simd_level, simd => forward_kinematics(simd, tree, state, frames));
        }
    }

    pub(crate) fn diverged(&self, tree: usize) -> Diverged {
        let is_root = |it: &BodyMount| it.joints.contains(&0) && it.link.is_some_and(|it| it.tree == tree);
        Diverged { body: self.model.bodies.iter().position(is_root).expect("every link comes from a body") }
    }

    /// The stages of one substep. The error is the index of the tree that diverged.
    #[inline(always)]
    fn step_with<S: Simd>(&mut self, simd: S) -> Result<(), usize> {
        let Self { model, state, frames, dynamics, collisions, solver, .. } = self;
        state.apply_commands(model)?;
        let step = StepContext { model, state, frames };
        collision::find_contacts(simd, step, collisions);
        if model.has_external_forces() {
            external::apply(simd, step, &collisions.colliders.frames, dynamics);
        }
        dynamics::factor(simd, step, dynamics);
        solver::solve(simd, step, dynamics, collisions, solver);
        let servo_impulses = solver.servo_impulses();
        integrate::advance(simd, model, state, frames, dynamics, &collisions.contacts, servo_impulses)
    }

    /// A copy of the simulation for each instruction set that this processor has, oldest first. All the
    /// copies give the same results.
    #[cfg(target_arch = "x86_64")]
    pub fn for_each_instruction_set(&self) -> impl Iterator<Item = Self> {
        let best = Level::new();
        let all = [
            best.as_sse2().map(Level::Sse2),
            best.as_avx2().map(Level::Avx2),
            best.as_avx512().map(Level::Avx512),
        ];
        all.into_iter().flatten().map(|simd_level| Self { simd_level, ..self.clone() })
    }

    /// Sets a motor's command, which holds until it is set again.
    #[inline]
    pub fn command(&mut self, motor: usize, value: f32) {
        let MountedMotor { motor: Motor { time_constant, .. }, max_command, .. } = self.model.motors[motor];
        let commands =
            if time_constant > 0.0 { &mut self.state.filter_inputs } else { &mut self.state.commands };
        (commands[motor], self.state.has_new_commands) = (value.clamp(-max_command, max_command), true);
    }

    /// Brings the output of each motor's filter to its input, as if the present commands had always held.
    pub fn settle_filters(&mut self) {
        for &motor in &self.model.filtered_motors {
            self.state.commands[motor] = self.state.filter_inputs[motor];
        }
    }
}

/// Computes a tree's frames. Returns its centre of mass, relative to its base.
#[simd]
fn forward_kinematics<S: Simd>(simd: S, tree: &Tree, state: &TreeState, frames: &mut Frames) -> Vec3A {
    kinematics::forward(simd, tree, state, &mut frames.packs)
}

/// Changes to the state from outside. Each resets the energy budgets and the substeps.
impl Simulation {
    /// Puts the creature of `body` at rest in `posture`. A creature that is fixed to the world takes only the
    /// posture's joints.
    pub fn set_posture(&mut self, body: usize, posture: &Posture) {
        let tree = self.tree(body);
        self.state.trees[tree].set_posture(&self.model.trees[tree], posture);
        self.restart();
    }

    /// Gives a free creature the momentum that it would have with its joints locked, at the linear `velocity`
    /// in m/s and the angular velocity `spin` in rad/s.
    pub fn set_velocity(&mut self, body: usize, velocity: Vec3A, spin: Vec3A) {
        let tree = self.tree(body);
        let (locked_inertia, mass) = (self.frames[tree].locked_inertia, self.model.trees[tree].mass);
        self.state.trees[tree].momentum = Spatial { angular: locked_inertia * spin, linear: velocity * mass };
        self.restart();
    }

    /// Brings everything to a standstill.
    pub fn halt(&mut self) {
        self.state.trees.iter_mut().for_each(TreeState::halt);
        self.restart();
    }

    fn restart(&mut self) {
        self.set_substeps(self.min_substeps);
        self.stamp = None;
        let Self { model, state, frames, collisions, simd_level, .. } = self;
        collisions.invalidate_clearances();
        dispatch!(*simd_level, simd => integrate::restart(simd, model, state, frames));
    }
}
