//! Finds the rows of a JSON or YAML document: a list, a map, groups of either, or the document itself.

use itertools::Itertools;

use super::Part;
use crate::package::hint::{Hint, is_serial, is_wordy};
use crate::package::names::Name;
use crate::package::table::StoredRow;
use crate::package::{Side, Table};
use crate::source::json::{Json, Kind, Member};

const WRAPPERS: [&str; 4] = ["cases", "tests", "test_cases", "data"];
/// One case has no more fields than this, or else this many to each familiar name.
pub const MOST_FIELDS: usize = 6;

#[derive(Clone, Copy)]
struct Document<'a> {
    root: Json<'a>,
    /// The file is named for a whole side, and so has many cases. One among others has one.
    is_whole_side: bool,
    /// What to call a row that is no object.
    bare_name: &'a str,
}

pub(super) fn split(root: Json<'_>, bare_name: &str) -> Vec<Part> {
    let name = Name::new(&root.place().source.file.short());
    let document = Document {
        root,
        is_whole_side: name.side().is_some() || name.suggests_answers(),
        bare_name,
    };
    document.parts()
}

/// The document as one case.
pub(super) fn whole(root: Json<'_>, bare_name: &str) -> Part {
    let rows = StoredRow::numbered([root.span]);
    Part {
        is_whole_file: true,
        ..Table::of_values(&root.place().source, rows, bare_name).into()
    }
}

pub(super) fn is_list_of_objects(value: Json<'_>) -> bool {
    let first = value.items().next();
    first.is_some_and(|first| first.is(Kind::Object))
}

impl<'a> Document<'a> {
    fn parts(self) -> Vec<Part> {
        let root = self.root;
        if root.is(Kind::Array) || root.is_blank() || self.has_case_keys(root) {
            return vec![self.table(&[root]).into()];
        }
        let groups = self.groups();
        if !groups.is_empty() {
            return self.parts_of_groups(&groups);
        }
        if self.is_map() {
            return vec![self.table(&[root]).into()];
        }
        vec![whole(root, self.bare_name)]
    }

    /// The items of lists, or the members of maps.
    fn table(self, holders: &[Json<'_>]) -> Table {
        let source = self.root.place().source;
        if holders.iter().all(|holder| holder.is(Kind::Object)) {
            let members = holders.iter().flat_map(|map| map.members());
            let rows = StoredRow::numbered(members.map(|member| member.place().span));
            return Table::of_members(&source, rows);
        }
        let items = holders.iter().flat_map(|holder| holder.children());
        let rows = StoredRow::numbered(items.map(|item| item.span));
        Table::of_values(&source, rows, self.bare_name)
    }

    /// A group that is called `visible` or `hidden` is on that side.
    fn parts_of_groups(self, groups: &[Member<'_>]) -> Vec<Part> {
        let side_of = |group: &Member<'_>| Side::from_word(&group.name());
        let part = |side| {
            let of_side = groups.iter().filter(|group| side_of(group) == side);
            let table = self.table(&of_side.map(|group| group.value).collect_vec());
            Part {
                side,
                ..table.into()
            }
        };
        groups.iter().map(side_of).unique().map(part).collect()
    }

    /// Whether the keys leave no doubt that each member is a case: they are questions, or all ids.
    fn has_case_keys(self, object: Json<'_>) -> bool {
        let keys = || object.members().map(Member::name);
        let count = keys().count();
        let are_questions = keys().filter(|key| is_wordy(key)).count() * 2 > count;
        let least = if self.is_whole_side { 1 } else { 2 };
        count >= least && (are_questions || keys().all(|key| is_serial(&key)))
    }

    /// Whether each member is a case, going by the values and the file's name.
    fn is_map(self) -> bool {
        let root = self.root;
        let count = root.members().count();
        // A map of words may well have `question` or `score` among its many keys.
        let familiar = root.members().filter(has_familiar_name).count();
        let is_uniform = || count > MOST_FIELDS || root.children().map(Json::kind).all_equal();
        let holds_objects = || root.children().all(|value| value.is(Kind::Object));
        familiar * MOST_FIELDS < count && (holds_objects() || (self.is_whole_side && is_uniform()))
    }

    fn holds_rows(self, member: &Member<'_>) -> bool {
        let value = member.value;
        let name = member.name();
        let is_wrapper = WRAPPERS.contains(&&*name);
        let holds_records = value.children().next().is_some_and(is_record);
        if value.is(Kind::Object) {
            let holds_cases = self.has_case_keys(value) || (is_wrapper && holds_records);
            return self.is_whole_side && holds_cases && !Hint::of(&name).is_input();
        }
        if !value.is(Kind::Array) || self.is_of_one_case(member) {
            return false;
        }
        // In a file of one case, a list of objects is more likely its input.
        let signs = [self.is_whole_side, is_wrapper, is_list_of_objects(value)];
        holds_records || signs.into_iter().filter(|sign| *sign).count() > 1
    }

    /// The members that hold the rows of `{"version": 2, "easy": [...], "hard": [...]}`.
    fn groups(self) -> Vec<Member<'a>> {
        let (groups, others): (Vec<_>, Vec<_>) =
            (self.root.members()).partition(|member| self.holds_rows(member));
        if others.iter().any(|other| self.is_of_one_case(other)) {
            return Vec::new();
        }
        groups
    }

    /// A whole side may have one `prompt` beside its cases.
    fn is_of_one_case(self, member: &Member<'_>) -> bool {
        match Hint::of(&member.name()) {
            Hint::Id | Hint::Answer | Hint::Outcome | Hint::WholeInput => true,
            hint => hint.is_input() && !self.is_whole_side,
        }
    }
}

fn is_record(value: Json<'_>) -> bool {
    value.members().any(|member| has_familiar_name(&member))
}

fn has_familiar_name(member: &Member<'_>) -> bool {
    Hint::of(&member.name()).is_familiar()
}
