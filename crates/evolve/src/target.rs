//! Whether a robot has reached `budget.target`, or scored that much only by chance.

use base::Genome;
use environment::{Interrupt, TrialResult};

use crate::{EvaluationBatch, Executor, Floor, Participant, Scorecard, curriculum};

/// A noisy robot's mean must be at the target after each of these numbers of fresh trials, in whole evaluations. The
/// smaller number rejects most chance hits cheaply.
const CONFIRMATIONS: [usize; 2] = [8, 32];

/// Whether a robot that scored the target with this scorecard does so on fresh starts too, against the same opponents.
/// `floor` is the floor of the robot's generation.
pub(crate) fn is_confirmed(
    batch: &EvaluationBatch,
    genome: &Genome,
    scorecard: &Scorecard,
    target: f64,
    floor: Floor,
    executor: &Executor,
) -> Result<bool, Interrupt> {
    let (world, generation) = (batch.run.world, batch.generation);
    let own = Participant::member(world, batch.population, genome);
    // A generation shares these starts, or each further robot would be one more chance of easy ones.
    let seed = batch.run.seed.name("target").number(generation.into());
    let evaluate = |&round: &usize| {
        let starts = seed.number(round as u64).stream().bits();
        let trials = curriculum::trials(world, starts, generation, !world.has_opponent(generation));
        let played = batch.pairings.play_on(&trials, vec![(&own, scorecard.bouts.clone())])?.swap_remove(0);
        Ok::<_, Interrupt>(Scorecard { weighting: scorecard.weighting, ..played })
    };
    let mut fresh: Vec<Scorecard> = Vec::new();
    for trials in CONFIRMATIONS {
        let rounds = Vec::from_iter(fresh.len()..trials.div_ceil(scorecard.results.len()));
        fresh.extend(executor.map(&rounds, evaluate)?);
        let results = || fresh.iter().flat_map(|scorecard| &scorecard.results);
        let floor = floor.lowered(results());
        // The target is subtracted before the sum, whose rounding could put a row of exact hits below the target.
        let lead: f64 = fresh.iter().map(|scorecard| scorecard.evaluation(world, floor).score - target).sum();
        if lead < 0.0 || !results().any(TrialResult::is_scored) {
            return Ok(false);
        }
    }
    Ok(true)
}
