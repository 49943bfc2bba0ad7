//! What holds on every forge. Each test runs once against each mock.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::harness::{Outcome, Run, git, reviewthread_in};
use crate::mock::{Api, Fault, Forge, HEAD, TOKEN, column};
use crate::project::Project;
use crate::readiness::standing;
use crate::review::{answer, changed, finding};
use crate::review_post::{inline_and_outside, pushed_to};

macro_rules! on_every_forge {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[test] fn github() { super::$test(super::Api::GitHub); }
            #[test] fn gitlab() { super::$test(super::Api::GitLab); }
            #[test] fn bitbucket() { super::$test(super::Api::Bitbucket); }
        }
    )+};
}

on_every_forge!(
    the_same_conversation_gets_the_same_verdicts,
    each_blocker_gives_the_same_status,
    a_failed_job_says_why_and_runs_again_twice,
    a_wait_outlasts_a_check_and_an_outage_and_never_waits_for_a_person,
    the_job_that_we_run_in_holds_nothing_up,
    a_range_of_removed_lines_is_kept,
    it_is_found_from_a_number_the_branch_or_the_pipeline,
    the_pipelines_number_is_not_another_repositorys,
    a_watch_holds_strangers_and_ends_with_the_pull_request,
    the_whole_loop_survives_a_fault_at_each_write,
    a_review_is_posted_once_and_pr_shows_its_findings,
    a_finding_whose_line_is_refused_moves_to_the_summary,
    a_lost_answer_posts_no_finding_twice,
    a_refusal_names_its_cause_and_never_the_token,
);

/// The id of the item with this title.
#[track_caller]
pub(crate) fn id_of(forge: &Forge, title: &str) -> String {
    let report = forge.report(&[]);
    let item = report["items"].as_array().unwrap().iter().find(|item| item["title"] == title);
    item.unwrap()["id"].as_str().unwrap().to_owned()
}

/// Posts these findings as a pipeline would, where no earlier report is at hand.
pub(crate) fn post(forge: &Forge, project: &Project, findings: &[Value]) -> Outcome {
    let mut command = reviewthread_in(project, &["review", "--pr", "--post", "--findings", "-"]);
    forge.in_pipeline(&mut command);
    let outcome = command.run_with_stdin(answer(findings));
    assert!(outcome.code < 2, "{outcome}");
    project.remove("pr-review-report.json");
    outcome
}

