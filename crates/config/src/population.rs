//! Builds a population from its settings.

use base::schema::worded;
use base::{DynEncoding, Formula, Genome, Invalid, Seed};
use environment::{Environment, Files, RobotEncoding};
use evolve::{Driver, Evaluation, Pairing, Population};
use search::{FIXED_KEYS, Method, OffspringFactory, SearchKind};
use serde_json::{Map, Value, json};

use crate::kinds::Kinds;
use crate::robot::{self, kind_of};
use crate::settings::{PopulationSettings, default_learning};
use crate::varying::Draws;

/// Ends the refusal of whatever needs a score to mean the same in every generation.
pub(crate) const UNPHASED: &str = "so nothing may change over the generations; give a key that has `from` and `to` one value, and any style full_generation = 1";

/// Makes a population that has no generations or founders yet, and fills in the defaults of its settings.
pub(crate) fn build(
    name: &str,
    settings: &mut PopulationSettings,
    world: &Environment,
    files: &Files,
    kinds: &Kinds,
) -> Result<Population, Invalid> {
    let PopulationSettings {
        size,
        body,
        one_body,
        new_brains,
        brain,
        genome,
        search,
        pairing,
        learning,
        cut,
        founders,
    } = settings;
    if kind_of(learning) == "ppo" {
        robot::fill_in(brain, json!({ "policy": true }), &kinds.brains);
    }
    if brain["policy"] == true {
        robot::fill_in(brain, json!({ "hidden": [64, 64] }), &kinds.brains);
    }
    let encoding = robot::encoding([body, brain, genome], cut, world, files, kinds, Draws::Check)?;
    let has_search = !world.info.is_ecology && encoding.has_genes;
    if !has_search {
        (*size, *search, *learning) = (1, Value::Null, default_learning());
    }
    let learning = *kinds.learners.make("learning", learning)?;
    let driver = if !has_search {
        if world.info.is_ecology { Driver::Ecology } else { Driver::Fixed }
    } else if *size < 2 && learning.steps == 0 {
        return Err(Invalid::at("size", "a search needs a size of 2 or more"));
    } else if *size < 2 {
        // The robot survives each generation, and only learning changes it.
        if !search.is_null() && kind_of(search) != "sims" {
            return Err(Invalid::at(
                "search",
                "one robot that learns needs no search; leave this out, or raise size",
            ));
        }
        *search = json!({ "kind": "sims" });
        Driver::Search(kinds.searches.make("search", search)?.into())
    } else {
        if search.is_null() {
            // Scores are usually noisy, and `sims` scores its survivors again.
            *search = world.default_search(kind_of(body), *size).unwrap_or(json!({ "kind": "sims" }));
        }
        Driver::Search(kinds.searches.make("search", search)?.into())
    };
    if *one_body && encoding.has_one_body {
        return Err(Invalid::at("one_body", "one_body has no effect, since this body does not evolve"));
    }
    if *new_brains && (founders.is_empty() || encoding.has_one_body) {
        let message = "new_brains has no effect, unless there are founders whose bodies evolved";
        return Err(Invalid::at("new_brains", message));
    }
    let chosen = pairing.take().unwrap_or_default();
    if !world.is_contest() && chosen != Pairing::default() {
        return Err(Invalid::at("pairing", "robots are alone in this world, so they have no pairing"));
    }
    *pairing = world.is_contest().then(|| chosen.clone());
    let mut population = Population {
        name: name.to_owned(),
        size: *size as usize,
        generations: 0,
        driver: driver.clone(),
        elite_set: None,
        criteria: Vec::new(),
        founders: Vec::new(),
        keeps_one_body: *one_body,
        has_new_brains: *new_brains,
        pairing: chosen,
        learning,
        example: example(&encoding)?,
        encoding,
    };
    check_learning(&population, world, !founders.is_empty() && !*new_brains)?;
    if let Driver::Search(kind) = driver {
        if kind.keeps_old_scores() && world.info.curriculum.phased_until.is_some() {
            let message = format!("this search compares scores from different generations, {UNPHASED}");
            return Err(Invalid::at("search", message));
        }
        check_search(&*kind, &population)?;
        population.criteria = criteria(&*kind, search, world).map_err(|fault| fault.within("search"))?;
        population.elite_set = kind.elite_set();
    }
    Ok(population)
}

