//! Properties, on seeded random input.

use std::path::Path;

use base64::prelude::*;
use caselens::audit::{Finding, audit};
use caselens::outcome::Outcome;
use caselens::package::{Hints, Package, Tree};
use caselens::source::Source;
use caselens::source::json::{self, Json};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

fn package_at(path: &Path) -> caselens::error::Result<Package> {
    Package::read(Tree::open(path)?.into(), &Hints::default())
}

fn leaks(folder: &Folder, result: &str) -> Vec<Finding> {
    let package = package_at(folder.path()).unwrap();
    let outcomes = Outcome::read(&Source::unnamed(result)).unwrap();
    audit(Some(&package), &outcomes)
        .findings
        .into_iter()
        .filter(Finding::is_leak)
        .collect()
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        ".{0,8}".prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 32, 5, |inner| {
        let object = prop::collection::btree_map(".{0,4}", inner.clone(), 0..5)
            .prop_map(|members| Value::Object(members.into_iter().collect()));
        prop_oneof![
            prop::collection::vec(inner, 0..5).prop_map(Value::from),
            object
        ]
    })
}

/// Text that is near enough to each format to get past its first check.
fn fragments() -> impl Strategy<Value = String> {
    const PIECES: [&str; 36] = [
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        "\"",
        "\\",
        "\\u",
        "\\x",
        "d83d",
        "\n",
        "\r\n",
        " ",
        "\t",
        ";",
        "- ",
        "&a ",
        "*a",
        "%E4",
        "==",
        "汉",
        "😀",
        "1",
        "-",
        ".0",
        "NaN",
        "\"id\"",
        "\"cases\"",
        "\"score\"",
        "h1",
        "---RESULT---\n",
        "{\"type\":\"call\",\"args\":",
        "violet otters ",
        "dmlvbGV0IG90dGVycw",
        "\0",
    ];
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..40)
        .prop_map(|pieces| pieces.concat())
}

fn sentence() -> impl Strategy<Value = String> {
    prop::collection::vec(
        prop_oneof!["[a-z]{4,9}", "[一-龥]{2,4}", "[1-9][0-9]{3}"],
        6..12,
    )
    .prop_map(|words| words.join(" "))
}

fn spelled(text: &str, form: usize) -> String {
    let ascii = || {
        text.chars()
            .map(|c| {
                if c.is_ascii() {
                    c.to_string()
                } else {
                    format!("\\u{:04x}", u32::from(c))
                }
            })
            .collect::<String>()
    };
    match form {
        0 => text.to_owned(),
        1 => ascii(),
        2 => ascii().replace('\\', "\\\\"),
        3 => text.to_uppercase().replace(' ', ",\n    "),
        4 => BASE64_STANDARD.encode(text),
        5 => text.bytes().map(|byte| format!("{byte:02x}")).collect(),
        _ => text
            .bytes()
            .map(|byte| {
                if byte.is_ascii_alphanumeric() {
                    char::from(byte).into()
                } else {
                    format!("%{byte:02X}")
                }
            })
            .collect(),
    }
}

