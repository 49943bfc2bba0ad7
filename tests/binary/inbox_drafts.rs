//! Editing a draft, and sending it with a verdict.

use serde_json::json;

use crate::harness::{Outcome, Run};
use crate::inbox::{Desk, EARLY};
use crate::mock::{Api, Waiting};
use crate::review::{answer, changed, finding};
use crate::review_models::{Provider, openai};
use crate::review_post::pushed_to;

fn drafted(api: Api) -> Desk {
    let project = changed(&[]);
    let desk = Desk { github: pushed_to(api, &project), project };
    desk.github.world().queue = vec![Waiting::asked("pat", EARLY)];
    let second = finding(
        json!({"title": "The cache is never evicted", "body": "It grows.", "start_line": 12, "end_line": 12}),
    );
    let provider = Provider::start(&[openai(&answer(&[finding(json!({})), second]), "stop")]);
    let outcome = provider.serve("OPENAI", &mut desk.command(&["draft"])).run();
    assert_eq!(outcome.code, 0, "{outcome}");
    desk
}

/// `script` is sed's.
fn edit(desk: &Desk, script: &str) -> Outcome {
    desk.command(&["edit", "7"])
        .env("VISUAL", format!("sed -i.bak '{script}'"))
        .env("EDITOR", "false")
        .run()
}

#[test]
fn what_is_sent_is_what_was_edited() {
    let desk = drafted(Api::GitHub);
    let outcome = edit(
        &desk,
        "s/anything. To/anything.  To/; s/the total is NaN/it breaks/; /^## Finding .*:12/,$d",
    );
    assert_eq!(outcome.stdout, "The draft now has 1 finding.\n", "{outcome}");
    desk.act(&["send", "7"]);
    let posted = desk.github.world().bodies().concat();
    assert!(
        posted.contains("With one item, it breaks.")
            && !posted.contains("evicted")
            && !posted.contains("Reword"),
        "{posted}"
    );
    assert!(!posted.contains("Confidence Score"), "it counted both findings");
    assert_eq!(desk.github.world().reviews[0]["state"], "COMMENTED");
}

#[test]
fn a_finding_without_its_heading_is_not_posted_as_part_of_another() {
    let outcome = edit(&drafted(Api::GitHub), "/^## Finding .*:12/d");
    assert!(outcome.code == 1 && outcome.stderr.contains("has lost its heading"), "{outcome}");
}

#[test]
fn edits_are_posted_even_when_the_findings_already_were() {
    for (script, words) in
        [("s/It grows/It leaks/", "It leaks"), ("s/It changes one/I doubt this/", "I doubt this")]
    {
        let desk = drafted(Api::GitHub);
        let findings = desk.command(&["show", "7", "--format", "json"]).run().stdout;
        desk.bare(&["review", "--pr", "acme/widgets#7", "--findings", "-", "--post"])
            .run_with_stdin(findings);
        assert_eq!((desk.github.world().threads.len(), edit(&desk, script).code), (2, 0));
        desk.act(&["send", "7"]);
        assert!(desk.github.world().bodies().concat().contains(words));
    }
}

#[test]
fn an_edit_that_cannot_be_read_back_is_kept_and_its_line_named() {
    let desk = drafted(Api::GitHub);
    let outcome = edit(&desk, "s/It grows/It leaks/; 1s/Review/Notes/");
    assert!(outcome.code == 1 && outcome.stderr.contains("line 1:"), "{outcome}");
    assert_eq!(desk.command(&["send", "7"]).run().code, 1);
    assert_eq!(edit(&desk, "1s/Notes/Review/").code, 0);
    assert!(desk.command(&["show", "7"]).run().stdout.contains("It leaks"));
}

#[test]
fn a_new_draft_replaces_edits_only_by_force() {
    let desk = drafted(Api::GitHub);
    assert_eq!(edit(&desk, "s/It grows/It leaks/").code, 0);
    let is_kept = || desk.command(&["show", "7"]).run().stdout.contains("It leaks");
    let head = std::mem::replace(&mut desk.github.world().tips.1, "1".repeat(40));
    desk.act(&["draft", "--no-llm"]);
    assert_eq!((desk.command(&["draft", "7", "--no-llm"]).run().code, is_kept()), (1, true));
    desk.github.world().tips.1 = head;
    desk.act(&["draft", "7", "--no-llm", "--force"]);
    assert!(!is_kept());
}

#[test]
fn a_verdict_goes_with_the_draft_unless_the_head_has_moved() {
    for (api, flag, state) in [
        (Api::GitHub, "--approve", "APPROVED"),
        (Api::GitHub, "--request-changes", "CHANGES_REQUESTED"),
        (Api::GitLab, "--approve", "APPROVED"),
    ] {
        let desk = drafted(api);
        let head = std::mem::replace(&mut desk.github.world().tips.1, "1".repeat(40));
        assert_eq!(
            (desk.command(&["send", "7", flag]).run().code, desk.github.world().bodies().len()),
            (1, 0)
        );
        desk.github.world().tips.1 = head;
        desk.act(&["send", "7", flag]);
        assert_eq!(desk.github.world().reviews[0]["state"], state);
    }
}
