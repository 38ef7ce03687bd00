//! Follows a pickle's opcodes, which are named here as in Python's `pickletools`.

use foldhash::HashMap;
use num_bigint::BigInt;

use super::{Dtype, Fault, Id, Node, Read, Shape};
use crate::idx::Idx;
use crate::source::json;

/// A value takes some forty times the memory of its opcode, so this many come to 640 MiB.
const MOST_VALUES: usize = 16 << 20;
/// The time to write an integer grows with the square of its length.
const LONGEST_INTEGER: usize = 4096;

#[derive(Default)]
struct Machine<'a> {
    rest: &'a [u8],
    nodes: Vec<Node>,
    stack: Vec<Id>,
    marks: Vec<usize>,
    memo: HashMap<usize, Id>,
}

/// All the values, and the one that was saved. Several that were saved in a row make a tuple.
pub(super) fn load(bytes: &[u8]) -> Read<(Vec<Node>, Id)> {
    let mut machine = Machine {
        rest: bytes,
        ..Machine::default()
    };
    loop {
        match machine.take(1)?[0] {
            b'.' if machine.rest.is_empty() => break,
            b'.' => machine.memo.clear(),
            opcode => machine.step(opcode)?,
        }
    }
    if machine.stack.len() > 1 {
        let saved = std::mem::take(&mut machine.stack);
        machine.push(Node::Tuple(saved))?;
    }
    let root = machine.pop()?;
    Ok((machine.nodes, root))
}

impl<'a> Machine<'a> {
    fn step(&mut self, opcode: u8) -> Read<()> {
        let node = match opcode {
            b'N' => Node::None,
            0x88 | 0x89 => Node::Bool(opcode == 0x88), // NEWTRUE, NEWFALSE
            b'K' => Node::Integer(self.unsigned(1)? as i64),
            b'M' => Node::Integer(self.unsigned(2)? as i64),
            b'J' => Node::Integer((self.unsigned(4)? as i32).into()),
            0x8a => long(self.counted(1)?)?, // LONG1
            0x8b => long(self.counted(4)?)?, // LONG4
            b'G' => Node::Float(f64::from_bits(self.unsigned(8)?.swap_bytes())),
            0x8c => text(self.counted(1)?), // SHORT_BINUNICODE
            b'X' => text(self.counted(4)?),
            0x8d => text(self.counted(8)?), // BINUNICODE8
            b'C' | b'U' => Node::Bytes(self.counted(1)?.to_vec()),
            b'B' | b'T' => Node::Bytes(self.counted(4)?.to_vec()),
            0x8e | 0x96 => Node::Bytes(self.counted(8)?.to_vec()), // BINBYTES8, BYTEARRAY8
            b'I' | b'L' | b'F' | b'V' => written(opcode, &self.line()?).ok_or(Fault::Broken)?,
            b']' | 0x8f => Node::List(Vec::new()), // EMPTY_LIST, EMPTY_SET
            b')' => Node::Tuple(Vec::new()),
            b'}' => Node::Dict(Vec::new()),
            b'l' | 0x91 => Node::List(self.marked()?), // LIST, FROZENSET
            b't' => Node::Tuple(self.marked()?),
            b'd' => Node::Dict(self.marked()?),
            0x85..=0x87 => Node::Tuple(self.last(usize::from(opcode - 0x84))?), // TUPLE1 to TUPLE3
            b'c' => global(&self.line()?, &self.line()?)?,
            0x93 => {
                // STACK_GLOBAL
                let [name, module] = [self.pop()?, self.pop()?];
                global(self.text(module)?, self.text(name)?)?
            }
            b'R' => self.call()?,
            _ => return self.rearrange(opcode),
        };
        self.push(node)
    }