/// Refuses a learner that cannot change the population's brains, and a policy with which nothing could ever improve.
fn check_learning(
    population: &Population,
    world: &Environment,
    has_saved_brains: bool,
) -> Result<(), Invalid> {
    let Population { learning, example, encoding, .. } = population;
    let is_policy = population.policy().is_some();
    let verdict = match &learning.method {
        Method::Search(_)
            if is_policy && (population.learns() || !has_saved_brains || encoding.has_one_body) =>
        {
            return Err(Invalid::at("policy", "only the learner \"ppo\" can train a policy").within("brain"));
        }
        _ if !population.learns() => Ok(()),
        Method::Search(kind) => kind.check(example, &**encoding),
        Method::Ppo { .. } if world.info.runs_brains => {
            Err("ppo trains one robot, and cannot train a swarm".into())
        }
        Method::Ppo { .. } if !world.info.curriculum.stages.is_empty() => {
            Err("ppo cannot train the stages of a chain".into())
        }
        Method::Ppo { .. } if !is_policy || encoding.brain_weights(example).is_none() => {
            Err("ppo trains a policy; give the robot brain = { kind = \"dense\" }".into())
        }
        Method::Ppo { .. } => Ok(()),
    };
    verdict.map_err(|why| Invalid::at("kind", why).within("learning"))
}

fn check_search(kind: &dyn SearchKind, population: &Population) -> Result<(), Invalid> {
    let one_body = population.with_body_of(population.example.clone());
    let encoding: &dyn DynEncoding =
        if population.keeps_one_body { &one_body } else { &*population.encoding };
    kind.check(population.size, encoding, &population.example).map_err(|fault| fault.within("search"))
}

/// A population's driver with new `values` for some of its search's `settings`, and the settings that result.
pub fn changed_search(
    population: &Population,
    settings: &Value,
    values: &Map<String, Value>,
    kinds: &Kinds,
) -> Result<(Driver, Value), Invalid> {
    let fixed = |key: &str| {
        Invalid::at(key, format!("a search cannot change its {key} in the course of a run")).within("search")
    };
    let is_changed = |key: &&str| {
        values.get(*key).zip(settings.get(key)).is_some_and(|(new, old)| worded(new) != worded(old))
    };
    if let Some(key) = FIXED_KEYS.into_iter().find(is_changed) {
        return Err(fixed(key));
    }
    let mut settings = settings.clone();
    let Some(table) = settings.as_object_mut() else {
        let refusal = Invalid::at("search", format!("\"{}\" has no search", population.name));
        return if values.is_empty() { Ok((population.driver.clone(), settings)) } else { Err(refusal) };
    };
    table.extend(values.clone());
    let kind = kinds.searches.make("search", &mut settings)?;
    check_search(&*kind, population)?;
    if !kind.criteria().iter().eq(population.criteria.iter().map(|it| &it.0)) {
        return Err(fixed("criteria"));
    }
    Ok((Driver::Search(kind.into()), settings))
}

fn example(encoding: &RobotEncoding) -> Result<Genome, Invalid> {
    let mut factory = OffspringFactory::new(&**encoding, Seed::new(0));
    let founder = factory.founder();
    encoding.viability(&founder).map(|_| founder).map_err(|_| {
        let causes = factory.rejections().iter().max_by_key(|&(_, count)| count);
        let cause = causes.map_or(String::new(), |(cause, _)| format!("; most often, {cause}"));
        Invalid::at("body", format!("almost no random robot is valid under these settings{cause}"))
    })
}

fn criteria(
    kind: &dyn SearchKind,
    settings: &Value,
    world: &Environment,
) -> Result<Vec<(String, Formula)>, Invalid> {
    let key = ["objectives", "axes", "descriptors"]
        .into_iter()
        .find(|&key| settings.get(key).is_some())
        .unwrap_or("kind");
    let parse = |(index, text): (usize, String)| {
        let start = String::from_iter(text.chars().take(60));
        let refusal = |why| Invalid::at(index, format!("in {start:?}, one of the {key}: {why}")).within(key);
        Evaluation::formula(world, &text).map(|formula| (text, formula)).map_err(refusal)
    };
    kind.criteria().into_iter().enumerate().map(parse).collect()
}
