//! `rabbitstew drive`: Richter's debugging mode, in which a person takes the brain's place.

mod lap;

use config::{Condition, Error};
use report::viewer::Contents;
use swarm::SwarmSimulator;

use self::lap::Course;
use crate::serving;
use crate::studies::{Choice, StudyArguments};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    study: StudyArguments,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    serving: serving::Arguments,
}

pub(crate) fn drive(arguments: &Arguments) -> Result<String, Error> {
    let (_, mut study) = arguments.study.load()?;
    let (condition, population) = arguments.choice.places(&study)?;
    let condition = study.conditions.swap_remove(condition);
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
    let course = Course { world, prepared, name: population.name.clone(), seed };
    arguments.serving.serve_trials(&Contents { drive: Some(course.vehicle()), ..Contents::default() }, course)
}
