//! A mock of a forge on loopback: one pull request behind any of the three APIs, and faults that can be queued.

mod bitbucket;
mod github_rest;
mod gitlab;
mod queue;
mod world;

use std::collections::VecDeque;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::harness::{Outcome, Run, reviewthread};
pub(crate) use queue::Waiting;
pub(crate) use world::{HEAD, World, now, workflow_run};

pub(crate) const PR: &str = "acme/widgets#7";
pub(crate) const RELEASE: &str = "/OWNER/reviewthread/releases/download/v0.1.0";
pub(crate) const TOKEN: &str = "s3cret-token";
pub(crate) const MARKED: &str = "Done.\n\n<!-- reviewthread:bot -->";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Api {
    #[default]
    GitHub,
    GitLab,
    Bitbucket,
}

/// What to do with the next request, in place of answering it.
#[derive(Clone)]
pub(crate) enum Fault {
    None,
    Respond(ResponseTemplate),
    Drop,
    /// Answers, after changing the answer.
    Alter(fn(&mut Value)),
    /// Carries the request out, then plays the fault.
    Applied(Box<Fault>),
}

impl Fault {
    pub(crate) fn once_applied(self) -> Self {
        Self::Applied(Box::new(self))
    }

    fn drops(&self) -> bool {
        match self {
            Self::Applied(fault) => fault.drops(),
            fault => matches!(fault, Self::Drop),
        }
    }
    pub(crate) fn status(code: u16) -> Self {
        Self::Respond(ResponseTemplate::new(code).set_body_raw("<html>Oops</html>", "text/html"))
    }
}

#[derive(Default)]
struct State {
    api: Api,
    world: Mutex<World>,
    faults: Mutex<VecDeque<Fault>>,
    write_faults: Mutex<VecDeque<Fault>>,
    requests: Mutex<Vec<Value>>,
}

impl State {
    fn faults_for(&self, request: &Request) -> MutexGuard<'_, VecDeque<Fault>> {
        let is_write = request.body.windows(9).any(|bytes| bytes == b"mutation ")
            || (request.method != "GET" && request.url.path() != "/graphql");
        if is_write { &self.write_faults } else { &self.faults }.lock().unwrap()
    }

    fn will_drop(&self, request: &Request) -> bool {
        self.faults_for(request).front().is_some_and(Fault::drops)
    }

    fn respond(&self, request: &Request) -> ResponseTemplate {
        let body: Value = request.body_json().unwrap_or_default();
        self.requests.lock().unwrap().push(body.clone());
        if let Some(asset) = request.url.path().strip_prefix(RELEASE) {
            let assets = &self.world.lock().unwrap().assets;
            return assets.get(&asset[1..]).map_or(ResponseTemplate::new(404), |bytes| {
                ResponseTemplate::new(200).set_body_bytes(&**bytes)
            });
        }
        if let Some(job) = request.url.path().strip_prefix("/storage/") {
            assert!(!format!("{:?}", request.headers).contains(TOKEN), "the token left its host");
            return ResponseTemplate::new(200)
                .set_body_string(self.world.lock().unwrap().log_of(job).unwrap());
        }
        let shows = |header: &str, value: &str| {
            request.headers.get(header).is_some_and(|sent| sent == value)
        };
        let is_known = match self.api {
            Api::GitLab => shows("private-token", TOKEN),
            Api::Bitbucket if shows("authorization", bitbucket::BASIC) => true,
            _ => shows("authorization", &format!("Bearer {TOKEN}")),
        };
        if !is_known {
            return ResponseTemplate::new(401).set_body_json(json!({"message": "Bad credentials"}));
        }
        let mut fault = self.faults_for(request).pop_front().unwrap_or(Fault::None);
        let serve = || {
            let mut world = self.world.lock().unwrap();
            match self.api {
                _ if world.forbidden.iter().any(|end| request.url.path().ends_with(end)) => {
                    ResponseTemplate::new(403).set_body_json(json!({"error": "insufficient_scope"}))
                }
                Api::GitHub if request.url.path() == "/graphql" => {
                    ResponseTemplate::new(200).set_body_json(world.answer(&body))
                }
                Api::GitHub => github_rest::answer(&mut world, request),
                Api::GitLab => gitlab::answer(&mut world, request),
                Api::Bitbucket => bitbucket::answer(&mut world, request),
            }
        };
        if let Fault::Applied(then) = fault {
            serve();
            fault = *then;
        }
        let ok = ResponseTemplate::new(200);
        match fault {
            Fault::None => serve(),
            Fault::Respond(response) => response,
            Fault::Drop | Fault::Applied(_) => ok,
            Fault::Alter(alter) => {
                let mut answer = self.world.lock().unwrap().answer(&body);
                alter(&mut answer);
                ok.set_body_json(answer)
            }
        }
    }
}

pub(crate) struct Forge {
    server: MockServer,
    state: Arc<State>,
    home: tempfile::TempDir,
}

impl Forge {
    pub(crate) fn github(fill: impl FnOnce(&mut World)) -> Self {
        Self::start(Api::GitHub, fill)
    }

