//! A hidden case's input in running text: as a sample, a doctest, a row or part of a sentence.

use std::sync::OnceLock;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::Concordance;
use super::nearby::Spot;
use crate::audit::public::hidden::{Hidden, Secret, Sighting};
use crate::audit::public::record::{Record, Value};
use crate::audit::public::value::{self, Number};
use crate::audit::public::{Way, bars};
use crate::package::{Package, Side};
use crate::source::Place;
use crate::source::json::Kind;
use crate::text::digest::Digest;
use crate::text::skeleton::skeleton;
use crate::text::{Form, spelling};

/// What kind of text an input is found in, which says how much it must tell.
#[derive(Clone, Copy)]
pub enum Setting {
    Prose,
    Cell,
    OtherProblem,
}

/// The values of one case that a text would have to show.
struct Wanted<'a> {
    /// The longest input, which is looked up.
    lead: Value<'a>,
    /// The skeletons of all the inputs, and which of them is the lead's.
    parts: Vec<Vec<u8>>,
    lead_part: usize,
    answer: Vec<u8>,
    /// Of the inputs that tell this case from the others.
    bits: f32,
}

/// How many cases of each side have an input.
#[derive(Default)]
struct Uses(HashMap<(Digest, Side), usize>);

/// `setting_of` says what a text is, or `None` to pass it over.
pub fn find(
    hidden: &Hidden<'_>,
    texts: &Concordance,
    setting_of: impl Fn(&Place) -> Option<Setting> + Sync,
) -> Vec<Sighting> {
    if texts.is_empty() {
        return Vec::new();
    }
    let uses = OnceLock::new();
    let sighting = |secret: &Secret<'_>| {
        let inputs = secret.record().inputs();
        let lead = inputs.iter().max_by_key(|input| input.written().len())?;
        if !texts.may_hold(&lead.written()) {
            return None;
        }
        let spots = texts.occurrences(&skeleton(&lead.written()));
        let spots = spots
            .into_iter()
            .filter_map(|spot| Some((spot, setting_of(spot.text())?)));
        let mut spots = spots.peekable();
        spots.peek()?;
        let wanted = Wanted::of(
            secret,
            &inputs,
            uses.get_or_init(|| Uses::of(hidden.package)),
        )?;
        let (spot, _) = spots.find(|(spot, setting)| match hidden.has_public_inputs {
            true => wanted.is_labelled_at(*spot),
            false => wanted.is_shown_at(*spot, *setting),
        })?;
        let (place, form) = wanted.spelling_at(spot);
        Some(Sighting {
            case: secret.index,
            place,
            form,
            way: Way::Quotation,
            bits: wanted.bits,
        })
    };
    let cases = hidden.cases.par_iter().with_min_len(256);
    cases.filter_map(sighting).collect()
}

