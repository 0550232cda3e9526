//! The active contacts of a batch, with their rolling and spinning friction.
//!
//! Worlds touch in different places. So the solver has slots, and the k-th slot holds the k-th active contact of each world,
//! on whichever links that is.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, prelude::*};
use glam::{Mat3A, Vec3A};

use super::friction::{StepSizes, WideCoulomb};
use super::jacobian::Jacobian;
use super::probe::Probes;
use crate::Simulation;
use crate::batch::dynamics::{BatchDynamics, QUADS, Response, Velocities};
use crate::batch::{Worlds, world_in};
use crate::lanes::{LANES, LaneSet, Lanes, Wide};
use crate::model::LinkId;
use crate::solver::contact::{ContactFrame, compliance};
use crate::solver::rolling::relative_spin;
use crate::solver::row_spec::TYPICAL_LEVER;
use crate::wide::{WideMat3, WideVec3};

type Vector<S> = WideVec3<Lanes<S>>;

pub(super) struct ContactSolver<S: Simd> {
    /// The first `used` slots are in use. The rest are kept because they are costly to make.
    slots: Vec<ContactSlot<S>>,
    used: usize,
    /// For each lane: the slot for its next contact.
    next: [usize; LANES],
}

/// One active contact of each of some worlds. Vectors are in the contacts' axes.
struct ContactSlot<S: Simd> {
    lanes: LaneSet,
    /// Whether a lane has joined since the Jacobians were built.
    is_stale: bool,
    /// Each contact's index in its world.
    contacts: [usize; LANES],
    /// Each pair of a first and a second link that some of the contacts have, and their lanes.
    pairs: ArrayVec<([Option<LinkId>; 2], LaneSet), LANES>,
    /// For the first and the second collider: the contact point, relative to its tree's centre of mass.
    levers: [Vector<S>; 2],
    /// The lanes whose normal is not Z. Only these have `axes`.
    tilted: LaneSet,
    axes: WideMat3<Lanes<S>>,
    bias: Vector<S>,
    compliance: Lanes<S>,
    friction: Lanes<S>,
    impulse: Vector<S>,
    coulomb: WideCoulomb<S>,
    jacobian: Jacobian<S>,
    rolling: Rolling<S>,
}

/// The rolling and spinning friction of a slot's contacts.
struct Rolling<S: Simd> {
    lanes: LaneSet,
    /// The lanes that have had no warm start.
    cold: LaneSet,
    /// The coefficients of rolling and of spinning friction.
    friction: [Lanes<S>; 2],
    bias: Vector<S>,
    impulse: Vector<S>,
    steps: StepSizes<S>,
    jacobian: Jacobian<S>,
}

impl<S: Simd> ContactSolver<S> {
    pub(super) fn new() -> Self {
        Self { slots: Vec::new(), used: 0, next: [0; LANES] }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.used = 0;
    }

