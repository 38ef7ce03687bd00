//! How the reply to a case differs from its answer.

use std::time::Instant;

use unicode_width::UnicodeWidthStr;

use crate::messages::{Label, Lang};
use crate::source::Place;
use crate::source::json::{self, Json};
use crate::tui::difference::{Change, Difference, Fact, Unit, What, is_cut_structure};
use crate::tui::state::{CaseJob, CaseRef, Pane};
use crate::tui::views::parts::text_difference;
use crate::tui::widgets::cells::{fitted, widest};
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::{MASK, Tone};
use crate::tui::widgets::writer::Writer;

/// Two values that are no wider than this together share a row.
const ONE_ROW_CELLS: usize = 56;
/// A shorter text that the reply starts with may well be the reply as the evaluator cleaned it.
const LEAST_CUT_BYTES: usize = 50;
/// Paths are padded to one width, up to this.
const MAX_PATH_CELLS: usize = 20;
/// The largest error is repeated at the top, unless it is among so many first changes.
const IN_VIEW: usize = 3;

struct Rows<'a> {
    writer: Writer,
    lang: Lang,
    /// For the answer and the reply.
    labels: [&'a str; 2],
    path_width: usize,
}

/// None unless the case has failed or has no status, and there is something to compare.
pub fn text(job: &CaseJob, deadline: Instant) -> Option<Pager> {
    let case = job.case();
    let lang = job.preferences.lang;
    if case.joined.passed == Some(true) || !job.is_current {
        return None;
    }
    let mut writer = job.writer(Pane::Difference, []);
    let pairs = pairs(case);
    if pairs.is_empty() {
        return None;
    } else if job.hides_data() {
        writer.remark(MASK, Tone::Faint);
        return Some(writer.finish());
    }
    let mut differences = pairs
        .into_iter()
        .map(|pair| Difference::between(pair, deadline));
    let first = differences.next()?;
    let difference = match first.is_none() {
        true => differences.find(|other| !other.is_none()).unwrap_or(first),
        false => first,
    };
    if difference.is_none() && case.joined.passed.is_none() {
        return None;
    }
    let reply = case
        .prediction()
        .map_or(Label::Actual, |_| Label::Predicted);
    let labels = [("-", Label::Expected), ("+", reply)];
    let labels = labels.map(|(sign, label)| format!("{sign} {}", lang.label(label)));
    writer.align(&labels);
    let paths = difference.changes.iter().map(|change| &change.path);
    let mut rows = Rows {
        writer,
        lang,
        labels: [&labels[0], &labels[1]],
        path_width: widest(paths).min(MAX_PATH_CELLS),
    };
    rows.all(&difference);
    Some(rows.writer.finish())
}

/// What the result says was compared, and then the package's answer and the solution's own reply,
/// since a result often cuts or rounds the part that differs.
fn pairs(case: CaseRef<'_>) -> Vec<[Json<'_>; 2]> {
    let in_entry = |name| case.entry()?.get(name);
    let (expected, actual) = (in_entry("expected_output"), in_entry("actual_output"));
    let (answer, reply) = (case.answer(), case.reply());
    let is_cut = |shown: Json<'_>, whole: Option<Json<'_>>| {
        let start = shown.raw_content().trim_end_matches(['.', '…', ' ']);
        let goes_on = |whole: &str| whole.len() > start.len() && whole.starts_with(start);
        whole.is_some_and(|whole| match whole.is_scalar() {
            true => start.len() >= LEAST_CUT_BYTES && goes_on(whole.raw_content()),
            false => is_cut_structure(shown),
        })
    };
    let expected = expected.filter(|shown| reply.is_none() || !is_cut(*shown, answer));
    let actual = actual.filter(|shown| !is_cut(*shown, reply));
    // A call that brought no value has its own pane, and the result's stand-in for one says nothing.
    let actual = actual.filter(|_| reply.is_some() || !case.has_failed_call());
    let shown = expected.or(answer).zip(actual);
    let pairs = [shown, answer.or(expected).zip(reply)];
    pairs.into_iter().flatten().map(Into::into).collect()
}

