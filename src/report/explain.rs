//! `caselens explain`: the list of rules, and the page of one.

use std::io::{self, Write};

use strum::IntoEnumIterator;
use unicode_width::UnicodeWidthStr;

use super::terminal::{BOLD, style_of};
use crate::audit::Rule;
use crate::messages::{Lang, Term};

const WIDTH: usize = 78;

pub fn write_list(lang: Lang, out: &mut impl Write) -> io::Result<()> {
    let width = Rule::iter()
        .map(|rule| rule.id().len())
        .max()
        .unwrap_or_default();
    for rule in Rule::iter() {
        let (severity, style) = (lang.severity(rule.severity()), style_of(rule.severity()));
        let padding = " ".repeat("warning".len().saturating_sub(severity.width()));
        writeln!(
            out,
            "{BOLD}{rule:width$}{BOLD:#}  {style}{severity}{style:#}{padding}  {}",
            lang.page(rule).what
        )?;
    }
    Ok(())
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
