//! Hidden cases in what contestants are given.

mod bank;
mod columns;
pub mod packages;
mod prose;
mod rows;
