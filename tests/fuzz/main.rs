//! Hands libFuzzer's inputs to the target that `FUZZ_TARGET` names. See README.md.

#![no_main]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod targets;

use std::sync::LazyLock;

use targets::{TARGETS, Target};

static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
    // On one thread, an input always covers the same code.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
    pool.use_current_thread().build_global().unwrap();
    let wanted = std::env::var("FUZZ_TARGET").unwrap_or_default();
    match TARGETS.into_iter().find(|(name, _)| *name == wanted) {
        Some((_, target)) => target,
        None => panic!(
            "set FUZZ_TARGET to one of {:?}",
            TARGETS.map(|(name, _)| name)
        ),
    }
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    CHOSEN(input);
});
