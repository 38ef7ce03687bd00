//! A bank's table of packages by checks. The Findings view of the selected one is drawn below it.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use strum::IntoEnumIterator;
use unicode_width::UnicodeWidthStr;

use super::parts::{filter_words, verdict, why_empty};
use super::{Title, body, draw_remark};
use crate::audit::{CheckName, Depth, Verdict};
use crate::messages::{Label, Lang};
use crate::tui::state::{App, Check, ListedPackage, PackageList};
use crate::tui::widgets::cells::{abridged, fitted, fitting, gap, toned, widest};
use crate::tui::widgets::layout::{inside, length, stack};
use crate::tui::widgets::list;
use crate::tui::widgets::theme::Tone;

pub const HEADING_ROWS: u16 = 1;
/// `incomplete` and `12 处泄题` fit, with the space after them.
const VERDICT: usize = 11;
const WARNINGS: usize = 5;
/// The cursor, and a space on each side of the name.
const GAPS: usize = 3;
/// The names of the checks are cut before those of the packages are cut to less than this.
const LEAST_NAME: usize = 11;

/// The widths of the table's columns.
#[derive(Clone, Copy)]
struct Table {
    lang: Lang,
    name: usize,
    /// The most that a check gets.
    check: usize,
}

/// The table, with up to half of the rows, and the selected package. A zoom leaves one of them empty.
pub fn areas(app: &App, bank: &PackageList) -> [Rect; 2] {
    let body = body(app);
    let rows = HEADING_ROWS + length(bank.all.len());
    match (bank.is_zoomed, bank.has_focus) {
        (true, true) => [body, Rect::ZERO],
        (true, false) => [Rect::ZERO, body],
        (false, _) => stack(body, [rows.min(body.height * 2 / 5), body.height], 1),
    }
}

pub fn draw(app: &App, bank: &PackageList, frame: &mut Frame<'_>) {
    let lang = app.preferences.lang;
    let [upper, lower] = areas(app, bank);
    let filter = filter_words(lang, &bank.filter);
    let detail = if filter.is_empty() {
        lang.marks()
    } else {
        filter
    };
    Title::new(lang.label(Label::Packages), detail).draw(upper, bank.has_focus, frame);

    let area = inside(upper);
    let table = Table::new(lang, bank, area.width.into());
    let shown = bank
        .list
        .shown(area.height.saturating_sub(HEADING_ROWS).into());
    let rows = shown
        .map(|(at, is_selected)| list::row(table.row(&bank.all[*at]), is_selected, bank.has_focus));
    let lines = Vec::from_iter([table.heading()].into_iter().chain(rows));
    frame.render_widget(Paragraph::new(lines), area);

    let remark = match bank.selected().map(|package| &package.check) {
        Some(Some(Check::Made(..))) => return,
        Some(Some(Check::Failed(error))) => &app.preferences.explain(error),
        Some(None) => lang.label(Label::Checking),
        None => why_empty(lang, &bank.filter, Label::Loading),
    };
    draw_remark(remark, inside(lower), frame);
}

impl Table {
    fn new(lang: Lang, bank: &PackageList, width: usize) -> Self {
        // The longest of the depths.
        let depth = lang.short_depth(Depth::Package).width();
        let room = width.saturating_sub(GAPS + VERDICT + WARNINGS + depth);
        let names = widest(bank.all.iter().map(|package| &package.label));
        let spare = room.saturating_sub(names.min(LEAST_NAME.max(room / 4)));
        let with_checks = |check| Self {
            lang,
            name: 0,
            check,
        };
        let width = |table: &Self| {
            CheckName::iter()
                .map(|name| table.width(name))
                .sum::<usize>()
        };
        // It takes three letters, or two Chinese characters, to tell the checks apart.
        let least = lang.pick("abc ", "文件 ").width();
        let mut tables = (least..=VERDICT).rev().map(with_checks);
        let table = tables
            .find(|table| width(table) <= spare)
            .unwrap_or(with_checks(least));
        Self {
            name: names.min(room.saturating_sub(width(&table))),
            ..table
        }
    }

    fn width(self, name: CheckName) -> usize {
        self.check.min(self.lang.check_name(name).width() + 1)
    }

    fn heading(self) -> Line<'static> {
        let lang = self.lang;
        let mut text = " ".repeat(GAPS + self.name);
        for check in CheckName::iter() {
            let (name, width) = (lang.check_name(check), self.width(check));
            text += &fitted(&name[..fitting(name, width - 1)], width);
        }
        text += &fitted(lang.label(Label::VerdictColumn), VERDICT);
        text += &fitted(lang.label(Label::WarningsColumn), WARNINGS);
        text += lang.label(Label::DepthColumn);
        Line::from(toned(text, Tone::Strong))
    }

    /// Only leaks and errors are still shown while a package is checked again.
    fn row(self, package: &ListedPackage) -> Vec<Span<'static>> {
        let lang = self.lang;
        let tally = package.tally().unwrap_or_default();
        let verdict = package
            .verdict()
            .filter(|own| package.is_current || *own <= Verdict::Errors);
        let word = match verdict {
            Some(Verdict::Leaks) => lang.leaks(tally.leaks),
            Some(Verdict::Errors) => lang.errors(tally.errors),
            Some(own) => lang.verdict(own).to_owned(),
            None => lang.label(Label::Checking).to_owned(),
        };
        let snapshot = package.snapshot().filter(|_| verdict.is_some());
        let name = format!(" {} ", abridged(&package.label, self.name));
        let mut spans = vec![toned(name, Tone::Plain)];
        for (at, name) in CheckName::iter().enumerate() {
            let state = snapshot.and_then(|snapshot| Some(snapshot.checks.get(at)?.state));
            let mark = fitted(
                state.map_or("", |state| lang.check_mark(state)),
                self.width(name),
            );
            spans.push(toned(mark, state.map_or(Tone::Plain, verdict::state_tone)));
        }
        let padding = gap(VERDICT.saturating_sub(word.width()));
        spans.extend([
            toned(word, verdict.map_or(Tone::Faint, verdict::tone)),
            padding,
        ]);
        if let Some(snapshot) = snapshot {
            let tone = if tally.warnings > 0 {
                Tone::Warning
            } else {
                Tone::Faint
            };
            spans.push(toned(fitted(&tally.warnings.to_string(), WARNINGS), tone));
            spans.push(toned(lang.short_depth(snapshot.depth()), Tone::Faint));
        }
        spans
    }
}
