//! A brain.

use std::f32::consts::TAU;

use rabbitstew::{Blueprint, Brain, Genes, Ports};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each effector follows a sine wave of its own.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Waves {
    /// The highest frequency, in hertz.
    #[schemars(range(min = 0.01, max = 10.0))]
    fastest: f32,
    /// The lowest frequency, in hertz.
    #[schemars(range(min = 0.0, max = 10.0))]
    slowest: f32,
}

impl Default for Waves {
    fn default() -> Self {
        Self { fastest: 1.0, slowest: 0.0 }
    }
}

impl Blueprint for Waves {
    fn check(&self, _ports: Ports) -> Result<(), String> {
        if self.slowest <= self.fastest { Ok(()) } else { Err("slowest must not exceed fastest".into()) }
    }

    fn build(&self, ports: Ports, genes: &mut Genes) -> Box<dyn Brain> {
        let wave = |_| Wave {
            size: genes.real(0.0, 1.0),
            frequency: genes.real(self.slowest, self.fastest),
            phase: genes.real(0.0, 1.0),
        };
        Box::new(Running((0..ports.effectors).map(wave).collect()))
    }
}

#[derive(Clone)]
struct Wave {
    size: f32,
    frequency: f32,
    /// In turns.
    phase: f32,
}

#[derive(Clone)]
struct Running(Vec<Wave>);

impl Brain for Running {
    fn think(&mut self, period: f32, _sensors: &[f32], effectors: &mut [f32]) {
        for (effector, wave) in effectors.iter_mut().zip(&mut self.0) {
            // `f32::sin` differs between machines, and so would the results.
            *effector = wave.size * libm::sinf(TAU * wave.phase);
            wave.phase = (wave.phase + wave.frequency * period).fract();
        }
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }
}
