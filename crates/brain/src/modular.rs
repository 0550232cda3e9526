//! Copies of one brain, each wired to some of a body's sensors and effectors, and to its neighbours.

use base::{Diagram, Link, Stream};

use crate::dataflow::{Dataflow, Transcript, Value};
use crate::program::Listing;
use crate::{Brain, Ports};

/// How one copy of a brain is wired to the body.
#[derive(Clone, Debug)]
pub struct Module {
    /// The inputs that the copy reads, before any signals.
    pub sensors: Vec<Input>,
    /// For each number that the copy writes, before any signals: the body's effector, if the body has one for it.
    pub effectors: Vec<Option<usize>>,
    /// The index of the parent module, which comes earlier.
    pub parent: Option<usize>,
}

/// One number that a copy reads.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    /// The body's sensor with this index.
    Sensor(usize),
    /// The greatest of the body's sensors from the first of these indices to the second.
    Greatest([usize; 2]),
    /// A fixed value.
    Constant(f32),
}

impl Input {
    fn sensor(self) -> Option<usize> {
        if let Self::Sensor(index) | Self::Greatest([index, _]) = self { Some(index) } else { None }
    }
}

/// One brain made of a copy in each module. Each copy also writes some signals. At the next decision it reads its
/// parent's signals, and then the means of its children's.
pub struct ModularBrain {
    copies: Vec<Box<dyn Brain>>,
    wiring: Wiring,
}

#[derive(Clone)]
struct Wiring {
    modules: Vec<Module>,
    /// The number of sensors of the whole body.
    sensors: usize,
    signals: usize,
    /// Each module's share in the mean that its parent receives.
    shares: Vec<f32>,
    /// For each module: the signals that it sent, and the means that it receives from its children.
    sent: Vec<f32>,
    received: Vec<f32>,
    /// Scratch space for the copy that is running.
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
        let ports = Self::ports(Ports::new(modules[0].sensors.len(), modules[0].effectors.len()), signals);
        let share = |module: &Module| {
            1.0 / modules.iter().filter(|other| other.parent == module.parent).count() as f32
        };
        let wiring = Wiring {
            sensors,
            signals,
            shares: modules.iter().map(share).collect(),
            sent: vec![0.0; modules.len() * signals],
            received: vec![0.0; modules.len() * signals],
            inputs: vec![0.0; ports.sensors],
            outputs: vec![0.0; ports.effectors],
            modules,
        };
        Self { copies: wiring.modules.iter().map(|_| brain.duplicate()).collect(), wiring }
    }
}

impl Brain for ModularBrain {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let Wiring { modules, signals, shares, sent, received, inputs, outputs, .. } = &mut self.wiring;
        let signals = *signals;
        received.fill(0.0);
        for (index, module) in modules.iter().enumerate() {
            let Some(parent) = module.parent else { continue };
            for signal in 0..signals {
                received[parent * signals + signal] += sent[index * signals + signal] * shares[index];
            }
        }
        // Children first, so that each still finds what its parent sent last time.
        for (index, (module, copy)) in modules.iter().zip(&mut self.copies).enumerate().rev() {
            let (own, others) = inputs.split_at_mut(module.sensors.len());
            for (input, source) in own.iter_mut().zip(&module.sensors) {
                *input = match *source {
                    Input::Sensor(slot) => sensors[slot],
                    Input::Greatest([first, last]) => {
                        sensors[first..=last].iter().fold(f32::MIN, |a, &b| a.max(b))
                    }
                    Input::Constant(value) => value,
                };
            }
            for signal in 0..signals {
                others[signal] = module.parent.map_or(0.0, |parent| sent[parent * signals + signal]);
                others[signals + signal] = received[index * signals + signal];
            }
            copy.think(period, inputs, outputs);
            for (effector, &output) in module.effectors.iter().zip(&*outputs) {
                effector.inspect(|&slot| effectors[slot] = output);
            }
            (0..signals)
                .for_each(|signal| sent[index * signals + signal] = outputs[module.effectors.len() + signal]);
        }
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
        Box::new(Self { copies, wiring: self.wiring.clone() })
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

    /// Each copy is one node.
    fn diagram(&self) -> Diagram {
        let Wiring { modules, sensors, signals, .. } = &self.wiring;
        let (first, mut links) = (1 + sensors, Vec::new());
        for (own, module) in (first..).zip(modules) {
            let read = module.sensors.iter().filter_map(|input| Some([1 + input.sensor()?, own]));
            let written = module.effectors.iter().flatten().map(|slot| [own, first + modules.len() + slot]);
            let parent = module.parent.filter(|_| *signals > 0);
            let signals =
                parent.into_iter().flat_map(|parent| [[first + parent, own], [own, first + parent]]);
            links.extend(read.chain(written).chain(signals).map(|[from, to]| Link::weighted(from, to, 1.0)));
        }
        Diagram { nodes: (0..modules.len()).map(|index| format!("copy {index}")).collect(), links }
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
