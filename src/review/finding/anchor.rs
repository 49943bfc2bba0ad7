//! What a later review knows a finding's lines by.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// It is posted and passed around, so it holds hashes and none of the file's text.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Anchor {
    /// Of each line that is not blank, without its white space.
    pub(crate) lines: Vec<String>,
    /// Of what they stand under.
    pub(crate) under: String,
    /// The same for the other places that had those lines, so that none is taken for them later.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) twins: BTreeSet<String>,
}
