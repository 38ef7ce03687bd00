//! A hidden case's input in running text: as a sample, a doctest, a row or part of a sentence.

use std::sync::OnceLock;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::Concordance;
use super::nearby::Spot;
use crate::audit::public::bits::bits_of;
use crate::audit::public::hidden::{Hidden, Secret, Sighting};
use crate::audit::public::{Way, bars};
use crate::package::{Package, Side};
use crate::package::{Record, Value};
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

struct Finder<'a, F> {
    hidden: &'a Hidden<'a>,
    texts: &'a Concordance,
    setting_of: F,
    /// Most packages quote nothing, and never need it.
    uses: OnceLock<Uses>,
}

/// `setting_of` says what a text is, or `None` to pass it over.
pub fn find(
    hidden: &Hidden<'_>,
    texts: &Concordance,
    setting_of: impl Fn(&Place) -> Option<Setting> + Sync,
) -> Vec<Sighting> {
    if texts.is_empty() {
        return Vec::new();
    }
    let finder = Finder {
        hidden,
        texts,
        setting_of,
        uses: OnceLock::new(),
    };
    let cases = hidden.cases.par_iter().with_min_len(256);
    cases.filter_map(|secret| finder.sighting(secret)).collect()
}

impl<F: Fn(&Place) -> Option<Setting>> Finder<'_, F> {
    fn sighting(&self, secret: &Secret<'_>) -> Option<Sighting> {
        let inputs = secret.record().inputs();
        let lead_part = inputs.iter().position_max_by_key(|it| it.written().len())?;
        let mut spots = self.spots(&inputs[lead_part].written()).peekable();
        spots.peek()?;
        let uses = self.uses.get_or_init(|| Uses::of(self.hidden.package));
        let wanted = Wanted::of(secret, &inputs, lead_part, uses)?;
        let (spot, _) = if self.hidden.has_public_inputs {
            spots.find(|(spot, _)| wanted.is_labelled_at(*spot))?
        } else {
            spots.find(|(spot, setting)| wanted.is_shown_at(*spot, *setting))?
        };
        let (place, form) = wanted.spelling_at(spot);
        Some(Sighting {
            case: secret.index,
            place,
            form,
            way: Way::Quotation,
            bits: wanted.bits,
        })
    }

    fn spots(&self, text: &str) -> impl Iterator<Item = (Spot<'_>, Setting)> + use<'_, F> {
        let mut spots = Vec::new();
        if self.texts.may_hold(text) {
            spots = self.texts.occurrences(&skeleton(text));
        }
        let spots = spots.into_iter();
        spots.filter_map(|spot| Some((spot, (self.setting_of)(spot.text())?)))
    }
}

impl<'a> Wanted<'a> {
    /// None for a common phrase, and for a visible case's: whether that is a leak is settled with
    /// all the rows in view.
    fn of(
        secret: &Secret<'a>,
        inputs: &[Value<'a>],
        lead_part: usize,
        uses: &Uses,
    ) -> Option<Self> {
        let alike = uses.count(inputs, Side::Hidden);
        let mut parts = Vec::new();
        let mut bits = 0.0;
        for input in inputs {
            let part = skeleton(&input.written());
            let [visible, hidden] = Side::BOTH.map(|side| uses.count(&[*input], side));
            // Numbers recur in any table. Together they still tell a row.
            if visible + hidden <= alike || input.number().is_some() {
                bits += bits_of(&part);
            }
            parts.push(part);
        }
        let is_common = alike >= bars::COMMON_PHRASE_USES && bits < bars::SENTENCE_BITS;
        if is_common || uses.count(inputs, Side::Visible) > 0 {
            return None;
        }
        let answer = secret.answer.map(|it| skeleton(&it.value().written()));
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
        let mut others = self.parts.iter().map(Vec::as_slice).collect_vec();
        others.remove(self.lead_part);
        // Each of the other inputs may have its name before it.
        let other_words = memchr::memchr_iter(b' ', &others.concat()).count();
        let room = other_words + bars::WORDS_OF_NAME * others.len() + bars::WORDS_BETWEEN;
        let is_near = |part: &&[u8]| part.is_empty() || spot.is_near(part, room);
        if !others.iter().all(is_near) {
            return false;
        }
        let has_answer = spot.is_followed_by(&self.answer, room);
        let least_bits = match setting {
            Setting::Prose => self.least_bits(spot, has_answer),
            Setting::OtherProblem if has_answer => self.least_bits(spot, true).max(bars::BANK_BITS),
            Setting::OtherProblem | Setting::Cell => bars::UNMISTAKABLE_BITS,
        };
        self.bits >= least_bits || (self.parts.len() > 1 && self.is_labelled_at(spot))
    }

    fn least_bits(&self, spot: Spot<'_>, has_answer: bool) -> f32 {
        let text = self.lead.text();
        let is_sentence = self.lead.kind() == Kind::String
            && text.contains(char::is_alphabetic)
            && !text.trim().contains(['\n', '{', '[']);
        // A short sentence with other spacing or punctuation is usually another test.
        let is_respelled = is_sentence && self.spelling_at(spot).1 == Form::Reformatted;
        match (spot.stands_alone() && !is_respelled, has_answer) {
            (true, true) => bars::SAMPLE_BITS - bits_of(&self.answer),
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
            let each = inputs.chunks(1).filter(|one| one[0].number().is_none());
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
    let joined = inputs.iter().map(|input| input.text()).join("\0");
    Digest::of(joined.as_bytes())
}
