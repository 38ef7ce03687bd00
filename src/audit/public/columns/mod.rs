//! The hidden answers as a column of a public table, under any name.

mod coding;
mod pairs;

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashSet;
use itertools::Itertools;

use super::hidden::{Answer, Hidden, Secret, Sighting};
use super::record::{Record, Value};
use super::table::Table;
use super::{Coding, Way, bars, spread};
use crate::package::Role;
use crate::text::Form;
use coding::{Decoded, Purpose};
use pairs::{Pair, Pairs, Roll};

/// A public value beside the hidden answer of its row.
#[derive(Clone, Copy)]
struct Entry<'a> {
    secret: &'a Secret<'a>,
    answer: Answer<'a>,
    shown: Value<'a>,
}

/// The names, in lower case, that tell what the columns of one table are for.
struct Names {
    answer: String,
    features: HashSet<String>,
    /// The table covers training rows too, so it is all features.
    is_all_features: bool,
}

pub fn find<'a>(hidden: &'a Hidden<'a>, tables: &'a [Table]) -> Vec<Sighting> {
    let roll = Roll::of(hidden);
    let mut sightings = Vec::new();
    for table in tables {
        let others = tables.iter().filter(|other| !std::ptr::eq(*other, table));
        if let Some(pairs) = roll.pair(&table.records().collect_vec())
            && let Some(names) = Names::new(&pairs, others)
        {
            sightings.extend(in_table(hidden, &pairs, &names));
        }
    }
    sightings
}

fn in_table(hidden: &Hidden<'_>, table: &Pairs<'_>, names: &Names) -> Vec<Sighting> {
    let is_no_id = |name: &str| table.id_column.as_deref() != Some(name);
    let mut suspects = read(spread(&table.pairs, bars::SCREENED_ROWS), is_no_id);
    let tried_bits = (suspects.len() as f32).log2();
    suspects.retain(|name, entries| match names.purpose(name) {
        Purpose::Feature => coding::decode(hidden, entries, Purpose::Feature).is_some(),
        // It may have a few answers, in rows that the sample missed.
        Purpose::Answer | Purpose::Unknown => !is_constant(&table.pairs, name),
    });
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut sightings = Vec::new();
    let is_suspect = |name: &str| suspects.contains_key(name);
    for (name, entries) in read(table.pairs.iter().copied(), is_suspect) {
        let purpose = names.purpose(&name);
        let Some(mut decoded) = coding::decode(hidden, &entries, purpose) else {
            continue;
        };
        decoded.bits -= tried_bits;
        let is_the_key = purpose == Purpose::Answer
            && decoded.coding == Coding::Plain
            && decoded.exposed.len() >= hidden.cases.len().max(bars::NAMED_COLUMN_ROWS);
        if is_the_key || decoded.bits >= bars::COLUMN_BITS {
            let exposed = decoded.exposed.iter();
            sightings.extend(exposed.map(|entry| entry.sighting(&decoded)));
        }
    }
    sightings
}

/// As a sample submission is. This spares the memory to read it.
fn is_constant(pairs: &[Pair<'_>], name: &str) -> bool {
    let cell = |(row, _): &Pair<'_>| {
        let named = row.values().into_iter().find(|it| it.name == name)?;
        Some(named.value.written().into_owned())
    };
    pairs.len() > 1 && pairs.iter().map(cell).all_equal()
}

/// Each wanted column, with the cells that are filled in.
fn read<'a>(
    pairs: impl Iterator<Item = Pair<'a>>,
    is_wanted: impl Fn(&str) -> bool,
) -> BTreeMap<Cow<'a, str>, Vec<Entry<'a>>> {
    let mut columns = BTreeMap::<_, Vec<_>>::new();
    for (row, secret) in pairs {
        let Some(answer) = secret.answer else {
            continue;
        };
        for named in row.values().into_iter().filter(|it| is_wanted(&it.name)) {
            let column = columns.entry(named.name).or_default();
            if named.value.is_filled() {
                column.push(Entry {
                    secret,
                    answer,
                    shown: named.value,
                });
            }
        }
    }
    columns
}

impl Names {
    /// A feature is a column that another table has too. With no training data to go by, every
    /// input is one.
    fn new<'a>(table: &Pairs<'_>, others: impl Iterator<Item = &'a Table>) -> Option<Self> {
        let (_, secret) = table.pairs.first()?;
        let first_rows = others.filter_map(|other| other.records().next());
        let mut features: HashSet<_> = first_rows.flat_map(input_names).collect();
        let inputs = input_names(secret.record()).collect_vec();
        if !inputs.iter().any(|name| features.contains(name)) {
            features.extend(inputs);
        }
        Some(Self {
            answer: secret.case.answer()?.name.to_lowercase(),
            features,
            is_all_features: table.has_other_rows,
        })
    }

    fn purpose(&self, name: &str) -> Purpose {
        let name = name.to_lowercase();
        if name == self.answer {
            Purpose::Answer
        } else if self.is_all_features || self.features.contains(&name) {
            Purpose::Feature
        } else {
            Purpose::Unknown
        }
    }
}

/// In public, a column such as `weight` or `category` is an input too.
fn input_names(record: Record<'_>) -> impl Iterator<Item = String> {
    let columns = record.columns().into_iter();
    let inputs = columns.filter(|named| !matches!(named.role, Role::Id | Role::Answer));
    inputs.map(|named| named.name.to_lowercase())
}

impl Entry<'_> {
    fn sighting(&self, decoded: &Decoded<'_>) -> Sighting {
        let form = if self.shown.text() == self.answer.value().text() {
            Form::Verbatim
        } else {
            Form::Reformatted
        };
        Sighting {
            case: self.secret.index,
            place: self.shown.place(),
            form,
            way: Way::Column(decoded.coding),
            bits: decoded.bits,
        }
    }
}
