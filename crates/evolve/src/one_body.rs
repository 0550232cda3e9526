//! Operators that vary only the brain, though the encoding could vary the body too.

use base::{Diagram, DynEncoding, Genome, MarkedGene, Operator, Rejection, Stream};
use serde_json::Value;

/// An encoding in which all genomes have one body, and only brains vary. Crossover is a mutation of the first parent,
/// since a body's graph holds its brain and cannot be crossed apart from it.
pub(crate) struct OneBody<'a> {
    /// The operators under which the body could vary.
    pub encoding: &'a dyn DynEncoding,
    /// The genome whose body all others have.
    pub model: Genome,
}

impl DynEncoding for OneBody<'_> {
    fn founder(&self, stream: &mut Stream) -> Genome {
        self.encoding.with_new_brain(&self.model, stream)
    }

    fn mutant(&self, parent: &Genome, rate: f32, stream: &mut Stream) -> Genome {
        let mut mutant = (0..stream.rounded(rate)).fold(parent.clone(), |it, _| self.tuned(&it, stream));
        mutant.pedigree = parent.pedigree.child(Operator::Mutation, None);
        mutant
    }

    fn crossed(&self, first: &Genome, _: &Genome, stream: &mut Stream) -> Genome {
        self.mutant(first, 1.0, stream)
    }

    fn grafted(&self, first: &Genome, _: &Genome, stream: &mut Stream) -> Genome {
        self.mutant(first, 1.0, stream)
    }

    fn tuned(&self, genome: &Genome, stream: &mut Stream) -> Genome {
        self.encoding.tuned(genome, stream)
    }

    fn with_new_brain(&self, genome: &Genome, stream: &mut Stream) -> Genome {
        self.encoding.with_new_brain(genome, stream)
    }

    fn point(&self, _: &Genome) -> Option<Vec<f32>> {
        None
    }

    fn sampled(&self, _: &Genome, _: &[f32]) -> Genome {
        unreachable!("no genome has a point")
    }

    fn brain_weights(&self, genome: &Genome) -> Option<Vec<f32>> {
        self.encoding.brain_weights(genome)
    }

    fn reweighted(&self, genome: &Genome, weights: &[f32]) -> Genome {
        self.encoding.reweighted(genome, weights)
    }

    fn marked_genes(&self, genome: &Genome) -> Option<Vec<MarkedGene>> {
        self.encoding.marked_genes(genome)
    }

    fn crossed_aligned(&self, fitter: &Genome, other: &Genome, stream: &mut Stream) -> Genome {
        self.crossed(fitter, other, stream)
    }

    fn viability(&self, genome: &Genome) -> Result<u32, Rejection> {
        self.encoding.viability(genome)
    }

    fn diagram(&self, genome: &Genome) -> Option<Diagram> {
        self.encoding.diagram(genome)
    }

    fn write(&self, genome: &Genome) -> Value {
        self.encoding.write(genome)
    }

    fn read(&self, stored: &Value) -> Result<Genome, String> {
        self.encoding.read(stored)
    }
}
