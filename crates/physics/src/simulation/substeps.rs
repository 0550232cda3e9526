//! Splits the steps of a motion that the integrator cannot follow, such as a chain that cracks like a whip.
//!
//! Steps stay split until the caller changes the state. Switching back and forth would pump energy into or
//! out of springs.

use std::sync::Arc;

use super::Simulation;

/// The most pieces into which the scene's own substep is split.
const MAX_SPLIT: u32 = 16;

impl Simulation {
    /// Halves the substep, if it has proved too long for any tree.
    #[inline]
    pub(crate) fn refine_if_needed(&mut self) {
        if self.state.trees.iter().any(|tree| tree.needs_substeps)
            && self.substeps < MAX_SPLIT * self.min_substeps
        {
            self.set_substeps(2 * self.substeps);
        }
    }

    #[cold]
    pub(super) fn set_substeps(&mut self, substeps: u32) {
        if substeps != self.substeps {
            let ratio = self.substeps as f32 / substeps as f32;
            let model = Arc::make_mut(&mut self.model);
            model.set_timestep(model.timestep * ratio);
            self.state.trees.iter_mut().for_each(|tree| tree.rescale_history(ratio));
            self.substeps = substeps;
        }
    }
}
