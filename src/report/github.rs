//! `--format github`: workflow commands that annotate a pull request.
//!
//! Every line is a command of ours or starts with our words, so no data can start a command.

use std::io::{self, Write};

use itertools::Itertools;

use super::cause::WordedCause;
use super::{Report, text};
use crate::audit::{Rule, Severity};
use crate::messages::{Lang, Term};
use crate::source::printable::printable;

type Property = (&'static str, String);

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    // GitHub shows only ten errors a step, so a bank's leaks come before any of its other errors.
    let pressing = report.causes().filter(|cause| cause.is_pressing());
    let mut has_frames = false;
    let pressing = pressing.filter(|cause| {
        cause.rule != Rule::CallFrames || !std::mem::replace(&mut has_frames, true)
    });
    for cause in pressing.sorted_by_key(|cause| (cause.severity, std::cmp::Reverse(cause.reach))) {
        annotate(cause, lang, out)?;
    }
    let title = || ("title", "caselens".to_owned());
    for error in report.errors() {
        let file = error.file.clone().map(|file| ("file", file));
        let message = format!("{}\n{}", error.message, error.help);
        command("error", file.into_iter().chain([title()]), &message, out)?;
    }
    for line in report.unchecked() {
        command("warning", [title()], &line, out)?;
    }
    for remark in report.remarks() {
        command("notice", [title()], &remark, out)?;
    }
    text::write_summary(report, out)
}

fn annotate(cause: &WordedCause, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    let level = match cause.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let mut lines = vec![cause.message.clone()];
    if !cause.spot.has_lines() {
        lines.push(cause.spot.to_string());
    }
    lines.extend(cause.excerpt.iter().map(|excerpt| excerpt.text.clone()));
    for (term, note) in cause
        .notes(lang)
        .into_iter()
        .chain(cause.quotes.clone())
        .chain([(Term::Help, cause.help.clone())])
    {
        lines.push(format!("{}{}{note}", lang.term(term), lang.colon()));
    }
    command(level, properties(cause), &lines.join("\n"), out)
}

fn properties(cause: &WordedCause) -> Vec<Property> {
    let spot = &cause.spot;
    let mut properties: Vec<_> = spot.file().map(|file| ("file", file)).into_iter().collect();
    let mut add = |name, number: usize| properties.push((name, number.to_string()));
    if let Some(start) = spot.start()
        && spot.has_lines()
    {
        add("line", start.line);
        if let Some(end) = spot.end() {
            add("endLine", end.line);
            // GitHub takes columns only within one line.
            if end.line == start.line {
                add("col", start.column);
                add("endColumn", end.column);
            }
        }
    }
    properties.push(("title", cause.rule.id().to_owned()));
    properties
}

fn command(
    level: &str,
    properties: impl IntoIterator<Item = Property>,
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
