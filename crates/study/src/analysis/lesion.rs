//! Lesions: ways to damage a brain, to see what it was good for.

use base::{Abort, Seed, Stream};
use brain::Brain;
use environment::{Cuts, PreparedRobot};

/// A start that differs only in heading is the same start, seen from another side. So for this many seconds at first,
/// each command of a robot with joints gets noise, with a standard deviation of [`NUDGE_DEVIATION`].
const NUDGE_SECONDS: f32 = 0.25;
const NUDGE_DEVIATION: f32 = 0.02;

/// One way to damage a brain.
#[derive(Clone, Debug)]
pub(super) enum Lesion {
    None,
    /// Every effector stays at zero, as if there were no brain.
    MotorsOff,
    /// The brain's evolved parameters are scrambled, differently in each trial.
    Scrambled,
    /// The effectors stay at these values.
    Constant(Vec<f32>),
    /// Some readings or effectors stay at zero.
    Cut(Cuts),
}

impl Lesion {
    /// Whether a robot's brain can take this lesion.
    pub(super) fn suits(&self, robot: &PreparedRobot) -> bool {
        let scrambles = |brain: &dyn Brain| brain.duplicate().scramble(&mut Seed::new(0).stream());
        !matches!(self, Self::Scrambled) || robot.brain.as_deref().is_some_and(scrambles)
    }

    /// A copy of a robot with this lesion. If it `may_be_nudged`, its first commands get noise, unless its motors are off.
    pub(super) fn inflict(&self, robot: &PreparedRobot, may_be_nudged: bool, seed: Seed) -> PreparedRobot {
        let damage = |mut brain: Box<dyn Brain>| -> Box<dyn Brain> {
            if matches!(self, Self::Scrambled) {
                brain.scramble(&mut seed.stream());
            }
            let is_nudged = may_be_nudged && !matches!(self, Self::MotorsOff);
            let nudging = if is_nudged { NUDGE_SECONDS } else { 0.0 };
            Box::new(Damaged { brain, lesion: self.clone(), nudging, noise: seed.name("nudge").stream() })
        };
        robot.with_brain(robot.brain.as_ref().map(|brain| damage(brain.duplicate())))
    }
}

struct Damaged {
    brain: Box<dyn Brain>,
    lesion: Lesion,
    /// The seconds for which the brain's commands are still to be nudged.
    nudging: f32,
    noise: Stream,
}

impl Brain for Damaged {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        match &self.lesion {
            Lesion::None | Lesion::Scrambled => self.brain.think(period, sensors, effectors),
            Lesion::MotorsOff => effectors.fill(0.0),
            Lesion::Constant(values) => effectors.copy_from_slice(values),
            Lesion::Cut(cuts) => cuts.think(&mut *self.brain, period, sensors, effectors),
        }
        if self.nudging > 0.0 {
            self.nudging -= period;
            for effector in effectors {
                *effector = effector.clamp(-1.0, 1.0) + NUDGE_DEVIATION * self.noise.normal();
            }
        }
    }

    fn begin(&mut self, noise: Stream) {
        self.brain.begin(noise);
    }

    fn is_program(&self) -> bool {
        self.brain.is_program()
    }

    fn error(&self) -> Option<Abort> {
        self.brain.error()
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        let (brain, lesion, noise) = (self.brain.duplicate(), self.lesion.clone(), self.noise.clone());
        Box::new(Self { brain, lesion, noise, ..*self })
    }
}
