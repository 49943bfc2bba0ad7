//! Puts into words what a change breaks in the code that uses it.

use crate::codemap::sharing::Admitted;
use crate::codemap::{Before, Breakage, Codemap};
use crate::plain::code_span;
use crate::review::diff::{FileDiff, Side, Status};
use crate::review::finding::Unidentified as Finding;

const MAX_LISTED: usize = 30;

/// `before` has each file's text before the change, where that is known.
pub(super) fn findings(
    map: &Codemap,
    files: &[Admitted<FileDiff>],
    before: &[Option<String>],
    added: &[String],
) -> Vec<Finding> {
    let known = files.iter().zip(before).filter(|(file, _)| file.status != Status::Added);
    let (changed, states): (Vec<&FileDiff>, Vec<Before<'_>>) = known
        .filter_map(|(file, text)| {
            let now_at = (file.status != Status::Deleted).then_some(file.path.as_str());
            Some((&**file, Before { path: file.old_path(), now_at, text: text.as_ref()? }))
        })
        .unzip();
    let added: Vec<&str> = added.iter().map(String::as_str).collect();
    map.breakage(&states, &added)
        .iter()
        .filter_map(|breakage| Some(finding(changed.get(breakage.file)?, breakage)))
        .collect()
}

fn finding(file: &FileDiff, Breakage { symbol, users, .. }: &Breakage) -> Finding {
    let (title, what) = match (symbol, &file.status) {
        (Some(symbol), _) => {
            let name = code_span(&symbol.name);
            (
                format!("{name} is removed or renamed but still used"),
                format!("{} no longer offers {name}", code_span(&file.path)),
            )
        }
        (None, Status::Deleted) => (
            "Deleted file is still imported".to_owned(),
            format!("{} is deleted", code_span(&file.path)),
        ),
        (None, _) => (
            "Moved file is still imported by its old name".to_owned(),
            format!("{} has moved", code_span(file.old_path())),
        ),
    };
    let mut places: Vec<String> = users
        .iter()
        .take(MAX_LISTED)
        .map(|(path, line)| code_span(&format!("{path}:{line}")))
        .collect();
    places.extend(
        (users.len() > MAX_LISTED).then(|| format!("and {} more", users.len() - MAX_LISTED)),
    );
    let line = symbol.as_ref().and_then(|symbol| line_of_removal(file, symbol.line));
    super::at(file, line, title, format!("{what}, so this code breaks: {}.", places.join(", ")))
}

/// The line of the diff's new side that stands where an old line did.
fn line_of_removal(file: &FileDiff, old_line: usize) -> Option<usize> {
    let (mut added, mut removed) = (0, 0);
    for hunk in &file.hunks {
        for line in &hunk.lines {
            if line.side != Side::Added && line.number + removed >= old_line + added {
                return (!hunk.new.is_empty()).then(|| line.number.min(hunk.new.end - 1));
            }
            added += usize::from(line.side == Side::Added);
            removed += usize::from(line.side == Side::Removed);
        }
    }
    None
}
