//! From a trial's measures to its score.

use base::{Failure, Formula, Invalid, Outcome};

use crate::{Combine, Measure, Scoring, Standing};

/// The score of a failed trial, under a formula that may be negative.
const DISMAL: f64 = -1000.0;
/// Sums and squares of scores then stay finite.
const BEST_SCORE: f64 = 1e100;
/// Formulas and tables have these already.
const RESERVED: [&str; 4] = ["score", "outcome", "time", "still"];

pub(crate) struct Judge {
    pub measures: Vec<Measure>,
    pub fitness: Formula,
    pub scoring: Scoring,
}

impl Judge {
    /// For a world's own measures, and those that it shares with others.
    pub(crate) fn new(
        parts: [&[Measure]; 2],
        fitness: &str,
        worst: Option<f64>,
        combine: Combine,
    ) -> Result<Self, Invalid> {
        let measures = parts.concat();
        let names: Vec<&str> = measures.iter().map(|measure| measure.name).collect();
        let is_taken = |&at: &usize| names[..at].contains(&names[at]) || RESERVED.contains(&names[at]);
        if let Some(at) = (0..names.len()).find(is_taken) {
            return Err(Invalid::at(
                "kind",
                format!("this world's measure \"{}\" has a name that is taken", names[at]),
            ));
        }
        let fitness = Formula::parse(fitness, &names)
            .map_err(|why| Invalid::at("fitness", format!("in fitness: {why}")))?;
        let is_positive =
            fitness.is_never_negative(&measures.iter().map(|it| !it.is_signed).collect::<Vec<_>>());
        let telling = names.iter().enumerate().filter(|&(at, _)| at < parts[0].len() || fitness.uses(at));
        let scoring = Scoring {
            worst: worst.unwrap_or(if is_positive { 0.0 } else { DISMAL }),
            draw: None,
            combine,
            telling: telling.map(|(_, &name)| name).collect(),
        };
        Ok(Self { measures, fitness, scoring })
    }

    /// That of a trial which ran to its end.
    pub(crate) fn standing(&self, measures: Vec<f64>) -> Standing {
        match self.fitness.value(&measures).filter(|_| measures.iter().all(|it| it.is_finite())) {
            Some(score) => Standing {
                outcome: Outcome::Scored(score.max(self.scoring.worst).min(BEST_SCORE)),
                measures,
                heirs: None,
            },
            None => Standing::unmeasured(Outcome::Failed(Failure::Undefined)),
        }
    }
}
