//! The Output view: a log or file as it is, but with call frames folded and the result laid out.

use std::sync::Arc;

use super::Title;
use crate::messages::{Label, Lang};
use crate::outcome::{Entry, EvaluatorResult, Log, PartKind};
use crate::source::json::{Json, Kind};
use crate::source::{Source, Span};
use crate::tui::state::{Browser, name_of};
use crate::tui::widgets::pager::{Break, Fold, Pager, Text};
use crate::tui::widgets::theme::Tone;
use crate::tui::widgets::writer::Writer;

/// A structure this short stays on its line.
const INLINE_BYTES: usize = 60;
const INDENT: usize = 2;

pub fn title(browser: &Browser) -> Title {
    let detail = match browser.output_text() {
        Some(text) if text.file.path().is_some() => Some(text.file.short()),
        _ => browser.shown_outcome().map(name_of),
    };
    Title::new(
        browser.preferences.lang.label(Label::Output),
        detail.unwrap_or_default(),
    )
}

pub fn text(browser: &Browser) -> Pager {
    let lang = browser.preferences.lang;
    let Some(source) = browser.output_text() else {
        let mut writer = Writer::default();
        writer.remark(lang.label(Label::NoOutput), Tone::Faint);
        return writer.finish();
    };
    let outcome = browser.shown_outcome();
    let log = outcome.and_then(|outcome| outcome.log.as_ref());
    let result = outcome.and_then(|outcome| outcome.result.as_ref());
    let leaks = leaks_in(browser, source);
    let mut text = Text {
        source: source.clone(),
        breaks: Vec::new(),
        folds: Vec::new(),
    };
    let mut tones = Vec::from_iter(leaks.iter().map(|leak| (*leak, Tone::Leak)));
    if let Some(log) = log.filter(|log| Arc::ptr_eq(&log.source, source)) {
        let frames = frames(log, &leaks);
        tones.extend(frames.iter().map(|(span, _)| (*span, Tone::Faint)));
        tones.sort_by_key(|(span, _)| *span);
        if !browser.shows_frames {
            text.folds
                .extend(frames.into_iter().map(|run| fold(lang, run)));
        }
    }
    if let Some(result) = result.filter(|result| result.root.is_in(source)) {
        text.breaks = breaks(result);
    }
    Pager::new(text, tones, Vec::new())
}

/// In order, and apart.
fn leaks_in(browser: &Browser, source: &Source) -> Vec<Span> {
    let leaks = browser.own_leaks();
    let ends = leaks.flat_map(|leak| leak.place().into_iter().chain(leak.secrets()));
    let mut spans = Vec::from_iter(ends.filter(|end| end.is_in(source)).map(|end| end.span));
    spans.sort();
    spans.dedup_by(|later, earlier| {
        let overlaps = earlier.overlaps(*later);
        if overlaps {
            *earlier = earlier.join(*later);
        }
        overlaps
    });
    spans
}

/// Each run of frames that hold no leak, as whole lines, with how many there are.
fn frames(log: &Log, leaks: &[Span]) -> Vec<(Span, usize)> {
    let has_leak = |part: Span| {
        let next = leaks.get(leaks.partition_point(|leak| leak.end <= part.start));
        next.is_some_and(|leak| leak.overlaps(part))
    };
    let is_plain_frame =
        |kind, span| matches!(kind, PartKind::Call(_) | PartKind::Frame) && !has_leak(span);
    let mut runs: Vec<(Span, usize)> = Vec::new();
    let mut follows_frame = false;
    for part in &log.parts {
        let is_frame = is_plain_frame(part.kind, part.span);
        match runs.last_mut() {
            Some((span, count)) if is_frame && follows_frame => {
                span.end = part.span.end;
                *count += 1;
            }
            _ => runs.extend(is_frame.then_some((part.span, 1))),
        }
        follows_frame = is_frame;
    }
    for (span, _) in &mut runs {
        *span = whole_lines(&log.source, *span);
    }
    runs
}

fn fold(lang: Lang, (span, count): (Span, usize)) -> Fold {
    Fold {
        span,
        label: lang.folded_frames(count),
    }
}

fn whole_lines(source: &Source, span: Span) -> Span {
    let text = source.text();
    let start = text[..span.start].rfind('\n').map_or(0, |feed| feed + 1);
    let end = text[span.end..]
        .find('\n')
        .map_or(text.len(), |feed| span.end + feed + 1);
    Span::new(start, end)
}

/// Where rows start in a result that was written on one line.
fn breaks(result: &EvaluatorResult) -> Vec<Break> {
    let root = &result.root;
    let mut breaks = Vec::new();
    let opens_line = |text: &str| text.starts_with(['\n', '\r']);
    if root.text().get(1..).is_some_and(opens_line) {
        return breaks;
    }
    lay_out(root.json(), 0, &result.entries, &mut breaks);
    breaks
}

/// A case takes one line, since there are many alike. The parser has limited the depth.
fn lay_out(value: Json<'_>, depth: usize, entries: &[Entry], breaks: &mut Vec<Break>) {
    if value.is_scalar() || value.span.len() <= INLINE_BYTES {
        return;
    }
    let at_depth = |at, depth: usize| Break {
        at,
        indent: INDENT * depth,
        hang: INDENT * (depth + 1),
        is_clipped: false,
    };
    let cases = cases_of(value, entries);
    if !cases.is_empty() {
        let starts = cases.iter().map(|entry| entry.place.span.start);
        breaks.extend(starts.map(|start| at_depth(start, depth + 1)));
    } else if value
        .items()
        .next()
        .is_some_and(|item| item.is(Kind::Number))
    {
        // A vector is unreadable at one number a line.
        return;
    } else {
        let items = value.items().map(|item| (item, item));
        let members = value.members().map(|member| (member.key, member.value));
        for (first, child) in items.chain(members) {
            breaks.push(at_depth(first.span.start, depth + 1));
            lay_out(child, depth + 1, entries, breaks);
        }
    }
    breaks.push(at_depth(value.span.end - 1, depth));
}

/// The entries that are this array's items, which saves reading through it.
fn cases_of<'a>(value: Json<'_>, entries: &'a [Entry]) -> &'a [Entry] {
    let before = |offset| entries.partition_point(|entry| entry.place.span.start < offset);
    let inside = &entries[before(value.span.start)..before(value.span.end)];
    match (value.items().next(), inside.first()) {
        (Some(item), Some(entry)) if item.span == entry.place.span => inside,
        _ => &[],
    }
}
