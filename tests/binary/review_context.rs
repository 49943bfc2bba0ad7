//! What a prompt holds beside the diff.

use crate::harness::{Run, git, reviewthread_in};
use crate::project::Project;
use crate::review::{commit, committed};

const CARD: &str = "\
from fees import fee, rounded
from methods import Method

class Card(Method):
    def __init__(self):
        self.owed = 0

    def charge(self, sum):
        if sum < 0:
            raise ValueError(sum)
        sum += 1
        sum += 2
        sum += 3
        self.owed += rounded(sum)

    def settle(self):
        self.owed = 0

def refund(card):
    return card
";

/// The last commit changes `Card.charge` and removes `refund`.
fn shop() -> Project {
    let key = "KeyText0".repeat(8);
    let fees = format!(
        "KEY = ('-----BEGIN PRIVATE KEY-----'\n{}'{key}', fee(1),\n'-----END PRIVATE KEY-----')\n\n\
        def fee(sum):\n    return tax(sum)\n\ndef rounded(sum):\n    return sum\n\ndef tax(sum):\n    return 0\n",
        "'A line.'\n".repeat(40)
    );
    let project = committed(&[
        ("card.py", CARD),
        ("fees.py", &fees),
        (
            "methods.py",
            "class Method:\n    def charge(self, sum): ...\n\nclass Cash(Method):\n    def charge(self, sum): ...\n",
        ),
        (
            "till.py",
            "import card\n\ndef ring(paid: card.Card):\n    paid.charge(1)\n\ndef undo(paid):\n    card.refund(paid)\n",
        ),
        (
            "tests/test_card.py",
            "from card import Card\n\ndef test_charge():\n    Card().charge(1)\n",
        ),
        (
            "battery.py",
            "class Battery:\n    def charge(self, volts): ...\n\nBattery().charge(1)\n\ndef fee(): ...\n",
        ),
        ("old/.greptile/config.json", r#"{"ignorePatterns": "*.py"}"#),
        ("old/till.py", "from card import Card\nCard().charge('hush')\n"),
        (".secrets/keys.py", "from card import Card\nCard().charge('hush')\n"),
    ]);
    let (kept, _) = CARD.split_once("\ndef refund").unwrap();
    project.write("card.py", kept.replace("rounded(sum)", "fee(sum)"));
    project.write("fees.py", fees.replace("return tax(sum)", "return tax(sum) + 1"));
    commit(&project);
    project
}

fn context(project: &Project, settings: &str) -> String {
    project.write(".pr-review.yml", settings);
    commit(project);
    let arguments = ["review", "--dry-run", "--trust-settings", "--base", "start"];
    // The reviewed commit is read, whatever is checked out.
    project.write("till.py", "def uncommitted(): ...\n");
    let prompt = reviewthread_in(project, &arguments).run().stdout;
    git(project, &["checkout", "till.py"]);
    let (_, context) = prompt.split_once("after the change\n\n").unwrap();
    context.split_once("\n# ").unwrap().0.to_owned()
}

#[test]
fn each_kind_comes_in_its_turn_with_its_reason_and_within_the_budget() {
    let project = shop();
    git(&project, &["tag", "start", "HEAD^"]);
    let all = context(&project, "");
    insta::assert_snapshot!(all);
    assert!(!all.contains("KeyText0") && !all.contains("hush"));

    let short = context(&project, "context_token_budget: 150");
    assert!(short.len() <= 600 && short.ends_with("did not fit.)\n"), "{short}");
    assert!(short.contains("raise ValueError") && !short.contains("Cash"), "{short}");
}
