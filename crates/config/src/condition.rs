//! One combination of a study's settings, and its runs.

use std::sync::Arc;

use base::{Invalid, Seed, suggestion};
use environment::{Environment, Trial};
use evolve::curriculum::Series;
use evolve::{Driver, Population, RunContext, TrialCache, curriculum};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::attachments::Attachments;
use crate::founders::{INHERITING_FORMAT, TABLES};
use crate::held_out::HeldOutTest;
use crate::kinds::Kinds;
use crate::names::check_name;
use crate::population::{UNPHASED, changed_search};
use crate::robot::complete_kinds;
use crate::settings::{Change, MOST_GENERATIONS, MainOutcome, Metric, Settings};
use crate::sweep::DEFAULT;
use crate::{migration, population, varying};

const MOST_POPULATIONS: usize = 16;
/// Bounds the memory that a round robin's cache takes.
const MOST_CACHED_TRIALS: usize = 20_000;

/// One combination of a study's settings.
pub struct Condition {
    /// The condition's name, which is safe in a file name and in a table.
    pub name: String,
    /// What sets the condition apart: each swept key with its value, and `case` with the name of its case.
    pub levels: IndexMap<String, Value>,
    /// The world in which robots are scored.
    pub world: Environment,
    /// The populations, in the study file's order.
    pub populations: Vec<Population>,
    /// The held-out tests, in the study file's order.
    pub tests: Vec<HeldOutTest>,
    /// The condition's settings, with every default filled in.
    pub settings: Settings,
}

/// The starts on which a final champion's outcome is measured.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FreshStarts {
    /// The root of their random numbers.
    pub seed: Seed,
    /// The least number of trials.
    pub trials: u32,
}

/// One replicate of one condition: the unit that is independent of all others.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// The condition that is run.
    pub condition: &'a Condition,
    /// The number of the replicate, counted from one.
    pub replicate: u32,
}

impl Condition {
    /// Checks the settings of one condition against the `schema` of these kinds, and builds its parts.
    pub fn build(
        mut given: Value,
        schema: &Value,
        files: &Attachments,
        kinds: &Kinds,
    ) -> Result<Self, Invalid> {
        // The populations wait for the world, which may give them the kinds that they leave out.
        let mut populations =
            given.get_mut("populations").map(|it| std::mem::replace(it, json!({}))).unwrap_or_default();
        let migrate = |study: &mut Value| {
            migration::complete_study(study, |world, key| kinds.worlds.has_key(world, key))
        };
        let of_world = varying::validate("the study", &[], &mut given, schema)?;
        migrate(&mut given);
        let mut world = kinds.world(&mut given["world"], &files.contents)?;
        populations.as_object_mut().into_iter().flatten().for_each(|(_, it)| complete_kinds(it, &world));
        let rules = &schema["properties"]["populations"];
        let of_robots = varying::validate("populations", &["populations"], &mut populations, rules)
            .map_err(|fault| fault.within("populations"))?;
        let phased_until = &mut Arc::make_mut(&mut world.info).curriculum.phased_until;
        *phased_until = of_world.max(of_robots).max(*phased_until);
        given["populations"] = populations;
        migrate(&mut given);

        let has_budget = ["evaluations", "seconds"].iter().any(|it| given["budget"][it].is_number());
        if has_budget && given["generations"].is_null() {
            given["generations"] = MOST_GENERATIONS.into();
        }
        let mut settings = Settings::deserialize(&given).map_err(|it| Invalid::new(it.to_string()))?;
        if !(1..=MOST_POPULATIONS).contains(&settings.populations.len()) {
            let message = format!("a study has 1 to {MOST_POPULATIONS} populations");
            return Err(Invalid::at("populations", message));
        }
        let (mut populations, mut names) = (Vec::new(), Vec::new());
        for (name, own) in &mut settings.populations {
            let first = own.founders.first().and_then(|copy| files.founders.get(copy));
            if let Some(saved) = first.filter(|_| settings.format >= INHERITING_FORMAT) {
                if given["populations"][name]["genome"].is_null() {
                    own.genome = saved.encoding().unwrap_or(&own.genome).clone();
                }
                saved.pass_on_settings(own, &world);
            }
            let built = check_name("a population", name, &names)
                .and_then(|()| population::build(name, own, &world, &files.contents, kinds));
            populations.push(built.map_err(|fault| fault.within(name).within("populations"))?);
            names.push(name);
        }
        let (name, levels) = (DEFAULT.into(), IndexMap::new());
        let mut condition = Self { name, levels, world, populations, tests: Vec::new(), settings };
        condition.check_goals()?;
        condition.check_main_outcome().map_err(|fault| fault.within("main_outcome"))?;
        condition.check_pairings(Self::check_pairing)?;
        for index in 0..condition.populations.len() {
            condition.populations[index].generations = condition.affordable(&condition.populations[index])?;
        }
        condition.check_pairings(Self::check_pace)?;
        condition.tests = HeldOutTest::all(&condition, &files.contents, kinds)?;
        Ok(condition)
    }

