//! The compiled scene that a step works on, like MuJoCo's `mjModel`. Only its time step ever changes.
//!
//! Links and colliders come in packs of eight, one to a SIMD lane. Link `i` of a tree is in lane `i % 8` of
//! pack `i / 8`. A spare lane has no mass and no joint, so it adds nothing to any sum.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3A};

use crate::base_joints::BaseJoints;
use crate::bvh::Bvh;
use crate::collision::CollisionFilter;
use crate::drag::DragFaces;
use crate::external::ForcedBody;
use crate::lanes::{Block, Blocks, LANES, LaneSet, clamp};
use crate::shape::MinkowskiSum;
use crate::wide::{WideMat3, WideQuat, WideSymmetric, WideVec3};
use crate::{
    ColliderId, ContactMaterial, Fluid, Heightfield, Joint, JointId, Linkage, Medium, Motor, Plane, Pose,
    Shape,
};

/// The degrees of freedom of a free tree's floating base, which are numbered first in the tree.
pub(crate) const BASE_DOFS: usize = 6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub timestep: f32,
    pub gravity: Vec3A,
    pub planes: Vec<Plane>,
    pub heightfield: Option<Arc<Heightfield>>,
    pub fluid: Option<Fluid>,
    pub medium: Option<Medium>,
    pub forced_bodies: Vec<ForcedBody>,
    pub trees: Vec<Tree>,
    pub linkage: MountedLinkage,
    /// The layout of every link's response. The first block stands for the world, which does not respond.
    pub responses: Vec<ResponseBlock>,
    /// The motors, in the scene's order.
    pub motors: Vec<MountedMotor>,
    /// The indices of the motors whose commands pass through a filter.
    pub filtered_motors: Vec<usize>,
    /// The colliders, in the order of their packs.
    pub colliders: Vec<MountedCollider>,
    /// The packs of each tree in turn, and then the packs of scenery.
    pub collider_packs: Vec<ColliderPack>,
    /// The drag geometry of each pack of colliders. Empty if there is no fluid.
    pub faces: Vec<DragFaces>,
    pub scenery: Bvh,
    pub filter: CollisionFilter,
    pub bodies: Vec<BodyMount>,
}

/// The scene's equalities and tendons.
#[derive(Clone, Debug, Default)]
pub(crate) struct MountedLinkage {
    pub ties: Linkage,
    /// The pairs of trees that are tied together, and so are always in one island.
    pub tree_pairs: Vec<[usize; 2]>,
}

/// The indices of the equalities, the tendons, and the motors on tendons and sites that belong to one tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct TreeLinkage {
    pub equalities: Vec<usize>,
    pub tendons: Vec<usize>,
    pub motors: Vec<usize>,
}

/// A kinematic tree: a creature or a loose object. A free tree has a floating base, to which its first link
/// is welded. The base of any other tree is the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// The links in depth-first order, so that a link's ancestors have lower-numbered degrees of freedom.
    pub links: Vec<Link>,
    pub packs: Vec<LinkPack>,
    /// The indices of the position and velocity motors, which the solver treats as constraints.
    pub servos: Vec<usize>,
    pub linkage: TreeLinkage,
    pub responses: Range<usize>,
    pub collider_packs: Range<usize>,
    /// The number of colliders in `collider_packs`.
    pub collider_count: usize,
    /// The tree's blocks of the solver's vector `u`.
    pub blocks: Range<usize>,
    pub mass: f32,
    pub is_free: bool,
    /// The root's joints along or about which the whole tree can move, if the tree is not free.
    pub base_joints: Option<BaseJoints>,
    /// The initial pose of a floating base.
    pub start: Pose,
}

/// One joint and all the bodies welded to its child side. The link's frame has the joint's anchor as its
/// origin, and the axis of a hinge or slider as X.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    /// The index of the parent link. The first link is its own parent.
    pub parent: usize,
    pub joint: Joint,
    /// The link's rotation in its parent's frame, with the joint at zero.
    pub rest_rotation: Quat,
    /// The joint's degrees of freedom, numbered within the tree. Empty for a free joint, whose six belong to
    /// the base.
    pub dofs: Range<usize>,
    pub responses: Range<usize>,
    pub mass: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LinkId {
    pub tree: usize,
    pub index: usize,
}

