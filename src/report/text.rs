//! The report for people: causes in the manner of a compiler's diagnostics, then the verdict.
//!
//! No line starts with a user's text, so none can start a command in a CI log.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::cause::WordedCause;
use super::finding::Excerpt;
use super::terminal::{BOLD, GOOD, MARGIN, harmless, padding, style_of, style_of_verdict};
use super::{Report, Section, WordedError};
use crate::audit::{Rule, Severity};
use crate::messages::{Lang, Term};

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    for cause in report.causes().filter(|cause| cause.is_pressing()) {
        if cause.severity != Severity::Note || !report.is_bank {
            write_cause(cause, lang, out)?;
        }
    }
    if report.is_bank {
        write_folded_notes(report, out)?;
    }
    for remark in report.remarks() {
        let style = style_of(Severity::Note);
        writeln!(
            out,
            "{style}{}{style:#}: {}",
            lang.severity(Severity::Note),
            harmless(&remark)
        )?;
    }
    write_summary(report, out)
}

/// What follows the causes: those that are fixed, each verdict, and what it rests on.
pub fn write_summary(report: &Report, out: &mut impl Write) -> io::Result<()> {
    write_fixed(report, out)?;
    if report.is_bank && report.settings.baseline.is_none() {
        write_table(report, out)?;
    }
    write_conclusion(report, out)
}

pub fn write_error(error: &WordedError, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    let style = style_of(Severity::Error);
    writeln!(
        out,
        "{style}{}{style:#}: {}",
        lang.severity(Severity::Error),
        harmless(&error.message)
    )?;
    write_line(Term::Help, error.help, lang, out)
}

fn write_line(term: Term, text: &str, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}{}{}",
        lang.term(term),
        lang.colon(),
        harmless(text)
    )
}

fn write_heading(
    rule: Rule,
    severity: Severity,
    message: &str,
    lang: Lang,
    out: &mut impl Write,
) -> io::Result<()> {
    let style = style_of(severity);
    let severity = lang.severity(severity);
    writeln!(
        out,
        "{style}{severity}[{rule}]{style:#}{BOLD}: {}{BOLD:#}",
        harmless(message)
    )
}

fn write_cause(cause: &WordedCause, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    write_heading(cause.rule, cause.severity, &cause.message, lang, out)?;
    writeln!(
        out,
        "  {MARGIN}-->{MARGIN:#} {}",
        harmless(&cause.spot.to_string())
    )?;
    if let Some(code) = &cause.code {
        writeln!(out, "   {MARGIN}|{MARGIN:#} {}", harmless(code))?;
    }
    if let Some(excerpt) = &cause.excerpt {
        write_excerpt(excerpt, cause.severity, out)?;
    }
    let notes = cause.notes(lang);
    let lines = notes
        .iter()
        .map(|(term, note)| (*term, note))
        .chain([(Term::Help, &cause.help)]);
    for (term, note) in lines {
        write!(out, "   {MARGIN}={MARGIN:#} ")?;
        write_line(term, note, lang, out)?;
    }
    writeln!(out)
}

fn write_excerpt(excerpt: &Excerpt, severity: Severity, out: &mut impl Write) -> io::Result<()> {
    let style = style_of(severity);
    let [before, text, after] =
        [&excerpt.before, &excerpt.text, &excerpt.after].map(|part| harmless(part));
    let indent = " ".repeat(before.width());
    let carets = "^".repeat(text.width().max(1));
    writeln!(
        out,
        "   {MARGIN}|{MARGIN:#} {before}{style}{text}{style:#}{after}"
    )?;
    writeln!(
        out,
        "   {MARGIN}|{MARGIN:#} {indent}{style}{carets}{style:#}"
    )
}

/// Most of a bank's packages have the same few notes, which one by one would bury its errors.
fn write_folded_notes(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    let mut places = BTreeMap::<Rule, Vec<String>>::new();
    for section in &report.sections {
        let notes = section
            .causes
            .iter()
            .filter(|cause| cause.severity == Severity::Note && cause.is_pressing());
        for note in notes {
            let place = if note.rule == Rule::UnreachedOutput {
                note.spot.to_string()
            } else {
                section.name.clone()
            };
            places.entry(note.rule).or_default().push(place);
        }
    }
    for (rule, places) in places {
        write_heading(rule, Severity::Note, lang.page(rule).what, lang, out)?;
        writeln!(
            out,
            "  {MARGIN}-->{MARGIN:#} {}\n",
            harmless(&places.iter().dedup().join(", "))
        )?;
    }
    Ok(())
}

