//! Collision detection: finds where colliders touch, or may touch before the step is over (speculative
//! contacts).
//!
//! The [`broad_phase`] finds the trees and scenery that are near each other, and the [`narrow_phase`] finds
//! the contact manifolds between their colliders. Planes and the heightfield are tested against every tree
//! directly.

mod broad_phase;
mod clipping;
mod colliders;
mod contact;
mod convex;
mod filter;
mod gjk;
mod heightfield;
mod narrow_phase;
mod overlap_volume;
mod plane;
mod posed_shape;
pub(crate) mod ray;
mod separation;

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use fearless_simd_macros::simd;
use glam::Vec3A;

use self::broad_phase::BroadPhase;
pub(crate) use self::colliders::ColliderFrames;
use self::colliders::WorldColliders;
pub(crate) use self::contact::Contact;
use self::contact::{ContactCache, ContactPair};
pub(crate) use self::filter::CollisionFilter;
use self::narrow_phase::NarrowPhase;
pub use self::overlap_volume::overlap_fraction;
use self::plane::{PlaneContacts, near_points, within_reach};
pub(crate) use self::posed_shape::PosedShape;
use crate::lanes::max;
use crate::model::{ColliderPack, Geometry, Model};
use crate::rotation::to_affine;
use crate::step_context::StepContext;
use crate::wide::WideVec3;
use crate::{Heightfield, Pose, Shape};

/// The closing speed, in m/s, that a step's forces and impacts may add to what two colliders already have. It
/// sets the margin of speculative contacts.
const SPECULATIVE_SPEED: f32 = 1.0;

/// One point of a contact manifold.
#[derive(Clone, Copy, Debug)]
struct ManifoldPoint {
    position: Vec3A,
    /// The unit normal, which points out of the first surface.
    normal: Vec3A,
    /// The separation along the normal, in metres. It is negative where the surfaces overlap.
    gap: f32,
    /// The feature id, which identifies the point among its pair's from step to step, for warm starting.
    feature: u32,
}

impl ManifoldPoint {
    /// Whether the gap could close within a step of `dt` seconds, at the relative `velocity`.
    #[inline(always)]
    fn is_near(&self, velocity: Vec3A, dt: f32) -> bool {
        self.gap < dt * (SPECULATIVE_SPEED - velocity.dot(self.normal))
    }
}

/// The corners of the area where two colliders touch, and their closest point.
type Manifold = ArrayVec<ManifoldPoint, 17>;

/// The contacts of a step, and what collision detection keeps between steps.
#[derive(Clone, Debug)]
pub(crate) struct Collisions {
    pub contacts: Vec<Contact>,
    previous: Vec<Contact>,
    /// Per tree: the range of its contacts with the ground, itself, later trees and the scenery.
    pub tree_contacts: Vec<Range<usize>>,
    /// The pairs of trees that have contacts with each other, or are tied together.
    pub tree_pairs: Vec<[usize; 2]>,
    pub colliders: WorldColliders,
    broad_phase: BroadPhase,
    narrow_phase: NarrowPhase,
    /// Scratch space for [`PlaneContacts`].
    offsets: [WideVec3; 8],
}

impl Collisions {
    pub(crate) fn new(model: &Model) -> Self {
        let capacity = 4 * model.trees.iter().map(|tree| tree.collider_count).sum::<usize>();
        Self {
            contacts: Vec::with_capacity(capacity),
            previous: Vec::with_capacity(capacity),
            tree_contacts: vec![0..0; model.trees.len()],
            tree_pairs: Vec::new(),
            colliders: WorldColliders::new(model),
            broad_phase: BroadPhase::new(model.trees.len()),
            narrow_phase: NarrowPhase::new(model),
            offsets: Default::default(),
        }
    }

    /// Discards the cached gaps between pairs. Call this when colliders have moved other than by a step.
    pub(crate) fn invalidate_clearances(&mut self) {
        self.narrow_phase.advance_clock();
    }

    /// Whether all scenery is known to be further than `reach` from a point near a tree.
    #[inline]
    pub(crate) fn is_clear_of_scenery(&self, tree: usize, point: Vec3A, reach: f32) -> bool {
        self.broad_phase.is_clear(tree, point, reach)
    }

    /// The deepest overlap among the contacts, in metres.
    #[inline]
    pub(crate) fn max_penetration(&self) -> f32 {
        self.contacts.iter().fold(0.0, |deepest, contact| max(-contact.gap, deepest))
    }
}

