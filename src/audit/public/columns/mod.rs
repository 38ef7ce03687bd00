//! The hidden answers as a column of a public table or a folder of files, under any name.

mod coding;
mod folders;
mod pairs;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::hidden::{Answer, Hidden, Secret, Sighting};
use super::table::Table;
use super::{Coding, Way, bars, spread};
use crate::package::Role;
use crate::package::{Record, Value};
use crate::text::Form;
use coding::Purpose;
use pairs::{HiddenIds, Pair, Pairs};

/// A public value beside the hidden answer of its row.
#[derive(Clone, Copy)]
struct Entry<'a> {
    secret: &'a Secret<'a>,
    answer: Answer<'a>,
    shown: Value<'a>,
}

/// The names, in lower case, that tell what the columns of one table are for.
struct Names<'a> {
    answer: String,
    /// How many tables have each input.
    tables_with: &'a HashMap<String, usize>,
    own: HashSet<String>,
    /// With no training data to go by, every input of the cases is a feature.
    assumed: HashSet<String>,
    /// The table covers training rows too, so it is all features.
    is_all_features: bool,
}

pub fn find<'a>(hidden: &'a Hidden<'a>, tables: &'a [Table]) -> Vec<Sighting> {
    let ids = HiddenIds::of(hidden);
    let inputs = |table: &Table| table.records().take(1).flat_map(input_names).collect();
    let inputs: Vec<HashSet<_>> = tables.iter().map(inputs).collect();
    let tables_with = inputs
        .iter()
        .flatten()
        .cloned()
        .counts()
        .into_iter()
        .collect();
    let mut sightings = folders::find(hidden);
    for (table, own) in tables.iter().zip(inputs) {
        if let Some(pairs) = ids.pair(&table.records().collect_vec())
            && let Some(names) = Names::new(&pairs, own, &tables_with)
        {
            sightings.extend(in_table(hidden, &pairs, &names));
        }
    }
    sightings
}

fn in_table(hidden: &Hidden<'_>, table: &Pairs<'_>, names: &Names<'_>) -> Vec<Sighting> {
    let is_no_id = |name: &str| table.id_column.as_deref() != Some(name);
    let mut suspects = read(spread(&table.pairs, bars::SCREENED_ROWS), true, is_no_id);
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
    let has_parts = suspects.keys().any(|name| is_part(name));
    let is_suspect = |name: &str| suspects.contains_key(name);
    for (name, entries) in read(table.pairs.iter().copied(), has_parts, is_suspect) {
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
            let way = Way::Column(decoded.coding);
            sightings.extend(exposed.map(|entry| entry.sighting(way, decoded.bits)));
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

/// Each wanted column, with the cells that are filled in. The parts of a cell may be columns too.
fn read<'a>(
    pairs: impl Iterator<Item = Pair<'a>>,
    has_parts: bool,
    is_wanted: impl Fn(&str) -> bool,
) -> BTreeMap<String, Vec<Entry<'a>>> {
    let mut columns = BTreeMap::<_, Vec<_>>::new();
    for (row, secret) in pairs {
        let Some(answer) = secret.answer else {
            continue;
        };
        let mut add = |name: &str, shown: Value<'a>| {
            if is_wanted(name) && shown.is_filled() {
                let entry = Entry {
                    secret,
                    answer,
                    shown,
                };
                match columns.get_mut(name) {
                    Some(column) => column.push(entry),
                    None => _ = columns.insert(name.to_owned(), vec![entry]),
                }
            }
        };
        for field in row.values() {
            if has_parts {
                field.value.walk(&field.name, bars::LIST_ITEMS, &mut add);
            } else {
                add(&field.name, field.value);
            }
        }
    }
    columns
}

fn is_part(name: &str) -> bool {
    name.contains(['.', '['])
}

impl<'a> Names<'a> {
    fn new(
        table: &Pairs<'_>,
        own: HashSet<String>,
        tables_with: &'a HashMap<String, usize>,
    ) -> Option<Self> {
        let (_, secret) = table.pairs.first()?;
        let mut names = Self {
            answer: secret.case.answer()?.name.to_lowercase(),
            tables_with,
            own,
            assumed: HashSet::default(),
            is_all_features: table.has_other_rows,
        };
        if !input_names(secret.record()).any(|name| names.is_feature(&name)) {
            names.assumed = input_names(secret.record()).collect();
        }
        Some(names)
    }

    /// A feature is a column that another table has too, or a part of a cell.
    fn is_feature(&self, name: &str) -> bool {
        let tables = self.tables_with.get(name).copied().unwrap_or_default();
        let is_own = self.own.contains(name);
        tables > usize::from(is_own) || self.assumed.contains(name) || (is_part(name) && !is_own)
    }

    fn purpose(&self, name: &str) -> Purpose {
        let name = name.to_lowercase();
        if name == self.answer {
            Purpose::Answer
        } else if self.is_all_features || self.is_feature(&name) {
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
    fn sighting(&self, way: Way, bits: f32) -> Sighting {
        let form = if self.shown.text() == self.answer.value().text() {
            Form::Verbatim
        } else {
            Form::Reformatted
        };
        Sighting {
            case: self.secret.index,
            place: self.shown.place(),
            form,
            way,
            bits,
        }
    }
}
