//! Results that were saved as one JSON document, by hand or by one of the platform's tools.

use super::{EvaluatorResult, Log, Outcome, Shape};
use crate::error::{Failure, Result};
use crate::source::json::{Document, Json, Kind};
use crate::source::{Derived, Place};

pub(super) fn open(document: Document) -> Result<Vec<Outcome>> {
    let root = document.root.clone();
    let keys = [
        "score",
        "details",
        "cases",
        "output",
        "data",
        "result",
        "solutions",
        "stage",
    ];
    let [
        score,
        details,
        cases,
        output,
        data,
        result,
        solutions,
        stage,
    ] = root.json().pick(keys);
    let of_evaluator = |result| {
        Ok(vec![Outcome {
            name: None,
            file: root.source.file.clone(),
            result: Some(result),
            log: None,
            run: None,
        }])
    };
    let nothing_inside = || Failure::NoResultInEnvelope.in_file(root.source.file.clone());
    if details.is_some() && output.is_some() && root.json().get("time_ms").is_some() {
        // The `result` of a submission, cut out of it.
        return Ok(vec![submission(&root, root.json())]);
    }
    if details.is_some() || (score.is_some() && cases.is_none()) {
        return of_evaluator(EvaluatorResult::whole(document, Shape::Whole));
    }
    if cases.is_none() {
        if let Some(result) = data.and_then(|data| data.get("result")).or(result) {
            return if result.is(Kind::Object) {
                Ok(vec![submission(&root, result)])
            } else {
                Err(nothing_inside())
            };
        }
        if solutions.is_some() || stage.is_some() {
            let tested = solutions
                .into_iter()
                .flat_map(Json::items)
                .map(|solution| tested_solution(&root, solution));
            return Some(tested.collect::<Vec<_>>())
                .filter(|all| !all.is_empty())
                .ok_or_else(nothing_inside);
        }
    }
    of_evaluator(EvaluatorResult {
        nonstandard: document.nonstandard,
        ..EvaluatorResult::new(Shape::Bare, &root, Some(root.json()))
    })
}

/// The `result` of a saved submission or of `noj-judge run-local`.
fn submission(root: &Place, result: Json<'_>) -> Outcome {
    enveloped(root, result, "output", 100.0)
}

/// One solution of `noj-cli problem test --json`.
fn tested_solution(root: &Place, solution: Json<'_>) -> Outcome {
    let name = solution.get("name").map(|name| name.text().into_owned());
    Outcome {
        name,
        ..enveloped(root, solution, "stderr", 1.0)
    }
}

fn enveloped(root: &Place, holder: Json<'_>, log_key: &str, per_point: f64) -> Outcome {
    let [score, details, log] = holder.pick(["score", "details", log_key]);
    let result = EvaluatorResult::new(
        Shape::Enveloped,
        root,
        details.filter(|details| !details.is(Kind::Null)),
    );
    let log = log
        .filter(|log| log.is(Kind::String))
        .map(|log| Log::read(&Derived::unquoted(log), None));
    Outcome {
        name: None,
        file: root.source.file.clone(),
        result: Some(result.scored(score, per_point)),
        log,
        run: None,
    }
}
