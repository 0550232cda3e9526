//! Servos and joint limits: constraints of one row each, taken from `K`.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use super::row::{RowBlock, RowConstraint};
use super::row_spec::{RowSpec, TYPICAL_LEVER, beyond_limits, limit, servo};
use crate::JointKind;
use crate::dynamics::{Dynamics, Response};
use crate::integrate::integrate_joints;
use crate::lanes::{Block, LANES, LaneSet, Lanes, Wide, max};
use crate::model::{Link, LinkId, Model};
use crate::step_context::StepContext;
use crate::wide::WideVec3;

/// The range of a Jacobian row's blocks, and the row's inverse effective mass.
type Row = (Range<usize>, f32);

/// A servo, or an active limit.
#[derive(Clone, Debug)]
struct JointConstraint {
    row: RowConstraint,
    source: Source,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    /// The motor with this index.
    Servo(usize),
    /// A link's limit, and the weight of each of the joint's axes in the constrained rate.
    Limit(LinkId, Vec3A),
}

/// The servos and limits of one island.
#[derive(Clone, Debug)]
pub(super) struct JointSolver {
    active: Vec<JointConstraint>,
    blocks: Vec<RowBlock>,
    /// Per pack of each tree: the limits that may yet need a constraint. A ball may need several, so it always stays here.
    inactive: Vec<Vec<LaneSet>>,
}

/// The last step's impulses, which are kept for warm starting.
#[derive(Clone, Debug)]
pub(crate) struct JointImpulses {
    /// Per motor: the impulse, if the motor is a servo.
    pub servos: Vec<f32>,
    /// Per pack of each tree: the impulses of the limits.
    pub limits: Vec<Vec<Block>>,
}

impl JointImpulses {
    pub(super) fn new(model: &Model) -> Self {
        Self { servos: vec![0.0; model.motors.len()], limits: per_pack(model) }
    }
}

fn per_pack<T: Clone + Default>(model: &Model) -> Vec<Vec<T>> {
    model.trees.iter().map(|tree| vec![T::default(); tree.packs.len()]).collect()
}

impl JointSolver {
    pub(super) fn new(model: &Model) -> Self {
        Self { active: Vec::new(), blocks: Vec::new(), inactive: per_pack(model) }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.active.clear();
        self.blocks.clear();
    }

