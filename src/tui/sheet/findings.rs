//! Findings in full, and the traceback of a run that failed.

use super::writer::{MASK, Writer};
use super::{Pen, Sheet};
use crate::audit::{Finding, Severity};
use crate::load::Snapshot;
use crate::messages::Label;
use crate::tui::theme::{LEAK, Tone};

const MAX_FINDINGS: usize = 200;

/// A few words for the start of a finding's row.
fn badge(pen: Pen, finding: &Finding) -> &'static str {
    match &finding.accepted {
        Some(_) => pen.lang.label(Label::Accepted),
        None if finding.is_leak() => LEAK,
        None => pen.lang.severity(finding.severity()),
    }
}

/// A finding's badge and message.
pub fn describe(pen: Pen, finding: &Finding) -> (&'static str, String) {
    (badge(pen, finding), pen.lang.message(finding, !pen.masked))
}

/// `in_full` adds the rule, the place and the text found. `remark` closes the sheet.
pub fn of_findings(
    pen: Pen,
    snapshot: &Snapshot,
    findings: &[&Finding],
    in_full: bool,
    remark: Option<String>,
) -> Sheet {
    let (lang, findings) = (pen.lang, &findings[..findings.len().min(MAX_FINDINGS)]);
    let labels = [Label::Help, Label::Accepted]
        .map(|label| lang.label(label))
        .into_iter()
        .chain([lang.severity(Severity::Warning)]);
    let mut writer = Writer::new(
        pen,
        labels,
        findings
            .iter()
            .filter(|finding| finding.is_leak())
            .filter_map(|finding| finding.place().cloned()),
    );
    for (index, finding) in findings.iter().enumerate() {
        let (badge, message) = describe(pen, finding);
        writer.label(badge, Tone::of(finding));
        writer.write(&message.replace('\n', "␊"), Tone::Plain);
        if let Some(reach) = finding.reach {
            writer.write(
                &format!("  {}: {}", lang.label(Label::Reaches), lang.reaches(reach)),
                Tone::Faint,
            );
        }
        let mut note = |label: &str, text: Option<&str>| {
            if let Some(text) = text {
                writer.label(label, Tone::Faint);
                writer.write(text, Tone::Plain);
            }
        };
        let origin = finding
            .origin
            .as_ref()
            .map(|origin| format!("{}:{}", origin.file.short(), origin.line));
        let place =
            in_full.then(|| format!("{}  [{}]", snapshot.location_of(finding), finding.rule()));
        note("-->", place.or(origin).as_deref());
        note(
            lang.label(Label::ShownBy),
            snapshot.solution_of(finding).filter(|_| in_full),
        );
        note(lang.label(Label::Reason), finding.accepted.as_deref());
        let is_last_of_rule = findings
            .get(index + 1)
            .is_none_or(|next| next.rule() != finding.rule());
        note(
            lang.label(Label::Help),
            is_last_of_rule.then(|| lang.help(finding)).as_deref(),
        );
        if let Some(place) = finding
            .place()
            .filter(|place| in_full && place.span.len() < 4096)
        {
            writer.label("", Tone::Plain);
            writer.excerpt(place);
        }
    }
    if let Some(remark) = remark {
        writer.line();
        writer.write(&remark, Tone::Faint);
    }
    writer.finish()
}

/// Shows its end, where the exception is.
pub fn of_trouble(pen: Pen, stderr: &str) -> Sheet {
    let mut writer = Writer::new(pen, [""; 0], []);
    let tail = &stderr[stderr.ceil_char_boundary(stderr.len().saturating_sub(16 << 10))..];
    writer.write(if pen.masked { MASK } else { tail.trim_end() }, Tone::Plain);
    Sheet {
        cursor: usize::MAX,
        ..writer.finish()
    }
}
