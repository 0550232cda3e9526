//! The inactive contacts of a batch, and the test of whether they need a constraint.

use fearless_simd::{Simd, prelude::*};

use super::contact::ContactSolver;
use crate::Simulation;
use crate::batch::dynamics::{BatchDynamics, QUADS, add_products};
use crate::batch::sums::{QUAD, Quad, sum_by_pairs};
use crate::batch::{Worlds, world_in};
use crate::lanes::{LANES, LaneSet, Lanes};
use crate::model::LinkId;
use crate::solver::contact::least_change;
use crate::wide::WideVec3;

pub(super) struct Probes<S: Simd> {
    all: Vec<Probe<S>>,
    /// For each lane: its inactive contacts in its own order, each as its index in the world and the index of its probe.
    inactive: [Vec<[usize; 2]>; LANES],
}

/// One inactive contact between the same links, in each of some worlds.
struct Probe<S: Simd> {
    /// The links of the first and the second collider.
    links: [Option<LinkId>; 2],
    lanes: LaneSet,
    /// The lanes in which the last test found the contact violated.
    violated: LaneSet,
    levers: [WideVec3<Lanes<S>>; 2],
    normal: WideVec3<Lanes<S>>,
    least_change: Lanes<S>,
}

impl<S: Simd> Probes<S> {
    pub(super) fn new() -> Self {
        Self { all: Vec::new(), inactive: Default::default() }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.inactive.iter_mut().for_each(Vec::clear);
    }

    /// Lists the contact of a `world` that has this index.
    #[inline(always)]
    pub(super) fn add(&mut self, simd: S, lane: usize, world: &Simulation, index: usize) {
        let (contact, lane) = (&world.collisions.contacts[index], lane % LANES);
        let links = contact.links(&world.model);
        let at = self
            .all
            .iter()
            .position(|it| !it.lanes.contains(lane) && it.links == links)
            .unwrap_or(self.all.len());
        if at == self.all.len() {
            let (zero, none) = (WideVec3::zero(simd), LaneSet::default());
            self.all.push(Probe {
                links,
                lanes: none,
                violated: none,
                levers: [zero; 2],
                normal: zero,
                least_change: zero.x,
            });
        }
        let probe = &mut self.all[at];
        probe.lanes.insert(lane);
        for (lever, link) in probe.levers.iter_mut().zip(links) {
            link.inspect(|link| lever.set(lane, contact.point - world.state.trees[link.tree].com));
        }
        probe.normal.set(lane, contact.normal);
        probe.least_change[lane] = least_change(contact, world.model.timestep);
        self.inactive[lane].push([index, at]);
    }

    /// In each of the `lanes`, activates the contacts that `u` would close. Returns the lanes that had any.
    #[inline(always)]
    pub(super) fn activate_violated(
        &mut self,
        simd: S,
        worlds: &mut Worlds,
        lanes: LaneSet,
        dynamics: &BatchDynamics<S>,
        active: &mut ContactSolver<S>,
    ) -> LaneSet {
        let mut activated = LaneSet::default();
        for probe in &mut self.all {
            probe.violated = probe.lanes.intersection(lanes);
            if !probe.violated.is_empty() {
                let closes = probe.normal_change(simd, dynamics).simd_lt(probe.least_change);
                probe.violated = probe.violated.intersection(LaneSet::from_mask(closes));
                (probe.lanes, activated) =
                    (probe.lanes.difference(probe.violated), activated.union(probe.violated));
            }
        }
        for lane in activated {
            let inactive = &mut self.inactive[lane];
            for position in (0..inactive.len()).rev() {
                if self.all[inactive[position][1]].violated.contains(lane) {
                    active.activate(simd, lane, world_in(worlds, lane), inactive.swap_remove(position)[0]);
                }
            }
        }
        activated
    }
}

impl<S: Simd> Probe<S> {
    /// What `u` adds to the contacts' normal velocities.
    #[inline(always)]
    fn normal_change(&self, simd: S, dynamics: &BatchDynamics<S>) -> Lanes<S> {
        let mut sums = self.partial_sums(simd, 1, dynamics);
        if self.links[0].is_some() {
            let of_first = self.partial_sums(simd, 0, dynamics);
            for (sum, of_first) in sums.as_flattened_mut().iter_mut().zip(of_first.as_flattened()) {
                *sum -= *of_first;
            }
        }
        sum_by_pairs(sums[0], sums[1])
    }

    #[inline(always)]
    fn partial_sums(&self, simd: S, side: usize, dynamics: &BatchDynamics<S>) -> [Quad<Lanes<S>>; 2] {
        let mut sums = [[Lanes::splat(simd, 0.0); QUAD]; 2];
        for response in dynamics.responses_if(self.links[side]) {
            let mut row = [self.least_change; QUAD];
            for (column, entry) in row.iter_mut().enumerate() {
                *entry = response.at_point(column, self.levers[side]).dot(self.normal);
            }
            add_products(&mut sums[response.quad % 2], &row, &dynamics.u[response.quad % QUADS]);
        }
        sums
    }
}
