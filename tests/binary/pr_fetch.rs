use serde_json::json;
use wiremock::ResponseTemplate;

use crate::harness::Run;
use crate::mock::{Fault, Forge, PR, TOKEN, column};

fn one_thread() -> Forge {
    Forge::github(|world| _ = world.thread(&[("ann", "Please add a test.")]))
}

fn failure(faults: impl IntoIterator<Item = Fault>) -> (String, usize) {
    let github = one_thread();
    github.play(faults);
    let outcome = github.command(&["pr", PR]).run();
    assert_eq!((outcome.code, outcome.stdout.as_str()), (1, ""), "{outcome}");
    (outcome.stderr, github.requests().len())
}

#[test]
fn a_small_pull_request_takes_one_request() {
    let github = one_thread();
    assert_eq!(github.report(&[])["total"], 1);
    assert_eq!(github.requests().len(), 1);
}

#[test]
fn every_list_is_paged_to_its_end() {
    let github = Forge::github(|world| {
        world.thread(&[("ann", "Why?"); 251]);
        for nth in 1..2_000 {
            world.thread(&[("ann", "Why?")]);
            if nth <= 150 {
                world.review("bob", "COMMENTED", "Thanks!");
                world.comment("bob", "Thanks!");
                world.check(&format!("job {nth}"), "FAILURE")["databaseId"].take();
            }
        }
    });
    let report = github.report(&[]);
    assert_eq!(report["total"], 2_000 + 3 * 150);
    let long = report["items"].as_array().unwrap().iter().find(|item| item["id"] == "T1");
    assert_eq!(long.unwrap()["replies"].as_array().unwrap().len(), 250);
    assert_eq!(github.requests().len(), 20 + 2);
}

#[test]
fn githubs_facts_reach_the_items() {
    let github = Forge::github(|world| {
        world.thread(&[("", "Why?")])["isOutdated"] = true.into();
        world.thread(&[("abbot", "Why?"), ("lintwise[bot]", "This still leaks.")]);
        world.thread(&[("pat", "A draft.")])["comments"][0]["state"] = "PENDING".into();
        world.comment("lintwise[bot]", "Please sign.")["isMinimized"] = true.into();
    });
    let report = github.report(&[]);
    assert_eq!(column(&report, "id"), "T1 T2 C1");
    assert_eq!(column(&report, "author"), "ghost abbot lintwise");
    assert_eq!(column(&report, "author_kind"), "human human bot");
    assert_eq!(column(&report, "line"), "8 10 null");
    assert_eq!(report["items"][2]["rule"], "hidden");
    assert_eq!(report["dispatch"], json!(["5000000001", "5000000003"]));
}

#[test]
fn only_the_latest_run_of_a_check_counts_and_never_our_own_job() {
    let github = Forge::github(|world| {
        for conclusion in
            ["TIMED_OUT", "STARTUP_FAILURE", "ACTION_REQUIRED", "CANCELLED", "SKIPPED"]
        {
            world.check(conclusion, conclusion);
        }
        world.check("flaky", "FAILURE");
        world.check("flaky", "SUCCESS");
        world.check("gate", "FAILURE");
        world.checks.push(json!({"id": "S1", "context": "licence", "state": "ERROR"}));
    });
    assert_eq!(column(&github.report(&[]), "id"), "K3 K4 K2 K1 K8 S1");
    let in_job = github.command(&["pr", PR, "--format=json"]).env("GITHUB_JOB", "gate").run();
    assert_eq!(column(&in_job.json(), "id"), "K3 K4 K2 K1 S1");
}

#[test]
fn outages_are_ridden_out_with_smaller_pages_after_a_timeout() {
    let github = one_thread();
    github.play([Fault::status(503), Fault::Drop, Fault::status(504)]);
    assert_eq!(github.report(&[])["total"], 1);
    let sizes: Vec<_> =
        github.requests().iter().map(|body| body["variables"]["size"].clone()).collect();
    assert_eq!(sizes, [100, 100, 100, 50]);
}

#[test]
fn retries_are_bounded() {
    let (message, requests) = failure(vec![Fault::status(502); 9]);
    assert!(message.contains("is not answering: HTTP 502"), "{message}");
    assert_eq!(requests, 5);
}

fn rate_limits(header: &str, value: &str) -> [Fault; 4] {
    let typed =
        |kind| ResponseTemplate::new(200).set_body_json(json!({"errors": [{"type": kind}]}));
    let refused =
        ResponseTemplate::new(403).set_body_json(json!({"message": "API rate limit exceeded"}));
    [refused, ResponseTemplate::new(429), typed("RATE_LIMITED"), typed("RATE_LIMIT")]
        .map(|response| Fault::Respond(response.insert_header(header, value)))
}

#[test]
fn a_short_rate_limit_is_waited_out() {
    for fault in rate_limits("retry-after", "0") {
        let github = one_thread();
        github.play([fault]);
        assert_eq!(github.report(&[])["total"], 1);
    }
}

