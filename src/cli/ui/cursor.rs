//! A place in a list that changes under it.

/// It stays on its row wherever that moves, and takes the next row when its own goes.
#[derive(Debug)]
pub(super) struct Cursor<K> {
    /// With none, it is at the top, whatever comes to be there.
    key: Option<K>,
    last_at: usize,
    pub(super) filter: String,
}

impl<K> Default for Cursor<K> {
    fn default() -> Self {
        Self { key: None, last_at: 0, filter: String::new() }
    }
}

impl<K: Clone + PartialEq> Cursor<K> {
    pub(super) fn among(&self, keys: &[K]) -> Option<usize> {
        let found = keys.iter().position(|key| Some(key) == self.key.as_ref());
        found.or(keys.len().checked_sub(1).map(|last| self.last_at.min(last)))
    }

    /// Even a step of 0 ties it to a row.
    pub(super) fn step(&mut self, by: isize, keys: &[K]) {
        if let Some(at) = self.among(keys) {
            self.last_at = at.saturating_add_signed(by).min(keys.len() - 1);
            self.key = keys.get(self.last_at).cloned();
        }
    }

    /// Whether `texts` hold every word of the filter.
    pub(super) fn keeps(&self, texts: &[&str]) -> bool {
        self.filter.is_empty() || {
            let text = texts.join(" ").to_lowercase();
            self.filter.to_lowercase().split_whitespace().all(|word| text.contains(word))
        }
    }
}
