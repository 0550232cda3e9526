//! The servos and joint limits of a batch. The worlds have them on the same links, so they need no slots.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use glam::Vec3A;

use crate::batch::dynamics::{BatchDynamics, QUADS, Response, Velocities, add_products};
use crate::batch::layout::{MAX_DOFS, MAX_TREES};
use crate::batch::sums::{QUAD, Quad, sum_by_pairs};
use crate::batch::tree::{BatchServo, BatchTree};
use crate::batch::{Worlds, world_in};
use crate::integrate::integrate_joints;
use crate::lanes::{LaneSet, Lanes, Real, Wide};
use crate::model::LinkId;
use crate::solver::row::RowLaw;
use crate::solver::row_spec::{
    MAX_RETURN_RATE, MAX_RETURN_SPEED, RowSpec, TYPICAL_LEVER, beyond_limits, limit, servo, within_range,
};
use crate::wide::WideVec3;

pub(super) struct JointSolver<S: Simd> {
    active: Vec<JointConstraint<S>>,
    quads: Vec<RowQuad<S>>,
    /// For each link of each tree: the lanes whose limit may yet need a constraint.
    inactive: [[LaneSet; MAX_DOFS]; MAX_TREES],
}

/// A servo or a limit that is active in some lanes.
struct JointConstraint<S: Simd> {
    lanes: LaneSet,
    row: Row,
    law: RowLaw<Lanes<S>>,
    impulse: Lanes<S>,
    link: LinkId,
    source: Source<S>,
}

enum Source<S: Simd> {
    /// The tree's servo with this index.
    Servo(usize),
    /// A limit, with the weight of each of the joint's axes in the constrained rate.
    Limit(WideVec3<Lanes<S>>),
}

/// Four columns of a Jacobian row, and their quad of `u`.
struct RowQuad<S: Simd>(Quad<Lanes<S>>, usize);

/// A row's range of [`JointSolver::quads`]. The lower halves of blocks come first, and this is how many there are.
struct Row(Range<usize>, usize);

/// What a link's limit requires in some lanes.
struct Limit<S: Simd> {
    lanes: LaneSet,
    allowed: [Lanes<S>; 2],
    weights: WideVec3<Lanes<S>>,
}

impl<S: Simd> JointSolver<S> {
    pub(super) fn new() -> Self {
        Self { active: Vec::new(), quads: Vec::new(), inactive: Default::default() }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.active.clear();
        self.quads.clear();
    }

