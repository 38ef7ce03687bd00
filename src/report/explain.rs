//! `caselens explain`: the rules and the probes, or the page of one.

use std::io::{self, Write};

use strum::IntoEnumIterator;
use unicode_width::UnicodeWidthStr;

use super::terminal::{BOLD, padding, style_of};
use crate::audit::{Rule, Severity};
use crate::messages::{Lang, Term};
use crate::outcome::Probe;

/// A page fits the narrowest terminal that the browser does.
const WIDTH: usize = 78;

pub fn write_rules(lang: Lang, out: &mut impl Write) -> io::Result<()> {
    let width = Rule::iter()
        .map(|rule| rule.id().len())
        .max()
        .unwrap_or_default();
    let longest = lang.severity(Severity::Warning).width();
    for rule in Rule::iter() {
        let severity = lang.severity(rule.severity());
        let style = style_of(rule.severity());
        write!(
            out,
            "{BOLD}{rule:width$}{BOLD:#}  {style}{severity}{style:#}"
        )?;
        writeln!(
            out,
            "{}  {}",
            padding(severity, longest),
            lang.page(rule).what
        )?;
    }
    Ok(())
}

pub fn write_probes(lang: Lang, out: &mut impl Write) -> io::Result<()> {
    let probes = lang.probes();
    let width = probes
        .iter()
        .map(|(name, _)| name.width())
        .max()
        .unwrap_or_default();
    writeln!(out, "{}", lang.term(Term::ProbesHint))?;
    for (name, description) in probes {
        writeln!(
            out,
            "{BOLD}{name}{BOLD:#}{}  {description}",
            padding(&name, width)
        )?;
    }
    Ok(())
}

pub fn write_probe(probe: Probe, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}{probe}{BOLD:#}\n\n{}",
        textwrap::fill(&lang.describe_probe(probe), WIDTH)
    )
}

pub fn write_page(rule: Rule, lang: Lang, out: &mut impl Write) -> io::Result<()> {
    let (page, style) = (lang.page(rule), style_of(rule.severity()));
    writeln!(
        out,
        "{BOLD}{rule}{BOLD:#}  {style}{}{style:#}",
        lang.severity(rule.severity())
    )?;
    writeln!(
        out,
        "\n{}\n\n{}",
        textwrap::fill(page.what, WIDTH),
        textwrap::fill(page.why, WIDTH)
    )?;
    for (label, code) in [(Term::BadExample, page.bad), (Term::GoodExample, page.good)] {
        write!(
            out,
            "\n{BOLD}{}{BOLD:#}\n{}",
            lang.term(label),
            textwrap::indent(code, "    ")
        )?;
    }
    Ok(())
}
