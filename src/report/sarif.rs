//! `--format sarif`: SARIF 2.1.0, as GitHub's code scanning reads it, with a result for each open cause.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, path};

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::cause::WordedCause;
use super::spot::Spot;
use super::{Report, Section, json};
use crate::audit::{Reach, Rule, Severity};
use crate::messages::{Lang, Term};
use crate::package::{EVALUATOR, MANIFEST};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    // GitHub ignores `suppressions`, so an accepted cause would be an open alert.
    let causes = report.sections.iter().flat_map(|section| {
        let causes = section.causes.iter();
        let open = causes.filter(|cause| !cause.accepted || cause.is_pressing());
        open.map(move |cause| (section, cause))
    });
    let rules = causes.clone().map(|(_, cause)| cause.rule).sorted().dedup();
    let results = causes.map(|(section, cause)| result(section, cause, lang));
    let unchecked = (report.unchecked().into_iter()).map(|line| notification("warning", &line));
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
            "toolExecutionNotifications": errors.chain(unchecked).chain(remarks).collect_vec(),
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
    let examples = [(Term::BadExample, page.bad), (Term::GoodExample, page.good)];
    let examples =
        examples.map(|(term, code)| format!("{}\n\n```python\n{code}```", lang.term(term)));
    let help = [page.what, page.why, &examples.join("\n\n")].join("\n\n");
    json!({
        "id": rule.id(),
        "shortDescription": {"text": page.what},
        "fullDescription": {"text": page.why},
        "help": {"text": help, "markdown": help},
        "defaultConfiguration": {"level": level(rule.severity())},
    })
}

fn result(section: &Section, cause: &WordedCause, lang: Lang) -> Value {
    let id = cause.id.to_string();
    let mut result = json!({
        "ruleId": cause.rule.id(),
        "level": level(cause.severity),
        "message": message(&[cause.message.as_str(), &cause.help].join(lang.semicolon())),
        "locations": location(section, &cause.spot).into_iter().collect_vec(),
        "fingerprints": {"caselensCause/v1": id},
        // GitHub follows an alert by this key alone. A hash of the line itself could give data away.
        "partialFingerprints": {"caselensCause/v1": id, "primaryLocationLineHash": format!("{id}:1")},
        "properties": {"package": section.name, "cases": cause.cases, "reaches": cause.reach.map(Reach::viewers)},
    });
    if let Some(new) = cause.new {
        result["baselineState"] = json!(if new { "new" } else { "unchanged" });
    }
    result
}

/// GitHub shows a result only at a line of a file, so one that has no line gets the first.
fn location(section: &Section, spot: &Spot) -> Option<Value> {
    let own = spot.file().map(PathBuf::from);
    let mut places = own.iter().chain(&section.root);
    let file = places.find_map(|path| file_standing_for(path))?;
    let start = spot
        .start()
        .filter(|_| spot.has_lines() && own.as_ref() == Some(&file));
    let region = match (start, spot.end()) {
        (None, _) => json!({"startLine": 1}),
        (Some(start), None) => json!({"startLine": start.line}),
        (Some(start), Some(end)) => json!({
            "startLine": start.line, "startColumn": start.column,
            "endLine": end.line, "endColumn": end.column,
        }),
    };
    Some(json!({"physicalLocation": {"artifactLocation": {"uri": uri(&file)}, "region": region}}))
}

/// A file stands for itself, and a package's manifest, evaluator or first file for its folder.
fn file_standing_for(path: &Path) -> Option<PathBuf> {
    let usual = [MANIFEST, EVALUATOR].map(|name| path.join(name));
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let plain = entries
        .filter_entry(|it| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b"."));
    let others = plain.flatten().map(|entry| entry.into_path());
    usual.into_iter().chain(others).find(|file| file.is_file())
}

/// From the working folder, which is the repository's root in a workflow.
fn uri(file: &Path) -> String {
    let absolute = path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let inside = env::current_dir()
        .ok()
        .and_then(|here| absolute.strip_prefix(here).ok());
    let with_slashes =
        (inside.unwrap_or(&absolute).to_string_lossy()).replace(path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(with_slashes.trim_start_matches('/'), ESCAPED_IN_PATHS);
    match inside {
        Some(_) => encoded.to_string(),
        None => format!("file:///{encoded}"),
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