#[test]
fn a_long_rate_limit_says_when_it_resets() {
    for fault in rate_limits("x-ratelimit-reset", "4102444800") {
        let (message, requests) = failure([fault]);
        assert!(message.contains("resets at 2100-01-01T00:00:00Z"), "{message}");
        assert_eq!(requests, 1);
    }
}

#[test]
fn an_outage_that_asks_for_a_long_wait_is_not_hammered() {
    let outage = ResponseTemplate::new(503).insert_header("retry-after", "120");
    assert_eq!(failure([Fault::Respond(outage)]).1, 1);
}

#[test]
fn partial_data_is_an_error() {
    let alterations: [fn(&mut serde_json::Value); 3] = [
        |answer| {
            answer["errors"] =
                json!([{"type": "FORBIDDEN", "path": ["repository", "pullRequest", "reviews"]}]);
        },
        |answer| answer["data"]["repository"]["pullRequest"]["reviews"] = json!(null),
        |answer| {
            answer["data"]["repository"]["pullRequest"]["reviewThreads"]["nodes"][0] = json!(null);
        },
    ];
    for alter in alterations {
        assert_eq!(failure([Fault::Alter(alter)]).1, 1);
    }
}

#[test]
fn a_later_page_that_fails_fails_the_whole() {
    let github = Forge::github(|world| (0..101).for_each(|_| _ = world.comment("ann", "Why?")));
    github.play([Fault::None, Fault::status(400)]);
    let outcome = github.command(&["pr", PR]).run();
    assert_eq!((outcome.code, outcome.stdout.as_str()), (1, ""));
}

#[test]
fn checks_that_may_not_be_read_leave_a_warning() {
    let github = one_thread();
    github.play([Fault::Alter(|answer| {
        let path =
            json!(["repository", "pullRequest", "head", "nodes", 0, "commit", "statusCheckRollup"]);
        answer["errors"] = json!([{"type": "FORBIDDEN", "path": path}]);
        answer["data"]["repository"]["pullRequest"]["head"]["nodes"][0]["commit"] = json!({});
    })]);
    let outcome = github.command(&["pr", PR, "--format=json"]).run();
    assert!(outcome.stderr.starts_with("warning: the token may not read all checks"));
    assert_eq!(outcome.json()["total"], 1);
    assert!(outcome.stderr.contains(outcome.json()["warnings"][0].as_str().unwrap()));
}

#[test]
fn no_token_a_bad_one_and_a_missing_pull_request_say_what_to_do() {
    let github = one_thread();
    let outcomes = [
        github.command(&["pr", PR]).env_remove("GITHUB_TOKEN").env("PATH", "/nonexistent").run(),
        github.command(&["pr", PR]).env("GH_TOKEN", "expired").run(),
        github.command(&["pr", "acme/widgets#8"]).run(),
    ];
    let shown = outcomes.map(|outcome| outcome.to_string()).join("\n");
    insta::assert_snapshot!(shown.replace(github.url().trim_start_matches("http://"), "HOST"));
}

#[test]
fn a_server_that_echoes_the_token_does_not_get_it_printed() {
    let echo = ResponseTemplate::new(400).set_body_json(json!({"message": format!("bad {TOKEN}")}));
    assert_eq!(
        failure([Fault::Respond(echo)]).0,
        "error: the request failed: bad [token] (HTTP 400)\n"
    );
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = one_thread();
    failure([Fault::Respond(
        ResponseTemplate::new(307).insert_header("location", elsewhere.url()),
    )]);
    assert_eq!(elsewhere.requests().len(), 0);
}

#[test]
fn a_private_members_marker_counts() {
    let github =
        Forge::github(|world| _ = world.thread(&[("ann", "Why?"), ("sam", crate::mock::MARKED)]));
    assert_eq!(github.report(&[])["counts"]["actionable"], 1);
    github.world().private_members = vec!["sam"];
    assert_eq!(column(&github.report(&[]), "rule"), "marked-reply");
}

#[test]
fn only_a_post_that_was_edited_after_its_answer_has_its_history_read() {
    let edit = |post: &mut serde_json::Value, first: &str| {
        post["lastEditedAt"] = "2026-03-03T00:00:00Z".into();
        post["userContentEdits"] =
            json!({"nodes": [{"editedAt": post["createdAt"], "diff": first}]});
    };
    let github = Forge::github(|world| {
        edit(
            &mut world.thread(&[("ann", "Add a test. Bound it too."), ("pat", "Done.")])["comments"]
                [0],
            "Add a test.",
        );
        edit(
            &mut world.thread(&[("ann", "Add a test."), ("pat", "Done.")])["comments"][0],
            "add a tset",
        );
        edit(world.comment("ann", "Please rename it."), "Rename it.");
    });
    assert_eq!(column(&github.report(&[]), "rule"), "open-comment edited-since author-replied");
    assert_eq!(github.requests()[1]["variables"]["ids"], json!(["T1-1", "T2-3"]));
    github.play([Fault::None, Fault::status(403)]);
    assert_eq!(column(&github.report(&[]), "unclear"), "null true true");
}
