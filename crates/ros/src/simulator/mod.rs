//! A trial, with some of its rovers on topics.

mod request;
mod rover;

use environment::{Episode, TrialResult};
use swarm::SwarmScene;

use self::request::Request;
use self::rover::RoverTopics;
use crate::message::Time;
use crate::node::Node;
use crate::pace::{Timer, WaitNotice};
use crate::topic::{COMMANDS, LATCHED, Publisher, STATES, Subscriber};
use crate::{Error, Pace, Settings, namespace};

/// The most rovers on topics at once. Each takes 16 of the 1,024 files that a process may usually have open.
const MOST_ROBOTS: usize = 32;
/// In lockstep, an unanswered state is sent again after this many seconds, for a client that joined late.
const REPETITION: f64 = 0.25;

/// Runs a swarm's episode, with the first of its population's rovers on topics. Returns the result, unless interrupted.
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
    let mut timer = match pace {
        Pace::Rate(rate) => Some(Timer::new(bridge.timestep / rate)),
        Pace::Lockstep => None,
    };
    loop {
        bridge.publish();
        match &mut timer {
            Some(timer) => bridge.await_tick(timer)?,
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
    rovers: Vec<RoverTopics>,
    clock: Publisher<Time>,
    roster: Publisher<String>,
    requests: Subscriber<String>,
    /// Whether a client has asked for no rover to be on topics. Lockstep then waits for one to be added.
    is_vacant: bool,
    node: Node,
}

impl<'a> Bridge<'a> {
    fn open(episode: &'a mut dyn Episode, ids: &[u32], settings: Settings) -> Result<Self, Error> {
        let mut node = Node::join("/", "rabbitstew", settings)?;
        let (spec, timestep) = (&SwarmScene::of(episode).specs()[0], episode.clock().timestep);
        let rovers = ids.iter().map(|&id| RoverTopics::open(&mut node, id, spec, timestep));
        let bridge = Self {
            rovers: rovers.collect::<Result<_, _>>()?,
            clock: node.publish("/clock".into(), STATES)?,
            roster: node.publish("/roster".into(), LATCHED)?,
            requests: node.subscribe("/robots".into(), COMMANDS)?,
            is_vacant: ids.is_empty(),
            episode,
            timestep,
            node,
        };
        bridge.publish_roster();
        Ok(bridge)
    }

    fn publish(&self) {
        self.clock.send(Time::of(SwarmScene::of(self.episode).steps(), self.timestep));
        self.rovers.iter().for_each(|rover| rover.publish(SwarmScene::of(self.episode)));
    }

    fn publish_roster(&self) {
        let list =
            |name: fn(u32) -> String| Vec::from_iter(self.rovers.iter().map(|it| name(it.id))).join(" ");
        self.roster.send(list(|id| id.to_string()));
        match self.rovers.is_empty() {
            true => self.node.say("No rover is on topics."),
            false => self.node.say(&format!("On topics: {}", list(namespace))),
        }
    }

    fn await_tick(&mut self, timer: &mut Timer) -> Result<(), Error> {
        while !self.node.is_interrupted() && !timer.tick() {
            self.node.wait(Some(timer.next))?;
        }
        self.rovers.iter_mut().try_for_each(|rover| rover.cmd_vel.adapt(&mut self.node))?;
        self.apply_requests()?;
        self.rovers.iter_mut().for_each(|rover| rover.take_latest(timer));
        Ok(())
    }

    fn await_answers(&mut self) -> Result<(), Error> {
        self.rovers.iter_mut().for_each(RoverTopics::clear_wheels);
        let (mut notice, mut repetition) = (WaitNotice::new(), Timer::new(REPETITION));
        while !self.node.is_interrupted() {
            self.apply_requests()?;
            let (mut awaited, is_repeating) = (Vec::new(), repetition.tick());
            if is_repeating {
                self.clock.send(Time::of(SwarmScene::of(self.episode).steps(), self.timestep));
            }
            for rover in &mut self.rovers {
                rover.cmd_vel.adapt(&mut self.node)?;
                let Some(topic) = rover.take_next(&self.node) else { continue };
                awaited.push(topic.to_owned());
                if is_repeating {
                    rover.publish(SwarmScene::of(self.episode));
                }
            }
            awaited.extend(self.is_vacant.then(|| format!("a rover to be added on {}", self.requests.name)));
            if awaited.is_empty() {
                break;
            }
            notice.update(&self.node, awaited);
            self.node.wait(None)?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<Option<TrialResult>, Error> {
        for rover in &mut self.rovers {
            let (id, effectors) = (rover.id as usize, rover.effectors(SwarmScene::of(self.episode)));
            self.episode.act(id, effectors);
        }
        let result = self.episode.step().map_err(|abort| Error::Failed(abort.to_string()))?;
        self.close_topics();
        Ok(result.map(|mut all| all.swap_remove(0)))
    }

    /// Closes the topics of rovers that have gone, and says whether there were any.
    fn close_topics(&mut self) -> bool {
        let count = self.rovers.len();
        self.rovers.retain(|rover| SwarmScene::of(self.episode).slot(rover.id).is_some());
        if self.rovers.len() < count {
            self.publish_roster();
        }
        self.rovers.len() < count
    }

    fn apply_requests(&mut self) -> Result<(), Error> {
        loop {
            let (scene, robots) =
                (self.episode.scene_mut().downcast_mut().expect("the world is a swarm's"), self.rovers.len());
            match self.requests.next(|text| apply(&Request::read(&text)?, scene, robots)) {
                None => return Ok(()),
                Some(None) => self.is_vacant |= self.close_topics() && self.rovers.is_empty(),
                Some(Some(id)) => {
                    let rover = RoverTopics::open(&mut self.node, id, &scene.specs()[0], self.timestep)?;
                    self.rovers.push(rover);
                    self.is_vacant = false;
                    self.publish_roster();
                }
            }
        }
    }
}

/// Carries out a request, and returns the id of any new rover. `robots` is how many are on topics already.
fn apply(request: &Request, scene: &mut SwarmScene, robots: usize) -> Result<Option<u32>, String> {
    match *request {
        Request::Add(_) if robots >= MOST_ROBOTS => {
            Err(format!("at most {MOST_ROBOTS} rovers can be on topics"))
        }
        Request::Add(pose) => match scene.spawn(0, [pose]) {
            0 => Err(format!("the cell at {} is taken, or is off the map", pose.position)),
            _ => Ok(scene.rovers().last().map(|it| it.id)),
        },
        Request::Remove(id) => match scene.despawn(|it| it.id == id) {
            0 => Err(format!("there is no rover {id}")),
            _ => Ok(None),
        },
    }
}
