//! The search of Sims, "Evolving Virtual Creatures" (1994).

use base::{Genetics, Genome, Invalid, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Nursery, Search, SearchKind};

/// Sims' search. The best survive and are scored again, and they fill the other places with children,
/// in proportion to their scores. A child that comes from neither crossover nor grafting is a mutant of
/// one parent.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sims {
    /// The share that survives; at least one does.
    #[schemars(range(min = 0.0, max = 0.95))]
    pub survival: f64,
    /// The share of children made by crossover.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub crossover: f64,
    /// The share of children made by grafting.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub grafting: f64,
    /// Scales every rate of mutation. At 1, a mutant has a few small changes, whatever its size.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub mutation: f64,
    /// The rate at which children of two parents are mutated, relative to `mutation`.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub mated_mutation: f64,
}

impl Default for Sims {
    fn default() -> Self {
        Self { survival: 0.2, crossover: 0.3, grafting: 0.3, mutation: 1.0, mated_mutation: 0.5 }
    }
}

impl Sims {
    pub(crate) fn checked(self) -> Result<Self, Invalid> {
        if self.crossover + self.grafting > 1.0 + 1e-9 {
            let message = format!(
                "crossover ({}) and grafting ({}) add up to more than 1",
                self.crossover, self.grafting
            );
            return Err(Invalid::at(
                if self.crossover > self.grafting { "crossover" } else { "grafting" },
                message,
            ));
        }
        Ok(self)
    }
}

impl SearchKind for Sims {
    fn start(&self, size: usize) -> Box<dyn Search> {
        Box::new(Running { settings: self.clone(), size, survivors: Vec::new() })
    }
}

struct Running {
    settings: Sims,
    size: usize,
    /// Best first.
    survivors: Vec<(Genome, f64)>,
}

impl Search for Running {
    fn ask(&self, nursery: &mut Nursery) -> Vec<Genome> {
        if self.survivors.is_empty() {
            return (0..self.size).map(|_| nursery.founder()).collect();
        }
        let mut genomes: Vec<Genome> = self.survivors.iter().map(|(genome, _)| genome.clone()).collect();
        let children = self.size.saturating_sub(genomes.len());
        let wheel = Wheel::new(self.survivors.iter().map(|&(_, score)| score));
        // Evenly spaced pointers (Baker 1987) give each survivor its due to within one child.
        let offset = f64::from(nursery.stream().unit());
        for child in 0..children {
            let parent = &self.survivors[wheel.at((child as f64 + offset) / children as f64)].0;
            genomes.push(nursery.raise(|genetics, stream| self.conceive(parent, &wheel, genetics, stream)));
        }
        genomes
    }

    fn tell(&mut self, mut scored: Vec<(Genome, f64)>) {
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let places = (self.settings.survival * self.size as f64).round() as usize;
        scored.truncate(places.min(self.size - 1).max(1));
        self.survivors = scored;
    }

    fn kept(&self) -> Vec<&Genome> {
        self.survivors.iter().map(|(genome, _)| genome).collect()
    }

    fn save(&self, genetics: &dyn Genetics) -> Value {
        self.survivors
            .iter()
            .map(|(genome, score)| json!({ "score": score, "genome": genetics.save(genome) }))
            .collect()
    }

    fn restore(&mut self, saved: &Value, genetics: &dyn Genetics) -> Result<(), String> {
        let survivor = |saved: &Value| {
            Ok((
                genetics.restore(&saved["genome"])?,
                saved["score"].as_f64().ok_or("a survivor has no score")?,
            ))
        };
        let survivors = saved.as_array().ok_or("the survivors are not a list")?;
        self.survivors = survivors.iter().map(survivor).collect::<Result<_, String>>()?;
        Ok(())
    }
}

impl Running {
    fn conceive(
        &self,
        parent: &Genome,
        wheel: &Wheel,
        genetics: &dyn Genetics,
        stream: &mut Stream,
    ) -> Genome {
        let Sims { crossover, grafting, mutation, mated_mutation, .. } = self.settings;
        let mate = &self.survivors[wheel.at(stream.unit().into())].0;
        let mated = match f64::from(stream.unit()) {
            draw if draw < crossover => genetics.crossed(parent, mate, stream),
            draw if draw < crossover + grafting => genetics.grafted(parent, mate, stream),
            _ => return genetics.mutant(parent, mutation as f32, stream),
        };
        genetics.mutant(&mated, (mutation * mated_mutation) as f32, stream)
    }
}

/// Running totals of scores, to choose in proportion to them.
struct Wheel(Vec<f64>);

impl Wheel {
    /// Negative scores are all raised until the lowest is zero. If all are then zero, they share alike.
    fn new(scores: impl Iterator<Item = f64> + Clone) -> Self {
        let floor = scores.clone().fold(0.0, f64::min);
        let is_flat = scores.clone().all(|score| score == floor);
        let totals = scores.scan(0.0, |total, score| {
            *total += if is_flat { 1.0 } else { score - floor };
            Some(*total)
        });
        Self(totals.collect())
    }

    /// Who is at this share of the way round.
    fn at(&self, share: f64) -> usize {
        let mark = share * self.0[self.0.len() - 1];
        self.0.partition_point(|&total| total <= mark).min(self.0.len() - 1)
    }
}
