//! What is reviewed, how findings are checked, and what comes out.

use serde_json::{Value, json};

use crate::harness::{Outcome, Run, git, reviewthread_in};
use crate::project::Project;

pub(crate) const CART: &str = "src/math.ts";

pub(crate) fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::of(files);
    git(&project, &["init"]);
    commit(&project);
    project
}

pub(crate) fn commit(project: &Project) -> String {
    git(project, &["add", "--all"]);
    git(project, &["commit", "--allow-empty", "-m", "Work"]);
    git(project, &["rev-parse", "HEAD"]).trim().to_owned()
}

/// `src/math.ts` has 30 lines, of which line 10 has changed, so the diff shows 7 to 13.
pub(crate) fn changed(more: &[(&str, &str)]) -> Project {
    let text: String = (1..=30).map(|n| format!("step({n});\n")).collect::<Vec<_>>().concat();
    let project = committed(
        &[
            &[
                (CART, text.as_str()),
                ("src/other.ts", "import './math';\nconst total = sum(items);\n"),
            ],
            more,
        ]
        .concat(),
    );
    project.write(CART, text.replace("step(10)", "leap(10)"));
    project
}

/// A high bug on the changed line, with these fields changed.
pub(crate) fn finding(fields: Value) -> Value {
    let mut finding = json!({
        "file": CART, "start_line": 10, "end_line": 10, "severity": "high", "category": "bug", "confidence": 0.9,
        "title": "Off-by-one loop reads past end of array", "body": "With one item, the total is NaN.",
    });
    let Value::Object(fields) = fields else { panic!("not an object") };
    finding.as_object_mut().unwrap().extend(fields);
    finding
}

pub(crate) fn answer(findings: &[Value]) -> String {
    json!({"summary": "It changes one step.", "findings": findings}).to_string()
}

pub(crate) fn review(project: &Project, findings: &[Value], arguments: &[&str]) -> Outcome {
    let mut command = reviewthread_in(project, &["review", "--findings", "-"]);
    command.args(arguments);
    command.run_with_stdin(answer(findings))
}

pub(crate) fn report(project: &Project) -> Value {
    serde_json::from_str(&project.read("pr-review-report.json")).unwrap()
}

/// The titles of the findings, then of those that were dropped, each with its rule.
#[track_caller]
pub(crate) fn fates(project: &Project, findings: &[Value], arguments: &[&str]) -> String {
    let outcome = review(project, findings, arguments);
    assert!(outcome.code < 2, "{outcome}");
    let report = report(project);
    let all = ["findings", "dropped"].into_iter().flat_map(|list| report[list].as_array().unwrap());
    let fate = |each: &Value| {
        format!("{} {}", each["title"], each.get("dropped_by").unwrap_or(&each["priority"]))
            .replace('"', "")
    };
    all.map(fate).collect::<Vec<_>>().join(", ")
}

fn files(project: &Project, arguments: &[&str]) -> Value {
    reviewthread_in(project, &["review", "--no-llm", "--format", "json"])
        .args(arguments)
        .run()
        .json()["meta"]["files"]
        .take()
}

