//! Genomes: written with their own types, and handled by searches without knowing them.

use std::any::Any;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Diagram, Operator, Pedigree, Rejection, Stream};

/// A kind of genome, with its operators and what it develops into.
///
/// Implement this; [`DynEncoding`] and [`EncodingOf`] then follow.
pub trait Encoding: Send + Sync + 'static {
    /// What is inherited. Its serialised form is stored in results, so it must stay readable.
    type Genes: Serialize + DeserializeOwned + Send + Sync + 'static;
    /// What the genes make.
    type Phenotype;

    /// The genes of a random founder.
    fn random(&self, stream: &mut Stream) -> Self::Genes;
    /// A changed copy. A `rate` of 1 makes a few small changes, whatever the genome's size.
    fn mutate(&self, genes: &Self::Genes, rate: f32, stream: &mut Stream) -> Self::Genes;
    /// Crossover: stretches of each parent in turn. An encoding without it mutates the first parent.
    fn cross(&self, first: &Self::Genes, _second: &Self::Genes, stream: &mut Stream) -> Self::Genes {
        self.mutate(first, 1.0, stream)
    }
    /// Grafting: the first parent, with one coherent piece of the second. An encoding without it uses crossover.
    fn graft(&self, first: &Self::Genes, second: &Self::Genes, stream: &mut Stream) -> Self::Genes {
        self.cross(first, second, stream)
    }
    /// Says what is wrong with genes from a file. Genes that pass must be safe to vary and develop.
    fn check(&self, genes: &Self::Genes) -> Result<(), String>;
    /// Makes the phenotype.
    fn develop(&self, genes: &Self::Genes) -> Result<Self::Phenotype, Rejection>;
    /// A mutant with the same body.
    fn tune(&self, genes: &Self::Genes, stream: &mut Stream) -> Self::Genes {
        self.mutate(genes, 1.0, stream)
    }
    /// The same body with a brain that is drawn as a founder's is. Genes that describe both a body and a brain must
    /// override this and [`Encoding::tune`].
    fn new_brain(&self, _genes: &Self::Genes, stream: &mut Stream) -> Self::Genes {
        self.random(stream)
    }
    /// A digest of the phenotype's body, if bodies can differ.
    fn shape(&self, _phenotype: &Self::Phenotype) -> u32 {
        0
    }
    /// The genes as a point in a space of fixed dimension, if they are such. Founders spread about 1 around zero.
    fn to_point(&self, _genes: &Self::Genes) -> Option<Vec<f32>> {
        None
    }
    /// The genes that are nearest to a point in that space.
    fn nearest_to(&self, _point: &[f32]) -> Option<Self::Genes> {
        None
    }
    /// The numbers of the brain that a learner may change, if it has such. They are on the scale of [`Encoding::to_point`].
    fn weights(&self, genes: &Self::Genes) -> Option<Vec<f32>> {
        self.to_point(genes)
    }
    /// A copy of `genes` that has other [`Encoding::weights`].
    fn with_weights(&self, _genes: &Self::Genes, weights: &[f32]) -> Option<Self::Genes> {
        self.nearest_to(weights)
    }
    /// The genes as NEAT compares them, if it can. By default these are the coordinates of [`Encoding::to_point`].
    fn markings(&self, genes: &Self::Genes) -> Option<Vec<MarkedGene>> {
        Some((0..).zip(self.to_point(genes)?).map(|(marking, value)| MarkedGene { marking, value }).collect())
    }
    /// NEAT's crossover: the structure of the `fitter` parent, in which each gene that the `other` has too may come from
    /// either. An encoding without it uses its usual crossover.
    fn cross_aligned(&self, fitter: &Self::Genes, other: &Self::Genes, stream: &mut Stream) -> Self::Genes {
        self.cross(fitter, other, stream)
    }
    /// The body that genes describe, if they describe one as a graph.
    fn draw(&self, _genes: &Self::Genes) -> Option<Diagram> {
        None
    }
}