/// Replaces the contacts with those of the present pose, each with its last impulse for warm starting.
#[simd]
pub(crate) fn find_contacts<S: Simd>(simd: S, step: StepContext, collisions: &mut Collisions) {
    let Collisions {
        contacts,
        previous,
        tree_contacts,
        tree_pairs,
        colliders,
        broad_phase,
        narrow_phase,
        offsets,
    } = collisions;
    let model = step.model;
    colliders.update(simd, step);
    std::mem::swap(contacts, previous);
    tree_pairs.clear();
    tree_pairs.extend_from_slice(&model.linkage.tree_pairs);
    narrow_phase.advance_clock();
    let mut near = broad_phase.find(model, &colliders.bounds).iter().peekable();
    let mut cache = ContactCache::new(contacts, previous);
    for (index, (tree, own)) in model.trees.iter().zip(tree_contacts).enumerate() {
        let first = cache.len();
        let hills = model.heightfield.as_deref().filter(|it| !it.is_level_under(&colliders.bounds[index]));
        for at in tree.collider_packs.clone() {
            let pack = (&model.collider_packs[at], &colliders.frames[at]);
            collide_ground(simd, (model, hills), pack, offsets, &mut cache);
        }
        // A row number is reserved for each of the tree's colliders against every pack, near or not, so that
        // the cache's keys are the same in every step.
        let first_row = cache.row;
        while let Some(&[_, proxy]) = near.next_if(|pair| pair[0] == index) {
            let before = cache.len();
            cache.row = first_row + tree.collider_count * model.packs_of(proxy).start;
            narrow_phase.collide(simd, model, [index, proxy], colliders, &mut cache);
            if cache.len() > before && (index + 1..model.trees.len()).contains(&proxy) {
                tree_pairs.push([index, proxy]);
            }
        }
        cache.row = first_row + tree.collider_count * model.collider_packs.len();
        *own = first..cache.len();
    }
}

/// Adds a pack's contacts with the planes, and with any `hills` that are near, to `cache`.
#[inline(always)]
fn collide_ground<S: Simd>(
    simd: S,
    (model, hills): (&Model, Option<&Heightfield>),
    (pack, frames): (&ColliderPack, &ColliderFrames),
    offsets: &mut [WideVec3; 8],
    cache: &mut ContactCache,
) {
    let dt = model.timestep;
    let velocity = |lane: usize, point: &ManifoldPoint| {
        frames.motion.lane(lane).velocity_at(point.position - frames.centre.lane(lane))
    };
    for (index, plane) in model.planes.iter().enumerate() {
        let near = within_reach(simd, plane, pack, frames, dt);
        if near.is_empty() {
            cache.row += 2;
            continue;
        }
        let pair = |lane: usize| {
            let second = pack.colliders[lane];
            let surfaces =
                model.filter.plane_surfaces((index, &plane.surface), &model.colliders[second as usize])?;
            Some(ContactPair { lane, first: None, second, surfaces })
        };
        for (lane, point) in &mut PlaneContacts::find(simd, plane, pack, pack.primitives, frames, dt, offsets)
        {
            if let Some(pair) = pair(lane) {
                // The feature ids of primitives already include the lane.
                cache.add(ContactPair { lane: 0, ..pair }, point, velocity(lane, &point));
            }
        }
        cache.row += 1;
        for pair in near.difference(pack.primitives).filter_map(pair) {
            let mut add = |point| cache.add(pair, point, velocity(pair.lane, &point));
            near_points(simd, plane, frames, &model.colliders[pair.second as usize], dt, &mut add);
        }
        cache.row += 1;
    }
    if let Some(field) = hills {
        let (near, extents) = heightfield::within_reach(simd, field, pack, frames, dt);
        for lane in near {
            let (second, collider) = (pack.colliders[lane], &model.colliders[pack.colliders[lane] as usize]);
            if field.surface.can_collide(&collider.surface) {
                let pair =
                    ContactPair { lane, first: None, second, surfaces: [&field.surface, &collider.surface] };
                let reach = (extents.lane(lane), dt);
                heightfield::collide(simd, field, (pack, frames, collider), reach, offsets, &mut |point| {
                    if point.is_near(velocity(lane, &point), dt) {
                        cache.add(pair, point, velocity(lane, &point));
                    }
                });
            }
        }
    }
    cache.row += 1;
}

/// The penetration depth of two shapes, in metres. It is zero if they are apart.
pub fn overlap(a: (Shape, Pose), b: (Shape, Pose)) -> f32 {
    let geometries = [Geometry::new(a.0), Geometry::new(b.0)];
    let (a, b) =
        (PosedShape::new(&geometries[0], to_affine(a.1)), PosedShape::new(&geometries[1], to_affine(b.1)));
    let mut manifold = Manifold::new();
    if a.centre.distance(b.centre) < a.geometry.radius + b.geometry.radius {
        let mut axis = (b.centre - a.centre).normalize_or(Vec3A::Z);
        let simplex = &mut gjk::Simplex::default();
        if geometries.iter().all(|it| it.shape.is_primitive()) {
            convex::collide_primitives(&a, &b, 0.0, &mut axis, simplex, &mut manifold);
        } else {
            convex::collide_any(&a, &b, 0.0, &mut axis, simplex, &mut manifold);
        }
    }
    let depth = manifold.iter().fold(0.0, |deepest: f32, point| deepest.max(-point.gap));
    // Beside a long face, a slight error in the normal of GJK looks like depth. The shapes' own axes bound it exactly.
    let axes = [a.axes, b.axes].into_iter().flat_map(|it| [it.x_axis, it.y_axis, it.z_axis]);
    axes.map(|axis| -a.gap_along(axis, &b).max(a.gap_along(-axis, &b))).fold(depth, f32::min).max(0.0)
}
