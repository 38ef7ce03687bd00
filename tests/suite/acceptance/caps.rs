//! How large an upload and its files may be.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use caselens::package::{Hints, Package, Tree};
use caselens::platform::refusal::{Quota, Refusal, refusals};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const MIB: u64 = 1 << 20;

/// The file is sparse, so it costs nothing to write.
fn write_zeros(folder: &Folder, name: &str, size: u64) -> File {
    let file = File::create(folder.join(name)).unwrap();
    file.set_len(size).unwrap();
    file
}

/// Through the library, since a report would read every byte for its digest.
fn unhashed_refusals(path: &Path) -> Vec<Refusal> {
    let tree = Arc::new(Tree::open(path).unwrap());
    let package = Package::read(tree, &Hints::default()).unwrap();
    refusals(&package)
        .into_iter()
        .map(|refused| refused.why)
        .collect()
}

#[test]
fn the_template_and_the_page_have_caps() {
    for (name, kibibytes) in [("template.py", 256), ("ui.html", 512)] {
        let folder = ui_problem();
        assert_accepted(folder.write(name, " ".repeat(kibibytes << 10)));
        folder.write(name, " ".repeat((kibibytes << 10) + 1));
        assert_refused(&folder, &[name, &format!("{kibibytes} KiB")]);
    }
}

#[test]
fn a_submission_must_fit_the_manifests_own_cap() {
    let folder = with_keys(json!({"submission_mode": "prediction", "artifact_max_size_mb": 1}));
    assert_accepted(folder.write("submissions/a.csv", " ".repeat(MIB as usize)));
    folder.write("submissions/a.csv", " ".repeat(MIB as usize + 1));
    assert_refused(&folder, &["a.csv", "1 MiB"]);
}

#[test]
fn only_packed_files_count_toward_1000_entries() {
    let folder = Folder::package();
    for number in std::fs::read_dir(folder.path()).unwrap().count()..1000 {
        folder.write(&format!("images/{number}.png"), "");
    }
    assert_accepted(folder.write("submissions/a.py", ""));
    assert_refused(folder.write(".one-more", ""), &["entries", "1000"]);
}

#[test]
fn a_file_may_have_64_mib_and_all_together_512() {
    let folder = Folder::package();
    write_zeros(&folder, "0.onnx", 64 * MIB + 1);
    assert_eq!(
        unhashed_refusals(folder.path()),
        [Refusal::PastQuota(Quota::Entry)]
    );
    for number in 0..8 {
        write_zeros(&folder, &format!("{number}.onnx"), 64 * MIB);
    }
    assert_eq!(
        unhashed_refusals(folder.path()),
        [Refusal::PastQuota(Quota::Unpacked)]
    );
}

#[test]
fn a_zip_may_have_128_mib() {
    let folder = Folder::package();
    let mut file = write_zeros(&folder, "padded.zip", 128 * MIB);
    file.seek(SeekFrom::End(0)).unwrap();
    let mut zip = ZipWriter::new(file);
    for name in ["problem.json", "statement.md", "evaluate.py"] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(folder.read(name).as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let refusals = unhashed_refusals(&folder.join("padded.zip"));
    assert_eq!(refusals, [Refusal::PastQuota(Quota::Zip)]);
}

#[test]
fn a_zip_with_backslashes_is_refused() {
    let folder = Folder::package();
    let manifest = folder.read("problem.json");
    for (zip, helper) in [("good.zip", "lib/a.py"), ("bad.zip", "lib\\a.py")] {
        let files = [
            ("problem.json", manifest.as_bytes()),
            ("evaluate.py", b""),
            ("statement.md", b""),
            (helper, b""),
        ];
        folder.zip(zip, files);
    }
    assert_eq!(refusals_of(&folder, "good.zip"), [""; 0]);
    assert_one(
        &refusals_of(&folder, "bad.zip"),
        &["bad.zip", "backslashes"],
    );
}
