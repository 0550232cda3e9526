//! A paragraph that a paper's methods can start from. Every statement in it is read from the study.

use serde_json::Value;
use study::worded;

use crate::comparison::{Comparison, Measure};
use crate::statistics::FEWEST;
use crate::survey::Survey;
use crate::words::{counted, listed};

/// Run in the results folder, it gives the same tables, champions and replays.
pub(crate) const COMMAND: &str = "rabbitstew run study.toml --out again";

pub(crate) fn paragraph(survey: &Survey, comparisons: &[Comparison]) -> String {
    let has = |measure| comparisons.iter().any(|it| it.measure == measure);
    let sentences = [
        Some(software(survey)),
        Some(scoring(survey)),
        Some(populations(survey)),
        sweep(survey),
        Some(runs(survey)),
        (!survey.changes.is_empty()).then(|| "Search settings were changed during runs, as the study file records.".into()),
        Some(outcome(survey)),
        Some("The independent run was the unit of analysis.".into()),
        survey.arms.iter().any(|arm| arm.records.len() >= FEWEST).then(|| "We report medians with 95% percentile bootstrap intervals from 10,000 resamples.".into()),
        has(Measure::Outcome).then(|| {
            "Arms that differed in one factor were compared by two-sided Mann-Whitney tests, with Vargha and Delaney's A12 as the effect size.".into()
        }),
        has(Measure::EvaluationsToTarget)
            .then(|| "Evaluations to the target were compared likewise, with runs that did not reach it ranked last.".into()),
        has(Measure::HeadToHead).then(|| "Head-to-head scores, which come from the same bouts, were compared by a sign-flip test.".into()),
        has(Measure::Outcome).then(|| "Holm's correction was applied within each measure, at a level of 0.05.".into()),
        comparisons.iter().find(|it| it.is_main).map(|main| {
            let ([a, b], measure) = (main.arms.map(|place| survey.arms[place].population()), main.measure_name().replace('_', " "));
            format!("The main comparison, of \"{a}\" with \"{b}\" by {measure}, was named in the study file before it ran, and was corrected apart from the others.")
        }),
        survey.arms.iter().flat_map(|arm| &arm.records).find_map(|it| it.found.audit.as_ref()).map(|audit| {
            let steps = audit.mechanics.map_or("", |_| "at a half and a quarter of the time step, and ");
            format!("Final champions were audited {steps}with their motors, sensors and brains disabled.")
        }),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The values that a setting has over all conditions.
fn setting(survey: &Survey, pointer: &str) -> String {
    each(survey, |condition| condition.to_json().pointer(pointer).map(worded))
}

/// The same of anything that is said of a condition.
fn each(survey: &Survey, words: impl Fn(&study::Condition) -> Option<String>) -> String {
    let mut values: Vec<String> = Vec::new();
    for condition in &survey.results.study.conditions {
        values.extend(words(condition).filter(|value| !values.contains(value)));
    }
    listed(&values).replace(" and ", " or ")
}

fn software(survey: &Survey) -> String {
    let versions = listed(&survey.versions.iter().cloned().collect::<Vec<_>>());
    let engines = listed(&survey.engines.iter().map(u32::to_string).collect::<Vec<_>>());
    let [world, step] = ["kind", "timestep"].map(|key| setting(survey, &format!("/world/{key}")));
    let seconds = each(survey, |condition| Some(worded(&condition.world.clock().seconds().into())));
    format!(
        "We used Rabbitstew {versions} (engine revision {engines}), in its {world} world, with trials of {seconds} s and a time step of {step} s."
    )
}

fn scoring(survey: &Survey) -> String {
    let [terrain, fitness, combine] =
        ["terrain/kind", "fitness", "combine"].map(|key| setting(survey, &format!("/world/{key}")));
    let starts = each(survey, |it| Some((it.world.trials(it.seed(), false).last()?.start + 1).to_string()));
    let over = if starts == "1" { String::new() } else { format!(", as the {combine} over {starts} starts") };
    let place = match [setting(survey, "/world/robots"), setting(survey, "/world/edges")] {
        [robots, _] if robots.is_empty() => {
            format!("The terrain was {terrain}").replace("The terrain was none", "There was no ground")
        }
        [robots, edges] => {
            let side = |it: &study::Condition, axis: usize| {
                it.to_json().pointer(&format!("/world/size/{axis}")).map(worded)
            };
            let size = each(survey, |it| Some(format!("{} by {}", side(it, 0)?, side(it, 1)?)));
            format!(
                "Each trial began with {robots} of the population's rovers on a map of {size} cells ({edges})"
            )
        }
    };
    format!("{place}, and fitness was {fitness}{over}.")
}

fn populations(survey: &Survey) -> String {
    let mut names: Vec<&str> = Vec::new();
    survey
        .arms
        .iter()
        .for_each(|arm| names.extend(Some(arm.population()).filter(|name| !names.contains(name))));
    let describe = |name: &&str| {
        let own = |key: &str| setting(survey, &format!("/populations/{name}/{key}"));
        let [size, body, brain, search] = ["size", "body/kind", "brain/kind", "search/kind"].map(own);
        // Nothing, if the key is absent or has this value.
        let unless = |key: &str, usual: &str, words: &dyn Fn(String) -> String| {
            Some(own(key)).filter(|value| !value.is_empty() && value != usual).map(words).unwrap_or_default()
        };
        let fixed = unless("one_body", "false", &|_| ", all the same within a run,".into());
        let genome = unless("genome/kind", "direct", &|kind| format!(" read from {kind} genomes"));
        let origin = unless("founders", "", &|_| ", starting from saved genomes".into());
        let rivals = unless("pairing/against", name, &|other| format!(", against \"{other}\""));
        let pairing = unless("pairing/kind", "", &|kind| format!(" Its pairing was {kind}{rivals}."));
        let heredity = match &*own("learning/inherited") {
            "true" => "was",
            "false" => "was not",
            _ => "was or was not",
        };
        let learning = unless("learning/steps", "0", &|steps| {
            format!(
                " Each robot learned by {steps} steps of hill climbing in each generation, and what it learned {heredity} inherited."
            )
        });
        let script = unless("brain/script/kind", "", &|kind| format!(" ({kind})"));
        if search.is_empty() {
            let is_ecology = survey
                .results
                .study
                .conditions
                .iter()
                .any(|it| it.world.site().is_some_and(|it| it.founders().is_some()));
            let fate = if is_ecology {
                "bred and died inside the world, and no score selected among them"
            } else {
                "did not evolve"
            };
            return format!("The rovers of \"{name}\" had {brain} brains{script}{genome}. They {fate}.");
        }
        format!(
            "The population \"{name}\" had {size} robots with {body} bodies{fixed} and {brain} brains{script}{genome}, bred by the {search} search{origin}.{pairing}{learning}"
        )
    };
    names.iter().map(describe).collect::<Vec<_>>().join(" ")
}

fn sweep(survey: &Survey) -> Option<String> {
    let conditions = &survey.results.study.conditions;
    let factor = |key: &String| {
        let mut values: Vec<&Value> = Vec::new();
        conditions
            .iter()
            .for_each(|it| values.extend(it.levels.get(key).filter(|value| !values.contains(value))));
        format!("{key} ({})", values.into_iter().map(worded).collect::<Vec<_>>().join(", "))
    };
    let factors: Vec<String> = conditions[0].levels.keys().map(factor).collect();
    (!factors.is_empty()).then(|| {
        format!("We varied {}, in {}.", listed(&factors), counted(conditions.len() as u64, "condition"))
    })
}

fn runs(survey: &Survey) -> String {
    let (replicates, seed) = (setting(survey, "/replicates"), setting(survey, "/seed"));
    let runs = format!("Runs per condition: {replicates}, independent, from the seed {seed}.");
    if survey.arms.iter().all(|arm| arm.settings().evaluations(arm.settings().generations) == 1) {
        return runs;
    }
    let limits = [
        ("/generations", "generations"),
        ("/budget/evaluations", "evaluations"),
        ("/budget/seconds", "simulated seconds"),
    ];
    let limits = limits.map(|(pointer, unit)| (setting(survey, pointer), unit)).into_iter();
    // With a budget, `generations` is a million unless it was given.
    let limits =
        limits.filter(|(value, unit)| !value.is_empty() && (&**value, *unit) != ("1000000", "generations"));
    let mut ends: Vec<String> = limits.map(|(value, unit)| format!("after {value} {unit}")).collect();
    ends.extend(
        Some(setting(survey, "/budget/target"))
            .filter(|it| !it.is_empty())
            .map(|it| format!("on reaching a score of {it}")),
    );
    let warm_up = match setting(survey, "/world/warm_up") {
        generations if ["", "0"].contains(&&*generations) => String::new(),
        generations => format!(" Robots were scored alone up to generation {generations}."),
    };
    format!("{runs} Each population stopped {}.{warm_up}", ends.join(" or "))
}

fn outcome(survey: &Survey) -> String {
    let (study, first) = (survey.results.study, &survey.results.study.conditions[0]);
    let panel = study.analysis().panel.min(first.replicates());
    let opponents = match (first.is_contest(), panel, study.conditions.len()) {
        (false, ..) => String::new(),
        (_, 1, 1) if first.populations.len() == 1 => ", alone".into(),
        (_, 1, 1) => ", against the other populations' final champions".into(),
        (_, 1, _) => ", against the final champions of the first condition's one replicate".into(),
        (_, _, count) => format!(
            ", against a frozen panel: the final champions of the first {panel} replicates{}, leaving out the replicate with its own number",
            if count > 1 { " of the first condition" } else { "" }
        ),
    };
    format!(
        "A run's outcome was its final champion's mean score over at least {} from fresh starts{opponents}.",
        counted(study.analysis().trials.into(), "trial")
    )
}
