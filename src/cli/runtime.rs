//! Runs the library's async calls. Commands that need none start no runtime.

use std::time::Duration;

use indicatif::ProgressBar;
use tokio::runtime::{Builder, Runtime};

use super::{Failure, progress};

pub(super) fn start() -> Result<Runtime, Failure> {
    Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|cause| Failure::new(format!("cannot start: {cause}")))
}

pub(super) fn block_on<T, E: Into<Failure>>(
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Failure> {
    start()?.block_on(work).map_err(Into::into)
}

/// As [`block_on`], with a spinner while stderr is a terminal.
pub(super) fn with_progress<T, E: Into<Failure>>(
    message: &'static str,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Failure> {
    spinning(&start()?, message, work)
}

/// As [`with_progress`], for work that changes the spinner's message as it goes.
pub(super) fn with_spinner<T, E: Into<Failure>>(
    message: &'static str,
    work: impl AsyncFnOnce(&ProgressBar) -> Result<T, E>,
) -> Result<T, Failure> {
    spin(&start()?, message, work)
}

/// For calls that share a client, whose connections belong to one runtime.
pub(super) fn spinning<T, E: Into<Failure>>(
    runtime: &Runtime,
    message: &'static str,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Failure> {
    spin(runtime, message, async |_| work.await)
}

fn spin<T, E: Into<Failure>>(
    runtime: &Runtime,
    message: &'static str,
    work: impl AsyncFnOnce(&ProgressBar) -> Result<T, E>,
) -> Result<T, Failure> {
    progress::during(ProgressBar::new_spinner().with_message(message), |spinner| {
        spinner.enable_steady_tick(Duration::from_millis(100));
        runtime.block_on(work(spinner)).map_err(Into::into)
    })
}
