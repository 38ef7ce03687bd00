//! What the spec asks of each case of a result.

use super::{repeated_among, wrong_type};
use crate::audit::rules::leak::forbidden_role;
use crate::audit::scene::Pair;
use crate::audit::{Fact, Observation};
use crate::outcome::{LEGACY_NAMES, Status};
use crate::package::Side;
use crate::source::json::{Json, Kind, Member};

pub fn check_entry(pair: Pair<'_>, members: &[Member<'_>]) -> Vec<Observation> {
    if let Some(misshapen) = wrong_type(pair.entry.place.json(), Kind::Object) {
        return vec![pair.claim(misshapen)];
    }
    let entry = WrittenEntry { pair, members };
    let faults = [
        entry.hidden(),
        entry.visibility(),
        entry.id(),
        entry.status(),
        entry.legacy_name(),
    ];
    let mut seen: Vec<_> = faults.into_iter().flatten().collect();
    seen.extend(members.iter().filter_map(|member| entry.member(*member)));
    repeated_among(members, &|_| false, &mut seen);
    seen.into_iter().map(|seen| pair.claim(seen)).collect()
}

/// An entry with its members at hand. Each method gives the fault in one part of it.
struct WrittenEntry<'a> {
    pair: Pair<'a>,
    members: &'a [Member<'a>],
}

impl WrittenEntry<'_> {
    fn hidden(&self) -> Option<Observation> {
        let fault = match self.get("hidden") {
            None if self.pair.entry.grouped => return None,
            None => self.as_a_whole(Fact::MissingHidden),
            Some(mark) if mark.is(Kind::Bool) => return None,
            Some(mark) => Fact::HiddenNotBoolean(mark.kind()).at(mark.place()),
        };
        Some(fault.on_field("hidden"))
    }

    fn visibility(&self) -> Option<Observation> {
        let visibility = self.get("visibility")?;
        let named = Side::from_word(&visibility.text());
        let flagged = self
            .get("hidden")
            .and_then(Json::as_bool)
            .map(Side::hidden_if);
        if named.is_some() && (flagged.is_none() || flagged == named) {
            return None;
        }
        let conflict = Fact::VisibilityConflict.at(visibility.place());
        Some(conflict.on_field("visibility"))
    }

    fn id(&self) -> Option<Observation> {
        self.pair
            .entry
            .id
            .is_none()
            .then(|| self.missing("case_id"))
    }

    fn status(&self) -> Option<Observation> {
        let written = self.filled(["status", "content_ok"]);
        if written.is_none_or(Json::is_blank) {
            return Some(self.missing("status"));
        }
        let is_wrong = match self.filled(["status"]) {
            None => self.pair.entry.passed == Some(false),
            Some(status) => match Status::of(&status.text()) {
                Status::Unknown => {
                    return Some(Fact::UnknownStatus.at(status.content()).on_field("status"));
                }
                known => known == Status::WrongAnswer,
            },
        };
        let lacks_help =
            is_wrong && self.pair.side() == Some(Side::Visible) && !self.shows_both_outputs();
        lacks_help.then(|| self.as_a_whole(Fact::NoDebugInfo))
    }

    fn shows_both_outputs(&self) -> bool {
        let expected = self.filled(["expected_output", "expected"]);
        expected
            .and(self.filled(["actual_output", "actual"]))
            .is_some()
    }

    fn legacy_name(&self) -> Option<Observation> {
        let mut not_renamed = LEGACY_NAMES
            .iter()
            .filter(|(_, new)| self.get(new).is_none());
        let value = not_renamed.find_map(|(old, _)| self.get(old))?;
        Some(Fact::LegacyFormat.at(value.place()))
    }

    fn member(&self, member: Member<'_>) -> Option<Observation> {
        let name = member.name();
        let value = member.value;
        let can_hold_data = matches!(value.kind(), Kind::String | Kind::Array | Kind::Object);
        let fault = match &*name {
            "time_ms" | "memory_kb" if value.is(Kind::Null) => None,
            "time_ms" | "memory_kb" => wrong_type(value, Kind::Number),
            "case_id" | "id" | "status" | "hidden" | "visibility" | "tags" | "error_type" => None,
            _ if !self.pair.is_hidden() => None,
            _ if forbidden_role(&name).is_some() => value
                .is_blank()
                .then(|| Fact::EmptyHiddenField.at(member.place())),
            _ if can_hold_data && !value.is_blank() => {
                Some(Fact::HiddenExtraField.at(member.place()))
            }
            _ => None,
        };
        Some(fault?.on_field(&name))
    }

    /// The last member of that name counts.
    fn get(&self, name: &str) -> Option<Json<'_>> {
        let mut members = self.members.iter();
        Some(
            members
                .rfind(|member| member.key.raw_content() == name)?
                .value,
        )
    }

    /// The first of these members that is not null.
    fn filled<const N: usize>(&self, names: [&str; N]) -> Option<Json<'_>> {
        let mut values = names.into_iter().filter_map(|name| self.get(name));
        values.find(|value| !value.is(Kind::Null))
    }

    fn missing(&self, name: &'static str) -> Observation {
        self.as_a_whole(Fact::MissingField(name)).on_field(name)
    }

    fn as_a_whole(&self, fact: Fact) -> Observation {
        fact.at(self.pair.entry.place.clone())
    }
}
