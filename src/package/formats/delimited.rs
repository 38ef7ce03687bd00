//! CSV and TSV, as spreadsheets export them.

use std::sync::Arc;

use super::Contents;
use super::header::Header;
use crate::package::table::{Quoting, RawCell, RawCells, StoredRow};
use crate::package::{Malformed, Table};
use crate::source::{Source, Span};

/// Steps through the rows that are not blank.
pub(super) struct Lines<'a> {
    text: &'a str,
    separator: u8,
    at: usize,
    /// Of the latest row.
    cells: Vec<RawCell>,
}

pub(super) fn read(source: &Arc<Source>) -> Contents {
    let header = Header::find(source.text());
    let mut contents = Contents::new(source);
    let mut rows = Vec::new();
    let mut lines = Lines::new(source.text(), header.body_start, header.separator);
    let mut number = 0;
    while let Some(span) = lines.advance() {
        number += 1;
        match lines.fault(&header) {
            Some(why) => contents.reject(why, source.place(span)),
            None => rows.push(StoredRow::new(span, number)),
        }
    }
    let table = Table::delimited(source, header.separator, header.columns, rows);
    contents.with([table.into()])
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, start: usize, separator: u8) -> Self {
        Self {
            text,
            separator,
            at: start,
            cells: Vec::new(),
        }
    }

    pub fn advance(&mut self) -> Option<Span> {
        while self.at < self.text.len() {
            let start = self.at;
            self.cells.clear();
            (self.cells).extend(RawCells::new(self.text, start, self.separator));
            let end = self.cells.last()?.span.end;
            self.at = end + 1;
            if self.texts().any(|text| !text.is_empty()) {
                return Some(Span::new(start, end));
            }
        }
        None
    }

    /// The cells of the latest row, trimmed.
    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.cells.iter().map(|cell| self.text_of(*cell))
    }

    fn text_of(&self, cell: RawCell) -> &'a str {
        self.text[cell.content().range()].trim()
    }

    fn fault(&self, header: &Header) -> Option<Malformed> {
        if (self.cells.iter()).any(|cell| cell.quoting == Quoting::Unclosed) {
            return Some(Malformed::OpenQuote);
        }
        let expected = header.columns.len();
        let found = self.cells.len();
        let extra = self.cells.get(expected..).unwrap_or_default();
        let is_too_long = extra.iter().any(|cell| !self.text_of(*cell).is_empty());
        (found < header.least_width || is_too_long).then_some(Malformed::Cells { expected, found })
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::package::Row;

    fn rows(text: &str) -> Vec<String> {
        let show = |row: Row<'_>| {
            let cells = row.cells().filter(|cell| !cell.is_blank());
            cells
                .map(|cell| format!("{}={}", cell.name(), cell.text()))
                .join(" ")
        };
        let parts = read(&Source::unnamed(text)).parts;
        parts[0].table.rows().map(show).collect()
    }

    #[test]
    fn separators_titles_and_letter_case_change_nothing() {
        for text in [
            "id,text\n1,\"a, b\"\n",
            "Round 2, final\r\n\r\nID;Text\r\n1;a, b\r\n;\r\n",
            "sep=\t\n id \ttext\t\n1\ta, b",
            "Final round,,\n,,\nid,text,\n1,\"a, b\",\n",
        ] {
            assert_eq!(rows(text), ["id=1 text=a, b"], "{text}");
        }
    }

    #[test]
    fn a_table_without_a_header_keeps_its_first_row() {
        for text in [
            "3,cat\n4,dog\n",
            "cat,chat\ndog,chien\n",
            "Where is Lima?,Peru\nWhere is Quito?,Ecuador\n",
            "is it open,question\nshut it,command\nwhere is it,question\n",
            "h1,north,12\nh2,south,15\n",
            "may I leave the room,question\nshut the door behind you,command\n",
            "Who is Ada,a maker of programs for engines\nWhat is 2+2,4\nWhat is 3+3,6\n",
            "well, well, well\tirony\noh, no, not again\tdismay\n",
        ] {
            let rows = rows(text);
            assert_eq!(rows.len(), text.lines().count(), "{text}");
            assert!(rows[0].starts_with("column 1="), "{text}");
            assert!(!(text.contains('\t') && rows[0].contains("column 3")));
        }
    }

    #[test]
    fn a_header_of_unknown_names_is_told_by_what_is_under_it() {
        for (text, first) in [
            ("mass,species\n3.5,wren\n", "mass=3.5 species=wren"),
            (
                "riddle,hat\nWhat has no lid?,egg\n",
                "riddle=What has no lid? hat=egg",
            ),
            ("0,1,label\n7,5,a\n", "0=7 1=5 label=a"),
        ] {
            assert_eq!(rows(text), [first]);
        }
    }

    #[test]
    fn a_heading_that_is_a_phrase_or_a_repeat_is_replaced() {
        assert_eq!(
            rows("id,How old are you?,x,x\n1,20,2,3\n"),
            ["id=1 column 2=20 x=2 column 4=3"]
        );
    }

    #[test]
    fn a_bad_row_is_reported_and_the_rest_load() {
        let contents = read(&Source::unnamed("id,text\n1,a,b\n2,c\n3,\"open\n4,d\n"));
        let numbers = contents.parts[0].table.rows().map(Row::number);
        assert_eq!(numbers.collect_vec(), [2, 4]);
        let lines = contents.flaws.iter().map(|flaw| flaw.location.line());
        assert_eq!(lines.collect_vec(), [Some(2), Some(4)]);
    }
}
