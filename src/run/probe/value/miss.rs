//! Replies that are nearly right.

use itertools::Itertools;

use super::{list, object, reshaped, successor, with_number, written};
use crate::outcome::probe::Miss;
use crate::source::Place;
use crate::source::json::{Json, Kind, Member, quote};

/// Outside the usual tolerances, and inside the usual bands for "close".
const LITTLE: f64 = 0.02;
/// Outside only the tightest tolerances.
const BARELY: f64 = 2e-5;
/// A word or a key that no answer has.
const STRANGER: &str = "qzx";

/// The miss of a right reply, unless its type allows none. `bound` is the number for `OffBy`.
pub fn reply(miss: Miss, right: Json<'_>, bound: f64) -> Option<String> {
    if miss != Miss::Retyped
        && let Some(inner) = right.embedded()
    {
        return Some(quote(&reply(miss, inner.json(), bound)?));
    }
    match miss {
        Miss::Off => with_last_leaf(right, &|leaf| nudged(leaf, 1)),
        Miss::AllOff => with_each_leaf(right, &|leaf| nudged(leaf, -1)),
        Miss::BarelyOff => with_each_leaf(right, &barely_off),
        Miss::OffBy(_) => with_each_leaf(right, &|leaf| within(leaf, bound)),
        Miss::Negated => with_each_leaf(right, &|leaf| {
            with_number(leaf, i128::saturating_neg, |fraction| -fraction)
        }),
        Miss::OtherCase => with_each_leaf(right, &|leaf| Some(quote(&other_case(&leaf.as_str()?)))),
        Miss::Spaced => with_each_leaf(right, &|leaf| {
            Some(quote(&format!(" {} ", leaf.as_str()?.replace(' ', "  "))))
        }),
        Miss::Reordered => with_parts(right, &|parts| parts.reverse()),
        Miss::CutShort => with_parts(right, &|parts| drop(parts.pop())),
        Miss::TooLong => with_parts(right, &|parts| parts.extend(parts.last().cloned())),
        Miss::ExtraItem => with_extra_item(right),
        Miss::KeyMissing => with_members(right, &|members| drop(members.pop())),
        Miss::InnerKeyMissing => with_fields(right, &|field| reply(Miss::KeyMissing, field, bound)),
        Miss::ExtraKey => with_extra_key(right),
        Miss::Retyped => retyped(right),
    }
}

