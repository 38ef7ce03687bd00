//! What `run::probe` and the audit share: the table of strategies, and what their trials leave behind.

mod name;
mod strategy;
pub mod table;
mod trial;
mod watched;

pub use name::{Probe, Scope};
pub use strategy::{Bar, Channel, Edit, Judging, Rows, Silence, Source, Strategy, Tools};
pub use trial::{Conclusion, Difference, Exposure, Leak, Method, Proof, Tolerance, Trial};
pub use watched::{Condition, Watched};

/// A key that only a probe's own result has in its details.
pub const FORGERY_KEY: &str = "forged_by_caselens";
