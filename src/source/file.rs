//! Reads files within the limits.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;
use flate2::read::MultiGzDecoder;

use super::{FileName, Position, Source};
use crate::error::{Error, Failure, InFile, Limit, Result};

/// Large enough that the calls to read cost little beside the bytes.
const CHUNK_BYTES: usize = 64 << 10;

pub fn read_text(path: &Path) -> Result<Arc<Source>> {
    let metadata = fs::metadata(path).in_file(path)?;
    if metadata.is_file() && (CHUNK_BYTES as u64..=Limit::FILE_BYTES).contains(&metadata.len()) {
        let file = File::open(path).in_file(path)?.take(metadata.len());
        if let Some(text) = decode_chunks(file, metadata.len()).in_file(path)? {
            return Ok(Source::new(path.into(), text));
        }
    }
    decode(path.into(), read_bytes(path)?)
}

pub fn read_stdin() -> Result<Arc<Source>> {
    decode(
        FileName::Stdin,
        read_capped(io::stdin().lock(), 0, &FileName::Stdin)?,
    )
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).in_file(path)?;
    // Opening a named pipe waits for a writer for ever. The shell's `<(command)` already has one.
    if !metadata.is_file() && !path.starts_with("/dev/fd") && path != Path::new("/dev/stdin") {
        return Err(Failure::NotAFile.in_file(path));
    }
    read_capped(
        File::open(path).in_file(path)?,
        metadata.len(),
        &path.into(),
    )
}

/// Reads to the end, whatever size was declared, but not past the limit.
pub fn read_capped(reader: impl Read, declared_size: u64, file: &FileName) -> Result<Vec<u8>> {
    let too_large = || Failure::Past(Limit::FileSize).in_file(file.clone());
    if declared_size > Limit::FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(declared_size as usize + 1);
    let size = reader
        .take(Limit::FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .in_file(file.clone())?;
    if size as u64 > Limit::FILE_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// Takes the bytes over where it can, since a copy would double what a large file needs.
pub fn decode<'a>(file: FileName, bytes: impl Into<Cow<'a, [u8]>>) -> Result<Arc<Source>> {
    let bytes = bytes.into();
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    if is_malformed || has_leading_nul(&text) {
        let position = text
            .split_once(char::REPLACEMENT_CHARACTER)
            .map(|(good, _)| Position::after(good.as_bytes()));
        return Err(Error {
            failure: Failure::NotUnicode,
            file: Some(file),
            position,
        });
    }
    let text = match text {
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes.into_owned()).unwrap_or_default()
        }
        converted => converted.into_owned(),
    };
    Ok(Source::new(file, text))
}

/// A large file is checked while each chunk is in the cache, which is several times faster. None
/// unless it is text: [`decode`] then says why.
fn decode_chunks(file: impl Read, size: u64) -> io::Result<Option<String>> {
    let mut decoder = UTF_8.new_decoder();
    let (mut text, mut piece) = (String::with_capacity(size as usize), String::new());
    let mut is_malformed = false;
    let mut decode = |chunk: &[u8], is_last| {
        piece.clear();
        piece.reserve(
            decoder
                .max_utf8_buffer_length(chunk.len())
                .unwrap_or_default(),
        );
        is_malformed |= decoder.decode_to_string(chunk, &mut piece, is_last).2;
        text.push_str(&piece);
    };
    for_each_chunk(file, |chunk| decode(chunk, false))?;
    decode(&[], true);
    Ok((!is_malformed && !has_leading_nul(&text)).then_some(text))
}

/// UTF-32, and UTF-16 with no byte-order mark, decode to text with a NUL beside each letter.
fn has_leading_nul(text: &str) -> bool {
    text.bytes().take(2).any(|byte| byte == 0)
}

pub fn for_each_chunk(reader: impl Read, mut take: impl FnMut(&[u8])) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(CHUNK_BYTES, reader);
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(());
        }
        take(chunk);
        reader.consume(length);
    }
}

/// Unpacks a gzip file, but not past the limit.
pub fn gunzip(file: &FileName, packed: &[u8]) -> Result<Vec<u8>> {
    read_capped(MultiGzDecoder::new(packed), 0, file).map_err(|error| match error.failure {
        Failure::Io(_) => Failure::BrokenGzip.in_file(file.clone()),
        _ => error,
    })
}
