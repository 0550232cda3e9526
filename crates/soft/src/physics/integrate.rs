//! One substep of the classical Runge-Kutta method.
//!
//! The positions of the second stage need no force, and those of the third and the fourth need only the forces of the first
//! two. So the springs are worked out twice in a substep, not four times, each time for two stages side by side.

use fearless_simd::{Simd, f64x4, prelude::*};

use super::wide::{Block, Lanes, deinterleave_pairs, firsts, interleave_pairs, load, store};
use super::{BLOCK, Model, Pairs, SUBSTEP, State};

const GRAVITY: f64 = 110.0;
const DRAG: f64 = 0.1;
/// In each substep, a spring's rest length is its present length, moved by this share towards its goal. So only this
/// share of the stiffness holds the spring to its goal, and the rest of it damps.
const CONVERGENCE: f64 = 0.006;
/// The stiffness of the plane at height 0, and its friction.
const PLANE_STIFFNESS: f64 = 1.4e7;
const PLANE_FRICTION: f64 = 2.0;
const PLANE_GRIP: f64 = 0.2;

/// An x and a y in each of two stages.
type Staged = [f64; 4];

#[derive(Clone)]
pub(super) struct Integrator {
    /// For each spring, twice: the length that it is driven to, and its rest length in this substep.
    goals: Pairs,
    rest_lengths: Pairs,
    /// Each spring's length in the last two stages.
    lengths: Pairs,
    /// The [`Staged`] position of each point.
    stages: Pairs,
    /// The [`Staged`] force of each spring on each end, as [`Model::force`] lists them.
    forces: Pairs,
    /// For each block of points, after two stages: the third stage's velocity, and the weighted sums of the changes in
    /// position and in velocity.
    partial: Pairs,
}

impl Integrator {
    pub(super) fn new(model: &Model) -> Self {
        let (points, springs) = (model.blocks() * BLOCK, model.ends.len());
        Self {
            goals: model.lengths.clone(),
            rest_lengths: Pairs::zeros(springs),
            lengths: Pairs::zeros(springs),
            stages: Pairs::zeros(2 * points),
            forces: Pairs::zeros(4 * springs + 2),
            partial: Pairs::zeros(3 * points),
        }
    }

    pub(super) fn set_goal(&mut self, spring: usize, length: f64) {
        self.goals[spring] = [length; 2];
    }

    /// Each spring's length in the third stage and in the fourth.
    pub(super) fn lengths(&self) -> &Pairs {
        &self.lengths
    }

    /// Moves the points, and clears their contact forces. Returns how far any coordinate is from the fourth stage's.
    #[inline(always)]
    pub(super) fn step<S: Simd>(&mut self, simd: S, model: &Model, state: &mut State) -> f64 {
        let blocks = model.blocks();
        let positions = &mut state.positions.blocks_mut()[..blocks];
        let velocities = &mut state.velocities.blocks_mut()[..blocks];
        let contacts = &mut state.contact_forces.blocks_mut()[..blocks];
        let previous = &mut state.previous.blocks_mut()[..blocks];
        let freedom = &model.freedom.blocks()[..blocks];

        let stages = &mut self.stages.blocks_mut().as_chunks_mut().0[..blocks];
        for block in 0..blocks {
            let (x1, v1) = (load(simd, &positions[block]), load(simd, &velocities[block]));
            store_stages([x1, x1 + v1 * SUBSTEP * 0.5], &mut stages[block]);
        }

        self.pull::<S, true>(simd, model);
        let forces = self.forces.as_flattened().as_chunks().0;
        let stages = &mut self.stages.blocks_mut().as_chunks_mut().0[..blocks];
        let partial = &mut self.partial.blocks_mut().as_chunks_mut::<3>().0[..blocks];
        for (block, rows) in model.forces_on.iter().enumerate() {
            let (x1, v1) = (load(simd, &positions[block]), load(simd, &velocities[block]));
            let (contact, [f1, f2]) = (load(simd, &contacts[block]), sum_forces(simd, rows, forces));
            let (dx1, dv1) = (v1 * SUBSTEP, acceleration(f1, contact, x1, v1) * SUBSTEP);
            let (x2, v2) = (x1 + dx1 * 0.5, v1 + dv1 * 0.5);
            let (dx2, dv2) = (v2 * SUBSTEP, acceleration(f2, contact, x2, v2) * SUBSTEP);
            let (x3, v3) = (x1 + dx2 * 0.5, v1 + dv2 * 0.5);
            store_stages([x3, x1 + v3 * SUBSTEP], &mut stages[block]);
            store(v3, &mut partial[block][0]);
            store(dx1 + dx2 * 2.0, &mut partial[block][1]);
            store(dv1 + dv2 * 2.0, &mut partial[block][2]);
        }

        self.pull::<S, false>(simd, model);
        let forces = self.forces.as_flattened().as_chunks().0;
        let stages = &self.stages.blocks().as_chunks::<2>().0[..blocks];
        let partial = &self.partial.blocks().as_chunks::<3>().0[..blocks];
        let mut slack = Lanes::splat(simd, 0.0);
        for (block, rows) in model.forces_on.iter().enumerate() {
            let (x1, v1) = (load(simd, &positions[block]), load(simd, &velocities[block]));
            let (contact, [f3, f4]) = (load(simd, &contacts[block]), sum_forces(simd, rows, forces));
            let [x3, x4] = deinterleave_pairs(load(simd, &stages[block][0]), load(simd, &stages[block][1]));
            let v3 = load(simd, &partial[block][0]);
            let dv3 = acceleration(f3, contact, x3, v3) * SUBSTEP;
            let v4 = v1 + dv3;
            let dv4 = acceleration(f4, contact, x4, v4) * SUBSTEP;
            let dx = (load(simd, &partial[block][1]) + v3 * SUBSTEP * 2.0 + v4 * SUBSTEP) / 6.0;
            let dv = (load(simd, &partial[block][2]) + dv3 * 2.0 + dv4) / 6.0;
            let free = load(simd, &freedom[block]);
            let x = x1 + dx * free;
            slack = slack.max((x - x4).abs());
            store(x1, &mut previous[block]);
            store(x, &mut positions[block]);
            store(v1 + dv * free, &mut velocities[block]);
            contacts[block] = Block::default();
        }
        slack.reduce_max()
    }

