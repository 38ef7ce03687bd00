use std::fs;
use std::io::Write;

use tempfile::TempDir;

use super::*;
use crate::package::Hints;

const SWAP: [Move; 2] = [
    Move {
        to: Idx::new(0),
        from: Idx::new(1),
    },
    Move {
        to: Idx::new(1),
        from: Idx::new(0),
    },
];

fn save(folder: &TempDir, files: Rewritten) -> Package {
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    Package::read(Tree::open(folder.path()).unwrap().into(), &Hints::default()).unwrap()
}

fn texts(files: &[(&str, &str)]) -> Rewritten {
    let file = |(name, text): &(&str, &str)| (name.to_string(), text.as_bytes().to_vec());
    files.iter().map(file).collect()
}

/// Each case as its id and the text of its public inputs and secrets.
fn summary(package: &Package) -> String {
    let case = |case: &Case| {
        let public = case.public_inputs().map(Cell::text);
        let texts = public.chain(case.secrets().map(|field| field.value.text()));
        format!(
            "{}={}",
            case.id,
            texts.map(|text| text.trim().to_owned()).join(">")
        )
    };
    package.cases.iter().map(case).join(" ")
}

fn database() -> Vec<u8> {
    let mut database = rusqlite::Connection::open_in_memory().unwrap();
    let script = "CREATE TABLE hidden (id PRIMARY KEY, Input UNIQUE, expected) WITHOUT ROWID;
                  INSERT INTO hidden VALUES (1, 'ant', 6), (2, 'cow, calf', 4);
                  CREATE TRIGGER guard BEFORE DELETE ON hidden BEGIN SELECT RAISE(ABORT, 'no'); END";
    database.execute_batch(script).unwrap();
    database.serialize(rusqlite::MAIN_DB).unwrap().to_vec()
}

/// The same two cases in each way that they can be stored.
fn every_layout() -> Vec<Rewritten> {
    let jsonl = "{\"id\": 1, \"input\": \"ant\", \"expected\": 6}\n\
                 {\"expected\": 4, \"input\": \"cow, calf\", \"id\": 2}\n";
    let csv = "\u{feff}id,input,expected\r\n1,ant,6\r\n2,\"cow, calf\",4\r\n";
    let pairs = [
        ("hidden/1.in", "ant\n"),
        ("hidden/1.out", "6\n"),
        ("hidden/2.in", "cow, calf\n"),
        ("hidden/2.ans", "4\n"),
    ];
    let first = ("cases/hidden/1.json", r#"{"input": "ant", "expected": 6}"#);
    let second = (
        "cases/hidden/2.json",
        "{\n\"input\": \"cow, calf\",\n\"expected\": 4}",
    );
    let yaml = "- {id: 1, input: ant, expected: 6, weight: .inf}\n\
                - id: 2\n  input: |\n    cow, calf\n  expected: 4\n";
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packer.write_all(jsonl.as_bytes()).unwrap();
    let utf16 = csv.encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![
        texts(&[("hidden.jsonl", jsonl)]),
        texts(&[("hidden.csv", csv)]),
        texts(&[("hidden.yaml", yaml)]),
        texts(&[("hidden.json", r#"{"ant": 6, "cow, calf": 4}"#)]),
        texts(&[
            ("hidden_inputs.txt", "ant\ncow, calf"),
            ("hidden_labels.txt", "6\n4"),
        ]),
        texts(&[first, second]),
        texts(&pairs),
        texts(&[first, pairs[2], pairs[3]]),
        [texts(&pairs), texts(&[("hidden.jsonl", jsonl)])].concat(),
        texts(&[
            ("hidden_labels.csv", "id,legs\n1,6\n2,4\n"),
            ("test.csv", "id,animal\n2,\"cow, calf\"\n1,ant\n"),
            ("statement.md", "Predict test.csv."),
        ]),
        vec![("hidden.jsonl.gz".into(), packer.finish().unwrap())],
        vec![("hidden.csv".into(), utf16)],
        vec![("cases.sqlite".into(), database())],
    ]
}

fn for_every_layout(expected: &str, rewrite: impl Fn(&Package) -> Option<Rewritten>) {
    for files in every_layout() {
        let folder = TempDir::new().unwrap();
        let package = save(&folder, files.clone());
        let name = &files[0].0;
        assert_eq!(summary(&package), "1=ant>6 2=cow, calf>4", "{name}");
        let rewritten = rewrite(&package).unwrap();
        assert!(rewritten.iter().all(|file| !files.contains(file)), "{name}");
        assert_eq!(summary(&save(&folder, rewritten)), expected, "{name}");
    }
}

#[test]
fn contents_move_and_ids_stay() {
    for_every_layout("1=cow, calf>4 2=ant>6", |package| {
        package.rewrite(&SWAP, Moved::Contents)
    });
}

#[test]
fn answers_move_alone() {
    for_every_layout("1=ant>4 2=cow, calf>6", |package| {
        package.rewrite(&SWAP, Moved::Answers)
    });
}

#[test]
fn a_field_that_only_one_case_has_moves_too_and_its_tags_stay() {
    let rows = r#"{"id": 1, "input": 5, "tags": ["a"], "note": "odd"}
{"id": 2, "input": 8}"#;
    let swapped = r#"{"id": 1, "tags": ["a"], "input": 8}
{"id": 2, "input": 5, "note": "odd"}"#;
    let folder = TempDir::new().unwrap();
    let package = save(&folder, texts(&[("hidden.jsonl", rows)]));
    let rewritten = package.rewrite(&SWAP, Moved::Contents);
    assert_eq!(rewritten, Some(texts(&[("hidden.jsonl", swapped)])));
}

#[test]
fn a_case_that_does_not_fit_is_refused() {
    let folder = TempDir::new().unwrap();
    let files = [
        ("hidden_a.csv", "id,x,label\na,1,2"),
        ("hidden_b.csv", "id,y,z,label\nb,1,2,3"),
    ];
    assert_eq!(
        save(&folder, texts(&files)).rewrite(&SWAP, Moved::Contents),
        None
    );
}
