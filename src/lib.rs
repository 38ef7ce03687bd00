//! The inside of the `caselens` binary. It is a library only for the tests and benchmarks, and is no public API.
//!
//! Data flows one way:
//!
//! 1. [`package`] and [`outcome`] read files into spans of [`source`] text, and [`run`] makes outcomes afresh.
//! 2. [`audit`] turns them into findings, causes and a verdict. It compares [`text`], reads the
//!    evaluator's [`python`], and asks [`platform`] who would see what.
//! 3. [`load`] joins those steps into a snapshot of a [`target`], with the exceptions in [`config`].
//! 4. [`report`] prints a snapshot and [`tui`] draws one, both in the words of [`messages`].
//!
//! [`cli`] starts it all, and [`watch`] starts it again when a file changes.

pub mod audit;
pub mod cli;
pub mod config;
pub mod error;
pub mod idx;
pub mod load;
pub mod location;
pub mod messages;
pub mod outcome;
pub mod package;
pub mod platform;
pub mod python;
pub mod report;
pub mod run;
pub mod source;
pub mod tally;
pub mod target;
pub mod text;
pub mod tui;
pub mod watch;
