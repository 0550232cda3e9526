//! A rover's brain, at the far end of a robot's topics.

mod senses;

use environment::Episode;
use replay::swarm::IoSpec;
use swarm::{Grid, Mind, SwarmScene};

use self::senses::{Senses, Source};
use crate::message::{Numbers, Twist};
use crate::node::Node;
use crate::pace::{Metronome, Vigil};
use crate::topic::{ORDERS, Outlet};
use crate::translate::WHEELS;
use crate::velocity::VelocityOutlet;
use crate::{Error, Pace, Settings};

/// Whatever offers a rover's topics.
pub struct Robot {
    /// That of its topics, with or without slashes around it.
    pub namespace: String,
    /// How many of its metres make a cell.
    pub scale: f64,
    /// Where on the map the origin of its odometry is, in cells.
    pub origin: [f64; 2],
    /// Those of `signals`, `readings` and `commands` that it does not have. Their readings are 0.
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
    let (crowd, clock) = (SwarmScene::of(episode), episode.clock());
    let (rig, mut node) = (&crowd.rigs()[0], Node::join(&robot.root(), "brain", settings)?);
    let has_others = rig.io_spec.effectors.len() > WHEELS && robot.has("commands");
    let mut controller = Controller {
        // It is announced first, so that a simulator which has the first `cmd_vel` knows to wait for it.
        commands: has_others.then(|| node.publish(robot.topic("commands"), ORDERS)).transpose()?,
        cmd_vel: VelocityOutlet::open(&mut node, robot.topic("cmd_vel"))?,
        senses: Senses::open(&mut node, robot, rig, clock.timestep)?,
        mind: crowd.driver(id),
        io_spec: &rig.io_spec,
        grid: crowd.grid(),
        period: clock.control_period,
        scale: robot.scale,
        pace,
        listeners: Vec::new(),
        decisions: 0,
        node,
    };
    let topics = controller.senses.topics(|_| true).join(", ");
    controller.node.say(&format!("Listening to {topics}. Ctrl-C stops it."));
    let ending = match pace {
        Pace::Rate(rate) => controller.follow_beat(Metronome::new(clock.timestep / rate)),
        Pace::Lockstep => controller.answer_states(),
    };
    if controller.decisions > 0 {
        controller.stop();
        controller.node.linger();
    }
    ending.map(|()| controller.decisions)
}

struct Controller<'a, M> {
    mind: M,
    io_spec: &'a IoSpec,
    grid: &'a Grid,
    period: f32,
    scale: f64,
    senses: Senses<'a>,
    pace: Pace,
    cmd_vel: VelocityOutlet,
    /// The types in which the user was last told that `cmd_vel` is heard.
    listeners: Vec<String>,
    commands: Option<Outlet<Numbers>>,
    decisions: u64,
    node: Node,
}

impl<M: Mind> Controller<'_, M> {
    /// Decides once a beat, as long as every source is fresh and the robot listens.
    fn follow_beat(&mut self, mut metronome: Metronome) -> Result<(), Error> {
        let (mut vigil, mut is_moving) = (Vigil::new(), false);
        while !self.node.is_interrupted() {
            self.node.wait(Some(metronome.next))?;
            self.senses.listen();
            if !metronome.beats() {
                continue;
            }
            let mut lacking =
                self.senses.topics(|it| !it.last.is_some_and(|last| metronome.is_fresh(last.0)));
            lacking.extend(self.seek_listener()?);
            if lacking.is_empty() {
                self.decide();
                (vigil, is_moving) = (Vigil::new(), true);
            } else if std::mem::take(&mut is_moving) {
                self.stop();
                self.node.say(&format!("warning: stopping the robot, for lack of {}", lacking.join(", ")));
            } else {
                vigil.keep(&self.node, lacking);
            }
        }
        Ok(())
    }

    /// Decides once for each stamp, when every source has come to it.
    fn answer_states(&mut self) -> Result<(), Error> {
        let (mut vigil, mut answered) = (Vigil::new(), None);
        let stamp = |source: &Source| source.last.and_then(|last| last.1);
        while !self.node.is_interrupted() {
            self.senses.listen();
            let newest =
                self.senses.sources.iter().filter_map(stamp).max().filter(|&it| Some(it) != answered);
            let mut awaited = self.senses.topics(|it| newest.is_none() || stamp(it) != newest);
            // A command that nobody heard would leave both ends waiting.
            let unheard = self.commands.iter().filter(|it| !self.node.peers.is_connected(it.end()));
            awaited.extend(unheard.map(|it| format!("a subscriber to {}", it.name)));
            awaited.extend(self.seek_listener()?);
            if awaited.is_empty() {
                self.decide();
                (vigil, answered) = (Vigil::new(), newest);
            } else if answered.is_some()
                && self.senses.sources.iter().all(|it| !self.node.peers.is_connected(it.topic().1))
            {
                self.node.say("The robot has gone.");
                break;
            } else {
                vigil.keep(&self.node, awaited);
            }
            self.node.wait(None)?;
        }
        Ok(())
    }

    /// Suits `cmd_vel` to its subscribers, or says that it lacks one.
    fn seek_listener(&mut self) -> Result<Option<String>, Error> {
        let (listeners, name) = (self.cmd_vel.adapt(&mut self.node)?, &self.cmd_vel.name);
        if listeners.is_empty() {
            return Ok(Some(format!("a subscriber to {name}")));
        }
        if listeners != self.listeners {
            self.node.say(&format!("Driving {name} with {}.", listeners.join(" and ")));
            self.listeners = listeners;
        }
        Ok(None)
    }

    fn decide(&mut self) {
        let mut effectors = vec![0.0; self.io_spec.effectors.len()];
        self.mind.decide(self.period, self.senses.readings(self.grid), &mut effectors);
        // As a swarm does. A real robot might not.
        effectors.iter_mut().for_each(|it| *it = if it.is_nan() { 0.0 } else { it.clamp(-1.0, 1.0) });
        self.send(&effectors);
        self.decisions += 1;
    }

    fn stop(&mut self) {
        self.send(&vec![0.0; self.io_spec.effectors.len()]);
    }

    fn send(&mut self, effectors: &[f32]) {
        let stamp = self.senses.time(match self.pace {
            Pace::Rate(rate) => rate,
            Pace::Lockstep => 0.0,
        });
        self.commands.iter().for_each(|it| it.send(Numbers::plain(&effectors[WHEELS..])));
        self.cmd_vel.send(Twist::of([effectors[0], effectors[1]], self.io_spec, self.scale), stamp);
    }
}
