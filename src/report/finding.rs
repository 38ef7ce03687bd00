//! A finding in words and numbers: an item of the JSON report's `findings`.

use serde::Serialize;

use super::Wording;
use super::spot::Spot;
use crate::audit::{Finding, Reach, Severity};
use crate::idx::Idx;
use crate::load::Snapshot;
use crate::source::Place;

/// How many characters an excerpt has on each side of what was found, and of that itself: a line of a terminal in all.
const CONTEXT: usize = 24;
const QUOTED: usize = 60;

#[derive(Serialize)]
pub struct WordedFinding {
    rule: &'static str,
    severity: Severity,
    package: Option<String>,
    case_id: Option<String>,
    field: Option<String>,
    form: Option<&'static str>,
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<String>,
    pointer: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
    reaches: Option<&'static [&'static str]>,
    solution: Option<String>,
    origin: Option<JsonOrigin>,
    cause: String,
    accepted: bool,
    reason: Option<String>,
    message: String,
    help: String,
    evidence: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    excerpt: Option<Excerpt>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    quotes: Vec<String>,
}

#[derive(Serialize)]
struct JsonOrigin {
    file: String,
    line: usize,
}

#[derive(Serialize)]
pub struct Excerpt {
    pub before: String,
    pub text: String,
    pub after: String,
}

impl WordedFinding {
    pub fn new(
        snapshot: &Snapshot,
        index: Idx<Finding>,
        Wording { lang, reveal }: Wording,
    ) -> Self {
        let finding = &snapshot.findings[index];
        let spot = Spot::new(snapshot.location_of(finding));
        let pointer = finding.pointer.as_ref().map(|pointer| {
            if reveal {
                pointer.revealed().to_string()
            } else {
                pointer.to_string()
            }
        });
        let origin = finding.origin.as_ref().and_then(|origin| {
            Some(JsonOrigin {
                file: origin.file.path()?.display().to_string(),
                line: origin.line,
            })
        });
        let quotes = if reveal {
            lang.quotes(finding)
        } else {
            Vec::new()
        };
        Self {
            rule: finding.rule().id(),
            severity: finding.severity(),
            package: snapshot.name.clone(),
            case_id: finding.case_id.clone(),
            field: finding.field.clone(),
            form: finding
                .exposure
                .as_ref()
                .and_then(|exposure| exposure.form)
                .map(Into::into),
            file: spot.file(),
            entry: spot.entry().map(String::from),
            pointer,
            line: spot.line(),
            column: spot.start().map(|start| start.column),
            end_line: spot.end().map(|end| end.line),
            end_column: spot.end().map(|end| end.column),
            reaches: finding.reach.map(Reach::viewers),
            solution: snapshot.solution_of(finding).map(String::from),
            origin,
            cause: snapshot.causes[snapshot.cause_of(index)].id.to_string(),
            accepted: finding.accepted.is_some(),
            reason: finding.accepted.clone(),
            message: lang.message(finding, reveal),
            help: lang.help(finding),
            evidence: lang.evidence(finding),
            excerpt: Excerpt::of(finding, reveal),
            quotes: quotes.into_iter().map(|(_, text)| text).collect(),
        }
    }
}

impl Excerpt {
    pub fn of(finding: &Finding, reveal: bool) -> Option<Self> {
        if reveal {
            finding.place().map(Self::new)
        } else {
            None
        }
    }

    pub fn new(place: &Place) -> Self {
        let is_on_line = |character: &char| !matches!(character, '\n' | '\r');
        let before: Vec<_> = place
            .text_before()
            .chars()
            .rev()
            .take_while(is_on_line)
            .take(CONTEXT)
            .collect();
        let after = match place.text().chars().nth(QUOTED) {
            Some(_) => "…".to_owned(),
            None => place
                .text_after()
                .chars()
                .take_while(is_on_line)
                .take(CONTEXT)
                .collect(),
        };
        Self {
            before: before.into_iter().rev().collect(),
            text: place.text().chars().take(QUOTED).collect(),
            after,
        }
    }
}
