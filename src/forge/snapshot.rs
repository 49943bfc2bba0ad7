//! Completes a conversation for someone who will act on it: with why each check failed, and with
//! what the checkout knows.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tokio::sync::Mutex;

use super::jobs::Trace;
use super::{Error, Remote, working_copy};
use crate::feedback::{self, Blocker, Check, Conversation, ItemId, Time};

/// Asking is what makes a forge work out whether a pull request can merge.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// How long a forge may take to show a push.
const PUSH_SECONDS: i64 = 60;

const LOGS_AT_ONCE: usize = 6;
const MAX_LOGS: usize = 50;

/// What has been read of each run of a job, so that no poll reads it again.
#[derive(Debug, Default)]
pub(super) struct Explanations(Mutex<HashMap<(ItemId, Option<Time>), Explanation>>);

#[derive(Clone, Debug)]
struct Explanation {
    excerpt: Option<String>,
    why_no_log: Option<String>,
    /// The log may yet come.
    is_provisional: bool,
}

impl Remote {
    /// As [`Self::conversation`], with an [excerpt](Check::excerpt) for each failed job. If the forge has
    /// not yet worked out whether it can merge, it is asked once more.
    ///
    /// # Errors
    ///
    /// As for [`Self::conversation`]. A log that cannot be read is no error.
    pub async fn snapshot(&self) -> Result<Conversation, Error> {
        let mut conversation = self.conversation().await?;
        if conversation.merging.has(&Blocker::Undecided) {
            tokio::time::sleep(ASK_AGAIN_AFTER).await;
            conversation = self.conversation().await?;
        }
        self.add_own_push(&mut conversation);
        Box::pin(self.add_excerpts(&mut conversation)).await;
        Ok(conversation)
    }

    /// For a brief, which says when the checkout is not the pull request's head.
    pub(crate) fn add_working_copy(&self, conversation: &mut Conversation) {
        conversation.working_copy = working_copy::state(&self.environment);
    }

    /// Straight after `git push`, a forge may still show the commit before, with its checks.
    fn add_own_push(&self, conversation: &mut Conversation) {
        let pull_request = &conversation.pull_request;
        let branch = pull_request.head_branch.as_deref().filter(|_| conversation.is_open());
        let push = branch.and_then(|branch| working_copy::last_push(&self.environment, branch));
        let Some(((commit, at), head)) = push.zip(pull_request.head.as_deref()) else { return };
        let merging = &mut conversation.merging;
        if commit.starts_with(head) {
            merging.touched_at = merging.touched_at.max(Some(at));
        } else if Time::now().seconds_after(at) < PUSH_SECONDS {
            merging.blockers.push(Blocker::UnseenPush);
        }
    }

    async fn add_excerpts(&self, conversation: &mut Conversation) {
        let key = |check: &Check| (check.id.clone(), check.ended_at);
        let mut jobs = feedback::checks_to_explain(conversation);
        jobs.retain(|check| check.job.is_some());
        jobs.sort_by_key(|check| !check.required);
        let mut known = self.explanations.0.lock().await;
        let mut earlier = std::mem::take(&mut *known);
        let mut reads = Vec::new();
        for (nth, check) in jobs.into_iter().enumerate() {
            match earlier.remove(&key(check)).filter(|it| !it.is_provisional) {
                Some(explanation) => _ = known.insert(key(check), explanation),
                None if nth >= MAX_LOGS => _ = known.insert(key(check), past_the_limit()),
                None => reads.push(async move { (key(check), self.explain(check).await) }),
            }
        }
        known.extend(stream::iter(reads).buffer_unordered(LOGS_AT_ONCE).collect::<Vec<_>>().await);
        for check in &mut conversation.failing_checks {
            if let Some(explanation) = known.get(&key(check)).cloned() {
                (check.excerpt, check.why_no_log) = (explanation.excerpt, explanation.why_no_log);
            }
        }
    }

    async fn explain(&self, check: &Check) -> Explanation {
        let Trace { failed_steps, annotations, log } = self.trace(check).await;
        let (log, error) = match log.transpose() {
            Ok(log) => (log, None),
            Err(error) => (None, Some(error)),
        };
        let excerpt = feedback::excerpt(&failed_steps, &annotations, log);
        Explanation {
            excerpt: excerpt.map(|text| self.service().http.without_token(&text)),
            is_provisional: error.as_ref().is_some_and(|it| it.is_transient() || it.is_missing()),
            why_no_log: error.map(|error| format!("its log could not be read, as {error}")),
        }
    }
}

fn past_the_limit() -> Explanation {
    let why_no_log = Some(format!("only the logs of {MAX_LOGS} jobs are read"));
    Explanation { excerpt: None, why_no_log, is_provisional: true }
}
