//! The world through GitLab's REST API, as `acme/tools/widgets!7` in project 42.

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::world::overlaid;
use super::{World, now, query, small_page};

const STATES: [&str; 4] = ["failed", "canceled", "running", "success"];
const FORK_POINT: &str = "f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0";

pub(super) fn answer(world: &mut World, request: &Request) -> ResponseTemplate {
    let one = |value: Value| ResponseTemplate::new(200).set_body_json(value);
    let list = |items: Vec<Value>| {
        let (page, next) = small_page(&items, request);
        let next = next.map(|page| page.to_string()).unwrap_or_default();
        one(json!(page)).insert_header("x-next-page", next)
    };
    let path: Vec<&str> = request.url.path_segments().unwrap().collect();
    let route = match path[..] {
        ["api", "v4", "user"] => return one(user(&json!({"login": "pat"}))),
        ["api", "v4", "merge_requests"] => {
            let is_own = query(request, "author_id").is_some();
            let is_listed =
                if is_own { !world.involved[0].is_empty() } else { !world.queue.is_empty() };
            return list(Vec::from_iter(is_listed.then(|| details(world, request))));
        }
        ["api", "v4", "projects", "42" | "acme%2Ftools%2Fwidgets", ref route @ ..] => route,
        ["api", "v4", "projects", "acme%2Fmoved", ref route @ ..] if request.method == "GET" => {
            route
        }
        _ => {
            return ResponseTemplate::new(404)
                .set_body_json(json!({"message": "404 Project Not Found"}));
        }
    };
    match (request.method.as_str(), route) {
        ("GET", ["merge_requests"]) => list(from_branch(request)),
        ("GET", ["merge_requests", "7"]) => one(details(world, request)),
        ("GET", ["merge_requests", "7", "discussions"]) => list(discussions(world)),
        ("GET", ["merge_requests", "7", "reviewers"]) => list(reviewers(world)),
        ("GET", ["merge_requests", "7", "notes"]) => list(requests(world)),
        ("POST", ["merge_requests", "7", "approve"]) => {
            assert_eq!(request.body_json::<Value>().unwrap()["sha"], world.head());
            one(json!(world.review("pat", "APPROVED", "")))
        }
        ("GET", ["merge_requests", "7", "commits"]) => list(vec![json!({"id": world.head()})]),
        ("GET", ["merge_requests", "7", "diffs"])
            if query(request, "per_page").unwrap().parse::<u8>().unwrap() <= 30 =>
        {
            list(diffs(world))
        }
        ("GET", ["merge_requests", "7", "raw_diffs"]) => {
            ResponseTemplate::new(200).set_body_string(&world.diff)
        }
        ("GET", ["members", "all"]) => list(members(world, request)),
        ("GET", ["merge_requests", "7", "approvals"]) => {
            one(json!({"approvals_left": world.wire["approvals_left"]}))
        }
        ("GET", ["merge_requests", "7", "award_emoji"]) => list(
            world
                .eyes
                .iter()
                .map(|app| json!({"name": "eyes", "user": app_user(app), "created_at": now()}))
                .collect(),
        ),
        ("GET", ["pipelines", id, "jobs"]) => list(jobs(world, id, request)),
        ("GET", ["pipelines", id, "bridges"]) => {
            list(if *id == "900" { world.suites.clone() } else { Vec::new() })
        }
        ("GET", ["jobs", job, "trace"]) => world.log(job, request),
        ("POST", ["jobs", _, "retry"]) => world.rerun(),
        (method, ["merge_requests", "7", route @ ..]) => {
            write(world, method, route, &request.body_json().unwrap())
        }
        _ => ResponseTemplate::new(404),
    }
}

fn write(world: &mut World, method: &str, route: &[&str], sent: &Value) -> ResponseTemplate {
    let body = sent["body"].as_str().unwrap();
    assert!(!body.lines().any(|line| line == "/merge"), "a quick action would run");
    let written = match (method, route) {
        ("POST", ["notes"]) => {
            let post = world.comment("pat", body);
            post["wire"] = json!({"internal": sent["internal"] == true});
            note(post, None)
        }
        ("POST", ["discussions", id, "notes"]) => {
            note(world.reply(id[1..].parse().unwrap(), "pat", body), None)
        }
        ("PUT", ["notes", id]) => {
            let post = world.post_numbered(id);
            post["body"] = body.into();
            note(post, None)
        }
        ("POST", ["discussions"]) if fits(world, &sent["position"]) => discussion(world.thread_at(
            &sent["position"]["new_path"],
            &sent["position"]["new_line"],
            body,
        )),
        ("POST", ["discussions"]) => {
            let message = r#"400 Bad request - Note {:line_code=>["must be a valid line code"]}"#;
            return ResponseTemplate::new(400).set_body_json(json!({"message": message}));
        }
        other => panic!("unknown route {other:?}"),
    };
    ResponseTemplate::new(201).set_body_json(written)
}

