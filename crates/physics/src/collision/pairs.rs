//! Rules out, by ever dearer tests, the pairs of solids that cannot touch within the step.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use super::contact::{Pair, Register};
use super::gjk::Simplex;
use super::solids::Solids;
use super::{Manifold, SURPRISE_SPEED, convex};
use crate::lanes::{Block, LANES, LaneSet, Wide};
use crate::model::{Model, SolidPack};

/// What is known of how far apart the pairs are.
#[derive(Clone, Debug)]
pub(super) struct Separations {
    /// Per tree: one for each partner that it has ever come near, in their order.
    groups: Vec<Vec<Group>>,
    rows: Vec<Row>,
    /// One for each pair that has ever come close.
    simplices: Vec<Simplex>,
    now: u64,
}

/// The pairs of one tree with one partner.
#[derive(Clone, Debug)]
struct Group {
    partner: usize,
    rows: Range<usize>,
    /// When its clearances were last kept up.
    met: u64,
}

/// One solid, and the later solids of one pack that it may collide with.
#[derive(Clone, Debug)]
struct Row {
    first: usize,
    /// Its pack and its lane.
    place: (usize, usize),
    pack: usize,
    lanes: LaneSet,
    /// The gap that was last measured, less all that the two solids have travelled since.
    clearances: Block,
    /// The direction that last separated each pair best.
    axes: [Vec3A; LANES],
    simplices: [Option<u32>; LANES],
}

impl Separations {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            groups: vec![Vec::new(); model.trees.len()],
            rows: Vec::with_capacity(model.solids.len()),
            simplices: Vec::with_capacity(model.solids.len()),
            now: 0,
        }
    }

    /// Call this whenever the solids move. Clearances that are not kept up between two calls are forgotten.
    #[inline(always)]
    pub(super) fn age(&mut self) {
        self.now += 1;
    }

    /// Registers a tree's contacts with a partner.
    #[inline(always)]
    pub(super) fn meet<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        [tree, partner]: [usize; 2],
        solids: &Solids,
        register: &mut Register,
    ) {
        let place = self.groups[tree].partition_point(|group| group.partner < partner);
        if self.groups[tree].get(place).is_none_or(|group| group.partner != partner) {
            self.introduce(model, [tree, partner], place);
        }
        let group = &mut self.groups[tree][place];
        let rows = &mut self.rows[group.rows.clone()];
        if group.met + 1 < self.now {
            rows.iter_mut().for_each(|row| row.clearances = Block::ZERO);
        }
        group.met = self.now;
        for row in rows {
            let travel = solids.frames[row.place.0].travel.spread(simd, row.place.1)
                + solids.frames[row.pack].travel.load(simd);
            let clearances = row.clearances.load(simd) - travel;
            row.clearances = clearances.store();
            let doubtful = clearances.simd_le(travel + model.timestep * SURPRISE_SPEED);
            for lane in LaneSet::of(doubtful).among(row.lanes) {
                row.meet(model, lane, solids, &mut self.simplices, register);
            }
            register.row += 1;
        }
    }

    /// Pairs are listed only now, since most of those in a large scene never come near.
    #[cold]
    fn introduce(&mut self, model: &Model, [tree, partner]: [usize; 2], place: usize) {
        let start = self.rows.len();
        for first in model.solid_packs[model.packs_of(tree)].iter().flat_map(SolidPack::members) {
            self.rows.extend(model.packs_of(partner).filter_map(|pack| Row::between(model, first, pack)));
        }
        self.groups[tree].insert(place, Group { partner, rows: start..self.rows.len(), met: 0 });
    }
}

impl Row {
    /// `None` if the solid may collide with none of that pack.
    fn between(model: &Model, first: usize, pack: usize) -> Option<Self> {
        let (solid, mut lanes) = (&model.solids[first], LaneSet::default());
        for other in model.solid_packs[pack].members().filter(|&it| it > first).map(|it| &model.solids[it]) {
            if solid.surface.meets(&other.surface) && !model.exemptions.covers(solid, other) {
                lanes.insert(other.lane);
            }
        }
        (!lanes.is_empty()).then_some(Self {
            first,
            place: (solid.pack, solid.lane),
            pack,
            lanes,
            clearances: Block::ZERO,
            axes: [Vec3A::Z; LANES],
            simplices: [None; LANES],
        })
    }

    /// Measures one pair's gap along its axis. If that could close in this step, registers its contacts.
    #[inline(always)]
    fn meet(
        &mut self,
        model: &Model,
        lane: usize,
        solids: &Solids,
        simplices: &mut Vec<Simplex>,
        register: &mut Register,
    ) {
        let (dt, second) = (model.timestep, model.solid_packs[self.pack].solids[lane]);
        let (one, other) = (&model.solids[self.first], &model.solids[second as usize]);
        let (of_one, of_other) = (&solids.frames[one.pack], &solids.frames[self.pack]);
        let (a, b) = (of_one.placed(one), of_other.placed(other));
        let (axis, clearance) = (&mut self.axes[lane], &mut self.clearances.0[lane]);

        *clearance = a.gap_along(*axis, &b);
        let between = b.centre - a.centre;
        if between.length() - a.form.radius - b.form.radius > *clearance {
            *axis = between.normalize_or(*axis);
            *clearance = a.gap_along(*axis, &b);
        }
        if *clearance > of_one.travel.lane(one.lane) + of_other.travel.lane(lane) + dt * SURPRISE_SPEED {
            return;
        }

        // About the second's centre. A contact lies on the smaller solid, which bounds what turning can add to its speed.
        let (mut motion, of_first) = (of_other.motion.lane(lane), of_one.motion.lane(one.lane));
        motion.angular -= of_first.angular;
        motion.linear -= of_first.velocity_at(between);
        let small = if a.form.radius < b.form.radius { &a } else { &b };
        let closing = motion.velocity_at(small.centre - b.centre).length()
            + motion.angular.length() * small.form.radius;
        let margin = dt * (closing + SURPRISE_SPEED);
        if *clearance < margin {
            let mut manifold = Manifold::new();
            let slot = *self.simplices[lane].get_or_insert_with(|| {
                simplices.push(Simplex::default());
                simplices.len() as u32 - 1
            });
            convex::touches(&a, &b, margin, axis, &mut simplices[slot as usize], &mut manifold);
            manifold.sort_unstable_by_key(|touch| touch.feature);
            let pair = Pair {
                lane,
                first: Some(self.first as u32),
                second,
                surfaces: [&one.surface, &other.surface],
            };
            for &touch in &manifold {
                let velocity = motion.velocity_at(touch.point - b.centre);
                if touch.is_near(velocity, dt) {
                    register.add(pair, touch, velocity);
                }
            }
        }
    }
}
