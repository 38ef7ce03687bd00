//! YAML, rewritten as JSON with each scalar tied to its place.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned, budget::BudgetBreach};

use super::{Contents, Storage, document};
use crate::error::{Failure, Limit, Result};
use crate::package::table::StoredRow;
use crate::package::{Malformed, Table};
use crate::source::{Derived, Source, Span, json};

pub(super) fn read(source: &Arc<Source>, bare_name: &str) -> Result<Contents> {
    let mut contents = Contents::new(source);
    let parsed = serde_saphyr::from_str_multiple_with_options(source.text(), options(source));
    let documents: Vec<Spanned<Node>> = match parsed {
        Ok(documents) => documents,
        Err(error) => {
            let place = source.place(error.location().map(span_of).unwrap_or_default());
            if let Some(limit) = limit_of(&error) {
                return Err(Failure::Past(limit).at(&place));
            }
            contents.reject(Malformed::Yaml, place);
            return Ok(contents);
        }
    };
    let mut derived = Derived::of(source);
    let mut spans = Vec::new();
    // An empty document is no case. The parser drops only those that have no tag.
    let is_filled = |document: &&Spanned<Node>| !matches!(document.value, Node::Word("null"));
    for document in documents.iter().filter(is_filled) {
        let start = derived.offset();
        write(document, source, &mut derived);
        spans.push(Span::new(start, derived.offset()));
        derived.push("\n");
    }
    let derived = derived.finish();
    let mut parts = match spans[..] {
        [only] => document::split(derived.json(only), bare_name),
        _ => vec![Table::of_values(&derived, StoredRow::numbered(spans), bare_name).into()],
    };
    for part in &mut parts {
        part.storage = Storage::Yaml;
    }
    Ok(contents.with(parts))
}

/// Without aliases a file has no more nodes than bytes, so the budget only binds expansion.
fn options(source: &Source) -> serde_saphyr::Options {
    let size = source.text().len();
    let nodes = size + 500_000;
    serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: Limit::NESTING,
            max_nodes: nodes,
            max_events: 2 * nodes,
            max_documents: nodes,
            max_total_scalar_bytes: size + (64 << 20),
            enforce_alias_anchor_ratio: false,
        },
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        strict_booleans: true,
        with_snippet: false,
    }
}

fn limit_of(error: &serde_saphyr::Error) -> Option<Limit> {
    use serde_saphyr::Error::*;
    match error {
        Budget {
            breach: BudgetBreach::Depth { .. },
            ..
        } => Some(Limit::Nesting),
        Budget { .. }
        | AliasError { .. }
        | AliasReplayLimitExceeded { .. }
        | AliasExpansionLimitExceeded { .. }
        | AliasReplayStackDepthExceeded { .. } => Some(Limit::YamlExpansion),
        // The scanner has a bound of its own, which flow style reaches first and which has no variant.
        _ => error
            .to_string()
            .contains("recursion limit")
            .then_some(Limit::Nesting),
    }
}

fn span_of(location: serde_saphyr::Location) -> Span {
    let start = location.span().byte_offset().unwrap_or_default() as usize;
    Span::new(
        start,
        start + location.span().byte_len().unwrap_or_default() as usize,
    )
}

fn write(node: &Spanned<Node>, source: &Source, out: &mut Derived) {
    let from = span_of(node.defined);
    let written = source.slice(from);
    match &node.value {
        Node::Text(text) => out.push_string(text, from),
        // The file's own digits are exact where a float is not.
        Node::Number(_) if json::is_number(written) => out.push_from(written, from),
        Node::Number(text) => out.push_from(text, from),
        Node::Word(word) => out.push_from(word, from),
        Node::List(items) => {
            out.push("[");
            for (index, item) in items.iter().enumerate() {
                out.push(if index == 0 { "" } else { ", " });
                write(item, source, out);
            }
            out.push("]");
        }
        Node::Map(members) => {
            let members = members.iter().map(|(key, value)| (key.as_key(), value));
            out.push_object(members, |out, value| write(value, source, out));
        }
    }
}

enum Node {
    Text(String),
    Number(String),
    Word(&'static str),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Node, Spanned<Node>)>),
}

impl Node {
    fn as_key(&self) -> &str {
        match self {
            Self::Text(text) | Self::Number(text) => text,
            Self::Word(word) => word,
            Self::List(_) | Self::Map(_) => "?",
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

type Visited<E> = std::result::Result<Node, E>;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Visited<E> {
        Ok(Node::Word("null"))
    }

    fn visit_bool<E>(self, value: bool) -> Visited<E> {
        Ok(Node::Word(if value { "true" } else { "false" }))
    }

    fn visit_i64<E>(self, value: i64) -> Visited<E> {
        Ok(Node::Number(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Visited<E> {
        Ok(Node::Number(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Visited<E> {
        Ok(Node::Number(json::float(value)))
    }

    fn visit_str<E>(self, value: &str) -> Visited<E> {
        Ok(Node::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Visited<A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Visited<A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Node::Map)
    }
}
