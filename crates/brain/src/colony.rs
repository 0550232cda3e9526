//! Copies of one brain, each wired to some of a body's sensors and effectors, and to its neighbours.

use base::{Diagram, Link, Stream};

use crate::program::Listing;
use crate::{Brain, Ports};

/// Where one copy sits.
#[derive(Clone, Debug)]
pub struct Seat {
    /// What it reads, before any signals.
    pub sensors: Vec<Feed>,
    /// For each number that it writes, before any signals: the body's effector, if it has that one.
    pub effectors: Vec<Option<usize>>,
    /// An earlier seat.
    pub parent: Option<usize>,
}

/// One number that a copy reads.
#[derive(Clone, Copy, Debug)]
pub enum Feed {
    /// The body's sensor in this place.
    Sensor(usize),
    /// Always this.
    Constant(f32),
}

/// The copies, as one brain. Each writes some signals too. At the next decision it reads its parent's, and then the
/// means of its children's.
pub struct Colony {
    copies: Vec<Box<dyn Brain>>,
    wiring: Wiring,
}

#[derive(Clone)]
struct Wiring {
    seats: Vec<Seat>,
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

impl Colony {
    /// The ports of a copy whose seat has these.
    pub fn ports(seat: Ports, signals: usize) -> Ports {
        Ports::new(seat.sensors + 2 * signals, seat.effectors + signals)
    }

    /// A copy of `brain` in each seat. The seats are alike in size, and their body has so many `sensors`.
    pub fn new(brain: &dyn Brain, seats: Vec<Seat>, sensors: usize, signals: usize) -> Self {
        let ports = Self::ports(Ports::new(seats[0].sensors.len(), seats[0].effectors.len()), signals);
        let share =
            |seat: &Seat| 1.0 / seats.iter().filter(|other| other.parent == seat.parent).count() as f32;
        let wiring = Wiring {
            sensors,
            signals,
            shares: seats.iter().map(share).collect(),
            said: vec![0.0; seats.len() * signals],
            heard: vec![0.0; seats.len() * signals],
            inputs: vec![0.0; ports.sensors],
            outputs: vec![0.0; ports.effectors],
            seats,
        };
        Self { copies: wiring.seats.iter().map(|_| brain.duplicate()).collect(), wiring }
    }
}

impl Brain for Colony {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let Wiring { seats, signals, shares, said, heard, inputs, outputs, .. } = &mut self.wiring;
        let signals = *signals;
        heard.fill(0.0);
        for (index, parent) in
            seats.iter().enumerate().filter_map(|(index, seat)| Some((index, seat.parent?)))
        {
            (0..signals).for_each(|signal| {
                heard[parent * signals + signal] += said[index * signals + signal] * shares[index]
            });
        }
        // Children first, so that each still finds what its parent said last time.
        for (index, (seat, copy)) in seats.iter().zip(&mut self.copies).enumerate().rev() {
            let (own, others) = inputs.split_at_mut(seat.sensors.len());
            for (input, feed) in own.iter_mut().zip(&seat.sensors) {
                *input = match *feed {
                    Feed::Sensor(place) => sensors[place],
                    Feed::Constant(value) => value,
                };
            }
            for signal in 0..signals {
                others[signal] = seat.parent.map_or(0.0, |parent| said[parent * signals + signal]);
                others[signals + signal] = heard[index * signals + signal];
            }
            copy.think(period, inputs, outputs);
            for (effector, &output) in seat.effectors.iter().zip(&*outputs) {
                effector.inspect(|&place| effectors[place] = output);
            }
            (0..signals)
                .for_each(|signal| said[index * signals + signal] = outputs[seat.effectors.len() + signal]);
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
        let Wiring { seats, sensors, signals, .. } = &self.wiring;
        let (first, mut links) = (1 + sensors, Vec::new());
        for (own, seat) in (first..).zip(seats) {
            let read = seat.sensors.iter().filter_map(|feed| {
                if let Feed::Sensor(place) = feed { Some([1 + place, own]) } else { None }
            });
            let written = seat.effectors.iter().flatten().map(|place| [own, first + seats.len() + place]);
            let parent = seat.parent.filter(|_| *signals > 0);
            let signals =
                parent.into_iter().flat_map(|parent| [[first + parent, own], [own, first + parent]]);
            links.extend(read.chain(written).chain(signals).map(|[from, to]| Link::weighted(from, to, 1.0)));
        }
        Diagram { nodes: (0..seats.len()).map(|index| format!("copy {index}")).collect(), links }
    }

    /// That of any copy. If there are several, names leave out the part.
    fn listing(&self, sensors: &[String], effectors: &[String]) -> Listing {
        let Wiring { seats, signals, .. } = &self.wiring;
        let own = |name: &String| {
            name.split_once('.').filter(|_| seats.len() > 1).map_or(&**name, |it| it.1).into()
        };
        let numbered = |stem: &'static str| (0..*signals).map(move |signal| format!("{stem}.{signal}"));
        let sensor = |at: usize| {
            let read =
                |seat: &Seat| if let Feed::Sensor(place) = seat.sensors[at] { Some(place) } else { None };
            seats.iter().find_map(read).map_or(String::new(), |place| own(&sensors[place]))
        };
        let effector = |at: usize| {
            let place = seats.iter().find_map(|seat| seat.effectors[at]);
            place.map_or("unused".into(), |place| own(&effectors[place]))
        };
        let inputs =
            (0..seats[0].sensors.len()).map(sensor).chain(numbered("parent")).chain(numbered("children"));
        let outputs = (0..seats[0].effectors.len()).map(effector).chain(numbered("signal"));
        self.copies[0].listing(&inputs.collect::<Vec<_>>(), &outputs.collect::<Vec<_>>())
    }
}
