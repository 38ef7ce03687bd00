//! A finding in words and numbers. Its serialized form is the JSON report's contract.

use serde::Serialize;

use super::Wording;
use crate::audit::{Finding, Rule, Severity};
use crate::load::Snapshot;
use crate::source::{FileName, Location, Place, Position};

/// How many characters an excerpt has on each side of what was found, and of that itself.
const CONTEXT: usize = 24;
const QUOTED: usize = 60;

#[derive(Serialize)]
pub struct Item {
    #[serde(serialize_with = "as_id")]
    pub rule: Rule,
    pub severity: Severity,
    package: Option<String>,
    case_id: Option<String>,
    field: Option<String>,
    form: Option<&'static str>,
    pub file: Option<String>,
    /// The file inside a zip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    pointer: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub end_line: Option<usize>,
    pub end_column: Option<usize>,
    pub reaches: Option<&'static [&'static str]>,
    pub solution: Option<String>,
    pub origin: Option<Origin>,
    pub accepted: bool,
    pub message: String,
    pub help: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
    /// The place as people read it.
    #[serde(skip)]
    pub at: String,
}

#[derive(Serialize)]
pub struct Origin {
    pub file: String,
    pub line: usize,
}

#[derive(Serialize)]
pub struct Excerpt {
    pub before: String,
    pub text: String,
    pub after: String,
}

impl Item {
    pub fn new(snapshot: &Snapshot, finding: &Finding, Wording { lang, reveal }: Wording) -> Self {
        let Location { file, start, end } = snapshot.location_of(finding);
        let exposure = finding.exposure.as_ref();
        let path_of = |file: &FileName| file.path().map(|path| path.display().to_string());
        Self {
            rule: finding.rule(),
            severity: finding.severity(),
            package: snapshot.name.clone(),
            case_id: finding.case_id.clone(),
            field: finding.field.clone(),
            form: exposure.and_then(|exposure| exposure.form).map(Into::into),
            file: path_of(&file),
            entry: if let FileName::Zipped { entry, .. } = &file {
                Some(entry.clone())
            } else {
                None
            },
            pointer: finding.pointer.as_ref().map(|pointer| {
                if reveal {
                    pointer.revealed().to_string()
                } else {
                    pointer.to_string()
                }
            }),
            line: start.map(|Position { line, .. }| line),
            column: start.map(|Position { column, .. }| column),
            end_line: end.map(|Position { line, .. }| line),
            end_column: end.map(|Position { column, .. }| column),
            reaches: finding.reach.map(|reach| {
                if reach == crate::audit::Reach::Contest {
                    &["practice", "contest"][..]
                } else {
                    &["practice"]
                }
            }),
            solution: snapshot.solution_of(finding).map(String::from),
            origin: finding.origin.as_ref().and_then(|origin| {
                Some(Origin {
                    file: path_of(&origin.file)?,
                    line: origin.line,
                })
            }),
            accepted: finding.accepted.is_some(),
            message: lang.message(finding, reveal),
            help: lang.help(finding),
            excerpt: finding.place().filter(|_| reveal).map(Excerpt::new),
            at: Location { file, start, end }.to_string(),
        }
    }
}

impl Excerpt {
    fn new(place: &Place) -> Self {
        let (before, after) = (place.text_before(), place.text_after());
        let on_line = |character: &char| !matches!(character, '\n' | '\r');
        let before: Vec<_> = before
            .chars()
            .rev()
            .take_while(on_line)
            .take(CONTEXT)
            .collect();
        let is_cut = place.text().chars().nth(QUOTED).is_some();
        Self {
            before: before.into_iter().rev().collect(),
            text: place.text().chars().take(QUOTED).collect(),
            after: if is_cut {
                "…".into()
            } else {
                after.chars().take_while(on_line).take(CONTEXT).collect()
            },
        }
    }
}

fn as_id<S: serde::Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.id())
}
