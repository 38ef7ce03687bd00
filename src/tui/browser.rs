//! The state of one open package, and how it follows a new snapshot.

use std::sync::Arc;

use foldhash::HashMap;
use ratatui::layout::{Rect, Size};

use super::board::Board;
use super::cursor::Cursor;
use super::filter::{Filter, Query};
use super::keys::View;
use super::layout::{Pane, Screen};
use super::sheet::{self, Pen, Sheet};
use crate::audit::{Finding, Rule};
use crate::load::Snapshot;
use crate::messages::Label;
use crate::outcome::Outcome;
use crate::platform::Version;
use crate::source::Source;
use crate::source::json::Step;
use crate::tally::Tally;

pub struct Browser {
    pub snapshot: Arc<Snapshot>,
    pub tally: Tally,
    pub outcome: usize,
    /// It keeps the last good cases while the newest output has no result.
    pub board: Board,
    pub view: View,
    pub focus: Pane,
    pub filter: Filter,
    /// The findings that pass the filter.
    pub listed: Vec<usize>,
    pub finding_cursor: Cursor,
    /// The finding that was last jumped to. Several may share a row of the output.
    pub last_visited: Option<usize>,
    pub version: Version,
    pub pen: Pen,
    pub area: Rect,
    /// Why the newest load failed.
    pub failure: Option<String>,
    /// A result file that isn't there yet.
    pub awaited: Option<String>,
    /// How many findings the last reload added and removed.
    pub changes: Option<(usize, usize)>,
    sheets: [Sheet; Pane::Contest as usize + 1],
}

impl Browser {
    /// Opens on the first leak.
    pub fn new(snapshot: Arc<Snapshot>, pen: Pen, area: Rect) -> Self {
        let leaks = || snapshot.findings.iter().filter(|finding| finding.is_leak() && finding.accepted.is_none());
        let outcome = leaks().find_map(|leak| leak.outcome).unwrap_or_default();
        let mut browser = Self {
            tally: Tally::of(&snapshot),
            outcome,
            board: Board::new(snapshot.clone(), outcome),
            snapshot: snapshot.clone(),
            view: View::Cases,
            focus: Pane::CaseList,
            filter: Filter::default(),
            listed: Vec::new(),
            finding_cursor: Cursor::default(),
            last_visited: None,
            version: Version::default(),
            pen,
            area,
            failure: None,
            awaited: None,
            changes: None,
            sheets: Default::default(),
        };
        let board = &browser.board;
        let first_leak = board
            .items
            .iter()
            .position(|item| board.findings(item).any(|finding| finding.is_leak() && finding.accepted.is_none()));
        browser.relist(first_leak);
        browser.write_output(None);
        browser.rewrite(true);
        browser
    }

    /// Shows a newer snapshot. The solution, selection, scroll and filter stay.
    pub fn follow(&mut self, snapshot: Arc<Snapshot>) {
        let name = self.shown_outcome().and_then(|outcome| outcome.name.as_ref());
        let outcome = snapshot.outcomes.iter().position(|outcome| outcome.name.as_ref() == name).unwrap_or_default();
        let old = std::mem::replace(&mut self.snapshot, snapshot);
        (self.tally, self.changes, self.failure) =
            (Tally::of(&self.snapshot), Some(changes(&old, &self.snapshot)), None);
        let has_result = |outcome: Option<&Outcome>| outcome.is_some_and(|outcome| outcome.verdict.is_some());
        let newest = self.snapshot.outcomes.get(outcome);
        let keeps_board = newest.is_some() && !has_result(newest) && has_result(self.board.shown_outcome());
        let selected = self.listed.get(self.finding_cursor.selected).map(|at| identity(&old.findings[*at]));
        self.show_outcome(outcome, keeps_board);
        let same = self.listed.iter().position(|at| Some(identity(&self.snapshot.findings[*at])) == selected);
        self.finding_cursor.selected = same.unwrap_or(self.finding_cursor.selected);
        self.rewrite(false);
    }

    pub fn show_outcome(&mut self, outcome: usize, keeps_board: bool) {
        let key = self.board.selected_item().map(|item| self.board.key(item));
        self.outcome = outcome;
        if !keeps_board {
            let cursor = self.board.cursor;
            self.board = Board::new(self.snapshot.clone(), outcome);
            self.board.cursor = cursor;
        }
        self.relist(key.and_then(|key| self.board.find(&key)));
        let file = self.sheet(Pane::Output).source.file.clone();
        let same_file =
            self.own_findings().filter_map(|(_, finding)| finding.place()).find(|place| place.source.file == file);
        self.write_output(
            same_file
                .map(|place| place.source.clone())
                .filter(|_| self.outcome_text().is_none_or(|text| text.file != file)),
        );
    }

