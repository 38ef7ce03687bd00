//! The grid of outcomes by cases.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use crate::idx::Idx;
use crate::messages::Label;
use crate::outcome::{Outcome, Run};
use crate::package::Side;
use crate::platform;
use crate::tui::state::{Browser, Column, RunRow};
use crate::tui::views::draw_remark;
use crate::tui::views::parts::{badge, sign, why_empty};
use crate::tui::widgets::cells::{abridged, fitted, gap, toned, widest};
use crate::tui::widgets::layout::BORDERS;
use crate::tui::widgets::list::{self, ends};
use crate::tui::widgets::theme::{LEAK, Tone};

pub const HEADING_ROWS: u16 = 1;
/// Before a score that the mock LLM had a part in.
pub const MOCKED: &str = "~";
/// The widths of the columns of figures, each with the space before it.
const SCORE: usize = 8;
const WANTED: usize = 9;
const TIME: usize = 11;

/// The widths of the grid's columns. One that nothing fills has none.
#[derive(Clone, Copy)]
struct Grid<'a> {
    browser: &'a Browser,
    badge: usize,
    name: usize,
    wanted: usize,
    time: usize,
    case: usize,
    /// If not all of them fit, cases go by `v1` and `h1`.
    shows_ids: bool,
}

/// How many cases fit across.
pub fn shown_columns(browser: &Browser) -> usize {
    Grid::new(browser).shown_columns()
}

/// Which of the cases on screen is at this cell of a row.
pub fn column_at(browser: &Browser, cell: usize) -> Option<usize> {
    let grid = Grid::new(browser);
    Some(cell.checked_sub(grid.figures())? / grid.case)
}

pub fn draw(browser: &Browser, area: Rect, has_focus: bool, frame: &mut Frame<'_>) {
    let lang = browser.preferences.lang;
    let rows = &browser.runs.rows;
    if rows.rows().is_empty() {
        let why = why_empty(lang, &browser.filter.general(), Label::NoOutput);
        return draw_remark(why, area, frame);
    }
    let grid = Grid::new(browser);
    let line = |(row, is_selected): (&RunRow, bool)| match *row {
        RunRow::Run(outcome) => {
            let mut line = list::row(grid.run(outcome), is_selected, has_focus);
            line.extend(grid.signs(outcome, is_selected));
            line
        }
        RunRow::Folded(count) => {
            let text = toned(lang.folded_probes(count), Tone::Faint);
            list::row(vec![gap(grid.badge + 1), text], is_selected, has_focus)
        }
    };
    let mut lines = vec![grid.heading()];
    let height = area.height.saturating_sub(HEADING_ROWS);
    lines.extend(rows.shown(height.into()).map(line));
    frame.render_widget(Paragraph::new(lines), area);
}

impl<'a> Grid<'a> {
    fn new(browser: &'a Browser) -> Self {
        let snapshot = &browser.snapshot;
        let lang = browser.preferences.lang;
        let shown = Vec::from_iter(ends(browser.runs.rows.rows()).filter_map(RunRow::outcome));
        let worst = shown
            .iter()
            .filter_map(|at| browser.runs.worst(snapshot, *at));
        let outcomes = shown.iter().map(|at| &snapshot.outcomes[*at]);
        let runs = outcomes.filter_map(|outcome| outcome.run.as_ref());
        let names = widest(shown.iter().map(|at| browser.runs.label(*at)));
        let has_wanted = runs.clone().any(|run| run.expectation.is_some());
        let columns = ends(browser.runs.columns.rows());
        let ids = widest(columns.clone().filter_map(|column| column.id(snapshot)));
        let with_numbers = Self {
            browser,
            badge: widest(worst.map(|worst| badge(lang, worst).0).chain([LEAK])) + 1,
            name: names.min(usize::from(browser.body.width) / 3),
            wanted: if has_wanted { WANTED } else { 0 },
            time: if runs.count() > 0 { TIME } else { 0 },
            case: 1 + widest(columns.map(numbered)),
            shows_ids: false,
        };
        let with_ids = Self {
            case: 1 + ids,
            shows_ids: true,
            ..with_numbers
        };
        let has_room = with_ids.shown_columns() >= browser.runs.columns.rows().len();
        if has_room && ids > 0 && !browser.preferences.masked {
            with_ids
        } else {
            with_numbers
        }
    }

    fn shown_columns(self) -> usize {
        let width = usize::from(self.browser.body.width.saturating_sub(BORDERS));
        width.saturating_sub(self.figures()) / self.case
    }

    /// The width of all before the cases.
    fn figures(self) -> usize {
        2 + self.badge + self.name + SCORE + self.wanted + self.time + 1
    }

