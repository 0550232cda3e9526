//! Rovers carry out their commands.
//!
//! A rover may enter a cell that was free when the step began. Of several that would enter one, a random one wins. A
//! rover that is blocked only turns. None of that depends on the order in which rovers are taken.

use glam::DVec2;
use rayon::prelude::*;
use replay::swarm::IoSpec;

use crate::grid::cell_of;
use crate::occupancy::{CONTESTED, FREE, Occupancy, ROVER, WALL};
use crate::state::Draw;
use crate::swarm::BATCH;
use crate::{Grid, Pose, Rover, RoverSpec, SwarmState};

/// Turns every rover, moves those that stay in their cells, and has the others claim theirs.
pub(crate) fn claim_cells(state: &mut SwarmState, timestep: f64) {
    let SwarmState { map, specs, rovers, occupancy, commands, row, .. } = state;
    rovers.par_chunks_mut(BATCH).zip(commands.par_chunks(BATCH * *row)).for_each(|(rovers, commands)| {
        for (rover, commands) in rovers.iter_mut().zip(commands.chunks(*row)) {
            let stride = apply_commands(rover, &specs[usize::from(rover.group)], commands, timestep);
            let goal = map.grid.within(rover.pose.position + rover.pose.facing() * stride);
            (rover.stride, rover.is_bumped) = (stride.abs() as f32, false);
            match goal.map(|goal| (goal, cell_of(goal))) {
                Some((goal, cell)) if cell == rover.cell() => {
                    (rover.goal, rover.pose.position) = (goal, goal);
                    rover.travel += f64::from(rover.stride);
                }
                Some((goal, cell)) if is_open(&map.grid, occupancy, rover.cell(), cell, WALL | ROVER) => {
                    rover.goal = goal;
                    occupancy.claim(map.grid.index(cell));
                }
                _ => block(rover),
            }
        }
    });
}

/// Applies the commands that affect no other rover, and returns how far forward the rover would go.
#[inline]
fn apply_commands(rover: &mut Rover, spec: &RoverSpec, commands: &[f32], timestep: f64) -> f64 {
    rover.age += 1;
    rover.signal = spec.signal.map_or(0.0, |at| commands[at]);
    rover.is_gripping = spec.grip.is_none_or(|at| commands[at] > 0.0);
    rover.role = spec.role.map_or(0, |at| (commands[at].abs() * f32::from(IoSpec::ROLES) + 0.5) as u8);
    let turn = commands[1] * rover.gains[1] * (spec.io_spec.turn_rate * timestep) as f32;
    rover.pose = Pose::new(rover.pose.position, rover.pose.heading() + turn);
    // Rounding must not carry the fastest rover over a whole cell.
    (f64::from(commands[0] * rover.gains[0] * rover.speed_factor) * spec.io_spec.speed * timestep)
        .clamp(-0.999, 0.999)
}

impl SwarmState {
    /// Whether a rover could move by `offset` from a point without meeting a wall.
    pub(crate) fn is_clear(&self, from: DVec2, offset: DVec2) -> bool {
        let steps = (4.0 * offset.length()).ceil();
        let cell = |step: u32| self.grid().within(from + offset * f64::from(step) / steps).map(cell_of);
        let can_pass = |(from, to)| is_open(self.grid(), &self.occupancy, from, to, WALL);
        (0..steps as u32).all(|step| cell(step).zip(cell(step + 1)).is_some_and(can_pass))
    }
}

/// Whether a step to a cell meets none of these contents. Two walls that meet at a corner leave no gap.
#[inline]
fn is_open(grid: &Grid, occupancy: &Occupancy, from: [u32; 2], to: [u32; 2], obstacles: u8) -> bool {
    let contents = |cell| occupancy.get(grid.index(cell));
    contents(to) & obstacles == 0 && contents([from[0], to[1]]) & contents([to[0], from[1]]) & WALL == 0
}

fn block(rover: &mut Rover) {
    (rover.goal, rover.stride, rover.is_bumped) = (rover.pose.position, 0.0, true);
    rover.bumps += 1;
}

/// Moves the rovers whose claims hold, and blocks the rest.
pub(crate) fn resolve_claims(state: &mut SwarmState) {
    let mut rovers = std::mem::take(&mut state.rovers);
    let enter = |rover: &mut Rover| {
        state.set_cell(rover.cell(), FREE);
        state.set_cell(cell_of(rover.goal), ROVER);
        (rover.pose.position, rover.travel) = (rover.goal, rover.travel + f64::from(rover.stride));
    };
    let settle = |(batch, rovers): (usize, &mut [Rover])| {
        let mut contenders = Vec::new();
        for (slot, rover) in (batch * BATCH..).zip(rovers).filter(|it| it.1.goal != it.1.pose.position) {
            match state.grid().index(cell_of(rover.goal)) {
                index if state.occupancy.get(index) == CONTESTED => contenders.push((index, slot)),
                _ => enter(rover),
            }
        }
        contenders
    };
    let mut contenders: Vec<_> = rovers.par_chunks_mut(BATCH).enumerate().flat_map_iter(settle).collect();

    contenders
        .sort_by_cached_key(|&(index, slot)| (index, state.draw(Draw::RightOfWay, [rovers[slot].id, 0])));
    for contenders in contenders.chunk_by(|a, b| a.0 == b.0) {
        enter(&mut rovers[contenders[0].1]);
        contenders[1..].iter().for_each(|&(_, slot)| block(&mut rovers[slot]));
    }
    state.rovers = rovers;
}

/// Adds what rovers lay to the cells that they are now in.
pub(crate) fn mark(state: &mut SwarmState, timestep: f64) {
    if state.specs.iter().all(|spec| spec.marks.is_empty()) {
        return;
    }
    for (rover, commands) in state.rovers.iter().zip(state.commands.chunks(state.row)) {
        let (marks, index) =
            (&state.specs[usize::from(rover.group)].marks, state.map.grid.index(rover.cell()));
        for &(effector, layer) in marks.iter().filter(|mark| commands[mark.0] > 0.0) {
            state.map.layers[layer].lay(index, commands[effector] * timestep as f32, rover.pose.facing());
        }
    }
}
