//! What a card says of its champion. Every figure is read from the champion's file.

use std::collections::BTreeMap;

use serde::Deserialize;

const EVOLVED: &str = "Evolved bodies";
const DESIGNED: &str = "Designed bodies";
const SOFT: &str = "Soft robots";
const SWARMS: &str = "Swarms";
/// The colours of the contestants, by seat, as `replay::Colour::of_contestant` gives them.
const COLOURS: [&str; 6] = ["orange", "blue", "green", "pink", "pale blue", "red"];

/// For each kind of world, or task of Evolution Gym: its group, its champions' title, and its task.
const WORLDS: [(&str, &str, &str, &str); 20] = [
    ("walk", EVOLVED, "Walker", "Get far over the ground."),
    ("swim", EVOLVED, "Swimmer", "Get far through water."),
    ("jump", EVOLVED, "Jumper", "Get clear of the ground."),
    ("follow", EVOLVED, "Follower", "Make for a light, wherever it is put."),
    ("contest", EVOLVED, "Contestant", "End nearer to the centre than a rival."),
    ("cube", EVOLVED, "Cube grabber", "End nearer to the cube than a rival."),
    ("hop", DESIGNED, "Lamp", "Hop to a mark, and land in style."),
    ("chain", DESIGNED, "Curious lamp", "Hop up to a spot, peer at it, and hop on."),
    ("reach", DESIGNED, "Humanoid", "Reach for a point without falling over."),
    ("arena", DESIGNED, "Box pusher", "Push a box to a goal, wherever the two are put."),
    ("push", DESIGNED, "Ball", "Push a ball as far forward as it will go."),
    ("Walker-v0", SOFT, "Soft walker", "Reach the end of Evolution Gym's floor."),
    ("Carrier-v0", SOFT, "Soft carrier", "Carry a package as far as it can."),
    ("Flipper-v0", SOFT, "Soft flipper", "Turn as many backward somersaults as it can."),
    ("flock", SWARMS, "Flock", "Agree on a heading by local signals alone."),
    ("hunt", SWARMS, "Hunting pack", "Surround prey that is too fast to run down."),
    ("route", SWARMS, "Scout and follower", "Find a goal from a scout's account of the landmarks."),
    ("forage", SWARMS, "Foragers", "Bring food to the nest, with a brain that evolved."),
    ("energy", SWARMS, "Gatherers", "Gather the resources that keep the group charged."),
    ("ecology", SWARMS, "Grazers", "Feed and breed, with no score but survival."),
];

/// As much of a champion's file as its card needs.
#[derive(Deserialize)]
pub(super) struct ChampionFile {
    pub replicate: u32,
    pub world: World,
    measures: BTreeMap<String, f64>,
    schedule: Schedule,
}

#[derive(Deserialize)]
pub(super) struct World {
    pub kind: String,
    task: Option<String>,
    #[serde(default)]
    seconds: f64,
    #[serde(default)]
    robots: u32,
}

#[derive(Deserialize)]
struct Schedule {
    /// The opponent in each seat. The champion's own seat has none.
    bouts: Vec<Vec<Option<usize>>>,
    /// The share of the champion's measures that it earned alone.
    #[serde(default)]
    solo: f64,
}

pub(super) struct Caption {
    pub group: &'static str,
    pub title: &'static str,
    pub task: &'static str,
    pub result: String,
}

