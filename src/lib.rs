pub mod error;
pub mod outcome;
pub mod package;
pub mod platform;
pub mod source;
