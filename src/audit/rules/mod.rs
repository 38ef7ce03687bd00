//! The rules that need no search, one file a family.

pub mod acceptance;
pub mod crash;
pub(super) mod leak;
pub(super) mod package;
pub(super) mod platform;
pub(super) mod protocol;
pub mod run;
