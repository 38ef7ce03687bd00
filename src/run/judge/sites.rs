//! Turns the harness's `file:line` into origins, and lays its account of the result over the text.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;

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

/// What the harness says of one part of the result.
struct Account<'j> {
    stored: Option<Idx<Origin>>,
    built: Option<Idx<Origin>>,
    inside: Option<Json<'j>>,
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
    pub fn of_result(&mut self, result: Json<'_>, account: Json<'_>) -> Vec<ResultPart> {
        let mut parts = Vec::new();
        let accounts = by_name(Some(account));
        for member in result.members() {
            let account = self.account(accounts.get(&member.name()).copied());
            // The score and the like are the doing of the line that writes the result.
            if member.name() == "details" || account.stored.is_some() {
                self.add(member.place().span, member.value, account, None, &mut parts);
            }
        }
        parts
    }

    /// A part with the line of the one around it is left out. The depth is that of parsed JSON, which has a limit.
    fn add(
        &mut self,
        span: Span,
        value: Json<'_>,
        account: Account<'_>,
        mut around: Option<Idx<Origin>>,
        parts: &mut Vec<ResultPart>,
    ) {
        let Account {
            stored,
            built,
            inside,
        } = account;
        let member = (span != value.span).then_some((span, stored));
        for (span, line) in member.into_iter().chain([(value.span, built)]) {
            if line.is_none() || line != around {
                ResultPart::push(parts, span, line, false);
            }
            around = line;
        }
        let mut items = inside.into_iter().flat_map(Json::items);
        match value.kind() {
            Kind::Object => {
                let accounts = by_name(inside);
                for member in value.members() {
                    let span = member.key.span.join(member.value.span);
                    let account = self.account(accounts.get(&member.name()).copied());
                    self.add(span, member.value, account, built, parts);
                }
            }
            Kind::Array => {
                for item in value.items() {
                    let account = self.account(items.next());
                    self.add(item.span, item, account, built, parts);
                }
            }
            Kind::String => self.add_pieces(value, &items.collect_vec(), parts),
            Kind::Null | Kind::Bool | Kind::Number => {}
        }
    }

    fn add_pieces(&mut self, text: Json<'_>, pieces: &[Json<'_>], parts: &mut Vec<ResultPart>) {
        if pieces.is_empty() {
            return;
        }
        let positions = raw_positions(text);
        let position = |offset: Json<'_>| positions.get(offset.as_f64()? as usize).copied();
        let found = pieces.iter().filter_map(|piece| {
            let [start, end, site] = piece.items().collect_array()?;
            let span = Span::new(position(start)?, position(end)?);
            Some((span, self.find(&site.text())))
        });
        for (span, line) in found.sorted_by_key(|(span, _)| (span.start, Reverse(span.end))) {
            ResultPart::push(parts, span, line, true);
        }
    }

    fn account<'j>(&mut self, written: Option<Json<'j>>) -> Account<'j> {
        let (stored, built, inside) = match written.and_then(|it| it.items().collect_array()) {
            Some([stored, built, inside]) => (Some(stored), Some(built), Some(inside)),
            None => (written, written, None),
        };
        let [stored, built] = [stored, built].map(|site| self.find(&site?.as_str()?));
        Account {
            stored,
            built,
            inside,
        }
    }
}

fn by_name(members: Option<Json<'_>>) -> HashMap<Cow<'_, str>, Json<'_>> {
    let members = members.into_iter().flat_map(Json::members);
    members.map(|it| (it.name(), it.value)).collect()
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
