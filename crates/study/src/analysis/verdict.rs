//! Turns an audit's figures into plain words.
//!
//! The yardstick is a champion's gain: how much more it scores than with its motors off. That is judged alone as well
//! as against its opponent, because an opponent of its own kind may live off the same flaw, and fail with it.

use serde::{Deserialize, Serialize};

use super::audit::{
    AS_IT_IS, Audit, CONSTANT, FINER_STEPS, Figure, MOTORS_OFF, SCRAMBLED, SENSELESS, UNSTOPPED,
};

/// A gain counts if it is this share of the score, and so many standard errors.
const LEAST_GAIN: (f64, f64) = (0.02, 2.0);
/// A loss at a finer step counts if it is this share of the gain, and so many standard errors.
const GRAVE_LOSS: (f64, f64) = (0.5, 3.0);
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

    fn grave_loss(&self, name: &str) -> Option<String> {
        let (gain, usual, changed) = (self.gain()?, self.figure(AS_IT_IS)?, self.figure(name)?);
        let place = if self.is_opposed { "against its opponent" } else { "alone" };
        (changed.loss > GRAVE_LOSS.0 * gain && changed.loss > GRAVE_LOSS.1 * changed.error).then(|| {
            format!("at {name}, its score {place} falls from {:.2} to {:.2}", usual.score, changed.score)
        })
    }
}

/// The flags, and the remarks.
pub(super) fn judge(audit: &Audit) -> (Vec<Flag>, Vec<String>) {
    let (mut flags, mut remarks) = (Vec::new(), Vec::new());
    let mut flag = |kind: &str, words: String| flags.push(Flag { kind: kind.into(), words });
    let settings = [false, true].map(|is_opposed| Setting { audit, is_opposed });
    let gainful: Vec<(&Setting, f64)> = settings.iter().filter_map(|it| Some((it, it.gain()?))).collect();
    let is_harmless = |name| {
        gainful.iter().all(|(it, gain)| it.figure(name).is_some_and(|it| it.loss < SLIGHT_LOSS * gain))
    };

    if let Some(fall) =
        FINER_STEPS.iter().find_map(|(_, name)| settings.iter().find_map(|it| it.grave_loss(name)))
    {
        flag("time-step", format!("It lives off the simulator's time step: {fall}."));
    }
    if let Some(fall) = settings.iter().find_map(|it| it.grave_loss(UNSTOPPED)) {
        flag("stopping", format!("It lives off being stopped early: {fall}."));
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
        flag(
            "drift",
            format!("It travels {:.2} m with its motors off, by falling or rolling.", mechanics.drift),
        );
    }
    if gainful.is_empty() {
        flag(
            "idle-brain",
            "Its brain does nothing for it: it does not clearly score more than with its motors off.".into(),
        );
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
