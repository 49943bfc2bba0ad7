//! The pull request `acme/widgets#7`, by `pat`, who is also the viewer. It is kept in GitHub's shapes.
//! What a post has under `"wire"` is laid over it in another forge's.

use std::collections::HashMap;

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

const URL: &str = "https://github.com/acme/widgets/pull/7";
pub(crate) const HEAD: &str = "3f2a9c1e5b7d4a608c1e5b7d4a608c1e5b7d4a60";

#[derive(Default)]
pub(crate) struct World {
    pub(crate) threads: Vec<Value>,
    pub(crate) reviews: Vec<Value>,
    pub(crate) comments: Vec<Value>,
    pub(crate) checks: Vec<Value>,
    pub(crate) commits: Vec<String>,
    pub(crate) diff: String,
    /// The base commit and the head, as REST gives them.
    pub(crate) tips: (String, String),
    pub(crate) queue: Vec<super::Waiting>,
    /// The numbers that a search for the viewer's own gives, and for those that they have reviewed. In a batch,
    /// each reads as this one, but 404 is not there.
    pub(crate) involved: [Vec<u32>; 2],
    pub(crate) viewer: Option<&'static str>,
    pub(crate) state: Option<&'static str>,
    /// Those whom GitHub calls outsiders, and who may write.
    pub(crate) private_members: Vec<&'static str>,
    /// REST then redirects each route of the pull request.
    pub(crate) is_renamed: bool,
    /// Lines that take no comment.
    pub(crate) refused_lines: Vec<u64>,
    /// The ends of the routes that the token may not use.
    pub(crate) forbidden: Vec<&'static str>,
    /// Laid over the pull request.
    pub(crate) wire: Value,
    /// What blocks the merge: `conflict`, `behind`, `draft`, `undecided`, `approval`, `queued`, or a word that no forge has.
    pub(crate) blocker: Option<&'static str>,
    /// The apps that have just reacted with eyes.
    pub(crate) eyes: Vec<&'static str>,
    /// GitHub's check suites, or GitLab's bridges.
    pub(crate) suites: Vec<Value>,
    /// How often the failed jobs have been run again.
    pub(crate) reruns: u32,
    /// The files of a release, by name.
    pub(crate) assets: HashMap<String, Vec<u8>>,
    posts: u64,
}

impl World {
    /// `name[bot]` is an app, `sam` a stranger and the empty name a deleted account.
    fn post(&mut self, id: &str, who: &str, body: &str) -> Value {
        self.posts += 1;
        let at = self.posts;
        let author = match who.strip_suffix("[bot]") {
            Some(login) => json!({"__typename": "Bot", "login": login}),
            None if who.is_empty() => Value::Null,
            None => json!({"__typename": "User", "login": who}),
        };
        json!({
            "id": id, "serial": 1000 + at, "author": author, "body": body, "url": format!("{URL}#{id}"),
            "authorAssociation": if who == "sam" { "NONE" } else { "MEMBER" },
            "viewerDidAuthor": who == "pat",
            "createdAt": format!("2026-03-02T{:02}:{:02}:{:02}Z", at / 3600, at / 60 % 60, at % 60),
        })
    }

    /// Threads are `T1`, `T2` and so on, each in a file of its own.
    pub(crate) fn thread(&mut self, comments: &[(&str, &str)]) -> &mut Value {
        let nth = self.threads.len() + 1;
        self.threads.push(json!({
            "id": format!("T{nth}"), "path": format!("src/{nth}.rs"), "line": 10, "originalLine": 8,
            "isResolved": false, "isOutdated": false, "comments": [],
        }));
        for (who, body) in comments {
            self.reply(nth, who, body);
        }
        &mut self.threads[nth - 1]
    }

    pub(super) fn thread_at(&mut self, path: &Value, line: &Value, body: &str) -> &mut Value {
        let thread = self.thread(&[(self.writer(), body)]);
        (thread["path"], thread["line"]) = (path.clone(), line.clone());
        thread
    }

