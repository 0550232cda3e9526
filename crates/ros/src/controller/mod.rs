//! A rover's brain, at the far end of a robot's topics.

mod sensors;

use environment::Episode;
use replay::swarm::IoSpec;
use swarm::{Controller, Grid, SwarmScene};

use self::sensors::{Input, Sensors};
use crate::message::{FloatArray, Twist};
use crate::node::Node;
use crate::pace::{Timer, WaitNotice};
use crate::topic::{COMMANDS, Publisher};
use crate::translate::WHEELS;
use crate::velocity::VelocityPublisher;
use crate::{Error, Pace, Settings};

/// A real or simulated robot that offers a rover's topics.
pub struct Robot {
    /// The namespace of the robot's topics, with or without slashes around it.
    pub namespace: String,
    /// The side of a map's cell, in the robot's metres.
    pub scale: f64,
    /// Where on the map the origin of the robot's odometry is, in cells.
    pub origin: [f64; 2],
    /// Which of the topics `signals`, `readings` and `commands` the robot lacks. Their readings are 0.
    pub without: Vec<String>,
}

impl Robot {
    fn root(&self) -> String {
        format!("/{}", self.namespace.trim_matches('/'))
    }

    fn topic(&self, name: &str) -> String {
        format!("{}/{name}", self.root().trim_end_matches('/'))
    }

    fn has(&self, topic: &str) -> bool {
        !self.without.iter().any(|it| it == topic)
    }
}

/// Drives a robot with the brain that rover `id` has at the start of a swarm's episode, until it is interrupted or, in
/// lockstep, the robot has gone. Returns how many decisions it took.
pub fn control(
    episode: &dyn Episode,
    id: u32,
    robot: &Robot,
    pace: Pace,
    settings: Settings,
) -> Result<u64, Error> {
    let (scene, clock) = (SwarmScene::of(episode), episode.clock());
    let (spec, mut node) = (&scene.specs()[0], Node::join(&robot.root(), "brain", settings)?);
    let has_others = spec.io_spec.effectors.len() > WHEELS && robot.has("commands");
    let mut brain = BrainNode {
        // `commands` is announced first, so that a simulator which has the first `cmd_vel` knows to wait for it.
        commands: has_others.then(|| node.publish(robot.topic("commands"), COMMANDS)).transpose()?,
        cmd_vel: VelocityPublisher::open(&mut node, robot.topic("cmd_vel"))?,
        sensors: Sensors::open(&mut node, robot, spec, clock.timestep)?,
        controller: scene.controller(id),
        io_spec: &spec.io_spec,
        grid: scene.grid(),
        period: clock.control_period,
        scale: robot.scale,
        pace,
        subscribers: Vec::new(),
        decisions: 0,
        node,
    };
    let topics = brain.sensors.topics(|_| true).join(", ");
    brain.node.say(&format!("Listening to {topics}. Ctrl-C stops it."));
    let ending = match pace {
        Pace::Rate(rate) => brain.run_at_rate(Timer::new(clock.timestep / rate)),
        Pace::Lockstep => brain.run_in_lockstep(),
    };
    if brain.decisions > 0 {
        brain.stop();
        brain.node.linger();
    }
    ending.map(|()| brain.decisions)
}

struct BrainNode<'a, M> {
    controller: M,
    io_spec: &'a IoSpec,
    grid: &'a Grid,
    period: f32,
    scale: f64,
    sensors: Sensors<'a>,
    pace: Pace,
    cmd_vel: VelocityPublisher,
    /// The message types of the subscribers to `cmd_vel`, as last reported to the user.
    subscribers: Vec<String>,
    commands: Option<Publisher<FloatArray>>,
    decisions: u64,
    node: Node,
}

impl<M: Controller> BrainNode<'_, M> {
    /// Decides at each tick, as long as every input is fresh and the robot listens.
    fn run_at_rate(&mut self, mut timer: Timer) -> Result<(), Error> {
        let (mut notice, mut is_moving) = (WaitNotice::new(), false);
        while !self.node.is_interrupted() {
            self.node.wait(Some(timer.next))?;
            self.sensors.listen();
            if !timer.tick() {
                continue;
            }
            let mut lacking = self.sensors.topics(|it| it.last.is_none_or(|last| !timer.is_fresh(last.0)));
            lacking.extend(self.find_subscriber()?);
            if lacking.is_empty() {
                self.decide();
                (notice, is_moving) = (WaitNotice::new(), true);
            } else if std::mem::take(&mut is_moving) {
                self.stop();
                self.node.say(&format!("warning: stopping the robot, for lack of {}", lacking.join(", ")));
            } else {
                notice.update(&self.node, lacking);
            }
        }
        Ok(())
    }

    /// Decides once for each time stamp, when every input has reached it.
    fn run_in_lockstep(&mut self) -> Result<(), Error> {
        let (mut notice, mut answered) = (WaitNotice::new(), None);
        let stamp = |input: &Input| input.last.and_then(|last| last.1);
        while !self.node.is_interrupted() {
            self.sensors.listen();
            let newest =
                self.sensors.inputs.iter().filter_map(stamp).max().filter(|&it| Some(it) != answered);
            let mut awaited = self.sensors.topics(|it| newest.is_none() || stamp(it) != newest);
            // A command that nobody heard would leave both ends waiting.
            let unheard = self.commands.iter().filter(|it| !self.node.peers.is_connected(it.guid()));
            awaited.extend(unheard.map(|it| format!("a subscriber to {}", it.name)));
            awaited.extend(self.find_subscriber()?);
            if awaited.is_empty() {
                self.decide();
                (notice, answered) = (WaitNotice::new(), newest);
            } else if answered.is_some() && !self.sensors.is_connected(&self.node) {
                self.node.say("The robot has gone.");
                break;
            } else {
                notice.update(&self.node, awaited);
            }
            self.node.wait(None)?;
        }
        Ok(())
    }

    /// Matches the type of `cmd_vel` to its subscribers. If there are none, returns words for what is awaited.
    fn find_subscriber(&mut self) -> Result<Option<String>, Error> {
        let (subscribers, name) = (self.cmd_vel.adapt(&mut self.node)?, &self.cmd_vel.name);
        if subscribers.is_empty() {
            return Ok(Some(format!("a subscriber to {name}")));
        }
        if subscribers != self.subscribers {
            self.node.say(&format!("Driving {name} with {}.", subscribers.join(" and ")));
            self.subscribers = subscribers;
        }
        Ok(None)
    }

    fn decide(&mut self) {
        let mut effectors = vec![0.0; self.io_spec.effectors.len()];
        self.controller.decide(self.period, self.sensors.readings(self.grid), &mut effectors);
        // A swarm clamps its commands, but a real robot might not.
        effectors.iter_mut().for_each(|it| *it = if it.is_nan() { 0.0 } else { it.clamp(-1.0, 1.0) });
        self.send(&effectors);
        self.decisions += 1;
    }

    fn stop(&mut self) {
        self.send(&vec![0.0; self.io_spec.effectors.len()]);
    }

    fn send(&mut self, effectors: &[f32]) {
        let stamp = self.sensors.time(if let Pace::Rate(rate) = self.pace { rate } else { 0.0 });
        self.commands.iter().for_each(|it| it.send(FloatArray::plain(&effectors[WHEELS..])));
        self.cmd_vel.send(Twist::of([effectors[0], effectors[1]], self.io_spec, self.scale), stamp);
    }
}
