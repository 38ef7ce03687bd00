//! Which fields of a result's case are data, and which of those are exposed.

use crate::audit::{Finding, Rule};
use crate::outcome::Entry;
use crate::source::Place;

/// The fields that say nothing of a case's data.
pub fn is_protocol_field(name: &str) -> bool {
    const NAMES: [&str; 8] = [
        "case_id",
        "id",
        "status",
        "hidden",
        "visibility",
        "time_ms",
        "memory_kb",
        "content_ok",
    ];
    NAMES.contains(&name)
}

/// Where these leaks are. A hidden case that is marked visible exposes all the data that it carries.
pub fn exposed_places<'a>(
    leaks: impl IntoIterator<Item = &'a Finding>,
    entries: &[Entry],
) -> Vec<Place> {
    let mut places = Vec::new();
    for leak in leaks {
        places.extend(leak.place().cloned());
        if let (Rule::MarkedVisible, Some(entry)) = (leak.rule(), leak.entry) {
            let members = entries[entry].place.json().members();
            let carried = members.filter(|member| !is_protocol_field(&member.name()));
            places.extend(carried.map(|member| member.value.content()));
        }
    }
    places
}
