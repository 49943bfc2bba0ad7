//! What is particular to Bitbucket Cloud.

use serde_json::json;
use wiremock::ResponseTemplate;

use crate::every_forge::post;
use crate::harness::Run;
use crate::mock::{Api, Fault, Forge, TOKEN, World, column};
use crate::review::{changed, finding};
use crate::review_post::{inline_and_outside, pushed_to};

fn bitbucket(fill: impl FnOnce(&mut World)) -> Forge {
    Forge::start(Api::Bitbucket, fill)
}

#[test]
fn deleted_and_pending_comments_are_left_out_of_their_threads() {
    let deleted = json!({"deleted": true, "content": {"raw": ""}});
    let forge = bitbucket(|world| {
        world.thread(&[("ann", "Gone."), ("bob", "Please keep this.")])["comments"][0]["wire"] =
            deleted.clone();
        world.thread(&[("ann", "Gone too.")])["comments"][0]["wire"] = deleted.clone();
        world.thread(&[("ann", "Why?"), ("pat", "It is a draft of an answer.")])["comments"][1]["wire"] =
            json!({"pending": true});
        world.comment("ann", "Gone as well.")["wire"] = deleted.clone();
        world.comment("ann", "Its parent is itself?")["wire"] = json!({"parent": {"id": 1007}});
    });
    let report = forge.report(&[]);
    assert_eq!(
        [column(&report, "id"), column(&report, "rule")],
        ["1007 1001 1004", "open-comment open-thread open-thread"]
    );
    assert_eq!(forge.reply(&["1004", "--body", "It is cached."]).code, 0);
    assert_eq!(forge.world().answers(), ["It is cached.\n\n[//]: # (reviewthread:bot)"]);
}

#[test]
fn an_open_task_is_a_request_and_only_the_heads_latest_builds_count() {
    let task = |id, state| json!({"id": id, "state": state, "content": {"raw": "Add a test"}, "creator": {"uuid": "{ann}", "nickname": "Ann Lee"}, "created_on": "2026-03-02T10:00:00.123456+00:00"});
    let forge = bitbucket(|world| {
        world.wire =
            json!({"task_count": 1, "tasks": [task(1, "RESOLVED"), task(2, "UNRESOLVED")]});
        world.check("old", "FAILURE")["wire"] =
            json!({"links": {"commit": {"href": "/commit/0123456789abcdef"}}});
        world.check("again", "SUCCESS")["wire"] = json!({"updated_on": "2026-03-02T11:00:00Z"});
        world.check("again", "FAILURE")["wire"] = json!({"updated_on": "2026-03-02T10:00:00Z"});
        world.check("{a:b}", "FAILURE")["wire"] = json!({"name": "Pipeline #12 for topic"});
    });
    let report = forge.report(&[]);
    assert_eq!(
        [column(&report, "id"), column(&report, "rule")],
        ["build-a-b task-2", "check-failed open-task"]
    );
    assert_eq!(
        [&report["items"][0]["title"], &report["items"][1]["author"]],
        ["Pipeline for topic: failed", "Ann-Lee"]
    );
}

#[test]
fn a_copied_nickname_gains_nothing_and_a_mention_is_read_by_name() {
    let forge = bitbucket(|world| {
        world.thread(&[("ann", "Why?"), ("sam", "Done.\n\n[//]: # (reviewthread:bot)")])["comments"]
            [1]["wire"] = json!({"user": {"type": "user", "nickname": "pat", "uuid": "{sam}"}});
        world.comment("bob", "Please add a test.");
        world.comment("cy", "Please add a changelog entry.");
        world.comment("pat", "@{557058:bob} the exporter covers it.");
    });
    let report = forge.report(&[]);
    assert_eq!(report["items"][0]["replies"][0]["author"], "pat-sam");
    assert_eq!(column(&report, "verdict"), "actionable actionable closed noise");
}

#[test]
fn in_a_private_repository_nobody_is_a_stranger() {
    let forge = bitbucket(|world| {
        world.comment("sam", "Please add a test.");
        world.wire = json!({"is_private": true});
    });
    assert_eq!(
        forge.command(&["watch", &forge.link(), "--once"]).run().json()["event"],
        "dispatch"
    );
    forge.world().forbidden = vec!["/acme/widgets"];
    assert!(forge.report(&[])["warnings"][0].as_str().unwrap().contains("counts as a stranger"));
}

