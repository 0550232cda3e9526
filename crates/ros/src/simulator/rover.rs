//! One rover's topics.

use std::f64::consts::TAU;
use std::time::Instant;

use replay::swarm::IoSpec;
use swarm::{Origin, Pose, RoverSpec, SwarmScene};

use crate::Error;
use crate::message::{FloatArray, LaserScan, Odometry, Time, Twist};
use crate::node::Node;
use crate::pace::Timer;
use crate::topic::{COMMANDS, Publisher, STATES, Subscriber};
use crate::translate::{ARRAYS, WHEELS, indices};
use crate::velocity::VelocitySubscriber;

/// The range of a scan, in metres, unless a sensor that is read from it sees further.
const RANGE: f64 = 20.0;

pub(super) struct RoverTopics {
    pub id: u32,
    io_spec: IoSpec,
    timestep: f64,
    frame: String,
    range: f64,

    pub cmd_vel: VelocitySubscriber,
    /// The commands for any effectors besides the wheels.
    commands: Option<Subscriber<FloatArray>>,
    odom: Publisher<Odometry>,
    scan: Publisher<LaserScan>,
    /// The publishers of arrays, each with the indices of its readings.
    arrays: Vec<(Publisher<FloatArray>, Vec<usize>)>,

    /// What has come on `cmd_vel`, with its time of arrival, and on `commands`.
    wheels: Option<([f32; WHEELS], Instant)>,
    others: Option<Vec<f32>>,
    /// The values that the effectors were last set to.
    effectors: Vec<f32>,
    /// The rover's pose before the last step, if it has taken any.
    before: Option<Pose>,
}

impl RoverTopics {
    pub(super) fn open(node: &mut Node, id: u32, spec: &RoverSpec, timestep: f64) -> Result<Self, Error> {
        let (namespace, io_spec) = (crate::namespace(id), spec.io_spec.clone());
        let topic = |name: &str| format!("{namespace}/{name}");
        let has_others = io_spec.effectors.len() > WHEELS;
        // Subscriptions are announced first, so that whoever hears a state can already answer it.
        let commands = has_others.then(|| node.subscribe(topic("commands"), COMMANDS)).transpose()?;
        let cmd_vel = VelocitySubscriber::open(node, topic("cmd_vel"))?;
        let arrays = ARRAYS.map(|(origin, name)| (name, indices(spec, origin))).into_iter();
        let arrays = arrays.filter(|it| !it.1.is_empty());
        let arrays = arrays.map(|(name, indices)| Ok((node.publish(topic(name), STATES)?, indices)));
        Ok(Self {
            arrays: arrays.collect::<Result<_, Error>>()?,
            odom: node.publish(topic("odom"), STATES)?,
            scan: node.publish(topic("scan"), STATES)?,
            frame: format!("{}/base_link", &namespace[1..]),
            range: spec
                .origins()
                .filter(|it| it.1 == Origin::Scan)
                .map(|it| it.0.range)
                .fold(RANGE, f64::max),
            effectors: vec![0.0; io_spec.effectors.len()],
            wheels: None,
            others: None,
            before: None,
            id,
            io_spec,
            timestep,
            cmd_vel,
            commands,
        })
    }

    /// Sends the rover's state.
    pub(super) fn publish(&self, scene: &SwarmScene) {
        let Some(slot) = scene.slot(self.id) else { return };
        let (pose, stamp) = (scene.rovers()[slot].pose(), Time::of(scene.steps(), self.timestep));
        let mut readings = vec![0.0; self.io_spec.readings()];
        scene.sense(slot, &mut readings);
        for (publisher, indices) in &self.arrays {
            publisher
                .send(FloatArray::at(scene.steps(), &Vec::from_iter(indices.iter().map(|&it| readings[it]))));
        }

        let before = self.before.unwrap_or(pose);
        let stride = scene.grid().offset(before.position, pose.position).dot(pose.facing());
        let turn = libm::remainder(f64::from(pose.heading()) - f64::from(before.heading()), TAU);
        let twist = Twist::planar(stride / self.timestep, turn / self.timestep);
        self.odom.send(Odometry::of(stamp, &self.frame, pose, twist));
        let scan = scene.scan(slot, self.range);
        self.scan.send(LaserScan::of(stamp, &self.frame, &scan, self.range, self.timestep));
    }

    fn next_wheels(&mut self) -> Option<([f32; WHEELS], Instant)> {
        self.cmd_vel.next(|it| it.wheels(&self.io_spec)).map(|it| (it, Instant::now()))
    }

    /// Takes all commands that have come, and keeps the last unless they are stale.
    pub(super) fn take_latest(&mut self, timer: &Timer) {
        let count = self.effectors.len() - WHEELS;
        let latest = std::iter::from_fn(|| self.next_wheels()).last();
        self.wheels = latest.or(self.wheels).filter(|it| timer.is_fresh(it.1));
        let latest = self.commands.as_mut().and_then(|subscriber| subscriber.latest(|it| it.values(count)));
        self.others = latest.or(self.others.take());
    }

    /// Takes the commands of one step. Returns the topic on which a command is still awaited, if any.
    pub(super) fn take_next(&mut self, node: &Node) -> Option<&str> {
        if self.wheels.is_none() {
            self.wheels = self.next_wheels();
        }
        if self.wheels.is_none() {
            return Some(self.cmd_vel.name());
        }
        let (subscriber, count) = (self.commands.as_mut()?, self.effectors.len() - WHEELS);
        self.others = self.others.take().or_else(|| subscriber.next(|it| it.values(count)));
        (self.others.is_none() && node.peers.is_connected(subscriber.guid())).then_some(&subscriber.name)
    }

    /// Forgets the wheels' command, so that the next step waits for a new one.
    pub(super) fn clear_wheels(&mut self) {
        self.wheels = None;
    }

    /// The effectors for the coming step. Without a command the wheels stop, and other effectors keep their values.
    pub(super) fn effectors(&mut self, scene: &SwarmScene) -> &[f32] {
        self.before = scene.slot(self.id).map(|slot| scene.rovers()[slot].pose());
        let (wheels, others) = self.effectors.split_at_mut(WHEELS);
        wheels.copy_from_slice(&self.wheels.map(|it| it.0).unwrap_or_default());
        self.others.take().inspect(|it| others.copy_from_slice(it));
        &self.effectors
    }
}
