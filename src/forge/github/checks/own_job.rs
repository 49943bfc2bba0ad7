//! The Actions job that this process runs in. Counting it would keep it red, or running, for ever.

use std::collections::HashSet;

use super::wire::{ACTIONS, Run};
use crate::forge::Environment;

#[derive(Debug)]
pub(in crate::forge::github) struct OwnJob {
    id: String,
    workflow: Option<String>,
    pub(super) run: Option<u64>,
}

impl OwnJob {
    pub(in crate::forge::github) fn find(environment: &Environment) -> Option<Self> {
        Some(Self {
            id: environment.get("GITHUB_JOB")?.to_owned(),
            workflow: environment.get("GITHUB_WORKFLOW").map(str::to_owned),
            run: environment.get("GITHUB_RUN_ID").and_then(|id| id.parse().ok()),
        })
    }

    /// Takes its runs, past and present, out of `runs`.
    ///
    /// The environment gives the job's id, and a check its display name. They are the same unless the job
    /// sets `name`, and then it is one of those in progress in this run. While there are several, each counts as
    /// running, and none by its earlier failure.
    pub(super) fn take_from(&self, runs: &mut Vec<Run>) -> Vec<Run> {
        let is_in_this_run = |run: &Run| self.run.is_some() && run.run_id() == self.run;
        let has_its_id = |run: &&Run| {
            let id = run.name.split(" (").next().and_then(|name| name.rsplit(" / ").next());
            let is_finished_sibling =
                run.name != self.id && is_in_this_run(run) && run.is_finished();
            id == Some(&self.id) && !is_finished_sibling && self.is_in_workflow(run)
        };
        let mut names: HashSet<String> =
            runs.iter().filter(has_its_id).map(|it| it.name.clone()).collect();
        let in_progress = runs.iter().filter(|run| is_in_this_run(run) && run.is_in_progress());
        let mut candidates: HashSet<String> = in_progress.map(|run| run.name.clone()).collect();
        if !candidates.is_disjoint(&names) {
            candidates.clear();
        } else if candidates.len() == 1 {
            names.extend(candidates.drain());
        }
        let is_own = |run: &mut Run| {
            self.is_in_workflow(run)
                && (names.contains(&run.name)
                    || (run.is_finished() && candidates.contains(&run.name)))
        };
        runs.extract_if(.., is_own).collect()
    }

    fn is_in_workflow(&self, run: &Run) -> bool {
        let names = run.workflow_name().zip(self.workflow.as_deref());
        run.app() == Some(ACTIONS) && names.is_none_or(|(theirs, ours)| theirs == ours)
    }
}
