//! Tests whether a champion earns its score, or exploits the simulator.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use base::{Failure, Outcome};
use config::{Champion, Error};
use environment::{
    Cuts, Environment, Limit, PreparedRobot, Probe, Telemetry, Trial, TrialResult, Variant, rollout,
};
use evolve::{Executor, Floor, curriculum, mean};
use serde::{Deserialize, Serialize};

use super::lesion::Lesion;
use super::verdict::{self, Flag};

/// The trials of each test. Contact is chaotic, so only scores over many starts can be compared.
const TRIALS: usize = 12;
/// The trials of each test when [`TRIALS`] cannot tell whether a change of the world costs too much.
const MORE_TRIALS: usize = 48;
/// The trials of each test that cuts a single sensor or motor.
const FEWER_TRIALS: usize = 6;

/// What an audit found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Audit {
    /// The score in the champion's file.
    pub recorded: f64,
    /// The number of trials behind each figure of `tests`.
    pub trials: usize,
    /// The champion as it is, then in each changed world, then with its whole brain lesioned.
    pub tests: Vec<Test>,
    /// The champion alone with each sensor and each motor cut in turn, on fewer trials.
    pub cuts: Vec<Test>,
    /// How hard the champion leans on the physics, if its world reports that.
    #[serde(flatten)]
    pub mechanics: Option<Mechanics>,
    /// What makes the champion's score untrustworthy.
    pub flags: Vec<Flag>,
    /// Sentences on what is worth knowing, but is no fault.
    pub remarks: Vec<String>,
}

/// How hard a champion leans on the physics.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Mechanics {
    /// The deepest overlap of any two things that collide, in any trial, in metres. Joined parts do not collide.
    pub penetration: f32,
    /// The greatest share of a part's volume that is ever inside a part that it is joined to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joined_overlap: Option<f32>,
    /// The greatest speed of any part, in m/s.
    pub top_speed: f32,
    /// The mean work of the motors in a trial alone, in joules.
    pub energy: f64,
    /// How far the champion goes alone with its motors off, in metres.
    pub drift: f32,
}

/// A champion's scores under one change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Test {
    /// The change, in a few words.
    pub name: String,
    /// The scores with no opponent.
    pub alone: Figure,
    /// The scores against the first opponent in the champion's file, if the file has one.
    pub opposed: Option<Figure>,
    /// What the test probes, if it changes the world. This is not stored, so it is known only while the audit is judged.
    #[serde(skip)]
    pub(super) probe: Option<Probe>,
}

/// A champion's score under a change, compared with its unchanged score on the same starts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Figure {
    /// The mean score under the change.
    pub score: f64,
    /// The mean amount by which the change lowers the score.
    pub loss: f64,
    /// The standard error of the loss.
    pub error: f64,
}

pub(super) const AS_IT_IS: &str = "as it is";
pub(super) const MOTORS_OFF: &str = "motors off";
pub(super) const SCRAMBLED: &str = "brain scrambled";
pub(super) const CONSTANT: &str = "motors held at their means";
pub(super) const ALL_SENSORS_CUT: &str = "all sensors cut";

/// Audits a champion on all cores. There is nothing to audit if it cannot start, or is an ecology's whole community.
pub fn audit(champion: &Champion) -> Result<Option<Audit>, Error> {
    audit_on(&Executor::new(None, &AtomicBool::new(false))?, champion)
}

pub(super) fn audit_on(executor: &Executor, champion: &Champion) -> Result<Option<Audit>, Error> {
    match audit_with(TRIALS, champion, executor)? {
        Some(audit) if verdict::is_in_doubt(&audit) => audit_with(MORE_TRIALS, champion, executor),
        audit => Ok(audit),
    }
}

