//! Makes one case of a case that is stored twice, or whose input and answer are in two files.

use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;

use super::names::Name;
use super::{Case, Field, Role, Side};
use crate::idx::{Idx, Indexed};
use crate::text::value::{Fingerprint, fingerprint};

/// A file of cases, or a folder with a file for each.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Layout {
    is_folder: bool,
    path: String,
    extension: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Content {
    inputs: Option<Fingerprint>,
    answer: Option<Fingerprint>,
}

struct Stored<'a> {
    case: &'a Case,
    layout: Layout,
    content: Content,
}

pub(super) fn merge(cases: Vec<Case>) -> Vec<Case> {
    let has_one_layout = |side| {
        let of_side = cases.iter().filter(|case| case.side == side);
        let one_a_file = of_side.dedup_by(|a, b| a.table.file == b.table.file);
        one_a_file.map(Layout::of).all_equal()
    };
    if Side::BOTH.into_iter().all(has_one_layout) {
        return cases;
    }
    let families = families(&cases);
    let mut cases: Vec<_> = cases.into_iter().map(Some).collect();
    for (head, twins) in families {
        let twins = twins.iter().filter_map(|twin| cases[twin.get()].take());
        let twins = twins.collect();
        if let Some(head) = &mut cases[head.get()] {
            head.twins = twins;
        }
    }
    cases.into_iter().flatten().collect()
}

/// Adds the secrets that only the twin has.
pub(super) fn complete<'a>(fields: &mut Vec<Field<'a>>, of_twin: Vec<Field<'a>>) {
    let has_same_inputs = inputs(fields) == inputs(&of_twin);
    let known: Vec<_> = fields
        .iter()
        .map(|field| fingerprint([field.value]))
        .collect();
    let has_role = |role| fields.iter().any(|field| field.role == role);
    let is_new = |field: &Field<'_>| match field.role {
        Role::Id | Role::Metadata => false,
        Role::Input => !has_same_inputs,
        Role::Answer if !has_role(Role::Answer) => true,
        Role::Answer | Role::Note => !known.contains(&fingerprint([field.value])),
    };
    let added: Vec<_> = of_twin.into_iter().filter(is_new).collect();
    fields.extend(added);
    fields.sort_by_key(|field| field.role);
}

/// The twins of each case that has any. The head of a family is the case with the best id.
fn families(cases: &[Case]) -> HashMap<Idx<Case>, Vec<Idx<Case>>> {
    let stored: Vec<_> = cases.iter().map(Stored::new).collect();
    let mut by_id = HashMap::new();
    let mut by_content = HashMap::new();
    let mut families = HashMap::<_, Vec<Idx<Case>>>::new();
    let best_first = cases.indexed().sorted_by_key(|(index, case)| {
        let this = &stored[index.get()];
        (
            case.row().id().is_none(),
            this.layout.is_folder,
            this.content.answer.is_none(),
        )
    });
    for (index, case) in best_first {
        let this = &stored[index.get()];
        let id = (case.side, &case.id);
        let content = (case.side, this.content);
        let candidates = [by_id.get(&id).copied(), by_content.get(&content).copied()];
        let is_head = |head: &Idx<Case>| {
            let twins = families.get(head).into_iter().flatten();
            let mut family = twins.chain([head]).map(|member| &stored[member.get()]);
            this.is_twin_of(&stored[head.get()]) && family.all(|other| other.layout != this.layout)
        };
        if let Some(head) = candidates.into_iter().flatten().find(is_head) {
            families.entry(head).or_default().push(index);
        } else {
            by_id.entry(id).or_insert(index);
            by_content.entry(content).or_insert(index);
        }
    }
    families
}

impl Layout {
    pub fn of(case: &Case) -> Self {
        let name = Name::new(&case.table.file);
        let is_folder = case.table.stem.is_some();
        Self {
            is_folder,
            path: if is_folder {
                name.folder()
            } else {
                name.path()
            }
            .to_owned(),
            extension: name.extension().to_owned(),
        }
    }
}

impl<'a> Stored<'a> {
    fn new(case: &'a Case) -> Self {
        let content = Content {
            inputs: inputs(&case.own_fields()),
            answer: case.answer().map(|answer| fingerprint([answer.value])),
        };
        Self {
            case,
            layout: Layout::of(case),
            content,
        }
    }

    fn is_twin_of(&self, head: &Self) -> bool {
        let is_copy = self.content == head.content;
        if self.case.id != head.case.id {
            // Two batches in one format may well overlap, and each of their cases is run.
            let has_own_id = self.case.row().id().is_some();
            let is_other_format = self.layout.extension != head.layout.extension;
            return is_copy && self.content.inputs.is_some() && !has_own_id && is_other_format;
        }
        let lacks_inputs = self.content.inputs.is_none() || head.content.inputs.is_none();
        match (self.content.answer, head.content.answer) {
            (Some(own), Some(other)) => is_copy || (own == other && lacks_inputs),
            (None, None) => is_copy,
            _ => lacks_inputs || !self.case.numbered || self.content.inputs == head.content.inputs,
        }
    }
}

fn inputs(fields: &[Field<'_>]) -> Option<Fingerprint> {
    let mut inputs = fields.iter().filter(|it| it.role == Role::Input).peekable();
    inputs.peek()?;
    Some(fingerprint(inputs.map(|field| field.value)))
}
