//! The hidden answers as a column of a public table, under any name.

mod coding;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::hidden::{Answer, Hidden, Secret, Sighting};
use super::record::{Record, Value};
use super::table::Table;
use super::value::normal_form;
use super::{Coding, Way, bars, spread};

use crate::package::Role;

use crate::text::Form;
use coding::{Decoded, Purpose};

/// A public row, with the hidden case that it is about.
type Pair<'a> = (Record<'a>, &'a Secret<'a>);

type ById<'a> = HashMap<&'a str, &'a Secret<'a>>;

/// A public value beside the hidden answer of its row.
#[derive(Clone, Copy)]
struct Entry<'a> {
    secret: &'a Secret<'a>,
    answer: Answer<'a>,
    shown: Value<'a>,
}

pub fn find<'a>(hidden: &'a Hidden<'a>, tables: &'a [Table]) -> Vec<Sighting> {
    let names = (tables
        .iter()
        .map(|table| table.records().take(1).flat_map(column_names).collect()))
    .collect::<Vec<HashSet<_>>>();
    let by_id = (hidden.cases.iter().map(|it| (&*it.case.id, it))).collect();
    let mut sightings = Vec::new();
    for (table, own_names) in tables.iter().zip(&names) {
        let others = names
            .iter()
            .filter(|names| !std::ptr::eq(*names, own_names));
        let elsewhere = others.flatten().map(String::as_str).collect();
        sightings.extend(
            in_table(hidden, &by_id, &table.records().collect_vec(), &elsewhere)
                .unwrap_or_default(),
        );
    }
    sightings
}

/// `elsewhere` has the columns of the other tables.
fn in_table<'a>(
    hidden: &'a Hidden<'a>,
    by_id: &ById<'a>,
    rows: &[Record<'a>],
    elsewhere: &HashSet<&str>,
) -> Option<Vec<Sighting>> {
    let (first, _) = hidden.answered().next()?;
    let answer_name = first.case.answer()?.name.to_lowercase();
    let id_name = id_column(by_id, rows);
    let mut pairs =
        (id_name.as_deref()).map_or_else(Vec::new, |name| pairs_by_id(by_id, rows, name));
    if pairs.is_empty() && rows.len() == hidden.cases.len() {
        pairs.extend(rows.iter().copied().zip(&hidden.cases));
    }
    if is_about_another_case(*pairs.first()?) {
        return None;
    }
    let inputs: HashSet<_> = column_names(first.record()).collect();
    let has_training_data =
        (inputs.iter()).any(|name| *name != answer_name && elsewhere.contains(&**name));
    let purpose = |name: &str| {
        let is_input = inputs.contains(name) && !has_training_data;
        if name == answer_name {
            Purpose::Answer
        } else if is_input || elsewhere.contains(name) || pairs.len() < rows.len() {
            Purpose::Feature
        } else {
            Purpose::Unknown
        }
    };
    let sample = read(spread(&pairs, bars::SCREENED_ROWS), |name| {
        Some(name) != id_name.as_deref()
    });
    let tried_bits = (sample.len() as f32).log2();
    // A column that is mostly empty may be so throughout the sample.
    let is_worth_reading = |(name, entries): &(String, Vec<Entry<'_>>)| {
        purpose(name) != Purpose::Feature
            || coding::decode(hidden, entries, Purpose::Feature).is_some()
    };
    let worth_reading = sample.into_iter().filter(is_worth_reading);
    let worth_reading: HashSet<_> = worth_reading.map(|(name, _)| name).collect();
    worth_reading.iter().next()?;

    let mut sightings = Vec::new();
    for (name, entries) in read(pairs.iter().copied(), |name| worth_reading.contains(name)) {
        let Some(mut decoded) = coding::decode(hidden, &entries, purpose(&name)) else {
            continue;
        };
        decoded.bits -= tried_bits;
        let is_the_key = purpose(&name) == Purpose::Answer
            && decoded.coding == Coding::Plain
            && decoded.exposed.len() >= hidden.cases.len().max(bars::NAMED_COLUMN_ROWS);
        if is_the_key || decoded.bits >= bars::COLUMN_BITS {
            sightings.extend(
                decoded
                    .exposed
                    .iter()
                    .map(|entry| sighting(entry, &decoded)),
            );
        }
    }
    Some(sightings)
}

