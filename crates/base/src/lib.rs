//! The few words that all of Rabbitstew's crates share. Internal: no stable interface.

mod diagram;
mod formula;
mod genome;
mod harness;
mod invalid;
mod json;
mod memo;
mod names;
mod one_body;
mod outcome;
mod pair;
mod pedigree;
mod registry;
pub mod schema;
mod series;
mod stream;

pub use diagram::{Diagram, Link, word_for};
pub use formula::Formula;
pub use genome::{Encoding, Genetics, Genome, Species};
pub use harness::{Harness, Instrument, Reads};
pub use invalid::Invalid;
pub use json::json_fault;
pub use memo::{Digest, Memo};
pub use names::{is_like, is_same_name, spelling, suggestion};
pub use one_body::OneBody;
pub use outcome::{Failure, Outcome, Rejection};
pub use pair::Pair;
pub use pedigree::{Operator, Pedigree};
pub use registry::{Built, Registry, schema_of};
pub use series::Series;
pub use stream::{Seed, Stream};

/// Rises with any change that alters a trajectory, a body grown from a genome, or a random draw.
pub const ENGINE_REVISION: u32 = 3;
