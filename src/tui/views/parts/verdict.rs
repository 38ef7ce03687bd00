//! A package's verdict, and what it rests on.

use crate::audit::Verdict;
use crate::config::{Applied, Exception};
use crate::messages::{Lang, Term};
use crate::tally::Tally;
use crate::tui::state::Browser;
use crate::tui::widgets::theme::Tone;
use crate::tui::widgets::writer::Writer;

pub fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Leaks => Tone::Alarm,
        Verdict::Errors | Verdict::Unreadable => Tone::Bad,
        Verdict::Incomplete => Tone::Warning,
        Verdict::Accepted => Tone::Name,
        Verdict::Clean => Tone::Good,
    }
}

pub fn write(writer: &mut Writer, browser: &Browser) {
    let snapshot = &browser.snapshot;
    let lang = browser.preferences.lang;
    let was_probed = snapshot.outcomes.iter().any(|own| own.probe().is_some());
    let basis = lang.basis(&Tally::of(snapshot), was_probed, browser.reached_lines());
    writer.remark(lang.verdict(snapshot.verdict), tone(snapshot.verdict));
    writer.write(
        &format!("  {}", lang.titled(lang.term(Term::Basis), &basis)),
        Tone::Plain,
    );
    if !snapshot.gaps.is_empty() {
        writer.remark(&lang.gaps(&snapshot.gaps), Tone::Warning);
    }
    let scores = Vec::from_iter(
        snapshot
            .scores()
            .map(|(name, points)| (name.to_owned(), points)),
    );
    if !scores.is_empty() {
        writer.remark(
            &lang.titled(lang.term(Term::Scores), &lang.scores(&scores)),
            Tone::Plain,
        );
    }
    for applied in &snapshot.exceptions {
        write_exception(writer, lang, applied);
    }
    for remark in &snapshot.remarks {
        writer.remark(&lang.remark(*remark), Tone::Warning);
    }
    for error in &snapshot.unread {
        writer.remark(&browser.preferences.explain(error), Tone::Bad);
    }
}

fn write_exception(writer: &mut Writer, lang: Lang, applied: &Applied) {
    let Exception { rule, place, .. } = &applied.exception;
    if applied.findings == 0 {
        writer.remark(&lang.idle_exception(*rule, &place.location()), Tone::Faint);
    } else {
        let text = lang.titled(lang.term(Term::Accepted), &lang.exception(applied));
        writer.remark(&text, Tone::Name);
    }
    writer.anchor(place.clone());
}
