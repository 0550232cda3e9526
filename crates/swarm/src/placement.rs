//! Finds room for rovers.

use std::f32::consts::PI;

use base::Stream;
use glam::DVec2;

use crate::{Cell, Field, GROUND, Pose};

/// Fewer cells are free than were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoRoom {
    /// How many are.
    pub free: usize,
}

impl Field {
    /// Random poses in so many different free cells: among those in which a layer has anything, or else anywhere.
    pub fn vacancies(
        &self,
        count: usize,
        layer: Option<usize>,
        stream: &mut Stream,
    ) -> Result<Vec<Pose>, NoRoom> {
        let grid = self.grid();
        let taken = self.rovers.len() + self.layers()[GROUND].filled().count() + count;
        let cells = match layer {
            Some(layer) => self.drawn_from(self.layers()[layer].filled(), count, stream)?,
            None if 2 * taken > grid.area() => self.drawn_from(0..grid.area(), count, stream)?,
            None => {
                // At least every other try succeeds, and a list of a large map's cells would take much memory.
                let mut chosen = vec![false; grid.area()];
                let tries = std::iter::repeat_with(|| grid.cell(stream.below(grid.area())));
                tries
                    .filter(|&cell| {
                        self.is_free(cell) && !std::mem::replace(&mut chosen[grid.place(cell)], true)
                    })
                    .take(count)
                    .collect()
            }
        };
        Ok(cells.into_iter().map(|cell| Pose::somewhere_in(cell, stream)).collect())
    }

    fn drawn_from(
        &self,
        places: impl Iterator<Item = usize>,
        count: usize,
        stream: &mut Stream,
    ) -> Result<Vec<Cell>, NoRoom> {
        let mut free: Vec<Cell> =
            places.map(|it| self.grid().cell(it)).filter(|&it| self.is_free(it)).collect();
        if free.len() < count {
            return Err(NoRoom { free: free.len() });
        }
        Ok((0..count).map(|_| free.swap_remove(stream.below(free.len()))).collect())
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
