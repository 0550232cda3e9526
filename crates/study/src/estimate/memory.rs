//! The peak memory of a process that runs a study, and whether that can fit.

use std::collections::BTreeMap;
use std::fmt;

use config::{Error, Run, Study};

use super::footprint::{Archives, Footprint};
use super::limit::memory_limit;
use crate::results::Results;
use crate::session::Options;

/// The bytes of the program itself, with the pages that it writes.
const PROGRAM: f64 = 25e6;
/// The bytes of each run that is under way: the stacks of its threads, and the caches of its file.
const RUN: f64 = 0.5e6;
/// A study is refused only if this share of its estimate is over the limit. No measured peak was a smaller share.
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
    /// The footprint of each run, the largest first.
    footprints: Vec<Footprint>,
}

impl Memory {
    /// The memory of these runs. Any archive counts as empty, so that no study is refused for what may never come.
    pub fn of(runs: &[Run]) -> Self {
        Self::with(runs, Archives::Empty)
    }

    /// The memory of these runs, if evolution fills every cell of their archives.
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

    /// The memory of only the largest run, as when each run is a job of its own.
    pub fn of_one_job(self) -> Self {
        let size = |it: &Footprint| it.held + it.storing + it.trial;
        let largest = self.footprints.into_iter().max_by(|a, b| size(a).total_cmp(&size(b)));
        Self { footprints: Vec::from_iter(largest) }
    }

    /// The peak, with as many runs under way as there are `threads`. The largest runs are the slowest, and so overlap.
    pub fn peak(&self, threads: usize) -> Bytes {
        let under_way = || self.footprints.iter().take(threads);
        let trial = self.footprints.iter().map(|it| it.trial).fold(0.0, f64::max);
        let trials = under_way().map(|it| it.parallel_trials).sum::<f64>().min(threads as f64);
        Bytes(PROGRAM + under_way().map(|it| RUN + it.held + it.storing).sum::<f64>() + trials * trial)
    }

    /// Whether even one trial is too much for this process.
    pub fn exceeds_limit_in_one_trial(&self) -> bool {
        memory_limit().is_some_and(|(limit, _)| self.footprints.iter().any(|it| it.trial > limit))
    }

    /// If this process cannot hold the runs on these `threads`: words to follow the amount, which say why and what to do.
    pub fn excess(&self, threads: usize) -> Option<String> {
        let (limit, source) = memory_limit()?;
        if LEAST_SHARE * self.peak(threads).0 <= limit {
            return None;
        }
        let is_trial = self.footprints.iter().any(|it| it.trial > self.footprints[0].held);
        let remedy = match (1..threads).rev().find(|&fewer| self.peak(fewer).0 <= limit) {
            Some(fewer) => format!("with --threads {fewer} it needs {}", self.peak(fewer)),
            None if is_trial => "give it fewer robots in a trial, a smaller map or smaller brains".into(),
            None => "give it smaller populations or smaller brains".into(),
        };
        Some(format!("more than the {} {source}; {remedy}", Bytes(limit)))
    }

    /// The memory that is left to a coordinator, whose workers play the trials and may take whole runs.
    fn of_coordinator(self) -> Self {
        let held = |it: Footprint| Footprint { held: it.held / 2.0, ..Footprint::default() };
        Self { footprints: self.of_one_job().footprints.into_iter().map(held).collect() }
    }
}

impl Options<'_> {
    /// Refuses runs of a study that this process cannot hold. Runs that are finished in the folder do not count.
    pub fn check_memory(&self, study: &Study, runs: &[Run]) -> Result<(), Error> {
        let threads = self.threads.unwrap_or_else(default_threads);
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
            if !results.progress(run)?.is_finished() {
                unfinished.push(run);
            }
        }
        refusal(&unfinished).map_or(Ok(()), Err)
    }
}

/// How many threads a study gets unless it is told: rayon's choice, which asking rayon would start.
pub fn default_threads() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|it| it.parse().ok()).filter(|&it| it > 0);
    asked.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}
