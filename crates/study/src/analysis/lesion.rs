//! Ways to damage a brain, to see what it was good for.

use std::ops::Range;

use base::{Seed, Stream};
use brain::Brain;
use environment::PreparedRobot;

/// A start that differs only in heading is the same start, seen from another side. So for its first seconds, each
/// command of a robot with joints gets noise of this deviation.
const NUDGE: (f32, f32) = (0.25, 0.02);

/// One way.
#[derive(Clone, Debug)]
pub(super) enum Lesion {
    None,
    /// Every effector stays at zero, as if there were no brain.
    MotorsOff,
    /// What it has evolved is muddled. Each trial has a scrambling of its own.
    Scrambled,
    /// The effectors stay at these values.
    Constant(Vec<f32>),
    /// These readings are zero.
    Sensors(Range<usize>),
    /// This effector stays at zero.
    Motor(usize),
}

impl Lesion {
    /// Whether a robot's brain can be damaged so.
    pub(super) fn suits(&self, robot: &PreparedRobot) -> bool {
        let scrambles = |brain: &dyn Brain| brain.duplicate().scramble(&mut Seed::new(0).stream());
        !matches!(self, Self::Scrambled) || robot.brain.as_deref().is_some_and(scrambles)
    }

    /// A copy of a robot with this damage. If it `may_be_nudged`, it is, unless its motors are off.
    pub(super) fn inflict(&self, robot: &PreparedRobot, may_be_nudged: bool, seed: Seed) -> PreparedRobot {
        let damage = |mut brain: Box<dyn Brain>| -> Box<dyn Brain> {
            if matches!(self, Self::Scrambled) {
                brain.scramble(&mut seed.stream());
            }
            let is_nudged = may_be_nudged && !matches!(self, Self::MotorsOff);
            let nudging = if is_nudged { NUDGE.0 } else { 0.0 };
            Box::new(Damaged { brain, lesion: self.clone(), nudging, noise: seed.name("nudge").stream() })
        };
        robot.with_brain(robot.brain.as_ref().map(|brain| damage(brain.duplicate())))
    }
}

struct Damaged {
    brain: Box<dyn Brain>,
    lesion: Lesion,
    /// The seconds for which its commands are still to be nudged.
    nudging: f32,
    noise: Stream,
}

impl Brain for Damaged {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        match &self.lesion {
            Lesion::None | Lesion::Scrambled => self.brain.think(period, sensors, effectors),
            Lesion::MotorsOff => effectors.fill(0.0),
            Lesion::Constant(values) => effectors.copy_from_slice(values),
            Lesion::Sensors(cut) => {
                let reading = |(index, &value)| if cut.contains(&index) { 0.0 } else { value };
                self.brain.think(
                    period,
                    &sensors.iter().enumerate().map(reading).collect::<Vec<_>>(),
                    effectors,
                );
            }
            Lesion::Motor(cut) => {
                self.brain.think(period, sensors, effectors);
                effectors[*cut] = 0.0;
            }
        }
        if self.nudging > 0.0 {
            self.nudging -= period;
            effectors.iter_mut().for_each(|it| *it = it.clamp(-1.0, 1.0) + NUDGE.1 * self.noise.normal());
        }
    }

    fn begin(&mut self, luck: Stream) {
        self.brain.begin(luck);
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(Self {
            brain: self.brain.duplicate(),
            lesion: self.lesion.clone(),
            nudging: self.nudging,
            noise: self.noise.clone(),
        })
    }
}
