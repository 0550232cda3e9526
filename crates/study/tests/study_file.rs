//! A study file is either understood whole, or refused with its line and the reason.

use std::path::Path;

use rabbitstew_study::{BuiltIn, Error, Kinds, Source, Study, schema};
use serde_json::Value;

const SMALLEST: &str = "\
[world]
kind = 'contest'
[populations.a]
body = { kind = 'graph' }
brain = { kind = 'neural-graph' }
";

fn study(text: &str, changes: &[&str]) -> Result<Study, Error> {
    let mut source = Source::parse(text, Path::new("s.toml"), "s")?;
    changes.iter().try_for_each(|change| source.apply(change.parse().unwrap()))?;
    Study::new(&source, &Kinds::default())
}

fn refusal(text: &str, changes: &[&str]) -> String {
    match study(text, changes) {
        Err(Error::Input(message)) => message,
        other => panic!("{text} {changes:?} gave {:?}", other.map(|study| study.to_toml())),
    }
}

#[test]
fn a_filled_in_study_reads_back_as_itself() {
    let objects = "[world.points]\n'a b' = [1, 2, 3]\n[[world.objects]]\nname = 'x\"y'\nsize = [1, 1, 1]\nposition = [0, 2]";
    for text in BuiltIn::ALL.iter().map(|study| study.text).chain([SMALLEST, &format!("{SMALLEST}{objects}")])
    {
        let filled = study(text, &[]).unwrap().to_toml();
        assert!(filled.contains("control_period = 0.02") && filled.contains("survival = 0.2"));
        assert_eq!(study(&filled, &[]).unwrap().to_toml(), filled);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let with_world = |line: &str| SMALLEST.replace("[populations", &format!("{line}\n[populations"));
    let block = "[[world.objects]]\nname = 'block'\n";
    let cases = [
        (
            format!("{SMALLEST}search = {{ mutaton = 2 }}"),
            "s.toml:6: unknown key \"mutaton\"; did you mean \"mutation\"?",
        ),
        (format!("{SMALLEST}size = 0"), "s.toml:6: size must be from 2 to 100000, not 0"),
        (format!("{SMALLEST}size = 2.5"), "s.toml:6: size must be a whole number"),
        (format!("{SMALLEST}size = '60'"), "s.toml:6: size must be a number, without quotes"),
        (
            format!("{SMALLEST}search = 'sims'"),
            "s.toml:6: search must be a table, such as { kind = \"sims\" }",
        ),
        (
            format!("{SMALLEST}search = {{ crossover = 0.9 }}"),
            "s.toml:6: crossover (0.9) and grafting (0.3) add up",
        ),
        (format!("{SMALLEST}seed = 3"), "s.toml:6: unknown key \"seed\"; it belongs at the top of the file"),
        (format!("{SMALLEST}size = 3\nsize = 4"), "s.toml:7: duplicate key"),
        (format!("format = 2\nnovelty = 1\n{SMALLEST}"), "s.toml:1: format 2 needs a newer Rabbitstew"),
        (
            SMALLEST.replace("'contest'", "'contets'"),
            "s.toml:2: unknown kind of world \"contets\"; did you mean \"contest\"?",
        ),
        (SMALLEST.replace("'contest'", "“contest”"), "use straight quotes"),
        (SMALLEST.replace("kind = 'contest'", ""), "s.toml:1: world needs a kind"),
        (SMALLEST.replace("'graph'", "'pioneer'"), "s.toml:5: this kind of brain lives in the segments"),
        (
            SMALLEST.replace("'neural-graph'", "'recurrent'"),
            "s.toml:5: this kind of brain needs a body that never changes",
        ),
        (SMALLEST.replace("'graph' ", "'graph', joints = ['fixed'] "), "s.toml:4: with only fixed joints"),
        (
            SMALLEST.replace("'graph' ", "'graph', longest = 0.1 "),
            "s.toml:4: almost no random robot is valid",
        ),
        (
            SMALLEST.replace("'graph' ", "'graph', budget = false, mass = 3 "),
            "s.toml:4: mass has no effect unless budget is true",
        ),
        (
            SMALLEST.replace("'graph' ", "'graph', shapes = [] "),
            "s.toml:4: shapes must have 1 or more values",
        ),
        (
            SMALLEST.replace("'graph' ", "'graph', shapes = [\n'box',\n'spere'] "),
            "s.toml:6: a value in shapes cannot be \"spere\"; did",
        ),
        (
            SMALLEST.replace("'graph' ", "'graph', landmarks = ['taget'] "),
            "s.toml:4: the world has no landmark \"taget\"; did",
        ),
        (SMALLEST.replace("populations.a", "populations.'../=a'"), "s.toml:3: a population cannot be called"),
        (with_world("seconds = inf"), "s.toml:3: a number must be finite"),
        (
            with_world("timestep = 0.003"),
            "s.toml:3: control_period (0.02) must be a whole number of steps of 0.003 s",
        ),
        (
            with_world(&format!("{block}size = [1, 1]\nposition = [0, 0]")),
            "s.toml:5: the size of this shape is [length,",
        ),
        (
            with_world(&format!("{block}size = [1, 1, 1]\nposition = [2, 0]")),
            "s.toml:6: \"block\" is where a robot starts",
        ),
        (
            with_world(&format!("{block}size = [1, 1, 1]")),
            "s.toml:3: a value in objects needs the key \"position\"",
        ),
        (String::new(), "s.toml: the study needs the key \"world\""),
    ];
    for (text, wanted) in cases {
        let message = refusal(&text, &[]);
        assert!(message.contains(wanted) && message.lines().count() == 1, "wanted: {wanted}\ngot: {message}");
    }
}

#[test]
fn the_command_line_changes_keys_and_is_blamed_for_its_own_faults() {
    let changes = [
        "world.seconds=15",
        "populations.a.search.mutation = 2",
        "populations.a.body.shapes=[box,sphere]",
        "generations=1e2",
    ];
    let filled = study(SMALLEST, &changes).unwrap().to_toml();
    for line in ["seconds = 15.0", "mutation = 2.0", "shapes = [\"box\", \"sphere\"]", "generations = 100"] {
        assert!(filled.contains(line), "{line}");
    }
    for (change, wanted) in [
        ("world.secnds=3", "--set world.secnds=3: unknown key \"secnds\"; did you mean \"seconds\"?"),
        ("wrld.seconds=3", "--set wrld.seconds=3: unknown key \"wrld\"; did you mean \"world\"?"),
        (
            "populations.b.size=3",
            "--set populations.b.size=3: there is no population \"b\"; the choices are a",
        ),
        ("world.kind.x=3", "--set world.kind.x=3: world.kind is not a table"),
    ] {
        assert_eq!(refusal(SMALLEST, &[change]), wanted);
    }
}

/// Every number in a schema, with the dotted path to it, for a population named `a`.
fn numbers(path: &str, schema: &Value, found: &mut Vec<(String, Value)>) {
    if schema["type"] == "number" || schema["type"] == "integer" {
        found.push((path[1..].to_owned(), schema.clone()));
    }
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        numbers(&format!("{path}.{key}"), inner, found);
    }
    if let Some(first_kind) = schema["oneOf"].get(0) {
        numbers(path, first_kind, found);
    }
    if path == ".populations" {
        numbers(".populations.a", &schema["additionalProperties"], found);
    }
}

