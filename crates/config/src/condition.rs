//! One combination of a study's settings, and its runs.

use base::schema::validate;
use base::{Invalid, Seed, suggestion};
use environment::{Environment, Trial};
use evolve::curriculum::Series;
use evolve::{Driver, Population, RunContext, TrialCache, curriculum};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::attachments::Attachments;
use crate::founders::{INHERITING_FORMAT, TABLES};
use crate::kinds::Kinds;
use crate::names::check_name;
use crate::population::{UNPHASED, changed_search};
use crate::recipe::complete_kinds;
use crate::settings::{Change, MOST_GENERATIONS, MainOutcome, Metric, Settings};
use crate::sweep::DEFAULT;
use crate::{migration, population};

const MOST_POPULATIONS: usize = 16;
/// Bounds the memory that a round robin's cache takes.
const MOST_CACHED_TRIALS: usize = 20_000;

/// One combination of a study's settings.
pub struct Condition {
    /// Safe in a file name and in a table.
    pub name: String,
    /// What sets it apart: each swept key with its value, and `case` with the name of its case.
    pub levels: IndexMap<String, Value>,
    /// The task.
    pub world: Environment,
    /// In the file's order.
    pub populations: Vec<Population>,
    /// With every default filled in.
    pub settings: Settings,
}

