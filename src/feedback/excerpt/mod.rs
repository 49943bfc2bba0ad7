//! Says why a CI job failed, in a few lines of its log.
//!
//! As the log streams by, `split` and `screen` make lines of it, `steps` learns which step failed,
//! `sign` says what each line is, and `kept` holds those that may matter. At the end, `worth`
//! weighs them, `choice` takes the best, and `shown` redacts and shortens them.

mod annotation;
mod choice;
mod kept;
mod keys;
mod screen;
mod shown;
mod sign;
mod split;
mod steps;
#[cfg(test)]
mod tests;
mod wording;
mod worth;

pub(crate) use annotation::Annotation;
use choice::Choice;
use screen::Screen;
use split::Splitter;
use steps::Steps;

/// The longest excerpt, in bytes.
const LIMIT: usize = 4_000;
/// The most that annotations take from a log that could use the room.
const ANNOTATIONS: usize = LIMIT * 3 / 10;
/// The longest name of a step, in bytes.
const NAME: usize = 120;

/// Takes a job's log piece by piece, in bounded memory.
#[derive(Default)]
pub(crate) struct LogReader {
    splitter: Splitter,
    screen: Screen,
    steps: Steps,
}

impl LogReader {
    /// A piece may end anywhere, also inside a line or a character.
    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        self.splitter.feed(bytes, |piece, ending| {
            self.screen.take(piece, ending, |line| self.steps.take(line));
        });
    }

    fn finish(mut self) -> (Vec<kept::Line>, Vec<String>) {
        self.feed(b"\n");
        self.screen.flush(|line| self.steps.take(line));
        self.steps.finish()
    }
}

/// The failed steps, the annotations and the log's telling lines, as redacted plain text of at
/// most 4,000 bytes. `None` when there is nothing to say.
pub(crate) fn excerpt(
    failed_steps: &[String],
    annotations: &[Annotation],
    log: Option<LogReader>,
) -> Option<String> {
    let (lines, named_in_log) = log.map(LogReader::finish).unwrap_or_default();
    let heading = heading(if failed_steps.is_empty() { &named_in_log } else { failed_steps });
    let room = LIMIT - heading.len();
    let notes = annotation::notes(annotations);

    // An annotation that the log repeats gives its room back.
    let mut choice = Choice::new(&lines);
    let log = choice.fill(room - ANNOTATIONS);
    let log = choice.fill(room - annotation::text(&notes, &log, ANNOTATIONS).len());
    let notes = annotation::text(&notes, &log, room - log.len());

    let text = [heading, notes, log].concat();
    Some(text.trim_end().to_owned()).filter(|text| !text.is_empty())
}

fn heading(steps: &[String]) -> String {
    let name = |step: &String| annotation::one_line(&shown::line(step, NAME));
    let names = steps.iter().map(name).filter(|name| !name.is_empty()).take(steps::NAMED);
    names.flat_map(|name| ["Failed step: ".to_owned(), name, "\n".to_owned()]).collect()
}
