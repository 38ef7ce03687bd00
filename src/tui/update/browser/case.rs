//! Writes the selected case's panes, folds their parts, and steps from difference to difference.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Scroll;
use crate::messages::Label;
use crate::tui::keys::Direction;
use crate::tui::state::{Awaited, Browser, CaseJob, CaseRow, Pane, View};
use crate::tui::views;
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::Tone;
use crate::tui::widgets::writer::Writer;

/// A case with more text than this is written on another thread.
const LARGE_BYTES: usize = 64 << 10;
/// If a smaller one takes longer than this, it is shown roughly and then written there too.
const PATIENCE: Duration = Duration::from_millis(5);

impl Browser {
    pub(super) fn write_case(&mut self, scroll: Scroll) {
        self.awaited = None;
        let Some(job) = self.case_job() else {
            return self.put_case(Vec::new(), scroll);
        };
        let deadline = Instant::now() + PATIENCE;
        let is_large = job.case().bytes() > LARGE_BYTES;
        if !is_large {
            self.put_case(views::case_texts(&job, deadline), scroll);
        } else if scroll == Scroll::Reset {
            self.put_placeholders(&job);
        }
        if is_large || Instant::now() > deadline {
            self.awaited = Some(Awaited {
                job: Arc::new(job),
                is_sent: false,
                is_blank: is_large && scroll == Scroll::Reset,
            });
        }
    }

    /// The job that another thread has yet to be given.
    pub fn take_case_job(&mut self) -> Option<Arc<CaseJob>> {
        let awaited = self.awaited.as_mut()?;
        (!std::mem::replace(&mut awaited.is_sent, true)).then(|| awaited.job.clone())
    }

    pub fn receive_case(&mut self, job: &Arc<CaseJob>, texts: Vec<(Pane, Pager)>) {
        let Some(awaited) = self.awaited.take_if(|own| Arc::ptr_eq(&own.job, job)) else {
            return;
        };
        self.put_case(texts, Scroll::Keep);
        self.write(Pane::CaseFindings, Scroll::Keep);
        if awaited.is_blank {
            self.fit();
            self.reveal_troubles();
            if self.focus == Pane::Difference {
                self.step_to_stop(Direction::Next);
            }
        }
    }

    /// None if the cursor is on nothing that folds.
    pub(super) fn toggle_fold(&mut self) -> Option<()> {
        let pager = self.pagers.get_mut(&self.focus)?;
        let part = pager.part_at_cursor()?.clone();
        let folds = self.folds.entry(self.focus).or_default();
        folds.insert(part.path.clone(), !part.is_open?);
        pager.go_to_part(&part);
        self.refresh(Scroll::Keep);
        Some(())
    }

    /// The next in this case, or past its last, the first in the next failed case.
    pub(super) fn step_to_difference(&mut self, direction: Direction) -> bool {
        if self.view != View::Cases {
            self.show(View::Cases);
        }
        if self.step_to_stop(direction) {
            return true;
        }
        let cases = &self.cases;
        let has_failed = |row: &CaseRow| row.case().is_some_and(|at| cases.all[at].has_failed());
        let Some(next) = super::next_row(&cases.list, direction, has_failed) else {
            return false;
        };
        self.cases.list.go_to(next);
        self.focus = Pane::CaseList;
        self.follow_selection();
        self.step_to_stop(direction);
        true
    }

    /// A call that brought no value stands in for the difference that its case then lacks.
    fn step_to_stop(&mut self, direction: Direction) -> bool {
        let is_blank = self.awaited.as_ref().is_some_and(|own| own.is_blank);
        let mut panes = [Pane::Difference, Pane::Calls].into_iter();
        let Some((pane, pager)) = panes.find_map(|pane| Some((pane, self.pagers.get(&pane)?)))
        else {
            return false;
        };
        let stops = pager.stops.iter().copied();
        let is_ahead = |stop: &usize| self.focus != pane || direction.leads(pager.cursor(), *stop);
        let next = match direction {
            Direction::Next => stops.filter(is_ahead).min(),
            Direction::Previous => stops.filter(is_ahead).max(),
        };
        if next.is_none() && !is_blank {
            return false;
        }
        self.focus = pane;
        self.fit();
        self.reveal(pane, next.unwrap_or_default());
        true
    }

    fn case_job(&self) -> Option<CaseJob> {
        let case = self.cases.selected()?;
        Some(CaseJob {
            snapshot: self.cases.snapshot.clone(),
            outcome: case.outcome,
            joined: case.joined.clone(),
            is_current: self.are_cases_current(),
            preferences: self.preferences,
            folds: self.folds.clone(),
            query: self.filter.query(),
        })
    }

    fn put_case(&mut self, texts: Vec<(Pane, Pager)>, scroll: Scroll) {
        let is_written = |pane: &Pane| texts.iter().any(|(own, _)| own == pane);
        self.pagers
            .retain(|pane, _| !pane.shows_case() || is_written(pane));
        for (pane, text) in texts {
            self.put(pane, Some(text), scroll);
        }
    }

    fn put_placeholders(&mut self, job: &CaseJob) {
        let placeholder = |pane| {
            let mut writer = Writer::default();
            writer.remark(job.preferences.lang.label(Label::Loading), Tone::Faint);
            (pane, writer.finish())
        };
        let difference = job.joined.has_failed().then_some(Pane::Difference);
        let panes = [Pane::Package, Pane::Result].into_iter().chain(difference);
        self.put_case(panes.map(placeholder).collect(), Scroll::Reset);
    }
}
