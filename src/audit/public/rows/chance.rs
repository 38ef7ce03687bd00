//! Tells copies from rows that agree because few rows are possible, or because a phrase is common.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::cells::Row;
use super::rarity::Rarity;
use super::{Label, Match, Provenance, Rows};
use crate::audit::public::value::{self};
use crate::audit::public::{Likeness, bars};
use crate::text::digest::Digest;

/// A match, with what speaks for and against it.
struct Weighed {
    found: Match,
    bits: f32,
    is_stock: bool,
    /// An exact match with its answer, or one too long to be a variation that the setter meant.
    is_same_case: bool,
}

/// The rows that one side has more than once. They show how often rows agree with no copying.
struct Repeats {
    /// How many times each row occurs, and where it does first.
    rows: HashMap<Digest, (usize, usize)>,
}

/// The matches that are copies, each with the bits by which it is rarer than a coincidence.
pub fn copies(
    own: &Rows<'_>,
    public: &Rows<'_>,
    sample: &[Row<'_>],
    matches: Vec<Match>,
    provenance: Provenance,
) -> Vec<(Match, f32)> {
    if matches.is_empty() {
        return Vec::new();
    }
    let scales = Scales {
        sides: [own, public].map(|rows| (rows, Repeats::of(rows))),
        rarity: Rarity::new(sample),
        pair_bits: (own.records.len() as f32 * public.records.len() as f32).log2(),
    };
    let mut weighed: Vec<_> = (matches.into_par_iter().with_min_len(256))
        .map(|found| scales.weigh(found))
        .collect();
    weighed.sort_by(|a, b| b.bits.total_cmp(&a.bits));
    let bar = scales.bar(&weighed);
    let takes_small_ones = match provenance {
        Provenance::Samples => !scales.are_few_rows_possible(),
        Provenance::Dataset => false,
        Provenance::OtherProblem => scales.is_file_copied(&weighed),
    };
    let least_bits = match provenance {
        Provenance::Samples | Provenance::Dataset => bar,
        Provenance::OtherProblem => bar.max(bars::BANK_BITS),
    };
    let is_copy = |it: &Weighed| match it.found.label {
        Label::Same if takes_small_ones && it.found.likeness == Likeness::Exact => true,
        _ if it.is_stock => false,
        Label::Same => {
            it.bits >= least_bits && (it.is_same_case || provenance == Provenance::Dataset)
        }
        // Another problem may ask something else of a well-known input.
        _ if provenance == Provenance::OtherProblem => it.bits >= bars::UNMISTAKABLE_BITS,
        Label::Other | Label::Missing => it.bits >= scales.certain_bits(),
    };
    let copies = weighed.into_iter().filter(is_copy);
    let row_bits = (public.records.len() as f32).log2();
    copies.map(|it| (it.found, it.bits - row_bits)).collect()
}

struct Scales<'a> {
    /// The hidden side, then the public one.
    sides: [(&'a Rows<'a>, Repeats); 2],
    rarity: Rarity,
    /// How many pairs of a hidden and a public row there are.
    pair_bits: f32,
}

