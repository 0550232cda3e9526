//! Held-out tests: worlds and bodies in which a condition's final champions are scored, and which evolution never meets.

use base::{Invalid, Seed};
use environment::{Environment, Files, RobotEncoding};
use serde_json::json;

use crate::condition::Condition;
use crate::kinds::Kinds;
use crate::merge::{changed, further_cut};
use crate::names::check_name;
use crate::robot;
use crate::scale::Scale;
use crate::settings::TestSettings;
use crate::varying::Draws;

const MOST_TESTS: usize = 100;

/// One `[tests.NAME]` table, as it applies to one condition.
pub struct HeldOutTest {
    /// The test's name, which is safe in a table.
    pub name: String,
    /// The world of the test.
    pub world: Environment,
    /// For each population that takes the test: the encoding that turns its genes into the test's robots.
    pub encodings: Vec<Option<RobotEncoding>>,
    /// What decides the meaning of the test's scores.
    pub scale: Scale,
    /// A digest of all the settings that the test changes.
    pub digest: String,
}

impl HeldOutTest {
    /// The tests of a condition, in the study file's order.
    pub(crate) fn all(condition: &Condition, files: &Files, kinds: &Kinds) -> Result<Vec<Self>, Invalid> {
        let tests = &condition.settings.tests;
        if tests.len() > MOST_TESTS {
            return Err(Invalid::at("tests", format!("a study has at most {MOST_TESTS} tests")));
        }
        let names = Vec::from_iter(tests.keys().map(String::as_str));
        let build = |(index, (name, settings)): (usize, (&String, _))| {
            let test = check_name("a test", name, &names[..index])
                .and_then(|()| Self::build(name, settings, condition, files, kinds));
            test.map_err(|fault| fault.within(name).within("tests"))
        };
        tests.iter().enumerate().map(build).collect()
    }

    fn build(
        name: &str,
        settings: &TestSettings,
        condition: &Condition,
        files: &Files,
        kinds: &Kinds,
    ) -> Result<Self, Invalid> {
        let (TestSettings { cut, populations, .. }, changes) = (settings, json!(settings));
        populations.iter().try_for_each(|name| condition.population_in("populations", name).map(drop))?;
        let mut table = changed("world", &condition.settings.world, &changes)?;
        let world = kinds.world(&mut table, files)?;

        let mut encodings = Vec::new();
        for (population, own) in condition.populations.iter().zip(condition.settings.populations.values()) {
            let encoding = || {
                let (body, brain) =
                    (changed("body", &own.body, &changes)?, changed("brain", &own.brain, &changes)?);
                let (mut tables, cut) = ([body, brain, own.genome.clone()], further_cut(&own.cut, cut)?);
                let encoding = robot::encoding(tables.each_mut(), &cut, &world, files, kinds, Draws::Check)?;
                let misfit =
                    |why| Invalid::new(format!("its genes do not fit this test's body and brain: {why}"));
                let example =
                    encoding.read(&population.encoding.write(&population.example)).map_err(misfit)?;
                if let Ok(robot) = encoding.robot(&example) {
                    world.check_body(&robot).map_err(|fault| fault.within("world"))?;
                }
                Ok(encoding)
            };
            let blame = |fault: Invalid| Invalid {
                message: format!("for \"{}\", {fault}", population.name),
                ..fault
            };
            let takes_it = populations.is_empty() || populations.contains(&population.name);
            encodings.push(takes_it.then(encoding).transpose().map_err(blame)?);
        }
        let digest = Seed::new(0).name(&changes.to_string()).digest();
        Ok(Self { name: name.to_owned(), scale: Scale::new(&world, &table), world, encodings, digest })
    }
}
