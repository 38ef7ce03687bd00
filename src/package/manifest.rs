//! `problem.json`, in formats 1 to 3.

use std::time::Duration;

use super::{MANIFEST, Tree, text_if_unicode};
use crate::error::Result;
use crate::source::Place;
use crate::source::json::{self, Json, Kind};

/// What a contestant submits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Code,
    Artifact,
    Prediction,
    Ui,
    Oi,
    Objective,
}

pub struct Manifest {
    /// There is a file, but it is no JSON object.
    pub broken: bool,
    pub title: Option<String>,
    pub mode: Mode,
    pub template: String,
    pub public_text: Vec<Place>,
    pub llm: Option<LlmBudget>,
    pub command: String,
    pub time_limit: Duration,
    pub call_timeout: Duration,
    pub evaluator_memory_mb: u64,
    pub solution_memory_mb: u64,
}

pub struct LlmBudget {
    pub max_calls: Option<u64>,
    pub max_tokens: Option<u64>,
    pub models: Vec<String>,
}

const MAX_MILLISECONDS: u64 = 300_000;
const MAX_MEMORY_MB: u64 = 4096;

impl Mode {
    pub fn has_evaluator(self) -> bool {
        !matches!(self, Self::Oi | Self::Objective)
    }
}

impl Manifest {
    pub(super) fn read(tree: &Tree) -> Result<Self> {
        let Some(entry) = tree.find(MANIFEST) else {
            return Ok(Self::from_json(None));
        };
        let text = text_if_unicode(tree, entry)?.map(|source| source.whole());
        let root = text
            .as_ref()
            .and_then(|text| json::parse(text).ok())
            .map(|document| document.root);
        Ok(
            match root
                .as_ref()
                .map(Place::json)
                .filter(|root| root.is(Kind::Object))
            {
                Some(root) => Self::from_json(Some(root)),
                // Its samples are still in there somewhere.
                None => Self {
                    broken: true,
                    public_text: text.into_iter().collect(),
                    ..Self::from_json(None)
                },
            },
        )
    }

    fn from_json(root: Option<Json<'_>>) -> Self {
        let get = |path: &str| path.split('.').try_fold(root?, Json::get);
        let text = |path| get(path).and_then(Json::as_str).map(String::from);
        let count = |path| {
            get(path)
                .and_then(Json::as_f64)
                .filter(|count| *count >= 1.0)
                .map(|count| count as u64)
        };
        let time = |path| Duration::from_millis(count(path).unwrap_or(5000).min(MAX_MILLISECONDS));
        let memory = |path| count(path).unwrap_or(512).min(MAX_MEMORY_MB);
        let kind = text("kind").or_else(|| text("judge_type"));
        let mode = match (kind.as_deref(), text("submission_mode").as_deref()) {
            _ if get("is_objective").and_then(Json::as_bool) == Some(true) => Mode::Objective,
            (Some("objective"), _) => Mode::Objective,
            (Some("oi"), _) => Mode::Oi,
            (_, Some("artifact")) => Mode::Artifact,
            (_, Some("prediction")) => Mode::Prediction,
            (_, Some("ui")) => Mode::Ui,
            _ => Mode::Code,
        };
        Self {
            broken: false,
            title: text("title"),
            mode,
            template: text("template").unwrap_or_else(|| "template.py".into()),
            public_text: ["description", "samples"]
                .into_iter()
                .filter_map(get)
                .map(Json::content)
                .collect(),
            llm: get("llm")
                .filter(|llm| llm.is(Kind::Object))
                .map(|_| LlmBudget {
                    max_calls: count("llm.max_calls"),
                    max_tokens: count("llm.max_tokens"),
                    models: get("llm.models")
                        .into_iter()
                        .flat_map(Json::items)
                        .map(|name| name.text().into())
                        .collect(),
                }),
            command: text("runtime_config.evaluator.command")
                .unwrap_or_else(|| "python3 /workspace/evaluate.py".into()),
            time_limit: time("runtime_config.evaluator.time_limit_ms"),
            call_timeout: time("runtime_config.solution.call_timeout_ms"),
            evaluator_memory_mb: memory("runtime_config.evaluator.memory_limit_mb"),
            solution_memory_mb: memory("runtime_config.solution.memory_limit_mb"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn manifest(text: &str) -> Manifest {
        Manifest::from_json(Some(Source::unnamed(text).whole().json()))
    }

    #[test]
    fn each_format_names_its_kind() {
        assert_eq!(
            manifest(r#"{"format_version": 1, "type": "P"}"#).mode,
            Mode::Code
        );
        assert_eq!(
            manifest(r#"{"format_version": 2, "judge_type": "oi"}"#).mode,
            Mode::Oi
        );
        assert_eq!(
            manifest(r#"{"format_version": 2, "is_objective": true}"#).mode,
            Mode::Objective
        );
        assert_eq!(
            manifest(r#"{"kind": "ai", "submission_mode": "prediction"}"#).mode,
            Mode::Prediction
        );
    }

    #[test]
    fn limits_have_the_platforms_defaults_and_caps() {
        let manifest = manifest(r#"{"runtime_config": {"evaluator": {"memory_limit_mb": 1e9}}}"#);
        assert_eq!(
            (manifest.evaluator_memory_mb, manifest.solution_memory_mb),
            (4096, 512)
        );
        assert_eq!(manifest.time_limit, Duration::from_secs(5));
    }
}
