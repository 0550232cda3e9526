//! A scene in the form that the step works on. Only its time step ever changes.
//!
//! Links and solids come in packs of eight, one to a lane. Link `i` of a tree is in lane `i % 8` of pack `i / 8`. A spare
//! lane has no mass and no joint, so it adds nothing to any sum.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3A};

use crate::drag::Faces;
use crate::exemptions::Exemptions;
use crate::guides::Guides;
use crate::lanes::{Block, LANES, LaneSet, confined};
use crate::shape::MinkowskiSum;
use crate::sphere_tree::SphereTree;
use crate::wide::{Matrix, Symmetric, Turn, Vector};
use crate::{Fluid, Heightfield, Joint, JointId, Motor, Plane, Pose, Shape, Surface};

/// The degrees of freedom of a free tree's base. They come first among the tree's.
pub(crate) const BASE_DOFS: usize = 6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub timestep: f32,
    pub gravity: Vec3A,
    pub planes: Vec<Plane>,
    pub heightfield: Option<Arc<Heightfield>>,
    pub fluid: Option<Fluid>,
    pub trees: Vec<Tree>,
    /// The first stands for the world, which does not respond.
    pub responses: Vec<ResponseBlock>,
    /// In the scene's order.
    pub motors: Vec<MountedMotor>,
    /// In the order of their packs.
    pub solids: Vec<Solid>,
    /// Tree by tree, and then the scenery's.
    pub solid_packs: Vec<SolidPack>,
    /// Per pack of solids, if there is a fluid.
    pub faces: Vec<Faces>,
    pub scenery: SphereTree,
    pub exemptions: Exemptions,
    pub bodies: Vec<BodyMount>,
}

/// Links joined to each other and to a base: a creature or a loose object. The base of a free tree can move in every
/// way, and its first link is welded to it. Any other's base is the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// In depth-first order, so a link's ancestors have only lower degrees of freedom.
    pub links: Vec<Link>,
    pub packs: Vec<LinkPack>,
    /// The motors that the solver deals with.
    pub servos: Vec<usize>,
    pub responses: Range<usize>,
    pub solid_packs: Range<usize>,
    /// How many those hold.
    pub solids: usize,
    /// Its part of the solver's vector `u`.
    pub blocks: Range<usize>,
    pub mass: f32,
    pub is_free: bool,
    /// The root's joints, if the whole tree can move along or about them.
    pub guides: Option<Guides>,
    /// Where a free base starts.
    pub start: Pose,
}

/// One joint and all the bodies welded to its far side. Its frame has the joint's anchor as origin, and the axis of a
/// hinge or slider as X.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    /// The first link has none, and names itself.
    pub parent: usize,
    pub joint: Joint,
    /// Its axes in its parent's, with the joint at zero.
    pub rest_turn: Quat,
    /// Among its tree's. A free joint's are the base's, and not the link's.
    pub dofs: Range<usize>,
    pub responses: Range<usize>,
    pub mass: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LinkId {
    pub tree: usize,
    pub index: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LinkPack {
    /// The link's frame in its parent's, with the joint at zero.
    pub rest_turn: Turn,
    pub offset: Vector,
    pub mass: Block,
    /// In the link's frame.
    pub centre: Vector,
    /// About `centre`.
    pub inertia: Symmetric,
    /// One in the lanes of that kind of joint, and otherwise zero.
    pub is_hinge: Block,
    pub is_slider: Block,
    pub is_ball: Block,
    /// Likewise for the hinges for which nothing depends on how many whole turns they have made.
    pub wraps: Block,
    pub armature: Block,
    pub stiffness: Block,
    /// Where the spring of a hinge or slider is slack.
    pub rest: Block,
    /// Per axis: the torque that torque motors lose per unit of speed.
    pub droop: Vector,
    /// That, and the joint's own damping.
    pub damping: Vector,
    /// `armature + dt damping + ½ dt² stiffness`
    pub added_inertia: [Block; 3],
    /// The ranges of the joints that have one.
    pub least: Block,
    pub most: Block,
    pub limited: LaneSet,
    pub balls: LaneSet,
    /// Those of all its links.
    pub responses: Range<usize>,
    /// Parents before children. A free tree's first link, which adds nothing to its base, is left out.
    pub ancestors: Vec<Ancestor>,
    pub has_springs: bool,
}

/// The parent of some link of a pack. It may be in that pack or in an earlier one.
#[derive(Clone, Debug)]
pub(crate) struct Ancestor {
    /// One in the lanes of its children.
    pub children: Block,
    /// One in the lanes of those, and of their descendants within the pack.
    pub heirs: Block,
    pub pack: usize,
    pub lane: usize,
}

/// Eight columns of one link's `W` and `K`. A link has such a block only where it or an ancestor has a degree of freedom.
#[derive(Clone, Debug, Default)]
pub(crate) struct ResponseBlock {
    pub link: usize,
    /// Which block of `u` it meets.
    pub block: usize,
    /// The parent's for the same block, or else the world's.
    pub inherited: usize,
    /// For each of the link's degrees of freedom: a one in its column, if that is in this block.
    pub units: [Block; 3],
    /// Counted through all of `u`.
    pub first_dof: usize,
    pub is_ball: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct MountedMotor {
    pub motor: Motor,
    pub link: LinkId,
    /// That of the motor, worked out once.
    pub droop: f32,
    /// The largest command that has an effect.
    pub largest_command: f32,
}

/// A collider, fixed to a link or to the world.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub form: Form,
    pub mass: f32,
    pub surface: Surface,
    /// In the link's frame.
    pub placement: Affine3A,
    pub link: Option<LinkId>,
    /// That link's.
    pub responses: Range<usize>,
    pub inverse_mass: f32,
    pub is_free: bool,
    pub body: usize,
    pub pack: usize,
    pub lane: usize,
}

/// A shape, and what follows from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub shape: Shape,
    pub sum: MinkowskiSum,
    /// Of the sphere around it.
    pub radius: f32,
    /// Of the largest sphere within it.
    pub least_radius: f32,
}

