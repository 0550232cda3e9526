//! Servos and joint limits: single rows, taken from `K`.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*};

use super::demand::{Demand, TYPICAL_LEVER, limit, servo};
use crate::JointKind;
use crate::dynamics::Dynamics;
use crate::lanes::{Block, add_scaled, confined, dot, greater};
use crate::model::{Model, Tree};
use crate::state::State;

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
    /// The links whose limits may yet need a row. A ball may need several.
    waiting: Vec<usize>,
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
            if let Some(demand) = servo(model, tree.blocks.start, state, motor) {
                self.add(simd, model, dynamics, demand);
            }
        }
        for link in tree.links.clone().filter(|&link| model.links[link].joint.range.is_some()) {
            let pushed = self.impulses[self.motor_count + link] != 0.0;
            if pushed && let Some(demand) = limit(model, state, link, None) {
                self.add(simd, model, dynamics, demand);
            }
            if !pushed || model.links[link].joint.kind == JointKind::Ball {
                self.waiting.push(link);
            }
        }
    }

    /// Adds the waiting limits that `u` would break, and says whether there were any.
    #[inline(always)]
    pub(super) fn admit<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        state: &State,
        dynamics: &mut Dynamics,
    ) -> bool {
        let before = self.rows.len();
        for index in (0..self.waiting.len()).rev() {
            let link = self.waiting[index];
            if let Some(demand) = limit(model, state, link, Some(&dynamics.rate_changes)) {
                if model.links[link].joint.kind != JointKind::Ball {
                    self.waiting.swap_remove(index);
                }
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
        let impulse = confined(std::mem::take(&mut self.impulses[demand.slot]), demand.bounds);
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
            self.impulses[row.demand.slot] += row.impulse;
        }
    }
}
