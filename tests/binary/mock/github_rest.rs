//! The REST routes: a pull request's diff, its jobs, and posting a review.

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::World;

pub(super) fn answer(world: &mut World, request: &Request) -> ResponseTemplate {
    let ok = ResponseTemplate::new(200);
    let sections: Vec<String> =
        world.diff.split("diff --git ").skip(1).map(str::to_owned).collect();
    let path = request.url.path();
    if let Some(login) = path.strip_prefix("/repos/acme/widgets/collaborators/") {
        let may_write = world.private_members.contains(&login.trim_end_matches("/permission"));
        return ok.set_body_json(json!({"permission": if may_write { "write" } else { "read" }}));
    } else if let Some(rest) = path.strip_prefix("/repos/acme/widgets").filter(|_| world.is_renamed)
    {
        let query = request.url.query().unwrap_or_default();
        return ResponseTemplate::new(if request.method == "GET" { 301 } else { 307 })
            .insert_header("location", format!("/repositories/42{rest}?{query}"));
    }
    if let Some(route) = path.strip_prefix("/repos/acme/widgets/actions/") {
        return match route.split('/').collect::<Vec<_>>()[..] {
            ["jobs", job, "logs"] => world.log(job, request),
            ["runs", "900", "rerun-failed-jobs"] => world.rerun(),
            _ => {
                let is_running = world.checks.iter().any(|check| check["conclusion"].is_null());
                let status = if is_running { "in_progress" } else { "completed" };
                ok.set_body_json(json!({"run_attempt": world.reruns + 1, "status": status}))
            }
        };
    }
    match path.split_once("/pulls/7").unwrap().1 {
        "" if !request.headers["accept"].to_str().unwrap().ends_with("diff") => {
            ok.set_body_json(json!({
                "title": "Sum the cart", "body": "It handles an empty cart.",
                "base": {"sha": world.tips.0}, "head": {"sha": world.tips.1},
            }))
        }
        "" if sections.len() > 300 => ResponseTemplate::new(406),
        "" => ok.set_body_string(&world.diff),
        "/files" => {
            let page: usize = super::query(request, "page").unwrap().parse().unwrap();
            let file = |section: &String| {
                let name = section.lines().next().unwrap().split_once(" b/").unwrap().1;
                json!({"filename": name, "status": "added", "changes": 1, "patch": section.find("@@").map(|at| section[at..].trim_end())})
            };
            ok.set_body_json(
                sections.iter().skip((page - 1) * 100).take(100).map(file).collect::<Vec<_>>(),
            )
        }
        "/reviews" => {
            let review: Value = request.body_json().unwrap();
            assert_eq!(review["commit_id"], world.tips.1);
            let state = match review["event"].as_str().unwrap() {
                "APPROVE" => "APPROVED",
                "REQUEST_CHANGES" => "CHANGES_REQUESTED",
                _ => "COMMENTED",
            };
            let comments = review["comments"].as_array().unwrap();
            if comments.iter().any(|comment| world.refuses(&comment["line"])) {
                let refusal =
                    json!({"message": "Unprocessable", "errors": ["Line could not be resolved"]});
                return ResponseTemplate::new(422).set_body_json(refusal);
            }
            let url = world.review("pat", state, review["body"].as_str().unwrap())["url"].clone();
            for comment in comments {
                world.thread_at(
                    &comment["path"],
                    &comment["line"],
                    comment["body"].as_str().unwrap(),
                );
            }
            ok.set_body_json(json!({"html_url": url}))
        }
        other => panic!("unknown route {other}"),
    }
}
