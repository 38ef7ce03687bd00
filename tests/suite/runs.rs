//! Running an evaluator: the judge, the sandbox and the probes.

use serde_json::{Value, json};

use crate::support::*;

pub const SOLVER: &str = "def solve(text):\n    return text.upper().replace(' ', '-')\n";

fn runnable(evaluator: &str) -> Folder {
    let folder = Folder::package();
    let limits = json!({"evaluator": {"time_limit_ms": 2000, "memory_limit_mb": 128}, "solution": {"call_timeout_ms": 300}});
    folder
        .write(
            "problem.json",
            json!({"runtime_config": limits}).to_string(),
        )
        .write("evaluate.py", evaluator)
        .write("solution.py", SOLVER);
    folder
}

/// Runs Python as the evaluator, and fails if it raises.
pub fn assert_evaluates(folder: &Folder, code: &str, flags: &[&str]) {
    let indented = code.replace('\n', "\n    ");
    let script = format!(
        "import json, os, sys, traceback\nfrom noj_evaluator_sdk import *\ntry:\n    {indented}\n    details = {{}}\nexcept BaseException:\n    \
         details = {{'FAILED ' + traceback.format_exc(): 1}}\nprint('---RESULT---'); print(json.dumps({{'score': 0, 'details': details}}))\n"
    );
    let report = folder
        .write("evaluate.py", script)
        .check(&[&["--run"], flags].concat());
    assert!(
        !report.0.to_string().contains("FAILED") && report.0["summary"]["results"] == 1,
        "{:#}",
        report.0
    );
}

#[test]
fn nothing_runs_without_a_flag() {
    let folder = runnable("open('ran', 'w')");
    assert_eq!(folder.check(&[]).0["summary"]["runs"], 0);
    assert!(!folder.join("ran").exists());
}

#[test]
fn without_a_sandbox_it_refuses_and_names_both_ways_on() {
    let folder = runnable("");
    let finished = Finished::of(
        folder
            .command(&["check", "--run"])
            .env("PATH", folder.path()),
    );
    assert!(
        finished.code == 2
            && finished.stderr.contains("bubblewrap")
            && finished.stderr.contains("--no-sandbox")
    );
}

