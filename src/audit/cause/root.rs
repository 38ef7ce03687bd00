//! What the findings of one cause have in common.

use std::cell::OnceCell;

use foldhash::HashSet;

use crate::audit::rule::Grain;
use crate::audit::{Finding, Inputs, Rule};
use crate::idx::Idx;
use crate::outcome::Origin;
use crate::package::Package;
use crate::source::json::{Pointer, Step};
use crate::source::{FileName, Place};

/// Enough for a log's level and the word that a message starts with.
const WORDS_IN_PATTERN: usize = 3;
/// A line's own wording comes before its data, so no more of a long one is read.
const BYTES_IN_PATTERN: usize = 120;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Line(Origin),
    /// A place in the result, whichever case or item it is in.
    Path(Rule, String),
    /// How the lines of the log start.
    Pattern(Rule, String),
    File(Rule, FileName),
    Rule(Rule),
    Alone(Idx<Finding>),
}

pub(super) struct Roots<'a> {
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

    pub fn of(&self, index: Idx<Finding>, finding: &Finding) -> Root {
        let rule = finding.rule();
        match rule.grain() {
            Grain::Once => Root::Rule(rule),
            Grain::Each => Root::Alone(index),
            Grain::Place => match (&finding.origin, &finding.pointer) {
                (Some(origin), _) => Root::Line(origin.clone()),
                (None, Some(pointer)) => Root::Path(rule, general_path(pointer)),
                (None, None) => self.of_site(finding),
            },
        }
    }

    fn of_site(&self, finding: &Finding) -> Root {
        let rule = finding.rule();
        let Some(outcome) = finding
            .outcome
            .map(|outcome| &self.inputs.outcomes[outcome])
        else {
            return Root::File(rule, finding.site.file().clone());
        };
        let is_in_log = |place: &&Place| {
            outcome
                .log
                .as_ref()
                .is_some_and(|log| place.is_in(&log.source))
        };
        match finding.place().filter(is_in_log) {
            Some(place) if rule.is_leak() => Root::Pattern(rule, self.pattern(place)),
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

    /// The root in terms that stay the same when lines move, or the package does.
    pub fn describe(&self, root: &Root, findings: &[Finding]) -> String {
        match root {
            Root::Line(origin) => {
                let code = self
                    .inputs
                    .package
                    .and_then(|package| line_at(package, origin));
                format!(
                    "{} {}",
                    self.name_of(&origin.file),
                    code.unwrap_or_default().trim()
                )
            }
            Root::Path(rule, path) => format!("{rule} at {path}"),
            Root::Pattern(rule, pattern) => format!("{rule} after {pattern}"),
            Root::File(rule, file) => format!("{rule} in {}", self.name_of(file)),
            Root::Rule(rule) => rule.to_string(),
            Root::Alone(index) => {
                let finding = &findings[*index];
                let solution = finding
                    .outcome
                    .and_then(|outcome| self.inputs.outcomes[outcome].name.as_deref());
                let text = finding.place().map(Place::text);
                let detail = solution
                    .or(finding.field.as_deref())
                    .or(text)
                    .unwrap_or_default();
                format!(
                    "{} in {} {detail}",
                    finding.rule(),
                    self.name_of(finding.site.file())
                )
            }
        }
    }

    fn name_of(&self, file: &FileName) -> String {
        let inside = self
            .inputs
            .package
            .and_then(|package| name_inside(package, file));
        inside.unwrap_or_else(|| file.short())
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