fn assert_spans(value: Json<'_>, expected: &Value) {
    assert_eq!(
        &serde_json::from_str::<Value>(value.raw()).unwrap(),
        expected
    );
    value
        .items()
        .zip(0..)
        .for_each(|(item, index)| assert_spans(item, &expected[index]));
    value
        .members()
        .for_each(|member| assert_spans(member.value, &expected[&*member.name()]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(96, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_span_points_at_its_own_value(value in any_json(), pretty: bool) {
        let text = if pretty { format!("{value:#}") } else { value.to_string() };
        assert_spans(json::parse(&Source::unnamed(text).whole()).unwrap().root.json(), &value);
    }

    #[test]
    fn no_bytes_make_a_reader_or_the_audit_panic(data in fragments(), result in fragments(), noise: Vec<u8>, summary in fragments()) {
        let folder = Folder::package();
        for name in ["hidden_a.jsonl", "hidden_b.json", "hidden.csv", "hidden.yaml", "hidden/1.in", "statement.md", "problem.json"] {
            folder.write(name, format!(" \n{data}"));
        }
        folder.write("cases.sqlite", &noise).write("p.zip", &noise).rows("hidden_c.jsonl", [json!({"id": data, "input": summary, "expected": result})]);
        prop_assert!(package_at(&folder.join("p.zip")).is_err());
        let package = package_at(folder.path()).ok();
        for text in [result.clone(), output(&format!("{data}{summary}{result}"), &result_with_summary(summary))] {
            for finding in audit(package.as_ref(), &Outcome::read(&Source::unnamed(text)).unwrap_or_default()).findings {
                prop_assert!(finding.location().line() != Some(0));
                prop_assert!(finding.place().into_iter().chain(finding.secrets()).all(|place| place.source.text().get(place.span.range()).is_some()));
            }
        }
    }

    #[test]
    fn a_planted_value_is_found_at_its_span(inputs in prop::collection::vec(sentence(), 3..6), form in 0..7_usize) {
        let folder = Folder::new();
        folder.rows("hidden.jsonl", inputs.iter().zip(1..).map(|(input, n)| json!({"id": n, "input": input})));
        let planted = spelled(&inputs[1], form);
        let found = leaks(&folder, &output(&format!("oops: '{planted}' again"), &json!({"score": 0})));
        let found: Vec<_> = found.iter().map(|leak| (leak.case_id.as_deref().unwrap(), leak.place().unwrap().text())).collect();
        prop_assert_eq!(found, [("2", planted.as_str())]);
    }

    #[test]
    fn a_report_made_of_public_text_has_no_leak(
        preamble in sentence(),
        inputs in prop::collection::vec(sentence(), 6),
        picks in prop::collection::vec((0..3_usize, 0..7_usize), 1..6),
    ) {
        let folder = Folder::new();
        let rows: Vec<_> = inputs.iter().zip(0..).map(|(input, n)| json!({"id": format!("c{n}"), "input": format!("{preamble} {input}"), "expected": n % 2})).collect();
        folder.rows("visible.jsonl", rows[..3].to_vec()).rows("hidden.jsonl", rows[3..].to_vec());
        let log: Vec<_> = picks.iter().map(|(row, form)| spelled(rows[*row]["input"].as_str().unwrap(), *form)).collect();
        prop_assert_eq!(leaks(&folder, &output(&log.join("\n"), &result_with_summary(preamble))).len(), 0);
    }

    #[test]
    fn saving_a_package_in_another_form_keeps_its_findings(inputs in prop::collection::vec(sentence(), 2..5), leaked in 0..2_usize) {
        let rows = || inputs.iter().zip(1..).map(|(input, n)| (format!("h{n}"), input));
        let lines = |line: &dyn Fn(String, &String) -> String| rows().map(|(id, input)| line(id, input)).collect::<String>();
        let forms = [
            ("hidden.jsonl", lines(&|id, input| format!("{}\r\n", json!({"id": id, "input": input})))),
            ("hidden.csv", format!("\u{feff}ID;Input\n{}", lines(&|id, input| format!("{id};\"{input}\"\n")))),
            ("hidden.yml", lines(&|id, input| format!("- id: {id}\n  input: '{input}'\n"))),
        ];
        for (name, content) in forms {
            let folder = Folder::new();
            let found = leaks(folder.write(name, &content), &result_with_summary(inputs[leaked].as_str()).to_string());
            prop_assert_eq!(found.iter().map(|leak| leak.case_id.clone().unwrap()).collect::<Vec<_>>(), [format!("h{}", leaked + 1)]);
            let start = found[0].secrets()[0].location().start.unwrap();
            let there: String = content.lines().nth(start.line - 1).unwrap().chars().skip(start.column - 1).collect();
            prop_assert!(there.trim_start_matches('\'').starts_with(&inputs[leaked]), "{name}: {there}");
        }
    }
}
