//! The top line: what is open, how it stands, and when it was loaded.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::audit::Verdict;
use crate::idx::{Idx, Indexed};
use crate::messages::{Label, Lang, Term};
use crate::outcome::Outcome;
use crate::tally::Tally;
use crate::tui::state::{
    App, Browser, ListedPackage, PackageList, Progress, StatusChanges, name_of,
};
use crate::tui::views::parts::verdict;
use crate::tui::widgets::cells::{gap, shortened, toned};
use crate::tui::widgets::theme::Tone;

const GAP: usize = 2;
/// The title gives way to what follows it, but only down to this.
const MIN_TITLE: usize = 12;
const MAX_RUN_NAME: usize = 24;

/// In the order that they are given room. The counts are never cut.
#[derive(Default)]
struct Header {
    counts: Vec<Span<'static>>,
    /// Ways to say the same, longest first.
    statuses: Vec<String>,
    title: String,
    /// Ways to say the same, longest first.
    scores: Vec<String>,
    is_busy: bool,
}

pub fn draw(app: &App, area: Rect, frame: &mut Frame<'_>) {
    let mut header = match (app.shown_bank(), &app.browser) {
        (Some(bank), _) => of_bank(app.preferences.lang, bank),
        (None, Some(browser)) => of_package(app, browser),
        (None, None) => Header {
            title: "caselens".to_owned(),
            statuses: Vec::from_iter(app.progress.map(|progress| busy(app, progress))),
            is_busy: true,
            ..Header::default()
        },
    };
    if app.preferences.masked {
        let masked = app.preferences.lang.label(Label::Masked);
        header.counts.push(toned(masked, Tone::Banner));
    }
    header.draw(area, frame);
}

impl Header {
    fn draw(self, area: Rect, frame: &mut Frame<'_>) {
        let counts: usize = self.counts.iter().map(|count| GAP + count.width()).sum();
        let room = usize::from(area.width).saturating_sub(counts + 2);
        let least_title = self.title.width().min(MIN_TITLE);
        let least_status = self
            .statuses
            .last()
            .map_or(0, |status| GAP + status.width());
        let score = first_within(
            &self.scores,
            room.saturating_sub(least_title + least_status),
        );
        let room = room.saturating_sub(score.map_or(0, |score| GAP + score.width()));
        let status =
            first_within(&self.statuses, room.saturating_sub(self.title.width())).or(first_within(
                &self.statuses[self.statuses.len().saturating_sub(1)..],
                room,
            ));
        let room = room.saturating_sub(status.map_or(0, |status| GAP + status.width()));

        let title = shortened(&self.title, room, 0);
        let mut line = Line::from(toned(format!(" {title}"), Tone::Strong));
        let score = score.map(|score| toned(score, Tone::Plain));
        for fact in score.into_iter().chain(self.counts) {
            line.extend([gap(GAP), fact]);
        }
        frame.render_widget(line, area);
        let tone = if self.is_busy {
            Tone::Warning
        } else {
            Tone::Faint
        };
        let status = toned(format!("{} ", status.unwrap_or_default()), tone);
        frame.render_widget(Line::from(status).right_aligned(), area);
    }
}

fn first_within(wordings: &[String], room: usize) -> Option<&str> {
    let mut wordings = wordings.iter().map(String::as_str);
    wordings.find(|wording| GAP + wording.width() <= room)
}

fn of_bank(lang: Lang, bank: &PackageList) -> Header {
    let standing = bank
        .all
        .iter()
        .filter(|package| package.is_current || package.has_leak());
    let verdicts = standing.filter_map(ListedPackage::verdict).sorted();
    let count = |(count, own): (usize, Verdict)| {
        toned(format!("{} {count}", lang.verdict(own)), verdict::tone(own))
    };
    let status = match bank.progress() {
        Some((done, total)) => lang.checking(done, total),
        None => lang.label(Label::Watching).to_owned(),
    };
    Header {
        counts: verdicts.dedup_with_count().map(count).collect(),
        statuses: vec![status],
        title: lang.packages(bank.all.len()),
        scores: Vec::new(),
        is_busy: bank.progress().is_some(),
    }
}

fn of_package(app: &App, browser: &Browser) -> Header {
    let snapshot = &browser.snapshot;
    let package = snapshot.package.as_ref();
    let title = package.and_then(|package| package.manifest.title.clone());
    let file = browser.shown_outcome().map(|outcome| outcome.file.short());
    let is_settled = app.progress.is_none() && browser.failure.is_none();
    Header {
        counts: counts(browser, is_settled),
        statuses: statuses(app, browser),
        title: title.or(snapshot.name.clone()).or(file).unwrap_or_default(),
        scores: scores(browser),
        is_busy: app.progress.is_some(),
    }
}

