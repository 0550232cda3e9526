//! Bodies that someone has designed, and the genes that may set their numbers.

mod ball;
mod caterpillar;
mod file;
pub mod pioneer;
mod quadruped;

use base::{Invalid, schema_of};
use brain::{Feed, Ports, Seat};
use genome::{Genes, Trait};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::ball::Ball;
pub(crate) use self::caterpillar::Caterpillar;
pub(crate) use self::file::File;
pub use self::pioneer::Pioneer;
pub(crate) use self::quadruped::Quadruped;
use crate::breed::Host;
use crate::{BodyKind, Breed, Makeup, Plan, Sense, Senses};

/// The settings of a designed body. Greater numbers never take a sensor or an effector away.
pub(crate) trait Design:
    Serialize + DeserializeOwned + JsonSchema + Default + Send + Sync + 'static
{
    /// What it senses, unless the study says otherwise.
    const SENSES: &[Sense];

    /// The body, without sensors.
    fn plan(&self) -> Plan;
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Designed<D> {
    #[serde(flatten)]
    design: D,
    /// Numbers of this body that genes set instead, as `key = [least, most]`.
    evolve: IndexMap<String, [f64; 2]>,
    #[serde(flatten)]
    senses: Senses,
}

impl<D: Design> Default for Designed<D> {
    fn default() -> Self {
        Self { design: D::default(), evolve: IndexMap::new(), senses: Senses::of(D::SENSES) }
    }
}

impl<D: Design> Designed<D> {
    pub(crate) fn build(self) -> Result<Box<dyn BodyKind>, Invalid> {
        self.traits()?;
        Ok(Box::new(self))
    }

    fn traits(&self) -> Result<Vec<Trait>, Invalid> {
        Trait::evolving(&schema_of::<D>(), &self.evolve, "body")
    }
}

impl<D: Design> BodyKind for Designed<D> {
    fn senses(&self) -> Option<&Senses> {
        Some(&self.senses)
    }

    /// A brain is made for the largest body. Each smaller one leaves some of its ports unused.
    fn breed(&self, makeup: Makeup) -> Result<Breed, Invalid> {
        if self.evolve.is_empty() {
            return Breed::fixed(self.senses.fit(self.design.plan()), makeup);
        }
        let (traits, senses) = (self.traits()?, self.senses.clone());
        let settings = serde_json::to_value(&self.design).expect("settings are plain data");
        let plan_with = move |value_of: &mut dyn FnMut(&Trait) -> Value| {
            let mut settings = settings.clone();
            traits.iter().for_each(|it| settings[&it.key] = value_of(it));
            senses.fit(D::deserialize(settings).expect("each number is of its type").plan())
        };
        let largest = plan_with(&mut |it| it.nearest(f64::MAX));
        let (sensors, effectors) = (largest.sensor_names(), largest.effector_names());
        let ports = Ports::new(sensors.len(), effectors.len());
        let host = move |genes: &mut Genes| {
            let plan = plan_with(&mut |it| it.read(genes));
            let feeds = places(&sensors, &plan.sensor_names())
                .into_iter()
                .map(|it| it.map_or(Feed::Constant(0.0), Feed::Sensor));
            let seat = Seat {
                sensors: feeds.collect(),
                effectors: places(&effectors, &plan.effector_names()),
                parent: None,
            };
            Host { plan, seats: vec![seat] }
        };
        let hosts = makeup.genome.species(Box::new(host), |host| host.plan.shape());
        let (signals, mutates_one_half) = (0, false);
        Breed::hosted(hosts, ports, signals, mutates_one_half, makeup)
    }
}

/// Where each of `all` is among `present`.
fn places(all: &[String], present: &[String]) -> Vec<Option<usize>> {
    all.iter().map(|name| present.iter().position(|it| it == name)).collect()
}
