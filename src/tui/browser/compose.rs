//! Chooses the text of each pane.

use std::sync::Arc;

use super::Browser;
use crate::audit::Finding;
use crate::messages::Label;
use crate::source::Source;
use crate::tui::keys::View;
use crate::tui::layout::Pane;
use crate::tui::sheet::{self, Sheet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scroll {
    /// To the top, or to the first leak.
    Reset,
    Keep,
}

impl Browser {
    /// Writes the sheets of the view again.
    pub(super) fn rewrite(&mut self, scroll: Scroll) {
        self.fit();
        let sheets = match self.view {
            View::Cases => self.case_sheets().into(),
            View::Findings => vec![(Pane::Finding, self.finding_sheet())],
            View::Output => Vec::new(),
            View::Contestant => self.contestant_sheets(),
        };
        for (pane, newer) in sheets {
            let room = self.room(pane);
            let sheet = self.sheet_mut(pane);
            // A traceback opens at its end, and findings that follow it would be scrolled out of sight.
            let is_other_text = pane == Pane::CaseFindings
                && (newer.cursor > 0 || sheet.top > newer.source.text().len());
            if scroll == Scroll::Keep && !is_other_text {
                sheet.replace(newer);
                continue;
            }
            *sheet = newer;
            if matches!(pane, Pane::Package | Pane::Result) {
                sheet.reveal_leak(room);
            }
        }
        self.fit();
    }

    /// Puts a text in the Output view: the one given, or else the outcome's own.
    pub(super) fn write_output(&mut self, text: Option<Arc<Source>>) {
        let log = self
            .shown_outcome()
            .and_then(|outcome| outcome.log.as_ref());
        let marks = self
            .own_leaks()
            .flat_map(|leak| leak.place().into_iter().chain(leak.secrets()));
        let text = text.as_ref().or_else(|| self.outcome_text());
        let newer = text
            .map(|text| sheet::of_source(text, log, marks))
            .unwrap_or_default();
        let output = self.sheet_mut(Pane::Output);
        if output.source.file == newer.source.file {
            output.replace(newer)
        } else {
            *output = newer
        }
    }

    /// Keeps the Output view on a file of the package for as long as that has a finding.
    pub(super) fn renew_output(&mut self) {
        let shown = &self.sheet(Pane::Output).source.file;
        let is_own_text = self.outcome_text().is_some_and(|text| text.file == *shown);
        let same_file = self
            .own_findings()
            .filter_map(|(_, finding)| Some(&finding.place()?.source))
            .find(|source| !is_own_text && source.file == *shown)
            .cloned();
        self.write_output(same_file);
    }

    pub fn outcome_text(&self) -> Option<&Arc<Source>> {
        let outcome = self.shown_outcome()?;
        let log = outcome
            .log
            .as_ref()
            .map(|log| &log.source)
            .filter(|log| !log.text().is_empty());
        log.or(outcome.result.as_ref().map(|result| &result.root.source))
    }

    fn case_sheets(&self) -> [(Pane, Sheet); 3] {
        let (board, pen) = (&self.board, self.pen);
        let (package, result) = board.selected_item().map_or_else(Default::default, |item| {
            let (case, leaks) = (board.case(item), board.leaks_touching(item));
            (
                sheet::of_record(pen, case, &leaks),
                sheet::of_entry(pen, board.entry(item), case, board.reply(item), &leaks),
            )
        });
        let findings = self.traceback().map_or_else(
            || self.case_findings(),
            |stderr| sheet::of_trouble(pen, stderr),
        );
        [
            (Pane::Package, package),
            (Pane::Result, result),
            (Pane::CaseFindings, findings),
        ]
    }

    fn case_findings(&self) -> Sheet {
        let (board, lang) = (&self.board, self.pen.lang);
        let own: Vec<_> = board
            .selected_item()
            .into_iter()
            .flat_map(|item| board.findings(item))
            .collect();
        let remark = match self
            .own_findings()
            .filter(|(_, finding)| finding.case.is_none() && finding.entry.is_none())
            .count()
        {
            0 => own
                .is_empty()
                .then(|| lang.label(Label::NoFindings).to_owned()),
            caseless => Some(lang.elsewhere(caseless)),
        };
        sheet::of_findings(self.pen, &board.snapshot, &own, false, remark)
    }

    fn finding_sheet(&self) -> Sheet {
        let idle = self.snapshot.idle_exceptions.iter();
        let remarks = idle.map(|idle| {
            self.pen
                .lang
                .idle_exception(idle.rule, &idle.place.location())
        });
        let remark = remarks.reduce(|all, next| all + "\n" + &next);
        sheet::of_findings(
            self.pen,
            &self.snapshot,
            self.selected_finding().as_slice(),
            true,
            remark,
        )
    }

    fn contestant_sheets(&self) -> Vec<(Pane, Sheet)> {
        let leaks: Vec<_> = self.own_leaks().collect();
        let sheets = self
            .shown_outcome()
            .map(|outcome| sheet::contestant(self.pen, outcome, &leaks, self.version));
        [Pane::Written, Pane::Practice, Pane::Contest]
            .into_iter()
            .zip(sheets.unwrap_or_default())
            .collect()
    }

    fn own_leaks(&self) -> impl Iterator<Item = &Finding> {
        self.own_findings()
            .map(|(_, finding)| finding)
            .filter(|finding| finding.is_leak())
    }
}
