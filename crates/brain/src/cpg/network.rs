//! The running network. Its state is in double precision, in which it follows Revolve2's through a whole trial.

use std::f32::consts::PI;
use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::{Add, Mul};

use base::{Diagram, Link, Stream};

use super::{MotorLayout, Steering, Weight};
use crate::dataflow::{Dataflow, Transcript, Value};
use crate::{Brain, scramble_weights};

/// On the landmark's side, a swing is `(1 − |bearing| / π)` to this power of the usual (Luo et al. 2023).
const SIDE_POWER: usize = 7;

#[derive(Clone)]
pub(super) struct Network {
    /// Each motor's `x`, and then each motor's `y`.
    state: Vec<f64>,
    /// A link of weight `w` from `a` to `b` adds `w b` to the rate of `a`, and `−w a` to the rate of `b`.
    links: Vec<(usize, usize, f64)>,
    motors: Vec<Motor>,
    steering: Steering,
    bearing: Option<[usize; 2]>,
    sensors: usize,
    /// Each motor's `x`, for traces.
    outputs: Vec<f32>,
    /// Scratch space for a step.
    stages: [Vec<f64>; 2],
}

#[derive(Clone, Copy)]
struct Motor {
    /// 1 on the left of the body, −1 on the right, and 0 in the middle.
    side: f32,
    gain: f32,
    offset: f32,
}

impl Network {
    /// A network that has no links yet.
    pub(super) fn new(layout: &MotorLayout, steering: Steering) -> Self {
        let (count, motor) =
            (layout.motors.len(), |side: i32| Motor { side: side as f32, gain: 0.0, offset: 0.0 });
        Self {
            state: [vec![FRAC_1_SQRT_2; count], vec![-FRAC_1_SQRT_2; count]].concat(),
            links: Vec::new(),
            motors: layout.motors.iter().map(|it| motor(it.cell[1].signum())).collect(),
            steering,
            bearing: layout.bearing.filter(|_| steering != Steering::None),
            sensors: layout.sensors,
            outputs: vec![0.0; count],
            stages: Default::default(),
        }
    }

    /// Gives a weight its value, from −1 to 1. For a link that is a share of `limit`.
    pub(super) fn set(&mut self, weight: Weight, value: f32, limit: f64) {
        let rate = f64::from(value) * limit;
        match weight {
            Weight::Frequency(motor) => self.links.push((motor, self.motors.len() + motor, rate)),
            Weight::Coupling([earlier, later]) => self.links.push((earlier, later, rate)),
            Weight::Gain(motor) => self.motors[motor].gain = value,
            Weight::Offset(motor) => self.motors[motor].offset = value,
        }
    }
}

/// Takes one step of the classical Runge–Kutta method. For linear equations `ṡ = A s`, that is the series of `exp(hA) s` up to
/// its fourth power, which Horner's rule gives as `s + hA (s + hA/2 (s + hA/3 (s + hA/4 s)))`.
fn runge_kutta<T, W>(
    state: &mut Vec<T>,
    links: &[(usize, usize, f64)],
    step: f64,
    stages: &mut [Vec<T>; 2],
    factor: fn(f64) -> W,
) where
    T: Copy + Add<Output = T> + Mul<W, Output = T>,
{
    let [start, inner] = stages;
    start.clone_from(state);
    for divisor in [4.0, 3.0, 2.0, 1.0] {
        std::mem::swap(inner, state);
        state.clone_from(start);
        for &(a, b, weight) in links {
            let share = weight * step / divisor;
            state[a] = state[a] + inner[b] * factor(share);
            state[b] = state[b] + inner[a] * factor(-share);
        }
    }
}

/// A period in whole microseconds. As an `f32` it is slightly out, and the error of each phase would grow with time.
fn exact(period: f32) -> f64 {
    (f64::from(period) * 1e6).round() / 1e6
}

impl Brain for Network {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        runge_kutta(&mut self.state, &self.links, exact(period), &mut self.stages, |it| it);
        self.state.iter_mut().for_each(|it| *it = it.clamp(-1.0, 1.0));
        self.outputs.iter_mut().zip(&self.state).for_each(|(output, &x)| *output = x as f32);
        effectors.copy_from_slice(&self.outputs);

