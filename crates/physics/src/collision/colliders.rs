//! The pose and velocity of every collider in the world.

use fearless_simd::{Simd, prelude::*};

use super::{PosedShape, SPECULATIVE_SPEED};
use crate::lanes::{Block, Lanes, Wide};
use crate::model::{BoundingSphere, ColliderPack, Model, MountedCollider};
use crate::step_context::StepContext;
use crate::wide::{WideMat3, WideSpatial, WideVec3};

#[derive(Clone, Debug)]
pub(crate) struct WorldColliders {
    /// The frames of each pack of colliders.
    pub frames: Vec<ColliderFrames>,
    /// Per tree: a sphere that the tree cannot leave within the step.
    pub(super) bounds: Vec<BoundingSphere>,
}

/// A pack of colliders in the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColliderFrames {
    pub axes: WideMat3,
    pub centre: WideVec3,
    /// The spatial velocity about `centre`.
    pub motion: WideSpatial,
    /// The farthest that any point of the collider moves in a step at its present velocity, in metres.
    pub travel: Block,
}

impl WorldColliders {
    /// Places the scenery, which never moves. The trees' colliders are placed by [`Self::update`].
    pub(super) fn new(model: &Model) -> Self {
        let at_rest =
            |&ColliderPack { axes, centre, .. }: &_| ColliderFrames { axes, centre, ..Default::default() };
        Self {
            frames: model.collider_packs.iter().map(at_rest).collect(),
            bounds: vec![BoundingSphere::default(); model.trees.len()],
        }
    }

    #[inline(always)]
    pub(super) fn update<S: Simd>(&mut self, simd: S, StepContext { model, state, frames }: StepContext) {
        for (((tree, state), frames), bounds) in
            model.trees.iter().zip(&state.trees).zip(frames).zip(&mut self.bounds)
        {
            let mut max_radius = Lanes::splat(simd, 0.0);
            for at in tree.collider_packs.clone() {
                let (pack, posed) = (&model.collider_packs[at], &mut self.frames[at]);
                let (link, velocity) =
                    (&frames.packs[pack.link_pack], frames.velocities[pack.link_pack].load(simd));
                let axes = link.axes.load(simd);
                posed.axes = axes.mul_mat(&pack.axes.load(simd)).store();
                let offset = link.origin.load(simd) + axes.mul_vec(pack.centre.load(simd));
                posed.centre = (offset + WideVec3::splat(simd, state.com)).store();

                let linear = velocity.linear.add_cross(velocity.angular, offset)
                    + WideVec3::splat(simd, frames.motion.com_velocity);
                posed.motion = WideSpatial { linear, ..velocity }.store();
                let radius = pack.radius.load(simd);
                let travel = linear.length().add_mul(velocity.angular.length(), radius) * model.timestep;
                posed.travel = travel.store();
                // In a tree that is fixed to the world, an empty lane lies at the world's origin.
                max_radius =
                    max_radius.max((offset.length() + radius + travel) * pack.filled.fill(simd, 1.0));
            }
            let radius = max_radius.reduce_max() + model.timestep * SPECULATIVE_SPEED;
            *bounds = BoundingSphere { centre: state.com, radius };
        }
    }
}

impl ColliderFrames {
    #[inline(always)]
    pub(super) fn posed<'a>(&self, collider: &'a MountedCollider) -> PosedShape<'a> {
        let MountedCollider { lane, ref geometry, .. } = *collider;
        PosedShape { centre: self.centre.lane(lane), axes: self.axes.lane(lane), geometry }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3A;

    use crate::{Body, Collider, Joint, JointKind, Pose, Scene, Shape, Simulation};

    #[test]
    fn the_bounds_of_a_distant_pendulum_hold_only_the_pendulum() {
        let bob = Collider {
            pose: Pose::translation(0.3, 0.0, 0.0),
            ..Collider::new(Shape::Sphere { radius: 0.1 }, 1.0)
        };
        let pendulum = Body {
            pose: Pose::translation(0.0, 50.0, 1.0),
            joints: vec![Joint::new(JointKind::Hinge(Vec3A::Y))],
            colliders: vec![bob],
            ..Body::default()
        };
        let mut simulation = Simulation::new(&Scene { bodies: vec![pendulum], ..Scene::default() });
        simulation.step().unwrap();
        let radius = simulation.collisions.colliders.bounds[0].radius;
        assert!((0.1..0.11).contains(&radius), "{radius}");
    }
}
