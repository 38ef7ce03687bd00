//! What a rule saw, and where. The audit makes a [`Finding`](super::Finding) of it.

use super::Fact;
use crate::idx::Idx;
use crate::outcome::{Entry, Origin};
use crate::package::Case;
use crate::source::{FileName, Location, Place};
use crate::text::Form;

#[derive(Clone, Debug)]
pub struct Observation {
    pub fact: Fact,
    pub site: Site,
    /// On a leak, the hidden case that is exposed.
    pub subject: Subject,
    pub field: Option<String>,
    pub exposure: Option<Exposure>,
    /// The code at fault, if the rule knows it. Otherwise it is the code that wrote the site.
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug)]
pub enum Site {
    Text(Place),
    File(FileName),
}

/// The case that something is about, as far as the package and the result each know it.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub id: Option<String>,
    pub case: Option<Idx<Case>>,
    pub entry: Option<Idx<Entry>>,
}

#[derive(Clone, Debug)]
pub struct Exposure {
    pub form: Option<Form>,
    /// The hidden data that is given away.
    pub secrets: Vec<Place>,
}

impl Site {
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Text(place) => Some(place),
            Self::File(_) => None,
        }
    }

    pub fn file(&self) -> &FileName {
        match self {
            Self::Text(place) => &place.source.file,
            Self::File(file) => file,
        }
    }

    pub fn location(&self) -> Location {
        match self {
            Self::Text(place) => place.location(),
            Self::File(file) => Location::of_file(file.clone()),
        }
    }
}

impl Subject {
    pub fn of_case(cases: &[Case], case: Idx<Case>) -> Self {
        Self {
            id: Some(cases[case].id.clone()),
            case: Some(case),
            entry: None,
        }
    }
}

impl Fact {
    pub fn at(self, place: Place) -> Observation {
        self.seen(Site::Text(place))
    }

    pub fn in_file(self, file: FileName) -> Observation {
        self.seen(Site::File(file))
    }

    pub fn seen(self, site: Site) -> Observation {
        Observation {
            fact: self,
            site,
            subject: Subject::default(),
            field: None,
            exposure: None,
            origin: None,
        }
    }
}

impl Observation {
    pub fn about(self, subject: Subject) -> Self {
        Self { subject, ..self }
    }

    pub fn on_field(self, field: &str) -> Self {
        Self {
            field: Some(field.to_owned()),
            ..self
        }
    }

    pub fn exposing(self, form: Option<Form>, secrets: impl IntoIterator<Item = Place>) -> Self {
        let secrets = secrets.into_iter().collect();
        Self {
            exposure: Some(Exposure { form, secrets }),
            ..self
        }
    }

    pub fn written_by(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }
}
