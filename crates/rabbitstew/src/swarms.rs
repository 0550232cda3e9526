//! The arguments that name one trial of a swarm, for the commands that run it by themselves.

use config::{Condition, Error, TrialSelector};
use environment::{Environment, Episode, PreparedRobot, Trial};
use swarm::{SwarmScene, SwarmSimulator};

use crate::input;
use crate::studies::{Choice, StudyArguments};

#[derive(clap::Args)]
pub(crate) struct SwarmArguments {
    #[command(flatten)]
    study: StudyArguments,
    #[command(flatten)]
    choice: Choice,
}

/// A rover and its brain, in one trial of a swarm's world.
pub(crate) struct Subject {
    pub world: Environment,
    pub prepared: PreparedRobot,
    pub trial: Trial,
    /// That of its population.
    pub name: String,
}

impl SwarmArguments {
    /// Of a champion, the first trial behind its score. Of a study, a founder's first trial.
    pub(crate) fn load(&self) -> Result<Subject, Error> {
        let (world, robot, trial, name) = match self.study.champion()? {
            Some((path, seed)) => {
                let champion = input::champion(path)?;
                let (trial, name) = (
                    champion.trial(TrialSelector { seed, ..TrialSelector::default() }),
                    champion.population().to_owned(),
                );
                (champion.world, champion.encoding.robot(&champion.genome), trial, name)
            }
            None => {
                let (_, mut study) = self.study.load()?;
                let (condition, population) = self.choice.places(&study)?;
                let condition = study.conditions.swap_remove(condition);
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
        Ok(Subject { prepared: world.prepare(robot).expect("every rover can enter"), world, trial, name })
    }
}

impl Subject {
    /// The start of its trial.
    pub(crate) fn episode(&self) -> Result<Box<dyn Episode>, Error> {
        let episode = self.world.episode(&[&self.prepared], self.trial);
        match SwarmScene::of(&*episode).is_obstructed() {
            true => Err(Error::Input("the rovers do not fit where they start in this trial; give them more room, or try another --seed".into())),
            false => Ok(episode),
        }
    }
}