    /// In each of the `lanes`, activates and warm-starts a tree's servos, and its limits that pushed in the last step.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        worlds: &mut Worlds,
        (index, tree): (usize, &mut BatchTree<S>),
        lanes: LaneSet,
        dt: Lanes<S>,
        dynamics: &mut BatchDynamics<S>,
    ) {
        let (simd, first) = (dt.simd, self.active.len());
        let (mask, zero) = (lanes.mask(simd), Lanes::splat(simd, 0.0));
        for (at, &BatchServo { link, axis, servo: own, command, impulse, .. }) in
            tree.servos.iter().enumerate()
        {
            let (joints, link) = (&tree.state.joints[link], LinkId { tree: index, index: link });
            let motion = [joints.position.component(axis).load(simd), joints.rate.component(axis).load(simd)];
            let (row, inverse_mass) = self.add_row(simd, dynamics.responses(link), axis, None);
            let law = RowLaw::new(servo(own, command, motion, inverse_mass, dt), inverse_mass);
            let impulse = zero.blend(mask, impulse);
            self.active.push(JointConstraint { lanes, row, law, impulse, link, source: Source::Servo(at) });
        }
        for at in 1..tree.links.len() {
            let (pack, all) = (&tree.packs[at], tree.limit_impulses[at].load(simd));
            let impulse = zero.blend(mask, all);
            let pushed = LaneSet::from_mask(impulse.abs().simd_gt(0.0));
            self.inactive[index][at] = pack.limited.difference(pushed.difference(pack.balls));
            if pushed.is_empty() {
                continue;
            }
            tree.limit_impulses[at] = (all - impulse).store();
            let link = LinkId { tree: index, index: at };
            let limit = if pack.has_balls() {
                // A ball's limit is linearised where the ball would be if its rates did not change.
                let (joints, next) = (&tree.state.joints[at], &mut tree.dynamics.next[at]);
                integrate_joints(simd, pack, joints, WideVec3::zero(simd), dt, next);
                Limit::of_ball(simd, worlds, (tree, link), pushed, WideVec3::zero(simd))
            } else {
                Limit::of_axis(tree, at, WideVec3::zero(simd), dt)
            };
            self.add_limit(simd, (tree, link), Limit { lanes: pushed, ..limit }, impulse, dynamics);
        }
        for JointConstraint { row, impulse, .. } in &self.active[first..] {
            apply_impulse(&self.quads[row.0.clone()], &mut dynamics.u, *impulse);
        }
    }

    /// In each of the `lanes`, activates the limits that a tree's predicted joints violate. Returns the lanes that had any.
    #[inline(always)]
    pub(super) fn activate_violated(
        &mut self,
        worlds: &mut Worlds,
        (index, tree): (usize, &BatchTree<S>),
        lanes: LaneSet,
        dt: Lanes<S>,
        dynamics: &BatchDynamics<S>,
    ) -> LaneSet {
        let (simd, mut activated) = (dt.simd, LaneSet::default());
        for (at, (pack, next)) in tree.packs.iter().zip(&tree.dynamics.next).enumerate().skip(1) {
            let beyond =
                beyond_limits(simd, pack, next).intersection(self.inactive[index][at].intersection(lanes));
            if beyond.is_empty() {
                continue;
            }
            let (link, change) =
                (LinkId { tree: index, index: at }, tree.dynamics.rate_changes[at].load(simd));
            let limit = match pack.has_balls() {
                true => Limit::of_ball(simd, worlds, (tree, link), beyond, change),
                false => Limit::of_axis(tree, at, change, dt),
            };
            let lanes = limit.lanes.intersection(beyond);
            if !lanes.is_empty() {
                self.add_limit(
                    simd,
                    (tree, link),
                    Limit { lanes, ..limit },
                    Lanes::splat(simd, 0.0),
                    dynamics,
                );
                self.inactive[index][at] = self.inactive[index][at].difference(lanes.difference(pack.balls));
                activated = activated.union(lanes);
            }
        }
        activated
    }

    /// Updates each constraint of the `running` lanes once. Returns the largest change of velocity, in m/s at a typical lever.
    #[inline(always)]
    pub(super) fn solve(&mut self, simd: S, running: LaneSet, u: &mut Velocities<S>) -> Lanes<S> {
        let mut largest = Lanes::splat(simd, 0.0);
        for JointConstraint { lanes, row, law, impulse, source, .. } in &mut self.active {
            let (lanes, quads) = (lanes.intersection(running), &self.quads[row.0.clone()]);
            if lanes.is_empty() {
                continue;
            }
            let (lower, upper) = quads.split_at(row.1);
            let change = sum_by_pairs(products(simd, lower, u), products(simd, upper, u));
            let next = match source {
                Source::Servo(_) => law.next_impulse(*impulse, change),
                Source::Limit(_) => law.unbounded_impulse(change - *impulse * law.inverse_mass),
            };
            let next = impulse.blend(lanes.mask(simd), next);
            let increment = next - std::mem::replace(impulse, next);
            apply_impulse(quads, u, increment);
            largest = largest.max(increment.abs() * law.inverse_mass);
        }
        largest * TYPICAL_LEVER
    }

    #[inline(always)]
    pub(super) fn store_impulses(&self, simd: S, trees: &mut [BatchTree<S>]) {
        for &JointConstraint { lanes, impulse, link, ref source, .. } in &self.active {
            let tree = &mut trees[link.tree];
            match *source {
                Source::Servo(at) => {
                    tree.servos[at].impulse = tree.servos[at].impulse.blend(lanes.mask(simd), impulse)
                }
                Source::Limit(weights) => {
                    tree.limit_impulses[link.index] =
                        (tree.limit_impulses[link.index].load(simd) + impulse).store();
                    tree.limits.push((link.index, weights * impulse));
                }
            }
        }
    }

    #[inline(always)]
    fn add_limit(
        &mut self,
        simd: S,
        (tree, link): (&BatchTree<S>, LinkId),
        Limit { lanes, allowed, weights }: Limit<S>,
        impulse: Lanes<S>,
        dynamics: &BatchDynamics<S>,
    ) {
        let of_ball = tree.packs[link.index].has_balls().then_some(&weights);
        let ((row, inverse_mass), zero) =
            (self.add_row(simd, dynamics.responses(link), 0, of_ball), impulse.constant(0.0));
        let spec =
            RowSpec { allowed, compliance: zero, max_impulse: zero, lost_impulse: zero, back_emf: zero };
        let law = RowLaw::new(spec, inverse_mass);
        self.active.push(JointConstraint { lanes, row, law, impulse, link, source: Source::Limit(weights) });
    }

    /// Adds the Jacobian row of one axis of a joint, or the row that weights its axes. Returns the row and `J Jᵀ`.
    #[inline(always)]
    fn add_row(
        &mut self,
        simd: S,
        responses: &[Response<S>],
        axis: usize,
        weights: Option<&WideVec3<Lanes<S>>>,
    ) -> (Row, Lanes<S>) {
        let (start, mut lower, mut squares) = (self.quads.len(), 0, [[Lanes::splat(simd, 0.0); QUAD]; 2]);
        for (half, squares) in squares.iter_mut().enumerate() {
            lower = self.quads.len() - start;
            for &Response { k: ref k @ [ref x, ref y, ref z], quad, .. } in
                responses.iter().filter(|it| it.quad % 2 == half)
            {
                let mut columns = k[axis];
                if let Some(weights) = weights {
                    for (at, column) in columns.iter_mut().enumerate() {
                        *column = WideVec3 { x: x[at], y: y[at], z: z[at] }.dot(*weights);
                    }
                }
                add_products(squares, &columns, &columns);
                self.quads.push(RowQuad(columns, quad));
            }
        }
        (Row(start..self.quads.len(), lower), sum_by_pairs(squares[0], squares[1]))
    }
}

