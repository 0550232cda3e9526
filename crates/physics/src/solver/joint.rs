//! Servos and joint limits: single rows, taken from `K`.

use std::ops::Range;

use fearless_simd::Simd;
use glam::Vec3A;

use super::least_velocity;
use crate::dynamics::Dynamics;
use crate::lanes::{Block, add_scaled, dot};
use crate::model::{Model, Tree};
use crate::state::State;
use crate::{Drive, JointKind};

/// How fast a joint that is past its limit may be pushed back, in rad/s or m/s.
const FASTEST_TURN_BACK: f32 = 2.0;
const FASTEST_SLIDE_BACK: f32 = 0.5;

/// The speed, in rad/s or m/s, that impacts within one step may add to a joint.
const SURPRISE_RATE: f32 = 30.0;

/// Metres per radian, to weigh a joint's error against a contact's.
const TYPICAL_LEVER: f32 = 0.2;

/// Seeks `row · u + offset + compliance · impulse = 0`, with the impulse within `bounds`.
#[derive(Clone, Debug)]
struct Row {
    blocks: Range<usize>,
    /// Where its tree starts in `u`.
    first_block: usize,
    offset: f32,
    compliance: f32,
    bounds: [f32; 2],
    /// `row · row + compliance`, and its inverse.
    response: f32,
    mass: f32,
    impulse: f32,
    /// Where the impulse is kept between steps.
    slot: usize,
}

#[derive(Clone, Debug)]
pub(super) struct JointRows {
    rows: Vec<Row>,
    blocks: Vec<Block>,
    /// The last impulse of each motor, and then of each link's lower and upper limit.
    impulses: Vec<f32>,
    motor_count: usize,
}

impl JointRows {
    pub(super) fn new(model: &Model) -> Self {
        let impulses = vec![0.0; model.motors.len() + 2 * model.links.len()];
        Self { rows: Vec::new(), blocks: Vec::new(), impulses, motor_count: model.motors.len() }
    }

    pub(super) fn servo_impulses(&self) -> &[f32] {
        &self.impulses[..self.motor_count]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.blocks.clear();
    }

