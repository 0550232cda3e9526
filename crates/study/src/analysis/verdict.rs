//! Turns an audit's figures into plain words.
//!
//! The yardstick is a champion's gain: how much more it scores than with its motors off. That is judged alone as well
//! as against its opponent, because an opponent of its own kind may live off the same flaw, and fail with it.

use environment::{AuditHints, Probe};
use serde::{Deserialize, Serialize};

use super::audit::{AS_IT_IS, Audit, CONSTANT, Figure, MOTORS_OFF, SCRAMBLED, SENSELESS};

/// A gain counts if it is this share of the score, and so many standard errors.
const LEAST_GAIN: (f64, f64) = (0.02, 2.0);
/// A loss at another step, or at full length, counts if it reaches this share of the gain and is more than nothing, each
/// to within so many standard errors.
const GRAVE_LOSS: (f64, f64) = (0.2, 2.0);
/// Damage that costs less than this share of the gain has taken nothing that mattered.
const SLIGHT_LOSS: f64 = 0.1;
/// In metres, m/s and metres. Ordinary creatures stay well within each.
const DEEPEST: f32 = 0.02;
const FASTEST: f32 = 20.0;
const FURTHEST_DRIFT: f32 = 0.1;

/// Something that makes a champion's score untrustworthy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flag {
    /// One word, for tables.
    pub kind: String,
    /// A sentence, for people.
    pub words: String,
}

/// An audit's figures alone, or against the opponent.
struct Setting<'a> {
    audit: &'a Audit,
    is_opposed: bool,
}

impl Setting<'_> {
    fn figure(&self, name: &str) -> Option<Figure> {
        let test = self.audit.tests.iter().find(|test| test.name == name)?;
        if self.is_opposed { test.opposed } else { Some(test.alone) }
    }

    fn gain(&self) -> Option<f64> {
        let Figure { score, loss, error } = self.figure(MOTORS_OFF)?;
        (loss > LEAST_GAIN.0 * score.abs() && loss > LEAST_GAIN.1 * error).then_some(loss)
    }

    fn loss<'n>(&self, name: &'n str) -> Option<Loss<'n>> {
        let (gain, usual, changed) = (self.gain()?, self.figure(AS_IT_IS)?, self.figure(name)?);
        let (share, error) = (changed.loss / gain, changed.error / gain);
        Some(Loss { name, is_opposed: self.is_opposed, scores: [usual.score, changed.score], share, error })
    }
}

/// What one change costs a champion.
#[derive(Clone, Copy)]
struct Loss<'a> {
    name: &'a str,
    is_opposed: bool,
    /// Without the change, and with it.
    scores: [f64; 2],
    /// Of its gain.
    share: f64,
    /// The standard error of that share.
    error: f64,
}

impl Loss<'_> {
    fn is_grave(&self) -> bool {
        self.may_be_grave() && self.share > self.margin()
    }

    fn may_be_grave(&self) -> bool {
        self.share + self.margin() >= GRAVE_LOSS.0
    }

    fn margin(&self) -> f64 {
        GRAVE_LOSS.1 * self.error
    }

    fn words(&self) -> String {
        let Self { name, scores: [usual, changed], .. } = *self;
        let place = if self.is_opposed { "against its opponent" } else { "alone" };
        let (percent, error) = (self.share.abs() * 100.0, self.error * 100.0);
        let (change, decimals) =
            (if self.share < 0.0 { "a rise" } else { "a loss" }, if usual.abs() < 0.5 { 4 } else { 2 });
        format!(
            "at {name}, its score {place} goes from {usual:.decimals$} to {changed:.decimals$}, \
             {change} of {percent:.0}% ± {error:.0}% of what its motors gain"
        )
    }

    /// How sure it is that a grave loss is as great as that.
    fn lives(&self) -> &'static str {
        if self.share >= GRAVE_LOSS.0 { "lives" } else { "may live" }
    }
}

fn settings(audit: &Audit) -> [Setting<'_>; 2] {
    [false, true].map(|is_opposed| Setting { audit, is_opposed })
}

/// What each changed world that probes one thing costs the champion, alone and against its opponent.
fn losses(audit: &Audit, probe: Probe) -> impl Iterator<Item = Loss<'_>> {
    let tests = audit.tests.iter().filter(move |test| test.probe == Some(probe));
    tests.flat_map(|test| settings(audit).map(|it| it.loss(&test.name))).flatten()
}

