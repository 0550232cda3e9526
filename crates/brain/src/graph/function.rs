//! What a neuron computes. Sims named his 23 functions but gave no formulas; these are ours.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dataflow::Value;

/// No neuron's value goes beyond this, so no loop of neurons can overflow.
const LARGEST_VALUE: f32 = 8.0;
/// The time constant of `smooth`, in seconds.
const SMOOTHING: f32 = 0.25;
/// The greatest frequency of an oscillator, in Hz.
const FASTEST_OSCILLATION: f32 = 4.0;

/// What a neuron computes from its weighted inputs `a`, `b`, `c` and `d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Function {
    /// The plain neuron: tanh of the sum of its inputs.
    Weighted,
    /// `a + b`
    Sum,
    /// `a × b`
    Product,
    /// `a / b`, or 0 where `b` is 0.
    Divide,
    /// 1 if `a + b > c`, else −1.
    SumThreshold,
    /// 1 if `a > b`, else −1.
    GreaterThan,
    /// The sign of `a`: −1, 0 or 1.
    SignOf,
    /// The lesser of `a` and `b`.
    Min,
    /// The greater of `a` and `b`.
    Max,
    /// The absolute value of `a`.
    Abs,
    /// `b` if `a > 0`, else `c`.
    If,
    /// From `a` to `b` as `c` goes from 0 to 1.
    Interpolate,
    /// `sin a`
    Sin,
    /// `cos a`
    Cos,
    /// `atan a`
    Atan,
    /// The natural logarithm of the absolute value of `a`.
    Log,
    /// `e` to the power `a`.
    Expt,
    /// `1 / (1 + exp(−a))`
    Sigmoid,
    /// The integral of `a` over seconds.
    Integrate,
    /// The change of `a` per second.
    Differentiate,
    /// `a`, with a lag of a quarter of a second.
    Smooth,
    /// What `a` was when `b` was last above 0.
    Memory,
    /// A sine wave of `1 + a` Hz, at most 4, shifted by `b + c` half cycles, with an amplitude of `1 + d`.
    OscillateWave,
    /// A sawtooth wave, whose inputs set its frequency, phase and amplitude as they do for `oscillate-wave`.
    OscillateSaw,
}

impl Function {
    /// The plain neuron, and Sims' 23.
    #[rustfmt::skip]
    pub const ALL: [Self; 24] = [
        Self::Weighted, Self::Sum, Self::Product, Self::Divide, Self::SumThreshold, Self::GreaterThan,
        Self::SignOf, Self::Min, Self::Max, Self::Abs, Self::If, Self::Interpolate, Self::Sin, Self::Cos,
        Self::Atan, Self::Log, Self::Expt, Self::Sigmoid, Self::Integrate, Self::Differentiate,
        Self::Smooth, Self::Memory, Self::OscillateWave, Self::OscillateSaw,
    ];

    pub(super) fn oscillates(self) -> bool {
        matches!(self, Self::OscillateWave | Self::OscillateSaw)
    }

    /// How many inputs a new neuron may be given.
    pub(super) fn arity(self) -> RangeInclusive<usize> {
        use Function::*;
        match self {
            Weighted => 1..=4,
            SignOf | Abs | Sin | Cos | Atan | Log | Expt | Sigmoid => 1..=1,
            Integrate | Differentiate | Smooth => 1..=1,
            Sum | Product | Divide | GreaterThan | Min | Max | Memory | OscillateWave | OscillateSaw => 2..=2,
            SumThreshold | If | Interpolate => 3..=3,
        }
    }