    /// Works out the springs' forces in two stages. In the first two of a substep, that sets the rest lengths.
    #[inline(always)]
    fn pull<S: Simd, const IS_FIRST: bool>(&mut self, simd: S, model: &Model) {
        let (points, ends) = (self.stages.as_flattened().as_chunks().0, model.ends.as_chunks::<BLOCK>().0);
        let (goals, stiffnesses) =
            (&self.goals.blocks()[..ends.len()], &model.stiffnesses.blocks()[..ends.len()]);
        let rest_lengths = &mut self.rest_lengths.blocks_mut()[..ends.len()];
        let lengths = &mut self.lengths.blocks_mut()[..ends.len()];
        let forces = &mut self.forces.blocks_mut().as_chunks_mut::<4>().0[..ends.len()];
        for (block, ends) in ends.iter().enumerate() {
            let low = span(simd, points, ends[0]).combine(span(simd, points, ends[1]));
            let high = span(simd, points, ends[2]).combine(span(simd, points, ends[3]));
            let (xx, yy) = (low * low).deinterleave(high * high);
            let length = (xx + yy).sqrt();
            let rest = if IS_FIRST {
                let rest = firsts(length + (load(simd, &goals[block]) - length) * CONVERGENCE);
                store(rest, &mut rest_lengths[block]);
                rest
            } else {
                store(length, &mut lengths[block]);
                load(simd, &rest_lengths[block])
            };
            let tension = (length - rest) * load(simd, &stiffnesses[block]) / length;
            let (of_low, of_high) = tension.interleave(tension);
            let (low, high) = (low * of_low, high * of_high);
            for (force, to) in [-low, -high, low, high].into_iter().zip(&mut forces[block]) {
                store(force, to);
            }
        }
    }
}

/// The vector from a spring's second end to its first, in two stages.
#[inline(always)]
fn span<S: Simd>(simd: S, points: &[Staged], [a, b]: [u32; 2]) -> f64x4<S> {
    f64x4::simd_from(simd, points[a as usize]) - f64x4::simd_from(simd, points[b as usize])
}

#[inline(always)]
fn store_stages<S: Simd>([first, second]: [Lanes<S>; 2], to: &mut [Block; 2]) {
    let [low, high] = interleave_pairs(first, second);
    store(low, &mut to[0]);
    store(high, &mut to[1]);
}

/// The total force of the springs on a block of points, in each of two stages.
#[inline(always)]
fn sum_forces<S: Simd>(simd: S, rows: &[[u32; BLOCK]], forces: &[Staged]) -> [Lanes<S>; 2] {
    let mut sums = [f64x4::splat(simd, 0.0); BLOCK];
    for row in rows {
        for point in 0..BLOCK {
            sums[point] += f64x4::simd_from(simd, forces[row[point] as usize]);
        }
    }
    deinterleave_pairs(sums[0].combine(sums[1]), sums[2].combine(sums[3]))
}

/// The acceleration of a block of points, whose masses are 1.
#[inline(always)]
fn acceleration<S: Simd>(springs: Lanes<S>, contact: Lanes<S>, x: Lanes<S>, v: Lanes<S>) -> Lanes<S> {
    const HEIGHTS: u64 = 0b1010_1010;
    let force = springs + v * -DRAG + load(x.simd, &[[0.0, -GRAVITY]; BLOCK]) + contact;
    if x.simd_lt(0.0).to_bitmask() & HEIGHTS == 0 {
        return force;
    }
    force + Lanes::simd_from(x.simd, plane_forces(x.to_array(), v.to_array()))
}

/// The forces of the plane at height 0 on a block of points.
#[cold]
fn plane_forces(positions: [f64; 8], velocities: [f64; 8]) -> [f64; 8] {
    let mut forces = [0.0; 8];
    for x in (0..8).step_by(2).filter(|x| positions[x + 1] < 0.0) {
        let normal = positions[x + 1] * -PLANE_STIFFNESS;
        forces[x] = -PLANE_FRICTION * (normal * libm::tanh(velocities[x] * normal * PLANE_GRIP));
        forces[x + 1] = normal;
    }
    forces
}
