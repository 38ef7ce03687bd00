//! CSV and TSV, as spreadsheets export them.

use super::Contents;
use super::header::Header;
use super::margins;
use crate::package::table::{Dialect, Quoting, RawCell, RawCells, StoredRow};
use crate::package::{Malformed, Table};
use crate::source::{Place, Span};

/// Steps through the rows that are not blank.
pub(super) struct Lines<'a> {
    text: &'a str,
    dialect: Dialect,
    at: usize,
    /// Of the latest row.
    cells: Vec<RawCell>,
}

pub(super) fn read(place: &Place) -> Contents {
    let source = &place.source;
    let text = source.slice(Span::new(0, place.span.end));
    let header = Header::find(text, place.span.start);
    let dialect = dialect(text, &header);
    let mut contents = Contents::new(source);
    let mut rows = Vec::new();
    let mut faults = Vec::new();
    let mut lines = Lines::new(text, header.body_start, dialect);
    while let Some(span) = lines.advance() {
        match lines.fault(&header) {
            _ if lines.repeats(&header) => continue,
            // The end of a block of Markdown.
            Some(_) if source.slice(span).trim() == "```" => continue,
            Some(why) => faults.push((why, span)),
            None => {}
        }
        rows.push(span);
    }
    let is_faulty = |row: &Span| faults.binary_search_by_key(row, |fault| fault.1).ok();
    let cells_of = |row: Span| {
        let mut line = Lines::new(text, row.start, dialect);
        line.advance();
        line.texts().collect()
    };
    let mut stored = Vec::with_capacity(rows.len());
    for (row, number) in margins::trim(&rows, &header.columns, cells_of)
        .iter()
        .zip(1..)
    {
        match is_faulty(row) {
            Some(fault) => contents.reject(faults[fault].0, source.place(*row)),
            None => stored.push(StoredRow::new(*row, number)),
        }
    }
    contents.with([Table::delimited(source, dialect, header.columns, stored).into()])
}

/// Tab-separated text is mostly written with no quoting. A quote that one row opens and a later one
/// closes is then only text, which shows in every line being a whole row.
fn dialect(text: &str, header: &Header<'_>) -> Dialect {
    let separator = header.separator;
    let body = text.get(header.body_start..).unwrap_or_default();
    let is_row = |line: &str| line.split('\t').count() == header.columns.len();
    let has_stray_quotes = separator == b'\t'
        && header.columns.len() > 1
        && body.lines().any(|line| line.matches('"').count() % 2 == 1)
        && body
            .lines()
            .all(|line| is_row(line) || line.trim().is_empty());
    Dialect {
        separator,
        has_quoting: !has_stray_quotes,
    }
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, start: usize, dialect: Dialect) -> Self {
        Self {
            text,
            dialect,
            at: start,
            cells: Vec::new(),
        }
    }

    pub fn advance(&mut self) -> Option<Span> {
        while self.at < self.text.len() {
            let start = self.at;
            self.cells.clear();
            (self.cells).extend(RawCells::new(self.text, start, self.dialect));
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

    /// Files that are joined end to end each bring their header, and perhaps a byte-order mark.
    fn repeats(&self, header: &Header<'_>) -> bool {
        let is_heading = |(cell, heading): (&str, &&str)| {
            let cell = cell.trim_start_matches('\u{feff}').trim_matches('"');
            cell.eq_ignore_ascii_case(heading)
        };
        self.cells.len() == header.headings.len()
            && self.cells.len() > 1
            && self.texts().zip(&header.headings).all(is_heading)
    }

    fn fault(&self, header: &Header<'_>) -> Option<Malformed> {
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
    use crate::source::Source;

    fn rows(text: &str) -> Vec<String> {
        let show = |row: Row<'_>| {
            let cells = row.cells().filter(|cell| !cell.is_blank());
            cells
                .map(|cell| format!("{}={}", cell.name(), cell.text()))
                .join(" ")
        };
        let parts = read(&Source::unnamed(text).whole()).parts;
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
    fn rows_that_a_spreadsheet_adds_are_no_cases() {
        let clean = rows("id,mass,kind\n1,2.5,wren\n2,4,owl\n3,1,jay\n");
        for text in [
            "id,mass,kind\n1,2.5,wren\n\u{feff}ID,Mass,Kind\n2,4,owl\n3,1,jay\n",
            "id,mass,kind\n,kg,\n1,2.5,wren\n2,4,owl\n3,1,jay\n",
            "id,mass,kind\n编号,千克,种类\n1,2.5,wren\n2,4,owl\n3,1,jay\n",
            "id,mass,kind\n1,2.5,wren\n2,4,owl\n3,1,jay\nTotal,7.5\n",
            "id,mass,kind\n1,2.5,wren\n2,4,owl\n3,1,jay\n合计：,7.5,\n平均,2.5,\n",
        ] {
            assert_eq!(rows(text), clean, "{text}");
        }
    }

    #[test]
    fn a_case_that_is_unlike_the_others_stays() {
        for text in [
            "input,expected\nabc,error\n12,144\n3,9\n",
            "input,expected\nowl,3\nwren,4\ntotal,5\n",
            "id,input,expected\nempty,none,error\nh2,12,144\nh3,3,9\n",
            "id\ttext\nh1\t\"ab\nh2\tcd\nh3\tef\"\n",
        ] {
            assert_eq!(rows(text).len(), 3, "{text}");
        }
        assert_eq!(rows("id\ttext\nh1\t\"two\nlines\"\n").len(), 1);
    }

    #[test]
    fn a_bad_row_is_reported_and_the_rest_load() {
        let contents = read(&Source::unnamed("id,text\n1,a,b\n2,c\n3,\"open\n4,d\n").whole());
        let numbers = contents.parts[0].table.rows().map(Row::number);
        assert_eq!(numbers.collect_vec(), [2, 4]);
        let lines = contents.flaws.iter().map(|flaw| flaw.location.line());
        assert_eq!(lines.collect_vec(), [Some(2), Some(4)]);
    }
}
