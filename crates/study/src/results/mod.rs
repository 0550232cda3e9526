//! The layout of a results folder. `docs/results-folder.md` explains each file.
#![expect(missing_docs, reason = "the names say it all")]

mod receipts;

use std::path::{Path, PathBuf};

pub use config::folder::*;
use config::{Error, Kinds, Replays, Run, Source, Study};

use crate::lock;
use crate::progress::{RunProgress, StoredRun};
use crate::store::{Bout, Store};

pub(crate) const CONDITIONS: &str = "conditions.csv";
pub(crate) const GENERATIONS: &str = "generations.csv";
pub(crate) const FAILURES: &str = "failures.csv";
pub(crate) const LEARNING: &str = "learning.csv";
pub(crate) const LINEAGE: &str = "lineage.csv";
pub(crate) const SNAPSHOT_TABLE: &str = "snapshots.csv";
pub(crate) const ELITE_TABLE: &str = "elites.csv";
pub(crate) const BOUTS: &str = "champion-bouts.csv";
pub(crate) const OUTCOMES: &str = "outcomes.csv";
pub(crate) const TESTS: &str = "tests.csv";
pub(crate) const DUELS: &str = "head-to-head.csv";
pub const COMPARISONS: &str = "comparisons.csv";
pub const REPORT: &str = "report.html";
pub const CHAMPIONS: &str = "champions";
pub const REPLAYS: &str = "replays";
pub(crate) const PICTURES: &str = "pictures";
pub(crate) const SNAPSHOTS: &str = "snapshots";
pub const ELITES: &str = "elites";
pub const SLURM: &str = "slurm";
/// The folder's lock file, in `runs`. Its presence also marks a results folder.
pub(crate) const LOCK: &str = ".lock";
/// The lock file that whoever writes the tables holds, in `runs`.
pub(crate) const TABLES_LOCK: &str = ".tables.lock";
/// The folder of receipts, in `runs`. They say which files are unchanged since they were written.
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
        let other_folder = "is not a results folder: those have a study.toml and runs/";
        return Err(Error::in_file(root, if root.exists() { other_folder } else { "no such folder" }));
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

    /// Opens a run's file, if the run has begun.
    pub(crate) fn store(&self, run: Run) -> Result<Option<Store>, Error> {
        Store::open(&self.run_path(run), run)
    }

    /// Opens a run's file and reads its progress, if the run has begun.
    pub(crate) fn open<'r>(&self, run: Run<'r>) -> Result<Option<StoredRun<'r>>, Error> {
        self.store(run)?.map(|store| StoredRun::new(run, store)).transpose()
    }

    /// Opens a run's file and reads its progress. A run that has not begun gets a new file.
    pub(crate) fn open_or_begin<'r>(&self, run: Run<'r>) -> Result<StoredRun<'r>, Error> {
        StoredRun::new(run, Store::begin(&self.run_path(run), run)?)
    }

    /// How far a run has got, whether it has begun or not.
    pub(crate) fn progress<'r>(&self, run: Run<'r>) -> Result<RunProgress<'r>, Error> {
        RunProgress::of(run.condition, self.store(run)?.as_ref())
    }

    /// Every run, condition by condition.
    pub fn runs(&self) -> impl Iterator<Item = Run<'a>> + use<'a> {
        let conditions = self.study.conditions.iter();
        conditions.flat_map(|condition| {
            (1..=condition.replicates()).map(move |replicate| Run { condition, replicate })
        })
    }

    /// Visits each run that has begun. Each visit sees the run's file as it is at one moment.
    pub fn each_run(
        &self,
        mut visit: impl FnMut(Run<'a>, &RunProgress<'a>, &Store) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.runs().try_for_each(|run| {
            let Some(store) = self.store(run)? else { return Ok(()) };
            store.at_once(|| visit(run, &RunProgress::of(run.condition, Some(&store))?, &store))
        })
    }
}

/// The path of a population's latest champion, from the folder.
pub fn champion_file(run: Run, population: &str) -> String {
    format!("{CHAMPIONS}/{}.json", run.stem(population))
}

/// The path of the replay of the first trial behind a champion's score, from the folder.
pub fn champion_replay(run: Run, population: &str) -> String {
    format!("{REPLAYS}/{}.json", run.stem(population))
}

/// Why a robot that is no champion has files of its own. Only the robots of a first replicate do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exhibit {
    /// It is on a Pareto front or in an archive.
    Elite,
    /// It is in the family tree.
    Ancestor,
}

impl Exhibit {
    /// How the name of each such file begins.
    pub(crate) fn stem(self, run: Run, population: &str) -> String {
        run.stem(population) + if self == Self::Elite { "-e" } else { "-a" }
    }

    /// The path of such a robot's replay, from the folder. The name decides the contents.
    pub fn replay(self, run: Run, population: &str, id: u64, generation: u32) -> String {
        format!("{REPLAYS}/{}{id}-g{generation:04}.json", self.stem(run, population))
    }
}

/// The path of the picture of the robot in a replay. Only a body that evolves has one.
pub fn picture_of(replay: &str) -> String {
    format!("{PICTURES}{}.png", replay.trim_start_matches(REPLAYS).trim_end_matches(".json"))
}

/// The path of the replay of a generation's champion alone. Only a population with no champion bouts has such replays.
pub fn solo_replay(run: Run, population: &str, generation: u32) -> String {
    format!("{REPLAYS}/{}-g{generation:04}.json", run.stem(population))
}

/// The path of a champion bout's replay, from the folder, if the study keeps a replay of that bout.
pub fn bout_replay(run: Run, bout: &Bout) -> Option<String> {
    let Bout { population_a, rank_a, population_b, rank_b, generation, bout, .. } = bout;
    let which = match (run.condition.settings.champions.replays, [*rank_a, *rank_b, *bout]) {
        (Replays::Best | Replays::All, [1, 1, 1]) => String::new(),
        (Replays::All, _) => format!("-{rank_a}v{rank_b}-b{bout}"),
        _ => return None,
    };
    let stem = run.stem(&format!("{population_a}-vs-{population_b}"));
    Some(format!("{REPLAYS}/{stem}-g{generation:04}{which}.json"))
}
