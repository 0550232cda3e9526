//! The arguments that name one trial of a swarm, for the commands that run it by themselves.

use study::{Condition, Error, Occasion};
use world::{Entrant, Episode, Trial, World};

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
    pub world: Box<dyn World>,
    pub entrant: Entrant,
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
                    champion.trial(Occasion { seed, ..Occasion::default() }),
                    champion.population().to_owned(),
                );
                (champion.world, champion.breed.robot(&champion.genome), trial, name)
            }
            None => {
                let (_, mut study) = self.study.load()?;
                let (condition, population) = self.choice.places(&study)?;
                let condition = study.conditions.swap_remove(condition);
                let (seed, trial) = (condition.seed().name("founder"), condition.first_trial());
                let Condition { world, populations, .. } = condition;
                let population = &populations[population];
                (world, population.breed.robot(&population.founder(seed)), trial, population.name.clone())
            }
        };
        if world.site().is_none() {
            return Err(Error::Input("this command is for the worlds of swarms, such as `flock`; for others there are `view` and `drive`".into()));
        }
        let robot = robot.expect("every genome makes a rover");
        Ok(Subject { entrant: world.enter(robot).expect("every rover can enter"), world, trial, name })
    }
}

impl Subject {
    /// The start of its trial.
    pub(crate) fn episode(&self) -> Result<Box<dyn Episode>, Error> {
        let episode = self.world.episode(&[&self.entrant], self.trial);
        match episode.crowd().is_some_and(|crowd| crowd.is_obstructed()) {
            true => Err(Error::Input("the rovers do not fit where they start in this trial; give them more room, or try another --seed".into())),
            false => Ok(episode),
        }
    }
}
