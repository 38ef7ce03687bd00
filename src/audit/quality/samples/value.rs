//! Compares a value as a statement writes it with a value of the data.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::source::Source;
use crate::source::json::{self, Json, Kind};

/// A string in any quotes or a bare word, and the mark after it if it is only a name.
static ITEM: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let quoted = r#""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|“([^”]*)”"#;
    Regex::new(&format!(
        r"(?:{quoted}|([^ \t\r\n,，\[\](){{}}:=]+))(\(| *[:=])?"
    ))
    .ok()
});

/// A value without its structure and its notation: `[3, 4.0]` and `"3 4"` have the same.
pub type Words = Vec<String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Same,
    /// It may be another way to say the same: rounded, cut short, explained, or one of several.
    Compatible,
    Different,
}

/// As plain text, and as a literal or a call in Python or JSON.
pub fn readings(text: &str) -> [Words; 2] {
    let text = text.replace("<br>", " ").replace('`', "");
    let items = ITEM.iter().flat_map(|item| item.captures_iter(&text));
    let values = items.filter(|item| item.get(5).is_none()).flat_map(|item| {
        let content = (1..5).find_map(|group| item.get(group));
        let content = content.map_or("", |it| it.as_str()).replace("\\'", "'");
        let quoted = json::parse(&Source::unnamed(format!("\"{content}\"")).whole());
        split(&quoted.map_or(content, |it| it.root.json().text().into_owned()))
    });
    [split(&text), values.collect()]
}

pub fn words(value: Json<'_>) -> Words {
    if value.is_scalar() {
        split(&value.text())
    } else {
        value.children().flat_map(words).collect()
    }
}

pub fn is_numeric(words: &Words) -> bool {
    words.iter().all(|word| number(word).is_some())
}

pub fn compare(stated: &str, answer: Json<'_>, is_any_order: bool) -> Likeness {
    let own = readings(stated.trim_end_matches(['.', '。']));
    let mut theirs = vec![words(answer)];
    theirs.extend(answer.as_str().iter().flat_map(|text| readings(text)));
    let is_unordered = is_any_order || answer.raw().contains('{');
    let any_pair = |test: &dyn Fn(&Words, &Words) -> bool| {
        let mut pairs = own.iter().cartesian_product(&theirs);
        pairs.any(|(a, b)| test(a, b))
    };
    if any_pair(&|a, b| a == b) {
        return Likeness::Same;
    }
    let is_choice = |child: Json<'_>| !child.is(Kind::Number) && own.contains(&words(child));
    let is_compatible = stated.contains("...")
        || stated.contains('…')
        || answer.children().any(is_choice)
        || any_pair(&|a, b| {
            (a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_rounded(a, b)))
                || (is_unordered && a.iter().sorted().eq(b.iter().sorted()))
                || (!b.is_empty() && !is_numeric(a) && a.starts_with(b))
                || (!is_numeric(b) && letters(a) == letters(b) && !letters(b).is_empty())
        });
    if is_compatible {
        Likeness::Compatible
    } else {
        Likeness::Different
    }
}

fn split(text: &str) -> Words {
    let plain = |word: &str| match word {
        "True" | "False" => word.to_lowercase(),
        "None" => "null".to_owned(),
        _ if word.contains('.') && !word.contains('e') && number(word).is_some() => {
            word.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        _ => word.to_owned(),
    };
    text.split_whitespace().map(plain).collect()
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

fn letters(words: &Words) -> String {
    words.concat().replace(|it: char| !it.is_alphanumeric(), "")
}

/// Whether the one with fewer decimals is the other, rounded or cut off.
fn is_rounded(a: &str, b: &str) -> bool {
    let (Some(x), Some(y)) = (number(a), number(b)) else {
        return a == b;
    };
    let decimals = |word: &str| word.split_once('.').map_or(0, |(_, it)| it.len() as i32);
    let (fewer, more) = (decimals(a).min(decimals(b)), decimals(a).max(decimals(b)));
    // A whole number is no rounding of 2.4, but may be of 1.999999.
    let unit = 10_f64.powi(if fewer == 0 { -more / 2 - 1 } else { -fewer });
    a == b
        || (a.contains('e') != b.contains('e') && x == y)
        || (fewer < more && (x - y).abs() < unit)
}