    /// In each of the `lanes`, activates and warm-starts the contacts of a tree that pushed in the last step, and lists the
    /// rest as inactive.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        simd: S,
        worlds: &mut Worlds,
        tree: usize,
        lanes: LaneSet,
        dynamics: &mut BatchDynamics<S>,
        inactive: &mut Probes<S>,
    ) {
        let first = self.used;
        self.next = [first; LANES];
        for lane in lanes {
            let world = world_in(worlds, lane);
            for index in world.collisions.tree_contacts[tree].clone() {
                if world.collisions.contacts[index].has_impulse() {
                    self.activate(simd, lane, world, index);
                } else {
                    inactive.add(simd, lane, world, index);
                }
            }
        }
        self.build(simd, dynamics);
        for slot in &self.slots[first..self.used] {
            slot.jacobian.subtract_impulse(&mut dynamics.u, slot.impulse * Lanes::splat(simd, -1.0));
        }
    }

    /// Puts the contact of a `world` that has this index in its lane's next slot. Call [`Self::build`] afterwards.
    #[inline(always)]
    pub(super) fn activate(&mut self, simd: S, lane: usize, world: &Simulation, index: usize) {
        let (at, lane) = (self.next[lane % LANES], lane % LANES);
        if at == self.slots.len() {
            self.slots.push(ContactSlot::new(simd));
        }
        if at == self.used {
            self.slots[at].reset(simd);
            self.used += 1;
        }
        self.slots[at].set(lane, world, index);
        self.next[lane] += 1;
    }

    /// Builds the constraints of the slots that have gained contacts.
    #[inline(always)]
    pub(super) fn build(&mut self, simd: S, dynamics: &BatchDynamics<S>) {
        for slot in self.slots[..self.used].iter_mut().filter(|slot| slot.is_stale) {
            build_slot(simd, slot, dynamics);
        }
    }

    #[inline(always)]
    pub(super) fn warm_start_rolling(&mut self, simd: S, u: &mut Velocities<S>) {
        for ContactSlot { rolling, .. } in
            self.slots[..self.used].iter_mut().filter(|it| !it.rolling.cold.is_empty())
        {
            let factor = std::mem::take(&mut rolling.cold).fill(simd, -1.0);
            rolling.jacobian.subtract_impulse(u, rolling.impulse * factor);
        }
    }

    /// Updates each contact of the `running` lanes once. Returns the largest change of velocity, in m/s.
    #[inline(always)]
    pub(super) fn solve(&mut self, simd: S, running: LaneSet, u: &mut Velocities<S>) -> Lanes<S> {
        let mut largest = Lanes::splat(simd, 0.0);
        for slot in self.slots[..self.used].iter_mut().filter(|it| !it.lanes.intersection(running).is_empty())
        {
            let lanes = slot.lanes.intersection(running).mask(simd);
            let velocity =
                slot.jacobian.velocity_change(simd, u) + (slot.bias + slot.impulse * slot.compliance);
            let decrement = slot.coulomb.impulse_decrement(lanes, slot.impulse, velocity);
            slot.jacobian.subtract_impulse(u, decrement);
            slot.impulse = slot.impulse - decrement;
            largest = largest.max(slot.coulomb.steps().effect(decrement));
        }
        largest
    }

    /// Updates each torque of the `running` lanes once. Returns the largest change of velocity, in m/s at a typical lever.
    #[inline(always)]
    pub(super) fn solve_rolling(&mut self, simd: S, running: LaneSet, u: &mut Velocities<S>) -> Lanes<S> {
        let mut largest = Lanes::splat(simd, 0.0);
        for slot in
            self.slots[..self.used].iter_mut().filter(|it| !it.rolling.lanes.intersection(running).is_empty())
        {
            let (load, Rolling { lanes, friction, bias, impulse, steps, jacobian, .. }) =
                (slot.impulse.z.max(0.0), &mut slot.rolling);
            let spin = jacobian.velocity_change(simd, u) + *bias;
            let next = steps.resist(*impulse, spin, [friction[0] * load, friction[1] * load]);
            let next = impulse.blend(lanes.intersection(running).mask(simd), next);
            let decrement = std::mem::replace(impulse, next) - next;
            jacobian.subtract_impulse(u, decrement);
            largest = largest.max(steps.effect(decrement));
        }
        largest * TYPICAL_LEVER
    }

    #[inline(always)]
    pub(super) fn store_impulses(&self, worlds: &mut Worlds) {
        for slot in &self.slots[..self.used] {
            let (impulses, torques) = (slot.to_world(slot.impulse), slot.to_world(slot.rolling.impulse));
            for lane in slot.lanes {
                let contact = &mut world_in(worlds, lane).collisions.contacts[slot.contacts[lane]];
                contact.impulse = impulses.lane(lane);
                if slot.rolling.lanes.contains(lane) {
                    contact.angular_impulse = torques.lane(lane);
                }
            }
        }
    }
}

impl<S: Simd> ContactSlot<S> {
    #[cold]
    fn new(simd: S) -> Self {
        let (zero, vector, none) = (Lanes::splat(simd, 0.0), WideVec3::zero(simd), LaneSet::default());
        Self {
            lanes: none,
            is_stale: false,
            contacts: [0; LANES],
            pairs: ArrayVec::new(),
            levers: [vector; 2],
            tilted: none,
            axes: WideMat3::splat(simd, Mat3A::IDENTITY),
            bias: vector,
            compliance: zero,
            friction: zero,
            impulse: vector,
            coulomb: WideCoulomb::new(zero, vector, vector),
            jacobian: Jacobian::new(simd),
            rolling: Rolling {
                lanes: none,
                cold: none,
                friction: [zero; 2],
                bias: vector,
                impulse: vector,
                steps: StepSizes::new(zero, zero),
                jacobian: Jacobian::new(simd),
            },
        }
    }

    /// Empties the slot. What an empty lane multiplies by zero is cleared too, since a world that diverged may have left NaN.
    #[inline(always)]
    fn reset(&mut self, simd: S) {
        [self.lanes, self.tilted, self.rolling.lanes, self.rolling.cold] = [LaneSet::default(); 4];
        [self.levers[0], self.levers[1], self.impulse, self.rolling.impulse] = [WideVec3::zero(simd); 4];
        self.axes = WideMat3::splat(simd, Mat3A::IDENTITY);
        self.pairs.clear();
    }

