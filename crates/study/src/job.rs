//! Runs a study as jobs that share its folder and never speak to each other, as a batch system starts them.

use std::str::FromStr;

use config::{Error, Kinds, Run, Study};

use crate::analyser::Analyser;
use crate::claim;
use crate::results::Results;
use crate::runner::Runner;
use crate::session::{Options, Progress, RunMode, Session};

/// One of the jobs among which a study's runs are dealt out, in their order.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// The job's number, counted from one.
    pub number: usize,
    /// How many jobs there are.
    pub count: usize,
}

/// Reads `NUMBER/COUNT`.
impl FromStr for Job {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let job = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let job = text.split_once('/').and_then(job).filter(|job| (1..=job.count).contains(&job.number));
        job.ok_or("write a job's number and how many there are, from 1/20 to 20/20 for twenty")
    }
}

impl Job {
    /// Makes a folder ready for `count` jobs, and returns the jobs that have work to do.
    pub fn prepare(
        count: usize,
        study: &Study,
        kinds: &Kinds,
        options: &Options,
    ) -> Result<Vec<Self>, Error> {
        let session = Session::new(study, kinds, options, RunMode::Study)?;
        let _lock = claim::claim(session.results, kinds, options.across_revisions)?;
        let (analyser, runs, mut wanted) = (Analyser::new(&session)?, study.runs(), Vec::new());
        for job in (1..=count).map(|number| Self { number, count }) {
            if !are_complete(&analyser, &job.own(&runs))? {
                wanted.push(job);
            }
        }
        Ok(wanted)
    }

    fn own<'a>(self, runs: &[Run<'a>]) -> Vec<Run<'a>> {
        runs.iter().copied().skip(self.number - 1).step_by(self.count).collect()
    }

    /// Takes the job's runs to their ends. If the study is then complete, writes the tables and calls `then`.
    pub fn run<T>(
        self,
        study: &Study,
        kinds: &Kinds,
        options: &Options,
        then: impl FnOnce(Results) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let (session, all) = (Session::new(study, kinds, options, RunMode::Job)?, study.runs());
        let (results, own) = (session.results, self.own(&all));
        let (_lock, done) = claim::share(results, &own, kinds, options.across_revisions)?;
        session.begin(&own, done);
        session.each(&own, |run| match claim::run(results, run)? {
            Some(_lock) => Runner::run(&session, run),
            None => Ok(()),
        })?;

        // A run that ended before its panel did is left to the jobs that end later.
        let has_panel = study.conditions.iter().any(|it| it.is_contest());
        let analyser = Analyser::new(&session)?;
        session.each(if has_panel { &all } else { &own }, |run| {
            let is_due = analyser.missing(run)?.is_some_and(|it| !it.is_empty());
            if is_due
                && let Some(_lock) = claim::run(results, run)?
                && analyser.analyse(run)?
            {
                (session.report)(Progress::Analysed { done: 1, total: 1 });
            }
            Ok(())
        })?;
        let is_last = are_complete(&Analyser::new(&session)?, &all)?;
        is_last.then(|| results.publish(then)).transpose()
    }
}

/// Whether all these runs have ended and been analysed. The last is the likeliest to be unfinished, so it comes first.
fn are_complete(analyser: &Analyser, runs: &[Run]) -> Result<bool, Error> {
    for &run in runs.iter().rev() {
        if analyser.missing(run)?.is_none_or(|it| !it.is_empty()) {
            return Ok(false);
        }
    }
    Ok(true)
}
