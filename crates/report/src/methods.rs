//! A paragraph that a paper's methods can start from. Every statement is read from the study.

use std::collections::BTreeMap;

use base::schema::worded;
use base::word_for;
use config::{Condition, Metric};
use environment::Sentence;
use serde_json::Value;

use crate::comparison::Comparison;
use crate::data::{Arm, StudyData};
use crate::statistics::FEWEST;
use crate::words::{counted, distinct, either, listed};

/// The command that, run in the results folder, gives the same tables, champions and replays.
pub(crate) const COMMAND: &str = "rabbitstew run study.toml --out again";

pub(crate) fn paragraph(data: &StudyData, comparisons: &[Comparison]) -> String {
    let has = |measure| comparisons.iter().any(|it| it.metric == measure);
    let sentences = [
        Some(software(data)),
        Some(Vec::from_iter(by_world(data).iter().map(|it| world(it))).join(" ")),
        Some(populations(data)),
        sweep(data),
        Some(runs(data)),
        (!data.changes.is_empty()).then(|| "Search settings were changed during runs, as the study file records.".into()),
        Some(outcome(data)),
        crate::held_out::methods(data),
        data.arms.iter().any(|arm| arm.failure_share() > 0.0).then(|| {
            "A failed trial scored the same in every arm on one scale, and no more than any of their champions' other fresh trials.".into()
        }),
        Some("The independent run was the unit of analysis.".into()),
        copies(data),
        data.arms.iter().any(|arm| arm.records.len() >= FEWEST && !arm.is_copies()).then(|| "We report medians with exact 95% confidence intervals from order statistics.".into()),
        has(Metric::Outcome).then(|| {
            "Arms that differed in one factor, and were scored on one scale, were compared by two-sided Mann-Whitney tests, with Vargha and Delaney's A12 as the effect size.".into()
        }),
        has(Metric::EvaluationsToTarget)
            .then(|| "Evaluations to the target were compared likewise, with runs that did not reach it ranked last.".into()),
        has(Metric::HeadToHead).then(|| "Head-to-head scores, which come from the same bouts, were compared by a sign-flip test.".into()),
        has(Metric::Outcome).then(|| "Holm's correction was applied within each measure, at a level of 0.05.".into()),
        comparisons.iter().find(|it| it.is_main).map(|main| {
            let ([a, b], measure) = (main.arms.map(|place| data.arms[place].population()), main.metric_name().replace('-', " "));
            format!("The main comparison, of \"{a}\" with \"{b}\" by {measure}, was named in the study file before it ran, and was corrected apart from the others.")
        }),
        audit(data),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The values that a setting has in some conditions, joined by "or". It is empty if none has the setting.
fn setting<'a>(conditions: impl IntoIterator<Item = &'a Condition>, pointer: &str) -> String {
    each(conditions, |condition| condition.to_json().pointer(pointer).map(worded))
}

/// The different things that are said of some conditions, joined by "or".
fn each<'a>(
    conditions: impl IntoIterator<Item = &'a Condition>,
    words: impl Fn(&Condition) -> Option<String>,
) -> String {
    either(conditions.into_iter().filter_map(words))
}

fn software(data: &StudyData) -> String {
    let (versions, engines) = (listed(&data.versions), listed(&data.engines));
    format!("We used Rabbitstew {versions} (engine revision {engines}).")
}

/// The conditions, by their kind of world.
fn by_world<'a>(data: &StudyData<'a>) -> Vec<Vec<&'a Condition>> {
    let mut kinds = BTreeMap::<String, Vec<_>>::new();
    for condition in data.conditions {
        kinds.entry(setting([condition], "/world/kind")).or_default().push(condition);
    }
    kinds.into_values().collect()
}

