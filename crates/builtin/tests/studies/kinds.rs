//! One word changes the experiment: any brain, genome and search work together, or are refused beforehand with the
//! reason. What runs gives the same results after a resume, and on other threads.

use config::{BuiltIn, Error};

use crate::{generations, study};

/// Runs the caterpillar's study with these changes, or says why it cannot.
fn attempt(changes: &[String]) -> Result<(), String> {
    let of_length = |length: u32| {
        let small = [
            "world.seconds=1",
            "populations.caterpillar.size=8",
            "analysis={trials=1,audit=false}",
            "champions.replays=none",
        ];
        let length = format!("generations={length}");
        let all: Vec<&str> =
            small.into_iter().chain([&*length]).chain(changes.iter().map(String::as_str)).collect();
        study(BuiltIn::named("caterpillar").unwrap().text, &all)
    };
    let whole = match of_length(5) {
        Err(Error::Input(reason)) => return Err(reason),
        other => other.unwrap(),
    };
    let [unbroken, broken] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let expected = generations(&whole, unbroken.path(), 1);
    generations(&of_length(3).unwrap(), broken.path(), 2);
    assert!(
        expected.lines().count() == 6 && generations(&whole, broken.path(), 2) == expected,
        "{changes:?}"
    );
    Ok(())
}

/// Without those of swarms, of soft robots and of Python, which have tests of their own.
fn jointed(kinds: impl Iterator<Item = &'static str>) -> impl Iterator<Item = &'static str> {
    kinds.filter(|it| {
        !["python", "scripted", "rover", "flock", "hunt", "route", "forage", "energy", "ecology"].contains(it)
            && !["evogym", "voxels"].contains(it)
    })
}

fn set(key: &str, kind: &str) -> String {
    format!("populations.caterpillar.{key}={{kind='{kind}'}}")
}

#[test]
fn every_brain_runs_with_every_search_but_cma_es_and_neat_need_genes_that_line_up() {
    let (kinds, mut refused) = (rabbitstew_builtin::kinds(), Vec::new());
    for (brain, search) in
        jointed(kinds.brains.names()).flat_map(|brain| kinds.searches.names().map(move |it| (brain, it)))
    {
        if let Err(reason) = attempt(&[set("brain", brain), set("search", search)]) {
            assert!(reason.contains(&format!("{search} needs ")), "{reason}");
            refused.push((brain, search));
        }
    }
    assert_eq!(refused, [("neural-graph", "cma-es"), ("program", "neat"), ("program", "cma-es")]);
}

#[test]
fn every_brain_is_read_from_every_genome_on_designed_and_evolving_bodies_unless_it_is_its_own() {
    let kinds = rabbitstew_builtin::kinds();
    for (brain, genome) in
        jointed(kinds.brains.names()).flat_map(|brain| kinds.genomes.names().map(move |it| (brain, it)))
    {
        for body in ["caterpillar", "graph"] {
            let outcome = attempt(&[
                set("brain", brain),
                set("genome", genome),
                set("body", body),
                set("search", "sims"),
            ]);
            assert_eq!(
                outcome.is_err(),
                ["neural-graph", "cpg", "program"].contains(&brain) && genome != "direct",
                "{brain}, {genome}: {outcome:?}"
            );
        }
    }
}

#[test]
fn every_encoding_of_modules_runs_with_every_search_but_cma_es_and_with_every_brain() {
    let (kinds, encodings) = (rabbitstew_builtin::kinds(), ["tree", "cppn", "l-system"].into_iter().cycle());
    let with_searches = kinds.searches.names().map(|search| ("cpg", search));
    let pairs = with_searches.chain(jointed(kinds.brains.names()).map(|brain| (brain, "neat")));
    for ((brain, search), encoding) in pairs.zip(encodings) {
        let body =
            format!("populations.caterpillar.body={{kind='modular',encoding='{encoding}',most_modules=6}}");
        let outcome =
            attempt(&[body, set("brain", brain), set("search", search), "world.settle=false".into()]);
        assert_eq!(outcome.is_err(), search == "cma-es", "{encoding}, {brain}, {search}: {outcome:?}");
    }
}

#[test]
fn every_body_runs_in_every_world() {
    let kinds = rabbitstew_builtin::kinds();
    for (body, world) in
        jointed(kinds.bodies.names()).flat_map(|body| jointed(kinds.worlds.names()).map(move |it| (body, it)))
    {
        let outcome = attempt(&[set("body", body), format!("world={{kind='{world}',seconds=0.2}}")]);
        assert_eq!(outcome.is_err(), ["file", "figure"].contains(&body), "{body}, {world}: {outcome:?}");
    }
}

#[test]
fn islands_and_protection_resume_alike() {
    for search in ["sims", "tournament", "afpo", "nsga2"] {
        let options = format!(
            "populations.caterpillar.search={{kind='{search}',islands=2,migration=0.3,protection=true}}"
        );
        attempt(&[options, "populations.caterpillar.body.evolve.parts=[2,7]".into()]).unwrap();
    }
}