    /// The opcodes that make no new value.
    fn rearrange(&mut self, opcode: u8) -> Read<()> {
        match opcode {
            0x80 => _ = self.take(1)?, // PROTO
            0x95 => _ = self.take(8)?, // FRAME
            b'(' => self.marks.push(self.stack.len()),
            b'a' | b's' | b'e' | b'u' | 0x90 => {
                // APPEND, SETITEM, APPENDS, SETITEMS, ADDITEMS
                let added = match opcode {
                    b'a' => self.last(1)?,
                    b's' => self.last(2)?,
                    _ => self.marked()?,
                };
                let top = self.top()?;
                let (Node::List(items) | Node::Dict(items)) = &mut self.nodes[top.get()] else {
                    return Err(Fault::Objects);
                };
                items.extend(added);
            }
            b'p' | b'q' | b'r' | 0x94 => {
                // PUT, BINPUT, LONG_BINPUT, MEMOIZE
                let key = self.memo_key(opcode)?;
                self.memo.insert(key, self.top()?);
            }
            b'g' | b'h' | b'j' => {
                let key = self.memo_key(opcode)?;
                self.stack.push(*self.memo.get(&key).ok_or(Fault::Broken)?);
            }
            b'b' => self.build()?,
            // NEWOBJ, NEWOBJ_EX, EXT1 to EXT4, INST, OBJ, PERSID, BINPERSID, STRING
            0x81..=0x84 | 0x92 | b'i' | b'o' | b'P' | b'Q' | b'S' => return Err(Fault::Objects),
            _ => return Err(Fault::Broken),
        }
        Ok(())
    }

    /// What one of the functions that [`global`] knows would return.
    fn call(&mut self) -> Read<Node> {
        let [arguments, function] = [self.pop()?, self.pop()?];
        let (Node::Global(name), Node::Tuple(arguments)) =
            (&self.nodes[function], &self.nodes[arguments])
        else {
            return Err(Fault::Objects);
        };
        Ok(match (name.as_str(), &arguments[..]) {
            // It is filled in by `build`.
            ("_reconstruct", _) => Node::Array(Box::default(), function, function),
            ("scalar", &[dtype, data]) => Node::Array(Box::default(), dtype, data),
            ("_frombuffer", &[data, dtype, lengths, order]) => {
                Node::Array(self.shape(lengths, self.text(order)? == "F")?, dtype, data)
            }
            ("dtype", &[code, ..]) => {
                Node::Dtype(Dtype::of(self.text(code)?).ok_or(Fault::Objects)?.into())
            }
            // Before protocol 3, bytes are saved as Latin-1.
            ("encode", &[text, _]) => {
                Node::Bytes(self.text(text)?.chars().map(|byte| byte as u8).collect())
            }
            ("bytes", []) => Node::Bytes(Vec::new()),
            ("OrderedDict" | "defaultdict", _) => Node::Dict(Vec::new()),
            ("set" | "frozenset" | "Counter", &[items]) => {
                // Taken and not copied, so that no opcode makes more than it is long.
                std::mem::replace(&mut self.nodes[items.get()], Node::None)
            }
            _ => return Err(Fault::Objects),
        })
    }

    fn build(&mut self) -> Read<()> {
        let [state, target] = [self.pop()?, self.top()?];
        let Node::Tuple(state) = &self.nodes[state] else {
            return Err(Fault::Objects);
        };
        self.nodes[target.get()] = match (&self.nodes[target], &state[..]) {
            (Node::Array(..), &[_, lengths, dtype, order, items]) => {
                let is_fortran = matches!(self.nodes[order], Node::Bool(true));
                Node::Array(self.shape(lengths, is_fortran)?, dtype, items)
            }
            (Node::Dtype(dtype), &[_, order, ..]) => {
                let mut dtype = dtype.clone();
                dtype.is_big_endian = self.text(order)? == ">";
                Node::Dtype(dtype)
            }
            _ => return Err(Fault::Objects),
        };
        Ok(())
    }

    fn shape(&self, lengths: Id, is_fortran: bool) -> Read<Box<Shape>> {
        let length = |id: &Id| match self.nodes[*id] {
            Node::Integer(length) => usize::try_from(length).ok(),
            _ => None,
        };
        let lengths = match &self.nodes[lengths] {
            Node::Tuple(lengths) if lengths.len() <= Shape::MOST_DIMENSIONS => {
                lengths.iter().map(length).collect()
            }
            _ => None,
        };
        Ok(Box::new(Shape {
            lengths: Option::ok_or(lengths, Fault::Broken)?,
            is_fortran,
        }))
    }

