//! A letter as Markdown that a person can edit, and the way back.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::letter::{Letter, MAX_BODY_BYTES, Piece};
use crate::feedback::signing;
use crate::forge::Forge;
use crate::plain::{self, code_span};

const HEADING: &str = "## Finding ";
const ADVICE: &str = "<!-- Reword anything. To drop a finding, delete its text. Leave the first line, and each line that \
    starts with \"## Finding\", as they are. -->";

/// What is wrong, and on which line.
type Fault = (usize, String);

/// The summary, or one finding.
struct Section<'a> {
    piece: Option<&'a Piece>,
    line: usize,
    text: String,
}

impl Letter {
    /// `name` is the pull request's.
    pub(crate) fn to_markdown(&self, name: &str, with_advice: bool) -> String {
        let findings =
            self.findings.iter().flat_map(|piece| [heading(piece), piece.words().0.to_owned()]);
        let opening = [
            Some(title(name)),
            with_advice.then(|| ADVICE.to_owned()),
            Some(self.opening.clone()),
            self.drawing.clone(),
        ];
        opening.into_iter().flatten().chain(findings).collect::<Vec<_>>().join("\n\n") + "\n"
    }

    pub(crate) fn finding_ids(&self) -> HashSet<&str> {
        self.findings.iter().map(|piece| piece.finding.id.as_str()).collect()
    }

    /// The letter that `markdown` now says.
    pub(crate) fn edited(&self, name: &str, markdown: &str, forge: Forge) -> Result<Self, Fault> {
        let mut letter = Self { drawing: None, findings: Vec::new(), ..self.clone() };
        for Section { piece, line, text } in self.sections(name, markdown)? {
            let text = text.replace(ADVICE, "");
            let text = checked(text.trim_end().trim_start_matches('\n'))
                .map_err(|problem| (line, problem.to_owned()))?;
            match piece {
                None => letter.opening = forge.as_text(&text),
                Some(_) if text.is_empty() => {}
                Some(piece) => letter.findings.push(piece.reworded(&forge.as_text(&text))),
            }
        }
        Ok(letter)
    }

    fn sections(&self, name: &str, markdown: &str) -> Result<Vec<Section<'_>>, Fault> {
        let is_code = |(event, span): (Event<'_>, Range<usize>)| {
            matches!(event, Event::Start(Tag::CodeBlock(_))).then_some(span)
        };
        let code: Vec<Range<usize>> =
            Parser::new(markdown).into_offset_iter().filter_map(is_code).collect();
        let mut unseen: HashMap<String, &Piece> =
            self.findings.iter().map(|it| (heading(it), it)).collect();
        let (mut sections, mut end) = (Vec::<Section<'_>>::new(), 0);
        for (line, raw) in (1..).zip(markdown.split_inclusive('\n')) {
            let (start, words) = (end, raw.trim());
            end += raw.len();
            let has_an_id = || self.findings.iter().any(|piece| words.contains(&piece.finding.id));
            let looks_like_one =
                words.starts_with(HEADING) || (words.starts_with('#') && has_an_id());
            let fault = |problem: &str| Err((line, problem.to_owned()));
            match (sections.last_mut(), unseen.remove(words)) {
                (None, _) if words.is_empty() => {}
                (None, _) if words == title(name) => {
                    sections.push(Section { piece: None, line, text: String::new() });
                }
                (None, _) => return fault(&format!("it has to start with `{}`", title(name))),
                (_, Some(_)) if code.iter().any(|block| block.contains(&start)) => {
                    return fault("this heading is inside a code block; close the block above it");
                }
                (_, piece @ Some(_)) => sections.push(Section { piece, line, text: String::new() }),
                _ if looks_like_one => {
                    return fault(
                        "this is not the heading of one of the draft's findings, or it is there twice",
                    );
                }
                (Some(section), None) => section.text += raw,
            }
        }
        Ok(sections)
    }
}

fn title(name: &str) -> String {
    format!("# Review of {name}")
}

fn heading(piece: &Piece) -> String {
    format!("{HEADING}{} at {}", piece.finding.id, piece.place())
}

/// With what it leaves open closed, so that the marker after it counts.
fn checked(text: &str) -> Result<String, &'static str> {
    if text.len() > MAX_BODY_BYTES {
        Err("this part is too long to be posted")
    } else if signing::is_signed(text) {
        Err("this part holds a hidden comment that only reviewthread may write")
    } else {
        signing::closed(text).ok_or("this part leaves HTML open")
    }
}

impl Piece {
    fn place(&self) -> String {
        code_span(&plain::line(&format!("{}:{}", self.finding.file, self.finding.end_line)))
    }

    /// What people would read, and the hidden marker below it.
    fn words(&self) -> (&str, &str) {
        let text = self.comment.as_ref().unwrap_or(&self.entry);
        text.rsplit_once("\n\n").unwrap_or((text, ""))
    }

    fn reworded(&self, text: &str) -> Self {
        let (before, marker) = self.words();
        let (whole, finding) = (format!("{text}\n\n{marker}"), self.finding.clone());
        match self.comment {
            _ if text == before => self.clone(),
            Some(_) => Self {
                finding,
                entry: format!("### {}\n\n{whole}", self.place()),
                comment: Some(whole),
            },
            None => Self { finding, entry: whole, comment: None },
        }
    }
}
