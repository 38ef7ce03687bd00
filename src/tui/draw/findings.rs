//! The list of all findings.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use super::cases::filter_words;
use super::{fitted, list_row, toned};
use crate::messages::Label;
use crate::tui::browser::Browser;
use crate::tui::filter::Filter;
use crate::tui::layout::Pane;
use crate::tui::sheet::describe;
use crate::tui::theme::Tone;

const BADGE: usize = 9;
/// The rule's id is shown where there is this much room for it and the message.
const WIDE: usize = 108;
const RULE: usize = 32;

/// Returns the pane's title.
pub fn draw(browser: &Browser, area: Rect, frame: &mut Frame<'_>) -> (String, String) {
    let (lang, cursor, width) = (
        browser.pen.lang,
        browser.finding_cursor,
        usize::from(area.width),
    );
    let rule_width = if width >= WIDE { RULE } else { 0 };
    let line = |row: usize| {
        let finding = &browser.snapshot.findings[browser.listed[row]];
        let (badge, message) = describe(browser.pen, finding);
        let spans = vec![
            toned(" ", Tone::Plain),
            toned(badge, Tone::of(finding)),
            toned(" ".repeat(BADGE.saturating_sub(badge.width())), Tone::Plain),
            toned(fitted(finding.rule().id(), rule_width), Tone::Faint),
            toned(
                fitted(&message, width.saturating_sub(BADGE + rule_width + 2)),
                Tone::Plain,
            ),
        ];
        list_row(
            spans,
            row == cursor.selected,
            browser.focus == Pane::FindingList,
        )
    };
    let lines: Vec<_> = cursor
        .shown(browser.listed.len(), area.height.into())
        .map(line)
        .collect();
    frame.render_widget(Paragraph::new(lines), area);
    // The other filters are about cases.
    let filter = Filter {
        failures: false,
        side: None,
        ..browser.filter.clone()
    };
    if browser.listed.is_empty() {
        let why = if filter.is_empty() {
            Label::NoFindings
        } else {
            Label::NothingMatches
        };
        frame.render_widget(toned(format!(" {}", lang.label(why)), Tone::Faint), area);
    }
    (
        format!("{} {}", lang.label(Label::Findings), browser.listed.len()),
        filter_words(lang, &filter),
    )
}
