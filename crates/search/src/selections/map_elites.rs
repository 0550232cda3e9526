//! MAP-Elites (Mouret and Clune 2015).

use std::collections::BTreeMap;

use base::{Invalid, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::first_of;
use crate::{Chart, Member, Selection};

/// The archive is stored after every generation.
const MOST_CELLS: usize = 10_000;

/// MAP-Elites. It keeps the best robot in each cell of a grid of behaviours, and draws parents evenly from those. The report
/// draws the grid.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct MapElites {
    /// The sides of the grid.
    #[schemars(length(min = 1, max = 4))]
    axes: Vec<Axis>,
}

/// One side of a grid.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Axis {
    /// A formula over the world's measures.
    pub measure: String,
    /// Its least and greatest value. A robot beyond either goes in the last cell on that side.
    #[schemars(inner(range(min = -1e12, max = 1e12)))]
    pub range: [f64; 2],
    /// How many equal stretches that is cut into.
    #[serde(default = "usual_cells")]
    #[schemars(range(min = 1, max = 1000))]
    pub cells: usize,
}

fn usual_cells() -> usize {
    10
}

impl Axis {
    /// The cell that a value is in, from zero.
    pub fn cell(&self, value: f64) -> usize {
        let [low, high] = self.range;
        (((value - low) / (high - low) * self.cells as f64) as usize).min(self.cells - 1)
    }
}

impl Default for MapElites {
    fn default() -> Self {
        let axis = |measure: &str| Axis { measure: measure.into(), range: [0.0, 1.0], cells: usual_cells() };
        Self { axes: vec![axis("effort"), axis("contact")] }
    }
}

/// The best of each cell, in order of cell. The later wins a tie, which lets neutral changes spread.
pub(crate) fn archive(axes: &[Axis], members: Vec<Member>) -> Vec<Member> {
    let mut cells = BTreeMap::<Vec<usize>, Member>::new();
    for member in members.into_iter().filter(|member| !member.criteria.is_empty()) {
        let cell: Vec<usize> =
            axes.iter().zip(&member.criteria).map(|(axis, &value)| axis.cell(value)).collect();
        if cells.get(&cell).is_none_or(|holder| member.score >= holder.score) {
            cells.insert(cell, member);
        }
    }
    cells.into_values().collect()
}

impl Selection for MapElites {
    fn check_keys(&self) -> Result<(), Invalid> {
        if let Some(index) = self.axes.iter().position(|axis| axis.range[0] >= axis.range[1]) {
            return Err(Invalid::at("range", "range is [least, greatest], with the lesser first")
                .within(index)
                .within("axes"));
        }
        match self.axes.iter().map(|axis| axis.cells).product() {
            0..=MOST_CELLS => Ok(()),
            cells => {
                Err(Invalid::at("axes", format!("that makes {cells} cells, and the limit is {MOST_CELLS}")))
            }
        }
    }

    fn criteria(&self) -> Vec<String> {
        self.axes.iter().map(|axis| axis.measure.clone()).collect()
    }

    fn keeps_old_scores(&self) -> bool {
        true
    }

    fn survivors(&self, old: Vec<Member>, new: Vec<Member>, _: usize) -> Vec<Member> {
        archive(&self.axes, old.into_iter().chain(new).collect())
    }

    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
        first_of(1, members, count, stream)
    }

    fn chart(&self) -> Option<Chart> {
        Some(Chart::Archive(self.axes.clone()))
    }
}
