//! What the fuzzer tries. Each target panics on a fault, and says whether it could use its input.

use std::hint::black_box;
use std::io::{Cursor, Write};
use std::sync::Arc;

use caselens::audit::audit;
use caselens::idx::Idx;
use caselens::messages::Lang;
use caselens::outcome::Outcome;
use caselens::package::{Case, Hints, Move, Moved, Package, Tree};
use caselens::platform::{Version, View, Viewer};
use caselens::source::json::{self, Json, Kind};
use caselens::source::{FileName, Source, file};
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub type Target = fn(&[u8]) -> bool;

pub const TARGETS: [(&str, Target); 17] = [
    ("json", json_reader),
    ("log", log_reader),
    ("cases-json", |input| data("hidden.json", input)),
    ("jsonl", |input| data("hidden.jsonl", input)),
    ("csv", |input| data("hidden.csv", input)),
    ("tsv", |input| data("hidden.tsv", input)),
    ("yaml", |input| data("hidden.yaml", input)),
    ("text", plain_text),
    ("sqlite", |input| data("cases.sqlite", input)),
    ("npy", |input| data("hidden.npy", input)),
    ("npz", |input| data("hidden.npz", input)),
    ("pickle", |input| data("hidden.pkl", input)),
    ("parquet", |input| data("hidden.parquet", input)),
    ("xlsx", |input| data("hidden.xlsx", input)),
    ("gz", |input| data("hidden.jsonl.gz", input)),
    ("zip", zipped_package),
    ("search", search),
];

/// Parts an input that stands for several files.
const FORM_FEED: u8 = 0x0c;

/// Whatever serde_json reads, which the judge parses with, we read as the same value.
fn json_reader(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let theirs = serde_json::from_str::<Value>(&text).ok();
    let Ok(document) = json::parse(&Source::unnamed(text).whole()) else {
        assert_eq!(theirs, None);
        return false;
    };
    let root = document.root.json();
    let ours = value_of(root);
    let pretty = serde_json::from_str::<Value>(&json::pretty(root)).ok();
    if let Some(theirs) = theirs {
        assert!(document.nonstandard.is_none());
        assert_eq!(ours, theirs);
        assert_eq!(pretty, Some(theirs));
    }
    true
}

fn value_of(json: Json<'_>) -> Value {
    match json.kind() {
        Kind::Array => json.items().map(value_of).collect(),
        Kind::Object => json
            .members()
            .map(|member| (member.name(), value_of(member.value)))
            .collect(),
        Kind::String => json.text().into(),
        Kind::Null | Kind::Bool | Kind::Number => json.raw().parse().unwrap_or_default(),
    }
}

/// Whatever is read as a result, each viewer's share of it is JSON.
fn log_reader(input: &[u8]) -> bool {
    let Some(outcomes) = outcomes(input) else {
        return false;
    };
    for outcome in &outcomes {
        for viewer in [Viewer::Practice, Viewer::Contest] {
            let details = View::new(outcome, viewer, Version::Latest).to_json();
            json::parse(&Source::unnamed(details).whole()).unwrap();
        }
    }
    check(None, &outcomes);
    true
}

/// A file that is written again for a probe, with no case moved, still holds the same cases.
fn data(name: &str, input: &[u8]) -> bool {
    let Some(original) = package([(name, input)]) else {
        return false;
    };
    let cases = (0..original.cases.len()).map(Idx::new);
    let in_place: Vec<_> = cases.map(|to| Move { to, from: to }).collect();
    for (_, content) in original
        .rewrite(&in_place, Moved::Contents)
        .unwrap_or_default()
    {
        let rewritten = package([(name, &content[..])]).unwrap();
        assert_eq!(values(&rewritten), values(&original));
    }
    check_package(Some(original), &[])
}

fn values(package: &Package) -> Vec<String> {
    let fields = package.cases.iter().flat_map(Case::fields);
    fields
        .map(|field| value_of(field.value).to_string())
        .collect()
}

fn plain_text(input: &[u8]) -> bool {
    let names = ["hidden.txt", "hidden/1.in", "hidden/1.out"];
    check_package(package(names.into_iter().zip(parts(input))), &[])
}

fn zipped_package(input: &[u8]) -> bool {
    let mut zip = tempfile::NamedTempFile::new().unwrap();
    zip.write_all(input).unwrap();
    check_package(Tree::open(zip.path()).ok().and_then(read), &[])
}

fn search(input: &[u8]) -> bool {
    let mut parts = parts(input);
    let Some(outcomes) = parts.next().and_then(outcomes) else {
        return false;
    };
    let names = [
        "hidden.jsonl",
        "visible.jsonl",
        "statement.md",
        "evaluate.py",
    ];
    check_package(package(names.into_iter().zip(parts)), &outcomes)
}

fn parts(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.split(|byte| *byte == FORM_FEED)
}

fn outcomes(input: &[u8]) -> Option<Vec<Outcome>> {
    Outcome::read(&file::decode(FileName::Stdin, input).ok()?).ok()
}

/// The files go through a zip in memory, which is much faster than a folder.
fn package<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Option<Package> {
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, stored).unwrap();
        zip.write_all(content).unwrap();
    }
    read(Tree::unzip("package.zip", zip.finish().unwrap().into_inner()).ok()?)
}

fn read(tree: Tree) -> Option<Package> {
    Package::read(Arc::new(tree), &Hints::default()).ok()
}

fn check_package(package: Option<Package>, outcomes: &[Outcome]) -> bool {
    let Some(package) = package else {
        return false;
    };
    check(Some(&package), outcomes);
    !package.cases.is_empty()
}

/// Audits, and then words and places each finding as a report does.
fn check(package: Option<&Package>, outcomes: &[Outcome]) {
    for finding in &audit(package, outcomes).findings {
        black_box(finding.location());
        black_box(Lang::En.message(finding, true));
        black_box(Lang::Zh.evidence(finding));
    }
}
