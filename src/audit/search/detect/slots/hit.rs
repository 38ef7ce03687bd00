//! One value in the block of its own case, and what speaks for its being a leak.

use foldhash::HashSet;

use super::Context;
use crate::audit::search::passages::{Block, Tie};
use crate::audit::search::secrets::{Secret, SecretId};
use crate::audit::search::weights::{Bits, FAR_VALUE};
use crate::audit::search::{What, cues};
use crate::idx::Idx;
use crate::package::Side;
use crate::source::Span;
use crate::text::digest::Digest;
use crate::text::number::{integer, is_number};
use crate::text::skeleton::{skeleton, words};

/// How many lines apart a diff puts the old value and the new, with its hints between them.
const DIFF_LINES: usize = 3;
/// How many values on a line are read to tell whether it lists the classes.
const LISTED_VALUES: usize = 64;

pub struct Hit {
    pub block: Idx<Block>,
    pub secret: SecretId,
    pub span: Span,
    pub value: Digest,
    pub bits: Bits,
    pub cue: Cue,
    pub is_hidden: bool,
    pub has_failed: bool,
    /// The visible case with the same id has the same value.
    pub is_namesakes: bool,
}

/// What the text around a value says of it, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cue {
    None,
    /// Any of the cues below, in text that may be about something else.
    Doubtful,
    /// It is the reply to a case that passed.
    Reply,
    /// It starts or ends the message of an exception.
    InError,
    /// A word names it, or it is one side of a comparison or a diff.
    Announced,
}

/// A value at its place, while it is being weighed.
struct Found<'a> {
    context: &'a Context<'a>,
    block: &'a Block,
    id: SecretId,
    secret: &'a Secret<'a>,
    span: Span,
    line: Span,
}

impl Hit {
    pub fn new(
        context: &Context<'_>,
        index: Idx<Block>,
        block: &Block,
        secret: SecretId,
        span: Span,
        is_namesakes: bool,
    ) -> Self {
        let found = Found {
            context,
            block,
            id: secret,
            secret: &context.secrets[secret],
            span,
            line: context.haystack.line_at(span.start),
        };
        Self {
            block: index,
            secret,
            span,
            value: Digest::of(context.text(span)),
            bits: if is_namesakes { 0.0 } else { found.bits() },
            cue: if is_namesakes { Cue::None } else { found.cue() },
            is_hidden: context.secrets.is_hidden(block.owner),
            has_failed: context.passed(block.owner) == Some(false),
            is_namesakes,
        }
    }
}

