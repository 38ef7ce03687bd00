//! Divides an area into panes that share their borders.

use ratatui::layout::{Margin, Rect};

/// From this width panes stand side by side; below it they stack.
const WIDE: u16 = 110;
/// What a pane's borders add to the width or height of its content.
pub const BORDERS: u16 = 2;

pub fn is_wide(area: Rect) -> bool {
    area.width >= WIDE
}

pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(1, 1))
}

/// A count of rows or cells as a length on screen.
pub fn length(count: usize) -> u16 {
    // Far from the limit, so that sums of lengths can't overflow.
    count.min(4096) as u16
}

/// The left pane has this width inside its borders, and the right one the rest.
pub fn beside(area: Rect, width: u16) -> [Rect; 2] {
    let left = Rect {
        width: (width + BORDERS).min(area.width),
        ..area
    };
    let taken = left.width.saturating_sub(1);
    let right = Rect {
        x: area.x + taken,
        width: area.width - taken,
        ..area
    };
    [left, right]
}

pub fn halves(area: Rect) -> [Rect; 2] {
    beside(area, area.width.saturating_sub(BORDERS + 1) / 2)
}

/// How many rows a pane's content has, and how many of them it gets before the others have more.
#[derive(Clone, Copy)]
pub struct Need {
    pub least: u16,
    pub rows: u16,
}

/// Stacks panes that need so many rows each. Where they don't all fit, the small ones get what they
/// need and the others share the rest. Spare rows go to the pane at `roomy`.
pub fn stack<const N: usize>(area: Rect, needs: [u16; N], roomy: usize) -> [Rect; N] {
    let panes = stack_by_need(area, &needs.map(|rows| Need { least: 1, rows }), roomy);
    std::array::from_fn(|at| panes[at])
}

pub fn stack_by_need(area: Rect, needs: &[Need], roomy: usize) -> Vec<Rect> {
    let mut heights = vec![0; needs.len()];
    for _ in 0..area.height.saturating_sub(length(needs.len()) + 1) {
        let wanting = (0..needs.len()).filter(|at| heights[*at] < needs[*at].rows.max(1));
        let neediest = wanting.min_by_key(|at| (heights[*at] >= needs[*at].least, heights[*at]));
        heights[neediest.unwrap_or(roomy)] += 1;
    }
    let mut y = area.y;
    let place = |height: u16| {
        let pane = Rect::new(area.x, y, area.width, height + BORDERS);
        y = y.saturating_add(height + 1);
        pane.intersection(area)
    };
    heights.into_iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heights(needs: [u16; 3]) -> [u16; 3] {
        stack(Rect::new(0, 0, 80, 24), needs, 1).map(|pane| inside(pane).height)
    }

    #[test]
    fn panes_take_the_rows_that_they_need() {
        assert_eq!(heights([3, 5, 2]), [3, 15, 2]);
        assert_eq!(heights([100, 30, 2]), [9, 9, 2]);
    }
}
