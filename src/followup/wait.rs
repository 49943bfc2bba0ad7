//! Waits for the machines that are at work on a pull request.

use std::time::Duration;

use crate::feedback::{self, Blocker, Conversation, Options, Report, Status};
use crate::forge::{Error, Poller, Remote};

const MIN_INTERVAL: Duration = Duration::from_secs(1);
const MAX_INTERVAL: Duration = Duration::from_secs(15);

/// How long [`wait`] goes on, and how often it polls.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Patience {
    limit: Duration,
    interval: Duration,
    warn: fn(&str),
}

impl Patience {
    /// Polls are a tenth of `limit` apart, but at least a second and at most 15.
    pub fn new(limit: Duration) -> Self {
        Self { limit, interval: (limit / 10).clamp(MIN_INTERVAL, MAX_INTERVAL), warn: |_| () }
    }

    /// Sets the pause between polls.
    pub fn every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Calls `warn` about each outage that is waited out.
    pub fn warning(self, warn: fn(&str)) -> Self {
        Self { warn, ..self }
    }
}

/// Takes new [snapshots](Remote::snapshot) after `first`, for as long as a machine is at work and the
/// author has nothing to do, and gives the last. It never waits for a person. `progress` is given the
/// report before each pause.
///
/// # Errors
///
/// When the forge keeps refusing, or an outage outlasts the limit.
pub async fn wait<F: Future<Output = ()>>(
    remote: &Remote,
    first: Conversation,
    options: &Options,
    patience: Patience,
    mut progress: impl FnMut(Report) -> F,
) -> Result<Conversation, Error> {
    let mut poller = Poller::every(patience.interval, patience.warn).lasting(patience.limit);
    poller.note_success();
    let mut last = first;
    while !poller.is_over() {
        let report = feedback::sort(&last, options);
        let is_at_work =
            report.status == Status::Waiting && report.waiting_on.iter().any(|it| it.machine);
        // Until the forge shows a push, what it says is of the commit before.
        if !is_at_work && !last.merging.has(&Blocker::UnseenPush) {
            break;
        }
        progress(report).await;
        last = poller.next(|| remote.snapshot()).await?;
    }
    Ok(last)
}