/// Describes the trials of some conditions that have one kind of world.
fn world(conditions: &[&Condition]) -> String {
    let each = |words: &dyn Fn(&Condition) -> Option<String>| each(conditions.iter().copied(), words);
    let kind = setting(conditions.iter().copied(), "/world/kind");
    let seconds = each(&|it| Some(it.world.info.clock.seconds().to_string()));
    let step = each(&|it| Some(it.world.info.clock.timestep.to_string()));
    let most = if conditions.iter().any(|it| it.world.info.may_end_early) { "up to " } else { "" };
    let mut sentences =
        vec![format!("Its {kind} world had trials of {most}{seconds} s and a time step of {step} s.")];
    sentences.extend(merged(&Vec::from_iter(conditions.iter().flat_map(|it| &it.world.info.methods))));
    if conditions[0].is_contest() {
        let robots = each(&|it| Some(it.world.info.robots.to_string()));
        let sides =
            each(&|it| Some(if it.world.info.swaps_sides { "both sides" } else { "one side" }.into()));
        sentences.push(format!("A bout had {robots} robots, and each start was played from {sides}."));
    }
    let starts = each(&|it| Some(it.world.info.starts.to_string()));
    let trials = each(&|it| Some(it.world.trial_count().to_string()));
    let combine = each(&|it| Some(word_for(it.world.info.fitness.combine)));
    let over = match (&*trials, &*starts) {
        ("1", _) => String::new(),
        _ if trials == starts => format!(", as the {combine} over {starts} starts"),
        _ => format!(", as the {combine} over {trials} trials from {}", with_unit(&starts, "start")),
    };
    sentences.push(format!("Fitness was {}{over}.", each(&|it| Some(it.world.info.fitness.text.clone()))));
    let parts = [
        ("Its goals evolved in turn, each from the state in which the last ended: ", each(&chain)),
        ("Note that ", each(&Condition::unfinished_curriculum)),
    ];
    let said = parts.into_iter().filter(|(_, words)| !words.is_empty());
    sentences.extend(said.map(|(opening, words)| format!("{opening}{words}.")));
    sentences.join(" ")
}

/// The values of a setting, and their unit in the singular or the plural.
fn with_unit(values: &str, unit: &str) -> String {
    format!("{values} {unit}{}", if values == "1" { "" } else { "s" })
}

/// Each sentence that some worlds have, with all their values in each gap.
fn merged(all: &[&Sentence]) -> Vec<String> {
    let fill = |template: &str| {
        let alike = || all.iter().filter(|it| it.template == template);
        let gap = |index: usize| either(alike().filter_map(|it| it.values.get(index)));
        template.split("{}").enumerate().map(|(index, text)| text.to_owned() + &gap(index)).collect()
    };
    distinct(all.iter().filter(|it| !it.is_trivial).map(|it| it.template)).into_iter().map(fill).collect()
}

/// Lists each stage of a curriculum, with the generation in which it begins to evolve, if there are stages.
fn chain(condition: &Condition) -> Option<String> {
    let stages = &condition.world.info.curriculum.stages;
    let words = stages.iter().map(|stage| format!("{} from generation {}", stage.name, stage.generation));
    (!stages.is_empty()).then(|| listed(words))
}

fn copies(data: &StudyData) -> Option<String> {
    let copies = data.arms.iter().filter(|arm| arm.is_copies());
    let labels = listed(copies.map(|arm| format!("\"{}\"", arm.label)));
    (!labels.is_empty()).then(|| {
        format!("The runs of {labels} were copies of one robot in one trial, and were left out of all tests.")
    })
}

/// Whether any of an arm's runs has had a generation against opponents.
fn has_met_opponents(arm: &Arm) -> bool {
    arm.records.iter().any(|record| arm.condition.world.has_opponent(record.latest().generation))
}

/// A sentence on the settings that tell a population from the others of its kinds, after a space. It is empty if
/// there are none but those that its description has already.
fn distinctions(data: &StudyData, name: &str) -> String {
    let mut keys = BTreeMap::<String, Vec<String>>::new();
    for condition in data.conditions {
        let populations = &condition.to_json()["populations"];
        for other in populations.as_object().into_iter().flat_map(|all| all.values()) {
            for table in ["body", "brain", "genome", "search", "pairing", "founders"] {
                let is_played = table != "pairing" || !condition.is_all_warm_up();
                if let Some(own) = populations[name].get(table).filter(|_| is_played) {
                    add_differences(table, own, &other[table], &mut keys);
                }
            }
        }
    }
    let kinds =
        ["body.kind", "brain.kind", "brain.script.kind", "genome.kind", "search.kind", "pairing.kind"];
    keys.retain(|key, _| !kinds.contains(&key.as_str()) && key != "pairing.against");
    match listed(keys.iter().map(|(key, values)| format!("{key} = {}", either(values)))) {
        settings if settings.is_empty() => settings,
        settings => format!(" It was set apart by {settings}."),
    }
}

