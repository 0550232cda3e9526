//! A genome in several parts that evolve one after another, as the motions of a chain do.

use std::sync::Arc;

use base::{DynEncoding, Genome, MarkedGene, Operator, Pedigree, Rejection, Stream};
use serde_json::{Value, json};

/// The encoding of a genome with one part for each stage. Only the last part varies; a child inherits the earlier
/// parts from its first parent.
pub struct Series {
    /// The encoding of each part.
    pub(super) encoding: Arc<dyn DynEncoding>,
    pub(super) most_parts: usize,
}

struct Parts(Vec<Genome>);

impl Series {
    /// The parts of a genome of this encoding.
    pub(super) fn parts(genome: &Genome) -> &[Genome] {
        &genome.genes::<Parts>().0
    }

    /// A genome with only its first part, from which a chain can start.
    pub fn opening(genome: &Genome) -> Genome {
        Genome::new(Parts(Self::parts(genome)[..1].to_vec()), genome.pedigree)
    }

    /// A founder of the generation in which a stage begins: it has `stages` parts, of which the last is random and the
    /// earlier ones are the parent's. `series` has the operators of whole genomes.
    pub(crate) fn extended(
        parent: &Genome,
        stages: usize,
        generation: u32,
        series: &dyn DynEncoding,
        stream: &mut Stream,
    ) -> Genome {
        let mut parts = Self::parts(parent).to_vec();
        parts.truncate(stages - 1);
        parts.resize_with(stages, || last(&series.founder(stream)).clone());
        let pedigree = Pedigree { founded: generation, ..parent.pedigree.child(Operator::Random, None) };
        Genome::new(Parts(parts), pedigree)
    }
}

fn last(genome: &Genome) -> &Genome {
    Series::parts(genome).last().expect("a series has a part")
}

fn ending_in(part: Genome, series: &Genome, pedigree: Pedigree) -> Genome {
    let parts = Series::parts(series);
    Genome::new(Parts([&parts[..parts.len() - 1], &[part]].concat()), pedigree)
}

impl DynEncoding for Series {
    fn founder(&self, stream: &mut Stream) -> Genome {
        let part = self.encoding.founder(stream);
        let pedigree = part.pedigree;
        Genome::new(Parts(vec![part]), pedigree)
    }

    fn mutant(&self, parent: &Genome, rate: f32, stream: &mut Stream) -> Genome {
        let pedigree = parent.pedigree.child(Operator::Mutation, None);
        ending_in(self.encoding.mutant(last(parent), rate, stream), parent, pedigree)
    }

    fn crossed(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome {
        let pedigree = first.pedigree.child(Operator::Crossover, Some(&second.pedigree));
        ending_in(self.encoding.crossed(last(first), last(second), stream), first, pedigree)
    }

    fn grafted(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome {
        let pedigree = first.pedigree.child(Operator::Grafting, Some(&second.pedigree));
        ending_in(self.encoding.grafted(last(first), last(second), stream), first, pedigree)
    }

    fn tuned(&self, genome: &Genome, stream: &mut Stream) -> Genome {
        ending_in(self.encoding.tuned(last(genome), stream), genome, genome.pedigree)
    }

    fn with_new_brain(&self, genome: &Genome, stream: &mut Stream) -> Genome {
        ending_in(self.encoding.with_new_brain(last(genome), stream), genome, Pedigree::random())
    }

    fn point(&self, genome: &Genome) -> Option<Vec<f32>> {
        self.encoding.point(last(genome))
    }

    fn sampled(&self, parent: &Genome, point: &[f32]) -> Genome {
        let pedigree = parent.pedigree.child(Operator::Sampling, None);
        ending_in(self.encoding.sampled(last(parent), point), parent, pedigree)
    }

    fn brain_weights(&self, genome: &Genome) -> Option<Vec<f32>> {
        self.encoding.brain_weights(last(genome))
    }

    fn reweighted(&self, genome: &Genome, weights: &[f32]) -> Genome {
        ending_in(self.encoding.reweighted(last(genome), weights), genome, genome.pedigree)
    }

    fn marked_genes(&self, genome: &Genome) -> Option<Vec<MarkedGene>> {
        self.encoding.marked_genes(last(genome))
    }

    fn crossed_aligned(&self, fitter: &Genome, other: &Genome, stream: &mut Stream) -> Genome {
        let pedigree = fitter.pedigree.child(Operator::Crossover, Some(&other.pedigree));
        ending_in(self.encoding.crossed_aligned(last(fitter), last(other), stream), fitter, pedigree)
    }

    fn viability(&self, genome: &Genome) -> Result<u32, Rejection> {
        self.encoding.viability(last(genome))
    }

    fn diagram(&self, _: &Genome) -> Option<base::Diagram> {
        None
    }

    fn write(&self, genome: &Genome) -> Value {
        json!({ "motions": Vec::from_iter(Self::parts(genome).iter().map(|part| self.encoding.write(part))) })
    }

    /// Reads a list of `motions`, or else the genes of a single part as a series that has just begun.
    fn read(&self, stored: &Value) -> Result<Genome, String> {
        let (most, single) = (self.most_parts, std::slice::from_ref(stored));
        let parts = stored.get("motions").map_or(Some(single), |it| Some(it.as_array()?));
        let parts = parts.filter(|parts| (1..=most).contains(&parts.len()));
        let parts = parts.ok_or_else(|| format!("this chain needs a list of 1 to {most} \"motions\""))?;
        let read =
            |(number, genes)| self.encoding.read(genes).map_err(|why| format!("in motion {number}: {why}"));
        Ok(Genome::new(Parts((1..).zip(parts).map(read).collect::<Result<_, _>>()?), Pedigree::default()))
    }
}
