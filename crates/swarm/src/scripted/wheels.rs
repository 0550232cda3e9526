//! Turns a rover's wanted velocity into wheel commands, and keeps the rover from getting stuck.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;
use replay::swarm::{IoSpec, ReadingLayout};

use super::script::{Intent, Tick};
use super::wiring::{Fan, instrument, reading};

/// A rover steers clear of what is nearer than this, in metres.
const MARGIN: f64 = 2.5;
/// A push from an obstacle is turned to the left of straight back, so two rovers that meet both keep right.
const SWERVE: DVec2 = DVec2::new(-1.2, -1.0);
/// The least and the most seconds of a dodge.
const DODGE: [f32; 2] = [0.2, 0.6];
/// A rover that has only turned for this many seconds is stuck between two directions.
const STALL: f32 = 1.5;

/// Steering that uses the locator `obstacles` and the state sensor `bump`, if the rover has them.
pub(super) struct Wheels {
    obstacles: Option<Fan>,
    /// The nearness of what is at the margin.
    threshold: f64,
    bump: Option<usize>,
    turn_rate: f64,
}

/// After a bump or a stall, a rover turns one way for a moment, whatever it means to do.
#[derive(Clone, Copy, Default)]
pub(super) struct Dodge {
    seconds: f32,
    spin: f32,
    stalled: f32,
}

impl Wheels {
    pub(super) fn of(io_spec: &IoSpec) -> Self {
        let obstacles = instrument(io_spec, "obstacles", ReadingLayout::Nearness).ok().map(Fan::of);
        Self {
            threshold: obstacles.as_ref().map_or(0.0, |fan| (1.0 - MARGIN / fan.range).max(0.0)),
            obstacles,
            bump: reading(io_spec, "bump", ReadingLayout::State).ok(),
            turn_rate: io_spec.turn_rate,
        }
    }

    #[inline]
    pub(super) fn drive(&self, intent: Intent, dodge: &mut Dodge, tick: &mut Tick) {
        let speed = intent.velocity.length();
        if speed == 0.0 {
            return;
        }
        let is_bumped = self.bump.is_some_and(|it| tick.readings[it] > 0.0);
        if (is_bumped || dodge.stalled > STALL) && dodge.seconds <= 0.0 {
            let seconds = tick.stream.between(DODGE[0], DODGE[1]) + dodge.stalled / 2.0;
            *dodge = Dodge { seconds, spin: if tick.stream.chance(0.5) { 1.0 } else { -1.0 }, stalled: 0.0 };
        }
        if dodge.seconds > 0.0 {
            dodge.seconds -= tick.period as f32;
            return tick.commands[..2].copy_from_slice(&[speed.min(1.0) as f32, dodge.spin]);
        }
        let mut way = intent.velocity;
        if let Some(fan) = self.obstacles.as_ref().filter(|_| intent.avoids) {
            for (direction, nearness) in fan.rays(tick).filter(|ray| ray.1 > self.threshold) {
                let urgency = 1.0 - (1.0 - nearness) * fan.range / MARGIN;
                way += SWERVE.rotate(direction) * urgency * direction.x.max(0.0) * speed;
            }
        }
        // The rover slows as it has further to turn, and from 120° on it turns on the spot.
        let angle = angle_of(way);
        let throttle = (1.0 - angle.abs() * (1.5 / PI)).max(0.0);
        dodge.stalled = if throttle < 0.3 { dodge.stalled + tick.period as f32 } else { 0.0 };
        tick.commands[0] = (speed.min(1.0) * throttle) as f32;
        tick.commands[1] = (angle / (self.turn_rate * tick.period).max(1e-9)).clamp(-1.0, 1.0) as f32;
    }
}

/// A vector's angle to within 0.08 rad, at a tenth of the cost of an arctangent.
#[inline]
pub(super) fn angle_of(vector: DVec2) -> f64 {
    let quarter = vector.y.abs() / (vector.x.abs() + vector.y.abs()).max(f64::MIN_POSITIVE) * FRAC_PI_2;
    (if vector.x < 0.0 { PI - quarter } else { quarter }).copysign(vector.y)
}
