use serde_json::json;

use crate::harness::{Run, reviewthread_in};
use crate::project::Project;
use crate::review::{CART, changed, committed, finding, review};

fn reviewed() -> Project {
    let project = changed(&[]);
    let at = |line: u8, severity: &str, suggestion: &str| {
        finding(
            json!({"start_line": line, "end_line": line, "severity": severity, "suggestion": suggestion}),
        )
    };
    review(
        &project,
        &[at(8, "critical", "step(8);\nguard();"), at(10, "high", "hop(10);"), at(12, "high", "")],
        &[],
    );
    project
}

fn fix(project: &Project, choice: &str) -> String {
    reviewthread_in(project, &["fix", choice]).run().to_string()
}

#[test]
fn fixes_can_be_applied_one_at_a_time_and_only_once() {
    let project = reviewed();
    let windows = |text: String| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let before = project.read(CART);
    project.write(CART, windows(before.clone()));
    insta::assert_snapshot!(["P0", "2", "all", "9"].map(|choice| fix(&project, choice)).join("\n"));
    assert_eq!(
        project.read(CART),
        windows(before.replace("step(8);", "step(8);\nguard();").replace("leap", "hop"))
    );
}

#[test]
fn lines_that_have_changed_are_left_alone() {
    let project = reviewed();
    let edited = project.read(CART).replace("leap", "jump");
    project.write(CART, &edited);
    assert!(fix(&project, "2").ends_with("its lines have changed since the review\n--- exit 1"));
    assert_eq!(project.read(CART), edited);
}

#[test]
fn a_report_cannot_reach_outside_and_a_newer_one_is_refused() {
    let project = reviewed();
    let report = project.read("pr-review-report.json");
    project.write("pr-review-report.json", report.replace(CART, "../math.ts"));
    assert!(fix(&project, "1").contains("outside the repository"));
    project.write("pr-review-report.json", report.replace("\"version\": 1", "\"version\": 2"));
    assert!(fix(&project, "1").contains("has version 2") && review(&project, &[], &[]).code == 2);
}

/// What `fix` makes of `now`, after a review of `reviewed` wanted 0.2 on `line`.
fn fixed(reviewed: &str, line: usize, now: &str, report: fn(String) -> String) -> String {
    let project = committed(&[("tax.py", "")]);
    project.write("tax.py", reviewed);
    let suggestion = reviewed.lines().nth(line - 1).unwrap().replace("0.19", "0.2");
    review(
        &project,
        &[finding(
            json!({"file": "tax.py", "start_line": line, "end_line": line, "suggestion": suggestion}),
        )],
        &[],
    );
    project.write("pr-review-report.json", report(project.read("pr-review-report.json")));
    project.write("tax.py", now);
    let outcome = fix(&project, "all");
    assert_eq!(outcome.ends_with("exit 1"), project.read("tax.py") == now, "{outcome}");
    project.read("tax.py")
}

fn function(name: &str, rate: &str) -> String {
    format!("def {name}(total):\n    a()\n    b()\n    c()\n    rate = {rate}\n    d()\n\n")
}

#[test]
fn lines_are_found_by_their_surroundings_and_a_twin_is_left_alone() {
    let (vat, mended, twin) =
        (function("vat", "0.19"), function("vat", "0.2"), function("reduced", "0.19"));
    let after = |now: &str| fixed(&vat, 5, now, |report| report);
    assert_eq!(after(&format!("{twin}{vat}")), format!("{twin}{mended}"));
    assert_eq!(after(&vat.replace("b()", "e()")), mended.replace("b()", "e()"));
    for in_doubt in [twin.clone(), format!("{twin}{}", function("vat", "0.21")), vat.repeat(2)] {
        assert_eq!(after(&in_doubt), in_doubt);
    }
}

#[test]
fn a_twin_that_only_ends_alike_is_left_alone() {
    let now = "[vat]\nrate = 0.21\n\n[reduced]\nrate = 0.19\n";
    assert_eq!(fixed("[vat]\nrate = 0.19\n", 2, now, |report| report), now);
}

#[test]
fn lines_that_were_alike_at_the_review_are_fixed_only_in_the_same_file() {
    let alike = "rate = 0.19\nrate = 0.19\n";
    assert_eq!(fixed(alike, 2, alike, |report| report), "rate = 0.19\nrate = 0.2\n");
    let grown = format!("rate = 0.19\n{alike}");
    assert_eq!(fixed(alike, 2, &grown, |report| report), grown);
}

#[test]
fn a_report_with_no_surroundings_fixes_only_what_has_no_twin_and_has_not_moved() {
    let (vat, twin) = (function("vat", "0.19"), function("reduced", "0.19"));
    let after = |now: &str| fixed(&vat, 5, now, |report| report.replace("surroundings", "unknown"));
    assert_eq!(after(&vat), function("vat", "0.2"));
    assert_eq!(after(&format!("{twin}{vat}")), format!("{twin}{vat}"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_while_writing_leaves_no_file() {
    let project = reviewed();
    let files = || crate::harness::git(&project, &["ls-files", "--others", "--", ".", ":!.git"]);
    let (before, text) = (files(), project.read(CART));
    let mut command = std::process::Command::new("sh");
    command.args([
        "-c",
        "ulimit -c 0; ulimit -f 0; exec \"$0\" fix all",
        env!("CARGO_BIN_EXE_reviewthread"),
    ]);
    assert_eq!(command.current_dir(&project).output().unwrap().status.code(), None);
    assert_eq!((files(), project.read(CART)), (before, text));
    let in_git = std::fs::read_dir(project.as_ref().join(".git")).unwrap();
    assert!(
        in_git
            .map(|entry| entry.unwrap().file_name())
            .all(|name| !name.to_string_lossy().starts_with(".tmp"))
    );
}

#[test]
fn a_saved_suggestion_is_checked_again() {
    let vat = function("vat", "0.19");
    let spoilers: [fn(String) -> String; 2] = [
        |report| report.replace("= 0.2", "= (0.2"),
        |report| report.replace("    rate = 0.2", "rate = 0.2"),
    ];
    for spoil in spoilers {
        assert_eq!(fixed(&vat, 5, &vat, spoil), vat);
    }
}
