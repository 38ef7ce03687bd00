//! A field of a record, and what it is for.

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

pub struct Field<'a, V = Json<'a>> {
    /// Never data, so a report may quote it.
    pub name: Cow<'a, str>,
    pub value: V,
    pub role: Role,
    /// It is an input that contestants are given too.
    pub is_public: bool,
}

impl Role {
    pub fn is_secret(self) -> bool {
        !matches!(self, Self::Id | Self::Metadata)
    }
}

impl<'a, V> Field<'a, V> {
    pub fn is_secret(&self) -> bool {
        self.role.is_secret() && !self.is_public
    }

    pub(super) fn map<W>(self, convert: impl FnOnce(V) -> W) -> Field<'a, W> {
        Field {
            name: self.name,
            value: convert(self.value),
            role: self.role,
            is_public: self.is_public,
        }
    }
}
