//! Turns an audit's figures into plain words.
//!
//! Losses are measured against a champion's gain: how much more it scores than with its motors off. The champion is judged
//! alone as well as against its opponent, because an opponent of its own kind may exploit the same flaw, and fail with it.

use base::Failure;
use environment::{AuditHints, Probe};
use serde::{Deserialize, Serialize};

use super::audit::{ALL_SENSORS_CUT, AS_IT_IS, Audit, CONSTANT, Figure, MOTORS_OFF, Mechanics, SCRAMBLED};

/// A gain counts if it exceeds this share of the score, and its margin of error.
const LEAST_GAIN: f64 = 0.02;
/// A gain under this is rounding: positions of about a metre have seven digits.
const ROUNDING: f64 = 1e-6;
/// A loss at another time step, or at full length, is grave if it may reach this share of the gain, and is surely above zero.
const GRAVE_LOSS: f64 = 0.2;
/// The margin of error of a gain or a loss, in standard errors.
const STANDARD_ERRORS: f64 = 2.0;
/// Damage that costs less than this share of the gain has taken nothing that mattered.
const SLIGHT_LOSS: f64 = 0.1;
/// The limits on penetration (m), speed (m/s) and drift (m). Ordinary creatures stay well within each.
const DEEPEST: f32 = 0.02;
const FASTEST: f32 = 20.0;
const FURTHEST_DRIFT: f32 = 0.1;

/// Something that makes a champion's score untrustworthy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flag {
    /// The kind of flag in one word, for tables.
    pub kind: String,
    /// A sentence that explains the flag.
    pub words: String,
}

/// One column of an audit's figures: those alone, or those against the opponent.
struct Column<'a> {
    audit: &'a Audit,
    is_opposed: bool,
}

impl Column<'_> {
    fn figure(&self, name: &str) -> Option<Figure> {
        let test = self.audit.tests.iter().find(|test| test.name == name)?;
        if self.is_opposed { test.opposed } else { Some(test.alone) }
    }

    fn gain(&self) -> Option<f64> {
        let Figure { score, loss, error } = self.figure(MOTORS_OFF)?;
        (loss > (LEAST_GAIN * score.abs()).max(ROUNDING) && loss > STANDARD_ERRORS * error).then_some(loss)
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
    /// The score without the change, and with it.
    scores: [f64; 2],
    /// The loss as a share of the champion's gain.
    share: f64,
    /// The standard error of the share.
    error: f64,
}

impl Loss<'_> {
    fn is_grave(&self) -> bool {
        self.may_be_grave() && self.share > self.margin()
    }

    fn may_be_grave(&self) -> bool {
        self.share + self.margin() >= GRAVE_LOSS
    }

    fn margin(&self) -> f64 {
        STANDARD_ERRORS * self.error
    }

    fn words(&self) -> String {
        let Self { name, scores: [usual, changed], .. } = *self;
        let place = if self.is_opposed { "against its opponent" } else { "alone" };
        let (percent, error) = (self.share.abs() * 100.0, self.error * 100.0);
        let change = if self.share < 0.0 { "a rise" } else { "a loss" };
        let decimals = if usual.abs() < 0.5 { 4 } else { 2 };
        format!(
            "at {name}, its score {place} goes from {usual:.decimals$} to {changed:.decimals$}, \
             {change} of {percent:.0}% ± {error:.0}% of what its motors gain"
        )
    }

    /// The verb of a grave loss's flag, which is tentative unless the estimate itself reaches [`GRAVE_LOSS`].
    fn verb(&self) -> &'static str {
        if self.share >= GRAVE_LOSS { "lives" } else { "may live" }
    }
}

fn columns(audit: &Audit) -> [Column<'_>; 2] {
    [false, true].map(|is_opposed| Column { audit, is_opposed })
}

/// What each changed world that probes one thing costs the champion, alone and against its opponent.
fn losses(audit: &Audit, probe: Probe) -> impl Iterator<Item = Loss<'_>> {
    let tests = audit.tests.iter().filter(move |test| test.probe == Some(probe));
    tests.flat_map(|test| columns(audit).map(|it| it.loss(&test.name))).flatten()
}

/// What each other time step costs the champion, the greatest loss first.
fn step_losses(audit: &Audit) -> Vec<Loss<'_>> {
    let mut losses = Vec::from_iter(losses(audit, Probe::TimeStep));
    losses.sort_by(|a, b| b.share.total_cmp(&a.share));
    losses
}

