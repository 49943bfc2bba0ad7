use serde_json::{Value, json};

use crate::harness::Run;
use crate::inbox::{EARLY, LATE};
use crate::mcp::{call, exchange};
use crate::mock::{Api, Fault, Forge, HEAD, Waiting, World};

fn own(api: Api, numbers: impl IntoIterator<Item = u32>) -> Forge {
    Forge::start(api, |world| {
        world.involved[0] = numbers.into_iter().collect();
        world.thread(&[("ann", "Please bound the cache.")]);
        world.job("test", "FAILURE", Some("error: it broke"));
    })
}

fn status(forge: &Forge, arguments: &[&str]) -> Value {
    forge.command(&["status", "--format", "json"]).args(arguments).run().json()
}

#[test]
fn each_forge_says_of_my_own_what_pr_says() {
    for api in [Api::GitHub, Api::GitLab, Api::Bitbucket] {
        let forge = own(api, [7]);
        let facts = |of: &Value| json!([of["status"], of["waiting_on"], of["counts"]]);
        let mine = &status(&forge, &[])["mine"][0];
        assert_eq!(
            (facts(mine), &mine["next"]),
            (facts(&forge.report(&[])), &json!("test failed, 1 request")),
            "{api:?}"
        );
    }
}

#[test]
fn forty_take_at_most_eight_requests_and_no_log() {
    let github = own(Api::GitHub, 1..=40);
    assert_eq!(status(&github, &[])["mine"].as_array().unwrap().len(), 40);
    let requests = github.requests();
    assert!(
        requests.len() <= 8 && requests.iter().all(|body| body["query"].is_string()),
        "{}",
        requests.len()
    );
}

#[test]
fn a_request_past_the_first_page_counts() {
    let github = Forge::github(|world| {
        world.involved[0] = vec![7];
        (0..120).for_each(|_| world.thread(&[("ann", "Rename it.")])["isResolved"] = true.into());
        world.thread(&[("ann", "Please bound the cache.")]);
    });
    assert_eq!(status(&github, &[])["mine"][0]["next"], "1 request");
}

#[test]
fn one_that_cannot_be_read_is_named_and_spoils_no_other() {
    let github = own(Api::GitHub, [404, 7]);
    let outcome = github.command(&["status"]).run().to_string();
    insta::assert_snapshot!(outcome.replace(&github.url()["http://".len()..], "HOST"));
}

#[test]
fn an_outage_is_never_taken_for_an_empty_list() {
    let github = own(Api::GitHub, []);
    github.play(vec![Fault::status(400); 2]);
    let outcome = github.command(&["status"]).run();
    assert_eq!((outcome.code, outcome.stdout.as_str()), (1, ""));
}

#[test]
fn the_reviewed_say_what_has_happened_since() {
    let reviewed_at = |commit: &'static str| {
        let github = Forge::github(|world: &mut World| {
            (world.involved[1], world.wire) = (vec![7], json!({"author": {"login": "bob"}}));
            world.review("pat", "COMMENTED", "")["commit"] = json!({"oid": commit});
            world.thread(&[("pat", "Please bound the cache."), ("bob", "Done.")]);
            world.thread(&[("ann", "Please rename it."), ("bob", "Done.")]);
            world.thread(&[("pat", "Please add a test."), ("bob", "Which case do you mean?")]);
            world.thread(&[("ann", "Is it safe?")]);
            let wrapper =
                world.reply(4, "pat", "I will look later.")["pullRequestReview"]["fullDatabaseId"]
                    .clone();
            let review = world.review("pat", "COMMENTED", "");
            (review["commit"], review["fullDatabaseId"]) = (json!({"oid": HEAD}), wrapper);
        });
        let row = status(&github, &[])["reviewed"][0].take();
        json!([row["pushed_since"], row["awaiting_resolve"], row["awaiting_answer"]])
    };
    assert_eq!(
        [reviewed_at(HEAD), reviewed_at("0123abc")],
        [json!([false, 1, 1]), json!([true, 1, 1])]
    );
}

#[test]
fn it_is_narrowed_and_agents_get_the_same_lists() {
    let github = own(Api::GitHub, [7]);
    github.world().queue = vec![Waiting::asked("pat", EARLY)];
    let sizes = |work: &Value| ["mine", "inbox"].map(|list| work[list].as_array().unwrap().len());
    assert_eq!(sizes(&status(&github, &["--owner", "ACME"])), [1, 1]);
    assert_eq!(sizes(&status(&github, &["--repo", "acme/gears"])), [0, 0]);
    let answers = exchange(github.command(&["mcp"]), call(1, "list_my_work", "{}"));
    let text = answers[0]["result"]["content"][0]["text"].as_str().unwrap();
    assert_eq!(sizes(&serde_json::from_str(text).unwrap()), [1, 1]);
}

#[test]
fn a_place_that_was_not_seen_is_never_an_empty_list() {
    let github = own(Api::GitHub, [7]);
    let elsewhere = "https://127.0.0.1:1/acme/widgets";
    for narrowing in [["--repo", "acme/nosuch"], ["--owner", "nosuch"], ["--repo", elsewhere]] {
        let outcome = github.command(&["status"]).args(narrowing).run();
        assert!(
            outcome.code == 1
                && !outcome.stdout.contains("None.")
                && !outcome.stdout.contains("#7"),
            "{outcome}"
        );
    }
}

#[test]
fn gitlab_has_an_inbox_and_bitbucket_says_that_it_has_none() {
    let gitlab = Forge::start(Api::GitLab, |world| {
        world.wire = json!({"author": {"id": 1, "username": "bob"}});
        world.queue = vec![Waiting::asked("pat", EARLY)];
    });
    let waiting = || {
        gitlab.command(&["inbox", "--format", "json", "--recheck-after", "0"]).run().json()["rows"]
            [0]["reason"]
            .clone()
    };
    assert_eq!(status(&gitlab, &[])["inbox"][0]["ref"], "acme/tools/widgets!7");
    assert_eq!((gitlab.command(&["inbox", "skip", "7"]).run().code, waiting()), (0, Value::Null));
    gitlab.world().queue[0].requests.push(("pat", LATE.to_owned()));
    assert_eq!(waiting(), "asked again by ann");

    let bitbucket = own(Api::Bitbucket, [7]);
    insta::assert_snapshot!(bitbucket.command(&["status"]).run());
    assert_eq!(bitbucket.command(&["inbox"]).run().code, 1);
}