/// Solids in the lanes of their links. A link with several is in as many packs.
#[derive(Clone, Debug, Default)]
pub(crate) struct SolidPack {
    /// The pack of those links, unless it is scenery.
    pub links: usize,
    pub solids: [u32; LANES],
    pub filled: LaneSet,
    pub boxes: LaneSet,
    /// In the link's frame.
    pub axes: Matrix,
    pub centre: Vector,
    /// As in [`Form`].
    pub half_sides: Vector,
    pub disc: Block,
    pub ball: Block,
    pub radius: Block,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sphere {
    pub centre: Vec3A,
    pub radius: f32,
}

/// Where a body of the scene went.
#[derive(Clone, Debug, Default)]
pub(crate) struct BodyMount {
    pub link: Option<LinkId>,
    /// In the link's frame.
    pub pose: Pose,
    /// The same, as a matrix.
    pub placement: Affine3A,
    /// The centre of mass, in the body's frame.
    pub centre: Vec3A,
    /// In that tree, one link per joint.
    pub joints: Range<usize>,
}

impl Form {
    pub(crate) fn of(shape: Shape) -> Self {
        let (radius, least_radius) = (shape.bounding_radius(), shape.half_extents().min_element());
        Self { shape, sum: shape.as_sum(), radius, least_radius }
    }
}

impl Sphere {
    #[inline(always)]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.centre.distance_squared(other.centre) <= reach * reach
    }

    /// Whether a ray along the unit vector `direction` enters it within `reach`.
    #[inline(always)]
    pub(crate) fn meets_ray(&self, origin: Vec3A, direction: Vec3A, reach: f32) -> bool {
        let to_centre = self.centre - origin;
        let nearest = direction * confined(to_centre.dot(direction), [0.0, reach]);
        to_centre.distance_squared(nearest) <= self.radius * self.radius
    }
}

impl SolidPack {
    pub(crate) fn members(&self) -> impl Iterator<Item = usize> {
        self.filled.map(|lane| self.solids[lane] as usize)
    }
}

impl LinkPack {
    #[inline(always)]
    pub(crate) fn has_balls(&self) -> bool {
        !self.balls.is_empty()
    }
}

impl Model {
    pub(crate) fn set_timestep(&mut self, dt: f32) {
        self.timestep = dt;
        for pack in self.trees.iter_mut().flat_map(|tree| &mut tree.packs) {
            for (axis, added_inertia) in pack.added_inertia.iter_mut().enumerate() {
                let (armature, damping, stiffness) =
                    (pack.armature.0, pack.damping.along(axis).0, pack.stiffness.0);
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

    /// The solids of a partner, which is what a tree may collide with. The trees are numbered first, and then each pack of scenery.
    #[inline(always)]
    pub(crate) fn packs_of(&self, partner: usize) -> Range<usize> {
        if let Some(tree) = self.trees.get(partner) {
            return tree.solid_packs.clone();
        }
        let pack = self.solid_packs.len() - self.scenery.packs + (partner - self.trees.len());
        pack..pack + 1
    }
}

impl LinkId {
    #[inline(always)]
    pub(crate) fn pack(self) -> usize {
        self.index / LANES
    }
}