    fn text(&self, id: Id) -> Read<&str> {
        match &self.nodes[id] {
            Node::Text(text) => Ok(text),
            Node::Bytes(bytes) => str::from_utf8(bytes).map_err(|_| Fault::Broken),
            _ => Err(Fault::Broken),
        }
    }

    fn push(&mut self, node: Node) -> Read<()> {
        if self.nodes.len() == MOST_VALUES {
            return Err(Fault::TooLong);
        }
        self.stack.push(Idx::new(self.nodes.len()));
        self.nodes.push(node);
        Ok(())
    }

    fn top(&self) -> Read<Id> {
        self.stack.last().copied().ok_or(Fault::Broken)
    }

    fn pop(&mut self) -> Read<Id> {
        self.stack.pop().ok_or(Fault::Broken)
    }

    fn last(&mut self, count: usize) -> Read<Vec<Id>> {
        let start = self.stack.len().checked_sub(count).ok_or(Fault::Broken)?;
        Ok(self.stack.split_off(start))
    }

    fn marked(&mut self) -> Read<Vec<Id>> {
        let start = self.marks.pop().ok_or(Fault::Broken)?;
        self.last(self.stack.len().checked_sub(start).ok_or(Fault::Broken)?)
    }

    fn memo_key(&mut self, opcode: u8) -> Read<usize> {
        match opcode {
            b'p' | b'g' => self.line()?.parse().map_err(|_| Fault::Broken),
            b'q' | b'h' => Ok(self.unsigned(1)? as usize),
            b'r' | b'j' => Ok(self.unsigned(4)? as usize),
            _ => Ok(self.memo.len()),
        }
    }

    fn take(&mut self, count: usize) -> Read<&'a [u8]> {
        self.rest.split_off(..count).ok_or(Fault::Broken)
    }

    fn unsigned(&mut self, size: usize) -> Read<u64> {
        let bytes = self.take(size)?.iter();
        Ok(bytes.rfold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    /// The bytes whose count comes first, in so many bytes.
    fn counted(&mut self, size: usize) -> Read<&'a [u8]> {
        let count = self.unsigned(size)?;
        self.take(count as usize)
    }

    /// In Latin-1.
    fn line(&mut self) -> Read<String> {
        let length = memchr::memchr(b'\n', self.rest).ok_or(Fault::Broken)?;
        let line = &self.take(length + 1)?[..length];
        Ok(line.iter().copied().map(char::from).collect())
    }
}

fn global(module: &str, name: &str) -> Read<Node> {
    match module.split('.').next() {
        Some("numpy" | "builtins" | "__builtin__" | "collections" | "_codecs") => {
            Ok(Node::Global(name.to_owned()))
        }
        _ => Err(Fault::Objects),
    }
}

fn text(bytes: &[u8]) -> Node {
    Node::Text(String::from_utf8_lossy(bytes).into_owned())
}

fn long(bytes: &[u8]) -> Read<Node> {
    if bytes.len() > LONGEST_INTEGER {
        return Err(Fault::TooLong);
    }
    Ok(Node::Long(BigInt::from_signed_bytes_le(bytes).to_string()))
}

/// A value of protocol 0, which is a line of text.
fn written(opcode: u8, line: &str) -> Option<Node> {
    Some(match (opcode, line.trim_end_matches('L')) {
        (b'V', _) => Node::Text(json::unescape(line).into_owned()),
        (b'F', _) => Node::Float(line.parse().ok()?),
        (_, "00" | "01") => Node::Bool(line == "01"),
        (_, digits) => match digits.parse() {
            Ok(small) => Node::Integer(small),
            Err(_) => json::is_number(digits).then(|| Node::Long(digits.to_owned()))?,
        },
    })
}
