//! What can be wrong with a configuration, a marker, a pattern or a time. All wording is here.

use std::fmt;

/// Why a text is not what it was given as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Kind>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Config { line: usize, problem: String },
    Glob(String),
    Marker,
    Time(String),
}

impl From<Kind> for Error {
    fn from(kind: Kind) -> Self {
        Self(Box::new(kind))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Kind::Config { line, problem } => write!(f, "line {line}: {problem}"),
            Kind::Glob(problem) => f.write_str(problem),
            Kind::Marker => {
                f.write_str("a marker is one HTML comment or its text, such as <!-- acme:agent -->")
            }
            Kind::Time(text) => write!(f, "`{text}` is not a time such as 2026-03-01T09:00:00Z"),
        }
    }
}

impl std::error::Error for Error {}
