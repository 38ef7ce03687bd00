//! `--format markdown`: the sheet that a reviewer files with an organiser.

mod escape;

use std::io::{self, Write};

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::cause::WordedCause;
use super::{Report, Section, table};
use crate::audit::{CheckName, Rule, Severity};
use crate::messages::{Lang, Term};
use escape::{code, in_cell, plain, sentence};

/// Enough to tell versions of a package apart at a glance. Its section has the whole digest.
const SHORT_DIGEST: usize = 12;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    let stamp = format!(
        "caselens {} · {}",
        env!("CARGO_PKG_VERSION"),
        jiff::ZonedDateTime::now().date()
    );
    writeln!(out, "# {}\n\n{stamp}\n", lang.term(Term::SheetTitle))?;
    write_table(report, out)?;
    for line in report
        .conclusion()
        .lines()
        .map(String::from)
        .chain(report.changes())
    {
        writeln!(out, "- {}", capitalized(&sentence(&line)))?;
    }
    for remark in &report.remarks {
        writeln!(out, "- {}", sentence(remark))?;
    }
    if report.causes().any(|cause| cause.rule == Rule::CallFrames) {
        let rule = code(Rule::CallFrames.id());
        writeln!(out, "- {} ({rule})", lang.term(Term::CallFrames))?;
    }
    writeln!(out, "\n{}", lang.term(Term::Signature))?;
    write_key(report, out)?;
    for section in &report.sections {
        write_section(section, &stamp, lang, out)?;
    }
    Ok(())
}

/// Problems by checks, which shows at a glance what was not looked at.
fn write_table(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    let headings = [lang.term(Term::Problem), lang.term(Term::Verdict)].into_iter();
    let checks = CheckName::iter().map(|name| lang.check_name(name));
    let headings = headings.chain(checks).chain([lang.term(Term::Digest)]);
    write_row(headings.map(capitalized), out)?;
    writeln!(
        out,
        "|---|---|{}---|",
        ":-:|".repeat(CheckName::iter().len())
    )?;
    for section in &report.sections {
        let verdict = format!("**{}**", lang.verdict(section.verdict));
        let about = [
            name_of(section, lang),
            lang.list([verdict, section.caveats(lang)]),
        ];
        let marks = section
            .checks
            .iter()
            .map(|it| lang.check_mark(it.state).to_owned());
        let digest = section.digest.map(|it| code(&it.hex()[..SHORT_DIGEST]));
        let cells = about
            .into_iter()
            .chain(marks)
            .chain([digest.unwrap_or_default()]);
        write_row(cells, out)?;
    }
    writeln!(out, "\n{}\n", table::key(lang))
}

fn write_row(cells: impl IntoIterator<Item = String>, out: &mut impl Write) -> io::Result<()> {
    let mut cells = cells.into_iter().map(|cell| in_cell(&cell));
    writeln!(out, "| {} |", cells.join(" | "))
}

/// What the verdicts and the checks mean, for a reader who has only the paper.
fn write_key(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    let [heading, key] = [Term::SheetKeyHeading, Term::SheetKey].map(|term| lang.term(term));
    writeln!(out, "\n## {heading}\n\n{key}\n")?;
    let verdicts = report.sections.iter().map(|it| it.verdict).dedup();
    for verdict in verdicts {
        let (word, meaning) = (lang.verdict(verdict), lang.meaning(verdict));
        writeln!(out, "- **{word}**{}{meaning}", lang.colon())?;
    }
    writeln!(out, "\n{}\n", lang.term(Term::SheetChecks))?;
    for name in CheckName::iter() {
        let (word, meaning) = (lang.check_name(name), lang.check_meaning(name));
        writeln!(out, "- **{word}**{}{meaning}", lang.colon())?;
    }
    Ok(())
}

fn write_checks(section: &Section, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    writeln!(out)?;
    let headings = [Term::Check, Term::State, Term::Evidence];
    write_row(headings.map(|term| capitalized(lang.term(term))), out)?;
    writeln!(out, "|---|---|---|")?;
    for check in &section.checks {
        let state = format!(
            "{} {}",
            lang.check_mark(check.state),
            lang.check_state(check.state)
        );
        let name = lang.check_name(check.name).to_owned();
        write_row([name, state, sentence(&check.message)], out)?;
    }
    Ok(())
}

