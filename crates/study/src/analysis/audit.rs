//! Tests whether a champion earns its score, or lives off the simulator.

use std::sync::atomic::AtomicBool;

use base::Seed;
use config::{Champion, Error};
use environment::{Environment, PreparedRobot, Probe, Telemetry, Trial, TrialResult, Variant, rollout};
use evolve::{Executor, Floor, curriculum, mean};
use serde::{Deserialize, Serialize};

use super::lesion::Lesion;
use super::verdict;
use super::verdict::Flag;

/// Contact is chaotic, so only scores over many starts can be compared.
const TRIALS: usize = 12;
/// If those cannot tell whether a change of step costs too much.
const MORE_TRIALS: usize = 48;
/// For each single sensor and motor.
const FEWER_TRIALS: usize = 6;

/// What an audit found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Audit {
    /// The score in its file.
    pub recorded: f64,
    /// Behind each figure of `tests`.
    pub trials: usize,
    /// As it is, then at other steps and without any `stop_if`, then with its whole brain damaged in several ways.
    pub tests: Vec<Test>,
    /// With each sensor and each motor cut in turn, on fewer trials and alone.
    pub cuts: Vec<Test>,
    /// Where the world's robots have mechanics.
    #[serde(flatten)]
    pub mechanics: Option<Mechanics>,
    /// What makes its score untrustworthy.
    pub flags: Vec<Flag>,
    /// What is worth knowing, and no fault.
    pub remarks: Vec<String>,
}

/// How hard a champion leans on the physics.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Mechanics {
    /// The deepest overlap of any two things that collide, in any of its trials, in metres. Joined parts do not collide.
    pub penetration: f32,
    /// The greatest share of a part's volume that is ever inside a part that it is joined to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joined_overlap: Option<f32>,
    /// Of any part, in m/s.
    pub top_speed: f32,
    /// The mean work of its motors in a trial alone, in joules.
    pub energy: f64,
    /// How far it goes alone with its motors off, in metres.
    pub drift: f32,
}

/// A champion's scores under one change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Test {
    /// The change, in a few words.
    pub name: String,
    /// With no opponent.
    pub alone: Figure,
    /// Against the first opponent in its file, if it has one.
    pub opposed: Option<Figure>,
    /// If the change is to the world: what a loss shows. It is known only while the audit is judged.
    #[serde(skip)]
    pub(super) probe: Option<Probe>,
}

/// Scores on the same starts as the champion had unchanged.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Figure {
    /// The mean.
    pub score: f64,
    /// How much less that is than it had.
    pub loss: f64,
    /// The standard error of the loss.
    pub error: f64,
}

pub(super) const AS_IT_IS: &str = "as it is";
pub(super) const MOTORS_OFF: &str = "motors off";
pub(super) const SCRAMBLED: &str = "brain scrambled";
pub(super) const CONSTANT: &str = "motors held at their means";
pub(super) const SENSELESS: &str = "all sensors cut";

/// Audits a champion on all cores. There is nothing to audit if it cannot enter its world, or is a whole community.
pub fn audit(champion: &Champion) -> Result<Option<Audit>, Error> {
    conduct(champion, &Executor::new(None, &AtomicBool::new(false))?)
}

pub(super) fn conduct(champion: &Champion, executor: &Executor) -> Result<Option<Audit>, Error> {
    match conduct_with(TRIALS, champion, executor)? {
        Some(audit) if verdict::is_in_doubt(&audit) => conduct_with(MORE_TRIALS, champion, executor),
        audit => Ok(audit),
    }
}

