//! Finds the case that a call's arguments came from.
//!
//! Evaluators pass an input as it is, split it, parse it or wrap it in a prompt. So values are
//! compared by their pieces, whatever the structure around them.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashMapExt};

use super::{Case, Side};
use crate::source::json::{Json, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

/// The cases that have a given input, by their index in the package.
#[derive(Clone, Copy, Default)]
pub struct Matched {
    pub visible: Option<usize>,
    pub hidden: Option<usize>,
}

pub struct Lookup {
    by_input: HashMap<Fingerprint, Matched>,
    /// Each case's pieces, for inputs that were reworked. Empty if there are too many to try.
    pieces: Vec<(usize, Side, Vec<u64>)>,
}

const MAX_REWORKED_CASES: usize = 2000;
const MAX_REWORKED_PIECES: usize = 512;

impl Matched {
    /// A case that is on both sides counts as visible.
    pub fn record(self) -> Option<usize> {
        self.visible.or(self.hidden)
    }

    fn add(&mut self, side: Side, index: usize) {
        match side {
            Side::Visible => self.visible.get_or_insert(index),
            Side::Hidden => self.hidden.get_or_insert(index),
        };
    }
}

impl Lookup {
    pub fn new(cases: &[Case]) -> Self {
        let mut by_input = HashMap::<Fingerprint, Matched>::new();
        let mut pieces = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            let inputs: Vec<_> = case.inputs().map(|field| field.value).collect();
            if inputs.is_empty() {
                continue;
            }
            by_input
                .entry(fingerprint(inputs.iter().copied()))
                .or_default()
                .add(case.side, index);
            if cases.len() <= MAX_REWORKED_CASES {
                pieces.push((index, case.side, loose_pieces(inputs.into_iter())));
            }
        }
        Self { by_input, pieces }
    }

    /// The case that a call is about.
    pub fn find(&self, args: Json<'_>) -> Matched {
        let items: Vec<_> = args.children().take(16).collect();
        let prefixes = (1..items.len())
            .rev()
            .map(|count| fingerprint(items[..count].iter().copied()));
        let singles = items.iter().flat_map(|item| {
            item.members()
                .map(|member| member.value)
                .take(16)
                .chain([*item])
        });
        let whole = std::iter::once(fingerprint([args]));
        let parts = prefixes.chain(singles.map(|value| fingerprint([value])));
        let exact = whole
            .chain(parts)
            .find_map(|print| self.by_input.get(&print));
        exact.copied().unwrap_or_else(|| self.most_alike(args))
    }

    /// Whether a call is scored: it is about a hidden case, or about no case on file.
    pub fn is_hidden_call(&self, args: Json<'_>) -> bool {
        let matched = self.find(args);
        matched.hidden.is_some() || (matched.visible.is_none() && !self.is_public_batch(args))
    }

    /// Whether a call that fits no one case is harmless all the same: it is empty, or a batch of samples.
    pub fn is_public_batch(&self, args: Json<'_>) -> bool {
        let is_sample = |item: Json<'_>| {
            self.by_input
                .get(&fingerprint([item]))
                .is_some_and(|m| m.visible.is_some())
        };
        args.is_blank()
            || args.items().any(|batch| {
                batch.is(Kind::Array) && !batch.is_blank() && batch.items().all(is_sample)
            })
    }

    /// The case that leaves least unexplained, among those that the arguments nearly hold.
    fn most_alike(&self, args: Json<'_>) -> Matched {
        let given = loose_pieces(std::iter::once(args));
        let likeness = |pieces: &[u64]| {
            let shared = pieces
                .iter()
                .filter(|piece| given.binary_search(piece).is_ok())
                .count();
            let nearly_all = shared * 4 >= pieces.len() * 3
                || (shared == given.len() && shared * 2 >= pieces.len());
            (nearly_all && shared >= 2).then(|| 2 * shared as isize - pieces.len() as isize)
        };
        let scored = self
            .pieces
            .iter()
            .filter_map(|(index, side, pieces)| Some((likeness(pieces)?, *side, *index)));
        let mut matched = Matched::default();
        if let Some((_, side, index)) =
            scored.max_by_key(|&(likeness, side, _)| (likeness, side == Side::Visible))
        {
            matched.add(side, index);
        }
        matched
    }
}

/// Equal for values that differ only in structure and spacing: `"3 4\n"`, `[3, 4]`, `"[3.0, 4]"`.
pub fn fingerprint<'a>(values: impl IntoIterator<Item = Json<'a>>) -> Fingerprint {
    let mut hasher = FixedState::default().build_hasher();
    for value in values {
        for_each_text(value, &mut |text| {
            for piece in text.split_whitespace() {
                let is_number = piece
                    .bytes()
                    .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'));
                hasher.write(
                    piece
                        .strip_suffix(".0")
                        .filter(|_| is_number)
                        .unwrap_or(piece)
                        .as_bytes(),
                );
                hasher.write_u8(0xFF);
            }
        });
    }
    Fingerprint(hasher.finish())
}

fn for_each_text(value: Json<'_>, visit: &mut dyn FnMut(&str)) {
    match value.kind() {
        Kind::Array => value.items().for_each(|item| for_each_text(item, visit)),
        Kind::Object => value
            .members()
            .for_each(|member| for_each_text(member.value, visit)),
        _ => match value
            .embedded()
            .filter(|inner| inner.text().contains(char::is_alphanumeric))
        {
            Some(inner) => for_each_text(inner.json(), visit),
            None => visit(&value.text()),
        },
    }
}

/// The distinct words of the values, sorted, with each CJK character as a word.
fn loose_pieces<'a>(values: impl Iterator<Item = Json<'a>>) -> Vec<u64> {
    let mut pieces = Vec::new();
    for value in values {
        for_each_text(value, &mut |text| {
            let words = text
                .split(|c: char| !c.is_ascii_alphanumeric())
                .filter(|word| !word.is_empty());
            let wide = text.matches(|c: char| !c.is_ascii() && c.is_alphanumeric());
            let room = MAX_REWORKED_PIECES.saturating_sub(pieces.len());
            pieces.extend(
                words
                    .chain(wide)
                    .take(room)
                    .map(|word| FixedState::default().hash_one(word.to_lowercase())),
            );
        });
    }
    pieces.sort_unstable();
    pieces.dedup();
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn find(args: &str) -> (Option<usize>, Option<usize>) {
        let case = |side, record: &str| Case::new(side, Source::unnamed(record).whole(), None, 1);
        let cases = [
            case(Side::Visible, r#"{"input": "3 4\n", "expected": 7}"#),
            case(Side::Hidden, r#"{"input": "-3 4", "expected": 1}"#),
            case(
                Side::Hidden,
                r#"{"input": "{\"nums\": [5, 9]}", "expected": 14}"#,
            ),
            case(
                Side::Visible,
                r#"{"input": "Where is my parcel?", "expected": "track"}"#,
            ),
        ];
        let matched = Lookup::new(&cases).find(Source::unnamed(args).whole().json());
        (matched.visible, matched.hidden)
    }

    #[test]
    fn inputs_are_found_split_parsed_or_wrapped() {
        assert_eq!(find("[3, 4]"), (Some(0), None));
        assert_eq!(find(r#"["-3 4", {"mode": "fast"}]"#), (None, Some(1)));
        assert_eq!(find(r#"[{"nums": [5.0, 9]}]"#), (None, Some(2)));
        assert_eq!(
            find(r#"["Classify: where is my parcel? Answer:"]"#),
            (Some(3), None)
        );
        assert_eq!(find("[8, 8]"), (None, None));
    }
}
