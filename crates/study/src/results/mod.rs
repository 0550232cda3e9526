//! The layout of a results folder. `docs/results-folder.md` explains each file.
#![expect(missing_docs, reason = "the names say it all")]

mod receipts;

use std::path::{Path, PathBuf};

pub use config::folder::*;
use config::{Error, Kinds, Replays, Run, Source, Study};

use crate::lock;
use crate::progress::RunProgress;
use crate::store::{Bout, Store};

pub const CONDITIONS: &str = "conditions.csv";
pub const GENERATIONS: &str = "generations.csv";
pub const FAILURES: &str = "failures.csv";
pub const LINEAGE: &str = "lineage.csv";
pub const SNAPSHOT_TABLE: &str = "snapshots.csv";
pub const ELITE_TABLE: &str = "elites.csv";
pub const BOUTS: &str = "champion-bouts.csv";
pub const OUTCOMES: &str = "outcomes.csv";
pub const DUELS: &str = "head-to-head.csv";
pub const COMPARISONS: &str = "comparisons.csv";
pub const REPORT: &str = "report.html";
pub const CHAMPIONS: &str = "champions";
pub const REPLAYS: &str = "replays";
pub const SNAPSHOTS: &str = "snapshots";
pub const ELITES: &str = "elites";
pub const SLURM: &str = "slurm";
/// In `runs`. It also marks the folder as ours.
pub(crate) const LOCK: &str = ".lock";
/// In `runs`. Whoever writes the tables holds it.
pub(crate) const TABLES_LOCK: &str = ".tables.lock";
/// In `runs`. It says which of the folder's files are as they were written.
pub(crate) const RECEIPTS: &str = ".receipts";

/// A study, and the folder that holds whatever has been run of it.
#[derive(Clone, Copy)]
pub struct Results<'a> {
    pub study: &'a Study,
    pub root: &'a Path,
}

/// Whether one process is running the whole study in a folder. Jobs do not count.
pub fn is_running(root: &Path) -> bool {
    lock::is_taken(&root.join(RUNS).join(LOCK))
}

/// The study that a results folder describes, without a look at its runs.
pub(crate) fn described_in(root: &Path, kinds: &Kinds) -> Result<Study, Error> {
    if !is_results_folder(root) {
        let why = if root.exists() {
            "is not a results folder: those have a study.toml and runs/"
        } else {
            "no such folder"
        };
        return Err(Error::in_file(root, why));
    }
    Study::new(&Source::find(&root.join(STUDY))?, kinds)
}

impl<'a> Results<'a> {
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub(crate) fn run_path(&self, run: Run) -> PathBuf {
        self.path(RUNS).join(format!("{}-r{}.sqlite", run.condition.name, run.replicate))
    }

    /// A run's file, if it has begun.
    pub fn store(&self, run: Run) -> Result<Option<Store>, Error> {
        Store::open(&self.run_path(run), run)
    }

    /// Every run, condition by condition.
    pub fn runs(&self) -> impl Iterator<Item = Run<'a>> + use<'a> {
        let conditions = self.study.conditions.iter();
        conditions.flat_map(|condition| {
            (1..=condition.replicates()).map(move |replicate| Run { condition, replicate })
        })
    }

    /// Passes on each run that has begun, as it is at one moment.
    pub fn each_run(
        &self,
        mut visit: impl FnMut(Run<'a>, &RunProgress<'a>, &Store) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.runs().try_for_each(|run| match self.store(run)? {
            Some(store) => {
                store.at_once(|| visit(run, &RunProgress::of(run.condition, Some(&store))?, &store))
            }
            None => Ok(()),
        })
    }
}

/// The path of a population's latest champion, from the folder.
pub fn champion_file(run: Run, population: &str) -> String {
    format!("{CHAMPIONS}/{}.json", run.stem(population))
}

/// That of the first trial behind its score.
pub fn champion_replay(run: Run, population: &str) -> String {
    format!("{REPLAYS}/{}.json", run.stem(population))
}

/// The name of an elite's file, and of its replay. What either holds follows from it.
pub(crate) fn elite_name(run: Run, population: &str, id: u64, generation: u32) -> String {
    format!("{}-e{id}-g{generation:04}.json", run.stem(population))
}

/// The path of that replay. Only a first replicate has these.
pub fn elite_replay(run: Run, population: &str, id: u64, generation: u32) -> String {
    format!("{REPLAYS}/{}", elite_name(run, population, id, generation))
}

/// That of a generation's best alone. Only a population that has none to meet has these.
pub fn solo_replay(run: Run, population: &str, generation: u32) -> String {
    format!("{REPLAYS}/{}-g{generation:04}.json", run.stem(population))
}

/// That of a champion bout, if the study keeps such ones.
pub fn bout_replay(run: Run, bout: &Bout) -> Option<String> {
    let Bout { population_a, rank_a, population_b, rank_b, generation, bout, .. } = bout;
    let which = match (run.condition.settings.champions.replays, [*rank_a, *rank_b, *bout]) {
        (Replays::Best | Replays::All, [1, 1, 1]) => String::new(),
        (Replays::All, _) => format!("-{rank_a}v{rank_b}-b{bout}"),
        _ => return None,
    };
    Some(format!(
        "{REPLAYS}/{}-g{generation:04}{which}.json",
        run.stem(&format!("{population_a}-vs-{population_b}"))
    ))
}
