//! Each provider, on a mock that speaks its wire format.

use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::harness::{Outcome, Run, reviewthread_in};
use crate::index::{saved, shop};
use crate::project::Project;
use crate::review::{answer, changed, finding, report};

const KEY: &str = "s3cret-key";

pub(crate) struct Provider {
    server: MockServer,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Provider {
    /// The last answer is given again and again.
    pub(crate) fn start(answers: &[ResponseTemplate]) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (seen, answers) = (Arc::clone(&requests), answers.to_vec());
        let respond = move |request: &Request| {
            let mut seen = seen.lock().unwrap();
            seen.push(request.clone());
            answers[seen.len().min(answers.len()) - 1].clone()
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let server = runtime.block_on(MockServer::builder().start());
        runtime.block_on(server.register(Mock::given(any()).respond_with(respond)));
        Self { server, requests }
    }

    /// `name` is the start of its variables' names.
    pub(crate) fn serve<'a>(&self, name: &str, command: &'a mut Command) -> &'a mut Command {
        command
            .env(format!("{name}_API_KEY"), KEY)
            .env(format!("{name}_BASE_URL"), self.server.uri() + "/v1")
    }

    fn review(&self, name: &str, project: &Project) -> Outcome {
        self.serve(name, &mut reviewthread_in(project, &["review"])).run()
    }

    pub(crate) fn bodies(&self) -> Vec<Value> {
        self.requests.lock().unwrap().iter().map(|request| request.body_json().unwrap()).collect()
    }

    fn first(&self) -> Request {
        self.requests.lock().unwrap()[0].clone()
    }
}

fn status(code: u16, body: &Value) -> ResponseTemplate {
    ResponseTemplate::new(code).set_body_json(body)
}

pub(crate) fn anthropic(text: &str, stop_reason: &str) -> ResponseTemplate {
    let content = json!([{"type": "thinking", "thinking": "{\"findings\": 1}"}, {"type": "text", "text": text}]);
    status(
        200,
        &json!({"content": content, "stop_reason": stop_reason, "usage": {"input_tokens": 100, "output_tokens": 20}}),
    )
}

pub(crate) fn openai(text: &str, finish_reason: &str) -> ResponseTemplate {
    let choice =
        json!({"message": {"content": text, "refusal": null}, "finish_reason": finish_reason});
    status(
        200,
        &json!({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}}),
    )
}

fn one_finding() -> String {
    answer(&[finding(json!({}))])
}

#[test]
fn anthropic_thinks_unless_a_temperature_is_set() {
    let overloaded = status(
        529,
        &json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
    );
    let provider = Provider::start(&[overloaded, anthropic(&one_finding(), "end_turn")]);
    let outcome = provider.review("ANTHROPIC", &changed(&[]));
    let summary = r#"pr-review-summary {"model":"claude-opus-5-5","llmCalls":1,"inputTokens":100,"outputTokens":20,"files":1,"findings":1,"dropped":0}"#;
    let note = "note: asking the model claude-opus-5-5 of the provider anthropic, at 127.0.0.1";
    assert_eq!((outcome.code, outcome.stderr), (1, format!("{note}\n{summary}\n")));
    let request = provider.first();
    assert_eq!(
        (request.url.path(), request.headers["x-api-key"].as_bytes()),
        ("/v1/messages", KEY.as_bytes())
    );
    provider.review("ANTHROPIC", &changed(&[(".pr-review.yml", "temperature: 0.5")]));
    let options =
        |nth: usize| ["thinking", "temperature"].map(|name| provider.bodies()[nth][name].take());
    assert_eq!(
        [options(0), options(2)],
        [[json!({"type": "adaptive"}), Value::Null], [Value::Null, json!(0.5)]]
    );
    assert_eq!(provider.bodies()[0]["output_config"]["format"]["type"], "json_schema");
}

#[test]
fn openai_style_servers_get_a_schema_and_a_temperature_of_zero_where_it_is_taken() {
    for (name, model, temperature) in [
        ("OPENAI", "", Value::Null),
        ("OPENAI", "gpt-4o", json!(0)),
        ("OPENROUTER", "openai/o3", Value::Null),
        ("PR_REVIEW", "qwen", json!(0)),
    ] {
        let (provider, project) =
            (Provider::start(&[openai(&one_finding(), "stop")]), changed(&[]));
        assert_eq!(
            provider
                .serve(name, &mut reviewthread_in(&project, &["review"]))
                .env("PR_REVIEW_MODEL", model)
                .run()
                .code,
            1
        );
        let (request, body) = (provider.first(), provider.bodies().remove(0));
        assert_eq!(
            (request.url.path(), request.headers["authorization"].to_str().unwrap()),
            ("/v1/chat/completions", &*format!("Bearer {KEY}"))
        );
        assert_eq!(
            (&body["temperature"], &body["response_format"]["json_schema"]["strict"]),
            (&temperature, &json!(true))
        );
    }
}