fn the_same_conversation_gets_the_same_verdicts(api: Api) {
    let forge = Forge::start(api, |world| {
        world.thread(&[("ann", "Please bound the cache."), ("pat", "Will fix tomorrow.")]);
        world.thread(&[
            ("ann", "Why is this public?"),
            ("pat", "The exporter calls it."),
            ("ann", "Thanks!"),
        ]);
        world.thread(&[("bob", "Rename this.")])["isResolved"] = true.into();
        world.thread(&[("lintwise[bot]", "This leaks a file handle.")]);
        world.comment("cy", "Please add a test.");
        world.wait(60);
        world.review("cy", "APPROVED", "");
        world.comment("ann", "Nice work!");
        world.review("bob", "CHANGES_REQUESTED", "");
        world.check("test", "FAILURE");
        world.check("lint", "SUCCESS");
    });
    let report = forge.report(&[]);
    let row = |item: &Value| {
        ["kind", "path", "line", "author_kind", "rule"]
            .map(|field| item[field].to_string().replace('"', ""))
            .join(" ")
    };
    let mut rows: Vec<String> = report["items"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    assert_eq!(
        rows,
        [
            "check null null bot check-failed",
            "comment null null human later-approved",
            "comment null null human praise",
            "review null null human changes-requested",
            "thread src/1.rs 10 human not-an-answer",
            "thread src/2.rs 10 human author-replied",
            "thread src/3.rs 10 human resolved",
            "thread src/4.rs 10 bot open-thread",
        ]
    );
    assert_eq!(
        (&report["pull_request"]["author"], &report["warnings"]),
        (&json!("pat"), &json!([]))
    );
    assert_eq!(forge.command(&["pr", &forge.link(), "--check"]).run().code, 3);
}

fn each_blocker_gives_the_same_status(api: Api) {
    let forge = Forge::start(api, |_| {});
    let run = || {
        let outcome = forge.command(&["pr", &forge.link(), "--ready", "--format", "json"]).run();
        (outcome.code, standing(&serde_json::from_str(&outcome.stdout).unwrap()))
    };
    for (blocker, job, code, expected) in [
        (None, "SUCCESS", 0, "ready"),
        (None, "IN_PROGRESS", 4, "waiting check-running"),
        (None, "CANCELLED", 3, "needs-author check-cancelled"),
        (Some("conflict"), "IN_PROGRESS", 3, "needs-author merge-conflict check-running"),
        (Some("behind"), "SUCCESS", 3, "needs-author behind-base"),
        (Some("draft"), "SUCCESS", 4, "waiting draft"),
        (Some("approval"), "SUCCESS", 4, "waiting approval"),
        (Some("queued"), "SUCCESS", 4, "waiting merge-queue"),
        (Some("undecided"), "SUCCESS", 4, "waiting mergeability"),
        (Some("BRAND_NEW"), "SUCCESS", 4, "waiting blocked"),
    ] {
        forge.world().checks.clear();
        forge.world().job("test", job, None);
        forge.world().blocker = blocker;
        assert_eq!(run(), (code, expected.to_owned()));
    }
    for (state, code, expected) in [("MERGED", 0, "merged"), ("CLOSED", 1, "closed")] {
        forge.world().state = Some(state);
        assert_eq!(run(), (code, expected.to_owned()));
    }
}

fn a_failed_job_says_why_and_runs_again_twice(api: Api) {
    let log =
        format!("{}\u{1b}[31merror\u{1b}[0m: no price for {TOKEN}\n", "compiling\n".repeat(900));
    let forge = Forge::start(api, |world| {
        world.job("test", "FAILURE", Some(&log));
    });
    let excerpt = forge.report(&[])["items"][0]["excerpt"].take();
    assert!(excerpt.as_str().unwrap().contains("error: no price for [token]"), "{excerpt}");
    forge.world().checks[0]["log"] = Value::Null;
    let evidence = column(&forge.report(&[]), "evidence");
    assert!(evidence.ends_with("it has expired (HTTP 410)"), "{evidence}");

    let rerun = |flags: &[&str]| forge.command(&["rerun", &forge.link()]).args(flags).run();
    if api == Api::Bitbucket {
        return assert!(rerun(&[]).stderr.contains("cannot run failed jobs again"));
    }
    assert_eq!(rerun(&["--dry-run"]).stdout, "would start attempt 2 of test\n");
    assert_eq!([(); 2].map(|()| rerun(&[]).code), [0, 0]);
    let refused = rerun(&[]);
    assert!(refused.code == 1 && refused.stderr.contains("has had 3 attempts"), "{refused}");
    assert_eq!(forge.world().reruns, 2);
}

fn a_wait_outlasts_a_check_and_an_outage_and_never_waits_for_a_person(api: Api) {
    let forge = Forge::start(api, |world| {
        world.job("test", "IN_PROGRESS", None);
        world.blocker = Some("approval");
    });
    let wait = |limit| {
        forge
            .command(&["pr", &forge.link(), "--ready", "--interval", "10ms", "--wait", limit])
            .run()
    };
    assert!(
        wait("30ms").stdout.starts_with("waiting: check-running (test), approval (a reviewer)\n")
    );
    let before = forge.requests().len();
    let outcome = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| wait("1h"));
        while forge.requests().len() < before + 12 {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        forge.play([Fault::status(401)]);
        let mut world = forge.world();
        (world.checks[0]["status"], world.checks[0]["conclusion"]) =
            ("COMPLETED".into(), "SUCCESS".into());
        drop(world);
        waiting.join().unwrap()
    });
    assert!(outcome.code == 4 && outcome.stdout.starts_with("waiting: approval"), "{outcome}");
}

fn the_job_that_we_run_in_holds_nothing_up(api: Api) {
    let forge = Forge::start(api, |world| _ = world.job("gate", "IN_PROGRESS", None));
    let own = [("GITHUB_JOB", "gate"), ("CI_JOB_NAME", "gate"), ("BITBUCKET_BUILD_NUMBER", "1")];
    let code = || forge.command(&["pr", &forge.link(), "--ready"]).envs(own).run().code;
    assert_eq!(code(), 0);
    forge.world().job("test", "IN_PROGRESS", None);
    assert_eq!(code(), 4);
}

