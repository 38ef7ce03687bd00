//! Rewrites text with its base64, hex and percent-encoded runs decoded in place, or with names left out.

mod runs;

use foldhash::HashSet;

pub use runs::is_inside_encoded_run;
use runs::{Run, runs};

use super::Form;
use crate::source::{Place, Source, Span};

/// Text with fewer names than this is no row of a wide table.
const MIN_NAMES: usize = 8;

pub struct Decoded {
    pub text: Place,
    original: Place,
    swaps: Vec<Swap>,
}

/// A run of the original, and where its text is in the decoded one.
struct Swap {
    decoded: Span,
    encoded: Span,
    form: Form,
}

impl Decoded {
    /// None if nothing in the place decodes to text.
    pub fn new(original: &Place) -> Option<Self> {
        Self::with_runs(original, runs(original.text().as_bytes()))
    }

    /// The text without these names, as a table's row has its values. None if it has few of them.
    pub fn without_names(original: &Place, names: &HashSet<&str>) -> Option<Self> {
        let text = original.text();
        let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
        let mut end = 0;
        let as_name = |word: &str| {
            let name = word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            let span = Span::new(end, end + name.len());
            end += word.len();
            names.contains(name).then_some(Run {
                span,
                form: Form::Reformatted,
                bytes: Vec::new(),
            })
        };
        let runs: Vec<_> = words.filter_map(as_name).collect();
        (runs.len() >= MIN_NAMES).then(|| Self::with_runs(original, runs))?
    }

    fn with_runs(original: &Place, runs: impl IntoIterator<Item = Run>) -> Option<Self> {
        let source = original.text();
        let mut text = String::new();
        let mut swaps = Vec::new();
        let mut copied = 0;
        for run in runs {
            text.push_str(&source[copied..run.span.start]);
            text.push_str(glue(run.form));
            let start = text.len();
            for chunk in run.bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|_| ' '));
            }
            swaps.push(Swap {
                decoded: Span::new(start, text.len()),
                encoded: run.span,
                form: run.form,
            });
            copied = run.span.end;
        }
        if swaps.is_empty() {
            return None;
        }
        text.push_str(&source[copied..]);
        Some(Self {
            text: Source::unnamed(text).whole(),
            original: original.clone(),
            swaps,
        })
    }

    /// Where a span of the decoded text was written, and how. None if it touches no encoded run.
    pub fn original(&self, span: Span) -> Option<(Place, Form)> {
        let swaps = &self.swaps;
        let rest = &swaps[swaps.partition_point(|swap| swap.decoded.end <= span.start)..];
        let touched = &rest[..rest.partition_point(|swap| swap.decoded.start < span.end)];
        let first = touched.first()?;
        let text = self.original.text();
        let start = text.floor_char_boundary(first.original_start(span.start));
        let end = text.floor_char_boundary(touched.last()?.original_end(span.end));
        Some((self.original.part(Span::new(start, end)), first.form))
    }
}

impl Swap {
    fn original_start(&self, at: usize) -> usize {
        match at.checked_sub(self.decoded.start) {
            Some(inside) => self.encoded.start + inside * self.per_three_bytes() / 3,
            None => {
                let start = self.encoded.start + glue(self.form).len();
                start.saturating_sub(self.decoded.start - at)
            }
        }
    }

    fn original_end(&self, at: usize) -> usize {
        match at.checked_sub(self.decoded.end) {
            Some(beyond) => self.encoded.end + beyond,
            None => {
                let inside = at - self.decoded.start;
                self.encoded.start + (inside * self.per_three_bytes()).div_ceil(3)
            }
        }
    }

    /// How many characters the encoding writes for three bytes.
    fn per_three_bytes(&self) -> usize {
        match self.form {
            Form::Base64 => 4,
            Form::Hex => 6,
            _ => 9,
        }
    }
}

/// Parts a decoded run from a prefix such as `0x`. Percent-encoding may start inside a word.
fn glue(form: Form) -> &'static str {
    if form == Form::Percent { "" } else { " " }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(text: &str, part: &str) -> (String, Form) {
        let decoded = Decoded::new(&Source::unnamed(text).whole()).unwrap();
        let at = decoded.text.text().find(part).unwrap();
        let (place, form) = decoded.original(Span::new(at, at + part.len())).unwrap();
        (place.text().to_owned(), form)
    }

    #[test]
    fn a_decoded_span_maps_back_to_its_encoding() {
        assert_eq!(
            round_trip("token=dGVhICYgY2FrZQ== end", "cake"),
            ("Y2FrZQ==".into(), Form::Base64)
        );
        assert_eq!(
            round_trip("0x74656120e4b8ad.", "a 中"),
            ("6120e4b8ad".into(), Form::Hex)
        );
        assert_eq!(
            round_trip("?q=tea%20%E4%B8%AD&x", "tea 中"),
            ("tea%20%E4%B8%AD".into(), Form::Percent)
        );
    }

    #[test]
    fn a_row_without_its_names_maps_back() {
        let names: Vec<_> = (0..10).map(|column| format!("p{column}")).collect();
        let row: String = names
            .iter()
            .map(|name| format!("{name}=7{name}x "))
            .collect();
        let names = names.iter().map(String::as_str).collect();
        let bare = Decoded::without_names(&Source::unnamed(row).whole(), &names).unwrap();
        assert!(bare.text.text().starts_with(" =7p0x  =7p1x"));
        let (place, _) = bare.original(Span::new(2, 13)).unwrap();
        assert_eq!(place.text(), "7p0x p1=7p1x");
    }

    #[test]
    fn a_word_between_the_signs_of_base64_is_part_of_it() {
        let is_inside = |text: &str| {
            let start = text.find("h8").unwrap();
            is_inside_encoded_run(&Source::unnamed(text).place(Span::new(start, start + 2)))
        };
        assert!(is_inside("Qk3mTx/h8+VbRewL"));
        assert!(!is_inside("/workspace/Cases/h8/input"));
    }

    #[test]
    fn words_and_digests_are_left_alone() {
        let text =
            "WrongAnswer 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08 100%";
        assert!(Decoded::new(&Source::unnamed(text).whole()).is_none());
    }
}