impl<'a> Wanted<'a> {
    /// None for an input that other cases have too, unless it tells much or is no visible one's.
    fn of(secret: &Secret<'a>, inputs: &[Value<'a>], uses: &Uses) -> Option<Self> {
        // Whether a copy of a visible case is a leak was settled with all the rows in view.
        if uses.count(inputs, Side::Visible) > 0 {
            return None;
        }
        let twins = uses.count(inputs, Side::Hidden);
        let parts = inputs
            .iter()
            .map(|it| skeleton(&it.written()))
            .collect_vec();
        let is_own = |input: &Value<'_>| {
            let users = Side::BOTH.map(|side| uses.count(&[*input], side));
            // Short values recur in any table. Together they still tell a row.
            users.iter().sum::<usize>() <= twins || Number::of(*input).is_some()
        };
        let own = inputs.iter().zip(&parts).filter(|(input, _)| is_own(input));
        let bits = own.map(|(_, part)| value::bits(part)).sum();
        if twins > 2 && bits < bars::SENTENCE_BITS {
            return None;
        }
        let lead_part = inputs
            .iter()
            .position_max_by_key(|input| input.written().len())?;
        let answer = secret
            .answer
            .map(|answer| skeleton(&answer.value.written()));
        Some(Self {
            lead: inputs[lead_part],
            parts,
            lead_part,
            answer: answer.unwrap_or_default(),
            bits,
        })
    }

    /// Whether all the inputs stand here in a row, with the answer next.
    fn is_labelled_at(&self, mut spot: Spot<'_>) -> bool {
        let row = self.parts.concat();
        let before: usize = self.parts[..self.lead_part].iter().map(Vec::len).sum();
        spot.span.start = spot.span.start.saturating_sub(before);
        spot.span.end = spot.span.start + row.len();
        self.bits >= bars::TELLING_BITS
            && spot.corpus.text[spot.span.start..].starts_with(&row)
            && spot.next_value(&self.answer).is_some()
    }

    fn is_shown_at(&self, spot: Spot<'_>, setting: Setting) -> bool {
        let mut others = self.parts.iter().collect_vec();
        others.remove(self.lead_part);
        let other_bytes: usize = others.iter().map(|part| part.len()).sum();
        let room = 2 * other_bytes + 8 * bars::WORDS_BETWEEN;
        if !(others.iter()).all(|part| part.is_empty() || spot.is_near(part, room)) {
            return false;
        }
        if self.bits >= bars::UNMISTAKABLE_BITS {
            return true;
        }
        let other_words = others
            .iter()
            .copied()
            .flatten()
            .filter(|it| **it == b' ')
            .count();
        let gap = other_words + others.len() + bars::WORDS_BETWEEN;
        let has_answer = spot.is_followed_by(&self.answer, gap);
        let least_bits = match setting {
            Setting::Prose => self.least_bits(spot, has_answer),
            Setting::OtherProblem if has_answer => self.least_bits(spot, true).max(bars::BANK_BITS),
            Setting::OtherProblem | Setting::Cell => bars::UNMISTAKABLE_BITS,
        };
        self.bits >= least_bits || self.is_labelled_at(spot) && self.parts.len() > 1
    }

    fn least_bits(&self, spot: Spot<'_>, has_answer: bool) -> f32 {
        let text = self.lead.text();
        let is_sentence = self.lead.kind() == Kind::String
            && text.contains(char::is_alphabetic)
            && !text.trim().contains(['\n', '{', '[']);
        // A short sentence with other spacing or punctuation is usually another test.
        let is_respelled = is_sentence && self.spelling_at(spot).1 == Form::Reformatted;
        match (spot.stands_alone() && !is_respelled, has_answer) {
            (true, true) => bars::SAMPLE_BITS - value::bits(&self.answer),
            (true, false) => bars::TELLING_BITS,
            (false, true) if is_sentence => bars::TELLING_BITS,
            (false, false) if is_sentence => bars::SENTENCE_BITS,
            // Numbers that don't stand alone are part of another list.
            (false, _) => bars::UNMISTAKABLE_BITS,
        }
    }

    fn spelling_at(&self, spot: Spot<'_>) -> (Place, Form) {
        let mut place = spot.place();
        let lead = self.lead.to_json();
        if let Some(mut words) = spelling::words_of(lead.json()) {
            spelling::widen(&mut place, &mut words, lead.json());
        }
        let form = spelling::form(&place, lead.json());
        (place, form)
    }
}

impl Uses {
    fn of(package: &Package) -> Self {
        let mut uses = Self::default();
        for case in &package.cases {
            let inputs = Record::Case(case).inputs();
            let each = inputs.chunks(1).filter(|one| Number::of(one[0]).is_none());
            for digest in each.chain([&inputs[..]]).map(digest).unique() {
                *uses.0.entry((digest, case.side)).or_default() += 1;
            }
        }
        uses
    }

    fn count(&self, inputs: &[Value<'_>], side: Side) -> usize {
        let count = self.0.get(&(digest(inputs), side));
        count.copied().unwrap_or_default()
    }
}

fn digest(inputs: &[Value<'_>]) -> Digest {
    Digest::of(
        inputs
            .iter()
            .map(|input| input.text())
            .join("\0")
            .as_bytes(),
    )
}
