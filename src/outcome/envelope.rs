//! Results that were saved as one JSON document, by hand or by one of the platform's tools.

use super::result::HUNDREDTHS;
use super::{EvaluatorResult, Log, Outcome, Shape};
use crate::error::{Failure, Result};
use crate::source::json::{Document, Json, Kind};
use crate::source::{Derived, Place};

pub(super) fn open(document: Document) -> Result<Vec<Outcome>> {
    let root = document.root.clone();
    let outcomes = match Envelope::of(root.json()) {
        Envelope::None(shape) => {
            let result = match shape {
                Shape::Bare => EvaluatorResult::bare(document),
                _ => EvaluatorResult::whole(document, shape),
            };
            vec![saved(&root, result, None)]
        }
        Envelope::Submission(result) if result.is(Kind::Object) => {
            vec![enveloped(&root, result, "output", HUNDREDTHS)]
        }
        Envelope::Submission(_) => Vec::new(),
        Envelope::Test(solutions) => {
            let solutions = solutions.into_iter().flat_map(Json::items);
            solutions.map(|solution| tested(&root, solution)).collect()
        }
    };
    if outcomes.is_empty() {
        return Err(Failure::NoResultInEnvelope.in_file(root.source.file.clone()));
    }
    Ok(outcomes)
}

enum Envelope<'a> {
    /// The document is the evaluator's own.
    None(Shape),
    /// The `result` of a saved submission or of `noj-judge run-local`, which is null until it is judged.
    Submission(Json<'a>),
    /// The `solutions` of `noj-cli problem test --json`, which has none if its lint failed.
    Test(Option<Json<'a>>),
}

impl<'a> Envelope<'a> {
    fn of(root: Json<'a>) -> Self {
        let [score, details, cases, output, time] =
            root.pick(["score", "details", "cases", "output", "time_ms"]);
        if details.and(output).and(time).is_some() {
            // Cut out of its submission.
            return Self::Submission(root);
        }
        if details.is_some() || (score.is_some() && cases.is_none()) {
            return Self::None(Shape::Whole);
        }
        if cases.is_some() {
            return Self::None(Shape::Bare);
        }
        let [data, result, solutions, stage] = root.pick(["data", "result", "solutions", "stage"]);
        match data.and_then(|data| data.get("result")).or(result) {
            Some(result) => Self::Submission(result),
            None if solutions.or(stage).is_some() => Self::Test(solutions),
            None => Self::None(Shape::Bare),
        }
    }
}

/// That tool scores out of 100, and keeps only the end of stderr.
fn tested(root: &Place, solution: Json<'_>) -> Outcome {
    let name = solution.get("name").map(|name| name.text().into_owned());
    Outcome {
        name,
        ..enveloped(root, solution, "stderr", 1.0)
    }
}

fn enveloped(root: &Place, holder: Json<'_>, log_key: &str, per_point: f64) -> Outcome {
    let [score, details, log] = holder.pick(["score", "details", log_key]);
    let details = details.filter(|details| !details.is(Kind::Null));
    let result = EvaluatorResult::new(Shape::Enveloped, root, details).scored(score, per_point);
    let log = log.filter(|log| log.is(Kind::String));
    saved(
        root,
        result,
        log.map(|log| Log::read(&Derived::unquoted(log), None)),
    )
}

fn saved(root: &Place, result: EvaluatorResult, log: Option<Log>) -> Outcome {
    Outcome {
        name: None,
        file: root.source.file.clone(),
        result: Some(result),
        log,
        run: None,
    }
}
