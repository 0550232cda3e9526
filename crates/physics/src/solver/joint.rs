//! Servos and joint limits: single rows, taken from `K`.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::Vec3A;

use super::least_velocity;
use crate::dynamics::Dynamics;
use crate::lanes::{Block, add_scaled, dot, greater, lesser};
use crate::model::{Model, Tree};
use crate::state::State;
use crate::{Drive, JointKind};

/// How fast a joint that is past its limit may be pushed back, in m/s.
const FASTEST_RETURN: f32 = 0.4;

/// Metres per radian, wherever a turn is weighed against a shift.
const TYPICAL_LEVER: f32 = 0.2;

/// Asks that a joint's rate end up within a range. A servo's range is a single value.
#[derive(Clone, Debug)]
struct Demand {
    dofs: Range<usize>,
    /// The share of each of them in the rate.
    weights: Vec3A,
    /// Where the joint's tree starts in `u`.
    first_block: usize,
    /// The changes of rate that would satisfy it.
    allowed: [f32; 2],
    /// The rate that it concedes per unit of impulse.
    compliance: f32,
    /// On the impulse.
    bounds: [f32; 2],
    /// Where its impulse is kept between steps.
    slot: usize,
}

#[derive(Clone, Debug)]
struct Row {
    demand: Demand,
    blocks: Range<usize>,
    /// `row · row`
    response: f32,
    /// `1 / (response + compliance)`
    mass: f32,
    impulse: f32,
}

#[derive(Clone, Debug)]
pub(super) struct JointRows {
    rows: Vec<Row>,
    blocks: Vec<Block>,
    waiting: Vec<Demand>,
    /// The last impulse of each motor, and then of each link's limit.
    impulses: Vec<f32>,
    motor_count: usize,
}

impl JointRows {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            rows: Vec::new(),
            blocks: Vec::new(),
            waiting: Vec::new(),
            impulses: vec![0.0; model.motors.len() + model.links.len()],
            motor_count: model.motors.len(),
        }
    }

    pub(super) fn servo_impulses(&self) -> &[f32] {
        &self.impulses[..self.motor_count]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.blocks.clear();
        self.waiting.clear();
    }

    /// Adds a tree's servos, and those of its limits that pushed in the last step. The others wait.
    #[inline(always)]
    pub(super) fn add_tree<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        tree: &Tree,
        state: &State,
        dynamics: &mut Dynamics,
    ) {
        for motor in tree.motors.clone() {
            if let Some(demand) = servo(model, tree, state, motor) {
                self.add(simd, model, dynamics, demand);
            }
        }
        for link in tree.links.clone() {
            match limit(model, tree, state, link, self.motor_count + link) {
                Some(demand) if self.impulses[demand.slot] != 0.0 => self.add(simd, model, dynamics, demand),
                Some(demand) => self.waiting.push(demand),
                None => {}
            }
        }
    }

    /// Adds the waiting limits that `u` would break, and says whether there were any.
    #[inline(always)]
    pub(super) fn admit<S: Simd>(&mut self, simd: S, model: &Model, dynamics: &mut Dynamics) -> bool {
        let before = self.rows.len();
        for index in (0..self.waiting.len()).rev() {
            let demand = &self.waiting[index];
            let change = demand.weights.dot(padded(&dynamics.rate_changes[demand.dofs.clone()]));
            if change < demand.allowed[0] || change > demand.allowed[1] {
                let demand = self.waiting.swap_remove(index);
                self.add(simd, model, dynamics, demand);
            }
        }
        self.rows.len() > before
    }

    /// Adds a row, and applies its last impulse as a first guess.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, model: &Model, dynamics: &mut Dynamics, demand: Demand) {
        let (dofs, start) = (&model.dofs[demand.dofs.clone()], self.blocks.len());
        for block in 0..dofs[0].row.len() {
            let mut sum = f32x8::splat(simd, 0.0);
            for (dof, weight) in dofs.iter().zip(demand.weights.to_array()) {
                sum += dynamics.k[dof.row.start + block].load(simd) * weight;
            }
            self.blocks.push(Block::of(sum));
        }
        let row = &self.blocks[start..];
        let response = dot(simd, row, row);
        let impulse = confined(self.impulses[demand.slot], demand.bounds);
        add_scaled(simd, &mut dynamics.u[demand.first_block..], row, impulse);
        let mass = 1.0 / (response + demand.compliance);
        self.rows.push(Row { demand, blocks: start..self.blocks.len(), response, mass, impulse });
    }

    /// Relaxes each row once. Returns the largest change of velocity.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&mut self, simd: S, u: &mut [Block]) -> f32 {
        let mut largest = 0.0;
        for row in &mut self.rows {
            let (blocks, u) = (&self.blocks[row.blocks.clone()], &mut u[row.demand.first_block..]);
            let unaided = dot(simd, blocks, u) - row.impulse * row.response;
            let impulse =
                confined((confined(unaided, row.demand.allowed) - unaided) * row.mass, row.demand.bounds);
            add_scaled(simd, u, blocks, impulse - row.impulse);
            largest = greater(largest, (impulse - row.impulse).abs() * row.response);
            row.impulse = impulse;
        }
        largest * TYPICAL_LEVER
    }

    #[inline(always)]
    pub(super) fn store_impulses(&mut self) {
        for row in &self.rows {
            self.impulses[row.demand.slot] = row.impulse;
        }
    }
}

