//! The one way to read something again and again: the pause between polls, and which failures are outlasted.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{Error, Nature};

const MAX_BACKOFF: Duration = Duration::from_mins(15);

/// GitHub asks for at least this after a rate limit that names no end.
const RATE_LIMIT_PAUSE: Duration = Duration::from_mins(1);

/// A token that has worked is sometimes refused for a moment. One that stays refused has expired.
const MAX_REFUSALS: u32 = 3;

/// An error of a poll, which may be the forge's.
pub(crate) trait PollError {
    fn of_forge(&self) -> Option<&Error>;
}

impl PollError for Error {
    fn of_forge(&self) -> Option<&Error> {
        Some(self)
    }
}

#[derive(Debug)]
pub(crate) struct Poller {
    interval: Duration,
    /// No pause goes past it.
    deadline: Option<Instant>,
    /// Is told of each failure that is outlasted.
    warn: fn(&str),
    has_worked: bool,
    /// Before the next poll.
    pause: Duration,
    /// Both since the last success.
    backoff: Duration,
    refusals: u32,
}

impl Poller {
    /// The first poll comes at once.
    pub(crate) fn every(interval: Duration, warn: fn(&str)) -> Self {
        let pause = Duration::ZERO;
        Self {
            interval,
            deadline: None,
            warn,
            has_worked: false,
            pause,
            backoff: interval,
            refusals: 0,
        }
    }

    pub(crate) fn lasting(self, limit: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(limit), ..self }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.time_left().is_zero()
    }

    fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()))
    }

    /// Waits for the next poll's turn, and repeats it until it succeeds or it is time to give up.
    pub(crate) async fn next<T, F: Future<Output = Result<T, Error>>>(
        &mut self,
        poll: impl Fn() -> F,
    ) -> Result<T, Error> {
        loop {
            if let Some(value) = self.once(poll()).await? {
                return Ok(value);
            }
        }
    }

    /// Waits for its turn, and then runs `poll`. `None` after a failure that may pass.
    pub(crate) async fn once<T, E: PollError>(
        &mut self,
        poll: impl Future<Output = Result<T, E>>,
    ) -> Result<Option<T>, E> {
        sleep(self.pause.min(self.time_left())).await;
        match poll.await {
            Ok(value) => {
                self.note_success();
                Ok(Some(value))
            }
            Err(error) if error.of_forge().is_some_and(|cause| self.outlasts(cause)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn note_success(&mut self) {
        (self.has_worked, self.pause, self.backoff, self.refusals) =
            (true, self.interval, self.interval, 0);
    }

    fn outlasts(&mut self, error: &Error) -> bool {
        let may_pass =
            error.is_transient() || (self.has_worked && error.nature() == Nature::Garbled);
        self.refusals += u32::from(!may_pass);
        let is_rate_limit = error.nature() == Nature::RateLimit;
        let asked =
            error.retry_after().or(is_rate_limit.then_some(RATE_LIMIT_PAUSE)).unwrap_or_default();
        if self.refusals >= if self.has_worked { MAX_REFUSALS } else { 1 }
            || asked >= self.time_left()
        {
            return false;
        }
        self.pause = self.backoff.max(asked).min(self.time_left());
        self.backoff = (self.backoff * 2).min(MAX_BACKOFF).max(self.interval);
        (self.warn)(&format!("{error}; trying again in {:.0?}", self.pause));
        true
    }
}
