//! Hidden inputs and answers in running text: the statement, the template and linked files.

mod answer_keys;
mod concordance;
pub mod inputs;
mod lone_answers;
mod nearby;
mod paper;

use itertools::Itertools;

use super::bits::bits_of;
use super::hidden::{Hidden, Secret, Sighting};
use super::table::Table;
use super::{bars, spread};
use crate::audit::{Fact, Observation};
use crate::package::{Mode, Package, Side};
use crate::package::{Record, Value};
use crate::source::Place;
use crate::text::skeleton::skeleton;
pub use concordance::Concordance;
use inputs::Setting;
use nearby::Spot;

/// A shorter text has too few bits to hold an unmistakable input.
const LONG_TEXT_BYTES: usize = 32;

/// What the text gives away, and a note if the statement shows none of the visible cases.
pub fn check(hidden: &Hidden<'_>, tables: &[Table]) -> (Vec<Sighting>, Option<Observation>) {
    let prose = Concordance::new(hidden.package.prose().cloned());
    let mut sightings = inputs::find(hidden, &prose, |_| Some(Setting::Prose));
    sightings.extend(answer_keys::beside_ids(hidden, &prose));
    sightings.extend(answer_keys::listed(hidden, &prose));
    sightings.extend(lone_answers::find(hidden, &prose));
    if hidden.package.manifest.mode == Mode::Objective {
        sightings.extend(paper::find(hidden, &prose));
    }
    if !hidden.has_public_inputs {
        let cells = long_cells(hidden, tables);
        sightings.extend(inputs::find(hidden, &cells, |_| Some(Setting::Cell)));
    }
    (sightings, untested_samples(hidden.package, &prose))
}

/// The public texts with room for a hidden input and much besides, such as a prompt with worked
/// examples. One that is little longer than the input is a close copy, which the rows show.
fn long_cells(hidden: &Hidden<'_>, tables: &[Table]) -> Concordance {
    let longest_input = |secret: Secret<'_>| {
        let inputs = secret.record().inputs().into_iter();
        inputs.map(|input| input.written().len()).max()
    };
    let sample = spread(&hidden.cases, bars::SAMPLED_ROWS);
    let shortest = sample.filter_map(longest_input).min().unwrap_or_default();
    let least = LONG_TEXT_BYTES.max(shortest + shortest / 2);
    let records = tables.iter().flat_map(Table::records);
    let values = records
        .filter(|record| record.size() >= least)
        .flat_map(Record::values);
    Concordance::new(values.flat_map(|named| texts_from(named.value, least)))
}

/// The texts in a value that have at least so many bytes.
fn texts_from(value: Value<'_>, least: usize) -> Vec<Place> {
    if value.written().len() < least {
        return Vec::new();
    }
    if value.is_scalar() {
        return vec![value.place()];
    }
    let parts = value.items().chain(value.members().map(|(_, part)| part));
    parts.flat_map(|part| texts_from(part, least)).collect()
}

/// The longest input, and any other that is more than a number or a word.
fn main_inputs(record: Record<'_>) -> Vec<Value<'_>> {
    let mut inputs = record.inputs();
    inputs.sort_by_key(|input| input.written().len());
    let longest = inputs.pop();
    inputs.retain(|input| bits_of(&input.normal_form()) > bars::LABEL_BITS);
    inputs.extend(longest);
    inputs
}

fn untested_samples(package: &Package, prose: &Concordance) -> Option<Observation> {
    let statement = package
        .statement
        .iter()
        .max_by_key(|text| text.span.len())?;
    let is_in_statement =
        |spot: Spot<'_>| package.statement.iter().any(|it| it.contains(spot.text()));
    let is_shown = |input: &Value<'_>| {
        let words = skeleton(&input.written());
        let text = input.text();
        prose.occurrences(&words).into_iter().any(is_in_statement)
            || package
                .statement
                .iter()
                .any(|part| part.text().contains(text.trim()))
    };
    let visible = package.cases_on(Side::Visible).take(bars::SAMPLED_ROWS);
    let inputs = visible
        .flat_map(|case| main_inputs(Record::Case(case)))
        .collect_vec();
    (!inputs.is_empty() && !inputs.iter().any(is_shown))
        .then(|| Fact::SamplesNotTested.in_file(statement.source.file.clone()))
}
