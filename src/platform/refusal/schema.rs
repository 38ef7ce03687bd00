//! What the platform asks of `problem.json`.

use super::{Refusal, Refused};
use crate::package::{MANIFEST, ManifestFile, Mode, Package};
use crate::source::json::{Json, Kind};

/// What a key's value must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Text,
    FilledText,
    Flag,
    Positive,
    List,
    /// A list of text, none of it blank.
    Labels,
    Object,
    /// With no folder in it.
    BareName,
    /// Each as JSON.
    OneOf(&'static [&'static str]),
}

/// A dotted path into the manifest, and what is wanted there.
type Key = (&'static str, Wanted);

const FORMAT: Key = ("format_version", Wanted::OneOf(&["1", "2", "3"]));
const TITLE: Key = ("title", Wanted::FilledText);
const TYPE: Key = ("type", Wanted::OneOf(&[r#""P""#]));
const KIND: Key = (
    "kind",
    Wanted::OneOf(&[r#""ai""#, r#""oi""#, r#""objective""#]),
);
const RUNTIME: Key = ("runtime_config", Wanted::Object);
const MODES: &[&str] = &[r#""code""#, r#""artifact""#, r#""prediction""#, r#""ui""#];
const DIFFICULTIES: &[&str] = &[r#""easy""#, r#""medium""#, r#""hard""#];
const NETWORK_SWITCHES: [&str; 2] = [
    "runtime_config.evaluator.network.enabled",
    "runtime_config.network.enabled",
];

const COMMON_KEYS: &[Key] = &[
    ("description", Wanted::Text),
    ("number", Wanted::Positive),
    ("difficulty", Wanted::OneOf(DIFFICULTIES)),
    ("tags", Wanted::Labels),
    ("samples", Wanted::List),
];

const FORMAT_2_KEYS: &[Key] = &[
    ("is_objective", Wanted::Flag),
    ("judge_type", Wanted::OneOf(&[r#""dual""#, r#""oi""#])),
];

const AI_KEYS: &[Key] = &[
    ("submission_mode", Wanted::OneOf(MODES)),
    ("template", Wanted::BareName),
    ("artifact_max_size_mb", Wanted::Positive),
    ("llm", Wanted::Object),
    ("llm.max_calls", Wanted::Positive),
    ("llm.max_tokens", Wanted::Positive),
    ("llm.models", Wanted::List),
    RUNTIME,
    ("runtime_config.evaluator", Wanted::Object),
    ("runtime_config.evaluator.image", Wanted::FilledText),
    ("runtime_config.evaluator.command", Wanted::FilledText),
    ("runtime_config.solution", Wanted::Object),
    ("runtime_config.solution.image", Wanted::FilledText),
    ("runtime_config.evaluator.time_limit_ms", Wanted::Positive),
    ("runtime_config.evaluator.memory_limit_mb", Wanted::Positive),
    ("runtime_config.solution.call_timeout_ms", Wanted::Positive),
    ("runtime_config.solution.memory_limit_mb", Wanted::Positive),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    One,
    Two,
    Three,
}

/// The keys of one format and kind of problem.
struct Schema {
    required: Vec<Key>,
    optional: Vec<Key>,
}

pub(super) fn check(package: &Package, file: &ManifestFile) -> Vec<Refused> {
    let mut refusals = Vec::new();
    if let Some((fault, place)) = &file.fault {
        let refusal = Refusal::UnreadableManifest(*fault);
        refusals.push(match place {
            Some(place) => refusal.at(place.clone()),
            None => refusal.in_file(package.tree.file_name(MANIFEST)),
        });
    }
    if let Some(object) = &file.object {
        refusals.extend(check_object(object.json(), package.manifest.mode));
    }
    refusals
}

fn check_object(root: Json<'_>, mode: Mode) -> Vec<Refused> {
    let format = Format::of(root);
    let schema = Schema::new(format, mode);
    let mut refusals = Vec::new();
    refusals.extend(schema.required.iter().filter_map(|key| missing(root, *key)));
    refusals.extend(schema.keys().filter_map(|key| bad_value(root, *key)));
    match format {
        Some(Format::Two) => refusals.extend(forbidden(root, TYPE.0, Refusal::TypeInFormat2)),
        Some(Format::Three) => refusals.extend(schema.unknown_keys(root)),
        Some(Format::One) | None => {}
    }
    if mode == Mode::Prediction {
        refusals.extend(forbidden(root, "llm", Refusal::LlmWithPrediction));
    }
    if value_at(root, "llm").is_some() {
        let switches = NETWORK_SWITCHES
            .iter()
            .filter_map(|path| value_at(root, path));
        let off = switches.filter(|switch| switch.as_bool() == Some(false));
        refusals.extend(off.map(|switch| Refusal::LlmWithoutNetwork.at(switch.place())));
    }
    refusals
}

impl Format {
    fn of(root: Json<'_>) -> Option<Self> {
        match root.get(FORMAT.0)?.raw() {
            "1" => Some(Self::One),
            "2" => Some(Self::Two),
            "3" => Some(Self::Three),
            _ => None,
        }
    }
}

impl Schema {
    fn new(format: Option<Format>, mode: Mode) -> Self {
        let mut required = vec![FORMAT, TITLE];
        let mut optional = COMMON_KEYS.to_vec();
        match format {
            Some(Format::One) => required.push(TYPE),
            Some(Format::Two) => optional.extend(FORMAT_2_KEYS),
            Some(Format::Three) => required.push(KIND),
            None => {}
        }
        match mode {
            Mode::Code | Mode::Artifact | Mode::Prediction | Mode::Ui => optional.extend(AI_KEYS),
            Mode::Oi => required.push(RUNTIME),
            Mode::Objective => {}
        }
        Self { required, optional }
    }

    fn keys(&self) -> impl Iterator<Item = &Key> {
        self.required.iter().chain(&self.optional)
    }

    fn unknown_keys(&self, root: Json<'_>) -> impl Iterator<Item = Refused> {
        root.members()
            .filter(|member| !self.keys().any(|(path, _)| *path == member.name()))
            .map(|member| Refusal::UnknownKey(member.name().into_owned()).at(member.key.place()))
    }
}

impl Wanted {
    fn is_met_by(self, value: Json<'_>) -> bool {
        let filled_text = value.as_str().filter(|text| !text.trim().is_empty());
        match self {
            Self::Text => value.is(Kind::String),
            Self::FilledText => filled_text.is_some(),
            Self::Flag => value.is(Kind::Bool),
            Self::Positive => value.is(Kind::Number) && value.as_f64() > Some(0.0),
            Self::List => value.is(Kind::Array),
            Self::Labels => {
                value.is(Kind::Array) && value.items().all(|it| Self::FilledText.is_met_by(it))
            }
            Self::Object => value.is(Kind::Object),
            Self::BareName => filled_text.is_some_and(|name| !name.contains(['/', '\\'])),
            Self::OneOf(choices) => choices.contains(&value.raw()),
        }
    }
}

/// A null is as good as no value.
fn value_at<'a>(root: Json<'a>, path: &str) -> Option<Json<'a>> {
    let value = path.split('.').try_fold(root, Json::get)?;
    (!value.is(Kind::Null)).then_some(value)
}

fn missing(root: Json<'_>, (path, wanted): Key) -> Option<Refused> {
    let is_missing = value_at(root, path).is_none();
    is_missing.then(|| Refusal::MissingKey(path, wanted).in_file(root.place().source.file.clone()))
}

fn bad_value(root: Json<'_>, (path, wanted): Key) -> Option<Refused> {
    let value = value_at(root, path)?;
    (!wanted.is_met_by(value)).then(|| Refusal::BadValue(path, wanted).at(value.place()))
}

fn forbidden(root: Json<'_>, name: &str, refusal: Refusal) -> Option<Refused> {
    let member = root.member(name)?;
    (!member.value.is(Kind::Null)).then(|| refusal.at(member.key.place()))
}
