//! Finds room for rovers.

use std::f32::consts::PI;

use base::Stream;
use glam::DVec2;

use crate::{Cell, Field, Pose};

/// Random cells are tried so many times for each rover, before all the free ones are listed. A list of a large map's would
/// take much time and memory.
const TRIES: usize = 8;

impl Field {
    /// Random poses in different free cells, for each of some parties: so many, or as many as fit, in cells where a layer
    /// has anything, or else anywhere. Those that may be anywhere choose last.
    pub fn vacancies(&self, parties: &[(usize, Option<usize>)], stream: &mut Stream) -> Vec<Vec<Pose>> {
        let (grid, mut poses) = (self.grid(), vec![Vec::new(); parties.len()]);
        let mut is_chosen = vec![false; grid.area()];
        let mut order: Vec<usize> = (0..parties.len()).filter(|&party| parties[party].0 > 0).collect();
        order.sort_by_key(|&party| parties[party].1.is_none());
        for party in order {
            let ((count, layer), poses) = (parties[party], &mut poses[party]);
            let is_open = |place: usize| {
                layer.is_none_or(|it| self.layers()[it].value(place) != 0.0) && self.is_free(grid.cell(place))
            };
            let (mut tries, mut listed) = (0..TRIES * count, None::<Vec<usize>>);
            while poses.len() < count {
                let place = match tries.next() {
                    Some(_) => stream.below(grid.area()),
                    None => match listed
                        .get_or_insert_with(|| (0..grid.area()).filter(|&it| is_open(it)).collect())
                    {
                        free if free.is_empty() => break,
                        free => free.swap_remove(stream.below(free.len())),
                    },
                };
                if is_open(place) && !std::mem::replace(&mut is_chosen[place], true) {
                    poses.push(Pose::somewhere_in(grid.cell(place), stream));
                }
            }
        }
        poses
    }
}

impl Pose {
    /// A random one in a cell.
    pub fn somewhere_in(cell: Cell, stream: &mut Stream) -> Self {
        Self::new(
            DVec2::from(cell.map(|it| f64::from(it) + f64::from(stream.unit()))),
            stream.between(-PI, PI),
        )
    }
}