    pub(crate) fn start(api: Api, fill: impl FnOnce(&mut World)) -> Self {
        let state = Arc::new(State { api, ..State::default() });
        fill(&mut state.world.lock().unwrap());
        let [watching, dropping, answering] = [(); 3].map(|()| Arc::clone(&state));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let server = runtime.block_on(async {
            let server = MockServer::builder().disable_request_recording().start().await;
            let dropped = Mock::given(move |request: &Request| watching.will_drop(request))
                .respond_with_err(move |request: &Request| {
                    dropping.respond(request);
                    std::io::Error::other("dropped")
                });
            server.register(dropped).await;
            let respond = move |request: &Request| answering.respond(request);
            server.register(Mock::given(any()).respond_with(respond)).await;
            server
        });
        Self { server, state, home: tempfile::tempdir().unwrap() }
    }

    pub(crate) fn world(&self) -> MutexGuard<'_, World> {
        self.state.world.lock().unwrap()
    }

    pub(crate) fn play(&self, faults: impl IntoIterator<Item = Fault>) {
        self.state.faults.lock().unwrap().extend(faults);
    }

    pub(crate) fn play_at_writes(&self, faults: impl IntoIterator<Item = Fault>) {
        self.state.write_faults.lock().unwrap().extend(faults);
    }

    /// The body of each request so far.
    pub(crate) fn requests(&self) -> Vec<Value> {
        self.state.requests.lock().unwrap().clone()
    }

    pub(crate) fn url(&self) -> String {
        self.server.uri()
    }

    /// The binary, pointed at this server.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = reviewthread(arguments);
        self.serve(&mut command);
        command
    }

    pub(crate) fn serve<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let (server, path, token) = match self.state.api {
            Api::GitHub => ("GITHUB_GRAPHQL_URL", "/graphql", "GITHUB_TOKEN"),
            Api::GitLab => ("GITLAB_HOST", "", "GITLAB_TOKEN"),
            Api::Bitbucket => ("BITBUCKET_API_URL", "/2.0", "BITBUCKET_TOKEN"),
        };
        if command.get_envs().all(|(name, _)| name != "REVIEWTHREAD_HOME") {
            command.env("REVIEWTHREAD_HOME", self.home.path());
        }
        command.env(server, self.url() + path).env(token, TOKEN)
    }

    /// As a person would paste it.
    pub(crate) fn link(&self) -> String {
        match self.state.api {
            Api::GitHub => "https://github.com/acme/widgets/pull/7/files".to_owned(),
            Api::GitLab => self.url() + "/acme/tools/widgets/-/merge_requests/7/diffs",
            Api::Bitbucket => "https://bitbucket.org/acme/widgets/pull-requests/7/diff".to_owned(),
        }
    }

    pub(crate) fn remote(&self) -> &'static str {
        match self.state.api {
            Api::GitHub => "git@github.com:acme/widgets.git",
            Api::GitLab => "git@127.0.0.1:acme/tools/widgets.git",
            Api::Bitbucket => "git@bitbucket.org:acme/widgets.git",
        }
    }

    /// What its own CI sets for the pull request.
    pub(crate) fn in_pipeline<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let url = self.url();
        self.serve(command).env_remove("GITLAB_HOST").env("CI", "true").envs(match self.state.api {
            Api::GitHub => {
                vec![("GITHUB_REPOSITORY", "acme/widgets"), ("GITHUB_REF", "refs/pull/7/merge")]
            }
            Api::GitLab => vec![
                ("CI_SERVER_URL", url.as_str()),
                ("CI_PROJECT_ID", "42"),
                ("CI_PROJECT_PATH", "acme/tools/widgets"),
                ("CI_MERGE_REQUEST_IID", "7"),
                ("CI_JOB_TOKEN", "job"),
            ],
            Api::Bitbucket => vec![
                ("BITBUCKET_WORKSPACE", "acme"),
                ("BITBUCKET_REPO_SLUG", "widgets"),
                ("BITBUCKET_PR_ID", "7"),
            ],
        })
    }

    pub(crate) fn reply(&self, arguments: &[&str]) -> Outcome {
        self.command(&["reply", &self.link()]).args(arguments).run()
    }

    /// What `pr --format json` gives with these further arguments.
    pub(crate) fn report(&self, arguments: &[&str]) -> Value {
        self.command(&["pr", &self.link(), "--format", "json"]).args(arguments).run().json()
    }
}

fn query(request: &Request, name: &str) -> Option<String> {
    request.url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

/// Two items of a list, whatever was asked for, and the number of the next page.
fn small_page<'a>(items: &'a [Value], request: &Request) -> (&'a [Value], Option<usize>) {
    let page: usize = query(request, "page").map_or(1, |page| page.parse().unwrap());
    (
        items.chunks(2).nth(page - 1).unwrap_or_default(),
        (page * 2 < items.len()).then_some(page + 1),
    )
}

/// One field of each item, joined by spaces.
pub(crate) fn column(report: &Value, field: &str) -> String {
    let cells = report["items"].as_array().unwrap().iter().map(|item| &item[field]);
    let text = |cell: &Value| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
    cells.map(text).collect::<Vec<_>>().join(" ")
}
