//! Shows a run's progress: a bar on a terminal, and plain lines anywhere else.

use std::time::{Duration, Instant};

use config::Run;
use indicatif::{ProgressBar, ProgressStyle};
use study::Progress;

use crate::pace::{RateEstimator, Sample};
use crate::say;

/// The least time between plain lines.
const QUIET: Duration = Duration::from_secs(1);

pub(crate) struct ProgressDisplay {
    bar: ProgressBar,
    began: Instant,
    pace: RateEstimator,
    last_line: Option<Instant>,
}

impl ProgressDisplay {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar:.cyan/dim} {prefix}\n{wide_msg}")
            .expect("the template is valid");
        Self {
            bar: ProgressBar::no_length().with_style(style.progress_chars("━╸─")),
            began: Instant::now(),
            pace: RateEstimator::default(),
            last_line: None,
        }
    }

    pub(crate) fn show(&mut self, progress: Progress) {
        match progress {
            Progress::Begun { done, total } => {
                match done {
                    0 => {}
                    _ if done == total => say("this study is already finished"),
                    _ => say(format_args!("resuming, with {done} of {total} generations done")),
                }
                self.pace = RateEstimator::starting(self.sample(done, 0));
                self.bar.set_length(total);
                self.bar.set_position(done);
            }
            Progress::Stored { run, generation, best, done, trials } => {
                let best: Vec<String> =
                    best.iter().map(|(name, score)| format!("{name} {score:.3}")).collect();
                let speed = self.speed(self.sample(done, trials), run.condition.generations().into());
                self.put(done, &format!("{}  best: {}", place(run, generation), best.join(", ")), &speed);
            }
            Progress::Paused => {
                let notice = "paused from the live page; go on there, or press Ctrl-C and run it again";
                self.bar.suspend(|| say(notice));
                self.pace = RateEstimator::default();
            }
            Progress::Analysed { done, total } => {
                self.bar.set_length(total as u64);
                self.put(done as u64, "scoring and auditing the champions", &format!("{done}/{total} runs"));
            }
        }
    }

    fn sample(&self, generations: u64, trials: u64) -> Sample {
        Sample { seconds: self.began.elapsed().as_secs_f64(), generations, trials }
    }

    fn speed(&mut self, now: Sample, length: u64) -> String {
        let to_do = self.bar.length().unwrap_or_default().saturating_sub(now.generations);
        match self.pace.forecast(now, to_do, length) {
            Some(it) => format!("{:.0} trials/s, {} left", it.trials_a_second, roughly(it.seconds_left)),
            None => "going on".into(),
        }
    }

    fn put(&mut self, done: u64, news: &str, pace: &str) {
        if !self.bar.is_hidden() {
            self.bar.set_position(done);
            self.bar.set_prefix(pace.to_owned());
            self.bar.set_message(news.to_owned());
        } else if Some(done) == self.bar.length() || self.last_line.is_none_or(|last| last.elapsed() >= QUIET)
        {
            say(format_args!("{news}  {pace}"));
            self.last_line = Some(Instant::now());
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn place(Run { condition, replicate }: Run, generation: u32) -> String {
    let steps = [
        (!condition.levels.is_empty()).then(|| condition.name.clone()),
        (condition.replicates() > 1).then(|| format!("replicate {replicate}/{}", condition.replicates())),
        Some(format!("generation {generation}/{}", condition.generations())),
    ];
    steps.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(crate) fn roughly(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds @ ..172_800 => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
        seconds => format!("{} days", seconds / 86_400),
    }
}
