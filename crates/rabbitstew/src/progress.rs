//! Shows a run's progress: a bar on a terminal, and plain lines anywhere else.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use study::{Progress, Study};

use crate::say;

/// Generations grow dearer as bodies do, so speed is judged by only the last so many.
const RECENT: usize = 10;
/// The least time between plain lines.
const QUIET: Duration = Duration::from_secs(1);

pub(crate) struct Meter {
    bar: ProgressBar,
    generations: u32,
    replicates: u32,
    /// When each recent report came, and the trials played by then.
    history: VecDeque<(Instant, u64)>,
    last_line: Option<Instant>,
}

impl Meter {
    pub(crate) fn new(study: &Study) -> Self {
        let (generations, replicates) = (study.generations(), study.replicates());
        let style = ProgressStyle::with_template("{wide_bar:.cyan/dim} {prefix}\n{wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new(u64::from(generations) * u64::from(replicates))
            .with_style(style.progress_chars("━╸─"));
        Self { bar, generations, replicates, history: VecDeque::new(), last_line: None }
    }

    pub(crate) fn show(&mut self, progress: &Progress) {
        let (now, total) = (Instant::now(), self.bar.length().unwrap_or_default());
        if self.history.len() > RECENT {
            self.history.pop_front();
        }
        self.history.push_back((now, progress.trials));
        if progress.generation == 0 {
            match progress.done {
                0 => {}
                done if done == total => return say("this study is already finished"),
                done => say(format_args!("resuming, with {done} of {total} generations done")),
            }
            self.bar.set_position(progress.done);
            return self.bar.set_prefix("starting");
        }

        let (then, trials_then) = self.history[0];
        let seconds = now.duration_since(then).as_secs_f64();
        let left = seconds / (self.history.len() - 1) as f64 * (total - progress.done) as f64;
        let speed = format!(
            "{:.0} bouts/s, {} left",
            (progress.trials - trials_then) as f64 / seconds,
            roughly(left)
        );
        let mut place = format!("generation {}/{}", progress.generation, self.generations);
        if self.replicates > 1 {
            place = format!("replicate {}/{}, {place}", progress.replicate, self.replicates);
        }
        let best: Vec<String> =
            progress.best.iter().map(|(name, score)| format!("{name} {score:.3}")).collect();
        let best = format!("best: {}", best.join(", "));

        if !self.bar.is_hidden() {
            self.bar.set_position(progress.done);
            self.bar.set_prefix(format!("{place}, {speed}"));
            self.bar.set_message(best);
        } else if progress.done == total
            || self.last_line.is_none_or(|last| now.duration_since(last) >= QUIET)
        {
            say(format_args!("{place}  {best}  {speed}"));
            self.last_line = Some(now);
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn roughly(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}