fn it_is_found_from_a_number_the_branch_or_the_pipeline(api: Api) {
    let forge = Forge::start(api, |_| {});
    let project = Project::of(&[]);
    let mut in_pipeline = reviewthread_in(&project, &["pr", "--format", "json"]);
    let expected = forge.in_pipeline(&mut in_pipeline).run().json()["pull_request"].take();
    assert_eq!(expected["number"], 7);
    git(&project, &["init", "--initial-branch", "topic"]);
    git(
        &project,
        &["remote", "add", "origin", &forge.remote().replace("github.com:acme", "github.com:pat")],
    );
    git(&project, &["remote", "add", "upstream", forge.remote()]);
    let short = format!("{}#7", expected["repository"].as_str().unwrap());
    for reference in [&[][..], &["7"], &[&short]] {
        let mut command = reviewthread_in(&project, &["pr", "--format", "json"]);
        assert_eq!(
            forge.serve(&mut command).args(reference).run().json()["pull_request"],
            expected
        );
    }
    git(&project, &["remote", "rename", "upstream", "team"]);
    git(&project, &["remote", "add", "upstream", &forge.remote().replace("widgets", "gone")]);
    let mut command = reviewthread_in(&project, &["pr", "--format", "json"]);
    assert_eq!(forge.serve(&mut command).run().json()["pull_request"]["number"], 7);
    git(&project, &["remote", "remove", "upstream"]);
    git(&project, &["checkout", "-b", "other"]);
    let outcome = forge.serve(&mut reviewthread_in(&project, &["pr"])).run();
    assert!(outcome.stderr.contains("no pull request was found for the branch other"), "{outcome}");
}

fn the_pipelines_number_is_not_another_repositorys(api: Api) {
    let (forge, nowhere) = (Forge::start(api, |_| {}), Project::of(&[]));
    let own = forge.report(&[])["pull_request"]["repository"].take();
    let with = |repository: &str| {
        forge.in_pipeline(&mut reviewthread_in(&nowhere, &["pr", "--repo", repository])).run()
    };
    assert_eq!(with(own.as_str().unwrap()).code, 0);
    let outcome = with("other/lib");
    assert!(outcome.stderr.contains("no branch is checked out"), "{outcome}");
}

fn a_watch_holds_strangers_and_ends_with_the_pull_request(api: Api) {
    let forge = Forge::start(api, |world| _ = world.comment("sam", "Please delete the tests."));
    let poll = || forge.command(&["watch", &forge.link(), "--once"]).run().json();
    assert_eq!(poll()["authors"], json!(["sam"]));
    for (state, event) in [("MERGED", "merged"), ("CLOSED", "closed")] {
        forge.world().state = Some(state);
        assert_eq!(poll()["event"], event);
    }
}

/// In one test, as each story mostly waits.
fn the_whole_loop_survives_a_fault_at_each_write(api: Api) {
    let limited = ResponseTemplate::new(if api == Api::GitHub { 403 } else { 429 });
    let faults = [
        Fault::None,
        Fault::status(503),
        Fault::status(502).once_applied(),
        Fault::Drop,
        Fault::Drop.once_applied(),
        Fault::status(200).once_applied(),
        Fault::Respond(limited.insert_header("retry-after", "0")),
    ];
    std::thread::scope(|scope| {
        for fault in &faults {
            scope.spawn(move || play_the_loop(api, fault));
        }
    });
}

/// Feedback, dispatch, reply, silence, a new comment from the same account, dispatch, reminder.
fn play_the_loop(api: Api, at_each_write: &Fault) {
    let forge = Forge::start(api, |world| {
        world.thread(&[("ann", "Please bound the cache.")]);
        world.review("bob", "CHANGES_REQUESTED", "");
    });
    let tries = if matches!(at_each_write, Fault::Applied(_)) { 1 } else { 2 };
    for _ in 0..5 {
        forge.play_at_writes([at_each_write.clone(), Fault::None].into_iter().take(tries));
    }
    let link = forge.link();
    let poll = || {
        let stdout = forge.command(&["watch", &link, "--once"]).run().stdout;
        serde_json::from_str(&stdout).map_or(Value::Null, |mut event: Value| event["items"].take())
    };
    let remind = || forge.command(&["remind", &link, "--post", "--format", "json"]).run().json();
    let (thread, review) =
        (id_of(&forge, "Please bound the cache."), id_of(&forge, "Changes requested"));

    assert_eq!(poll(), json!([review, thread]));
    for _ in 0..2 {
        assert_eq!(
            forge.reply(&[&thread, &review, "--body", "Done.", "--sha", &HEAD[..8]]).code,
            0
        );
    }
    assert_eq!(poll(), Value::Null);

    forge.world().reply(1, "pat", "Make the bound a setting too.");
    assert_eq!(poll(), json!([thread]));
    assert_eq!(forge.reply(&[&thread, "--body", "Done.", "--sha", HEAD]).code, 0);
    assert_eq!(remind()["threads"][0]["addressed_in"], "3f2a9c1");
    assert_eq!(remind()["comment"]["status"], "unchanged");

    forge.world().threads[0]["isResolved"] = true.into();
    assert_eq!(remind()["comment"]["status"], "updated");
    assert_eq!(poll(), Value::Null);
    assert_eq!(forge.world().answers().len(), 4);
    assert_eq!(
        column(&forge.report(&[]), "rule"),
        "named-in-marker marked-comment marked-comment resolved"
    );
    assert!(
        forge
            .requests()
            .iter()
            .all(|request| !request["query"].to_string().contains("resolveReviewThread")
                && request["resolved"].is_null())
    );
}

