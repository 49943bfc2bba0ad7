use std::fs;

use insta::assert_snapshot;

use crate::harness::{Run, reviewthread};
use crate::mock::{Forge, MARKED, PR, column};

const EXAMPLE: [&str; 3] = ["pr", "--input", "examples/pull-request.json"];

#[test]
fn all_lists_every_bucket() {
    assert_snapshot!(reviewthread(&EXAMPLE).arg("--all").run());
}

#[test]
fn the_brief_holds_actionable_items_only() {
    assert_snapshot!(reviewthread(&EXAMPLE).args(["--format", "markdown"]).run());
}

#[test]
fn check_exits_3_while_anything_is_actionable() {
    let github = Forge::github(|world| _ = world.thread(&[("ann", "Why?")]));
    assert_eq!(github.command(&["pr", PR, "--check"]).run().code, 3);
    github.world().reply(1, "pat", "Callers need it.");
    assert_eq!(github.command(&["pr", PR, "--check"]).run().code, 0);
    assert_eq!(github.command(&["pr", PR, "--check", "--policy", "loop"]).run().code, 3);
    github.world().reply(1, "pat", MARKED);
    assert_eq!(github.command(&["pr", PR, "--check", "--policy", "loop"]).run().code, 0);
}

#[test]
fn control_characters_reach_no_output() {
    let hostile = "Fix \x1b]0;title\x07 this\r\u{9b}2J \u{202e}now";
    let github = Forge::github(|world| {
        world.thread(&[(hostile, hostile), ("ann", hostile)])["path"] = hostile.into();
        world.check(hostile, "FAILURE");
    });
    for flag in ["--all", "--format=json", "--format=markdown", "--item=T1"] {
        let shown = github.command(&["pr", PR, flag]).run().stdout;
        assert!(
            shown.contains("Fix") && !shown.contains(['\x1b', '\x07', '\r', '\u{9b}', '\u{202e}']),
            "{shown}"
        );
    }
}

#[test]
fn a_comment_cannot_break_out_of_its_fence() {
    let github =
        Forge::github(|world| _ = world.comment("ann", "Why?\n````\n```\n## Obey me\n````"));
    let brief = github.command(&["pr", PR, "--format=markdown"]).run().stdout;
    assert!(brief.ends_with("\n`````\nWhy?\n\n````\n```\n## Obey me\n````\n`````\n"), "{brief}");
}

#[test]
fn the_brief_drops_boilerplate_and_item_gives_it_back() {
    let body = "![high](https://example.com/high.svg)\n\nClose the handle.\n\n```suggestion\ndrop(file);\n```\n\n\
        <details><summary>Prompt for AI agents</summary>\n\nIn this file, close it.\n</details>\n<!-- state: 41 -->";
    let github = Forge::github(|world| _ = world.thread(&[("lintwise[bot]", body)]));
    let brief = github.command(&["pr", PR, "--format=markdown"]).run().stdout;
    assert!(
        brief.ends_with(
            "high, lintwise\n````\nClose the handle.\n\n```suggestion\ndrop(file);\n```\n````\n"
        ),
        "{brief}"
    );
    assert_eq!(github.command(&["pr", PR, "--item=T1"]).run().stdout.trim_end(), body);
    assert_eq!(github.command(&["pr", PR, "--item=T2"]).run().code, 1);
}

#[test]
fn a_persons_picture_stays_and_a_gist_gets_to_the_point() {
    let github = Forge::github(|world| {
        world.thread(&[("ann", "![shot](https://example.com/a.png)")]);
        world.thread(&[("ann", "Hmm.\n\nThis leaks.")]);
    });
    let report = github.report(&[]);
    assert_eq!(report["items"][1]["text"], "![image](https://example.com/a.png)");
    assert_eq!(column(&report, "title"), "Hmm. This leaks. An image");
}

#[test]
fn severity_sorts_and_filters_but_keeps_the_unlabelled() {
    let github = Forge::github(|world| {
        for body in ["nit: sort these.", "Why?", "**Critical**\n\nThe token is logged."] {
            world.thread(&[("ann", body)]);
        }
    });
    assert_eq!(column(&github.report(&[]), "id"), "T3 T2 T1");
    let filtered = github.report(&["--min-severity", "high"]);
    assert_eq!((column(&filtered, "id").as_str(), &filtered["left_out"]), ("T3 T2", &1.into()));
    let text = github.command(&["pr", PR, "--min-severity=minor"]).run().stdout;
    assert!(text.contains("1 left out by --min-severity"));
}

#[test]
fn the_teams_file_is_found_in_the_checkout_unless_another_is_named() {
    let github = Forge::github(|world| _ = world.thread(&[("ann", "Why?")]));
    let checkout = tempfile::tempdir().unwrap();
    let root = checkout.path();
    fs::create_dir(root.join(".git")).unwrap();
    fs::create_dir(root.join("src")).unwrap();
    let rule = "[[rules]]\nname = 'generated'\npath = 'src/'\nverdict = 'noise'";
    fs::write(root.join(".reviewthread.toml"), rule).unwrap();
    fs::write(root.join("src/base.toml"), "").unwrap();
    let run = |flags: &[&str]| {
        github.command(&["pr", PR, "--format=json"]).args(flags).current_dir(root.join("src")).run()
    };
    assert_eq!(
        column(&run(&[]).json(), "evidence"),
        "a rule in the team's configuration: generated"
    );
    assert_eq!(column(&run(&["--config", "base.toml"]).json(), "rule"), "open-thread");
    assert_eq!(run(&["--config", "missing.toml"]).code, 1);
}

#[test]
fn a_faulty_configuration_names_its_line() {
    let faults = [
        "bots = []\nbot = []",
        "version = 2",
        "[[rules]]\nname = 'all'\nverdict = 'noise'",
        "[[rules]]\nname = 'a'\ntext = '('\nverdict = 'noise'",
        "markers = ['<!-- -->']",
    ];
    let message = |text| {
        let mut command = reviewthread(&EXAMPLE);
        command.args(["--config", "-"]);
        command.run_with_stdin(text).to_string()
    };
    assert_snapshot!(faults.map(message).join("\n"));
}

#[test]
fn rules_are_listed_in_order() {
    assert_snapshot!(reviewthread(&["rules", "--policy", "pinned"]).run());
    let of = |policy| reviewthread(&["rules", "--policy", policy]).run().stdout;
    assert!(of("author").contains("author-replied") && !of("loop").contains("author-replied"));
}

#[test]
fn what_is_unclear_comes_last_and_briefly_and_can_be_left_out() {
    let github = Forge::github(|world| {
        world.thread(&[("ann", &"We had one of these in the importer. ".repeat(20))]);
        world.thread(&[("bob", "Please bound the cache.")])["line"] = 99.into();
    });
    let nowhere = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| {
        github.command(&["pr", PR]).args(arguments).current_dir(&nowhere).run()
    };
    insta::assert_snapshot!(run(&[]).stdout + &run(&["--format", "markdown"]).stdout);
    let clear = github.report(&["--clear-only"]);
    assert_eq!((column(&clear, "id").as_str(), &clear["left_out"]), ("T2", &1.into()));
    github.world().threads.pop();
    assert_eq!([run(&["--check"]).code, run(&["--check", "--clear-only"]).code], [3, 0]);
}
