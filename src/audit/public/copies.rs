//! Finds hidden cases in public text: a row of the visible data, a sample, a doctest.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use rayon::prelude::*;

use crate::audit::{Fact, Observation, Subject};
use crate::idx::Idx;
use crate::package::{Case, Field, Package, Role, Side, fingerprint};
use crate::source::json::{Json, Kind};
use crate::source::{Place, Span};
use crate::text::Form;
use crate::text::index::Index;
use crate::text::skeleton::{skeleton, words};
use crate::text::spelling;
use crate::text::surprise::{Extent, Surprise};

/// An input this telling is given away wherever it is, even inside another.
const UNMISTAKABLE_BITS: f32 = 100.0;
/// An input this telling is given away where it stands by itself; a smaller one needs its answer beside it.
const TELLING_BITS: f32 = 36.0;
const MIN_BITS: f32 = 6.0;
/// How much of the end of an input is looked up before all of it is.
const TAIL_BYTES: usize = 64;
/// How many words may lie between the parts of one sample.
const MAX_WORDS_BETWEEN: usize = 12;

pub fn find(package: &Package, public: &Index, surprise: &Surprise) -> Vec<Observation> {
    let visible = package
        .cases
        .par_iter()
        .rev()
        .filter(|case| case.side == Side::Visible);
    let rows: HashMap<_, _> = visible
        .filter_map(|case| Some((input_key(&case.fields())?, case)))
        .collect();
    let hidden = package
        .cases
        .par_iter()
        .enumerate()
        .with_min_len(64)
        .filter(|(_, case)| case.side == Side::Hidden);
    let exposed = hidden.filter_map(|(record, case)| {
        let fields = case.fields();
        let lead = with_role(&fields, Role::Input).max_by_key(|field| field.value.span.len())?;
        let as_row = || copied_row(&fields, lead, rows.get(&input_key(&fields)?)?, surprise);
        let (place, form) =
            as_row().or_else(|| quoted(package, public, surprise, &fields, lead))?;
        let finding = Fact::PublicFile(super::Overlap)
            .at(place)
            .on_field(&lead.name)
            .exposing(Some(form), [lead.value.content()]);
        Some(finding.about(Subject::of_case(&package.cases, Idx::new(record))))
    });
    exposed.collect()
}

/// A note if the statement shows none of the visible cases.
pub fn untested_samples(package: &Package, public: &Index) -> Option<Observation> {
    let statement = package
        .statement
        .iter()
        .max_by_key(|statement| statement.span.len())?;
    let is_shown = |input: Field<'_>| {
        let mut places = occurrences_of_tail(public, input.value)
            .into_iter()
            .map(|span| public.corpus.place_of(public.corpus.piece_at(span.start)));
        places.any(|piece| {
            package
                .statement
                .iter()
                .any(|statement| statement.contains(piece))
        }) || package
            .statement
            .iter()
            .any(|statement| statement.text().contains(input.value.text().trim()))
    };
    let mut inputs = package
        .cases_on(Side::Visible)
        .take(256)
        .flat_map(Case::inputs)
        .peekable();
    (inputs.peek().is_some() && !inputs.any(is_shown))
        .then(|| Fact::SamplesNotTested.in_file(statement.source.file.clone()))
}

fn with_role<'a, 'f>(fields: &'a [Field<'f>], role: Role) -> impl Iterator<Item = &'a Field<'f>> {
    fields.iter().filter(move |field| field.role == role)
}

/// Equal for equal inputs. Spacing and letter case in text count, since cases often differ in just that.
fn input_key(fields: &[Field<'_>]) -> Option<u64> {
    fn key(value: Json<'_>) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        match value.kind() {
            Kind::Array => value.items().for_each(|item| hasher.write_u64(key(item))),
            Kind::Object => {
                let members = value.members().map(|member| {
                    key(member.key).rotate_left(7) ^ key(member.value).wrapping_mul(31)
                });
                hasher.write_u64(
                    members
                        .map(|member| FixedState::default().hash_one(member))
                        .fold(0, u64::wrapping_add),
                );
            }
            Kind::Number => hasher.write(value.raw().trim_end_matches(".0").as_bytes()),
            _ => hasher.write(value.text().trim_end_matches(['\r', '\n']).as_bytes()),
        }
        hasher.finish()
    }
    let inputs: Vec<_> = with_role(fields, Role::Input).collect();
    let named = |field: &&Field<'_>| {
        FixedState::default()
            .hash_one((key(field.value), (inputs.len() > 1).then_some(&field.name)))
    };
    inputs.iter().map(named).reduce(u64::wrapping_add)
}

