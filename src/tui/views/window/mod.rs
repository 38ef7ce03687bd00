//! What is around every view: the header, banners, borders, the footer and overlays.

mod footer;
mod header;
mod overlay;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::symbols::merge::MergeStrategy;
use ratatui::text::Line;
use ratatui::widgets::Block;
use unicode_width::UnicodeWidthStr;

pub use footer::hint_at;

use crate::audit::checks::Evidence;
use crate::audit::{Check, NotRun, Rule};
use crate::messages::Label;
use crate::source::FileName;
use crate::tui::state::App;
use crate::tui::widgets::cells::{fitted, shortened, toned, wrapped};
use crate::tui::widgets::layout::{inside, length};
use crate::tui::widgets::theme::Tone;

/// More would crowd the panes. The verdict has the rest.
const MAX_BANNER_ROWS: usize = 3;

/// The words in a pane's top border.
pub struct Title {
    name: String,
    detail: String,
}

impl Title {
    pub fn new(name: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            detail: detail.into(),
        }
    }

    /// With the path to the cursor in place of the detail, if it says more than a field's name does.
    pub fn at(self, path: Option<String>) -> Self {
        let detail = path
            .filter(|path| path.contains(['[', '.']))
            .unwrap_or(self.detail);
        Self { detail, ..self }
    }

    pub fn draw(&self, pane: Rect, has_focus: bool, frame: &mut Frame<'_>) {
        let area = Rect {
            y: pane.y,
            height: pane.height.min(1),
            ..inside(pane)
        };
        let tone = if has_focus { Tone::Focus } else { Tone::Strong };
        let mut line = Line::from(toned(format!(" {} ", self.name), tone));
        let room = usize::from(area.width).saturating_sub(self.name.width() + 4);
        if !self.detail.is_empty() && room > 0 {
            let detail = shortened(&self.detail, room, room / 2);
            line.push_span(toned(format!(" {detail} "), Tone::Faint));
        }
        frame.render_widget(line, area);
    }
}

/// What the header, the banners and the footer leave.
pub fn body(app: &App) -> Rect {
    let above = 1 + length(banner_rows(app).len());
    let height = app.area.height.saturating_sub(above + 1);
    Rect::new(app.area.x, app.area.y + above, app.area.width, height).intersection(app.area)
}

pub fn borders(panes: impl IntoIterator<Item = Rect>, frame: &mut Frame<'_>) {
    for pane in panes {
        frame.render_widget(Block::bordered().merge_borders(MergeStrategy::Exact), pane);
    }
}

pub fn draw(app: &App, frame: &mut Frame<'_>) {
    let mut rows = app.area.rows();
    header::draw(app, rows.next().unwrap_or_default(), frame);
    for (banner, row) in banner_rows(app).iter().zip(rows) {
        let text = fitted(&format!(" {banner}"), row.width.into());
        frame.render_widget(toned(text, Tone::Banner), row);
    }
    footer::draw(app, frame);
    overlay::draw(app, frame);
}

fn banner_rows(app: &App) -> Vec<String> {
    let room = usize::from(app.area.width).saturating_sub(2);
    let banners = banners(app);
    let rows = banners.iter().flat_map(|banner| wrapped(banner, room));
    rows.take(MAX_BANNER_ROWS).map(String::from).collect()
}

/// What keeps the panes from being the whole, current truth.
fn banners(app: &App) -> Vec<String> {
    let lang = app.preferences.lang;
    if let Some(bank) = app.shown_bank() {
        return Vec::from_iter(
            bank.unused_config
                .iter()
                .map(|path| lang.unused_config(path)),
        );
    }
    let Some(browser) = &app.browser else {
        return Vec::new();
    };
    let snapshot = &browser.snapshot;
    let mut banners = Vec::new();
    if let Some(failure) = &browser.failure {
        let why = app.preferences.explain(failure);
        banners.push(lang.titled(lang.label(Label::LastGood), &why));
    }
    if !browser.are_cases_current() {
        banners.push(lang.label(Label::LastGoodCases).to_owned());
    }
    let mut named = app
        .request
        .iter()
        .flat_map(|request| request.results.paths());
    if let Some(file) = named.next()
        && snapshot.outcomes.is_empty()
        && snapshot.unread.is_empty()
    {
        banners.push(lang.waiting_for(&FileName::from(file).to_string()));
    }
    if let Some(error) = snapshot.unread.first() {
        banners.push(lang.unread_results(snapshot.unread.len(), &app.preferences.explain(error)));
    }
    let is_urgent = |check: &&Check| {
        let mut obstacles = check.obstacles.iter().map(|at| &snapshot.findings[*at]);
        let is_stale = obstacles
            .next()
            .is_some_and(|own| own.rule() == Rule::StaleResult);
        is_stale
            || (check.is_stopped
                && matches!(check.evidence, Evidence::NotRun(why) if why != NotRun::NoResult))
    };
    let stopped = snapshot.checks.iter().find(is_urgent);
    banners.extend(stopped.map(|check| match check.obstacles.first() {
        Some(at) => lang.message(&snapshot.findings[*at], false),
        None => lang.check_evidence(check, snapshot),
    }));
    banners
}
