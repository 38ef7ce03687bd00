//! Totals by class, which come in the order that the classes first occur, as do ties among them.
//!
//! A swap reorders such a table, and reorders a list of each case's values too. A table is told by
//! having fewer rows than there are cases, each with a name of its own.

use foldhash::HashSet;
use itertools::Itertools;

use super::Original;
use crate::idx::Idx;
use crate::outcome::probe::{Passage, Shown, Slot, Token, Twin, tokens};
use crate::package::Case;
use crate::source::Source;
use crate::source::json::{Json, Kind};

/// Two classes trade places even if only two cases do.
const MIN_ROWS: usize = 2;

pub struct Totals {
    /// The words of texts that several hidden cases have.
    labels: HashSet<String>,
    cases: usize,
    moved: usize,
}

impl Totals {
    pub fn new(original: Original<'_>, twin: &Twin) -> Self {
        let texts_of = |case: &Idx<Case>| {
            let fields = original.package.cases[*case].secrets();
            let texts = fields.flat_map(|field| texts(field.value));
            texts.unique().collect_vec()
        };
        let shared = original.hidden.all.iter().flat_map(texts_of).duplicates();
        let words = shared.flat_map(|text| tokens(&Source::unnamed(text).whole()));
        Self {
            labels: words.filter(Token::is_word).map(|word| word.text).collect(),
            cases: original.hidden.all.len(),
            moved: twin.moves.len(),
        }
    }

    /// Whether a passage that is beside no case is only such a table, in another order.
    pub fn is_reordered(&self, own: &Passage, swapped: &Shown) -> bool {
        let Some(other) = swapped.find(&own.slot, None) else {
            // A tie has put another key there.
            return matches!(own.slot, Slot::Result(_));
        };
        let has_same_words = self.words(own) == self.words(other);
        if matches!(own.slot, Slot::Order(_)) {
            // Where other cases are named, each of those is found by itself.
            return !has_same_words;
        }
        has_same_words && (self.has_few_rows(own) || self.has_few_names(own, other))
    }

    /// In no order, and with one label as good as another.
    fn words(&self, passage: &Passage) -> Vec<String> {
        let words = passage.tokens.iter().filter(|it| !self.is_label(it));
        words.map(Token::spelling).sorted().collect()
    }

    fn has_few_rows(&self, passage: &Passage) -> bool {
        (MIN_ROWS..=self.moved / 2).contains(&passage.texts.len())
    }

    fn has_few_names(&self, own: &Passage, other: &Passage) -> bool {
        let keys = keys_in(own);
        let counts = keys.iter().map(|key| &key.text).counts();
        let mut in_other = keys_in(other).into_iter();
        let displaced = keys
            .iter()
            .filter(|key| in_other.next().is_none_or(|it| it.text != key.text));
        let names = displaced.filter(|key| counts[&key.text] == 1 || self.is_label(key));
        let names = names.unique_by(|name| &name.text).count();

        let labels = keys.iter().filter(|key| self.is_label(key)).count();
        let numbers = own.tokens.iter().filter_map(Token::number).count();
        let is_answer_key = labels >= self.cases && numbers < counts.len();
        !is_answer_key && names > 0 && (names <= MIN_ROWS || names < self.moved)
    }

    fn is_label(&self, token: &Token) -> bool {
        self.labels.contains(&token.text)
    }
}

/// The words, and the numbers that stand as keys.
fn keys_in(passage: &Passage) -> Vec<&Token> {
    let next = passage.tokens.iter().skip(1).map(|token| &*token.text);
    let pairs = passage.tokens.iter().zip(next.chain([""]));
    let keys = pairs.filter(|(token, next)| token.is_word() || matches!(*next, ":" | "=" | "："));
    keys.map(|(token, _)| token).collect()
}

fn texts(value: Json<'_>) -> Vec<String> {
    if value.is(Kind::String) {
        return vec![value.text().into()];
    }
    value.children().flat_map(texts).collect()
}
