//! Guesses how long a study takes, by timing some of its trials.

use std::time::{Duration, Instant};

use base::Seed;
use config::{Condition, Study};
use environment::{Environment, Trial, rollout};
use evolve::{Participant, Population};
use search::OffspringFactory;

/// For timing, in all.
const ALLOWANCE: Duration = Duration::from_millis(600);
/// Of a larger sweep, only so many conditions are timed.
const MOST_TIMED: usize = 12;
/// The trials of an audit, counted at the usual step, alone and likewise opposed.
const AUDIT_TRIALS: f64 = 310.0;

/// Seconds on one core. It is judged by founders, and evolved robots are often larger and slower.
pub fn seconds(study: &Study) -> f64 {
    let timed: Vec<&Condition> =
        study.conditions.iter().step_by(study.conditions.len().div_ceil(MOST_TIMED)).collect();
    let of_condition = |condition: &&Condition| {
        let allowance = ALLOWANCE / (timed.len() * condition.populations.len()) as u32;
        let each_run: f64 =
            condition.populations.iter().map(|it| of_population(study, condition, it, allowance)).sum();
        each_run * f64::from(condition.replicates())
    };
    // The others are taken to cost as much for each step.
    let steps = |it: &Condition| {
        let trials: f64 = it.populations.iter().flat_map(|own| it.trials(own, own.generations)).sum();
        trials * f64::from(it.replicates()) * f64::from(it.world.info.clock.steps)
    };
    let share =
        timed.iter().copied().map(steps).sum::<f64>() / study.conditions.iter().map(steps).sum::<f64>();
    timed.iter().map(of_condition).sum::<f64>() / share
}

/// How long a trial of some copies of a robot takes. One that outlasts the `allowance` is judged by its first steps.
fn time_trial(
    world: &Environment,
    participant: &Participant,
    copies: usize,
    trial: Trial,
    allowance: Duration,
) -> Duration {
    let (Ok(robot), start) = (&participant.robot, Instant::now()) else { return Duration::ZERO };
    let robots = vec![robot; copies];
    let mut episode = world.episode(&robots, trial);
    let ready = start.elapsed();
    let is_whole = rollout(&mut *episode, &robots, &mut (), || start.elapsed() > ready + allowance).is_ok();
    let stepping = start.elapsed() - ready;
    ready + if is_whole { stepping } else { stepping * episode.clock().steps / episode.steps().max(1) }
}

fn of_population(study: &Study, condition: &Condition, population: &Population, allowance: Duration) -> f64 {
    let world = &condition.world;
    let mut factory =
        OffspringFactory::new(&*population.encoding, Seed::new(0)).with_founders(&population.founders);
    let (start, mut sums, mut count) = (Instant::now(), [0.0; 3], 0.0);
    while count == 0.0 || start.elapsed() < allowance {
        // Trials differ in their number of steps.
        let (trial, begun) = (world.trials(Seed::new(count as u64))[0], Instant::now());
        let participant = Participant::new(world, &population.encoding, &factory.founder());
        let entered = Instant::now();
        let alone = time_trial(world, &participant, 1, trial, allowance);
        let opposed = if condition.is_contest() {
            time_trial(world, &participant, 2, trial, allowance)
        } else {
            Duration::ZERO
        };
        for (sum, time) in sums.iter_mut().zip([entered - begun, alone, opposed]) {
            *sum += time.as_secs_f64();
        }
        count += 1.0;
    }
    let [entering, alone, opposed] = sums.map(|sum| sum / count);

    let (settings, trials) = (&condition.settings, world.trial_count() as f64);
    let (generations, [solos, bouts]) =
        (f64::from(population.generations), condition.trials(population, population.generations));
    let is_shared = population.pairing.champions().is_none()
        && population.pairing.against().is_none()
        && population.tries() == 1;
    let robots = world.info.robots as f64;
    let evolving = population.evaluations(population.generations) as f64 * entering
        + solos * alone
        + bouts * opposed / 2.0 * if is_shared { 1.0 } else { robots };
    let (analysis, rivals) = (study.analysis(), condition.populations.len() as f64);
    let meetings = (2.0 + generations / f64::from(settings.champions.every)) * (rivals - 1.0) / 2.0;
    let milestones = f64::from(analysis.milestones).min(generations);
    let panel = f64::from(analysis.panel.min(condition.replicates()) - 1);
    let bouts = meetings * f64::from(settings.champions.top * settings.champions.top) * trials
        + f64::from(analysis.trials) * (rivals + 1.0) / 2.0
        + milestones * rivals * (milestones + 2.0 * panel);
    evolving
        + f64::from(analysis.trials) * alone
        + bouts * opposed
        + if analysis.audit { AUDIT_TRIALS * (alone + opposed) } else { 0.0 }
}
