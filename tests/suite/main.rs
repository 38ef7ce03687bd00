//! Tests of the whole program, nearly all through the real binary.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod acceptance;
mod bank;
mod causes;
mod checks;
mod command_line;
mod config;
mod containment;
mod evaluators;
mod formats;
mod fuzzed;
mod guessable;
mod influence;
mod inputs;
mod limits;
mod manual;
mod probes;
mod properties;
mod public;
mod quality;
mod reports;
mod rules;
mod runs;
mod sarif;
mod screens;
mod sdk;
mod search;
mod strategies;
mod support;
mod tables;
#[cfg(unix)]
mod terminal;
mod trials;
mod verdicts;
