//! Hidden cases in what contestants are given.
