//! Replays the fuzz targets on their seeds, and on the inputs that once broke them.

#[path = "../fuzz/targets.rs"]
mod targets;

use std::fs;
use std::path::{Path, PathBuf};

use targets::TARGETS;

fn inputs(folder: &str, target: &str) -> Vec<PathBuf> {
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz");
    let files = fs::read_dir(fuzz.join(folder).join(target));
    let files = files.into_iter().flatten();
    files.map(|file| file.unwrap().path()).collect()
}

/// A seed that a reader turns away at the door would leave the fuzzer outside too.
#[test]
fn every_target_has_seeds_that_it_can_use() {
    for (name, target) in TARGETS {
        let seeds = inputs("seeds", name);
        assert!(!seeds.is_empty(), "{name} has no seeds");
        for seed in seeds {
            assert!(target(&fs::read(&seed).unwrap()), "{}", seed.display());
        }
    }
}

#[test]
fn what_the_fuzzer_found_stays_mended() {
    for (name, target) in TARGETS {
        for found in inputs("found", name) {
            let input = fs::read(&found).unwrap();
            let survived = std::panic::catch_unwind(|| target(&input)).is_ok();
            assert!(survived, "{}", found.display());
        }
    }
}
