//! Replies that are nearly right.

use itertools::Itertools;

use super::{joined, list, object, reshaped, split, successor, with_number, written};
use crate::outcome::probe::Edit;
use crate::source::Place;
use crate::source::json::{Json, Kind, Member, quote};

/// Outside the usual tolerances, and inside the usual bands for "close".
const LITTLE: f64 = 0.02;
/// Outside only the tightest tolerances.
const BARELY: f64 = 2e-5;
/// A word or a key that no answer has.
const STRANGER: &str = "qzx";

/// The miss of a right reply, unless its type allows none. `bound` is the number for `OffBy`.
pub fn reply(miss: Edit, right: Json<'_>, bound: f64) -> Option<String> {
    if miss != Edit::Retype
        && let Some(inner) = right.embedded()
    {
        return Some(quote(&reply(miss, inner.json(), bound)?));
    }
    match miss {
        Edit::Off => with_last_leaf(right, &|leaf| nudged(leaf, 1)),
        Edit::AllOff => with_each_leaf(right, &|leaf| nudged(leaf, -1)),
        Edit::BarelyOff => with_each_leaf(right, &barely_off),
        Edit::OffBy => with_each_leaf(right, &|leaf| within(leaf, bound)),
        Edit::Negate => with_each_leaf(right, &|leaf| {
            with_number(leaf, i128::saturating_neg, |fraction| -fraction)
        }),
        Edit::OtherCase => with_each_leaf(right, &|leaf| Some(quote(&other_case(&leaf.as_str()?)))),
        Edit::Space => with_each_leaf(right, &|leaf| {
            Some(quote(&format!(" {} ", leaf.as_str()?.replace(' ', "  "))))
        }),
        Edit::Reverse => with_parts(right, &|parts| parts.reverse()),
        Edit::CutShort => with_parts(right, &|parts| drop(parts.pop())),
        Edit::TooLong => with_parts(right, &|parts| parts.extend(parts.last().cloned())),
        Edit::ExtraItem => with_extra_item(right),
        Edit::KeyMissing => with_members(right, &|members| drop(members.pop())),
        Edit::InnerKeyMissing => with_fields(right, &|field| reply(Edit::KeyMissing, field, bound)),
        Edit::ExtraKey => with_extra_key(right),
        Edit::Retype => retyped(right),
        _ => None,
    }
}

/// Each number that is no whole one, off by that much.
pub fn shifted(right: Json<'_>, error: f64) -> Option<String> {
    with_each_leaf(right, &|leaf| {
        with_number(leaf, |whole| whole, |x| x + error)
    })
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

fn with_parts(value: Json<'_>, edit: &dyn Fn(&mut Vec<String>)) -> Option<String> {
    let Some((parts, separator)) = split(value) else {
        return with_fields(value, &|field| with_parts(field, edit));
    };
    let mut edited = parts.clone();
    edit(&mut edited);
    (edited != parts).then(|| joined(&edited, separator))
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

    fn miss(miss: Edit, right: &str) -> Option<String> {
        reply(miss, Source::unnamed(right).whole().json(), 4.0)
    }

    #[test]
    fn each_miss_changes_one_thing() {
        for (kind, right, wanted) in [
            (Edit::Off, r#"[1, "ab", null]"#, r#"[1, "ac", null]"#),
            (Edit::Off, "100.0", "102.0"),
            (Edit::AllOff, r#"[5, "7", true]"#, r#"[4, "6", false]"#),
            (Edit::BarelyOff, "[2, 0.0]", "[2, 2e-5]"),
            (Edit::OffBy, "[10, 0.5]", "[13, 3.5]"),
            (Edit::Negate, "3", "-3"),
            (Edit::OtherCase, r#""Oslo""#, r#""OSLO""#),
            (Edit::Space, r#""a b""#, r#"" a  b ""#),
            (Edit::Reverse, r#""a b c""#, r#""c b a""#),
            (Edit::CutShort, r#""你好吗""#, r#""你好""#),
            (Edit::TooLong, r#"{"k": [1, 2]}"#, r#"{"k": [1, 2, 2]}"#),
            (Edit::KeyMissing, r#"[{"a": 1, "b": 2}]"#, r#"[{"a": 1}]"#),
            (
                Edit::KeyMissing,
                r#""{\"a\":1,\"b\":2}""#,
                r#""{\"a\": 1}""#,
            ),
            (
                Edit::InnerKeyMissing,
                r#"{"f": 1, "args": {"a": 1, "b": 2}}"#,
                r#"{"f": 1, "args": {"a": 1}}"#,
            ),
            (
                Edit::ExtraKey,
                r#"{"k": {"a": 1}}"#,
                r#"{"k": {"a": 1, "qzx": 1}, "qzx": 1}"#,
            ),
            (
                Edit::ExtraItem,
                r#"[["PER", "Li"]]"#,
                r#"[["PER", "Li"], ["PER", "Lj"]]"#,
            ),
            (Edit::ExtraItem, r#""a b""#, r#""a b qzx""#),
            (Edit::Retype, r#""12""#, "12"),
        ] {
            assert_eq!(miss(kind, right).as_deref(), Some(wanted), "{kind:?}");
        }
    }

    #[test]
    fn a_miss_that_would_be_right_is_none() {
        assert_eq!(miss(Edit::OtherCase, r#""你好""#), None);
        assert_eq!(miss(Edit::Reverse, "[7, 7]"), None);
        assert_eq!(miss(Edit::Negate, "0"), None);
        assert_eq!(miss(Edit::CutShort, "7"), None);
    }
}
