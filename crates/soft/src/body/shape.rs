//! The measures of a grid's shape, in which each voxel is one part.

use environment::Measure;
use environment::shape::{self, Piece};
use glam::Vec3A;

use crate::grid::Side;
use crate::object::extent;
use crate::{Grid, Material};

/// The measures of a soft robot's shape.
pub const SHAPE_MEASURES: [Measure; 7] = [
    Measure::new("voxels", "How many voxels the robot has.").steady(),
    Measure::new("joints", "How many of the robot's voxels are actuators.").steady(),
    shape::MEASURES[1],
    shape::MEASURES[2],
    shape::MEASURES[3],
    Measure::new("proportion", "The shorter side of the box around the body, over the longer.").steady(),
    Measure::new(
        "symmetry",
        "The share of voxels whose mirror image in the box around the body is of the same material, across or upright, whichever is more.",
    )
    .steady(),
];

/// The value of each of the [`SHAPE_MEASURES`] for a robot.
pub(super) fn measure(grid: &Grid) -> [f64; SHAPE_MEASURES.len()] {
    let piece = |(cell, material): (usize, Material)| {
        let [column, row] = grid.place(cell);
        let corner = Vec3A::new(column as f32, row as f32, 0.0);
        Piece {
            bounds: [corner, corner + 1.0],
            volume: 1.0,
            kind: "voxel",
            neighbours: Side::ALL.into_iter().filter_map(|side| grid.joined(cell, side)).count(),
            can_branch: true,
            is_jointed: material.is_actuator(),
        }
    };
    let mut pieces = Vec::from_iter(grid.voxels().map(piece));
    // The first part is a core, which never counts as the end of a limb.
    pieces.sort_by_key(|it| std::cmp::Reverse(it.neighbours));
    let [joints, limbs, branching, coverage, proportion, _] = shape::measure(&pieces);
    [pieces.len() as f64, joints, limbs, branching, coverage, proportion, symmetry(grid)]
}

fn symmetry(grid: &Grid) -> f64 {
    let places = Vec::from_iter(grid.voxels().map(|(cell, _)| grid.place(cell)));
    let extent = extent(places.iter().copied()).expect("a robot has voxels");
    let material = |[column, row]: [usize; 2]| grid.cells()[row * grid.width() + column];
    let mirrored = |axis: usize| {
        let is_mirrored = |&&place: &&[usize; 2]| {
            let mut image = place;
            image[axis] = extent[axis][0] + extent[axis][1] - place[axis];
            material(image) == material(place)
        };
        places.iter().filter(is_mirrored).count()
    };
    mirrored(0).max(mirrored(1)) as f64 / places.len() as f64
}