/// What each other step costs, the greatest loss first.
fn step_losses(audit: &Audit) -> Vec<Loss<'_>> {
    let mut losses = Vec::from_iter(losses(audit, Probe::TimeStep));
    losses.sort_by(|a, b| b.share.total_cmp(&a.share));
    losses
}

/// Whether more trials might change the verdict on the time step.
pub(super) fn is_in_doubt(audit: &Audit) -> bool {
    let losses = step_losses(audit);
    losses.iter().any(Loss::may_be_grave) && losses.iter().all(|it| it.share - it.margin() < GRAVE_LOSS.0)
}

/// The flags, and the remarks.
pub(super) fn judge(audit: &Audit, hints: AuditHints) -> (Vec<Flag>, Vec<String>) {
    let (mut flags, mut remarks) = (Vec::new(), Vec::new());
    let mut flag = |kind: &str, words: String| flags.push(Flag { kind: kind.into(), words });
    let settings = settings(audit);
    let gainful: Vec<(&Setting, f64)> = settings.iter().filter_map(|it| Some((it, it.gain()?))).collect();
    let is_harmless = |name| {
        gainful.iter().all(|(it, gain)| it.figure(name).is_some_and(|it| it.loss < SLIGHT_LOSS * gain))
    };

    let losses = step_losses(audit);
    match (losses.iter().find(|it| it.is_grave()), losses.first()) {
        (Some(loss), _) => {
            flag("time-step", format!("It {} off the simulator's time step: {}.", loss.lives(), loss.words()))
        }
        (None, Some(_)) if let Some(loss) = losses.iter().find(|it| it.may_be_grave()) => {
            remarks.push(format!(
                "Its trials vary too much to tell whether the time step matters: {}.",
                loss.words()
            ));
        }
        (None, Some(loss)) if loss.share >= 0.005 => {
            remarks.push(format!("Its score holds at other time steps. At worst, {}.", loss.words()));
        }
        (None, Some(_)) => remarks.push("It loses nothing at other time steps.".into()),
        (None, None) => {}
    }
    if let Some(rise) = losses.last().filter(|it| it.share + it.margin() <= -GRAVE_LOSS.0) {
        remarks.push(format!("Its own time step understates it: {}.", rise.words()));
    }
    if let Some(loss) = self::losses(audit, Probe::EarlyStop).find(Loss::is_grave) {
        flag("stopping", format!("It {} off being stopped early: {}.", loss.lives(), loss.words()));
    }
    let mechanics = audit.mechanics.unwrap_or_default();
    if mechanics.penetration > DEEPEST {
        flag(
            "penetration",
            format!("Parts sink {:.0} mm into each other or the ground.", mechanics.penetration * 1e3),
        );
    }
    if mechanics.top_speed > FASTEST {
        flag(
            "speed",
            format!("A part reaches {:.0} m/s, which no robot of its kind could.", mechanics.top_speed),
        );
    }
    if mechanics.drift > FURTHEST_DRIFT {
        let words = format!("It travels {:.2} m with its motors off", mechanics.drift);
        if hints.is_sloping {
            remarks.push(format!("{words}, down the slope."));
        } else {
            flag("drift", format!("{words}, by falling or rolling."));
        }
    }
    if gainful.is_empty() {
        flag(
            "idle-brain",
            "Its brain does nothing for it: it does not clearly score more than with its motors off.".into(),
        );
    } else if is_harmless(CONSTANT) && hints.is_one_pose {
        remarks.push("It holds one pose, which is all that one target asks for.".into());
    } else if is_harmless(CONSTANT) {
        flag(
            "idle-brain",
            "Its brain does nothing for it: it scores as well with each motor held at one value.".into(),
        );
    } else if is_harmless(SCRAMBLED) {
        flag(
            "idle-brain",
            "Its brain does nothing for it: it scores as well with its weights scrambled.".into(),
        );
    } else if is_harmless(SENSELESS) {
        remarks.push("It does not need its sensors: it scores as well without them.".into());
    }

    let as_scored =
        settings.iter().rev().find_map(|it| Some((it.figure(AS_IT_IS)?.score, it.figure(MOTORS_OFF)?.score)));
    if let Some((fresh, _)) =
        as_scored.filter(|&(fresh, limp)| audit.recorded - fresh > 0.5 * (audit.recorded - limp).abs())
    {
        remarks.push(format!(
            "It was lucky in its starts: it scored {:.2}, and on fresh ones {fresh:.2}.",
            audit.recorded
        ));
    }
    (flags, remarks)
}
