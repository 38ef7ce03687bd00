//! What a contest leaves of stored details.

use super::{Loss, Version, View};
use crate::source::json::Json;

/// Cuts the hidden cases, or says why there are no details at all.
pub(super) fn apply(view: &mut View, version: Version) -> Result<(), Loss> {
    let details = view.details.clone();
    let cases = details
        .as_ref()
        .and_then(|details| details.json().get("cases"));
    let cases: Vec<_> = cases
        .filter(|cases| view.loss_at(cases.span).is_none())
        .into_iter()
        .flat_map(Json::items)
        .collect();
    let Some(marks) = cases
        .iter()
        .map(|case| is_hidden(*case, version))
        .collect::<Option<Vec<_>>>()
    else {
        return Err(Loss::UnmarkedCase);
    };
    if cases.is_empty() {
        return Err(Loss::NoCases);
    }
    view.cuts.extend(
        cases
            .iter()
            .zip(marks)
            .filter(|(_, hidden)| *hidden)
            .map(|(case, _)| (case.span, Loss::HiddenCase)),
    );
    view.cuts.sort_by_key(|(span, _)| span.start);
    view.cuts
        .dedup_by(|(inner, _), (outer, _)| outer.contains(*inner));
    Ok(())
}

/// None if the case has no mark at all.
fn is_hidden(case: Json<'_>, version: Version) -> Option<bool> {
    let [hidden, visibility] = case.pick(["hidden", "visibility"]);
    let visibility = visibility.filter(|_| version == Version::Latest);
    let marked_hidden = hidden.and_then(Json::as_bool) == Some(true)
        || visibility
            .and_then(Json::as_str)
            .is_some_and(|side| side == "hidden");
    hidden.or(visibility).map(|_| marked_hidden)
}
