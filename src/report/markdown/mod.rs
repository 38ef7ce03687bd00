//! `--format markdown`: the sheet that a reviewer files with an organiser.

mod escape;

use std::io::{self, Write};

use itertools::Itertools;

use super::cause::WordedCause;
use super::{Report, Section};
use crate::audit::Severity;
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
    write_table(report, out)?;
    writeln!(out, "\n{}\n", lang.term(Term::SheetKey))?;
    for verdict in report
        .sections
        .iter()
        .map(|section| section.verdict)
        .dedup()
    {
        writeln!(
            out,
            "- **{}**{}{}",
            lang.verdict(verdict),
            lang.colon(),
            lang.meaning(verdict)
        )?;
    }
    for section in &report.sections {
        write_section(section, &stamp, lang, out)?;
    }
    Ok(())
}

fn write_table(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let lang = report.lang();
    let terms = [
        Term::Problem,
        Term::Verdict,
        Term::LeaksColumn,
        Term::ErrorsColumn,
        Term::WarningsColumn,
        Term::Basis,
        Term::Digest,
    ];
    writeln!(
        out,
        "\n| {} |",
        terms.map(|term| capitalized(lang.term(term))).join(" | ")
    )?;
    writeln!(out, "|---|---|--:|--:|--:|---|---|")?;
    for section in &report.sections {
        let tally = section.tally;
        let digest = section
            .digest
            .map(|digest| code(&digest.hex()[..SHORT_DIGEST]));
        let cells = [
            name_of(section, lang),
            format!("**{}**", lang.verdict(section.verdict)),
            tally.leaks.to_string(),
            tally.other_errors().to_string(),
            tally.warnings.to_string(),
            section.basis(lang),
            digest.unwrap_or_default(),
        ];
        writeln!(out, "| {} |", cells.map(|cell| in_cell(&cell)).join(" | "))?;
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
    writeln!(
        out,
        "- **{}**",
        capitalized(&lang.verdict_of_one(section.verdict, &section.gaps))
    )?;
    let mut item = |term, text: &str| writeln!(out, "- {}", labelled(term, text, lang));
    item(Term::Basis, &section.basis(lang))?;
    if !section.scores.is_empty() {
        item(Term::Scores, &plain(&lang.scores(&section.scores)))?;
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

    let open = section.causes.iter().filter(|cause| !cause.accepted);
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
