//! `problem.json`, in formats 1 to 3. What is missing or unusable takes the platform's default.

mod written;

use std::borrow::Cow;
use std::time::Duration;

pub use written::{ManifestFault, ManifestFile};

use super::{EVALUATOR, MANIFEST, Tree};
use crate::error::Result;
use crate::source::Place;
use crate::source::json::{Json, Kind};

const DEFAULT_TEMPLATE: &str = "template.py";
const DEFAULT_COMMAND: &str = "python3 /workspace/evaluate.py";
const DEFAULT_IMAGE: &str = "noj-evaluator-python";
const DEFAULT_TIME: Duration = Duration::from_secs(5);
const DEFAULT_MEMORY_MB: u64 = 512;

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
    /// None in a bare evaluation package.
    pub file: Option<ManifestFile>,
    pub title: Option<String>,
    pub mode: Mode,
    pub template: String,
    pub public_text: Vec<Place>,
    pub llm: Option<LlmBudget>,
    pub command: String,
    /// The evaluator runs in the platform's default image, which has no libraries.
    pub has_default_image: bool,
    pub time_limit: Duration,
    pub call_timeout: Duration,
    pub evaluator_memory_mb: u64,
    pub solution_memory_mb: u64,
    /// Each call starts from the solution as it was loaded.
    pub forks_per_call: bool,
    pub max_submission_mb: Option<u64>,
}

pub struct LlmBudget {
    pub max_calls: Option<u64>,
    pub max_tokens: Option<u64>,
    pub models: Vec<String>,
}

/// The manifest's values, by dotted path.
#[derive(Clone, Copy)]
struct Settings<'a>(Option<Json<'a>>);

impl Mode {
    pub fn has_evaluator(self) -> bool {
        !matches!(self, Self::Oi | Self::Objective)
    }
}

impl Manifest {
    const MAX_RUN_TIME: Duration = Duration::from_secs(300);
    pub const MAX_CALL_TIME: Duration = Duration::from_secs(60);
    const MAX_MEMORY_MB: u64 = 4096;

    pub(super) fn read(tree: &Tree) -> Result<Self> {
        let file = tree
            .find(MANIFEST)
            .map(|file| ManifestFile::read(tree, file));
        Ok(Self::new(file.transpose()?))
    }

    fn new(file: Option<ManifestFile>) -> Self {
        let object = file.as_ref().and_then(|file| file.object.as_ref());
        let settings = Settings(object.map(Place::json));
        let image = settings.text("runtime_config.evaluator.image");
        Self {
            title: settings.text("title").map(String::from),
            mode: settings.mode(),
            template: settings.text_or("template", DEFAULT_TEMPLATE),
            public_text: file.iter().flat_map(ManifestFile::public_text).collect(),
            llm: settings.llm(),
            command: settings.text_or("runtime_config.evaluator.command", DEFAULT_COMMAND),
            has_default_image: image.is_none_or(|image| is_default_image(&image)),
            time_limit: settings.time("runtime_config.evaluator.time_limit_ms", Self::MAX_RUN_TIME),
            call_timeout: settings.time(
                "runtime_config.solution.call_timeout_ms",
                Self::MAX_CALL_TIME,
            ),
            evaluator_memory_mb: settings.memory("runtime_config.evaluator.memory_limit_mb"),
            solution_memory_mb: settings.memory("runtime_config.solution.memory_limit_mb"),
            forks_per_call: settings.text_or("runtime_config.solution.isolation_mode", "")
                == "fork_per_call",
            max_submission_mb: settings.count("artifact_max_size_mb"),
            file,
        }
    }

    /// There is a file, and none of it could be read, since it is not Unicode.
    pub fn is_unread(&self) -> bool {
        self.file.as_ref().is_some_and(ManifestFile::is_unread)
    }

    /// The Python file that the evaluator's command starts, from the package's root.
    pub fn script(&self) -> String {
        let words = shlex::split(&self.command).unwrap_or_default();
        let script = words.iter().find(|word| word.ends_with(".py"));
        let inside = script.map(|script| script.trim_start_matches("/workspace/"));
        // A word with a space in it is a shell's command line, and an absolute path is the image's own.
        let inside = inside.filter(|path| !path.contains(' ') && !path.starts_with('/'));
        inside
            .unwrap_or(EVALUATOR)
            .trim_start_matches("./")
            .to_owned()
    }
}

