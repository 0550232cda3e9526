//! The colour of each arm, which is the same in every figure and replay of a report.

use config::{Condition, Run, Study};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// Okabe and Ito's colours, which stay distinct under colour blindness.
const PALETTE: [u32; 6] = [0xe69f00, 0x0072b2, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00];
/// The colour of a robot that belongs to no arm, such as an opponent in training.
const GREY: u32 = 0x707070;

/// The colour and the dashes of the series with this index.
#[derive(Clone, Copy)]
pub(crate) struct Style(pub usize);

impl Style {
    /// The style of an arm, by the index of its condition in the study and of its population in the condition.
    pub(crate) fn of_arm(condition: &Condition, place: (usize, usize)) -> Self {
        Self(place.0 * condition.populations.len() + place.1)
    }

    fn rgb(self) -> u32 {
        PALETTE[self.0 % PALETTE.len()]
    }

    /// The colour, as CSS writes it.
    pub(crate) fn colour(self) -> String {
        format!("#{:06x}", self.rgb())
    }

    /// The SVG dash pattern, which tells apart series of the same colour.
    pub(crate) fn dashes(self) -> &'static str {
        ["none", "6 3", "2 3"][self.0 / PALETTE.len() % 3]
    }
}

/// The keys of a log that say which robot each object belongs to. The frames are skipped.
#[derive(Deserialize)]
struct LogHead<'a> {
    #[serde(borrow)]
    objects: &'a RawValue,
    rabbitstew: Notes,
}

#[derive(Deserialize)]
struct Notes {
    contestants: Vec<Contestant>,
}

#[derive(Deserialize)]
struct Contestant {
    name: String,
}

/// Gives each robot of a stored replay the colour of its arm, in place of the colour of its seat. `name` is the
/// replay's path in the results folder. Returns `None` if the log is not of the study's robots.
pub(crate) fn recoloured(study: &Study, name: &str, log: &str) -> Option<String> {
    let file = name.rsplit('/').next()?;
    let is_own = |(_, condition): &(usize, &Condition)| {
        file.starts_with(Run { condition, replicate: 1 }.stem("").trim_end_matches("-r1"))
    };
    let (place, condition) =
        study.conditions.iter().enumerate().filter(is_own).max_by_key(|it| it.1.name.len())?;
    let LogHead { objects: stored, rabbitstew: Notes { contestants } } = serde_json::from_str(log).ok()?;
    let mut objects: Vec<Value> = serde_json::from_str(stored.get()).ok()?;
    for object in &mut objects {
        let Some(seat) = object["rabbitstew"]["contestant"].as_u64() else { continue };
        let name = &contestants.get(seat as usize)?.name;
        let population = condition.populations.iter().position(|it| it.name == *name);
        let [_, rgb @ ..] =
            population.map_or(GREY, |it| Style::of_arm(condition, (place, it)).rgb()).to_be_bytes();
        for (part, byte) in object.pointer_mut("/material/color")?.as_array_mut()?.iter_mut().zip(rgb) {
            *part = json!((f64::from(byte) / 255.0 * 1e4).round() / 1e4);
        }
    }
    Some(log.replacen(stored.get(), &Value::from(objects).to_string(), 1))
}
