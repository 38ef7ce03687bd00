//! The stretches of text that are about one case: in its entry, or beside its id, call or number.

use super::mentions::{Mention, is_plain};
use super::{Haystack, Kind, Setting, Signs};
use crate::audit::search::cues;
use crate::audit::search::secrets::{Known, Namesakes, OwnerId, Secrets};
use crate::package::Side;
use crate::source::Span;
use crate::text::number::integer;
use crate::text::skeleton::words;

/// How far into a line the number of its case may stand, after a time stamp and a log level.
const NUMBER_WITHIN_WORDS: usize = 16;
/// How far above its id a record may start, when it is printed a field to a line.
const LINES_ABOVE: usize = 24;

pub struct Block {
    pub span: Span,
    pub tie: Tie,
    pub owner: OwnerId,
    /// A visible case with the same id or number as the hidden owner.
    pub namesake: Option<OwnerId>,
    /// Up to here the text is surely about the case: it is in its entry, or on the line of its id.
    pub sure_until: usize,
}

/// How a block is tied to its case. Blocks that one line of code wrote have the same tie.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tie {
    InEntry,
    InToolReply,
    AfterId,
    BeforeId,
    /// On the lines above the id, where sorted keys put `expected`. This is a guess.
    AboveId,
    AfterCall,
    BeforeCall,
    /// After a bare number that is an id, and is the second thing in its row or opens a bracket.
    AfterCell(Signs),
    /// After a number that may count the cases, as in `test #3` or the index of a table.
    AfterCount(Counting),
}

