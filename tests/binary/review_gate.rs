//! A review that did not look does not pass, and a change cannot make it look away.

use serde_json::json;

use crate::harness::{Outcome, Run, git, reviewthread_in};
use crate::mock::{Api, PR};
use crate::project::Project;
use crate::review::{changed, commit, committed, fates, finding, report, review};
use crate::review_post::pushed_to;

const TAX: &str = "def vat(total):\n    return total\n";

fn shop() -> Project {
    committed(&[("tax.py", TAX), ("invoice.py", "from tax import vat\n")])
}

/// On a branch whose commit breaks `invoice.py`, and writes these files.
fn broken(more: &[(&str, &str)]) -> Project {
    let project = shop();
    git(&project, &["checkout", "-b", "topic"]);
    project.write("tax.py", TAX.replace("vat", "duty"));
    for (path, text) in more {
        project.write(path, text);
    }
    commit(&project);
    project
}

fn gate(project: &Project, arguments: &[&str]) -> Outcome {
    reviewthread_in(project, &["review", "--no-llm"]).args(arguments).run()
}

#[test]
fn no_stray_file_stands_in_for_the_branch() {
    let project = broken(&[("Cargo.lock", "a")]);
    for stray in ["review.txt", ".DS_Store", "Cargo.lock", "scratch.py"] {
        project.write(stray, "b");
        assert_eq!(gate(&project, &[]).code, 1, "{stray}");
    }
    assert_eq!(report(&project)["meta"]["files"], json!(["tax.py", "scratch.py"]));
}

#[test]
fn a_change_that_is_all_left_out_is_not_called_clean() {
    let project = shop();
    project.write("review.txt", "a");
    let outcome = gate(&project, &[]);
    assert!(
        outcome.code == 0 && outcome.stdout.contains("Every changed file was left out"),
        "{outcome}"
    );
    assert!(!outcome.stdout.contains("No issues found"));
}

