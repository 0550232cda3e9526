//! The measures that a study defines, as formulas over other measures.

use base::{Formula, Invalid};
use indexmap::IndexMap;

use crate::Measure;

const MOST_MEASURES: usize = 50;
const LONGEST_NAME: usize = 40;
/// Names that formulas already have, so no measure may take one.
const RESERVED: [&str; 4] = ["score", "outcome", "time", "still"];
/// The columns that stand beside the measures in tables.
const COLUMNS: &str = "condition replicate population generation generations rank id parent mate operator body test \
    opponents trials failed_trials evaluations evaluations_to_target seconds last_body_change flags before_learning";

/// The formulas of the key `measures`. Their values follow those of all other measures.
#[derive(Clone, Default)]
pub(crate) struct DerivedMeasures(Vec<Formula>);

impl DerivedMeasures {
    /// Reads some definitions, and adds each to the `measures` that the next may use.
    pub(crate) fn parse(
        definitions: &IndexMap<String, String>,
        measures: &mut Vec<Measure<String>>,
    ) -> Result<Self, Invalid> {
        let names = names(measures);
        let is_taken = |&at: &usize| names[..at].contains(&names[at]) || RESERVED.contains(&names[at]);
        if let Some(at) = (0..names.len()).find(is_taken) {
            let message = format!("this world's measure \"{}\" has a name that is taken", names[at]);
            return Err(Invalid::at("kind", message));
        }
        if definitions.len() > MOST_MEASURES {
            return Err(Invalid::at("measures", format!("a study defines at most {MOST_MEASURES} measures")));
        }
        let define = |(name, text): (&String, &String)| {
            define(name, text, measures).map_err(|why| Invalid::at(name, why).within("measures"))
        };
        definitions.iter().map(define).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds the value of each formula to those of the other measures. A formula that has no value gives NaN.
    pub(crate) fn extend(&self, values: &mut Vec<f64>) {
        for formula in &self.0 {
            values.push(formula.value(values).unwrap_or(f64::NAN));
        }
    }

    /// Whether a formula over `count` measures uses the measure at an index, itself or through a derived measure.
    pub(crate) fn is_used_by(&self, formula: &Formula, index: usize, count: usize) -> bool {
        let mut is_used = Vec::from_iter((0..count).map(|at| formula.uses(at)));
        for (own, formula) in (count - self.len()..count).zip(&self.0).rev() {
            if is_used[own] {
                (0..own).for_each(|at| is_used[at] |= formula.uses(at));
            }
        }
        is_used[index]
    }
}

pub(crate) fn names(measures: &[Measure<String>]) -> Vec<&str> {
    measures.iter().map(|measure| measure.name.as_str()).collect()
}

/// Whether a formula's form shows that it is never negative.
pub(crate) fn is_never_negative(formula: &Formula, measures: &[Measure<String>]) -> bool {
    formula.is_never_negative(&Vec::from_iter(measures.iter().map(|measure| !measure.is_signed)))
}

fn define(name: &str, text: &str, measures: &mut Vec<Measure<String>>) -> Result<Formula, String> {
    check_name(name, &names(measures))?;
    let formula =
        Formula::parse(text, &names(measures)).map_err(|why| format!("in the measure {name}: {why}"))?;
    let mut measure = Measure::new("", "A formula of the study's own.").named(name);
    let used = || measures.iter().enumerate().filter(|it| formula.uses(it.0)).map(|it| it.1);
    measure.is_signed = !is_never_negative(&formula, measures);
    (measure.grows_with_time, measure.is_total) =
        (used().any(|it| it.grows_with_time), used().any(|it| it.is_total));
    measures.push(measure);
    Ok(formula)
}

/// Refuses a name for a user's measure that formulas could not use, or that tables or the `known` measures already have.
pub fn check_name(name: &str, known: &[&str]) -> Result<(), String> {
    let is_plain =
        name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    if !is_plain || name.chars().count() > LONGEST_NAME {
        return Err(format!(
            "a measure's name is up to {LONGEST_NAME} letters, digits and _, and begins with a letter"
        ));
    }
    let taken = known.iter().copied().chain(RESERVED).chain(COLUMNS.split_whitespace());
    if base::spelling(name, taken).is_some() {
        return Err(format!("the name \"{name}\" is already taken"));
    }
    Ok(())
}
