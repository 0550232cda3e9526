//! How a brain of fixed size is wired to a body whose voxels may differ from its parent's.

use std::collections::BTreeMap;

use brain::{Input, Module, Ports};
use environment::BrainCopies;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Senses, VOXEL_READINGS, VoxelBody};
use crate::Material;
use crate::grid::Side;
use crate::mesh::Voxel;
use crate::tasks::Channel;

const ABSENT: Input = Input::Constant(0.0);
/// What a copy is told of its own voxel: which way it acts, its column and its row.
const CUES: usize = 3;
/// What a copy reads of each neighbour: whether it is there, its width and its height.
const NEIGHBOUR_READINGS: usize = 3;

/// How many copies of the brain a body has.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Control {
    /// One brain reads the task's whole observation, and drives all the actuators.
    Central,
    /// Each actuator has a copy of the brain, which reads its own voxel, the four beside it, and the task's observation
    /// without the robot's points.
    Distributed,
}

impl Control {
    /// The size of the brain of any body in a grid of this width and height.
    pub(super) fn copies(self, senses: &Senses, [width, height]: [usize; 2]) -> BrainCopies {
        let shared =
            senses.observation.iter().map(|it| it.len(0)).sum::<usize>() + senses.clock_readings().len();
        let ports = match self {
            Self::Central => Ports::new(shared + 2 * (width + 1) * (height + 1), width * height),
            Self::Distributed => Ports::new(shared + VOXEL_READINGS.len() + CUES + 4 * NEIGHBOUR_READINGS, 1),
        };
        BrainCopies { ports, signals: 0, mutates_one_half: true }
    }

    pub(super) fn modules(self, body: &VoxelBody) -> Vec<Module> {
        match self {
            Self::Central => vec![central(body)],
            Self::Distributed => {
                body.mesh().actuators().enumerate().map(|it| of_actuator(body, it)).collect()
            }
        }
    }
}

/// The index of the first reading of the robot's points, and the readings that all copies share.
fn shared_inputs(body: &VoxelBody) -> (usize, Vec<Input>) {
    let before = body.senses.observation.iter().take_while(|&&it| it != Channel::Points);
    let first = before.map(|it| it.len(0)).sum();
    let after = first + 2 * body.mesh().points.len()..body.observed();
    let clock = body.readings() - body.senses.clock_readings().len()..body.readings();
    (first, (0..first).chain(after).chain(clock).map(Input::Sensor).collect())
}

/// A brain that has inputs for each corner of the grid, and an output for each cell. So each weight keeps its place in the
/// body, whatever else has changed.
fn central(body: &VoxelBody) -> Module {
    let (grid, points, (first, mut sensors)) = (body.grid(), &body.mesh().points, shared_inputs(body));
    // Where two voxels touch at a corner without sharing it, the first point stands for both.
    let point_at = BTreeMap::from_iter(points.iter().enumerate().rev().map(|(index, it)| (it.site, index)));
    for first in [first, first + points.len()] {
        let sites = (0..=grid.height()).flat_map(|row| (0..=grid.width()).map(move |column| [column, row]));
        sensors.extend(sites.map(|site| point_at.get(&site).map_or(ABSENT, |it| Input::Sensor(first + it))));
    }
    let mut effectors = vec![None; grid.cells().len()];
    body.mesh().actuators().enumerate().for_each(|(index, voxel)| effectors[voxel.cell] = Some(index));
    Module { sensors, effectors, parent: None }
}

fn of_actuator(body: &VoxelBody, (index, voxel): (usize, &Voxel)) -> Module {
    let (grid, (_, mut sensors)) = (body.grid(), shared_inputs(body));
    let readings_of = |cell: usize| {
        let first =
            body.observed() + VOXEL_READINGS.len() * body.mesh().voxels.partition_point(|it| it.cell < cell);
        (first..first + VOXEL_READINGS.len()).map(Input::Sensor)
    };
    sensors.extend(readings_of(voxel.cell));
    let [x, y] = super::encoding::coordinates(grid.place(voxel.cell), [grid.width(), grid.height()]);
    let cues: [f32; CUES] = [if voxel.material == Material::HorizontalActuator { 1.0 } else { -1.0 }, x, y];
    sensors.extend(cues.map(Input::Constant));
    for side in Side::ALL {
        let readings = grid
            .joined(voxel.cell, side)
            .map(|it| std::iter::once(Input::Constant(1.0)).chain(readings_of(it)));
        sensors
            .extend(readings.into_iter().flatten().chain(std::iter::repeat(ABSENT)).take(NEIGHBOUR_READINGS));
    }
    Module { sensors, effectors: vec![Some(index)], parent: None }
}