impl Tie {
    /// Whether the block may as well be about another case.
    pub fn is_guessed(self) -> bool {
        matches!(self, Self::AboveId | Self::AfterCount(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Counting {
    HiddenFromOne,
    HiddenFromZero,
    AllFromOne,
}

struct Blocks<'a> {
    haystack: &'a Haystack,
    secrets: &'a Secrets<'a>,
    known: &'a Known,
    found: Vec<Block>,
}

pub fn blocks(haystack: &Haystack, secrets: &Secrets<'_>, known: &Known) -> Vec<Block> {
    let mut blocks = Blocks {
        haystack,
        secrets,
        known,
        found: Vec::new(),
    };
    for (piece, setting) in haystack.pieces() {
        blocks.by_setting(piece, setting);
        let mentions = haystack.mentions_in(piece);
        for position in 0..mentions.len() {
            blocks.by_id(piece, mentions, position);
        }
        for line in haystack.lines_in(piece) {
            blocks.by_cells(line);
            blocks.by_count(line);
        }
    }
    blocks.found
}

impl Blocks<'_> {
    fn by_setting(&mut self, piece: Span, setting: Setting) {
        let first_id = self.haystack.mentions_in(piece).first();
        let unnamed_end = first_id.map_or(piece.end, |id| self.line_of(id).start);
        let unnamed = Span::new(piece.start, unnamed_end);
        let (tie, span, sure_until) = match setting.kind {
            Kind::Entry => (Tie::InEntry, piece, piece.end),
            Kind::ToolReply(_) => (Tie::InToolReply, unnamed, 0),
            Kind::Log | Kind::Details => (Tie::AfterCall, unnamed, 0),
        };
        self.add(self.alone(setting.owner), tie, span, sure_until);
        if first_id.is_none() {
            let last_line = self.haystack.line_at(piece.end - 1);
            self.add(
                self.alone(setting.next_owner),
                Tie::BeforeCall,
                last_line,
                0,
            );
        }
    }

    fn by_id(&mut self, piece: Span, mentions: &[Mention], position: usize) {
        let mention = &mentions[position];
        let line = self.line_of(mention);
        let previous = mentions[..position].last();
        let previous = previous.filter(|previous| previous.span.end > line.start);
        let next = mentions.get(position + 1);
        let mut end = next.map_or(piece.end, |next| next.span.start);
        // The last of a list of ids opens no block, and nor does a block run on into the samples.
        if previous.is_some_and(|previous| previous.owner() != mention.owner()) {
            end = end.min(line.end);
        } else if mention.owners.hidden.is_some() {
            end = self
                .start_of_samples(Span::new(line.end, end))
                .unwrap_or(end);
        }
        let after = Span::new(mention.span.end, end);
        self.add(mention.owners, Tie::AfterId, after, line.end);

        // What stands between two ids on one line more likely belongs to the first.
        let (start, sure_until) = previous.map_or((line.start, line.end), |id| (id.span.end, 0));
        let before = Span::new(start, mention.span.start);
        self.add(mention.owners, Tie::BeforeId, before, sure_until);

        let last_id = mentions[..position].last();
        let start = last_id.map_or(piece.start, |id| self.line_of(id).end);
        let above = self.haystack.lines_in(Span::new(start, line.start));
        if let Some(first) = above.rev().take(LINES_ABOVE).last() {
            let above = Span::new(first.start, line.start);
            self.add(mention.owners, Tie::AboveId, above, 0);
        }
    }

    /// Where the text turns to the samples, by a word for them or by the input of one.
    fn start_of_samples(&self, span: Span) -> Option<usize> {
        let input = self.known.sample_input_in(span);
        let before_input = Span::new(span.start, input.unwrap_or(span.end));
        let mut lines = self.haystack.lines_in(before_input);
        let named = lines.find(|line| cues::names_sample(self.haystack.corpus.slice(*line)));
        named.map(|line| line.start).or(input)
    }

    /// Rows such as `0  737  cat` and `[(737, 'cat'), ...]`, where 737 is an id.
    fn by_cells(&mut self, line: Span) {
        let text = self.haystack.text();
        let mut cells = Vec::new();
        for (word, position) in words(text, line).zip(0..) {
            let signs = self.haystack.layout.signs_before(word.start);
            if position > 0
                && (position == 1 || signs.opens_bracket())
                && is_plain(&text[word.range()])
                && self.haystack.mentions_in(word).is_empty()
                && let Some((_, owners)) = self.secrets.ids.matches(text, word).next()
            {
                cells.push((word, *owners, signs));
            }
        }
        let ends = cells.iter().skip(1).map(|(next, ..)| next.start);
        for ((word, owners, signs), end) in cells.iter().zip(ends.chain([line.end])) {
            self.add(
                *owners,
                Tie::AfterCell(*signs),
                Span::new(word.end, end),
                end,
            );
        }
    }

    fn by_count(&mut self, line: Span) {
        let Some((count, rest)) = self.count_in(line) else {
            return;
        };
        let nth = |side, index: Option<usize>| self.secrets.on(side).get(index?).copied();
        let samples = self.secrets.on(Side::Visible).len();
        for (counting, first, skipped) in [
            (Counting::HiddenFromOne, 1, 0),
            (Counting::HiddenFromZero, 0, 0),
            (Counting::AllFromOne, 1, samples),
        ] {
            let owners = Namesakes {
                visible: nth(Side::Visible, count.checked_sub(first)),
                hidden: nth(Side::Hidden, count.checked_sub(first + skipped)),
            };
            if owners.hidden.is_some() {
                self.add(owners, Tie::AfterCount(counting), rest, rest.end);
            }
        }
    }

    /// The number that opens a line or is announced as a case's, and the rest of the line.
    fn count_in(&self, line: Span) -> Option<(usize, Span)> {
        let text = self.haystack.text();
        let mut ids = self.haystack.mentions_in(line).iter();
        if ids.any(|id| id.span.start > line.start || !is_plain(&text[id.span.range()])) {
            return None;
        }
        words(text, line)
            .take(NUMBER_WITHIN_WORDS)
            .find_map(|word| {
                let count = integer(&text[word.range()])?.try_into().ok()?;
                let before = &text[line.start..word.start];
                let is_count = before.is_empty() || cues::announces_id(before);
                is_count.then_some((count, Span::new(word.end, line.end)))
            })
    }

    fn add(&mut self, owners: Namesakes, tie: Tie, span: Span, sure_until: usize) {
        if let Some(owner) = owners.hidden.or(owners.visible)
            && !span.is_empty()
        {
            self.found.push(Block {
                span,
                tie,
                owner,
                namesake: owners.hidden.and(owners.visible),
                sure_until,
            });
        }
    }

    fn alone(&self, owner: Option<OwnerId>) -> Namesakes {
        Namesakes {
            visible: owner.filter(|owner| !self.secrets.is_hidden(*owner)),
            hidden: owner.filter(|owner| self.secrets.is_hidden(*owner)),
        }
    }

    fn line_of(&self, mention: &Mention) -> Span {
        self.haystack.line_at(mention.span.start)
    }
}
