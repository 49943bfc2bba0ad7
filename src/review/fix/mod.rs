//! Applies a saved report's suggestions, where the lines are still the ones that were reviewed.

pub(super) mod surroundings;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use surroundings::{Doubt, Edit, Terrain};

use super::change::MAX_FILE_BYTES;
use super::change::lines::Lines;
use super::earlier::record::Record;
use super::earlier::saved::Saved;
use super::error::Kind;
use super::report::reservations;
use super::{Error, Priority, suggestion};
use crate::{atomic, git, paths, text};

const OVERLAPS: &str = "it overlaps another suggestion";

/// What became of one finding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fix {
    /// Its place in the report, from 1.
    pub number: usize,
    /// Its file.
    pub file: String,
    /// Its first line, when it was reviewed.
    pub line: usize,
    /// Whether the file was changed.
    pub outcome: FixOutcome,
}

/// Whether a suggestion was applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FixOutcome {
    /// It is in the file now.
    Applied,
    /// It was in the file already.
    AlreadyApplied,
    /// The finding has none.
    NoSuggestion,
    /// The file was left alone, for this reason.
    Skipped(String),
}

/// Which findings to fix. It parses from `all`, a priority such as `P0`, a number or an id.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// Every one.
    All,
    /// Those of this priority.
    Priority(Priority),
    /// The one with this number in the report, or this id. An id can be all digits.
    One(String),
}

impl FromStr for Choice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.to_ascii_lowercase().as_str() {
            "all" => Self::All,
            "p0" => Self::Priority(Priority::P0),
            "p1" => Self::Priority(Priority::P1),
            "p2" => Self::Priority(Priority::P2),
            _ => Self::One(text.to_owned()),
        })
    }
}

/// Applies the chosen suggestions of the report at `report` to the files under `root`.
///
/// # Errors
///
/// When there is no report there, or it has no such finding.
pub fn fix(root: &Path, report: &Path, choice: &Choice) -> Result<Vec<Fix>, Error> {
    Ok(fix_with_reservation(root, report, choice)?.0)
}

/// As [`fix`], with what the review said of the files that it could not read.
pub(crate) fn fix_with_reservation(
    root: &Path,
    report: &Path,
    choice: &Choice,
) -> Result<(Vec<Fix>, Option<String>), Error> {
    let saved = Saved::read(report)?.ok_or_else(|| Kind::NoReport(report.to_owned()))??;
    let is_chosen = |number: usize, finding: &Record| match choice {
        Choice::All => true,
        Choice::Priority(level) => finding.known.priority == Some(*level),
        Choice::One(name) => {
            *name == number.to_string() || name.eq_ignore_ascii_case(&finding.known.id)
        }
    };
    let mut by_file: BTreeMap<&str, Vec<Entry<'_>>> = BTreeMap::new();
    for (number, finding) in (1..).zip(&saved.findings) {
        by_file.entry(&finding.known.file).or_default().push(Entry {
            number,
            finding,
            is_chosen: is_chosen(number, finding),
        });
    }
    by_file.retain(|_, entries| entries.iter().any(|entry| entry.is_chosen));
    if let Choice::One(name) = choice
        && by_file.is_empty()
    {
        return Err(Kind::NoSuchFinding(name.clone()).into());
    }
    // A kill at the worst moment leaves its file there, and not among the user's.
    let scratch = git::line(root, &["rev-parse", "--absolute-git-dir"]).ok().map(PathBuf::from);
    let mut fixes = Vec::new();
    for (file, mut entries) in by_file {
        entries.sort_by_key(|entry| entry.finding.known.start_line);
        let outcomes = in_file(root, file, &entries, scratch.as_deref())
            .unwrap_or_else(|reason| vec![FixOutcome::Skipped(reason); entries.len()]);
        fixes.extend(entries.iter().zip(outcomes).filter(|(entry, _)| entry.is_chosen).map(
            |(entry, outcome)| Fix {
                number: entry.number,
                file: file.to_owned(),
                line: entry.finding.known.start_line,
                outcome: if entry.finding.suggestion.is_none() {
                    FixOutcome::NoSuggestion
                } else {
                    outcome
                },
            },
        ));
    }
    fixes.sort_by_key(|fix| fix.number);
    Ok((fixes, reservations::incomplete(&saved.unreviewed)))
}

struct Entry<'a> {
    number: usize,
    finding: &'a Record,
    is_chosen: bool,
}