/// Notes each value under a key that differs from another population's. If the kinds differ, only the kind is noted.
fn add_differences(key: &str, own: &Value, other: &Value, keys: &mut BTreeMap<String, Vec<String>>) {
    match own {
        _ if own == other || own.is_null() => {}
        Value::Object(table) => {
            let is_comparable = |inner: &str| inner == "kind" || own["kind"] == other["kind"];
            for (inner, value) in table.iter().filter(|(inner, _)| is_comparable(inner)) {
                add_differences(&format!("{key}.{inner}"), value, &other[inner], keys);
            }
        }
        _ => keys.entry(key.to_owned()).or_default().push(worded(own)),
    }
}

fn audit(data: &StudyData) -> Option<String> {
    let audits = Vec::from_iter(data.records().filter_map(|it| it.found.audit.as_ref()));
    // Read from the audits, since those of an older folder tried other steps.
    let fullest = audits.iter().max_by_key(|audit| (audit.mechanics.is_some(), audit.tests.len()));
    let tests = fullest.into_iter().flat_map(|audit| &audit.tests).map(|test| test.name.as_str());
    let steps = match Vec::from_iter(tests.filter(|name| name.ends_with("time step"))).join(", at ") {
        none if none.is_empty() => none,
        all if audits.iter().all(|audit| audit.mechanics.is_some()) => format!(", and at {all}"),
        all => format!(", and those with mechanics at {all}"),
    };
    (!audits.is_empty()).then(|| {
        format!("Final champions were audited with their motors, sensors and brains disabled{steps}.")
    })
}

fn populations(data: &StudyData) -> String {
    let describe = |name: &&str| {
        let own = |key: &str| setting(data.conditions, &format!("/populations/{name}/{key}"));
        let [size, body, brain, search] = ["size", "body/kind", "brain/kind", "search/kind"].map(own);
        // Nothing, if the key is absent or has this value.
        let unless = |key: &str, usual: &str, words: &dyn Fn(String) -> String| {
            Some(own(key)).filter(|value| !value.is_empty() && value != usual).map(words).unwrap_or_default()
        };
        let fixed = unless("one_body", "false", &|_| ", all the same within a run,".into());
        let genome = unless("genome/kind", "direct", &|kind| format!(" read from {kind} genomes"));
        let saved = if own("new_brains") == "true" { "bodies with random brains" } else { "genomes" };
        let origin = unless("founders", "", &|_| format!(", starting from saved {saved}"));
        let rivals = unless("pairing/against", name, &|other| format!(", against \"{other}\""));
        let solo = unless("pairing/solo", "0", &|share| {
            format!(", and a share of {share} of each score was earned alone")
        });
        let opposed = data.arms.iter().filter(|arm| arm.population() == *name && has_met_opponents(arm));
        let pairing =
            match setting(opposed.map(|arm| arm.condition), &format!("/populations/{name}/pairing/kind")) {
                kind if kind.is_empty() => kind,
                kind => format!(" Its pairing was {kind}{rivals}{solo}."),
            };
        let apart = distinctions(data, name);
        let heredity = match &*own("learning/inherited") {
            "true" => "was",
            "false" => "was not",
            _ => "was or was not",
        };
        let learning = unless("learning/steps", "0", &|steps| {
            let mut learner = own("learning/kind");
            if learner == "ppo" {
                let keys = "episodes rollout minibatch epochs rate discount lambda clip entropy".split(' ');
                let values =
                    Vec::from_iter(keys.map(|key| format!("{key} {}", own(&format!("learning/{key}")))));
                let hidden = own("brain/hidden");
                learner =
                    format!("PPO (Schulman et al. 2017; hidden layers {hidden}, {})", values.join(", "));
            }
            let is_once = data
                .arms
                .iter()
                .filter(|it| it.population() == *name)
                .all(|it| it.settings().learning.is_once_only());
            let when = if is_once { "when it was born" } else { "in each generation" };
            format!(
                " Each robot learned by {steps} steps of {learner} {when}, and what it learned {heredity} inherited."
            )
        });
        let script = unless("brain/script/kind", "", &|kind| format!(" ({kind})"));
        if search.is_empty() {
            let is_ecology = data.conditions.iter().any(|it| it.world.info.is_ecology);
            let fate = if is_ecology {
                "bred and died inside the world, and no score selected among them"
            } else {
                "did not evolve"
            };
            return format!(
                "The population \"{name}\" had {body} bodies with {brain} brains{script}{genome}, which {fate}.{apart}"
            );
        }
        format!(
            "The population \"{name}\" had {size} robots with {body} bodies{fixed} and {brain} brains{script}{genome}, bred by the {search} search{origin}.{apart}{pairing}{learning}"
        )
    };
    let names = distinct(data.arms.iter().map(Arm::population));
    names.iter().map(describe).collect::<Vec<_>>().join(" ")
}

