//! Compares text, with no idea of cases: normal forms, decoding and indexes.
//!
//! - [`skeleton`] is the normal form, [`variants`] and [`decode`] give the spellings that it can't
//!   make equal, and [`spelling`] leads back from a match to the text.
//! - [`value`] says when two values are the same.
//! - [`corpus`] holds many skeletons, and [`index`], [`lexicon`] and [`sieve`] search them.
//! - [`postings`] files things under keys, to find what is near one of them.
//! - [`surprise`] and [`stretches`] say how much a match tells.

pub mod bloom;
pub mod character;
pub mod corpus;
pub mod decode;
pub mod digest;
pub mod index;
pub mod lexicon;
pub mod number;
pub mod postings;
pub mod sieve;
pub mod skeleton;
pub mod spelling;
pub mod stretches;
pub mod surprise;
pub mod value;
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
