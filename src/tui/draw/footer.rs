//! The bottom line: the views and the main keys, or the search being typed.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use super::toned;
use crate::messages::Label;
use crate::tui::App;
use crate::tui::app::Overlay;
use crate::tui::keys::{self, Action, VIEWS};
use crate::tui::theme::Tone;

struct Hint {
    key: String,
    label: &'static str,
    action: Action,
}

pub fn draw(app: &App, area: Rect, frame: &mut Frame<'_>) {
    if let Some(Overlay::Search(input)) = &app.overlay {
        frame.set_cursor_position((area.x + 2 + input.visual_cursor().min(area.width.into()) as u16, area.y));
        return frame.render_widget(toned(format!(" /{}", input.value()), Tone::Plain), area);
    }
    if let Some(notice) = &app.notice {
        return frame.render_widget(toned(format!(" {notice}"), Tone::Warning), area);
    }
    let current = app.browser.as_ref().map(|browser| Action::Show(browser.view));
    let spans = hints(app).into_iter().flat_map(|Hint { key, label, action }| {
        let (key_tone, tone) =
            if Some(action) == current { (Tone::Selected, Tone::Selected) } else { (Tone::Focus, Tone::Plain) };
        [toned(" ", Tone::Plain), toned(key, key_tone), toned(format!(" {label}"), tone), toned(" ", Tone::Plain)]
    });
    frame.render_widget(Line::from_iter(spans), area);
}

/// What a click in this column of the footer does.
pub fn hint_at(app: &App, column: u16) -> Option<Action> {
    let mut end = 0;
    let is_reached = |hint: &Hint| {
        end += hint.width();
        usize::from(column) < end
    };
    hints(app).into_iter().find(is_reached).map(|hint| hint.action)
}

impl Hint {
    fn width(&self) -> usize {
        self.key.width() + self.label.width() + 3
    }
}

/// Help and quit always show; the others give way from the right.
fn hints(app: &App) -> Vec<Hint> {
    let lang = app.pen.lang;
    let named =
        |action, label| Some(Hint { key: keys::binding(action)?.shown.to_owned(), label: lang.label(label), action });
    let hint = |action| named(action, keys::binding(action)?.label);
    let mut hints = Vec::new();
    if let Some(browser) = &app.browser {
        let view = |(number, (view, label))| Hint {
            key: format!("{number}"),
            label: lang.label(label),
            action: Action::Show(view),
        };
        hints.extend((1..).zip(VIEWS).map(view));
        let runs_code = app.request.as_ref().is_some_and(|request| request.evidence.runs_code());
        let wanted = [
            (browser.tally.leaks > 0, named(Action::Leak(1), Label::KeyLeakShort)),
            (app.shelf.is_some(), named(Action::Back, Label::KeyBank)),
            (browser.snapshot.outcomes.len() > 1, hint(Action::Solutions)),
            (true, hint(Action::Search)),
            (runs_code, hint(Action::Run)),
            (true, named(Action::Edit, Label::KeyEditShort)),
        ];
        hints.extend(wanted.into_iter().filter(|(is_wanted, _)| *is_wanted).filter_map(|(_, hint)| hint));
    } else if app.shelf.is_some() {
        hints.extend([named(Action::Open, Label::KeyOpenPackage), hint(Action::Search)].into_iter().flatten());
    }
    hints.extend([Action::Help, Action::Quit].into_iter().filter_map(hint));
    while hints.len() > 2 && hints.iter().map(Hint::width).sum::<usize>() > usize::from(app.area.width) + 1 {
        hints.remove(hints.len() - 3);
    }
    hints
}
