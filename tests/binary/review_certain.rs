//! The findings that need no model, as a user gets them. Their rules are tested in `tests/certain`.

use crate::harness::{Run, reviewthread_in};
use crate::review::{commit, committed, report};

#[test]
fn a_finding_says_what_breaks_and_where() {
    let project = committed(&[
        ("ship.py", "def quote(weight, speed=1): ...\ndef track(): ...\n"),
        ("cart.py", "import ship\nship.quote(1)\nship.quote(1, speed=2)\nship.track()\n"),
    ]);
    project.write("ship.py", "def quote(weight, zone): ...\n");
    project.write("new.py", "from ship import insure\n");
    assert_eq!(reviewthread_in(&project, &["review", "--no-llm"]).run().code, 1);
    let report = report(&project);
    let findings = report["findings"].as_array().unwrap().iter();
    let mut bodies: Vec<_> = findings.map(|finding| finding["body"].as_str().unwrap()).collect();
    bodies.sort_unstable();
    assert_eq!(
        bodies,
        [
            "`quote` needs a value for `zone`, so this code breaks: `cart.py:2`. `quote` takes no keyword `speed`, so this code breaks: `cart.py:3`.",
            "`ship.py` has no `insure`, so this code breaks: `new.py:1`.",
            "`ship.py` no longer offers `track`, so this code breaks: `cart.py:4`.",
        ]
    );
}

#[test]
fn files_that_no_model_sees_are_checked_and_no_secret_is_shown() {
    let secret = "r8Tq2LmZ0vXc5NbW7yKd3HsF9gJp1AeU6oQi";
    let project = committed(&[("yarn.lock", "a\n")]);
    project.write(".env", format!("A=ghp_{secret}\r\n"));
    project.write("app.js", format!("login('npm_{secret}');\n"));
    project.write("yarn.lock", format!("{} HEAD\na\n", "<".repeat(7)));
    commit(&project);
    for format in ["text", "markdown", "json"] {
        let arguments = ["review", "--no-llm", "--base", "HEAD~", "--format", format];
        let outcome = reviewthread_in(&project, &arguments).run();
        let shown = format!("{}{}{}", outcome.stdout, outcome.stderr, report(&project));
        assert!(outcome.code == 1 && !shown.contains(&secret[..8]), "{shown}");
    }
    let report = report(&project);
    let files = report["findings"].as_array().unwrap().iter().map(|finding| &finding["file"]);
    assert_eq!(files.collect::<Vec<_>>(), [".env", "app.js", "yarn.lock"]);
}