type LeafChange<'a> = &'a dyn Fn(Json<'_>) -> Option<String>;

fn with_each_leaf(value: Json<'_>, change: LeafChange<'_>) -> Option<String> {
    with_leaves_from(value, change, 0).0
}

fn with_last_leaf(value: Json<'_>, change: LeafChange<'_>) -> Option<String> {
    let (_, changeable) = with_leaves_from(value, change, 0);
    with_leaves_from(value, change, changeable.checked_sub(1)?).0
}

/// Changes the leaves that can be, but for the first `skipped`, and says how many can be.
fn with_leaves_from(
    value: Json<'_>,
    change: LeafChange<'_>,
    skipped: usize,
) -> (Option<String>, usize) {
    let mut count = 0;
    let changed = reshaped(value, &mut |leaf| {
        let changed = change(leaf).filter(|changed| changed != leaf.raw());
        count += usize::from(changed.is_some());
        match changed {
            Some(changed) if count > skipped => changed,
            _ => leaf.raw().into(),
        }
    });
    ((count > 0).then_some(changed), count)
}

fn nudged(leaf: Json<'_>, direction: i8) -> Option<String> {
    let number = with_number(
        leaf,
        |whole| whole.saturating_add(direction.into()),
        |fraction| fraction + f64::from(direction) * LITTLE * fraction.abs().max(1.0),
    );
    let flag = || Some((!leaf.as_bool()?).to_string());
    let text = || {
        let mut text = leaf.as_str()?.into_owned();
        let (at, last) = text.char_indices().rfind(|(_, c)| c.is_alphanumeric())?;
        text.replace_range(at..at + last.len_utf8(), &successor(last).to_string());
        Some(quote(&text))
    };
    number.or_else(flag).or_else(text)
}

fn barely_off(leaf: Json<'_>) -> Option<String> {
    with_number(leaf, |whole| whole, |x| x + BARELY * x.abs().max(1.0))
}

/// Off by less than the bound, but by more than any smaller one is likely to be.
fn within(leaf: Json<'_>, bound: f64) -> Option<String> {
    let gap = 0.75 * bound.abs();
    with_number(leaf, |whole| whole.saturating_add(gap as i128), |x| x + gap)
}

fn other_case(text: &str) -> String {
    if text.contains(char::is_lowercase) {
        text.to_uppercase()
    } else {
        text.to_lowercase()
    }
}

/// Edits a list's items, or a text's lines, words or characters: the largest that it has two of.
fn with_parts(value: Json<'_>, edit: &dyn Fn(&mut Vec<String>)) -> Option<String> {
    let edited = |parts: Vec<String>| {
        let mut edited = parts.clone();
        edit(&mut edited);
        (edited != parts).then_some(edited)
    };
    match value.kind() {
        Kind::Array => edited(value.items().map(|item| item.raw().into()).collect()).map(list),
        Kind::String => {
            let text = value.text();
            let separator = ["\n", " "].into_iter().find(|it| text.trim().contains(it));
            let separator = separator.unwrap_or_default();
            let parts = text.trim().split(separator).filter(|part| !part.is_empty());
            Some(quote(&edited(parts.map_into().collect())?.join(separator)))
        }
        Kind::Object => with_fields(value, &|field| with_parts(field, edit)),
        Kind::Null | Kind::Bool | Kind::Number => None,
    }
}

fn with_fields(value: Json<'_>, change: LeafChange<'_>) -> Option<String> {
    let changes = value.members().any(|it| change(it.value).is_some());
    let field = |field: Json<'_>| change(field).unwrap_or_else(|| field.raw().into());
    changes.then(|| object(value.members(), field))
}

/// One more item, which is like the last but is none of the answer's.
fn with_extra_item(value: Json<'_>) -> Option<String> {
    if value.is(Kind::Object) {
        return with_fields(value, &with_extra_item);
    }
    let Some(last) = value.items().last() else {
        return with_parts(value, &|parts| parts.push(STRANGER.into()));
    };
    let extra = with_last_leaf(last, &|leaf| nudged(leaf, 1))?;
    Some(list(value.items().map(Json::raw).chain([&*extra])))
}

/// In every object at once, since a checker that minds one doesn't look further.
fn with_extra_key(value: Json<'_>) -> Option<String> {
    let inner = with_fields(value, &with_extra_key).map(written);
    let value = inner.as_ref().map_or(value, Place::json);
    with_members(value, &|members| {
        members.push(format!("{}: 1", quote(STRANGER)))
    })
}

/// Edits the members of an object, or of each object of a list.
fn with_members(value: Json<'_>, edit: &dyn Fn(&mut Vec<String>)) -> Option<String> {
    if value.is(Kind::Array) && !value.is_blank() {
        let items = value.items().map(|item| with_members(item, edit));
        return items.collect::<Option<Vec<_>>>().map(list);
    }
    let pair = |member: Member<'_>| format!("{}: {}", member.key.raw(), member.value.raw());
    let mut members = value.members().map(pair).collect_vec();
    members.first()?;
    edit(&mut members);
    Some(format!("{{{}}}", members.join(", ")))
}

/// The value as text, or the value that a text spells.
fn retyped(value: Json<'_>) -> Option<String> {
    let Some(text) = value.as_str() else {
        return Some(quote(value.raw()));
    };
    let spelled = serde_json::from_str::<serde::de::IgnoredAny>(&text);
    spelled.ok().map(|_| text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn miss(miss: Miss, right: &str) -> Option<String> {
        reply(miss, Source::unnamed(right).whole().json(), 4.0)
    }

    #[test]
    fn each_miss_changes_one_thing() {
        for (kind, right, wanted) in [
            (Miss::Off, r#"[1, "ab", null]"#, r#"[1, "ac", null]"#),
            (Miss::Off, "100.0", "102.0"),
            (Miss::AllOff, r#"[5, "7", true]"#, r#"[4, "6", false]"#),
            (Miss::BarelyOff, "[2, 0.0]", "[2, 2e-5]"),
            (Miss::OffBy(1), "[10, 0.5]", "[13, 3.5]"),
            (Miss::Negated, "3", "-3"),
            (Miss::OtherCase, r#""Oslo""#, r#""OSLO""#),
            (Miss::Spaced, r#""a b""#, r#"" a  b ""#),
            (Miss::Reordered, r#""a b c""#, r#""c b a""#),
            (Miss::CutShort, r#""你好吗""#, r#""你好""#),
            (Miss::TooLong, r#"{"k": [1, 2]}"#, r#"{"k": [1, 2, 2]}"#),
            (Miss::KeyMissing, r#"[{"a": 1, "b": 2}]"#, r#"[{"a": 1}]"#),
            (
                Miss::KeyMissing,
                r#""{\"a\":1,\"b\":2}""#,
                r#""{\"a\": 1}""#,
            ),
            (
                Miss::InnerKeyMissing,
                r#"{"f": 1, "args": {"a": 1, "b": 2}}"#,
                r#"{"f": 1, "args": {"a": 1}}"#,
            ),
            (
                Miss::ExtraKey,
                r#"{"k": {"a": 1}}"#,
                r#"{"k": {"a": 1, "qzx": 1}, "qzx": 1}"#,
            ),
            (
                Miss::ExtraItem,
                r#"[["PER", "Li"]]"#,
                r#"[["PER", "Li"], ["PER", "Lj"]]"#,
            ),
            (Miss::ExtraItem, r#""a b""#, r#""a b qzx""#),
            (Miss::Retyped, r#""12""#, "12"),
        ] {
            assert_eq!(miss(kind, right).as_deref(), Some(wanted), "{kind}");
        }
    }

    #[test]
    fn a_miss_that_would_be_right_is_none() {
        assert_eq!(miss(Miss::OtherCase, r#""你好""#), None);
        assert_eq!(miss(Miss::Reordered, "[7, 7]"), None);
        assert_eq!(miss(Miss::Negated, "0"), None);
        assert_eq!(miss(Miss::CutShort, "7"), None);
    }
}
