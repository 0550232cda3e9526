//! The narrow phase: rules out pairs of colliders by ever more costly tests, and finds the manifolds of the
//! rest.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use super::colliders::WorldColliders;
use super::contact::{ContactCache, ContactPair};
use super::gjk::Simplex;
use super::{Manifold, SPECULATIVE_SPEED, convex};
use crate::lanes::{Block, LANES, LaneSet, Wide};
use crate::model::{ColliderPack, Model};

/// What earlier steps found about each pair of colliders: its gap, separating axis and GJK simplex.
#[derive(Clone, Debug)]
pub(super) struct NarrowPhase {
    /// Per tree: a group for each proxy that the tree has ever come near, sorted by proxy.
    groups: Vec<Vec<PairGroup>>,
    rows: Vec<PairRow>,
    /// A simplex for each pair that has ever come close.
    simplices: Vec<Simplex>,
    tick: u64,
}

/// The pairs of colliders between one tree and one proxy.
#[derive(Clone, Debug)]
struct PairGroup {
    proxy: usize,
    rows: Range<usize>,
    /// The tick at which the group's clearances were last updated.
    last_tick: u64,
}

/// One collider, and the later colliders of one pack that it may collide with.
#[derive(Clone, Debug)]
struct PairRow {
    first: usize,
    /// The pack and the lane of the collider `first`.
    first_slot: (usize, usize),
    pack: usize,
    lanes: LaneSet,
    /// A lower bound on each pair's gap: the gap that was last measured, less all that the two colliders have
    /// travelled since.
    clearances: Block,
    /// The separating axis that was last found for each pair.
    axes: [Vec3A; LANES],
    simplices: [Option<u32>; LANES],
}

impl NarrowPhase {
    pub(super) fn new(model: &Model) -> Self {
        let capacity = model.trees.iter().map(|tree| tree.collider_count).sum();
        Self {
            groups: vec![Vec::new(); model.trees.len()],
            rows: Vec::with_capacity(capacity),
            simplices: Vec::with_capacity(capacity),
            tick: 0,
        }
    }

    /// Advances the clock. Call this whenever the colliders move: clearances that are not updated between two
    /// calls are discarded.
    #[inline(always)]
    pub(super) fn advance_clock(&mut self) {
        self.tick += 1;
    }

    /// Adds the contacts between `tree` and `proxy` to `cache`.
    #[inline(always)]
    pub(super) fn collide<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        [tree, proxy]: [usize; 2],
        colliders: &WorldColliders,
        cache: &mut ContactCache,
    ) {
        let index = self.groups[tree].partition_point(|group| group.proxy < proxy);
        if self.groups[tree].get(index).is_none_or(|group| group.proxy != proxy) {
            self.add_group(model, [tree, proxy], index);
        }
        let group = &mut self.groups[tree][index];
        let rows = &mut self.rows[group.rows.clone()];
        if group.last_tick + 1 < self.tick {
            rows.iter_mut().for_each(|row| row.clearances = Block::ZERO);
        }
        group.last_tick = self.tick;
        for row in rows {
            let travel = colliders.frames[row.first_slot.0].travel.broadcast(simd, row.first_slot.1)
                + colliders.frames[row.pack].travel.load(simd);
            let clearances = row.clearances.load(simd) - travel;
            row.clearances = clearances.store();
            let may_touch = clearances.simd_le(travel + model.timestep * SPECULATIVE_SPEED);
            for lane in LaneSet::from_mask(may_touch).intersection(row.lanes) {
                row.collide(model, lane, colliders, &mut self.simplices, cache);
            }
            cache.row += 1;
        }
    }

    /// Lists the pairs between `tree` and `proxy`. This waits until they first come near, which most pairs in
    /// a large scene never do.
    #[cold]
    fn add_group(&mut self, model: &Model, [tree, proxy]: [usize; 2], index: usize) {
        let start = self.rows.len();
        for first in model.collider_packs[model.packs_of(tree)].iter().flat_map(ColliderPack::members) {
            self.rows.extend(model.packs_of(proxy).filter_map(|pack| PairRow::between(model, first, pack)));
        }
        self.groups[tree].insert(index, PairGroup { proxy, rows: start..self.rows.len(), last_tick: 0 });
    }
}

