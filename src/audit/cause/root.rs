//! What the findings of one cause have in common.

use std::cell::OnceCell;

use foldhash::HashSet;

use crate::audit::rule::Grain;
use crate::audit::{Finding, Inputs, Observation, Rule};
use crate::idx::Idx;
use crate::outcome::{Origin, Outcome};
use crate::package::Package;
use crate::source::json::{Pointer, Step};
use crate::source::{FileName, Place};

/// Enough for a log's level and the word that a message starts with.
const WORDS_IN_PATTERN: usize = 3;
/// A line's own wording comes before its data, so no more of a long one is read.
const BYTES_IN_PATTERN: usize = 120;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Root {
    Line(Origin),
    /// A place in the result, whichever case or item it is in.
    Path(Rule, String),
    /// How the lines of the log start.
    Pattern(Rule, String),
    File(Rule, FileName),
    Rule(Rule),
    /// It has nothing in common with any other finding.
    Alone,
}

pub struct Roots<'a> {
    inputs: &'a Inputs<'a>,
    /// The words of the evaluator's code.
    wording: OnceCell<HashSet<&'a str>>,
}

impl<'a> Roots<'a> {
    pub fn new(inputs: &'a Inputs<'a>) -> Self {
        Self {
            inputs,
            wording: OnceCell::new(),
        }
    }

    pub fn of(
        &self,
        seen: &Observation,
        outcome: Option<Idx<Outcome>>,
        pointer: Option<&Pointer>,
    ) -> Root {
        let rule = seen.fact.rule();
        match (rule.grain(), &seen.origin, pointer, outcome) {
            (Grain::Once, ..) => Root::Rule(rule),
            (Grain::Each, ..) => Root::Alone,
            (Grain::Place, Some(origin), ..) => Root::Line(origin.clone()),
            (Grain::Place, None, Some(pointer), _) => Root::Path(rule, general_path(pointer)),
            (Grain::Place, None, None, Some(outcome)) => {
                self.in_log(seen, &self.inputs.outcomes[outcome])
            }
            (Grain::Place, None, None, None) => Root::File(rule, seen.site.file().clone()),
        }
    }

    fn in_log(&self, seen: &Observation, outcome: &Outcome) -> Root {
        let rule = seen.fact.rule();
        match (seen.site.place(), &outcome.log) {
            (Some(place), Some(log)) if rule.is_leak() && place.is_in(&log.source) => {
                Root::Pattern(rule, self.pattern(place))
            }
            _ => Root::Rule(rule),
        }
    }

    /// The words that start the line. Data may stand among them, so only the evaluator's own count.
    fn pattern(&self, place: &Place) -> String {
        let before = place.text_before();
        let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        let start = &line[..line.floor_char_boundary(BYTES_IN_PATTERN)];
        let unquoted = start.split(['\'', '"', '{']).next().unwrap_or_default();
        let wording = self.wording.get_or_init(|| {
            let code = self.inputs.package.iter().flat_map(|package| &package.code);
            code.flat_map(|code| words(code.text())).collect()
        });
        let own = words(unquoted).filter(|word| wording.is_empty() || wording.contains(word));
        own.take(WORDS_IN_PATTERN).collect::<Vec<_>>().join(" ")
    }
}

impl Root {
    /// The root in terms that stay the same when lines move, or the package does.
    pub(super) fn describe(&self, first: &Finding, inputs: &Inputs<'_>) -> String {
        let name_of = |file: &FileName| {
            let inside = inputs
                .package
                .and_then(|package| name_inside(package, file));
            inside.unwrap_or_else(|| file.short())
        };
        match self {
            Self::Line(origin) => {
                let code = inputs.package.and_then(|package| line_at(package, origin));
                format!(
                    "{} {}",
                    name_of(&origin.file),
                    code.unwrap_or_default().trim()
                )
            }
            Self::Path(rule, path) => format!("{rule} at {path}"),
            Self::Pattern(rule, pattern) => format!("{rule} after {pattern}"),
            Self::File(rule, file) => format!("{rule} in {}", name_of(file)),
            Self::Rule(rule) => rule.to_string(),
            Self::Alone => {
                let solution = first
                    .outcome
                    .and_then(|outcome| inputs.outcomes[outcome].name.as_deref());
                let text = first.place().map(Place::text);
                let detail = solution
                    .or(first.field.as_deref())
                    .or(text)
                    .unwrap_or_default();
                format!(
                    "{} in {} {detail}",
                    first.rule(),
                    name_of(first.site.file())
                )
            }
        }
    }
}

/// The file's path from the package's root, which is empty for the root itself.
pub fn name_inside(package: &Package, file: &FileName) -> Option<String> {
    if *file == package.tree.root().into() {
        return Some(String::new());
    }
    let short = file.short();
    let mut names = package.tree.files().iter().map(|entry| &entry.name);
    names
        .find(|name| name.ends_with(&short) && package.tree.file_name(name) == *file)
        .cloned()
}

/// The text of a line of the evaluator's code.
pub fn line_at<'a>(package: &'a Package, origin: &Origin) -> Option<&'a str> {
    let code = package
        .code
        .iter()
        .find(|code| code.source.file == origin.file)?;
    code.text().lines().nth(origin.line.checked_sub(1)?)
}

/// Words with no digit, since those are ids, counters and times.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let all = text.split(|character: char| !character.is_alphanumeric());
    all.filter(|word| {
        !word.is_empty() && !word.contains(|character: char| character.is_ascii_digit())
    })
}

/// The keys from `details` down to a field of a case, or else to a key of a key of the details.
/// What lies deeper is the shape of the data, and not a choice of the evaluator's.
fn general_path(pointer: &Pointer) -> String {
    let keys = pointer.0.iter().filter_map(|step| match step {
        Step::Key(key) if !key.contains(|character: char| character.is_ascii_digit()) => {
            Some(key.as_str())
        }
        Step::Key(_) | Step::Secret(_) => Some("*"),
        Step::Index(_) => None,
    });
    let keys: Vec<_> = keys.collect();
    let position = |name| keys.iter().position(|key| *key == name);
    let start = position("details").map_or(0, |details| details + 1);
    let end = position("cases").map_or(start, |cases| cases.max(start)) + 2;
    keys[start..end.min(keys.len())].join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn general(path: &str) -> String {
        let step = |part: &str| {
            part.parse()
                .map_or_else(|_| Step::Key(part.to_owned()), Step::Index)
        };
        general_path(&Pointer(path.split('/').map(step).collect()))
    }

    #[test]
    fn a_path_loses_its_envelope_its_indices_and_the_shape_of_the_data() {
        assert_eq!(
            general("data/result/details/cases/4/input/city"),
            "cases.input"
        );
        assert_eq!(general("cases/0/input"), "cases.input");
        assert_eq!(
            general("details/hidden/cases/1/expected"),
            "hidden.cases.expected"
        );
        assert_eq!(
            general("details/summary/failed/2/question"),
            "summary.failed"
        );
        assert_eq!(general("details/summary/h17/answer"), "summary.*");
        assert_eq!(general("details"), "");
    }
}
