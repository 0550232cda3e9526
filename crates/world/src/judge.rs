//! From a trial's measures to its score.

use base::{Failure, Formula, Invalid, Outcome};

use crate::{Account, Combine, Evidence, Measure, Scoring, Standing, Umpire};

/// Sums and squares of scores then stay finite.
const LARGEST_SCORE: f64 = 1e100;
/// Formulas and tables have these already.
const RESERVED: [&str; 4] = ["score", "outcome", "time", "still"];

pub(crate) struct Judge {
    pub measures: Vec<Measure>,
    /// None, if there is an umpire.
    formula: Option<Formula>,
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
        let umpire = Umpire::named_in(fitness);
        let formula = umpire.is_none().then(|| Formula::parse(fitness, &names)).transpose();
        let formula = formula.map_err(|why| Invalid::at("fitness", format!("in fitness: {why}")))?;
        let unsigned: Vec<bool> = measures.iter().map(|it| !it.is_signed).collect();
        let is_positive = formula.as_ref().is_some_and(|it| it.is_never_negative(&unsigned));
        let is_used = |at: usize| formula.as_ref().is_some_and(|it| it.uses(at));
        let telling = names.iter().enumerate().filter(|&(at, _)| at < parts[0].len() || is_used(at));
        // A Python function may use anything.
        let may_use = |is_one: fn(&Measure) -> bool| {
            formula.is_none() || (0..measures.len()).any(|at| is_used(at) && is_one(&measures[at]))
        };
        let scoring = Scoring {
            worst: worst.or(is_positive.then_some(0.0)),
            grows_with_time: may_use(|measure| measure.grows_with_time),
            grows_with_rovers: may_use(|measure| measure.grows_with_rovers),
            style_weights: Vec::new(),
            draw: None,
            combine,
            telling: telling.map(|(_, &name)| name).collect(),
            umpire,
        };
        Ok(Self { measures, formula, scoring })
    }

    /// Whether the measure in this place may affect the score.
    pub(crate) fn may_count(&self, measure: usize) -> bool {
        self.formula.as_ref().is_none_or(|formula| formula.uses(measure))
    }

    /// What the formula makes of some measures, if there is one.
    pub(crate) fn reckon(&self, measures: &[f64]) -> Option<f64> {
        self.formula.as_ref()?.value(measures).map(bounded)
    }

    /// That of a trial which ran to its end.
    pub(crate) fn standing(&self, measures: Vec<f64>, evidence: Evidence) -> Standing {
        let score = match self.scoring.umpire.as_ref().map(Umpire::fitness) {
            _ if !measures.iter().all(|it| it.is_finite()) => None,
            None => self.reckon(&measures),
            Some(None) => return Standing { outcome: Outcome::Void, measures, heirs: None },
            Some(Some(fitness)) => {
                let score = fitness(Account { measures: &self.measures, values: &measures, evidence });
                score.is_finite().then(|| bounded(score))
            }
        };
        match score {
            Some(score) => Standing { outcome: Outcome::Scored(score), measures, heirs: None },
            None => Standing::unmeasured(Outcome::Failed(Failure::Undefined)),
        }
    }
}

fn bounded(score: f64) -> f64 {
    score.clamp(-LARGEST_SCORE, LARGEST_SCORE)
}