    /// Activates the servos of `tree`, and its limits that pushed in the last step. Its other limits are marked
    /// inactive. Returns the index at which the new constraints begin.
    #[inline(always)]
    pub(super) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        StepContext { model, state, .. }: StepContext,
        tree: usize,
        dynamics: &mut Dynamics,
        impulses: &mut JointImpulses,
    ) -> usize {
        let (first, dt) = (self.active.len(), model.timestep);
        let (packs, joints) = (&model.trees[tree].packs, &state.trees[tree].joints);
        for &motor in &model.trees[tree].servos {
            let mounted = &model.motors[motor];
            let (link, axis, weights) = (mounted.link, mounted.axis, Vec3A::AXES[mounted.axis]);
            let row = self.add_row(simd, model.link(link), weights, dynamics);
            let joints = &joints[link.pack()];
            let motion = [
                joints.position.component(axis).lane(link.index),
                joints.rate.component(axis).lane(link.index),
            ];
            let spec = servo(mounted.into(), state.commands[motor], motion, row.1, dt);
            self.activate(spec, row, impulses.servos[motor], Source::Servo(motor));
        }
        for (at, (pack, joints)) in packs.iter().zip(joints).enumerate() {
            let impulses = std::mem::take(&mut impulses.limits[tree][at]);
            let pushed = LaneSet::from_mask(impulses.load(simd).abs().simd_gt(0.0));
            self.inactive[tree][at] = pack.limited.difference(pushed.difference(pack.balls));
            if !pushed.intersection(pack.balls).is_empty() {
                // A ball's limit is linearised where the ball would be if its rates did not change.
                let next = &mut dynamics.trees[tree].next[at];
                integrate_joints(simd, pack, joints, WideVec3::zero(simd), Lanes::splat(simd, dt), next);
            }
            for lane in pushed {
                let id = LinkId { tree, index: at * LANES + lane };
                let (link, next) = (model.link(id), &dynamics.trees[tree].next[at]);
                let (spec, weights, _) = limit(link, lane, joints, Vec3A::ZERO, next, dt);
                let row = self.add_row(simd, link, weights, dynamics);
                self.activate(spec, row, impulses.lane(lane), Source::Limit(id, weights));
            }
        }
        first
    }

    /// Applies the last step's impulses of the constraints from index `first` on.
    #[inline(always)]
    pub(super) fn warm_start<S: Simd>(&self, simd: S, first: usize, u: &mut [Block]) {
        for constraint in &self.active[first..] {
            constraint.row.warm_start(simd, &self.blocks, u);
        }
    }

    /// Updates each active constraint once. Returns the largest change of velocity, in m/s at a typical lever.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&mut self, simd: S, u: &mut [Block]) -> f32 {
        let mut largest = 0.0;
        for constraint in &mut self.active {
            largest = max(largest, constraint.row.solve(simd, &self.blocks, u));
        }
        largest * TYPICAL_LEVER
    }

    /// Activates the inactive limits that the predicted joints of `island` violate, and returns whether there
    /// were any. They start with no impulse, so they need no warm start.
    #[inline(always)]
    pub(super) fn activate_violated<S: Simd>(
        &mut self,
        simd: S,
        StepContext { model, state, .. }: StepContext,
        island: &[usize],
        dynamics: &Dynamics,
    ) -> bool {
        let (before, dt) = (self.active.len(), model.timestep);
        for &tree in island {
            let (packs, predicted) = (&model.trees[tree].packs, &dynamics.trees[tree]);
            for (at, (pack, joints)) in packs.iter().zip(&state.trees[tree].joints).enumerate() {
                let next = &predicted.next[at];
                for lane in beyond_limits(simd, pack, next).intersection(self.inactive[tree][at]) {
                    let id = LinkId { tree, index: at * LANES + lane };
                    let (link, change) = (model.link(id), predicted.rate_changes[at].lane(lane));
                    if let (spec, weights, true) = limit(link, lane, joints, change, next, dt) {
                        if link.joint.kind != JointKind::Ball {
                            self.inactive[tree][at].remove(lane);
                        }
                        let row = self.add_row(simd, link, weights, dynamics);
                        self.activate(spec, row, 0.0, Source::Limit(id, weights));
                    }
                }
            }
        }
        self.active.len() > before
    }

    #[inline(always)]
    pub(super) fn store_impulses(&self, impulses: &mut JointImpulses, dynamics: &mut Dynamics) {
        for JointConstraint { row, source } in &self.active {
            match *source {
                // Adding zero turns a negative zero into a positive one.
                Source::Servo(motor) => impulses.servos[motor] = row.impulse + 0.0,
                Source::Limit(link, weights) => {
                    impulses.limits[link.tree][link.pack()].0[link.index % LANES] += row.impulse;
                    dynamics.trees[link.tree].impulses.limits.push((link.index, weights * row.impulse));
                }
            }
        }
    }

    /// Adds the Jacobian row that weights the axes of a link's joint by `weights`.
    #[inline(always)]
    fn add_row<S: Simd>(&mut self, simd: S, link: &Link, weights: Vec3A, dynamics: &Dynamics) -> Row {
        let weights = WideVec3::splat(simd, weights);
        let (start, mut squares) = (self.blocks.len(), Lanes::splat(simd, 0.0));
        for &Response { k: [ref x, ref y, ref z], block, .. } in &dynamics.responses[link.responses.clone()] {
            let row = WideVec3 { x: x.load(simd), y: y.load(simd), z: z.load(simd) }.dot(weights);
            squares = squares.add_mul(row, row);
            self.blocks.push(RowBlock { row: row.store(), block });
        }
        (start..self.blocks.len(), squares.reduce_sum())
    }

    /// Adds a constraint on a row from [`Self::add_row`], which starts from `impulse`.
    #[inline(always)]
    fn activate(&mut self, spec: RowSpec, (blocks, inverse_mass): Row, impulse: f32, source: Source) {
        self.active
            .push(JointConstraint { row: RowConstraint::new(spec, blocks, inverse_mass, impulse), source });
    }
}
