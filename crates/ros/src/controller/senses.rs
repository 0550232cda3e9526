//! A rover's readings, put together from a robot's topics.

use std::time::Instant;

use ros2_client::dds::rustdds::GUID;
use swarm::{DVec2, Grid, Origin, Pose, Rig, Scan};

use super::Robot;
use crate::Error;
use crate::message::{LaserScan, Numbers, Odometry, Time};
use crate::node::Node;
use crate::topic::{Inlet, SENSORS};
use crate::translate::{ARRAYS, places};

/// One topic that is needed.
pub(super) struct Source {
    feed: Feed,
    /// Of its last message: when it came, and any time that it says it is of.
    pub last: Option<(Instant, Option<Time>)>,
}

enum Feed {
    Scan(Inlet<LaserScan>),
    Odometry(Inlet<Odometry>),
    /// With the places of its readings.
    Array(Inlet<Numbers>, Vec<usize>),
}

impl Source {
    pub(super) fn topic(&self) -> (&str, GUID) {
        match &self.feed {
            Feed::Scan(inlet) => (&inlet.name, inlet.end()),
            Feed::Odometry(inlet) => (&inlet.name, inlet.end()),
            Feed::Array(inlet, _) => (&inlet.name, inlet.end()),
        }
    }
}

pub(super) struct Senses<'a> {
    /// There is at least one.
    pub sources: Vec<Source>,
    robot: &'a Robot,
    rig: &'a Rig,
    timestep: f64,
    scan: Scan,
    pose: Pose,
    /// Where it was first heard to be.
    home: Option<DVec2>,
    readings: Vec<f32>,
}

impl<'a> Senses<'a> {
    pub(super) fn open(
        node: &mut Node,
        robot: &'a Robot,
        rig: &'a Rig,
        timestep: f64,
    ) -> Result<Self, Error> {
        let (mut feeds, needs) = (Vec::new(), |origin| !places(rig, origin).is_empty());
        if needs(Origin::Scan) {
            feeds.push(Feed::Scan(node.subscribe(robot.topic("scan"), SENSORS)?));
        }
        for (origin, name) in ARRAYS.into_iter().filter(|it| needs(it.0) && robot.has(it.1)) {
            feeds.push(Feed::Array(node.subscribe(robot.topic(name), SENSORS)?, places(rig, origin)));
        }
        // Even a rover that senses nothing must know that its robot is there.
        if needs(Origin::Odometry) || feeds.is_empty() {
            feeds.push(Feed::Odometry(node.subscribe(robot.topic("odom"), SENSORS)?));
        }
        Ok(Self {
            sources: feeds.into_iter().map(|feed| Source { feed, last: None }).collect(),
            scan: [f32::INFINITY; 360],
            pose: Pose::new(DVec2::ZERO, 0.0),
            home: None,
            readings: vec![0.0; rig.io_spec.readings()],
            robot,
            rig,
            timestep,
        })
    }

    /// Takes all that has come.
    pub(super) fn listen(&mut self) {
        let &Robot { scale, origin, .. } = self.robot;
        for Source { feed, last } in &mut self.sources {
            let stamp = match feed {
                Feed::Scan(inlet) => inlet.latest(|message| {
                    self.scan = message.scan(scale)?;
                    Ok(Some(message.header.stamp))
                }),
                Feed::Odometry(inlet) => inlet.latest(|message| {
                    self.pose = message.pose(origin.into(), scale)?;
                    self.home.get_or_insert(self.pose.position);
                    Ok(Some(message.header.stamp))
                }),
                Feed::Array(inlet, places) => inlet.latest(|message| {
                    let values = message.values(places.len())?;
                    places.iter().zip(values).for_each(|(&place, value)| self.readings[place] = value);
                    Ok(message.step().map(|step| Time::of(step, self.timestep)))
                }),
            };
            *last = stamp.map(|stamp| (Instant::now(), stamp)).or(*last);
        }
    }

    /// The time by the robot's clock, which has run at `rate` since its messages came. A robot may drop a command whose
    /// stamp is old, and its clock need not be ours. If it stamps nothing, this is zero, which `ros2_control` takes for now.
    pub(super) fn time(&self, rate: f64) -> Time {
        let time = |source: &Source| {
            let (arrival, stamp) = source.last?;
            Some(stamp.filter(|&it| it != Time::default())?.after(rate * arrival.elapsed().as_secs_f64()))
        };
        self.sources.iter().filter_map(time).max().unwrap_or_default()
    }

    /// The names of the topics of these sources.
    pub(super) fn topics(&self, is_meant: impl Fn(&Source) -> bool) -> Vec<String> {
        self.sources.iter().filter(|it| is_meant(it)).map(|it| it.topic().0.to_owned()).collect()
    }

    pub(super) fn readings(&mut self, grid: &Grid) -> &[f32] {
        self.rig.interpret(grid, &self.scan, self.pose, self.home.unwrap_or_default(), &mut self.readings);
        &self.readings
    }
}
