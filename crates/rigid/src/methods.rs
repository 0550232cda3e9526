//! What a paper's methods should say of a world of rigid bodies.

use base::schema::worded;
use environment::Sentence;
use serde_json::json;

use crate::goal::Goal;
use crate::ground::Terrain;
use crate::settings::RigidSettings;

pub(crate) fn sentences(settings: &RigidSettings, goals: &[Goal]) -> Vec<Sentence> {
    let RigidSettings { scenery, stop_if, .. } = settings;
    let stopping = stop_if.as_ref().map_or("never".into(), |rule| format!("when {rule}"));
    let mut sentences = vec![
        Sentence::unless_zero(
            "From start to start, the number of steps was raised at random, by a share of up to {}.",
            settings.timestep_variation,
        ),
        Sentence::unless_zero(
            "From start to start, the motors' strength or speed was changed at random, by a share of up to {}.",
            settings.motor_variation,
        ),
        Sentence::unless_zero("Sensors were {} s late.", settings.sensor_delay),
        Sentence::unless_zero("Commands reached the motors {} s late.", settings.motor_delay),
        Sentence {
            is_trivial: stop_if.is_none(),
            ..Sentence::new("Trials were stopped early {}.", &[&stopping])
        },
        Sentence::new(
            "The terrain was {}, and gravity was {} m/s².",
            &[&terrain(&scenery.terrain), &scenery.gravity],
        ),
        Sentence::unless_zero("The robots were in water of {} kg/m³.", scenery.water_density),
    ];
    let whose = if goals.iter().any(|goal| !goal.keys.is_empty()) { " of a goal" } else { "" };
    sentences.extend(goals.iter().filter_map(|goal| goal.settings.style.phasing()).map(|[first, full]| {
        let template = "Style points were phased in over generations {}{}, and counted in full in outcomes.";
        Sentence::new(template, &[&format!("{first} to {full}"), &whose])
    }));
    sentences
}

/// The terrain's kind, with its settings.
fn terrain(terrain: &Terrain) -> String {
    let table = json!(terrain);
    let others = table.as_object().into_iter().flatten().filter(|(key, _)| *key != "kind");
    match Vec::from_iter(others.map(|(key, value)| format!("{key} = {}", worded(value)))).join(", ") {
        _ if matches!(terrain, Terrain::None) => "absent".into(),
        others if others.is_empty() => worded(&table["kind"]),
        others => format!("{} ({others})", worded(&table["kind"])),
    }
}
