//! The rules for reviews and conversation comments.

use super::{Table, open, silent};
use crate::feedback::judge::facts::Facts;
use crate::feedback::judge::ruling::Open;
use crate::feedback::reading::Harmless;
use crate::feedback::{Proof, Rule};

pub(in crate::feedback::judge) static REMARKS: Table<Facts> = Table {
    applies_to: "reviews and comments",
    rows: &[
        silent(Rule::Hidden, |it: &Facts| it.is_hidden.then(Proof::as_stated))
            .like(&["ann (hidden): Please add a test."])
            .unlike(&["ann: Please add a test."]),
        silent(Rule::Dismissed, |it: &Facts| it.is_dismissed.then(Proof::as_stated))
            .like(&["ann (dismissed): Please add a test."])
            .unlike(&["ann (requests changes): Please add a test."]),
        open(Rule::NeedsHuman, |it: &Facts| it.needs_a_person.then(Open::default))
            .like(&["ann: Please bound it. || pat (answers the first, needs a person): By what? || helper: Noted."])
            .unlike(&["ann: Please bound it. || pat (answers the first, needs a person): By what? || bob: By size."]),
        open(Rule::OpenTask, |it: &Facts| (it.is_task && it.named.is_none()).then(Open::default))
            .like(&["pat (task): Update the manual"])
            .unlike(&["ann (task): Update the manual || pat (answers the first): Done."]),
        silent(Rule::MarkedComment, |it: &Facts| it.marker.clone())
            .like(&["pat (marked): Rebased."])
            .unlike(&["eve (marked): Please add a test."]),
        silent(Rule::OwnComment, |it: &Facts| it.is_authors_own.then(Proof::as_stated))
            .by_login()
            .like(&["pat: Could someone review this?"])
            .unlike(&["ann: Could someone review this?"]),
        silent(Rule::NamedInMarker, |it: &Facts| it.named.clone())
            .like(&["lintwise: At 3f2a9c1: please add a test. => At 9b8c7d6: please add a test. || pat (answers the first): Added."])
            .unlike(&["ann: Please add a test. => Please add a test and docs. || pat (answers the first): Added."]),
        silent(Rule::LaterApproved, |it: &Facts| it.approval.clone())
            .like(&["ann (requests changes): Add a test. || pat: Pushed. || ann (approves): "])
            .unlike(&["ann (approves): Please squash it. || ann (approves): ", "ann: Please squash before merging. || ann (approves): "]),
        silent(Rule::Answered, |it: &Facts| it.answer.clone())
            .like(&[
                "ann: Please document the timeout flag. || pat: Documented the timeout flag.",
                "ann: Why a second cache? || pat: > Why a second cache?\n\nBecause the keys differ.",
                "ann: Please document the flag. || pat: @ann done",
                "ann: Please squash the commits. || pat: Squashed.",
            ])
            .unlike(&[
                "ann: Please document the flag. || pat: Fixed the build.",
                "ann: Please document the flag and rename the module. || pat: Documented the flag.",
                "ann: Please document the flag. Also rename the module. || pat: > Please document the flag.\n\nDone.",
                "ann: Please document the flag. || pat: @ann CI is red because a runner is down.",
                "ann: Please document the flag. || pat: @ann I fixed the build.",
                "ann: Please document the flag. Could you rename the module? || pat: Documented the flag.",
                "ann: Please document the flag. || pat: > Please document the flag.\n\nYou're right.",
                "ann: Please document the flag. || pat: Fix run queued: document the flag.",
            ]),
        silent(Rule::Superseded, |it: &Facts| it.later_report.clone())
            .like(&["lintwise: ❌ Coverage fell to 61%. || lintwise: ✅ Coverage is back at 90%."])
            .unlike(&[
                "lintwise: ❌ The coverage check failed. || lintwise: ✅ The size check passed.",
                "lintwise: ✅ Coverage is fine. => ❌ Coverage fell. || lintwise: ✅ Coverage is 90%.",
                "lintwise: Quality gate failed for 'api' || lintwise: Quality gate passed for 'web'",
            ]),
        open(Rule::FailingCheck, |it: &Facts| it.failing_check.clone().map(Open::clear))
            .like(&["lintwise (check fails): See the log."])
            .unlike(&["ann (check fails): See the log."]),
        open(Rule::ChangesRequested, |it: &Facts| it.requests_changes.then(|| it.open(Open::default())))
            .like(&["ann (requests changes): "])
            .unlike(&["lintwise (requests changes, with a thread): Please address the inline comments."]),
        open(Rule::FailedGate, |it: &Facts| Some(it.open(Open::clear(it.failure.as_ref()?))))
            .like(&["lintwise: Quality gate failed.", "lintwise: ## Rate limit reached\n\nPlease wait.\n\n## Checks\n\n❌ The title is too long."])
            .unlike(&["lintwise: 12 passed, 0 failed.", "lintwise: ❌ Review failed: something went wrong."]),
        silent(Rule::ReviewerTalk, |it: &Facts| it.aside.clone())
            .like(&["ann: @bob what do you think of this?"])
            .unlike(&["ann: @bob this leaks the handle.", "ann: @pat @bob why is this needed?", "ann: Thanks @bob! The key has no currency."]),
        open(Rule::BotRequest, |it: &Facts| Some(it.open(Open::clear(it.tools_request.as_ref()?))))
            .like(&["lintwise: Please add a changelog entry.", "lintwise: Not safe to merge. A second run overwrites the first."])
            .unlike(&["lintwise: If you have questions, please check the docs.", "lintwise: **Critical:** none\n\n### Major\n\nNone."]),
        open(Rule::BotUnread, |it: &Facts| Some(Open::unclear(it.unread.as_ref()?)))
            .like(&[
                "lintwise: This PR adds a cache. Two workers share one slot in it. => unclear",
                "lintwise: This change introduces an injection in the search. => unclear",
                "lintwise: The queue has no limit. => unclear",
                "lintwise: ## Confidence score: 3/5\n\nThe export is new. => unclear",
                "lintwise: Le verrou ne se libère pas dans ce cas. => unclear",
                "lintwise (with a thread): The migration is missing a rollback. => unclear",
            ])
            .unlike(&["lintwise: This PR adds a cache. No issues found."]),
        silent(Rule::SplitIntoFindings, |it: &Facts| it.is_all_findings.then(Proof::as_stated))
            .like(&["ann: Two things:\n\n- `a.rs:1` Free the lock.\n- `b.rs:2` Close the file."])
            .unlike(&["ann: The design is upside down.\n\n- `a.rs:1` Free the lock.\n- `b.rs:2` Close the file."]),
        silent(Rule::Notice, |it: &Facts| it.notice.clone())
            .like(&["lintwise: You have reached your review limit. Please upgrade your plan."])
            .unlike(&["lintwise: The rate limit is applied after the call, which makes it useless."]),
        silent(Rule::InProgress, |it: &Facts| it.progress.clone())
            .like(&["lintwise: Lintwise is working…\n\n- [x] Read `a.rs:1`\n- [ ] Check for missing tests"])
            .unlike(&["lintwise: Lintwise is working…\n\nPlease rebase first."]),
        silent(Rule::RestatesInline, |it: &Facts| it.restatement.clone())
            .like(&["lintwise (with a thread): I left 1 comment.", "lintwise (requests changes, with a thread): The lock is never freed, and must be."])
            .unlike(&["lintwise: I found 2 issues."]),
        silent(Rule::Command, |it: &Facts| it.harmless.clone().filter(Harmless::is_only_commands).map(Proof::words))
            .like(&["ann: /retest", "ann: @lintwise-bot review", "ann: cc @bob"])
            .unlike(&["ann: /hold until the release", "ann: /lgtm the key has no currency", "ann: @bors r+, the key has no currency"]),
        silent(Rule::Praise, |it: &Facts| it.harmless.clone().map(Proof::words).or_else(|| it.is_blank.then(|| Proof::fact("it has no text"))))
            .like(&["ann (approves): Looks great, thanks for fixing this!", "ann: Tested on Linux, works as expected."])
            .unlike(&["ann (approves): A set is simpler here.", "ann: Thanks to this, start-up takes a minute.", "ann: LGTM?", "ann: Thanks!\n\nPrevious suggestions from Qodo still apply."]),
        silent(Rule::BotReport, |it: &Facts| it.layout.clone())
            .like(&["lintwise: ## Summary\n\nThe cache keeps prices for an hour.", "lintwise: The preview is ready."])
            .unlike(&["lintwise: ## Summary\n\nIt adds a cache. However, a miss is not handled."]),
        open(Rule::OpenComment, |it: &Facts| Some(it.open(Open::of_words(it.asks))))
            .like(&[
                "ann: Please add a test.",
                "ann: We had one of these in the importer. => unclear",
                "ann: Please add a test. || pat: Pushed an update. => unclear",
                "pat: Should I drop the flag? || *ann: Yes.",
            ])
            .unlike(&["ann: Thanks!"]),
    ],
};
