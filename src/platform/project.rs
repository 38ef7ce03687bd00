//! What a contest leaves of stored details.

use super::{Loss, Version};
use crate::source::Span;
use crate::source::json::Json;

/// The cases to cut, or why there are no details at all.
pub(super) fn hidden_cases(
    cases: Option<Json<'_>>,
    version: Version,
) -> Result<Vec<(Span, Loss)>, Loss> {
    let mut cases = cases.into_iter().flat_map(Json::items).peekable();
    if cases.peek().is_none() {
        return Err(Loss::NoCases);
    }
    let mut cuts = Vec::new();
    for case in cases {
        if is_hidden(case, version).ok_or(Loss::UnmarkedCase)? {
            cuts.push((case.span, Loss::HiddenCase));
        }
    }
    Ok(cuts)
}

/// None if the case has no mark at all.
fn is_hidden(case: Json<'_>, version: Version) -> Option<bool> {
    let [hidden, visibility] = case.pick(["hidden", "visibility"]);
    let by_hidden = hidden.map(|hidden| hidden.as_bool() == Some(true));
    let by_visibility = visibility.map(|side| side.as_str().as_deref() == Some("hidden"));
    match version {
        Version::Spec => by_hidden,
        // Either mark is enough.
        Version::Latest => by_hidden.max(by_visibility),
    }
}
