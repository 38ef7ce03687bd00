//! `caselens.toml`: the findings that are accepted on purpose, and where a package keeps its data.

mod exception;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

pub use exception::{Applied, Exception, entry_for, is_same_package};

use crate::audit::Rule;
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
    _version: i64,
    #[serde(default, rename = "data")]
    _data: Data,
    #[serde(default)]
    accept: Vec<Accept>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Accept {
    package: Option<String>,
    rule: Spanned<String>,
    case: Option<CaseId>,
    file: Option<String>,
    reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a case id")]
enum CaseId {
    Text(String),
    Number(i64),
}

impl Config {
    pub fn open(source: Arc<Source>) -> Result<Self> {
        let config = Self(source);
        let version = config.parse::<Versioned>()?.version;
        match version.as_ref().map(|version| *version.get_ref()) {
            Some(VERSION) => Ok(config),
            other => {
                let range = version.map(|version| version.span()).unwrap_or_default();
                Err(config.fault(ConfigFault::Version(other), range))
            }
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

    fn exception(&self, entry: Accept) -> Result<Exception> {
        let place = self.place(entry.rule.span());
        let id = entry.rule.into_inner();
        let Some(rule) = Rule::from_id(&id) else {
            return Err(Failure::UnknownRule(id).at(&place));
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
