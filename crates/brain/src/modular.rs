//! Copies of one brain, each wired to some of a body's sensors and effectors, and to its neighbours.

use base::{Diagram, Link, Stream};

use crate::program::Listing;
use crate::{Brain, Ports};

/// Where one copy sits.
#[derive(Clone, Debug)]
pub struct Module {
    /// What it reads, before any signals.
    pub sensors: Vec<Input>,
    /// For each number that it writes, before any signals: the body's effector, if it has that one.
    pub effectors: Vec<Option<usize>>,
    /// An earlier seat.
    pub parent: Option<usize>,
}

/// One number that a copy reads.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    /// The body's sensor in this place.
    Sensor(usize),
    /// Always this.
    Constant(f32),
}

/// The copies, as one brain. Each writes some signals too. At the next decision it reads its parent's, and then the
/// means of its children's.
pub struct ModularBrain {
    copies: Vec<Box<dyn Brain>>,
    wiring: Wiring,
}

#[derive(Clone)]
struct Wiring {
    modules: Vec<Module>,
    /// Of the whole body.
    sensors: usize,
    signals: usize,
    /// Seat by seat: its share in the mean that its parent hears.
    shares: Vec<f32>,
    /// Seat by seat: the signals that it wrote, and those that it hears of its children.
    said: Vec<f32>,
    heard: Vec<f32>,
    /// For the copy whose turn it is.
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl ModularBrain {
    /// The ports of a copy whose seat has these.
    pub fn ports(module: Ports, signals: usize) -> Ports {
        Ports::new(module.sensors + 2 * signals, module.effectors + signals)
    }

    /// A copy of `brain` in each seat. The seats are alike in size, and their body has so many `sensors`.
    pub fn new(brain: &dyn Brain, modules: Vec<Module>, sensors: usize, signals: usize) -> Self {
        let ports = Self::ports(Ports::new(modules[0].sensors.len(), modules[0].effectors.len()), signals);
        let share = |module: &Module| {
            1.0 / modules.iter().filter(|other| other.parent == module.parent).count() as f32
        };
        let wiring = Wiring {
            sensors,
            signals,
            shares: modules.iter().map(share).collect(),
            said: vec![0.0; modules.len() * signals],
            heard: vec![0.0; modules.len() * signals],
            inputs: vec![0.0; ports.sensors],
            outputs: vec![0.0; ports.effectors],
            modules,
        };
        Self { copies: wiring.modules.iter().map(|_| brain.duplicate()).collect(), wiring }
    }
}

impl Brain for ModularBrain {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let Wiring { modules, signals, shares, said, heard, inputs, outputs, .. } = &mut self.wiring;
        let signals = *signals;
        heard.fill(0.0);
        for (index, parent) in
            modules.iter().enumerate().filter_map(|(index, module)| Some((index, module.parent?)))
        {
            (0..signals).for_each(|signal| {
                heard[parent * signals + signal] += said[index * signals + signal] * shares[index]
            });
        }
        // Children first, so that each still finds what its parent said last time.
        for (index, (module, copy)) in modules.iter().zip(&mut self.copies).enumerate().rev() {
            let (own, others) = inputs.split_at_mut(module.sensors.len());
            for (input, source) in own.iter_mut().zip(&module.sensors) {
                *input = match *source {
                    Input::Sensor(place) => sensors[place],
                    Input::Constant(value) => value,
                };
            }
            for signal in 0..signals {
                others[signal] = module.parent.map_or(0.0, |parent| said[parent * signals + signal]);
                others[signals + signal] = heard[index * signals + signal];
            }
            copy.think(period, inputs, outputs);
            for (effector, &output) in module.effectors.iter().zip(&*outputs) {
                effector.inspect(|&place| effectors[place] = output);
            }
            (0..signals)
                .for_each(|signal| said[index * signals + signal] = outputs[module.effectors.len() + signal]);
        }
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(Self {
            copies: self.copies.iter().map(|copy| copy.duplicate()).collect(),
            wiring: self.wiring.clone(),
        })
    }

    fn is_deterministic(&self) -> bool {
        self.copies.iter().all(|copy| copy.is_deterministic())
    }

    fn begin(&mut self, mut luck: Stream) {
        self.copies.iter_mut().for_each(|copy| copy.begin(base::Seed::new(luck.bits().into()).stream()));
    }

    /// Those of its one copy, or else the signals.
    fn neurons(&self) -> &[f32] {
        if let [only] = &self.copies[..] { only.neurons() } else { &self.wiring.said }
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
            let read = module.sensors.iter().filter_map(|source| {
                if let Input::Sensor(place) = source { Some([1 + place, own]) } else { None }
            });
            let written = module.effectors.iter().flatten().map(|place| [own, first + modules.len() + place]);
            let parent = module.parent.filter(|_| *signals > 0);
            let signals =
                parent.into_iter().flat_map(|parent| [[first + parent, own], [own, first + parent]]);
            links.extend(read.chain(written).chain(signals).map(|[from, to]| Link::weighted(from, to, 1.0)));
        }
        Diagram { nodes: (0..modules.len()).map(|index| format!("copy {index}")).collect(), links }
    }

    /// That of any copy. If there are several, names leave out the part.
    fn listing(&self, sensors: &[String], effectors: &[String]) -> Listing {
        let Wiring { modules, signals, .. } = &self.wiring;
        let own = |name: &String| {
            name.split_once('.').filter(|_| modules.len() > 1).map_or(&**name, |it| it.1).into()
        };
        let numbered = |stem: &'static str| (0..*signals).map(move |signal| format!("{stem}.{signal}"));
        let sensor = |at: usize| {
            let read = |module: &Module| {
                if let Input::Sensor(place) = module.sensors[at] { Some(place) } else { None }
            };
            modules.iter().find_map(read).map_or(String::new(), |place| own(&sensors[place]))
        };
        let effector = |at: usize| {
            let place = modules.iter().find_map(|module| module.effectors[at]);
            place.map_or("unused".into(), |place| own(&effectors[place]))
        };
        let inputs =
            (0..modules[0].sensors.len()).map(sensor).chain(numbered("parent")).chain(numbered("children"));
        let outputs = (0..modules[0].effectors.len()).map(effector).chain(numbered("signal"));
        self.copies[0].listing(&inputs.collect::<Vec<_>>(), &outputs.collect::<Vec<_>>())
    }
}
