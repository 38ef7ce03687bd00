//! The list of causes.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use crate::audit::Cause;
use crate::idx::Idx;
use crate::messages::Label;
use crate::tui::state::Browser;
use crate::tui::views::draw_remark;
use crate::tui::views::parts::{badge, short, why_empty};
use crate::tui::widgets::cells::{abridged, first_row, fitted, gap, toned, widest, wrapped};
use crate::tui::widgets::layout::{BORDERS, length};
use crate::tui::widgets::list;
use crate::tui::widgets::theme::Tone;

/// With less room than this beside its location, a message that wraps starts below it.
const MIN_MESSAGE: usize = 36;
/// A message that needs more is mostly quoted data, and the Cause pane has it all.
const MAX_LINES: usize = 5;

/// The widths of the list's columns.
#[derive(Clone, Copy)]
struct Columns<'a> {
    browser: &'a Browser,
    badge: usize,
    location: usize,
    message: usize,
    reach: usize,
}

pub fn height(browser: &Browser) -> u16 {
    let columns = Columns::new(browser);
    let causes = browser
        .causes
        .rows()
        .iter()
        .take(browser.body.height.into());
    length(
        causes
            .map(|at| columns.lines(&browser.snapshot.causes[*at]).len())
            .sum(),
    )
}

/// The cause to have at the top, for the selected one to be whole on screen.
pub fn first_cause(browser: &Browser, height: u16) -> usize {
    let columns = Columns::new(browser);
    let lines = |at: &Idx<Cause>| columns.lines(&browser.snapshot.causes[*at]).len();
    browser.causes.top_to_fit(height.into(), lines)
}

/// Which of the causes on screen has this line.
pub fn cause_at(browser: &Browser, line: usize) -> usize {
    let columns = Columns::new(browser);
    let mut passed = 0;
    let is_above = |(cause, _): &(&Cause, bool)| {
        passed += columns.lines(cause).len();
        passed <= line
    };
    shown(browser).take_while(is_above).count()
}

pub fn draw(browser: &Browser, area: Rect, has_focus: bool, frame: &mut Frame<'_>) {
    if browser.causes.rows().is_empty() {
        let lang = browser.preferences.lang;
        let why = why_empty(lang, &browser.filter.general(), Label::NoFindings);
        return draw_remark(why, area, frame);
    }
    let columns = Columns::new(browser);
    let mut lines: Vec<Line<'_>> = Vec::new();
    for (cause, is_selected) in shown(browser).take(area.height.into()) {
        for (index, spans) in columns.lines(cause).into_iter().enumerate() {
            let mut line = list::row(spans, is_selected, has_focus);
            if index > 0 {
                line.spans[0].content = " ".into();
            }
            lines.push(line);
        }
    }
    frame.render_widget(Paragraph::new(lines), area);
}

/// The causes from the top of the list on, as far as the screen could hold them.
fn shown(browser: &Browser) -> impl Iterator<Item = (&Cause, bool)> + Clone {
    let rows = browser.causes.shown(browser.body.height.into());
    rows.map(|(at, is_selected)| (&browser.snapshot.causes[*at], is_selected))
}

fn location(browser: &Browser, cause: &Cause) -> String {
    short(&browser.snapshot.location_of(browser.lead(cause)))
}

impl<'a> Columns<'a> {
    fn new(browser: &'a Browser) -> Self {
        let lang = browser.preferences.lang;
        let width = usize::from(browser.body.width.saturating_sub(BORDERS));
        let causes = list::ends(browser.causes.rows()).map(|at| &browser.snapshot.causes[*at]);
        let leads = causes.clone().map(|cause| browser.lead(cause));
        let badge = widest(leads.map(|lead| badge(lang, lead).0));
        let location = widest(causes.clone().map(|cause| location(browser, cause))).min(width / 3);
        let reach = widest(causes.filter_map(|cause| Some(lang.widest_reach(cause.reach?))));
        Self {
            browser,
            badge,
            location,
            // The cursor, and a space around each column.
            message: width.saturating_sub(badge + location + reach + 6),
            reach,
        }
    }

    fn lines(self, cause: &Cause) -> Vec<Vec<Span<'static>>> {
        let message = self.browser.message(cause);
        let column = self.badge + self.location + 3;
        let width = column + self.message + self.reach + 1;
        let (split, indent) = match first_row(&message, self.message.max(2)).0 {
            split if split < message.len() && self.message < MIN_MESSAGE => (0, 1),
            split => (split, column),
        };
        let (first, rest) = message.split_at(split);
        let mut lines = vec![self.first_line(cause, first.trim_end())];
        for row in wrapped(rest, width - indent).take(MAX_LINES - 1) {
            lines.push(vec![
                gap(indent),
                toned(fitted(row, width - indent + 1), Tone::Plain),
            ]);
        }
        lines
    }

    fn first_line(self, cause: &Cause, message: &str) -> Vec<Span<'static>> {
        let browser = self.browser;
        let lang = browser.preferences.lang;
        let (badge, tone) = badge(lang, browser.lead(cause));
        let reach = cause.reach.map_or("", |reach| lang.widest_reach(reach));
        vec![
            gap(1),
            toned(badge, tone),
            gap(self.badge - badge.width() + 1),
            toned(
                abridged(&location(browser, cause), self.location),
                Tone::Name,
            ),
            gap(1),
            toned(fitted(message, self.message + 1), Tone::Plain),
            toned(fitted(reach, self.reach + 1), Tone::Faint),
        ]
    }
}