    fn heading(self) -> Line<'static> {
        let browser = self.browser;
        let lang = browser.preferences.lang;
        let figures = [
            right_aligned(lang.label(Label::Score), SCORE),
            right_aligned(lang.label(Label::WantedColumn), self.wanted),
            right_aligned(lang.label(Label::TimeAndLimitColumn), self.time),
        ];
        let start = gap(2 + self.badge + self.name);
        let mut spans = vec![start, toned(figures.concat() + " ", Tone::Strong)];
        for (column, is_selected) in browser.runs.columns.shown(self.shown_columns()) {
            let name = match column.id(&browser.snapshot) {
                Some(id) if self.shows_ids => id.to_owned(),
                _ => numbered(column),
            };
            let tone = match (is_selected, column.side) {
                (true, _) => Tone::Focus,
                (false, Some(Side::Hidden)) => Tone::Strong,
                (false, Some(Side::Visible) | None) => Tone::Faint,
            };
            spans.extend([gap(1), toned(fitted(&name, self.case - 1), tone)]);
        }
        Line::from(spans)
    }

    fn run(self, at: Idx<Outcome>) -> Vec<Span<'static>> {
        let browser = self.browser;
        let outcome = &browser.snapshot.outcomes[at];
        let worst = browser.runs.worst(&browser.snapshot, at);
        let badge = worst.map(|worst| badge(browser.preferences.lang, worst));
        let (badge, tone) = badge.unwrap_or_default();
        let points = platform::points(outcome);
        let is_mocked = browser.snapshot.provenance.is_mocked(outcome);
        let mark = if is_mocked { MOCKED } else { "" };
        let score = points.map_or("–".to_owned(), |points| format!("{mark}{points:.2}"));
        let run = outcome.run.as_ref();
        let wanted = run.and_then(|run| self.wanted(run, points));
        let time = run.and_then(|run| self.time(run));
        let name = abridged(browser.runs.label(at), self.name);
        let is_shown = browser.outcome == Some(at);
        vec![
            gap(1),
            toned(badge, tone),
            gap(self.badge.saturating_sub(badge.width())),
            toned(name, if is_shown { Tone::Strong } else { Tone::Plain }),
            toned(right_aligned(&score, SCORE), Tone::Plain),
            wanted.unwrap_or(gap(self.wanted)),
            time.unwrap_or(gap(self.time)),
            gap(1),
        ]
    }

    fn wanted(self, run: &Run, points: Option<f64>) -> Option<Span<'static>> {
        let wanted = run.expectation.as_ref()?;
        let is_met = points.is_some_and(|points| wanted.is_met_by(points));
        let (flag, tone) = if is_met {
            ("", Tone::Good)
        } else {
            ("! ", Tone::Bad)
        };
        let text = format!("{flag}{} {}", wanted.comparison, wanted.points);
        Some(toned(right_aligned(&text, self.wanted), tone))
    }

    fn time(self, run: &Run) -> Option<Span<'static>> {
        let limit = self.browser.snapshot.package.as_ref()?.manifest.time_limit;
        let tone = match run.elapsed {
            elapsed if elapsed >= limit => Tone::Bad,
            // A busier judge would take longer.
            elapsed if elapsed >= limit / 2 => Tone::Warning,
            _ => Tone::Faint,
        };
        let seconds = run.elapsed.as_secs_f64();
        let decimals = if seconds < 10.0 { 2 } else { 0 };
        let text = format!("{seconds:.decimals$}/{} s", limit.as_secs_f64());
        Some(toned(right_aligned(&text, self.time), tone))
    }

    fn signs(self, outcome: Idx<Outcome>, is_row_selected: bool) -> Vec<Span<'static>> {
        let snapshot = &self.browser.snapshot;
        let entries = snapshot.outcomes[outcome].entries();
        let mut spans = Vec::new();
        for (column, is_selected) in self.browser.runs.columns.shown(self.shown_columns()) {
            let (sign, tone) = sign(column.entry_in(snapshot, outcome).map(|at| &entries[at]));
            let tone = if is_selected && is_row_selected {
                Tone::Selected
            } else {
                tone
            };
            spans.extend([gap(1), toned(sign, tone), gap(self.case.saturating_sub(2))]);
        }
        spans
    }
}

fn numbered(column: &Column) -> String {
    let letter = match column.side {
        Some(Side::Visible) => 'v',
        Some(Side::Hidden) => 'h',
        None => '?',
    };
    format!("{letter}{}", column.number)
}

fn right_aligned(text: &str, width: usize) -> String {
    let padding = " ".repeat(width.saturating_sub(text.width()));
    fitted(&(padding + text), width)
}
