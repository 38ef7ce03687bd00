//! The environment variables that the platform gives an evaluator.

use super::sandbox::WORKSPACE;
use crate::package::Manifest;

/// The folder of a prediction's files, inside the evaluator's.
pub const PREDICTIONS: &str = "prediction";

pub type Variables = Vec<(&'static str, String)>;

pub fn of_manifest(manifest: &Manifest) -> Variables {
    let mut variables = vec![("CASELENS_WORKSPACE", WORKSPACE.to_owned())];
    if let Some(llm) = &manifest.llm {
        let budget = [("max_calls", llm.max_calls), ("max_tokens", llm.max_tokens)];
        let budget: Vec<_> = budget
            .iter()
            .filter_map(|(name, limit)| Some(format!("{name}={}", (*limit)?)))
            .collect();
        let models = if llm.models.is_empty() {
            "default".to_owned()
        } else {
            llm.models.join(",")
        };
        variables.extend([
            (
                "NOJ_LLM_GATEWAY_URL",
                format!("mock://echo?{}", budget.join("&")),
            ),
            ("NOJ_LLM_ALLOWED_MODELS", models),
            ("NOJ_LLM_TOKEN", "local".into()),
            ("NOJ_LLM_PROVIDER_ID", "local".into()),
            ("NOJ_SUBMISSION_ID", "local".into()),
            ("NOJ_REJUDGE_SEQ", "0".into()),
        ]);
    }
    variables
}

pub fn of_prediction(file: &str) -> Variables {
    let folder = format!("{WORKSPACE}/{PREDICTIONS}");
    vec![
        ("NOJ_PREDICTION_FILE", file.to_owned()),
        ("NOJ_PREDICTION_DIR", folder),
    ]
}
