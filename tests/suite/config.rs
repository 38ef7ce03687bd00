//! `caselens.toml`.

use caselens::load::Request;
use caselens::run::Control;
use serde_json::json;

use crate::support::*;

/// Version 1 of the format, as users have stored it. Every later release must open it.
const VERSION_1: &str = r#"version = 1

[[accept]]
rule = "leak/public-file"
case = "h1"
file = "statement.md"
reason = "published as the worked example"
"#;

fn published(config: &str) -> Folder {
    let folder = Folder::package();
    folder
        .write("statement.md", format!("`hello there`, `{SECRET_INPUT}`"))
        .write("caselens.toml", config);
    folder
}

#[test]
fn an_accepted_finding_is_counted_and_does_not_fail_the_check() {
    let folder = published(&format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")));
    let report = folder.check(&[]);
    assert_eq!(
        (
            &report.of("leak/")[0]["accepted"],
            &report.0["summary"]["accepted"]
        ),
        (&json!(true), &json!(1))
    );
    assert_eq!(
        [
            folder.run(&["check"]).code,
            folder.run(&["check", "--no-config"]).code
        ],
        [0, 1]
    );
}

#[test]
fn an_exception_that_matches_nothing_is_mentioned() {
    for (from, to) in [("h1", "h2"), ("statement.md", "template.py")] {
        let finished = published(&VERSION_1.replace(from, to)).run(&["check"]);
        assert!(
            finished.code == 1 && finished.stdout.contains("caselens.toml:4:8: the exception"),
            "{}",
            finished.stdout
        );
    }
}

#[test]
fn a_mistake_in_the_file_is_named() {
    let mistakes = [
        (
            "version = 1",
            "version = 2\nfuture = true",
            "unknown version 2",
        ),
        ("version = 1", "", "`version` is missing"),
        ("version = 1", "version = 1\nexec = 'true'", "`exec`"),
        ("case =", "cases =", "`cases`"),
        ("public-file", "public", "unknown rule `leak/public`"),
        ("published as the worked example", " ", "no `reason`"),
    ];
    for (from, to, message) in mistakes {
        let folder = published(&VERSION_1.replace(from, to));
        assert!(folder.refusal(&[]).contains(message), "{message}");
        assert_eq!(folder.run(&["check", "--no-config"]).code, 1);
    }
}

#[test]
fn a_reviewers_file_stands_in_for_the_packages_own() {
    let folder = Folder::new();
    for name in ["first/", "second/"] {
        folder.write_package(name);
        folder.write(
            &format!("{name}result.json"),
            result_with_summary(SECRET_INPUT).to_string(),
        );
    }
    let accept = |keys: &str| {
        format!("version = 1\n[[accept]]\n{keys}rule = 'leak/hidden-value'\nreason = 'agreed'")
    };
    folder
        .write("first/caselens.toml", accept(""))
        .write("caselens.toml", accept("package = 'second'\n"));
    let leaking = |report: &Report| {
        let open = report
            .of("leak/hidden-value")
            .into_iter()
            .filter(|leak| leak["accepted"] == false);
        Vec::from_iter(open.map(|leak| leak["package"].clone()))
    };

    let unflagged = folder.check(&[]);
    assert_eq!(leaking(&unflagged), ["second"]);
    assert!(
        unflagged.0["remarks"]
            .to_string()
            .contains("--config caselens.toml")
    );
    assert_eq!(
        leaking(&folder.check(&["--config", "caselens.toml"])),
        ["first"]
    );

    folder.write("caselens.toml", accept("package = 'third'\n"));
    let misspelled = folder.check(&["--config", "caselens.toml"]);
    assert!(
        misspelled.0["remarks"]
            .to_string()
            .contains("matches nothing")
    );
}

#[test]
fn the_entry_made_for_a_cause_accepts_it_once_it_has_a_reason() {
    let folder = published("version = 1\n");
    let request = Request {
        package: Some(folder.path().into()),
        ..Request::default()
    };
    let snapshot = request.load(&Control::default()).unwrap();
    let config = format!(
        "version = 1\n{}",
        snapshot.accept_entry(&snapshot.causes[0], false)
    );
    assert!(
        folder
            .write("caselens.toml", &config)
            .refusal(&[])
            .contains("no `reason`")
    );
    folder.write(
        "caselens.toml",
        config.replace("reason = \"\"", "reason = \"shown on purpose\""),
    );
    assert_eq!(
        folder.check(&[]).of("leak/")[0]["reason"],
        "shown on purpose"
    );
}

#[test]
fn data_is_named_in_the_file_whoever_the_exceptions_are_from() {
    let folder = Folder::package();
    folder
        .write("exam/final.jsonl", folder.read("hidden.jsonl"))
        .remove("hidden.jsonl")
        .write(
            "caselens.toml",
            "version = 1\n[data]\nhidden = ['.\\exam\\final.jsonl']\n",
        );
    assert_eq!(folder.check(&[]).cases(), (1, 2));
    assert_eq!(folder.check(&["--no-config"]).cases(), (1, 2));
    folder.write("caselens.toml", "version = 1\n[data]\nsecret = []\n");
    assert!(folder.refusal(&["--no-config"]).contains("`secret`"));
}
