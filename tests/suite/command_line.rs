//! The commands, their output and their exit codes.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

fn leaking() -> Folder {
    let folder = Folder::package();
    folder.write(
        "result.json",
        format!(
            "{:#}",
            result_with_summary(format!("failed on {SECRET_INPUT}"))
        ),
    );
    folder
}

#[test]
fn the_text_report_in_each_language() {
    let folder = leaking();
    let reports = [
        &["check"][..],
        &["check", "--reveal"],
        &["check", "--lang=zh"],
        &["check", "--format", "github"],
    ]
    .map(|arguments| folder.run(arguments).stdout);
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn the_json_report_has_the_keys_of_the_contract() {
    let folder = Folder::new();
    folder.write_package("shout/");
    folder.write(
        "shout/result.json",
        result_with_summary(SECRET_INPUT).to_string(),
    );
    insta::assert_snapshot!(folder.run(&["check", "--format", "json"]).stdout);
}

#[test]
fn exit_codes_follow_the_worst_finding() {
    let folder = Folder::package();
    assert_eq!(
        [
            folder.run(&["check"]).code,
            folder.run(&["check", "--allow-incomplete"]).code,
            folder
                .run(&["check", "--allow-incomplete", "--strict"])
                .code,
            leaking().run(&["check"]).code
        ],
        [1, 0, 1, 1]
    );
    assert_eq!(
        [
            &["--nonsense"][..],
            &["--run", "check"],
            &["explain", "leak/none"]
        ]
        .map(|arguments| folder.run(arguments).code),
        [2; 3]
    );
}

#[test]
fn a_lone_result_takes_the_working_folder_as_its_package_only_if_that_is_one() {
    let folder = leaking();
    let piped = Finished::of(
        folder
            .command(&["check", "-"])
            .stdin(std::fs::File::open(folder.join("result.json")).unwrap()),
    );
    assert!(
        piped.code == 1 && piped.stdout.contains("<stdin>:"),
        "{}",
        piped.stdout
    );
    let alone = folder
        .remove("problem.json")
        .remove("evaluate.py")
        .run(&["check", "result.json"]);
    assert!(
        alone.code == 0 && alone.stdout.contains("no package was given"),
        "{}",
        alone.stdout
    );
}

#[test]
fn show_prints_what_each_viewer_gets_with_exact_numbers() {
    let folder = Folder::new();
    let text = output("log", &result_with_summary(0)).replace(
        "\"summary\":0",
        "\"summary\":12345678901234567890123,\"message\":1",
    );
    let shown = |viewer| {
        folder
            .write("r.txt", &text)
            .run(&["show", "r.txt", "--as", viewer])
            .stdout
    };
    assert!(shown("stored").contains("12345678901234567890123"));
    let [practice, contest] = ["practice", "contest"]
        .map(|viewer| serde_json::from_str::<Value>(&shown(viewer)).unwrap());
    assert_eq!(
        (
            &practice["score"],
            &practice["output"],
            practice["details"].get("message")
        ),
        (&json!(10000), &json!(text), None)
    );
    assert_eq!(
        (&contest["output"], &contest["details"]["cases"]),
        (&Value::Null, &json!([entry("v1", false)]))
    );
}

#[test]
fn data_cannot_act_on_a_terminal_or_start_a_workflow_command() {
    let folder = Folder::new();
    let id = "\u{1b}[2J\n::stop-commands::x\r##[error]%0A\u{9b}";
    folder.write(
        "a,b.json",
        json!({"cases": [{"case_id": id, "status": "Accepted", "hidden": true, "input": id}]})
            .to_string(),
    );
    for format in ["text", "json", "github", "markdown", "sarif"] {
        let report = folder
            .run(&[
                "check", "a,b.json", "--reveal", "--color", "never", "--format", format,
            ])
            .stdout;
        assert!(
            !report.contains(['\u{1b}', '\r', '\u{9b}']) && !report.contains("\n::stop"),
            "{report}"
        );
    }
    let annotation = folder
        .run(&["check", "a,b.json", "--format", "github", "--reveal"])
        .stdout;
    assert!(
        annotation.starts_with("::error file=a%2Cb.json,line=1,") && annotation.contains("%250A"),
        "{annotation}"
    );
}

#[test]
fn the_locale_chooses_the_language_and_the_flag_overrides_it() {
    let folder = Folder::new();
    let speak =
        |arguments: &[&str]| Finished::of(folder.command(arguments).env("LC_ALL", "zh_CN.UTF-8"));
    assert!(
        speak(&["--help"]).stdout.contains("用法")
            && speak(&["explain", "leak/hidden-field"])
                .stdout
                .contains("泄题")
    );
    assert!(
        speak(&["check", "--format", "xml"])
            .stderr
            .contains("可选值")
            && speak(&["check"]).stderr.contains("目录")
    );
    assert!(speak(&["explain", "--lang", "en"]).stdout.is_ascii());
}

#[test]
fn with_no_terminal_the_browser_points_to_check() {
    let finished = leaking().run(&[]);
    assert!(finished.code == 2 && finished.stderr.contains("caselens check"));
}

#[test]
fn the_version_and_completions_are_printed() {
    let folder = Folder::new();
    assert_eq!(
        folder.run(&["--version"]).stdout,
        format!("caselens {}\n", env!("CARGO_PKG_VERSION"))
    );
    assert!(["bash", "zsh", "fish"].iter().all(|shell| {
        folder
            .run(&["completions", shell])
            .stdout
            .contains("no-sandbox")
    }));
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_exit_code() {
    let folder = leaking();
    for (arguments, code) in [
        (&["explain"][..], 0),
        (&["completions", "bash"], 0),
        (&["check"], 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let finished = Finished::of(folder.command(arguments).stdout(Stdio::from(writer)));
        assert_eq!((finished.code, finished.stderr.as_str()), (code, ""));
    }
}
