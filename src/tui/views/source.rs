//! The Source view: the evaluator's code, and the causes at the line under the cursor.

use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::Title;
use super::parts::code::Listing;
use super::parts::details::Details;
use super::parts::rows_needed;
use crate::audit::Cause;
use crate::messages::Label;
use crate::tui::state::{Browser, CodeFile, Pane};
use crate::tui::widgets::layout::stack;
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::Tone;
use crate::tui::widgets::writer::Writer;

/// Past this much code, such as a library that was copied in, a file with no cause is only named.
const MAX_BYTES: usize = 96 << 10;

pub fn arrange(browser: &Browser) -> Vec<(Pane, Rect)> {
    let body = browser.body;
    if !browser.pagers.contains_key(&Pane::LineCauses) {
        return vec![(Pane::Source, body)];
    }
    let cause_rows = rows_needed(browser, Pane::LineCauses, body).min(body.height / 3);
    let [source, causes] = stack(body, [body.height, cause_rows], 0);
    vec![(Pane::Source, source), (Pane::LineCauses, causes)]
}

pub fn title(browser: &Browser, pane: Pane) -> Title {
    let lang = browser.preferences.lang;
    let Some(line) = browser.selected_line() else {
        return Title::new(lang.label(Label::Source), "");
    };
    if pane == Pane::LineCauses {
        return Title::new(lang.findings_at(line.number), "");
    }
    let remark = match browser.reached_lines() {
        Some((reached, all)) => lang.output_lines(reached, all),
        None => lang.label(Label::RunForLines).to_owned(),
    };
    let detail = format!("{}   {remark}", line.file.name().short());
    Title::new(lang.label(Label::Source), detail)
}

pub fn code_text(browser: &Browser) -> Pager {
    let mut writer = Writer::default();
    let files = &browser.code.files;
    if files.is_empty() {
        writer.remark(browser.preferences.lang.label(Label::NoCode), Tone::Faint);
    }
    let mut bytes = 0;
    for file in files {
        let is_first = bytes == 0;
        if !is_first {
            writer.line(0);
            writer.remark(&format!("── {}", file.name().short()), Tone::Strong);
        }
        bytes += file.size();
        if is_first || file.has_causes() || bytes <= MAX_BYTES {
            write_file(&mut writer, browser, file);
        }
    }
    writer.finish()
}

pub fn causes_text(browser: &Browser) -> Option<Pager> {
    let causes = browser.selected_line()?.causes();
    if causes.is_empty() {
        return None;
    }
    let mut details = Details::new(browser, None);
    for cause in causes {
        details.cause(&browser.snapshot.causes[*cause]);
    }
    Some(details.finish())
}

fn write_file(writer: &mut Writer, browser: &Browser, file: &CodeFile) {
    let listing = Listing::of_file(browser, file);
    for line in file.lines() {
        listing.write(writer, line);
        if let Some(cause) = listing.worst_cause(line) {
            write_note(writer, browser, cause);
        }
    }
}

/// What a leaking line gives away: beside it if there is room, or else below.
fn write_note(writer: &mut Writer, browser: &Browser, cause: &Cause) {
    if !cause.is_open_leak() || cause.cases.is_empty() {
        return;
    }
    let cases = browser.preferences.lang.hidden_cases(cause.cases.len());
    let room = usize::from(browser.room(Pane::Source).width);
    if writer.line_width() + cases.width() + 4 <= room {
        writer.write(&format!("  ← {cases}"), Tone::Bad);
    } else {
        writer.continue_below();
        writer.write(&format!("↑ {cases}"), Tone::Bad);
    }
}