#[test]
fn another_providers_key_stays_home_and_an_option_that_is_refused_is_dropped() {
    let refused = status(400, &json!({"error": {"message": "Unsupported value: 'temperature'"}}));
    let (provider, project) =
        (Provider::start(&[refused, openai(&answer(&[]), "stop")]), changed(&[]));
    let mut command = reviewthread_in(&project, &["review"]);
    provider.serve("OPENAI", &mut command);
    let outcome = provider.serve("PR_REVIEW", &mut command).env_remove("PR_REVIEW_API_KEY").run();
    assert!(outcome.code == 0 && outcome.stdout.contains("No issues found"));
    assert!(
        !provider.first().headers.contains_key("authorization")
            && provider.bodies()[1].get("temperature").is_none()
    );
}

#[test]
fn an_unreadable_answer_gets_one_repair() {
    let (provider, project) = (
        Provider::start(&[openai("Looks fine!", "stop"), openai(&one_finding(), "stop")]),
        changed(&[]),
    );
    assert_eq!(provider.review("OPENAI", &project).code, 1);
    assert_eq!(report(&project)["stats"]["inputTokens"], 200);
}

#[test]
fn a_failure_is_never_a_clean_review() {
    let (project, clean) = (changed(&[]), answer(&[]));
    let outcomes = [
        ("ANTHROPIC", anthropic(&clean, "max_tokens")),
        ("ANTHROPIC", anthropic(&clean, "refusal")),
        ("ANTHROPIC", status(401, &json!({"error": {"message": format!("invalid x-api-key {KEY}")}}))),
        ("OPENAI", openai(&clean, "length")),
        ("OPENAI", status(200, &json!({"choices": [{"message": {"content": null, "refusal": "No."}, "finish_reason": "stop"}]}))),
        ("OPENAI", openai("{\"summary\": \"Fine.\"}", "stop")),
        ("OPENAI", status(429, &json!({"error": {"message": "Out of credit", "code": "insufficient_quota"}}))),
        ("ANTHROPIC", anthropic(&clean, "pause_turn")),
        ("OPENAI", openai(&clean, "abort")),
        ("OPENAI", status(200, &json!({"choices": [{"message": {"content": clean}}]}))),
        ("ANTHROPIC", status(404, &json!({"error": {"type": "not_found_error", "message": "model: x"}}))),
        ("OPENROUTER", status(400, &json!({"error": {"message": "x is not a valid model ID"}}))),
        ("OPENROUTER", status(400, &json!({"error": {"message": "Provider returned error", "metadata": {"raw": "Prompt too long"}}}))),
        ("OPENAI", status(429, &json!({"error": {"message": "Later"}})).insert_header("retry-after", "3600")),
        ("OPENROUTER", status(200, &json!({"error": {"code": 402, "message": "Out of credit"}}))),
    ].map(|(name, answer)| {
        let provider = Provider::start(&[answer]);
        let mut outcome = provider.review(name, &project);
        outcome.stderr = outcome.stderr.split_once('\n').unwrap().1.to_owned();
        format!("{outcome}, after {}", provider.bodies().len())
    });
    insta::assert_snapshot!(outcomes.join("\n"));
}

#[test]
fn an_empty_diff_costs_no_call() {
    let provider = Provider::start(&[status(500, &Value::Null)]);
    assert_eq!(
        (provider.review("OPENAI", &crate::review::committed(&[])).code, provider.bodies().len()),
        (0, 0)
    );
}

