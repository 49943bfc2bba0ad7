//! Gathers all that a review needs, before any model is asked.

use std::path::{Path, PathBuf};

use super::change::{Change, MAX_FILE_BYTES};
use super::diff::{FileDiff, Status};
use super::error::Kind;
use super::prompt::MAX_DOCUMENT_CHARS;
use super::reconcile::Known;
use super::saved::Saved;
use super::selection::Selection;
use super::{Error, FailOn, Review, Strictness, Target, certain, post};
use crate::codemap::Codemap;
use crate::git;

/// What to review, and how. Start from `Request::default()` and set what you need.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// Which change.
    pub target: Target,
    /// The claims to check, beside a pull request's own.
    pub description: Option<String>,
    /// In place of the configured one.
    pub strictness: Option<Strictness>,
    /// In place of the configured one.
    pub fail_on: Option<FailOn>,
    /// Skips the codemap, and with it the certain findings.
    pub no_context: bool,
    /// Reviews commits under their own settings, in place of their base's.
    pub trust_settings: bool,
    /// The last report, to reconcile with. It need not exist.
    pub last_report: Option<PathBuf>,
}

impl Review {
    /// Reads the change, the settings and the repository at `root`, and works out the certain findings.
    ///
    /// # Errors
    ///
    /// When the change cannot be read, or a file of settings has a bad value.
    pub async fn prepare(root: &Path, request: Request) -> Result<Self, Error> {
        let Selection {
            change,
            mut settings,
            guidance,
            files,
            added,
            skipped,
            unreviewed,
            certain,
        } = select(root, &request).await?;
        let Change {
            name,
            after,
            commit,
            revision,
            description,
            warnings,
            lack,
            has_base_settings,
            ..
        } = change;
        settings.fail_on = request.fail_on.unwrap_or(settings.fail_on);
        let is_another_part = matches!(request.target, Target::Staged | Target::Diff(_));
        let mut review = Self {
            is_another_part,
            name,
            after,
            commit,
            settings,
            guidance,
            warnings,
            url: None,
            files,
            unreviewed,
            lack,
            before: Vec::new(),
            skipped,
            map: None,
            certain,
            known: Vec::new(),
            description: [description, request.description]
                .into_iter()
                .flatten()
                .reduce(|own, more| format!("{own}\n\n{more}")),
            strictness: request.strictness,
            subject: match (request.target, revision) {
                (Target::PullRequest(remote), Some(revision)) => {
                    Some(post::Subject { remote, revision })
                }
                _ => None,
            },
        };
        review.read_repository(request.no_context, &added)?;
        // A report that came with the change could give a new finding a suppressed id.
        let came_with_it =
            |path: &&Path| has_base_settings && git::is_tracked(root, &path.to_string_lossy());
        review.recall(request.last_report.as_deref().filter(|path| !came_with_it(path))).await?;
        Ok(review)
    }

    pub(super) fn ignores(&self, path: &str) -> bool {
        self.settings.ignores(path) || self.guidance.for_file(path).is_ignored()
    }

    fn read_repository(&mut self, no_context: bool, added: &[String]) -> Result<(), Error> {
        let before = |file: &FileDiff| match file.status {
            Status::Deleted => file.before(""),
            _ => file.before(&self.after.as_ref()?.text(&file.path, MAX_FILE_BYTES).ok()??),
        };
        self.before = self.files.iter().map(|file| before(file)).collect();
        let unfit: Vec<&FileDiff> = self
            .files
            .iter()
            .zip(&self.before)
            .filter(|(_, before)| before.is_none())
            .map(|(file, _)| &**file)
            .collect();
        if let (Some(first), Some(tree)) =
            (unfit.iter().find(|file| !file.is_link_or_submodule), &self.after)
            && tree.is_working()
        {
            let others = if unfit.len() > 1 {
                format!(" and {} more", unfit.len() - 1)
            } else {
                String::new()
            };
            self.warnings.push(format!("the working tree is not the state after the diff for {}{others}, so the context may be wrong", first.path));
        }
        for file in &self.files {
            let guidance = self.guidance.for_file(&file.path);
            let long = guidance
                .prose()
                .chain(guidance.context())
                .filter(|file| file.text().chars().nth(MAX_DOCUMENT_CHARS).is_some());
            let new = long.map(|file| {
                format!(
                    "only the first {MAX_DOCUMENT_CHARS} characters of {} are shown to the model",
                    file.path
                )
            });
            let new: Vec<String> = new.filter(|warning| !self.warnings.contains(warning)).collect();
            self.warnings.extend(new);
        }
        if let Some(tree) =
            self.after.as_ref().filter(|_| !no_context && !self.files.is_empty()).cloned()
        {
            let map = Codemap::of(tree, self.settings.ignore.clone())?;
            let new = map.warnings().iter().filter(|warning| !self.warnings.contains(warning));
            self.warnings.extend(new.cloned().collect::<Vec<_>>());
            self.certain.extend(certain::findings(&map, &self.files, &self.before, added));
            self.map = Some(map);
        }
        Ok(())
    }

    /// Finds the last review's findings: those that are posted, or else those in its report.
    async fn recall(&mut self, last_report: Option<&Path>) -> Result<(), Error> {
        let mut posted: Vec<Known> = Vec::new();
        if let Some(subject) = &self.subject {
            let conversation = subject.remote.conversation().await?;
            (posted, self.url) = (post::known(&conversation), conversation.pull_request.url);
        }
        let saved = last_report.map(Saved::read).transpose()?.flatten();
        self.known = match saved {
            Some(Ok(saved)) if saved.meta.pull_request == self.url => {
                self.is_another_part &= saved.meta.target.as_ref() != Some(&self.name);
                let mut known = saved.known();
                known.retain(|earlier| posted.is_empty() || earlier.was_suppressed);
                known
            }
            Some(Err(error)) => {
                self.warnings.push(format!("the last report is not used: {error}"));
                Vec::new()
            }
            _ => Vec::new(),
        };
        self.known.extend(posted);
        Ok(())
    }
}

async fn select(root: &Path, request: &Request) -> Result<Selection, Error> {
    let sort = |change| Selection::of(root, change, request.last_report.as_deref());
    let selection = sort(Change::gather(root, &request.target, request.trust_settings).await?)?;
    if !matches!(request.target, Target::Current) || selection.has_tracked_files() {
        return Ok(selection);
    }
    // No file that is left lying about may stand in for the branch.
    let is_ahead_of_a_branch = || {
        let behind =
            ["for-each-ref", "--count=1", "--no-contains", "HEAD", "refs/heads", "refs/remotes"];
        git::output(root, &behind).is_ok_and(|listed| !listed.is_empty())
    };
    match Change::of_branch(root, request.trust_settings) {
        Ok(Some(branch)) => sort(branch),
        Err(error)
            if !matches!(error.kind(), Kind::NoDefaultBranch)
                || selection.files.is_empty()
                || is_ahead_of_a_branch() =>
        {
            Err(error)
        }
        _ => Ok(selection),
    }
}
