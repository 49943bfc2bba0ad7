//! What is particular to GitLab.

use serde_json::json;
use wiremock::ResponseTemplate;

use crate::every_forge::{id_of, post};
use crate::harness::{Run, reviewthread_in};
use crate::mock::{Api, Fault, Forge, TOKEN, World, column};
use crate::review::{CART, changed, finding, report};
use crate::review_post::pushed_to;

fn gitlab(fill: impl FnOnce(&mut World)) -> Forge {
    Forge::start(Api::GitLab, fill)
}

#[test]
fn a_thread_has_its_discussions_id_and_a_system_note_only_outdates_it() {
    let forge = gitlab(|world| {
        world.thread(&[("ann.lee", "Why?")])["isOutdated"] = true.into();
        world.comment("ann.lee", "Please add a test.");
        world.comment("bob", "Please add a changelog entry.");
        world.comment("pat", "@ann.lee the exporter's test covers it.");
    });
    let report = forge.report(&[]);
    assert_eq!(column(&report, "id"), "T1 note_1003 note_1002 note_1004");
    assert_eq!(column(&report, "outdated"), "true null null null");
    assert_eq!(report["items"][0]["url"], forge.link().replace("/diffs", "#note_1001"));
    let text = forge.command(&["pr", "acme/tools/widgets!7"]).run().stdout;
    assert!(text.contains("\nacme/tools/widgets!7: Cache the price list\n"), "{text}");
}

#[test]
fn a_job_that_may_fail_or_is_our_own_is_no_check_and_a_pipeline_can_fail_alone() {
    let forge = gitlab(|world| {
        world.check("flaky", "FAILURE")["wire"] = json!({"allow_failure": true});
        world.check("feedback", "FAILURE");
    });
    assert_eq!(column(&forge.report(&[]), "title"), "feedback: script failure");
    assert_eq!(
        forge.command(&["pr", &forge.link(), "--check"]).env("CI_JOB_NAME", "feedback").run().code,
        0
    );
    forge.world().checks.pop();
    assert_eq!(column(&forge.report(&[]), "title"), "pipeline: failed");
    forge.world().wire = json!({"sha": "a newer commit"});
    assert_eq!(column(&forge.report(&[]), "title"), "");
}

#[test]
fn what_the_token_may_not_read_is_said_unless_it_is_the_discussions() {
    let forge = gitlab(|world| {
        world.thread(&[("ann", "Why?")]);
        world.check("test", "FAILURE");
        world.review("bob", "CHANGES_REQUESTED", "");
        world.forbidden = vec!["/members/all", "/jobs", "/reviewers"];
    });
    assert_eq!(forge.report(&[])["warnings"].as_array().unwrap().len(), 3);
    forge.world().forbidden = vec!["/discussions"];
    let outcome = forge.command(&["pr", &forge.link()]).run();
    assert!(
        outcome.code == 1
            && outcome.stderr.contains("insufficient_scope")
            && outcome.stderr.contains("api scope"),
        "{outcome}"
    );
}

#[test]
fn the_token_goes_only_to_a_server_that_the_environment_names() {
    let (named, other) = (gitlab(|_| {}), gitlab(|_| {}));
    let outcome = named.command(&["pr", &other.link()]).run();
    assert!(outcome.stderr.contains("if you trust it, set GITLAB_HOST=127.0.0.1:"), "{outcome}");
    let link = format!("<{}/api/v4/user>; rel=\"next\"", other.url());
    for (skipped, response) in [
        (0, ResponseTemplate::new(302).insert_header("location", other.url())),
        (2, ResponseTemplate::new(200).set_body_json(json!([])).insert_header("link", link)),
    ] {
        named.play(vec![Fault::None; skipped].into_iter().chain([Fault::Respond(response)]));
        let outcome = named.command(&["pr", &named.link()]).run();
        assert!(outcome.stderr.contains("where the token is not sent"), "{outcome}");
    }
    assert_eq!(other.requests().len(), 0);
    assert_eq!(
        named
            .command(&["pr", &named.link()])
            .env_remove("GITLAB_TOKEN")
            .env("GL_TOKEN", TOKEN)
            .run()
            .code,
        0
    );
}

#[test]
fn a_job_token_is_refused_with_the_reason() {
    let forge = gitlab(|_| {});
    for token in ["", "job"] {
        let outcome = forge
            .in_pipeline(&mut forge.command(&["remind", "--post"]))
            .env("GITLAB_TOKEN", token)
            .run();
        assert!(outcome.stderr.starts_with("error: CI_JOB_TOKEN cannot post notes"), "{outcome}");
    }
    assert_eq!(forge.requests().len(), 0);
}

#[test]
fn a_forks_pipeline_finds_the_merge_request_in_its_target_project() {
    let forge = gitlab(|_| {});
    let mut command = forge.command(&["pr"]);
    forge
        .in_pipeline(&mut command)
        .envs([("CI_PROJECT_ID", "77"), ("CI_MERGE_REQUEST_PROJECT_ID", "42")]);
    assert_eq!(command.run().code, 0);
}

