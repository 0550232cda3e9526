//! The inputs that the stages of a step share.

use glam::Affine3A;

use crate::kinematics::Frames;
use crate::model::{LinkId, Model};
use crate::spatial::Spatial;
use crate::state::State;

/// What every stage before integration reads, and none changes.
#[derive(Clone, Copy)]
pub(crate) struct StepContext<'a> {
    pub model: &'a Model,
    pub state: &'a State,
    /// The kinematics of each tree.
    pub frames: &'a [Frames],
}

impl StepContext<'_> {
    /// A link's frame, relative to its tree's centre of mass.
    pub(crate) fn link_frame(&self, link: LinkId) -> Affine3A {
        self.frames[link.tree].packs[link.pack()].lane(link.index)
    }

    /// A link's spatial velocity, about its tree's centre of mass.
    pub(crate) fn link_velocity(&self, link: LinkId) -> Spatial {
        let frames = &self.frames[link.tree];
        frames.velocities[link.pack()].lane(link.index) + Spatial::from_linear(frames.motion.com_velocity)
    }
}
