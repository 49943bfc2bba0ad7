//! Knows the files that may be wrong on purpose, by where they are kept.

use crate::pattern::patterns;

patterns! {
    SAMPLE = r"(?i)(^|/)([^/]*(fixture|test[-_]?data|snapshot|corpus|golden|compile[-_]fail|\{\{)[^/]*|templates?)/|\.snap$|
        (^|/)_*(tests?|specs?|testing)_*/(.*/)?(data|ui|cases|resources|samples|inputs?|files|fail|invalid|errors?|baselines)/";
    TEST = r"(?i)(^|[/_.-])(tests?|specs?|testing|e2e|examples?|demos?|mocks?|t)[/_.-]|(?-i:Tests?\.\w+$)";
}

/// Input for a test or a generator, which nothing builds as it is.
pub(crate) fn is_sample(path: &str) -> bool {
    SAMPLE.is_match(path)
}

/// A sample, a test or an example.
pub(crate) fn is_for_tests(path: &str) -> bool {
    is_sample(path) || TEST.is_match(path)
}