#[test]
fn a_commit_is_reviewed_under_its_bases_settings_unless_it_is_trusted() {
    for (path, text) in [
        (".pr-review.yml", "fail_on: off"),
        (".greptile/config.json", r#"{"ignorePatterns": "*.py"}"#),
    ] {
        let project = broken(&[(path, text)]);
        for target in [&[][..], &["--base", "main"]] {
            let outcome = gate(&project, target);
            assert!(
                outcome.code == 1 && outcome.stderr.contains(&format!("edits {path}")),
                "{outcome}"
            );
        }
        assert_eq!(gate(&project, &["--trust-settings"]).code, 0);
    }
}

#[test]
fn no_stray_file_hides_a_branch_or_what_it_removes() {
    let project = broken(&[]);
    git(&project, &["branch", "-m", "main", "dev"]);
    project.write("scratch.py", "a = 1");
    assert_eq!(gate(&project, &[]).code, 2);

    let project = shop();
    git(&project, &["checkout", "-b", "topic"]);
    git(&project, &["mv", "tax.py", "levy.py"]);
    commit(&project);
    project.write("tax.py", TAX);
    assert_eq!(gate(&project, &[]).code, 1);
}

#[test]
fn settings_that_no_commit_holds_are_the_users_own() {
    let project = broken(&[("payroll.py", "salary = 9")]);
    project.write(".pr-review.yml", "ignore: [payroll.py]");
    let outcome = reviewthread_in(&project, &["review", "--dry-run"]).run();
    assert!(outcome.stdout.contains("duty") && !outcome.stdout.contains("salary"), "{outcome}");
    assert!(!outcome.stderr.contains("edits"), "{outcome}");
}

#[test]
fn a_saved_diff_neither_loosens_its_review_nor_passes_unchecked() {
    let project = broken(&[(".pr-review.yml", "ignore: ['*.py']")]);
    project.write(".git/x.diff", git(&project, &["diff", "main"]));
    assert_eq!(gate(&project, &["--diff", ".git/x.diff"]).code, 1);
    git(&project, &["checkout", "main"]);
    assert_eq!(gate(&project, &["--diff", ".git/x.diff"]).code, 2);
}

#[test]
fn source_that_is_dressed_as_a_key_fails_the_gate() {
    let dressed = format!("-----BEGIN RSA PRIVATE KEY-----\n{}", TAX.replace("vat", "duty"));
    assert_eq!(gate(&broken(&[("tax.py", &dressed)]), &[]).code, 2);
}

#[test]
fn a_commit_hides_no_text() {
    let with_nul = TAX.replace("vat", "duty") + "# \0\n";
    assert_eq!(gate(&broken(&[(".gitattributes", "* binary")]), &[]).code, 1);
    let project = broken(&[("tax.py", &with_nul)]);
    assert!(
        gate(&project, &[]).code == 2
            && gate(&project, &["--dry-run"]).stdout.contains("+ def duty")
    );
    let hidden =
        ["run.sh", "pkg/.reviewthread/a.py", ".reviewthread/b.py", "pkg/pr-review-report.json"];
    let files = hidden.map(|path| (path, "shown"));
    let project =
        broken(&[&files[..], &[(".gitattributes", "* -diff"), ("logo.png", "\0shown")]].concat());
    assert_eq!(gate(&project, &["--dry-run"]).stdout.matches("+ shown").count(), hidden.len());
}

#[test]
fn a_committed_cache_cannot_misdescribe_the_files() {
    let project = broken(&[]);
    reviewthread_in(&project, &["index"]).run();
    let cache = ".reviewthread/cache/outlines.json";
    project
        .write(cache, project.read(cache).replace("\"tax\"", "\"other\"").replace("duty", "vat"));
    git(&project, &["add", "--force", cache]);
    commit(&project);
    assert_eq!(gate(&project, &[]).code, 1);
}

#[test]
fn source_that_cannot_be_read_fails_the_gate() {
    let project = shop();
    project.write("tax.py", b"\0\xff def duty(): ...");
    let outcome = gate(&project, &[]);
    assert!(outcome.code == 2 && outcome.stdout.contains("Could not be read: tax.py"), "{outcome}");
    git(&project, &["checkout", "tax.py"]);
    git(&project, &["mv", "tax.py", ".env.py"]);
    assert_eq!(gate(&project, &[]).code, 2);
}

#[test]
fn a_pull_requests_commits_are_fetched_or_the_gate_fails() {
    for api in [Api::GitHub, Api::GitLab, Api::Bitbucket] {
        let origin = shop();
        let clone = Project::of(&[]);
        git(&clone, &["clone", "--depth=1", &format!("file://{}", origin.as_ref().display()), "."]);
        commit(&origin);
        origin.write("tax.py", "");
        origin.write(".gitattributes", "* binary");
        let forge = pushed_to(api, &origin);
        let run = |project: &Project| {
            forge
                .serve(&mut reviewthread_in(
                    project,
                    &["review", "--no-llm", "--pr", &forge.link()],
                ))
                .run()
        };
        let refs = git(&clone, &["show-ref"]);
        assert_eq!((run(&clone).code, git(&clone, &["show-ref"])), (1, refs));
        let outcome = run(&committed(&[]));
        assert!(
            outcome.code == 2 && outcome.stderr.contains("nothing would be checked"),
            "{outcome}"
        );
    }
}

#[test]
fn another_projects_remote_is_not_asked() {
    let forge = pushed_to(Api::GitHub, &changed(&[]));
    let elsewhere = committed(&[]);
    git(&elsewhere, &["remote", "add", "origin", "http://127.0.0.1:9/acme/gadgets.git"]);
    let outcome =
        forge.serve(&mut reviewthread_in(&elsewhere, &["review", "--no-llm", "--pr", PR])).run();
    assert!(outcome.stderr.contains("no remote for that repository"), "{outcome}");
}

#[test]
fn a_diff_in_another_form_is_an_error() {
    let unified = "--- a/invoice.py\n+++ b/invoice.py\n@@ -1 +1 @@\n-a\n+b\n";
    let project = shop();
    for other in [
        "*** a/tax.py\n--- b/tax.py\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n",
        "diff a/tax.py b/tax.py\n1c1\n< a\n---\n> b\n",
        "diff --cc tax.py\n--- a/tax.py\n+++ b/tax.py\n@@@ -1,1 -1,1 +1,1 @@@\n- a\n -b\n++c\n",
        "--- a/tax.py\n+++ b/tax.py\n",
        "--- a/tax.py\n+++ b/tax.py\n@@ -1 +1 @@\n[-a-]{+b+}\n",
        "Only in a: tax.py\n",
    ] {
        for text in [other.to_owned(), format!("{unified}{other}")] {
            let outcome = reviewthread_in(&project, &["review", "--no-llm", "--diff", "-"])
                .run_with_stdin(text);
            assert!(
                outcome.code == 2 && outcome.stderr.contains("the diff cannot be read"),
                "{other}{outcome}"
            );
        }
    }
}

#[test]
fn a_pattern_that_does_not_parse_is_named() {
    for (path, text) in [
        (".pr-review.yml", "ignore: ['keys/[ab']"),
        (".greptile/config.json", r#"{"ignorePatterns": "keys/[ab"}"#),
    ] {
        let outcome = gate(&changed(&[(path, text)]), &[]);
        assert!(outcome.code == 2 && outcome.stderr.contains("keys/[ab"), "{outcome}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_stops_nothing() {
    use std::os::unix::ffi::OsStrExt;

    let project = broken(&[]);
    let write = |name: &[u8]| {
        std::fs::write(project.as_ref().join(std::ffi::OsStr::from_bytes(name)), "a = 1\n")
            .unwrap();
    };
    write(b"caf\xe9.py");
    write(b"caf\xe8.py");
    commit(&project);
    write(b"na\xefve.py");
    assert_eq!(gate(&project, &[]).code, 1);
    assert_eq!(report(&project)["meta"]["files"], json!([r"caf\xe8.py", r"caf\xe9.py", "tax.py"]));
    assert_eq!(reviewthread_in(&project, &["index"]).run().code, 0);
}

#[test]
fn a_medium_bug_is_shown_and_what_is_hidden_still_counts() {
    let project = changed(&[]);
    let medium = |category: &str| {
        finding(json!({"severity": "medium", "category": category, "title": category}))
    };
    assert_eq!(
        fates(&project, &["bug", "security", "naming"].map(medium), &[]),
        "bug P1, security P1, naming strictness"
    );
    let project = changed(&[]);
    assert_eq!(
        (review(&project, &[medium("bug")], &[]).code, &report(&project)["score"]),
        (0, &json!(3))
    );
    let stdout = review(&changed(&[]), &[medium("naming")], &[]).stdout;
    assert!(stdout.contains("4/5") && !stdout.contains("No issues found"), "{stdout}");
}

#[test]
fn a_pull_request_cannot_silence_its_own_feedback() {
    for api in [Api::GitHub, Api::GitLab, Api::Bitbucket] {
        let project = changed(&[]);
        project
            .write(".reviewthread.toml", "[[rules]]\nname = 'all'\ntext = '.'\nverdict = 'noise'");
        let forge = pushed_to(api, &project);
        forge.world().comment("ann", "Please add a test.");
        git(&project, &["checkout", "main"]);
        let check = |arguments: &[&str]| {
            forge
                .serve(&mut reviewthread_in(&project, &["pr", &forge.link(), "--check"]))
                .args(arguments)
                .run()
        };
        let outcome = check(&[]);
        assert!(outcome.code == 3 && outcome.stderr.contains("goes by the base's"), "{outcome}");
        assert_eq!(check(&["--config", ".reviewthread.toml"]).code, 0);
    }
}

#[test]
fn every_format_and_fix_name_what_was_not_read_and_what_is_hidden() {
    let project = changed(&[]);
    project.write("big.py", format!("# {}\n", "x".repeat(5 << 20)));
    let findings = [finding(json!({})), finding(json!({"title": "Unsure", "confidence": 0.1}))];
    for format in ["text", "markdown", "actions"] {
        let outcome = review(&project, &findings, &["--format", format]);
        let said = ["big.py", "past 4 MiB", "1 by `min_confidence`"]
            .map(|text| outcome.stdout.contains(text));
        assert_eq!((outcome.code, said), (2, [true; 3]), "{outcome}");
    }
    assert_eq!(report(&project)["complete"], false);
    assert!(
        reviewthread_in(&project, &["fix", "all"]).run().stdout.contains("not be read: big.py")
    );
}
