//! The worlds of goals: one alone, or several in a chain.

use base::Stream;
use environment::{Abort, Clock, Flow, Measure, SceneTask};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Setup;
use crate::RigidScene;
use crate::goal::{Goal, GoalKind, GoalSettings, GoalTracker, MEASURES};

/// The default targets, which suit the `arm` and the `lamp`.
const POINT: [f64; 3] = [0.45, 0.1, 1.5];
const PLACE: [f64; 2] = [1.0, 0.0];

/// The task of Douglas, Klaiber and Smith: bring the tip of a bone to a point. See [goals](motion.md#goals).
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

/// A [chain](motion.md#chains) of goals. Their motions evolve in turn, and each starts where the one before ends.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Chain {
    /// The goals, in order. Each is a `[[world.goals]]` table.
    #[schemars(length(min = 1, max = 20))]
    goals: Vec<ChainGoal>,
}

/// One goal of a chain.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ChainGoal {
    /// The kind of goal.
    goal: GoalKind,
    /// The length of the goal's motion, in seconds. By default, the world's `seconds`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.02, max = 600.0))]
    seconds: Option<f64>,
    /// How many generations the goal's motion evolves for. The last goal gets all that the study has left.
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
        let (generations, settings) = (usual_generations(), GoalSettings::of(&PLACE));
        Self { goals: vec![ChainGoal { goal: GoalKind::Hop, seconds: None, generations, settings }] }
    }
}

impl Setup for Reach {
    fn goals(&self, clock: Clock) -> Vec<Goal> {
        vec![Goal::sole(GoalKind::Reach, &self.settings, clock)]
    }
}

impl Setup for Hop {
    fn goals(&self, clock: Clock) -> Vec<Goal> {
        vec![Goal::sole(GoalKind::Hop, &self.settings, clock)]
    }
}

impl Setup for Chain {
    fn goals(&self, clock: Clock) -> Vec<Goal> {
        let goal = |next: &mut u32, (index, link): (usize, &ChainGoal)| {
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

/// The task of meeting a world's goals.
pub(super) struct TrackGoals<const IS_CHAIN: bool>;

impl<const IS_CHAIN: bool> SceneTask<RigidScene> for TrackGoals<IS_CHAIN> {
    type State = GoalTracker;

    /// Only a chain has the last measure, which is of its worst goal.
    const MEASURES: &'static [Measure] = MEASURES.split_at(MEASURES.len() - !IS_CHAIN as usize).0;
    const FITNESS: &'static str = "-miss - style";
    const IS_DETERMINISTIC: bool = true;

    fn reset(&self, scene: &mut RigidScene, _: &mut Stream) -> GoalTracker {
        GoalTracker::begin(scene)
    }

    fn after_step(&self, tracker: &mut GoalTracker, scene: &mut RigidScene) -> Result<Flow, Abort> {
        tracker.after_step(&mut scene.arena);
        Ok(Flow::Continue)
    }

    fn finish(&self, tracker: &mut GoalTracker, scene: &mut RigidScene) {
        tracker.finish(&mut scene.arena);
    }

    fn measure(&self, tracker: &GoalTracker, scene: &RigidScene, _: usize) -> Vec<f64> {
        tracker.measures(&scene.arena)[..Self::MEASURES.len()].to_vec()
    }
}