fn audit_with(trials: usize, champion: &Champion, executor: &Executor) -> Result<Option<Audit>, Error> {
    let (world, seed) = (&champion.world, champion.fresh_seed());
    let (Ok(own), false) = (&champion.participant(None).robot, world.info.is_ecology) else {
        return Ok(None);
    };
    let opponent = champion.first_opponent().and_then(|it| it.robot.ok());
    let trials = Vec::from_iter((0..).zip(curriculum::fresh_trials(world, seed.name("audit"), trials)));
    let play = |world: &Environment, lesion: &Lesion, opponent: Option<&PreparedRobot>, trials| {
        executor.map(trials, |&(number, trial)| {
            let own = lesion.inflict(own, world.info.audit.needs_nudge, seed.number(number));
            observe(world, &Vec::from_iter(std::iter::once(&own).chain(opponent)), trial, executor)
        })
    };
    let both = |world: &Environment, lesion: &Lesion| {
        let opposed = opponent.as_ref().map(|it| play(world, lesion, Some(it), &trials)).transpose()?;
        Ok::<_, Error>((play(world, lesion, None, &trials)?, opposed))
    };

    let (alone, opposed) = both(world, &Lesion::None)?;
    let motors_off = both(world, &Lesion::MotorsOff)?;
    // So a change that makes trials fail costs at least all that its motors gain.
    let known = [Some(&alone), opposed.as_ref(), Some(&motors_off.0), motors_off.1.as_ref()];
    let floor = champion.floor().lowered(known.into_iter().flatten().flatten().map(|(result, _)| result));
    let test = |name: &str, (changed, changed_opposed): &(Observations, Option<Observations>)| Test {
        name: name.to_owned(),
        alone: Figure::of(changed, &alone, floor),
        opposed: changed_opposed
            .as_ref()
            .zip(opposed.as_ref())
            .map(|(it, usual)| Figure::of(it, usual, floor)),
        probe: None,
    };
    let mut tests = vec![test(AS_IT_IS, &(alone.clone(), opposed.clone()))];
    for Variant { name, probe, world } in world.variants() {
        tests.push(Test { probe: Some(probe), ..test(name, &both(&world, &Lesion::None)?) });
    }
    tests.push(test(MOTORS_OFF, &motors_off));
    let usual: Vec<&Telemetry> =
        alone.iter().chain(opposed.iter().flatten()).map(|(_, telemetry)| telemetry).collect();
    let lesions = [
        (SCRAMBLED, Lesion::Scrambled),
        (CONSTANT, Lesion::Constant(mean_effectors(&usual))),
        (ALL_SENSORS_CUT, cut_readings(0..own.body.ports().sensors)),
    ];
    for (name, lesion) in lesions.into_iter().filter(|(_, lesion)| lesion.suits(own)) {
        tests.push(test(name, &both(world, &lesion)?));
    }

    let sensors =
        Cuts::sensors(&*own.body).into_iter().map(|(name, readings)| (cut_readings(readings), name));
    let motors = (0..).map(|motor| Lesion::Cut(Cuts { effectors: vec![motor], ..Cuts::default() }));
    let mut cuts = Vec::new();
    for (lesion, name) in sensors.chain(motors.zip(own.body.effector_names())) {
        cuts.push(test(&name, &(play(world, &lesion, None, &trials[..FEWER_TRIALS])?, None)));
    }

    let mut audit = Audit {
        recorded: champion.score(),
        trials: trials.len(),
        tests,
        cuts,
        mechanics: world.info.audit.has_mechanics.then(|| Mechanics {
            penetration: usual.iter().map(|it| it.penetration).fold(0.0, f32::max),
            joined_overlap: usual.iter().map(|it| it.joined_overlap).reduce(f32::max),
            top_speed: usual.iter().map(|it| it.top_speed).fold(0.0, f32::max),
            energy: mean(alone.iter().map(|(_, telemetry)| telemetry.energy)).unwrap_or(0.0),
            drift: motors_off.0.iter().map(|(_, telemetry)| telemetry.travel).fold(0.0, f32::max),
        }),
        flags: Vec::new(),
        remarks: Vec::new(),
    };
    let nudged = alone.iter().chain(opposed.iter().flatten()).map(|(result, _)| result);
    let breaches = breaches(champion, own, nudged.clone(), executor)?;
    match constant_failure(nudged) {
        Some(failure) => audit.flags.push(verdict::of_failure(failure)),
        None => (audit.flags, audit.remarks) = verdict::judge(&audit, world.info.audit, breaches),
    }
    Ok(Some(audit))
}

