//! What robots are asked to do. Each game adds its own settings and measures to those of the stage.

mod contest;
mod cube;
mod follow;
mod jump;
mod motion;
mod rivalry;
mod task;
mod travel;

use base::{Invalid, Registry, Stream};
use physics::{Shape, Vec3A};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::motion::{Chain, Hop, Pursued, Reach};
use self::rivalry::Rivalry;
pub use self::rivalry::share;
pub use self::task::Task;
use crate::arena::Arena;
use crate::bout::Bout;
use crate::goal::Goal;
use crate::ground::{Ground, Terrain};
use crate::rules::Rules;
use crate::scenery::{Prop, Scenery};
use crate::stage::Stage;
use crate::{Clock, Measure, Timing, World};

pub(crate) const TARGET: &str = "target";
pub(crate) const OPPONENT: &str = "opponent";

/// A task, or a contest.
pub(crate) trait Game: Send + Sync + 'static {
    /// Its own.
    fn measures(&self) -> &'static [Measure];

    /// Their values, at the end of a bout.
    fn measure(&self, bout: &Bout, seat: usize) -> Vec<f64>;

    /// See [`Task::check`].
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// How many robots meet, and how.
    fn rivalry(&self) -> Rivalry {
        Rivalry::SOLO
    }

    /// The score of a drawn bout under this formula.
    fn draw(&self, fitness: &str) -> Option<f64> {
        (self.rivalry().robots > 1 && fitness.trim() == rivalry::SHARE).then_some(1.0)
    }

    /// Where the robot on one of so many sides starts, on level ground.
    fn start(&self, _side: usize, _sides: usize) -> Vec3A {
        Vec3A::ZERO
    }

    /// How a robot that has been laid at its start must still be moved.
    fn setback(&self, _arena: &Arena, _seat: usize, _start: Vec3A) -> Vec3A {
        Vec3A::ZERO
    }

    /// See [`Task::target`].
    fn target(&self, _share: f64, _stream: &mut Stream) -> Option<Vec3A> {
        None
    }

    /// The goals that take the place of that, in their order.
    fn goals(&self, _clock: Clock) -> Vec<Goal> {
        Vec::new()
    }

    /// What shows that place in replays.
    fn marker(&self) -> Shape {
        Shape::Sphere { radius: 0.1 }
    }

    /// Whether the target is a loose object at the centre instead.
    fn has_prize(&self) -> bool {
        false
    }

    /// That object.
    fn prize(&self, _ground: &Ground) -> Option<Prop> {
        None
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Settings<G> {
    #[serde(flatten)]
    game: G,
    #[serde(flatten)]
    stage: Stage,
}

fn with<G>(kinds: Registry<dyn World>, name: &'static str, stage: Stage) -> Registry<dyn World>
where
    G: Game + Serialize + DeserializeOwned + JsonSchema + Default,
{
    let build = |settings: Settings<G>| -> Result<_, Invalid> { Rules::build(settings.game, settings.stage) };
    kinds.with_usual(name, Settings { game: G::default(), stage }, build)
}

/// Adds a kind of world to a registry.
pub fn with_task<T>(kinds: Registry<dyn World>, name: &'static str) -> Registry<dyn World>
where
    T: Task + Serialize + DeserializeOwned + JsonSchema + Default,
{
    with::<T>(kinds, name, Stage::scored_by(T::FITNESS))
}

/// The built-in kinds.
pub fn kinds() -> Registry<dyn World> {
    let contested = Stage { heading_degrees: 20.0, ..Stage::scored_by(rivalry::SHARE) };
    let kinds = with::<contest::Contest>(Registry::default(), "contest", contested.clone());
    let kinds = with::<cube::Cube>(kinds, "cube", contested);
    let kinds = with_task::<travel::Walk>(kinds, "walk");

    let water = Scenery { gravity: 0.0, terrain: Terrain::None, water_density: 1000.0, ..Scenery::default() };
    let kinds = with::<travel::Swim>(
        kinds,
        "swim",
        Stage { settle: false, scenery: water, ..Stage::scored_by(travel::Swim::FITNESS) },
    );
    let kinds = with_task::<jump::Jump>(kinds, "jump");
    let kinds = with::<follow::Follow>(
        kinds,
        "follow",
        Stage { starts: 4, ..Stage::scored_by(follow::Follow::FITNESS) },
    );

    let timing = Timing { seconds: 4.0, ..Timing::default() };
    let kinds = with::<travel::Push>(
        kinds,
        "push",
        Stage { heading_degrees: 0.0, timing, ..Stage::scored_by(travel::Push::FITNESS) },
    );

    // A figure starts in the pose that it was given.
    let timing = Timing { seconds: 2.0, ..Timing::default() };
    let posed = Stage {
        heading_degrees: 0.0,
        settle: false,
        motor_variation: 0.0,
        timestep_variation: 0.0,
        timing,
        ..Stage::scored_by(motion::FITNESS)
    };
    let kinds = with::<Pursued<Reach>>(kinds, "reach", posed.clone());
    let kinds = with::<Pursued<Hop>>(kinds, "hop", posed.clone());
    crate::swarms::with_all(with::<Pursued<Chain>>(kinds, "chain", posed))
}
