//! The one word for where a pull request stands.

use std::fmt;

use serde::Serialize;

/// Whether a pull request can merge, or whose turn it is. The first that holds, in this order, wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// It has been merged.
    Merged,
    /// It was closed without merging.
    Closed,
    /// Something is actionable.
    NeedsAuthor,
    /// It [waits](super::Wait) for someone or something else.
    Waiting,
    /// Everything was read, and nothing stands in the way.
    Ready,
    /// Nothing that was read stands in the way, but not everything was read.
    Unknown,
}

impl Status {
    /// Every status, in order.
    pub const ALL: &[Self] =
        &[Self::Merged, Self::Closed, Self::NeedsAuthor, Self::Waiting, Self::Ready, Self::Unknown];

    fn row(self) -> (&'static str, &'static str) {
        match self {
            Self::Merged => ("merged", "it has been merged"),
            Self::Closed => ("closed", "it was closed without merging"),
            Self::NeedsAuthor => ("needs-author", "something is actionable"),
            Self::Waiting => ("waiting", "it waits for someone or something else"),
            Self::Ready => ("ready", "everything was read, and nothing stands in the way"),
            Self::Unknown => ("unknown", "not all that decides a merge was read"),
        }
    }

    /// The name used in JSON and in text.
    #[must_use]
    pub fn as_str(self) -> &'static str {
        self.row().0
    }

    /// When it holds, in words.
    #[must_use]
    pub fn meaning(self) -> &'static str {
        self.row().1
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
