//! Answers that can be had without solving.
