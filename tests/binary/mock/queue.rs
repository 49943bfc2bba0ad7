//! The viewer's searches. Of the pull requests that ask for their review, the nth is `acme/widgets#N`, from 7.

use serde_json::{Value, json};

use super::World;
use super::world::page;

#[derive(Clone, Default)]
pub(crate) struct Waiting {
    /// Each request's reviewer, where `team` is a team, and its time.
    pub(crate) requests: Vec<(&'static str, String)>,
    /// Whose requests are open.
    pub(crate) open: Vec<&'static str>,
    pub(crate) closed: bool,
    pub(crate) is_draft: bool,
    /// Search has not caught up with it.
    pub(crate) lagging: bool,
    pub(crate) reviewed_at: Option<&'static str>,
}

impl Waiting {
    pub(crate) fn asked(who: &'static str, at: &str) -> Self {
        Self { requests: vec![(who, at.to_owned())], open: vec![who], ..Self::default() }
    }
}

fn request(who: &str, at: Option<&str>) -> Value {
    let reviewer = if who == "team" {
        json!({"__typename": "Team"})
    } else {
        json!({"__typename": "User", "login": who})
    };
    json!({"createdAt": at, "actor": {"login": "ann"}, "requestedReviewer": reviewer})
}

fn open(waiting: &Waiting) -> Value {
    json!({"nodes": waiting.open.iter().map(|who| request(who, None)).collect::<Vec<_>>()})
}

fn asked(waiting: &Waiting, variables: &Value) -> Value {
    let newest_first: Vec<Value> =
        waiting.requests.iter().rev().map(|(who, at)| request(who, Some(at))).collect();
    let mut page = page(&newest_first, variables, "before");
    page["nodes"].as_array_mut().unwrap().reverse();
    page
}

pub(super) fn answer(world: &World, operation: &str, variables: &Value) -> Value {
    let viewer = world.viewer.unwrap_or("pat");
    if operation == "Involved" {
        let [authored, reviewed] = [(0, "authored"), (1, "reviewed")].map(|(nth, name)| {
            let hit = |number| json!({
                "number": number, "title": "Cache the\u{1b} price list", "url": format!("https://github.com/acme/widgets/pull/{number}"),
                "state": "OPEN", "viewerDidAuthor": nth == 0, "repository": {"nameWithOwner": "acme/widgets"},
            });
            let all: Vec<Value> = world.involved[nth].iter().map(hit).collect();
            let mut search = page(&all, variables, &format!("{name}After"));
            search["issueCount"] = all.len().into();
            (variables[name] == true).then_some(search)
        });
        return json!({"viewer": {"login": viewer}, "authored": authored, "reviewed": reviewed});
    } else if operation == "Requested" {
        let is_listed = |(_, each): &(u32, &Waiting)| {
            !each.closed
                && !each.lagging
                && each.open.iter().any(|who| [viewer, "team"].contains(who))
        };
        let listing = |(number, each): (u32, &Waiting)| {
            json!({
                "id": number.to_string(), "number": number, "repository": {"nameWithOwner": "acme/widgets"}, "title": "Cache the\u{1b} price list",
                "url": format!("https://github.com/acme/widgets/pull/{number}"), "state": "OPEN", "createdAt": "2026-01-01T00:00:00Z",
                "isDraft": each.is_draft, "author": {"login": "bob"}, "additions": 12, "deletions": 3, "changedFiles": 2, "headRefOid": world.tips.1,
                "head": {"nodes": [{"commit": {"statusCheckRollup": {"state": "FAILURE"}}}]}, "asked": asked(each, &json!({"size": 30})),
            "reviewRequests": open(each),
            })
        };
        let all: Vec<Value> = (7..).zip(&world.queue).filter(is_listed).map(listing).collect();
        let mut search = page(&all[..all.len().min(1_000)], variables, "after");
        search["issueCount"] = all.len().into();
        return json!({"viewer": {"login": viewer}, "search": search});
    }
    let node = |id: &Value| {
        let each = &world.queue[id.as_str().unwrap().parse::<usize>().unwrap() - 7];
        json!({
            "state": if each.closed { "CLOSED" } else { "OPEN" }, "viewerLatestReview": {"submittedAt": each.reviewed_at}, "asked": asked(each, variables),
            "reviewRequests": open(each),
        })
    };
    json!({"nodes": variables["ids"].as_array().unwrap().iter().map(node).collect::<Vec<_>>()})
}

pub(super) fn conversations(world: &World, query: &str, variables: &Value) -> Value {
    let first = json!({"size": variables["size"], "threads": true, "reviews": true, "comments": true, "checks": true, "suites": true});
    let mut answer = json!({"data": {}});
    for (alias, rest) in query.lines().filter_map(|line| line.split_once(": repository(")) {
        answer["data"][alias] = world.conversation(&first)["repository"].take();
        if rest.contains("number: 404") {
            answer["data"][alias]["pullRequest"] = Value::Null;
            answer["errors"] = json!([{"type": "NOT_FOUND", "path": [alias, "pullRequest"]}]);
        }
    }
    answer
}
