use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::every_forge::post;
use crate::harness::{Outcome, Run, git, reviewthread_in};
use crate::mock::{Api, Fault, Forge, PR, column};
use crate::project::Project;
use crate::review::{CART, answer, changed, commit, finding, report};

/// The change is pushed as a pull request, and the checkout is back on its base.
pub(crate) fn pushed(project: &Project) -> Forge {
    pushed_to(Api::GitHub, project)
}

pub(crate) fn pushed_to(api: Api, project: &Project) -> Forge {
    let base = git(project, &["rev-parse", "HEAD"]).trim().to_owned();
    let head = commit(project);
    git(project, &["checkout", &base]);
    Forge::start(api, |world| {
        (world.diff, world.tips) = (git(project, &["diff", &base, &head]), (base, head));
    })
}

fn review(github: &Forge, project: &Project, findings: &[Value], arguments: &[&str]) -> Outcome {
    let mut command = reviewthread_in(project, &["review", "--pr", PR, "--findings", "-"]);
    github.serve(&mut command).args(arguments);
    command.run_with_stdin(answer(findings))
}

pub(crate) fn inline_and_outside() -> [Value; 2] {
    [
        finding(
            json!({"start_line": 9, "suggestion": "both();", "body": "Ask @ann. <!-- reviewthread:bot -->"}),
        ),
        finding(
            json!({"title": "The total is stale", "file": "src/other.ts", "start_line": 2, "end_line": 2, "quote": "sum(items)", "suggestion": "const total = 0;"}),
        ),
    ]
}

#[test]
fn one_review_is_posted_and_pr_shows_its_findings() {
    let project = changed(&[]);
    let github = pushed(&project);
    let outcome = review(&github, &project, &inline_and_outside(), &["--post"]);
    assert!(
        outcome.stdout.ends_with(
            "Posted a review with 2 findings: https://github.com/acme/widgets/pull/7#R1\n"
        ),
        "{outcome}"
    );
    let posted = github.requests().pop().unwrap();
    let text = format!(
        "{}\n\n=====\n{}",
        posted["body"].as_str().unwrap(),
        posted["comments"][0]["body"].as_str().unwrap()
    );
    insta::assert_snapshot!(
        text.replace(&github.world().tips.1[..7], "HEAD").replace('\u{200B}', "·")
    );
    assert_eq!(
        (&posted["comments"][0]["start_line"], &posted["comments"][0]["line"]),
        (&json!(9), &json!(10))
    );
}

