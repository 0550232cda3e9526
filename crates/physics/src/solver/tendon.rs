//! The springs, friction and limits of tendons, and the motors on tendons and sites: constraints of one row each.

use fearless_simd::Simd;

use super::gradient::{Gradient, Gradients};
use super::row::{RowConstraint, rate_change};
use super::row_spec::{MAX_RETURN_SPEED, RowSpec, Servo, TYPICAL_LEVER, servo, within_range};
use crate::dynamics::Dynamics;
use crate::impulses::Account;
use crate::lanes::{Block, clamp, max};
use crate::model::Model;
use crate::step_context::StepContext;
use crate::{Drive, Tendon};

/// The least compliance of a row, which keeps its mass finite where the tendon cannot move.
const MIN_COMPLIANCE: f32 = 1e-6;
/// The most rows of one tendon: its spring and damper, its friction, and its limits.
const ROWS: usize = 3;

#[derive(Clone, Debug)]
struct TendonConstraint {
    row: RowConstraint,
    gradient: Gradient,
    account: Account,
    /// The index in [`TendonSolver::impulses`] at which the impulse is kept between steps.
    slot: usize,
}

/// The tendons of one island, and the impulses that all islands keep for warm starting.
#[derive(Clone, Debug)]
pub(super) struct TendonSolver {
    active: Vec<TendonConstraint>,
    gradients: Gradients,
    /// The last impulse of each motor, and then of each row of each tendon.
    pub impulses: Vec<f32>,
}

impl TendonSolver {
    pub(super) fn new(model: &Model) -> Self {
        let impulses = vec![0.0; model.motors.len() + ROWS * model.linkage.ties.tendons.len()];
        Self { active: Vec::new(), gradients: Gradients::default(), impulses }
    }

    #[inline(always)]
    pub(super) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        island: &[usize],
        dynamics: &Dynamics,
    ) {
        let (model, dt) = (step.model, step.model.timestep);
        self.active.clear();
        self.gradients.clear();
        for own in island.iter().map(|&tree| &model.trees[tree].linkage) {
            for &index in &own.motors {
                let (mounted, command) = (&model.motors[index], step.state.commands[index]);
                let gradient =
                    self.gradients.of_transmission(simd, step, dynamics, mounted.motor.transmission);
                let spec = match mounted.motor.drive {
                    // A target that is out of reach makes the row give all of its impulse.
                    Drive::Torque => RowSpec {
                        allowed: [f32::MAX.copysign(command); 2],
                        max_impulse: command.abs() * dt,
                        ..RowSpec::default()
                    },
                    _ => servo(
                        mounted.into(),
                        command,
                        [gradient.value, gradient.rate],
                        gradient.inverse_mass,
                        dt,
                    ),
                };
                self.activate(spec, &gradient, Account::Applied, index);
            }
            for &index in &own.tendons {
                self.add_tendon(
                    simd,
                    step,
                    dynamics,
                    &model.linkage.ties.tendons[index],
                    model.motors.len() + ROWS * index,
                );
            }
        }
    }

    #[inline(always)]
    fn add_tendon<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        dynamics: &Dynamics,
        tendon: &Tendon,
        slot: usize,
    ) {
        let &Tendon { range, stiffness, slack, damping, friction, .. } = tendon;
        if range.is_none() && stiffness + damping + friction == 0.0 {
            return;
        }
        let (gradient, dt) = (self.gradients.of_tendon(simd, step, dynamics, tendon), step.model.timestep);
        let Gradient { value: length, rate, inverse_mass, .. } = gradient;
        let stiffness = if slack[0] < length && length < slack[1] { 0.0 } else { stiffness };
        if stiffness + damping > 0.0 {
            let spring =
                Servo { stiffness, damping, commands_rate: 0.0, strength: f32::INFINITY, back_emf: 0.0 };
            let spec = servo(spring, clamp(length, slack), [length, rate], inverse_mass, dt);
            self.activate(spec, &gradient, Account::Applied, slot);
        }
        if friction > 0.0 {
            let spec = RowSpec { allowed: [-rate; 2], max_impulse: friction * dt, ..RowSpec::default() };
            self.activate(spec, &gradient, Account::Passive, slot + 1);
        }
        if let Some(range) = range {
            let speed =
                if tendon.segments.is_empty() { MAX_RETURN_SPEED / TYPICAL_LEVER } else { MAX_RETURN_SPEED };
            let allowed = within_range([length, rate], range, speed, dt);
            self.activate(
                RowSpec { allowed, max_impulse: f32::MAX, ..RowSpec::default() },
                &gradient,
                Account::Passive,
                slot + 2,
            );
        }
    }

    fn activate(&mut self, spec: RowSpec, gradient: &Gradient, account: Account, slot: usize) {
        let spec = RowSpec { compliance: max(spec.compliance, MIN_COMPLIANCE), ..spec };
        let row =
            RowConstraint::new(spec, gradient.blocks.clone(), gradient.inverse_mass, self.impulses[slot]);
        self.active.push(TendonConstraint { row, gradient: gradient.clone(), account, slot });
    }

    #[inline(always)]
    pub(super) fn warm_start<S: Simd>(&self, simd: S, u: &mut [Block]) {
        for constraint in &self.active {
            constraint.row.warm_start(simd, &self.gradients.blocks, u);
        }
    }

    /// Updates each constraint once. Returns the largest change of rate.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&mut self, simd: S, u: &mut [Block]) -> f32 {
        let mut largest = 0.0;
        for constraint in &mut self.active {
            largest = max(largest, constraint.row.solve(simd, &self.gradients.blocks, u));
        }
        largest
    }

    #[inline(always)]
    pub(super) fn store_impulses<S: Simd>(&mut self, simd: S, model: &Model, dynamics: &mut Dynamics) {
        for &TendonConstraint { row: RowConstraint { impulse, .. }, ref gradient, account, slot } in
            &self.active
        {
            self.impulses[slot] = impulse;
            self.gradients.distribute(gradient, impulse, account, dynamics);
            if let Some(motor) = model.motors.get(slot) {
                let rate = gradient.rate
                    + rate_change(simd, &self.gradients.blocks[gradient.blocks.clone()], &dynamics.u);
                dynamics.trees[motor.link.tree].impulses.linkage_motor_work += max(impulse * rate, 0.0);
            }
        }
    }
}
