//! Packages in temporary folders, and the binary to check them with.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_caselens");
pub const SECRET_INPUT: &str = "violet otters juggle seventeen lanterns";
pub const SECRET_ANSWER: &str = "VIOLET-OTTERS-7391";

pub struct Folder(TempDir);

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub struct Report(pub Value);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A package in which nothing is wrong, with the cases `v1`, `h1` and `h2` and no result.
    pub fn package() -> Self {
        let folder = Self::new();
        folder.write_package("");
        folder
    }

    pub fn write_package(&self, prefix: &str) {
        self.write(
            &format!("{prefix}problem.json"),
            r#"{"format_version": 3, "kind": "ai", "title": "Shout"}"#,
        );
        self.write(&format!("{prefix}evaluate.py"), "");
        self.write(
            &format!("{prefix}statement.md"),
            "`hello there` gives `HELLO-THERE`.\n",
        );
        self.rows(
            &format!("{prefix}visible.jsonl"),
            [json!({"id": "v1", "input": "hello there", "expected": "HELLO-THERE"})],
        );
        self.rows(
            &format!("{prefix}hidden.jsonl"),
            [
                json!({"id": "h1", "input": SECRET_INPUT, "expected": SECRET_ANSWER}),
                json!({"id": "h2", "input": "雨后的竹林里有三只熊猫", "expected": "竹林-熊猫-4826"}),
            ],
        );
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.join(name).parent().unwrap()).unwrap();
        fs::write(self.join(name), content).unwrap();
        self
    }

    pub fn rows(&self, name: &str, rows: impl IntoIterator<Item = Value>) -> &Self {
        self.write(
            name,
            rows.into_iter()
                .map(|row| format!("{row}\n"))
                .collect::<String>(),
        )
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.join(name)).unwrap()
    }

    /// Makes a file an hour old.
    pub fn age(&self, name: &str) -> &Self {
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(3600);
        let file = fs::File::options().write(true).open(self.join(name));
        file.unwrap().set_modified(then).unwrap();
        self
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.join(name)).unwrap();
        self
    }

    pub fn zip<'a>(
        &self,
        name: &str,
        entries: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> &Self {
        let mut zip = zip::ZipWriter::new(fs::File::create(self.join(name)).unwrap());
        for (entry, content) in entries {
            zip.start_file(entry, zip::write::SimpleFileOptions::default())
                .unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap();
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(arguments)
            .current_dir(self.path())
            .env("LC_ALL", "C.UTF-8")
            .env_remove("CLICOLOR_FORCE")
            .env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        Finished::of(&mut self.command(arguments))
    }

    pub fn check(&self, arguments: &[&str]) -> Report {
        let finished = self.run(&[&["check", "--format", "json"], arguments].concat());
        assert!(finished.code < 2, "{}", finished.stderr);
        Report(serde_json::from_str(&finished.stdout).unwrap())
    }

    /// The message of a check that can't be made.
    pub fn refusal(&self, arguments: &[&str]) -> String {
        let finished = self.run(&[&["check"], arguments].concat());
        assert_eq!(finished.code, 2, "{}", finished.stdout);
        assert!(finished.stderr.contains("help: "), "{}", finished.stderr);
        finished.stderr
    }
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Report {
    pub fn findings(&self) -> &[Value] {
        self.0["findings"].as_array().unwrap()
    }

    pub fn causes(&self) -> &[Value] {
        self.0["causes"].as_array().unwrap()
    }

    /// The first item of `packages`.
    pub fn package(&self) -> &Value {
        &self.0["packages"][0]
    }

    /// The state and the evidence of a check of that package.
    pub fn check(&self, name: &str) -> (&str, &str) {
        let mut checks = self.package()["checks"].as_array().unwrap().iter();
        let check = checks.find(|check| check["name"] == name).unwrap();
        ["state", "message"]
            .map(|key| check[key].as_str().unwrap())
            .into()
    }

    pub fn rules(&self) -> BTreeSet<&str> {
        self.findings()
            .iter()
            .map(|finding| finding["rule"].as_str().unwrap())
            .collect()
    }

    pub fn of(&self, rule: &str) -> Vec<&Value> {
        self.findings()
            .iter()
            .filter(|finding| finding["rule"].as_str().unwrap().starts_with(rule))
            .collect()
    }

    /// The exposed cases, with a space between them.
    pub fn leaked(&self) -> String {
        let ids: BTreeSet<_> = self
            .of("leak/")
            .iter()
            .map(|leak| leak["case_id"].as_str().unwrap_or("?"))
            .collect();
        Vec::from_iter(ids).join(" ")
    }

    pub fn cases(&self) -> (u64, u64) {
        ["visible_cases", "hidden_cases"]
            .map(|side| self.0["summary"][side].as_u64().unwrap())
            .into()
    }
}

pub fn entry(id: &str, hidden: bool) -> Value {
    json!({"case_id": id, "status": "Accepted", "hidden": hidden, "visibility": if hidden { "hidden" } else { "visible" }})
}

/// A result for [`Folder::package`] in which nothing is wrong.
pub fn clean_result() -> Value {
    json!({"score": 10000, "details": {"cases": [entry("v1", false), entry("h1", true), entry("h2", true)]}})
}

pub fn result_with_summary(summary: impl Into<Value>) -> Value {
    let mut result = clean_result();
    result["details"]["summary"] = summary.into();
    result
}

pub fn output(log: &str, result: &Value) -> String {
    format!("{log}\n---RESULT---\n{result}\n")
}

/// An evaluator for JSONL data. `each` runs after every call, with `row`, `hidden`, `reply`, `error`,
/// `ok` and `case`; `last` runs before the result is written, with `cases`, `summary` and `points`.
pub fn evaluator(each: &str, last: &str) -> String {
    let each = each.replace('\n', "\n        ");
    format!(
        r#"import base64, json, logging, pprint, sys
from noj_evaluator_sdk import *
runner, cases, marks, rows, replies, summary = SolutionRunner(), [], [], [], [], {{}}
for hidden in (False, True):
    for row in map(json.loads, open("hidden.jsonl" if hidden else "visible.jsonl", encoding="utf-8")):
        reply = error = None
        try:
            reply = runner.call("solve", row["input"])
        except Exception as caught:
            error = caught
        ok = reply == row["expected"]
        case = {{"case_id": row["id"], "status": "Accepted" if ok else "WrongAnswer", "hidden": hidden, "visibility": "hidden" if hidden else "visible"}}
        {each}
        cases.append(case)
        if hidden:
            marks.append(ok); rows.append(row); replies.append(reply)
points = 100 * sum(marks) / len(marks)
{last}
result.accept(points, details={{"cases": cases, "summary": summary}})
"#
    )
}

/// Whether packages can be run under a sandbox here. In CI they must be.
pub fn can_run() -> bool {
    static CAN_RUN: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        let folder = Folder::package();
        folder.write("evaluate.py", "").write("solution.py", "");
        let finished = folder.run(&["check", "--run"]);
        let is_missing = ["--no-sandbox", "--python"]
            .iter()
            .any(|remedy| finished.stderr.contains(remedy));
        assert!(
            !is_missing || std::env::var_os("CI").is_none(),
            "{}",
            finished.stderr
        );
        if is_missing {
            // Past the test harness's capture, so that the gap is seen.
            let _ = writeln!(
                std::io::stderr(),
                "SKIPPING the tests that run packages: {}",
                finished.stderr
            );
        }
        !is_missing
    });
    *CAN_RUN
}

/// Leaves a test that needs Python and bubblewrap on a machine without them.
macro_rules! needs_sandbox {
    () => {
        if !crate::support::can_run() {
            return;
        }
    };
}
pub(crate) use needs_sandbox;

pub fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_done() {
        assert!(
            started.elapsed().as_secs() < 60,
            "gave up waiting until {what}"
        );
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

pub fn signal(name: &str, process: u32) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {process}")])
            .status()
            .unwrap()
            .success()
    );
}
