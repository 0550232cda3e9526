//! Bodies that someone has designed, and the genes that may set their numbers.

mod ball;
mod caterpillar;
mod file;
mod hexapod;
pub mod pioneer;
mod quadruped;

use base::{Invalid, Settings, schema_of};
use brain::{Input, Module, Ports};
use environment::{Body, BrainCopies, ModularBody, RobotEncoding};
use genome::{Genes, Trait};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::ball::Ball;
pub(crate) use self::caterpillar::Caterpillar;
pub(crate) use self::file::File;
pub(crate) use self::hexapod::Hexapod;
pub use self::pioneer::Pioneer;
pub(crate) use self::quadruped::Quadruped;
use crate::{BodyKind, BuildContext, Morphology, Sense, Senses};

/// The settings of a designed body. Greater numbers never take a sensor or an effector away.
pub(crate) trait Design: Settings + Send + Sync {
    /// What the body senses, unless the study says otherwise.
    const SENSES: &[Sense];

    /// The body, without sensors.
    fn morphology(&self) -> Morphology;
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Designed<D> {
    #[serde(flatten)]
    design: D,
    /// The numeric keys of this body that evolve, each with its range, as `key = [least, most]`.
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
    /// A brain is made for the largest body. Each smaller body leaves some of the brain's ports unused.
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
            let input = |index: Option<usize>| index.map_or(Input::Constant(0.0), Input::Sensor);
            let sensors = indices(&sensors, &morphology.sensor_names()).into_iter().map(input).collect();
            let effectors = indices(&effectors, &morphology.effector_names());
            ModularBody { body: morphology, modules: vec![Module { sensors, effectors, parent: None }] }
        };
        let bodies = context.genome.encoding(Box::new(grow), |grown| grown.body.shape());
        let copies = BrainCopies { ports, signals: 0, mutates_one_half: false };
        let mut encoding = RobotEncoding::evolving(bodies, |grown| grown, copies, context)?;
        encoding.is_designed = true;
        Ok(encoding)
    }
}

/// The index in `present` of each name in `all`.
fn indices(all: &[String], present: &[String]) -> Vec<Option<usize>> {
    all.iter().map(|name| present.iter().position(|it| it == name)).collect()
}
