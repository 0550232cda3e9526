//! A genome in two halves, one for a body and one for a brain, each in an encoding of its own.

use std::sync::Arc;

use base::{Diagram, DynEncoding, Genome, MarkedGene, Operator, Pedigree, Rejection, Seed, Stream};
use serde_json::{Value, json};

/// The genetics of a body and of a brain, together.
pub struct Pair {
    /// Of the body.
    pub body: Arc<dyn DynEncoding>,
    /// Of the brain.
    pub brain: Arc<dyn DynEncoding>,
    /// The share of mutants whose body changes.
    pub body_mutants: f32,
    /// Whether a mutant with a new body keeps its parent's brain.
    pub mutates_one_half: bool,
    /// What suits a brain's genome to a body that may have changed, if the brain's genes go by places in the body.
    pub(crate) refit: Option<Refit>,
}

/// Takes the genomes of a body and of a brain, and gives the brain's genome for that body. New genes are drawn from the
/// stream or, without one, have no effect yet.
type Refit = Box<dyn Fn(&Genome, &Genome, Option<&mut Stream>) -> Genome + Send + Sync>;

struct Halves {
    body: Genome,
    brain: Genome,
}

impl Pair {
    /// The usual share of mutants whose body changes. A new body upsets the brain that was tuned to the old one
    /// (Cheney et al. 2016), so the others are left to improve their brains.
    pub const BODY_MUTANTS: f32 = 0.35;

    /// The genomes of the body and of the brain, which make up a genome of this encoding.
    pub(crate) fn split(genome: &Genome) -> [&Genome; 2] {
        [&halves(genome).body, &halves(genome).brain]
    }

    /// The genome of a body that may be new, and of a brain.
    fn joined(&self, body: Genome, brain: Genome, pedigree: Pedigree, stream: &mut Stream) -> Genome {
        let refitted = self.refit.as_ref().map(|refit| refit(&body, &brain, Some(stream)));
        whole(body, refitted.unwrap_or(brain), pedigree)
    }
}

fn halves(genome: &Genome) -> &Halves {
    genome.genes()
}

fn whole(body: Genome, brain: Genome, pedigree: Pedigree) -> Genome {
    Genome::new(Halves { body, brain }, pedigree)
}

impl DynEncoding for Pair {
    fn founder(&self, stream: &mut Stream) -> Genome {
        let body = self.body.founder(stream);
        let pedigree = body.pedigree;
        self.joined(body, self.brain.founder(stream), pedigree, stream)
    }

    fn mutant(&self, parent: &Genome, rate: f32, stream: &mut Stream) -> Genome {
        let Halves { body, brain } = halves(parent);
        let changes_body = stream.chance(self.body_mutants);
        let body = if changes_body { self.body.mutant(body, rate, stream) } else { body.clone() };
        let keeps_brain = changes_body && self.mutates_one_half;
        let brain = if keeps_brain { brain.clone() } else { self.brain.mutant(brain, rate, stream) };
        let pedigree = parent.pedigree.child(Operator::Mutation, None);
        if changes_body { self.joined(body, brain, pedigree, stream) } else { whole(body, brain, pedigree) }
    }

    fn crossed(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome {
        let (a, b) = (halves(first), halves(second));
        let pedigree = first.pedigree.child(Operator::Crossover, Some(&second.pedigree));
        let body = self.body.crossed(&a.body, &b.body, stream);
        self.joined(body, self.brain.crossed(&a.brain, &b.brain, stream), pedigree, stream)
    }

    fn grafted(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome {
        let (a, b) = (halves(first), halves(second));
        let pedigree = first.pedigree.child(Operator::Grafting, Some(&second.pedigree));
        if stream.chance(0.5) {
            self.joined(self.body.grafted(&a.body, &b.body, stream), a.brain.clone(), pedigree, stream)
        } else {
            self.joined(a.body.clone(), self.brain.grafted(&a.brain, &b.brain, stream), pedigree, stream)
        }
    }

    fn tuned(&self, genome: &Genome, stream: &mut Stream) -> Genome {
        let Halves { body, brain } = halves(genome);
        whole(body.clone(), self.brain.tuned(brain, stream), genome.pedigree)
    }

    fn with_new_brain(&self, genome: &Genome, stream: &mut Stream) -> Genome {
        self.joined(halves(genome).body.clone(), self.brain.founder(stream), Pedigree::random(), stream)
    }

    fn point(&self, genome: &Genome) -> Option<Vec<f32>> {
        Some([self.body.point(&halves(genome).body)?, self.brain.point(&halves(genome).brain)?].concat())
    }

    fn sampled(&self, parent: &Genome, point: &[f32]) -> Genome {
        let Halves { body, brain } = halves(parent);
        let (first, second) = point.split_at(self.body.point(body).map_or(0, |it| it.len()));
        let pedigree = parent.pedigree.child(Operator::Sampling, None);
        whole(self.body.sampled(body, first), self.brain.sampled(brain, second), pedigree)
    }

    fn brain_weights(&self, genome: &Genome) -> Option<Vec<f32>> {
        self.brain.brain_weights(&halves(genome).brain)
    }

    fn reweighted(&self, genome: &Genome, weights: &[f32]) -> Genome {
        let Halves { body, brain } = halves(genome);
        whole(body.clone(), self.brain.reweighted(brain, weights), genome.pedigree)
    }

    fn marked_genes(&self, genome: &Genome) -> Option<Vec<MarkedGene>> {
        let Halves { body, brain } = halves(genome);
        // The halves number their genes independently, and a gene of the body must match none of the brain.
        let renumbered =
            |gene: MarkedGene| MarkedGene { marking: Seed::new(gene.marking.into()).bits(), ..gene };
        let of_body = self.body.marked_genes(body).map(|genes| genes.into_iter().map(renumbered).collect());
        [of_body, self.brain.marked_genes(brain)].into_iter().flatten().reduce(|a, b| [a, b].concat())
    }

    fn crossed_aligned(&self, fitter: &Genome, other: &Genome, stream: &mut Stream) -> Genome {
        let (a, b) = (halves(fitter), halves(other));
        let pedigree = fitter.pedigree.child(Operator::Crossover, Some(&other.pedigree));
        let body = self.body.crossed_aligned(&a.body, &b.body, stream);
        self.joined(body, self.brain.crossed_aligned(&a.brain, &b.brain, stream), pedigree, stream)
    }

    fn viability(&self, genome: &Genome) -> Result<u32, Rejection> {
        let shape = self.body.viability(&halves(genome).body)?;
        self.brain.viability(&halves(genome).brain).and(Ok(shape))
    }

    fn diagram(&self, genome: &Genome) -> Option<Diagram> {
        self.body.diagram(&halves(genome).body)
    }

    fn write(&self, genome: &Genome) -> Value {
        json!({ "body": self.body.write(&halves(genome).body), "brain": self.brain.write(&halves(genome).brain) })
    }

    fn read(&self, stored: &Value) -> Result<Genome, String> {
        let half = |key: &str, encoding: &dyn DynEncoding| {
            let genes = stored.get(key).ok_or_else(|| format!("there are no genes for the {key}"))?;
            encoding.read(genes).map_err(|fault| format!("in the {key}: {fault}"))
        };
        let (body, brain) = (half("body", &*self.body)?, half("brain", &*self.brain)?);
        // A founder may have evolved under settings that called for fewer genes.
        let refitted = self.refit.as_ref().map(|refit| refit(&body, &brain, None));
        Ok(whole(body, refitted.unwrap_or(brain), Pedigree::default()))
    }
}
