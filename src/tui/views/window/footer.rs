//! The bottom line: the views and the main keys, or the search being typed.

use ratatui::Frame;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use crate::audit::Cause;
use crate::messages::Label;
use crate::tui::keys::{Action, Direction};
use crate::tui::state::{App, Overlay, View};
use crate::tui::widgets::cells::{gap, toned};
use crate::tui::widgets::layout::length;
use crate::tui::widgets::theme::Tone;

/// The help has the rest.
const MAX_ACTIONS: usize = 4;

struct Hint {
    key: String,
    label: &'static str,
    action: Action,
}

pub fn draw(app: &App, frame: &mut Frame<'_>) {
    let footer = last_rows(app)[1];
    let message = match (&app.overlay, &app.notice) {
        (Some(Overlay::Search(input)), _) => {
            frame.set_cursor_position((footer.x + 2 + length(input.visual_cursor()), footer.y));
            Some(toned(format!(" /{}", input.value()), Tone::Plain))
        }
        (_, Some(notice)) => Some(toned(format!(" {notice}"), Tone::Warning)),
        (_, None) => None,
    };
    for (area, hint) in placed_hints(app) {
        if message.is_none() || area.y != footer.y {
            frame.render_widget(hint.line(app), area);
        }
    }
    frame.render_widget(message.unwrap_or_default(), footer);
}

/// What a click here does.
pub fn hint_at(app: &App, at: Position) -> Option<Action> {
    let mut hints = placed_hints(app).into_iter();
    hints
        .find(|(area, _)| area.contains(at))
        .map(|(_, hint)| hint.action)
}

/// The panes' bottom border, and the footer.
fn last_rows(app: &App) -> [Rect; 2] {
    [2, 1].map(|up| {
        let y = app.area.bottom().saturating_sub(up);
        Rect::new(app.area.x, y, app.area.width, 1).intersection(app.area)
    })
}

/// Where the footer has no room for all, the keys that act on the selection go in the border above it.
fn placed_hints(app: &App) -> Vec<(Rect, Hint)> {
    let [border, footer] = last_rows(app);
    let hints = |wanted: Vec<(Action, Label)>| {
        Vec::from_iter(
            wanted
                .into_iter()
                .map(|(action, label)| Hint::new(app, action, label)),
        )
    };
    let mut below = hints(views(app));
    let actions = hints(actions(app));
    let closing = hints(vec![
        (Action::Help, Label::KeyHelp),
        (Action::Quit, Label::KeyQuit),
    ]);
    let all = below.iter().chain(&actions).chain(&closing);
    let mut placed = Vec::new();
    if all.map(Hint::width).sum::<u16>() <= footer.width {
        below.extend(actions);
    } else {
        placed = in_row(actions, border.inner(Margin::new(1, 0)));
    }
    below.extend(closing);
    placed.extend(in_row(below, footer));
    placed
}

/// As many as fit.
fn in_row(hints: Vec<Hint>, row: Rect) -> Vec<(Rect, Hint)> {
    let mut x = row.x;
    let place = |hint: Hint| {
        let area = Rect::new(x, row.y, hint.width(), row.height);
        x += hint.width();
        (x <= row.right()).then_some((area, hint))
    };
    hints.into_iter().map_while(place).collect()
}

fn views(app: &App) -> Vec<(Action, Label)> {
    if app.shown_bank().is_some() || app.browser.is_none() {
        return Vec::new();
    }
    let name = |view| match view {
        View::Cases => Label::Cases,
        View::Findings => Label::Findings,
        View::Output => Label::Output,
        View::Contestant => Label::Contestant,
        View::Source => Label::Source,
        View::Runs => Label::Runs,
    };
    View::ALL
        .map(|view| (Action::Show(view), name(view)))
        .into()
}

/// The most useful first.
fn actions(app: &App) -> Vec<(Action, Label)> {
    let Some(browser) = &app.browser else {
        return Vec::new();
    };
    let in_bank = app.shown_bank().is_some();
    let has_leak = browser.snapshot.causes.iter().any(Cause::is_open_leak);
    let lists_causes = browser.view == View::Findings && browser.selected_cause().is_some();
    let offers_text =
        matches!(browser.view, View::Findings | View::Runs) && browser.offered_text().is_some();
    let pager = browser.pagers.get(&browser.focus);
    let part = pager.and_then(|pager| pager.part_at_cursor());
    let has_failed = browser.view == View::Cases
        && browser
            .cases
            .selected()
            .is_some_and(|case| case.joined.has_failed());
    let is_zoomed = app
        .shown_bank()
        .map_or(browser.is_zoomed, |bank| bank.is_zoomed);
    let offers = [
        (is_zoomed, Action::Zoom, Label::HintUnzoom),
        (in_bank, Action::Open, Label::HintOpen),
        (
            !in_bank && app.bank.is_some(),
            Action::Back,
            Label::HintBank,
        ),
        (
            part.is_some_and(|part| part.is_open.is_some()),
            Action::Open,
            Label::HintFold,
        ),
        (part.is_some() || offers_text, Action::Copy, Label::HintCopy),
        (has_leak, Action::Leak(Direction::Next), Label::HintLeak),
        (
            has_failed,
            Action::Difference(Direction::Next),
            Label::HintDifference,
        ),
        (true, Action::Edit, Label::HintEdit),
        (app.can_start_probing(), Action::Probe, Label::HintProbe),
        (lists_causes, Action::CopyException, Label::HintException),
        (
            !is_zoomed && (in_bank || !browser.is_in_main_pane()),
            Action::Zoom,
            Label::HintZoom,
        ),
    ];
    let offered = offers
        .into_iter()
        .filter(|(applies, ..)| *applies)
        .take(MAX_ACTIONS);
    offered.map(|(_, action, label)| (action, label)).collect()
}

impl Hint {
    fn new(app: &App, action: Action, label: Label) -> Self {
        Self {
            key: action.key(),
            label: app.preferences.lang.label(label),
            action,
        }
    }

    fn width(&self) -> u16 {
        length(self.key.width() + self.label.width() + 3)
    }

    fn line(&self, app: &App) -> Line<'static> {
        let current = app
            .browser
            .as_ref()
            .map(|browser| Action::Show(browser.view));
        let (key_tone, tone) = if Some(self.action) == current {
            (Tone::Selected, Tone::Selected)
        } else {
            (Tone::Focus, Tone::Plain)
        };
        let label = toned(format!(" {}", self.label), tone);
        Line::from(vec![gap(1), toned(&self.key, key_tone), label, gap(1)])
    }
}
