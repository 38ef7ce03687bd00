//! The environment variables of an evaluator, as the platform gives them, and of a solution.

use itertools::Itertools;

use super::sandbox::WORKSPACE;
use crate::package::Manifest;

/// The folder of a prediction's files, inside the evaluator's.
pub const PREDICTIONS: &str = "prediction";

pub type Variables = Vec<(&'static str, String)>;

/// Only an LLM problem has any.
pub fn of_manifest(manifest: &Manifest) -> Variables {
    let Some(llm) = &manifest.llm else {
        return Variables::new();
    };
    let models = if llm.models.is_empty() {
        "default".to_owned()
    } else {
        llm.models.join(",")
    };
    let budget = [("max_calls", llm.max_calls), ("max_tokens", llm.max_tokens)]
        .into_iter()
        .filter_map(|(name, limit)| Some(format!("{name}={}", limit?)))
        .join("&");
    vec![
        ("NOJ_LLM_GATEWAY_URL", format!("mock://echo?{budget}")),
        ("NOJ_LLM_ALLOWED_MODELS", models),
        ("NOJ_LLM_TOKEN", "local".into()),
        ("NOJ_LLM_PROVIDER_ID", "local".into()),
        ("NOJ_SUBMISSION_ID", "local".into()),
        ("NOJ_REJUDGE_SEQ", "0".into()),
    ]
}

pub fn of_prediction(file: &str) -> Variables {
    vec![
        ("NOJ_PREDICTION_DIR", format!("{WORKSPACE}/{PREDICTIONS}")),
        ("NOJ_PREDICTION_FILE", file.to_owned()),
    ]
}

/// This one is for the built-in host alone.
pub fn of_solution(manifest: &Manifest) -> Variables {
    let fork = ("CASELENS_FORK_PER_CALL", "1".to_owned());
    Vec::from_iter(manifest.forks_per_call.then_some(fork))
}
