//! The digest that ties a verdict to the files that it was given for.

use std::fmt;

use rayon::prelude::*;
use sha2::{Digest as _, Sha256};

use crate::error::Result;
use crate::package::{PackageFile, Tree};

/// The SHA-256 of what `sha256sum` prints for the package's files, in the order of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackageDigest([u8; 32]);

impl PackageDigest {
    pub fn of(tree: &Tree) -> Result<Self> {
        let mut files: Vec<_> = tree.all_files().collect();
        files.sort_by_key(|file| &file.name);
        let line = |file: &&PackageFile| {
            let mut hasher = Sha256::new();
            tree.for_each_chunk(file, |bytes| hasher.update(bytes))?;
            let digest = Self(hasher.finalize().into());
            Ok(format!("{}  {}\n", digest.hex(), file.name))
        };
        let listing = files.par_iter().map(line).collect::<Result<String>>()?;
        Ok(Self(Sha256::digest(listing).into()))
    }

    pub fn hex(&self) -> String {
        self.0.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl fmt::Display for PackageDigest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sha256:{}", self.hex())
    }
}
