//! The report for people: diagnostics in the manner of a compiler, then totals.

use std::cmp::Reverse;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use foldhash::HashMap;
use unicode_width::UnicodeWidthStr;

use super::{BOLD, Item, Report, Section, Wording, style_of};
use crate::audit::{Rule, Severity};
use crate::error::Error;
use crate::messages::{Lang, Term};
use crate::source::printable::printable;
use crate::tally::Tally;

const MARGIN: Style = AnsiColor::Blue.on_default().bold();
/// How many findings of one rule a package gets in full.
const SHOWN_LEAKS: usize = 100;
const SHOWN_OTHERS: usize = 10;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let (lang, tally) = (report.wording.lang, report.tally());
    for (_, section) in report.checked() {
        write_section(section, report, out)?;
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
    if report.is_bank {
        write_table(report, out)?;
    }
    let failures = report.failures().count();
    let style = if tally.errors + failures > 0 {
        style_of(Severity::Error)
    } else {
        BOLD
    };
    let unreadable = if failures > 0 {
        format!("{}; ", lang.unreadable(failures))
    } else {
        String::new()
    };
    writeln!(
        out,
        "{style}{unreadable}{}{style:#}\n{}",
        lang.totals(&tally),
        lang.coverage(&tally)
    )?;
    if tally.errors > 0 && !report.wording.reveal {
        writeln!(out, "{}", lang.term(Term::ExplainHint))?;
    }
    Ok(())
}

pub fn write_error(
    error: &Error,
    Wording { lang, reveal }: Wording,
    out: &mut impl Write,
) -> io::Result<()> {
    let style = style_of(Severity::Error);
    writeln!(
        out,
        "{style}{}{style:#}: {}",
        lang.severity(Severity::Error),
        harmless(&lang.error(error, reveal))
    )?;
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}: {}",
        lang.term(Term::Help),
        lang.remedy(error)
    )
}

/// Printable, and no command to a CI runner, which looks for `##[` anywhere in a line.
fn harmless(text: &str) -> String {
    printable(text).replace("##[", "## [")
}

fn write_section(section: &Section, report: &Report, out: &mut impl Write) -> io::Result<()> {
    // A bank's notes would bury its errors.
    let is_listed =
        |item: &&Item| !item.accepted && (item.severity != Severity::Note || !report.is_bank);
    let (lang, mut counts) = (report.wording.lang, HashMap::<Rule, usize>::default());
    let most = |rule: Rule| {
        if rule.is_leak() {
            SHOWN_LEAKS
        } else {
            SHOWN_OTHERS
        }
    };
    for item in section.items.iter().filter(is_listed) {
        let count = counts.entry(item.rule).or_default();
        *count += 1;
        if *count <= most(item.rule) {
            write_item(item, lang, out)?;
        }
    }
    let mut cut: Vec<_> = counts
        .into_iter()
        .filter(|(rule, count)| *count > most(*rule))
        .collect();
    cut.sort();
    for (rule, count) in cut {
        writeln!(out, "{}\n", lang.more_like_this(count - most(rule), rule))?;
    }
    Ok(())
}

fn write_item(item: &Item, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    let style = style_of(item.severity);
    writeln!(
        out,
        "{style}{}[{}]{style:#}{BOLD}: {}{BOLD:#}",
        lang.severity(item.severity),
        item.rule,
        harmless(&item.message)
    )?;
    writeln!(out, "  {MARGIN}-->{MARGIN:#} {}", harmless(&item.at))?;
    if let Some(excerpt) = &item.excerpt {
        let [before, text, after] =
            [&excerpt.before, &excerpt.text, &excerpt.after].map(|part| harmless(part));
        writeln!(
            out,
            "   {MARGIN}|{MARGIN:#} {before}{style}{text}{style:#}{after}"
        )?;
        writeln!(
            out,
            "   {MARGIN}|{MARGIN:#} {}{style}{}{style:#}",
            " ".repeat(before.width()),
            "^".repeat(text.width().max(1))
        )?;
    }
    let notes = [
        (
            Term::Reaches,
            item.reaches.map(|reaches| {
                lang.reaches(if reaches.contains(&"contest") {
                    crate::audit::Reach::Contest
                } else {
                    crate::audit::Reach::Practice
                })
            }),
        ),
        (Term::ShownBy, item.solution.as_deref()),
        (Term::Help, Some(&item.help)),
    ];
    for (label, note) in notes
        .into_iter()
        .filter_map(|(label, note)| Some((label, note?)))
    {
        writeln!(
            out,
            "   {MARGIN}={MARGIN:#} {BOLD}{}{BOLD:#}: {}",
            lang.term(label),
            harmless(note)
        )?;
    }
    writeln!(out)
}

/// The numbers come first, so that no line starts with a package's name.
fn write_table(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.wording.lang;
    let mut rows: Vec<_> = report
        .sections
        .iter()
        .map(|(name, section)| (name, section.as_ref().ok().map(|section| &section.tally)))
        .collect();
    rows.sort_by_key(|(_, tally)| Reverse(Tally::badness(*tally)));
    let [leaks, errors, warnings, package] = [
        Term::LeaksColumn,
        Term::ErrorsColumn,
        Term::WarningsColumn,
        Term::PackageColumn,
    ]
    .map(|label| lang.term(label));
    writeln!(
        out,
        "{BOLD}      {leaks}  {errors}  {warnings}  {package}{BOLD:#}"
    )?;
    for (name, tally) in rows {
        let counts = tally.map(|tally| [tally.leaks, tally.other_errors(), tally.warnings]);
        let [a, b, c] = counts.map_or(["?"; 3].map(String::from), |counts| {
            counts.map(|count| count.to_string())
        });
        let (badge, style) = if tally.is_some_and(|tally| tally.leaks > 0) {
            ("LEAK", style_of(Severity::Error))
        } else {
            ("", Style::new())
        };
        let note = match tally {
            None => Some(Term::Unreadable),
            Some(tally) => (tally.results + tally.logs == 0).then_some(Term::NotRun),
        };
        let note = note
            .map(|note| format!("  ({})", lang.term(note)))
            .unwrap_or_default();
        let [x, y, z] = [leaks, errors, warnings].map(UnicodeWidthStr::width);
        writeln!(
            out,
            "{style}{badge:4}{style:#}  {a:>x$}  {b:>y$}  {c:>z$}  {}{note}",
            harmless(name)
        )?;
    }
    writeln!(out)
}