    /// Applies the filter to both lists.
    pub fn relist(&mut self, selected: Option<usize>) {
        self.board.list(&self.filter, selected);
        let query = Query::new(&self.filter.query);
        let passes = |finding: &Finding| {
            !finding.repeat
                && (!self.filter.leaks || finding.is_leak())
                && (query.is_in(finding.rule().id()) || query.is_in(&sheet::describe(self.pen, finding).1))
        };
        self.listed = (0..self.snapshot.findings.len()).filter(|at| passes(&self.snapshot.findings[*at])).collect();
    }

    /// Writes the sheets of the view again: from the top and at their first leak, or in place.
    pub fn rewrite(&mut self, afresh: bool) {
        self.fit();
        let sheets = match self.view {
            View::Cases => self.case_sheets().into(),
            View::Findings => {
                let selected = Vec::from_iter(self.selected_finding());
                let idle = self
                    .snapshot
                    .idle_exceptions
                    .iter()
                    .map(|idle| self.pen.lang.idle_exception(idle.rule, &idle.place.location()));
                vec![(
                    Pane::Finding,
                    sheet::of_findings(self.pen, &self.snapshot, &selected, true, idle.reduce(|a, b| a + "\n" + &b)),
                )]
            }
            View::Output => Vec::new(),
            View::Contestant => {
                let leaks: Vec<_> =
                    self.own_findings().map(|(_, finding)| finding).filter(|finding| finding.is_leak()).collect();
                let sheets =
                    self.shown_outcome().map(|outcome| sheet::contestant(self.pen, outcome, &leaks, self.version));
                [Pane::Written, Pane::Practice, Pane::Contest].into_iter().zip(sheets.unwrap_or_default()).collect()
            }
        };
        for (pane, sheet) in sheets {
            let room = self.room(pane);
            if afresh
                || (pane == Pane::CaseFindings
                    && (sheet.cursor > 0 || self.sheet(pane).top > sheet.source.text().len()))
            {
                *self.sheet_mut(pane) = sheet;
                if matches!(pane, Pane::Package | Pane::Result) {
                    self.sheet_mut(pane).reveal_leak(room);
                }
            } else {
                self.sheet_mut(pane).replace(sheet);
            }
        }
        self.fit();
    }

    fn case_sheets(&self) -> [(Pane, Sheet); 3] {
        let (board, pen, item) = (&self.board, self.pen, self.board.selected_item());
        let (package, result) = item.map_or_else(Default::default, |item| {
            let (case, leaks) = (board.case(item), board.leaks_touching(item));
            (
                sheet::of_record(pen, case, &leaks),
                sheet::of_entry(pen, board.entry(item), case, board.reply(item), &leaks),
            )
        });
        let findings = self.traceback().map(|stderr| sheet::of_trouble(pen, stderr)).unwrap_or_else(|| {
            let own: Vec<_> = item.into_iter().flat_map(|item| board.findings(item)).collect();
            let caseless =
                self.own_findings().filter(|(_, finding)| finding.record.or(finding.entry).is_none()).count();
            let remark = (caseless > 0).then(|| pen.lang.elsewhere(caseless));
            let remark = remark.or_else(|| own.is_empty().then(|| pen.lang.label(Label::NoFindings).to_owned()));
            sheet::of_findings(pen, &board.snapshot, &own, false, remark)
        });
        [(Pane::Package, package), (Pane::Result, result), (Pane::CaseFindings, findings)]
    }

    /// Puts a text in the Output view: the one given, or else the outcome's own.
    pub fn write_output(&mut self, text: Option<Arc<Source>>) {
        let Some(text) = text.or_else(|| self.outcome_text().cloned()) else {
            return *self.sheet_mut(Pane::Output) = Sheet::default();
        };
        let leaks = self.own_findings().map(|(_, finding)| finding).filter(|finding| finding.is_leak());
        let marks = leaks.flat_map(|leak| leak.place().into_iter().chain(leak.secrets()));
        let sheet = sheet::of_source(&text, self.shown_outcome().and_then(|outcome| outcome.log.as_ref()), marks);
        let output = self.sheet_mut(Pane::Output);
        if output.source.file == text.file { output.replace(sheet) } else { *output = sheet }
    }

