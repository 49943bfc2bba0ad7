//! The checks on a head commit: CI jobs, commit statuses and builds.

use serde::Deserialize;

use super::{Author, ItemId, Time};

/// The latest run of one check.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Check {
    /// The forge's id.
    pub id: ItemId,
    /// The name that the pull request shows.
    pub name: String,
    /// The app or account that reported it.
    pub author: Author,
    /// How far it has got.
    #[serde(default)]
    pub state: CheckState,
    /// Whether the base branch's rules demand that it passes.
    #[serde(default)]
    pub required: bool,
    /// How it ended and what it said.
    #[serde(default)]
    pub summary: String,
    /// Where its details are.
    pub url: Option<String>,
    /// The workflow run or pipeline that it is a job of. Jobs that share one are siblings.
    pub run: Option<String>,
    /// When it started.
    pub started_at: Option<Time>,
    /// When it ended.
    pub ended_at: Option<Time>,
    /// The lines of its log that say why it failed.
    pub excerpt: Option<String>,
    /// Why its log is not in the excerpt.
    #[serde(skip)]
    pub(crate) why_no_log: Option<String>,
    /// `None` unless the forge's own CI ran it.
    #[serde(skip)]
    pub(crate) job: Option<Job>,
}

/// How a forge's own CI knows a job.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) id: u64,
    /// Where it ran, if that may be another project.
    pub(crate) project: Option<String>,
}

/// How far a check has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CheckState {
    /// It is required, and has not reported.
    Missing,
    /// A person has to allow or start it.
    AwaitsApproval,
    /// It is queued or running.
    Running,
    /// It passed, was skipped, or is allowed to fail.
    Passed,
    /// It was stopped before it ended.
    Cancelled,
    /// It failed.
    #[default]
    Failed,
    /// The forge gave a state that this release does not know.
    Unknown,
}

impl CheckState {
    pub(crate) fn is_failing(self) -> bool {
        matches!(self, Self::Failed | Self::Cancelled)
    }
}

impl Check {
    /// A failed check with no summary or link.
    #[must_use]
    pub fn new(id: ItemId, name: impl Into<String>, author: Author) -> Self {
        Self {
            id,
            name: name.into(),
            author,
            state: CheckState::Failed,
            required: false,
            summary: String::new(),
            url: None,
            run: None,
            started_at: None,
            ended_at: None,
            excerpt: None,
            why_no_log: None,
            job: None,
        }
    }
}
