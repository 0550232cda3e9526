//! When steps are taken, and what happens when the other end is silent.

use std::time::{Duration, Instant};

use crate::node::Node;

/// The usual timeout of a ROS base's `cmd_vel`.
const FRESHNESS: Duration = Duration::from_millis(500);
/// How long a wait lasts before the user is told what it is for.
const PATIENCE: Duration = Duration::from_secs(2);

/// What sets the time of the next step.
#[derive(Clone, Copy, Debug)]
pub enum Pace {
    /// The wall clock, at this many simulated seconds per real second.
    Rate(f64),
    /// The other end: there is one command for each state.
    Lockstep,
}

/// Ticks at a fixed period of the wall clock.
pub(crate) struct Timer {
    period: Duration,
    pub next: Instant,
}

impl Timer {
    pub(crate) fn new(seconds: f64) -> Self {
        let period = Duration::from_secs_f64(seconds);
        Self { period, next: Instant::now() + period }
    }

    /// Whether a tick is due. Missed ticks are skipped.
    pub(crate) fn tick(&mut self) -> bool {
        let now = Instant::now();
        let is_due = now >= self.next;
        if is_due {
            self.next = if now < self.next + self.period { self.next } else { now } + self.period;
        }
        is_due
    }

    /// Whether a message that came at `arrival` may still be acted on.
    pub(crate) fn is_fresh(&self, arrival: Instant) -> bool {
        arrival.elapsed() < FRESHNESS.max(3 * self.period)
    }
}

/// Tells the user what is being waited for, if the wait is long.
pub(crate) struct WaitNotice {
    since: Instant,
    said: Vec<String>,
}

impl WaitNotice {
    pub(crate) fn new() -> Self {
        Self { since: Instant::now(), said: Vec::new() }
    }

    pub(crate) fn update(&mut self, node: &Node, awaited: Vec<String>) {
        if self.since.elapsed() >= PATIENCE && awaited != self.said {
            node.say(&format!("Waiting for {}.", awaited.join(", ")));
            *self = Self { since: Instant::now(), said: awaited };
        }
    }
}
