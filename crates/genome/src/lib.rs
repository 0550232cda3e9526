//! Genomes that know nothing of what they describe. A brain or a body reads its numbers through one handler,
//! [`Genes`], and so has every kind of genome, with its operators. Internal to Rabbitstew: no stable interface.

pub mod cppn;
mod direct;
mod genes;
mod sites;
mod traits;
pub mod weight;

use std::sync::Arc;

use base::{EncodingOf, Registry};
pub use direct::Direct;
use genes::Layout;
pub use genes::{Codon, Genes};
pub use sites::{Circular, Multi};
pub use traits::Trait;

/// Makes a `P` from genes. A decoder must ask for the same fields whatever their values.
pub type Decoder<P> = Box<dyn Fn(&mut Genes) -> P + Send + Sync>;

/// A `genome.kind` of the study file.
#[derive(Clone, Debug)]
pub enum GenomeKind {
    /// One number for each field that the decoder reads.
    Direct(Direct),
    /// MABE's strings of sites. A circular genome has a single chromosome.
    Sites(Multi),
}

impl Default for GenomeKind {
    fn default() -> Self {
        Self::Direct(Direct::default())
    }
}

/// The genomes that one decoder reads, of the kind whose settings are `S`.
struct Genomes<S, P> {
    settings: S,
    layout: Layout,
    decode: Decoder<P>,
    shape: fn(&P) -> u32,
}

impl GenomeKind {
    /// The genomes of this kind for a decoder. `shape` tells apart the bodies, if any, that the decoder makes.
    pub fn encoding<P: 'static>(&self, decode: Decoder<P>, shape: fn(&P) -> u32) -> Arc<dyn EncodingOf<P>> {
        let layout = Layout::of(&decode);
        match self.clone() {
            Self::Direct(settings) => Arc::new(Genomes { settings, layout, decode, shape }),
            Self::Sites(settings) => Arc::new(Genomes { settings, layout, decode, shape }),
        }
    }
}

/// The built-in kinds of genome.
pub fn kinds() -> Registry<GenomeKind> {
    Registry::<GenomeKind>::default()
        .with("direct", |settings: Direct| Ok(Box::new(GenomeKind::Direct(settings))))
        .with("circular", |settings: Circular| {
            Ok(Box::new(GenomeKind::Sites(Multi::from(settings).checked()?)))
        })
        .with("multi", |settings: Multi| Ok(Box::new(GenomeKind::Sites(settings.checked()?))))
}