/// Whether it has all three hashes, both paths, and exactly the line numbers that the diff gives.
fn fits(world: &World, at: &Value) -> bool {
    let files = diffs(world);
    let file = files
        .iter()
        .find(|file| (&file["old_path"], &file["new_path"]) == (&at["old_path"], &at["new_path"]));
    let (mut old, mut new, mut lines) = (0, 0, Vec::new());
    for line in file.map_or("", |file| file["diff"].as_str().unwrap()).lines() {
        let start = |nth: usize| {
            line.split(' ').nth(nth).unwrap()[1..]
                .split(',')
                .next()
                .unwrap()
                .parse::<u64>()
                .unwrap()
        };
        if line.starts_with("@@") {
            (old, new) = (start(1), start(2));
            continue;
        }
        let (in_old, in_new) = (line.starts_with([' ', '-']), line.starts_with([' ', '+']));
        lines.push(json!([in_old.then_some(old), in_new.then_some(new)]));
        (old, new) = (old + u64::from(in_old), new + u64::from(in_new));
    }
    json!([at["base_sha"], at["start_sha"], at["head_sha"], at["position_type"]])
        == json!([FORK_POINT, world.tips.0, world.head(), "text"])
        && lines.contains(&json!([at["old_line"], at["new_line"]]))
        && !world.refuses(&at["new_line"])
}

fn details(world: &World, request: &Request) -> Value {
    let own = || world.checks.iter().filter(|check| check["pipeline"].is_null());
    let status = STATES
        .into_iter()
        .find(|&state| own().any(|check| World::state_of(check, STATES) == state));
    let merge_status = match world.blocker {
        None | Some("queued") => "mergeable",
        Some("behind") => "need_rebase",
        Some("draft") => "draft_status",
        Some("undecided") => "checking",
        Some("approval") => "not_approved",
        Some(other) => other,
    };
    let git_ref =
        if world.blocker == Some("queued") { "refs/merge-requests/7/train" } else { "topic" };
    let details = json!({
        "iid": 7, "project_id": 42, "title": "Cache the price list", "description": null, "sha": world.head(),
        "state": world.state.map_or("opened".to_owned(), str::to_lowercase),
        "web_url": format!("http://{}/acme/tools/widgets/-/merge_requests/7", request.headers["host"].to_str().unwrap()),
        "references": {"full": "acme/tools/widgets!7"},
        "author": user(&json!({"login": "pat"})),
        "reviewers": world.reviews.iter().map(|review| user(&review["author"])).collect::<Vec<_>>(),
        "head_pipeline": {"id": 900, "project_id": 42, "sha": world.head(), "ref": git_ref, "status": status.unwrap_or("success")},
        "detailed_merge_status": merge_status, "source_branch": "topic", "target_branch": "main",
        "diff_refs": {"base_sha": FORK_POINT, "start_sha": world.tips.0, "head_sha": world.head()},
    });
    overlaid(details, &world.wire)
}

/// A stranger's fork has a newer one from a branch of the same name.
fn from_branch(request: &Request) -> Vec<Value> {
    let from = |iid, who, project| json!({"iid": iid, "author": user(&json!({"login": who})), "source_project_id": project, "target_project_id": 42});
    if query(request, "source_branch").unwrap() == "topic" {
        vec![from(9, "sam", 77), from(7, "ann", 42)]
    } else {
        vec![]
    }
}

fn user(author: &Value) -> Value {
    let login = author["login"].as_str().unwrap_or("ghost");
    let id: u64 = login.bytes().map(u64::from).sum();
    let username = if author["__typename"] == "Bot" {
        format!("project_42_bot_{login}")
    } else {
        login.to_owned()
    };
    json!({"id": id, "username": username})
}

fn members(world: &World, request: &Request) -> Vec<Value> {
    let is_asked = |user: &Value| {
        request
            .url
            .query_pairs()
            .any(|(name, id)| name == "user_ids[]" && user["id"] == id.parse::<u64>().unwrap())
    };
    let members = world.posts().filter(|post| post["authorAssociation"] == "MEMBER");
    members
        .map(|post| user(&post["author"]))
        .chain(world.eyes.iter().map(|app| app_user(app)))
        .filter(is_asked)
        .map(|user| overlaid(user, &json!({"access_level": 30})))
        .collect()
}

