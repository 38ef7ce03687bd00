//! A run keeps within its caps, and leaves nothing behind however it ends.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Child, Stdio};

use caselens::outcome::run::{Cap, Ending};
use caselens::run::Options;
use serde_json::json;

use crate::runs::{configure, crash_words, only_outcome, output_of, runnable};
use crate::support::*;

const ACCEPT: &str = "\nfrom noj_evaluator_sdk import result\nresult.accept()";

fn with_64_mb(script: &str) -> Folder {
    let folder = runnable(&format!("import os, threading, time\n{script}{ACCEPT}"));
    let memory = json!({"memory_limit_mb": 64});
    configure(&folder, memory.clone(), memory);
    folder
}

fn assert_stopped(script: &str, words: &str) {
    let folder = with_64_mb(&format!("{script}\ntime.sleep(20)"));
    let said = crash_words(&folder.check(&["--run"]));
    assert!(said.contains(words), "{said}");
}

/// A package whose evaluator waits on a child, which can be found by its argument.
struct Waiting {
    package: Folder,
    temporary: Folder,
    tag: String,
}

impl Waiting {
    fn new(number: u32) -> Self {
        let tag = format!("{}.{}", 600 + number, std::process::id());
        Self {
            package: runnable(&format!(
                "import subprocess\nsubprocess.run(['sleep', '{tag}'])"
            )),
            temporary: Folder::new(),
            tag,
        }
    }

    fn start(&self, flags: &[&str]) -> Child {
        let mut command = self.package.command(&[&["check"], flags].concat());
        command.env("TMPDIR", self.temporary.path());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().unwrap()
    }

    fn is_running(&self) -> bool {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let mut lines = processes.flat_map(|process| fs::read(process.path().join("cmdline")));
        lines.any(|line| line.ends_with(format!("\0{}\0", self.tag).as_bytes()))
    }

    fn folders(&self) -> usize {
        self.temporary.path().read_dir().unwrap().count()
    }
}

#[test]
fn memory_that_is_only_reserved_or_shared_does_not_count() {
    needs_sandbox!();
    let script = "import mmap
reserved = mmap.mmap(-1, 1 << 30, mmap.MAP_PRIVATE)
shared = b'x' * (25 << 20)
for _ in range(3):
    if os.fork() == 0: time.sleep(0.3); os._exit(0)
for _ in range(32): threading.Thread(target=time.sleep, args=[0.3]).start()
time.sleep(0.3)";
    let outcome = only_outcome(&with_64_mb(script), Options::default());
    assert_eq!(outcome.points(), Some(100.0));
}

#[test]
fn memory_that_is_used_counts_over_all_processes() {
    needs_sandbox!();
    assert_stopped(
        "os.fork()\nused = b'x' * (40 << 20)",
        "memory limit of 64 MB",
    );
}

#[test]
fn a_solution_is_stopped_at_its_own_memory_limit() {
    needs_sandbox!();
    let folder = with_64_mb("import noj_evaluator_sdk as sdk\nsdk.SolutionRunner().call('solve')");
    let solution = "import time\ndef solve():\n    used = b'x' * (90 << 20)\n    time.sleep(20)";
    let outcome = only_outcome(folder.write("solution.py", solution), Options::default());
    let stopped = outcome.run.unwrap().solution_stopped;
    assert_eq!(stopped, Some(Cap::Memory { megabytes: 64 }));
}

#[test]
fn processes_and_threads_are_capped() {
    needs_sandbox!();
    let script = "for _ in range(280): threading.Thread(target=time.sleep, args=[20]).start()";
    assert_stopped(script, "256 processes");
}

#[test]
fn the_disk_is_capped_in_total_wherever_the_files_are() {
    needs_sandbox!();
    let script = "files = [open(name, 'w') for name in ('a', '/tmp/b', '/dev/shm/c', 'deleted')]
os.remove('deleted')
for file in files: os.posix_fallocate(file.fileno(), 0, 260 << 20)";
    assert_stopped(script, "disk limit of 1 GiB");
}

#[test]
fn a_flood_with_no_newline_is_stopped_and_only_its_end_is_kept() {
    needs_sandbox!();
    for start in ["", "print('---RESULT---')"] {
        let folder = runnable(&format!("{start}\nwhile True: print(end='x' * 65536)"));
        configure(&folder, json!({"time_limit_ms": 60_000}), json!({}));
        let outcome = only_outcome(&folder, Options::default());
        assert_eq!(output_of(&outcome).len(), 1 << 20);
        let ending = outcome.run.unwrap().ending;
        assert_eq!(ending, Ending::Stopped(Cap::Output));
    }
}

#[test]
fn a_stray_process_and_a_locked_folder_go_with_the_run() {
    needs_sandbox!();
    let waiting = Waiting::new(0);
    let script = format!(
        "import os, subprocess\nsubprocess.Popen(['sleep', '{}'])\nos.makedirs('locked/in')\nos.chmod('locked', 0)",
        waiting.tag
    );
    waiting.package.write("evaluate.py", script);
    for flags in [&["--run"][..], &["--run", "--no-sandbox"]] {
        assert_eq!(waiting.start(flags).wait().unwrap().code(), Some(1));
        assert_eq!(waiting.folders(), 0);
        wait_until("the stray process ends", || !waiting.is_running());
    }
}

#[test]
fn every_stop_signal_leaves_no_process_or_file() {
    needs_sandbox!();
    let waiting = Waiting::new(1);
    let confined = &["--run"][..];
    let unconfined = &["--run", "--no-sandbox"][..];
    for (name, flags) in [
        ("INT", confined),
        ("QUIT", confined),
        ("HUP", unconfined),
        ("TERM", unconfined),
    ] {
        let mut child = waiting.start(flags);
        wait_until("the evaluator starts", || waiting.is_running());
        signal(name, child.id());
        assert_eq!(child.wait().unwrap().code(), Some(130), "{name}");
        assert_eq!(waiting.folders(), 0, "{name}");
        wait_until("the evaluator ends", || !waiting.is_running());
    }
}

#[test]
fn the_next_start_clears_what_a_kill_left_and_nothing_else() {
    needs_sandbox!();
    let waiting = Waiting::new(2);
    waiting.temporary.write("caselens-notes/files/mine", "");
    let mut child = waiting.start(&["--run"]);
    wait_until("the evaluator starts", || waiting.is_running());
    let while_alive = waiting.folders();
    waiting.start(&[]).wait().unwrap();
    assert!(while_alive > 1 && waiting.folders() >= while_alive);

    child.kill().unwrap();
    child.wait().unwrap();
    wait_until("the evaluator ends", || !waiting.is_running());
    assert!(waiting.folders() > 1);
    waiting.start(&[]).wait().unwrap();
    assert_eq!(waiting.folders(), 1);
    assert!(waiting.temporary.join("caselens-notes/files/mine").exists());
}

#[test]
fn another_users_folder_is_left_alone() {
    let waiting = Waiting::new(3);
    for name in ["caselens-own", "caselens-other"] {
        waiting
            .temporary
            .write(&format!("{name}/caselens.lock"), "");
    }
    // Only root can give a folder away.
    let other = waiting.temporary.join("caselens-other");
    let is_given_away = std::os::unix::fs::chown(&other, Some(65534), None).is_ok();
    waiting.start(&[]).wait().unwrap();
    assert!(!waiting.temporary.join("caselens-own").exists());
    assert_eq!(other.exists(), is_given_away);
}
