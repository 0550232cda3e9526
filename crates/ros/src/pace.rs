//! When steps are taken, and how long silence is borne.

use std::time::{Duration, Instant};

use crate::node::Node;

/// The usual timeout of a ROS base's `cmd_vel`.
const FRESHNESS: Duration = Duration::from_millis(500);
/// After so long, the user is told what is being waited for.
const PATIENCE: Duration = Duration::from_secs(2);

/// What sets the time of the next step.
#[derive(Clone, Copy, Debug)]
pub enum Pace {
    /// The wall clock, with so many simulated seconds to one of its own.
    Rate(f64),
    /// The other end: there is one command for each state.
    Lockstep,
}

/// Beats by the wall clock.
pub(crate) struct Metronome {
    period: Duration,
    pub next: Instant,
}

impl Metronome {
    pub(crate) fn new(seconds: f64) -> Self {
        let period = Duration::from_secs_f64(seconds);
        Self { period, next: Instant::now() + period }
    }

    /// Whether a beat is due. Those that have been missed are not made up for.
    pub(crate) fn beats(&mut self) -> bool {
        let now = Instant::now();
        let is_due = now >= self.next;
        if is_due {
            self.next = if now < self.next + self.period { self.next } else { now } + self.period;
        }
        is_due
    }

    /// Whether what came at that time may still be acted on.
    pub(crate) fn is_fresh(&self, arrival: Instant) -> bool {
        arrival.elapsed() < FRESHNESS.max(3 * self.period)
    }
}

/// One wait, which is explained if it is long.
pub(crate) struct Vigil {
    since: Instant,
    said: Vec<String>,
}

impl Vigil {
    pub(crate) fn new() -> Self {
        Self { since: Instant::now(), said: Vec::new() }
    }

    pub(crate) fn keep(&mut self, node: &Node, awaited: Vec<String>) {
        if self.since.elapsed() >= PATIENCE && awaited != self.said {
            node.say(&format!("Waiting for {}.", awaited.join(", ")));
            *self = Self { since: Instant::now(), said: awaited };
        }
    }
}
