//! Hidden cases in what contestants are given.

mod bank;
mod columns;
mod files;
pub mod packages;
mod prose;
mod rows;
