//! Bodies that someone has designed, and the genes that may set their numbers.

mod ball;
mod caterpillar;
mod file;
pub mod pioneer;
mod quadruped;

use base::{Invalid, schema_of};
use brain::{Input, Module, Ports};
use environment::{Body, ModularBody, RobotEncoding};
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
use crate::{BodyKind, BuildContext, Morphology, Sense, Senses};

/// The settings of a designed body. Greater numbers never take a sensor or an effector away.
pub(crate) trait Design:
    Serialize + DeserializeOwned + JsonSchema + Default + Send + Sync + 'static
{
    /// What it senses, unless the study says otherwise.
    const SENSES: &[Sense];

    /// The body, without sensors.
    fn morphology(&self) -> Morphology;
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
    /// A brain is made for the largest body. Each smaller one leaves some of its ports unused.
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        self.senses.check(context)?;
        if self.evolve.is_empty() {
            return RobotEncoding::fixed(self.senses.fit(self.design.morphology()), context);
        }
        let (traits, senses) = (self.traits()?, self.senses.clone());
        let settings = serde_json::to_value(&self.design).expect("settings are plain data");
        let morphology_with = move |value_of: &mut dyn FnMut(&Trait) -> Value| {
            let mut settings = settings.clone();
            traits.iter().for_each(|it| settings[&it.key] = value_of(it));
            senses.fit(D::deserialize(settings).expect("each number is of its type").morphology())
        };
        let largest = morphology_with(&mut |it| it.nearest(f64::MAX));
        let (sensors, effectors) = (largest.sensor_names(), largest.effector_names());
        let ports = Ports::new(sensors.len(), effectors.len());
        let grow = move |genes: &mut Genes| {
            let morphology = morphology_with(&mut |it| it.read(genes));
            let inputs = places(&sensors, &morphology.sensor_names())
                .into_iter()
                .map(|it| it.map_or(Input::Constant(0.0), Input::Sensor));
            let module = Module {
                sensors: inputs.collect(),
                effectors: places(&effectors, &morphology.effector_names()),
                parent: None,
            };
            ModularBody { body: morphology, modules: vec![module] }
        };
        let bodies = context.genome.encoding(Box::new(grow), |grown| grown.body.shape());
        let (signals, mutates_one_half) = (0, false);
        RobotEncoding::modular(bodies, ports, signals, mutates_one_half, context)
    }
}

/// Where each of `all` is among `present`.
fn places(all: &[String], present: &[String]) -> Vec<Option<usize>> {
    all.iter().map(|name| present.iter().position(|it| it == name)).collect()
}
