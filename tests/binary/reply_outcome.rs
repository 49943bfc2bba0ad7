use crate::every_forge::id_of;
use crate::harness::Run;
use crate::mock::{Api, Forge, PR, column};

#[test]
fn what_is_left_to_a_person_is_dispatched_only_once_one_writes() {
    let github = Forge::github(|world| _ = world.thread(&[("ann", "Please bound the cache.")]));
    let hand_over =
        || github.reply(&["T1", "--outcome", "needs-human", "--body", "By what?"]).stdout;
    let poll = || github.command(&["watch", PR, "--once"]).run().stdout;
    assert!(hand_over().starts_with("posted") && hand_over().starts_with("already posted"));
    assert_eq!(
        (column(&github.report(&[]), "outcome").as_str(), poll().as_str()),
        ("needs-human", "")
    );
    github.world().reply(1, "ann", "By size.");
    assert!(poll().contains("dispatch"));
    github.reply(&["T1", "--outcome", "fixed", "--body", "By what?"]);
    assert_eq!(column(&github.report(&[]), "outcome"), "fixed");
}

fn seen_closes_only_what_is_unclear_in_one_comment(api: Api) {
    let (aside, note) = ("We had one of these in the importer.", "The old one had three queues.");
    let forge = Forge::start(api, |world| {
        world.thread(&[("bob", note)]);
        world.comment("ann", aside);
        world.comment("cy", "Please add a test.");
    });
    let see = |title| forge.reply(&[&id_of(&forge, title), "--outcome", "seen"]);
    assert!(see("Please add a test.").stderr.contains("only an unclear item"));
    let outputs =
        [aside, note, aside].map(|title| see(title).stdout.split(' ').next().unwrap().to_owned());
    assert_eq!(
        (outputs.join(" ").as_str(), forge.world().answers().len()),
        ("posted added already", 1)
    );
    assert_eq!(forge.report(&[])["counts"]["actionable"], 1);
    forge.world().reply(1, "bob", "It had a fourth for retries.");
    assert_eq!(forge.report(&[])["counts"]["actionable"], 2);
}

#[test]
fn seen_works_on_every_forge() {
    std::thread::scope(|scope| {
        for api in [Api::GitHub, Api::GitLab, Api::Bitbucket] {
            scope.spawn(move || seen_closes_only_what_is_unclear_in_one_comment(api));
        }
    });
}

#[test]
fn a_pasted_link_names_its_item_wherever_it_was_copied() {
    let page = "https://github.com/acme/widgets/pull/7";
    let github = Forge::github(|world| {
        world.thread(&[("ann", "Why?"), ("bob", "And why here?")])["comments"][1]["url"] =
            format!("{page}#discussion_r41").into();
        world.review(
            "lintwise[bot]",
            "COMMENTED",
            "- `a.rs:1` Free the lock.\n- `b.rs:2` Close the file.",
        );
    });
    let preview = |names: &[&str]| {
        github.command(&["reply", "--dry-run", "--body", "Done."]).args(names).run()
    };
    let (in_files, review) = (format!("{page}/files#r41"), format!("{page}#R1"));
    assert!(preview(&[PR, &in_files, "T1"]).stdout.starts_with("would post to T1:"));
    assert_eq!(preview(&[&in_files]), preview(&[PR, "T1"]));
    assert!(preview(&[PR, &review]).stderr.contains("name those that you answer: R1-"));
    assert_eq!([preview(&[page]).code, preview(&[PR, &format!("{page}#r42")]).code], [2, 1]);
}
