//! A hash of values that ignores the structure around them.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use crate::source::json::Json;
use crate::text::number::is_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

/// Equal for values that differ only in structure and spacing: `"3 4\n"`, `[3, 4]`, `"[3.0, 4]"`.
pub fn fingerprint<'a>(values: impl IntoIterator<Item = Json<'a>>) -> Fingerprint {
    let mut hasher = FixedState::default().build_hasher();
    for value in values {
        for_each_text(value, &mut |text| {
            for word in text.split_whitespace() {
                hasher.write(without_zero_fraction(word).as_bytes());
                hasher.write_u8(b' ');
            }
        });
    }
    Fingerprint(hasher.finish())
}

/// Visits the text of each scalar, even inside a string that holds JSON. Keys are left out.
pub(super) fn for_each_text(value: Json<'_>, visit: &mut dyn FnMut(&str)) {
    if !value.is_scalar() {
        return value
            .children()
            .for_each(|child| for_each_text(child, visit));
    }
    match value.embedded() {
        Some(inner) if inner.text().contains(char::is_alphanumeric) => {
            for_each_text(inner.json(), visit);
        }
        _ => visit(&value.text()),
    }
}

fn without_zero_fraction(word: &str) -> &str {
    match word.strip_suffix(".0") {
        Some(whole) if is_number(whole.as_bytes()) => whole,
        _ => word,
    }
}