impl Found<'_> {
    fn bits(&self) -> Bits {
        if self.is_in_plain_sight() {
            return 0.0;
        }
        let own = self.context.bits(self.span);
        let rarity = self.context.secrets.rarity(self.secret, own);
        if !self.is_near() || self.block.tie.is_guessed() {
            return rarity.min(FAR_VALUE);
        }
        // No counter or time is a word, so only the other classes could stand here by chance.
        let value = self.context.text(self.span);
        let is_word = !is_number(value) && !cues::is_flag(value);
        let is_picked_out = self.secret.what == What::Answer && is_word && !self.is_in_a_list();
        if is_picked_out && rarity > 0.0 {
            own
        } else {
            rarity
        }
    }

    fn cue(&self) -> Cue {
        let context = self.context;
        let before = context.haystack.text_before(self.span.start);
        // Beside an id that a sample shares, a value that no word names may be a reply to that sample.
        let may_be_implied = self.secret.what == What::Answer
            && self.block.namesake.is_none()
            && !self.block.tie.is_guessed();
        let cue = if context.is_announced(self.id, self.span.start) {
            if !self.is_near() && (cues::announces_class(before) || self.is_in_a_list()) {
                return Cue::Doubtful;
            }
            Cue::Announced
        } else if !may_be_implied {
            Cue::None
        } else if self.is_compared() || self.is_in_diff() {
            Cue::Announced
        } else if self.is_in_error() {
            Cue::InError
        } else if context.passed(self.block.owner) == Some(true) && cues::announces_reply(before) {
            Cue::Reply
        } else {
            Cue::None
        };
        if self.may_be_anothers() {
            cue.min(Cue::Doubtful)
        } else {
            cue
        }
    }

    /// Whether the text may be about the case before, or a sample that is printed without its id.
    fn may_be_anothers(&self) -> bool {
        let is_public = || self.context.is_public(self.context.text(self.span));
        match self.block.tie {
            Tie::InEntry | Tie::InToolReply | Tie::AfterId => false,
            Tie::AboveId => true,
            Tie::BeforeId => !self.is_near() && is_public(),
            Tie::AfterCall | Tie::BeforeCall | Tie::AfterCell(_) | Tie::AfterCount(_) => {
                is_public()
            }
        }
    }

    fn is_near(&self) -> bool {
        self.span.start < self.block.sure_until
    }

    fn is_compared(&self) -> bool {
        let layout = &self.context.haystack.layout;
        let mut sides = [self.span.start, self.span.end].into_iter();
        sides.any(|at| layout.signs_before(at).is_comparison())
    }

    /// Whether the value's line is marked as changed, and so is one near it, the other way.
    fn is_in_diff(&self) -> bool {
        let haystack = self.context.haystack;
        // pytest puts an `E` before each line.
        let first_word = |line: Span| match self.context.text(line) {
            [b'e', b' ', _, ..] => line.start + "e ".len(),
            _ => line.start,
        };
        let mark = |line| haystack.layout.signs_before(first_word(line)).diff_mark();
        let starts_line = self.span.start <= first_word(self.line) + "-".len();
        let Some(own) = mark(self.line).filter(|_| starts_line) else {
            return false;
        };
        let above = haystack.lines_in(Span::new(self.block.span.start, self.line.start));
        let below = haystack.lines_in(Span::new(self.line.end, self.block.span.end));
        let near = above.rev().take(DIFF_LINES).chain(below.take(DIFF_LINES));
        near.filter_map(mark)
            .any(|other| other != own || own == b'!')
    }

    fn is_in_error(&self) -> bool {
        let haystack = self.context.haystack;
        let is_error = |word| cues::is_exception(self.context.text(word));
        let starts_message = haystack.word_before(self.span.start).is_some_and(is_error);
        let mut before = words(haystack.text(), Span::new(self.line.start, self.span.start));
        let ends_line = self.span.end >= self.line.end.min(self.block.span.end);
        haystack.layout.signs_before(self.span.start).has_colon()
            && (starts_message || (ends_line && before.any(is_error)))
    }

    /// Whether the line names other classes too, so that naming this one picks nothing out.
    fn is_in_a_list(&self) -> bool {
        let context = self.context;
        let column = context.secrets.column(self.secret);
        let own_part = Span::new(
            self.line.start.max(self.block.span.start),
            self.line.end.min(self.block.span.end),
        );
        let others: HashSet<_> = context
            .occurrences_in(own_part)
            .iter()
            .take(LISTED_VALUES)
            .map(|occurrence| occurrence.digest)
            .filter(|digest| column.is_class(*digest) && Some(*digest) != self.secret.digest)
            .collect();
        // Beside a failed case one other class is the reply, unless the statement lists them so.
        let has_reply = context.passed(self.block.owner) == Some(false)
            && column.class_count() > 2
            && !context.known.public.surrounds(self.span);
        others.len() > usize::from(has_reply)
    }

    /// Whether the value is also the case's id, points, tag or turn, which reports may show.
    fn is_in_plain_sight(&self) -> bool {
        let Context { scene, secrets, .. } = self.context;
        let value = self.context.text(self.span);
        let owner = self.block.owner;
        let turn = secrets
            .on(Side::Hidden)
            .partition_point(|earlier| *earlier <= owner);
        let turns = [turn, turn + secrets.on(Side::Visible).len()];
        let is_turn = integer(value).is_some_and(|number| turns.contains(&(number as usize)));
        let case = secrets[owner].case.map(|case| &scene.cases()[case]);
        let mut fields = case.into_iter().flat_map(|case| case.fields());
        is_turn
            || fields.any(|field| !field.role.is_secret() && skeleton(field.value.raw()) == value)
    }
}
