//! The words for what the platform won't take: a package, or a result.

mod hang;
mod quota;
mod refusal;
mod rejection;
