//! A finding's id. Teams keep these in their suppressions, so the recipe can never change.

use std::collections::HashSet;

use super::Unidentified;
use crate::digest::sha1;
use crate::review::wording::words;

const ID_DIGITS: usize = 16;

/// The id that it has unless another finding has the same words.
pub(crate) fn plain(finding: &Unidentified) -> String {
    id(finding, &HashSet::new())
}

/// Its first id that is not among `taken`. Past the first, a counter is hashed too.
pub(crate) fn id(finding: &Unidentified, taken: &HashSet<String>) -> String {
    // Certain findings differ only in the name that they start with, which may be no word.
    let is_told_apart =
        !finding.certain || !words(finding.title.split(' ').next().unwrap_or_default()).is_empty();
    let words =
        words(&finding.title).into_iter().filter(|_| is_told_apart).collect::<Vec<_>>().join(" ");
    let key = format!(
        "{}|{}|{}",
        finding.file,
        finding.category.as_str(),
        if words.is_empty() { &finding.title } else { &words }
    );
    let counted = (2..=taken.len() + 1).map(|nth| format!("{key}|{nth}"));
    let mut ids = std::iter::once(key.clone())
        .chain(counted)
        .map(|key| sha1(key.as_bytes())[..ID_DIGITS].to_owned());
    ids.find(|id| !taken.contains(id)).unwrap_or_default()
}
