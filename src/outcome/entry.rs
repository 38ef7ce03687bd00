//! One case of a result.

use std::borrow::Cow;

use crate::package::{Side, id_text};
use crate::source::Place;
use crate::source::json::Json;

/// Old field names that the result page still reads, each with its successor.
pub const LEGACY_NAMES: [(&str, &str); 4] = [
    ("id", "case_id"),
    ("expected", "expected_output"),
    ("actual", "actual_output"),
    ("content_ok", "status"),
];

#[derive(Clone)]
pub struct Entry {
    pub place: Place,
    pub id: Option<String>,
    /// The side that the evaluator means, even if the platform would not understand its mark.
    pub side: Option<Side>,
    /// It is listed under the legacy `visible` or `hidden`, or under a subtask.
    pub grouped: bool,
    pub has_visibility: bool,
    pub passed: Option<bool>,
}

/// What the result page makes of a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    WrongAnswer,
    Failed,
    Neutral,
    Unknown,
}

impl Status {
    pub fn of(word: &str) -> Self {
        let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        if is_among(&["Accepted", "AC", "pass", "passed", "ok", "correct"]) {
            Self::Passed
        } else if is_among(&["WrongAnswer"]) {
            Self::WrongAnswer
        } else if is_among(&[
            "RuntimeError",
            "TimeLimitExceeded",
            "MemoryLimitExceeded",
            "SystemError",
        ]) {
            Self::Failed
        } else if is_among(&["running", "pending", "ign"]) {
            Self::Neutral
        } else {
            Self::Unknown
        }
    }
}

impl Entry {
    pub(super) fn new(case: Json<'_>, group: Option<Side>) -> Self {
        let [case_id, id, status, content_ok, hidden, visibility] = case.pick([
            "case_id",
            "id",
            "status",
            "content_ok",
            "hidden",
            "visibility",
        ]);
        let named_side = visibility.and_then(|visibility| Side::from_word(&visibility.text()));
        let passed = match status
            .and_then(Json::as_str)
            .map(|status| Status::of(&status))
        {
            Some(Status::Neutral) => None,
            Some(status) => Some(status == Status::Passed),
            None => content_ok.and_then(Json::as_bool),
        };
        Self {
            place: case.place(),
            id: case_id.and_then(id_text).or_else(|| id_text(id?)),
            side: hidden.and_then(flagged_side).or(named_side).or(group),
            grouped: group.is_some(),
            has_visibility: visibility.is_some(),
            passed,
        }
    }

    /// A field under its name, or else under its legacy name.
    pub fn get(&self, name: &str) -> Option<Json<'_>> {
        let legacy = LEGACY_NAMES
            .iter()
            .find(|(_, new)| *new == name)
            .map_or(name, |(old, _)| old);
        let [current, legacy] = self.place.json().pick([name, legacy]);
        current.or(legacy)
    }

    pub fn status(&self) -> Option<Cow<'_, str>> {
        let status = self.get("status")?;
        Some(match status.as_bool() {
            Some(true) => "Accepted".into(),
            Some(false) => "WrongAnswer".into(),
            None => status.text(),
        })
    }
}

fn flagged_side(hidden: Json<'_>) -> Option<Side> {
    match hidden.raw_content() {
        "true" | "True" | "TRUE" | "1" | "yes" => Some(Side::Hidden),
        "false" | "False" | "FALSE" | "0" | "no" => Some(Side::Visible),
        _ => None,
    }
}
