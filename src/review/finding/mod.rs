//! A finding that has been checked.

mod anchor;
pub(super) mod id;
pub(super) mod surroundings;

use std::ops::RangeInclusive;

use serde::Serialize;

pub(super) use anchor::Anchor;
use surroundings::Surroundings;

use super::{Category, FindingType, Priority};
use crate::feedback::{Severity, Side};

/// Something wrong with a change. Until it is identified, its `Id` is `()`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding<Id = String> {
    /// Sixteen hex digits, which stay the same from one review to the next.
    pub id: Id,
    /// From the repository's root.
    pub file: String,
    /// Whether its lines are in the file after the change, or were removed by it.
    pub side: Side,
    /// On that side, from 1.
    pub start_line: usize,
    /// Its last line.
    pub end_line: usize,
    /// How much it matters.
    pub severity: Severity,
    /// What follows from its severity and its category.
    pub priority: Priority,
    /// What it is about.
    pub category: Category,
    /// What sort of fault it is.
    #[serde(rename = "type")]
    pub kind: FindingType,
    /// From 0 to 1, as its reviewer put it.
    pub confidence: f64,
    /// Its gist, on one line.
    pub title: String,
    /// What triggers it, and what goes wrong.
    pub body: String,
    /// What should replace exactly its lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// Its lines as they stand, when it has a suggestion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    /// Why the suggestion that came with it is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion_withheld: Option<String>,
    /// How `fix` finds those lines again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) surroundings: Option<Surroundings>,
    /// How the next review tells whether its lines still stand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) anchor: Option<Anchor>,
    /// The id of the team's rule that it violates, or the file that holds that rule in prose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Whether its lines are in the diff, so that it can be an inline comment.
    pub in_diff: bool,
    /// Whether it was worked out from the code, with no model.
    pub certain: bool,
    /// Whether it is an earlier review's, which stays open as its lines stand.
    pub carried: bool,
}

/// A finding that has been verified, and has no id yet.
pub(super) type Unidentified = Finding<()>;

impl Unidentified {
    /// A critical bug that nobody doubts, on one line.
    pub(super) fn new(file: String, line: usize, title: String, body: String) -> Self {
        Self {
            id: (),
            file,
            side: Side::New,
            start_line: line,
            end_line: line,
            severity: Severity::Critical,
            priority: Priority::P0,
            category: Category::Bug,
            kind: FindingType::Logic,
            confidence: 1.0,
            title,
            body,
            suggestion: None,
            original: None,
            suggestion_withheld: None,
            surroundings: None,
            anchor: None,
            rule: None,
            in_diff: false,
            certain: false,
            carried: false,
        }
    }

    pub(super) fn identified(self, id: String) -> Finding {
        Finding {
            id,
            file: self.file,
            side: self.side,
            start_line: self.start_line,
            end_line: self.end_line,
            severity: self.severity,
            priority: self.priority,
            category: self.category,
            kind: self.kind,
            confidence: self.confidence,
            title: self.title,
            body: self.body,
            suggestion: self.suggestion,
            original: self.original,
            suggestion_withheld: self.suggestion_withheld,
            surroundings: self.surroundings,
            anchor: self.anchor,
            rule: self.rule,
            in_diff: self.in_diff,
            certain: self.certain,
            carried: self.carried,
        }
    }
}

impl<Id> Finding<Id> {
    pub(super) fn lines(&self) -> RangeInclusive<usize> {
        self.start_line..=self.end_line
    }

    /// `path:line`, or `path:first-last`.
    #[must_use]
    pub fn place(&self) -> String {
        let last = (self.end_line > self.start_line).then(|| format!("-{}", self.end_line));
        format!("{}:{}{}", self.file, self.start_line, last.unwrap_or_default())
    }

    /// What follows its place, as the number of a removed line is that in the old file.
    pub(crate) fn side_note(&self) -> &'static str {
        if self.side == Side::Old { " (removed)" } else { "" }
    }

    /// Its suggestion as the lines of a diff.
    pub(crate) fn fix_as_diff(&self) -> Option<String> {
        let removed = self.original.as_ref()?.split('\n').map(|line| format!("-{line}"));
        let added = self.suggestion.as_ref()?.split('\n').map(|line| format!("+{line}"));
        Some(removed.chain(added).collect::<Vec<_>>().join("\n"))
    }
}

/// How many lines lie between two ranges, or 0 when they share one.
pub(super) fn distance(a: &RangeInclusive<usize>, b: &RangeInclusive<usize>) -> usize {
    a.start().max(b.start()).saturating_sub(*a.end().min(b.end()))
}
