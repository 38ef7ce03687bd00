//! `--format json`. The keys here and in `finding` are a contract.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::baseline::Fixed;
use super::cause::WordedCause;
use super::checks::WordedCheck;
use super::finding::WordedFinding;
use super::{Report, Section};
use crate::audit::{Depth, Gap, Reach, Severity, Verdict};
use crate::config::{Agreed, Applied};
use crate::source::printable::printable_json;
use crate::tally::Tally;

pub const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    findings: Vec<&'a WordedFinding>,
    causes: Vec<JsonCause<'a>>,
    packages: Vec<JsonPackage<'a>>,
    summary: Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed: Option<Vec<&'a Fixed>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<JsonFailure<'a>>,
}

#[derive(Serialize)]
struct JsonCause<'a> {
    id: String,
    rule: &'static str,
    severity: Severity,
    package: Option<&'a str>,
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<&'a str>,
    line: Option<usize>,
    cases: &'a [String],
    findings: usize,
    other_rules: Vec<&'static str>,
    reaches: Option<&'static [&'static str]>,
    solutions: &'a [String],
    accepted: bool,
    new: Option<bool>,
    message: &'a str,
    help: &'a str,
}

#[derive(Serialize)]
pub struct JsonPackage<'a> {
    name: &'a str,
    verdict: Verdict,
    digest: Option<String>,
    hidden_cases: usize,
    results: usize,
    runs: usize,
    scores: BTreeMap<&'a str, Option<f64>>,
    writing_lines: Option<usize>,
    reached_lines: Option<usize>,
    accepted: usize,
    checks: &'a [WordedCheck],
    warnings: usize,
    mock_llm: bool,
    depth: Depth,
    gaps: &'a [Gap],
    exceptions: Vec<JsonException<'a>>,
}

#[derive(Serialize)]
struct JsonException<'a> {
    rule: Option<&'static str>,
    case: Option<&'a str>,
    file: Option<&'a str>,
    cause: Option<&'a str>,
    reaches: Option<&'static [&'static str]>,
    cases: Option<usize>,
    reason: &'a str,
    findings: usize,
}

#[derive(Serialize)]
struct JsonFailure<'a> {
    package: &'a str,
    file: Option<&'a str>,
    message: &'a str,
    help: &'static str,
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let sections = || report.sections.iter();
    let causes = sections().flat_map(|section| {
        section
            .causes
            .iter()
            .map(|cause| JsonCause::new(section, cause))
    });
    let fixed = sections().flat_map(|section| &section.fixed);
    let failures = report.errors().map(|error| JsonFailure {
        package: &error.package,
        file: error.file.as_deref(),
        message: &error.message,
        help: error.help,
    });
    let document = Document {
        schema: SCHEMA,
        findings: sections().flat_map(|section| &section.findings).collect(),
        causes: causes.collect(),
        packages: packages(report),
        summary: sections().map(|section| section.detailed_tally).sum(),
        fixed: report.settings.baseline.is_some().then(|| fixed.collect()),
        remarks: report.remarks(),
        failures: failures.collect(),
    };
    write_pretty(&document, out)
}

pub fn write_pretty(document: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "{}",
        printable_json(&serde_json::to_string_pretty(document)?)
    )
}

pub fn packages(report: &Report) -> Vec<JsonPackage<'_>> {
    let named = report
        .sections
        .iter()
        .filter(|section| !section.name.is_empty());
    named.map(JsonPackage::new).collect()
}

impl<'a> JsonCause<'a> {
    fn new(section: &'a Section, cause: &'a WordedCause) -> Self {
        Self {
            id: cause.id.to_string(),
            rule: cause.rule.id(),
            severity: cause.severity,
            package: Some(section.name.as_str()).filter(|name| !name.is_empty()),
            file: cause.spot.file(),
            entry: cause.spot.entry(),
            line: cause.spot.line(),
            cases: &cause.cases,
            findings: cause.findings,
            other_rules: cause.other_rules.iter().map(|rule| rule.id()).collect(),
            reaches: cause.reach.map(Reach::viewers),
            solutions: &cause.shown_by,
            accepted: cause.accepted,
            new: cause.new,
            message: &cause.message,
            help: &cause.help,
        }
    }
}

impl<'a> JsonPackage<'a> {
    fn new(section: &'a Section) -> Self {
        let tally = section.detailed_tally;
        Self {
            name: &section.name,
            verdict: section.verdict,
            digest: section.digest.map(|digest| digest.to_string()),
            hidden_cases: tally.hidden_cases,
            results: tally.results,
            runs: tally.runs,
            scores: section
                .scores
                .iter()
                .map(|(name, points)| (name.as_str(), *points))
                .collect(),
            writing_lines: section.lines.map(|lines| lines.all),
            reached_lines: section.lines.map(|lines| lines.reached),
            accepted: tally.accepted,
            checks: &section.checks,
            warnings: section.tally.warnings,
            mock_llm: section.has_mock_llm,
            depth: section.depth,
            gaps: &section.gaps,
            exceptions: section.used_exceptions().map(JsonException::new).collect(),
        }
    }
}

impl<'a> JsonException<'a> {
    fn new(
        Applied {
            exception,
            findings,
        }: &'a Applied,
    ) -> Self {
        let agreed = exception.cause.as_ref();
        Self {
            rule: exception.rule.map(|rule| rule.id()),
            case: exception.case.as_deref(),
            file: exception.file.as_deref(),
            cause: agreed.map(|agreed| agreed.id.as_str()),
            reaches: agreed.and_then(Agreed::reach).map(Reach::viewers),
            cases: agreed.and_then(|agreed| agreed.cases),
            reason: &exception.reason,
            findings: *findings,
        }
    }
}
