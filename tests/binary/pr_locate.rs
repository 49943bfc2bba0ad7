use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::{Outcome, Run};
use crate::mock::{Forge, TOKEN};

fn git(directory: &Path, arguments: &str) {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", env!("PATH")).current_dir(directory).args(arguments.split(' '));
    assert_eq!(git.run().code, 0);
}

fn pr(directory: &Path, arguments: &[&str], variables: &[(&str, &str)]) -> Outcome {
    let github = Forge::github(|_| ());
    let mut command = github.command(&["pr"]);
    command.args(arguments).current_dir(directory).env("PATH", env!("PATH"));
    command.envs(variables.iter().copied()).run()
}

#[track_caller]
fn assert_found(outcome: &Outcome) {
    assert!(outcome.stdout.contains("\nacme/widgets#7: Cache"), "{outcome}");
}

#[test]
fn a_url_or_a_number_with_a_repository_names_it() {
    let nowhere = tempfile::tempdir().unwrap();
    assert_found(&pr(nowhere.path(), &["https://github.com/acme/widgets/pull/7/files#r1"], &[]));
    assert_found(&pr(nowhere.path(), &["7", "--repo", "acme/widgets"], &[]));
    assert_found(&pr(nowhere.path(), &["#7"], &[("GH_REPO", "acme/widgets")]));
    assert!(pr(nowhere.path(), &["7"], &[]).stderr.contains("pass --repo OWNER/REPO"));
    assert_eq!(pr(nowhere.path(), &["acme/widgets"], &[]).code, 2);
}

#[test]
fn a_forks_branch_finds_its_pull_request_and_not_a_strangers() {
    let checkout = tempfile::tempdir().unwrap();
    git(checkout.path(), "init --initial-branch topic");
    git(checkout.path(), "remote add origin git@github.com:pat/widgets.git");
    assert_found(&pr(checkout.path(), &[], &[]));

    git(checkout.path(), "remote add upstream https://github.com/acme/widgets");
    assert_found(&pr(checkout.path(), &[], &[]));
    assert_found(&pr(checkout.path(), &["7"], &[]));

    git(checkout.path(), "switch --create other");
    git(checkout.path(), "config branch.other.remote origin");
    git(checkout.path(), "config branch.other.merge refs/heads/topic");
    assert!(
        pr(checkout.path(), &[], &[])
            .stderr
            .contains("no pull request was found for the branch other")
    );
    git(checkout.path(), "config push.default upstream");
    assert_found(&pr(checkout.path(), &[], &[]));
}

#[test]
fn what_gh_wrote_into_the_checkout_is_followed() {
    let checkout = tempfile::tempdir().unwrap();
    git(checkout.path(), "init --initial-branch theirs");
    git(checkout.path(), "remote add origin https://github.com/pat/widgets");
    git(checkout.path(), "config remote.origin.gh-resolved acme/widgets");
    assert_found(&pr(checkout.path(), &["7"], &[]));

    git(checkout.path(), "config remote.pushDefault origin");
    git(checkout.path(), "config branch.theirs.remote https://github.com/acme/widgets");
    git(checkout.path(), "config branch.theirs.merge refs/pull/7/head");
    assert_found(&pr(checkout.path(), &[], &[]));
}

#[test]
fn in_actions_the_event_names_it() {
    let runner = tempfile::tempdir().unwrap();
    let variables = [("GITHUB_REPOSITORY", "acme/widgets"), ("GITHUB_EVENT_PATH", "event.json")];
    for event in
        [r#"{"pull_request": {"number": 7}}"#, r#"{"issue": {"number": 7, "pull_request": {}}}"#]
    {
        fs::write(runner.path().join("event.json"), event).unwrap();
        assert_found(&pr(runner.path(), &[], &variables));
    }
    for name in ["refs/pull/7/merge", "refs/heads/gh-readonly-queue/main/pr-7-3f2a9c1"] {
        assert_found(&pr(runner.path(), &[], &[variables[0], ("GITHUB_REF", name)]));
    }
}

#[test]
fn a_host_that_only_a_url_names_is_sent_nothing() {
    let (github, other) = (Forge::github(|_| ()), Forge::github(|_| ()));
    let url = format!("{}/acme/widgets/pull/7", other.url());
    let outcome = github.command(&["pr", &url]).env("PATH", "/nonexistent").run();
    assert!(outcome.stderr.starts_with("error: no token for 127.0.0.1"), "{outcome}");
    assert_eq!(other.requests().len(), 0);
}

#[cfg(unix)]
#[test]
fn gh_is_asked_when_no_variable_holds_a_token() {
    let programs = tempfile::tempdir().unwrap();
    // `gh auth token` then runs the script `auth`.
    std::os::unix::fs::symlink("/bin/sh", programs.path().join("gh")).unwrap();
    fs::write(programs.path().join("auth"), format!("echo {TOKEN}")).unwrap();
    let variables = [("GITHUB_TOKEN", ""), ("PATH", programs.path().to_str().unwrap())];
    assert_found(&pr(programs.path(), &["acme/widgets#7"], &variables));
}
