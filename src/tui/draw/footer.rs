//! The bottom line: the views and the main keys, or the search being typed.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::toned;
use crate::tui::App;
use crate::tui::app::{Hint, Overlay};
use crate::tui::keys::Action;
use crate::tui::theme::Tone;

pub fn draw(app: &App, area: Rect, frame: &mut Frame<'_>) {
    let line = match (&app.overlay, &app.notice) {
        (Some(Overlay::Search(input)), _) => {
            frame.set_cursor_position((
                area.x + 2 + input.visual_cursor().min(area.width.into()) as u16,
                area.y,
            ));
            toned(format!(" /{}", input.value()), Tone::Plain).into()
        }
        (_, Some(notice)) => toned(format!(" {notice}"), Tone::Warning).into(),
        (_, None) => hints(app),
    };
    frame.render_widget(line, area);
}

fn hints(app: &App) -> Line<'static> {
    let current = app
        .browser
        .as_ref()
        .map(|browser| Action::Show(browser.view));
    let spans = app
        .hints()
        .into_iter()
        .flat_map(|Hint { key, label, action }| {
            let (key_tone, tone) = if Some(action) == current {
                (Tone::Selected, Tone::Selected)
            } else {
                (Tone::Focus, Tone::Plain)
            };
            [
                toned(" ", Tone::Plain),
                toned(key, key_tone),
                toned(format!(" {label}"), tone),
                toned(" ", Tone::Plain),
            ]
        });
    spans.collect()
}
