//! Steps over JSON that is known to be well formed, as fast as it can be done.

pub fn end_of_value(bytes: &[u8], start: usize) -> usize {
    let mut depth = 0_usize;
    let mut at = start;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'"' => at = end_of_string(bytes, at),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ => {
                at += bytes[at..]
                    .iter()
                    .take_while(|byte| !matches!(byte, b',' | b']' | b'}' | ..=b' '))
                    .count()
            }
        }
        if depth == 0 {
            break;
        }
    }
    at
}

pub fn end_of_string(bytes: &[u8], mut at: usize) -> usize {
    loop {
        // Most strings are short keys, for which `memchr` is slow to start.
        let near = bytes.len().min(at + 24);
        at = next_special(&bytes[..near], at);
        if at == near {
            at += memchr::memchr2(b'"', b'\\', &bytes[at..]).unwrap_or(bytes.len() - at);
        }
        match bytes.get(at) {
            Some(b'"') => return at + 1,
            Some(_) => at += 2,
            None => return bytes.len(),
        }
    }
}

/// The offset of the next quote, backslash or control, or the end. It looks at eight bytes at a time.
pub fn next_special(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 0xFF;
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & (ONES * 0x80);
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*chunk);
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        let special = equal(b'"') | equal(b'\\') | below(word, 0x20);
        if special != 0 {
            return at + special.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    (at..bytes.len())
        .find(|&at| matches!(bytes[at], b'"' | b'\\' | ..0x20))
        .unwrap_or(bytes.len())
}
