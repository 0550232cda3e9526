//! A rover's readings, put together from a robot's topics.

use std::time::Instant;

use ros2_client::dds::rustdds::GUID;
use swarm::{DVec2, Grid, Origin, Pose, RoverSpec, Scan};

use super::Robot;
use crate::Error;
use crate::message::{FloatArray, LaserScan, Odometry, Time};
use crate::node::Node;
use crate::topic::{SENSORS, Subscriber};
use crate::translate::{ARRAYS, indices};

/// A topic that the brain's readings need.
pub(super) struct Input {
    subscription: Subscription,
    /// When the last message came, and its time stamp if it had one.
    pub last: Option<(Instant, Option<Time>)>,
}

enum Subscription {
    Scan(Subscriber<LaserScan>),
    Odometry(Subscriber<Odometry>),
    /// An array, and the index of each of its numbers among the readings.
    Array(Subscriber<FloatArray>, Vec<usize>),
}

impl Input {
    fn topic(&self) -> (&str, GUID) {
        match &self.subscription {
            Subscription::Scan(subscriber) => (&subscriber.name, subscriber.guid()),
            Subscription::Odometry(subscriber) => (&subscriber.name, subscriber.guid()),
            Subscription::Array(subscriber, _) => (&subscriber.name, subscriber.guid()),
        }
    }
}

pub(super) struct Sensors<'a> {
    /// The topics that are listened to. There is at least one.
    pub inputs: Vec<Input>,
    robot: &'a Robot,
    spec: &'a RoverSpec,
    timestep: f64,
    scan: Scan,
    pose: Pose,
    /// The robot's first reported position.
    home: Option<DVec2>,
    readings: Vec<f32>,
}

impl<'a> Sensors<'a> {
    pub(super) fn open(
        node: &mut Node,
        robot: &'a Robot,
        spec: &'a RoverSpec,
        timestep: f64,
    ) -> Result<Self, Error> {
        let (mut subscriptions, needs) = (Vec::new(), |origin| !indices(spec, origin).is_empty());
        if needs(Origin::Scan) {
            subscriptions.push(Subscription::Scan(node.subscribe(robot.topic("scan"), SENSORS)?));
        }
        for (origin, name) in ARRAYS.into_iter().filter(|it| needs(it.0) && robot.has(it.1)) {
            let subscriber = node.subscribe(robot.topic(name), SENSORS)?;
            subscriptions.push(Subscription::Array(subscriber, indices(spec, origin)));
        }
        // Even a rover that senses nothing must know that its robot is there.
        if needs(Origin::Odometry) || subscriptions.is_empty() {
            subscriptions.push(Subscription::Odometry(node.subscribe(robot.topic("odom"), SENSORS)?));
        }
        Ok(Self {
            inputs: subscriptions
                .into_iter()
                .map(|subscription| Input { subscription, last: None })
                .collect(),
            scan: [f32::INFINITY; 360],
            pose: Pose::new(DVec2::ZERO, 0.0),
            home: None,
            readings: vec![0.0; spec.io_spec.readings()],
            robot,
            spec,
            timestep,
        })
    }

    /// Reads all the messages that have come.
    pub(super) fn listen(&mut self) {
        let &Robot { scale, origin, .. } = self.robot;
        for Input { subscription, last } in &mut self.inputs {
            let stamp = match subscription {
                Subscription::Scan(subscriber) => subscriber.latest(|message| {
                    self.scan = message.scan(scale)?;
                    Ok(Some(message.header.stamp))
                }),
                Subscription::Odometry(subscriber) => subscriber.latest(|message| {
                    self.pose = message.pose(origin.into(), scale)?;
                    self.home.get_or_insert(self.pose.position);
                    Ok(Some(message.header.stamp))
                }),
                Subscription::Array(subscriber, indices) => subscriber.latest(|message| {
                    let values = message.values(indices.len())?;
                    indices.iter().zip(values).for_each(|(&index, value)| self.readings[index] = value);
                    Ok(message.step().map(|step| Time::of(step, self.timestep)))
                }),
            };
            *last = stamp.map(|stamp| (Instant::now(), stamp)).or(*last);
        }
    }

    /// The time by the robot's clock, which has run at `rate` since its messages came. A robot may drop a command whose
    /// stamp is old, and its clock need not be ours. If it stamps nothing, this is zero, which `ros2_control` takes for now.
    pub(super) fn time(&self, rate: f64) -> Time {
        let time = |input: &Input| {
            let (arrival, stamp) = input.last?;
            Some(stamp.filter(|&it| it != Time::default())?.after(rate * arrival.elapsed().as_secs_f64()))
        };
        self.inputs.iter().filter_map(time).max().unwrap_or_default()
    }

    /// The names of the topics whose inputs pass a test.
    pub(super) fn topics(&self, is_meant: impl Fn(&Input) -> bool) -> Vec<String> {
        self.inputs.iter().filter(|it| is_meant(it)).map(|it| it.topic().0.to_owned()).collect()
    }

    /// Whether any input still has a publisher.
    pub(super) fn is_connected(&self, node: &Node) -> bool {
        self.inputs.iter().any(|it| node.peers.is_connected(it.topic().1))
    }

    pub(super) fn readings(&mut self, grid: &Grid) -> &[f32] {
        self.spec.interpret(grid, &self.scan, self.pose, self.home.unwrap_or_default(), &mut self.readings);
        &self.readings
    }
}
