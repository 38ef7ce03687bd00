//! A fact, and where it was found.

use strum::IntoStaticStr;

use super::{Fact, Rule, Severity};
use crate::outcome::Origin;
use crate::source::json::Pointer;
use crate::source::{FileName, Location, Place};

#[derive(Clone, Debug)]
pub struct Finding {
    pub fact: Fact,
    pub site: Site,
    pub pointer: Option<Pointer>,
    /// On a leak, the hidden case that is exposed.
    pub case_id: Option<String>,
    pub field: Option<String>,
    /// The index of the package's case that this is about.
    pub record: Option<usize>,
    /// The index of the outcome that shows this, and of the entry in it.
    pub outcome: Option<usize>,
    pub entry: Option<usize>,
    pub exposure: Option<Exposure>,
    pub origin: Option<Origin>,
    /// An earlier outcome shows the same thing.
    pub repeat: bool,
    /// The reason that `caselens.toml` gives for it.
    pub accepted: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Site {
    Text(Place),
    File(FileName),
}

#[derive(Clone, Debug)]
pub struct Exposure {
    pub form: Option<Form>,
    /// The hidden data that is given away.
    pub secrets: Vec<Place>,
    /// Practice submitters see every leak; this one is left for contestants too.
    pub reaches_contest: bool,
}

/// How hidden data was written where it leaked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Form {
    Verbatim,
    Escaped,
    Reformatted,
    Base64,
    Hex,
    Percent,
    Partial,
    /// Too small to tell by itself, but tied to its case by what is around it.
    Context,
}

impl Fact {
    pub fn at(self, place: Place) -> Finding {
        self.found(Site::Text(place))
    }

    pub fn in_file(self, file: FileName) -> Finding {
        self.found(Site::File(file))
    }

    fn found(self, site: Site) -> Finding {
        Finding {
            fact: self,
            site,
            pointer: None,
            case_id: None,
            field: None,
            record: None,
            outcome: None,
            entry: None,
            exposure: None,
            origin: None,
            repeat: false,
            accepted: None,
        }
    }
}

impl Finding {
    pub fn rule(&self) -> Rule {
        Rule::from(&self.fact)
    }

    pub fn severity(&self) -> Severity {
        self.rule().severity()
    }

    pub fn is_leak(&self) -> bool {
        self.rule().is_leak()
    }

    pub fn place(&self) -> Option<&Place> {
        match &self.site {
            Site::Text(place) => Some(place),
            Site::File(_) => None,
        }
    }

    pub fn location(&self) -> Location {
        match &self.site {
            Site::Text(place) => place.location(),
            Site::File(file) => Location::of_file(file.clone()),
        }
    }

    pub fn secrets(&self) -> &[Place] {
        self.exposure.as_ref().map_or(&[], |exposure| &exposure.secrets)
    }

    pub(super) fn on_field(self, field: &str) -> Self {
        Self { field: Some(field.to_owned()), ..self }
    }

    pub(super) fn exposing(self, form: Option<Form>, secrets: impl IntoIterator<Item = Place>) -> Self {
        let exposure = Exposure { form, secrets: secrets.into_iter().collect(), reaches_contest: true };
        Self { exposure: Some(exposure), ..self }
    }
}
