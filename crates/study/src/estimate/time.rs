//! Guesses how long a study takes, by timing some of its trials.

use std::time::{Duration, Instant};

use base::Seed;
use config::{Condition, Study};
use environment::{Environment, PreparedRobot, Trial, rollout};
use evolve::{Participant, Population};
use search::OffspringFactory;

/// The time that may be spent on timing trials, in all.
const ALLOWANCE: Duration = Duration::from_millis(600);
/// The most conditions of a sweep that are timed.
const MOST_TIMED: usize = 12;
/// What an audit costs in trials at the usual time step, once alone and once more with an opponent.
const AUDIT_TRIALS: f64 = 310.0;

/// The seconds that a study takes on one core. The estimate times founders, and evolved robots are often slower.
pub fn seconds(study: &Study) -> f64 {
    let stride = study.conditions.len().div_ceil(MOST_TIMED);
    let timed: Vec<&Condition> = study.conditions.iter().step_by(stride).collect();
    let of_condition = |condition: &&Condition| {
        let allowance = ALLOWANCE / (timed.len() * condition.populations.len()) as u32;
        let each_run: f64 =
            condition.populations.iter().map(|it| of_population(study, condition, it, allowance)).sum();
        each_run * f64::from(condition.replicates())
    };
    // The conditions that are not timed are taken to cost as much for each step.
    let steps = |it: &Condition| {
        let trials: f64 = it.populations.iter().flat_map(|own| it.trials(own, own.generations)).sum();
        trials * f64::from(it.replicates()) * f64::from(it.world.info.clock.steps)
    };
    let share =
        timed.iter().copied().map(steps).sum::<f64>() / study.conditions.iter().map(steps).sum::<f64>();
    timed.iter().map(of_condition).sum::<f64>() / share
}

/// The seconds that a trial of some robots takes. A trial that outlasts the `allowance` is judged by its first steps.
fn time_trial(world: &Environment, robots: &[&PreparedRobot], trial: Trial, allowance: Duration) -> f64 {
    let start = Instant::now();
    let mut episode = world.episode(robots, trial);
    let ready = start.elapsed();
    let is_whole = rollout(&mut *episode, robots, &mut (), || start.elapsed() > ready + allowance).is_ok();
    let stepping = start.elapsed() - ready;
    let whole = if is_whole { stepping } else { stepping * episode.clock().steps / episode.steps().max(1) };
    (ready + whole).as_secs_f64()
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
        sums[0] += begun.elapsed().as_secs_f64();
        if let Ok(robot) = &participant.robot {
            sums[1] += time_trial(world, &[robot], trial, allowance);
            if condition.is_contest() {
                sums[2] += time_trial(world, &[robot, robot], trial, allowance);
            }
        }
        count += 1.0;
    }
    let [preparing, alone, opposed] = sums.map(|sum| sum / count);

    let (settings, trials) = (&condition.settings, world.trial_count() as f64);
    let generations = f64::from(population.generations);
    let [solos, bouts] = condition.trials(population, population.generations);
    let pairing = &population.pairing;
    let is_shared = pairing.champions().is_none() && pairing.against().is_none() && !population.learns();
    let evolving = population.evaluations(population.generations) as f64 * preparing
        + solos * alone
        + bouts * opposed / 2.0 * if is_shared { 1.0 } else { world.info.robots as f64 };
    let (analysis, rivals) = (study.analysis(), condition.populations.len() as f64);
    let rounds = (2.0 + generations / f64::from(settings.champions.every)) * (rivals - 1.0) / 2.0;
    let milestones = f64::from(analysis.milestones).min(generations);
    let panel = f64::from(analysis.panel.min(condition.replicates()) - 1);
    let bouts = rounds * f64::from(settings.champions.top * settings.champions.top) * trials
        + f64::from(analysis.trials) * (rivals + 1.0) / 2.0
        + milestones * rivals * (milestones + 2.0 * panel);
    evolving
        + f64::from(analysis.trials) * alone
        + bouts * opposed
        + if analysis.audit { AUDIT_TRIALS * (alone + opposed) } else { 0.0 }
}
