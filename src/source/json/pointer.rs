//! The path from a document's root to a span in it.

use std::fmt;

use super::Json;
use crate::source::Span;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Index(usize),
    Key(String),
    /// A key that is itself hidden data.
    Secret(String),
}

/// Displays as RFC 6901 does, with `*` for a secret key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pointer(pub Vec<Step>);

impl Pointer {
    pub fn revealed(&self) -> Self {
        let reveal = |step: &Step| match step {
            Step::Secret(key) => Step::Key(key.clone()),
            other => other.clone(),
        };
        Self(self.0.iter().map(reveal).collect())
    }

    /// The path as people say it: `details.cases[4].input`.
    pub fn dotted(&self) -> String {
        let steps = self.0.iter().map(|step| match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Key(key) => format!(".{key}"),
            Step::Secret(_) => ".*".to_owned(),
        });
        steps.collect::<String>().trim_start_matches('.').to_owned()
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|step| match step {
            Step::Index(index) => write!(f, "/{index}"),
            Step::Key(key) => write!(f, "/{}", key.replace('~', "~0").replace('/', "~1")),
            Step::Secret(_) => f.write_str("/*"),
        })
    }
}

/// The innermost value around each span, in one walk. The spans are sorted and inside `root`.
pub fn pointers(
    root: Json<'_>,
    spans: &[Span],
    is_secret: &dyn Fn(Json<'_>) -> bool,
) -> Vec<Pointer> {
    let mut walk = Walk {
        spans,
        is_secret,
        path: Vec::new(),
        found: Vec::with_capacity(spans.len()),
    };
    walk.visit(root);
    walk.found
}

struct Walk<'a> {
    spans: &'a [Span],
    is_secret: &'a dyn Fn(Json<'_>) -> bool,
    path: Vec<Step>,
    found: Vec<Pointer>,
}

impl Walk<'_> {
    fn visit(&mut self, value: Json<'_>) {
        let items = value.items().map(|item| (None, item));
        let members = value
            .members()
            .map(|member| (Some(member.key), member.value));
        for (index, (key, child)) in items.chain(members).enumerate() {
            let extent = key.map_or(child.span, |key| key.span.join(child.span));
            // A span that starts before this child, or runs past it, belongs to the parent.
            self.settle_while(|span| span.start < extent.end && !extent.contains(span));
            match self.next() {
                Some(span) if extent.contains(span) => {
                    self.path.push(match key {
                        Some(key) if (self.is_secret)(key) => Step::Secret(key.text().into_owned()),
                        Some(key) => Step::Key(key.text().into_owned()),
                        None => Step::Index(index),
                    });
                    self.visit(child);
                    self.path.pop();
                }
                Some(span) if span.start < value.span.end => {}
                _ => break,
            }
        }
        self.settle_while(|span| span.start < value.span.end);
    }

    fn next(&self) -> Option<Span> {
        self.spans.get(self.found.len()).copied()
    }

    fn settle_while(&mut self, is_here: impl Fn(Span) -> bool) {
        while self.next().is_some_and(&is_here) {
            self.found.push(Pointer(self.path.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn spans_resolve_to_their_innermost_value() {
        let text = r#"{"a/b": [10, [20, 21]], "key": {"x": 30}}"#;
        let span = |part: &str| {
            text.find(part)
                .map(|at| Span::new(at, at + part.len()))
                .unwrap()
        };
        let spans = [span("10"), span("20, 21"), span("\"key\""), span("30")];
        let found = pointers(Source::unnamed(text).whole().json(), &spans, &|key| {
            key.text() == "x"
        });
        let shown: Vec<_> = found.iter().map(Pointer::to_string).collect();
        assert_eq!(shown, ["/a~1b/0", "/a~1b/1", "/key", "/key/*"]);
        assert_eq!(found[3].revealed().dotted(), "key.x");
    }
}
