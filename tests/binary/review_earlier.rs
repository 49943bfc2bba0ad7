//! What becomes of a finding in the next review.

use serde_json::{Value, json};

use crate::harness::{Run, git, reviewthread_in};
use crate::project::Project;
use crate::review::{commit, committed, fates, finding, report, review};

const GUARD: &str = "    assert width\n";
const PAGES: &str =
    "def rows(width):\n    return 80 // width\n\n\ndef columns(width):\n    return 80 // width\n";

fn on_line_2(title: &str) -> Value {
    finding(json!({"file": "pages.py", "start_line": 2, "end_line": 2, "title": title}))
}

/// The first function has lost its guard, and a review has said so. The second never had one.
fn reviewed() -> Project {
    let project = committed(&[("pages.py", &PAGES.replacen('\n', &format!("\n{GUARD}"), 1))]);
    project.write("pages.py", PAGES);
    review(&project, &[on_line_2("A zero width divides by zero")], &[]);
    project
}

#[test]
fn silence_resolves_a_finding_only_once_its_lines_are_gone() {
    let (rows, columns) = PAGES.split_once("\n\n\n").unwrap();
    for (pages, other, expected) in [
        (PAGES.to_owned(), "a = 1\n", Some("pages.py:2")),
        (format!("import os\r\n\r\n{}", PAGES.replace("    ", "\t")), "", Some("pages.py:4")),
        (format!("{columns}\n\n{rows}\n"), "", Some("pages.py:6")),
        (columns.to_owned(), rows, Some("other.py:2")),
        (PAGES.replacen("// width", "// (width or 1)", 1), "", None),
        (PAGES.replacen('\n', &format!("\n{GUARD}"), 1), "a = 1\n", None),
    ] {
        let project = reviewed();
        let id = report(&project)["findings"][0]["id"].take();
        project.write("pages.py", &pages);
        project.write("other.py", other);
        let (code, report) = (review(&project, &[], &[]).code, report(&project));
        let first = &report["findings"][0];
        let place = first["file"].as_str().map(|file| format!("{file}:{}", first["start_line"]));
        let list = if expected.is_some() { "persistent" } else { "resolved" };
        assert_eq!(
            (code, place.as_deref(), &report["reconciliation"][list]),
            (expected.is_some().into(), expected, &json!([id])),
            "{pages}"
        );
    }
}

#[test]
fn a_finding_of_other_work_fails_no_gate_and_the_reviewer_can_resolve_it() {
    let project = reviewed();
    let id = report(&project)["findings"][0]["id"].take();
    commit(&project);
    project.write("other.py", "a = 1\n");
    let outcome = review(&project, &[], &[]);
    assert!(
        outcome.code == 0 && outcome.stdout.contains("1 earlier finding is still"),
        "{outcome}"
    );
    let prompt = reviewthread_in(&project, &["review", "--dry-run"]).run().stdout;
    assert!(prompt.contains(id.as_str().unwrap()));
    let answer = json!({"findings": [], "resolved": [id]}).to_string();
    let outcome = reviewthread_in(&project, &["review", "--findings", "-"]).run_with_stdin(answer);
    assert!(outcome.stdout.contains("No issues found"), "{outcome}");
}

#[test]
fn a_suppression_follows_a_rewording_and_hides_nothing_else() {
    let project = reviewed();
    let suppression = format!("ids: [{}]", report(&project)["findings"][0]["id"]);
    project.write(".pr-review-suppressions.yml", suppression);
    assert_eq!(
        fates(
            &project,
            &["A negative width divides wrongly", "Division by a zero width"].map(on_line_2),
            &[]
        ),
        "A negative width divides wrongly P1, Division by a zero width suppressed"
    );
}

#[test]
fn a_report_of_version_1_keeps_its_findings_open_under_their_ids() {
    let project = reviewed();
    let mut old = report(&project);
    let first = old["findings"][0].as_object_mut().unwrap();
    first.retain(|key, _| !["side", "anchor", "carried"].contains(&key.as_str()));
    first.insert("id".to_owned(), "0123456789abcdef".into());
    project.write("pages.py", format!("import os\n{PAGES}"));
    for (original, line) in [(None, 2), (Some("    return 80 // width"), 3)] {
        old["findings"][0]["original"] = original.into();
        project.write("pr-review-report.json", old.to_string());
        assert_eq!(review(&project, &[], &[]).code, 1);
        let now = &report(&project)["findings"][0];
        assert_eq!(json!([now["id"], now["start_line"]]), json!(["0123456789abcdef", line]));
    }
}

#[test]
fn another_branch_and_a_stash_resolve_nothing() {
    let project = reviewed();
    git(&project, &["stash", "--include-untracked", "--", "pages.py"]);
    review(&project, &[], &[]);
    git(&project, &["checkout", "-b", "other"]);
    project.write("other.py", "a = 1\n");
    assert_eq!(review(&project, &[], &[]).code, 0);
    git(&project, &["checkout", "main"]);
    git(&project, &["stash", "pop"]);
    assert_eq!(review(&project, &[], &[]).code, 1);
}

#[test]
fn a_suppression_hides_no_namesake_with_another_explanation() {
    let project = reviewed();
    project.write(
        ".pr-review-suppressions.yml",
        format!("ids: [{}]", report(&project)["findings"][0]["id"]),
    );
    let mut other = on_line_2("A zero width divides by zero height");
    other["body"] = "Callers pass no height at all.".into();
    assert_eq!(review(&project, &[other], &[]).code, 1);
}

#[test]
fn a_short_line_stands_when_its_file_is_renamed() {
    let project = committed(&[]);
    project.write("pages.py", "def rows(a):\n    b = 1/a\n");
    review(&project, &[on_line_2("A zero width divides by zero")], &[]);
    project.remove("pages.py");
    project.write("other.py", "def rows(a):\n    b = 1/a\n");
    assert_eq!(review(&project, &[], &[]).code, 1);
}
