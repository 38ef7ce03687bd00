//! The file that was submitted to a prediction problem.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::package::read_predictions;
use crate::source::{FileName, Place};

pub struct Predictions {
    file: FileName,
    bytes: Vec<u8>,
    by_id: OnceLock<HashMap<String, Place>>,
}

impl Predictions {
    pub fn new(file: FileName, bytes: Vec<u8>) -> Self {
        Self {
            file,
            bytes,
            by_id: OnceLock::new(),
        }
    }

    /// The value for a case. The file is read only once it is asked about, and may well be junk.
    pub fn get(&self, id: &str) -> Option<&Place> {
        let read = || read_predictions(self.file.clone(), self.bytes.clone()).unwrap_or_default();
        self.by_id.get_or_init(read).get(id)
    }
}
