//! Saves new contents as the old were saved: in the same encoding, and gzipped if they were.

use std::io::Write;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::package::Tree;
use crate::package::files::unpack;
use crate::package::names::without_gz;

pub fn text(tree: &Tree, name: &str, text: &str) -> Option<(String, Vec<u8>)> {
    bytes(tree, name, |old| Some(encode_like(&old, text)))
}

pub fn bytes(
    tree: &Tree,
    name: &str,
    change: impl FnOnce(Vec<u8>) -> Option<Vec<u8>>,
) -> Option<(String, Vec<u8>)> {
    let stored = tree.bytes(tree.find(name)?).ok()?;
    let mut new = change(unpack(&tree.file_name(name), stored).ok()?)?;
    if without_gz(name) != name {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(&new).ok()?;
        new = packer.finish().ok()?;
    }
    Some((name.to_owned(), new))
}

fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let Some((encoding, _)) = Encoding::for_bom(old) else {
        return text.into();
    };
    let text = format!("\u{feff}{text}");
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
}
