use crate::harness::{Run, git, reviewthread_in};
use crate::mock::{Forge, PR, column};
use crate::project::Project;

/// Forty findings of a bot's, one of which a person has taken up, with two people's requests and a failed job.
fn crowded() -> Forge {
    Forge::github(|world| {
        for nth in 1..=40 {
            let label = if nth == 9 { "Major" } else { "Minor" };
            let essay = format!("Part {nth} keeps its handle open. ").repeat(8);
            world.thread(&[(
                "lintwise[bot]",
                &format!("**{label}:** Close file {nth}.\n\n{essay}"),
            )]);
        }
        world.reply(5, "bob", "Please do, it ran out on staging.");
        world.thread(&[("ann", "Please bound the cache.")]);
        world.comment(
            "cy",
            &format!("{}That was the end of it.", "We had one in the importer. ".repeat(30)),
        );
        world.job("test", "FAILURE", Some("error: it broke"));
    })
}

#[test]
fn a_small_budget_shortens_bots_from_the_least_severe_and_keeps_every_id_and_person() {
    let github = crowded();
    let brief = |budget: &str| {
        github.command(&["pr", PR, "--format", "markdown", "--budget", budget]).run().stdout
    };
    let (small, least) = (brief("6000"), brief("0"));
    assert!(small.len() <= 6_000, "{small}");
    let starts = [
        "it broke",
        "bound the cache",
        "it ran out on staging",
        "## T9,",
        "the end of it",
        "- T40,",
    ];
    assert!(starts.map(|text| small.find(text).unwrap()).is_sorted(), "{small}");
    assert!(
        (1..=41).all(|nth| least.split([' ', ',', '\n']).any(|word| word == format!("T{nth}")))
    );
    assert!(least.contains("it ran out on staging") && least.contains("the end of it"), "{least}");
}

#[test]
fn a_filter_hides_items_and_never_the_status() {
    let github = crowded();
    for (flags, expected) in [
        (&["--from", "people"][..], "T41 T5 C1"),
        (&["--from", "@Bob,cy"], "T5 C1"),
        (&["--path", "7.rs", "--path", "src/4?.rs"], "T41 T40 T7"),
        (&["--from", "bots", "--path", "41.*"], ""),
    ] {
        let report = github.report(flags);
        assert_eq!(
            (column(&report, "id").as_str(), &report["status"]),
            (expected, &"needs-author".into())
        );
    }
    assert_eq!(github.command(&["pr", PR, "--ready", "--from", "nobody"]).run().code, 3);
}

#[test]
fn the_brief_says_where_to_work_and_when_the_checkout_is_elsewhere() {
    let github = Forge::github(|world| {
        let thread = world.thread(&[("ann", "This leaks the handle.")]);
        thread["startLine"] = 9.into();
        thread["comments"][0]["diffHunk"] = "@@ -6,2 +6,5 @@\n use std::fs;\n \n+fn load() {\n+    let file = open();\n+    keep(file);".into();
        world.job("test", "FAILURE", Some("error: ```it broke"));
        world.blocker = Some("conflict");
    });
    let project = Project::of(&[("notes.txt", "")]);
    git(&project, &["init"]);
    git(&project, &["commit", "--allow-empty", "-m", "Start"]);
    let brief =
        github.serve(&mut reviewthread_in(&project, &["pr", PR, "--format", "markdown"])).run();
    insta::assert_snapshot!(
        brief.stdout.replace(&git(&project, &["rev-parse", "HEAD"])[..7], "HASH")
    );
}
