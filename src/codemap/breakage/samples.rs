//! Knows the files that may be wrong on purpose, by where they are kept.

use crate::pattern::patterns;

patterns! {
    SAMPLE = r"(?i)(^|/)([^/]*(fixture|test[-_]?data|snapshot|corpus|golden|compile[-_]fail|\{\{)[^/]*)/|\.snap$|
        (^|/)_*(tests?|specs?|testing)_*/(.*/)?(data|ui|cases|resources|samples|inputs?|files|fail|invalid|errors?|baselines)/";
    TEMPLATE = r"(?i)(^|/)templates?/";
    TEST = r"(?i)(^|[/_.-])(tests?|specs?|testing|e2e|examples?|demos?|mocks?|t)[/_.-]|(?-i:Tests?\.\w+$)";
}

/// Input for a test.
pub(crate) fn is_sample(path: &str) -> bool {
    SAMPLE.is_match(path)
}

/// A sample, or a template that is source only once it is filled in.
pub(super) fn is_unbuilt(path: &str) -> bool {
    is_sample(path) || TEMPLATE.is_match(path)
}

/// A sample, a test or an example.
pub(crate) fn is_for_tests(path: &str) -> bool {
    is_sample(path) || TEST.is_match(path)
}
