//! The words of the browser.

mod difference;
mod labels;
mod status;

pub use labels::Label;
