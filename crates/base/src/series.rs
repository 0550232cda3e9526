//! A genome in several parts that evolve one after another, as the motions of a chain do.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::{Genetics, Genome, Operator, Pedigree, Rejection, Stream};

/// The genetics of a series. Only its last part varies, and a child has its first parent's earlier ones.
pub struct Series {
    /// Of each part.
    pub genetics: Arc<dyn Genetics>,
    /// The most parts.
    pub longest: usize,
}

struct Parts(Vec<Genome>);

impl Series {
    /// Those of one of its genomes.
    pub fn parts(genome: &Genome) -> &[Genome] {
        &genome.genes::<Parts>().0
    }

    /// The same genome, with its first part alone.
    pub fn opening(genome: &Genome) -> Genome {
        Genome::new(Parts(Self::parts(genome)[..1].to_vec()), genome.pedigree)
    }
}

fn last(genome: &Genome) -> &Genome {
    Series::parts(genome).last().expect("a series has a part")
}

fn ending_in(part: Genome, series: &Genome, pedigree: Pedigree) -> Genome {
    let parts = Series::parts(series);
    Genome::new(Parts([&parts[..parts.len() - 1], &[part]].concat()), pedigree)
}

impl Genetics for Series {
    fn founder(&self, stream: &mut Stream) -> Genome {
        let part = self.genetics.founder(stream);
        let pedigree = part.pedigree;
        Genome::new(Parts(vec![part]), pedigree)
    }

    fn sequel(&self, parent: &Genome, earlier: usize, stream: &mut Stream) -> Genome {
        let mut parts = Self::parts(parent).to_vec();
        parts.truncate(earlier);
        parts.resize_with(earlier + 1, || self.genetics.founder(stream));
        Genome::new(Parts(parts), parent.pedigree.child(Operator::Random, None))
    }

    fn mutant(&self, parent: &Genome, rate: f32, stream: &mut Stream) -> Genome {
        let pedigree = parent.pedigree.child(Operator::Mutation, None);
        ending_in(self.genetics.mutant(last(parent), rate, stream), parent, pedigree)
    }

    fn crossed(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome {
        let pedigree = first.pedigree.child(Operator::Crossover, Some(&second.pedigree));
        ending_in(self.genetics.crossed(last(first), last(second), stream), first, pedigree)
    }

    fn grafted(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome {
        let pedigree = first.pedigree.child(Operator::Grafting, Some(&second.pedigree));
        ending_in(self.genetics.grafted(last(first), last(second), stream), first, pedigree)
    }

    fn tuned(&self, genome: &Genome, stream: &mut Stream) -> Genome {
        ending_in(self.genetics.tuned(last(genome), stream), genome, genome.pedigree)
    }

    fn point(&self, genome: &Genome) -> Option<Vec<f32>> {
        self.genetics.point(last(genome))
    }

    fn sampled(&self, parent: &Genome, point: &[f32]) -> Genome {
        let pedigree = parent.pedigree.child(Operator::Sampling, None);
        ending_in(self.genetics.sampled(last(parent), point), parent, pedigree)
    }

    fn brain_weights(&self, genome: &Genome) -> Option<Vec<f32>> {
        self.genetics.brain_weights(last(genome))
    }

    fn reweighted(&self, genome: &Genome, weights: &[f32]) -> Genome {
        ending_in(self.genetics.reweighted(last(genome), weights), genome, genome.pedigree)
    }

    fn viability(&self, genome: &Genome) -> Result<u32, Rejection> {
        self.genetics.viability(last(genome))
    }

    fn diagram(&self, _: &Genome) -> Option<crate::Diagram> {
        None
    }

    fn write(&self, genome: &Genome) -> Value {
        json!({ "motions": Vec::from_iter(Self::parts(genome).iter().map(|part| self.genetics.write(part))) })
    }

    /// The genes of one part alone are a series that has just begun.
    fn read(&self, stored: &Value) -> Result<Genome, String> {
        let parts =
            stored.get("motions").map_or(Some(std::slice::from_ref(stored)), |it| Some(it.as_array()?));
        let parts = parts.filter(|parts| (1..=self.longest).contains(&parts.len()));
        let parts =
            parts.ok_or_else(|| format!("this chain needs a list of 1 to {} \"motions\"", self.longest))?;
        let read =
            |(number, genes)| self.genetics.read(genes).map_err(|why| format!("in motion {number}: {why}"));
        Ok(Genome::new(Parts((1..).zip(parts).map(read).collect::<Result<_, _>>()?), Pedigree::default()))
    }
}
