//! Causes and findings in full: what is wrong, at which line, and what to do.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::code::Listing;
use super::{badge, chart, fault, short, text_difference};
use crate::audit::{Cause, Fact, Finding, Reach, Rule, Severity};
use crate::idx::Idx;
use crate::messages::{Label, Lang, Term};
use crate::outcome::probe::Difference;
use crate::source::json;
use crate::tui::difference::text::TextDifference;
use crate::tui::state::{Browser, View, fatal_fault, first_fault};
use crate::tui::widgets::cells::widest;
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::query::Query;
use crate::tui::widgets::theme::{MASK, Tone};
use crate::tui::widgets::writer::Writer;

/// How many of a case's findings are told. The Findings view has every cause.
const MAX_FINDINGS: usize = 32;
/// A longer place, such as a whole result, is no help as an excerpt.
const MAX_EXCERPT_BYTES: usize = 4096;
/// Past this the words of two outputs are marked more coarsely, so that a key stays quick.
const PATIENCE: Duration = Duration::from_millis(5);

pub struct Details<'a> {
    browser: &'a Browser,
    lang: Lang,
    /// How many lines of code to show on each side of the one at fault. None where they are in view already.
    context: Option<usize>,
    label_width: usize,
    pub writer: Writer,
}

impl<'a> Details<'a> {
    pub fn new(browser: &'a Browser, context: Option<usize>) -> Self {
        let lang = browser.preferences.lang;
        let terms = [
            Term::Help,
            Term::Cases,
            Term::ShownBy,
            Term::Accepted,
            Term::NewCase,
        ];
        let mut labels = terms.map(|term| lang.term(term)).to_vec();
        labels.extend(
            [Label::Evidence, Label::Found, Label::Otherwise].map(|label| lang.label(label)),
        );
        labels.push(lang.severity(Severity::Warning));
        let mut writer = Writer::new(lang, browser.preferences.masked, []);
        let folds = browser
            .folds
            .get(&browser.focus)
            .cloned()
            .unwrap_or_default();
        writer = writer.unfolding(folds, Query::default());
        writer.align(&labels);
        Self {
            browser,
            lang,
            context,
            label_width: widest(labels),
            writer,
        }
    }

    pub fn finish(self) -> Pager {
        self.writer.finish()
    }

    pub fn cause(&mut self, cause: &Cause) {
        let snapshot = &self.browser.snapshot;
        let lead = &snapshot.findings[cause.lead];
        self.headline(lead, &self.browser.message(cause));
        self.explain(lead, cause.reach);
        if cause.cases.len() > 1 && !self.browser.preferences.masked {
            self.note(Term::Cases, &self.lang.some_of(&cause.cases));
        }
        self.excerpt(lead);
        if snapshot.outcomes.len() > 1 && !cause.outcomes.is_empty() {
            let names = cause.outcomes.iter().map(|at| self.browser.runs.label(*at));
            self.note(Term::ShownBy, &self.lang.few_of(&names.collect_vec()));
        }
        self.evidence(lead);
    }

    /// Those with the same line and the same help are told together.
    pub fn findings(&mut self, findings: &[Idx<Finding>]) {
        let snapshot = &self.browser.snapshot;
        let lang = self.lang;
        let remedy = |at: &&Idx<Finding>| {
            let finding = &snapshot.findings[**at];
            (short(&snapshot.location_of(finding)), lang.help(finding))
        };
        // One line can show the same data twice, as the answer and as the reply.
        let words =
            |at: &&Idx<Finding>| (lang.message(&snapshot.findings[**at], true), remedy(at).0);
        let chunks = findings
            .iter()
            .take(MAX_FINDINGS)
            .unique_by(words)
            .chunk_by(remedy);
        let groups = chunks
            .into_iter()
            .map(|(_, group)| group.copied().collect_vec());
        let groups = groups.collect_vec();
        if groups.len() > 1 {
            // So that each has its line in view.
            self.context = self.context.min(Some(0));
        }
        for group in groups {
            self.alike(&group);
        }
    }

    /// `group` is never empty.
    fn alike(&mut self, group: &[Idx<Finding>]) {
        let snapshot = &self.browser.snapshot;
        let findings = group.iter().map(|at| &snapshot.findings[*at]);
        for finding in findings.clone() {
            let message = self.lang.message(finding, !self.browser.preferences.masked);
            self.headline(finding, &message);
        }
        let first = &snapshot.findings[group[0]];
        self.explain(first, findings.filter_map(|finding| finding.reach).max());
        self.evidence(first);
    }

    /// A probe as a solution. It may spell out the evaluator's literals, which are masked.
    pub fn python(&mut self, code: &str) {
        let code = if self.browser.preferences.masked {
            MASK
        } else {
            code.trim_end()
        };
        self.writer.note("Python", code);
    }

    /// One line for a cause.
    pub fn summary(&mut self, cause: &Cause) {
        let snapshot = &self.browser.snapshot;
        let lead = &snapshot.findings[cause.lead];
        self.headline(lead, &self.browser.message(cause));
        let location = short(&snapshot.location_of(lead));
        self.writer.write(&format!("  {location}"), Tone::Faint);
    }

