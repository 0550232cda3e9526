//! `rabbitstew drive`: Richter's debugging mode, in which a person takes the brain's place.

mod trial;

use config::{Condition, Error};
use report::viewer::Contents;
use swarm::SwarmSimulator;

use self::trial::DriveSetup;
use crate::serving;
use crate::studies::PopulationArguments;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    population: PopulationArguments,
    #[command(flatten)]
    serving: serving::Arguments,
}

pub(crate) fn drive(arguments: &Arguments) -> Result<String, Error> {
    let (condition, population) = arguments.population.load()?;
    let seed = condition.seed().name("drive");
    let Condition { world, populations, .. } = condition;
    if world.simulator::<SwarmSimulator>().is_some() {
        return Err(Error::Input("a swarm cannot be driven from the keyboard; `watch` shows it live, and `ros` lets a program drive".into()));
    }
    let population = &populations[population];
    let unfit = |why: &dyn std::fmt::Display| {
        Error::Input(format!("the robot cannot start: {why}; try another --seed"))
    };
    let robot = population.encoding.robot(&population.founder(seed)).map_err(|why| unfit(&why))?;
    let prepared = world.prepare(robot).map_err(|why| unfit(&why))?;
    let setup = DriveSetup { trial: world.trials(seed)[0], world, prepared, name: population.name.clone() };
    arguments.serving.serve_trials(&Contents { drive: Some(setup.vehicle()), ..Contents::default() }, setup)
}
