use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::Session;
use crate::mcp::{HANDSHAKE, call, exchange};
use crate::mock::{Forge, MARKED, PR, column};

fn triage(github: &Forge, arguments: &Value) -> Value {
    let request = call(1, "triage_pull_request", &arguments.to_string());
    exchange(github.command(&["mcp"]), request).remove(0)["result"].take()
}

#[test]
fn the_policy_is_an_argument() {
    let github =
        Forge::github(|world| _ = world.thread(&[("ann", "Why?"), ("pat", "Callers need it.")]));
    let rule = |arguments| column(&triage(&github, &arguments)["structuredContent"], "rule");
    assert_eq!(rule(json!({"pull_request": PR})), "author-replied");
    assert_eq!(rule(json!({"pull_request": PR, "policy": "loop"})), "open-thread");
}

#[test]
fn faults_are_tool_errors() {
    let github = Forge::github(|_| ());
    for (arguments, part) in [
        (json!({"pull_request": PR, "wait_seconds": 9_999}), "the most is 3600"),
        (json!({"pull_request": PR, "path": "[a"}), "path: unclosed"),
        (json!({"pull_request": "widgets"}), "URL, OWNER/REPO#N"),
        (json!({"pull_request": "acme/widgets#8"}), "was not found"),
        (json!({"pull_request": PR, "cursor": "7"}), "call again without one"),
    ] {
        let result = triage(&github, &arguments);
        assert_eq!(result["isError"], true);
        assert!(result["content"][0]["text"].as_str().unwrap().contains(part), "{result}");
    }
}

#[test]
fn paging_loses_nothing_while_items_are_being_answered() {
    let request = "Please explain this. ".repeat(100);
    let github =
        Forge::github(|world| (0..40).for_each(|_| _ = world.thread(&[("ann", &request)])));
    let (mut seen, mut arguments) = (BTreeSet::new(), json!({"pull_request": PR}));
    while seen.len() < 40 {
        let result = triage(&github, &arguments);
        assert!(result["content"][0]["text"].as_str().unwrap().len() < 35_000);
        let page = &result["structuredContent"];
        for item in
            page["items"].as_array().unwrap().iter().filter(|item| item["verdict"] == "actionable")
        {
            let thread: usize = item["id"].as_str().unwrap()[1..].parse().unwrap();
            assert!(seen.insert(thread));
            github.world().reply(thread, "pat", MARKED);
        }
        assert_eq!(page["remaining_actionable"], 40 - seen.len());
        assert!(seen.len() == 40 || page["next_cursor"].is_string());
        arguments["cursor"] = page["next_cursor"].clone();
    }
    assert!(github.requests().len() > 1);
}

#[test]
fn a_later_page_costs_no_request() {
    let github = Forge::github(|world| _ = world.comment("ann", "Why?"));
    let later = json!({"pull_request": PR, "cursor": "open:C1"}).to_string();
    let mut server = Session::start(github.command(&["mcp"]));
    server.send(HANDSHAKE);
    server.next();
    for id in 0..3 {
        server.send(&call(id, "triage_pull_request", &later));
        assert_eq!(server.next()["result"]["structuredContent"]["total"], 1);
    }
    assert_eq!(github.requests().len(), 1);
}

#[test]
fn a_long_text_is_cut_and_stays_available_by_id() {
    let body = "Why \"é\"? ".repeat(6_000);
    let github = Forge::github(|world| _ = world.comment("ann", &body));
    let listed = triage(&github, &json!({"pull_request": PR}));
    assert!(column(&listed["structuredContent"], "text").ends_with("as `item` for all of it]"));
    let (mut raw, mut arguments) =
        (String::new(), json!({"pull_request": PR, "item": "C1", "cursor": ""}));
    while arguments["cursor"].is_string() {
        let page = triage(&github, &arguments)["structuredContent"].take();
        raw += page["raw_text"].as_str().unwrap();
        arguments["cursor"] = page["next_cursor"].clone();
    }
    assert_eq!(raw, body);
}

#[test]
fn a_wait_on_the_branchs_pull_request_tells_its_progress_and_can_be_cancelled() {
    let github = Forge::github(|world| _ = world.job("test", "IN_PROGRESS", None));
    let mut server = github.command(&["mcp"]);
    github.in_pipeline(&mut server);
    let mut session = Session::start(server);
    let wait = |id: u32, seconds: u32| {
        let params = json!({"name": "triage_pull_request", "arguments": {"wait_seconds": seconds}, "_meta": {"progressToken": id}});
        format!(
            "{}\n",
            json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
        )
    };
    session.send(&(HANDSHAKE.to_owned() + &wait(1, 3_600)));
    session.next();
    assert_eq!(session.next()["params"]["message"], "waiting: check-running (test)");
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    session.send(&format!("{cancel}\n{}", wait(2, 10)));
    assert_eq!(session.next()["params"]["progressToken"], 2);
    github.world().checks.clear();
    let answer = std::iter::repeat_with(|| session.next()).find(|message| message["id"] == 2);
    assert_eq!(answer.unwrap()["result"]["structuredContent"]["status"], "ready");
}

#[test]
fn the_prompt_names_only_tools_and_arguments_that_exist() {
    let github = Forge::github(|_| ());
    let ask = |method: &str, params: Value| {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        exchange(github.command(&["mcp", "--allow-write"]), format!("{request}\n")).remove(0)
    };
    let name = ask("prompts/list", json!({}))["result"]["prompts"][0]["name"].take();
    let prompt = ask("prompts/get", json!({"name": name, "arguments": {"pull_request": PR}}));
    let text = prompt["result"]["messages"][0]["content"]["text"].as_str().unwrap();
    let tools = ask("tools/list", json!({})).to_string();
    let mut names = text.split('`').skip(1).step_by(2).filter(|code| !code.contains([' ', '#']));
    assert_eq!(
        (name, names.find(|name| !tools.contains(&format!("\"{name}\"")))),
        (json!("address_feedback"), None)
    );
    assert!(text.contains(PR) && ask("prompts/get", json!({"name": "other"}))["error"].is_object());
}
