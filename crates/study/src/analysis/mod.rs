//! What is measured of champions once evolution is over. Each finding is stored with its run, and measured again only
//! when its cache key changes. `docs/statistics.md` and `docs/audit.md` give the methods.

mod audit;
mod elite;
mod family;
pub(crate) mod findings;
mod fresh;
mod lesion;
mod matches;
mod outcome;
mod panel;
mod summary;
mod task;
mod verdict;

pub use self::audit::{Audit, Figure, Mechanics, Test, audit};
pub use self::elite::Elite;
pub use self::family::Relative;
pub(crate) use self::family::family_tree;
pub use self::findings::{CacheKeys, Descent, Findings, Found};
pub use self::fresh::{FreshScores, Opposition, evaluate};
pub(crate) use self::matches::Matchmaker;
pub use self::matches::{Match, Player};
pub use self::outcome::{Floors, Outcome};
pub(crate) use self::panel::Panel;
pub use self::summary::ChampionSummary;
pub(crate) use self::task::AnalysisTask;
pub use self::verdict::Flag;
