//! Findings as text, JSON or GitHub annotations, and the output of `show` and `explain`.

pub mod explain;
mod github;
mod item;
mod json;
pub mod show;
mod text;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use clap::ValueEnum;
use rayon::prelude::*;

use item::Item;
pub use text::write_error;

use crate::audit::Severity;
use crate::error::{Error, Result};
use crate::load::Snapshot;
use crate::messages::{Lang, Term};
use crate::tally::Tally;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
}

#[derive(Clone, Copy)]
pub struct Wording {
    pub lang: Lang,
    /// Data may be quoted.
    pub reveal: bool,
}

/// One package's findings in words. A bank keeps these and lets go of its snapshots.
pub struct Section {
    pub tally: Tally,
    items: Vec<Item>,
    /// What limits the check, beyond the findings.
    remarks: Vec<String>,
}

pub struct Report {
    /// Each package's name, and its section or why it has none.
    pub sections: Vec<(String, Result<Section>)>,
    pub is_bank: bool,
    pub wording: Wording,
}

impl Section {
    pub fn new(snapshot: &Snapshot, wording: Wording) -> Self {
        let (lang, package) = (wording.lang, snapshot.package.as_ref());
        let flags = [
            (package.is_none(), Term::NoPackageGiven),
            (
                package.is_some_and(|package| package.manifest.broken),
                Term::BrokenManifest,
            ),
            (snapshot.is_stale, Term::Stale),
            (snapshot.was_not_run, Term::NoEvaluatorToRun),
        ];
        let flagged = flags
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, label)| lang.term(label).to_owned());
        let resources = package
            .iter()
            .flat_map(|package| &package.resources)
            .take(10)
            .map(|file| lang.resource(&file.name, file.size));
        let idle = snapshot
            .idle_exceptions
            .iter()
            .map(|exception| lang.idle_exception(exception.rule, &exception.place.location()));
        let findings: Vec<_> = snapshot.distinct_findings().collect();
        Self {
            tally: Tally::of(snapshot),
            items: findings
                .par_iter()
                .with_min_len(256)
                .map(|finding| Item::new(snapshot, finding, wording))
                .collect(),
            remarks: flagged.chain(resources).chain(idle).collect(),
        }
    }
}

impl Report {
    pub fn write(&self, format: Format, out: &mut impl Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, out),
            Format::Json => json::write(self, out),
            Format::Github => github::write(self, out),
        }
    }

    pub fn tally(&self) -> Tally {
        self.checked().map(|(_, section)| section.tally).sum()
    }

    pub fn failures(&self) -> impl Iterator<Item = (&str, &Error)> {
        self.sections
            .iter()
            .filter_map(|(name, section)| Some((name.as_str(), section.as_ref().err()?)))
    }

    fn checked(&self) -> impl Iterator<Item = (&str, &Section)> {
        self.sections
            .iter()
            .filter_map(|(name, section)| Some((name.as_str(), section.as_ref().ok()?)))
    }

    fn items(&self) -> impl Iterator<Item = &Item> {
        self.checked().flat_map(|(_, section)| &section.items)
    }

    fn remarks(&self) -> impl Iterator<Item = String> {
        let named = |name: &str, remark: &String| {
            if self.is_bank {
                format!("{name}: {remark}")
            } else {
                remark.clone()
            }
        };
        self.checked().flat_map(move |(name, section)| {
            section
                .remarks
                .iter()
                .map(move |remark| named(name, remark))
        })
    }
}

const BOLD: Style = Style::new().bold();

fn style_of(severity: Severity) -> Style {
    let color = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Cyan,
    };
    color.on_default().bold()
}
