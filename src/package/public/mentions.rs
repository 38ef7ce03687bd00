//! Finds the files that a statement links to or names.

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use crate::package::PackageFile;
use crate::source::Place;
use crate::source::json::unescape;

/// A bare name in the statement doesn't mean a file that is kept in one of these.
const PRIVATE_FOLDERS: [&str; 7] = [
    "private",
    "secret",
    "hidden",
    "raw",
    "answers",
    "solution",
    "solutions",
];

/// The names of those `files` that the statement mentions, by their paths or by a folder's.
pub fn mentioned<'a>(statement: &[Place], files: &'a [PackageFile]) -> HashSet<&'a str> {
    let (spellings, meant): (Vec<_>, Vec<_>) = spellings(files).into_iter().unzip();
    let finder = AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .match_kind(MatchKind::LeftmostLongest)
        .ascii_case_insensitive(true)
        .build(&spellings);
    let Ok(finder) = finder else {
        return HashSet::default();
    };
    let mut found = HashSet::default();
    for text in statement.iter().map(as_read) {
        for mention in finder.find_iter(&text) {
            let (before, rest) = text.split_at(mention.start());
            let (path, after) = rest.split_at(mention.len());
            if is_whole_path(before, path, after) {
                found.insert(mention.pattern().as_usize());
            }
        }
    }
    let files = found.into_iter().flat_map(|spelling| &meant[spelling]);
    files.copied().collect()
}

/// Each way to write a file or a folder, with the files that it stands for.
fn spellings(files: &[PackageFile]) -> HashMap<&str, Vec<&str>> {
    let mut by_path = HashMap::<_, Vec<_>>::default();
    let mut by_bare_name = HashMap::<_, Vec<_>>::default();
    for name in files.iter().map(|file| file.name.as_str()) {
        let folders = name.match_indices('/').map(|(slash, _)| &name[..slash]);
        for path in folders.chain([name]).filter(|path| !path.is_empty()) {
            by_path.entry(path).or_default().push(name);
        }
        if let Some((folder, bare)) = name.rsplit_once('/')
            && bare.contains('.')
            && !folder.split('/').any(is_private)
        {
            by_bare_name.entry(bare).or_default().push(name);
        }
    }
    for (bare, names) in by_bare_name {
        if names.len() == 1 {
            by_path.entry(bare).or_insert(names);
        }
    }
    by_path
}

fn is_private(folder: &str) -> bool {
    (PRIVATE_FOLDERS.iter()).any(|private| folder.eq_ignore_ascii_case(private))
}

/// Whether `path` is all that is named here, and not a part of a longer name, a URL or a sentence.
fn is_whole_path(before: &str, path: &str, after: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-/".contains(c);
    let continues = |rest: &str| {
        rest.strip_prefix('.')
            .unwrap_or(rest)
            .starts_with(is_in_name)
    };
    let before = before.strip_suffix("./").unwrap_or(before);
    let (has_slash, after) = match after.strip_prefix('/') {
        Some(after) => (true, after),
        None => (false, after),
    };
    let goes_on = if has_slash {
        // Chinese goes on without a space, so only an extension or a slash shows a longer path.
        let rest = after.trim_start_matches(char::is_alphanumeric);
        after.starts_with(is_in_name) || continues(rest) || rest.starts_with(['*', '<', '{'])
    } else {
        continues(after)
    };
    let has_started = before.ends_with(is_in_name)
        || before
            .strip_suffix('.')
            .is_some_and(|rest| rest.ends_with(is_in_name));
    // `data` alone is a word, or a variable's name, unless it is the target of a link.
    let is_path = has_slash || path.contains(['.', '/']) || before.ends_with("](");
    is_path && !has_started && !goes_on
}

/// The text with the escapes of JSON, URLs and Markdown undone.
fn as_read(place: &Place) -> String {
    let is_in_json = place.text_before().ends_with('"');
    let text = if is_in_json {
        unescape(place.text())
    } else {
        place.text().into()
    };
    let decoded = percent_decode_str(&text).decode_utf8_lossy();
    decoded.replace("\\_", "_")
}
