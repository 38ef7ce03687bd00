//! Pickles of plain data and of numpy's arrays, as JSON.
//!
//! Nothing in a pickle is run. [`load`] builds the few kinds of value that it knows, and gives up at
//! any other class. The crates for pickles drop the arguments that say what an array holds.

mod load;

use super::npy::{Dtype, Shape};
use super::{Dump, Fault, Read};
use crate::error::Limit;
use crate::idx::Idx;
use crate::source::json;

/// `(input, answer)` and `(X_train, X_test, y_train, y_test)` are fields. A longer tuple is a list.
const TUPLE_FIELDS: std::ops::RangeInclusive<usize> = 2..=4;

type Id = Idx<Node>;

/// Values refer to each other by position, since a pickle may fill one after it has used it.
enum Node {
    None,
    Bool(bool),
    Integer(i64),
    /// The digits of a larger one.
    Long(String),
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Id>),
    Tuple(Vec<Id>),
    /// Keys and values by turns.
    Dict(Vec<Id>),
    /// A function or a class, without its module.
    Global(String),
    Dtype(Box<Dtype>),
    /// Its items are bytes, or a list of objects.
    Array(Box<Shape>, Id, Id),
}

struct Pickle(Vec<Node>);

pub(super) fn write(bytes: &[u8], out: &mut Dump) -> Read<()> {
    let (nodes, root) = load::load(bytes)?;
    Pickle(nodes).write(root, 0, out)
}

impl Pickle {
    fn write(&self, id: Id, depth: usize, out: &mut Dump) -> Read<()> {
        // A list that holds itself ends here too.
        if depth > Limit::NESTING {
            return Err(Fault::Past(Limit::Nesting));
        }
        let inner = |out: &mut Dump, id: &Id| self.write(*id, depth + 1, out);
        match &self.0[id] {
            Node::None => out.push("null"),
            Node::Bool(value) => out.push(&value.to_string()),
            Node::Integer(value) => out.push(&value.to_string()),
            Node::Long(digits) => out.push(digits),
            Node::Float(value) => out.push(&json::float(*value)),
            Node::Text(text) => out.string(text),
            Node::Bytes(bytes) => out.bytes(bytes),
            Node::List(items) | Node::Tuple(items) if self.holds_fields(id, depth) => {
                let names = (1..).map(|position| format!("column {position}"));
                out.object(names.zip(items), inner)
            }
            Node::List(items) | Node::Tuple(items) => out.list(items, inner),
            Node::Dict(members) => out.between(["{", "}"], members.chunks(2), |out, member| {
                out.string(&self.key(member[0], depth)?)?;
                out.push(": ")?;
                inner(out, member.get(1).ok_or(Fault::Broken)?)
            }),
            Node::Array(shape, dtype, items) => match (&self.0[*dtype], &self.0[*items]) {
                (Node::Dtype(dtype), Node::Bytes(data)) => dtype.write_array(shape, data, out),
                (Node::Dtype(_), Node::List(items)) => {
                    // Objects are listed row by row, whatever order the array has.
                    let lengths = shape.lengths.clone();
                    let depth = depth + lengths.len().max(1);
                    let is_fortran = false;
                    Shape {
                        lengths,
                        is_fortran,
                    }
                    .write(out, &mut |out, position| {
                        self.write(*items.get(position).ok_or(Fault::Broken)?, depth, out)
                    })
                }
                _ => Err(Fault::Objects),
            },
            Node::Global(_) | Node::Dtype(_) => Err(Fault::Objects),
        }
    }

    /// Whether the items are the columns of the file, or the fields of one of its cases.
    fn holds_fields(&self, id: Id, depth: usize) -> bool {
        let is_array = |id: &Id| matches!(self.0[*id], Node::Array(..));
        let is_column = |id: &Id| is_array(id) || matches!(self.0[*id], Node::List(_));
        let is_group = |id: &Id| self.holds_fields(*id, 1) && self.items(*id).iter().all(is_array);
        let items = self.items(id);
        match (&self.0[id], depth) {
            _ if !TUPLE_FIELDS.contains(&items.len()) => false,
            (Node::Tuple(_), 0) => items.iter().all(is_column) || items.iter().all(is_group),
            (Node::List(_), 0) => items.len() == 2 && items.iter().all(is_array),
            (Node::Tuple(_), 1) => true,
            _ => false,
        }
    }

    fn items(&self, id: Id) -> &[Id] {
        match &self.0[id] {
            Node::List(items) | Node::Tuple(items) => items,
            _ => &[],
        }
    }

    fn key(&self, id: Id, depth: usize) -> Read<String> {
        match &self.0[id] {
            Node::Text(text) => Ok(text.clone()),
            Node::Bytes(bytes) => Ok(String::from_utf8_lossy(bytes).into_owned()),
            _ => {
                let mut key = Dump::default();
                self.write(id, depth + 2, &mut key)?;
                Ok(key.0.trim_matches('"').to_owned())
            }
        }
    }
}
