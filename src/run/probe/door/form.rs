//! Where right replies come from, and in what form the evaluator wants them.

use itertools::Itertools;
use strum::{EnumIter, IntoEnumIterator};

use crate::package::{Case, Role};
use crate::run::probe::knowledge::Knowledge;
use crate::run::probe::play::Asked;
use crate::run::probe::value::written;
use crate::source::Place;
use crate::source::json::{self, Json, quote};
use crate::text::value::fingerprint;

/// Each takes a trial, and only where no other form got full marks.
const MAX_COLUMNS: usize = 24;

#[derive(Clone, PartialEq)]
pub enum Form {
    /// What the script says, after the same requests to capabilities if those count.
    Scripted { uses_tools: bool },
    /// The answer on file, or else the field at the end of these names.
    Stored {
        column: Vec<String>,
        spelling: Spelling,
    },
}

#[derive(Clone, Copy, Default, PartialEq, EnumIter)]
pub enum Spelling {
    #[default]
    AsItIs,
    AsText,
    /// The value that a text spells.
    Parsed,
    /// The first of the answers that a case accepts.
    FirstItem,
    /// One item of the answer for each call.
    ItemByTurn,
    /// An object of all the fields that are answers.
    AllFields,
}

impl Default for Form {
    fn default() -> Self {
        Self::Stored {
            column: Vec::new(),
            spelling: Spelling::default(),
        }
    }
}

impl Form {
    /// Those that would reply otherwise than the present form does, and than each other.
    pub fn all(knowledge: &Knowledge<'_>, questions: &[Asked]) -> Vec<Self> {
        let cases = || {
            (0..knowledge.hidden.on_file.len().min(8)).filter_map(|it| knowledge.hidden.case(it))
        };
        let of_answer = Spelling::iter().map(|spelling| (Vec::new(), spelling));
        let columns = cases().take(1).flat_map(|case| columns(case, questions));
        let of_columns = columns.cartesian_product([Spelling::AsItIs, Spelling::AsText]);
        let stored = of_answer.chain(of_columns.take(MAX_COLUMNS));
        let stored = stored.map(|(column, spelling)| Self::Stored { column, spelling });
        let replies = |form: &Self| {
            let replies = cases()
                .cartesian_product(0..2)
                .filter_map(|(case, turn)| form.answer(case, turn));
            replies.map(|reply| reply.text().to_owned()).collect_vec()
        };
        let stored = stored
            .filter(|form| !replies(form).is_empty())
            .unique_by(replies);
        let with_tools = knowledge
            .script
            .uses_tools()
            .then_some(Self::Scripted { uses_tools: true });
        with_tools
            .into_iter()
            .chain(stored)
            .filter(|form| *form != knowledge.form)
            .collect()
    }

    /// What is on file in this form, if it can take it.
    pub fn answer(&self, case: &Case, turn: usize) -> Option<Place> {
        let (column, spelling) = match self {
            Self::Scripted { .. } => (&[][..], Spelling::AsItIs),
            Self::Stored { column, spelling } => (&column[..], *spelling),
        };
        let answer = match column {
            [] => case.answer()?.value,
            [name, keys @ ..] => {
                let field = case
                    .fields()
                    .into_iter()
                    .find(|field| field.name == *name)?;
                keys.iter()
                    .try_fold(field.value, |value, key| value.get(key))?
            }
        };
        match spelling {
            Spelling::AsItIs => Some(answer.place()),
            Spelling::AsText => Some(written(quote(&answer.text()))),
            Spelling::Parsed => Some(json::parse(&written(answer.as_str()?.into())).ok()?.root),
            Spelling::FirstItem => answer.items().next().map(Json::place),
            Spelling::ItemByTurn => answer.items().nth(turn).map(Json::place),
            Spelling::AllFields => {
                let fields = case.secrets().filter(|field| field.role == Role::Answer);
                let members = fields
                    .map(|field| member(&field.name, field.value))
                    .collect_vec();
                (members.len() > 1).then(|| written(format!("{{{}}}", members.join(", "))))
            }
        }
    }
}

/// The fields and their members, but for what the solution is given: to send that back is no right reply.
fn columns(case: &Case, questions: &[Asked]) -> Vec<Vec<String>> {
    let arguments = questions.iter().flat_map(|it| it.args.json().items());
    let given = arguments.flat_map(|it| it.children().chain([it]).take(MAX_COLUMNS));
    let given = given.map(|value| fingerprint([value])).collect_vec();
    let fields = case
        .secrets()
        .filter(|it| !given.contains(&fingerprint([it.value])));
    let (outer, inner): (Vec<_>, Vec<_>) = fields
        .map(|field| {
            let members = field
                .value
                .members()
                .filter(|it| !given.contains(&fingerprint([it.value])));
            let members = members.map(|member| vec![field.name.to_string(), member.name().into()]);
            (vec![field.name.to_string()], members.collect_vec())
        })
        .unzip();
    [outer, inner.concat()].concat()
}

/// `expected_door` is the answer for the key `door`.
fn member(name: &str, value: Json<'_>) -> String {
    let key = name.strip_prefix("expected_").unwrap_or(name);
    format!("{}: {}", quote(key), value.raw())
}
