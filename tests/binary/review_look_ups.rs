//! A model that asks to see more.

use serde_json::{Value, json};

use crate::harness::{Run, git, reviewthread_in};
use crate::review::{CART, answer, changed, commit, committed, finding, report};
use crate::review_models::{Provider, anthropic, openai};

/// As a strict schema has it.
fn asking(look_ups: &Value) -> String {
    json!({"look_up": look_ups, "summary": "", "diagram": null, "findings": [], "resolved": []})
        .to_string()
}

#[test]
fn each_provider_gets_the_results_after_an_unchanged_start() {
    let body = format!(
        "def rate():\n{}    return 'DEFINED'\n\n\nafter = 'BEYOND'\n",
        "    pass\n".repeat(70)
    );
    let asked = asking(&json!([
        {"read": "notes.txt", "start_line": 2, "end_line": null},
        {"definition": "rate"}, {"references": "rate"}, {"search": "limit ="},
    ]));
    let answers =
        [asked.clone(), asking(&json!([{"search": "absent"}])), answer(&[finding(json!({}))])];
    for name in ["ANTHROPIC", "OPENROUTER", "OPENAI"] {
        let project = changed(&[
            ("notes.txt", "BEFORE\nREAD\n"),
            ("tax.py", &body),
            ("bill.py", "from tax import rate\nrate('USED')\n"),
            ("app.ini", "limit = SOUGHT\n"),
        ]);
        let wrap = |text: &String| {
            if name == "ANTHROPIC" { anthropic(text, "end_turn") } else { openai(text, "stop") }
        };
        let provider = Provider::start(&answers.each_ref().map(wrap));
        assert_eq!(provider.serve(name, &mut reviewthread_in(&project, &["review"])).run().code, 1);
        let mut bodies = provider.bodies();
        let last = bodies.pop().unwrap();
        let words = ["BEFORE", "READ", "DEFINED", "BEYOND", "USED", "SOUGHT"];
        let shown = words.map(|word| last["messages"].to_string().contains(word));
        assert_eq!(shown, [false, true, true, false, true, true]);
        for earlier in bodies {
            let mut start = last.clone();
            start["messages"]
                .as_array_mut()
                .unwrap()
                .truncate(earlier["messages"].as_array().unwrap().len());
            assert_eq!(start, earlier);
        }
        assert_eq!(last["cache_control"].is_object(), name != "OPENAI");
        let schema = last.pointer("/output_config/format/schema");
        let schema = schema.unwrap_or(&last["response_format"]["json_schema"]["schema"]);
        assert!(jsonschema::is_valid(schema, &serde_json::from_str(&asked).unwrap()));
        let report = report(&project);
        assert_eq!(
            (&report["look_ups"][1], &report["stats"]["inputTokens"]),
            (&json!({"definition": "rate", "round": 1, "shown": ["tax.py:1-72"]}), &json!(300))
        );
    }
}

#[cfg(unix)]
#[test]
fn a_look_up_sees_only_what_a_prompt_may_hold() {
    let outside = crate::project::Project::of(&[("file", "a hush")]);
    let project = changed(&[
        (".gitignore", "local.txt"),
        (".pr-review.yml", "ignore: [hr.py]"),
        ("hr.py", "a = 'hush'"),
        ("far/.greptile/config.json", r#"{"ignorePatterns": "*.py"}"#),
        ("far/pay.py", "a = 'hush'"),
        (".env", "a hush"),
        ("prod.env", "a hush 2"),
        ("app.py", "password = 'hush-1234'\nplain = 'SHOWN'"),
    ]);
    project.write("local.txt", "a hush");
    project.write("stray.txt", "a hush");
    git(&project, &["mv", "prod.env", "moved.txt"]);
    let far = outside.as_ref().join("file");
    for (link, target) in [("out.py", far.as_path()), ("in.py", "hr.py".as_ref())] {
        std::os::unix::fs::symlink(target, project.as_ref().join(link)).unwrap();
    }
    let climbing = format!("../{}/file", outside.as_ref().file_name().unwrap().display());
    let paths = "local.txt stray.txt hr.py far/pay.py .env moved.txt out.py in.py .git/HEAD app.py";
    let reads = paths.split(' ').chain([&*climbing, far.to_str().unwrap()]);
    let mut all: Vec<Value> = reads.map(|path| json!({"read": path})).collect();
    all.extend([json!({"search": "ush"}), json!({"definition": "a"}), json!({"references": "a"})]);
    let rounds = all.chunks(8).map(|round| asking(&round.into())).chain([answer(&[])]);
    let provider = Provider::start(&rounds.map(|text| openai(&text, "stop")).collect::<Vec<_>>());
    provider.serve("OPENAI", &mut reviewthread_in(&project, &["review"])).run();
    assert!(!provider.bodies()[2].to_string().contains("hush"));
    let report = report(&project);
    let shown = report["look_ups"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|each| each["shown"].as_array().unwrap());
    assert_eq!(shown.collect::<Vec<_>>(), ["app.py:1-2"]);
}

#[cfg(unix)]
#[test]
fn a_command_reads_the_reviewed_commit_and_must_answer_in_the_end() {
    let project = changed(&[("notes.txt", &"COMMITTED\n".repeat(5_000))]);
    git(&project, &["checkout", "-b", "topic"]);
    commit(&project);
    project.write("notes.txt", "EDITED");
    project.write(".git/answer", asking(&json!([{"read": "notes.txt"}, {"read": CART}, 7])));
    for (arguments, calls) in [(&["--look-ups", "0"][..], 1), (&[], 5)] {
        project.write(".git/calls", "");
        let mut command = reviewthread_in(&project, &["review", "--base", "main"]);
        command
            .env("PR_REVIEW_CLI_COMMAND", "cat > .git/prompt; echo >> .git/calls; cat .git/answer");
        let outcome = command.args(arguments).run();
        assert!(outcome.code == 2 && outcome.stderr.contains("gave no findings"), "{outcome}");
        let prompt = project.read(".git/prompt");
        assert_eq!(
            (project.read(".git/calls").len(), prompt.contains("COMMITTED")),
            (calls, calls > 1)
        );
        assert!(prompt.len() < 25_000 && !prompt.contains("EDITED"));
    }
}

#[cfg(unix)]
#[test]
fn the_parts_of_a_large_diff_are_asked_for_together() {
    let project = committed(&[]);
    project.write("big.py", format!("# {}\n", "x ".repeat(500)).repeat(150));
    project.write(".git/answer", answer(&[]));
    let pipe = project.as_ref().join(".git/pipe");
    assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());
    // Neither end of the pipe opens without the other.
    let line = "(sleep 30; kill $$) & if grep -q 'part 1 of 2'; then : > .git/pipe; else : < .git/pipe; fi; cat .git/answer";
    let outcome = reviewthread_in(&project, &["review"]).env("PR_REVIEW_CLI_COMMAND", line).run();
    assert_eq!((outcome.code, &report(&project)["stats"]["llmCalls"]), (0, &json!(2)), "{outcome}");
}
