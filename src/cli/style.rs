//! The colours that commands share.

use anstyle::{AnsiColor, Style};

use crate::feedback::{Severity, Status};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const PLACE: Style = AnsiColor::Cyan.on_default().bold();

pub(super) fn status_style(status: Status) -> Style {
    match status {
        Status::Ready | Status::Merged => AnsiColor::Green.on_default().bold(),
        Status::NeedsAuthor => AnsiColor::Red.on_default().bold(),
        Status::Waiting | Status::Unknown => AnsiColor::Yellow.on_default().bold(),
        Status::Closed => BOLD,
    }
}

pub(super) fn severity_style(level: Severity) -> Style {
    match level {
        Severity::Critical => AnsiColor::Red.on_default().bold(),
        Severity::High => AnsiColor::Red.on_default(),
        Severity::Medium => AnsiColor::Yellow.on_default(),
        Severity::Low | Severity::Info => DIM,
    }
}
