//! A field of a case, and what it is for.

use std::borrow::Cow;

use crate::source::json::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Id,
    Metadata,
    Input,
    Answer,
    /// Secret, but neither passed to the solution nor compared with its reply.
    Note,
}

pub struct Field<'a> {
    /// Never data, so a report may quote it.
    pub name: Cow<'a, str>,
    pub value: Json<'a>,
    pub role: Role,
    /// It is an input that a public table gives too.
    pub is_public: bool,
}

impl Role {
    pub fn is_secret(self) -> bool {
        !matches!(self, Self::Id | Self::Metadata)
    }
}

impl Field<'_> {
    pub fn is_secret(&self) -> bool {
        self.role.is_secret() && !self.is_public
    }
}
