//! What a report comes to, in the words that every format uses.

use super::{Outcome, Report, Status};
use crate::plain;

const MAX_NAMES: usize = 3;
const MAX_NAME_CHARS: usize = 40;

impl Report {
    /// One line that gives its status, what the author owes, and all that it waits for.
    #[must_use]
    pub fn headline(&self) -> String {
        let waits = self.waiting_on.chunk_by(|a, b| a.reason == b.reason).filter_map(|waits| {
            let names: Vec<String> =
                waits.iter().map(|wait| plain::shorten(&wait.name, MAX_NAME_CHARS)).collect();
            Some(format!("{} ({})", waits.first()?.reason, plain::some_of(&names, MAX_NAMES)))
        });
        let waits = waits.collect::<Vec<_>>().join(", ");
        let own = match self.status {
            Status::Waiting => return plain::line(&format!("{}: {waits}", self.status)),
            Status::NeedsAuthor => self.owed.join(", "),
            other => other.meaning().to_owned(),
        };
        let also = if waits.is_empty() { "" } else { "; waiting on " };
        plain::line(&format!("{}: {own}{also}{waits}", self.status))
    }

    /// What to say in place of a list, when no item is listed as actionable.
    pub(crate) fn in_place_of_items(&self) -> Option<String> {
        Some(match (self.outcome(), self.status) {
            (Outcome::Actionable, _) => return None,
            (Outcome::Clear, Status::NeedsAuthor) => {
                "What is actionable is not listed here.".to_owned()
            }
            (Outcome::Clear, Status::Waiting) => "The author has nothing to do yet.".to_owned(),
            (outcome, _) => outcome.to_string(),
        })
    }
}
