//! Where every solid is, and how it moves.

use fearless_simd::{Simd, prelude::*};

use super::{Placed, SURPRISE_SPEED};
use crate::kinematics::Frames;
use crate::lanes::{Block, Lanes, Wide};
use crate::model::{Model, Solid, SolidPack, Sphere};
use crate::state::State;
use crate::wide::{Matrix, Screw, Vector};

#[derive(Clone, Debug)]
pub(crate) struct Solids {
    /// Per pack.
    pub frames: Vec<SolidFrames>,
    /// Per tree: a sphere that it cannot leave within the step.
    pub(super) bounds: Vec<Sphere>,
}

/// A pack of solids in the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct SolidFrames {
    pub axes: Matrix,
    pub centre: Vector,
    /// About `centre`.
    pub motion: Screw,
    /// The farthest that any point moves in a step, at its present velocity.
    pub travel: Block,
}

impl Solids {
    /// With the scenery in its place.
    pub(super) fn new(model: &Model) -> Self {
        let at_rest =
            |pack: &SolidPack| SolidFrames { axes: pack.axes, centre: pack.centre, ..SolidFrames::default() };
        Self {
            frames: model.solid_packs.iter().map(at_rest).collect(),
            bounds: vec![Sphere::default(); model.trees.len()],
        }
    }

    #[inline(always)]
    pub(super) fn place<S: Simd>(&mut self, simd: S, model: &Model, state: &State, frames: &[Frames]) {
        for (((tree, state), frames), bounds) in
            model.trees.iter().zip(&state.trees).zip(frames).zip(&mut self.bounds)
        {
            let mut reach = Lanes::splat(simd, 0.0);
            for at in tree.solid_packs.clone() {
                let (pack, placed) = (&model.solid_packs[at], &mut self.frames[at]);
                let (link, velocity) = (&frames.packs[pack.links], frames.velocities[pack.links].load(simd));
                let axes = link.axes.load(simd);
                placed.axes = axes.times_matrix(&pack.axes.load(simd)).store();
                let offset = link.origin.load(simd) + axes.times(pack.centre.load(simd));
                placed.centre = (offset + Vector::splat(simd, state.centre)).store();

                let linear = velocity.linear.plus_cross(velocity.angular, offset)
                    + Vector::splat(simd, frames.motion.drift);
                placed.motion = Screw { linear, ..velocity }.store();
                let radius = pack.radius.load(simd);
                let travel = linear.length().plus(velocity.angular.length(), radius) * model.timestep;
                placed.travel = travel.store();
                reach = reach.max(offset.length() + radius + travel);
            }
            *bounds =
                Sphere { centre: state.centre, radius: reach.reduce_max() + model.timestep * SURPRISE_SPEED };
        }
    }
}

impl SolidFrames {
    #[inline(always)]
    pub(super) fn placed<'a>(&self, solid: &'a Solid) -> Placed<'a> {
        Placed { centre: self.centre.lane(solid.lane), axes: self.axes.lane(solid.lane), form: &solid.form }
    }
}
