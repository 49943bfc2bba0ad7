//! All that waits on one person, in three lists. Pure: it is built from parts, in whatever order they come.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;

use super::Entry;
use crate::feedback::{Conversation, Login, Report, Status, Time, Wait};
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
    pub(crate) lacks_reviews: bool,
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

/// A pull request that you have reviewed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reviewed {
    /// `OWNER/REPO#N`, or GitLab's `GROUP/PROJECT!N`.
    #[serde(rename = "ref")]
    pub reference: String,
    /// Its title.
    pub title: String,
    /// Its web page.
    pub url: String,
    /// Whether it has been pushed to since your last review.
    pub pushed_since: bool,
    /// How many of your threads are answered, and wait for you to resolve them.
    pub awaiting_resolve: usize,
    /// What has happened, in a few words.
    pub next: String,
}

/// Something that could not be read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unreadable {
    /// A pull request, or `inbox`.
    #[serde(rename = "ref")]
    pub reference: String,
    /// Why.
    pub error: String,
}

impl Unreadable {
    pub(super) const INBOX: &str = "inbox";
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
    Reviewed(Reviewed),
    Unreadable(Unreadable),
    Warning(String),
    LacksReviews(String),
}

impl Work {
    /// Forgets the faults of the last reading, and keeps its rows until newer ones come.
    #[cfg(feature = "ui")]
    pub(crate) fn begin_again(&mut self) {
        (self.unreadable, self.warnings) = (Vec::new(), Vec::new());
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
            (Reverse((row.awaiting_resolve > 0, row.pushed_since)), by_name(&row.reference))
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
                self.mine.retain(|row| row.reference != new.reference);
                self.mine.push(new);
            }
            Part::Reviewed(new) => {
                self.reviewed.retain(|row| row.reference != new.reference);
                self.reviewed.push(new);
            }
            Part::Unreadable(what) => self.unreadable.push(what),
            Part::Warning(warning) => self.warnings.push(warning),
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

impl Reviewed {
    /// `None` unless `viewer` has reviewed it, and it is still open.
    pub(super) fn of(
        found: &Found,
        conversation: &Conversation,
        report: &Report,
        viewer: &Login,
    ) -> Option<Self> {
        let reviews =
            conversation.reviews.iter().map(|review| (&review.post, review.commit.as_ref()));
        let inline =
            conversation.threads.iter().flat_map(|it| &it.comments).map(|post| (post, None));
        let own = || {
            reviews
                .clone()
                .chain(inline.clone())
                .filter(|(post, _)| post.author.login == *viewer && !post.pending)
        };
        let last_at = own().map(|(post, _)| post.at).max().filter(|_| conversation.is_open())?;
        let last_commit =
            own().filter_map(|(post, commit)| Some((post.at, commit?))).max_by_key(|(at, _)| *at);
        let pushed_since = match last_commit {
            Some((_, commit)) => Some(commit) != conversation.pull_request.head.as_ref(),
            None => last_at.is_some() && conversation.merging.pushed_at > last_at,
        };
        let awaiting_resolve =
            report.items.iter().filter(|it| it.awaits_resolve() && it.author == *viewer).count();
        let answered = match awaiting_resolve {
            0 => None,
            1 => Some("1 thread answered".to_owned()),
            count => Some(format!("{count} threads answered")),
        };
        let next = match (answered, pushed_since) {
            (Some(answered), true) => answered + ", pushed to",
            (Some(answered), false) => answered,
            (None, true) => "pushed to since".to_owned(),
            (None, false) => "no news".to_owned(),
        };
        let (reference, title, url) =
            (found.reference().to_string(), found.title.clone(), found.url.clone());
        Some(Self { reference, title, url, pushed_since, awaiting_resolve, next })
    }

    /// Whether anything has happened since your review.
    #[must_use]
    pub fn has_news(&self) -> bool {
        self.pushed_since || self.awaiting_resolve > 0
    }
}
