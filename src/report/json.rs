//! `--format json`.

use std::io::{self, Write};

use serde::Serialize;

use super::{Item, Report};
use crate::source::printable::printable_json;
use crate::tally::Tally;

const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    findings: Vec<&'a Item>,
    summary: Tally,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
    /// The packages of a bank that could not be checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<Unchecked<'a>>,
}

#[derive(Serialize)]
struct Unchecked<'a> {
    package: &'a str,
    message: String,
    help: &'static str,
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let (lang, reveal) = (report.wording.lang, report.wording.reveal);
    let failures = report.failures().map(|(package, error)| Unchecked {
        package,
        message: lang.error(error, reveal),
        help: lang.remedy(error),
    });
    let document = Document {
        schema: SCHEMA,
        findings: report.items().collect(),
        summary: report.tally(),
        remarks: report.remarks().collect(),
        failures: failures.collect(),
    };
    writeln!(
        out,
        "{}",
        printable_json(&serde_json::to_string_pretty(&document)?)
    )
}