    /// Applies a check to each population, and locates any fault in that population's `pairing`.
    fn check_pairings(&self, check: fn(&Self, &Population) -> Result<(), Invalid>) -> Result<(), Invalid> {
        let locate = |fault: Invalid, name: &str| fault.within("pairing").within(name).within("populations");
        self.populations.iter().try_for_each(|it| check(self, it).map_err(|fault| locate(fault, &it.name)))
    }

    /// The index of the population with this name.
    pub fn population_index(&self, name: &str) -> Option<usize> {
        self.settings.populations.get_index_of(name)
    }

    /// The index of the population that a `key` names. An unknown name is a fault in that key.
    pub(crate) fn population_in(&self, key: &str, name: &str) -> Result<usize, Invalid> {
        self.population_index(name).ok_or_else(|| {
            let hint = suggestion(name, self.settings.populations.keys().map(String::as_str));
            Invalid::at(key, format!("there is no population \"{name}\"; {hint}"))
        })
    }

    fn check_goals(&self) -> Result<(), Invalid> {
        if self.target().is_some() && !self.world.info.curriculum.stages.is_empty() {
            let message = "budget.target would end a chain at the first goal that is met; give each goal its generations";
            return Err(Invalid::at("target", message).within("budget"));
        }
        if self.target().is_some() && self.world.info.curriculum.phased_until.is_some() {
            let message = format!("budget.target could be met before the task is at its hardest, {UNPHASED}");
            return Err(Invalid::at("target", message).within("budget"));
        }
        let check = |population: &Population| self.world.check_body(&population.example_robot());
        self.populations.iter().try_for_each(check).map_err(|fault| fault.within("world"))
    }

    fn check_main_outcome(&self) -> Result<(), Invalid> {
        let Some(MainOutcome { populations, measure }) = self.main_outcome() else { return Ok(()) };
        let index = |name| self.population_in("populations", name);
        let (key, why) = match measure {
            _ if index(&populations[0])? == index(&populations[1])? => {
                ("populations", "name two different populations")
            }
            Metric::HeadToHead if !self.is_contest() => ("measure", "robots never meet in this world"),
            Metric::EvaluationsToTarget if self.target().is_none() => {
                ("measure", "there is no budget.target")
            }
            _ => return Ok(()),
        };
        Err(Invalid::at(key, why))
    }

    /// The comparison that the study is meant to decide, if the study names one.
    pub fn main_outcome(&self) -> Option<&MainOutcome> {
        self.settings.main_outcome.as_ref()
    }

    /// A warning, if the study ends before its curriculum does, so that outcomes count what was never evolved for.
    pub fn unfinished_curriculum(&self) -> Option<String> {
        let least = self.populations.iter().map(|population| population.generations).min()?;
        let unmet = (1..).zip(&self.world.info.curriculum.stages).find(|it| it.1.generation > least);
        let what = match (unmet, self.world.info.curriculum.phased_until) {
            (Some((number, stage)), _) => {
                format!("goal {number} begins to evolve in generation {}", stage.generation)
            }
            (None, Some(full)) if full > least => {
                format!("the task takes its final form in generation {full}")
            }
            _ => return None,
        };
        Some(format!("{what}, and the study ends with {least}; outcomes count it all the same"))
    }

