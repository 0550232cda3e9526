//! What rigid robots are asked to do. Each task adds its own settings and measures to those that all these worlds have.

mod arena;
mod competition;
mod contest;
mod cube;
mod follow;
mod jump;
mod motion;
mod solo;
mod travel;

use std::sync::Arc;

use base::{Invalid, Seed, Settings, Stream};
use environment::{Clock, Environment, EnvironmentInfo, SceneTask, Timing, WorldContext, WorldKinds};
use physics::{Shape, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::arena::StudyTask;
pub use self::competition::share;
use self::competition::{Competition, SHARE};
use self::contest::Contest;
use self::motion::{Chain, Hop, Reach, TrackGoals};
use self::solo::Solo;
pub use self::solo::Task;
use crate::arena::Arena;
use crate::goal::Goal;
use crate::ground::{Ground, Terrain};
use crate::layout::{Layout, Prop};
use crate::scenery::Scenery;
use crate::settings::RigidSettings;
use crate::terms::SceneTerms;
use crate::{RigidScene, RigidSimulator};

pub(crate) const TARGET: &str = "target";
pub(crate) const OPPONENT: &str = "opponent";

/// How a task's trials begin: who takes part, where they start, and what they aim for. By default, one robot starts at the
/// origin, and has no target.
pub(crate) trait Setup: Send + Sync + 'static {
    /// How many robots meet, and how.
    fn competition(&self) -> Competition {
        Competition::SOLO
    }

    /// Where the robot on one of the `sides` starts, on level ground.
    fn start(&self, _side: usize, _sides: usize) -> Vec3A {
        Vec3A::ZERO
    }

    /// The further shift of a robot that has been laid at its start.
    fn start_offset(&self, _arena: &Arena, _slot: usize, _start: Vec3A) -> Vec3A {
        Vec3A::ZERO
    }

    /// See [`Task::target`].
    fn target(&self, _share: f64, _stream: &mut Stream) -> Option<Vec3A> {
        None
    }

    /// Whether [`Self::target`] gives a point.
    fn has_target_point(&self) -> bool {
        self.target(0.5, &mut Seed::new(0).stream()).is_some()
    }

    /// Whether the task is all in the study's formulas, so that its points and movable objects are what robots sense.
    fn is_defined_by_study(&self) -> bool {
        false
    }

    /// The names of the numbers that the task gives robots to sense.
    fn observations(&self) -> &[String] {
        &[]
    }

    /// Whether the task is a user's program, which may move any point and ask after any contact.
    fn is_program(&self) -> bool {
        false
    }

    /// The shape that marks the target in replays.
    fn marker(&self) -> Shape {
        Shape::Sphere { radius: 0.1 }
    }

    /// The goals that take the place of a target, in their order.
    fn goals(&self, _clock: Clock) -> Vec<Goal> {
        Vec::new()
    }

    /// Whether the target is a prize: a loose object at the centre.
    fn has_prize(&self) -> bool {
        false
    }

    /// The prize, as it lies on this ground.
    fn prize(&self, _ground: &Ground) -> Result<Option<Prop>, Invalid> {
        Ok(None)
    }
}

// The keys of a `[world]` table. With no doc comment here, the schema takes the task's.
#[derive(Serialize, Deserialize, JsonSchema)]
struct WorldSettings<T> {
    #[serde(flatten)]
    task: T,
    #[serde(flatten)]
    shared: RigidSettings,
}

impl<T: Default> WorldSettings<T> {
    fn defaults(fitness: &str, adjust: fn(&mut RigidSettings)) -> Self {
        let mut shared = RigidSettings::scored_by(fitness);
        adjust(&mut shared);
        Self { task: T::default(), shared }
    }
}

fn build<T: SceneTask<RigidScene>>(
    setup: Arc<dyn Setup>,
    task: Arc<T>,
    settings: RigidSettings,
    context: &WorldContext,
) -> Result<Box<Environment>, Invalid> {
    let (clock, layout) = (settings.timing.clock()?, Layout::new(&*setup, &settings, &context.files)?);
    let terms = SceneTerms::of(&*setup, &settings, &layout)?;
    let mut info = EnvironmentInfo::new(&*task, &settings.scoring, clock, &terms.measures(), context)?;
    info.fitness.draw =
        (T::MEASURES.contains(&SHARE) && settings.scoring.fitness.trim() == SHARE.name).then_some(1.0);
    let simulator = RigidSimulator::new(setup, settings, layout.into(), terms.into(), &mut info)?;
    Ok(Box::new(Environment::new(simulator, task, info)))
}

