//! Which files are public, and how a public table is joined to the hidden labels.

use caselens::package::{Case, Hints, Package, Tree, read_predictions};
use itertools::Itertools;

use crate::support::*;

fn read(folder: &Folder) -> Package {
    Package::read(Tree::open(folder.path()).unwrap().into(), &Hints::default()).unwrap()
}

fn editorial() -> String {
    format!("Take this case:\n\n    {SECRET_INPUT}\n\nIt gives `{SECRET_ANSWER}`.\n")
}

/// Each hidden case's public inputs, then `|`, then the names of its secrets.
fn joined(files: &[(&str, &str)]) -> String {
    let folder = Folder::new();
    folder.write(
        "statement.md",
        "Learn from train.csv, and predict test.csv.",
    );
    for (name, content) in files {
        folder.write(name, content);
    }
    let show = |case: &Case| {
        let inputs = case.public_inputs().map(|cell| cell.text()).join(",");
        format!(
            "{inputs}|{}",
            case.secrets().map(|field| field.name).join(",")
        )
    };
    read(&folder).cases.iter().map(show).join(" ")
}

#[test]
fn a_statement_publishes_the_files_that_it_names_and_no_others() {
    let folder = Folder::package();
    let files =
        "train.csv,data/a.txt,data/b.txt,附件/样例 1.txt,private/key.txt,starter.py,helper.py";
    for name in files.split(',') {
        folder.write(name, "x");
    }
    folder
        .write("evaluate.py", "import helper")
        .write("submissions/good.py", "");
    for (statement, public) in [
        ("用train.csv训练。", "train.csv"),
        ("See `./Train.csv`, and a.txt.", "data/a.txt train.csv"),
        ("[all](data) of it", "data/a.txt data/b.txt"),
        ("数据在 data/目录下。", "data/a.txt data/b.txt"),
        ("数据在 data/别处.txt 中。", ""),
        (
            "[sample](附件/%E6%A0%B7%E4%BE%8B%201.txt)",
            "附件/样例 1.txt",
        ),
        ("Start from starter.py; helper.py scores it.", "starter.py"),
        (
            "The `data` is in pre_train.csv, train.csv.bak or data/c.txt.",
            "",
        ),
        ("https://example.invalid/train.csv and key.txt", ""),
        (
            "evaluate.py, hidden.jsonl, problem.json and submissions/good.py",
            "",
        ),
    ] {
        let package = read(folder.write("statement.md", statement));
        let mut names = package.public.iter().map(|file| &file.name);
        assert_eq!(names.join(" "), public, "{statement}");
    }
}

#[test]
fn a_file_a_folder_or_a_zip_from_anywhere_may_be_public() {
    let folder = Folder::new();
    folder.write_package("p/");
    folder
        .write("p/notes.md", editorial())
        .write("site/notes.md", editorial());
    folder.zip("site.zip", [("notes.md", editorial().as_bytes())]);
    assert_eq!(folder.check(&["p"]).leaked(), "");
    for path in ["p/notes.md", "site/notes.md", "site", "site.zip"] {
        assert_eq!(
            folder.check(&["p", "--public", path]).leaked(),
            "h1",
            "{path}"
        );
    }
    assert!(
        folder
            .refusal(&["p", "--public", "absent"])
            .contains("no such file")
    );
}

#[test]
fn a_public_file_that_cannot_be_read_is_named_and_a_figure_is_not() {
    let folder = Folder::package();
    folder.write(
        "statement.md",
        "![](plot.png) See guide.pdf, gbk.txt and cut.zip.",
    );
    for name in ["plot.png", "guide.pdf", "gbk.txt", "cut.zip"] {
        folder.write(name, b"\xb2\xe2");
    }
    let report = folder.check(&[]);
    let named = report.of("package/unread-data").into_iter();
    let mut named = named.map(|finding| finding["file"].as_str().unwrap());
    assert_eq!(named.join(" "), "cut.zip gbk.txt guide.pdf");
}

#[test]
fn only_a_ui_problem_keeps_its_template_private() {
    let folder = Folder::package();
    folder.write("template.py", editorial());
    assert_eq!(folder.check(&[]).leaked(), "h1");
    folder.write("problem.json", r#"{"kind": "ai", "submission_mode": "ui"}"#);
    assert_eq!(folder.check(&[]).leaked(), "");
}

#[test]
fn the_configuration_adds_files_and_never_makes_a_hidden_one_visible() {
    let folder = Folder::package();
    folder
        .write("final.csv", "id,input\nf1,x\n")
        .write("demo.csv", "id,input\nd1,y\n");
    let configure =
        |data: &str| folder.write("caselens.toml", format!("version = 1\n[data]\n{data}"));
    let lists = "visible = ['*.jsonl', 'demo.csv']\nhidden = ['final.csv']";
    assert_eq!(configure(lists).check(&[]).cases(), (2, 3));
    assert!(
        configure("public = ['../x']")
            .refusal(&[])
            .contains("leads out")
    );
}

#[test]
fn labels_are_joined_to_the_test_set_by_id_or_by_order() {
    let labels = ("hidden_labels.csv", "PlotId,crop\n1,rye\n2,oat\n");
    let train = ("train.csv", "PlotId,rain,crop\n1,50,oat\n2,60,rye\n");
    for test in [
        "PlotId,rain\n2,20\n1,10\n",
        "PlotId,rain,crop\n2,20,oat\n1,10,rye\n",
        "rain\n10\n20\n",
    ] {
        assert_eq!(
            joined(&[labels, train, ("test.csv", test)]),
            "10|crop 20|crop"
        );
    }
    assert_eq!(joined(&[labels, train]), "|crop |crop");
}

#[test]
fn inputs_are_no_secret_only_if_the_public_table_has_the_same() {
    let hidden = ("hidden.csv", "id,crop,rain\n1,rye,10\n2,oat,20\n");
    let with_test = |test| joined(&[hidden, ("test.csv", test)]);
    assert_eq!(with_test("id,rain\n1,10.0\n2,20.0\n"), "|crop |crop");
    assert_eq!(with_test("id,rain\n1,70\n2,80\n"), "|crop,rain |crop,rain");
}

#[test]
fn predictions_are_read_in_any_format() {
    for (name, content) in [
        ("p.csv", "id,guess\n2,oat\n"),
        ("p.txt", "label\nrye\noat\n"),
        ("p.jsonl", r#"{"id": 2, "value": "oat"}"#),
        ("p.json", r#"["rye", "oat"]"#),
    ] {
        let predictions = read_predictions(name.into(), content.into()).unwrap();
        assert_eq!(predictions["2"].json().text(), "oat", "{name}");
    }
}
