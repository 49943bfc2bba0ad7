//! How safe a change looks, from 0 to 5.

use crate::pattern::patterns;
use crate::review::{Category, Finding, Priority};

patterns! {
    DATA_LOSS = r"(?i)\bdata[ -]loss\b|\b(loses?|losing|lost|corrupts?|corrupt(ed|ion)|wipes?|destroys?)\b[^.]{0,40}\b(data|records?|rows?|writes?|files?)\b|
        \b(data|records?|rows?|writes?) (is |are |can be |will be )?(lost|corrupt)";
}

/// With its reason.
pub(crate) fn of(findings: &[&Finding], is_clean: bool) -> (u8, &'static str) {
    let at =
        |priority| findings.iter().copied().filter(move |finding| finding.priority == priority);
    let is_grave = |finding: &&Finding| {
        finding.category == Category::Security
            || DATA_LOSS.is_match(&finding.title)
            || DATA_LOSS.is_match(&finding.body)
    };
    match (
        at(Priority::P0).filter(is_grave).count(),
        at(Priority::P0).count(),
        at(Priority::P1).count(),
    ) {
        (2.., ..) => (0, "Several P0 findings in security or data loss."),
        (1, ..) => (1, "A P0 finding in security or data loss."),
        (_, 2.., _) => (2, "Several P0 findings."),
        (_, 1, _) => (2, "One P0 finding."),
        (.., 2..) => (2, "Several P1 findings."),
        (.., 1) => (3, "One P1 finding."),
        _ if is_clean => (5, "No issues found."),
        _ if findings.is_empty() => (5, "No finding counts towards it."),
        _ => (4, "Only P2 findings."),
    }
}