/// One replicate of one condition: the unit that is independent of all others.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Its settings.
    pub condition: &'a Condition,
    /// Counted from one.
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
        validate("the study", &mut given, schema)?;
        migrate(&mut given);
        let world = kinds.world(&mut given["world"], &files.contents)?;
        populations.as_object_mut().into_iter().flatten().for_each(|(_, it)| complete_kinds(it, &world));
        validate("populations", &mut populations, &schema["properties"]["populations"])
            .map_err(|fault| fault.within("populations"))?;
        given["populations"] = populations;
        migrate(&mut given);

        if given["generations"].is_null()
            && ["evaluations", "seconds"].iter().any(|it| given["budget"][it].is_number())
        {
            given["generations"] = MOST_GENERATIONS.into();
        }
        let mut settings: Settings =
            Deserialize::deserialize(&given).map_err(|it| Invalid::new(it.to_string()))?;
        if !(1..=MOST_POPULATIONS).contains(&settings.populations.len()) {
            return Err(Invalid::at(
                "populations",
                format!("a study has 1 to {MOST_POPULATIONS} populations"),
            ));
        }
        let (mut populations, mut names) = (Vec::new(), Vec::new());
        for (name, own) in &mut settings.populations {
            let first = own.founders.first().and_then(|copy| files.founders.get(copy));
            if let Some(saved) = first.filter(|_| settings.format >= INHERITING_FORMAT) {
                if given["populations"][name]["genome"].is_null() {
                    own.genome = saved.encoding().unwrap_or(&own.genome).clone();
                }
                saved.bequeath(own, &world);
            }
            let built = check_name("a population", name, &names)
                .and_then(|()| population::build(name, own, &world, &files.contents, kinds));
            populations.push(built.map_err(|fault| fault.within(name).within("populations"))?);
            names.push(name);
        }
        let mut condition =
            Self { name: DEFAULT.into(), levels: IndexMap::new(), world, populations, settings };
        condition.check_goals()?;
        condition.check_main_outcome().map_err(|fault| fault.within("main_outcome"))?;
        condition.each_population(Self::check_pairing)?;
        for index in 0..condition.populations.len() {
            condition.populations[index].generations = condition.affordable(&condition.populations[index])?;
        }
        condition.each_population(Self::check_pace)?;
        Ok(condition)
    }

    fn each_population(&self, check: fn(&Self, &Population) -> Result<(), Invalid>) -> Result<(), Invalid> {
        let place = |fault: Invalid, name: &str| fault.within("pairing").within(name).within("populations");
        self.populations.iter().try_for_each(|it| check(self, it).map_err(|fault| place(fault, &it.name)))
    }

    fn check_goals(&self) -> Result<(), Invalid> {
        if self.target().is_some() && !self.world.info.curriculum.stages.is_empty() {
            let message = "budget.target would end a chain at the first goal that is met; give each goal its generations";
            return Err(Invalid::at("target", message).within("budget"));
        }
        if self.target().is_some() && self.world.info.curriculum.phased_until.is_some() {
            let message = format!("budget.target could be met before style counts, {UNPHASED}");
            return Err(Invalid::at("target", message).within("budget"));
        }
        let check = |population: &Population| self.world.check_body(&population.example_robot());
        self.populations.iter().try_for_each(check).map_err(|fault| fault.within("world"))
    }

    fn check_main_outcome(&self) -> Result<(), Invalid> {
        let Some(MainOutcome { populations, measure }) = self.main_outcome() else { return Ok(()) };
        let names = self.populations.iter().map(|it| it.name.as_str());
        let (key, why) = match (populations.iter().find(|&name| names.clone().all(|it| it != name)), measure)
        {
            (Some(name), _) => {
                ("populations", format!("there is no population \"{name}\"; {}", suggestion(name, names)))
            }
            _ if populations[0] == populations[1] => ("populations", "name two different populations".into()),
            (_, Metric::HeadToHead) if !self.is_contest() => {
                ("measure", "robots never meet in this world".into())
            }
            (_, Metric::EvaluationsToTarget) if self.target().is_none() => {
                ("measure", "there is no budget.target".into())
            }
            _ => return Ok(()),
        };
        Err(Invalid::at(key, why))
    }

    /// The comparison that its study is meant to decide, if that names one.
    pub fn main_outcome(&self) -> Option<&MainOutcome> {
        self.settings.main_outcome.as_ref()
    }

    /// Says what outcomes will count that some population has not evolved for.
    pub fn shortfall(&self) -> Option<String> {
        let least = self.populations.iter().map(|population| population.generations).min()?;
        let unmet = (1..).zip(&self.world.info.curriculum.stages).find(|it| it.1.generation > least);
        let what = match (unmet, self.world.info.curriculum.phased_until) {
            (Some((number, motion)), _) => {
                format!("goal {number} begins to evolve in generation {}", motion.generation)
            }
            (None, Some(full)) if full > least => format!("style counts in full from generation {full}"),
            _ => return None,
        };
        Some(format!("{what}, and the study ends with {least}; outcomes count it all the same"))
    }

    fn check_pairing(&self, population: &Population) -> Result<(), Invalid> {
        let names = self.populations.iter().map(|it| it.name.as_str());
        if let Some(unknown) = population.pairing.against().filter(|&name| names.clone().all(|it| it != name))
        {
            return Err(Invalid::at(
                "against",
                format!("there is no population \"{unknown}\"; {}", suggestion(unknown, names)),
            ));
        }
        population.pairing.check(
            population.size,
            self.rivals(population),
            self.world.info.robots,
            population.tries() > 1,
        )
    }

    /// A population cannot go on once the one that it plays against has ended.
    fn check_pace(&self, population: &Population) -> Result<(), Invalid> {
        let rival = population.rival_among(&self.populations);
        let why = match (self.rivals(population), self.target()) {
            (Some(_), Some(_)) => "budget.target could end one before the other".into(),
            (Some(_), None) if population.generations != rival.generations => {
                format!("the budget gives them {} and {}", population.generations, rival.generations)
            }
            _ => return Ok(()),
        };
        Err(Invalid::at(
            "against",
            format!("\"{}\" and \"{}\" need as many generations, and {why}", population.name, rival.name),
        ))
    }

    fn affordable(&self, population: &Population) -> Result<u32, Invalid> {
        let budget = &self.settings.budget;
        let limits: [(_, _, &dyn Fn(u32) -> f64); 2] = [
            ("evaluations", budget.evaluations.map(|it| it as f64), &|it| population.evaluations(it) as f64),
            ("seconds", budget.seconds, &|it| self.seconds(population, it)),
        ];
        let most = if matches!(population.driver, Driver::Fixed) { 1 } else { self.settings.generations };
        limits.into_iter().try_fold(most, |most, (key, limit, cost)| {
            match last_of(most, |it| limit.is_none_or(|limit| cost(it) <= limit * (1.0 + 1e-12))) {
                0 => {
                    let message =
                        format!("one generation of \"{}\" already takes {} {key}", population.name, cost(1));
                    Err(Invalid::at(key, message).within("budget"))
                }
                paid_for => Ok(paid_for),
            }
        })
    }

    /// Gives each population the saved genomes that it starts from.
    pub(crate) fn with_founders(mut self, files: &Attachments) -> Result<Self, Invalid> {
        for (population, (name, own)) in self.populations.iter_mut().zip(&self.settings.populations) {
            let saved = files.saved_genomes(&own.founders, &*population.encoding);
            population.founders = saved.map_err(|fault| fault.within(name).within("populations"))?;
            if !self.world.info.curriculum.stages.is_empty() {
                population.founders = population.founders.iter().map(Series::opening).collect();
            }
        }
        Ok(self)
    }

    /// Names each way in which its populations differ from the robots that they start from.
    pub(crate) fn changes_to_founders<'a>(&'a self, files: &'a Attachments) -> impl Iterator<Item = String> {
        self.settings.populations.iter().flat_map(move |(name, own)| {
            own.founders
                .iter()
                .filter_map(move |copy| files.founders[copy].warning(name, own, &self.settings.world))
        })
    }

    /// The tables that decide a population's robots, under the keys that files of saved robots give them.
    pub fn recipe(&self, population: &str) -> Map<String, Value> {
        let own = &self.settings.populations[population];
        let tables = TABLES.into_iter().zip([&own.body, &own.brain, &own.genome]);
        tables.map(|((_, key), table)| (key.to_owned(), table.clone())).collect()
    }

    /// The size of the population that another's opponents come from, unless they are its own.
    fn rivals(&self, population: &Population) -> Option<usize> {
        Some(population.rival_among(&self.populations))
            .filter(|rival| rival.name != population.name)
            .map(|rival| rival.size)
    }

    /// The root of all its random streams.
    pub fn seed(&self) -> Seed {
        Seed::new(self.settings.seed)
    }

    /// The first of its first replicate.
    pub fn first_trial(&self) -> Trial {
        curriculum::trials(&self.world, Run { condition: self, replicate: 1 }.context().starts(1), 1, true)[0]
    }

    /// Independent runs.
    pub fn replicates(&self) -> u32 {
        self.settings.replicates
    }

    /// Of the population that goes on longest.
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

    /// The trials of a population's robots in so many generations, alone and with opponents. One that two of them
    /// share counts for both.
    pub fn trials(&self, population: &Population, generations: u32) -> [f64; 2] {
        let alone = self.generations_alone(generations);
        let encounters =
            population.pairing.encounters(population.size, self.rivals(population), self.world.info.robots);
        let each = self.world.trial_count() as f64 * population.tries() as f64;
        [(alone, population.size), (generations - alone, encounters)]
            .map(|(generations, count)| f64::from(generations) * count as f64 * each)
    }

    /// An empty cache that can hold the trials of one generation.
    pub fn trial_cache(&self) -> TrialCache {
        let each =
            |it: &Population| self.trials(it, it.generations).iter().sum::<f64>() / f64::from(it.generations);
        TrialCache::new((self.populations.iter().map(each).sum::<f64>() as usize).min(MOST_CACHED_TRIALS))
    }

    /// The simulated seconds of a population's trials in some generations.
    pub fn seconds(&self, population: &Population, generations: u32) -> f64 {
        self.trials(population, generations).iter().sum::<f64>() * self.world.info.clock.seconds()
    }

    /// Whether robots are scored against each other, at least once any warm-up is over.
    pub fn is_contest(&self) -> bool {
        self.world.is_contest()
    }

    /// Whether it is a contest that ends before its warm-up does.
    pub fn is_all_warm_up(&self) -> bool {
        self.is_contest() && !self.world.has_opponent(self.generations())
    }

    /// Its settings, with every default filled in.
    pub fn to_json(&self) -> Value {
        serde_json::to_value(&self.settings).expect("settings are plain data")
    }

    pub(crate) fn check_change(&self, change: &Change, kinds: &Kinds) -> Result<(), Invalid> {
        let Some((index, _, own)) = self.settings.populations.get_full(&change.population) else {
            let hint = suggestion(&change.population, self.settings.populations.keys().map(String::as_str));
            return Err(Invalid::at(
                "population",
                format!("there is no population \"{}\"; {hint}", change.population),
            ));
        };
        changed_search(&self.populations[index], &own.search, &change.search, kinds).map(drop)
    }
}

