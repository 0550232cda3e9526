//! How copies of one brain are wired to a body's sensors and effectors, and to their neighbours.

use base::{Diagram, Link};
use ppo::Usage;

use crate::{ModularBrain, Ports};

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

impl Module {
    /// The module that has all of a body's sensors and effectors.
    pub(crate) fn whole(sensors: usize, effectors: usize) -> Self {
        Self {
            sensors: (0..sensors).map(Input::Sensor).collect(),
            effectors: (0..effectors).map(Some).collect(),
            parent: None,
        }
    }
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
    pub(crate) fn sensor(self) -> Option<usize> {
        if let Self::Sensor(index) | Self::Greatest([index, _]) = self { Some(index) } else { None }
    }
}

/// Modules of one size, and the signals that they have sent. Each copy also writes some signals. At the next decision it
/// reads its parent's signals, and then the means of its children's.
#[derive(Clone)]
pub struct Wiring {
    pub(crate) modules: Vec<Module>,
    /// The number of sensors of the whole body.
    sensors: usize,
    pub(crate) signals: usize,
    /// Each module's share in the mean that its parent receives.
    pub(crate) shares: Vec<f32>,
    /// The signals that each module has sent.
    pub(crate) sent: Vec<f32>,
}

impl Wiring {
    pub(crate) fn new(modules: Vec<Module>, sensors: usize, signals: usize) -> Self {
        let share = |module: &Module| {
            1.0 / modules.iter().filter(|other| other.parent == module.parent).count() as f32
        };
        Self {
            shares: modules.iter().map(share).collect(),
            sent: vec![0.0; modules.len() * signals],
            modules,
            sensors,
            signals,
        }
    }

    /// The ports of each copy.
    pub(crate) fn ports(&self) -> Ports {
        ModularBrain::ports(
            Ports::new(self.modules[0].sensors.len(), self.modules[0].effectors.len()),
            self.signals,
        )
    }

    /// Fills in the inputs of each copy in turn, from the body's sensors and the last signals.
    #[inline]
    pub fn read(&self, sensors: &[f32], inputs: &mut [f32]) {
        let (width, signals) = (self.ports().sensors, self.signals);
        for (index, module) in self.modules.iter().enumerate() {
            let (own, others) = inputs[index * width..][..width].split_at_mut(module.sensors.len());
            for (input, source) in own.iter_mut().zip(&module.sensors) {
                *input = match *source {
                    Input::Sensor(slot) => sensors[slot],
                    Input::Greatest([first, last]) => {
                        sensors[first..=last].iter().fold(f32::MIN, |a, &b| a.max(b))
                    }
                    Input::Constant(value) => value,
                };
            }
            others.fill(0.0);
            let Some(parent) = module.parent else { continue };
            for signal in 0..signals {
                inputs[(index + 1) * width - 2 * signals + signal] = self.sent[parent * signals + signal];
                inputs[(parent + 1) * width - signals + signal] +=
                    self.sent[index * signals + signal] * self.shares[index];
            }
        }
    }

    /// Takes the outputs of each copy in turn to the body's effectors, and keeps their signals.
    #[inline]
    pub fn write(&mut self, outputs: &[f32], effectors: &mut [f32]) {
        let (width, signals) = (self.ports().effectors, self.signals);
        for (index, module) in self.modules.iter().enumerate().rev() {
            let (own, sent) = outputs[index * width..][..width].split_at(module.effectors.len());
            for (effector, &output) in module.effectors.iter().zip(own) {
                effector.inspect(|&slot| effectors[slot] = output);
            }
            self.sent[index * signals..].iter_mut().zip(sent).for_each(|(to, &signal)| *to = signal);
        }
    }

    /// Which of the copies' inputs and outputs are wired to anything. To a learner, a signal is one more action.
    pub fn usage(&self) -> Usage {
        let (ports, has_neighbours) = (self.ports(), self.modules.iter().any(|it| it.parent.is_some()));
        let is_read = |at: usize| {
            let mut sources = self.modules.iter().map(|it| it.sensors.get(at));
            sources.any(|it| it.map_or(has_neighbours, |it| !matches!(it, Input::Constant(0.0))))
        };
        let outputs = |module: &Module| {
            (0..ports.effectors)
                .map(|at| module.effectors.get(at).map_or(has_neighbours, Option::is_some))
                .collect()
        };
        Usage {
            inputs: (0..ports.sensors).map(is_read).collect(),
            outputs: self.modules.iter().map(outputs).collect(),
        }
    }

    /// A diagram in which each copy is one node.
    pub(crate) fn diagram(&self) -> Diagram {
        let Self { modules, sensors, signals, .. } = self;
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
}
