//! Tests of the whole program, nearly all through the real binary.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod bank;
mod command_line;
mod config;
mod evaluators;
mod inputs;
mod limits;
mod properties;
mod rules;
mod runs;
mod screens;
mod sdk;
mod search;
mod support;
#[cfg(unix)]
mod terminal;
