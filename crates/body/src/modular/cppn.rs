//! The encoding in which a CPPN says what goes in each cell.

use std::sync::Arc;

use genome::cppn::{CppnEncoding, CppnSettings, Network};

use super::growth::{Gene, Growth};
use super::plan::{ModuleKind, Plan};

/// The CPPN reads a cell's coordinates and its depth in units of this many cells, so that they are about 1.
const CELLS_PER_UNIT: f32 = 3.0;

/// The CPPN is given each free cell, counted from the core, the cell's depth in the tree, and whether the slot is on a hinge.
/// Without that last input, few networks make bricks and hinges take turns. The greatest of the first three outputs
/// chooses nothing, a brick or a hinge, and the sign of the fourth says whether that is turned.
pub(super) fn encoding(growth: Arc<Growth>, settings: &CppnSettings) -> CppnEncoding<Plan> {
    let decode = move |mut network: Network| {
        growth.accept(growth.grow(|path, cell, holder| {
            let [x, y, z, depth] = (cell.extend(path.len() as f32) / CELLS_PER_UNIT).to_array();
            let on_hinge = if holder == ModuleKind::Hinge { 1.0 } else { -1.0 };
            let &[nothing, brick, hinge, turn] = network.evaluate(&[x, y, z, depth, on_hinge]) else {
                return None;
            };
            (brick.max(hinge) > nothing).then(|| Gene::new(hinge > brick, turn > 0.0))
        }))
    };
    settings.encoding([5, 4], decode, Plan::digest)
}