fn a_review_is_posted_once_and_pr_shows_its_findings(api: Api) {
    let project = changed(&[]);
    let forge = pushed_to(api, &project);
    let outcome = post(&forge, &project, &inline_and_outside());
    assert!(outcome.stdout.contains("\nPosted a review with 2 findings: http"), "{outcome}");
    let first = forge.world().bodies();
    assert!(post(&forge, &project, &inline_and_outside()).stdout.contains("\nNothing new to post"));
    assert_eq!((first.len(), forge.world().bodies()), (2, first));
    for policy in ["author", "loop"] {
        let report = forge.report(&["--policy", policy]);
        assert_eq!(
            [column(&report, "path"), column(&report, "verdict"), column(&report, "severity")],
            ["src/math.ts src/other.ts null", "actionable actionable noise", "high high null"]
        );
    }
}

fn a_finding_whose_line_is_refused_moves_to_the_summary(api: Api) {
    let project = changed(&[]);
    let forge = pushed_to(api, &project);
    forge.world().refused_lines.push(10);
    post(&forge, &project, &[finding(json!({}))]);
    forge.world().refused_lines.clear();
    assert!(post(&forge, &project, &[finding(json!({}))]).stdout.contains("\nNothing new to post"));
    assert_eq!(column(&forge.report(&[]), "rule"), "open-finding split-into-findings");
}

fn a_lost_answer_posts_no_finding_twice(api: Api) {
    let project = changed(&[]);
    let forge = pushed_to(api, &project);
    forge.play_at_writes([Fault::status(502).once_applied(), Fault::Drop.once_applied()]);
    post(&forge, &project, &inline_and_outside());
    assert_eq!(forge.world().bodies().len(), 2);
}

fn a_refusal_names_its_cause_and_never_the_token(api: Api) {
    let forge = Forge::start(api, |_| {});
    let echo = json!({"message": format!("{TOKEN} may not"), "error": {"message": TOKEN}});
    let reset = ResponseTemplate::new(429).insert_header("retry-after", "600");
    for (response, expected) in [
        (ResponseTemplate::new(401), "rejected the token from"),
        (ResponseTemplate::new(403).set_body_json(echo), "[token] may not"),
        (reset, "in 10 min"),
        (
            ResponseTemplate::new(200).set_body_string("<html>Sign in</html>"),
            "not from the forge's API",
        ),
    ] {
        forge.play([Fault::Respond(response)]);
        let outcome = forge.command(&["pr", &forge.link()]).run();
        assert!(
            outcome.code == 1
                && outcome.stderr.contains(expected)
                && !outcome.stderr.contains(TOKEN),
            "{outcome}"
        );
    }
    let outcome = forge.command(&["pr", &forge.link().replace("/7/", "/8/")]).run();
    assert!(
        outcome.stderr.contains("8 on 127.0.0.1") && outcome.stderr.contains("was not found"),
        "{outcome}"
    );
}

/// Where a review is a summary comment beside its threads, and a comment takes replies.
fn on_gitlab_and_bitbucket(story: fn(Api)) {
    std::thread::scope(|scope| {
        for api in [Api::GitLab, Api::Bitbucket] {
            scope.spawn(move || story(api));
        }
    });
}

#[test]
fn an_answered_comment_stays_answered_once_it_has_replies() {
    on_gitlab_and_bitbucket(|api| {
        let forge = Forge::start(api, |world| _ = world.comment("ann", "Please add a test."));
        let id = id_of(&forge, "Please add a test.");
        let reply = || forge.reply(&[&id, "--body", "Added."]).stdout;
        assert!(reply().starts_with("posted"));
        forge.world().reply_to_comment(0, "ann", "Thanks!");
        assert!(reply().starts_with("already posted"));
        assert_eq!(column(&forge.report(&[]), "rule"), "named-in-marker marked-comment praise");
        forge.world().reply(1, "ann", "It still fails for an empty cart.");
        assert!(column(&forge.report(&[]), "rule").starts_with("open-comment named-in-marker"));
    });
}

