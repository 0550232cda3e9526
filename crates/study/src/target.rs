//! Whether a robot has reached `budget.target`, or was only lucky.

use base::Genome;

use crate::brood::Brood;
use crate::floor::Floor;
use crate::pairing::{Player, Record};
use crate::referee::Referee;
use crate::{Error, trial};

/// A noisy robot's mean must be at the target after each of these numbers of fresh trials, in whole evaluations. The
/// first turns away most lucky robots cheaply.
const CONFIRMATIONS: [usize; 2] = [8, 32];

/// Whether a robot that scored the target with this record does so on fresh starts too, against the same opponents.
/// `floor` is that of its generation.
pub(crate) fn is_confirmed(
    brood: &Brood,
    genome: &Genome,
    record: &Record,
    target: f64,
    floor: Floor,
    referee: &Referee,
) -> Result<bool, Error> {
    let (world, generation) = (&*brood.run.condition.world, brood.generation);
    let own = Player::new(world, brood.population, genome);
    // A generation shares these starts, or each further robot would be one more chance of easy ones.
    let seed = brood.run.seed().name("target").number(generation.into());
    let evaluate = |&round: &usize| {
        let starts = seed.number(round as u64).stream().bits();
        let trials = trial::of_generation(world, starts, generation, !world.has_opponent(generation));
        let played = brood.draw.play_on(&trials, record.bouts.clone(), &own, referee)?;
        Ok(Record { weighting: record.weighting, ..played })
    };
    let mut fresh: Vec<Record> = Vec::new();
    for trials in CONFIRMATIONS {
        let rounds = Vec::from_iter(fresh.len()..trials.div_ceil(record.standings.len()));
        fresh.extend(referee.map(&rounds, evaluate)?);
        let standings = || fresh.iter().flat_map(|record| &record.standings);
        let floor = floor.lowered(standings());
        // Each is set against the target before the sum, whose rounding could put a row of exact hits below it.
        let lead: f64 = fresh.iter().map(|record| record.evaluation(world, floor).score - target).sum();
        if lead < 0.0 || !standings().any(trial::is_scored) {
            return Ok(false);
        }
    }
    Ok(true)
}
