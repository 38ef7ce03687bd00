//! A bank's packages with their verdicts. The Findings view of the selected one is drawn beside them.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use super::parts::{filter_words, verdict, why_empty};
use super::{Title, body, draw_remark};
use crate::audit::Verdict;
use crate::messages::{Label, Lang};
use crate::tui::state::{App, Check, ListedPackage, PackageList};
use crate::tui::widgets::cells::{abridged, gap, toned, widest};
use crate::tui::widgets::layout::{beside, inside, length};
use crate::tui::widgets::list;
use crate::tui::widgets::theme::Tone;

/// `incomplete` and `12 处泄题` fit.
const VERDICT: usize = 10;
/// The cursor, and a space on each side of the name and after the verdict.
const GAPS: usize = 4;

/// The list, as wide as its names up to two fifths of the screen, and the selected package.
pub fn areas(app: &App, bank: &PackageList) -> [Rect; 2] {
    let body = body(app);
    let needed = widest(bank.all.iter().map(|package| &package.label)) + VERDICT + GAPS;
    beside(body, length(needed).min(body.width / 5 * 2))
}

pub fn draw(app: &App, bank: &PackageList, frame: &mut Frame<'_>) {
    let lang = app.preferences.lang;
    let [left, right] = areas(app, bank);
    let title = Title::new(
        lang.label(Label::Packages),
        filter_words(lang, &bank.filter),
    );
    title.draw(left, bank.has_focus, frame);

    let area = inside(left);
    let name_width = usize::from(area.width).saturating_sub(VERDICT + GAPS);
    let lines = bank
        .list
        .shown(area.height.into())
        .map(|(at, is_selected)| {
            list::row(
                row(lang, &bank.all[*at], name_width),
                is_selected,
                bank.has_focus,
            )
        });
    frame.render_widget(Paragraph::new(Vec::from_iter(lines)), area);

    let remark = match bank.selected().map(|package| &package.check) {
        Some(Some(Check::Made(..))) => return,
        Some(Some(Check::Failed(error))) => &app.preferences.explain(error),
        Some(None) => lang.label(Label::Checking),
        None => why_empty(lang, &bank.filter, Label::Loading),
    };
    draw_remark(remark, inside(right), frame);
}

fn row(lang: Lang, package: &ListedPackage, name_width: usize) -> Vec<Span<'static>> {
    let tally = package.tally().unwrap_or_default();
    let (word, tone) = match package.verdict() {
        Some(own @ Verdict::Leaks) => (lang.leaks(tally.leaks), verdict::tone(own)),
        Some(own @ Verdict::Errors) => (lang.errors(tally.errors), verdict::tone(own)),
        Some(own) if package.is_current => (lang.verdict(own).to_owned(), verdict::tone(own)),
        _ => (lang.label(Label::Checking).to_owned(), Tone::Faint),
    };
    let padding = gap((VERDICT + 1).saturating_sub(word.width()));
    let name = format!(" {} ", abridged(&package.label, name_width));
    vec![toned(name, Tone::Plain), toned(word, tone), padding]
}
