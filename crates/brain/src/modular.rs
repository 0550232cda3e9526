//! Copies of one brain, each wired to some of a body's sensors and effectors, and to its neighbours.

use base::{Diagram, Stream};

use crate::dataflow::{Dataflow, Transcript, Value};
use crate::program::Listing;
use crate::{Brain, Input, Module, Ports, Trainable, Wiring};

/// One brain made of a copy in each module.
pub struct ModularBrain {
    copies: Vec<Box<dyn Brain>>,
    wiring: Wiring,
    /// Room for the inputs and the outputs of all copies.
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl ModularBrain {
    /// The ports of a copy, given those of its module and the number of signals.
    pub fn ports(module: Ports, signals: usize) -> Ports {
        Ports::new(module.sensors + 2 * signals, module.effectors + signals)
    }

    /// Puts a copy of `brain` in each module. All modules have the same size, and `sensors` counts the whole body's
    /// sensors.
    pub fn new(brain: &dyn Brain, modules: Vec<Module>, sensors: usize, signals: usize) -> Self {
        let wiring = Wiring::new(modules, sensors, signals);
        let (ports, count) = (wiring.ports(), wiring.modules.len());
        let (inputs, outputs) = (vec![0.0; count * ports.sensors], vec![0.0; count * ports.effectors]);
        Self { copies: (0..count).map(|_| brain.duplicate()).collect(), wiring, inputs, outputs }
    }
}

impl Brain for ModularBrain {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let Ports { sensors: reads, effectors: writes } = self.wiring.ports();
        self.wiring.read(sensors, &mut self.inputs);
        for (index, copy) in self.copies.iter_mut().enumerate().rev() {
            copy.think(
                period,
                &self.inputs[index * reads..][..reads],
                &mut self.outputs[index * writes..][..writes],
            );
        }
        self.wiring.write(&self.outputs, effectors);
    }

    fn trainable(&self) -> Option<Trainable> {
        Some(Trainable { wiring: self.wiring.clone(), ..self.copies[0].trainable()? })
    }

    fn transcribe<'a>(&self, flow: &'a Dataflow, period: f32, sensors: &[Value<'a>]) -> Transcript<'a> {
        let (Wiring { modules, signals, shares, .. }, zero) = (&self.wiring, flow.constant(0.0));
        let sent =
            Vec::from_iter(modules.iter().map(|_| Vec::from_iter((0..*signals).map(|_| flow.memory(0.0)))));
        let mut effectors =
            vec![
                zero;
                modules.iter().flat_map(|it| it.effectors.iter().flatten()).max().map_or(0, |it| it + 1)
            ];
        for (index, (module, copy)) in modules.iter().zip(&self.copies).enumerate().rev() {
            let own = module.sensors.iter().map(|source| match *source {
                Input::Sensor(slot) => sensors[slot],
                Input::Greatest([first, last]) => {
                    sensors[first + 1..=last].iter().fold(sensors[first], |a, &b| a.if_greater(b, a, b))
                }
                Input::Constant(value) => flow.constant(value),
            });
            let children = || (0..modules.len()).filter(|&child| modules[child].parent == Some(index));
            let from_parent =
                (0..*signals).map(|signal| module.parent.map_or(zero, |it| sent[it][signal].value));
            let from_children = (0..*signals)
                .map(|signal| children().fold(zero, |sum, it| sum + sent[it][signal].value * shares[it]));
            let outputs =
                copy.transcribe(flow, period, &Vec::from_iter(own.chain(from_parent).chain(from_children)))?;
            for (effector, &output) in module.effectors.iter().zip(&outputs) {
                effector.inspect(|&slot| effectors[slot] = output);
            }
            for (memory, &output) in sent[index].iter().zip(&outputs[module.effectors.len()..]) {
                memory.store(output);
            }
        }
        Ok(effectors)
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        let copies = self.copies.iter().map(|copy| copy.duplicate()).collect();
        Box::new(Self {
            copies,
            wiring: self.wiring.clone(),
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
        })
    }

    fn error(&self) -> Option<base::Abort> {
        self.copies[0].error()
    }

    fn is_deterministic(&self) -> bool {
        self.copies.iter().all(|copy| copy.is_deterministic())
    }

    fn begin(&mut self, mut stream: Stream) {
        self.copies.iter_mut().for_each(|copy| copy.begin(base::Seed::new(stream.bits().into()).stream()));
    }

    /// The neurons of the only copy or, if there are several copies, the signals.
    fn neurons(&self) -> &[f32] {
        if let [only] = &self.copies[..] { only.neurons() } else { &self.wiring.sent }
    }

    /// The copies stay alike.
    fn scramble(&mut self, stream: &mut Stream) -> bool {
        self.copies.iter_mut().all(|copy| copy.scramble(&mut stream.clone()))
    }

    /// A policy reads too much for its wiring to be worth a drawing.
    fn diagram(&self) -> Diagram {
        if self.copies[0].trainable().is_some() { Diagram::default() } else { self.wiring.diagram() }
    }

    /// The listing that all copies share. If there are several, names leave out the part.
    fn listing(&self, sensors: &[String], effectors: &[String]) -> Listing {
        let Wiring { modules, signals, .. } = &self.wiring;
        let own = |name: &String| {
            name.split_once('.').filter(|_| modules.len() > 1).map_or(&**name, |it| it.1).into()
        };
        let numbered = |stem: &'static str| (0..*signals).map(move |signal| format!("{stem}.{signal}"));
        let sensor = |at: usize| {
            let slot = modules.iter().find_map(|module| module.sensors[at].sensor());
            slot.map_or(String::new(), |slot| own(&sensors[slot]))
        };
        let effector = |at: usize| {
            let slot = modules.iter().find_map(|module| module.effectors[at]);
            slot.map_or("unused".into(), |slot| own(&effectors[slot]))
        };
        let inputs =
            (0..modules[0].sensors.len()).map(sensor).chain(numbered("parent")).chain(numbered("children"));
        let outputs = (0..modules[0].effectors.len()).map(effector).chain(numbered("signal"));
        self.copies[0].listing(&inputs.collect::<Vec<_>>(), &outputs.collect::<Vec<_>>())
    }
}
