//! The checks, laid out for a terminal: those of one package with their evidence, or a bank's as a table.

use std::io::{self, Write};

use itertools::Itertools;
use strum::IntoEnumIterator;
use unicode_width::UnicodeWidthStr;

use super::terminal::{BOLD, harmless, padding, style_of_state, style_of_verdict};
use super::{Report, Section};
use crate::audit::{CheckName, State};
use crate::messages::{Lang, Term};

pub fn write_checks(section: &Section, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    let state_width = widest(section.checks.iter().map(|it| lang.check_state(it.state)));
    let name_width = widest(CheckName::iter().map(|name| lang.check_name(name)));
    for check in &section.checks {
        let (state, name) = (lang.check_state(check.state), lang.check_name(check.name));
        let style = style_of_state(check.state);
        writeln!(
            out,
            "{style}{state}{style:#}{}  {BOLD}{name}{BOLD:#}{}  {}",
            padding(state, state_width),
            padding(name, name_width),
            harmless(&check.message)
        )?;
    }
    writeln!(out)
}

/// Against a baseline, only the packages in which something is new have a row.
pub fn write_bank(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    let is_wanted = |section: &&Section| {
        report.settings.baseline.is_none()
            || section.causes.iter().any(|cause| cause.is_pressing())
            || section.checks.iter().any(|check| check.is_pressing)
    };
    let sections: Vec<_> = report.sections.iter().filter(is_wanted).collect();
    if sections.is_empty() {
        return Ok(());
    }
    let [verdict, package] = [Term::Verdict, Term::PackageColumn].map(|term| lang.term(term));
    let width = widest((sections.iter().map(|it| lang.verdict(it.verdict))).chain([verdict]));
    let names = CheckName::iter()
        .map(|name| lang.check_name(name))
        .join(" ");
    let indent = padding(verdict, width);
    writeln!(out, "{BOLD}{verdict}{indent}  {names}  {package}{BOLD:#}")?;
    for section in sections {
        let (verdict, style) = (
            lang.verdict(section.verdict),
            style_of_verdict(section.verdict),
        );
        write!(out, "{style}{verdict}{style:#}{} ", padding(verdict, width))?;
        for check in &section.checks {
            let (mark, style) = (lang.check_mark(check.state), style_of_state(check.state));
            let column = lang.check_name(check.name).width();
            write!(out, " {style}{mark}{style:#}{}", padding(mark, column))?;
        }
        let (name, caveats) = (harmless(&section.name), section.caveats(lang));
        writeln!(out, "  {name}{}{caveats}", lang.colon())?;
    }
    writeln!(out, "{}\n", key(lang))?;
    for line in report.unchecked() {
        let (state, style) = (
            lang.check_state(State::Unchecked),
            style_of_state(State::Unchecked),
        );
        writeln!(
            out,
            "{style}{state}{style:#}{}{}",
            lang.colon(),
            harmless(&line)
        )?;
    }
    Ok(())
}

/// What each mark stands for.
pub fn key(lang: Lang) -> String {
    let meaning = |state| format!("{} {}", lang.check_mark(state), lang.check_state(state));
    lang.list(State::iter().map(meaning))
}

fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(UnicodeWidthStr::width).max().unwrap_or_default()
}
