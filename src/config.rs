//! `caselens.toml`: the findings that a setter has accepted on purpose.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::audit::{Finding, Rule};
use crate::error::{ConfigFault, Failure, Result};
use crate::package::Tree;
use crate::source::{FileName, Place, Span};

pub const FILE: &str = "caselens.toml";
pub const VERSION: i64 = 1;

pub struct Exception {
    pub rule: Rule,
    pub place: Place,
    case: Option<String>,
    file: Option<FileName>,
    reason: String,
}

/// Read first and by itself, so that a later format is named as such and not as a pile of unknown keys.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(default)]
    accept: Vec<Accept>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Accept {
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

pub fn read(tree: &Tree) -> Result<Vec<Exception>> {
    let Some(entry) = tree.find(FILE) else {
        return Ok(Vec::new());
    };
    let source = tree.text(entry)?;
    let place = |range: std::ops::Range<usize>| source.place(Span::new(range.start, range.end));
    let fault = |fault, range| Failure::Config(fault).at(&place(range));
    let unreadable = |error: toml::de::Error| {
        fault(
            ConfigFault::Toml(error.message().to_owned()),
            error.span().unwrap_or_default(),
        )
    };
    match toml::from_str::<Versioned>(source.text())
        .map_err(unreadable)?
        .version
    {
        Some(version) if *version.get_ref() == VERSION => {}
        Some(version) => {
            return Err(fault(
                ConfigFault::Version(Some(*version.get_ref())),
                version.span(),
            ));
        }
        None => return Err(fault(ConfigFault::Version(None), 0..0)),
    }
    let exception = |accept: Accept| {
        let (id, at) = (accept.rule.get_ref(), place(accept.rule.span()));
        Ok(Exception {
            rule: Rule::from_id(id).ok_or_else(|| Failure::UnknownRule(id.clone()).at(&at))?,
            case: accept.case.map(|case| match case {
                CaseId::Text(id) => id,
                CaseId::Number(id) => id.to_string(),
            }),
            file: accept.file.map(|file| {
                let name = file.replace('\\', "/");
                let name = name.trim_start_matches("./");
                tree.file_name(tree.find(name).map_or(name, |entry| &entry.name))
            }),
            reason: accept
                .reason
                .filter(|reason| !reason.trim().is_empty())
                .ok_or_else(|| Failure::Config(ConfigFault::BlankReason).at(&at))?,
            place: at,
        })
    };
    toml::from_str::<Stored>(source.text())
        .map_err(unreadable)?
        .accept
        .into_iter()
        .map(exception)
        .collect()
}

/// Marks the findings that are accepted, and returns the exceptions that match none.
pub fn apply(mut exceptions: Vec<Exception>, findings: &mut [Finding]) -> Vec<Exception> {
    exceptions.retain(|exception| {
        let matched = findings
            .iter_mut()
            .filter(|finding| exception.covers(finding));
        matched
            .map(|finding| finding.accepted = Some(exception.reason.clone()))
            .count()
            == 0
    });
    exceptions
}

impl Exception {
    fn covers(&self, finding: &Finding) -> bool {
        let is_in = |file: &FileName| {
            let own = finding.location().file;
            let real = |name: &FileName| {
                name.path()
                    .filter(|_| matches!(name, FileName::Disk(_)))
                    .and_then(|path| Path::canonicalize(path).ok())
            };
            own == *file
                || finding
                    .origin
                    .as_ref()
                    .is_some_and(|origin| origin.file == *file)
                || real(&own).is_some_and(|own| Some(own) == real(file))
        };
        finding.rule() == self.rule
            && self
                .case
                .as_ref()
                .is_none_or(|case| finding.case_id.as_ref() == Some(case))
            && self.file.as_ref().is_none_or(is_in)
    }
}
