//! What Neuro OJ does with a package, and with an outcome: the judge accepts it, storage filters it,
//! and a contest projects it.

mod accept;
mod parameters;
mod project;
pub mod refusal;
mod store;
#[cfg(test)]
mod tests;
mod view;

pub use accept::{BadScore, Rejection, best_solution, points, rejection};
pub use parameters::{BadParameters, MAX_PARAMETERS, Parameters};
pub use refusal::Refusal;
pub use store::{Cut, MAX_VALUE_UNITS, cuts, is_stored_case_key};
pub use view::{Loss, SERVED_OUTPUT_UNITS, Version, View, Viewer, output};
