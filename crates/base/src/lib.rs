//! The few words that all of Rabbitstew's crates share. Internal: no stable interface.

mod abort;
mod cache;
mod diagram;
mod formula;
mod genome;
mod invalid;
mod json;
mod names;
mod outcome;
mod pedigree;
mod registry;
pub mod schema;
mod stream;

pub use abort::Abort;
pub use cache::{Cache, Digest};
pub use diagram::{Diagram, Link, word_for};
pub use formula::{Formula, Reference};
pub use genome::{DynEncoding, Encoding, EncodingOf, Genome, MarkedGene};
pub use invalid::Invalid;
pub use json::json_fault;
pub use names::{is_like, is_typo, spelling, suggestion};
pub use outcome::{Failure, Outcome, Rejection};
pub use pedigree::{Operator, Pedigree};
pub use registry::{Built, Registry, Settings, changed_key, laid_over, schema_of};
pub use stream::{Seed, Stream};

/// Rises with any change that alters a trajectory, a body grown from a genome, or a random draw.
pub const ENGINE_REVISION: u32 = 3;