/// Each of these gives the lanes in which `change` to the joint's rates would violate the limit.
impl<S: Simd> Limit<S> {
    /// The limit of a hinge or a slider.
    #[inline(always)]
    fn of_axis(tree: &BatchTree<S>, link: usize, change: WideVec3<Lanes<S>>, dt: Lanes<S>) -> Self {
        let (simd, pack, joints) = (dt.simd, &tree.packs[link], &tree.state.joints[link]);
        let speed =
            dt.constant(MAX_RETURN_RATE).blend(pack.is_slider.mask(simd), dt.constant(MAX_RETURN_SPEED));
        let motion = [joints.position.x.load(simd), joints.rate.x.load(simd)];
        let allowed = within_range(motion, [pack.lower.load(simd), pack.upper.load(simd)], speed, dt);
        let lanes = LaneSet::from_mask(change.x.simd_lt(allowed[0]) | change.x.simd_gt(allowed[1]));
        Self { lanes, allowed, weights: WideVec3::splat(simd, Vec3A::X) }
    }

    /// The limit of a ball, which is worked out world by world, and only in `lanes`.
    #[inline(always)]
    fn of_ball(
        simd: S,
        worlds: &mut Worlds,
        (tree, link): (&BatchTree<S>, LinkId),
        lanes: LaneSet,
        change: WideVec3<Lanes<S>>,
    ) -> Self {
        let (joints, next, zero) =
            (&tree.state.joints[link.index], &tree.dynamics.next[link.index], WideVec3::zero(simd));
        let mut all = Self { lanes: LaneSet::default(), allowed: [zero.x; 2], weights: zero };
        for lane in lanes {
            let model = &world_in(worlds, lane).model;
            let (spec, weights, is_violated) =
                limit(model.link(link), lane, joints, change.lane(lane), next, model.timestep);
            [all.allowed[0][lane], all.allowed[1][lane]] = spec.allowed;
            all.weights.set(lane, weights);
            if is_violated {
                all.lanes.insert(lane);
            }
        }
        all
    }
}

/// Four of the partial sums of `J u`.
#[inline(always)]
fn products<S: Simd>(simd: S, quads: &[RowQuad<S>], u: &Velocities<S>) -> Quad<Lanes<S>> {
    let mut sums = [Lanes::splat(simd, 0.0); QUAD];
    for RowQuad(columns, quad) in quads {
        add_products(&mut sums, columns, &u[quad % QUADS]);
    }
    sums
}

/// `u += Jᵀ impulse`
#[inline(always)]
fn apply_impulse<S: Simd>(quads: &[RowQuad<S>], u: &mut Velocities<S>, impulse: Lanes<S>) {
    for RowQuad(columns, quad) in quads {
        add_products(&mut u[quad % QUADS], columns, &[impulse; QUAD]);
    }
}
