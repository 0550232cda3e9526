//! Rules out, by ever dearer tests, the pairs of solids that cannot touch within the step.

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use super::contact::{Pair, Register};
use super::gjk::Simplex;
use super::solids::Solids;
use super::{Manifold, SURPRISE_SPEED, convex};
use crate::lanes::{Block, LANES, LaneSet, Wide};
use crate::model::{Model, Pairs, Partner};

/// What is known of how far apart the pairs are.
#[derive(Clone, Debug)]
pub(super) struct Separations {
    rows: Vec<Row>,
    /// Per group: whether its clearances have been kept up.
    is_current: Vec<bool>,
    /// One for each pair that has ever come close.
    simplices: Vec<Simplex>,
}

#[derive(Clone, Debug)]
struct Row {
    /// The gap that was last measured, less all that the two solids have travelled since.
    clearances: Block,
    /// The direction that last separated each pair best.
    axes: [Vec3A; LANES],
    simplices: [Option<u32>; LANES],
}

impl Separations {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            rows: vec![
                Row { clearances: Block::ZERO, axes: [Vec3A::Z; LANES], simplices: [None; LANES] };
                model.pairs.len()
            ],
            is_current: vec![false; model.groups.len()],
            simplices: Vec::with_capacity(model.solids.len()),
        }
    }

    pub(super) fn forget(&mut self) {
        self.is_current.fill(false);
    }

    /// Registers a tree's contacts with solids, and notes in `couples` which other trees it has any with.
    #[inline(always)]
    pub(super) fn meet_partners<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        tree: usize,
        solids: &Solids,
        register: &mut Register,
        couples: &mut Vec<[usize; 2]>,
    ) {
        let (own, groups) = (solids.bounds[tree], model.trees[tree].groups.clone());
        for (group, is_current) in model.groups[groups.clone()].iter().zip(&mut self.is_current[groups]) {
            let (centre, radius) = match group.other {
                Partner::Itself => own,
                Partner::Tree(other) => solids.bounds[other],
                Partner::Scenery { centre, radius } => (centre, radius),
            };
            let was_current = *is_current;
            *is_current = centre.distance_squared(own.0) <= (radius + own.1) * (radius + own.1);
            if !*is_current {
                register.pass(group.pairs.len());
                continue;
            }
            let (before, rows) = (register.len(), &mut self.rows[group.pairs.clone()]);
            if !was_current {
                rows.iter_mut().for_each(|row| row.clearances = Block::ZERO);
            }
            for (pairs, row) in model.pairs[group.pairs.clone()].iter().zip(rows) {
                let travel = solids.frames[pairs.place.0].travel.spread(simd, pairs.place.1)
                    + solids.frames[pairs.pack].travel.load(simd);
                let clearances = row.clearances.load(simd) - travel;
                row.clearances = clearances.store();
                let doubtful = clearances.simd_le(travel + model.timestep * SURPRISE_SPEED);
                for lane in LaneSet::of(doubtful).among(pairs.lanes) {
                    row.meet(model, pairs, lane, solids, &mut self.simplices, register);
                }
                register.pass(1);
            }
            if let Partner::Tree(other) = group.other
                && register.len() > before
            {
                couples.push([tree, other]);
            }
        }
    }
}

impl Row {
    /// Measures one pair's gap along its axis. If that could close in this step, registers its contacts.
    #[inline(always)]
    fn meet(
        &mut self,
        model: &Model,
        pairs: &Pairs,
        lane: usize,
        solids: &Solids,
        simplices: &mut Vec<Simplex>,
        register: &mut Register,
    ) {
        let (dt, second) = (model.timestep, model.solid_packs[pairs.pack].solids[lane]);
        let (one, other) = (&model.solids[pairs.first], &model.solids[second as usize]);
        let (of_one, of_other) = (&solids.frames[one.pack], &solids.frames[pairs.pack]);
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
                first: Some(pairs.first as u32),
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
