//! Input past a limit, or made to do harm, is refused by name.

use std::fs;

use crate::support::*;

#[test]
fn a_file_or_a_package_past_its_size_is_refused() {
    let folder = Folder::package();
    let sparse = |name: &str, mebibytes: u64| {
        fs::File::create(folder.join(name))
            .unwrap()
            .set_len(mebibytes << 20)
            .unwrap()
    };
    (0..5).for_each(|index| sparse(&format!("{index}.bin"), 250));
    assert!(folder.refusal(&[]).contains("1 GiB"));
    sparse("0.bin", 257);
    assert!(
        folder
            .refusal(&[])
            .contains("0.bin: over the limit of 256 MiB")
    );
}

#[test]
fn deep_nesting_is_refused_wherever_it_is() {
    let deep = format!(
        "{{\"score\": 1, \"details\": {}{}}}",
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    for (name, content) in [
        ("result.json", deep.clone()),
        ("result.txt", format!("---RESULT---\n{deep}")),
        ("hidden.jsonl", deep.clone()),
        ("hidden.yaml", deep),
    ] {
        assert!(
            Folder::package()
                .write(name, content)
                .refusal(&[])
                .contains("128"),
            "{name}"
        );
    }
}

#[test]
fn yaml_aliases_that_explode_are_refused() {
    let levels = (1..12).map(|level| {
        format!(
            "a{level}: &a{level} [{}]\n",
            vec![format!("*a{}", level - 1); 10].join(", ")
        )
    });
    let yaml = format!("a0: &a0 [x]\n{}", levels.collect::<String>());
    assert!(
        Folder::package()
            .write("hidden.yaml", yaml)
            .refusal(&[])
            .contains("aliases")
    );
}

#[test]
fn a_cut_encrypted_or_lying_zip_is_refused() {
    let folder = Folder::new();
    let whole = fs::read(
        folder
            .zip(
                "p.zip",
                [("hidden.jsonl", "{\"id\": 1}\n".repeat(99).as_bytes())],
            )
            .join("p.zip"),
    )
    .unwrap();
    let directory = whole
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    let patched = |offset: usize, bytes: &[u8]| {
        let mut zip = whole.clone();
        zip[directory + offset..][..bytes.len()].copy_from_slice(bytes);
        folder.write("p.zip", zip).refusal(&["p.zip"])
    };
    assert!(patched(8, &[1]).contains("encrypted"));
    assert!(patched(24, &(300_u32 << 20).to_le_bytes()).contains("256 MiB"));
    assert!(patched(24, &5_u32.to_le_bytes()).contains("damaged"));
    assert!(
        folder
            .write("p.zip", &whole[..whole.len() / 2])
            .refusal(&["p.zip"])
            .contains("cut short")
    );
}

#[test]
fn a_zip_entry_that_leads_out_is_reported_and_never_written() {
    let folder = Folder::new();
    let outside = folder.join("escaped.py").display().to_string();
    folder.zip(
        "p.zip",
        [
            ("evaluate.py", &b""[..]),
            ("solution.py", b""),
            (&format!("../../../../..{outside}"), b"x"),
            (&outside, b"x"),
        ],
    );
    let flags: &[&str] = if can_run() {
        &["p.zip", "--run"]
    } else {
        &["p.zip"]
    };
    assert_eq!(folder.check(flags).of("package/unread-data").len(), 2);
    assert!(!folder.join("escaped.py").exists());
}

#[cfg(unix)]
#[test]
fn links_and_pipes_do_not_hang_or_lead_out() {
    use std::os::unix::fs::symlink;
    let (folder, elsewhere) = (Folder::package(), Folder::package());
    symlink(
        elsewhere.join("hidden.jsonl"),
        folder.join("hidden_more.jsonl"),
    )
    .unwrap();
    let report = folder.check(&[]);
    assert_eq!(
        (report.cases(), report.of("package/unread-data").len()),
        ((1, 2), 1)
    );
    symlink("hidden_loop.jsonl", folder.join("hidden_loop.jsonl")).unwrap();
    assert!(folder.refusal(&[]).contains("loop"));
    assert!(
        std::process::Command::new("mkfifo")
            .arg(elsewhere.join("hidden_pipe.jsonl"))
            .status()
            .unwrap()
            .success()
    );
    assert!(elsewhere.refusal(&[]).contains("not a regular file"));
}
