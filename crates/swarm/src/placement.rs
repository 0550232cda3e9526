//! Finds room for rovers.

use std::f32::consts::PI;

use base::Stream;
use glam::DVec2;

use crate::{Cell, Pose, SwarmState};

/// How many random cells are tried for each rover before all free cells are listed, which is costly on a large map.
const TRIES: usize = 8;

impl SwarmState {
    /// Random poses in different free cells, for each group's count, or as many as fit. A group with a layer starts where
    /// that layer has anything. Groups that may start anywhere choose last.
    pub fn free_poses(&self, starts: &[(usize, Option<usize>)], stream: &mut Stream) -> Vec<Vec<Pose>> {
        let (grid, mut poses) = (self.grid(), vec![Vec::new(); starts.len()]);
        let mut is_chosen = vec![false; grid.area()];
        let mut order: Vec<usize> = (0..starts.len()).filter(|&group| starts[group].0 > 0).collect();
        order.sort_by_key(|&group| starts[group].1.is_none());
        for group in order {
            let ((count, layer), poses) = (starts[group], &mut poses[group]);
            let is_open = |index: usize| {
                layer.is_none_or(|it| self.layers()[it].value(index) != 0.0) && self.is_free(grid.cell(index))
            };
            let list = || (0..grid.area()).filter(|&it| is_open(it)).collect();
            let (mut tries, mut listed) = (0..TRIES * count, None::<Vec<usize>>);
            while poses.len() < count {
                let index = match tries.next() {
                    Some(_) => stream.below(grid.area()),
                    None => match listed.get_or_insert_with(list) {
                        free if free.is_empty() => break,
                        free => free.swap_remove(stream.below(free.len())),
                    },
                };
                if is_open(index) && !std::mem::replace(&mut is_chosen[index], true) {
                    poses.push(Pose::somewhere_in(grid.cell(index), stream));
                }
            }
        }
        poses
    }
}

impl Pose {
    /// A random pose in a cell.
    pub(crate) fn somewhere_in(cell: Cell, stream: &mut Stream) -> Self {
        let position = DVec2::from(cell.map(|it| f64::from(it) + f64::from(stream.unit())));
        Self::new(position, stream.between(-PI, PI))
    }
}