/// A section says all that its setter needs, so that it can be sent without the rest.
fn write_section(
    section: &Section,
    stamp: &str,
    lang: Lang,
    out: &mut impl Write,
) -> io::Result<()> {
    let title = section
        .title
        .as_deref()
        .map(|title| format!(" {}", plain(title)));
    writeln!(
        out,
        "\n## {}{}\n",
        name_of(section, lang),
        title.unwrap_or_default()
    )?;
    writeln!(out, "- **{}**", capitalized(&section.conclusion(lang)))?;
    let mut item = |term, text: &str| writeln!(out, "- {}", labelled(term, text, lang));
    if let Some(scores) = &section.worded_scores {
        item(Term::Scores, &plain(scores))?;
    }
    if let Some(digest) = section.digest {
        item(Term::Digest, &code(&digest.to_string()))?;
    }
    item(Term::CheckedBy, stamp)?;
    for remark in &section.remarks {
        item(Term::Remark, &sentence(remark))?;
    }
    for error in &section.errors {
        item(
            Term::Unreadable,
            &sentence(&[&error.message, error.help].join(lang.semicolon())),
        )?;
    }
    if section.digest.is_some() || section.errors.is_empty() {
        write_checks(section, lang, out)?;
    }

    let open = section
        .causes
        .iter()
        .filter(|cause| (!cause.accepted || cause.is_pressing()) && cause.rule != Rule::CallFrames);
    let (notes, faults): (Vec<_>, Vec<_>) =
        open.partition(|cause| cause.severity == Severity::Note);
    let faults = faults.into_iter().map(|cause| fault(cause, lang));
    write_list(Term::ToFix, "1.", faults, lang, out)?;
    let fixed = section
        .fixed
        .iter()
        .map(|fixed| format!("{} {}", code(fixed.rule), plain(&fixed.describe(lang))));
    write_list(Term::Fixed, "-", fixed, lang, out)?;
    let exceptions = section
        .used_exceptions()
        .map(|applied| plain(&lang.exception(applied)));
    write_list(Term::Exceptions, "-", exceptions, lang, out)?;
    write_list(
        Term::Notes,
        "-",
        notes.into_iter().map(|cause| headline(cause, lang)),
        lang,
        out,
    )
}

fn write_list(
    heading: Term,
    bullet: &str,
    items: impl Iterator<Item = String>,
    lang: Lang,
    out: &mut impl Write,
) -> io::Result<()> {
    for (index, item) in items.enumerate() {
        if index == 0 {
            writeln!(out, "\n### {}\n", capitalized(lang.term(heading)))?;
        }
        writeln!(
            out,
            "{} {item}",
            bullet.replace('1', &(index + 1).to_string())
        )?;
    }
    Ok(())
}

fn fault(cause: &WordedCause, lang: Lang) -> String {
    let kind = if cause.rule.is_leak() {
        lang.term(Term::Leak)
    } else {
        lang.severity(cause.severity)
    };
    let age = if cause.new == Some(true) {
        lang.term(Term::NewMark)
    } else {
        ""
    };
    let mut lines = vec![format!(
        "**{}{age}** · {}",
        capitalized(kind),
        headline(cause, lang)
    )];
    lines.extend(cause.code.as_deref().map(code));
    lines.extend(cause.excerpt.iter().map(|excerpt| code(&excerpt.text)));
    lines.extend(
        cause
            .notes(lang)
            .iter()
            .map(|(term, note)| labelled(*term, &sentence(note), lang)),
    );
    lines.extend(
        cause
            .quotes
            .iter()
            .map(|(term, text)| labelled(*term, &code(text), lang)),
    );
    lines.push(labelled(Term::Fix, &sentence(&cause.help), lang));
    // Deep enough to stay inside an item whose number has two digits.
    lines.iter().join("\n    - ")
}

fn headline(cause: &WordedCause, lang: Lang) -> String {
    let message = format!("{} ({})", sentence(&cause.message), code(cause.rule.id()));
    match cause.place_in_package.as_str() {
        "" => message,
        place => format!("{}{}{message}", code(place), lang.colon()),
    }
}

fn name_of(section: &Section, lang: Lang) -> String {
    if section.name.is_empty() {
        lang.term(Term::NoPackage).to_owned()
    } else {
        code(&section.name)
    }
}

fn labelled(term: Term, text: &str, lang: Lang) -> String {
    format!("{}{}{text}", capitalized(lang.term(term)), lang.colon())
}

fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().map(|first| first.to_ascii_uppercase());
    first.into_iter().chain(characters).collect()
}