/// "No leaks" is said only of a check that is over and that left nothing out, and never without its depth.
fn counts(browser: &Browser, is_settled: bool) -> Vec<Span<'static>> {
    let lang = browser.preferences.lang;
    let snapshot = &browser.snapshot;
    let tally = Tally::of(snapshot);
    let is_whole = !snapshot.checks.iter().any(|check| check.is_stopped);
    let is_tight = is_whole && !snapshot.causes.iter().any(|cause| cause.rule.is_leak());
    let standing = match snapshot.verdict {
        Verdict::Leaks => Some(toned(format!(" {} ", lang.leaks(tally.leaks)), Tone::Alarm)),
        Verdict::Unreadable => Some(toned(lang.verdict(Verdict::Unreadable), Tone::Bad)),
        _ if !is_settled => None,
        Verdict::Incomplete => Some(toned(lang.verdict(Verdict::Incomplete), Tone::Warning)),
        Verdict::Errors => None,
        _ => is_tight.then(|| toned(lang.label(Label::NoLeaks), Tone::Good)),
    };
    let has_depth = standing.is_some() && snapshot.verdict > Verdict::Errors;
    let mut counts = Vec::from_iter(standing);
    if tally.other_errors() > 0 {
        counts.push(toned(lang.errors(tally.other_errors()), Tone::Bad));
    }
    if tally.warnings > 0 {
        counts.push(toned(lang.warnings(tally.warnings), Tone::Warning));
    }
    if tally.accepted > 0 {
        counts.push(toned(lang.accepted_count(tally.accepted), Tone::Name));
    }
    counts.extend(has_depth.then(|| toned(lang.short_depth(snapshot.depth()), Tone::Faint)));
    counts
}

/// A probe is named and its score left to the Runs view, so that nobody takes it for a solution's.
fn scores(browser: &Browser) -> Vec<String> {
    let Some(shown) = browser.outcome else {
        return Vec::new();
    };
    let outcomes = &browser.snapshot.outcomes;
    if outcomes[shown].probe().is_none() {
        return scores_of(browser, shown);
    }
    let name = name_of(&outcomes[shown]);
    let showing = browser.preferences.lang.showing(&name);
    let solutions = outcomes
        .indexed()
        .rev()
        .filter(|(_, own)| own.probe().is_none());
    let points = |outcome: &Outcome| outcome.points().unwrap_or_default();
    let solution = solutions.max_by(|(_, a), (_, b)| points(a).total_cmp(&points(b)));
    let scores = solution
        .map(|(at, _)| scores_of(browser, at))
        .unwrap_or_default();
    let both = scores
        .iter()
        .take(2)
        .map(|score| format!("{score} · {showing}"));
    both.chain([showing.clone(), name]).collect()
}

fn scores_of(browser: &Browser, at: Idx<Outcome>) -> Vec<String> {
    let lang = browser.preferences.lang;
    let outcome = &browser.snapshot.outcomes[at];
    let mock = match browser.snapshot.provenance.is_mocked(outcome) {
        true => format!(" ({})", lang.term(Term::MockLlm)),
        false => String::new(),
    };
    let (score, bare) = match outcome.points() {
        Some(points) => {
            let bare = format!("{points:.2}{mock}");
            (format!("{} {bare}", lang.label(Label::Score)), bare)
        }
        None => (lang.label(Label::NoScore).to_owned(), String::new()),
    };
    if outcome.name.is_none() {
        return vec![score];
    }
    let name = shortened(browser.runs.label(at), MAX_RUN_NAME, MAX_RUN_NAME / 2);
    vec![format!("{name} {score}"), format!("{name} {bare}"), name]
}

fn statuses(app: &App, browser: &Browser) -> Vec<String> {
    let lang = app.preferences.lang;
    let time = &app.loaded_at;
    if let Some(progress) = app.progress {
        return vec![busy(app, progress)];
    }
    if time.is_empty() {
        return vec![lang.label(Label::Watching).to_owned()];
    }
    if let Some(changes) = browser.history.changes {
        let StatusChanges {
            passing,
            failing,
            other,
        } = browser.cases.traits.changes;
        let of_cases = lang.status_changes(passing, failing, other);
        let of_causes = lang.changes(changes.new, changes.fixed);
        let (all, least) = match of_cases.is_empty() {
            // The time is then the only sign that the save was seen.
            true if changes.new + changes.fixed == 0 => (of_causes, time.clone()),
            true => (of_causes.clone(), of_causes),
            false if changes.new + changes.fixed == 0 => (of_cases.clone(), of_cases),
            false => (format!("{of_cases} · {of_causes}"), of_cases),
        };
        let reloaded = lang.label(Label::Reloaded);
        return vec![
            format!("{reloaded} {time} · {all}"),
            format!("{time} · {all}"),
            least,
        ];
    }
    let watching = lang.label(Label::Watching);
    let mut statuses = vec![format!("{watching} · {time}"), time.clone()];
    if let Some(outcome) = browser.shown_outcome()
        && outcome.file.path().is_some()
    {
        statuses.insert(0, format!("{watching} · {} {time}", outcome.file.short()));
    }
    statuses
}

fn busy(app: &App, progress: Progress) -> String {
    let lang = app.preferences.lang;
    match progress.total {
        0 if app.runs_code() => lang.label(Label::Running).to_owned(),
        0 => lang.label(Label::Loading).to_owned(),
        total => lang.running(progress.done, total),
    }
}
