//! The report for people: causes in the manner of a compiler's diagnostics, then the verdict.
//!
//! No line starts with a user's text, so none can start a command in a CI log.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::cause::WordedCause;
use super::finding::Excerpt;
use super::terminal::{BOLD, GOOD, MARGIN, harmless, style_of, style_of_verdict};
use super::{Report, WordedError, table};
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

/// What follows the causes: those that are fixed, the checks and the verdict.
pub fn write_summary(report: &Report, out: &mut impl Write) -> io::Result<()> {
    write_fixed(report, out)?;
    match report.only() {
        Some(only) => table::write_checks(only, report.lang(), out)?,
        None => table::write_bank(report, out)?,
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
        .chain(&cause.quotes)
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

fn write_conclusion(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    for section in &report.sections {
        for applied in section.used_exceptions() {
            let exception = report.about(section, &lang.exception(applied));
            write_line(Term::Accepted, &exception, lang, out)?;
        }
    }
    let only = report.only();
    if let Some(scores) = only.and_then(|section| section.worded_scores.as_ref()) {
        write_line(Term::Scores, scores, lang, out)?;
    }
    writeln!(out, "{}", lang.coverage(&report.tally()))?;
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
