//! Turns offsets into lines and columns.

use super::Position;

/// Positions at even distances. A table of line starts would not do: a result is one long line.
pub(super) struct Checkpoints(Vec<Position>);

impl Checkpoints {
    const DISTANCE: usize = 1024;

    pub(super) fn new(text: &str) -> Self {
        let later = text.as_bytes().chunks_exact(Self::DISTANCE).scan(
            Position::FIRST,
            |position, chunk| {
                *position = position.advanced(chunk);
                Some(*position)
            },
        );
        Self(std::iter::once(Position::FIRST).chain(later).collect())
    }

    pub(super) fn position(&self, text: &str, offset: usize) -> Position {
        let offset = offset.min(text.len());
        let index = offset / Self::DISTANCE;
        self.0[index].advanced(&text.as_bytes()[index * Self::DISTANCE..offset])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_across_checkpoints() {
        let text = format!("first\n{}x", "汉".repeat(1000));
        let position = Checkpoints::new(&text).position(&text, text.len() - 1);
        assert_eq!(
            position,
            Position {
                line: 2,
                column: 1001
            }
        );
    }
}