impl Rows<'_> {
    fn all(&mut self, difference: &Difference) {
        let facts = difference.summary.iter().map(|fact| words(self.lang, fact));
        self.writer.remark(&self.lang.clauses(facts), Tone::Strong);
        let mut in_view = difference.changes.iter().take(IN_VIEW);
        if let Some(largest) = &difference.largest
            && in_view.all(|change| change.path != largest.path)
        {
            self.change(largest);
            let note = format!("  {}", self.lang.label(Label::Largest));
            self.writer.write(&note, Tone::Warning);
        }
        for change in &difference.changes {
            self.change(change);
        }
        if difference.unlisted > 0 {
            let more = self.lang.more_changes(difference.unlisted);
            self.writer.remark(&more, Tone::Faint);
        }
    }

    fn change(&mut self, Change { path, what }: &Change) {
        let lang = self.lang;
        if let What::Text(text) = what {
            if !path.is_empty() {
                self.start(path);
                let facts = text.summary.iter().map(|fact| words(lang, fact));
                self.writer.write(&lang.clauses(facts), Tone::Faint);
            }
            return text_difference::write(&mut self.writer, lang, path, text, self.labels);
        }
        if let What::Replaced(pair, _) = what
            && path.is_empty()
        {
            return self.on_two_rows(path, pair);
        }
        self.start(path);
        match what {
            What::Replaced(pair, error) => self.replaced(path, pair, *error),
            What::Missing(value) => self.lone(path, Label::Missing, Tone::Good, value),
            What::Extra(value) => self.lone(path, Label::Extra, Tone::Bad, value),
            What::Lengths(lengths) => {
                let lengths = words(lang, &Fact::Lengths(*lengths, Unit::Items));
                self.writer.write(&lengths, Tone::Faint);
            }
            What::Reordered => self.writer.write(lang.label(Label::Reordered), Tone::Faint),
            What::Text(_) => {}
        }
    }

    fn start(&mut self, path: &str) {
        let width = self.path_width.max(widest([path]));
        self.writer.entry(&fitted(path, width), Tone::Name);
        self.writer.part(path, None);
    }

    fn replaced(&mut self, path: &str, pair: &[Place; 2], error: Option<f64>) {
        let [expected, actual] = pair;
        let width = |value: &Place| json::unescape(value.text()).width();
        let is_short = width(expected) + width(actual) <= ONE_ROW_CELLS;
        if is_short {
            self.writer.stop();
            self.writer.anchor(actual.clone());
            self.writer.spelling(expected, Tone::Good);
            self.writer.write(" → ", Tone::Faint);
            self.writer.spelling(actual, Tone::Bad);
            self.writer.write("  ", Tone::Plain);
        }
        let kinds = [expected.json().kind(), actual.json().kind()];
        let note = match error {
            Some(error) => self.lang.signed(error),
            None if kinds[0] != kinds[1] => words(self.lang, &Fact::Kinds(kinds)),
            None => String::new(),
        };
        self.writer.write(&note, Tone::Faint);
        if !is_short {
            self.on_two_rows(path, pair);
        }
    }

    fn on_two_rows(&mut self, path: &str, [expected, actual]: &[Place; 2]) {
        self.writer.label(self.labels[0], Tone::Good);
        self.writer.stop();
        self.writer
            .folded_value(&format!("-{path}"), expected.json());
        self.writer.label(self.labels[1], Tone::Bad);
        self.writer.folded_value(&format!("+{path}"), actual.json());
    }

    fn lone(&mut self, path: &str, word: Label, tone: Tone, value: &Place) {
        self.writer.stop();
        self.writer.write(self.lang.label(word), tone);
        self.writer.write("  ", Tone::Plain);
        self.writer.folded_value(path, value.json());
    }
}

fn words(lang: Lang, fact: &Fact) -> String {
    let amount = |count, unit| match unit {
        Unit::Numbers => lang.numbers(count),
        Unit::Values => lang.values(count),
        Unit::Items => lang.items(count),
        Unit::Lines => lang.lines(count),
        Unit::Words => lang.words(count),
    };
    match fact {
        Fact::Equal => lang.label(Label::Equal).to_owned(),
        Fact::OnlySpelling => lang.label(Label::OnlySpelling).to_owned(),
        Fact::OnlyWhitespace => lang.label(Label::OnlyWhitespace).to_owned(),
        Fact::OnlyLetterCase => lang.label(Label::OnlyLetterCase).to_owned(),
        Fact::OnlyQuoting(kinds) => lang.only_quoting(*kinds),
        Fact::OnlyOrder(count, unit) => lang.only_order(&amount(*count, *unit)),
        Fact::Kinds(kinds) => lang.other_kind(*kinds),
        Fact::Shapes(shapes) => lang.other_shape(shapes),
        Fact::Lengths([expected, actual], unit) => {
            lang.other_length(&amount(*expected, *unit), *actual)
        }
        Fact::Changed(count, total, unit) => lang.differing(*count, &amount(*total, *unit)),
        Fact::Missing(count) => lang.missing(*count),
        Fact::Extra(count) => lang.extra(*count),
        Fact::Error(error) => lang.off_by(*error),
        Fact::LargestError(error, path) => lang.largest_error(*error, path),
        Fact::StartsAt(character) => lang.first_difference(*character),
    }
}