    fn check_pairing(&self, population: &Population) -> Result<(), Invalid> {
        let Population { pairing, size, .. } = population;
        pairing.against().map(|name| self.population_in("against", name)).transpose()?;
        pairing.check(*size, self.rivals(population), self.world.info.robots, population.learns())
    }

    /// Refuses a population that would outlast the population that its opponents come from, or end before it.
    fn check_pace(&self, population: &Population) -> Result<(), Invalid> {
        let rival = population.rival_among(&self.populations);
        let why = match (self.rivals(population), self.target()) {
            (Some(_), Some(_)) => "budget.target could end one before the other".into(),
            (Some(_), None) if population.generations != rival.generations => {
                format!("the budget gives them {} and {}", population.generations, rival.generations)
            }
            _ => return Ok(()),
        };
        let (own, rival) = (&population.name, &rival.name);
        Err(Invalid::at("against", format!("\"{own}\" and \"{rival}\" need as many generations, and {why}")))
    }

    /// How many generations of a population the budget pays for.
    fn affordable(&self, population: &Population) -> Result<u32, Invalid> {
        let budget = &self.settings.budget;
        let limits: [(_, _, &dyn Fn(u32) -> f64); 2] = [
            ("evaluations", budget.evaluations.map(|it| it as f64), &|it| population.evaluations(it) as f64),
            ("seconds", budget.seconds, &|it| self.seconds(population, it)),
        ];
        let mut most = if matches!(population.driver, Driver::Fixed) { 1 } else { self.settings.generations };
        for (key, limit, cost) in limits {
            most = last_of(most, |it| limit.is_none_or(|limit| cost(it) <= limit * (1.0 + 1e-12)));
            if most == 0 {
                let message =
                    format!("one generation of \"{}\" already takes {} {key}", population.name, cost(1));
                return Err(Invalid::at(key, message).within("budget"));
            }
        }
        Ok(most)
    }

    /// Gives each population the saved genomes that it starts from.
    pub(crate) fn with_founders(mut self, files: &Attachments) -> Result<Self, Invalid> {
        for (population, (name, own)) in self.populations.iter_mut().zip(&self.settings.populations) {
            let saved = files.saved_genomes(&own.founders, population);
            population.founders = saved.map_err(|fault| fault.within(name).within("populations"))?;
            if !self.world.info.curriculum.stages.is_empty() {
                population.founders = population.founders.iter().map(Series::opening).collect();
            }
        }
        Ok(self)
    }

