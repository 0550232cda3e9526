//! Genomes that know nothing of what they describe. A brain or a body reads its numbers through one handler,
//! [`Genes`], and so has every kind of genome, with its operators. Internal to Rabbitstew: no stable interface.

mod direct;
mod handler;
mod sites;
mod traits;
pub mod weight;

use std::sync::Arc;

use base::{EncodingOf, Registry};
pub use direct::Direct;
pub use handler::{Codon, Genes};
pub use sites::{Circular, Multi};
pub use traits::Trait;

/// Makes a `P` from genes. It must ask for the same things whatever the answers.
pub type Decoder<P> = Box<dyn Fn(&mut Genes) -> P + Send + Sync>;

/// A `genome.kind` of the study file.
#[derive(Clone, Debug)]
pub enum GenomeKind {
    /// One number for each that is read.
    Direct(Direct),
    /// MABE's. A circular genome is one with a single chromosome.
    Sites(Multi),
}

impl Default for GenomeKind {
    fn default() -> Self {
        Self::Direct(Direct::default())
    }
}

impl GenomeKind {
    /// The genomes of this kind for a decoder. `shape` tells apart the bodies, if any, that it makes.
    pub fn encoding<P: 'static>(&self, decode: Decoder<P>, shape: fn(&P) -> u32) -> Arc<dyn EncodingOf<P>> {
        let survey = handler::Survey::of(&decode);
        match self {
            Self::Direct(settings) => {
                Arc::new(direct::Numbers { settings: settings.clone(), survey, decode, shape })
            }
            Self::Sites(settings) => {
                Arc::new(sites::Chromosomes { settings: settings.clone(), survey, decode, shape })
            }
        }
    }
}

/// The built-in kinds.
pub fn kinds() -> Registry<GenomeKind> {
    Registry::<GenomeKind>::default()
        .with("direct", |settings: Direct| Ok(Box::new(GenomeKind::Direct(settings))))
        .with("circular", |settings: Circular| {
            Ok(Box::new(GenomeKind::Sites(Multi::from(settings).checked()?)))
        })
        .with("multi", |settings: Multi| Ok(Box::new(GenomeKind::Sites(settings.checked()?))))
}