fn conduct_with(trials: usize, champion: &Champion, executor: &Executor) -> Result<Option<Audit>, Error> {
    let (world, seed) = (&champion.world, champion.fresh_seed());
    let (own, opponent) =
        (champion.participant(None).robot, champion.first_opponent().and_then(|it| it.robot.ok()));
    let (Ok(own), opponent, false) = (&own, opponent.as_ref(), world.info.is_ecology) else {
        return Ok(None);
    };
    let bench =
        Bench { own, executor, seed, trials: curriculum::fresh_trials(world, seed.name("audit"), trials) };
    let count = bench.trials.len();
    let both = |world: &Environment, lesion: &Lesion| {
        let opposed = opponent.map(|it| bench.run(world, lesion, Some(it), count)).transpose()?;
        Ok::<_, Error>((bench.run(world, lesion, None, count)?, opposed))
    };

    let (alone, opposed) = both(world, &Lesion::None)?;
    let limp = both(world, &Lesion::MotorsOff)?;
    // So a change that makes trials fail costs at least all that its motors gain.
    let known = [Some(&alone), opposed.as_ref(), Some(&limp.0), limp.1.as_ref()];
    let floor = champion.floor().lowered(known.into_iter().flatten().flatten().map(|(result, _)| result));
    let test = |name: &str, (changed, changed_opposed): &(Series, Option<Series>)| Test {
        name: name.to_owned(),
        alone: Figure::of(changed, &alone, floor),
        opposed: changed_opposed
            .as_ref()
            .zip(opposed.as_ref())
            .map(|(changed, usual)| Figure::of(changed, usual, floor)),
        probe: None,
    };
    let mut tests = vec![test(AS_IT_IS, &(alone.clone(), opposed.clone()))];
    for Variant { name, probe, world } in world.variants() {
        tests.push(Test { probe: Some(probe), ..test(name, &both(&world, &Lesion::None)?) });
    }
    tests.push(test(MOTORS_OFF, &limp));
    let usual: Vec<&Telemetry> =
        alone.iter().chain(opposed.iter().flatten()).map(|(_, telemetry)| telemetry).collect();
    let lesions = [
        (SCRAMBLED, Lesion::Scrambled),
        (CONSTANT, Lesion::Constant(mean_effectors(&usual))),
        (SENSELESS, Lesion::Sensors(0..usize::MAX)),
    ];
    for (name, lesion) in lesions.into_iter().filter(|(_, lesion)| lesion.suits(own)) {
        tests.push(test(name, &both(world, &lesion)?));
    }

    let mut end = 0;
    let sensors = own.body.sensors().into_iter().map(|(name, readings)| {
        end += readings;
        (Lesion::Sensors(end - readings..end), name)
    });
    let cut = |(lesion, name): (Lesion, String)| {
        Ok(test(&name, &(bench.run(world, &lesion, None, FEWER_TRIALS)?, None)))
    };
    let cuts = sensors
        .chain((0..).map(Lesion::Motor).zip(own.body.effector_names()))
        .map(cut)
        .collect::<Result<_, Error>>()?;

    let mut audit = Audit {
        recorded: champion.score(),
        trials: count,
        tests,
        cuts,
        mechanics: world.info.audit.has_mechanics.then(|| Mechanics {
            penetration: usual.iter().map(|it| it.penetration).fold(0.0, f32::max),
            joined_overlap: usual.iter().map(|it| it.joined_overlap).reduce(f32::max),
            top_speed: usual.iter().map(|it| it.top_speed).fold(0.0, f32::max),
            energy: mean(alone.iter().map(|(_, telemetry)| telemetry.energy)).unwrap_or(0.0),
            drift: limp.0.iter().map(|(_, telemetry)| telemetry.travel).fold(0.0, f32::max),
        }),
        flags: Vec::new(),
        remarks: Vec::new(),
    };
    (audit.flags, audit.remarks) = verdict::judge(&audit, world.info.audit);
    Ok(Some(audit))
}

/// For each trial: how it ended for the champion, and how the champion moved.
type Series = Vec<(TrialResult, Telemetry)>;

struct Bench<'a> {
    own: &'a PreparedRobot,
    executor: &'a Executor<'a>,
    seed: Seed,
    trials: Vec<Trial>,
}

impl Bench<'_> {
    fn run(
        &self,
        world: &Environment,
        lesion: &Lesion,
        opponent: Option<&PreparedRobot>,
        count: usize,
    ) -> Result<Series, Error> {
        let numbered: Vec<(u64, Trial)> = (0..).zip(self.trials.iter().copied()).take(count).collect();
        self.executor.map(&numbered, |&(number, trial)| {
            let own = lesion.inflict(self.own, world.info.audit.has_mechanics, self.seed.number(number));
            let (robots, mut telemetry) =
                (Vec::from_iter(std::iter::once(&own).chain(opponent)), Telemetry::default());
            telemetry.effector_sums.resize(own.body.ports().effectors, 0.0);
            let is_stopped = || self.executor.control.check().is_err();
            let mut results =
                rollout(&mut *world.episode(&robots, trial), &robots, &mut telemetry, is_stopped)?;
            Ok((results.swap_remove(0), telemetry))
        })
    }
}

fn mean_effectors(trials: &[&Telemetry]) -> Vec<f32> {
    let decisions = trials.iter().map(|it| it.decisions as f64).sum::<f64>().max(1.0);
    (0..trials[0].effector_sums.len())
        .map(|at| (trials.iter().map(|it| it.effector_sums[at]).sum::<f64>() / decisions) as f32)
        .collect()
}

impl Figure {
    fn of(changed: &Series, usual: &Series, floor: Floor) -> Self {
        let floor = floor.lowered(changed.iter().map(|(result, _)| result));
        let pairs = changed.iter().zip(usual);
        let losses: Vec<f64> = pairs
            .filter_map(|(changed, usual)| Some(floor.score(&usual.0)? - floor.score(&changed.0)?))
            .collect();
        let (count, loss) = (losses.len() as f64, mean(losses.iter().copied()).unwrap_or(0.0));
        let squares: f64 = losses.iter().map(|it| (it - loss) * (it - loss)).sum();
        let score = mean(changed.iter().filter_map(|it| floor.score(&it.0))).unwrap_or(0.0);
        Self { score, loss, error: (squares / (count * (count - 1.0)).max(1.0)).sqrt() }
    }
}