    #[inline(always)]
    fn set(
        &mut self,
        lane: usize,
        Simulation { model, state, frames, collisions, .. }: &Simulation,
        index: usize,
    ) {
        let contact = &collisions.contacts[index];
        let ((first, second), ContactFrame { axes, bias, impulse }) =
            (contact.colliders(model), ContactFrame::new(contact, model.timestep));
        self.lanes.insert(lane);
        (self.is_stale, self.contacts[lane]) = (true, index);
        let links = contact.links(model);
        match self.pairs.iter_mut().find(|it| it.0 == links) {
            Some((_, lanes)) => lanes.insert(lane),
            None => self.pairs.push((links, LaneSet(1 << lane))),
        }
        for (lever, link) in self.levers.iter_mut().zip(links) {
            link.inspect(|link| lever.set(lane, contact.point - state.trees[link.tree].com));
        }
        if contact.normal != Vec3A::Z {
            self.tilted.insert(lane);
            self.axes.x.set(lane, axes.x_axis);
            self.axes.y.set(lane, axes.y_axis);
            self.axes.z.set(lane, axes.z_axis);
        }
        self.bias.set(lane, bias);
        self.impulse.set(lane, impulse);
        (self.compliance[lane], self.friction[lane]) = (compliance(first, second), contact.friction.sliding);
        if contact.friction.resists_rotation() {
            let rolling = &mut self.rolling;
            rolling.lanes.insert(lane);
            rolling.cold.insert(lane);
            (rolling.friction[0][lane], rolling.friction[1][lane]) =
                (contact.friction.rolling, contact.friction.spinning);
            rolling.bias.set(lane, axes.transpose() * relative_spin(frames, first, second));
            rolling.impulse.set(lane, axes.transpose() * contact.angular_impulse);
        }
    }

    #[inline(always)]
    fn to_world(&self, vector: Vector<S>) -> Vector<S> {
        self.axes.x * vector.x + self.axes.y * vector.y + self.axes.z * vector.z
    }

    /// Adds to an entry of the Jacobians the response of the first or the second link, in some lanes.
    #[inline(always)]
    fn add(&mut self, simd: S, entry: usize, response: &Response<S>, side: usize, lanes: LaneSet) {
        let (it, lever, sign) = (response, self.levers[side], lanes.fill(simd, [-1.0, 1.0][side]));
        let columns =
            [it.at_point(0, lever), it.at_point(1, lever), it.at_point(2, lever), it.at_point(3, lever)];
        self.jacobian.add(entry, columns, sign);
        if !lanes.intersection(self.rolling.lanes).is_empty() {
            self.rolling.jacobian.add(
                entry,
                [it.angular(0), it.angular(1), it.angular(2), it.angular(3)],
                sign,
            );
        }
    }
}

/// Builds a slot's Jacobians, and what follows from them.
#[fearless_simd_macros::simd]
fn build_slot<S: Simd>(simd: S, slot: &mut ContactSlot<S>, dynamics: &BatchDynamics<S>) {
    slot.jacobian.clear();
    slot.rolling.jacobian.clear();
    for at in 0..slot.pairs.len() {
        let ([first, second], lanes) = slot.pairs[at];
        let (of_first, of_second) = (dynamics.responses_if(first), dynamics.responses_if(second));
        for response in of_second {
            slot.add(simd, response.quad, response, 1, lanes);
        }
        for response in of_first {
            let comes_later =
                second.is_some() && !of_second.iter().any(|it| it.quad / 2 == response.quad / 2);
            slot.add(simd, response.quad + QUADS * usize::from(comes_later), response, 0, lanes);
        }
    }
    if !slot.tilted.is_empty() {
        slot.jacobian.rotate(&slot.axes);
        slot.rolling.jacobian.rotate(&slot.axes);
    }
    let (inverse_mass, softness) = (slot.jacobian.inverse_mass(simd), slot.compliance);
    let diagonal = inverse_mass.diagonal + WideVec3 { x: softness, y: softness, z: softness };
    slot.coulomb = WideCoulomb::new(slot.friction, diagonal, inverse_mass.off_diagonal);
    if !slot.rolling.lanes.is_empty() {
        slot.rolling.steps = StepSizes::for_rotation(slot.rolling.jacobian.inverse_mass(simd));
    }
    slot.is_stale = false;
}
