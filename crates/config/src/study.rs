//! A study that has been checked and is ready to run.

use std::collections::BTreeSet;

use base::{Invalid, suggestion};
use evolve::Population;
use serde_json::{Map, Value};

use crate::attachments::Attachments;
use crate::condition::{Condition, Run};
use crate::error::Error;
use crate::kinds::Kinds;
use crate::migration::FIRST_FORMAT;
use crate::settings::{Analysis, Change, FORMAT, schema};
use crate::source::Source;
use crate::{faults, sweep};

const MOST_RUNS: u64 = 100_000;

/// A study that has been checked and is ready to run.
pub struct Study {
    /// One condition for each combination of the sweep's values. There is always at least one.
    pub conditions: Vec<Condition>,
    /// The study's settings, with its sweep and with every default on which the conditions agree.
    pub settings: Value,
    /// The files that the settings name.
    pub files: Attachments,
}

impl Study {
    /// Checks a study, and makes its parts.
    pub fn new(source: &Source, kinds: &Kinds) -> Result<Self, Error> {
        Self::build(source, kinds).map_err(|fault| faults::refusal(fault, source, kinds))
    }

    fn build(source: &Source, kinds: &Kinds) -> Result<Self, Invalid> {
        let mut given = source.settings.clone();
        if let Some(format) = given["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            let message = format!("format {format} needs a newer Rabbitstew; this one reads {FORMAT}");
            return Err(Invalid::at("format", message));
        }
        let (files, schema) = (Attachments::gather(&mut given, source.folder(), kinds)?, schema(kinds));
        let condition = |variant: sweep::Variant| {
            let built = Condition::build(variant.settings(&given)?, &schema, &files, kinds)
                .and_then(|condition| condition.with_founders(&files))
                .map_err(|fault| variant.blame(fault, &given))?;
            Ok(Condition { name: variant.name(), levels: variant.levels, ..built })
        };
        let conditions: Vec<Condition> =
            sweep::variants(&given)?.into_iter().map(condition).collect::<Result<_, _>>()?;
        check_learning_steps(&given, &conditions)?;
        let resolved: Vec<Value> = conditions.iter().map(Condition::to_json).collect();
        let settings = sweep::fill_in(&given, &resolved.iter().collect::<Vec<_>>());
        let study = Self { conditions, settings, files };

        let runs: u64 = study.conditions.iter().map(|it| u64::from(it.replicates())).sum();
        if runs > MOST_RUNS {
            let message = format!("that makes {runs} runs, and the limit is {MOST_RUNS}");
            return Err(Invalid::at("replicates", message));
        }
        for (index, change) in study.conditions[0].settings.changes.iter().enumerate() {
            study.check_change(change, kinds).map_err(|fault| fault.within(index).within("changes"))?;
        }
        Ok(study)
    }