/// Why a champion failed its last trial, if it failed them all.
fn constant_failure<'a>(mut results: impl Iterator<Item = &'a TrialResult>) -> Option<Failure> {
    results.try_fold(None, |_, result| match result.outcome {
        Outcome::Failed(failure) => Some(Some(failure)),
        _ => None,
    })?
}

/// A flag for each limit of its world that a champion breaks in some trials, or in trials with no nudge. An exploit may be so
/// delicate that a nudge undoes it.
fn breaches<'a>(
    champion: &Champion,
    own: &PreparedRobot,
    nudged: impl Iterator<Item = &'a TrialResult>,
    executor: &Executor,
) -> Result<Vec<Flag>, Error> {
    let (world, limits) = (&champion.world, champion.world.info.audit.limits);
    let count = if limits.is_empty() { 0 } else { FEWER_TRIALS };
    let trials = curriculum::fresh_trials(world, champion.fresh_seed().name("limits"), count);
    let plain = executor.map(&trials, |&trial| observe(world, &[own], trial, executor))?;
    let results = Vec::from_iter(nudged.cloned().chain(plain.into_iter().map(|(result, _)| result)));
    let breach = |limit: &Limit| {
        let at = world.info.measures.iter().position(|it| it.name == limit.measure)?;
        let worst = results.iter().filter_map(|it| it.measures.get(at).copied()).reduce(f64::max)?;
        let words = limit.words.replace("{}", &format!("{worst:.3}"));
        (worst > limit.most).then(|| Flag { kind: limit.flag.into(), words })
    };
    Ok(limits.iter().filter_map(breach).collect())
}

fn cut_readings(readings: Range<usize>) -> Lesion {
    Lesion::Cut(Cuts { readings: readings.collect(), ..Cuts::default() })
}

/// For each trial: how it ended for the champion, and how the champion moved.
type Observations = Vec<(TrialResult, Telemetry)>;

/// Plays one trial, and returns the first robot's result and telemetry.
fn observe(
    world: &Environment,
    robots: &[&PreparedRobot],
    trial: Trial,
    executor: &Executor,
) -> Result<(TrialResult, Telemetry), Error> {
    let mut telemetry = Telemetry::default();
    telemetry.effector_sums.resize(robots[0].body.ports().effectors, 0.0);
    let is_stopped = || executor.control.check().is_err();
    let mut results = rollout(&mut *world.episode(robots, trial), robots, &mut telemetry, is_stopped)?;
    Ok((results.swap_remove(0), telemetry))
}

fn mean_effectors(trials: &[&Telemetry]) -> Vec<f32> {
    let decisions = trials.iter().map(|it| it.decisions as f64).sum::<f64>().max(1.0);
    let sum = |effector: usize| trials.iter().map(|it| it.effector_sums[effector]).sum::<f64>();
    (0..trials[0].effector_sums.len()).map(|effector| (sum(effector) / decisions) as f32).collect()
}

impl Figure {
    fn of(changed: &Observations, usual: &Observations, floor: Floor) -> Self {
        let floor = floor.lowered(changed.iter().map(|(result, _)| result));
        let pairs = changed.iter().zip(usual).map(|(changed, usual)| (&changed.0, &usual.0));
        let loss_in = |(changed, usual)| Some(floor.score(usual)? - floor.score(changed)?);
        let losses: Vec<f64> = pairs.filter_map(loss_in).collect();
        let (count, loss) = (losses.len() as f64, mean(losses.iter().copied()).unwrap_or(0.0));
        let squares: f64 = losses.iter().map(|it| (it - loss) * (it - loss)).sum();
        let score = mean(changed.iter().filter_map(|it| floor.score(&it.0))).unwrap_or(0.0);
        Self { score, loss, error: (squares / (count * (count - 1.0)).max(1.0)).sqrt() }
    }
}
