//! One output stream of the evaluator: its lines, who wrote them, and the end that the judge keeps.

use crate::source::Span;

const KEPT_BYTES: usize = 1 << 20;
/// `assets/sdk/trace` writes these around a `file:line`.
const TAG_START: &str = "\0<";
const TAG_END: &str = "\0>";

/// Splits chunks of bytes into lines.
#[derive(Default)]
pub struct Lines {
    pending: Vec<u8>,
    pub bytes_seen: u64,
}

impl Lines {
    /// The lines that this chunk completes, with their line feeds. An empty chunk ends the last line.
    pub fn feed(&mut self, chunk: &[u8]) -> String {
        self.bytes_seen += chunk.len() as u64;
        let complete = match memchr::memrchr(b'\n', chunk) {
            Some(last) => last + 1,
            None if chunk.is_empty() => 0,
            None => {
                self.pending.extend_from_slice(chunk);
                return String::new();
            }
        };
        let (head, tail) = chunk.split_at(complete);
        let mut lines = std::mem::replace(&mut self.pending, tail.to_vec());
        lines.extend_from_slice(head);
        String::from_utf8_lossy(&lines).into_owned()
    }
}

#[derive(Default)]
pub struct Stream {
    text: String,
    /// Stretches of the text, each with the `file:line` that wrote it.
    sites: Vec<(Span, String)>,
    site: String,
    /// Text from here on is kept whatever its size. The judge reads a result before it cuts the output.
    pinned: Option<usize>,
}

impl Stream {
    /// Keeps a line and returns it without its tags.
    pub fn push(&mut self, line: &str) -> &str {
        if self.text.len() > 4 * KEPT_BYTES {
            self.cut();
        }
        let start = self.text.len();
        for (index, part) in line.split(TAG_START).enumerate() {
            let (site, text) = part
                .split_once(TAG_END)
                .filter(|_| index > 0)
                .map_or((None, part), |(site, text)| (Some(site), text));
            if let Some(site) = site {
                site.clone_into(&mut self.site);
            }
            let span = Span::new(self.text.len(), self.text.len() + text.len());
            self.text.push_str(text);
            match self.sites.last_mut() {
                _ if span.is_empty() || self.site.is_empty() => {}
                Some((last, site)) if last.end == span.start && *site == self.site => {
                    last.end = span.end
                }
                _ => self.sites.push((span, self.site.clone())),
            }
        }
        &self.text[start..]
    }

    /// Keeps the last `length` bytes and all that follows them.
    pub fn pin(&mut self, length: usize) {
        self.pinned = Some(self.text.len() - length);
    }

    pub fn finish(mut self) -> (String, Vec<(Span, String)>) {
        self.cut();
        (self.text, self.sites)
    }

    fn cut(&mut self) {
        let from = self
            .text
            .ceil_char_boundary(self.text.len().saturating_sub(KEPT_BYTES));
        // Half a frame would read as printed text.
        let next_line = self.text[from..]
            .find('\n')
            .map(|at| from + at + 1)
            .filter(|next| from > 0 && *next < self.text.len());
        let from = next_line
            .unwrap_or(from)
            .min(self.pinned.unwrap_or(usize::MAX));
        if from > 0 {
            self.text.drain(..from);
            self.pinned = self.pinned.map(|pinned| pinned - from);
            self.sites.retain(|(span, _)| span.end > from);
            for (span, _) in &mut self.sites {
                *span = Span::new(span.start.saturating_sub(from), span.end - from);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_become_sites() {
        let mut stream = Stream::default();
        assert_eq!(
            stream.push("raw \0<e.py:3\0>a\0<\0>\0<e.py:3\0>\n"),
            "raw a\n"
        );
        stream.push("\0<\0>plain\n");
        assert_eq!(
            stream.finish(),
            (
                "raw a\nplain\n".into(),
                vec![(Span::new(4, 6), "e.py:3".into())]
            )
        );
    }

    #[test]
    fn only_the_last_mebibyte_is_kept() {
        let mut stream = Stream::default();
        for number in 0..600_000 {
            stream.push(&format!("{number:09}\n"));
        }
        let (text, _) = stream.finish();
        assert!(
            (KEPT_BYTES - 10..=KEPT_BYTES).contains(&text.len())
                && text.starts_with("000")
                && text.ends_with("599999\n")
        );
    }
}
