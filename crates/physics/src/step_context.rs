//! The inputs that the stages of a step share.

use crate::kinematics::Frames;
use crate::model::Model;
use crate::state::State;

/// What every stage before integration reads, and none changes.
#[derive(Clone, Copy)]
pub(crate) struct StepContext<'a> {
    pub model: &'a Model,
    pub state: &'a State,
    /// The kinematics of each tree.
    pub frames: &'a [Frames],
}
