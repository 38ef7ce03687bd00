//! Tests the tests: samples that disagree with the data, cases that repeat, and mistakes that go unnoticed.

pub mod duplicates;
pub mod samples;
pub mod weak;
