//! numpy's arrays, as the lists that `tolist` makes of them.

use std::io::Read as _;

use serde_json::Value;

use super::{Dump, Fault, Read, broken, open_zip, pickle};
use crate::source::json;

/// What one item of an array is.
#[derive(Clone)]
pub(super) struct Dtype {
    kind: u8,
    size: usize,
    pub is_big_endian: bool,
    /// Of a record.
    fields: Vec<(String, Shape, Dtype)>,
}

#[derive(Clone, Default)]
pub(super) struct Shape {
    pub lengths: Vec<usize>,
    pub is_fortran: bool,
}

/// An object with a member for each array.
pub(super) fn write_archive(bytes: &[u8], out: &mut Dump) -> Read<()> {
    let mut zip = open_zip(bytes)?;
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(broken)?;
        let name = String::from_utf8_lossy(entry.name_raw());
        names.push((name.trim_end_matches(".npy").to_owned(), index));
    }
    out.object(names, |out, index| {
        let entry = zip.by_index(index).map_err(broken)?;
        let (size, mut array) = (entry.size(), Vec::new());
        entry.take(size).read_to_end(&mut array).map_err(broken)?;
        write(&array, out)
    })
}

pub(super) fn write(bytes: &[u8], out: &mut Dump) -> Read<()> {
    let (header, data) = split_header(bytes).ok_or(Fault::Broken)?;
    let dtype = Dtype::described(&header["descr"]).ok_or(Fault::Broken)?;
    if dtype.holds_objects() {
        return pickle::write(data, out);
    }
    let shape = Shape {
        lengths: serde_json::from_value(header["shape"].clone()).map_err(broken)?,
        is_fortran: header["fortran_order"] == true,
    };
    dtype.write_array(&shape, data, out)
}

fn split_header(bytes: &[u8]) -> Option<(Value, &[u8])> {
    let (length, rest) = match bytes.strip_prefix(b"\x93NUMPY")? {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [_, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let (header, data) = rest.split_at_checked(length as usize)?;
    // The header is a Python literal, which is JSON but for these.
    let spellings = [
        ("'", "\""),
        (",)", "]"),
        ("(", "["),
        (")", "]"),
        (", }", "}"),
        (": True", ": true"),
        (": False", ": false"),
    ];
    let literal = String::from_utf8_lossy(header).into_owned();
    let respell = |text: String, (python, json)| text.replace(python, json);
    let header = serde_json::from_str(&spellings.into_iter().fold(literal, respell));
    Some((header.ok()?, data))
}

impl Shape {
    /// The limit in numpy.
    pub const MOST_DIMENSIONS: usize = 64;

    fn items(&self) -> Option<usize> {
        (self.lengths.iter()).try_fold(1_usize, |items, length| items.checked_mul(*length))
    }

    /// Writes nested lists. `item` writes the one that is stored at a position.
    pub fn write(
        &self,
        out: &mut Dump,
        item: &mut dyn FnMut(&mut Dump, usize) -> Read<()>,
    ) -> Read<()> {
        if self.lengths.len() > Self::MOST_DIMENSIONS || self.items().is_none() {
            return Err(Fault::Broken);
        }
        self.write_axis(0, 0, out, item)
    }

    fn write_axis(
        &self,
        axis: usize,
        start: usize,
        out: &mut Dump,
        item: &mut dyn FnMut(&mut Dump, usize) -> Read<()>,
    ) -> Read<()> {
        let Some(&length) = self.lengths.get(axis) else {
            return item(out, start);
        };
        let faster = if self.is_fortran {
            &self.lengths[..axis]
        } else {
            &self.lengths[axis + 1..]
        };
        let stride = faster.iter().copied().fold(1, usize::saturating_mul);
        out.list(0..length, |out, step| {
            let start = start.saturating_add(step.saturating_mul(stride));
            self.write_axis(axis + 1, start, out, item)
        })
    }
}

impl Dtype {
    /// From a code such as `<f8`, `U12` or `<M8[ns]`.
    pub fn of(code: &str) -> Option<Self> {
        let letters = code.trim_start_matches(['<', '>', '|', '=']);
        let kind = *letters.as_bytes().first()?;
        let digits = letters.get(1..)?.split('[').next()?;
        let count: usize = digits.parse().ok().or((kind == b'O').then_some(0))?;
        Some(Self {
            kind,
            size: count.checked_mul(if kind == b'U' { 4 } else { 1 })?,
            is_big_endian: code.starts_with('>'),
            fields: Vec::new(),
        })
    }

    fn described(description: &Value) -> Option<Self> {
        let Some(listed) = description.as_array() else {
            return Self::of(description.as_str()?);
        };
        let mut record = Self::of("V0")?;
        for field in listed {
            let dtype = Self::described(&field[1])?;
            let shape = Shape {
                lengths: serde_json::from_value(field[2].clone()).unwrap_or_default(),
                is_fortran: false,
            };
            record.size = record.size.checked_add(dtype.bytes_of(&shape)?)?;
            (record.fields).push((field[0].as_str()?.to_owned(), shape, dtype));
        }
        Some(record)
    }

    fn holds_objects(&self) -> bool {
        self.kind == b'O' || self.fields.iter().any(|(.., field)| field.holds_objects())
    }

    fn bytes_of(&self, shape: &Shape) -> Option<usize> {
        self.size.checked_mul(shape.items()?)
    }

    pub fn write_array(&self, shape: &Shape, data: &[u8], out: &mut Dump) -> Read<()> {
        if self.bytes_of(shape).is_none_or(|size| size > data.len()) {
            return Err(Fault::Broken);
        }
        shape.write(out, &mut |out, position| {
            self.write_item(&data[position * self.size..][..self.size], out)
        })
    }

    fn write_item(&self, mut item: &[u8], out: &mut Dump) -> Read<()> {
        let float = |number: f64| json::float(number);
        let text = match (self.kind, self.size) {
            (b'b', 1) => (item[0] != 0).to_string(),
            (b'u', 1..=8) => self.bits(item).to_string(),
            (b'i' | b'M' | b'm', size @ 1..=8) => {
                let unused = 64 - 8 * size;
                ((self.bits(item) << unused).cast_signed() >> unused).to_string()
            }
            (b'f', 2) => float(half::f16::from_bits(self.bits(item) as u16).into()),
            (b'f', 4) => float(f32::from_bits(self.bits(item) as u32).into()),
            (b'f', 8) => float(f64::from_bits(self.bits(item))),
            (b'U', _) => {
                let letters = item.chunks(4).map(|unit| self.bits(unit) as u32);
                let text: String = letters.filter_map(char::from_u32).collect();
                return out.string(text.trim_end_matches('\0'));
            }
            (b'S', _) => {
                let filled = item.iter().rposition(|byte| *byte != 0);
                return out.bytes(&item[..filled.map_or(0, |last| last + 1)]);
            }
            (b'V', _) if !self.fields.is_empty() => {
                let fields = self.fields.iter().map(|field| (&field.0, field));
                return out.object(fields, |out, (_, shape, dtype)| {
                    let own = dtype
                        .bytes_of(shape)
                        .and_then(|size| item.split_off(..size));
                    dtype.write_array(shape, own.ok_or(Fault::Broken)?, out)
                });
            }
            _ => return Err(Fault::Objects),
        };
        out.push(&text)
    }

    fn bits(&self, item: &[u8]) -> u64 {
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        if self.is_big_endian {
            item.iter().fold(0, append)
        } else {
            item.iter().rfold(0, append)
        }
    }
}
