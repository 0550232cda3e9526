//! What a report draws of a champion.

use base::{Diagram, Seed};
use brain::Brain;
use config::{Champion, Error};
use environment::{PreparedRobot, Telemetry, rollout};
use serde::{Deserialize, Serialize};

use super::findings::SUMMARY;
use super::{keep, stored};
use crate::store::Store;

const MOST_POINTS: usize = 50;

/// What a report draws of a champion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChampionSummary {
    /// That of which it is the best.
    pub generation: u32,
    /// Of its centre of mass, in millimetres, when it is alone. All champions have the same start. There is none without mechanics.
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

impl ChampionSummary {
    /// Stores that of a population's latest champion, unless it is stored.
    pub(crate) fn keep(champion: &Champion, store: &Store) -> Result<(), Error> {
        let (name, basis) = (champion.population(), format!("generation {}.", champion.generation()));
        if store.finding::<serde::de::IgnoredAny>(SUMMARY, name, &basis)?.is_some() {
            return Ok(());
        }
        let Ok(robot) = champion.participant(None).robot else { return Ok(()) };
        keep(store, SUMMARY, name, basis, stored(Self::of(champion, &robot)?))
    }

    fn of(champion: &Champion, robot: &PreparedRobot) -> Result<Self, Error> {
        let (world, mut telemetry) = (&champion.world, Telemetry::default());
        if world.info.audit.has_mechanics {
            let trial = world.trials(Seed::new(0).name("portrait"))[0];
            rollout(&mut *world.episode(&[robot], trial), &[robot], &mut telemetry, || false)?;
        }
        let path = &telemetry.path;
        let points = path.iter().step_by(path.len().div_ceil(MOST_POINTS).max(1)).chain(path.last());

        let (sensors, effectors) = (robot.body.sensor_names(), robot.body.effector_names());
        let Diagram { nodes, links } = robot.brain.as_ref().map(|brain| brain.diagram()).unwrap_or_default();
        Ok(Self {
            generation: champion.generation(),
            path: points.map(|point| point.map(|it| (it * 1000.0).round() as i32)).collect(),
            body: champion.encoding.diagram(&champion.genome).unwrap_or_else(|| robot.body.diagram()),
            inputs: 1 + sensors.len(),
            outputs: effectors.len(),
            programs: robot
                .brain
                .as_ref()
                .map(|brain| brain.listing(&sensors, &effectors))
                .unwrap_or_default(),
            brain: Diagram { nodes: [vec!["1".to_owned()], sensors, nodes, effectors].concat(), links },
        })
    }
}