    /// The neuron's next value, `dt` seconds on. `state` is the neuron's memory, which starts at zero.
    #[inline]
    pub(super) fn apply(self, [a, b, c, d]: [f32; 4], state: &mut f32, dt: f32) -> f32 {
        let truth = |holds: bool| if holds { 1.0 } else { -1.0 };
        let before = *state;
        let mut store = |value: f32| {
            *state = value;
            value
        };
        let value = match self {
            Self::Weighted => libm::tanhf((a + b) + (c + d)),
            Self::Sum => a + b,
            Self::Product => a * b,
            Self::Divide if b == 0.0 => 0.0,
            Self::Divide => a / b,
            Self::SumThreshold => truth(a + b > c),
            Self::GreaterThan => truth(a > b),
            Self::SignOf if a == 0.0 => 0.0,
            Self::SignOf => truth(a > 0.0),
            Self::Min if a < b => a,
            Self::Min => b,
            Self::Max if a > b => a,
            Self::Max => b,
            Self::Abs => a.abs(),
            Self::If if a > 0.0 => b,
            Self::If => c,
            Self::Interpolate => a + (b - a) * c.clamp(0.0, 1.0),
            Self::Sin => libm::sinf(a),
            Self::Cos => libm::cosf(a),
            Self::Atan => libm::atanf(a),
            Self::Log => libm::logf(a.abs()),
            Self::Expt => libm::expf(a),
            Self::Sigmoid => 1.0 / (1.0 + libm::expf(-a)),
            Self::Integrate => store((before + a * dt).clamp(-LARGEST_VALUE, LARGEST_VALUE)),
            Self::Differentiate => (store(a) - before) / dt,
            Self::Smooth => store(before + (a - before) * dt / (dt + SMOOTHING)),
            Self::Memory => store(if b > 0.0 { a } else { before }),
            Self::OscillateWave => {
                (1.0 + d) * libm::sinf(TAU * store(next_phase(before, a, dt)) + PI * (b + c))
            }
            Self::OscillateSaw => {
                (1.0 + d) * (2.0 * cycle(store(next_phase(before, a, dt)) + (b + c) / 2.0 + 0.5) - 1.0)
            }
        };
        value.clamp(-LARGEST_VALUE, LARGEST_VALUE)
    }

    /// The code of [`Self::apply`]. Exponents and logarithms are kept finite, which changes no result once it is clamped.
    pub(super) fn transcribe<'a>(
        self,
        [a, b, c, d]: [Value<'a>; 4],
        state: &mut Value<'a>,
        dt: f32,
    ) -> Value<'a> {
        let before = *state;
        let mut store = |value: Value<'a>| {
            *state = value;
            value
        };
        let cycle = |cycles: Value<'a>| cycles - cycles.call("floor");
        let next_phase = || cycle(before + (a + 1.0).clamp(-FASTEST_OSCILLATION, FASTEST_OSCILLATION) * dt);
        let exp = |power: Value<'a>| power.clamp(-80.0, 80.0).call("exp");
        let value = match self {
            Self::Weighted => ((a + b) + (c + d)).call("tanh"),
            Self::Sum => a + b,
            Self::Product => a * b,
            Self::Divide => a.divided(b, 0.0),
            Self::SumThreshold => (a + b).if_greater(c, 1.0, -1.0),
            Self::GreaterThan => a.if_greater(b, 1.0, -1.0),
            Self::SignOf => a.if_zero(0.0, a.if_greater(0.0, 1.0, -1.0)),
            Self::Min => a.if_less(b, a, b),
            Self::Max => a.if_greater(b, a, b),
            Self::Abs => a.call("fabs"),
            Self::If => a.if_greater(0.0, b, c),
            Self::Interpolate => a + (b - a) * c.clamp(0.0, 1.0),
            Self::Sin => a.call("sin"),
            Self::Cos => a.call("cos"),
            Self::Atan => a.call("atan"),
            Self::Log => a.call("fabs").clamp(1e-9, 1e9).call("log"),
            Self::Expt => exp(a),
            Self::Sigmoid => (exp(-a) + 1.0).reciprocal(),
            Self::Integrate => store((before + a * dt).clamp(-LARGEST_VALUE, LARGEST_VALUE)),
            Self::Differentiate => (store(a) - before) / dt,
            Self::Smooth => store(before + (a - before) * dt / (dt + SMOOTHING)),
            Self::Memory => store(b.if_greater(0.0, a, before)),
            Self::OscillateWave => (d + 1.0) * (store(next_phase()) * TAU + (b + c) * PI).call("sin"),
            Self::OscillateSaw => (d + 1.0) * (cycle(store(next_phase()) + (b + c) / 2.0 + 0.5) * 2.0 - 1.0),
        };
        value.clamp(-LARGEST_VALUE, LARGEST_VALUE)
    }
}

fn next_phase(phase: f32, input: f32, dt: f32) -> f32 {
    cycle(phase + (1.0 + input).clamp(-FASTEST_OSCILLATION, FASTEST_OSCILLATION) * dt)
}

/// The fractional part of a number of cycles.
fn cycle(cycles: f32) -> f32 {
    cycles - cycles.floor()
}