/// The constants of up to eight links of one tree, one link to a lane.
#[derive(Clone, Debug, Default)]
pub(crate) struct LinkPack {
    /// With `offset`, the link's frame in its parent's when the joint is at zero.
    pub rest_rotation: WideQuat,
    pub offset: WideVec3,
    pub mass: Block,
    /// The centre of mass, in the link's frame.
    pub com: WideVec3,
    /// The inertia tensor about `com`.
    pub inertia: WideSymmetric,
    /// One in the lanes of hinges, and otherwise zero. `is_slider` and `is_ball` mark their kinds in this way
    /// too.
    pub is_hinge: Block,
    pub is_slider: Block,
    pub is_ball: Block,
    /// One in the lanes of hinges whose angle wraps to ±π, because no limit, spring or servo depends on it.
    pub wraps: Block,
    pub armature: Block,
    pub stiffness: Block,
    /// The position at which the spring of a hinge or slider is slack.
    pub rest: Block,
    /// Per axis: the torque that torque motors lose per unit of rate.
    pub back_emf: WideVec3,
    /// Per axis: the joint's own damping plus `back_emf`.
    pub damping: WideVec3,
    /// Per axis: `armature + dt damping + ½ dt² stiffness`, which makes dampers and springs implicit.
    pub added_inertia: [Block; 3],
    /// With `upper`, the limits of the joints in `limited`.
    pub lower: Block,
    pub upper: Block,
    pub limited: LaneSet,
    pub balls: LaneSet,
    /// The response blocks of all the pack's links.
    pub responses: Range<usize>,
    /// The parents of the pack's links, parents before children. A free tree's first link, which adds nothing
    /// to its base, is left out.
    pub ancestors: Vec<Ancestor>,
    pub has_springs: bool,
}

/// The parent of some link of a pack. The parent may be in the same pack or in an earlier pack.
#[derive(Clone, Debug)]
pub(crate) struct Ancestor {
    /// One in the lanes of the ancestor's children.
    pub children: Block,
    /// One in the lanes of the ancestor's children, and of their descendants within the pack.
    pub descendants: Block,
    pub pack: usize,
    pub lane: usize,
}

/// The layout of eight columns of one link's `W` and `K` (see [`crate::dynamics`]). A link has a block only
/// where the link or an ancestor has a degree of freedom.
#[derive(Clone, Debug, Default)]
pub(crate) struct ResponseBlock {
    pub link: usize,
    /// The block of `u` that these columns multiply.
    pub block: usize,
    /// The index of the parent link's response to the same block of `u`, or else of the world's.
    pub parent: usize,
    /// For each of the link's degrees of freedom: a one in its column, if the column is in this block.
    pub units: [Block; 3],
    /// The index in `u` of the link's first degree of freedom.
    pub first_dof: usize,
    pub is_ball: bool,
}

/// A motor, and the link and axis that it drives. A motor on a tendon or a site has only a tree.
#[derive(Clone, Debug)]
pub(crate) struct MountedMotor {
    pub motor: Motor,
    pub link: LinkId,
    pub axis: usize,
    /// The cached value of [`Motor::back_emf`].
    pub back_emf: f32,
    /// The largest command that has an effect.
    pub max_command: f32,
}

/// A collider, fixed to a link or to the world.
#[derive(Clone, Debug)]
pub(crate) struct MountedCollider {
    pub geometry: Geometry,
    pub mass: f32,
    pub surface: ContactMaterial,
    /// The collider's pose in its link's frame, or in the world for scenery.
    pub placement: Affine3A,
    pub link: Option<LinkId>,
    /// The response blocks of `link`.
    pub responses: Range<usize>,
    pub inverse_mass: f32,
    pub is_free: bool,
    pub body: usize,
    pub id: ColliderId,
    pub pack: usize,
    pub lane: usize,
}

/// A shape, with the derived quantities that collision detection needs.
#[derive(Clone, Debug)]
pub(crate) struct Geometry {
    pub shape: Shape,
    pub sum: MinkowskiSum,
    /// The radius of the bounding sphere.
    pub radius: f32,
    /// The radius of the largest sphere inside a primitive.
    pub inner_radius: f32,
}

/// Up to eight colliders, each in the lane of its link. A link with several colliders appears in as many
/// packs.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColliderPack {
    /// The index of the [`LinkPack`] that holds the colliders' links. Unused for scenery.
    pub link_pack: usize,
    pub colliders: [u32; LANES],
    pub filled: LaneSet,
    pub primitives: LaneSet,
    pub boxes: LaneSet,
    pub cylinders: LaneSet,
    /// With `centre`, the collider's pose in its link's frame.
    pub axes: WideMat3,
    pub centre: WideVec3,
    /// With `disc` and `ball`, the shape as a [`MinkowskiSum`].
    pub half_sides: WideVec3,
    pub disc: Block,
    pub ball: Block,
    pub radius: Block,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoundingSphere {
    pub centre: Vec3A,
    pub radius: f32,
}

/// The place of one of the scene's bodies in the model.
#[derive(Clone, Debug, Default)]
pub(crate) struct BodyMount {
    pub link: Option<LinkId>,
    /// The body's pose in its link's frame.
    pub pose: Pose,
    /// `pose` as an affine transform.
    pub placement: Affine3A,
    /// The centre of mass, in the body's frame.
    pub com: Vec3A,
    /// The links of the body's joints, one per joint, numbered within the tree.
    pub joints: Range<usize>,
    /// The body's own tree or, if the body is fixed to the world, the trees that stand on it.
    pub trees: Range<usize>,
    /// The body's highest ancestor.
    pub root: usize,
}

