//! Whether a pull request can merge, and if not, whose turn it is.

mod bots;
mod status;
mod wait;
mod waits;

pub use bots::SkippedPush;
pub use status::Status;
pub use wait::{Reason, Wait};

use super::{
    Blocker, Conversation, Item, ItemKind, Options, Policy, PullRequestState, Rule, Time, judge,
};

pub(super) struct Readiness {
    pub(super) status: Status,
    pub(super) waiting_on: Vec<Wait>,
    pub(super) skipped: Vec<SkippedPush>,
    /// What the author owes, in a few words each.
    pub(super) owed: Vec<String>,
}

/// `items` are all that there are, before any filter.
pub(super) fn assess(
    conversation: &Conversation,
    items: &[Item],
    options: &Options,
    now: Option<Time>,
) -> Readiness {
    let bots = bots::Activity::of(conversation, options, now);
    let waiting_on = waits::all(conversation, bots.reviewing, now);
    let owed = owed(conversation, items, options.policy);
    let is_all_read =
        conversation.merging.complete && conversation.unread.is_empty() && now.is_some();
    let status = match conversation.pull_request.state {
        Some(PullRequestState::Merged) => Status::Merged,
        Some(PullRequestState::Closed) => Status::Closed,
        _ if !owed.is_empty() => Status::NeedsAuthor,
        _ if !waiting_on.is_empty() => Status::Waiting,
        Some(PullRequestState::Open) if is_all_read => Status::Ready,
        _ => Status::Unknown,
    };
    Readiness { status, waiting_on, skipped: bots.skipped, owed }
}

/// A conflict and a cancelled check are read from the snapshot, as `pinned` has no items for them.
fn owed(conversation: &Conversation, items: &[Item], policy: Policy) -> Vec<String> {
    let count = |holds: fn(&Item) -> bool| {
        items.iter().filter(|item| item.is_actionable() && holds(item)).count()
    };
    let cancelled = match policy {
        Policy::Pinned => judge::cancelled_checks(conversation),
        _ => count(|item| item.rule == Rule::CheckCancelled),
    };
    let has = |blocker| usize::from(conversation.merging.has(blocker));
    let failed = count(|item| item.kind == ItemKind::Check && item.rule != Rule::CheckCancelled);
    [
        (has(&Blocker::Conflict), "a merge conflict", ""),
        (has(&Blocker::Behind), "behind its base", ""),
        (failed, "1 failed check", "failed checks"),
        (cancelled, "1 cancelled check", "cancelled checks"),
        (count(|item| item.kind.is_said() && !item.unclear), "1 request", "requests"),
        (count(|item| item.unclear), "1 unclear item", "unclear items"),
    ]
    .into_iter()
    .filter(|(count, ..)| *count > 0)
    .map(|(count, one, many)| if count == 1 { one.to_owned() } else { format!("{count} {many}") })
    .collect()
}
