//! What a watch reports. With serde each is one line of `watch`'s output.

use serde::Serialize;

use crate::feedback::{ItemId, Login, Seen, Wait};

/// Something that a poll showed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event {
    /// There is something to act on.
    Dispatch(Dispatch),
    /// A stranger has written, and it is kept from the agent.
    Held(Held),
    /// Items are left to a person.
    Escalated(Escalation),
    /// A bot is reviewing, so no round starts until it has finished.
    #[non_exhaustive]
    Waiting {
        /// All that the pull request waits for.
        waiting_on: Vec<Wait>,
    },
    /// It can be merged, and the watch was to end there. Nothing follows.
    Ready,
    /// The pull request was merged. Nothing follows.
    Merged,
    /// The pull request was closed. Nothing follows.
    Closed,
}

/// One round of work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dispatch {
    /// The items, most severe first.
    pub items: Vec<ItemId>,
    /// The database ids of the reviews that hold them.
    pub dispatch: Vec<String>,
    /// How often the longest-standing of them has now been dispatched, from 1.
    pub round: u32,
    /// The conversation as this round has it, for [`Answer::having_seen`](crate::followup::Answer::having_seen).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Seen>,
    /// The Markdown brief of just these items.
    #[serde(skip)]
    pub brief: String,
}

/// Strangers' words, each reported once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Held {
    /// The items that only a stranger keeps open.
    pub items: Vec<ItemId>,
    /// Strangers' comments in threads that are dispatched without them.
    pub replies: Vec<ItemId>,
    /// Who wrote them.
    pub authors: Vec<Login>,
    /// Why they count as strangers, in words for a person.
    pub reason: String,
}

/// Items that need a person. A thread is dispatched again once one writes in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Escalation {
    /// The items.
    pub items: Vec<ItemId>,
    /// Why.
    pub reason: EscalationReason,
}

/// Why the agent is taken off an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EscalationReason {
    /// Three rounds left it as it was.
    Unchanged,
    /// It has three marked replies with no person between them.
    RepeatedReplies,
    /// A person wrote in it during the round, and an answer that does not record what it had seen
    /// retired their words.
    Overtaken,
    /// The pull request has had all its rounds since a person last wrote.
    MaxRounds,
}