    /// A warning for each file of founders whose robots evolved under other settings than their population has now.
    pub(crate) fn changes_to_founders<'a>(&'a self, files: &'a Attachments) -> impl Iterator<Item = String> {
        self.settings.populations.iter().flat_map(move |(name, own)| {
            let warning = move |copy| files.founders[copy].warning(name, own, &self.settings.world);
            own.founders.iter().filter_map(warning)
        })
    }

    /// The tables that decide a population's robots, under the keys that files of saved robots give them.
    pub fn robot_tables(&self, population: &str) -> Map<String, Value> {
        let tables = TABLES.into_iter().zip(self.settings.populations[population].robot_tables());
        tables.map(|((_, key), table)| (key.to_owned(), table.clone())).collect()
    }

    /// The size of the population that a population's opponents come from, unless they come from its own.
    fn rivals(&self, population: &Population) -> Option<usize> {
        let rival = population.rival_among(&self.populations);
        (rival.name != population.name).then_some(rival.size)
    }

    /// The root of all the condition's random streams.
    pub fn seed(&self) -> Seed {
        Seed::new(self.settings.seed)
    }

    /// The first trial of the first generation of the first replicate.
    pub fn first_trial(&self) -> Trial {
        curriculum::trials(&self.world, Run { condition: self, replicate: 1 }.context().starts(1), 1, true)[0]
    }

    /// How many independent runs the condition has.
    pub fn replicates(&self) -> u32 {
        self.settings.replicates
    }

    /// The number of generations of the population that goes on longest.
    pub fn generations(&self) -> u32 {
        self.populations.iter().map(|population| population.generations).max().unwrap_or(0)
    }

    /// The score at which a population stops.
    pub fn target(&self) -> Option<f64> {
        self.settings.budget.target
    }

    /// In how many of the first `generations` robots have no opponent.
    pub fn generations_alone(&self, generations: u32) -> u32 {
        last_of(generations, |it| !self.world.has_opponent(it))
    }

    /// How many trials a population's robots play in the first `generations`: alone, and with opponents. A trial that two
    /// of the robots share counts for both.
    pub fn trials(&self, population: &Population, generations: u32) -> [f64; 2] {
        let alone = self.generations_alone(generations);
        let encounters =
            population.pairing.encounters(population.size, self.rivals(population), self.world.info.robots);
        let each = population.trials_each(&self.world);
        [(alone, population.size), (generations - alone, encounters)]
            .map(|(generations, count)| f64::from(generations) * count as f64 * each)
    }

    /// The mean number of trials that a population's robots play in one generation.
    pub fn trials_per_generation(&self, population: &Population) -> f64 {
        self.trials(population, population.generations).iter().sum::<f64>()
            / f64::from(population.generations)
    }

    /// An empty cache that can hold the trials of one generation.
    pub fn trial_cache(&self) -> TrialCache {
        let trials: f64 = self.populations.iter().map(|it| self.trials_per_generation(it)).sum();
        TrialCache::new((trials as usize).min(MOST_CACHED_TRIALS))
    }

    /// The simulated seconds of a population's trials in some generations.
    pub fn seconds(&self, population: &Population, generations: u32) -> f64 {
        self.trials(population, generations).iter().sum::<f64>() * self.world.info.clock.seconds()
    }

    /// Whether robots are scored against each other, at least once any warm-up is over.
    pub fn is_contest(&self) -> bool {
        self.world.is_contest()
    }

    /// Whether the condition is a contest that ends before its warm-up does.
    pub fn is_all_warm_up(&self) -> bool {
        self.is_contest() && !self.world.has_opponent(self.generations())
    }

    /// The condition's settings as JSON, with every default filled in.
    pub fn to_json(&self) -> Value {
        serde_json::to_value(&self.settings).expect("settings are plain data")
    }

    pub(crate) fn check_change(&self, change: &Change, kinds: &Kinds) -> Result<(), Invalid> {
        let index = self.population_in("population", &change.population)?;
        let search = &self.settings.populations[index].search;
        changed_search(&self.populations[index], search, &change.search, kinds).map(drop)
    }
}

/// The last number from 1 to `most` for which a test holds, or 0. Once the test has failed, it must never hold again.
fn last_of(most: u32, holds: impl Fn(u32) -> bool) -> u32 {
    (0..u32::BITS).rev().fold(0, |last, bit| {
        Some(last | 1 << bit).filter(|&next| next <= most && holds(next)).unwrap_or(last)
    })
}

impl<'a> Run<'a> {
    /// The root of the run's random streams. No two runs share one, whatever is added to the study.
    pub fn seed(&self) -> Seed {
        let seed = self.condition.seed().number(self.replicate.into());
        let Condition { name, levels, .. } = self.condition;
        if levels.is_empty() { seed } else { seed.name("condition").name(name) }
    }

    /// The starts of a population's outcome. Each champion has its own, or an arm would share easy ones and that would
    /// pass for a difference.
    pub fn fresh_starts(&self, population: &str) -> FreshStarts {
        FreshStarts {
            seed: self.seed().name("outcome").name(population),
            trials: self.condition.settings.analysis.trials,
        }
    }

    /// The run as evolution sees it.
    pub fn context(&self) -> RunContext<'a> {
        let Condition { world, populations, .. } = self.condition;
        RunContext { world, populations, seed: self.seed(), target: self.condition.target() }
    }

    /// The name of a file about something in this run, without its extension.
    pub fn stem(&self, subject: &str) -> String {
        let stem = format!("{subject}-r{}", self.replicate);
        if self.condition.levels.is_empty() { stem } else { format!("{}+{stem}", self.condition.name) }
    }

    /// The study's `[[changes]]` that apply to this run.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.condition.settings.changes.iter().filter(|change| {
            change.condition.as_ref().is_none_or(|it| *it == self.condition.name)
                && change.replicate.is_none_or(|it| it == self.replicate)
        })
    }
}
