//! What is measured of champions once evolution is over. It is stored with each run, and measured again only when
//! its basis changes. `docs/statistics.md` and `docs/audit.md` give the methods.

mod audit;
mod elite;
mod findings;
mod lesion;
mod matches;
mod outcome;
mod panel;
mod subject;
mod summary;
mod verdict;

use base::ENGINE_REVISION;
use config::Error;
use serde::Serialize;

pub use self::audit::{Audit, Figure, Mechanics, Test, audit};
pub use self::elite::Elite;
pub use self::findings::{CacheKeys, Descent, Findings, Found};
pub(crate) use self::matches::Matchmaker;
pub use self::matches::{Match, Player};
pub use self::outcome::{Floors, Outcome};
pub(crate) use self::panel::Panel;
pub(crate) use self::subject::Subject;
pub use self::summary::ChampionSummary;
pub use self::verdict::Flag;
use crate::store::{Finding, Store};

fn stored(result: impl Serialize) -> serde_json::Value {
    serde_json::to_value(result).expect("a finding is plain data")
}

pub(crate) fn keep(
    store: &Store,
    kind: &str,
    population: &str,
    basis: String,
    result: serde_json::Value,
) -> Result<(), Error> {
    store.set_finding(&Finding {
        kind: kind.into(),
        population: population.into(),
        basis,
        engine: ENGINE_REVISION,
        result,
    })
}
