//! What a report draws of a champion.

use base::{Diagram, Seed};
use brain::Brain;
use serde::{Deserialize, Serialize};
use world::{Vitals, evaluate};

use super::findings::PORTRAIT;
use super::{keep, stored};
use crate::store::Store;
use crate::{Champion, Error, Run};

const MOST_POINTS: usize = 50;

/// What a report draws of a champion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Portrait {
    /// That of which it is the best.
    pub generation: u32,
    /// Of its centre of mass, in millimetres, when it is alone. All champions have the same start. A swarm has none.
    pub path: Vec<[i32; 3]>,
    /// Its genotype's graph, or else its parts and joints.
    pub body: Diagram,
    /// The constant and its sensors, then its neurons, then its effectors.
    pub brain: Diagram,
    /// How many of the brain's nodes are the constant or sensors.
    pub inputs: usize,
    /// How many are effectors.
    pub outputs: usize,
    /// If its brain is of trees: the name of each one's effector, and the tree simplified.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<[String; 2]>,
}

impl Portrait {
    /// Stores that of a population's latest champion, unless it is stored.
    pub(crate) fn keep(run: Run, population: usize, champion: &Champion, store: &Store) -> Result<(), Error> {
        let name = &run.condition.populations[population].name;
        let basis = format!("generation {}.", champion.generation());
        if store.finding::<serde::de::IgnoredAny>(PORTRAIT, name, &basis)?.is_some() {
            return Ok(());
        }
        Self::of(champion).map_or(Ok(()), |portrait| keep(store, PORTRAIT, name, basis, stored(portrait)))
    }

    fn of(champion: &Champion) -> Option<Self> {
        let entrant = champion.entry(None).ok()?;
        let (chassis, world) = (&entrant.robot.chassis, &champion.world);
        let (trial, mut vitals) =
            (world.trials(Seed::new(0).name("portrait"), false)[0], Vitals::of(chassis));
        if world.site().is_none() {
            evaluate(&mut *world.episode(&[&entrant], trial), &[&entrant], &mut vitals);
        }
        let points = vitals
            .path
            .iter()
            .step_by(vitals.path.len().div_ceil(MOST_POINTS).max(1))
            .chain(vitals.path.last());

        let neurons = entrant.robot.brain.as_ref().map(|brain| brain.diagram()).unwrap_or_default();
        let listing = |brain: &dyn Brain| brain.listing(&chassis.sensor_names(), &chassis.effector_names());
        let nodes =
            [vec!["1".to_owned()], chassis.sensor_names(), neurons.nodes, chassis.effector_names()].concat();
        Some(Self {
            generation: champion.generation(),
            path: points.map(|point| point.to_array().map(|it| (it * 1000.0).round() as i32)).collect(),
            body: champion.breed.genetics().diagram(&champion.genome).unwrap_or_else(|| chassis.diagram()),
            brain: Diagram { nodes, links: neurons.links },
            inputs: 1 + chassis.sensor_names().len(),
            outputs: chassis.effector_names().len(),
            programs: entrant.robot.brain.as_deref().map(listing).unwrap_or_default(),
        })
    }
}