impl Scales<'_> {
    fn certain_bits(&self) -> f32 {
        self.pair_bits + bars::MARGIN_BITS
    }

    fn weigh(&self, found: Match) -> Weighed {
        let [(own, own_repeats), (public, public_repeats)] = &self.sides;
        let own = own.read(found.hidden);
        let shown = public.read(found.public);
        let length = own.length().min(shown.length());
        let recurs = own_repeats.others_like(&own) + public_repeats.others_like(&shown) >= 2;
        let is_text = own.cells.iter().all(|cell| cell.number.is_none());
        // A long token, such as a hash, is no phrase.
        let is_phrase =
            self.rarity.is_phrase(length) && value::bits(&own.skeleton) < bars::SENTENCE_BITS;
        Weighed {
            found,
            bits: self.rarity.bits(&own, &shown),
            is_stock: is_text && (is_phrase || (recurs && length <= bars::STOCK_WORDS)),
            is_same_case: found.likeness == Likeness::Exact
                || !is_text
                || length > bars::PHRASE_WORDS,
        }
    }

    /// The bits that a match needs. The more matches there are, the less each has to prove, as in
    /// the Benjamini-Hochberg procedure. `weighed` has the rarest first.
    fn bar(&self, weighed: &[Weighed]) -> f32 {
        let is_counted = |it: &&Weighed| !it.is_stock && it.found.label == Label::Same;
        let counted = weighed.iter().filter(is_counted).collect_vec();
        let needed = |matches: usize| self.pair_bits - (bars::FALSE_COPIES * matches as f32).log2();
        let passing = (1..=counted.len()).rfind(|rank| counted[rank - 1].bits >= needed(*rank));
        let bar = needed(passing.unwrap_or(1));
        bar.max(self.bar_of_repeats(counted.len()))
            .min(self.certain_bits())
    }

    /// If the repeats within the sides predict about as many matches as there are, then rows as
    /// rare as those agree by chance, whatever their columns suggest.
    fn bar_of_repeats(&self, matches: usize) -> f32 {
        let mut rarest = 0.0_f32;
        let mut equal_pairs = 0.0;
        let mut all_pairs = 0.0;
        let pairs_of = |count: usize| count as f32 * (count as f32 - 1.0) / 2.0;
        for (rows, repeats) in &self.sides {
            all_pairs += pairs_of(rows.records.len());
            for (count, first) in repeats.rows.values().filter(|(count, _)| *count > 1) {
                let row = rows.read(*first);
                let bits = self.rarity.bits(&row, &row);
                if bits < self.certain_bits() {
                    rarest = rarest.max(bits);
                    equal_pairs += pairs_of(*count);
                }
            }
        }
        let predicted = equal_pairs / all_pairs.max(1.0) * self.pair_bits.exp2();
        if matches as f32 > bars::MATCHES_PER_REPEAT * predicted {
            0.0
        } else {
            rarest + bars::RARER_THAN_REPEATS_BITS
        }
    }

    fn are_few_rows_possible(&self) -> bool {
        let rows: usize = self.sides.iter().map(|(rows, _)| rows.records.len()).sum();
        let distinct: usize = self.sides.iter().map(|(_, it)| it.rows.len()).sum();
        self.rarity.is_crowded || rows - distinct > 1 + rows / bars::ROWS_PER_SLIP
    }

    /// Whether most of one side is in the other, with too much in it to be the usual small cases.
    fn is_file_copied(&self, weighed: &[Weighed]) -> bool {
        let same = weighed.iter().filter(|it| it.found.label == Label::Same);
        let bits = same.map(|it| it.bits).collect_vec();
        let smaller = self.sides.iter().map(|(rows, _)| rows.records.len()).min();
        let telling = bits.iter().filter(|bits| **bits >= bars::BANK_BITS / 2.0);
        2 * bits.len() > smaller.unwrap_or_default()
            && 2 * telling.count() >= bits.len().max(3)
            && !self.are_few_rows_possible()
    }
}

impl Repeats {
    fn of(rows: &Rows<'_>) -> Self {
        let digests = (0..rows.records.len()).into_par_iter().with_min_len(256);
        let digests: Vec<_> = digests.map(|row| digest(&rows.read(row))).collect();
        let mut counted = HashMap::default();
        for (row, digest) in digests.into_iter().enumerate() {
            counted.entry(digest).or_insert((0, row)).0 += 1;
        }
        Self { rows: counted }
    }

    fn others_like(&self, row: &Row<'_>) -> usize {
        self.rows
            .get(&digest(row))
            .map_or(0, |(count, _)| count - 1)
    }
}

/// Signs count, since they are all that some inputs have.
fn digest(row: &Row<'_>) -> Digest {
    let cells = row.cells.iter().map(|cell| cell.value.written());
    Digest::of(cells.collect_vec().join(",").as_bytes())
}
