//! `--format github`: workflow commands that annotate a pull request.
//!
//! Every line is a command of ours or holds no user's text, so no data can start a command.

use std::io::{self, Write};

use super::{Item, Report};
use crate::audit::Severity;
use crate::messages::{Lang, Term};
use crate::source::printable::printable;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let (lang, tally) = (report.wording.lang, report.tally());
    for item in report.items().filter(|item| !item.accepted) {
        annotate(item, lang, out)?;
    }
    for (_, error) in report.failures() {
        let file = error
            .file
            .as_ref()
            .and_then(|file| file.path())
            .map(|path| ("file", path.display().to_string()));
        let message = format!(
            "{}\n{}",
            lang.error(error, report.wording.reveal),
            lang.remedy(error)
        );
        command(
            "error",
            file.into_iter().chain([("title", "caselens".into())]),
            &message,
            out,
        )?;
    }
    report
        .remarks()
        .try_for_each(|remark| command("notice", [("title", "caselens".into())], &remark, out))?;
    writeln!(out, "{}\n{}", lang.totals(&tally), lang.coverage(&tally))
}

fn annotate(item: &Item, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    let level = match item.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    // GitHub takes columns only within one line, and a zip has no lines.
    let is_one_line = item.line == item.end_line;
    let numbers = [
        ("line", item.line),
        ("endLine", item.end_line),
        ("col", item.column.filter(|_| is_one_line)),
        ("endColumn", item.end_column.filter(|_| is_one_line)),
    ];
    let has_lines = item.file.is_some() && item.entry.is_none();
    let numbers = numbers
        .into_iter()
        .filter(|_| has_lines)
        .filter_map(|(name, number)| Some((name, number?.to_string())));
    let properties = item
        .file
        .clone()
        .map(|file| ("file", file))
        .into_iter()
        .chain(numbers)
        .chain([("title", item.rule.id().into())]);
    let mut lines = vec![item.message.clone()];
    lines.extend((!has_lines).then(|| item.at.clone()));
    lines.extend(
        item.solution
            .iter()
            .map(|solution| format!("{}: {solution}", lang.term(Term::ShownBy))),
    );
    lines.extend(item.excerpt.iter().map(|excerpt| excerpt.text.clone()));
    lines.push(format!("{}: {}", lang.term(Term::Help), item.help));
    command(level, properties, &lines.join("\n"), out)
}

fn command(
    level: &str,
    properties: impl IntoIterator<Item = (&'static str, String)>,
    message: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    let property = |(name, value): (_, String)| {
        format!(
            "{name}={}",
            escape(&value).replace(':', "%3A").replace(',', "%2C")
        )
    };
    let properties: Vec<_> = properties.into_iter().map(property).collect();
    writeln!(
        out,
        "::{level} {}::{}",
        properties.join(","),
        escape(message)
    )
}

fn escape(text: &str) -> String {
    printable(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
    .into_owned()
}
