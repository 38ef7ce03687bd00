//! What `run::probe` and the audit share: the probes' names, and what their trials leave behind.

mod bar;
mod change;
mod hidden;
mod name;
mod shown;
mod token;
mod trial;

pub use bar::{Bar, JUNK_POINTS};
pub use change::{Change, changes};
pub use hidden::{HiddenCases, Mark};
pub use name::{
    Behaviour, Failure, Forgery, Guess, Judging, Junk, Miss, Probe, Rows, Scope, Shortcut, Tools,
};
pub use shown::{Passage, Shown, Slot};
pub use token::{Token, tokens};
pub use trial::{Conclusion, Trial, Twin, Variation};

/// A key that only a probe's own result has in its details.
pub const FORGERY_KEY: &str = "forged_by_caselens";
