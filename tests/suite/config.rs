//! `caselens.toml`.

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
