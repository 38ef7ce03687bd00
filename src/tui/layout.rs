//! Where each pane is. Drawing and the mouse both go by this.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Constraint, Layout, Margin, Rect, Size, Spacing};

use super::keys::View;

/// From this width the package and the result stand side by side; below it they stack.
const WIDE: u16 = 110;
/// The line numbers and `LEAK` beside the output.
pub const GUTTER: u16 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    CaseList,
    FindingList,
    Package,
    Result,
    CaseFindings,
    Finding,
    Output,
    Written,
    Practice,
    Contest,
}

pub struct Screen {
    pub header: Rect,
    pub banner: Rect,
    pub body: Rect,
    pub footer: Rect,
}

impl Screen {
    pub fn new(area: Rect, banner_rows: u16) -> Self {
        let [header, banner, body, footer] =
            Layout::vertical([Length(1), Length(banner_rows), Fill(1), Length(1)]).areas(area);
        Self {
            header,
            banner,
            body,
            footer,
        }
    }

    /// The panes of a view with their borders, in the order that the focus goes through them.
    pub fn panes(&self, view: View) -> Vec<(Pane, Rect)> {
        let (body, is_wide) = (self.body, self.body.width >= WIDE);
        let pair = |area| {
            if is_wide {
                across([Fill(1); 2], area)
            } else {
                down([Fill(1); 2], area)
            }
        };
        match view {
            View::Cases => {
                let [top, findings] = down([Fill(1), Length((body.height / 4).clamp(6, 12))], body);
                let [list, sheets] = across([Length((body.width / 4).clamp(33, 46)), Fill(1)], top);
                let [package, result] = if is_wide {
                    pair(sheets)
                } else {
                    down([Fill(2), Fill(3)], sheets)
                };
                vec![
                    (Pane::CaseList, list),
                    (Pane::Package, package),
                    (Pane::Result, result),
                    (Pane::CaseFindings, findings),
                ]
            }
            View::Findings => {
                let [list, finding] = down([Fill(1), Length((body.height / 3).clamp(9, 12))], body);
                vec![(Pane::FindingList, list), (Pane::Finding, finding)]
            }
            View::Output => vec![(Pane::Output, body)],
            View::Contestant => {
                let [written, viewers] = across([Fill(1), Fill(if is_wide { 2 } else { 1 })], body);
                let [practice, contest] = pair(viewers);
                vec![
                    (Pane::Written, written),
                    (Pane::Practice, practice),
                    (Pane::Contest, contest),
                ]
            }
        }
    }
}

impl Pane {
    /// The room for text: inside the border, less a column for the cursor or the gutter.
    pub fn room(self, area: Rect) -> Size {
        let inner = inside(area);
        Size::new(
            inner
                .width
                .saturating_sub(if self == Self::Output { GUTTER + 1 } else { 1 }),
            inner.height,
        )
    }
}

pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(1, 1))
}

/// The rows of the list of solutions.
pub fn solutions_height(area: Rect, count: usize) -> usize {
    count.min(area.height.saturating_sub(4).into())
}

/// Neighbours share a border.
fn across(constraints: [Constraint; 2], area: Rect) -> [Rect; 2] {
    Layout::horizontal(constraints)
        .spacing(Spacing::Overlap(1))
        .areas(area)
}

fn down(constraints: [Constraint; 2], area: Rect) -> [Rect; 2] {
    Layout::vertical(constraints)
        .spacing(Spacing::Overlap(1))
        .areas(area)
}
