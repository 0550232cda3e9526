//! The worlds of goals: one alone, or several in a chain.

use base::Stream;
use environment::{Abort, Clock, Flow, Measure, SceneTask};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Setup;
use crate::RigidScene;
use crate::goal::{Goal, GoalSettings, GoalTracker, Kind, MEASURES};

/// The usual targets suit the `arm` and the `lamp`.
const POINT: [f64; 3] = [0.45, 0.1, 1.5];
const PLACE: [f64; 2] = [1.0, 0.0];

/// The task of Douglas, Klaiber and Smith: bring the tip of a bone to a point. [motion.md](motion.md#goals) explains it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Reach {
    #[serde(flatten)]
    settings: GoalSettings,
}

/// The task of Gritz and Hahn: bring the whole figure to a place.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Hop {
    #[serde(flatten)]
    settings: GoalSettings,
}

/// A [chain](motion.md#chains) of goals. Their motions evolve one after another, each from the state in which the last ends.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Chain {
    /// In their order. Each is a `[[world.goals]]` table.
    #[schemars(length(min = 1, max = 20))]
    goals: Vec<Link>,
}

/// One goal of a chain.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Link {
    /// What is asked.
    goal: Kind,
    /// The length of its motion. By default, the world's `seconds`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.02, max = 600.0))]
    seconds: Option<f64>,
    /// How many its motion evolves for. The last goal has all that the study has left.
    #[serde(default = "usual_generations")]
    #[schemars(range(min = 1, max = 1_000_000))]
    generations: u32,
    #[serde(flatten)]
    settings: GoalSettings,
}

fn usual_generations() -> u32 {
    50
}

impl Default for Reach {
    fn default() -> Self {
        Self { settings: GoalSettings::of(&POINT) }
    }
}

impl Default for Hop {
    fn default() -> Self {
        Self { settings: GoalSettings::of(&PLACE) }
    }
}

impl Default for Chain {
    fn default() -> Self {
        let link = Link {
            goal: Kind::Hop,
            seconds: None,
            generations: usual_generations(),
            settings: GoalSettings::of(&PLACE),
        };
        Self { goals: vec![link] }
    }
}

/// A task that is nothing but its goals.
pub(super) trait Goals: Send + Sync + 'static {
    const IS_CHAIN: bool = false;

    fn goals(&self, clock: Clock) -> Vec<Goal>;
}

impl Goals for Reach {
    fn goals(&self, clock: Clock) -> Vec<Goal> {
        vec![Goal::sole(Kind::Reach, &self.settings, clock)]
    }
}

impl Goals for Hop {
    fn goals(&self, clock: Clock) -> Vec<Goal> {
        vec![Goal::sole(Kind::Hop, &self.settings, clock)]
    }
}

impl Goals for Chain {
    const IS_CHAIN: bool = true;

    fn goals(&self, clock: Clock) -> Vec<Goal> {
        let goal = |next: &mut u32, (index, link): (usize, &Link)| {
            let steps = link.seconds.map_or(clock.steps, |seconds| (seconds / clock.timestep).round() as u32);
            Some(Goal {
                kind: link.goal,
                settings: link.settings.clone(),
                // So that each brain takes over at a decision.
                steps: steps.next_multiple_of(clock.control),
                generation: std::mem::replace(next, *next + link.generations),
                keys: vec!["goals".into(), index.to_string()],
            })
        };
        self.goals.iter().enumerate().scan(1, goal).collect()
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Tracked<G>(G);

impl<G: Goals> Setup for Tracked<G> {
    fn goals(&self, clock: Clock) -> Vec<Goal> {
        self.0.goals(clock)
    }
}

impl<G: Goals> SceneTask<RigidScene> for Tracked<G> {
    type State = GoalTracker;

    /// Only a chain has the last measure, which is of its worst goal.
    const MEASURES: &'static [Measure] = MEASURES.split_at(MEASURES.len() - !G::IS_CHAIN as usize).0;
    const FITNESS: &'static str = "-miss - style";
    const IS_DETERMINISTIC: bool = true;

    fn reset(&self, scene: &mut RigidScene, _: &mut Stream) -> GoalTracker {
        GoalTracker::begin(scene)
    }

    fn after_step(&self, tracker: &mut GoalTracker, scene: &mut RigidScene) -> Result<Flow, Abort> {
        tracker.follow(&mut scene.arena);
        Ok(Flow::Continue)
    }

    fn finish(&self, tracker: &mut GoalTracker, scene: &mut RigidScene) {
        tracker.finish(&mut scene.arena);
    }

    fn measure(&self, tracker: &GoalTracker, scene: &RigidScene, _: usize) -> Vec<f64> {
        tracker.measures(&scene.arena)[..Self::MEASURES.len()].to_vec()
    }
}
