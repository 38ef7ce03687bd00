//! The manifest as it was written, whether or not the platform could read it.

use crate::error::{Failure, Result, Syntax};
use crate::package::{PackageFile, Tree};
use crate::source::json::{self, Json, Kind};
use crate::source::{Place, file};

#[derive(Default)]
pub struct ManifestFile {
    /// None if it is not Unicode.
    text: Option<Place>,
    /// The root, if it is a JSON object.
    pub object: Option<Place>,
    /// What keeps the platform from reading it, which is less forgiving than we are.
    pub fault: Option<(ManifestFault, Option<Place>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ManifestFault {
    NotUtf8,
    Syntax(Syntax),
    /// NaN or the like.
    Nonstandard,
    NotAnObject,
}

impl ManifestFile {
    pub(super) fn read(tree: &Tree, file: &PackageFile) -> Result<Self> {
        let bytes = tree.bytes(file)?;
        let is_utf8 = str::from_utf8(&bytes).is_ok();
        let mut written = match file::decode(tree.file_name(&file.name), bytes) {
            Ok(text) => Self::parse(text.whole()),
            Err(error) if matches!(error.failure, Failure::NotUnicode) => Self::default(),
            Err(error) => return Err(error),
        };
        if !is_utf8 || written.is_unread() {
            written.fault = Some((ManifestFault::NotUtf8, None));
        }
        Ok(written)
    }

    pub(super) fn parse(text: Place) -> Self {
        let mut object = None;
        let fault = match json::parse(&text) {
            Err(error) => Some((ManifestFault::Syntax(error.syntax), error.place)),
            Ok(document) if document.root.json().is(Kind::Object) => {
                object = Some(document.root);
                (document.nonstandard).map(|value| (ManifestFault::Nonstandard, value))
            }
            Ok(document) => Some((ManifestFault::NotAnObject, document.root)),
        };
        Self {
            text: Some(text),
            object,
            fault: fault.map(|(fault, place)| (fault, Some(place))),
        }
    }

    pub(super) fn is_unread(&self) -> bool {
        self.text.is_none()
    }

    pub(super) fn public_text(&self) -> Vec<Place> {
        let Some(object) = &self.object else {
            // The samples of a broken manifest are still in there somewhere.
            return Vec::from_iter(self.text.clone());
        };
        let public = object.json().pick(["description", "samples"]);
        public.into_iter().flatten().map(Json::content).collect()
    }
}
