//! Coupled phase oscillators, as in the central pattern generators of Ijspeert et al. (2007).

use std::f32::consts::{PI, TAU};

use base::{Diagram, Link, Stream};
use genome::Genes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dataflow::{Dataflow, Transcript, Value};
use crate::{Blueprint, Brain, Ports, scramble_weights};

/// The spread, in founders, of all the sensors' weights into one sum. It is slight, so that founders have a clear rhythm.
const FEEDBACK: f32 = 0.3;

/// A central pattern generator: a chain of coupled oscillators, one for each effector. Genes set their shared frequency
/// `f`, and for each its amplitude `a`, offset `c` and phase lag `φ`. An effector is `c + u + a sin θ`, where `θ̇ = 2πf
/// (1 + v cos θ) + coupling Σ sin(θⱼ − φⱼ − θ + φ)` over its neighbours, and `u` and `v` are weighted sums of the
/// sensors.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Oscillator {
    /// The greatest frequency, in Hz. The least frequency is a tenth of this.
    #[schemars(range(min = 0.01, max = 50.0))]
    fastest: f64,
    /// How quickly neighbouring oscillators fall back into step, per second.
    #[schemars(range(min = 0.0, max = 100.0))]
    coupling: f64,
    /// Whether the sensors affect the oscillators. If not, control is open-loop.
    feedback: bool,
}

impl Default for Oscillator {
    fn default() -> Self {
        Self { fastest: 2.0, coupling: 4.0, feedback: true }
    }
}

impl Blueprint for Oscillator {
    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain> {
        let sensors = if self.feedback { ports.sensors } else { 0 };
        let spread = FEEDBACK / (sensors.max(1) as f32).sqrt();
        let frequency = genes.real(self.fastest as f32 / 10.0, self.fastest as f32);
        let node = |_| {
            genes.begin_unit();
            let (amplitude, offset, lag) =
                (genes.real(0.0, 1.0), genes.weight(FEEDBACK), genes.real(-PI, PI));
            let weights = (0..sensors).map(|_| [genes.weight(spread), genes.weight(spread)]).collect();
            Node { amplitude, offset, lag: libm::sincosf(lag).into(), weights, phase: 0.0, angle: [0.0, 1.0] }
        };
        let nodes = (0..ports.effectors).map(node).collect();
        let (coupling, waves) = (self.coupling as f32, vec![0.0; ports.effectors]);
        Box::new(Chain { frequency, coupling, nodes, waves, sensors: ports.sensors })
    }
}

#[derive(Clone)]
struct Chain {
    frequency: f32,
    coupling: f32,
    nodes: Vec<Node>,
    /// `sin θ` of each oscillator.
    waves: Vec<f32>,
    sensors: usize,
}

/// One oscillator. Angles are kept as sine and cosine too, so that adding them needs no trigonometry.
#[derive(Clone)]
struct Node {
    amplitude: f32,
    offset: f32,
    lag: [f32; 2],
    /// The weights of each sensor into `u` and `v`.
    weights: Vec<[f32; 2]>,
    /// `θ − φ`
    phase: f32,
    angle: [f32; 2],
}

impl Brain for Chain {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        // A stronger pull would overshoot within one decision.
        let pull = (self.coupling * period).min(0.25);
        let mut behind = [0.0; 2];
        for (index, effector) in effectors.iter_mut().enumerate() {
            let ahead = self.nodes.get(index + 1).map_or([0.0; 2], |it| it.angle);
            let node = &mut self.nodes[index];
            let [sine, cosine] = node.angle;
            let feedback = node.weights.iter().zip(sensors);
            let [u, v] =
                feedback.fold([0.0; 2], |[u, v], (it, sensor)| [u + it[0] * sensor, v + it[1] * sensor]);
            let (wave, slope) =
                (sine * node.lag[1] + cosine * node.lag[0], cosine * node.lag[1] - sine * node.lag[0]);
            self.waves[index] = wave;
            *effector = (node.offset + u + node.amplitude * wave).clamp(-1.0, 1.0);

            let apart = (behind[0] + ahead[0]) * cosine - (behind[1] + ahead[1]) * sine;
            let phase = node.phase + TAU * self.frequency * period * (1.0 + v * slope) + pull * apart;
            node.phase = phase - TAU * ((phase / TAU) as i32) as f32;
            behind = std::mem::replace(&mut node.angle, libm::sincosf(node.phase).into());
        }
    }

    fn transcribe<'a>(&self, flow: &'a Dataflow, period: f32, sensors: &[Value<'a>]) -> Transcript<'a> {
        let (pull, zero) = ((self.coupling * period).min(0.25), flow.constant(0.0));
        let phases = Vec::from_iter(self.nodes.iter().map(|_| flow.memory(0.0)));
        let angles = Vec::from_iter(phases.iter().map(|it| ["sin", "cos"].map(|name| it.value.call(name))));
        let effector = |(index, node): (usize, &Node)| {
            let [behind, ahead] =
                [index.wrapping_sub(1), index + 1].map(|it| *angles.get(it).unwrap_or(&[zero; 2]));
            let ([sine, cosine], feedback) = (angles[index], node.weights.iter().zip(sensors));
            let [u, v] =
                feedback.fold([zero; 2], |[u, v], (it, &sensor)| [u + sensor * it[0], v + sensor * it[1]]);
            let (wave, slope) =
                (sine * node.lag[1] + cosine * node.lag[0], cosine * node.lag[1] - sine * node.lag[0]);
            let apart = (behind[0] + ahead[0]) * cosine - (behind[1] + ahead[1]) * sine;
            let phase =
                phases[index].value + (v * slope + 1.0) * (TAU * self.frequency * period) + apart * pull;
            phases[index].store(phase - (phase / TAU).call("trunc") * TAU);
            (u + node.offset + wave * node.amplitude).clamp(-1.0, 1.0)
        };
        Ok(self.nodes.iter().enumerate().map(effector).collect())
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }

    fn is_deterministic(&self) -> bool {
        true
    }

    fn neurons(&self) -> &[f32] {
        &self.waves
    }

    fn scramble(&mut self, stream: &mut Stream) -> bool {
        self.frequency *= stream.between(0.3, 1.7);
        self.nodes.iter_mut().for_each(|node| node.lag = libm::sincosf(stream.between(-PI, PI)).into());
        let nodes = self.nodes.iter_mut();
        let weights =
            nodes.flat_map(|it| it.weights.iter_mut().flatten().chain([&mut it.amplitude, &mut it.offset]));
        scramble_weights(weights, stream)
    }

    fn diagram(&self) -> Diagram {
        let (first, count, mut links) = (1 + self.sensors, self.nodes.len(), Vec::new());
        for (own, node) in (first..).zip(&self.nodes) {
            links.push(Link::weighted(own, own + count, node.amplitude));
            links.push(Link::weighted(0, own + count, node.offset));
            if own > first {
                links.extend([Link::weighted(own - 1, own, 1.0), Link::weighted(own, own - 1, 1.0)]);
            }
            for (sensor, &[u, v]) in (1..).zip(&node.weights) {
                links.extend([Link::weighted(sensor, own + count, u), Link::weighted(sensor, own, v)]);
            }
        }
        Diagram { nodes: vec![format!("{:.2} Hz", self.frequency); count], links }
    }
}
