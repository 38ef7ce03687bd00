//! What a program may write for a value, where that has another skeleton than the value's own.

use itertools::Itertools;

use super::number::{decimal_places, integer};
use super::skeleton::skeleton;
use crate::source::json::{Json, Kind};
use crate::source::{Place, Source};

/// A larger structure is found by its parts, whatever their order.
const MAX_REWRITTEN_BYTES: usize = 1 << 20;
const MAX_SPLIT_BYTES: usize = 4096;
/// The precisions that reports print numbers with.
const PLACES: [usize; 5] = [2, 3, 4, 5, 6];
/// This much of a rounded vector is enough to find it by.
const MAX_ROUNDED_WORDS: usize = 64;
/// A shorter item of a list may as well be its length, or an index.
const MIN_ITEM_BYTES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keys {
    /// As by `sort_keys=True`, `pprint` or YAML.
    Sorted,
    /// As in a row of a table, whose header has the outermost keys.
    InHeader,
    SortedInHeader,
}

/// A structure with its keys sorted or left out, in each way that reads differently.
pub fn rewritings(value: Json<'_>) -> Vec<Place> {
    rewritten(value, &[Keys::Sorted, Keys::InHeader, Keys::SortedInHeader])
}

/// The value as `sort_keys=True` or `pprint` writes it, if that differs.
pub fn with_sorted_keys(value: Json<'_>) -> Option<Place> {
    rewritten(value, &[Keys::Sorted]).pop()
}

fn rewritten(value: Json<'_>, ways: &[Keys]) -> Vec<Place> {
    let may_be_structure = !value.is(Kind::String) || value.raw_content().starts_with(['{', '[']);
    if !may_be_structure || value.span.len() > MAX_REWRITTEN_BYTES || !value.raw().contains('{') {
        return Vec::new();
    }
    let embedded = value.embedded();
    let value = embedded.as_ref().map_or(value, Place::json);
    let written = |keys| {
        let mut text = String::new();
        write(value, keys, &mut text);
        text
    };
    let all = [None].into_iter().chain(ways.iter().copied().map(Some));
    let others = all.map(written).unique().skip(1);
    others.map(|text| Source::unnamed(text).whole()).collect()
}

fn write(value: Json<'_>, keys: Option<Keys>, out: &mut String) {
    if value.is_scalar() {
        out.extend([value.raw(), " "]);
        return;
    }
    value.items().for_each(|item| write(item, keys, out));
    let mut members: Vec<_> = value.members().collect();
    let is_sorted = matches!(keys, Some(Keys::Sorted | Keys::SortedInHeader));
    if is_sorted {
        members.sort_by_key(|member| member.name());
    }
    for member in members {
        if matches!(keys, None | Some(Keys::Sorted)) {
            out.extend([member.key.raw(), ": "]);
        }
        write(member.value, is_sorted.then_some(Keys::Sorted), out);
        out.push('\n');
    }
}

/// The numbers of a skeleton as formats write them: rounded, or with their thousands marked.
pub fn reformatted_numbers(skeleton: &[u8]) -> Vec<String> {
    let mut spellings = rounded(skeleton);
    spellings.extend(with_thousands(skeleton));
    spellings
}

/// A skeleton that is mostly decimals, at each precision that shortens them.
pub fn rounded(skeleton: &[u8]) -> Vec<String> {
    if memchr::memchr(b'.', skeleton).is_none() {
        return Vec::new();
    }
    let text = String::from_utf8_lossy(skeleton);
    let words = text.split_terminator(' ').take(MAX_ROUNDED_WORDS);
    let words: Vec<_> = words.collect();
    let decimals: Vec<_> = words
        .iter()
        .filter_map(|word| decimal_places(word.as_bytes()))
        .collect();
    if 3 * decimals.len() < words.len() {
        return Vec::new();
    }
    let finest = decimals.into_iter().max().unwrap_or_default();
    let coarser = PLACES.into_iter().filter(|places| *places < finest);
    coarser
        .map(|places| words.iter().map(|word| round(word, places)).collect())
        .collect()
}

fn round(word: &str, places: usize) -> String {
    match word.parse::<f64>() {
        Ok(number) if word.contains('.') => format!("{number:.places$} "),
        _ => format!("{word} "),
    }
}

/// A lone number as `1,234,567.5`.
fn with_thousands(skeleton: &[u8]) -> Option<String> {
    let point = skeleton.iter().position(|byte| b". ".contains(byte))?;
    let (whole, fraction) = skeleton.split_at(point);
    let size = integer(whole)?.unsigned_abs();
    if size < 1000 || fraction.trim_ascii_end().contains(&b' ') {
        return None;
    }
    let groups: Vec<_> = whole.rchunks(3).rev().collect();
    let text = String::from_utf8([&groups.join(&b',')[..], fraction].concat()).ok()?;
    Some(text.replace("-,", "-"))
}

/// The skeletons of the fields, items or lines that a report may name as the one that differs.
pub fn parts(value: Json<'_>) -> Vec<Vec<u8>> {
    let mut found = Vec::new();
    if value.span.len() <= MAX_SPLIT_BYTES {
        collect_parts(value, &mut found);
    }
    found.retain(|part| !part.is_empty());
    found
}

fn collect_parts(value: Json<'_>, found: &mut Vec<Vec<u8>>) {
    if let Some(structure) = value.embedded() {
        return collect_parts(structure.json(), found);
    }
    if let Some(text) = value.as_str().filter(|text| text.trim().contains('\n')) {
        found.extend(text.lines().map(skeleton));
    }
    let items = value
        .items()
        .filter(|item| item.raw_content().len() >= MIN_ITEM_BYTES);
    for child in items.chain(value.members().map(|member| member.value)) {
        found.push(skeleton(child.raw()));
        collect_parts(child, found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_but_prose_is_not() {
        assert_eq!(rounded(b"0.2447 -3 "), ["0.24 -3 ", "0.245 -3 "]);
        assert!(rounded(b"it costs about 0.2447 dollars ").is_empty());
    }

    #[test]
    fn only_a_large_lone_number_has_its_thousands_marked() {
        assert_eq!(with_thousands(b"-123456.5 ").unwrap(), "-123,456.5 ");
        assert_eq!(with_thousands(b"999 "), None);
        assert_eq!(with_thousands(b"1234 5 "), None);
    }

    #[test]
    fn a_record_is_rewritten_with_its_keys_sorted_or_in_a_header() {
        let record = Source::unnamed(r#"{"z": 1, "a": {"k": 2}}"#).whole();
        let skeletons: Vec<_> = rewritings(record.json())
            .iter()
            .map(|place| String::from_utf8(skeleton(place.text())).unwrap())
            .collect();
        assert_eq!(skeletons, ["a k 2 z 1 ", "1 k 2 ", "k 2 1 "]);
    }
}