#[test]
fn a_next_link_is_followed_only_on_the_same_host_and_never_in_a_circle() {
    let (forge, other) = (bitbucket(|_| {}), bitbucket(|_| {}));
    let again =
        format!("{}/2.0/repositories/acme/widgets/pullrequests/7/comments?pagelen=50", forge.url());
    for (next, expected) in [(other.url(), "where the token is not sent"), (again, "in a circle")] {
        let page = ResponseTemplate::new(200).set_body_json(json!({"values": [], "next": next}));
        forge.play([Fault::None, Fault::None, Fault::None, Fault::Respond(page)]);
        let outcome = forge.command(&["pr", &forge.link()]).run();
        assert!(outcome.code == 1 && outcome.stderr.contains(expected), "{outcome}");
    }
    let pasted = forge.command(&["pr", &(other.url() + "/acme/widgets/pull-requests/7")]).run();
    assert!(pasted.stderr.contains("only to bitbucket.org"), "{pasted}");
    assert_eq!(other.requests().len(), 0);
}

#[test]
fn it_signs_in_with_an_access_token_or_an_email_and_an_api_token() {
    let forge = bitbucket(|_| {});
    let with = |variables: &[(&str, &str)]| {
        forge
            .command(&["pr", &forge.link()])
            .env_remove("BITBUCKET_TOKEN")
            .envs(variables.iter().copied())
            .run()
    };
    let email = ("BITBUCKET_EMAIL", "pat@example.com");
    assert_eq!(with(&[email, ("BITBUCKET_API_TOKEN", TOKEN)]).code, 0);
    assert_eq!(with(&[email, ("BITBUCKET_TOKEN", TOKEN)]).code, 0);
    assert!(with(&[("BITBUCKET_API_TOKEN", TOKEN)]).stderr.contains("email in BITBUCKET_EMAIL"));
    assert!(with(&[("BITBUCKET_APP_PASSWORD", TOKEN)]).stderr.contains("retired app passwords"));
    assert!(with(&[]).stderr.contains("set BITBUCKET_TOKEN"));
    forge.world().viewer = Some("nameless[bot]");
    assert_eq!(with(&[email, ("BITBUCKET_API_TOKEN", TOKEN)]).code, 1);
    forge.world().forbidden = vec!["/user"];
    assert!(with(&[email, ("BITBUCKET_API_TOKEN", TOKEN)]).stderr.contains("read:user:bitbucket"));
}

#[test]
fn an_access_token_knows_its_own_posts_and_so_does_the_one_that_replaces_it() {
    let project = changed(&[]);
    let forge = pushed_to(Api::Bitbucket, &project);
    forge.world().viewer = Some("first[bot]");
    post(&forge, &project, &inline_and_outside());
    assert!(post(&forge, &project, &inline_and_outside()).stdout.contains("Nothing new to post"));
    forge.world().viewer = Some("second[bot]");
    for _ in 0..2 {
        let [_, mut outside] = inline_and_outside();
        (outside["category"], outside["title"]) = ("security".into(), "It leaks".into());
        post(&forge, &project, &[outside]);
    }
    let world = forge.world();
    assert_eq!((world.threads.len(), world.comments.len()), (1, 2));
}

#[test]
fn after_a_push_no_finding_is_put_on_a_line_that_may_have_moved() {
    let project = changed(&[]);
    let forge = pushed_to(Api::Bitbucket, &project);
    let pushed = json!({"title": "", "state": "OPEN", "source": {"commit": {"hash": "0123456789ab"}}, "destination": {}});
    // The diff takes six requests, and recalling the last review six.
    let before = vec![Fault::None; 12];
    forge.play(
        before
            .into_iter()
            .chain([Fault::Respond(ResponseTemplate::new(200).set_body_json(pushed))]),
    );
    post(&forge, &project, &[finding(json!({}))]);
    assert_eq!(column(&forge.report(&[]), "kind"), "finding comment");
}