    /// The condition with this name.
    pub fn condition(&self, name: &str) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.name == name)
    }

    /// Refuses a change that some run could not make.
    pub fn check_change(&self, change: &Change, kinds: &Kinds) -> Result<(), Invalid> {
        let is_meant = |it: &&Condition| change.condition.as_ref().is_none_or(|name| *name == it.name);
        let meant: Vec<&Condition> = self.conditions.iter().filter(is_meant).collect();
        if let (true, Some(name)) = (meant.is_empty(), &change.condition) {
            let hint = suggestion(name, self.conditions.iter().map(|it| it.name.as_str()));
            return Err(Invalid::at("condition", format!("there is no condition \"{name}\"; {hint}")));
        }
        meant.iter().try_for_each(|condition| condition.check_change(change, kinds))?;
        let shared = self.shared_search(&change.population);
        if let Some(key) = change.search.keys().find(|&key| meant.len() > 1 && !shared.contains_key(key)) {
            let message =
                format!("{key} differs between conditions, and one value for all would undo the sweep");
            return Err(Invalid::at(key, message).within("search"));
        }
        Ok(())
    }

    /// The settings of a population's search that can be changed in all conditions at once.
    pub fn steerable_search(&self, population: &str) -> Map<String, Value> {
        let is_free = |key: &str| key == "kind" || !search::FIXED_KEYS.contains(&key);
        self.shared_search(population).into_iter().filter(|(key, _)| is_free(key)).collect()
    }

    /// The settings of a population's search that are the same in all conditions.
    fn shared_search(&self, population: &str) -> Map<String, Value> {
        let all =
            self.conditions.iter().filter_map(|it| Some(&it.settings.populations.get(population)?.search));
        let first = all.clone().next().and_then(Value::as_object).cloned().into_iter().flatten();
        first.filter(|(key, value)| all.clone().all(|other| other[key] == *value)).collect()
    }

    /// Every run. All conditions get their first replicate before any gets its second, so that an unfinished
    /// study is balanced.
    pub fn runs(&self) -> Vec<Run<'_>> {
        let most = self.conditions.iter().map(Condition::replicates).max().unwrap_or(0);
        let round = |replicate| {
            let conditions = self.conditions.iter().filter(move |it| replicate <= it.replicates());
            conditions.map(move |condition| Run { condition, replicate })
        };
        (1..=most).flat_map(round).collect()
    }

    /// The study's warnings: unsupported parts of its files, settings with no effect, founders that evolved under other
    /// settings, a curriculum that is left unfinished, and generations in which nothing can change.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let (conditions, unsupported) = (self.conditions.iter(), self.files.warnings.values().flatten());
        let of_bodies =
            conditions.clone().flat_map(|it| &it.populations).flat_map(|it| &it.encoding.warnings);
        let idle =
            BTreeSet::from_iter(conditions.clone().flat_map(|it| &it.world.info.warnings).chain(of_bodies));
        let founders = BTreeSet::from_iter(conditions.flat_map(|it| it.changes_to_founders(&self.files)));
        let unfinished = self.conditions.iter().find_map(Condition::unfinished_curriculum);
        let trains_once = |it: &Population| it.size == 1 && it.generations > 1 && it.learning.is_once_only();
        let lone =
            self.conditions.iter().flat_map(|it| &it.populations).find(|it| trains_once(it)).map(|it| {
                format!(
                    "the one robot of \"{}\" learns only in generation 1, unless learning.inherited is true",
                    it.name
                )
            });
        unsupported.chain(idle).cloned().chain(founders).chain(unfinished).chain(lone)
    }

    /// Refuses a study whose fitness is a function that the host program has not supplied.
    pub fn check_fitness(&self) -> Result<(), Error> {
        let tests = self.conditions.iter().flat_map(|it| &it.tests).map(|test| &test.world);
        let mut worlds = self.conditions.iter().map(|it| &it.world).chain(tests);
        worlds.try_for_each(|world| world.info.fitness.check()).map_err(Error::Input)
    }

    /// What is measured once all runs have ended.
    pub fn analysis(&self) -> &Analysis {
        &self.conditions[0].settings.analysis
    }

    /// The study as a file, with its defaults filled in.
    pub fn to_toml(&self) -> String {
        toml::to_string(&self.settings).expect("settings are tables, lists, numbers and text")
    }
}

/// Refuses a `learning` table that leaves out `steps`, if its population then learns in no condition.
fn check_learning_steps(given: &Value, conditions: &[Condition]) -> Result<(), Invalid> {
    if given["format"] == FIRST_FORMAT {
        return Ok(());
    }
    let learns = |name: &str| {
        conditions.iter().flat_map(|it| &it.populations).any(|it| it.name == name && it.learns())
    };
    for variant in sweep::variants(given)? {
        for (name, own) in variant.settings(given)?["populations"].as_object().into_iter().flatten() {
            if own["learning"].is_object() && own["learning"]["steps"].is_null() && !learns(name) {
                let fault =
                    Invalid::at("learning", "learning needs steps, such as steps = 30, or no robot learns");
                return Err(variant.blame(fault.within(name).within("populations"), given));
            }
        }
    }
    Ok(())
}
