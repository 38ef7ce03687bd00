//! `caselens show`: what one viewer gets of an outcome.

use crate::outcome::Outcome;
use crate::platform::{self, Version, View, Viewer};
use crate::source::Source;
use crate::source::json::{pretty, quote};
use crate::source::printable::printable_json;

pub fn render(outcome: &Outcome, viewer: Viewer, version: Version) -> String {
    let score = platform::points(outcome).map_or_else(
        || "null".to_owned(),
        |points| (points * 100.0).round().to_string(),
    );
    let details = View::new(outcome, viewer, version).to_json();
    let output = platform::output(outcome, viewer).map_or_else(|| "null".to_owned(), quote);
    let document = Source::unnamed(format!(
        r#"{{"score": {score}, "details": {details}, "output": {output}}}"#
    ));
    printable_json(&pretty(document.whole().json()))
}