        let Some([ahead, left]) = self.bearing.map(|it| it.map(|sensor| sensors[sensor])) else { return };
        let bearing = libm::atan2f(left, ahead);
        let (turn, weakened) =
            (bearing.clamp(-1.0, 1.0), [1.0 - bearing.abs() / PI; SIDE_POWER].iter().product::<f32>());
        for (effector, Motor { side, gain, offset }) in effectors.iter_mut().zip(&self.motors) {
            *effector = match self.steering {
                Steering::Sides if side * bearing > 0.0 => *effector * weakened,
                _ => (*effector * (1.0 + turn * gain) + turn * offset).clamp(-1.0, 1.0),
            };
        }
    }

    fn transcribe<'a>(&self, flow: &'a Dataflow, period: f32, sensors: &[Value<'a>]) -> Transcript<'a> {
        let memories = Vec::from_iter(self.state.iter().map(|&it| flow.memory(it as f32)));
        let mut state = Vec::from_iter(memories.iter().map(|it| it.value));
        runge_kutta(&mut state, &self.links, exact(period), &mut Default::default(), |it| it as f32);
        let mut outputs =
            Vec::from_iter(memories.iter().zip(state).map(|(it, value)| it.store(value.clamp(-1.0, 1.0))));
        outputs.truncate(self.motors.len());

        let Some([ahead, left]) = self.bearing.map(|it| it.map(|sensor| sensors[sensor])) else {
            return Ok(outputs);
        };
        let size = left.call("fabs");
        let acute =
            ahead.if_zero(left.if_zero(0.0, PI / 2.0), size.divided(ahead.call("fabs"), 0.0).call("atan"));
        let angle = ahead.if_less(0.0, -acute + PI, acute);
        let (bearing, kept) = (left.if_less(0.0, -angle, angle), -(angle / PI) + 1.0);
        let (turn, weakened) =
            (bearing.clamp(-1.0, 1.0), (1..SIDE_POWER).fold(kept, |power, _| power * kept));
        let steered = |(output, &Motor { side, gain, offset }): (Value<'a>, _)| match self.steering {
            Steering::Sides => (bearing * side).if_greater(0.0, output * weakened, output),
            _ => (output * (turn * gain + 1.0) + turn * offset).clamp(-1.0, 1.0),
        };
        Ok(outputs.into_iter().zip(&self.motors).map(steered).collect())
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }

    fn is_deterministic(&self) -> bool {
        true
    }

    fn neurons(&self) -> &[f32] {
        &self.outputs
    }

    fn scramble(&mut self, stream: &mut Stream) -> bool {
        let mut weights = Vec::from_iter(self.links.iter().map(|link| link.2 as f32));
        scramble_weights(&mut weights, stream);
        // Shuffling alone would leave a lone oscillator much as it was.
        self.links
            .iter_mut()
            .zip(weights)
            .for_each(|(link, it)| link.2 = (it * stream.between(0.3, 1.7)).into());
        scramble_weights(self.motors.iter_mut().flat_map(|it| [&mut it.gain, &mut it.offset]), stream)
    }

    /// Each oscillator is one node, which is labelled with its own frequency.
    fn diagram(&self) -> Diagram {
        let (first, count, mut diagram) = (1 + self.sensors, self.motors.len(), Diagram::default());
        for &(a, b, weight) in &self.links {
            let (a, b, weight) = (first + a, first + b, weight as f32);
            if b == a + count {
                diagram.nodes.push(format!("{:.2} Hz", weight.abs() / (2.0 * PI)));
                diagram.links.push(Link::weighted(a, b, 1.0));
            } else {
                diagram.links.extend([Link::weighted(b, a, weight), Link::weighted(a, b, -weight)]);
            }
        }
        if let Some([_, left]) = self.bearing {
            let weight = |it: &Motor| if self.steering == Steering::Sides { -it.side } else { it.offset };
            let effectors = (first + count..).zip(&self.motors);
            diagram.links.extend(effectors.map(|(to, motor)| Link::weighted(1 + left, to, weight(motor))));
        }
        diagram
    }
}
