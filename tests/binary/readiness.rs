//! What is particular to one forge about readiness. `every_forge` has the rest.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::harness::{Run, git, reviewthread_in};
use crate::mock::{Api, Fault, Forge, PR, World, column, now, workflow_run};
use crate::project::Project;

/// The status, the rules of what is actionable, and the reasons for waiting.
pub(crate) fn standing(report: &Value) -> String {
    let list = |key: &str| report[key].as_array().unwrap().iter();
    let rules =
        list("items").filter(|item| item["verdict"] == "actionable").map(|item| &item["rule"]);
    let words = [&report["status"]]
        .into_iter()
        .chain(rules)
        .chain(list("waiting_on").map(|it| &it["reason"]));
    words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn suite(run: Option<u64>, status: &str, conclusion: Option<&str>, jobs: usize) -> Value {
    json!({
        "id": "S", "status": status, "conclusion": conclusion, "createdAt": "2026-03-02T00:00:00Z",
        "workflowRun": run.map(workflow_run), "checkRuns": {"totalCount": jobs},
    })
}

type Fill = fn(&mut World);

fn assert_each(api: Api, cases: &[(&str, Fill)]) {
    let forge = Forge::start(api, |_| {});
    for (nth, (expected, fill)) in cases.iter().enumerate() {
        *forge.world() = World::default();
        fill(&mut forge.world());
        assert_eq!(standing(&forge.report(&[])), *expected, "case {nth}");
    }
}

#[test]
fn githubs_suites_speak_only_where_no_job_does() {
    assert_each(
        Api::GitHub,
        &[
            ("ready", |world| world.suites = vec![suite(None, "QUEUED", None, 0)]),
            ("needs-author check-failed", |world| {
                world.suites = vec![suite(Some(900), "COMPLETED", Some("STARTUP_FAILURE"), 0)];
            }),
            ("waiting approval", |world| {
                world.suites = vec![suite(Some(900), "COMPLETED", Some("ACTION_REQUIRED"), 0)];
            }),
            // A scheduled run on the same commit, whose jobs the pull request does not show.
            ("ready", |world| {
                world.suites = vec![suite(Some(900), "COMPLETED", Some("FAILURE"), 2)];
            }),
            ("waiting check-running", |world| {
                world.job("build", "SUCCESS", None);
                world.suites = vec![suite(Some(900), "IN_PROGRESS", None, 1)];
            }),
            ("waiting check-running", |world| {
                world.job("test", "FAILURE", None);
                world.suites = vec![suite(Some(901), "QUEUED", None, 0)];
            }),
            ("ready", |world| {
                world.job("test", "CANCELLED", None)["checkSuite"]["workflowRun"]["event"] =
                    "push".into();
                world.job("test", "SUCCESS", None)["checkSuite"]["workflowRun"] = workflow_run(901);
            }),
            // A job that could not start, after one that passed.
            ("needs-author check-failed", |world| {
                world.job("build", "SUCCESS", None);
                world.suites = vec![suite(Some(900), "COMPLETED", Some("FAILURE"), 1)];
            }),
            ("waiting check-missing", |world| world.wire = json!({"updatedAt": now()})),
            ("waiting bot-reviewing", |world| world.eyes = vec!["lintwise"]),
        ],
    );
}

#[test]
fn githubs_rules_of_both_kinds_are_read() {
    let github = Forge::github(|world| {
        world.job("test", "FAILURE", None);
        world.thread(&[("ann", "Why?"), ("pat", "Callers need it.")]);
        world.wire = json!({
            "mergeStateStatus": "BLOCKED",
            "reviewRequests": {"nodes": [{"requestedReviewer": {"__typename": "Team", "combinedSlug": "acme/core"}}]},
            "baseRef": {
                "refUpdateRule": {"requiredStatusCheckContexts": ["test"], "requiresConversationResolution": true},
                "rules": {"nodes": [
                    {"type": "REQUIRED_STATUS_CHECKS", "parameters": {"requiredStatusChecks": [{"context": "e2e"}]}},
                    {"type": "PULL_REQUEST", "parameters": {"requiredApprovingReviewCount": 1}},
                    {"type": "DELETION", "parameters": null},
                ]},
            },
        });
    });
    insta::assert_snapshot!(github.command(&["pr", PR]).run());
}

#[test]
fn what_github_refuses_of_the_merge_facts_loses_no_feedback() {
    let refusal = |kind, message| {
        let errors = json!([{"type": kind, "message": message, "path": ["fragment Merging"]}]);
        Fault::Respond(ResponseTemplate::new(200).set_body_json(json!({"errors": errors})))
    };
    let github = Forge::github(|_| ());
    github.play([refusal("INSUFFICIENT_SCOPES", "The 'combinedSlug' field requires read:org")]);
    assert_eq!(standing(&github.report(&[])), "ready");
    github.play([refusal("", "Field 'rules' doesn't exist on type 'Ref'")]);
    let outcome = github.command(&["pr", PR, "--check"]).run();
    assert!(outcome.code == 0 && outcome.stdout.starts_with("unknown:"), "{outcome}");
}

#[test]
fn a_required_job_with_a_name_of_its_own_does_not_wait_for_itself() {
    let github = Forge::github(|world| {
        world.job("Ready to merge?", "IN_PROGRESS", None)["isRequired"] = true.into();
        world.suites = vec![suite(Some(900), "IN_PROGRESS", None, 1)];
        world.blocker = Some("BLOCKED");
    });
    let own = [("GITHUB_JOB", "gate"), ("GITHUB_RUN_ID", "900")];
    let code = || github.command(&["pr", PR, "--ready"]).envs(own).run().code;
    assert_eq!(code(), 0);
    github.world().job("test", "IN_PROGRESS", None);
    assert_eq!(code(), 4);
}

#[test]
fn only_the_job_that_it_runs_in_is_passed_over() {
    let github = Forge::github(|world| _ = world.job("gate", "IN_PROGRESS", None));
    let code = |repository| {
        let own =
            [("GITHUB_JOB", "gate"), ("GITHUB_RUN_ID", "900"), ("GITHUB_REPOSITORY", repository)];
        github.command(&["pr", PR, "--ready"]).envs(own).run().code
    };
    assert_eq!([code("acme/widgets"), code("acme/gears")], [0, 4]);
    github.world().job("gate (windows)", "IN_PROGRESS", None);
    assert_eq!(code("acme/widgets"), 4);
}

#[test]
fn gitlab_is_read_past_its_first_blocker_and_into_child_pipelines() {
    assert_each(
        Api::GitLab,
        &[
            ("needs-author merge-conflict approval draft", |world| {
                world.blocker = Some("draft");
                world.wire = json!({"has_conflicts": true, "approvals_left": 1});
            }),
            ("needs-author check-failed", |world| {
                world.job("unit", "FAILURE", None)["pipeline"] = "901".into();
                let child = json!({"id": 901, "status": "failed"});
                world.suites = vec![
                    json!({"id": 5, "name": "api", "status": "success", "downstream_pipeline": child}),
                ];
            }),
            ("waiting check-missing", |world| {
                world.blocker = Some("ci_must_pass");
                world.wire = json!({"head_pipeline": null});
            }),
            ("waiting approval", |world| {
                world.job("deploy", "IN_PROGRESS", None)["wire"] = json!({"status": "manual"});
            }),
            ("waiting bot-reviewing", |world| world.eyes = vec!["lintwise"]),
            ("unknown", |world| world.wire = json!({"detailed_merge_status": null})),
        ],
    );
}

#[test]
fn bitbucket_is_never_ready_without_its_merge_checks() {
    assert_each(
        Api::Bitbucket,
        &[
            ("unknown", |world| world.forbidden = vec!["/mergeability/checks"]),
            ("unknown", |world| world.blocker = Some("SKIPPED")),
        ],
    );
}

#[test]
fn a_push_that_the_forge_does_not_show_yet_is_waited_for() {
    let (project, origin) = (Project::of(&[]), Project::of(&[]));
    git(&origin, &["init", "--bare"]);
    git(&project, &["init", "--initial-branch", "topic"]);
    git(&project, &["commit", "--allow-empty", "-m", "Fix"]);
    git(&project, &["remote", "add", "fork", origin.as_ref().to_str().unwrap()]);
    git(&project, &["push", "fork", "topic"]);
    let github = Forge::github(|_| ());
    let report =
        || github.serve(&mut reviewthread_in(&project, &["pr", PR, "--format=json"])).run().json();
    assert_eq!(standing(&report()), "waiting mergeability");
    github.world().tips.1 = git(&project, &["rev-parse", "HEAD"]).trim().to_owned();
    assert_eq!(standing(&report()), "waiting check-missing");
}

#[test]
fn a_log_is_read_once_and_not_at_all_for_a_job_that_only_repeats_another() {
    let github = Forge::github(|world| {
        let note = json!({"annotationLevel": "FAILURE", "path": "src/a.py", "message": "No such name", "location": {"start": {"line": 3}}});
        world.job("test", "FAILURE", Some("error: it broke"))["annotations"] =
            json!({"nodes": [note]});
        world.job("all-green", "FAILURE", Some("error: a job failed"));
    });
    let report = github.report(&[]);
    assert_eq!(column(&report, "rule"), "check-failed summary-job");
    assert!(column(&report, "excerpt").contains("src/a.py:3: No such name"));
    // The conversation, the job, its log's link and the log.
    assert_eq!(github.requests().len(), 4);
    let mut watch =
        crate::harness::Session::start(github.command(&["watch", PR, "--interval", "1ms"]));
    assert_eq!([1, 2].map(|_| watch.next()["round"].take()), [1, 2]);
    assert_eq!(github.requests().iter().filter(|body| body.is_null()).count(), 2 + 2);
}