#[test]
fn extra_passes_run_only_with_something_to_judge() {
    let two = answer(&[
        finding(json!({})),
        finding(json!({"title": "The bound is wrong", "confidence": 0.8})),
    ]);
    let drop = |number: u8| {
        openai(&json!({"drop": [{"number": number, "reason": "So."}]}).to_string(), "stop")
    };
    for (settings, answers, calls, dropped_by) in [
        ("", vec![openai(&two, "stop"), drop(2)], 2, json!("semantic-dedup")),
        ("self_critique: true", vec![openai(&two, "stop"), drop(1)], 2, json!("self-critique")),
        ("self_critique: true", vec![openai(&answer(&[]), "stop")], 1, Value::Null),
        ("", vec![openai(&two, "stop"), openai("", "length")], 2, Value::Null),
    ] {
        let (provider, project) =
            (Provider::start(&answers), changed(&[(".pr-review.yml", settings)]));
        provider.review("OPENAI", &project);
        assert_eq!(
            (provider.bodies().len(), &report(&project)["dropped"][0]["dropped_by"]),
            (calls, &dropped_by)
        );
    }
}

#[cfg(unix)]
#[test]
fn a_command_gets_the_prompt_on_stdin_and_may_wrap_its_answer() {
    let wrapped = json!({"result": format!("Here:\n```json\n{}\n```", one_finding()), "usage": {"input_tokens": 7}});
    let project = changed(&[("answer.json", &wrapped.to_string())]);
    let run = |line: &str| {
        reviewthread_in(&project, &["review"]).env("PR_REVIEW_CLI_COMMAND", line).run()
    };
    assert_eq!(run("grep -q 'leap(10)' && cat answer.json").code, 1);
    assert_eq!(report(&project)["stats"]["inputTokens"], 7);
    project.write("cut.json", r#"{"is_error": true, "result": "Too long \ud83d"}"#);
    assert!(run("cat cut.json").stderr.contains("failed: Too long"));
    let failed = run("echo Not logged in >&2; exit 3").stderr;
    assert!(
        failed.ends_with("error: PR_REVIEW_CLI_COMMAND failed: Not logged in (exit status: 3)\n")
    );
}

#[test]
fn index_asks_for_the_summaries_of_changed_files_in_one_batch() {
    let summaries =
        ["cart.py", "prices.py"].map(|path| json!({"path": path, "summary": "By the model."}));
    let (provider, project) =
        (Provider::start(&[openai(&json!({"summaries": summaries}).to_string(), "stop")]), shop());
    let calls_after = |arguments: &[&str]| {
        assert_eq!(
            provider.serve("PR_REVIEW", &mut reviewthread_in(&project, arguments)).run().code,
            0
        );
        provider.bodies().len()
    };
    let unchosen = provider.serve("OPENAI", &mut reviewthread_in(&project, &["index"])).run();
    assert!(unchosen.stderr.contains("PR_REVIEW_PROVIDER=openai") && provider.bodies().is_empty());
    assert_eq!(
        [&["init"][..], &["index", "--no-llm"], &["index"], &["index", "--full"]].map(calls_after),
        [0, 0, 1, 1]
    );
    project.write("cart.py", "TOKEN = 'hush-hush'");
    assert_eq!(
        (calls_after(&["index"]), &saved(&project)["prices.py"]["summary"]),
        (2, &json!("By the model."))
    );
    let asked = provider.bodies()[1].to_string();
    assert!(asked.contains("cart.py") && !asked.contains("prices.py") && !asked.contains("hush"));
}

#[test]
fn a_busy_model_is_waited_for_and_gets_its_schema_in_writing_order() {
    let busy = status(529, &Value::Null).insert_header("retry-after-ms", "1");
    let provider = Provider::start(&[vec![busy; 8], vec![openai(&one_finding(), "stop")]].concat());
    assert_eq!(provider.review("OPENAI", &changed(&[])).code, 1);
    let body = String::from_utf8(provider.first().body).unwrap();
    let order = [
        "look_up",
        "summary",
        "findings",
        "file",
        "quote",
        "title",
        "body",
        "severity",
        "confidence",
    ];
    assert!(order.map(|name| body.find(&format!("\"{name}\":{{")).unwrap()).is_sorted(), "{body}");
}

#[cfg(unix)]
#[test]
fn a_commands_whole_group_ends_even_when_the_review_is_killed() {
    let project = changed(&[]);
    let pipe = project.as_ref().join(".git/pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut command = reviewthread_in(&project, &["review"]);
    command.env("PR_REVIEW_CLI_COMMAND", "trap '' TERM; (sleep 60; echo late) > .git/pipe & wait");
    let review = crate::harness::Session::start(command);
    // Opening waits for the command to start, and reading for all of it to end.
    let pipe = std::fs::File::open(pipe).unwrap();
    drop(review);
    assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
}