fn write_fixed(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    for fixed in report.sections.iter().flat_map(|section| &section.fixed) {
        let heading = lang.term(Term::Fixed);
        writeln!(
            out,
            "{GOOD}{heading}[{}]{GOOD:#}: {}",
            fixed.rule,
            harmless(&fixed.describe(lang))
        )?;
    }
    Ok(())
}

fn write_table(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    let terms = [
        Term::Verdict,
        Term::LeaksColumn,
        Term::ErrorsColumn,
        Term::WarningsColumn,
        Term::PackageColumn,
        Term::Basis,
    ];
    let headings = terms.map(|term| lang.term(term).to_owned());
    let rows: Vec<_> = report
        .sections
        .iter()
        .map(|section| row(section, lang))
        .collect();
    let width_of = |column: usize| {
        rows.iter()
            .chain([&headings])
            .map(|row| row[column].width())
            .max()
            .unwrap_or_default()
    };
    let widths: [_; 6] = std::array::from_fn(width_of);
    let styles = report
        .sections
        .iter()
        .map(|section| style_of_verdict(section.verdict));
    for (style, row) in [(BOLD, &headings)].into_iter().chain(styles.zip(&rows)) {
        let [verdict, leaks, errors, warnings, name, basis] = row;
        write!(
            out,
            "{style}{verdict}{style:#}{}",
            padding(verdict, widths[0])
        )?;
        for (count, width) in [leaks, errors, warnings].into_iter().zip(&widths[1..]) {
            write!(out, "  {}{count}", padding(count, *width))?;
        }
        writeln!(out, "  {name}{}  {basis}", padding(name, widths[4]))?;
    }
    writeln!(out)
}

fn row(section: &Section, lang: Lang) -> [String; 6] {
    let tally = section.tally;
    let count = |count: usize| {
        if count == 0 {
            "-".to_owned()
        } else {
            count.to_string()
        }
    };
    let mut basis = vec![section.basis(lang)];
    basis.extend(section.score_range(lang));
    basis.extend((!section.gaps.is_empty()).then(|| lang.gaps(&section.gaps)));
    [
        lang.verdict(section.verdict).to_owned(),
        count(tally.leaks),
        count(tally.other_errors()),
        count(tally.warnings),
        harmless(&section.name),
        basis.join(lang.semicolon()),
    ]
}

fn write_conclusion(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    for section in &report.sections {
        for applied in section.used_exceptions() {
            let package = if report.is_bank {
                format!("{}: ", section.name)
            } else {
                String::new()
            };
            write_line(
                Term::Accepted,
                &format!("{package}{}", lang.exception(applied)),
                lang,
                out,
            )?;
        }
    }
    let only = report.only();
    if let Some(section) = only
        && !section.scores.is_empty()
    {
        write_line(Term::Scores, &lang.scores(&section.scores), lang, out)?;
    }
    let lines = only
        .and_then(|section| section.lines)
        .and_then(|lines| lang.lines_reached((lines.reached, lines.all)));
    writeln!(
        out,
        "{}",
        lang.list([lang.coverage(&report.tally())].into_iter().chain(lines))
    )?;
    if let Some(digest) = only.and_then(|section| section.digest) {
        write_line(Term::Digest, &digest.to_string(), lang, out)?;
    }
    let style = report
        .sections
        .first()
        .map_or(BOLD, |worst| style_of_verdict(worst.verdict));
    writeln!(out, "{style}{}{style:#}", report.conclusion())?;
    match report.changes() {
        Some(changes) => writeln!(out, "{BOLD}{changes}{BOLD:#}"),
        None if report.fails_at(Severity::Error) && !report.settings.wording.reveal => {
            writeln!(out, "{}", lang.term(Term::ExplainHint))
        }
        None => Ok(()),
    }
}