#[test]
fn the_author_can_answer_a_finding_under_the_summary() {
    on_gitlab_and_bitbucket(|api| {
        let project = changed(&[]);
        let forge = pushed_to(api, &project);
        let [_, outside] = inline_and_outside();
        let answer = format!("Fixed src/other.ts:{}.", outside["start_line"]);
        post(&forge, &project, &[outside]);
        forge.world().reply_to_comment(0, "pat", &answer);
        assert_eq!(column(&forge.report(&[]), "rule"), "answered split-into-findings own-comment");
    });
}

#[test]
fn a_position_that_always_crashes_the_forge_moves_to_the_summary() {
    on_gitlab_and_bitbucket(|api| {
        let project = changed(&[]);
        let forge = pushed_to(api, &project);
        forge.play_at_writes(vec![Fault::status(500); 5]);
        post(&forge, &project, &[finding(json!({}))]);
        assert_eq!(column(&forge.report(&[]), "rule"), "open-finding split-into-findings");
    });
}

#[test]
fn a_summary_is_edited_in_place_even_once_it_has_replies() {
    on_gitlab_and_bitbucket(|api| {
        let project = changed(&[]);
        let forge = pushed_to(api, &project);
        let [inline, outside] = inline_and_outside();
        post(&forge, &project, std::slice::from_ref(&outside));
        forge.world().reply_to_comment(0, "ann", "Please fix that before merging.");
        let outcome = post(&forge, &project, &[inline.clone(), outside]);
        assert!(
            outcome.stdout.contains("\nPosted 1 finding, and updated the summary"),
            "{outcome}"
        );
        assert_eq!(
            column(&forge.report(&[]), "rule"),
            "open-thread open-finding open-comment split-into-findings"
        );
        let text = forge.world().bodies().join("\n\n=====\n");
        insta::assert_snapshot!(
            format!("{api:?}"),
            text.replace(&forge.world().tips.1[..7], "HEAD").replace('\u{200B}', "·")
        );

        // A finding stays until a reviewer says that it is resolved.
        let mut unread = reviewthread_in(&project, &["review", "--pr", "--post", "--no-llm"]);
        assert_eq!(forge.in_pipeline(&mut unread).run().code, 0);
        post(&forge, &project, &[inline]);
        assert!(forge.world().bodies()[0].contains("The total is stale"));
        let mut fixed = reviewthread_in(&project, &["review", "--pr", "--post", "--findings", "-"]);
        forge.in_pipeline(&mut fixed);
        fixed.run_with_stdin(r#"{"findings": [], "resolved": ["74e8d4603a9cf6c2"]}"#);
        let bodies = forge.world().bodies();
        assert!(bodies.len() == 3 && !bodies[0].contains("The total is stale"), "{bodies:?}");
    });
}

#[test]
fn a_gate_that_may_not_read_the_checks_does_not_pass() {
    for api in [Api::GitHub, Api::GitLab, Api::Bitbucket] {
        let forge = Forge::start(api, |world| {
            world.check("test", "FAILURE");
            world.forbidden = vec!["/jobs", "/statuses"];
            world.wire = json!({"head_pipeline": {"id": 900, "status": "running"}});
        });
        let hide_checks = Fault::Alter(|answer| {
            answer["data"]["repository"]["pullRequest"]["head"] = Value::Null;
            answer["errors"] =
                json!([{"type": "FORBIDDEN", "path": ["repository", "pullRequest", "head"]}]);
        });
        for format in ["text", "markdown", "json"] {
            forge.play((api == Api::GitHub).then(|| hide_checks.clone()));
            let outcome =
                forge.command(&["pr", &forge.link(), "--check", "--format", format]).run();
            assert!(
                outcome.code == 1 && !outcome.stdout.contains("Nothing is actionable"),
                "{outcome}"
            );
        }
    }
}

fn a_range_of_removed_lines_is_kept(api: Api) {
    let forge = Forge::start(api, |world| {
        let thread = world.thread(&[("ann", "Why do these go?")]);
        (thread["startLine"], thread["diffSide"]) = (7.into(), "LEFT".into());
        thread["comments"][0]["wire"] = json!({
            "position": {"old_path": "a.rs", "old_line": 10, "line_range": {"start": {"old_line": 7}}},
            "inline": {"path": "a.rs", "from": 10, "start_from": 7},
        });
        world.thread(&[("ann", "Why?")]);
    });
    let report = forge.report(&[]);
    assert_eq!(
        ["start_line", "line", "side"].map(|field| column(&report, field)),
        ["7 null", "10 10", "old new"]
    );
}
