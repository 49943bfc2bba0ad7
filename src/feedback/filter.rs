//! What can narrow a report to some of its actionable items.

use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use super::error::Kind;
use super::{Error, Login};
use crate::triage::AuthorKind;

/// Whose feedback is wanted. It parses from `people`, `bots` or a login, which may have an `@`.
///
/// ```
/// use reviewthread::feedback::Writer;
///
/// assert_eq!(Writer::from("bots"), Writer::Bots);
/// assert_eq!(Writer::from("@bots"), Writer::Named("bots".into()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Writer {
    /// Anyone who is not a tool.
    People,
    /// Tools, with the checks and a conflict.
    Bots,
    /// One account.
    Named(Login),
}

impl Writer {
    pub(super) fn is(&self, login: &Login, kind: AuthorKind) -> bool {
        match self {
            Self::People => kind == AuthorKind::Human,
            Self::Bots => kind == AuthorKind::Bot,
            Self::Named(named) => named == login,
        }
    }
}

impl From<&str> for Writer {
    fn from(text: &str) -> Self {
        match text.trim() {
            text if text.eq_ignore_ascii_case("people") => Self::People,
            text if text.eq_ignore_ascii_case("bots") => Self::Bots,
            login => Self::Named(login.into()),
        }
    }
}

/// A pattern for paths, as in `.gitignore`: a bare name matches at any depth, and a folder matches
/// all that it holds.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct PathGlob(GlobMatcher);

impl PathGlob {
    pub(super) fn matches(&self, path: Option<&str>) -> bool {
        path.is_some_and(|path| self.0.is_match(path))
    }
}

impl FromStr for PathGlob {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let name = typed.trim_end_matches('/');
        let anywhere = if name.contains('/') { "" } else { "**/" };
        let name = name.trim_start_matches("./").trim_start_matches('/');
        let pattern = match name {
            "." => "**".to_owned(),
            _ => format!("{{{anywhere}{name},{anywhere}{name}/**}}"),
        };
        match GlobBuilder::new(&pattern).literal_separator(true).build() {
            Ok(glob) => Ok(Self(glob.compile_matcher())),
            Err(cause) => Err(Kind::Glob(cause.kind().to_string()).into()),
        }
    }
}

impl TryFrom<String> for PathGlob {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self, Error> {
        typed.parse()
    }
}