impl PairRow {
    /// The row of the collider `first` against `pack`, or `None` if filtering leaves no pair.
    fn between(model: &Model, first: usize, pack: usize) -> Option<Self> {
        let (collider, mut lanes) = (&model.colliders[first], LaneSet::default());
        let later = model.collider_packs[pack].members().filter(|&it| it > first);
        for other in later.map(|it| &model.colliders[it]) {
            if model.filter.surfaces(collider, other).is_some() {
                lanes.insert(other.lane);
            }
        }
        (!lanes.is_empty()).then_some(Self {
            first,
            first_slot: (collider.pack, collider.lane),
            pack,
            lanes,
            clearances: Block::ZERO,
            axes: [Vec3A::Z; LANES],
            simplices: [None; LANES],
        })
    }

    /// Measures one pair's gap along its separating axis. If the gap could close in this step, adds the
    /// pair's contacts to `cache`.
    #[inline(always)]
    fn collide(
        &mut self,
        model: &Model,
        lane: usize,
        colliders: &WorldColliders,
        simplices: &mut Vec<Simplex>,
        cache: &mut ContactCache,
    ) {
        let (dt, second) = (model.timestep, model.collider_packs[self.pack].colliders[lane]);
        let (one, other) = (&model.colliders[self.first], &model.colliders[second as usize]);
        let (of_one, of_other) = (&colliders.frames[one.pack], &colliders.frames[self.pack]);
        let (a, b) = (of_one.posed(one), of_other.posed(other));
        let (axis, clearance) = (&mut self.axes[lane], &mut self.clearances.0[lane]);

        *clearance = a.gap_along(*axis, &b);
        let between = b.centre - a.centre;
        if between.length() - a.geometry.radius - b.geometry.radius > *clearance {
            *axis = between.normalize_or(*axis);
            *clearance = a.gap_along(*axis, &b);
        }
        if *clearance > of_one.travel.lane(one.lane) + of_other.travel.lane(lane) + dt * SPECULATIVE_SPEED {
            return;
        }

        // The relative motion, about the second collider's centre. A contact lies on the smaller collider,
        // whose radius bounds what rotation can add to the contact's speed.
        let (mut motion, of_first) = (of_other.motion.lane(lane), of_one.motion.lane(one.lane));
        motion.angular -= of_first.angular;
        motion.linear -= of_first.velocity_at(between);
        let small = if a.geometry.radius < b.geometry.radius { &a } else { &b };
        let closing = motion.velocity_at(small.centre - b.centre).length()
            + motion.angular.length() * small.geometry.radius;
        let margin = dt * (closing + SPECULATIVE_SPEED);
        if *clearance < margin {
            let mut manifold = Manifold::new();
            let slot = *self.simplices[lane].get_or_insert_with(|| {
                simplices.push(Simplex::default());
                simplices.len() as u32 - 1
            });
            let simplex = &mut simplices[slot as usize];
            if a.geometry.shape.is_primitive() & b.geometry.shape.is_primitive() {
                // The shapes are first measured with rounded corners, and a true corner reaches up to a skin further.
                convex::collide_primitives(&a, &b, margin + convex::SKIN, axis, simplex, &mut manifold);
            } else {
                *clearance = convex::collide_any(&a, &b, margin, axis, simplex, &mut manifold);
            }
            manifold.sort_unstable_by_key(|point| point.feature);
            let surfaces = model.filter.explicit(one.id, other).unwrap_or([&one.surface, &other.surface]);
            let pair = ContactPair { lane, first: Some(self.first as u32), second, surfaces };
            for &point in &manifold {
                let velocity = motion.velocity_at(point.position - b.centre);
                if point.is_near(velocity, dt) {
                    cache.add(pair, point, velocity);
                }
            }
        }
    }
}