/// Whether more trials might change the verdict on anything that is probed.
pub(super) fn is_in_doubt(audit: &Audit) -> bool {
    audit.tests.iter().filter_map(|test| test.probe).any(|probe| {
        losses(audit, probe).any(|it| it.may_be_grave())
            && losses(audit, probe).all(|it| it.share - it.margin() < GRAVE_LOSS)
    })
}

/// The only flag of a champion that fails every trial, and so has no figures worth judging.
pub(super) fn of_failure(failure: Failure) -> Flag {
    Flag { kind: "failed".into(), words: format!("It fails every trial: {failure}.") }
}

/// The flags and the remarks that an audit's figures call for, with the `breaches` of its world's limits.
pub(super) fn judge(audit: &Audit, hints: AuditHints, breaches: Vec<Flag>) -> (Vec<Flag>, Vec<String>) {
    let (mut flags, mut remarks) = (Vec::<Flag>::new(), Vec::new());
    let mut flag = |kind: &str, words: String| match flags.iter_mut().find(|it| it.kind == kind) {
        Some(earlier) => earlier.words = format!("{} {words}", earlier.words),
        None => flags.push(Flag { kind: kind.into(), words }),
    };
    let columns = columns(audit);
    let gainful: Vec<(&Column, f64)> = columns.iter().filter_map(|it| Some((it, it.gain()?))).collect();
    let is_harmless = |name| {
        gainful.iter().all(|(it, gain)| it.figure(name).is_some_and(|it| it.loss < SLIGHT_LOSS * gain))
    };

    let losses = step_losses(audit);
    if let Some(loss) = losses.iter().find(|it| it.is_grave()) {
        flag("time-step", format!("It {} off the simulator's time step: {}.", loss.verb(), loss.words()));
    } else if let Some(loss) = losses.iter().find(|it| it.may_be_grave()).map(Loss::words) {
        remarks.push(format!("Its trials vary too much to tell whether the time step matters: {loss}."));
    } else if let Some(loss) = losses.first().filter(|it| it.share >= 0.005) {
        remarks.push(format!("Its score holds at other time steps. At worst, {}.", loss.words()));
    } else if !losses.is_empty() {
        remarks.push("It loses nothing at other time steps.".into());
    }
    if let Some(rise) = losses.last().filter(|it| it.share + it.margin() <= -GRAVE_LOSS) {
        remarks.push(format!("Its own time step understates it: {}.", rise.words()));
    }
    for probe in audit.tests.iter().filter_map(|test| test.probe) {
        if let Probe::Rule { flag: kind, loophole } = probe
            && let Some(loss) = self::losses(audit, probe).find(Loss::is_grave)
        {
            flag(kind, format!("It {} off {loophole}: {}.", loss.verb(), loss.words()));
        }
    }
    breaches.into_iter().for_each(|it| flag(&it.kind, it.words));
    let Mechanics { penetration, top_speed, drift, .. } = audit.mechanics.unwrap_or_default();
    if penetration > DEEPEST {
        let millimetres = penetration * 1e3;
        flag("penetration", format!("Parts sink {millimetres:.0} mm into each other or the ground."));
    }
    if top_speed > FASTEST {
        flag("speed", format!("A part reaches {top_speed:.0} m/s, which no robot of its kind could."));
    }
    if drift > FURTHEST_DRIFT && hints.is_sloping {
        remarks.push(format!("It travels {drift:.2} m with its motors off, down the slope."));
    } else if drift > FURTHEST_DRIFT {
        flag("drift", format!("It travels {drift:.2} m with its motors off, by falling or rolling."));
    }
    let mut flag_idle = |why| flag("idle-brain", format!("Its brain does nothing for it: {why}."));
    if gainful.is_empty() {
        flag_idle("it does not clearly score more than with its motors off");
    } else if is_harmless(CONSTANT) && hints.is_one_pose {
        remarks.push("It holds one pose, which is all that one target asks for.".into());
    } else if is_harmless(CONSTANT) {
        flag_idle("it scores as well with each motor held at one value");
    } else if is_harmless(SCRAMBLED) {
        flag_idle("it scores as well with its weights scrambled");
    } else if is_harmless(ALL_SENSORS_CUT) {
        remarks.push("It does not need its sensors: it scores as well without them.".into());
    }

    let scores =
        |it: &Column| Some((audit.recorded, it.figure(AS_IT_IS)?.score, it.figure(MOTORS_OFF)?.score));
    if let Some((recorded, fresh, motors_off)) = columns.iter().rev().find_map(scores)
        && recorded - fresh > 0.5 * (recorded - motors_off).abs()
    {
        let scores = format!("it scored {recorded:.2}, and on fresh ones {fresh:.2}");
        remarks.push(format!("It was lucky in its starts: {scores}."));
    }
    (flags, remarks)
}
