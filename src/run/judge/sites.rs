//! Turns the harness's `file:line` into origins, and lays its account of the result over the text.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde_json::Value;

use crate::idx::Idx;
use crate::outcome::run::{Origin, ResultPart};
use crate::package::Tree;
use crate::source::Span;
use crate::source::json::{self, Json, Kind};

pub struct Sites<'a> {
    tree: &'a Tree,
    known: HashMap<String, Option<Idx<Origin>>>,
    pub lines: Vec<Origin>,
}

impl<'a> Sites<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            known: HashMap::default(),
            lines: Vec::new(),
        }
    }

    /// Code that the evaluator has written for itself is in no file that the setter can open.
    pub fn origin(&self, file: &str, line: usize) -> Option<Origin> {
        let file = self.tree.file_name(&self.tree.find(file)?.name);
        Some(Origin { file, line })
    }

    pub fn find(&mut self, site: &str) -> Option<Idx<Origin>> {
        if let Some(known) = self.known.get(site) {
            return *known;
        }
        let place = site.rsplit_once(':');
        let origin = place.and_then(|(file, line)| self.origin(file, line.parse().ok()?));
        let index = origin.is_some().then(|| Idx::new(self.lines.len()));
        self.lines.extend(origin);
        self.known.insert(site.to_owned(), index);
        index
    }

    /// The line behind each part of a result, each part before those inside it.
    pub fn of_result(&mut self, result: Json<'_>, account: &Value) -> Vec<ResultPart> {
        let mut parts = Vec::new();
        for member in result.members() {
            let account = &account[&*member.name()];
            // The score and the like are the doing of the line that writes the result.
            if member.name() == "details" || self.stored(account).is_some() {
                self.add(member.place().span, member.value, account, &mut parts);
            }
        }
        parts
    }

    /// The depth is that of parsed JSON, which has a limit.
    fn add(&mut self, span: Span, value: Json<'_>, account: &Value, parts: &mut Vec<ResultPart>) {
        let stored = self.stored(account);
        let built = account[1].as_str().map_or(stored, |site| self.find(site));
        if span != value.span {
            ResultPart::push(parts, span, stored, false);
        }
        ResultPart::push(parts, value.span, built, false);
        let inside = &account[2];
        match value.kind() {
            Kind::Object => {
                for member in value.members() {
                    let span = member.key.span.join(member.value.span);
                    self.add(span, member.value, &inside[&*member.name()], parts);
                }
            }
            Kind::Array => {
                for (position, item) in value.items().enumerate() {
                    self.add(item.span, item, &inside[position], parts);
                }
            }
            Kind::String => self.add_pieces(value, inside, parts),
            Kind::Null | Kind::Bool | Kind::Number => {}
        }
    }

    fn add_pieces(&mut self, text: Json<'_>, pieces: &Value, parts: &mut Vec<ResultPart>) {
        let Some(pieces) = pieces.as_array().filter(|pieces| !pieces.is_empty()) else {
            return;
        };
        let positions = raw_positions(text);
        let position = |offset: &Value| positions.get(offset.as_u64()? as usize).copied();
        let mut found = Vec::new();
        for piece in pieces {
            if let (Some(start), Some(end)) = (position(&piece[0]), position(&piece[1])) {
                let line = piece[2].as_str().and_then(|site| self.find(site));
                found.push((Span::new(start, end), line));
            }
        }
        found.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
        for (span, line) in found {
            ResultPart::push(parts, span, line, true);
        }
    }

    fn stored(&mut self, account: &Value) -> Option<Idx<Origin>> {
        self.find(account.as_str().or(account[0].as_str())?)
    }
}

/// For each byte of what a string says, and for its end, where that is written.
fn raw_positions(text: Json<'_>) -> Vec<usize> {
    let content = text.content_span();
    let mut positions = Vec::new();
    for (raw, said) in json::unescaped_pieces(text.raw_content()) {
        let raw = raw.shifted(content.start);
        positions.extend(raw.range().take(said.len()));
    }
    positions.push(content.end);
    positions
}
