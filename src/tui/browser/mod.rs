//! The state of one open package, and how it follows a new snapshot.

mod changes;
mod compose;
mod jump;
mod navigate;
mod selection;

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use changes::{Changes, identity};
use compose::Scroll;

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
    /// What the last reload did to the findings of the last good one.
    pub changes: Option<Changes>,
    sheets: [Sheet; Pane::Contest as usize + 1],
}

impl Browser {
    /// Opens on the first leak.
    pub fn new(snapshot: Arc<Snapshot>, pen: Pen, area: Rect) -> Self {
        let leaks = || {
            snapshot
                .findings
                .iter()
                .filter(|finding| finding.is_leak() && finding.accepted.is_none())
        };
        let outcome = leaks()
            .find_map(|leak| leak.outcome)
            .map_or(0, crate::idx::Idx::get);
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
        let first_leak = board.items.iter().position(|item| {
            board
                .findings(item)
                .any(|finding| finding.is_leak() && finding.accepted.is_none())
        });
        browser.relist(first_leak);
        browser.write_output(None);
        browser.rewrite(Scroll::Reset);
        browser
    }

    /// Shows a newer snapshot. The solution, selection, scroll and filter stay.
    pub fn follow(&mut self, snapshot: Arc<Snapshot>) {
        let name = self
            .shown_outcome()
            .and_then(|outcome| outcome.name.as_ref());
        let outcome = snapshot
            .outcomes
            .iter()
            .position(|outcome| outcome.name.as_ref() == name)
            .unwrap_or_default();
        let old = std::mem::replace(&mut self.snapshot, snapshot);
        self.tally = Tally::of(&self.snapshot);
        self.failure = None;
        let has_result =
            |outcome: Option<&Outcome>| outcome.is_some_and(|outcome| outcome.result.is_some());
        let newest = self.snapshot.outcomes.get(outcome);
        let lost_result = !has_result(newest) && has_result(self.board.shown_outcome());
        let keeps_board = lost_result && newest.is_some();
        // Leaks that go because the evaluator crashed are not fixed.
        self.changes =
            (!lost_result).then(|| Changes::between(&self.board.snapshot, &self.snapshot));
        let selected = self
            .listed
            .get(self.finding_cursor.selected)
            .map(|at| identity(&old.findings[*at]));
        if keeps_board {
            self.outcome = outcome;
            self.relist(self.board.selected());
            self.renew_output();
        } else {
            self.show_outcome(outcome);
        }
        let same = self
            .listed
            .iter()
            .position(|at| Some(identity(&self.snapshot.findings[*at])) == selected);
        self.finding_cursor.selected = same.unwrap_or(self.finding_cursor.selected);
        self.rewrite(Scroll::Keep);
    }

    pub fn change_pen(&mut self, pen: Pen) {
        self.pen = pen;
        self.rewrite(Scroll::Reset);
    }

    fn show_outcome(&mut self, outcome: usize) {
        let (key, cursor) = (
            self.board.selected_item().map(|item| self.board.key(item)),
            self.board.cursor,
        );
        self.outcome = outcome;
        self.board = Board::new(self.snapshot.clone(), outcome);
        self.board.cursor = cursor;
        self.relist(key.and_then(|key| self.board.find(&key)));
        self.renew_output();
    }

    /// Applies the filter to both lists.
    fn relist(&mut self, selected: Option<usize>) {
        self.board.list(&self.filter, selected);
        let query = Query::new(&self.filter.query);
        let passes = |finding: &Finding| {
            !finding.repeat
                && (!self.filter.leaks || finding.is_leak())
                && (query.is_in(finding.rule().id())
                    || query.is_in(&sheet::describe(self.pen, finding).1))
        };
        self.listed = (0..self.snapshot.findings.len())
            .filter(|at| passes(&self.snapshot.findings[*at]))
            .collect();
    }

    /// Keeps each cursor of the view on screen.
    pub fn fit(&mut self) {
        for (pane, area) in self.panes() {
            let room = pane.room(area);
            match pane {
                Pane::CaseList => self
                    .board
                    .cursor
                    .fit(self.board.rows.len(), room.height.into()),
                Pane::FindingList => self
                    .finding_cursor
                    .fit(self.listed.len(), room.height.into()),
                _ => self.sheet_mut(pane).fit(room),
            }
        }
    }

    /// The lines above the panes: what keeps them from being the whole, current truth.
    pub fn banners(&self) -> Vec<String> {
        let lang = self.pen.lang;
        let failure = self
            .failure
            .iter()
            .map(|failure| format!("{}: {failure}", lang.label(Label::LastGood)));
        let is_behind = !self.is_board_current();
        let broken = self.breakdown().map(|finding| lang.message(finding, false));
        let broken = broken
            .into_iter()
            .chain(is_behind.then(|| lang.label(Label::LastGoodCases).to_owned()));
        let awaited = self
            .awaited
            .iter()
            .filter(|_| self.snapshot.outcomes.is_empty())
            .map(|file| lang.waiting_for(file));
        failure
            .chain(broken)
            .chain(awaited)
            .chain(
                self.snapshot
                    .is_stale
                    .then(|| lang.label(Label::Stale).to_owned()),
            )
            .chain(
                self.snapshot
                    .was_not_run
                    .then(|| lang.label(Label::NoEvaluatorToRun).to_owned()),
            )
            .take(2)
            .collect()
    }

    fn is_board_current(&self) -> bool {
        Arc::ptr_eq(&self.board.snapshot, &self.snapshot)
    }

    /// The finding that says why the outcome has no result.
    pub fn breakdown(&self) -> Option<&Finding> {
        self.shown_outcome()
            .filter(|outcome| outcome.result.is_none())?;
        self.own_findings()
            .map(|(_, finding)| finding)
            .find(|finding| matches!(finding.rule(), Rule::EvaluatorCrash | Rule::ResultRejected))
    }

    pub fn traceback(&self) -> Option<&str> {
        let stderr = self
            .shown_outcome()
            .filter(|outcome| outcome.result.is_none())?
            .log
            .as_ref()?
            .stderr();
        stderr
            .trim_start()
            .split_once('\n')
            .map(|(_heading, stderr)| stderr)
    }

    pub fn screen(&self) -> Screen {
        Screen::new(self.area, self.banners().len() as u16)
    }

    fn panes(&self) -> Vec<(Pane, Rect)> {
        self.screen().panes(self.view)
    }

    fn room(&self, pane: Pane) -> Size {
        self.panes()
            .into_iter()
            .find(|(own, _)| *own == pane)
            .map(|(_, area)| pane.room(area))
            .unwrap_or_default()
    }

    pub fn sheet(&self, pane: Pane) -> &Sheet {
        &self.sheets[pane as usize]
    }

    fn sheet_mut(&mut self, pane: Pane) -> &mut Sheet {
        &mut self.sheets[pane as usize]
    }

    pub fn shown_outcome(&self) -> Option<&Outcome> {
        self.snapshot.outcomes.get(self.outcome)
    }

    pub fn selected_finding(&self) -> Option<&Finding> {
        self.snapshot
            .findings
            .get(*self.listed.get(self.finding_cursor.selected)?)
    }

    /// The findings of the package and of the outcome on show, with their indices.
    pub fn own_findings(&self) -> impl DoubleEndedIterator<Item = (usize, &Finding)> {
        self.snapshot.findings_of(self.outcome)
    }
}
