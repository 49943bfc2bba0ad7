//! All that waits on one person, in three lists. Pure: it is built from parts, in whatever order they come.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;

use super::{Entry, Reviewed};
use crate::feedback::{Report, Status, Time, Wait};
use crate::forge::Found;
use crate::triage::Counts;

/// With serde it is the output of `status --format json`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Work {
    /// Your open pull requests: those that need you, then the ready, the waiting and the unknown.
    pub mine: Vec<Own>,
    /// The inbox's open rows, in its order.
    pub inbox: Vec<Entry>,
    /// Others' open pull requests that you have reviewed, those with news first.
    pub reviewed: Vec<Reviewed>,
    /// What could not be read. While there is any, an empty list proves nothing.
    pub unreadable: Vec<Unreadable>,
    /// Why a list may be short.
    pub warnings: Vec<String>,
    /// Whether the forge cannot list the last two.
    #[serde(skip)]
    pub(super) lacks_reviews: bool,
    /// The lists that may be short.
    #[serde(skip)]
    pub(super) incomplete: Vec<List>,
    /// The rows that are from an earlier reading, as the last one failed.
    #[serde(skip)]
    pub(super) stale: HashSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum List {
    Mine,
    Inbox,
    Reviewed,
}

/// One of your pull requests.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Own {
    /// `OWNER/REPO#N`, or GitLab's `GROUP/PROJECT!N`.
    #[serde(rename = "ref")]
    pub reference: String,
    /// Its title.
    pub title: String,
    /// Its web page.
    pub url: String,
    /// As in its [`Report`], and `unknown` when it could not be read.
    pub status: Status,
    /// As in its report.
    pub waiting_on: Vec<Wait>,
    /// As in its report.
    pub counts: Counts,
    /// What comes next, in a few words.
    pub next: String,
}

/// Something that could not be read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unreadable {
    /// A pull request, a repository, an owner, `search` or `inbox`.
    #[serde(rename = "ref")]
    pub reference: String,
    /// Why.
    pub error: String,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} could not be read: {}", self.reference, self.error)
    }
}

/// One answer of the forge's.
#[derive(Debug)]
pub(crate) enum Part {
    /// Which pull requests there are. It comes before any of them is read.
    Listed {
        mine: Vec<Own>,
        reviewed: HashSet<String>,
    },
    Inbox(Vec<Entry>),
    Own(Own),
    /// `None` when it turns out to be closed, or not to have your review.
    Reviewed(String, Option<Reviewed>),
    /// With the lists that it may be missing from.
    Unreadable(Unreadable, &'static [List]),
    /// Of the inbox.
    Warning(String),
    LacksReviews(String),
}

impl Work {
    /// Forgets the faults of the last reading, and keeps its rows until newer ones come.
    #[cfg(feature = "ui")]
    pub(crate) fn begin_again(&mut self) {
        (self.unreadable, self.warnings, self.incomplete) = Default::default();
    }

    pub(crate) fn add(&mut self, parts: Vec<Part>) {
        for part in parts {
            self.take(part);
        }
        let rank = |status| {
            [Status::NeedsAuthor, Status::Ready, Status::Waiting]
                .iter()
                .position(|&it| it == status)
        };
        self.mine.retain(|row| !matches!(row.status, Status::Merged | Status::Closed));
        self.mine.sort_by_cached_key(|row| {
            (rank(row.status).unwrap_or(usize::MAX), by_name(&row.reference))
        });
        self.reviewed.sort_by_cached_key(|row| {
            (
                Reverse((row.awaiting_answer > 0, row.awaiting_resolve > 0, row.pushed_since)),
                by_name(&row.reference),
            )
        });
        self.unreadable.sort_by_cached_key(|row| by_name(&row.reference));
    }

    fn take(&mut self, part: Part) {
        match part {
            Part::Listed { mine, reviewed } => {
                let mut known: HashMap<String, Own> =
                    self.mine.drain(..).map(|it| (it.reference.clone(), it)).collect();
                self.mine = mine
                    .into_iter()
                    .map(|new| known.remove(&new.reference).unwrap_or(new))
                    .collect();
                self.reviewed.retain(|row| reviewed.contains(&row.reference));
            }
            Part::Inbox(rows) => self.inbox = rows,
            Part::Own(new) => {
                self.stale.remove(&new.reference);
                self.mine.retain(|row| row.reference != new.reference);
                self.mine.push(new);
            }
            Part::Reviewed(reference, new) => {
                self.stale.remove(&reference);
                self.reviewed.retain(|row| row.reference != reference);
                self.reviewed.extend(new);
            }
            Part::Unreadable(what, lists) => {
                match self.mine.iter_mut().find(|row| row.reference == what.reference) {
                    Some(row) if row.status == Status::Unknown => {
                        "could not be read".clone_into(&mut row.next);
                    }
                    _ => _ = self.stale.insert(what.reference.clone()),
                }
                self.incomplete.extend(lists);
                self.unreadable.push(what);
            }
            Part::Warning(warning) => {
                self.incomplete.push(List::Inbox);
                self.warnings.push(warning);
            }
            Part::LacksReviews(why) => {
                self.lacks_reviews = true;
                self.warnings.push(why);
            }
        }
    }
}

/// By repository, and then so that #9 comes before #10.
fn by_name(reference: &str) -> (String, usize, String) {
    let (repository, number) = reference.rsplit_once(['#', '!']).unwrap_or((reference, ""));
    (repository.to_lowercase(), number.len(), number.to_owned())
}

impl Own {
    /// One of which nothing is known but `next`.
    pub(super) fn unread(found: &Found, next: &str) -> Self {
        Self {
            reference: found.reference().to_string(),
            title: found.title.clone(),
            url: found.url.clone(),
            status: Status::Unknown,
            waiting_on: Vec::new(),
            counts: Counts::default(),
            next: next.to_owned(),
        }
    }

    pub(super) fn of(found: &Found, report: Report, now: Time) -> Self {
        let unread = Self::unread(found, &report.next_step(now));
        Self {
            status: report.status,
            waiting_on: report.waiting_on,
            counts: report.counts,
            ..unread
        }
    }
}
