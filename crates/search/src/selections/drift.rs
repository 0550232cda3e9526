//! Genetic drift: variation without selection.

use base::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::earliest_of;
use crate::{Member, Selection};

/// Genetic drift, as a control. Parents are drawn without regard to their scores, and the children replace the population.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Drift {}

impl Selection for Drift {
    fn parents(&self, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
        earliest_of(1, members, count, stream)
    }
}