    /// Each post takes one second otherwise.
    pub(crate) fn wait(&mut self, seconds: u64) {
        self.posts += seconds;
    }

    pub(super) fn writer(&self) -> &'static str {
        self.viewer.unwrap_or("pat")
    }

    pub(super) fn refuses(&self, line: &Value) -> bool {
        line.as_u64().is_some_and(|line| self.refused_lines.contains(&line))
    }

    pub(super) fn head(&self) -> &str {
        if self.tips.1.is_empty() { HEAD } else { &self.tips.1 }
    }

    pub(super) fn posts(&self) -> impl Iterator<Item = &Value> {
        let inline = self.threads.iter().flat_map(|thread| thread["comments"].as_array().unwrap());
        inline.chain(&self.reviews).chain(&self.comments)
    }

    /// Every body, those in threads first.
    pub(crate) fn bodies(&self) -> Vec<String> {
        self.posts().map(|post| post["body"].as_str().unwrap().to_owned()).collect()
    }

    pub(super) fn post_numbered(&mut self, serial: &str) -> &mut Value {
        let inline =
            self.threads.iter_mut().flat_map(|thread| thread["comments"].as_array_mut().unwrap());
        inline
            .chain(&mut self.comments)
            .find(|post| post["serial"] == serial.parse::<u64>().unwrap())
            .unwrap()
    }

    /// Where comments take replies, one makes a thread of them.
    pub(crate) fn reply_to_comment(&mut self, nth: usize, who: &str, body: &str) {
        let comment = self.comments.remove(nth);
        let thread = self.thread(&[]);
        (thread["path"], thread["comments"]) = (Value::Null, json!([comment]));
        self.reply(self.threads.len(), who, body);
    }

    pub(crate) fn reply(&mut self, thread: usize, who: &str, body: &str) -> &mut Value {
        let mut post = self.post(&format!("T{thread}-{}", self.posts + 1), who, body);
        let review = (5_000_000_000 + self.posts).to_string();
        post["pullRequestReview"] = json!({"fullDatabaseId": review, "state": "COMMENTED"});
        self.threads[thread - 1]["comments"].as_array_mut().unwrap().push_mut(post)
    }

    pub(crate) fn review(&mut self, who: &str, state: &str, body: &str) -> &mut Value {
        let mut post = self.post(&format!("R{}", self.reviews.len() + 1), who, body);
        post["state"] = state.into();
        post["fullDatabaseId"] = (5_000_000_000 + self.posts).to_string().into();
        self.reviews.push_mut(post)
    }

    pub(crate) fn comment(&mut self, who: &str, body: &str) -> &mut Value {
        let post = self.post(&format!("C{}", self.comments.len() + 1), who, body);
        self.comments.push_mut(post)
    }

    /// A finished Actions job, newer than those before it.
    pub(crate) fn check(&mut self, name: &str, conclusion: &str) -> &mut Value {
        let nth = self.checks.len() + 1;
        self.checks.push_mut(json!({
            "id": format!("K{nth}"), "databaseId": nth, "name": name, "status": "COMPLETED",
            "conclusion": conclusion, "checkSuite": {"app": {"slug": "github-actions"}},
        }))
    }

    /// As [`Self::check`], in the forge's own CI. `IN_PROGRESS` is one that has not ended.
    pub(crate) fn job(&mut self, name: &str, conclusion: &str, log: Option<&str>) -> &mut Value {
        let job = self.check(name, conclusion);
        (job["log"], job["checkSuite"]["workflowRun"]) = (json!(log), workflow_run(900));
        if conclusion == "IN_PROGRESS" {
            (job["status"], job["conclusion"]) = (conclusion.into(), Value::Null);
        }
        job
    }

    /// One of four words for a check's state.
    pub(super) fn state_of<'a>(
        check: &Value,
        [failed, cancelled, running, passed]: [&'a str; 4],
    ) -> &'a str {
        match check["conclusion"].as_str() {
            Some("FAILURE") => failed,
            Some("CANCELLED") => cancelled,
            None => running,
            Some(_) => passed,
        }
    }

    /// The failed jobs fail again at once.
    pub(super) fn rerun(&mut self) -> ResponseTemplate {
        self.reruns += 1;
        ResponseTemplate::new(201)
    }

    /// A redirect to another origin, as the forges give.
    pub(super) fn log(&self, job: &str, request: &Request) -> ResponseTemplate {
        let port = request.headers["host"].to_str().unwrap().rsplit(':').next().unwrap();
        match self.log_of(job) {
            Some(_) => ResponseTemplate::new(302)
                .insert_header("location", format!("http://localhost:{port}/storage/{job}")),
            None => ResponseTemplate::new(410),
        }
    }

    pub(super) fn log_of(&self, job: &str) -> Option<&str> {
        self.checks.get(job.parse::<usize>().unwrap() - 1)?["log"].as_str()
    }

    pub(super) fn answer(&mut self, request: &Value) -> Value {
        let (query, variables) = (request["query"].as_str().unwrap(), &request["variables"]);
        let header = query
            .lines()
            .find_map(|line| line.strip_prefix("query ").or(line.strip_prefix("mutation ")));
        let data = match header.unwrap().split('(').next().unwrap() {
            "Conversation" if variables["number"] != 7 || variables["owner"] != "acme" => {
                let error = json!({"type": "NOT_FOUND", "path": ["repository", "pullRequest"]});
                return json!({"data": {"repository": {"pullRequest": null}}, "errors": [error]});
            }
            "Conversation" => self.conversation(variables),
            "Conversations" => return super::queue::conversations(self, query, variables),
            "Place" => {
                json!({"repository": (variables["name"] == "gears").then(|| json!({"id": "R"}))})
            }
            "Replies" => {
                let thread = self.threads.iter().find(|each| each["id"] == variables["thread"]);
                let comments = thread.unwrap()["comments"].as_array().unwrap();
                json!({"node": {"comments": page(comments, variables, "after")}})
            }
            name @ ("Involved" | "Requested" | "Standing" | "Requests") => {
                super::queue::answer(self, name, variables)
            }
            "Job" => {
                json!({"node": self.checks.iter().find(|check| check["id"] == variables["id"])})
            }
            "Branch" => branch(variables),
            "Versions" => {
                let asked = variables["ids"].as_array().unwrap();
                json!({"nodes": self.posts().filter(|post| asked.contains(&post["id"])).collect::<Vec<_>>()})
            }
            "Commits" => {
                let oids = [HEAD].into_iter().chain(self.commits.iter().map(String::as_str));
                let commits: Vec<Value> = oids.map(|oid| json!({"commit": {"oid": oid}})).collect();
                json!({"repository": {"pullRequest": {"commits": page(&commits, variables, "before")}}})
            }
            mutation @ ("Reply" | "Comment" | "Edit") => {
                json!({"written": self.write(mutation, variables)})
            }
            other => panic!("unknown operation {other}"),
        };
        json!({"data": data})
    }

    fn write(&mut self, mutation: &str, variables: &Value) -> Value {
        let (id, body) = (variables["id"].as_str().unwrap(), variables["body"].as_str().unwrap());
        assert!(body.chars().count() <= 65_536);
        match (mutation, id) {
            ("Reply", _) => json!({"node": self.reply(id[1..].parse().unwrap(), "pat", body)}),
            ("Comment", "PR7") => json!({"commentEdge": {"node": self.comment("pat", body)}}),
            _ => {
                let comment = self.comments.iter_mut().find(|each| each["id"] == id).unwrap();
                comment["body"] = body.into();
                json!({"node": comment})
            }
        }
    }

    /// Each marked body of the viewer's, those in threads first.
    pub(crate) fn answers(&self) -> Vec<String> {
        let own = self.posts().filter(|post| post["viewerDidAuthor"] == true);
        let bodies = own.map(|post| post["body"].as_str().unwrap().to_owned());
        bodies
            .filter(|body| {
                ["\n<!-- reviewthread:bot -->", "\n[//]: # (reviewthread:bot)"]
                    .iter()
                    .any(|marker| body.ends_with(marker))
            })
            .collect()
    }

    pub(super) fn conversation(&self, variables: &Value) -> Value {
        let list = |items, name: &str| {
            (variables[name] == true).then(|| page(items, variables, &format!("{name}After")))
        };
        let mut threads = list(&self.threads, "threads");
        for thread in threads.iter_mut().flat_map(|page| page["nodes"].as_array_mut().unwrap()) {
            thread["comments"] = page(thread["comments"].as_array().unwrap(), variables, "none");
        }
        let rollup = list(&self.checks, "checks").map(|checks| json!({"contexts": checks}));
        let (mergeable, state) = match self.blocker {
            None | Some("draft" | "queued") => ("MERGEABLE", "CLEAN"),
            Some("conflict") => ("CONFLICTING", "DIRTY"),
            Some("undecided") => ("UNKNOWN", "UNKNOWN"),
            Some("behind") => ("MERGEABLE", "BEHIND"),
            Some("approval") => ("MERGEABLE", "BLOCKED"),
            Some(other) => ("MERGEABLE", other),
        };
        let eyes = |app| json!({"createdAt": now(), "user": {"login": format!("{app}[bot]")}});
        let commit =
            json!({"statusCheckRollup": rollup, "checkSuites": list(&self.suites, "suites")});
        let pull_request = json!({
            "headRefName": "topic", "baseRefName": "main", "mergeable": mergeable, "mergeStateStatus": state,
            "isDraft": self.blocker == Some("draft"), "isInMergeQueue": self.blocker == Some("queued"),
            "reviewDecision": (self.blocker == Some("approval")).then_some("REVIEW_REQUIRED"),
            "reactions": {"nodes": self.eyes.iter().map(eyes).collect::<Vec<_>>()},
            "id": "PR7", "title": "Cache the price list", "url": URL, "headRefOid": self.head(),
            "state": self.state.unwrap_or("OPEN"), "author": {"login": "pat"},
            "reviewThreads": threads,
            "reviews": list(&self.reviews, "reviews"),
            "comments": list(&self.comments, "comments"),
            "head": {"nodes": [{"commit": commit}]},
        });
        json!({"repository": {"nameWithOwner": "acme/widgets", "pullRequest": overlaid(pull_request, &self.wire)}})
    }
}

