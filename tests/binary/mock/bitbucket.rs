//! The world through Bitbucket Cloud's REST API, in a public repository that all but `sam` review.

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::world::overlaid;
use super::{World, query, small_page};

/// `pat@example.com` and the token.
pub(super) const BASIC: &str = "Basic cGF0QGV4YW1wbGUuY29tOnMzY3JldC10b2tlbg==";
const URL: &str = "https://bitbucket.org/acme/widgets/pull-requests/7";

pub(super) fn answer(world: &mut World, request: &Request) -> ResponseTemplate {
    let one = |value: Value| ResponseTemplate::new(200).set_body_json(value);
    let list = |items: Vec<Value>| {
        let (page, next) = small_page(&items, request);
        let host = request.headers["host"].to_str().unwrap();
        one(
            json!({"values": page, "next": next.map(|page| format!("http://{host}{}?page={page}", request.url.path()))}),
        )
    };
    let path: Vec<&str> = request.url.path_segments().unwrap().collect();
    let route = match path[..] {
        ["2.0", "user"] if world.writer().ends_with("[bot]") => {
            return refusal(403, "This API is not accessible by this authentication mechanism");
        }
        ["2.0", "user"] => return one(user(&json!({"login": "pat"}))),
        ["2.0", "user", "workspaces"] => return list(vec![json!({"workspace": {"slug": "acme"}})]),
        ["2.0", "workspaces", "acme", "pullrequests", _] => return list(vec![details(world)]),
        ["2.0", "repositories", "acme", "widgets", ref route @ ..] => route,
        _ => return refusal(404, "Repository not found"),
    };
    match (request.method.as_str(), route) {
        ("GET", []) => one(
            json!({"full_name": "acme/widgets", "is_private": world.wire["is_private"] == true}),
        ),
        ("GET", ["commit", short]) => one(
            json!({"hash": if world.head().starts_with(short) { world.head() } else { &world.tips.0 }}),
        ),
        ("GET", ["diff", _]) => ResponseTemplate::new(200).set_body_string(&world.diff),
        ("GET", ["pullrequests"]) => list(from_branch(request)),
        ("GET", ["pullrequests", "7"]) => one(details(world)),
        ("GET", ["pullrequests", "7", "diff"]) => ResponseTemplate::new(302)
            .insert_header("location", "/2.0/repositories/acme/widgets/diff/topic..main"),
        ("GET", ["pullrequests", "7", "comments"]) => list(comments(world)),
        ("GET", ["pullrequests", "7", "tasks"]) => {
            list(world.wire["tasks"].as_array().unwrap().clone())
        }
        ("GET", ["pullrequests", "7", "commits"]) => list(vec![json!({"hash": world.head()})]),
        ("GET", ["pullrequests", "7", "statuses"]) => {
            list(world.checks.iter().map(|check| build(check, world)).collect())
        }
        ("GET", ["pullrequests", "7", "mergeability", "checks"]) => {
            one(json!({"values": merge_checks(world)}))
        }
        ("GET", ["pipelines", number, "steps"]) => list(vec![
            json!({"uuid": number, "name": "Test", "state": {"result": {"name": "FAILED"}}}),
        ]),
        ("GET", ["pipelines", _, "steps", job, "log"]) => world.log(job, request),
        (method, ["pullrequests", "7", "comments", id @ ..]) => {
            write(world, method, id, &request.body_json().unwrap())
        }
        _ => refusal(404, "Resource not found"),
    }
}

fn refusal(status: u16, message: &str) -> ResponseTemplate {
    ResponseTemplate::new(status)
        .set_body_json(json!({"type": "error", "error": {"message": message}}))
}