/// The last number from 1 to `most` for which something holds, or 0. Once it has failed, it never holds again.
fn last_of(most: u32, holds: impl Fn(u32) -> bool) -> u32 {
    (0..u32::BITS).rev().fold(0, |last, bit| {
        Some(last | 1 << bit).filter(|&next| next <= most && holds(next)).unwrap_or(last)
    })
}

impl<'a> Run<'a> {
    /// The root of its random streams. No two runs share one, whatever is added to the study.
    pub fn seed(&self) -> Seed {
        let seed = self.condition.seed().number(self.replicate.into());
        if self.condition.levels.is_empty() {
            seed
        } else {
            seed.name("condition").name(&self.condition.name)
        }
    }

    /// The run as evolution sees it.
    pub fn context(&self) -> RunContext<'a> {
        let Condition { world, populations, .. } = self.condition;
        RunContext { world, populations, seed: self.seed(), target: self.condition.target() }
    }

    /// The name of a file about something in this run, without its extension.
    pub fn stem(&self, subject: &str) -> String {
        let (condition, replicate) = (&self.condition.name, self.replicate);
        if self.condition.levels.is_empty() {
            format!("{subject}-r{replicate}")
        } else {
            format!("{condition}+{subject}-r{replicate}")
        }
    }

    /// The study's changes that concern it.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.condition.settings.changes.iter().filter(|change| {
            change.condition.as_ref().is_none_or(|it| *it == self.condition.name)
                && change.replicate.is_none_or(|it| it == self.replicate)
        })
    }
}