impl Caption {
    /// Words a champion's card. Panics for a kind of world that has no words here, which the gallery's tests then show.
    pub(super) fn of(champion: &ChampionFile) -> Self {
        let World { kind, task, seconds, robots } = &champion.world;
        let kind = task.as_ref().unwrap_or(kind);
        let seconds = quantity(*seconds, "s");
        let number = |name: &str| figure(champion.measures[name]);
        let measure = |name: &str, unit: &str| quantity(champion.measures[name], unit);
        let length = |name: &str| length(champion.measures[name]);
        let body = || format!("With {} parts", number("parts"));
        let voxels = || format!("With {} voxels", number("voxels"));
        let bout = |goal: &str| {
            let seat = champion.schedule.bouts[0].iter().position(Option::is_none).expect("it has a seat");
            let (colour, distance, share) = (COLOURS[seat], length("distance"), number("share"));
            if champion.schedule.solo > 0.0 {
                return format!(
                    "It is the {colour} one. Alone and in bouts, it ends {distance} from the {goal} on average."
                );
            }
            format!("The {colour} one ends {distance} from the {goal}, and takes {share} of the 2 points.")
        };

        let result = match kind.as_str() {
            "walk" => format!("{}, it goes {} in {seconds}.", body(), length("distance")),
            "swim" => format!("{}, it swims {} in {seconds}.", body(), length("distance")),
            "jump" => {
                let (height, time) = (length("clearance"), measure("airborne", "s"));
                format!("{}, it clears {height}, and is in the air for {time} of {seconds}.", body())
            }
            "follow" => format!("{}, it closes in at {}.", body(), measure("approach", "m/s")),
            "contest" => bout("centre"),
            "cube" => bout("cube"),
            "hop" => format!("After {seconds} it stands {} from the mark.", length("miss")),
            "chain" => format!("It misses none of its marks by more than {}.", length("worst_miss")),
            "reach" => format!("After {seconds} its hand is {} from the point.", length("miss")),
            "arena" => format!("After {seconds} the box is {} from the goal.", length("miss")),
            "push" => format!("It rolls {} in {seconds}.", length("forward")),
            "Walker-v0" | "Carrier-v0" => {
                format!("{}, it goes {} in {}.", voxels(), length("distance"), measure("duration", "s"))
            }
            "Flipper-v0" => {
                let turns = figure(champion.measures["reward"] / std::f64::consts::TAU);
                format!("{}, it turns {turns} times in {}.", voxels(), measure("duration", "s"))
            }
            "flock" => format!(
                "After {seconds}, neighbours among the {robots} rovers have an alignment of {}, where 1 is perfect.",
                number("alignment")
            ),
            "hunt" => format!("The {robots} hunters catch {} in {seconds}.", number("catches")),
            "route" => format!("The follower searches for {}.", measure("search", "s")),
            "forage" => format!("The {robots} rovers deliver {} units in {seconds}.", number("delivered")),
            "energy" => format!("Of {robots} rovers, {} are alive after {seconds}.", number("alive")),
            "ecology" => format!("In {seconds}, {} are born and {} die.", number("births"), number("deaths")),
            _ => panic!("the gallery has no words for the world \"{kind}\""),
        };
        let (_, group, title, task) = WORLDS.into_iter().find(|it| it.0 == kind).expect("it has a title");
        Self { group, title, task, result }
    }
}

/// Writes a length in the unit that suits its size.
fn length(metres: f64) -> String {
    match metres.abs() {
        ..0.01 => quantity(metres * 1000.0, "mm"),
        ..1.0 => quantity(metres * 100.0, "cm"),
        _ => quantity(metres, "m"),
    }
}

/// Writes a number and its unit, with no line break between them.
fn quantity(value: f64, unit: &str) -> String {
    format!("{}\u{a0}{unit}", figure(value))
}

/// Writes a number to two digits, or as a whole number if that has more.
fn figure(value: f64) -> String {
    let scale = match value.abs() {
        ..1.0 => 100.0,
        ..10.0 => 10.0,
        _ => 1.0,
    };
    ((value * scale).round() / scale + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn result(kind: &str, measures: Value, seats: Value) -> String {
        let world = json!({ "kind": kind, "seconds": 6.0 });
        let file =
            json!({ "replicate": 1, "world": world, "measures": measures, "schedule": { "bouts": [seats] } });
        Caption::of(&serde_json::from_value(file).unwrap()).result.replace('\u{a0}', " ")
    }

    #[test]
    fn a_result_has_the_figures_of_the_file_in_units_that_suit_them() {
        for (metres, words) in [(12.6, "13 m"), (3.94, "3.9 m"), (0.387, "39 cm"), (0.00769, "7.7 mm")] {
            assert_eq!(
                result("walk", json!({ "distance": metres, "parts": 7.0 }), json!([null])),
                format!("With 7 parts, it goes {words} in 6 s.")
            );
        }
    }

    #[test]
    fn the_result_of_a_bout_names_the_colour_of_the_champions_seat() {
        let measures = json!({ "distance": 0.2, "share": 1.5 });
        assert_eq!(
            result("cube", measures.clone(), json!([0, null])),
            "The blue one ends 20 cm from the cube, and takes 1.5 of the 2 points."
        );
        assert!(result("contest", measures, json!([null, 0])).starts_with("The orange one"));
    }
}