#[test]
fn oi_and_objective_problems_have_nothing_to_run() {
    assert!(
        runnable("")
            .write("problem.json", r#"{"kind": "oi"}"#)
            .refusal(&["--run"])
            .contains("no evaluator to run")
    );
}

#[test]
fn submissions_are_run_and_their_expected_scores_enforced() {
    needs_sandbox!();
    let folder = runnable(&evaluator("", ""));
    folder
        .write(
            "submissions/half.py",
            format!("def solve(text): return {SECRET_ANSWER:?}"),
        )
        .write("submissions/folder/main.py", "while True: pass");
    folder.write("submissions/README.md", "").write(
        "submissions/expect.json",
        r#"{"half": 50, "folder": "> 0", "solution": "<=0"}"#,
    );
    let report = folder.check(&["--run"]);
    assert_eq!(report.0["summary"]["runs"], 3);
    assert_eq!(
        report
            .of("run/")
            .iter()
            .map(|finding| &finding["solution"])
            .collect::<Vec<_>>(),
        [&json!("folder")]
    );
    assert_eq!(
        folder.check(&["--solution", "half", "--no-sandbox"]).0["summary"]["runs"],
        1
    );
    assert!(
        folder
            .refusal(&["--solution", "absent.py"])
            .contains("no solution `absent.py`")
    );
}

#[test]
fn a_leak_names_the_line_that_wrote_it() {
    needs_sandbox!();
    let script = "import json, logging\nrows = list(map(json.loads, open('hidden.jsonl')))\nprint(rows[0]['input'])\nlogging.error(rows[0]['expected'])\n{}[rows[1]['input']]";
    let report = runnable(script).check(&["--run"]);
    let origins: Vec<_> = report
        .of("leak/")
        .into_iter()
        .chain(report.of("run/"))
        .map(|finding| finding["origin"].clone())
        .collect();
    assert_eq!(
        origins,
        [3, 4, 5, 5].map(|line| json!({"file": "evaluate.py", "line": line}))
    );
    assert!(!report.0.to_string().contains("熊猫"));
}

#[test]
fn an_exposure_that_several_probes_show_is_reported_once() {
    needs_sandbox!();
    let report = runnable(&evaluator("if not ok: print(row['input'])", "")).check(&["--probe"]);
    assert_eq!(
        (report.of("leak/").len(), report.leaked().as_str()),
        (2, "h1 h2")
    );
}

#[test]
fn a_propagated_timeout_or_missing_function_is_no_crash() {
    needs_sandbox!();
    let script = "from noj_evaluator_sdk import *\nSolutionRunner().call('solve', 'hello there')\nresult.accept()";
    for solution in [
        "def solve(text):\n    while True: pass",
        "",
        "def solve(text): return {1}",
    ] {
        assert_eq!(
            runnable(script)
                .write("solution.py", solution)
                .check(&["--run"])
                .of("run/"),
            [] as [&Value; 0],
            "{solution}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_runaway_evaluator_ends_in_a_finding_and_leaves_nothing() {
    needs_sandbox!();
    let tag = format!("86400.{}", std::process::id());
    let stray = format!("import subprocess\nsubprocess.Popen(['sleep', '{tag}'])\n");
    let runaways = [
        ("print('go')\nwhile True: pass", "time limit"),
        ("while True: print('x' * 1000000)", "stopped"),
        ("data = bytearray(400 << 20)", "memory limit"),
        (
            "import os\nos.makedirs('locked/in'); os.chmod('locked', 0)",
            "exited with code 0",
        ),
    ];
    for ((code, message), sandbox) in runaways
        .into_iter()
        .zip(["--run", "--no-sandbox"].into_iter().cycle())
    {
        let (folder, temporary) = (runnable(&format!("{stray}{code}")), Folder::new());
        let finished = Finished::of(
            folder
                .command(&["check", "--solution=solution.py", sandbox])
                .env("TMPDIR", temporary.path()),
        );
        assert!(
            finished.stdout.contains("run/evaluator-crash") && finished.stdout.contains(message),
            "{}",
            finished.stdout
        );
        assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
    }
    wait_until("the stray processes end", || !is_running(&tag));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_leaves_no_process_or_file() {
    needs_sandbox!();
    let tag = format!("86401.{}", std::process::id());
    let (folder, temporary) = (
        runnable(&format!(
            "import subprocess\nsubprocess.run(['sleep', '{tag}'])"
        )),
        Folder::new(),
    );
    let mut child = folder
        .command(&["check", "--run"])
        .env("TMPDIR", temporary.path())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    wait_until("the evaluator starts", || is_running(&tag));
    signal("INT", child.id());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
    wait_until("the evaluator ends", || !is_running(&tag));
}

fn is_running(argument: &str) -> bool {
    let mut commands = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|process| std::fs::read(process.path().join("cmdline")).ok());
    commands.any(|command| {
        String::from_utf8_lossy(&command)
            .split('\0')
            .any(|word| word == argument)
    })
}

#[test]
fn the_sandbox_has_no_network_no_home_no_environment_and_one_place_to_write() {
    needs_sandbox!();
    let (folder, listener) = (
        runnable(""),
        std::net::TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    folder.write(
        "solution.py",
        "import os\ndef look(): return os.listdir('/workspace')",
    );
    let code = format!(
        "import socket\nassert socket.socket().connect_ex(('127.0.0.1', {})) != 0\nassert not os.path.exists({:?})\n\
         assert 'NO_COLOR' not in os.environ and not os.access('/usr', os.W_OK) and not os.access('/', os.W_OK)\n\
         assert os.getcwd() == '/workspace' and not os.path.exists('statement.md')\nopen('hidden.jsonl', 'w')\n\
         assert SolutionRunner().call('look') == ['main.py']",
        listener.local_addr().unwrap().port(),
        folder.path(),
    );
    assert_evaluates(&folder, &code, &[]);
    assert!(folder.read("hidden.jsonl").contains(SECRET_INPUT));
}

#[test]
fn a_virtual_environment_and_the_setters_own_sdk_are_used() {
    needs_sandbox!();
    let (folder, tools) = (runnable(""), Folder::new());
    let made = Finished::of(
        std::process::Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(tools.join("venv")),
    );
    assert_eq!(made.code, 0);
    let python = tools.join("venv").display().to_string();
    assert_evaluates(
        &folder,
        "assert sys.prefix.endswith('venv')",
        &["--python", &python],
    );
    tools
        .write("sdk/evaluator/noj_evaluator_sdk/__init__.py", "OWN = True")
        .write("sdk/solution/noj_solution_sdk/host.py", "");
    assert_evaluates(
        &folder,
        "assert OWN",
        &["--sdk", &tools.join("sdk").display().to_string()],
    );
}

#[test]
fn prediction_problems_are_probed_with_generated_files() {
    needs_sandbox!();
    let folder = Folder::new();
    folder
        .write("problem.json", r#"{"submission_mode": "prediction"}"#)
        .write(
            "hidden_labels.csv",
            "id,label\nt1,cat\nt2,dog\nt3,dog\nt4,eel\nt5,cat\n",
        );
    let start = "import csv\nfrom noj_evaluator_sdk import *\ngold = {row['id']: row['label'] for row in csv.DictReader(open('hidden_labels.csv'))}\nsent = load_predictions()\n";
    let careful = "try: assert_id_alignment(sent, gold)\nexcept ValueError: result.wrong_answer()\nelse: emit_case_scores(sent, gold)";
    let findings = |rest: &str| {
        let report = folder
            .write("evaluate.py", format!("{start}{rest}"))
            .check(&["--probe"]);
        (
            report.leaked(),
            report
                .of("run/")
                .iter()
                .map(|finding| finding["solution"].as_str().unwrap().to_owned())
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(findings(careful), (String::new(), vec![]));
    assert_eq!(
        findings("emit_case_scores(sent, gold)").1,
        ["probe:one-row"]
    );
    assert_eq!(
        findings(&format!("print(gold)\n{careful}")).0,
        "t1 t2 t3 t4 t5"
    );
}

#[cfg(unix)]
#[test]
fn exec_takes_the_result_from_a_command() {
    let folder = Folder::package();
    folder.write("saved", output("", &clean_result()));
    assert_eq!(
        folder
            .check(&[
                "--exec",
                &format!("cat saved; echo {SECRET_INPUT} >&2; exit 1")
            ])
            .leaked(),
        "h1"
    );
    let refusal = folder.refusal(&["--exec", &format!("echo {SECRET_INPUT} >&2; exit 3")]);
    assert!(refusal.contains("code 3") && !refusal.contains("otters"));
}
