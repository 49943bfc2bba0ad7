//! Finds a pull request's commits in the checkout, and fetches those that it lacks.

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::forge::Remote;
use crate::git::{self, CommitId};
use crate::process::{self, Job};

const FETCH_LIMIT: Duration = Duration::from_mins(10);

/// For git to take its lock files away.
const GRACE: Duration = Duration::from_secs(2);

/// It brings objects, and moves no ref.
const FETCH: &str =
    "fetch --quiet --no-tags --no-write-fetch-head --no-recurse-submodules --no-auto-gc --refmap=";

const DEFAULT_BRANCHES: [&str; 8] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
    "origin/trunk",
    "trunk",
    "develop",
];

pub(crate) fn default_branch(root: &Path) -> Option<&'static str> {
    DEFAULT_BRANCHES.into_iter().find(|name| CommitId::named(root, name).is_some())
}

/// A checkout, as the place for one pull request's commits.
pub(crate) struct Commits<'a> {
    root: &'a Path,
    sources: Vec<String>,
}

impl<'a> Commits<'a> {
    pub(crate) fn new(root: &'a Path, remote: &Remote) -> Self {
        Self { root, sources: sources(root, remote) }
    }

    /// The commit with this hash, fetched if need be, or why it is not to be had. `served_as` is a
    /// ref to try with a server that refuses a bare hash.
    pub(crate) async fn get(
        &self,
        hash: &str,
        served_as: Option<String>,
    ) -> Result<CommitId, String> {
        let wanted = CommitId::parse(hash).ok_or("the forge gives no hash for it")?;
        let here = || CommitId::named(self.root, wanted.as_str());
        let mut problem = "it has no remote for that repository".to_owned();
        for source in &self.sources {
            for name in [wanted.as_str()].into_iter().chain(served_as.as_deref()) {
                if let Some(commit) = here() {
                    return Ok(commit);
                } else if let Err(cause) = fetch(self.root, source, name).await {
                    problem = format!("fetching from {source} failed ({cause})");
                } else {
                    problem = format!("{source} does not have it");
                }
            }
        }
        here().ok_or(problem)
    }

    /// For want of the base commit: the team's settings as this checkout last saw them.
    pub(crate) fn last_seen_base(&self) -> Option<CommitId> {
        CommitId::named(self.root, default_branch(self.root).filter(|_| !self.sources.is_empty())?)
    }
}

/// The names of the remotes that may have the commits, the likeliest first.
fn sources(root: &Path, remote: &Remote) -> Vec<String> {
    let listing = git::output(root, &["remote", "--verbose"]).unwrap_or_default();
    let mut ranked: Vec<_> = listing
        .lines()
        .filter_map(|line| {
            let (name, rest) = line.split_once('\t')?;
            Some((
                remote.kinship(rest.split_once(" (fetch)")?.0)?,
                name != "origin",
                name.to_owned(),
            ))
        })
        .collect();
    ranked.sort();
    ranked.into_iter().map(|(.., name)| name).collect()
}

/// It signs in as git does for this checkout. The forge's token plays no part.
async fn fetch(root: &Path, source: &str, name: &str) -> io::Result<()> {
    let is_shallow = git::line(root, &["rev-parse", "--is-shallow-repository"])? == "true";
    let depth = is_shallow.then_some("--depth=1");
    let mut command = process::program("git");
    command.args(FETCH.split(' ')).args(depth).args(["--", source, name]);
    command.current_dir(root).env("GIT_TERMINAL_PROMPT", "0");
    let output = Job { command, input: "", limit: FETCH_LIMIT, grace: GRACE }.output().await?;
    if output.status.success() { Ok(()) } else { Err(git::failure(&output.stderr)) }
}
