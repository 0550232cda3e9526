//! A trial, with some of its rovers on topics.

mod port;
mod request;

use environment::{Episode, TrialResult};
use swarm::SwarmScene;

use self::port::Port;
use self::request::Request;
use crate::message::Time;
use crate::node::Node;
use crate::pace::{Metronome, Vigil};
use crate::topic::{Inlet, LATCHED, ORDERS, Outlet, STATES};
use crate::{Error, Pace, Settings, namespace};

/// On topics at once. Each takes 16 of the 1,024 files that a process may usually have open.
const MOST_ROBOTS: usize = 32;
/// In lockstep, a state that has had no answer is sent again after so many seconds, for a client that was not yet there.
const REPETITION: f64 = 0.25;

/// Runs a swarm's episode with the first of its population's rovers as robots. Returns its standing, unless it is
/// interrupted.
pub fn simulate(
    episode: &mut dyn Episode,
    robots: usize,
    pace: Pace,
    settings: Settings,
) -> Result<Option<TrialResult>, Error> {
    let mut ids: Vec<u32> = SwarmScene::of(episode).own().map(|it| it.id).collect();
    if robots > ids.len().min(MOST_ROBOTS) {
        let limits = format!("the population has {}, and at most {MOST_ROBOTS} can be on topics", ids.len());
        return Err(Error::Input(format!("--robots {robots} is too many: {limits}")));
    }
    ids.sort_unstable();
    let mut bridge = Bridge::open(episode, &ids[..robots], settings)?;
    let mut metronome = match pace {
        Pace::Rate(rate) => Some(Metronome::new(bridge.timestep / rate)),
        Pace::Lockstep => None,
    };
    loop {
        bridge.publish();
        match &mut metronome {
            Some(metronome) => bridge.await_beat(metronome)?,
            None => bridge.await_answers()?,
        }
        if bridge.node.is_interrupted() {
            return Ok(None);
        }
        if let Some(result) = bridge.step()? {
            bridge.publish();
            bridge.node.linger();
            return Ok(Some(result));
        }
    }
}

struct Bridge<'a> {
    episode: &'a mut dyn Episode,
    timestep: f64,
    ports: Vec<Port>,
    clock: Outlet<Time>,
    roster: Outlet<String>,
    requests: Inlet<String>,
    /// Whether it is by a client's wish that no rover is on topics. Lockstep then waits for one to be added.
    is_vacant: bool,
    node: Node,
}

impl<'a> Bridge<'a> {
    fn open(episode: &'a mut dyn Episode, ids: &[u32], settings: Settings) -> Result<Self, Error> {
        let mut node = Node::join("/", "rabbitstew", settings)?;
        let (rig, timestep) = (&SwarmScene::of(episode).rigs()[0], episode.clock().timestep);
        let bridge = Self {
            ports: ids
                .iter()
                .map(|&id| Port::open(&mut node, id, rig, timestep))
                .collect::<Result<_, _>>()?,
            clock: node.publish("/clock".into(), STATES)?,
            roster: node.publish("/roster".into(), LATCHED)?,
            requests: node.subscribe("/robots".into(), ORDERS)?,
            is_vacant: ids.is_empty(),
            episode,
            timestep,
            node,
        };
        bridge.call_roll();
        Ok(bridge)
    }

    fn publish(&self) {
        self.clock.send(Time::of(SwarmScene::of(self.episode).steps(), self.timestep));
        self.ports.iter().for_each(|port| port.publish(SwarmScene::of(self.episode)));
    }

    fn call_roll(&self) {
        let list =
            |name: fn(u32) -> String| Vec::from_iter(self.ports.iter().map(|it| name(it.id))).join(" ");
        self.roster.send(list(|id| id.to_string()));
        match self.ports.is_empty() {
            true => self.node.say("No rover is on topics."),
            false => self.node.say(&format!("On topics: {}", list(namespace))),
        }
    }

    fn await_beat(&mut self, metronome: &mut Metronome) -> Result<(), Error> {
        while !self.node.is_interrupted() && !metronome.beats() {
            self.node.wait(Some(metronome.next))?;
        }
        self.ports.iter_mut().try_for_each(|port| port.adapt(&mut self.node))?;
        self.grant_requests()?;
        self.ports.iter_mut().for_each(|port| port.take_latest(metronome));
        Ok(())
    }

    fn await_answers(&mut self) -> Result<(), Error> {
        self.ports.iter_mut().for_each(Port::spend);
        let (mut vigil, mut repetition) = (Vigil::new(), Metronome::new(REPETITION));
        while !self.node.is_interrupted() {
            self.grant_requests()?;
            let (mut awaited, is_repeating) = (Vec::new(), repetition.beats());
            if is_repeating {
                self.clock.send(Time::of(SwarmScene::of(self.episode).steps(), self.timestep));
            }
            for port in &mut self.ports {
                port.adapt(&mut self.node)?;
                let Some(topic) = port.take_next(&self.node) else { continue };
                awaited.push(topic.to_owned());
                if is_repeating {
                    port.publish(SwarmScene::of(self.episode));
                }
            }
            awaited.extend(self.is_vacant.then(|| format!("a rover to be added on {}", self.requests.name)));
            if awaited.is_empty() {
                break;
            }
            vigil.keep(&self.node, awaited);
            self.node.wait(None)?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<Option<TrialResult>, Error> {
        for port in &mut self.ports {
            let id = port.id as usize;
            let effectors = port.effectors(SwarmScene::of(self.episode));
            self.episode.act(id, effectors);
        }
        let result = self.episode.step().map_err(|abort| Error::Failed(abort.to_string()))?;
        self.close_ports();
        Ok(result.map(|mut all| all.swap_remove(0)))
    }

    /// Those of rovers that have gone.
    fn close_ports(&mut self) -> bool {
        let count = self.ports.len();
        self.ports.retain(|port| SwarmScene::of(self.episode).slot(port.id).is_some());
        if self.ports.len() < count {
            self.call_roll();
        }
        self.ports.len() < count
    }

    fn grant_requests(&mut self) -> Result<(), Error> {
        loop {
            let (crowd, robots) =
                (self.episode.scene_mut().downcast_mut().expect("the world is a swarm's"), self.ports.len());
            match self.requests.next(|text| grant(&Request::read(&text)?, crowd, robots)) {
                None => return Ok(()),
                Some(None) => self.is_vacant |= self.close_ports() && self.ports.is_empty(),
                Some(Some(id)) => {
                    let port = Port::open(&mut self.node, id, &crowd.rigs()[0], self.timestep)?;
                    self.ports.push(port);
                    self.is_vacant = false;
                    self.call_roll();
                }
            }
        }
    }
}

/// Returns the id of any newcomer. So many `robots` are on topics already.
fn grant(request: &Request, crowd: &mut SwarmScene, robots: usize) -> Result<Option<u32>, String> {
    match *request {
        Request::Add(_) if robots >= MOST_ROBOTS => {
            Err(format!("at most {MOST_ROBOTS} rovers can be on topics"))
        }
        Request::Add(pose) => match crowd.enrol(0, [pose]) {
            0 => Err(format!("the cell at {} is taken, or is off the map", pose.position)),
            _ => Ok(crowd.rovers().last().map(|it| it.id)),
        },
        Request::Remove(id) => match crowd.dismiss(|it| it.id == id) {
            0 => Err(format!("there is no rover {id}")),
            _ => Ok(None),
        },
    }
}
