//! Compares text, with no idea of cases: normal forms, decoding and indexes.

pub mod bloom;
pub mod corpus;
pub mod cover;
pub mod decode;
pub mod index;
pub mod sieve;
pub mod skeleton;
pub mod spelling;
pub mod surprise;
pub mod variants;

use strum::IntoStaticStr;

/// How hidden data was written where it leaked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Form {
    Verbatim,
    Escaped,
    Reformatted,
    Base64,
    Hex,
    Percent,
    Partial,
    /// Too small to tell by itself, but tied to its case by what is around it.
    Context,
}
