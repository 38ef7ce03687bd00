//! The list of cases.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};
use unicode_width::UnicodeWidthStr;

use super::{fitted, list_row, toned};
use crate::audit::Finding;
use crate::messages::{Label, Lang};
use crate::package::Side;
use crate::source::json::Json;
use crate::tui::board::{Board, Row};
use crate::tui::browser::Browser;
use crate::tui::filter::Filter;
use crate::tui::item::Item;
use crate::tui::layout::Pane;
use crate::tui::sheet::MASK;
use crate::tui::theme::{LEAK, Tone};

/// The cells for a time or a badge.
const LAST_COLUMN: usize = 7;

/// Returns the pane's title.
pub fn draw(browser: &Browser, area: Rect, frame: &mut Frame<'_>) -> (String, String) {
    let (board, lang, width) = (&browser.board, browser.pen.lang, usize::from(area.width));
    let shown = board.cursor.shown(board.rows.len(), area.height.into());
    let items = board.rows[shown.clone()]
        .iter()
        .filter_map(|row| Some(&board.items[row.item()?]));
    let id_width = items
        .map(|item| board.id(item).width())
        .max()
        .unwrap_or_default()
        .min(width.saturating_sub(LAST_COLUMN + 11));
    let line = |index: usize| {
        let spans = match board.rows[index] {
            Row::Group { side, count } => {
                return Line::from(toned(
                    format!(" {} {count}", group_name(lang, side)),
                    Tone::Strong,
                ));
            }
            Row::Resources => {
                return Line::from(toned(
                    format!(" {}", lang.label(Label::Resources)),
                    Tone::Strong,
                ));
            }
            Row::Item(item) => item_row(browser, &board.items[item], id_width, width),
            Row::Resource(index) => resource_row(board, index, width),
        };
        list_row(
            spans,
            index == board.cursor.selected,
            browser.focus == Pane::CaseList,
        )
    };
    frame.render_widget(Paragraph::new(shown.map(line).collect::<Vec<_>>()), area);
    if board.rows.is_empty() {
        let why = if browser.filter.is_empty() {
            Label::NoCasesFound
        } else {
            Label::NothingMatches
        };
        frame.render_widget(
            Paragraph::new(toned(lang.label(why), Tone::Faint)).wrap(Wrap::default()),
            area,
        );
    }
    (
        lang.label(Label::Cases).to_owned(),
        filter_words(lang, &browser.filter),
    )
}

fn item_row(browser: &Browser, item: &Item, id_width: usize, width: usize) -> Vec<Span<'static>> {
    let (board, lang) = (&browser.board, browser.pen.lang);
    let entry = board.entry(item);
    let (sign, tone) = match entry.and_then(|entry| entry.passed) {
        Some(true) => (" ✓ ", Tone::Good),
        Some(false) => (" ✗ ", Tone::Bad),
        None => (" · ", Tone::Faint),
    };
    // An id or a status can be hidden data too.
    let leaks = if browser.pen.masked {
        board.leaks_touching(item)
    } else {
        Vec::new()
    };
    let is_masked = |name| {
        entry
            .and_then(|entry| entry.get(name))
            .is_some_and(|value| {
                leaks
                    .iter()
                    .filter_map(|leak| leak.place())
                    .any(|leak| leak.overlaps(&value.place()))
            })
    };
    let status = match entry {
        Some(_) if is_masked("status") => MASK.into(),
        Some(entry) => entry.status().unwrap_or_default(),
        None if board.shown_outcome().is_some() => lang.label(Label::NotInResult).into(),
        None => "".into(),
    };
    let time = entry
        .and_then(|entry| entry.get("time_ms"))
        .and_then(Json::as_f64)
        .map(|ms| {
            if ms < 1e4 {
                format!("{ms:.0} ms")
            } else {
                format!("{:.0} s", ms / 1e3)
            }
        });
    let worst = board
        .findings(item)
        .find(|finding| finding.accepted.is_none() && Tone::of(finding) != Tone::Name);
    let last = match worst {
        Some(finding) if finding.is_leak() => {
            vec![toned("  ", Tone::Plain), toned(LEAK, Tone::Alarm)]
        }
        _ if board.findings(item).any(Finding::is_leak) => vec![toned("  leak", Tone::Dropped)],
        _ => vec![toned(
            fitted(&format!("{:>6}", time.unwrap_or_default()), LAST_COLUMN - 1),
            Tone::Faint,
        )],
    };
    let flag = worst.filter(|finding| !finding.is_leak()).map_or_else(
        || toned(" ", Tone::Plain),
        |finding| toned("!", Tone::of(finding)),
    );
    let id = fitted(
        if is_masked("case_id") {
            MASK
        } else {
            board.id(item)
        },
        id_width,
    );
    let status = fitted(&status, width.saturating_sub(id_width + LAST_COLUMN + 6));
    [
        toned(sign, tone),
        toned(format!("{id} "), Tone::Plain),
        toned(format!("{status} "), tone),
    ]
    .into_iter()
    .chain(last)
    .chain([flag])
    .collect()
}

fn resource_row(board: &Board, index: usize, width: usize) -> Vec<Span<'static>> {
    let Some(resource) = board
        .snapshot
        .package
        .as_ref()
        .and_then(|package| package.resources.get(index))
    else {
        return Vec::new();
    };
    let size = indicatif::HumanBytes(resource.size).to_string();
    vec![
        toned(
            fitted(
                &format!("   {}", resource.name),
                width.saturating_sub(size.len() + 3),
            ),
            Tone::Plain,
        ),
        toned(format!(" {size} "), Tone::Faint),
    ]
}

fn group_name(lang: Lang, side: Option<Side>) -> &'static str {
    lang.label(match side {
        Some(Side::Visible) => Label::Visible,
        Some(Side::Hidden) => Label::Hidden,
        None => Label::Unmarked,
    })
}

pub fn filter_words(lang: Lang, filter: &Filter) -> String {
    let query = format!("/{}", filter.query);
    let words = [
        filter.leaks.then(|| lang.label(Label::OnlyLeaks)),
        filter.failures.then(|| lang.label(Label::OnlyFailures)),
        filter.side.map(|side| group_name(lang, Some(side))),
        (!filter.query.is_empty()).then_some(&query),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