    pub fn outcome_text(&self) -> Option<&Arc<Source>> {
        let outcome = self.shown_outcome()?;
        let log = outcome.log.as_ref().map(|log| &log.source).filter(|log| !log.text().is_empty());
        log.or(outcome.verdict.as_ref().map(|verdict| &verdict.root.source))
    }

    /// Keeps each cursor of the view on screen.
    pub fn fit(&mut self) {
        for (pane, area) in self.panes() {
            let room = pane.room(area);
            match pane {
                Pane::CaseList => self.board.cursor.fit(self.board.rows.len(), room.height.into()),
                Pane::FindingList => self.finding_cursor.fit(self.listed.len(), room.height.into()),
                _ => self.sheet_mut(pane).fit(room),
            }
        }
    }

    /// The lines above the panes: what keeps them from being the whole, current truth.
    pub fn banners(&self) -> Vec<String> {
        let lang = self.pen.lang;
        let failure = self.failure.iter().map(|failure| format!("{}: {failure}", lang.label(Label::LastGood)));
        let is_behind = !Arc::ptr_eq(&self.board.snapshot, &self.snapshot);
        let broken = self.breakdown().map(|finding| lang.message(finding, false));
        let broken = broken.into_iter().chain(is_behind.then(|| lang.label(Label::LastGoodCases).to_owned()));
        let awaited =
            self.awaited.iter().filter(|_| self.snapshot.outcomes.is_empty()).map(|file| lang.waiting_for(file));
        failure
            .chain(broken)
            .chain(awaited)
            .chain(self.snapshot.is_stale.then(|| lang.label(Label::Stale).to_owned()))
            .take(2)
            .collect()
    }

    /// The finding that says why the outcome has no result.
    pub fn breakdown(&self) -> Option<&Finding> {
        self.shown_outcome().filter(|outcome| outcome.verdict.is_none())?;
        self.own_findings()
            .map(|(_, finding)| finding)
            .find(|finding| matches!(finding.rule(), Rule::EvaluatorCrash | Rule::ResultRejected))
    }

    pub fn traceback(&self) -> Option<&str> {
        let stderr = self.shown_outcome().filter(|outcome| outcome.verdict.is_none())?.log.as_ref()?.stderr();
        stderr.trim_start().split_once('\n').map(|(_heading, stderr)| stderr)
    }

    pub fn screen(&self) -> Screen {
        Screen::new(self.area, self.banners().len() as u16)
    }

    pub fn panes(&self) -> Vec<(Pane, Rect)> {
        self.screen().panes(self.view)
    }

    pub fn room(&self, pane: Pane) -> Size {
        self.panes().into_iter().find(|(own, _)| *own == pane).map(|(_, area)| pane.room(area)).unwrap_or_default()
    }

    pub fn sheet(&self, pane: Pane) -> &Sheet {
        &self.sheets[pane as usize]
    }

    pub fn sheet_mut(&mut self, pane: Pane) -> &mut Sheet {
        &mut self.sheets[pane as usize]
    }

    pub fn shown_outcome(&self) -> Option<&Outcome> {
        self.snapshot.outcomes.get(self.outcome)
    }

    pub fn selected_finding(&self) -> Option<&Finding> {
        self.snapshot.findings.get(*self.listed.get(self.finding_cursor.selected)?)
    }

    /// The findings of the package and of the outcome on show, with their indices.
    pub fn own_findings(&self) -> impl DoubleEndedIterator<Item = (usize, &Finding)> {
        self.snapshot
            .findings
            .iter()
            .enumerate()
            .filter(|(_, finding)| finding.outcome.is_none_or(|own| own == self.outcome))
    }
}

/// What stays the same about a finding when lines move.
fn identity(finding: &Finding) -> (Rule, Option<&str>, Option<&str>, Option<&Step>) {
    let key =
        finding.pointer.as_ref().and_then(|pointer| pointer.0.iter().rfind(|step| !matches!(step, Step::Index(_))));
    (finding.rule(), finding.case_id.as_deref(), finding.field.as_deref(), key)
}

fn changes(old: &Snapshot, new: &Snapshot) -> (usize, usize) {
    let mut balance = HashMap::<_, isize>::default();
    for (snapshot, change) in [(old, -1), (new, 1)] {
        let open = snapshot.distinct_findings().filter(|finding| finding.accepted.is_none());
        open.for_each(|finding| *balance.entry(identity(finding)).or_default() += change);
    }
    let total = |sign: isize| balance.values().map(|change| (change * sign).max(0).unsigned_abs()).sum();
    (total(1), total(-1))
}
