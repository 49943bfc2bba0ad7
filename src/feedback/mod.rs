//! A pull request's conversation, and the policies that judge it. Pure: no network, clock or model.
//!
//! ```
//! use reviewthread::feedback::{Account, Author, Conversation, Options, Post, Rule, Thread, sort};
//!
//! let (ann, pat) = (Author::new("ann", Account::Member), Author::new("pat", Account::Member));
//! let mut conversation = Conversation::default();
//! conversation.pull_request.author = Some(pat.login.clone());
//! conversation.threads.push(Thread::new("T1".into(), vec![
//!     Post::new("C1".into(), ann, "This loads on every call."),
//!     Post::new("C2".into(), pat, "Will fix tomorrow."),
//! ]));
//!
//! let report = sort(&conversation, &Options::default());
//! assert!(report.items[0].is_actionable());
//! assert_eq!(report.items[0].rule, Rule::NotAnAnswer);
//! ```

mod abridge;
mod body;
mod brief;
mod config;
mod conversation;
mod error;
mod excerpt;
mod judge;
pub(crate) mod marker;
mod names;
mod policy;
mod proof;
mod reading;
mod report;
mod rule;
mod seen;
mod severity;
pub(crate) mod signing;
mod words;

pub use config::Config;
pub use conversation::{
    Check, Conversation, Post, PullRequest, PullRequestState, Review, ReviewState, Side, Thread,
    Time, Unread, Version,
};
pub use error::Error;
pub(crate) use excerpt::{Annotation, LogReader, excerpt};
pub(crate) use judge::edits_to_read;
pub use marker::Marker;
pub use names::{Account, Author, ItemId, Login};
pub use policy::{Policy, RuleGroup};
pub use proof::Proof;
pub(crate) use reading::{is_known_app, is_named_as_tool};
pub use report::{Item, ItemKind, Outcome, Reply, Report};
pub use rule::Rule;
pub use seen::Seen;
pub use severity::Severity;

/// How to sort. Start from `Options::default()` and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which policy judges.
    pub policy: Policy,
    /// Markers that count beside the built-in and the configured ones.
    pub markers: Vec<Marker>,
    /// The team's configuration. The `pinned` policy ignores it.
    pub config: Config,
    /// Leaves out actionable items that are labelled below this. Unlabelled ones stay.
    pub min_severity: Option<Severity>,
    /// Leaves out the items that are [unclear](Item::unclear).
    pub clear_only: bool,
}

/// Gives every item of a conversation one verdict. The [module](self) has an example.
#[must_use]
pub fn sort(conversation: &Conversation, options: &Options) -> Report {
    let items = judge::items(conversation, options);
    let is_wanted = |item: &Item| {
        let is_below =
            item.severity.zip(options.min_severity).is_some_and(|(level, floor)| level < floor);
        !(is_below || (item.unclear && options.clear_only))
    };
    Report::new(conversation, options.policy, items).keeping(is_wanted)
}