#[test]
fn every_number_has_bounds_at_which_a_study_runs_or_is_refused_beforehand() {
    let mut found = Vec::new();
    numbers("", &schema(&Kinds::default()), &mut found);
    assert!(found.len() > 30);
    for (key, rules) in found {
        assert!(rules["description"].is_string(), "{key} is not documented");
        for bound in [&rules["minimum"], &rules["maximum"]] {
            assert!(bound.is_number(), "{key} is unbounded");
            let is_only_long = ["generations", "replicates", "populations.a.size"].contains(&&*key)
                && *bound == rules["maximum"];
            let changes = [
                "generations=2",
                "populations.a.size=3",
                "world.seconds=0.4",
                "analysis.trials=2",
                "analysis.audit=false",
                &format!("{key}={bound}"),
            ];
            match study(SMALLEST, &changes) {
                Ok(study) if !is_only_long => {
                    let (folder, stop) = (tempfile::tempdir().unwrap(), Default::default());
                    let options = rabbitstew_study::Options {
                        folder: folder.path(),
                        threads: None,
                        across_revisions: false,
                        stop: &stop,
                        report: &|_| {},
                    };
                    let last = rabbitstew_study::run(&study, &Kinds::default(), &options, |results| {
                        results.store(study.runs()[0])?.unwrap().last("a")
                    });
                    assert!((0.0..=2.0).contains(&last.unwrap().unwrap().best), "{key}={bound}");
                }
                outcome => assert!(matches!(outcome, Ok(_) | Err(Error::Input(_)))),
            }
        }
    }
}
