//! One rover's topics.

use std::f64::consts::TAU;
use std::time::Instant;

use replay::swarm::IoSpec;
use swarm::{Origin, Pose, Rig, SwarmScene};

use crate::Error;
use crate::message::{LaserScan, Numbers, Odometry, Time, Twist};
use crate::node::Node;
use crate::pace::Metronome;
use crate::topic::{Inlet, ORDERS, Outlet, STATES};
use crate::translate::{ARRAYS, WHEELS, places};
use crate::velocity::VelocityInlet;

/// Of a scan, in metres, unless a sensor that is read from it sees further.
const RANGE: f64 = 20.0;

pub(super) struct Port {
    pub id: u32,
    io_spec: IoSpec,
    timestep: f64,
    frame: String,
    range: f64,

    cmd_vel: VelocityInlet,
    /// If it has effectors besides its wheels.
    commands: Option<Inlet<Numbers>>,
    odom: Outlet<Odometry>,
    scan: Outlet<LaserScan>,
    /// Each with the places of its readings.
    arrays: Vec<(Outlet<Numbers>, Vec<usize>)>,

    /// What has come on those two inlets, the first with its time of arrival.
    wheels: Option<([f32; WHEELS], Instant)>,
    others: Option<Vec<f32>>,
    /// As they were last set.
    effectors: Vec<f32>,
    /// Its pose before the last step, if it has taken any.
    before: Option<Pose>,
}

impl Port {
    pub(super) fn open(node: &mut Node, id: u32, rig: &Rig, timestep: f64) -> Result<Self, Error> {
        let (namespace, io_spec) = (crate::namespace(id), rig.io_spec.clone());
        let topic = |name: &str| format!("{namespace}/{name}");
        let has_others = io_spec.effectors.len() > WHEELS;
        // Subscriptions are announced first, so that whoever hears a state can already answer it.
        let commands = has_others.then(|| node.subscribe(topic("commands"), ORDERS)).transpose()?;
        let cmd_vel = VelocityInlet::open(node, topic("cmd_vel"))?;
        let arrays = ARRAYS.map(|(origin, name)| (name, places(rig, origin))).into_iter();
        let arrays = arrays.filter(|it| !it.1.is_empty());
        let arrays = arrays.map(|(name, places)| Ok((node.publish(topic(name), STATES)?, places)));
        Ok(Self {
            arrays: arrays.collect::<Result<_, Error>>()?,
            odom: node.publish(topic("odom"), STATES)?,
            scan: node.publish(topic("scan"), STATES)?,
            frame: format!("{}/base_link", &namespace[1..]),
            range: rig.origins().filter(|it| it.1 == Origin::Scan).map(|it| it.0.range).fold(RANGE, f64::max),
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
    pub(super) fn publish(&self, crowd: &SwarmScene) {
        let Some(slot) = crowd.slot(self.id) else { return };
        let (pose, stamp) = (crowd.rovers()[slot].pose(), Time::of(crowd.steps(), self.timestep));
        let mut readings = vec![0.0; self.io_spec.readings()];
        crowd.sense(slot, &mut readings);
        for (outlet, places) in &self.arrays {
            outlet.send(Numbers::at(crowd.steps(), &Vec::from_iter(places.iter().map(|&it| readings[it]))));
        }

        let before = self.before.unwrap_or(pose);
        let stride = crowd.grid().offset(before.position, pose.position).dot(pose.facing());
        let turn = libm::remainder(f64::from(pose.heading()) - f64::from(before.heading()), TAU);
        let twist = Twist::planar(stride / self.timestep, turn / self.timestep);
        self.odom.send(Odometry::of(stamp, &self.frame, pose, twist));
        let scan = crowd.scan(slot, self.range);
        self.scan.send(LaserScan::of(stamp, &self.frame, &scan, self.range, self.timestep));
    }

    /// Makes ready for whatever has begun to publish its commands.
    pub(super) fn adapt(&mut self, node: &mut Node) -> Result<(), Error> {
        self.cmd_vel.adapt(node)
    }

    fn next_wheels(&mut self) -> Option<([f32; WHEELS], Instant)> {
        self.cmd_vel.next(|it| it.wheels(&self.io_spec)).map(|it| (it, Instant::now()))
    }

    /// Takes all commands that have come, and keeps the last unless they are stale.
    pub(super) fn take_latest(&mut self, metronome: &Metronome) {
        let count = self.effectors.len() - WHEELS;
        let latest = std::iter::from_fn(|| self.next_wheels()).last();
        self.wheels = latest.or(self.wheels).filter(|it| metronome.is_fresh(it.1));
        let latest = self.commands.as_mut().and_then(|inlet| inlet.latest(|it| it.values(count)));
        self.others = latest.or(self.others.take());
    }

    /// Takes the commands of one step, and names the topic on which they are still lacking.
    pub(super) fn take_next(&mut self, node: &Node) -> Option<&str> {
        if self.wheels.is_none() {
            self.wheels = self.next_wheels();
        }
        if self.wheels.is_none() {
            return Some(self.cmd_vel.name());
        }
        let (inlet, count) = (self.commands.as_mut()?, self.effectors.len() - WHEELS);
        self.others = self.others.take().or_else(|| inlet.next(|it| it.values(count)));
        (self.others.is_none() && node.peers.is_connected(inlet.end())).then_some(&inlet.name)
    }

    /// Makes room for the next step's.
    pub(super) fn spend(&mut self) {
        self.wheels = None;
    }

    /// Those for the step that is about to be taken. Without a command the wheels stand, and the others hold.
    pub(super) fn effectors(&mut self, crowd: &SwarmScene) -> &[f32] {
        self.before = crowd.slot(self.id).map(|slot| crowd.rovers()[slot].pose());
        let (wheels, others) = self.effectors.split_at_mut(WHEELS);
        wheels.copy_from_slice(&self.wheels.map(|it| it.0).unwrap_or_default());
        self.others.take().inspect(|it| others.copy_from_slice(it));
        &self.effectors
    }
}
