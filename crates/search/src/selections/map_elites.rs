//! MAP-Elites (Mouret and Clune 2015).

use base::{Invalid, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::archive::{Axis, default_cells};
use super::{archive, earliest_of};
use crate::{EliteSet, Member, Selection};

/// Bounds the archive, which is stored after every generation.
const MOST_CELLS: usize = 10_000;

/// MAP-Elites. It keeps the best robot in each cell of a grid of behaviours, and draws parents evenly from those robots.
/// The report draws the grid.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct MapElites {
    /// The axes of the grid, one for each behaviour descriptor.
    #[schemars(length(min = 1, max = 4))]
    axes: Vec<Axis>,
}

impl Default for MapElites {
    fn default() -> Self {
        let axis =
            |measure: &str| Axis { measure: measure.into(), range: [0.0, 1.0], cells: default_cells() };
        Self { axes: vec![axis("effort"), axis("contact")] }
    }
}

impl Selection for MapElites {
    fn check_keys(&self) -> Result<(), Invalid> {
        if let Some(index) = self.axes.iter().position(|axis| axis.range[0] >= axis.range[1]) {
            let fault = Invalid::at("range", "range is [least, greatest], with the lesser first");
            return Err(fault.within(index).within("axes"));
        }
        let cells: usize = self.axes.iter().map(|axis| axis.cells).product();
        let message = || format!("that makes {cells} cells, and the limit is {MOST_CELLS}");
        if cells <= MOST_CELLS { Ok(()) } else { Err(Invalid::at("axes", message())) }
    }

    fn criteria(&self) -> Vec<String> {
        self.axes.iter().map(|axis| axis.measure.clone()).collect()
    }

    fn keeps_old_scores(&self) -> bool {
        true
    }

    fn survivors(&self, old: Vec<Member>, new: Vec<Member>, _: usize) -> Vec<Member> {
        archive::survivors(&self.axes, old.into_iter().chain(new).collect())
    }

    fn to_score_again(&self, members: &[Member], elites: usize, size: usize) -> Vec<usize> {
        archive::to_score_again(&self.axes, members, elites, size)
    }

    fn outlasts_phases(&self) -> bool {
        true
    }

    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
        earliest_of(1, members, count, stream)
    }

    fn elite_set(&self) -> Option<EliteSet> {
        Some(EliteSet::Archive(self.axes.clone()))
    }
}
