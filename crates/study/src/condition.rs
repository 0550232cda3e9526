//! One combination of a study's settings, and its runs.

use base::schema::validate;
use base::{Invalid, Seed, Series, suggestion};
use body::Heredity;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};
use world::{Trial, World};

use crate::file::attachments::Attachments;
use crate::file::founders::{INHERITING_FORMAT, TABLES};
use crate::file::migration;
use crate::file::sweep::DEFAULT;
use crate::file::{Change, MOST_GENERATIONS, MainOutcome, Settings, Yardstick};
use crate::population::UNPHASED;
use crate::{Kinds, Population, trial};

const MOST_POPULATIONS: usize = 16;
const LONGEST_NAME: usize = 40;
/// pandas or R would read these as missing values.
const TAKEN_FOR_NOTHING: [&str; 6] = ["NA", "NaN", "nan", "NULL", "null", "None"];

/// One combination of a study's settings.
pub struct Condition {
    /// Safe in a file name and in a table.
    pub name: String,
    /// What sets it apart: each swept key with its value, and `case` with the name of its case.
    pub levels: IndexMap<String, Value>,
    /// The task.
    pub world: Box<dyn World>,
    /// In the file's order.
    pub populations: Vec<Population>,
    /// With every default filled in.
    pub(crate) settings: Settings,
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
    /// `schema` is that of `kinds`.
    pub(crate) fn build(
        mut given: Value,
        schema: &Value,
        files: &Attachments,
        kinds: &Kinds,
    ) -> Result<Self, Invalid> {
        name_scripts(&mut given, files, kinds);
        validate("the study", &mut given, schema)?;
        migration::complete_study(&mut given, |world, key| kinds.worlds.has_key(world, key));
        if given["generations"].is_null()
            && ["evaluations", "seconds"].iter().any(|it| given["budget"][it].is_number())
        {
            given["generations"] = MOST_GENERATIONS.into();
        }
        let mut settings: Settings =
            Deserialize::deserialize(&given).map_err(|it| Invalid::new(it.to_string()))?;
        let world = kinds.world(&mut settings.world, files)?;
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
                saved.bequeath(own, &*world);
            }
            let built = check_name("a population", name, &names)
                .and_then(|()| Population::build(name, own, &*world, files, kinds));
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
        if self.target().is_some() && !self.world.motions().is_empty() {
            let message = "budget.target would end a chain at the first goal that is met; give each goal its generations";
            return Err(Invalid::at("target", message).within("budget"));
        }
        if self.target().is_some() && self.world.phased_until().is_some() {
            let message = format!("budget.target could be met before style counts, {UNPHASED}");
            return Err(Invalid::at("target", message).within("budget"));
        }
        let admits = |population: &Population| {
            population.specimen().1.chassis.plan().map_or(Ok(()), |plan| self.world.admits(plan))
        };
        self.populations.iter().try_for_each(admits).map_err(|fault| fault.within("world"))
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
            (_, Yardstick::HeadToHead) if !self.is_contest() => {
                ("measure", "robots never meet in this world".into())
            }
            (_, Yardstick::EvaluationsToTarget) if self.target().is_none() => {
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
        let unmet = (1..).zip(self.world.motions()).find(|it| it.1.generation > least);
        let what = match (unmet, self.world.phased_until()) {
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
            self.world.robots(u32::MAX),
            population.tries() > 1,
        )
    }

