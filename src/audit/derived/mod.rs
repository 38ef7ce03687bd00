//! `leak/derived-value`: output that changes when the hidden cases are swapped.

#[derive(Clone, Debug)]
pub struct Difference;
