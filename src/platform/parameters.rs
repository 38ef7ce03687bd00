//! What a contestant sends to a ui problem, and the code that the platform makes of it.

use std::fmt::Write;

use crate::source::Place;
use crate::source::json::{self, Kind};

pub const MAX_PARAMETERS: usize = 100;

/// The variable that holds them all.
const ALL: &str = "PARAMS";

/// These can't be variables, so they stay in [`ALL`] only.
const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try while \
    with yield";

/// A JSON object that the platform takes.
pub struct Parameters(Place);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadParameters {
    NotAnObject,
    TooMany,
    BadName,
}

impl Parameters {
    /// Fails with what the platform would refuse them for, and where.
    pub fn parse(text: &Place) -> Result<Self, (BadParameters, Place)> {
        let document =
            json::parse(text).map_err(|error| (BadParameters::NotAnObject, error.place))?;
        if let Some(value) = document.nonstandard {
            return Err((BadParameters::NotAnObject, value));
        }
        let object = document.root.json();
        if !object.is(Kind::Object) {
            return Err((BadParameters::NotAnObject, document.root));
        }
        if let Some(extra) = object.members().nth(MAX_PARAMETERS) {
            return Err((BadParameters::TooMany, extra.key.place()));
        }
        if let Some(misnamed) = object.members().find(|member| !is_name(&member.name())) {
            return Err((BadParameters::BadName, misnamed.key.place()));
        }
        Ok(Self(document.root))
    }

    pub fn object(&self) -> &Place {
        &self.0
    }

    /// One Python file: the parameters as text, and then the template.
    pub fn pasted_before(&self, template: &str) -> String {
        let quoted = json::quote(self.0.text());
        let mut code = format!("{ALL} = __import__('json').loads({quoted})\n");
        for name in self.0.json().members().map(|member| member.name()) {
            if name != ALL && !KEYWORDS.split(' ').any(|keyword| keyword == name) {
                // Writing to a string can't fail.
                let _ = writeln!(code, "{name} = {ALL}['{name}']");
            }
        }
        code + template
    }
}

fn is_name(name: &str) -> bool {
    let continues = |letter: char| letter.is_alphanumeric() || letter == '_';
    name.starts_with(char::is_alphabetic) && name.chars().all(continues)
}
