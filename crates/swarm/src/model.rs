//! A type of rover, as a study describes it.

use base::Invalid;
use indexmap::IndexMap;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grid::LONGEST_RANGE;
use crate::sensor::{Locator, Sensor};

const MOST_SENSORS: usize = 64;
const MOST_READINGS: usize = 4096;

/// A wheeled robot that fills one cell of a [swarm's](swarms.md) map. Its first two effectors are `forward` and `turn`.
/// Each world changes some of these defaults for the population's rovers. The defaults here apply to a group that you add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RoverModel {
    /// The rover's top speed, forward or back, in m/s. A rover may not travel more than one cell in a step.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub(crate) speed: f64,
    /// The rover's top rate of turning, in degrees per second.
    #[schemars(range(min = 0.0, max = 3600.0))]
    pub(crate) turn_degrees: f64,
    /// Each rover's own top speed and rate of turning differ at random from the model's by up to this share.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub(crate) variation: f64,
    /// The colour that other rovers see in the layer `colour`. With 0, they see through the rover.
    #[schemars(range(min = 0, max = 255))]
    pub(crate) colour: u8,
    /// The rover's sensors, each as a table under a name of your choice. A brain reads them in this order.
    pub(crate) sensors: IndexMap<String, Sensor>,
    /// The rover's effectors besides `forward` and `turn`.
    #[schemars(length(max = 3))]
    pub(crate) effectors: Vec<Effector>,
    /// The layers that the rover can mark. It has an effector for each, which adds up to 1 per second to the rover's cell.
    #[schemars(length(max = 8))]
    pub(crate) marks: Vec<String>,
    /// How many numbers, or words, a message has. The rover has an effector for each word, and one more that sends the
    /// message while it is above 0.
    #[schemars(range(min = 0, max = 32))]
    pub(crate) words: usize,
    /// How far the rover's signal and messages carry, in metres. They pass through walls.
    #[schemars(range(min = 1.0, max = LONGEST_RANGE))]
    pub(crate) radio_range: f64,
    /// The chance, in each step, that a rover in range misses what this rover sends.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub(crate) radio_loss: f64,
    /// The radio channel. A rover hears only rovers on the same channel.
    #[schemars(range(min = 0, max = 255))]
    pub(crate) channel: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Effector {
    /// A number that the rover broadcasts unless it is 0, and shows in the layer `infrared`.
    Signal,
    /// The rover picks things up only while this is above 0. A rover without this effector always does.
    Grip,
    /// The role that the rover shows, from 0 to 8: eight times the effector's absolute value. The viewer colours rovers by
    /// role.
    Role,
}

impl Default for RoverModel {
    fn default() -> Self {
        Self {
            speed: 2.0,
            turn_degrees: 180.0,
            variation: 0.0,
            colour: 0,
            sensors: IndexMap::from([("obstacles".into(), Sensor::Locator(Locator::default()))]),
            effectors: Vec::new(),
            marks: Vec::new(),
            words: 0,
            radio_range: 10.0,
            radio_loss: 0.0,
            channel: 0,
        }
    }
}

impl RoverModel {
    /// The model, unless its settings cannot work on any map.
    pub(crate) fn checked(self) -> Result<Self, Invalid> {
        if self.sensors.len() > MOST_SENSORS || self.io_spec().readings() > MOST_READINGS {
            let limit =
                format!("a rover has at most {MOST_SENSORS} sensors, with {MOST_READINGS} readings in all");
            return Err(Invalid::at("sensors", limit));
        }
        for (name, sensor) in &self.sensors {
            let fault = match sensor {
                Sensor::Inbox(_) if self.words == 0 => {
                    Err("an inbox needs the rover's `words` to be 1 or more".into())
                }
                _ => crate::map::check_name("a sensor", name),
            };
            fault.map_err(|why| Invalid::at(name, why).within("sensors"))?;
        }
        Ok(self)
    }

    /// The sensors and effectors that the rover's brain is wired to.
    pub fn io_spec(&self) -> IoSpec {
        let mut io_spec = IoSpec {
            instruments: Vec::new(),
            effectors: vec!["forward".into(), "turn".into()],
            speed: self.speed,
            turn_rate: self.turn_degrees.to_radians(),
        };
        for (name, sensor) in &self.sensors {
            io_spec.instruments.push(sensor.instrument(name, io_spec.readings(), self));
        }
        let optional = [(Effector::Signal, "signal"), (Effector::Grip, "grip"), (Effector::Role, "role")];
        let effectors = &mut io_spec.effectors;
        effectors
            .extend(optional.iter().filter(|it| self.effectors.contains(&it.0)).map(|it| it.1.to_owned()));
        effectors.extend(self.marks.iter().map(|layer| format!("mark.{layer}")));
        effectors.extend((self.words > 0).then(|| "send".to_owned()));
        effectors.extend((1..=self.words).map(|number| format!("word.{number}")));
        io_spec
    }
}
