//! A robot's controller as source code, which takes what its sensors measure and gives what its motors are told.

mod c;
mod ports;
mod python;
mod statements;

use std::collections::BTreeSet;

use brain::Brain;
use brain::dataflow::{Dataflow, Operation};
use environment::Cuts;

use self::ports::Port;
use crate::{Morphology, Sensor};

/// One decision of a brain in a body, ready to be printed.
pub struct Controller {
    /// The seconds between decisions.
    period: f32,
    inputs: Vec<Port>,
    /// Each output, and the operation that gives it.
    outputs: Vec<(Port, usize)>,
    operations: Vec<Operation>,
    /// Each remembered number's first value, and the operation that gives its next.
    memory: Vec<(f32, usize)>,
}

impl Controller {
    /// The controller of a robot with these `cuts`. The error is why there is none, in words that follow "its brain".
    pub fn new(body: &Morphology, brain: &dyn Brain, cuts: &Cuts, period: f32) -> Result<Self, &'static str> {
        let (flow, mut inputs) = (Dataflow::default(), Vec::new());
        let (zero, decisions) = (flow.constant(0.0), flow.decisions());
        let reading = |(index, sensor): (usize, &Sensor)| match *sensor {
            _ if cuts.readings.contains(&index) => zero,
            Sensor::Zero => zero,
            Sensor::Clock { rate } => (decisions * (rate * period)).call("sin"),
            _ => {
                let (port, centre, scale) = ports::input(body, sensor);
                // Several copies of a circuit may read one sensor.
                let at = inputs.iter().position(|it: &Port| it.name == port.name).unwrap_or(inputs.len());
                inputs.extend((at == inputs.len()).then_some(port));
                (flow.input(at) - centre) * scale
            }
        };
        let readings = Vec::from_iter(body.sensors.iter().enumerate().map(reading));
        let wanted = brain.transcribe(&flow, period, &readings)?;

        let mut outputs = Vec::new();
        for (index, effector) in body.effectors.iter().enumerate() {
            let mut level =
                wanted.get(index).filter(|_| !cuts.effectors.contains(&index)).map_or(zero, |it| *it);
            if effector.ramp.is_finite() {
                let (last, most) = (flow.memory(0.0), effector.ramp * period);
                level = last.store(last.value + (level - last.value).clamp(-most, most));
            }
            let (port, gain, offset) = ports::output(body, index);
            let command =
                (level * effector.scale + effector.centre).clamp(effector.bounds[0], effector.bounds[1]);
            outputs.push((port, ((command - offset) / gain).index));
        }
        let (operations, memory) = flow.finish();
        let mut controller = Self { period, inputs, outputs, operations, memory };
        controller.keep_needed_inputs();
        Ok(controller)
    }

    /// Whether each operation has any effect on an output, now or at a later decision.
    fn needed(&self) -> Vec<bool> {
        let mut needed = vec![false; self.operations.len()];
        let mut pending = Vec::from_iter(self.outputs.iter().map(|it| it.1));
        while let Some(index) = pending.pop() {
            match self.operations[index] {
                _ if std::mem::replace(&mut needed[index], true) => {}
                Operation::Recall(slot) => pending.push(self.memory[slot].1),
                operation => pending.extend(statements::operands(operation)),
            }
        }
        needed
    }

    /// Drops the inputs on which no output depends, so that a robot need not have those sensors.
    fn keep_needed_inputs(&mut self) {
        let needed = self.needed();
        let read = self
            .operations
            .iter()
            .zip(needed)
            .filter_map(|it| if let (&Operation::Input(at), true) = it { Some(at) } else { None });
        let kept = Vec::from_iter(BTreeSet::from_iter(read));
        for operation in &mut self.operations {
            if let Operation::Input(at) = operation {
                *at = kept.partition_point(|it| it < at);
            }
        }
        self.inputs = kept.into_iter().map(|at| self.inputs[at].clone()).collect();
    }
}
