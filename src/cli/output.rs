//! The one way that a command writes to standard output.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::Failure;
use crate::plain;

const BUFFER_BYTES: usize = 64 << 10;
const DEFAULT_WIDTH: usize = 80;
const MAX_WIDTH: usize = 100;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Format {
    /// A person
    #[default]
    Text,
    /// A program
    Json,
}

/// How many columns text should fill.
pub(super) fn width() -> usize {
    full_width().min(MAX_WIDTH)
}

/// The terminal's, or else `COLUMNS`.
pub(super) fn full_width() -> usize {
    let columns =
        terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    let stated = || std::env::var("COLUMNS").ok()?.parse().ok().filter(|&columns| columns > 0);
    columns.or_else(stated).unwrap_or(DEFAULT_WIDTH)
}

/// Writes `value` indented by two spaces, with a final newline.
pub(super) fn json(value: &impl Serialize) -> Result<(), Failure> {
    let mut stdout = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    let written = serde_json::to_writer_pretty(&mut stdout, value).map_err(io::Error::from);
    outcome(written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()))
}

/// As [`json`], but also escapes the control characters that JSON lets through.
pub(super) fn inert_json(value: &impl Serialize) -> Result<(), Failure> {
    let json = serde_json::to_string_pretty(value).map_err(Failure::new)?;
    text(plain::json(&json) + "\n")
}

/// Keeps the colours on a terminal, and drops them elsewhere.
pub(super) fn styled(text: &str) -> Result<(), Failure> {
    write(anstream::stdout().lock(), plain::without_commands(text).as_bytes())
}

pub(super) fn text(text: impl AsRef<str>) -> Result<(), Failure> {
    verbatim(plain::without_commands(text.as_ref()).as_bytes())
}

/// For what holds none of other people's text, or is meant for a CI runner to obey.
pub(super) fn verbatim(bytes: &[u8]) -> Result<(), Failure> {
    write(io::stdout().lock(), bytes)
}

fn write(mut stdout: impl Write, bytes: &[u8]) -> Result<(), Failure> {
    outcome(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// A closed pipe means that the reader has all it wants, as with `| head`.
pub(super) fn outcome(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}
