//! What a program may write for a value, where that has another skeleton than the value's own.

use super::skeleton::{decimal_places, skeleton};
use crate::source::json::{Json, Kind};
use crate::source::{Place, Source};

const MAX_SORTED_BYTES: usize = 1 << 20;
const MAX_SPLIT_BYTES: usize = 4096;
/// The precisions that reports print numbers with.
const PLACES: [usize; 5] = [2, 3, 4, 5, 6];
/// This much of a rounded vector is enough to find it by.
const MAX_ROUNDED_WORDS: usize = 64;
/// A shorter item of a list may as well be its length, or an index.
const MIN_ITEM_BYTES: usize = 3;

/// The value as `sort_keys=True` or `pprint` writes it, if that differs.
pub fn with_sorted_keys(value: Json<'_>) -> Option<Place> {
    let may_be_structure = !value.is(Kind::String) || value.raw_content().starts_with(['{', '[']);
    if !may_be_structure || value.span.len() > MAX_SORTED_BYTES || !value.raw().contains('{') {
        return None;
    }
    let (embedded, mut text) = (value.embedded(), String::new());
    let has_moved = write_sorted(embedded.as_ref().map_or(value, Place::json), &mut text);
    has_moved.then(|| Source::unnamed(text).whole())
}

/// Returns whether any key has moved.
fn write_sorted(value: Json<'_>, out: &mut String) -> bool {
    if value.is_scalar() {
        out.extend([value.raw(), " "]);
        return false;
    }
    let mut members: Vec<_> = value.members().collect();
    let mut has_moved = !members.is_sorted_by_key(|member| member.name());
    members.sort_by_key(|member| member.name());
    for part in value
        .items()
        .chain(members.iter().flat_map(|member| [member.key, member.value]))
    {
        has_moved |= write_sorted(part, out);
    }
    has_moved
}

/// A skeleton that is mostly decimals, at each precision that shortens them.
pub fn rounded(skeleton: &[u8]) -> Vec<String> {
    if memchr::memchr(b'.', skeleton).is_none() {
        return Vec::new();
    }
    let words = skeleton.split(|byte| *byte == b' ').take(MAX_ROUNDED_WORDS);
    let words: Vec<_> = words
        .filter_map(|word| str::from_utf8(word).ok())
        .filter(|word| !word.is_empty())
        .collect();
    let decimals: Vec<_> = words
        .iter()
        .filter_map(|word| decimal_places(word.as_bytes()))
        .collect();
    let finest = decimals
        .iter()
        .copied()
        .max()
        .filter(|_| 3 * decimals.len() >= words.len())
        .unwrap_or_default();
    let to_places = |places: usize| {
        let round = |word: &&str| match word.parse::<f64>() {
            Ok(number) if word.contains('.') => format!("{number:.places$} "),
            _ => format!("{word} "),
        };
        words.iter().map(round).collect()
    };
    PLACES
        .into_iter()
        .filter(|places| *places < finest)
        .map(to_places)
        .collect()
}

/// The skeletons of the fields, items or lines that a report may name as the one that differs.
pub fn parts(value: Json<'_>) -> Vec<Vec<u8>> {
    if value.span.len() > MAX_SPLIT_BYTES {
        return Vec::new();
    }
    let mut found = match (value.embedded(), value.as_str()) {
        (Some(structure), _) => parts(structure.json()),
        (None, Some(text)) if text.trim().contains('\n') => text.lines().map(skeleton).collect(),
        _ => {
            let items = value
                .items()
                .filter(|item| item.raw_content().len() >= MIN_ITEM_BYTES);
            let children = items.chain(value.members().map(|member| member.value));
            children
                .flat_map(|child| parts(child).into_iter().chain([skeleton(child.raw())]))
                .collect()
        }
    };
    found.retain(|part| !part.is_empty());
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_but_prose_is_not() {
        assert_eq!(rounded(b"0.2447 -3 "), ["0.24 -3 ", "0.245 -3 "]);
        assert!(rounded(b"it costs about 0.2447 dollars ").is_empty());
    }
}
