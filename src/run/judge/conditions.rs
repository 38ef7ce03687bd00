//! How the harness is to set up one trial. `trial.py` reads it.

use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub struct Conditions {
    /// What the evaluator's conditions compare is logged, and so is the line behind each part of its result.
    pub is_watched: bool,
    /// So is what they compare the markers in a reply with.
    pub is_overheard: bool,
    /// Conditions by their names, each with the outcome that it is to have.
    pub forced: Vec<(String, bool)>,
    pub plant: Option<Plant>,
    /// Above zero, times, addresses and meters of memory differ from a plain trial's, in another way for each number.
    pub disturbance: u8,
    pub reseeding: Option<Reseeding>,
    /// Any but zero takes a fresh Python.
    #[serde(skip)]
    pub hash_seed: u8,
}

/// A leak for the harness to write.
#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Plant {
    /// A checksum of each call's arguments.
    Calls {},
    /// When the file of that name is opened, this text.
    File(String, String),
}

/// Which random numbers are to differ from a plain trial's.
#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reseeding {
    /// Those of one source, by the name that the harness gave it.
    Stream(String),
    /// Those that differ between two real runs, in another way for each number.
    Unseeded(u8),
    /// Also those that the evaluator seeds itself.
    Everything {},
}

impl Conditions {
    pub fn watched() -> Self {
        Self {
            is_watched: true,
            ..Self::default()
        }
    }
}
