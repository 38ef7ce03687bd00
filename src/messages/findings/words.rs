//! The names that a message is made of.

use crate::audit::Finding;
use crate::messages::Lang;
use crate::source::json::{Pointer, Step};

/// One message serves a finding and a cause of many like it.
pub struct Words<'a> {
    pub lang: Lang,
    pub finding: &'a Finding,
    /// How many cases the message is about.
    pub count: usize,
    /// `case h3`, or `6 cases`. In Chinese an id has a space on each side.
    pub case: String,
    /// `hidden case h3`, or `6 hidden cases`.
    pub hidden: String,
    pub field: &'a str,
    /// The path in the result, or else `the output`.
    pub at: String,
}

impl<'a> Words<'a> {
    pub fn of_finding(lang: Lang, finding: &'a Finding, reveal: bool) -> Self {
        let (case, hidden) = match finding.case_id.as_deref() {
            Some(id) => (
                say!(lang, "case {id}", "用例 {id} "),
                say!(lang, "hidden case {id}", "隐藏用例 {id} "),
            ),
            None => (
                say!(lang, "a case", "有一个用例"),
                say!(lang, "a hidden case", "某个隐藏用例"),
            ),
        };
        let path = finding.pointer.as_ref().map(|pointer| {
            if reveal {
                pointer.revealed().dotted()
            } else {
                pointer.dotted()
            }
        });
        let path = path.filter(|path| !path.is_empty());
        Self {
            lang,
            finding,
            count: 1,
            case,
            hidden,
            field: finding.field.as_deref().unwrap_or("*"),
            at: path.unwrap_or_else(|| say!(lang, "the output", "评测输出")),
        }
    }

    /// The same words, for so many cases at once.
    pub fn of_many(self, count: usize) -> Self {
        let lang = self.lang;
        Self {
            count,
            case: say!(lang, "{count} cases", "{count} 个用例"),
            hidden: say!(lang, "{count} hidden cases", "{count} 个隐藏用例"),
            at: self
                .finding
                .pointer
                .as_ref()
                .and_then(shared_path)
                .unwrap_or(self.at),
            ..self
        }
    }

    /// The form of an English word that agrees with the cases.
    pub fn verb(&self, singular: &'static str, plural: &'static str) -> &'static str {
        if self.count > 1 { plural } else { singular }
    }
}

/// The path with no indices, and only as far as it can be the same for many cases.
fn shared_path(pointer: &Pointer) -> Option<String> {
    let mut path = String::new();
    for step in &pointer.0 {
        match step {
            Step::Index(_) => path += "[]",
            Step::Key(key) if !key.contains(|character: char| character.is_ascii_digit()) => {
                path += &format!(".{key}")
            }
            Step::Key(_) | Step::Secret(_) => break,
        }
    }
    path.strip_prefix('.').map(String::from)
}