/// The values of a joint's one or three degrees of freedom.
#[inline(always)]
fn padded(values: &[f32]) -> Vec3A {
    match *values {
        [x, y, z] => Vec3A::new(x, y, z),
        _ => Vec3A::X * values[0],
    }
}

#[inline(always)]
fn confined(value: f32, [least, most]: [f32; 2]) -> f32 {
    lesser(greater(value, least), most)
}

/// A servo is implicit: its impulse is `dt · gain · (wanted − q̇')` at the new rate `q̇'`. For a
/// position servo, `q' = q + dt q̇'` makes the gain `damping + dt · stiffness`.
#[inline(always)]
fn servo(model: &Model, tree: &Tree, state: &State, index: usize) -> Option<Demand> {
    let (mounted, dt) = (&model.motors[index], model.timestep);
    let (motor, dof) = (&mounted.motor, mounted.dof);
    let (gain, pull) = match motor.drive {
        Drive::Torque => return None,
        Drive::Velocity { gain } => (gain, gain * state.commands[mounted.command]),
        Drive::Position { stiffness, damping } => {
            (damping + dt * stiffness, stiffness * (state.commands[mounted.command] - state.positions[dof]))
        }
    };
    (gain > 0.0).then(|| Demand {
        dofs: dof..dof + 1,
        weights: Vec3A::X,
        first_block: tree.blocks.start,
        allowed: [confined(pull / gain, [-motor.top_speed, motor.top_speed]) - state.rates[dof]; 2],
        compliance: 1.0 / (dt * gain),
        bounds: motor.torque_range(state.rates[dof]).map(|torque| torque * dt),
        slot: index,
    })
}

#[inline(always)]
fn limit(model: &Model, tree: &Tree, state: &State, index: usize, slot: usize) -> Option<Demand> {
    let link = &model.links[index];
    let [least, most] = link.joint.range?;
    let (positions, rates) = (&state.positions[link.dofs.clone()], &state.rates[link.dofs.clone()]);
    let (gaps, axis, rate) = if link.joint.kind == JointKind::Ball {
        // A ball's limit is that of a hinge about the axis on which it has turned.
        let (axis, angle) = Vec3A::from_slice(positions).normalize_and_length();
        ([f32::INFINITY, most - angle], axis, axis.dot(Vec3A::from_slice(rates)))
    } else {
        ([positions[0] - least, most - positions[0]], Vec3A::X, rates[0])
    };
    let per_metre = if let JointKind::Slider(_) = link.joint.kind { 1.0 } else { 1.0 / TYPICAL_LEVER };
    let [upward, downward] = gaps.map(|gap| least_velocity(gap, model.timestep, FASTEST_RETURN * per_metre));
    Some(Demand {
        dofs: link.dofs.clone(),
        weights: axis,
        first_block: tree.blocks.start,
        allowed: [upward - rate, -downward - rate],
        compliance: 0.0,
        bounds: [f32::MIN, f32::MAX],
        slot,
    })
}
