//! Finishes findings once all are known: drops doubles, and adds pointers, reach and origin.

use foldhash::{HashMap, HashSet};

use super::scene::Scene;
use super::{Fact, Finding, Rule};
use crate::outcome::{Shape, Verdict};
use crate::platform::{Version, View, Viewer};
use crate::source::json::{self, Json, Step};
use crate::source::{Place, Span};

pub(super) fn settle(scene: Scene<'_>, findings: &mut Vec<Finding>) {
    drop_doubles(scene, findings);
    findings.sort_by_key(|finding| (finding.rule(), finding.place().map(|place| place.span)));
    if let Some(verdict) = &scene.outcome.verdict {
        point_into(verdict, findings);
    }
    if findings.iter().any(Finding::is_leak) {
        trace_leaks(scene, findings);
    }
}

/// One exposure gives one finding, and a fault of the whole result is said once.
fn drop_doubles(scene: Scene<'_>, findings: &mut Vec<Finding>) {
    let shown_whole: HashMap<_, _> = findings
        .iter()
        .filter(|finding| finding.rule() == Rule::MarkedVisible)
        .filter_map(|finding| Some((finding.record?, &scene.outcome.entries()[finding.entry?].place)))
        .collect();
    // An envelope has the details twice: as stored, and in the result line of its output.
    let enveloped = scene.outcome.verdict.as_ref().filter(|verdict| verdict.shape == Shape::Enveloped);
    let copy = enveloped.and(scene.outcome.log.as_ref()).and_then(|log| log.results.first());
    let is_stored = |finding: &&Finding| {
        enveloped.zip(finding.place()).is_some_and(|(verdict, place)| verdict.root.contains(place))
    };
    let stored: HashSet<_> =
        findings.iter().filter(|finding| finding.is_leak()).filter(is_stored).map(|finding| finding.record).collect();
    let mut said = HashSet::default();
    findings.retain(|finding| match finding.rule() {
        Rule::HiddenValue => {
            let entry = finding.record.and_then(|record| shown_whole.get(&record));
            let covered = [entry.copied(), copy.filter(|_| stored.contains(&finding.record))];
            !covered.into_iter().flatten().any(|around| finding.place().is_some_and(|place| around.contains(place)))
        }
        rule @ (Rule::LegacyFormat | Rule::DroppedField) => said.insert((rule, finding.field.clone())),
        _ => true,
    });
    for finding in findings.iter_mut().filter(|finding| finding.rule() == Rule::LegacyFormat) {
        (finding.case_id, finding.record, finding.entry) = (None, None, None);
    }
}

/// Adds pointers, and withholds the keys and ids that are themselves hidden data.
fn point_into(verdict: &Verdict, findings: &mut [Finding]) {
    let inside =
        |finding: &Finding| finding.place().filter(|place| verdict.root.contains(place)).map(|place| place.span);
    let leaks: Vec<_> =
        findings.iter().filter(|finding| finding.rule() == Rule::HiddenValue).filter_map(inside).collect();
    let is_leaked = |span: Span| {
        leaks.get(leaks.partition_point(|leak| leak.end <= span.start)).is_some_and(|leak| leak.overlaps(span))
    };

    let mut pointed: Vec<_> = findings.iter_mut().filter_map(|finding| Some((inside(finding)?, finding))).collect();
    pointed.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let spans: Vec<_> = pointed.iter().map(|(span, _)| *span).collect();
    let pointers = json::pointers(verdict.root.json(), &spans, &|key| is_leaked(key.span));
    for ((_, finding), pointer) in pointed.into_iter().zip(pointers) {
        if !finding.is_leak() && matches!(pointer.0.last(), Some(Step::Secret(_))) {
            finding.field = None;
        }
        let own_id =
            finding.entry.filter(|_| finding.record.is_none()).and_then(|entry| verdict.entries[entry].get("case_id"));
        if own_id.is_some_and(|id: Json<'_>| is_leaked(id.span)) {
            finding.case_id = None;
        }
        finding.pointer = Some(pointer);
    }
}

fn trace_leaks(scene: Scene<'_>, findings: &mut [Finding]) {
    let views = [Version::Spec, Version::Latest].map(|version| View::new(scene.outcome, Viewer::Contest, version));
    let origin_of = |place: &Place| {
        let is_result = scene.outcome.verdict.as_ref().is_some_and(|verdict| verdict.root.contains(place));
        scene.outcome.run.as_ref().filter(|_| !is_result)?.origin_of(place.span).cloned()
    };
    for finding in findings {
        if let (Some(place), Some(exposure)) = (finding.place().cloned(), &mut finding.exposure) {
            exposure.reaches_contest = views.iter().any(|view| view.shows(&place));
            finding.origin = origin_of(&place);
        }
    }
}

/// Marks what an earlier outcome has already shown: the same fault of the same case, written by the same code.
pub(super) fn mark_repeats(findings: &mut [Finding]) {
    let mut first_shown = HashMap::default();
    for finding in findings.iter_mut().filter(|finding| finding.rule() != Rule::UnexpectedScore) {
        let keys = finding.pointer.iter().flat_map(|pointer| &pointer.0).filter(|step| matches!(step, Step::Key(_)));
        let ending = match finding.fact {
            Fact::EvaluatorCrash { ending, .. } => Some(ending),
            _ => None,
        };
        let site = (keys.cloned().collect::<Vec<_>>(), finding.origin.clone(), ending);
        let identity = (finding.rule(), finding.case_id.clone(), finding.record, finding.field.clone(), site);
        finding.repeat = *first_shown.entry(identity).or_insert(finding.outcome) != finding.outcome;
    }
}