    #[inline(always)]
    pub(super) fn add_tree<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        tree: &Tree,
        state: &State,
        dynamics: &mut Dynamics,
    ) {
        let first_row = self.rows.len();
        self.add_servos(simd, model, tree, state, dynamics);
        self.add_limits(simd, model, tree, state, dynamics);
        for row in self.rows[first_row..].iter().filter(|row| row.impulse != 0.0) {
            add_scaled(
                simd,
                &mut dynamics.u[row.first_block..],
                &self.blocks[row.blocks.clone()],
                row.impulse,
            );
        }
    }

    /// A servo is implicit: its impulse is `dt · gain · (wanted − q̇')` at the new rate `q̇'`. For a
    /// position servo, `q' = q + dt q̇'` makes the gain `damping + dt · stiffness`.
    #[inline(always)]
    fn add_servos<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        tree: &Tree,
        state: &State,
        dynamics: &Dynamics,
    ) {
        let dt = model.timestep;
        for slot in tree.motors.clone() {
            let mounted = &model.motors[slot];
            let (motor, command, rate) =
                (&mounted.motor, state.commands[mounted.command], state.rates[mounted.dof]);
            let (gain, pull) = match motor.drive {
                Drive::Torque => continue,
                Drive::Velocity { gain } => (gain, gain * command),
                Drive::Position { stiffness, damping } => {
                    (damping + dt * stiffness, stiffness * (command - state.positions[mounted.dof]))
                }
            };
            if gain > 0.0 {
                let wanted = (pull / gain).clamp(-motor.top_speed, motor.top_speed);
                let blocks = self.push_blocks(simd, model, dynamics, mounted.dof, &[1.0]);
                let bounds = motor.torque_range(rate).map(|torque| torque * dt);
                self.push_row(simd, tree, blocks, [rate - wanted, 1.0 / (dt * gain)], bounds, slot);
            }
        }
    }

    #[inline(always)]
    fn add_limits<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        tree: &Tree,
        state: &State,
        dynamics: &Dynamics,
    ) {
        let dt = model.timestep;
        let is_servoed = !self.rows.is_empty();
        for index in tree.links.clone() {
            let link = &model.links[index];
            let Some([least, most]) = link.joint.range else { continue };
            let (positions, rates) = (&state.positions[link.dofs.clone()], &state.rates[link.dofs.clone()]);

            // A ball's limit is that of a hinge about the axis on which it has turned.
            let (position, axis, rate) = if link.joint.kind == JointKind::Ball {
                let turn = Vec3A::from_slice(positions);
                let axis = turn.normalize_or(Vec3A::X);
                (turn.length(), axis, axis.dot(Vec3A::from_slice(rates)))
            } else {
                (positions[0], Vec3A::X, rates[0])
            };
            let mut free_rate = rate;
            for (k, weight) in link.dofs.clone().zip(axis.to_array()) {
                free_rate += weight
                    * dot(simd, &dynamics.k[model.dofs[k].row.clone()], &dynamics.u[tree.blocks.clone()]);
            }
            let lower_gap = if link.joint.kind == JointKind::Ball { f32::INFINITY } else { position - least };
            let fastest = if let JointKind::Slider(_) = link.joint.kind {
                FASTEST_SLIDE_BACK
            } else {
                FASTEST_TURN_BACK
            };

            for (side, gap, away) in [(0, lower_gap, 1.0), (1, most - position, -1.0)] {
                let slot = self.motor_count + 2 * index + side;
                if gap < dt * (SURPRISE_RATE + (-away * free_rate).max(0.0))
                    || (is_servoed && gap.is_finite())
                {
                    let weights = (axis * away).to_array();
                    let blocks =
                        self.push_blocks(simd, model, dynamics, link.dofs.start, &weights[..link.dofs.len()]);
                    let offset = away * rate - least_velocity(gap, dt, fastest);
                    self.push_row(simd, tree, blocks, [offset, 0.0], [0.0, f32::INFINITY], slot);
                } else {
                    self.impulses[slot] = 0.0;
                }
            }
        }
    }

    /// Stores a weighted sum of the rows of `K` from `first_dof` on.
    #[inline(always)]
    fn push_blocks<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        dynamics: &Dynamics,
        first_dof: usize,
        weights: &[f32],
    ) -> Range<usize> {
        let start = self.blocks.len();
        self.blocks.resize(start + model.dofs[first_dof].row.len(), Block::ZERO);
        for (dof, &weight) in model.dofs[first_dof..].iter().zip(weights) {
            add_scaled(simd, &mut self.blocks[start..], &dynamics.k[dof.row.clone()], weight);
        }
        start..self.blocks.len()
    }

    #[inline(always)]
    fn push_row<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        blocks: Range<usize>,
        [offset, compliance]: [f32; 2],
        bounds: [f32; 2],
        slot: usize,
    ) {
        let row = &self.blocks[blocks.clone()];
        let response = dot(simd, row, row) + compliance;
        let impulse = self.impulses[slot].max(bounds[0]).min(bounds[1]);
        let first_block = tree.blocks.start;
        self.rows.push(Row {
            blocks,
            first_block,
            offset,
            compliance,
            bounds,
            response,
            mass: 1.0 / response,
            impulse,
            slot,
        });
    }

    /// Relaxes each row once. Returns the largest change of velocity.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&mut self, simd: S, u: &mut [Block]) -> f32 {
        let mut largest = 0.0_f32;
        for row in &mut self.rows {
            let (blocks, u) = (&self.blocks[row.blocks.clone()], &mut u[row.first_block..]);
            let error = dot(simd, blocks, u) + row.offset + row.compliance * row.impulse;
            let impulse = (row.impulse - error * row.mass).max(row.bounds[0]).min(row.bounds[1]);
            if impulse != row.impulse {
                add_scaled(simd, u, blocks, impulse - row.impulse);
                largest = largest.max((impulse - row.impulse).abs() * row.response);
                row.impulse = impulse;
            }
        }
        largest * TYPICAL_LEVER
    }

    #[inline(always)]
    pub(super) fn store_impulses(&mut self) {
        for row in &self.rows {
            self.impulses[row.slot] = row.impulse;
        }
    }
}