impl<'a> Settings<'a> {
    fn get(self, path: &str) -> Option<Json<'a>> {
        path.split('.').try_fold(self.0?, Json::get)
    }

    fn text(self, path: &str) -> Option<Cow<'a, str>> {
        self.get(path)?.as_str()
    }

    fn text_or(self, path: &str, default: &str) -> String {
        self.text(path).as_deref().unwrap_or(default).to_owned()
    }

    fn count(self, path: &str) -> Option<u64> {
        let count = self.get(path)?.as_f64()?;
        (count >= 1.0).then_some(count as u64)
    }

    fn time(self, path: &str, cap: Duration) -> Duration {
        let time = self.count(path).map(Duration::from_millis);
        time.unwrap_or(DEFAULT_TIME).min(cap)
    }

    fn memory(self, path: &str) -> u64 {
        let megabytes = self.count(path).unwrap_or(DEFAULT_MEMORY_MB);
        megabytes.min(Manifest::MAX_MEMORY_MB)
    }

    fn mode(self) -> Mode {
        if self.get("is_objective").and_then(Json::as_bool) == Some(true) {
            return Mode::Objective;
        }
        let kind = self.text("kind").or_else(|| self.text("judge_type"));
        match (kind.as_deref(), self.text("submission_mode").as_deref()) {
            (Some("objective"), _) => Mode::Objective,
            (Some("oi"), _) => Mode::Oi,
            (_, Some("artifact")) => Mode::Artifact,
            (_, Some("prediction")) => Mode::Prediction,
            (_, Some("ui")) => Mode::Ui,
            _ => Mode::Code,
        }
    }

    fn llm(self) -> Option<LlmBudget> {
        let llm = self.get("llm").filter(|llm| llm.is(Kind::Object))?;
        let models = llm.get("models").into_iter().flat_map(Json::items);
        Some(LlmBudget {
            max_calls: self.count("llm.max_calls"),
            max_tokens: self.count("llm.max_tokens"),
            models: models.map(|name| name.text().into_owned()).collect(),
        })
    }
}

/// Whatever its registry and its tag.
fn is_default_image(image: &str) -> bool {
    let name = image.rsplit('/').next().unwrap_or(image);
    name.split([':', '@']).next() == Some(DEFAULT_IMAGE)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::source::Source;

    fn manifest(value: Value) -> Manifest {
        let text = Source::unnamed(value.to_string()).whole();
        Manifest::new(Some(ManifestFile::parse(text)))
    }

    fn with_evaluator(settings: Value) -> Manifest {
        manifest(json!({"runtime_config": {"evaluator": settings}}))
    }

    #[test]
    fn each_format_names_its_kind() {
        let kinds = [
            (json!({"format_version": 1, "type": "P"}), Mode::Code),
            (json!({"format_version": 2, "judge_type": "oi"}), Mode::Oi),
            (json!({"is_objective": true}), Mode::Objective),
            (json!({"kind": "ai", "submission_mode": "ui"}), Mode::Ui),
        ];
        for (value, mode) in kinds {
            assert_eq!(manifest(value).mode, mode);
        }
    }

    #[test]
    fn limits_have_the_platforms_defaults() {
        let manifest = manifest(json!({}));
        assert_eq!(manifest.solution_memory_mb, 512);
        assert_eq!(manifest.time_limit, Duration::from_secs(5));
        assert_eq!(manifest.call_timeout, Duration::from_secs(5));
    }

    #[test]
    fn limits_have_the_platforms_caps() {
        let manifest = manifest(json!({"runtime_config": {
            "evaluator": {"memory_limit_mb": 1e9, "time_limit_ms": 1e9},
            "solution": {"call_timeout_ms": 1e9},
        }}));
        assert_eq!(manifest.evaluator_memory_mb, 4096);
        assert_eq!(manifest.time_limit, Duration::from_secs(300));
        assert_eq!(manifest.call_timeout, Duration::from_secs(60));
    }

    #[test]
    fn the_script_is_the_python_file_of_the_command() {
        let script = |command| with_evaluator(json!({"command": command})).script();
        assert_eq!(script("python3 -u /workspace/judge/run.py"), "judge/run.py");
        assert_eq!(script("python3 ./run.py --quick"), "run.py");
        assert_eq!(
            script("sh -c 'cd data && python3 ../evaluate.py'"),
            EVALUATOR
        );
    }

    #[test]
    fn the_default_image_may_have_a_registry_and_a_tag() {
        let is_default = |image| with_evaluator(json!({"image": image})).has_default_image;
        assert!(is_default("registry.test:5000/oj/noj-evaluator-python:2"));
        assert!(!is_default("noj-evaluator-python-ml"));
    }
}