fn copied_row(
    fields: &[Field<'_>],
    lead: &Field<'_>,
    row: &Case,
    surprise: &Surprise,
) -> Option<(Place, Form)> {
    let answers = with_role(fields, Role::Answer).next().zip(row.answer());
    let same_answer =
        answers.is_none_or(|(own, shown)| fingerprint([own.value]) == fingerprint([shown.value]));
    let shown = row
        .inputs()
        .max_by_key(|field| field.value.span.len())?
        .value
        .content();
    (same_answer || surprise.of(&skeleton(lead.value.raw()), Extent::Part) >= TELLING_BITS)
        .then_some((shown, Form::Verbatim))
}

fn occurrences_of_tail(public: &Index, value: Json<'_>) -> Vec<Span> {
    let text = value.raw_content();
    let cut = text.floor_char_boundary(text.len().saturating_sub(TAIL_BYTES));
    let tail = skeleton(&text[cut..]);
    // The cut may have split a word or an escape.
    let start = if cut == 0 {
        0
    } else {
        words(&tail, Span::new(0, tail.len()))
            .nth(2)
            .map_or(tail.len(), |word| word.start)
    };
    if start == tail.len() {
        public.occurrences(&skeleton(text)).collect()
    } else {
        public.occurrences(&tail[start..]).collect()
    }
}

fn quoted(
    package: &Package,
    public: &Index,
    surprise: &Surprise,
    fields: &[Field<'_>],
    lead: &Field<'_>,
) -> Option<(Place, Form)> {
    occurrences_of_tail(public, lead.value).first()?;
    let (corpus, input) = (&public.corpus, skeleton(lead.value.raw_content()));
    let others: Vec<_> = with_role(fields, Role::Input)
        .filter(|field| field.value.span != lead.value.span)
        .map(|field| skeleton(field.value.raw()))
        .collect();
    let answer = with_role(fields, Role::Answer)
        .next()
        .map(|answer| skeleton(answer.value.raw()));
    let bits = |skeleton: &[u8]| surprise.of(skeleton, Extent::Part);
    let least_bits = others
        .iter()
        .map(|other| bits(other))
        .fold(bits(&input), f32::min);
    let all_bits: f32 = others
        .iter()
        .chain(&answer)
        .chain([&input])
        .map(|part| bits(part))
        .sum();
    let around = others.iter().map(Vec::len).sum::<usize>() + 8 * MAX_WORDS_BETWEEN;

    public
        .occurrences(&input)
        .filter(|span| !span.is_empty())
        .find_map(|span| {
            let piece = corpus.piece_at(span.start);
            let (extent, text) = (corpus.span_of(piece), corpus.place_of(piece));
            let mut place = corpus.source_of(span);
            let stands_alone = package.prose().any(|prose| prose.contains(text))
                && spelling::is_delimited(&place, text.span);
            spelling::widen(&mut place, &mut spelling::words_of(lead.value)?, lead.value);
            let form = spelling::form(&place, lead.value);

            let holds = |within: Span, most_words: usize, part: &[u8]| {
                words(&corpus.text, within)
                    .take(most_words)
                    .any(|word| corpus.text[word.start..].starts_with(part))
            };
            let (before, after) = (
                Span::new(
                    extent.start.max(span.start.saturating_sub(around)),
                    span.start,
                ),
                Span::new(span.end, extent.end),
            );
            let has_others = others
                .iter()
                .all(|other| holds(before, around, other) || holds(after, around / 4, other));
            let skipped = others
                .iter()
                .map(|other| other.iter().filter(|byte| **byte == b' ').count() + 1)
                .sum::<usize>();
            let has_answer = answer
                .as_ref()
                .is_some_and(|answer| holds(after, skipped + MAX_WORDS_BETWEEN, answer));
            // A sentence with other spacing or punctuation is usually another test.
            let is_sentence =
                lead.value.is(Kind::String) && !lead.value.text().trim().contains(['\n', '{', '[']);
            let is_same = form != Form::Reformatted
                || !is_sentence
                || !lead.value.text().contains(char::is_alphabetic);
            let is_shown = least_bits >= UNMISTAKABLE_BITS
                || (stands_alone
                    && is_same
                    && (least_bits >= TELLING_BITS || (has_answer && all_bits >= MIN_BITS)));
            (has_others && is_shown).then_some((place, form))
        })
}