fn in_file(
    root: &Path,
    file: &str,
    entries: &[Entry<'_>],
    scratch: Option<&Path>,
) -> Result<Vec<FixOutcome>, String> {
    let relative = paths::tracked(file);
    let path = root
        .canonicalize()
        .ok()
        .zip(relative)
        .map(|(root, relative)| root.join(relative))
        .ok_or("the file is outside the repository")?;
    if path.canonicalize().map_err(|cause| cause.to_string())? != path {
        return Err("its path holds a link".to_owned());
    }
    let bytes = text::read_file(&path, MAX_FILE_BYTES).map_err(|cause| cause.to_string())?;
    // Not decoded, as all but the suggestion must be written back byte for byte.
    let text = String::from_utf8(bytes).map_err(|_| "it is not valid UTF-8")?;
    let (mark, text) = text.split_at(text.len() - text.trim_start_matches('\u{FEFF}').len());
    let (fixed, outcomes) = apply(file, text, entries);
    if outcomes.contains(&FixOutcome::Applied) {
        atomic::replace(&path, scratch, (mark.to_owned() + &fixed).as_bytes())
            .map_err(|cause| cause.to_string())?;
    }
    Ok(outcomes)
}

/// `entries` are in the order of their lines.
fn apply(path: &str, text: &str, entries: &[Entry<'_>]) -> (String, Vec<FixOutcome>) {
    let edits: Vec<Option<Edit<'_>>> = entries
        .iter()
        .map(|entry| {
            Edit::of(entry.finding.original.as_deref(), entry.finding.suggestion.as_deref())
        })
        .collect();
    let terrain = Terrain::new(text, &edits.iter().flatten().collect::<Vec<_>>());
    let all_lines = Lines::whole(text);
    let skipped = |reason: &str| FixOutcome::Skipped(reason.to_owned());
    let (mut taken, mut due): (Vec<Range<usize>>, Vec<(usize, &Edit<'_>)>) = Default::default();
    let (mut outcomes, mut shift, mut settled_to) = (Vec::new(), 0, 0);
    for (Entry { finding, is_chosen, .. }, edit) in entries.iter().zip(&edits) {
        let Some(edit) = edit else {
            outcomes.push(FixOutcome::NoSuggestion);
            continue;
        };
        let expected = finding.known.start_line.saturating_sub(1).saturating_add_signed(shift);
        let found = locate(&terrain, edit, finding, expected).map(|at| {
            // One may start with the other, so the longer one tells.
            let is_made = terrain.holds(at, &edit.new)
                && (edit.new.len() > edit.old.len() || !terrain.holds(at, &edit.old));
            (at..at + if is_made { edit.new.len() } else { edit.old.len() }, is_made)
        });
        let overlaps = |lines: &Range<usize>| {
            taken.iter().any(|other| other.start < lines.end && lines.start < other.end)
        };
        // The report may be an older release's, and the file has perhaps changed since.
        let unfit = found.as_ref().ok().filter(|(_, is_made)| *is_chosen && !is_made).and_then(
            |(lines, _)| {
                let with_it =
                    splice(text, due.iter().copied().chain([(lines.start, edit)]).collect());
                misfit(&all_lines, lines, edit).or_else(|| suggestion::breaks(path, text, &with_it))
            },
        );
        outcomes.push(match (found, unfit) {
            _ if finding.known.start_line <= settled_to => skipped(OVERLAPS),
            (Ok((lines, _)), _) if overlaps(&lines) => skipped(OVERLAPS),
            (Err(Doubt::Changed), _) => skipped("its lines have changed since the review"),
            (Err(Doubt::Twins), _) => {
                skipped("other lines look the same, and the file has changed since the review")
            }
            (Ok((_, false)), _) if !is_chosen => skipped("it was not chosen"),
            (_, Some(reason)) => skipped(reason),
            (Ok((lines, is_made)), None) => {
                shift += lines.len().cast_signed() - edit.old.len().cast_signed();
                settled_to = finding.known.end_line;
                due.extend((!is_made).then_some((lines.start, edit)));
                taken.push(lines);
                if is_made { FixOutcome::AlreadyApplied } else { FixOutcome::Applied }
            }
        });
    }
    (splice(text, due), outcomes)
}

/// Why a suggestion cannot go at these lines as it is.
fn misfit(all: &Lines, at: &Range<usize>, edit: &Edit<'_>) -> Option<&'static str> {
    match suggestion::fitted(all, &(at.start + 1..=at.end), &edit.new) {
        Ok(fitted) if fitted == edit.new => None,
        Ok(_) => Some("it does not fit the lines around it; review again"),
        Err(reason) => Some(reason),
    }
}

/// A review that had only the diff knows no surroundings. Then the lines must be at the `expected`
/// place, and nowhere else.
fn locate(
    terrain: &Terrain<'_>,
    edit: &Edit<'_>,
    finding: &Record,
    expected: usize,
) -> Result<usize, Doubt> {
    if let Some(surroundings) = &finding.surroundings {
        return terrain.find(edit, surroundings);
    }
    match terrain.places(edit)[..] {
        [only] if only == expected => Ok(only),
        [] | [_] => Err(Doubt::Changed),
        _ => Err(Doubt::Twins),
    }
}

/// Makes each edit at its line, with the line ends that stand there.
fn splice(text: &str, mut due: Vec<(usize, &Edit<'_>)>) -> String {
    let mut lines: Vec<Cow<'_, str>> = text.split_inclusive('\n').map(Cow::from).collect();
    due.sort_by_key(|&(at, _)| Reverse(at));
    for (at, Edit { old, new }) in due {
        let mut nearby = lines.iter().skip(at.saturating_sub(1)).take(2);
        let ending = if nearby.any(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let last = &lines[at + old.len() - 1];
        let replacement = new.join(ending) + &last[last.trim_end_matches(['\r', '\n']).len()..];
        lines.splice(at..at + old.len(), [replacement.into()]);
    }
    lines.concat()
}