#[test]
fn finding_it_by_its_branch_costs_one_more_request() {
    let requests = |target: (&str, &str)| {
        let forge = gitlab(|_| {});
        let mut command = forge.command(&["pr"]);
        forge.in_pipeline(&mut command).env_remove("CI_MERGE_REQUEST_IID").envs([target]);
        assert_eq!(command.run().code, 0);
        forge.requests().len()
    };
    assert_eq!(
        requests(("CI_COMMIT_BRANCH", "topic")),
        requests(("CI_MERGE_REQUEST_IID", "7")) + 1
    );
}

#[test]
fn a_project_that_has_moved_is_written_to_where_it_is_now() {
    let forge = gitlab(|world| _ = world.thread(&[("ann", "Why?")]));
    let outcome = forge.command(&["reply", "acme/moved!7", "T1", "--body", "It is cached."]).run();
    assert!(outcome.stdout.starts_with("posted"), "{outcome}");
}

#[test]
fn nothing_about_an_internal_note_is_posted_in_public() {
    let forge = gitlab(|world| {
        world.comment("ann", "Please rotate the leaked key.")["wire"] = json!({"internal": true});
        world.comment("bob", "Please add a test.");
        world.thread(&[("ann", "Why?"), ("pat", "The exporter calls it.")])["comments"][0]["wire"] =
            json!({"confidential": true});
    });
    for _ in 0..2 {
        assert_eq!(forge.reply(&["note_1001", "note_1002", "--body", "Done."]).code, 0);
    }
    let reminder =
        forge.command(&["remind", &forge.link(), "--post", "--format", "json"]).run().json();
    assert_eq!((&reminder["threads"][0]["id"], &reminder["comment"]), (&json!("T1"), &json!(null)));
    let world = forge.world();
    let sent: Vec<_> = world.comments[2..]
        .iter()
        .map(|post| {
            json!([post["body"].as_str().unwrap().contains("note_1001"), post["wire"]["internal"]])
        })
        .collect();
    assert_eq!(sent, [json!([false, false]), json!([true, true])]);
}

#[test]
fn a_reply_runs_no_quick_action() {
    let forge = gitlab(|world| _ = world.thread(&[("ann", "Why?")]));
    let reply = || forge.reply(&[&id_of(&forge, "Why?"), "--body", "The route is\n/merge"]).stdout;
    assert!(reply().starts_with("posted") && reply().starts_with("already posted"));
    assert_eq!(forge.world().answers(), ["The route is\n\\/merge\n\n<!-- reviewthread:bot -->"]);
}

#[test]
fn a_position_has_both_paths_and_on_an_unchanged_line_both_numbers() {
    let project = changed(&[]);
    project.write("src/moved.ts", format!("first();\nsecond();\n{}", project.read(CART)));
    project.remove(CART);
    let forge = pushed_to(Api::GitLab, &project);
    let at = |line, title| {
        finding(
            json!({"file": "src/moved.ts", "start_line": line, "end_line": line, "title": title}),
        )
    };
    post(&forge, &project, &[at(12, "The leap is too far"), at(14, "A step is taken twice")]);
    let requests = forge.requests();
    let positions = requests.iter().map(|request| &request["position"]).filter(|at| at.is_object());
    let places: Vec<_> =
        positions.map(|at| json!([at["old_path"], at["old_line"], at["new_line"]])).collect();
    assert_eq!(places, [json!([CART, null, 12]), json!([CART, 12, 14])]);
    assert_eq!(forge.world().threads.len(), 2);
}

#[test]
fn a_diff_that_is_folded_away_is_fetched_whole_or_read_from_the_checkout() {
    let project = changed(&[("old.txt", "a\n")]);
    project.write("huge.txt", "many lines\n");
    project.write("logo.png", b"\x89PNG\0");
    project.write("empty.txt", "");
    project.remove("old.txt");
    let forge = pushed_to(Api::GitLab, &project);
    let review = || {
        let mut command = reviewthread_in(&project, &["review", "--no-llm", "--pr", &forge.link()]);
        forge.serve(&mut command).run()
    };
    assert!(!review().stderr.contains("warning"));
    let whole = report(&project)["meta"].take();
    forge.world().forbidden = vec!["/raw_diffs"];
    assert_eq!(review().code, 0);
    assert_eq!(
        (&report(&project)["meta"]["files"], &whole["skipped"]),
        (&whole["files"], &json!(["logo.png"]))
    );
    for (wire, expected) in [
        (json!({"diff_refs": null}), "has not worked out"),
        (json!({"changes_count": "1000+"}), "1000 changed files"),
    ] {
        forge.world().wire = wire;
        assert!(review().stderr.contains(expected));
    }
}
