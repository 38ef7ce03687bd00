//! A run uses the setter's own Python, and finds `/workspace` with or without a sandbox.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use serde_json::Value;

use super::runnable;
use crate::support::*;

const IMPORTS: &str = "import only_here\nfrom noj_evaluator_sdk import *\nresult.accept()";

fn score_with(folder: &Folder, variables: &[(&str, &OsStr)]) -> Value {
    let mut command = folder.command(&["check", "--run", "--format", "json"]);
    command.env_remove("VIRTUAL_ENV").env_remove("CONDA_PREFIX");
    let finished = Finished::of(command.envs(variables.iter().copied()));
    let report = Report(serde_json::from_str(&finished.stdout).expect(&finished.stderr));
    report.package()["scores"]["solution"].clone()
}

/// Puts the module in the folder that this Python expression names.
fn install(mut python: Command, folder: &str) {
    let code = format!(
        "import os, site\nos.makedirs({folder}, exist_ok=True)\nopen({folder} + '/only_here.py', 'w')"
    );
    assert_eq!(Finished::of(python.args(["-c", &code])).code, 0);
}

#[test]
fn the_active_environment_is_used_though_it_is_not_on_the_path() {
    needs_sandbox!();
    let environment = Folder::new();
    let mut make = Command::new("python3");
    make.args(["-m", "venv", "--without-pip"]);
    assert_eq!(Finished::of(make.arg(environment.path())).code, 0);
    let python = Command::new(environment.join("bin/python"));
    install(python, "site.getsitepackages()[0]");
    let folder = runnable(IMPORTS);
    assert_eq!(score_with(&folder, &[]), Value::Null);
    for name in ["VIRTUAL_ENV", "CONDA_PREFIX"] {
        let active = [(name, environment.path().as_os_str())];
        assert_eq!(score_with(&folder, &active), 100.0);
    }
}

#[test]
fn packages_installed_for_the_user_are_seen() {
    needs_sandbox!();
    let base = Folder::new();
    let mut python = Command::new("python3");
    python.env("PYTHONUSERBASE", base.path());
    install(python, "site.getusersitepackages()");
    // A virtual environment would leave them out, as it does for the setter.
    let mut ask = Command::new("python3");
    ask.args(["-c", "import site; print(site.ENABLE_USER_SITE)"]);
    let is_enabled = Finished::of(&mut ask).stdout.trim() == "True";
    let variables = [("PYTHONUSERBASE", base.path().as_os_str())];
    let score = score_with(&runnable(IMPORTS), &variables);
    assert_eq!(score == 100.0, is_enabled);
}

#[test]
fn the_bytecode_is_cached_where_it_can_be_and_not_needed() {
    needs_sandbox!();
    let folder = runnable("from noj_evaluator_sdk import *\nresult.accept()");
    let caches = Folder::new();
    caches.write("a-file", "");
    for cache in ["usable", "usable", "a-file"].map(|name| caches.join(name)) {
        let variables = [("XDG_CACHE_HOME", cache.as_os_str())];
        assert_eq!(score_with(&folder, &variables), 100.0);
    }
    let kept = fs::read_dir(caches.join("usable/caselens")).unwrap();
    let [kept] = &Vec::from_iter(kept.flatten())[..] else {
        panic!("one runtime is kept");
    };
    assert!(kept.path().join("sdk/noj_sdk_common/__pycache__").is_dir());
}

#[test]
fn the_workspace_is_where_the_platform_has_it() {
    needs_sandbox!();
    let folder = runnable(include_str!("../../fixtures/runs/workspace.py"));
    let solution = "def look(): return open('/workspace/main.py').read(8)";
    folder.write("solution.py", solution);
    folder.write("lib/helper.py", "N = 5");
    for flags in [&["--run"][..], &["--run", "--no-sandbox"]] {
        let report = folder.check(flags);
        assert_eq!(
            report.package()["scores"]["solution"],
            100.0,
            "{:#}",
            report.0
        );
    }
}
