//! A check as text, JSON, GitHub annotations, Markdown or SARIF, and the output of `show` and `explain`.

mod baseline;
mod cause;
mod checks;
pub mod explain;
mod finding;
mod github;
mod json;
mod markdown;
mod sarif;
mod section;
pub mod show;
mod spot;
mod table;
mod terminal;
mod text;

use std::io::{self, Write};

use clap::ValueEnum;
use foldhash::HashSet;
use itertools::Itertools;

pub use baseline::Baseline;
use cause::WordedCause;
pub use section::{Section, WordedError};
pub use text::write_error;

use crate::audit::{Severity, Verdict};
use crate::config::Exception;
use crate::messages::Lang;
use crate::tally::Tally;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
    Markdown,
    Sarif,
}

#[derive(Clone, Copy)]
pub struct Wording {
    pub lang: Lang,
    /// Data may be quoted.
    pub reveal: bool,
}

/// How a report is to be made.
pub struct ReportSettings {
    pub format: Format,
    pub wording: Wording,
    pub baseline: Option<Baseline>,
}

pub struct Report {
    settings: ReportSettings,
    /// Worst first.
    sections: Vec<Section>,
    is_bank: bool,
    /// What is about no one package.
    remarks: Vec<String>,
}

impl Report {
    pub fn of_one(section: Section, settings: ReportSettings) -> Self {
        Self {
            settings,
            sections: vec![section],
            is_bank: false,
            remarks: Vec::new(),
        }
    }

    pub fn of_bank(mut sections: Vec<Section>, settings: ReportSettings) -> Self {
        sections.sort_by_key(|section| section.verdict);
        Self {
            settings,
            sections,
            is_bank: true,
            remarks: Vec::new(),
        }
    }

    pub fn remark(&mut self, remark: String) {
        self.remarks.push(remark);
    }

    /// Mentions the exceptions that cover nothing: the packages' own, and `shared` ones that are for no package here.
    pub fn mention_idle_exceptions(&mut self, shared: &[Exception]) {
        let applied = || self.sections.iter().flat_map(|section| &section.exceptions);
        let key = |it: &Exception| (it.place.source.file.clone(), it.place.span);
        let used = applied().filter(|applied| applied.findings > 0);
        let used: HashSet<_> = used.map(|applied| key(&applied.exception)).collect();
        let all = applied().map(|applied| &applied.exception).chain(shared);
        let idle = all.filter(|exception| !used.contains(&key(exception)));
        let lang = self.settings.wording.lang;
        let remarks =
            idle.map(|exception| lang.idle_exception(exception.rule, &exception.place.location()));
        let remarks: Vec<_> = remarks.unique().collect();
        self.remarks.extend(remarks);
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match self.settings.format {
            Format::Text => text::write(self, out),
            Format::Json => json::write(self, out),
            Format::Github => github::write(self, out),
            Format::Markdown => markdown::write(self, out),
            Format::Sarif => sarif::write(self, out),
        }
    }

    /// Whether some cause is this severe or worse, and is neither accepted nor known from the baseline.
    pub fn fails_at(&self, severity: Severity) -> bool {
        self.causes()
            .any(|cause| cause.is_pressing() && cause.severity <= severity)
    }

    /// Whether a check could not be made, and neither an exception nor the baseline lets that pass.
    pub fn is_incomplete(&self) -> bool {
        let mut checks = self.sections.iter().flat_map(|section| &section.checks);
        checks.any(|check| check.is_pressing)
    }

    /// The packages and results that could not be read.
    pub fn errors(&self) -> impl Iterator<Item = &WordedError> {
        self.sections.iter().flat_map(|section| &section.errors)
    }

    fn lang(&self) -> Lang {
        self.settings.wording.lang
    }

    /// The one section of a report that is not of a bank.
    fn only(&self) -> Option<&Section> {
        if self.is_bank {
            None
        } else {
            self.sections.first()
        }
    }

    fn tally(&self) -> Tally {
        self.sections.iter().map(|section| section.tally).sum()
    }

    fn causes(&self) -> impl Iterator<Item = &WordedCause> {
        self.sections.iter().flat_map(|section| &section.causes)
    }

    /// Every remark, with the name of its package in a bank.
    fn remarks(&self) -> Vec<String> {
        let own = self.sections.iter().flat_map(|section| {
            (section.remarks.iter()).map(move |remark| self.about(section, remark))
        });
        own.chain(self.remarks.iter().cloned()).collect()
    }

    /// A line for each check that could not be made, where no cause says why.
    fn unchecked(&self) -> Vec<String> {
        let lines = self.sections.iter().flat_map(|section| {
            let unexplained = section.checks.iter().filter(|check| check.is_unexplained);
            unexplained.map(|it| self.about(section, &self.lang().unchecked(it.name, &it.message)))
        });
        lines.collect()
    }

    /// In a bank, text about one package starts with its name.
    fn about(&self, section: &Section, text: &str) -> String {
        if self.is_bank {
            format!("{}: {text}", section.name)
        } else {
            text.to_owned()
        }
    }

    /// The verdict, or how many packages have each, and then the totals.
    fn conclusion(&self) -> String {
        let lang = self.lang();
        let verdicts = match self.only() {
            Some(only) => only.conclusion(lang),
            None => {
                let sections = self.sections.iter();
                let verdicts = sections.clone().map(|section| section.verdict);
                let depths = sections.map(|section| section.depth).sorted().rev();
                lang.verdicts_of_many(verdicts.dedup_with_count(), depths.dedup_with_count())
            }
        };
        let is_whole = |section: &Section| {
            section.gaps.is_empty() && matches!(section.verdict, Verdict::Clean | Verdict::Errors)
        };
        let totals = lang.totals(&self.tally(), self.sections.iter().all(is_whole));
        format!("{verdicts}\n{totals}")
    }

    /// What has changed since the baseline, if there is one. Notes come and go, and are not counted.
    fn changes(&self) -> Option<String> {
        self.settings.baseline.as_ref()?;
        let faults = || self.causes().filter(|it| it.severity != Severity::Note);
        let new = faults().filter(|cause| cause.is_pressing()).count();
        let known = faults().filter(|cause| !cause.accepted && !cause.is_pressing());
        let fixed = self
            .sections
            .iter()
            .map(|section| section.fixed.len())
            .sum();
        Some(self.lang().since_baseline(new, fixed, known.count()))
    }
}
