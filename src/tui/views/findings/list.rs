//! The list of causes.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use crate::audit::Cause;
use crate::messages::Label;
use crate::tui::state::Browser;
use crate::tui::views::draw_remark;
use crate::tui::views::parts::{badge, short, why_empty};
use crate::tui::widgets::cells::{abridged, first_row, fitted, gap, shortened, toned, widest};
use crate::tui::widgets::layout::{BORDERS, length};
use crate::tui::widgets::list;
use crate::tui::widgets::theme::Tone;

/// With less room than this beside its location, a message that may wrap starts below it.
const MIN_MESSAGE: usize = 36;

/// The widths of the list's columns.
#[derive(Clone, Copy)]
struct Columns<'a> {
    browser: &'a Browser,
    badge: usize,
    location: usize,
    message: usize,
    reach: usize,
    /// The causes are few enough to have two lines each.
    may_wrap: bool,
}

pub fn height(browser: &Browser) -> u16 {
    let columns = Columns::new(browser);
    if !columns.may_wrap {
        return length(browser.causes.rows().len());
    }
    length(
        shown(browser)
            .map(|(cause, _)| columns.lines(cause).len())
            .sum(),
    )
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
        let causes = shown(browser).map(|(cause, _)| cause);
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
            // They then take no more than half of what the borders and the verdict leave.
            may_wrap: browser.causes.rows().len() * 4 + 6 <= browser.body.height.into(),
        }
    }

    fn lines(self, cause: &Cause) -> Vec<Vec<Span<'static>>> {
        let message = self.browser.message(cause);
        if !self.may_wrap || message.width() <= self.message {
            return vec![self.first_line(cause, &cut(&message, self.message))];
        }
        let column = self.badge + self.location + 3;
        let width = column + self.message + self.reach + 1;
        let (split, indent) = if self.message < MIN_MESSAGE {
            (0, 1)
        } else {
            (first_row(&message, self.message).0, column)
        };
        let (first, rest) = message.split_at(split);
        let rest = fitted(&cut(rest, width - indent), width - indent + 1);
        vec![
            self.first_line(cause, first.trim_end()),
            vec![gap(indent), toned(rest, Tone::Plain)],
        ]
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

/// Leaves out words from the middle, since messages often differ only in where the data went.
fn cut(message: &str, width: usize) -> String {
    let endings = message
        .match_indices(' ')
        .map(|(at, _)| message[at..].width());
    let whole_words = endings.filter(|ending| *ending <= width / 2).max();
    let ending = whole_words.unwrap_or(width / 3);
    let cut = shortened(message, width, ending);
    match cut.split_once('…') {
        Some((head, tail)) if message.width() > width => {
            let whole = head.trim_end_matches(|letter: char| letter.is_ascii_graphic());
            format!("{}…{tail}", if whole.is_empty() { head } else { whole })
        }
        _ => cut,
    }
}