fn note(post: &Value, thread: Option<&Value>) -> Value {
    let placed = thread.filter(|thread| !thread["path"].is_null());
    let note = json!({
        "id": post["serial"], "body": post["body"], "author": user(&post["author"]), "system": false,
        "created_at": post["createdAt"], "updated_at": post["createdAt"],
        "resolvable": thread.is_some(), "resolved": thread.map(|thread| &thread["isResolved"]),
        "position": placed.map(|at| json!({"old_path": at["path"], "new_path": at["path"], "old_line": null, "new_line": at["line"]})),
    });
    overlaid(note, &post["wire"])
}

fn event(post: &Value, body: &str) -> Value {
    overlaid(
        note(post, None),
        &json!({"id": post["serial"].as_u64().unwrap() + 5000, "system": true, "body": body}),
    )
}

fn discussion(thread: &Value) -> Value {
    let posts = thread["comments"].as_array().unwrap();
    let mut notes: Vec<Value> = posts.iter().map(|post| note(post, Some(thread))).collect();
    if thread["isOutdated"] == true {
        notes.push(event(&posts[0], "changed this line in [version 2 of the diff](/diffs)"));
    }
    json!({"id": thread["id"], "individual_note": false, "notes": notes})
}

fn discussions(world: &World) -> Vec<Value> {
    let alone = |note: Value| json!({"id": format!("D{}", note["id"]), "individual_note": true, "notes": [note]});
    let verdict = |review: &Value| {
        event(
            review,
            if review["state"] == "APPROVED" {
                "approved this merge request"
            } else {
                "requested changes"
            },
        )
    };
    let pushes = world
        .posts()
        .take(1)
        .map(|post| overlaid(event(post, "added 1 commit"), &json!({"id": 1})));
    let notes = pushes
        .chain(world.reviews.iter().map(verdict))
        .chain(world.comments.iter().map(|post| note(post, None)));
    notes.map(alone).chain(world.threads.iter().map(discussion)).collect()
}

fn reviewers(world: &World) -> Vec<Value> {
    let state = |review: &Value| {
        if review["state"] == "APPROVED" { "approved" } else { "requested_changes" }
    };
    let asked = world
        .queue
        .iter()
        .flat_map(|waiting| &waiting.open)
        .map(|who| json!({"user": user(&json!({"login": who})), "state": "unreviewed"}));
    world
        .reviews
        .iter()
        .map(|review| json!({"user": user(&review["author"]), "state": state(review)}))
        .chain(asked)
        .collect()
}

fn requests(world: &World) -> Vec<Value> {
    let request = |(who, at): &(&str, String)| {
        let post = json!({"serial": 1, "author": {"login": "ann"}, "createdAt": at});
        event(&post, &format!("requested review from @{who}"))
    };
    world.queue.iter().flat_map(|waiting| &waiting.requests).map(request).collect()
}

/// Those with a `pipeline` are of a child.
fn jobs(world: &World, pipeline: &str, request: &Request) -> Vec<Value> {
    let earlier = if query(request, "include_retried").is_some() { world.reruns } else { 0 };
    let own =
        world.checks.iter().filter(|check| check["pipeline"].as_str().unwrap_or("900") == pipeline);
    let job = |check: &Value| {
        let status = World::state_of(check, STATES);
        let reason = (status == "failed").then_some("script_failure");
        overlaid(
            json!({"id": check["databaseId"], "name": check["name"], "status": status, "failure_reason": reason}),
            &check["wire"],
        )
    };
    let attempts = |job: Value| {
        (0..earlier)
            .map(|_| overlaid(job.clone(), &json!({"id": 0})))
            .chain([job.clone()])
            .collect::<Vec<_>>()
    };
    own.map(job).flat_map(attempts).collect()
}

fn app_user(login: &str) -> Value {
    user(&json!({"__typename": "Bot", "login": login}))
}

/// A file named `huge` is folded away.
fn diffs(world: &World) -> Vec<Value> {
    let file = |section: &str| {
        let (old, new) = section.lines().next().unwrap()[2..].split_once(" b/").unwrap();
        let hunks = section
            .find("\n@@")
            .map(|at| at + 1)
            .or(section.find("Binary files"))
            .map_or("", |at| &section[at..]);
        json!({
            "old_path": old, "new_path": new, "renamed_file": old != new,
            "new_file": section.contains("\nnew file"), "deleted_file": section.contains("\ndeleted file"),
            "diff": if new.contains("huge") { "" } else { hunks }, "collapsed": new.contains("huge"), "too_large": false,
        })
    };
    world.diff.split("diff --git ").skip(1).map(file).collect()
}
