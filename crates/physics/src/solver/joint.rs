//! Servos and joint limits: single rows, taken from `K`.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use super::demand::{Demand, TYPICAL_LEVER, limit, servo};
use crate::JointKind;
use crate::dynamics::{Dynamics, Response};
use crate::integrate::move_joints;
use crate::lanes::{Block, LANES, LaneSet, Lanes, Wide, confined, greater};
use crate::model::{Link, LinkId, Model};
use crate::state::TreeState;
use crate::wide::Vector;

/// One block of a row.
#[derive(Clone, Debug)]
struct Entry {
    row: Block,
    /// Which block of `u` it meets.
    block: usize,
}

#[derive(Clone, Debug)]
struct Row {
    demand: Demand,
    link: LinkId,
    entries: Range<usize>,
    /// Where its impulse is kept between steps.
    slot: usize,
    /// `row · row`
    response: f32,
    /// `1 / (response + compliance)`
    mass: f32,
    /// `1 / (1 + droop · response)`: the share of a motor's strength that is left once it has sped its joint up.
    sustained: f32,
    impulse: f32,
}

#[derive(Clone, Debug)]
pub(super) struct JointRows {
    rows: Vec<Row>,
    entries: Vec<Entry>,
    /// The last impulse of each motor, and then of the limit in each lane of each pack.
    impulses: Vec<f32>,
    motor_count: usize,
    /// Per tree: where its packs start, among all trees'.
    first_packs: Vec<usize>,
    /// Per pack: the limits that may yet need a row. A ball may need several.
    waiting: Vec<LaneSet>,
}

impl JointRows {
    pub(super) fn new(model: &Model) -> Self {
        let mut packs = 0;
        let first_packs = model.trees.iter().map(|tree| {
            packs += tree.packs.len();
            packs - tree.packs.len()
        });
        Self {
            rows: Vec::new(),
            entries: Vec::new(),
            first_packs: first_packs.collect(),
            impulses: vec![0.0; model.motors.len() + packs * LANES],
            motor_count: model.motors.len(),
            waiting: vec![LaneSet::default(); packs],
        }
    }

    pub(super) fn servo_impulses(&self) -> &[f32] {
        &self.impulses[..self.motor_count]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.entries.clear();
    }

