//! Every number of every kind has bounds, at which a study runs or is refused beforehand.

use config::{Error, schema};
use serde_json::Value;

use crate::{generations, study};

const SMALL: &str = "
generations = 2
world = { kind = 'contest', seconds = 0.1 }
analysis = { trials = 2, milestones = 0, audit = false }
champions = { top = 1, replays = 'none' }
populations.a = { size = 6, body.kind = 'quadruped', brain.kind = 'dense' }
";

const SWARM: &str = "
generations = 2
world = { kind = 'hunt', seconds = 0.3 }
analysis = { trials = 1, audit = false }
champions.replays = 'none'
populations.a = { size = 2, body.kind = 'rover', brain.kind = 'dense' }
";
const SOFT: &str = "
generations = 2
world = { kind = 'evogym', seconds = 0.1 }
analysis = { trials = 1, audit = false }
champions.replays = 'none'
populations.a = { size = 2, body.kind = 'voxels', brain = { kind = 'dense', hidden = [2] } }
";
/// Kinds that are tried with a soft robot. For PPO that is the quickest.
const WITH_SOFT: [&str; 3] = ["evogym", "voxels", "ppo"];
/// Kinds that need a swarm, each with a world whose rover has what it takes.
const HABITATS: [(&str, &str); 13] = [
    ("rover", "hunt"),
    ("flock", "flock"),
    ("hunt", "hunt"),
    ("route", "route"),
    ("forage", "forage"),
    ("energy", "energy"),
    ("ecology", "ecology"),
    ("flocker", "flock"),
    ("scout", "route"),
    ("follower", "route"),
    ("forager", "forage"),
    ("gatherer", "energy"),
    ("scripted", "hunt"),
];

/// At their greatest, these only take long.
const LONG: [&str; 7] = [
    "generations",
    "replicates",
    "populations.a.size",
    "populations.a.learning.steps",
    "analysis.trials",
    "world.seconds",
    "world.robots",
];

/// A number's dotted key, its schema, and the changes that give a study the kinds that have it.
type Number = (String, Value, Vec<String>);

fn numbers(path: &str, schema: &Value, kinds: &[String], found: &mut Vec<Number>) {
    let is_new = || {
        found.iter().all(|(key, rules, _)| *key != path[1..] || rules["description"] != schema["description"])
    };
    if (schema["type"] == "number" || schema["type"] == "integer") && is_new() {
        found.push((path[1..].to_owned(), schema.clone(), kinds.to_vec()));
    }
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        numbers(&format!("{path}.{key}"), inner, kinds, found);
    }
    for kind in schema["oneOf"].as_array().into_iter().flatten().filter(|it| it["properties"].is_object()) {
        let change = format!("{}.kind={}", &path[1..], kind["properties"]["kind"]["const"]);
        numbers(path, kind, &[kinds, &[change]].concat(), found);
    }
    if path == ".populations" {
        numbers(".populations.a", &schema["additionalProperties"], kinds, found);
    }
}

#[test]
fn at_each_bound_a_study_runs_or_is_refused_beforehand() {
    let (mut found, mut ran) = (Vec::new(), 0);
    numbers("", &schema(&rabbitstew_builtin::kinds()), &[], &mut found);
    for (key, rules, kinds) in &found {
        assert!(rules["description"].is_string(), "{key} is not documented");
        for bound in [&rules["minimum"], &rules["maximum"]] {
            assert!(bound.is_number(), "{key} is unbounded");
            let change = format!("{key}={bound}");
            println!("{kinds:?} {change}");
            let habitat = kinds
                .iter()
                .rev()
                .find_map(|kind| HABITATS.iter().find(|it| kind.ends_with(&format!("\"{}\"", it.0))));
            let has = |name: &str| kinds.iter().any(|kind| kind.ends_with(&format!("\"{name}\"")));
            let (text, setup) = match habitat {
                Some((_, world)) => (SWARM, Some(format!("world.kind={world}"))),
                None if WITH_SOFT.into_iter().any(has) => {
                    (SOFT, has("ppo").then(|| "populations.a.learning.steps=1".into()))
                }
                None => (SMALL, None),
            };
            let (before, after) = if has("ppo") { (None, setup) } else { (setup, None) };
            let changes = before.iter().chain(kinds).chain(&after).chain([&change]);
            match study(text, &Vec::from_iter(changes.map(String::as_str))) {
                Ok(study) if !LONG.contains(&&**key) || *bound == rules["minimum"] => {
                    let table = generations(&study, tempfile::tempdir().unwrap().path(), 1);
                    let best = table.lines().last().unwrap().split(',').nth(5).unwrap();
                    assert!(best.parse::<f64>().unwrap().is_finite());
                    ran += 1;
                }
                outcome => assert!(matches!(outcome, Ok(_) | Err(Error::Input(_)))),
            }
        }
    }
    assert!(found.len() > 100 && ran > 3 * found.len() / 2, "{ran} runs for {} numbers", found.len());
}