/// A gene with its historical marking (Stanley and Miikkulainen 2002).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkedGene {
    /// A number that the gene shares with its counterparts in other genomes, and with no other gene of its own.
    pub marking: u32,
    /// The gene's weight, on the scale of [`Encoding::to_point`], or zero if it has none.
    pub value: f32,
}

/// The genes of any encoding. Cheap to clone.
#[derive(Clone)]
pub struct Genome {
    genes: Arc<dyn Any + Send + Sync>,
    /// The individual's identity and parentage.
    #[doc(hidden)]
    pub pedigree: Pedigree,
}

impl Genome {
    /// Hides the type of some genes.
    #[doc(hidden)]
    pub fn new(genes: impl Any + Send + Sync, pedigree: Pedigree) -> Self {
        Self { genes: Arc::new(genes), pedigree }
    }

    /// The genes, for the encoding that made them and so knows their type.
    #[doc(hidden)]
    pub fn genes<G: Any>(&self) -> &G {
        self.genes.downcast_ref().expect("a genome is only handled by the encoding that made it")
    }
}

/// An [`Encoding`] with its types hidden: the operators with which any search or learner varies a [`Genome`].
pub trait DynEncoding: Send + Sync {
    /// See [`Encoding::random`].
    fn founder(&self, stream: &mut Stream) -> Genome;
    /// See [`Encoding::mutate`].
    fn mutant(&self, parent: &Genome, rate: f32, stream: &mut Stream) -> Genome;
    /// See [`Encoding::cross`].
    fn crossed(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome;
    /// See [`Encoding::graft`].
    fn grafted(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome;
    /// See [`Encoding::tune`]. It is the same individual, with the same pedigree.
    fn tuned(&self, genome: &Genome, stream: &mut Stream) -> Genome;
    /// See [`Encoding::new_brain`]. It is a random founder, with no parent.
    fn with_new_brain(&self, genome: &Genome, stream: &mut Stream) -> Genome;
    /// See [`Encoding::to_point`].
    fn point(&self, genome: &Genome) -> Option<Vec<f32>>;
    /// See [`Encoding::nearest_to`]. It counts as a child of `parent`, which must have a point.
    fn sampled(&self, parent: &Genome, point: &[f32]) -> Genome;
    /// See [`Encoding::weights`].
    fn brain_weights(&self, genome: &Genome) -> Option<Vec<f32>>;
    /// See [`Encoding::with_weights`]. It is the same individual, which must have weights.
    fn reweighted(&self, genome: &Genome, weights: &[f32]) -> Genome;
    /// See [`Encoding::markings`].
    fn marked_genes(&self, genome: &Genome) -> Option<Vec<MarkedGene>>;
    /// See [`Encoding::cross_aligned`].
    fn crossed_aligned(&self, fitter: &Genome, other: &Genome, stream: &mut Stream) -> Genome;
    /// Whether the genome develops and, if so, its [`Encoding::shape`].
    fn viability(&self, genome: &Genome) -> Result<u32, Rejection>;
    /// See [`Encoding::draw`].
    fn diagram(&self, genome: &Genome) -> Option<Diagram>;
    /// A genome's genes, as they are stored.
    fn write(&self, genome: &Genome) -> Value;
    /// Checks stored genes, and makes a genome of them.
    fn read(&self, stored: &Value) -> Result<Genome, String>;

    /// A genome's genes and its pedigree, for a search that is to resume.
    fn save(&self, genome: &Genome) -> Value {
        json!({ "pedigree": genome.pedigree, "genes": self.write(genome) })
    }

    /// The genome that [`DynEncoding::save`] wrote.
    fn restore(&self, saved: &Value) -> Result<Genome, String> {
        let pedigree =
            serde_json::from_value(saved["pedigree"].clone()).map_err(|error| error.to_string())?;
        Ok(Genome { pedigree, ..self.read(&saved["genes"])? })
    }
}

/// A [`DynEncoding`] whose genomes develop into a `P`.
pub trait EncodingOf<P>: DynEncoding {
    /// See [`Encoding::develop`].
    fn phenotype(&self, genome: &Genome) -> Result<P, Rejection>;
}

impl<E: Encoding> DynEncoding for E {
    fn founder(&self, stream: &mut Stream) -> Genome {
        Genome::new(self.random(stream), Pedigree::random())
    }

    fn mutant(&self, parent: &Genome, rate: f32, stream: &mut Stream) -> Genome {
        let pedigree = parent.pedigree.child(Operator::Mutation, None);
        Genome::new(self.mutate(parent.genes(), rate, stream), pedigree)
    }

    fn crossed(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome {
        let pedigree = first.pedigree.child(Operator::Crossover, Some(&second.pedigree));
        Genome::new(self.cross(first.genes(), second.genes(), stream), pedigree)
    }

    fn grafted(&self, first: &Genome, second: &Genome, stream: &mut Stream) -> Genome {
        let pedigree = first.pedigree.child(Operator::Grafting, Some(&second.pedigree));
        Genome::new(self.graft(first.genes(), second.genes(), stream), pedigree)
    }

    fn tuned(&self, genome: &Genome, stream: &mut Stream) -> Genome {
        Genome::new(self.tune(genome.genes(), stream), genome.pedigree)
    }

    fn with_new_brain(&self, genome: &Genome, stream: &mut Stream) -> Genome {
        Genome::new(self.new_brain(genome.genes(), stream), Pedigree::random())
    }

    fn point(&self, genome: &Genome) -> Option<Vec<f32>> {
        self.to_point(genome.genes())
    }

    fn sampled(&self, parent: &Genome, point: &[f32]) -> Genome {
        let genes = self.nearest_to(point).expect("genes that have points are at points");
        Genome::new(genes, parent.pedigree.child(Operator::Sampling, None))
    }

    fn brain_weights(&self, genome: &Genome) -> Option<Vec<f32>> {
        self.weights(genome.genes())
    }

    fn reweighted(&self, genome: &Genome, weights: &[f32]) -> Genome {
        let genes = self.with_weights(genome.genes(), weights).expect("genes that give weights take them");
        Genome::new(genes, genome.pedigree)
    }

    fn marked_genes(&self, genome: &Genome) -> Option<Vec<MarkedGene>> {
        self.markings(genome.genes())
    }

    fn crossed_aligned(&self, fitter: &Genome, other: &Genome, stream: &mut Stream) -> Genome {
        let pedigree = fitter.pedigree.child(Operator::Crossover, Some(&other.pedigree));
        Genome::new(self.cross_aligned(fitter.genes(), other.genes(), stream), pedigree)
    }

    fn viability(&self, genome: &Genome) -> Result<u32, Rejection> {
        self.phenotype(genome).map(|phenotype| self.shape(&phenotype))
    }

    fn diagram(&self, genome: &Genome) -> Option<Diagram> {
        self.draw(genome.genes())
    }

    fn write(&self, genome: &Genome) -> Value {
        // By way of text, so that an `f32` keeps its short form: 0.1, not 0.10000000149011612.
        let text = serde_json::to_string(genome.genes::<E::Genes>()).expect("genes are plain data");
        serde_json::from_str(&text).expect("it was JSON a moment ago")
    }

    fn read(&self, stored: &Value) -> Result<Genome, String> {
        let genes: E::Genes =
            Deserialize::deserialize(stored).map_err(|error: serde_json::Error| error.to_string())?;
        self.check(&genes)?;
        Ok(Genome::new(genes, Pedigree::default()))
    }
}

impl<E: Encoding> EncodingOf<E::Phenotype> for E {
    fn phenotype(&self, genome: &Genome) -> Result<E::Phenotype, Rejection> {
        self.develop(genome.genes())
    }
}
