//! `--format sarif`: SARIF 2.1.0, with a result for each cause.

use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::cause::WordedCause;
use super::finding::viewers;
use super::spot::Spot;
use super::{Report, Section, json};
use crate::audit::{Rule, Severity};
use crate::messages::Lang;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    let rules = report.causes().map(|cause| cause.rule).sorted().dedup();
    let results = report.sections.iter().flat_map(|section| {
        section
            .causes
            .iter()
            .map(move |cause| result(section, cause, lang))
    });
    let errors = report
        .errors()
        .map(|error| notification("error", &error.message));
    let remarks = report
        .remarks()
        .into_iter()
        .map(|remark| notification("note", &remark));
    let run = json!({
        "tool": {"driver": {
            "name": "caselens",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules.map(|rule| descriptor(rule, lang)).collect_vec(),
        }},
        "invocations": [{
            "executionSuccessful": report.errors().next().is_none(),
            "toolExecutionNotifications": errors.chain(remarks).collect_vec(),
        }],
        "columnKind": "unicodeCodePoints",
        "results": results.collect_vec(),
        "properties": {"packages": json::packages(report)},
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    });
    json::write_pretty(&log, out)
}

fn descriptor(rule: Rule, lang: Lang) -> Value {
    let page = lang.page(rule);
    json!({
        "id": rule.id(),
        "shortDescription": {"text": page.what},
        "fullDescription": {"text": page.why},
        "defaultConfiguration": {"level": level(rule.severity())},
    })
}

fn result(section: &Section, cause: &WordedCause, lang: Lang) -> Value {
    let fingerprint = json!({"caselensCause/v1": cause.id.to_string()});
    let mut result = json!({
        "ruleId": cause.rule.id(),
        "level": level(cause.severity),
        "message": message(&[cause.message.as_str(), &cause.help].join(lang.semicolon())),
        "locations": location(&cause.spot).into_iter().collect_vec(),
        "fingerprints": fingerprint,
        "partialFingerprints": fingerprint,
        "properties": {"package": section.name, "cases": cause.cases, "reaches": cause.reach.map(viewers)},
    });
    if let Some(new) = cause.new {
        result["baselineState"] = json!(if new { "new" } else { "unchanged" });
    }
    if let Some(reason) = &cause.reason {
        result["suppressions"] = json!([{"kind": "external", "justification": reason}]);
    }
    result
}

fn location(spot: &Spot) -> Option<Value> {
    let mut physical = json!({"artifactLocation": {"uri": uri(&spot.file()?)}});
    if let Some(start) = spot.start()
        && spot.has_lines()
    {
        physical["region"] = match spot.end() {
            None => json!({"startLine": start.line}),
            Some(end) => json!({
                "startLine": start.line, "startColumn": start.column,
                "endLine": end.line, "endColumn": end.column,
            }),
        };
    }
    Some(json!({"physicalLocation": physical}))
}

fn uri(path: &str) -> String {
    let with_slashes = path.replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(with_slashes.trim_start_matches('/'), ESCAPED_IN_PATHS);
    if Path::new(path).is_absolute() {
        format!("file:///{encoded}")
    } else {
        encoded.to_string()
    }
}

fn notification(level: &str, text: &str) -> Value {
    json!({"level": level, "message": message(text)})
}

/// Even a plain message may hold a link, as `[text](target)`.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (")})
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}