    /// A population cannot go on once the one that it plays against has ended.
    fn check_pace(&self, population: &Population) -> Result<(), Invalid> {
        let rival = self.rival_of(population);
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
        let most = if population.breed.heredity() == Heredity::Fixed { 1 } else { self.settings.generations };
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

    pub(crate) fn stocked(mut self, files: &Attachments) -> Result<Self, Invalid> {
        for (population, (name, own)) in self.populations.iter_mut().zip(&self.settings.populations) {
            let stock = files.stock(&own.founders, population.breed.genetics());
            population.stock = stock.map_err(|fault| fault.within(name).within("populations"))?;
            if !self.world.motions().is_empty() {
                population.stock = population.stock.iter().map(Series::opening).collect();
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
    pub(crate) fn recipe(&self, population: &str) -> Map<String, Value> {
        let own = &self.settings.populations[population];
        let tables = TABLES.into_iter().zip([&own.body, &own.brain, &own.genome]);
        tables.map(|((_, key), table)| (key.to_owned(), table.clone())).collect()
    }

    /// The population that another's opponents come from, which is usually its own.
    pub(crate) fn rival_of<'a>(&'a self, population: &'a Population) -> &'a Population {
        self.populations
            .iter()
            .find(|it| population.pairing.against() == Some(&it.name))
            .unwrap_or(population)
    }

    /// The size of that, if it is not its own.
    fn rivals(&self, population: &Population) -> Option<usize> {
        Some(self.rival_of(population)).filter(|rival| rival.name != population.name).map(|rival| rival.size)
    }

    /// The root of all its random streams.
    pub fn seed(&self) -> Seed {
        Seed::new(self.settings.seed)
    }

    /// The first of its first replicate.
    pub fn first_trial(&self) -> Trial {
        trial::of_generation(&*self.world, Run { condition: self, replicate: 1 }.starts(1), 1, true)[0]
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
    pub(crate) fn trials(&self, population: &Population, generations: u32) -> [f64; 2] {
        let alone = self.generations_alone(generations);
        let encounters = population.pairing.encounters(
            population.size,
            self.rivals(population),
            self.world.robots(u32::MAX),
        );
        let each = self.world.trials(Seed::new(0), false).len() as f64 * population.tries() as f64;
        [(alone, population.size), (generations - alone, encounters)]
            .map(|(generations, count)| f64::from(generations) * count as f64 * each)
    }

    /// Their length together.
    pub fn seconds(&self, population: &Population, generations: u32) -> f64 {
        self.trials(population, generations).iter().sum::<f64>() * self.world.clock().seconds()
    }

    /// Whether robots are scored against each other, at least once any warm-up is over.
    pub fn is_contest(&self) -> bool {
        self.world.has_opponent(u32::MAX)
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
        self.populations[index].changed_search(&own.search, &change.search, kinds).map(drop)
    }
}

/// The last number from 1 to `most` for which something holds, or 0. Once it has failed, it never holds again.
fn last_of(most: u32, holds: impl Fn(u32) -> bool) -> u32 {
    (0..u32::BITS).rev().fold(0, |last, bit| {
        Some(last | 1 << bit).filter(|&next| next <= most && holds(next)).unwrap_or(last)
    })
}

impl Run<'_> {
    /// The root of its random streams. No two runs share one, whatever is added to the study.
    pub(crate) fn seed(&self) -> Seed {
        let seed = self.condition.seed().number(self.replicate.into());
        if self.condition.levels.is_empty() {
            seed
        } else {
            seed.name("condition").name(&self.condition.name)
        }
    }

    /// The seed of a generation's trials, which all its populations share.
    pub(crate) fn starts(&self, generation: u32) -> u32 {
        self.seed().name("starts").number(generation.into()).stream().bits()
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
    pub(crate) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.condition.settings.changes.iter().filter(|change| {
            change.condition.as_ref().is_none_or(|it| *it == self.condition.name)
                && change.replicate.is_none_or(|it| it == self.replicate)
        })
    }
}

/// A script that has settings and no kind is the world's own. If there is no such, the check that follows says why.
fn name_scripts(study: &mut Value, files: &Attachments, kinds: &Kinds) {
    let world = study["world"].clone();
    let populations = study
        .get_mut("populations")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|it| it.values_mut());
    for script in populations.filter_map(|it| it.pointer_mut("/brain/script")?.as_object_mut()) {
        if !script.contains_key("kind") {
            let usual =
                kinds.world(&mut world.clone(), files).ok().and_then(|it| Some(it.site()?.usual_script()));
            script.extend(usual.map(|kind| ("kind".to_owned(), kind.into())));
        }
    }
}

/// Such a name goes into file names, on systems that may ignore case, and into spreadsheets.
pub(crate) fn check_name(what: &str, name: &str, others: &[&str]) -> Result<(), Invalid> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if !is_plain || name.len() > LONGEST_NAME {
        let rule =
            format!("up to {LONGEST_NAME} letters, digits, - and _, and begins with a letter or digit");
        return Err(Invalid::new(format!("{what} cannot be called {name:?}; its name is {rule}")));
    }
    if TAKEN_FOR_NOTHING.contains(&name) {
        return Err(Invalid::new(format!(
            "{what} cannot be called {name:?}, which pandas or R reads as a missing value"
        )));
    }
    match others.iter().find(|other| base::is_same_name(other, name)) {
        Some(other) if *other == name => Err(Invalid::new(format!("the name \"{name}\" is already taken"))),
        Some(other) => Err(Invalid::new(format!("\"{name}\" and \"{other}\" differ only in case"))),
        None => Ok(()),
    }
}
