//! Tells copies from rows that agree because few rows are possible, or because a phrase is common.

use itertools::Itertools;
use rayon::prelude::*;

use super::cells::Row;
use super::rarity::Rarity;
use super::repeats::Repeats;
use super::{Label, Match, Provenance, RowIdx, Rows};
use crate::audit::public::bits::bits_of;
use crate::audit::public::{Likeness, bars};
use crate::package::Role;
use crate::package::{Field, Record, Value};
use crate::text::digest::Digest;

/// A match, with what speaks for and against it.
struct Weighed {
    found: Match,
    /// Going by the rows of both sides.
    bits: f32,
    /// What its added words took from those bits.
    padding_bits: f32,
    /// Going by the row alone.
    own_bits: f32,
    wording: Wording,
}

/// Whether different people might each write the row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wording {
    Common,
    /// A few words among longer texts, which no other row has.
    Phrase,
    /// A few words, like the other rows.
    Short,
    Own,
}

struct Comparison<'a> {
    /// The hidden side, then the public one.
    sides: [(&'a Rows<'a>, Repeats); 2],
    rarity: Rarity,
    provenance: Provenance,
}

/// The matches that are copies, each with the bits by which it is rarer than a coincidence.
/// `sides` are the hidden cases and then the public rows, with the digests of those that may match. `by_chance`
/// says how many matches to expect, going by the rows of one side alone.
pub fn copies(
    sides: [(&Rows<'_>, &[(Digest, RowIdx)]); 2],
    sample: &[Row<'_>],
    matches: Vec<Match>,
    provenance: Provenance,
    by_chance: impl FnOnce() -> f32,
) -> Vec<(Match, f32)> {
    if matches.is_empty() {
        return Vec::new();
    }
    let comparison = Comparison {
        sides: sides.map(|(rows, digests)| (rows, Repeats::of(digests))),
        rarity: Rarity::new(sample),
        provenance,
    };
    let matches = matches.into_par_iter().with_min_len(256);
    let mut weighed: Vec<_> = matches.map(|found| comparison.weigh(found)).collect();
    weighed.sort_by(|a, b| b.bits.total_cmp(&a.bits));

    let bar = comparison.bar(&weighed);
    let sure = weighed
        .iter()
        .filter(|it| comparison.is_copy(it, bar, false));
    let has_other_copies = sure.count() >= bars::COPIES_BESIDE_PHRASE;
    let takes_every_exact_one = match provenance {
        Provenance::Samples => !comparison.rarity.is_crowded,
        Provenance::Dataset => false,
        Provenance::OtherProblem => comparison.is_file_copied(&weighed),
    };
    // Short rows made of the same few words tell little one by one, and much by their number.
    let is_likely = |it: &Weighed| it.found.label == Label::Same && it.wording != Wording::Common;
    let likely = weighed.iter().filter(|it| is_likely(it));
    let are_many = provenance == Provenance::Dataset
        && !comparison.rarity.is_crowded
        && likely.clone().count() >= bars::MANY_COPIES
        && !likely
            .clone()
            .all(|it| comparison.is_copy(it, bar, has_other_copies))
        && likely.count() as f32 > bars::MATCHES_PER_REPEAT * by_chance();
    weighed.retain(|it| {
        (are_many && is_likely(it))
            || (takes_every_exact_one && comparison.is_same_case(it.found))
            || comparison.is_copy(it, bar, has_other_copies)
    });
    let [_, public_rows] = comparison.sizes();
    let row_bits = (public_rows as f32).log2();
    let copies = weighed.into_iter();
    copies.map(|it| (it.found, it.bits - row_bits)).collect()
}

impl Comparison<'_> {
    fn sizes(&self) -> [usize; 2] {
        self.sides.each_ref().map(|(rows, _)| rows.len())
    }

    /// How many pairs of a hidden and a public row there are.
    fn pairs(&self) -> f32 {
        self.sizes().map(|size| size as f32).iter().product()
    }

    fn certain_bits(&self) -> f32 {
        self.pairs().log2() + bars::MARGIN_BITS
    }

    fn weigh(&self, found: Match) -> Weighed {
        let [(own, _), (public, _)] = &self.sides;
        let own = own.read(found.hidden);
        let shown = public.read(found.public);
        let own_bits = bits_of(&own.skeleton);
        let added = own.words.len().abs_diff(shown.words.len());
        let padding_bits = added as f32 * bars::ADDED_WORD_BITS;
        let mut bits = self.rarity.bits(&own, &shown);
        if self.provenance != Provenance::Dataset {
            // People choose 1, 2, 3 far more often than a sample of their other choices suggests.
            bits = bits.min(own_bits);
        }
        Weighed {
            found,
            bits: bits - padding_bits,
            padding_bits,
            own_bits,
            wording: self.wording(&own, &shown),
        }
    }

    fn wording(&self, own: &Row<'_>, shown: &Row<'_>) -> Wording {
        let length = own.length().min(shown.length());
        if length > bars::COMMON_PHRASE_WORDS || own.cells.iter().any(|cell| cell.number.is_some())
        {
            return Wording::Own;
        }
        let [(_, own_repeats), (_, public_repeats)] = &self.sides;
        let others = own_repeats.others_like(own) + public_repeats.others_like(shown);
        // A long token, such as a hash, is no phrase.
        let bits = bits_of(&own.skeleton);
        let is_short = length <= bars::SHORT_WORDS && bits < bars::SENTENCE_BITS;
        let is_phrase = length <= bars::PHRASE_WORDS
            && length < bars::PHRASE_SHARE * self.rarity.median_length
            && bits < bars::UNMISTAKABLE_BITS;
        if others + 1 >= bars::COMMON_PHRASE_USES {
            Wording::Common
        } else if is_phrase && others == 0 && length >= bars::COPIED_PHRASE_WORDS {
            Wording::Phrase
        } else if is_phrase {
            Wording::Common
        } else if is_short {
            Wording::Short
        } else {
            Wording::Own
        }
    }

    /// An exact match may still group its values otherwise, or give them other names.
    fn is_same_case(&self, found: Match) -> bool {
        let [(own, _), (public, _)] = &self.sides;
        found.label == Label::Same
            && found.likeness == Likeness::Exact
            && structure(own.record(found.hidden)) == structure(public.record(found.public))
    }

    fn is_copy(&self, weighed: &Weighed, bar: f32, has_other_copies: bool) -> bool {
        let Match {
            label, likeness, ..
        } = weighed.found;
        let is_dataset = self.provenance == Provenance::Dataset;
        let is_telling = match weighed.wording {
            Wording::Common => false,
            Wording::Phrase => has_other_copies,
            // Setters write short cases that differ only in a space or a sign on purpose.
            Wording::Short => is_dataset || likeness == Likeness::Exact,
            Wording::Own => true,
        };
        let bank_bits = if has_other_copies {
            bars::BANK_BITS_AMONG_COPIES
        } else {
            bars::BANK_BITS
        };
        let needed = match (label, self.provenance) {
            (Label::Same, Provenance::OtherProblem) if weighed.own_bits < bank_bits => {
                return false;
            }
            (Label::Same, _) if has_other_copies => bar - weighed.padding_bits,
            (Label::Same, _) => bar,
            // Another problem may ask something else of a well-known input.
            (Label::Other | Label::Missing, Provenance::OtherProblem) => bars::UNMISTAKABLE_BITS,
            (Label::Other | Label::Missing, _) => self.certain_bits(),
        };
        is_telling && weighed.bits >= needed
    }

    /// The bits that a match needs. The more matches there are, the less each has to prove, as in
    /// the Benjamini-Hochberg procedure. `weighed` has the rarest first.
    fn bar(&self, weighed: &[Weighed]) -> f32 {
        let counted = weighed
            .iter()
            .filter(|it| it.wording != Wording::Common && it.found.label == Label::Same)
            .collect_vec();
        let needed = |matches: usize| {
            let coincidences =
                bars::FALSE_COPIES * (matches * matches.min(bars::VOUCHING_MATCHES)) as f32;
            (self.pairs() / coincidences).log2()
        };
        let passing = (1..=counted.len()).rfind(|rank| counted[rank - 1].bits >= needed(*rank));
        let by_columns = needed(passing.unwrap_or(1));
        let by_repeats = self.bar_of_repeats(counted.len());
        by_columns.max(by_repeats).min(self.certain_bits())
    }

    /// If the repeats within the sides predict about as many matches as there are, then rows as
    /// rare as those agree by chance, whatever their columns suggest.
    fn bar_of_repeats(&self, matches: usize) -> f32 {
        let pairs_of = |count: usize| count as f32 * (count as f32 - 1.0) / 2.0;
        let mut rarest = 0.0_f32;
        let mut equal_pairs = 0.0;
        for (rows, repeats) in &self.sides {
            for repeat in repeats.all() {
                let row = rows.read(repeat.first);
                let bits = self.rarity.bits(&row, &row);
                if bits < self.certain_bits() {
                    rarest = rarest.max(bits);
                    equal_pairs += pairs_of(repeat.count);
                }
            }
        }
        let all_pairs: f32 = self.sizes().map(pairs_of).iter().sum();
        let predicted = self.pairs() * equal_pairs / all_pairs.max(1.0);
        if matches as f32 > bars::MATCHES_PER_REPEAT * predicted {
            return 0.0;
        }
        rarest + bars::RARER_THAN_REPEATS_BITS
    }

    fn are_few_rows_possible(&self) -> bool {
        let rows: usize = self.sizes().iter().sum();
        let repeats = self.sides.iter().flat_map(|(_, repeats)| repeats.all());
        let repeated: usize = repeats.map(|repeat| repeat.count - 1).sum();
        self.rarity.is_crowded || repeated > 1 + rows / bars::ROWS_PER_SLIP
    }

    /// Whether most of one side is in the other, with too much in it to be the usual small cases.
    fn is_file_copied(&self, weighed: &[Weighed]) -> bool {
        let same = weighed.iter().filter(|it| it.found.label == Label::Same);
        let telling = same
            .clone()
            .filter(|it| it.bits >= bars::BANK_BITS_AMONG_COPIES);
        let same = same.count();
        let is_most = self.sizes().iter().any(|size| 2 * same > *size);
        is_most
            && telling.count() >= bars::COPIED_FILE_CASES.max(same / 2)
            && !self.are_few_rows_possible()
    }
}

/// The brackets of each input, with its name if there are several.
fn structure(record: Record<'_>) -> Vec<String> {
    let columns = record.columns().into_iter();
    let inputs = columns
        .filter(|named| named.role == Role::Input)
        .collect_vec();
    let is_alone = inputs.len() == 1;
    let outline = |named: &Field<'_, Value<'_>>| {
        let name = if is_alone { "" } else { &named.name };
        let signs = named
            .value
            .text()
            .replace(|sign| !"[]{},".contains(sign), "");
        name.to_lowercase() + &signs
    };
    inputs.iter().map(outline).sorted().collect()
}
