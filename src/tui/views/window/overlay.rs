//! The help, the tags, and the question before a run, over the panes.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Paragraph};

use super::Title;
use crate::messages::Label;
use crate::tui::keys::{BINDINGS, Binding};
use crate::tui::state::{App, Overlay};
use crate::tui::widgets::cells::{fitted, toned, widest};
use crate::tui::widgets::layout::{BORDERS, inside, length};
use crate::tui::widgets::list;
use crate::tui::widgets::theme::Tone;

pub fn draw(app: &App, frame: &mut Frame<'_>) {
    let (title, lines) = match &app.overlay {
        Some(Overlay::Help) => (Label::Keys, help(app)),
        Some(Overlay::ConfirmRun) => (Label::ConfirmTitle, question(app, None, Label::ConfirmKeys)),
        Some(Overlay::ConfirmMutants) => {
            let lines = question(app, Some(Label::ConfirmMutants), Label::ConfirmMutantKeys);
            (Label::ConfirmTitle, lines)
        }
        Some(Overlay::Tags(row)) => (Label::Tags, tags(app, *row)),
        Some(Overlay::Search(_)) | None => return,
    };
    let width = lines.iter().map(Line::width).max().unwrap_or_default();
    let area = app.area.centered(
        Constraint::Length(length(width) + BORDERS),
        Constraint::Length(length(lines.len()) + BORDERS),
    );
    // One column more, for a wide character that would reach under the border.
    let cleared = Rect::new(
        area.x.saturating_sub(1),
        area.y,
        area.width + 1,
        area.height,
    );
    frame.render_widget(Clear, cleared.intersection(app.area));
    frame.render_widget(Block::bordered(), area);
    frame.render_widget(Paragraph::new(lines), inside(area));
    Title::new(app.preferences.lang.label(title), "").draw(area, true, frame);
}

/// The keys that work here, in two columns.
fn help(app: &App) -> Vec<Line<'static>> {
    let entry = |binding: &Binding| {
        let label = match app.shown_bank() {
            Some(_) => binding.in_bank?,
            None => binding.label,
        };
        Some((binding.shown, app.preferences.lang.label(label)))
    };
    let entries = Vec::from_iter(BINDINGS.iter().filter_map(entry));
    let (left, right) = entries.split_at(entries.len().div_ceil(2));
    let mut lines = Vec::from_iter(column(left).map(Line::from_iter));
    for (line, spans) in lines.iter_mut().zip(column(right)) {
        line.extend(spans);
    }
    lines
}

fn column(entries: &[(&str, &str)]) -> impl Iterator<Item = [Span<'static>; 2]> {
    let keys = widest(entries.iter().map(|(keys, _)| keys));
    let labels = widest(entries.iter().map(|(_, label)| label));
    entries.iter().map(move |(key, label)| {
        [
            toned(format!(" {} ", fitted(key, keys)), Tone::Focus),
            toned(fitted(label, labels + 1), Tone::Plain),
        ]
    })
}

/// Each with its passes, around the selected row.
fn tags(app: &App, selected: usize) -> Vec<Line<'static>> {
    let lang = app.preferences.lang;
    let tags = app
        .browser
        .iter()
        .flat_map(|browser| browser.cases.traits.tags());
    let rows = tags.map(|(tag, passes)| match passes.judged {
        0 => (tag, passes.cases.to_string()),
        _ => (tag, lang.passes(passes.passed, passes.cases)),
    });
    let rows = [(lang.label(Label::AllCases), String::new())]
        .into_iter()
        .chain(rows);
    let height = usize::from(app.area.height.saturating_sub(2 * BORDERS)).max(1);
    let page = Vec::from_iter(
        rows.enumerate()
            .skip(selected / height * height)
            .take(height),
    );
    let names = widest(page.iter().map(|(_, (tag, _))| tag)).min(usize::from(app.area.width / 2));
    let counts = widest(page.iter().map(|(_, (_, passes))| passes));
    let line = |(at, (tag, passes)): &(usize, (&str, String))| {
        let spans = vec![
            toned(format!(" {}  ", fitted(tag, names)), Tone::Plain),
            toned(fitted(passes, counts + 1), Tone::Faint),
        ];
        list::row(spans, *at == selected, true)
    };
    page.iter().map(line).collect()
}

fn question(app: &App, more: Option<Label>, keys: Label) -> Vec<Line<'static>> {
    let lang = app.preferences.lang;
    let what = match app.shown_bank() {
        Some(_) => Label::ConfirmBank,
        None => Label::ConfirmPackage,
    };
    let how = match app.current_request() {
        Some(request) if request.run_options.unconfined => {
            (Label::ConfirmUnconfined, Tone::Warning)
        }
        _ => (Label::ConfirmSandbox, Tone::Plain),
    };
    let line = |(label, tone)| Line::from(toned(format!(" {} ", lang.label(label)), tone));
    let mut lines = vec![line((what, Tone::Plain))];
    lines.extend(more.map(|more| line((more, Tone::Plain))));
    lines.extend([line(how), Line::default(), line((keys, Tone::Focus))]);
    lines
}
