//! `caselens.toml`: the findings that are accepted on purpose, and where a package keeps its data.

mod exception;
mod index;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

pub use exception::{Agreed, Applied, Exception, entry_for, is_same_package};
pub use index::Index;

use crate::audit::{Reach, Rule};
use crate::error::{ConfigFault, Error, Failure, Result};
use crate::package::DataPaths;
use crate::source::{Place, Source, Span};

pub const FILE: &str = "caselens.toml";
pub const VERSION: i64 = 1;

/// A file of a version that this release reads.
pub struct Config(Arc<Source>);

/// Read first and by itself, so that a later format is named as such and not as a pile of unknown keys.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

/// Read apart from the exceptions, since it applies when they don't.
#[derive(Deserialize)]
struct WithData {
    #[serde(default)]
    data: Data,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Data {
    visible: Vec<String>,
    hidden: Vec<String>,
    public: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Whole {
    #[serde(rename = "version")]
    _version: Option<i64>,
    #[serde(default, rename = "data")]
    _data: Data,
    #[serde(default)]
    accept: Vec<Spanned<Accept>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Accept {
    package: Option<String>,
    rule: Option<Spanned<String>>,
    case: Option<CaseId>,
    file: Option<String>,
    cause: Option<String>,
    reaches: Option<Vec<Reach>>,
    cases: Option<usize>,
    reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a case id")]
enum CaseId {
    Text(String),
    Number(i64),
}

impl Config {
    /// A file that names no version is of the first, so that an entry can be pasted into an empty one.
    pub fn open(source: Arc<Source>) -> Result<Self> {
        let config = Self(source);
        match config.parse::<Versioned>()?.version {
            Some(other) if *other.get_ref() != VERSION => {
                Err(config.fault(ConfigFault::Version(*other.get_ref()), other.span()))
            }
            _ => Ok(config),
        }
    }

    pub fn data(&self) -> Result<DataPaths> {
        let Data {
            visible,
            hidden,
            public,
        } = self.parse::<WithData>()?.data;
        let cleaned = |paths: Vec<String>| paths.into_iter().map(|path| with_slashes(&path));
        Ok(DataPaths {
            visible: cleaned(visible).collect(),
            hidden: cleaned(hidden).collect(),
            public: cleaned(public).map(PathBuf::from).collect(),
        })
    }

    pub fn exceptions(&self) -> Result<Vec<Exception>> {
        let entries = self.parse::<Whole>()?.accept;
        entries
            .into_iter()
            .map(|entry| self.exception(entry))
            .collect()
    }

    fn exception(&self, entry: Spanned<Accept>) -> Result<Exception> {
        let span = entry.span();
        let entry = entry.into_inner();
        let place = self.place(entry.rule.as_ref().map_or(span, Spanned::span));
        let known =
            |id: String| Rule::from_id(&id).ok_or_else(|| Failure::UnknownRule(id).at(&place));
        let rule = entry.rule.map(Spanned::into_inner).map(known).transpose()?;
        let (reaches, cases) = (entry.reaches, entry.cases);
        let cause = match entry.cause {
            Some(id) => Some(Agreed {
                id: id.trim().to_ascii_lowercase(),
                reaches,
                cases,
            }),
            None if rule.is_none() => return Err(Failure::Config(ConfigFault::NoRule).at(&place)),
            None if reaches.is_some() || cases.is_some() => {
                return Err(Failure::Config(ConfigFault::NoCause).at(&place));
            }
            None => None,
        };
        let Some(reason) = entry.reason.filter(|reason| !reason.trim().is_empty()) else {
            return Err(Failure::Config(ConfigFault::BlankReason).at(&place));
        };
        Ok(Exception {
            package: entry.package.as_deref().map(with_slashes),
            rule,
            case: entry.case.map(|case| match case {
                CaseId::Text(id) => id,
                CaseId::Number(id) => id.to_string(),
            }),
            file: entry.file.as_deref().map(with_slashes),
            cause,
            reason,
            place,
        })
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.0.text()).map_err(|error| {
            let fault = ConfigFault::Toml(error.message().to_owned());
            self.fault(fault, error.span().unwrap_or_default())
        })
    }

    fn fault(&self, fault: ConfigFault, range: Range<usize>) -> Error {
        Failure::Config(fault).at(&self.place(range))
    }

    fn place(&self, range: Range<usize>) -> Place {
        self.0.place(Span::new(range.start, range.end))
    }
}

/// A path as a package spells it, however it was typed.
fn with_slashes(path: &str) -> String {
    let path = path.replace('\\', "/");
    path.trim_start_matches("./")
        .trim_end_matches('/')
        .to_owned()
}
