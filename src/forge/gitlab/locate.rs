//! Completes a reference from the pipeline's variables and the checkout.

use serde::Deserialize;
use tokio::sync::OnceCell;

use super::wire::User;
use super::{FULL_PAGE, MergeRequest, Servers, ask_viewer};
use crate::forge::checkout::Checkout;
use crate::forge::error::Kind;
use crate::forge::reference::number;
use crate::forge::service::Service;
use crate::forge::{Environment, Error, Reference, Repository};

/// A fork's pipeline runs in another project than its merge request is in.
const PROJECT_VARIABLES: [&str; 2] = ["CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID"];

const PATH_VARIABLES: [&str; 2] = ["CI_MERGE_REQUEST_PROJECT_PATH", "CI_PROJECT_PATH"];

#[derive(Deserialize)]
struct Candidate {
    iid: u32,
    author: Option<User>,
    source_project_id: Option<u64>,
    target_project_id: Option<u64>,
}

pub(in crate::forge) async fn locate(
    reference: &Reference,
    environment: &Environment,
    servers: &Servers<'_>,
    checkout: &Checkout<'_>,
) -> Result<MergeRequest, Error> {
    let in_pipeline = PROJECT_VARIABLES.iter().find_map(|name| environment.get(name));
    let place = |repository: &Repository| (repository.host.clone(), servers.project(repository));
    let places: Vec<_> = match (&reference.repository, in_pipeline) {
        (Some(named), _) => {
            let mut remotes = checkout.repositories().filter(|_| named.host.is_none());
            vec![place(remotes.find(|remote| remote.has_path_of(named)).unwrap_or(named))]
        }
        (None, Some(id)) => vec![(None, id.to_owned())],
        (None, None) => checkout.repositories().map(place).collect(),
    };
    let (host, first) = places.first().ok_or(Kind::NoRepository)?;
    let service = servers.open(host.as_ref())?;
    let own_path = PATH_VARIABLES.iter().find_map(|name| environment.get(name));
    let is_elsewhere = reference.repository.is_some()
        && own_path.is_some_and(|path| !first.eq_ignore_ascii_case(path));
    let own_number =
        environment.parsed("CI_MERGE_REQUEST_IID", "a number", number)?.filter(|_| !is_elsewhere);
    let viewer = OnceCell::new();
    let (project, number) = if let Some(number) = reference.number.or(own_number) {
        (first.clone(), number)
    } else {
        let branch = checkout.branch_or("CI_COMMIT_BRANCH").ok_or(Kind::NoBranch)?;
        let projects = places.iter().filter(|(other, _)| other == host).map(|(_, project)| project);
        let viewer = viewer.get_or_try_init(|| ask_viewer(&service)).await?;
        let projects: Vec<&String> = projects.collect();
        branch.search(&projects, |project, name| search(&service, project, name, viewer)).await?
    };
    Ok(MergeRequest::new(service, project, number, viewer.into_inner(), environment))
}

/// Strangers' forks have branches of the same name, so one from a fork must be the viewer's.
async fn search(
    service: &Service,
    project: &str,
    branch: &str,
    viewer: &User,
) -> Result<Option<(String, u32)>, Error> {
    let query = [("source_branch", branch), ("state", "opened"), FULL_PAGE];
    let url = service.url(&["projects", project, "merge_requests"], &query);
    let found: Vec<Candidate> = service.get(&url, &format!("the project {project}")).await?;
    let is_viewers =
        |each: &&Candidate| each.author.as_ref().is_some_and(|author| author.id == viewer.id);
    let from_within = found.iter().find(|each| each.source_project_id == each.target_project_id);
    Ok(found.iter().find(is_viewers).or(from_within).map(|each| (project.to_owned(), each.iid)))
}