    fn headline(&mut self, finding: &Finding, message: &str) {
        let (badge, tone) = badge(self.lang, finding);
        self.writer.label(badge, tone);
        self.writer.write(&message.replace('\n', "␊"), Tone::Strong);
    }

    /// Where to go and what to do there.
    fn explain(&mut self, finding: &Finding, reach: Option<Reach>) {
        if let Some(exception) = self.traceback(finding).and_then(|text| text.lines().last()) {
            self.writer.label("", Tone::Plain);
            self.writer.write(exception, Tone::Bad);
        }
        self.location(finding, reach);
        if let Some(context) = self.context {
            self.code(finding, context);
        }
        if let Fact::Guessable(guess) = &finding.fact {
            chart::write(&mut self.writer, self.browser.preferences, guess);
        }
        if let Fact::DerivedValue(difference) = &finding.fact {
            self.difference(difference);
        }
        if let Some(python) = self.browser.exploit(finding) {
            self.python(python);
        }
        for (term, quote) in self.lang.quotes(finding) {
            self.note(
                term,
                if self.browser.preferences.masked {
                    MASK
                } else {
                    &quote
                },
            );
        }
        if let Some(reason) = &finding.accepted {
            self.note(Term::Reason, reason);
        }
        self.note(Term::Help, &self.lang.help(finding));
        self.solution_fault(finding);
    }

    fn location(&mut self, finding: &Finding, reach: Option<Reach>) {
        let location = self.browser.snapshot.location_of(finding);
        self.writer.label("-->", Tone::Faint);
        self.writer.write(&short(&location), Tone::Name);
        if let Some(reach) = reach {
            self.writer
                .write(&format!("   {}", self.lang.reach_note(reach)), Tone::Plain);
        }
    }

    fn code(&mut self, finding: &Finding, context: usize) {
        let Some(line) = self.browser.line_of(finding) else {
            return;
        };
        let margin = self.label_width + 1;
        Listing::write_excerpt(&mut self.writer, self.browser, line, context, margin);
    }

    /// What the run wrote, and what it wrote there in the experiment.
    fn difference(&mut self, difference: &Difference) {
        let labels = [Label::AsIs, Label::Otherwise].map(|label| self.lang.label(label));
        if self.browser.preferences.masked {
            return self.writer.note(labels[0], MASK);
        }
        let original = json::unescape(difference.original.text());
        let other = difference
            .other
            .as_ref()
            .map(|place| json::unescape(place.text()));
        let other = other.unwrap_or(self.lang.label(Label::NothingThere).into());
        let text = TextDifference::between([&original, &other], Instant::now() + PATIENCE);
        text_difference::write(&mut self.writer, self.lang, "", &text, labels);
    }

    fn excerpt(&mut self, finding: &Finding) {
        let Some(place) = finding.place() else {
            return;
        };
        let is_drawn = matches!(
            finding.rule(),
            Rule::DerivedValue | Rule::Guessable | Rule::WeakTests
        );
        let is_code = self.browser.code.line_at(place).is_some();
        if place.span.len() < MAX_EXCERPT_BYTES && !is_code && !is_drawn {
            self.writer
                .label(self.lang.label(Label::Found), Tone::Faint);
            let tone = if finding.is_leak() {
                Tone::Leak
            } else {
                Tone::Plain
            };
            self.writer.excerpt(place, tone);
        }
    }

    fn evidence(&mut self, finding: &Finding) {
        if let Some(evidence) = self.lang.evidence(finding) {
            self.writer
                .note(self.lang.label(Label::Evidence), &evidence);
        }
        if let Some(traceback) = self.traceback(finding) {
            self.writer.label("stderr", Tone::Faint);
            fault::traceback(&mut self.writer, traceback);
        }
    }

    /// What the solution did, if the finding is that it failed or that the evaluator didn't survive that.
    fn solution_fault(&mut self, finding: &Finding) -> Option<()> {
        let run = self.browser.snapshot.outcomes[finding.outcome?]
            .run
            .as_ref()?;
        let fault = match finding.rule() {
            Rule::SolutionFailed => first_fault(run).filter(|fault| fault.exception().is_some()),
            Rule::EvaluatorCrash => fatal_fault(run),
            _ => None,
        };
        let fault = fault.filter(|_| self.browser.view != View::Cases)?;
        self.writer
            .label(self.lang.label(Label::Solution), Tone::Faint);
        fault::write(&mut self.writer, self.lang, run, fault);
        Some(())
    }

    /// What the evaluator wrote to stderr, if the finding is that it gave no result.
    fn traceback(&self, finding: &Finding) -> Option<&'a str> {
        let outcome = &self.browser.snapshot.outcomes[finding.outcome?];
        let is_breakdown = matches!(finding.rule(), Rule::EvaluatorCrash | Rule::ResultRejected);
        if !is_breakdown || outcome.result.is_some() {
            return None;
        }
        let (_heading, text) = outcome.log.as_ref()?.stderr().trim().split_once('\n')?;
        Some(if self.browser.preferences.masked {
            MASK
        } else {
            text
        })
    }

    fn note(&mut self, term: Term, text: &str) {
        self.writer.note(self.lang.term(term), text);
    }
}