/// Adds a task that is its own setup. `adjust` changes the defaults of the shared keys.
fn with<T: SceneTask<RigidScene> + Setup + Settings>(
    kinds: WorldKinds,
    name: &'static str,
    adjust: fn(&mut RigidSettings),
) -> WorldKinds {
    kinds.with_defaults(name, WorldSettings::<T>::defaults(T::FITNESS, adjust), |settings, context| {
        let task = Arc::new(settings.task);
        build(task.clone(), task, settings.shared, context)
    })
}

/// Adds a kind of world whose task is to meet the goals that its setup gives.
fn with_goals<G: Setup + Settings, const IS_CHAIN: bool>(
    kinds: WorldKinds,
    name: &'static str,
) -> WorldKinds {
    let defaults = WorldSettings::<G>::defaults(TrackGoals::<IS_CHAIN>::FITNESS, posed);
    kinds.with_defaults(name, defaults, |it, context| {
        build(Arc::new(it.task), Arc::new(TrackGoals::<IS_CHAIN>), it.shared, context)
    })
}

/// Adds a kind of world in which one robot is judged by where it goes.
pub fn with_task<T: Task + Settings>(kinds: WorldKinds, name: &'static str) -> WorldKinds {
    with::<Solo<T>>(kinds, name, |_| ())
}

/// Adds a kind of world for one robot, which starts at the origin and faces along X.
pub fn with_scene_task<T: SceneTask<RigidScene> + Settings>(
    kinds: WorldKinds,
    name: &'static str,
) -> WorldKinds {
    struct Alone;
    impl Setup for Alone {}

    kinds.with_defaults(name, WorldSettings::<T>::defaults(T::FITNESS, |_| ()), |it, context| {
        build(Arc::new(Alone), Arc::new(it.task), it.shared, context)
    })
}

/// Adds a kind of world whose robots start around the centre and face it, as in `contest`.
pub fn with_contest<T: SceneTask<RigidScene> + Settings>(
    kinds: WorldKinds,
    name: &'static str,
) -> WorldKinds {
    #[derive(Default, Serialize, Deserialize, JsonSchema)]
    struct Contested<T> {
        #[serde(flatten)]
        task: T,
        #[serde(flatten)]
        setup: Contest,
    }

    let defaults = WorldSettings::<Contested<T>>::defaults(T::FITNESS, contested);
    kinds.with_defaults(name, defaults, |it, context| {
        build(Arc::new(it.task.setup), Arc::new(it.task.task), it.shared, context)
    })
}

fn contested(settings: &mut RigidSettings) {
    settings.heading_degrees = 20.0;
}

fn under_water(settings: &mut RigidSettings) {
    settings.settle = false;
    settings.scenery =
        Scenery { gravity: 0.0, terrain: Terrain::None, water_density: 1000.0, ..Scenery::default() };
}

/// A figure starts in the pose that it was given, and its motion is played exactly.
fn posed(settings: &mut RigidSettings) {
    (settings.heading_degrees, settings.motor_variation, settings.timestep_variation) = (0.0, 0.0, 0.0);
    (settings.settle, settings.timing) = (false, Timing { seconds: 2.0, ..Timing::default() });
}

/// The built-in kinds of world for rigid robots.
pub fn kinds() -> WorldKinds {
    let kinds = with::<Contest>(WorldKinds::default(), "contest", contested);
    let kinds = with::<cube::Cube>(kinds, "cube", contested);
    let kinds = with_task::<travel::Walk>(kinds, "walk");
    let kinds = with::<Solo<travel::Swim>>(kinds, "swim", under_water);
    let kinds = with_task::<jump::Jump>(kinds, "jump");
    let kinds = with::<Solo<follow::Follow>>(kinds, "follow", |it| it.scoring.starts = 4);
    let kinds =
        with::<Solo<travel::Push>>(kinds, "push", |it| (it.heading_degrees, it.timing.seconds) = (0.0, 4.0));
    let kinds =
        kinds.with_completing("arena", WorldSettings::<StudyTask>::defaults("", |_| ()), |it, context| {
            let task = Arc::new(it.task.complete(&mut it.shared.scoring, context)?);
            build(task.clone(), task, it.shared.clone(), context)
        });
    let kinds = with_goals::<Reach, false>(kinds, "reach");
    let kinds = with_goals::<Hop, false>(kinds, "hop");
    with_goals::<Chain, true>(kinds, "chain")
}
