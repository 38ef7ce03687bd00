//! Output that depends on one hidden case.
