//! What a forge's own CI can tell of a failed job, and do about it.

use url::Url;

use super::Error;
use crate::feedback::{Annotation, ItemId, LogReader};

/// All that is known of why a job failed.
#[derive(Default)]
pub(super) struct Trace {
    pub(super) failed_steps: Vec<String>,
    pub(super) annotations: Vec<Annotation>,
    /// `None` for a check that keeps no log on the forge.
    pub(super) log: Option<Result<LogReader, Error>>,
}

/// Failed jobs that the forge runs again together: a workflow run's on GitHub, and one job on GitLab.
#[derive(Debug)]
pub(crate) struct FailedJobs {
    pub(crate) checks: Vec<ItemId>,
    /// How often they have run on this commit, by the forge's own count.
    pub(crate) attempts: u32,
    /// Other jobs are still running, and the forge starts none again until they end.
    pub(crate) must_wait: bool,
    /// Where to ask for it.
    pub(super) route: Url,
}
