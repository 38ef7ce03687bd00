//! Public files as they are saved, laid out, or missing.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;

use super::packages::*;
use crate::support::*;

fn unread(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    let report = folder.check(arguments);
    let findings = report.of("package/unread-data").into_iter();
    findings
        .map(|it| it["file"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_copy_is_found_however_each_table_was_saved() {
    let mut problem = Prediction::fruit();
    problem.train[9] = problem.test[4].clone();
    type Edit = fn(&str) -> String;
    let edits: [(&str, Edit); 5] = [
        ("train.csv", |text| text.replace(',', ";").replace('.', ",")),
        ("train.csv", |text| text.split_once('\n').unwrap().1.into()),
        ("test.csv", |text| text.lines().skip(1).sorted().join("\n")),
        ("test.csv", |text| {
            text.replacen('\n', "\n-,g,g,mm,mm\n", 1) + "Total,1,2,3,4"
        }),
        ("hidden_labels.csv", |text| {
            text.replace("t21,", "id,label\nt21,")
        }),
    ];
    for (number, (name, edit)) in edits.into_iter().enumerate() {
        let folder = problem.write();
        let report = folder.write(name, edit(&folder.read(name))).check(&[]);
        assert_eq!(
            (&*report.leaked(), report.cases().1),
            ("t5", 40),
            "{number}"
        );
    }
}

#[test]
fn ids_join_as_floats_and_across_shards() {
    let mut problem = Prediction::fruit();
    problem.train[9] = problem.test[30].clone();
    let folder = problem.write();
    folder.write(
        "hidden_labels.csv",
        folder.read("hidden_labels.csv").replace("\nt", "\n"),
    );
    let text = folder.read("test.csv");
    let (header, rows) = text.split_once('\n').unwrap();
    let rows = rows
        .lines()
        .map(|row| row[1..].replacen(',', ".0,", 1))
        .collect_vec();
    for (shard, rows) in rows.chunks(15).enumerate() {
        folder.write(
            &format!("data/test-{shard}.csv"),
            format!("{header}\n{}", rows.join("\n")),
        );
    }
    folder
        .remove("test.csv")
        .write("statement.md", "Get train.csv and `data/`.");
    assert_eq!(leaked(&folder), "31");
}

#[test]
fn a_test_table_that_does_not_join_is_unread() {
    let folder = Prediction::fruit().write();
    assert!(unread(&folder, &[]).is_empty());
    folder.write("test.csv", folder.read("test.csv").replace("\nt", "\nrow"));
    assert_eq!(unread(&folder, &[]), ["test.csv"]);
    assert_eq!(unread(folder.write("test.csv", ""), &[]), ["test.csv"]);
}

#[test]
fn a_link_to_data_that_is_not_here_is_unread() {
    let folder = Folder::package();
    for (statement, missing) in [
        ("[data](data/train.csv)", 1),
        ("见 https://example.org/d/train.parquet?dl=1。", 1),
        ("<a href=\"all.zip\">all</a>\n\n[more]: more.npz", 2),
        (
            "Upload `out.csv`. [Samples](visible.jsonl), [a paper](a.pdf), https://example.in",
            0,
        ),
    ] {
        assert_eq!(
            unread(folder.write("statement.md", statement), &[]).len(),
            missing,
            "{statement}"
        );
    }
    folder.write("statement.md", "[data](https://example.org/train.csv)");
    folder.write("download/train.csv", "text,label\nhi,a\n");
    assert!(unread(&folder, &["--public", "download"]).is_empty());
}

#[test]
fn a_file_that_a_case_names_is_part_of_it() {
    let folder = Folder::package();
    let named = |extension: &str| {
        let row = |n| json!({"id": format!("h{n}"), "page": format!("pages/{n}.{extension}"), "expected": n});
        folder.rows("hidden.jsonl", [row(1), row(2)])
    };
    folder
        .write("pages/1.txt", "a short page")
        .write("pages/2.txt", SECRET_INPUT);
    folder.write("result.json", result_with_summary(SECRET_INPUT).to_string());
    assert_eq!(leaked(named("txt")), "h2");
    assert!(unread(&folder, &[]).is_empty());
    folder.write("pages/1.png", "").write("pages/2.png", "");
    assert_eq!(unread(named("png"), &[]), ["pages/1.png"]);
}

#[test]
fn subtask_folders_may_each_count_from_one_and_have_settings() {
    let folder = Folder::package();
    folder.remove("hidden.jsonl");
    for (name, content) in [
        ("easy/1.in", "3 4"),
        ("easy/1.out", "7"),
        ("easy/1.desc", "small numbers"),
        ("hard/1.in", "30 40"),
        ("hard/1.out", "70"),
        ("hard/config.yaml", "score: 60"),
    ] {
        folder.write(&format!("hidden/{name}"), content);
    }
    let cases = [
        entry("v1", false),
        entry("easy/1", true),
        entry("hard-1", true),
    ];
    folder.write(
        "result.json",
        json!({"score": 0, "details": {"cases": cases}}).to_string(),
    );
    let report = folder.check(&[]);
    assert_eq!(report.cases(), (1, 2));
    assert!(
        report
            .rules()
            .iter()
            .all(|rule| !rule.starts_with("package/")),
        "{:?}",
        report.rules()
    );
}

#[test]
fn a_folder_of_files_gives_answers_away_as_one_cause() {
    type Layout = fn(&str, &str) -> (String, String);
    let layouts: [(Layout, usize); 5] = [
        (|id, _| (format!("test/{id}.png"), String::new()), 0),
        (
            |id, label| (format!("test/{label}/{id}.png"), String::new()),
            40,
        ),
        (
            |id, label| (format!("test/{}_{id}.wav", label.len()), String::new()),
            40,
        ),
        (
            |id, label| {
                (
                    format!("test/{id}.json"),
                    json!({"box": {"kind": label}}).to_string(),
                )
            },
            40,
        ),
        (
            |id, label| {
                (
                    format!("test/{id}.xml"),
                    format!("<a><name>{label}</name></a>"),
                )
            },
            40,
        ),
    ];
    let problem = Prediction::fruit();
    for (layout, leaks) in layouts {
        let folder = problem.write();
        folder
            .write("statement.md", "Get `test/`.")
            .remove("train.csv")
            .remove("test.csv");
        for (row, number) in problem.test.iter().zip(1..) {
            let (name, content) = layout(&format!("t{number}"), &row.label);
            folder.write(&name, content);
        }
        let report = folder.check(&[]);
        assert_eq!(report.of("leak/public-file").len(), leaks);
        let causes = report
            .causes()
            .iter()
            .filter(|it| it["rule"] == "leak/public-file");
        assert!(
            causes
                .map(|cause| &cause["file"])
                .eq(["test"].iter().take(leaks))
        );
    }
}

#[test]
fn short_sentences_are_copies_when_many_are_on_both_sides() {
    let who = ["我", "他", "妈妈", "老师", "同事", "朋友", "哥哥", "邻居"];
    let when = ["今天", "昨天", "刚才", "周末", "早上", "晚上"];
    let what = [
        "很开心",
        "很难过",
        "笑了",
        "哭了",
        "很满意",
        "生气了",
        "得奖了",
        "迟到了",
    ];
    let rows = itertools::iproduct!(who, when, what.iter().zip(0..));
    let mut rows = rows
        .map(|(who, when, (what, n))| Row::new(&[[who, when, what].concat()], n % 2))
        .collect_vec();
    Rng::with_seed(1).shuffle(&mut rows);
    for copied in [0, 45] {
        let (train, test) = (rows[150 - copied..].to_vec(), rows[..150].to_vec());
        assert_eq!(leak_count(&Prediction { train, test }.write()), copied);
    }
}

#[test]
fn copies_of_under_one_row_in_a_hundred_are_overlap() {
    let mut rng = Rng::with_seed(1);
    let rows = (0..400)
        .map(|n| Row::new(&[sentence(&mut rng)], n % 7))
        .collect_vec();
    for (copied, counts) in [(1, [0, 1]), (2, [2, 0])] {
        let (train, test) = (rows[200 - copied..].to_vec(), rows[..200].to_vec());
        let report = Prediction { train, test }.write().check(&[]);
        assert_eq!(
            ["leak/public-file", "package/overlap"].map(|rule| report.of(rule).len()),
            counts
        );
    }
}

#[test]
fn a_long_text_with_words_added_at_both_ends_is_a_copy() {
    let mut rng = Rng::with_seed(1);
    let mut text = || (0..8).map(|_| sentence(&mut rng)).join(" ");
    let mut hidden = (0..30).map(|n| case(text(), n)).collect_vec();
    let sample = text();
    hidden[4].0 = format!("dear all {sample} with thanks and the best of wishes to you").into();
    assert_eq!(leaked(&code_problem(&[case(sample, 4)], &hidden)), "h5");
}
