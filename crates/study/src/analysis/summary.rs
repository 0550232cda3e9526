//! What a report draws of a champion.

use base::{Diagram, Seed};
use config::{Champion, Error};
use environment::{Telemetry, rollout};
use serde::{Deserialize, Serialize};

const MOST_POINTS: usize = 50;

/// What a report draws of a champion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChampionSummary {
    /// The generation in which the robot was champion.
    pub generation: u32,
    /// The path of the centre of mass in a trial alone, in millimetres, if the world reports one. All champions have the
    /// same start.
    pub path: Vec<[i32; 3]>,
    /// The graph of the body's genotype, or else its parts and joints.
    pub body: Diagram,
    /// The brain's graph: the constant and the sensors, then the neurons, then the effectors.
    pub brain: Diagram,
    /// How many of the brain's nodes are the constant or sensors.
    pub inputs: usize,
    /// How many of the brain's nodes are effectors.
    pub outputs: usize,
    /// If the brain is made of program trees: the name of each tree's effector, and the tree simplified.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<[String; 2]>,
}

impl ChampionSummary {
    /// Summarises a champion, unless it cannot start.
    pub(crate) fn of(champion: &Champion) -> Result<Option<Self>, Error> {
        let Ok(robot) = &champion.participant(None).robot else { return Ok(None) };
        let (world, mut telemetry) = (&champion.world, Telemetry::default());
        if world.info.audit.has_mechanics {
            let trial = world.trials(Seed::new(0).name("portrait"))[0];
            rollout(&mut *world.episode(&[robot], trial), &[robot], &mut telemetry, || false)?;
        }
        let path = &telemetry.path;
        let points = path.iter().step_by(path.len().div_ceil(MOST_POINTS).max(1)).chain(path.last());

        let (sensors, effectors) = (robot.body.sensor_names(), robot.body.effector_names());
        let brain = robot.brain.as_ref();
        let Diagram { nodes, links } = brain.map(|it| it.diagram()).unwrap_or_default();
        Ok(Some(Self {
            generation: champion.generation(),
            path: points.map(|point| point.map(|it| (it * 1000.0).round() as i32)).collect(),
            body: champion.encoding.diagram(&champion.genome).unwrap_or_else(|| robot.body.diagram()),
            inputs: 1 + sensors.len(),
            outputs: effectors.len(),
            programs: brain.map(|it| it.listing(&sensors, &effectors)).unwrap_or_default(),
            brain: Diagram { nodes: [vec!["1".to_owned()], sensors, nodes, effectors].concat(), links },
        }))
    }
}