    /// Adds a tree's servos, and those of its limits that pushed in the last step. The others wait.
    #[inline(always)]
    pub(super) fn add_tree<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        index: usize,
        state: &TreeState,
        commands: &[f32],
        dynamics: &mut Dynamics,
    ) {
        let (tree, dt) = (&model.trees[index], model.timestep);
        for &motor in &tree.servos {
            let mounted = &model.motors[motor];
            let joints = &state.joints[mounted.link.pack()];
            let (entries, response) = self.add_entries(
                simd,
                model.link(mounted.link),
                Vec3A::AXES[mounted.motor.axis],
                dynamics,
                motor,
            );
            self.add_row(
                servo(mounted, commands[motor], joints, response, dt),
                mounted.link,
                (entries, response),
                motor,
            );
        }
        for (at, (pack, joints)) in tree.packs.iter().zip(&state.joints).enumerate() {
            let place = self.first_packs[index] + at;
            let slots = self.motor_count + place * LANES;
            let impulses = Lanes::from_slice(simd, &self.impulses[slots..slots + LANES]);
            let pushed = LaneSet::of(impulses.abs().simd_gt(0.0));
            self.waiting[place] = pack.limited.without(pushed.without(pack.balls));
            if !pushed.among(pack.balls).is_empty() {
                let unchanged = Vector::splat(simd, Vec3A::ZERO);
                move_joints(simd, pack, joints, unchanged, dt, &mut dynamics.trees[index].next[at]);
            }
            for lane in pushed {
                let (link, next) =
                    (LinkId { tree: index, index: at * LANES + lane }, &dynamics.trees[index].next[at]);
                let (demand, _) = limit(&tree.links[link.index], lane, joints, Vec3A::ZERO, next, dt);
                self.add_limit(simd, model, link, dynamics, demand, slots + lane);
            }
        }
    }

    /// Adds the waiting limits that a tree's look ahead breaks, and says whether there were any.
    #[inline(always)]
    pub(super) fn admit<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        index: usize,
        state: &TreeState,
        dynamics: &mut Dynamics,
    ) -> bool {
        let (tree, before) = (&model.trees[index], self.rows.len());
        for (at, (pack, joints)) in tree.packs.iter().zip(&state.joints).enumerate() {
            let (place, next) =
                (self.first_packs[index] + at, dynamics.trees[index].next[at].position.load(simd));
            let position = if pack.has_balls() {
                next.x.replaced(pack.is_ball.mask(simd), next.length())
            } else {
                next.x
            };
            let is_outside = position.simd_lt(pack.least.load(simd)) | position.simd_gt(pack.most.load(simd));
            for lane in LaneSet::of(is_outside).among(self.waiting[place]) {
                let (link, ahead) = (&tree.links[at * LANES + lane], &dynamics.trees[index]);
                let change = ahead.rate_changes[at].lane(lane);
                if let (demand, true) = limit(link, lane, joints, change, &ahead.next[at], model.timestep) {
                    if link.joint.kind != JointKind::Ball {
                        self.waiting[place].remove(lane);
                    }
                    let link = LinkId { tree: index, index: at * LANES + lane };
                    self.add_limit(
                        simd,
                        model,
                        link,
                        dynamics,
                        demand,
                        self.motor_count + place * LANES + lane,
                    );
                }
            }
        }
        self.rows.len() > before
    }

    #[inline(always)]
    fn add_limit<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        link: LinkId,
        dynamics: &mut Dynamics,
        demand: Demand,
        slot: usize,
    ) {
        let entries = self.add_entries(simd, model.link(link), demand.weights, dynamics, slot);
        self.add_row(demand, link, entries, slot);
    }

    /// Adds the entries of a row, and applies its last impulse as a first guess. Returns them, and the row's response.
    #[inline(always)]
    fn add_entries<S: Simd>(
        &mut self,
        simd: S,
        link: &Link,
        weights: Vec3A,
        dynamics: &mut Dynamics,
        slot: usize,
    ) -> (Range<usize>, f32) {
        let (impulse, weights) = (Lanes::splat(simd, self.impulses[slot]), Vector::splat(simd, weights));
        let (start, mut squares) = (self.entries.len(), Lanes::splat(simd, 0.0));
        for &Response { k: [ref x, ref y, ref z], block, .. } in &dynamics.responses[link.responses.clone()] {
            let row = Vector { x: x.load(simd), y: y.load(simd), z: z.load(simd) }.dot(weights);
            squares = squares.plus(row, row);
            dynamics.u[block] = dynamics.u[block].load(simd).plus(row, impulse).store();
            self.entries.push(Entry { row: row.store(), block });
        }
        (start..self.entries.len(), squares.reduce_sum())
    }

    #[inline(always)]
    fn add_row(
        &mut self,
        demand: Demand,
        link: LinkId,
        (entries, response): (Range<usize>, f32),
        slot: usize,
    ) {
        let (mass, sustained) = (1.0 / (response + demand.compliance), 1.0 / (1.0 + demand.droop * response));
        let impulse = std::mem::take(&mut self.impulses[slot]);
        self.rows.push(Row { demand, link, entries, slot, response, mass, sustained, impulse });
    }

    /// Relaxes each row once. Returns the largest change of velocity.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&mut self, simd: S, u: &mut [Block]) -> f32 {
        let mut largest = 0.0;
        for row in &mut self.rows {
            let entries = &self.entries[row.entries.clone()];
            let mut products = Lanes::splat(simd, 0.0);
            for entry in entries {
                products = products.plus(entry.row.load(simd), u[entry.block].load(simd));
            }
            let unaided = products.reduce_sum() - row.impulse * row.response;
            let impulse =
                confined((confined(unaided, row.demand.allowed) - unaided) * row.mass, row.bounds(unaided));
            let change = impulse - std::mem::replace(&mut row.impulse, impulse);
            for entry in entries {
                u[entry.block] =
                    u[entry.block].load(simd).plus(entry.row.load(simd), Lanes::splat(simd, change)).store();
            }
            largest = greater(largest, change.abs() * row.response);
        }
        largest * TYPICAL_LEVER
    }

    #[inline(always)]
    pub(super) fn store_impulses(&mut self, dynamics: &mut Dynamics) {
        for row in &self.rows {
            self.impulses[row.slot] += row.impulse;
            if row.slot >= self.motor_count {
                dynamics.trees[row.link.tree]
                    .impulses
                    .limits
                    .push((row.link.index, row.demand.weights * row.impulse));
            }
        }
    }
}

impl Row {
    /// The least and greatest impulse, if all else changes the rate by `unaided`. A motor's loss of torque is
    /// implicit, so it never drives its joint past its top speed.
    #[inline(always)]
    fn bounds(&self, unaided: f32) -> [f32; 2] {
        let Demand { strength, lost, droop, .. } = self.demand;
        let (at_rest, lost) = (strength * self.sustained, (lost + droop * unaided) * self.sustained);
        [confined(-at_rest - lost, [-strength, 0.0]), confined(at_rest - lost, [0.0, strength])]
    }
}