fn sweep(data: &StudyData) -> Option<String> {
    let conditions = data.conditions;
    let factor = |key: &String| {
        let values = distinct(conditions.iter().filter_map(|it| it.levels.get(key)));
        format!("{key} ({})", values.into_iter().map(worded).collect::<Vec<_>>().join(", "))
    };
    let factors: Vec<String> = conditions[0].levels.keys().map(factor).collect();
    (!factors.is_empty()).then(|| {
        format!("We varied {}, in {}.", listed(factors), counted(conditions.len() as u64, "condition"))
    })
}

fn runs(data: &StudyData) -> String {
    let setting = |pointer: &str| setting(data.conditions, pointer);
    let (replicates, seed) = (setting("/replicates"), setting("/seed"));
    let independent = if data.arms.iter().any(Arm::is_copies) { "" } else { "independent, " };
    let runs = format!("Runs per condition: {replicates}, {independent}from the seed {seed}.");
    if data.arms.iter().all(|arm| arm.settings().evaluations(arm.settings().generations) == 1) {
        return runs;
    }
    let limits = [
        ("/generations", "generation"),
        ("/budget/evaluations", "evaluation"),
        ("/budget/seconds", "simulated second"),
    ];
    let mut ends = Vec::new();
    for (value, unit) in limits.map(|(pointer, unit)| (setting(pointer), unit)) {
        // With a budget, `generations` is a million unless it was given.
        if !value.is_empty() && (&*value, unit) != ("1000000", "generation") {
            ends.push(format!("after {}", with_unit(&value, unit)));
        }
    }
    ends.extend(Some(setting("/budget/target")).filter(|it| !it.is_empty()).map(|it| {
        format!("on reaching a score of {it}, which was confirmed on fresh starts wherever scores were noisy")
    }));
    let warm_up = match setting("/world/warm_up") {
        generations if ["", "0"].contains(&&*generations) => String::new(),
        _ if !data.arms.iter().any(has_met_opponents) => {
            " Robots were scored alone in every generation.".into()
        }
        generations => format!(" Robots were scored alone up to generation {generations}."),
    };
    format!("{runs} Each population stopped {}.{warm_up}", ends.join(" or "))
}

fn outcome(data: &StudyData) -> String {
    let study = data.results.study;
    let trials = counted(study.analysis().trials.into(), "trial");
    let worst = match &*setting(&study.conditions, "/world/combine") {
        "mean" => "",
        _ => ", where each evaluation that went by its worst trial counted as that",
    };
    let panels = by_world(data).into_iter().filter(|it| it[0].is_contest()).map(|it| panel(data, &it));
    format!(
        "A run's outcome was its final champion's mean score over at least {trials} from fresh starts{worst}."
    ) + &String::from_iter(panels)
}

/// Says whom the champions of one kind of contest met, after a space.
fn panel(data: &StudyData, conditions: &[&Condition]) -> String {
    let (analysis, populations) = (data.results.study.analysis(), conditions[0].populations.len());
    let depth = conditions.iter().map(|it| it.replicates()).fold(analysis.panel, u32::min) as usize;
    let (sources, whose) = match conditions.len() {
        1 => (1, ""),
        _ if data.has_first_condition_panel => (1, " of the first condition"),
        all => (all, " of every condition"),
    };
    let opponents = match depth {
        1 if conditions.len() * populations == 1 => "it was alone".into(),
        1 if conditions.len() == 1 => "it met the other populations' final champions".into(),
        1 => format!("it met the final champions of the first replicate{whose}"),
        _ => format!(
            "it met a frozen panel: the final champions of the first {depth} replicates{whose}, leaving out those with its own replicate's number"
        ),
    };
    let most = analysis.most_opponents(populations);
    let sample = if sources * depth * populations > most {
        format!(", or {most} of them drawn at random if they were more")
    } else {
        String::new()
    };
    format!(" In the {} world {opponents}{sample}.", setting([conditions[0]], "/world/kind"))
}
