//! Sets up one trial of a swarm, for the commands that run a trial by themselves.

use config::{Condition, Error, TrialSelector};
use environment::{Environment, Episode, PreparedRobot, Trial};
use swarm::{SwarmScene, SwarmSimulator};

use crate::input;
use crate::studies::PopulationArguments;

/// A rover and its brain, in one trial of a swarm's world.
pub(crate) struct SwarmTrial {
    pub world: Environment,
    pub prepared: PreparedRobot,
    pub trial: Trial,
    /// The name of the rover's population.
    pub name: String,
}

impl SwarmTrial {
    /// Sets up the first trial behind a champion's score, or else the first trial of a study's founder.
    pub(crate) fn load(arguments: &PopulationArguments) -> Result<Self, Error> {
        let (world, robot, trial, name) = match arguments.study.champion()? {
            Some((path, seed)) => {
                let champion = input::champion(path, &Default::default())?;
                let trial = champion.trial(TrialSelector { seed, ..TrialSelector::default() });
                let name = champion.population().to_owned();
                (champion.world, champion.encoding.robot(&champion.genome), trial, name)
            }
            None => {
                let (condition, population) = arguments.load()?;
                let (seed, trial) = (condition.seed().name("founder"), condition.first_trial());
                let Condition { world, populations, .. } = condition;
                let population = &populations[population];
                (world, population.encoding.robot(&population.founder(seed)), trial, population.name.clone())
            }
        };
        if world.simulator::<SwarmSimulator>().is_none() {
            return Err(Error::Input("this command is for the worlds of swarms, such as `flock`; for others there are `view` and `drive`".into()));
        }
        let robot = robot.expect("every genome makes a rover");
        Ok(Self { prepared: world.prepare(robot).expect("every rover can start"), world, trial, name })
    }

    /// Starts the trial, unless the rovers do not fit where they start.
    pub(crate) fn episode(&self) -> Result<Box<dyn Episode>, Error> {
        let episode = self.world.episode(&[&self.prepared], self.trial);
        match SwarmScene::of(&*episode).is_obstructed() {
            true => Err(Error::Input("the rovers do not fit where they start in this trial; give them more room, or try another --seed".into())),
            false => Ok(episode),
        }
    }
}