fn sighting(entry: &Entry<'_>, decoded: &Decoded<'_>) -> Sighting {
    let is_verbatim = entry.shown.text() == entry.answer.value.text();
    Sighting {
        case: entry.secret.index,
        place: entry.shown.place(),
        form: if is_verbatim {
            Form::Verbatim
        } else {
            Form::Reformatted
        },
        way: Way::Column(decoded.coding),
        bits: decoded.bits,
    }
}

/// The column that names the rows: the table's own ids, or one that is mostly hidden ids.
fn id_column(by_id: &ById<'_>, rows: &[Record<'_>]) -> Option<String> {
    let mut first_row = rows.first()?.values().into_iter();
    if let Some(own) = first_row.find(|field| field.role == Role::Id) {
        return Some(own.name.to_lowercase());
    }
    let sample = spread(rows, bars::SCREENED_ROWS).collect_vec();
    let named = (sample.iter().flat_map(|row| row.values()))
        .filter_map(|field| Some((field.name, by_id.get(field.value.text().trim())?.index)));
    let counts = named.unique().counts_by(|(name, _)| name);
    let (name, count) = (counts.into_iter()).max_by_key(|(name, count)| (*count, name.clone()))?;
    (2 * count > sample.len()).then(|| name.to_lowercase())
}

fn pairs_by_id<'a>(by_id: &ById<'a>, rows: &[Record<'a>], id_name: &str) -> Vec<Pair<'a>> {
    let case_of = |row: &Record<'_>| {
        if let Some(id) = row.id() {
            return by_id.get(&*id);
        }
        let mut fields = row.values().into_iter();
        let id = fields.find(|field| field.name.to_lowercase() == id_name)?;
        by_id.get(id.value.text().trim())
    };
    (rows.iter().filter_map(|row| Some((*row, *case_of(row)?)))).collect()
}

/// Ids may repeat between files, and then the inputs differ.
fn is_about_another_case((row, secret): Pair<'_>) -> bool {
    let shown = row.columns();
    let own = secret.record().columns().into_iter();
    let inputs = own.filter(|field| field.role == Role::Input);
    let sameness = inputs.filter_map(|input| {
        let twin = shown.iter().find(|field| field.name == input.name)?;
        Some(normal_form(twin.value) == normal_form(input.value))
    });
    let (same, different): (Vec<_>, Vec<_>) = sameness.partition(|is_same| *is_same);
    different.len() >= same.len().max(1)
}

/// Each wanted column, by its name in lower case, with the cells that are filled in.
fn read<'a>(
    pairs: impl Iterator<Item = Pair<'a>>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(String, Vec<Entry<'a>>)> {
    let mut columns = HashMap::<_, Vec<_>>::default();
    for (row, secret) in pairs {
        let Some(answer) = secret.answer else {
            continue;
        };
        for field in row.values() {
            let name = field.name.to_lowercase();
            if is_wanted(&name) {
                let entry = Entry {
                    secret,
                    answer,
                    shown: field.value,
                };
                let column = columns.entry(name).or_default();
                column.extend(field.value.is_filled().then_some(entry));
            }
        }
    }
    (columns.into_iter().sorted_by(|a, b| a.0.cmp(&b.0))).collect()
}

/// In lower case, less the id.
fn column_names(record: Record<'_>) -> impl Iterator<Item = String> {
    let columns = record.columns().into_iter();
    let columns = columns.filter(|named| named.role != Role::Id);
    columns.map(|named| named.name.to_lowercase())
}
