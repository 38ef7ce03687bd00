//! A package's verdict, and the checks that earned it.

use unicode_width::UnicodeWidthStr;

use crate::audit::{CheckName, State, Verdict};
use crate::config::{Applied, Exception};
use crate::messages::{Label, Lang, Term};
use crate::tally::Tally;
use crate::tui::state::Browser;
use crate::tui::widgets::cells::{fitted, widest};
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

pub fn state_tone(state: State) -> Tone {
    match state {
        State::Failed => Tone::Bad,
        State::Unchecked | State::Warned => Tone::Warning,
        State::Passed => Tone::Good,
        State::Skipped => Tone::Faint,
    }
}

/// The verdict, and the checks that could not be made.
pub fn write_briefly(writer: &mut Writer, browser: &Browser) {
    write_headline(writer, browser);
    write_checks(writer, browser, |state| state == State::Unchecked);
}

pub fn write(writer: &mut Writer, browser: &Browser) {
    let snapshot = &browser.snapshot;
    let lang = browser.preferences.lang;
    write_headline(writer, browser);
    write_checks(writer, browser, |_| true);
    if let Some(scores) = lang.scores_of(snapshot) {
        writer.remark(&lang.titled(lang.term(Term::Scores), &scores), Tone::Plain);
    }
    for applied in &snapshot.exceptions {
        write_exception(writer, lang, applied);
    }
    for error in &snapshot.unread {
        writer.remark(&browser.preferences.explain(error), Tone::Bad);
    }
}

fn write_headline(writer: &mut Writer, browser: &Browser) {
    let snapshot = &browser.snapshot;
    let lang = browser.preferences.lang;
    let caveats = lang.caveats(Tally::of(snapshot).warnings, snapshot.depth());
    writer.remark(lang.verdict(snapshot.verdict), tone(snapshot.verdict));
    writer.write(&lang.list([String::new(), caveats]), Tone::Plain);
}

/// The worst come first, since the pane may show only a few.
fn write_checks(writer: &mut Writer, browser: &Browser, is_wanted: impl Fn(State) -> bool) {
    let snapshot = &browser.snapshot;
    let lang = browser.preferences.lang;
    let mut checks = Vec::from_iter(
        snapshot
            .checks
            .iter()
            .filter(|check| is_wanted(check.state)),
    );
    checks.sort_by_key(|check| check.state);
    let mut previous = String::new();
    let names = widest(checks.iter().map(|check| lang.check_name(check.name)));
    let states = widest(checks.iter().map(|check| lang.check_state(check.state)));
    for check in checks {
        let name = fitted(lang.check_name(check.name), names);
        let state = fitted(lang.check_state(check.state), states);
        let label = format!("{} {name} {state}  ", lang.check_mark(check.state));
        writer.line(label.width());
        // Where the browser goes once mutants have been tried.
        if check.name == CheckName::Tests {
            writer.stop();
        }
        writer.write(&label, state_tone(check.state));
        let evidence = lang.check_evidence(check, snapshot);
        // One missing file can stop several checks.
        match check.state == State::Unchecked && evidence == previous {
            true => writer.write(lang.label(Label::Likewise), Tone::Faint),
            false => writer.write(&evidence, Tone::Plain),
        }
        previous = evidence;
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
