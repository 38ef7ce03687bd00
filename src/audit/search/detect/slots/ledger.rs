//! Reads each block word by word, and books what every slot held.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Context;
use super::hit::{Cue, Hit};
use crate::audit::search::cues;
use crate::audit::search::passages::{Block, Signs, Tie};
use crate::audit::search::secrets::{ColumnId, Token};
use crate::idx::{Idx, Indexed};
use crate::source::Span;
use crate::text::digest::Digest;
use crate::text::number::is_number;
use crate::text::skeleton::{is_symbol_word, words};

/// A test runner's report on one case, with the source of the test, fits in this many words.
const MAX_WORDS: usize = 400;
/// A value that starts with this many bytes of the right one is that, cut short.
const CUT_BYTES: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    tie: Tie,
    lead: Lead,
    /// How many times the block had this lead before.
    repeat: usize,
}

/// What stands before a value. A word has a slot by each, since either may vary with the case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lead {
    /// The last word that is no number or value, and how many of those came since.
    Word(Option<Digest>, usize),
    Signs(Signs),
}

#[derive(Default)]
pub struct Ledger {
    hits: Vec<Hit>,
    /// How often each slot came in the block of a hidden case.
    uses: HashMap<Slot, Uses>,
    booked: HashMap<(Slot, ColumnId), Vec<Idx<Hit>>>,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    all: usize,
    of_failed_cases: usize,
}

/// What one slot held of one column.
pub struct Account<'a> {
    pub tie: Tie,
    pub hidden: Vec<&'a Hit>,
    pub samples: Vec<&'a Hit>,
    /// How often it held something else for a hidden case.
    pub misses: usize,
    /// How many of those cases had failed.
    failed_misses: usize,
}

/// A word of a block, or a whole value, with its slots.
struct Cell {
    at: usize,
    slots: SmallVec<[Slot; 2]>,
}

impl Ledger {
    pub fn new(context: &Context<'_>, blocks: &[Block]) -> Self {
        let mut ledger = Self::default();
        let is_hidden = |block: &Block| context.secrets.is_hidden(block.owner);
        // Most logs hold no hidden case's value beside it, and need no closer reading.
        let suspects = blocks
            .iter()
            .filter(|block| is_hidden(block) && has_token(context, block));
        let ties: HashSet<_> = suspects.map(|block| block.tie).collect();
        for (index, block) in blocks.indexed() {
            if ties.contains(&block.tie) {
                ledger.read(context, index, block);
            }
        }
        ledger
    }

    pub fn accounts(&self) -> impl Iterator<Item = Account<'_>> {
        self.booked.iter().filter_map(|((slot, _), hits)| {
            let hits = hits.iter().map(|hit| &self.hits[*hit]);
            let (hidden, samples): (Vec<_>, _) = hits.partition(|hit| hit.is_hidden);
            let uses = self.uses.get(slot)?;
            let failed_hits = hidden.iter().filter(|hit| hit.has_failed).count();
            let mut account = Account {
                tie: slot.tie,
                misses: uses.all.saturating_sub(hidden.len()),
                failed_misses: uses.of_failed_cases.saturating_sub(failed_hits),
                hidden,
                samples,
            };
            // A wrong reply says nothing against a slot of replies.
            if failed_hits == 0 && account.may_hold_replies() {
                account.misses = account.misses.saturating_sub(account.failed_misses);
            }
            Some(account)
        })
    }

    fn read(&mut self, context: &Context<'_>, index: Idx<Block>, block: &Block) {
        let haystack = context.haystack;
        let mut repeats = HashMap::<Lead, usize>::default();
        let mut anchor = None;
        let mut distance = 0;
        let mut at = block.span.start;
        for _ in 0..MAX_WORDS {
            let Some(word) = next_word(context, block, at) else {
                break;
            };
            let signs = haystack.layout.signs_before(word.start).without_bracket();
            let by_signs = (!signs.is_empty()).then_some(Lead::Signs(signs));
            let slot = |lead| {
                let repeat = repeats.entry(lead).or_default();
                *repeat += 1;
                Slot {
                    tie: block.tie,
                    lead,
                    repeat: *repeat - 1,
                }
            };
            let leads = [Lead::Word(anchor, distance)].into_iter().chain(by_signs);
            let cell = Cell {
                at: word.start,
                slots: leads.map(slot).collect(),
            };
            let value_end = self.book(context, index, block, &cell);
            let text = context.text(word);
            let varies = is_number(text) || context.secrets.holders(Digest::of(text)).hidden > 0;
            if value_end.is_some() || varies {
                distance += 1;
            } else {
                anchor = Some(Digest::of(text));
                distance = 0;
            }
            at = value_end.unwrap_or(word.end).min(block.span.end);
        }
    }

    /// Books what the cell holds, and says where that ends if it is a value of the block's case.
    fn book(
        &mut self,
        context: &Context<'_>,
        index: Idx<Block>,
        block: &Block,
        cell: &Cell,
    ) -> Option<usize> {
        let of_namesake = block.namesake.and_then(|namesake| {
            let tokens = context.secrets.tokens(namesake).iter();
            tokens
                .filter_map(|token| span_of(context, token, cell.at))
                .max()
        });
        let mut end = None;
        let mut booked = None;
        let mut is_cut = false;
        for token in context.secrets.tokens(block.owner) {
            let Some(span) = span_of(context, token, cell.at) else {
                is_cut |= !token.is_part && starts_alike(context, token, cell.at);
                continue;
            };
            if booked == Some(token.secret)
                || of_namesake.is_some_and(|other| other.end > span.end)
                || !context.could_be(token.secret, span)
            {
                continue;
            }
            let is_namesakes = of_namesake == Some(span);
            let column = context.secrets[token.secret].column;
            for slot in &cell.slots {
                let hits = self.booked.entry((*slot, column)).or_default();
                hits.push(Idx::new(self.hits.len()));
            }
            self.hits.push(Hit::new(
                context,
                index,
                block,
                token.secret,
                span,
                is_namesakes,
            ));
            booked = Some(token.secret);
            end = end.max(Some(span.end));
        }
        let is_used = end.is_some() || !(is_cut || of_namesake.is_some());
        if is_used && context.secrets.is_hidden(block.owner) {
            let has_failed = context.passed(block.owner) == Some(false);
            for slot in &cell.slots {
                let uses = self.uses.entry(*slot).or_default();
                uses.all += 1;
                uses.of_failed_cases += usize::from(has_failed);
            }
        }
        end.or(of_namesake.map(|span| span.end))
    }
}