#[test]
fn each_target_takes_its_own_files() {
    let project = committed(&[("old name.txt", "a\nb\nc\n"), ("kept.txt", "a\n")]);
    assert_eq!(files(&project, &[]), json!([]));
    git(&project, &["checkout", "-b", "topic"]);
    git(&project, &["mv", "old name.txt", "naïve name.txt"]);
    project.remove("pr-review-report.json");
    commit(&project);
    assert_eq!(files(&project, &[]), json!(["naïve name.txt"]));
    project.write("staged.txt", "a\r\n");
    git(&project, &["add", "staged.txt"]);
    for (path, text) in [
        ("new.py", "a"),
        ("notes.txt", "a"),
        ("Cargo.lock", "a"),
        (".reviewthread/index.json", "{}"),
    ] {
        project.write(path, text);
    }
    assert_eq!(files(&project, &[]), json!(["staged.txt", "new.py"]));
    assert_eq!(report(&project)["meta"]["skipped"], json!(["Cargo.lock", "notes.txt"]));
    assert_eq!(files(&project, &["--staged"]), json!(["staged.txt"]));
    assert_eq!(files(&project, &["--base", "main"]), json!(["naïve name.txt"]));
    let saved = git(&project, &["diff", "--cached", "main"]).replace('\n', "\r\n");
    project.write(
        "saved.diff",
        format!("\u{FEFF}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
    assert_eq!(files(&project, &["--diff", "saved.diff"]), json!(["naïve name.txt", "staged.txt"]));
}

#[test]
fn any_error_exits_with_two_and_leaves_no_report() {
    let project = changed(&[
        ("notes.txt", "Not a diff."),
        ("out.diff", "--- a/../x\n+++ b/../x\n@@ -1 +1 @@\n-a\n+b\n"),
    ]);
    let outcomes = [
        review(&project, &[], &["--base", "nowhere"]),
        review(&project, &[], &["--diff", "notes.txt"]),
        review(&project, &[], &["--diff", "out.diff"]),
        review(&project, &[finding(json!({"file": null}))], &[]),
        reviewthread_in(&project, &["review"]).env("CI", "true").run(),
        review(&Project::of(&[]), &[], &[]),
    ];
    insta::assert_snapshot!(outcomes.map(|outcome| outcome.to_string()).join("\n"));
    assert!(!project.has("pr-review-report.json"));
}

#[test]
fn a_finding_must_stand_in_the_diff_or_on_its_quote() {
    let project = changed(&[]);
    let findings = [
        finding(json!({"title": "fits", "suggestion": "step(10);\n"})),
        finding(json!({"title": "clamped", "start_line": 12, "end_line": 20, "suggestion": "x"})),
        finding(
            json!({"title": "quoted", "file": "./src/other.ts", "start_line": 2, "end_line": 2, "quote": "total =  sum(items)"}),
        ),
        finding(
            json!({"title": "misquoted", "file": "src/other.ts", "start_line": 1, "end_line": 1, "quote": "sum(prices)"}),
        ),
        finding(json!({"title": "unquoted", "start_line": 25, "end_line": 25})),
        finding(json!({"title": "escapes", "file": "../x", "quote": "abc"})),
        finding(json!({"title": "unsure", "confidence": 0.49})),
        finding(json!({"title": "Fits!", "confidence": 0.8})),
    ];
    assert_eq!(
        fates(&project, &findings, &[]),
        "fits P1, clamped P1, quoted P1, misquoted outside-diff, unquoted outside-diff, escapes outside-diff, unsure low-confidence, Fits! repeat"
    );
    let kept = &report(&project)["findings"];
    assert_eq!(
        [&kept[0]["suggestion"], &kept[1]["suggestion"], &kept[1]["end_line"], &kept[2]["in_diff"]],
        [&json!("step(10);"), &Value::Null, &json!(13), &json!(false)]
    );
}

#[test]
fn ids_last_through_rewording_and_can_be_suppressed() {
    let project = changed(&[]);
    let stand = |findings: &[Value]| {
        review(&project, findings, &[]);
        report(&project)["reconciliation"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, ids)| ids[0].is_string())
            .map(|(name, ids)| format!("{name} {ids}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let reworded = [finding(json!({"title": "The bound is wrong"}))];
    assert_eq!(stand(&[finding(json!({}))]), r#"new ["96e109e6ff86a858"]"#);
    assert_eq!(stand(&reworded), r#"persistent ["96e109e6ff86a858"]"#);
    project.write(".pr-review-suppressions.yml", "ids: [96e109e6ff86a858, 1234567890123456]");
    assert_eq!([stand(&reworded), stand(&reworded)], [r#"suppressed ["96e109e6ff86a858"]"#; 2]);
    project.remove(".pr-review-suppressions.yml");
    stand(&reworded);
    project.write(CART, project.read(CART).replace("leap", "hop"));
    assert_eq!(stand(&[]), r#"resolved ["96e109e6ff86a858"]"#);
}

#[test]
fn what_is_not_shown_never_hides_a_graver_finding() {
    let project = changed(&[(".pr-review-suppressions.yml", "ids: [96e109e6ff86a858]")]);
    let mut findings: Vec<Value> = ["aaa", "bbb", "ccc", "ddd", "eee", "grave"]
        .map(|title| finding(json!({"title": title, "severity": "low", "confidence": 1})))
        .into();
    findings.push(finding(json!({"title": "grave", "severity": "critical"})));
    assert_eq!(
        fates(&project, &[finding(json!({}))], &[]),
        "Off-by-one loop reads past end of array suppressed"
    );
    for strictness in ["2", "1"] {
        assert!(fates(&project, &findings, &["--strictness", strictness]).starts_with("grave P0"));
    }
}

#[test]
fn a_finding_that_was_not_looked_for_is_neither_resolved_nor_forgotten() {
    let project = changed(&[]);
    review(&project, &[finding(json!({}))], &[]);
    for arguments in [
        &["review", "--no-llm"][..],
        &["review", "--no-llm", "--no-context"],
        &["review", "--staged"],
    ] {
        let stdout = reviewthread_in(&project, arguments).run().stdout;
        let is_open = stdout.contains("1 earlier finding is still open");
        assert_eq!(
            (is_open, is_open && stdout.contains("No issues")),
            (arguments[1..] == ["--no-llm"], false)
        );
        assert_eq!(report(&project)["reconciliation"]["resolved"], json!([]));
    }
    review(&project, &[finding(json!({}))], &[]);
    assert_eq!(report(&project)["reconciliation"]["persistent"], json!(["96e109e6ff86a858"]));
}

#[test]
fn findings_with_no_words_or_the_same_ones_get_ids_of_their_own() {
    let project = changed(&[]);
    let at = |line: u8, title: &str| {
        finding(json!({"start_line": line, "end_line": line, "title": title}))
    };
    review(
        &project,
        &[
            at(12, "Off-by-one loop reads past end of array"),
            finding(json!({})),
            at(7, "数组越界"),
            at(8, "空指针"),
        ],
        &[],
    );
    let report = report(&project);
    let ids: Vec<&str> =
        (0..4).map(|nth| report["findings"][nth]["id"].as_str().unwrap()).collect();
    assert_eq!(
        (ids[2], std::collections::HashSet::<&&str>::from_iter(&ids).len()),
        ("96e109e6ff86a858", 4)
    );
}

#[test]
fn the_score_and_the_exit_code_follow_the_findings() {
    let project = changed(&[(".pr-review.yml", "")]);
    let at = |severity: &str, title: &str| finding(json!({"severity": severity, "title": title}));
    for (findings, score, code) in [
        (vec![], 5, 0),
        (vec![at("low", "aaa")], 4, 0),
        (vec![at("high", "aaa")], 3, 1),
        (vec![at("high", "aaa"), at("high", "bbb")], 2, 1),
        (vec![at("critical", "aaa")], 2, 1),
        (vec![at("critical", "A retry causes data loss")], 1, 1),
    ] {
        assert_eq!(
            (review(&project, &findings, &[]).code, &report(&project)["score"]),
            (code, &json!(score))
        );
    }
    assert_eq!(review(&project, &[at("critical", "aaa")], &["--fail-on", "off"]).code, 0);
}

#[test]
fn the_report_reads_well_in_a_terminal_and_on_a_page() {
    let project = changed(&[]);
    let findings = [
        finding(json!({"suggestion": "step(10);", "body": "Ask \u{1b}[2J@ann."})),
        finding(json!({"severity": "low", "title": "Vague"})),
    ];
    let head = git(&project, &["rev-parse", "--short=7", "HEAD"]);
    let outcomes = [
        review(&project, &findings, &[]),
        review(&project, &findings, &["--format", "markdown"]),
        reviewthread_in(&project, &["review", "--format", "markdown"]).run(),
    ];
    insta::assert_snapshot!(
        outcomes
            .map(|outcome| outcome.to_string())
            .join("\n")
            .replace(head.trim(), "HEAD")
            .replace('\u{200B}', "·")
    );
}

#[test]
fn the_prompt_holds_the_context_and_no_secret() {
    let project = committed(&[
        ("prices.py", "import db\ndef load(sku):\n    return 1\n"),
        ("db.py", "'The store.'\ndef fetch(key): ..."),
        ("cart.py", "from prices import load\nload('a')\n"),
        ("AGENTS.md", "Never log a price."),
    ]);
    project.write(
        "prices.py",
        "import db\ndef load(sku):\n    return db.fetch(sku, api_key=\"hush-hush\")\n",
    );
    let prompt = |arguments: &[&str]| {
        let mut command = reviewthread_in(&project, &["review", "--dry-run", "--description", "-"]);
        command.args(arguments);
        command.run_with_stdin("Loads from the store.").stdout
    };
    insta::assert_snapshot!(prompt(&[]).split_once("your findings.\n").unwrap().1);
    assert!(
        !prompt(&["--no-context"]).contains("cart.py") && !project.has("pr-review-report.json")
    );
}

#[test]
fn a_large_diff_is_split_and_no_line_is_lost() {
    let project = committed(&[]);
    project.write(
        "big.py",
        (1..=9_000).map(|n| format!("line number {n} of many\n")).collect::<Vec<_>>().concat(),
    );
    let prompt = reviewthread_in(&project, &["review", "--dry-run"]).run().stdout;
    assert_eq!(
        (prompt.matches(" of many\n").count(), prompt.matches("# The diff, part").count()),
        (9_000, 3)
    );
}

#[cfg(unix)]
#[test]
fn a_report_replaces_only_a_file_and_is_shown_even_when_it_cannot_be_saved() {
    let project = changed(&[]);
    let outcome = review(&project, &[finding(json!({}))], &["--report", "missing/report.json"]);
    assert!(outcome.code == 2 && outcome.stdout.contains("Off-by-one"), "{outcome}");
    let device = project.as_ref().join("device");
    std::os::unix::fs::symlink("/dev/null", &device).unwrap();
    let outcome = review(&project, &[], &["--report", "device"]);
    assert!(
        outcome.stderr.contains("it is not a regular file") && device.is_symlink(),
        "{outcome}"
    );
}

#[test]
fn a_finding_moves_to_its_quote_and_its_suggestion_only_if_it_is_for_that_line() {
    let project = changed(&[]);
    let off_by_one = |title: &str, suggestion: &str| {
        finding(
            json!({"start_line": 9, "end_line": 9, "quote": "leap(10);", "title": title, "suggestion": suggestion}),
        )
    };
    review(&project, &[off_by_one("aaa", "leap(11);"), off_by_one("bbb", "step(0);")], &[]);
    let kept = &report(&project)["findings"];
    assert_eq!(
        json!([0, 1].map(|nth| [&kept[nth]["start_line"], &kept[nth]["suggestion"]])),
        json!([[10, "leap(11);"], [10, null]])
    );
}

#[test]
fn a_suppressed_finding_takes_no_near_namesake_with_it() {
    let project = changed(&[(".pr-review-suppressions.yml", "ids: [96e109e6ff86a858]")]);
    let other =
        finding(json!({"title": "Off-by-one loop writes past end of array", "confidence": 0.8}));
    assert_eq!(review(&project, &[finding(json!({})), other], &[]).code, 1);
}

#[test]
fn an_absolute_path_is_placed_and_a_suggestion_for_part_of_a_line_is_withheld() {
    let project = committed(&[]);
    project.write("m.py", "x = g(a, 1) + 3\n");
    let file = project.as_ref().canonicalize().unwrap().join("m.py");
    let fields = json!({"file": file, "start_line": 1, "end_line": 1, "quote": "g(a, 1)", "suggestion": "g(a, 2)"});
    review(&project, &[finding(fields)], &[]);
    let found = &report(&project)["findings"][0];
    assert_eq!([&found["file"], &found["suggestion"]], [&json!("m.py"), &Value::Null]);
}
