//! Draws the state. One file a pane.

mod bank;
mod cases;
mod findings;
mod footer;
mod header;
mod overlay;
mod sheet;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::symbols::merge::MergeStrategy;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::App;
use super::browser::Browser;
use super::layout::{Pane, Screen, inside};
use super::theme::Tone;
use crate::messages::Label;
use crate::source::printable::printable;

pub fn draw(app: &App, frame: &mut Frame<'_>) {
    let screen = app
        .browser
        .as_ref()
        .map_or_else(|| Screen::new(app.area, 0), Browser::screen);
    let visible = frame.area();
    if visible.intersection(app.area) != app.area {
        // The terminal has shrunk, and the event that says so is on its way.
        return;
    }
    header::draw(app, screen.header, frame);
    match (&app.browser, &app.shelf) {
        (Some(browser), _) => draw_browser(browser, &screen, frame),
        (None, Some(shelf)) => bank::draw(app, shelf, screen.body, frame),
        (None, None) => frame.render_widget(
            toned(
                format!(" {}", app.pen.lang.label(Label::Loading)),
                Tone::Faint,
            ),
            screen.body,
        ),
    }
    footer::draw(app, screen.footer, frame);
    overlay::draw(app, frame);
}

fn draw_browser(browser: &Browser, screen: &Screen, frame: &mut Frame<'_>) {
    let width = usize::from(screen.banner.width);
    let banners: Vec<_> = browser
        .banners()
        .iter()
        .map(|banner| Line::from(toned(fitted(&format!(" {banner}"), width), Tone::Banner)))
        .collect();
    frame.render_widget(Paragraph::new(banners), screen.banner);
    let panes = screen.panes(browser.view);
    // All borders first: one that is drawn later would cross out a title.
    for (_, area) in &panes {
        frame.render_widget(Block::bordered().merge_borders(MergeStrategy::Exact), *area);
    }
    for (pane, area) in panes {
        let (name, detail) = match pane {
            Pane::CaseList => cases::draw(browser, inside(area), frame),
            Pane::FindingList => findings::draw(browser, inside(area), frame),
            _ => sheet::draw(browser, pane, area, frame),
        };
        title(&name, &detail, pane == browser.focus, area, frame);
    }
}

fn title(name: &str, detail: &str, has_focus: bool, area: Rect, frame: &mut Frame<'_>) {
    let name = toned(
        format!(" {name} "),
        if has_focus { Tone::Focus } else { Tone::Strong },
    );
    let detail = toned(
        if detail.is_empty() {
            String::new()
        } else {
            format!(" {detail} ")
        },
        Tone::Faint,
    );
    frame.render_widget(
        Line::from(vec![name, detail]),
        Rect {
            y: area.y,
            height: area.height.min(1),
            ..inside(area)
        },
    );
}

/// All text reaches the screen through here, so none of it can act on the terminal.
fn toned(text: impl AsRef<str>, tone: Tone) -> Span<'static> {
    Span::styled(printable(text.as_ref()).into_owned(), tone.style())
}

/// Exactly `width` cells: padded, or cut with an ellipsis.
fn fitted(text: &str, width: usize) -> String {
    let text = printable(&text[..text.floor_char_boundary(16 * width)]).into_owned();
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used < width
    };
    let kept = if text.width() <= width {
        text
    } else {
        text.graphemes(true)
            .take_while(fits)
            .chain((width > 0).then_some("…"))
            .collect()
    };
    format!("{kept}{}", " ".repeat(width.saturating_sub(kept.width())))
}

/// A row of a list, with a mark as well as a style if it is selected.
fn list_row(mut spans: Vec<Span<'static>>, is_selected: bool, has_focus: bool) -> Line<'static> {
    spans.insert(0, toned(if is_selected { ">" } else { " " }, Tone::Strong));
    if is_selected {
        let style = if has_focus {
            Tone::Selected
        } else {
            Tone::Strong
        }
        .style();
        for span in spans
            .iter_mut()
            .filter(|span| span.style != Tone::Alarm.style())
        {
            span.style = style;
        }
    }
    Line::from(spans)
}
