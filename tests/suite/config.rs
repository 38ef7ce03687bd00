//! `caselens.toml`.

use caselens::load::Request;
use caselens::run::Control;
use serde_json::{Value, json};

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
        .write("result.json", clean_result().to_string())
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
        (
            "rule = \"leak/public-file\"",
            "",
            "neither `rule` nor `cause`",
        ),
        ("case = \"h1\"", "cases = 1", "need a `cause`"),
        ("version = 1", "version = 1\nexec = 'true'", "`exec`"),
        ("case =", "kase =", "`kase`"),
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

/// What `a` copies for the worst cause.
fn entry_for(folder: &Folder) -> String {
    let request = Request {
        package: Some(folder.path().into()),
        ..Request::default()
    };
    let snapshot = request.load(&Control::default()).unwrap();
    snapshot.accept_entry(&snapshot.causes[0], false)
}

fn agree_to_worst(folder: &Folder) {
    let entry = entry_for(folder).replace("reason = \"\"", "reason = 'agreed'");
    folder.write("caselens.toml", entry);
}

#[test]
fn the_entry_made_for_a_cause_accepts_it_in_a_new_file_once_it_has_a_reason() {
    let folder = published("");
    folder.write("caselens.toml", entry_for(&folder));
    assert!(folder.refusal(&[]).contains("no `reason`"));
    agree_to_worst(folder.remove("caselens.toml"));
    let report = folder.check(&[]);
    assert_eq!(report.of("leak/")[0]["reason"], "agreed");
    assert_eq!(report.package()["verdict"], "accepted");
    assert_eq!(report.package()["exceptions"][0]["findings"], 1);
}

#[test]
fn an_entry_covers_no_other_cause_no_more_cases_and_no_wider_reach() {
    let in_practice = |summary: Value| {
        let mut result = result_with_summary(summary);
        result["details"]["cases"][0] = json!({"id": "v1", "status": "Accepted"});
        result
    };
    let folder = Folder::package();
    let leaks_with = |log: &str, result: &Value| {
        let report = folder.write("result.txt", output(log, result)).check(&[]);
        report.package()["verdict"] == "leaks"
    };
    assert!(leaks_with("", &in_practice(SECRET_INPUT.into())));
    agree_to_worst(&folder);
    assert!(!leaks_with("", &in_practice(SECRET_INPUT.into())));
    assert!(leaks_with(SECRET_ANSWER, &in_practice(SECRET_INPUT.into())));
    assert!(leaks_with(
        "",
        &in_practice(folder.read("hidden.jsonl").into())
    ));
    assert!(leaks_with("", &result_with_summary(SECRET_INPUT)));
}

#[test]
fn against_a_baseline_only_an_entry_that_names_a_new_cause_excuses_it() {
    let folder = published(VERSION_1);
    let before = folder.run(&["check", "--format", "json"]).stdout;
    let elsewhere = Folder::new();
    let baseline = elsewhere.write("before.json", before).join("before.json");
    let flags = ["check", "--baseline", baseline.to_str().unwrap()];
    let broad = format!("{VERSION_1}[[accept]]\nrule = 'leak/hidden-value'\nreason = 'any'\n");
    folder.write("caselens.toml", &broad).write(
        "result.json",
        result_with_summary("竹林-熊猫-4826").to_string(),
    );
    let finished = folder.run(&flags);
    assert!(finished.code == 1 && finished.stdout.contains("1 new"));

    let advice = finished
        .stdout
        .lines()
        .find_map(|it| it.split_once("add one with "));
    let named = format!("{broad}[[accept]]\n{}\nreason = 'this'", advice.unwrap().1);
    assert_eq!(folder.write("caselens.toml", named).run(&flags).code, 0);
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
