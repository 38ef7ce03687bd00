//! The words for what the platform won't take: a package, or a result.

mod quota;
mod refusal;
mod rejection;
