//! The peak memory of a process that runs a study, and whether that can fit.

use std::collections::BTreeMap;
use std::fmt;

use config::{Error, Run, Study};

use super::footprint::{Archives, Footprint};
use super::limit::Limit;
use crate::progress::RunProgress;
use crate::results::Results;
use crate::session::Options;

/// The program itself, with the pages that it writes.
const PROGRAM: f64 = 25e6;
/// For each run that is under way: the stacks of its threads, and the caches of its file.
const RUN: f64 = 0.5e6;
/// A study is refused only if this share of its estimate is over the limit. No peak that was measured is as low.
const LEAST_SHARE: f64 = 0.8;

/// An amount of memory. It is shown to two figures, in powers of 1024, as `free` and Slurm have it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Bytes(pub f64);

impl fmt::Display for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (mut amount, mut unit) = (self.0 / 1024.0 / 1024.0, "MB");
        for larger in ["GB", "TB", "PB"] {
            if amount >= 1000.0 {
                (amount, unit) = (amount / 1024.0, larger);
            }
        }
        write!(formatter, "{amount:.0$} {unit}", usize::from(amount < 9.95))
    }
}

/// The memory that some runs take in one process.
pub struct Memory {
    /// One for each run, the largest first.
    footprints: Vec<Footprint>,
}

impl Memory {
    /// That of these runs. Any archive counts as empty, so that no study is refused for what may never come.
    pub fn of(runs: &[Run]) -> Self {
        Self::with(runs, Archives::Empty)
    }

    /// That of these runs, if evolution fills every cell of their archives.
    pub fn with_full_archives(runs: &[Run]) -> Self {
        Self::with(runs, Archives::Full)
    }

    fn with(runs: &[Run], archives: Archives) -> Self {
        let mut known = BTreeMap::new();
        let footprint = |run: &Run| {
            *known.entry(run.condition.name.clone()).or_insert_with(|| Footprint::of(run.condition, archives))
        };
        let mut footprints: Vec<Footprint> = runs.iter().map(footprint).collect();
        footprints.sort_by(|a, b| (b.held + b.storing).total_cmp(&(a.held + a.storing)));
        Self { footprints }
    }

    /// Only the largest run, as when each run is a job of its own.
    pub fn of_one_job(mut self) -> Self {
        let size = |it: &Footprint| it.held + it.storing + it.trial;
        self.footprints =
            Vec::from_iter(self.footprints.into_iter().max_by(|a, b| size(a).total_cmp(&size(b))));
        self
    }

    /// As many runs are under way as there are threads. The largest are the slowest, and so come to overlap.
    pub fn peak(&self, threads: usize) -> Bytes {
        let under_way = || self.footprints.iter().take(threads);
        let trial = self.footprints.iter().map(|it| it.trial).fold(0.0, f64::max);
        let trials = under_way().map(|it| it.breadth).sum::<f64>().min(threads as f64);
        Bytes(PROGRAM + under_way().map(|it| RUN + it.held + it.storing).sum::<f64>() + trials * trial)
    }

    /// Whether even one trial is too much for this process.
    pub fn bars_trials(&self) -> bool {
        Limit::of_this_process()
            .is_some_and(|limit| self.footprints.iter().any(|it| it.trial > limit.bytes.0))
    }

    /// If this process cannot hold it on so many threads: words to follow the amount, which say why and what to do.
    pub fn excess(&self, threads: usize) -> Option<String> {
        let limit = Limit::of_this_process()?;
        if LEAST_SHARE * self.peak(threads).0 <= limit.bytes.0 {
            return None;
        }
        let is_trial = self.footprints.iter().any(|it| it.trial > self.footprints[0].held);
        let remedy = match (1..threads).rev().find(|&fewer| self.peak(fewer) <= limit.bytes) {
            Some(fewer) => format!("with --threads {fewer} it needs {}", self.peak(fewer)),
            None if is_trial => "give it fewer robots in a trial, a smaller map or smaller brains".into(),
            None => "give it smaller populations or smaller brains".into(),
        };
        Some(format!("more than {limit}; {remedy}"))
    }

    /// What is left to a coordinator, whose workers play the trials and may take whole runs.
    fn of_coordinator(self) -> Self {
        let held = |it: Footprint| Footprint { held: it.held / 2.0, ..Footprint::default() };
        Self { footprints: self.of_one_job().footprints.into_iter().map(held).collect() }
    }
}

impl Options<'_> {
    /// Refuses runs of a study that this process cannot hold. Those that are finished in the folder do not count.
    pub fn check_memory(&self, study: &Study, runs: &[Run]) -> Result<(), Error> {
        let threads = self.threads.unwrap_or_else(usual_threads);
        let refusal = |runs: &[Run]| {
            let memory =
                if self.transport.is_some() { Memory::of(runs).of_coordinator() } else { Memory::of(runs) };
            let excess = memory.excess(threads)?;
            Some(Error::Input(format!("this study needs about {} of memory, {excess}", memory.peak(threads))))
        };
        if refusal(runs).is_none() {
            return Ok(());
        }
        let (results, mut unfinished) = (Results { study, root: self.folder }, Vec::new());
        for &run in runs {
            if !RunProgress::of(run.condition, results.store(run)?.as_ref())?.is_finished() {
                unfinished.push(run);
            }
        }
        refusal(&unfinished).map_or(Ok(()), Err)
    }
}

/// How many threads a study gets unless it is told: rayon's choice, which asking rayon would start.
pub fn usual_threads() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|it| it.parse().ok()).filter(|&it| it > 0);
    asked.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}