impl Account<'_> {
    pub fn all(&self) -> impl Iterator<Item = &Hit> {
        self.hidden.iter().chain(&self.samples).copied()
    }

    /// A constant would also be right for just the passed cases, if the solution gives only that.
    fn may_hold_replies(&self) -> bool {
        let first = self.hidden.first().map(|hit| hit.value);
        let mut hits = self.hidden.iter();
        hits.any(|hit| hit.cue == Cue::Reply || Some(hit.value) != first)
    }
}

fn has_token(context: &Context<'_>, block: &Block) -> bool {
    let tokens = context.secrets.tokens(block.owner);
    let mut at = block.span.start;
    let next = || next_word(context, block, at).inspect(|word| at = word.end);
    let mut words = std::iter::from_fn(next).take(MAX_WORDS);
    let is_at = |token, word: Span| span_of(context, token, word.start).is_some();
    words.any(|word| tokens.iter().any(|token| is_at(token, word)))
}

/// The first word from `at` on, past the code in a traceback and past ruled lines.
fn next_word(context: &Context<'_>, block: &Block, mut at: usize) -> Option<Span> {
    let haystack = context.haystack;
    let tokens = context.secrets.tokens(block.owner);
    let is_value = |at| {
        tokens
            .iter()
            .any(|token| span_of(context, token, at).is_some())
    };
    loop {
        let rest = Span::new(at.min(block.span.end), block.span.end);
        let word = words(haystack.text(), rest).next()?;
        at = if haystack.layout.starts_code(at) {
            haystack.line_at(at).end
        } else if is_symbol_word(context.text(word)) && !is_value(at) {
            word.end
        } else {
            return Some(word);
        };
    }
}

/// Where the token is, if it starts at `at` or just after a diff's minus sign there.
fn span_of(context: &Context<'_>, token: &Token, at: usize) -> Option<Span> {
    let haystack = context.haystack;
    let is_at = |start: usize| haystack.text()[start..].starts_with(&token.skeleton);
    let start = if is_at(at) {
        at
    } else if haystack.text()[at] == b'-' && is_at(at + 1) && haystack.line_at(at).start == at {
        at + 1
    } else {
        return None;
    };
    let column = context.secrets.column(&context.secrets[token.secret]);
    let counts = !token.is_part || cues::announces(haystack.text_before(at), column);
    counts.then_some(Span::new(start, start + token.skeleton.len()))
}

fn starts_alike(context: &Context<'_>, token: &Token, at: usize) -> bool {
    let start = token.skeleton.get(..CUT_BYTES);
    start.is_some_and(|start| context.haystack.text()[at..].starts_with(start))
}
