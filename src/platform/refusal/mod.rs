//! Why the platform would refuse a package, or fail to run it.

mod contents;
mod quota;
mod schema;

pub use quota::Quota;
pub use schema::Wanted;

use super::BadParameters;
use crate::package::{ManifestFault, Package};
use crate::source::{FileName, Place};

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    UnreadableManifest(ManifestFault),
    /// Keys are dotted paths into the manifest.
    MissingKey(&'static str, Wanted),
    BadValue(&'static str, Wanted),
    UnknownKey(String),
    TypeInFormat2,
    LlmWithPrediction,
    LlmWithoutNetwork,
    NoStatement,
    /// A test file that an OI manifest names.
    MissingTestFile(String),
    /// Only a run shows it.
    SecondRunner,
    PastQuota(Quota),
    Backslashes,
    MissingFile(String),
    /// The file is needed, and packing leaves it out.
    LeftOut(String),
    ImportLeftOut(String),
    MissingLibrary(String),
    FutureImport,
    NoArtifactEntry,
    BadParameters(BadParameters),
}

/// A refusal, and what it is about.
pub struct Refused {
    pub why: Refusal,
    pub file: FileName,
    /// None if it is about the whole file.
    pub place: Option<Place>,
}

impl Refusal {
    fn at(self, place: Place) -> Refused {
        Refused {
            why: self,
            file: place.source.file.clone(),
            place: Some(place),
        }
    }

    fn in_file(self, file: FileName) -> Refused {
        Refused {
            why: self,
            file,
            place: None,
        }
    }
}

/// None for a folder with no manifest, which is a bare evaluation package.
pub fn refusals(package: &Package) -> Vec<Refused> {
    let Some(manifest) = &package.manifest.file else {
        return Vec::new();
    };
    let mut refusals = schema::check(package, manifest);
    refusals.extend(contents::check(package));
    refusals.extend(quota::check(package));
    refusals
}
