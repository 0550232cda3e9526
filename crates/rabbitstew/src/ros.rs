//! `rabbitstew ros`: a swarm's rovers as ROS 2 robots, and their brain as a ROS 2 node.

use std::ops::RangeInclusive;

use config::Error;

use crate::studies::PopulationArguments;

/// The greatest ROS domain. The ports of any later one would not fit in 16 bits.
const LAST_DOMAIN: u16 = 232;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Run a trial with some of its rovers on topics, for other nodes to drive
    Simulate(Simulate),
    /// Run a rover's brain as a node, which drives whatever offers its topics
    Control(Control),
}

#[derive(clap::Args)]
pub(crate) struct Simulate {
    #[command(flatten)]
    swarm: PopulationArguments,
    /// Put N of the population's rovers on topics, up to 32; the rest keep their brains
    #[arg(long, value_name = "N", default_value_t = 1)]
    robots: usize,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Args)]
pub(crate) struct Control {
    #[command(flatten)]
    swarm: PopulationArguments,
    /// Be the brain of this rover, with its random numbers
    #[arg(long, value_name = "ID", default_value_t = 0)]
    robot: u32,
    /// That of the robot's topics; / is none [default: rover_ID]
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,
    /// So many of the robot's metres make a cell
    #[arg(long, value_name = "METRES", default_value_t = 1.0, value_parser = within(0.001..=1000.0))]
    scale: f64,
    /// Where on the map the robot's odometry reads zero, in cells
    #[arg(long, num_args = 2, value_names = ["X", "Y"], default_values_t = [0.0, 0.0], action = clap::ArgAction::Set)]
    #[arg(allow_negative_numbers = true, value_parser = within(-1e6..=1e6))]
    origin: Vec<f64>,
    /// Do without these topics, and read 0 in their place
    #[arg(long, value_name = "TOPICS", value_delimiter = ',', value_parser = ["signals", "readings", "commands"])]
    without: Vec<String>,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Args)]
struct Connection {
    /// Have one command for each state, and wait for it
    #[arg(long)]
    lockstep: bool,
    /// Or else go at X times real time
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = within(0.001..=1000.0))]
    #[arg(conflicts_with = "lockstep")]
    rate: f64,
    /// The ROS domain [default: ROS_DOMAIN_ID, or 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=i64::from(LAST_DOMAIN)))]
    domain: Option<u16>,
    /// Start although other computers can reach the topics
    #[arg(long)]
    network: bool,
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|it| range.contains(it));
        number.ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}

#[cfg(not(feature = "ros"))]
pub(crate) fn carry_out(_: &Command) -> Result<String, Error> {
    let remedy = "cargo install --locked --path crates/rabbitstew --features ros";
    Err(Error::Input(format!("this rabbitstew was built without ROS 2; to have it: {remedy}")))
}

#[cfg(feature = "ros")]
pub(crate) use self::enabled::carry_out;

#[cfg(feature = "ros")]
mod enabled {
    use report::counted;
    use ros::{Pace, Robot, Settings};
    use serde_json::json;

    use super::{Command, Connection, Control, Error, LAST_DOMAIN, Simulate};
    use crate::input::ending;
    use crate::run::{STOP, stop_on_interrupt};
    use crate::say;
    use crate::swarms::SwarmTrial;

    pub(crate) fn carry_out(command: &Command) -> Result<String, Error> {
        match command {
            Command::Simulate(arguments) => simulate(arguments),
            Command::Control(arguments) => control(arguments),
        }
    }

    fn simulate(Simulate { swarm, robots, connection }: &Simulate) -> Result<String, Error> {
        let trial = SwarmTrial::load(swarm)?;
        let (world, mut episode) = (&trial.world, trial.episode()?);
        let result = ros::simulate(&mut *episode, *robots, connection.pace(), connection.settings()?)
            .map_err(worded)?;
        result.iter().for_each(|it| say(format_args!("The swarm {}.", ending(world, it))));
        let score = result.and_then(|it| match it.outcome {
            base::Outcome::Scored(score) => Some(score),
            _ => None,
        });
        let (seconds, measures) = (swarm::SwarmScene::of(&*episode).seconds(), episode.measures(0));
        let results =
            json!({ "seconds": seconds, "score": score, "measures": world.named_measures(&measures) });
        Ok(format!("{results}\n"))
    }

    fn control(arguments: &Control) -> Result<String, Error> {
        let Control { swarm, robot: id, namespace, scale, origin, without, connection } = arguments;
        let robot = Robot {
            namespace: namespace.clone().unwrap_or_else(|| ros::namespace(*id)),
            scale: *scale,
            origin: [origin[0], origin[1]],
            without: without.clone(),
        };
        let episode = SwarmTrial::load(swarm)?.episode()?;
        let decisions = ros::control(&*episode, *id, &robot, connection.pace(), connection.settings()?)
            .map_err(worded)?;
        say(format_args!("The brain took {}.", counted(decisions, "decision")));
        Ok(String::new())
    }

    impl Connection {
        fn pace(&self) -> Pace {
            if self.lockstep { Pace::Lockstep } else { Pace::Rate(self.rate) }
        }

        /// The node's settings. From this call on, the first Ctrl-C asks for a clean end, and a second ends the process.
        fn settings(&self) -> Result<Settings, Error> {
            stop_on_interrupt()?;
            let domain = self.domain.map_or_else(usual_domain, Ok)?;
            Ok(Settings { domain, is_public: self.network, interrupt: &STOP, say: |line| say(line) })
        }
    }

    fn usual_domain() -> Result<u16, Error> {
        let Some(text) = std::env::var("ROS_DOMAIN_ID").ok().filter(|it| !it.is_empty()) else {
            return Ok(0);
        };
        let domain = text.parse().ok().filter(|&it| it <= LAST_DOMAIN);
        domain.ok_or_else(|| {
            Error::Input(format!("ROS_DOMAIN_ID is {text:?}, and must be from 0 to {LAST_DOMAIN}"))
        })
    }

    fn worded(error: ros::Error) -> Error {
        match error {
            ros::Error::Input(why) => Error::Input(why),
            ros::Error::Failed(why) => Error::Failed(why),
        }
    }
}