fn write(world: &mut World, method: &str, id: &[&str], sent: &Value) -> ResponseTemplate {
    let (body, who, at) =
        (sent["content"]["raw"].as_str().unwrap(), world.writer(), &sent["inline"]);
    assert!(!body.contains("<!--") && !body.contains("<sub>"), "it would show as text: {body}");
    let post = match (method, id) {
        ("PUT", [id]) => {
            let post = world.post_numbered(id);
            if post["author"]["login"] != who.trim_end_matches("[bot]") {
                return refusal(403, "You may only edit your own comments");
            }
            post["body"] = body.into();
            post
        }
        ("POST", []) if at.is_object() && world.refuses(&at["to"]) => {
            return refusal(400, "Bad request");
        }
        ("POST", []) if at.is_object() => {
            &mut world.thread_at(&at["path"], &at["to"], body)["comments"][0]
        }
        ("POST", []) if sent["parent"].is_object() => {
            let has_parent = |thread: &Value| {
                thread["comments"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(|post| post["serial"] == sent["parent"]["id"])
            };
            world.reply(world.threads.iter().position(has_parent).unwrap() + 1, who, body)
        }
        ("POST", []) => world.comment(who, body),
        other => panic!("unknown route {other:?}"),
    };
    ResponseTemplate::new(201).set_body_json(comment(post))
}

fn side(repository: &str, hash: &str) -> Value {
    json!({"repository": {"full_name": repository}, "branch": {"name": "topic"}, "commit": {"hash": hash.get(..12).unwrap_or(hash)}})
}

/// Some that block nothing, and the world's blocker.
fn merge_checks(world: &World) -> Vec<Value> {
    let git = |status, reason| json!({"type": "git_mergeability_check", "status": status, "reason": reason});
    let standard = |kind, blocking| json!({"type": "standard_merge_check", "status": "FAILED", "blocking": blocking, "check": {"kind": kind}});
    let own = match world.blocker {
        None | Some("draft") => git("PASSED", "clean"),
        Some("conflict") => git("FAILED", "conflicts"),
        Some("undecided") => git("UNKNOWN", ""),
        Some("behind") => standard("maximum_commits_behind", true),
        Some("approval") => standard("minimum_approvals", true),
        Some("queued") => json!({"type": "merge_queue_check", "status": "PENDING", "queued": true}),
        Some(other) => git(other, "clean"),
    };
    let permission =
        json!({"type": "current_user_permission_check", "status": "FAILED", "blocking": true});
    let clean = (own["type"] != "git_mergeability_check").then(|| git("PASSED", "clean"));
    [own, permission, standard("resolved_tasks", false)].into_iter().chain(clean).collect()
}

fn details(world: &World) -> Value {
    let participant = |post: &Value| {
        json!({
            "user": user(&post["author"]), "participated_on": post["createdAt"],
            "role": if post["authorAssociation"] == "MEMBER" { "REVIEWER" } else { "PARTICIPANT" },
            "state": post["state"].as_str().map(str::to_lowercase),
        })
    };
    let details = json!({
        "id": 7, "title": "Cache the price list", "description": "", "links": {"html": {"href": URL}},
        "state": world.state.unwrap_or("OPEN").replace("CLOSED", "DECLINED"),
        "author": user(&json!({"login": "pat"})), "draft": world.blocker == Some("draft"),
        "source": side("acme/widgets", world.head()), "destination": side("acme/widgets", &world.tips.0),
        "participants": world.posts().map(participant).collect::<Vec<_>>(),
    });
    overlaid(details, &world.wire)
}

/// A stranger's fork has a newer one from a branch of the same name.
fn from_branch(request: &Request) -> Vec<Value> {
    let from = |id, repository| json!({"id": id, "source": side(repository, "0")});
    let is_topic = query(request, "q").unwrap() == r#"source.branch.name="topic" AND state="OPEN""#;
    if is_topic { vec![from(9, "sam/widgets"), from(7, "acme/widgets")] } else { vec![] }
}

fn user(author: &Value) -> Value {
    let login = author["login"].as_str().unwrap();
    let is_app = author["__typename"] == "Bot";
    json!({
        "type": if is_app { "app_user" } else { "user" }, "display_name": login, "nickname": (!is_app).then_some(login),
        "uuid": format!("{{{login}}}"), "account_id": format!("557058:{login}"),
    })
}

fn comment(post: &Value) -> Value {
    let comment = json!({
        "id": post["serial"], "content": {"raw": post["body"]}, "user": user(&post["author"]),
        "created_on": post["createdAt"], "updated_on": post["createdAt"], "deleted": false, "pending": false,
        "links": {"html": {"href": format!("{URL}/_/diff#comment-{}", post["serial"])}},
    });
    overlaid(comment, &post["wire"])
}

/// Each reply is to the comment before it, and the newest come first.
fn comments(world: &World) -> Vec<Value> {
    let mut all: Vec<Value> = world.comments.iter().map(comment).collect();
    for thread in &world.threads {
        let inline = thread["path"]
            .as_str()
            .map(|path| json!({"path": path, "from": null, "to": thread["line"]}));
        let mut place = json!({"inline": inline, "resolution": (thread["isResolved"] == true).then(|| json!({}))});
        for post in thread["comments"].as_array().unwrap() {
            all.push(overlaid(overlaid(comment(post), &place), &post["wire"]));
            place = json!({"inline": inline, "parent": {"id": post["serial"]}});
        }
    }
    all.reverse();
    all
}

fn build(check: &Value, world: &World) -> Value {
    let build = json!({
        "key": check["name"], "name": check["name"], "state": World::state_of(check, ["FAILED", "STOPPED", "INPROGRESS", "SUCCESSFUL"]),
        "url": format!("https://bitbucket.org/acme/widgets/pipelines/results/{}", check["databaseId"]),
        "links": {"commit": {"href": format!("/commit/{}", world.head())}},
    });
    overlaid(build, &check["wire"])
}