impl Geometry {
    pub(crate) fn new(shape: Shape) -> Self {
        let (radius, inner_radius) = (shape.bounding_radius(), shape.half_extents().min_element());
        Self { sum: shape.minkowski_sum(), shape, radius, inner_radius }
    }
}

impl BoundingSphere {
    #[inline(always)]
    pub(crate) fn intersects(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.centre.distance_squared(other.centre) <= reach * reach
    }

    /// Whether a ray along the unit vector `direction` enters the sphere within `max_distance`.
    #[inline(always)]
    pub(crate) fn intersects_ray(&self, origin: Vec3A, direction: Vec3A, max_distance: f32) -> bool {
        let to_centre = self.centre - origin;
        let nearest = direction * clamp(to_centre.dot(direction), [0.0, max_distance]);
        to_centre.distance_squared(nearest) <= self.radius * self.radius
    }
}

impl ColliderPack {
    pub(crate) fn members(&self) -> impl Iterator<Item = usize> {
        self.filled.map(|lane| self.colliders[lane] as usize)
    }
}

impl LinkPack {
    /// Gives `lane` the link that `from` has in `from_lane`. The link's ancestors and responses are left out.
    pub(crate) fn copy_link(&mut self, lane: usize, from: &Self, from_lane: usize) {
        macro_rules! copy {
            ($($field:ident),+) => { $(self.$field.copy_lane(lane, &from.$field, from_lane);)+ };
        }
        copy!(rest_rotation, offset, mass, com, inertia, is_hinge, is_slider, is_ball, wraps);
        copy!(armature, stiffness, rest, back_emf, damping, lower, upper);
        for (own, other) in self.added_inertia.iter_mut().zip(&from.added_inertia) {
            own.copy_lane(lane, other, from_lane);
        }
        for (own, other) in [(&mut self.limited, from.limited), (&mut self.balls, from.balls)] {
            if other.contains(from_lane) {
                own.insert(lane);
            }
        }
        self.has_springs |= from.stiffness.lane(from_lane) > 0.0;
    }

    #[inline(always)]
    pub(crate) fn has_balls(&self) -> bool {
        !self.balls.is_empty()
    }
}

impl Model {
    #[inline(always)]
    pub(crate) fn has_external_forces(&self) -> bool {
        self.fluid.is_some() || !self.forced_bodies.is_empty()
    }

    /// Whether the scene has any equality, any tendon or any motor on a site.
    pub(crate) fn has_linkage(&self) -> bool {
        let any = |it: &TreeLinkage| it.equalities.len() + it.tendons.len() + it.motors.len() > 0;
        self.trees.iter().any(|tree| any(&tree.linkage))
    }

    pub(crate) fn set_timestep(&mut self, dt: f32) {
        self.timestep = dt;
        for pack in self.trees.iter_mut().flat_map(|tree| &mut tree.packs) {
            for (axis, added_inertia) in pack.added_inertia.iter_mut().enumerate() {
                let (armature, damping, stiffness) =
                    (pack.armature.0, pack.damping.component(axis).0, pack.stiffness.0);
                added_inertia.0 = std::array::from_fn(|lane| {
                    armature[lane] + dt * (damping[lane] + 0.5 * dt * stiffness[lane])
                });
            }
        }
    }

    #[inline]
    pub(crate) fn link_of(&self, joint: JointId) -> LinkId {
        let mount = &self.bodies[joint.body];
        let index = mount.joints.clone().nth(joint.index).expect("the body has such a joint");
        LinkId { index, ..mount.link.expect("scenery has no joint") }
    }

    #[inline(always)]
    pub(crate) fn link(&self, id: LinkId) -> &Link {
        &self.trees[id.tree].links[id.index]
    }

    pub(crate) fn scenery_packs(&self) -> &[ColliderPack] {
        &self.collider_packs[self.collider_packs.len() - self.scenery.packs..]
    }

    /// The collider packs of a proxy, which is the broad phase's unit: a whole tree, or one pack of scenery.
    /// The trees are numbered first.
    #[inline(always)]
    pub(crate) fn packs_of(&self, proxy: usize) -> Range<usize> {
        if let Some(tree) = self.trees.get(proxy) {
            return tree.collider_packs.clone();
        }
        let pack = self.collider_packs.len() - self.scenery.packs + (proxy - self.trees.len());
        pack..pack + 1
    }
}

impl LinkId {
    #[inline(always)]
    pub(crate) fn pack(self) -> usize {
        self.index / LANES
    }
}
