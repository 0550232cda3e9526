//! Rovers with controllers, and their step.

use std::ops::Deref;
use std::sync::Arc;

use base::Seed;
use rayon::prelude::*;

use crate::grid::cell_of;
use crate::occupancy::{FREE, ROVER};
use crate::{GROUND, Grid, Layer, MOST_ROVERS, Map, Pose, Rover, RoverSpec, SwarmState, motion};

/// How many rovers a thread takes at a time. A smaller swarm stays on the thread that steps it.
pub(crate) const BATCH: usize = 512;
/// The steps between reorderings, which put rovers that are near on the map near in memory.
const REORDERING: u32 = 64;

/// What controls one rover. It is given only readings, and gives only commands.
pub trait Controller: Clone + Send + Sync {
    /// Takes the decision of one step of `period` seconds. Commands start at 0, and count from −1 to 1.
    fn decide(&mut self, period: f32, readings: &[f32], commands: &mut [f32]);
}

/// Rovers on a map, each with a controller. The result is the same on any number of threads.
#[derive(Clone, Debug)]
pub struct Swarm<M> {
    state: SwarmState,
    /// Each rover's controller, by slot.
    controllers: Vec<M>,
    timestep: f64,
    /// How many rovers there have ever been.
    arrivals: u32,
    /// Scratch space for the next commands, and for a layer.
    spares: [Vec<f32>; 2],
}

impl<M> Deref for Swarm<M> {
    type Target = SwarmState;

    fn deref(&self) -> &SwarmState {
        &self.state
    }
}

impl<M: Controller> Swarm<M> {
    /// A swarm with no rovers yet, a specification for each group, and steps of `timestep` seconds.
    pub fn new(map: Map, specs: Arc<[RoverSpec]>, timestep: f64, seed: Seed) -> Self {
        let state = SwarmState::new(map, specs, seed);
        Self { state, controllers: Vec::new(), timestep, arrivals: 0, spares: Default::default() }
    }

    /// Takes one step, in which every rover senses, decides and acts.
    pub fn step(&mut self) {
        if self.steps.is_multiple_of(REORDERING) && self.controllers.len() > BATCH {
            self.reorder();
        }
        self.decide();
        let Self { state, timestep, .. } = self;
        motion::claim_cells(state, *timestep);
        motion::resolve_claims(state);
        motion::mark(state, *timestep);
        self.step_layers();
        self.state.spatial.rebuild(&self.state.rovers);
        self.state.steps += 1;
    }

    fn decide(&mut self) {
        let (state, commands, period) = (&self.state, &mut self.spares[0], self.timestep as f32);
        let most = state.specs.iter().map(|spec| spec.io_spec.readings()).max().unwrap_or(0);
        commands.resize(state.commands.len(), 0.0);
        let batches = self.controllers.par_chunks_mut(BATCH).zip(commands.par_chunks_mut(BATCH * state.row));
        batches.enumerate().for_each(|(batch, (controllers, commands))| {
            let mut readings = vec![0.0; most];
            commands.fill(0.0);
            let rows = commands.chunks_mut(state.row);
            for ((slot, controller), row) in (batch * BATCH..).zip(controllers).zip(rows) {
                let io_spec = &state.spec(&state.rovers[slot]).io_spec;
                let readings = &mut readings[..io_spec.readings()];
                state.sense(slot, readings);
                controller.decide(period, readings, &mut row[..io_spec.effectors.len()]);
            }
            commands.iter_mut().for_each(|it| *it = if it.is_nan() { 0.0 } else { it.clamp(-1.0, 1.0) });
        });
        std::mem::swap(&mut self.state.commands, commands);
    }

    fn step_layers(&mut self) {
        let Map { grid, layers } = &mut self.state.map;
        let (ground, others) = layers.split_at_mut(GROUND + 1);
        let spare = &mut self.spares[1];
        others.iter_mut().for_each(|it| it.step(grid, &ground[GROUND], self.timestep, spare));
    }

    /// Puts the slots in the order of the cells. Controllers are cloned, so that what they point to is in that order too.
    fn reorder(&mut self) {
        let state = &self.state;
        let slots = || (0..state.rovers.len()).into_par_iter().map(|rank| state.spatial.slot_of_rank(rank));
        self.controllers = slots().map(|slot| self.controllers[slot].clone()).collect();
        let rovers = slots().map(|slot| state.rovers[slot].clone()).collect();
        self.spares[0].resize(state.commands.len(), 0.0);
        let rows = self.spares[0].par_chunks_mut(state.row).zip(slots());
        rows.for_each(|(row, slot)| row.copy_from_slice(&state.commands[slot * state.row..][..state.row]));
        std::mem::swap(&mut self.state.commands, &mut self.spares[0]);
        self.state.rovers = rovers;
        self.state.spatial.rebuild(&self.state.rovers);
    }

    /// Adds a rover in the last slot for each pose that is on the map and free, and returns how many were added.
    /// `controller` is given each one's index among the poses, and its id.
    pub fn add(
        &mut self,
        group: u8,
        poses: impl IntoIterator<Item = Pose>,
        mut controller: impl FnMut(usize, u32) -> M,
    ) -> usize {
        let (state, before) = (&mut self.state, self.controllers.len());
        for (index, mut pose) in poses.into_iter().enumerate() {
            let Some(position) = state.grid().within(pose.position) else { continue };
            let has_room = state.rovers.len() < MOST_ROVERS && self.arrivals < u32::MAX;
            if has_room && state.is_free(cell_of(position)) {
                state.set_cell(cell_of(position), ROVER);
                let variation = state.specs[usize::from(group)].model.variation as f32;
                let mut stream = state.seed.name("build").number(self.arrivals.into()).stream();
                let gains = [(); 2].map(|()| 1.0 + stream.between(-variation, variation));
                pose.position = position;
                state.rovers.push(Rover::new(self.arrivals, group, pose, gains));
                self.controllers.push(controller(index, self.arrivals));
                self.arrivals += 1;
            }
        }
        state.commands.resize(state.rovers.len() * state.row, 0.0);
        if self.controllers.len() > before {
            self.state.spatial.rebuild(&self.state.rovers);
        }
        self.controllers.len() - before
    }

    /// Removes the rovers that pass a test, and returns them.
    pub fn remove(&mut self, mut should_go: impl FnMut(&Rover) -> bool) -> Vec<Rover> {
        let (state, mut gone) = (&mut self.state, Vec::new());
        for slot in (0..state.rovers.len()).rev() {
            if should_go(&state.rovers[slot]) {
                state.set_cell(state.rovers[slot].cell(), FREE);
                gone.push(state.rovers.swap_remove(slot));
                self.controllers.swap_remove(slot);
                state.commands.copy_within(state.rovers.len() * state.row.., slot * state.row);
                state.commands.truncate(state.rovers.len() * state.row);
            }
        }
        if !gone.is_empty() {
            self.state.spatial.rebuild(&self.state.rovers);
        }
        gone
    }

    /// Replaces the controller of the rover in a slot.
    pub(crate) fn set_controller(&mut self, slot: usize, controller: M) {
        self.controllers[slot] = controller;
    }

    /// The grid, and the rovers and layers for a task to change. The ground must stay as it is.
    pub fn parts(&mut self) -> (&Grid, &mut [Rover], &mut [Layer]) {
        (&self.state.map.grid, &mut self.state.rovers, &mut self.state.map.layers)
    }
}
