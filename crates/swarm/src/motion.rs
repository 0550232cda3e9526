//! Rovers carry out their commands.
//!
//! A rover may enter a cell that was free when the step began. Of several that would enter one, a lot decides. A rover
//! that is blocked only turns. None of that depends on the order in which rovers are taken.

use glam::DVec2;
use rayon::prelude::*;
use replay::swarm::IoSpec;

use crate::field::Lot;
use crate::grid::cell_of;
use crate::occupancy::{CONTESTED, FREE, Occupancy, ROVER, WALL};
use crate::swarm::BATCH;
use crate::{Field, Grid, Pose, Rig, Rover};

/// Turns every rover, moves those that stay in their cells, and has the others claim theirs.
pub(crate) fn set_out(field: &mut Field, timestep: f64) {
    let Field { map, rigs, rovers, occupancy, commands, row, .. } = field;
    rovers.par_chunks_mut(BATCH).zip(commands.par_chunks(BATCH * *row)).for_each(|(rovers, commands)| {
        for (rover, commands) in rovers.iter_mut().zip(commands.chunks(*row)) {
            let stride = obey(rover, &rigs[usize::from(rover.group)], commands, timestep);
            let goal = map.grid.within(rover.pose.position + rover.pose.facing() * stride);
            (rover.stride, rover.is_bumped) = (stride.abs() as f32, false);
            match goal.map(|goal| (goal, cell_of(goal))) {
                Some((goal, cell)) if cell == rover.cell() => {
                    (rover.goal, rover.pose.position) = (goal, goal);
                    rover.travel += f64::from(rover.stride);
                }

                Some((goal, cell)) if is_open(&map.grid, occupancy, rover.cell(), cell, WALL | ROVER) => {
                    rover.goal = goal;
                    occupancy.claim(map.grid.place(cell));
                }
                _ => block(rover),
            }
        }
    });
}

/// Does all that concerns nobody else, and returns how far forward it would go.
#[inline]
fn obey(rover: &mut Rover, rig: &Rig, commands: &[f32], timestep: f64) -> f64 {
    rover.age += 1;
    rover.signal = rig.signal.map_or(0.0, |at| commands[at]);
    rover.is_gripping = rig.grip.is_none_or(|at| commands[at] > 0.0);
    rover.role = rig.role.map_or(0, |at| (commands[at].abs() * f32::from(IoSpec::ROLES) + 0.5) as u8);
    let turn = commands[1] * rover.build[1] * (rig.io_spec.turn_rate * timestep) as f32;
    rover.pose = Pose::new(rover.pose.position, rover.pose.heading() + turn);
    // Rounding must not carry the fastest rover over a whole cell.
    (f64::from(commands[0] * rover.build[0] * rover.vigour) * rig.io_spec.speed * timestep)
        .clamp(-0.999, 0.999)
}

impl Field {
    /// Whether no wall would stop a rover that went this way from a point.
    pub fn is_clear(&self, from: DVec2, way: DVec2) -> bool {
        let steps = (4.0 * way.length()).ceil();
        let cell = |step: u32| self.grid().within(from + way * f64::from(step) / steps).map(cell_of);
        (0..steps as u32).all(|step| {
            cell(step)
                .zip(cell(step + 1))
                .is_some_and(|it| is_open(self.grid(), &self.occupancy, it.0, it.1, WALL))
        })
    }
}

/// Whether a step to a cell meets none of these contents. Two walls that meet at a corner leave no gap.
#[inline]
fn is_open(grid: &Grid, occupancy: &Occupancy, from: [u32; 2], to: [u32; 2], obstacles: u8) -> bool {
    let contents = |cell| occupancy.get(grid.place(cell));
    contents(to) & obstacles == 0 && contents([from[0], to[1]]) & contents([to[0], from[1]]) & WALL == 0
}

fn block(rover: &mut Rover) {
    (rover.goal, rover.stride, rover.is_bumped) = (rover.pose.position, 0.0, true);
    rover.bumps += 1;
}

/// Moves the rovers whose claims hold, and blocks the rest.
pub(crate) fn arrive(field: &mut Field) {
    let mut rovers = std::mem::take(&mut field.rovers);
    let enter = |rover: &mut Rover| {
        field.note(rover.cell(), FREE);
        field.note(cell_of(rover.goal), ROVER);
        (rover.pose.position, rover.travel) = (rover.goal, rover.travel + f64::from(rover.stride));
    };
    let settle = |(batch, rovers): (usize, &mut [Rover])| {
        let mut rivals = Vec::new();
        for (slot, rover) in (batch * BATCH..).zip(rovers).filter(|it| it.1.goal != it.1.pose.position) {
            match field.grid().place(cell_of(rover.goal)) {
                place if field.occupancy.get(place) == CONTESTED => rivals.push((place, slot)),
                _ => enter(rover),
            }
        }
        rivals
    };
    let mut rivals: Vec<_> = rovers.par_chunks_mut(BATCH).enumerate().flat_map_iter(settle).collect();

    rivals.sort_by_cached_key(|&(place, slot)| (place, field.lot(Lot::RightOfWay, [rovers[slot].id, 0])));
    for rivals in rivals.chunk_by(|a, b| a.0 == b.0) {
        enter(&mut rovers[rivals[0].1]);
        rivals[1..].iter().for_each(|&(_, slot)| block(&mut rovers[slot]));
    }
    field.rovers = rovers;
}

/// Adds what rovers lay to the cells that they are now in.
pub(crate) fn mark(field: &mut Field, timestep: f64) {
    if field.rigs.iter().all(|rig| rig.marks.is_empty()) {
        return;
    }
    for (rover, commands) in field.rovers.iter().zip(field.commands.chunks(field.row)) {
        let (marks, place) =
            (&field.rigs[usize::from(rover.group)].marks, field.map.grid.place(rover.cell()));
        for &(effector, layer) in marks.iter().filter(|mark| commands[mark.0] > 0.0) {
            field.map.layers[layer].lay(place, commands[effector] * timestep as f32, rover.pose.facing());
        }
    }
}