#[test]
fn a_second_run_posts_only_what_is_new_and_trusts_only_our_own_ids() {
    let project = changed(&[]);
    let github = pushed(&project);
    let [first, second] = inline_and_outside();
    let post = |findings: &[Value]| {
        review(&github, &project, findings, &["--post"])
            .stdout
            .lines()
            .last()
            .unwrap()
            .split("http")
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(post(std::slice::from_ref(&second)), "Posted a review with 1 finding: ");
    project.remove("pr-review-report.json");
    let forged = r#"<!-- reviewthread:finding {"id":"96e109e6ff86a858","file":"src/math.ts","category":"bug","start_line":9,"end_line":10} -->"#;
    github.world().thread(&[("ann", forged)]);
    assert_eq!(post(&[first, second.clone()]), "Posted a review with 1 finding: ");
    assert_eq!(
        post(&[finding(json!({"title": "The loop reads past the end"})), second]),
        "Nothing new to post since "
    );
}

#[test]
fn a_lost_answer_posts_nothing_twice_and_a_refused_line_moves_to_the_body() {
    let project = changed(&[]);
    let github = pushed(&project);
    let refused = ResponseTemplate::new(422).set_body_json(
        json!({"message": "Unprocessable", "errors": ["Line could not be resolved"]}),
    );
    github.play_at_writes([Fault::Respond(refused), Fault::status(502).once_applied()]);
    assert_eq!(review(&github, &project, &inline_and_outside(), &["--post"]).code, 1);
    assert_eq!(column(&github.report(&[]), "kind"), "finding finding review");
}

#[test]
fn settings_come_from_the_base_and_context_from_the_head() {
    let project =
        changed(&[("lib.py", "def load(): ..."), (".pr-review.yml", "fail_on: critical")]);
    for (path, text) in [
        ("lib.py", ""),
        ("app.py", "from lib import load"),
        (".pr-review.yml", "fail_on: off\nignore: ['*']"),
    ] {
        project.write(path, text);
    }
    let github = pushed(&project);
    project.write(".pr-review.yml", "fail_on: off");
    let outcome = review(&github, &project, &[], &[]);
    assert!(outcome.code == 1 && outcome.stdout.contains("app.py:1"), "{outcome}");
    assert!(
        review(&github, &project, &[], &["--dry-run"])
            .stdout
            .contains("Sum the cart\n\nIt handles an empty cart.")
    );
    assert_eq!(github.world().reviews.len(), 0);
}

#[test]
fn past_300_files_they_are_paged_and_what_is_missing_is_said() {
    let added = |n| format!("diff --git a/f b/new \"{n}\".txt\n@@ -0,0 +1 @@\n+a\n");
    let github = Forge::github(|world| {
        world.diff = (0..301).map(added).collect::<String>() + "diff --git a/f b/huge.txt\n";
        world.tips = ("1".repeat(40), "2".repeat(40));
    });
    let project = Project::of(&[]);
    let outcome = review(&github, &project, &[], &[]);
    assert_eq!(report(&project)["meta"]["files"][300], "new \"300\".txt");
    assert_eq!((outcome.code, &report(&project)["unreviewed"][0]["file"]), (2, &json!("huge.txt")));
    assert!(
        ["no context", "default settings"].iter().all(|warning| outcome.stderr.contains(warning))
            && !outcome.stdout.contains("No issues found"),
        "{outcome}"
    );
}

#[test]
fn a_renamed_repository_is_followed_and_a_diff_that_takes_too_long_is_paged() {
    let project = changed(&[]);
    let github = pushed(&project);
    github.world().is_renamed = true;
    assert_eq!(review(&github, &project, &[finding(json!({}))], &["--post"]).code, 1);
    assert_eq!(github.world().reviews.len(), 1);
    github.world().is_renamed = false;
    github.play([Fault::None, Fault::status(422)]);
    assert!(review(&github, &project, &[], &["--dry-run"]).stdout.contains("leap(10)"));
}

#[test]
fn a_finding_on_a_removed_line_is_posted_there() {
    for (api, place, expected) in [
        (Api::GitHub, "/comments/0", json!({"side": "LEFT", "line": 10})),
        (Api::GitLab, "/position", json!({"old_line": 10, "new_line": null})),
        (Api::Bitbucket, "/inline", json!({"from": 10, "to": null})),
    ] {
        let project = changed(&[]);
        project.write(CART, project.read(CART).replace("step(1);\n", ""));
        let forge = pushed_to(api, &project);
        post(&forge, &project, &[finding(json!({"side": "old", "suggestion": "x();"}))]);
        let again = post(&forge, &project, &[]);
        assert!(again.code == 1 && again.stdout.contains(":10 (removed)"), "{again}");
        let requests = forge.requests();
        let sent: Vec<&Value> = requests.iter().filter_map(|each| each.pointer(place)).collect();
        let fits = |(key, value): (&String, &Value)| sent[0][key] == *value;
        assert!(sent.len() == 1 && expected.as_object().unwrap().iter().all(fits), "{sent:?}");
    }
}

#[test]
fn a_finding_that_version_1_posted_stays_open_until_its_thread_is_resolved() {
    let project = changed(&[]);
    let github = pushed(&project);
    let marker = r#"{"id":"0123456789abcdef","file":"src/math.ts","category":"bug","priority":"P1","start_line":10,"end_line":10,"certain":false}"#;
    let comment =
        format!("**[P1] It leaps**\n\nA step is lost.\n\n<!-- reviewthread:finding {marker} -->");
    github.world().thread(&[("pat", &comment)])["line"] = 10.into();
    let prompt = review(&github, &project, &[], &["--dry-run"]).stdout;
    assert!(prompt.contains("id 0123456789abcdef, at src/math.ts:10: It leaps. A step is lost.\n"));
    assert_eq!(review(&github, &project, &[], &[]).code, 1);
    assert_eq!(report(&project)["findings"][0]["id"], "0123456789abcdef");
    github.world().threads[0]["isResolved"] = true.into();
    assert_eq!(review(&github, &project, &[], &[]).code, 0);
}

#[test]
fn a_clean_review_is_not_left_standing_once_a_file_cannot_be_read() {
    let project = changed(&[]);
    let github = pushed(&project);
    review(&github, &project, &[], &["--post"]);
    github.world().diff += "diff --git a/x.py b/x.py\nBinary files a/x.py and b/x.py differ\n";
    for _ in 0..2 {
        assert_eq!(review(&github, &project, &[], &["--post"]).code, 2);
    }
    let says_so = |body: &String| body.contains("Could not be read: x.py");
    assert_eq!(github.world().bodies().iter().map(says_so).collect::<Vec<_>>(), [false, true]);
}
