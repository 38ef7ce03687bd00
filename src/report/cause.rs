//! A cause in words, as every format shows it.

use super::Wording;
use super::finding::Excerpt;
use super::spot::Spot;
use crate::audit::{self, Cause, CauseId, Fact, Reach, Rule, Severity};
use crate::load::Snapshot;
use crate::messages::{Lang, Term};

pub struct WordedCause {
    pub id: CauseId,
    pub rule: Rule,
    pub other_rules: Vec<Rule>,
    /// What else is wrong with the same line.
    others: Vec<String>,
    pub severity: Severity,
    pub spot: Spot,
    /// The place as its setter knows it, from the package's root.
    pub place_in_package: String,
    pub cases: Vec<String>,
    pub findings: usize,
    pub reach: Option<Reach>,
    /// The solutions, probes or submissions that show it.
    pub shown_by: Vec<String>,
    is_shown_by_all: bool,
    pub accepted: bool,
    /// An exception names it, with how far it may go.
    is_agreed: bool,
    /// Known only with a baseline.
    pub new: Option<bool>,
    pub message: String,
    pub help: String,
    /// The line to fix, and the data that came of it. Both need `--reveal`.
    pub code: Option<String>,
    pub excerpt: Option<Excerpt>,
    /// The experiment that showed a derived value.
    witness: Option<String>,
    /// What it offers beyond those, which needs `--reveal` too.
    pub quotes: Vec<(Term, String)>,
}

impl WordedCause {
    pub fn new(
        snapshot: &Snapshot,
        cause: &Cause,
        new: Option<bool>,
        Wording { lang, reveal }: Wording,
    ) -> Self {
        let lead = &snapshot.findings[cause.lead];
        let package = snapshot.package.as_deref();
        let location = snapshot.location_of(lead);
        let name = package.and_then(|package| audit::name_inside(package, &location.file));
        let name = name.unwrap_or_else(|| location.file.to_string());
        let spot = Spot::new(location);
        let code = match (package, &lead.origin) {
            (Some(package), Some(origin)) if reveal => audit::line_at(package, origin),
            _ => None,
        };
        let findings = cause
            .findings
            .iter()
            .filter(|finding| !snapshot.findings[**finding].repeat);
        let shown_by = cause
            .outcomes
            .iter()
            .filter_map(|outcome| snapshot.outcomes[*outcome].name.clone());
        let mut quotes = if reveal {
            lang.quotes(lead)
        } else {
            Vec::new()
        };
        let excerpt = Excerpt::of(lead, reveal && quotes.is_empty());
        let mut witness = None;
        if let Fact::DerivedValue(difference) = &lead.fact {
            witness = lang.evidence(lead);
            let other = difference.other.iter().filter(|_| reveal);
            quotes.extend(other.map(|it| (Term::Otherwise, Excerpt::new(it).text)));
        }
        Self {
            id: cause.id,
            rule: cause.rule,
            other_rules: cause.other_rules.clone(),
            others: others(snapshot, cause, lang, reveal),
            severity: cause.severity(),
            place_in_package: spot.in_file_named(&name),
            spot,
            cases: cause.cases.clone(),
            findings: findings.count(),
            reach: cause.reach,
            shown_by: shown_by.collect(),
            is_shown_by_all: cause.outcomes.len() == snapshot.outcomes.len(),
            accepted: cause.accepted,
            is_agreed: cause.is_agreed,
            new,
            message: lang.cause_message(cause, &snapshot.findings, reveal),
            help: lang.help(lead),
            code: code.map(|code| code.trim().to_owned()),
            excerpt,
            witness,
            quotes,
        }
    }

    /// It is neither accepted, nor known from the baseline. A broad exception doesn't excuse what is new.
    pub fn is_pressing(&self) -> bool {
        self.new
            .map_or(!self.accepted, |new| new && !self.is_agreed)
    }

    /// What there is to say between the message and the help, each under its term.
    pub fn notes(&self, lang: Lang) -> Vec<(Term, String)> {
        let mut notes = Vec::new();
        let is_note = self.severity == Severity::Note;
        match self.cases.len() {
            _ if is_note => {}
            0 if self.findings > 1 && self.other_rules.is_empty() => {
                notes.push((Term::Places, self.findings.to_string()))
            }
            // The message names a lone case.
            0 | 1 => {}
            _ => notes.push((Term::Cases, lang.some_of(&self.cases))),
        }
        notes.extend(
            self.reach
                .map(|reach| (Term::Reaches, lang.reaches(reach).to_owned())),
        );
        match self.shown_by.len() {
            0 => {}
            _ if is_note => {}
            all @ 2.. if self.is_shown_by_all => {
                notes.push((Term::ShownBy, lang.all_of(all, &self.shown_by[0])))
            }
            _ => notes.push((Term::ShownBy, lang.few_of(&self.shown_by))),
        }
        notes.extend(self.witness.clone().map(|it| (Term::Evidence, it)));
        notes.extend(self.others.iter().map(|other| (Term::Also, other.clone())));
        if self.accepted && self.is_pressing() {
            notes.push((Term::Exceptions, lang.broad_exception(self.id)));
        }
        notes
    }
}

/// The first finding under each of the cause's other rules.
fn others(snapshot: &Snapshot, cause: &Cause, lang: Lang, reveal: bool) -> Vec<String> {
    let first_under = |rule: &Rule| {
        let mut findings = cause
            .findings
            .iter()
            .map(|finding| &snapshot.findings[*finding]);
        let first = findings.find(|finding| finding.rule() == *rule)?;
        Some(format!("{} [{rule}]", lang.message(first, reveal)))
    };
    cause.other_rules.iter().filter_map(first_under).collect()
}
