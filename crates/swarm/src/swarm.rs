//! Rovers with minds, and their step.

use std::ops::Deref;
use std::sync::Arc;

use base::Seed;
use rayon::prelude::*;

use crate::grid::cell_of;
use crate::occupancy::{FREE, ROVER};
use crate::{Field, GROUND, Layer, MOST_ROVERS, Map, Pose, Rig, Rover, motion};

/// Threads take so many rovers at a time. A smaller swarm stays on the thread that steps it.
pub(crate) const BATCH: usize = 512;
/// After so many steps, rovers that are near on the map are again put near in memory.
const REGROUPING: u32 = 64;

/// What controls one rover. It is given only readings, and gives only commands.
pub trait Mind: Clone + Send + Sync {
    /// Takes the decision of one step, which lasts so many seconds. Commands start at 0, and count from −1 to 1.
    fn decide(&mut self, period: f32, readings: &[f32], commands: &mut [f32]);
}

/// A rover that is to be added.
#[derive(Clone, Copy, Debug)]
pub struct Newcomer {
    /// The place of its rig.
    pub group: u8,
    /// Where it starts.
    pub pose: Pose,
}

/// Rovers on a map, each with a mind. It goes the same way on any number of threads.
#[derive(Clone, Debug)]
pub struct Swarm<M> {
    field: Field,
    /// By slot.
    minds: Vec<M>,
    timestep: f64,
    /// How many rovers there have ever been.
    arrivals: u32,
    /// Room for the next commands, and for a layer.
    spares: [Vec<f32>; 2],
}

impl<M> Deref for Swarm<M> {
    type Target = Field;

    fn deref(&self) -> &Field {
        &self.field
    }
}

impl<M: Mind> Swarm<M> {
    /// With no rovers yet, and a rig for each group. A step lasts so many seconds.
    pub fn new(map: Map, rigs: Arc<[Rig]>, timestep: f64, seed: Seed) -> Self {
        let field = Field::new(map, rigs, seed);
        Self { field, minds: Vec::new(), timestep, arrivals: 0, spares: Default::default() }
    }

    /// Sense, decide, act.
    pub fn step(&mut self) {
        if self.steps.is_multiple_of(REGROUPING) && self.minds.len() > BATCH {
            self.regroup();
        }
        self.decide();
        let Self { field, timestep, .. } = self;
        motion::set_out(field, *timestep);
        motion::arrive(field);
        motion::mark(field, *timestep);
        self.weather();
        self.call_roll();
        self.field.steps += 1;
    }

    fn decide(&mut self) {
        let (field, commands, period) = (&self.field, &mut self.spares[0], self.timestep as f32);
        let most = field.rigs.iter().map(|rig| rig.io_spec.readings()).max().unwrap_or(0);
        commands.resize(field.commands.len(), 0.0);
        let batches = self.minds.par_chunks_mut(BATCH).zip(commands.par_chunks_mut(BATCH * field.row));
        batches.enumerate().for_each(|(batch, (minds, commands))| {
            let mut readings = vec![0.0; most];
            commands.fill(0.0);
            for ((slot, mind), row) in (batch * BATCH..).zip(minds).zip(commands.chunks_mut(field.row)) {
                let io_spec = &field.rig(&field.rovers[slot]).io_spec;
                let readings = &mut readings[..io_spec.readings()];
                field.sense(slot, readings);
                mind.decide(period, readings, &mut row[..io_spec.effectors.len()]);
            }
            commands.iter_mut().for_each(|it| *it = if it.is_nan() { 0.0 } else { it.clamp(-1.0, 1.0) });
        });
        std::mem::swap(&mut self.field.commands, commands);
    }

    fn weather(&mut self) {
        let Map { grid, layers } = &mut self.field.map;
        let (ground, others) = layers.split_at_mut(GROUND + 1);
        others
            .iter_mut()
            .for_each(|it| it.weather(grid, &ground[GROUND], self.timestep, &mut self.spares[1]));
    }

    fn call_roll(&mut self) {
        self.field.roll.call(&self.field.rovers);
    }

    /// Puts the slots in the order of the cells. Minds are copied, so that what they point to is in that order too.
    fn regroup(&mut self) {
        let field = &self.field;
        let slots = || (0..field.rovers.len()).into_par_iter().map(|rank| field.roll.slot_of_rank(rank));
        self.minds = slots().map(|slot| self.minds[slot].clone()).collect();
        let rovers = slots().map(|slot| field.rovers[slot].clone()).collect();
        self.spares[0].resize(field.commands.len(), 0.0);
        let rows = self.spares[0].par_chunks_mut(field.row).zip(slots());
        rows.for_each(|(row, slot)| row.copy_from_slice(&field.commands[slot * field.row..][..field.row]));
        std::mem::swap(&mut self.field.commands, &mut self.spares[0]);
        self.field.rovers = rovers;
        self.call_roll();
    }

    /// Adds those whose places are on the map and free, in the last slots, and says how many they were. `mind` is given
    /// each one's place among the newcomers, and its id.
    pub fn add(
        &mut self,
        newcomers: impl IntoIterator<Item = Newcomer>,
        mut mind: impl FnMut(usize, u32) -> M,
    ) -> usize {
        let (field, before) = (&mut self.field, self.minds.len());
        for (index, Newcomer { group, mut pose }) in newcomers.into_iter().enumerate() {
            let Some(position) = field.grid().within(pose.position) else { continue };
            let has_room = field.rovers.len() < MOST_ROVERS && self.arrivals < u32::MAX;
            if has_room && field.is_free(cell_of(position)) {
                field.note(cell_of(position), ROVER);
                let variation = field.rigs[usize::from(group)].model.variation as f32;
                let mut stream = field.seed.name("build").number(self.arrivals.into()).stream();
                let build = [(); 2].map(|()| 1.0 + stream.between(-variation, variation));
                pose.position = position;
                field.rovers.push(Rover::new(self.arrivals, group, pose, build));
                self.minds.push(mind(index, self.arrivals));
                self.arrivals += 1;
            }
        }
        field.commands.resize(field.rovers.len() * field.row, 0.0);
        if self.minds.len() > before {
            self.call_roll();
        }
        self.minds.len() - before
    }

    /// Takes away the rovers that are to go, and returns them.
    pub fn remove(&mut self, mut is_to_go: impl FnMut(&Rover) -> bool) -> Vec<Rover> {
        let (field, mut gone) = (&mut self.field, Vec::new());
        for slot in (0..field.rovers.len()).rev() {
            if is_to_go(&field.rovers[slot]) {
                field.note(field.rovers[slot].cell(), FREE);
                gone.push(field.rovers.swap_remove(slot));
                self.minds.swap_remove(slot);
                field.commands.copy_within(field.rovers.len() * field.row.., slot * field.row);
                field.commands.truncate(field.rovers.len() * field.row);
            }
        }
        if !gone.is_empty() {
            self.call_roll();
        }
        gone
    }

    /// By slot.
    pub fn minds(&self) -> &[M] {
        &self.minds
    }

    /// Gives the rover in a slot another.
    pub fn set_mind(&mut self, slot: usize, mind: M) {
        self.minds[slot] = mind;
    }

    /// The rovers and the layers, for a world's rules to change. The ground must stay as it is.
    pub fn parts(&mut self) -> (&crate::Grid, &mut [Rover], &mut [Layer]) {
        (&self.field.map.grid, &mut self.field.rovers, &mut self.field.map.layers)
    }
}