pub(crate) fn now() -> String {
    jiff::Timestamp::now().to_string()
}

pub(crate) fn workflow_run(id: u64) -> Value {
    json!({"databaseId": id, "event": "pull_request", "workflow": {"name": "CI"}})
}

/// `pat/widgets` is a fork, and a stranger's fork has a newer pull request from a branch of the same name.
fn branch(variables: &Value) -> Value {
    let from = |owner, number| json!({"number": number, "state": "OPEN", "viewerDidAuthor": false, "headRepositoryOwner": {"login": owner}});
    let found =
        if variables["branch"] == "topic" { vec![from("sam", 9), from("pat", 7)] } else { vec![] };
    let upstream = json!({"nameWithOwner": "acme/widgets", "pullRequests": {"nodes": found}});
    let fork =
        json!({"nameWithOwner": "pat/widgets", "pullRequests": {"nodes": []}, "parent": upstream});
    json!({"repository": if variables["owner"] == "pat" { fork } else { upstream }})
}

pub(super) fn overlaid(mut value: Value, with: &Value) -> Value {
    value.as_object_mut().unwrap().extend(with.as_object().cloned().unwrap_or_default());
    value
}

pub(super) fn page(items: &[Value], variables: &Value, cursor: &str) -> Value {
    let start = variables[cursor].as_str().map_or(0, |cursor| cursor.parse().unwrap());
    let size = usize::try_from(variables["size"].as_u64().unwrap()).unwrap();
    assert!(size <= 100);
    let end = items.len().min(start + size);
    json!({"nodes": items[start..end], "pageInfo": {"hasNextPage": end < items.len(), "endCursor": end.to_string()}})
}
