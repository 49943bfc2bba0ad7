//! Chooses lines one by one: each time, the one that adds most to those already chosen.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::kept::{Form, Line};
use super::sign::Sign;
use super::{shown, worth};

const GAP: &str = "…\n";
/// A line that is worth less by itself is shown only as context.
const LEAST_ALONE: f32 = 0.16;
/// A line that adds less is left out, even if there is room.
const LEAST_WORTH: f32 = 0.09;
/// Each line chosen leaves this share of their worth to the others of its form, down to a floor.
const FATIGUE: (f32, f32) = (0.94, 0.4);
/// The longest line in bytes: for the first few chosen, and for the others.
const WIDTH: (usize, usize) = (600, 300);
const WIDE_LINES: usize = 3;

pub(super) struct Choice<'a> {
    lines: &'a [Line],
    own: Vec<f32>,
    /// The lines still to choose from, with the worth that a chosen line lent to each.
    open: BTreeMap<usize, Open>,
    chosen: BTreeMap<usize, String>,
    size: usize,
    said: HashSet<&'a str>,
    words: HashSet<&'a str>,
    interest: HashMap<Form<'a>, f32>,
}

#[derive(Clone, Copy)]
struct Open {
    lent: f32,
    novelty: f32,
    /// Its worth when last measured. That only falls, so most lines need no measuring again.
    ceiling: f32,
}

const UNSEEN: Open = Open { lent: 0.0, novelty: 1.0, ceiling: f32::MAX };

impl<'a> Choice<'a> {
    pub(super) fn new(lines: &'a [Line]) -> Self {
        let own = worth::alone(lines);
        let open = (0..lines.len()).filter(|it| own[*it] >= LEAST_ALONE).map(|it| (it, UNSEEN));
        Self {
            lines,
            open: open.collect(),
            own,
            chosen: BTreeMap::new(),
            size: 0,
            said: HashSet::new(),
            words: HashSet::new(),
            interest: HashMap::new(),
        }
    }

    /// Chooses more lines, until the text would pass `limit` bytes, and gives the text.
    pub(super) fn fill(&mut self, limit: usize) -> String {
        while let Some(index) = self.best() {
            let width = if self.chosen.len() < WIDE_LINES { WIDTH.0 } else { WIDTH.1 };
            let text = shown::line(&self.lines[index].text, width);
            let before = self.chosen.range(..index).next_back().map(|(it, _)| *it);
            let after = self.chosen.range(index..).next().map(|(it, _)| *it);
            let added = text.len() + 1 + self.gap(before, Some(index)).len();
            let size = self.size + added + self.gap(Some(index), after).len();
            let size = size - self.gap(before, after).len();
            if size > limit {
                break;
            }
            self.size = size;
            self.choose(index, text);
        }
        self.text()
    }

    fn text(&self) -> String {
        let mut text = String::new();
        let mut previous = None;
        for (&index, line) in &self.chosen {
            text.extend([self.gap(previous.replace(index), Some(index)), line, "\n"]);
        }
        text
    }

    fn gap(&self, before: Option<usize>, after: Option<usize>) -> &'static str {
        let is_apart = |(a, b): (usize, usize)| self.lines[a].number + 1 != self.lines[b].number;
        if before.zip(after).is_some_and(is_apart) { GAP } else { "" }
    }

    fn best(&mut self) -> Option<usize> {
        let mut best = (LEAST_WORTH, None);
        for (&index, open) in &mut self.open {
            let line = &self.lines[index];
            if open.ceiling <= best.0 {
                continue;
            }
            // A repeat is worth showing only for the new place that it names below.
            let is_new = |line: &Line| !self.said.contains(line.text.trim_start());
            let next = self.lines.get(index + 1).filter(|next| next.sign == Sign::Place);
            let adds = is_new(line) || (line.sign.is_strong() && next.is_some_and(is_new));
            open.novelty = match (adds, line.sign) {
                (false, _) => 0.0,
                // The two sides of a diff are meant to be alike.
                (true, Sign::Marked) => 1.0,
                (true, Sign::Place) => novelty(&line.text, &self.words).sqrt(),
                (true, _) => novelty(&line.text, &self.words),
            };
            let interest = self.interest.get(&line.form()).copied().unwrap_or(1.0);
            let worth = open.lent.max(self.own[index] * interest) * open.novelty;
            open.ceiling = worth;
            if worth > best.0 {
                best = (worth, Some(index));
            }
        }
        best.1
    }

    fn choose(&mut self, index: usize, text: String) {
        let line = &self.lines[index];
        let novelty = self.open.remove(&index).map_or(1.0, |open| open.novelty);
        self.chosen.insert(index, text);
        self.said.insert(line.text.trim_start());
        self.words.extend(words(&line.text));
        if line.sign.weight() == 0.0 {
            return;
        }
        let interest = self.interest.entry(line.form()).or_insert(1.0);
        let worth = self.own[index] * *interest * novelty.sqrt();
        *interest = (*interest * FATIGUE.0).max(FATIGUE.1);
        for (other, share) in worth::context(self.lines, index) {
            if !self.chosen.contains_key(&other) {
                let open = self.open.entry(other).or_insert(UNSEEN);
                *open = Open { lent: open.lent.max(worth * share), ..UNSEEN };
            }
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let text = &text[..text.floor_char_boundary(WIDTH.0)];
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// How much of a line is new, up to 1. A new number counts for little.
fn novelty(text: &str, known: &HashSet<&str>) -> f32 {
    let (mut new, mut all) = (0.0, 0.0_f32);
    for word in words(text) {
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        let size = if is_number { 0.5 } else { f32::from(u8::try_from(word.len()).unwrap_or(0)) };
        all += size;
        if !known.contains(word) {
            new += size;
        }
    }
    0.3 + 0.7 * (new / all.clamp(1.0, 60.0)).min(1.0).sqrt()
}
