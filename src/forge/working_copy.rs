//! What the checkout knows that the forge does not: uncommitted work, and a push that has just left.

use super::Environment;
use crate::feedback::{Time, WorkingCopy};

/// `None` outside a checkout.
pub(super) fn state(environment: &Environment) -> Option<WorkingCopy> {
    let status =
        ["--no-optional-locks", "status", "--porcelain=v2", "--branch", "--no-ahead-behind"];
    let status = environment.output_of("git", &status)?;
    let head = status.lines().find_map(|line| line.strip_prefix("# branch.oid "));
    Some(WorkingCopy {
        head: head.filter(|&hash| hash != "(initial)").map(str::to_owned),
        is_dirty: status.lines().any(|line| !line.starts_with('#')),
    })
}

/// The commit and the time, if the last that the checkout knows of that remote branch is its own push.
pub(super) fn last_push(environment: &Environment, branch: &str) -> Option<(String, Time)> {
    let on_any_remote = format!("--glob=refs/remotes/*/{branch}");
    let log = [
        "log",
        "--walk-reflogs",
        "-1",
        "--no-show-signature",
        "--date=unix",
        "--format=%H %gd %gs",
        &on_any_remote,
    ];
    let entry = environment.output_of("git", &log)?;
    let (commit, selector) = entry.strip_suffix("} update by push")?.split_once(' ')?;
    let (name, second) = selector.rsplit_once("@{")?;
    // The pattern's star also takes the `origin/other` of `origin/other/BRANCH`.
    let at = Time::from_second(second.parse().ok()?)
        .filter(|_| name.split_once('/').is_some_and(|(_, it)| it == branch))?;
    Some((commit.to_owned(), at))
}
