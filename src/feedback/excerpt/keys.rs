//! Removes private keys as a log goes by. Later, the line that announces one may be gone.

use std::borrow::Cow;

use crate::pattern::patterns;
use crate::redact::REDACTED;

/// An encrypted key has headers and a blank line before its text.
const LINES_WITHOUT_TEXT: u8 = 4;

patterns! {
    KEY_TEXT = r"[A-Za-z\d+/=]{16,}|[A-Za-z\d+/]+=+$|^[A-Za-z\d+/]+$";
}

#[derive(Default)]
pub(super) struct Keys {
    /// Code that only names the header has no end to it, so other text also ends a key.
    patience: u8,
}

impl Keys {
    pub(super) fn hide<'a>(&mut self, line: &'a str) -> Cow<'a, str> {
        let begins = line.contains("PRIVATE KEY") && line.contains("-----BEGIN");
        if !begins && self.patience == 0 {
            return line.into();
        }
        let hidden = KEY_TEXT.replace_all(line, REDACTED);
        self.patience = match line.rsplit_once("-----END") {
            Some((_, after)) if !after.contains("-----BEGIN") => 0,
            _ if begins || hidden != line => LINES_WITHOUT_TEXT,
            _ => self.patience - 1,
        };
        hidden
    }
}
