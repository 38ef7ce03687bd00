//! Lines up the columns of the hidden cases and a public table, and reads rows as cells.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use smallvec::SmallVec;

use crate::audit::public::{bars, spread};
use crate::package::Role;
use crate::package::{Record, Value};
use crate::source::Span;
use crate::source::json::Kind;
use crate::text::digest::Digest;
use crate::text::postings::Key;
use crate::text::skeleton::Cursor;
use crate::text::value::{Number, respelled};

/// Below this length, many rows may differ in nothing but their signs.
const SHORT_SKELETON: usize = 32;

type Inputs<'a> = SmallVec<[(usize, Value<'a>); 4]>;

/// How to read the rows of one side.
#[derive(Default)]
pub struct Reader {
    /// The place of each column that both sides have. With none, inputs are taken as they come.
    shared: HashMap<String, usize>,
    /// The column that holds the answer.
    answer: Option<String>,
    /// Each row is one list, which ends with the answer.
    has_answer_last: bool,
}

/// The inputs of a case or a public row, with their structure taken away.
pub struct Row<'a> {
    pub cells: Vec<Cell<'a>>,
    /// The skeletons of the cells, one after another.
    pub skeleton: Vec<u8>,
    /// One for each word of the skeleton.
    pub words: Vec<Key>,
    pub answer: Option<Value<'a>>,
}

pub struct Cell<'a> {
    pub value: Value<'a>,
    pub number: Option<Number>,
    /// Its part of the row's skeleton, and of its words.
    pub skeleton: Span,
    pub words: Span,
}

/// The columns of some rows, in order.
pub struct Heading {
    columns: Vec<(String, Role)>,
    /// How many items the first row has, if all its input is one list.
    items: Option<usize>,
}

impl Reader {
    /// One for the hidden cases and one for the public rows.
    pub fn pair(own_heading: &Heading, heading: &Heading) -> (Self, Self) {
        let by_lower_case: HashMap<_, _> = heading
            .columns
            .iter()
            .map(|(name, _)| (name.to_lowercase(), name))
            .collect();
        let namesake = |name: &String| by_lower_case.get(&name.to_lowercase()).copied();
        let inputs = own_heading.names(Role::Input).collect_vec();
        let shared = inputs
            .iter()
            .filter_map(|name| Some((*name, namesake(name)?)));
        let mut shared = shared.collect_vec();
        // What is left of a case without a quarter of its columns is no longer that case, unless
        // the table has nothing else.
        let is_all_there_is = shared.len() >= heading.names(Role::Input).count();
        if 4 * shared.len() <= 3 * inputs.len() && !is_all_there_is {
            shared.clear();
        }
        let own_answer = own_heading.names(Role::Answer).next();
        let answer = own_answer
            .and_then(namesake)
            .or_else(|| heading.names(Role::Answer).next())
            .or_else(|| heading.leftover(own_heading, !shared.is_empty()));
        let reader = |answer: Option<&String>, names: Vec<&String>| Self {
            shared: names.into_iter().cloned().zip(0..).collect(),
            answer: answer.cloned(),
            has_answer_last: false,
        };
        let width = own_heading.items.unwrap_or(inputs.len());
        let has_answer_last = answer.is_none() && heading.items == Some(width + 1);
        let (own_names, names) = shared.into_iter().unzip();
        let public = Self {
            has_answer_last,
            ..reader(answer, names)
        };
        (reader(own_answer, own_names), public)
    }

    /// The cases' columns that a table has too, or else how many inputs it has. None if it has none.
    pub fn compared_with(&self, public: &Heading) -> Option<(Vec<String>, usize)> {
        let shared = self.shared.keys().cloned().sorted().collect_vec();
        if !shared.is_empty() {
            return Some((shared, 0));
        }
        let inputs = public.names(Role::Input).count();
        (inputs > 0).then_some((shared, inputs))
    }

    /// The inputs that are compared, each with its place, and the answer.
    pub fn pick<'a>(&self, record: Record<'a>) -> (Inputs<'a>, Option<Value<'a>>) {
        let columns = record.columns();
        let mut answer = None;
        let mut inputs = Inputs::with_capacity(columns.len());
        for named in columns {
            if self.answer.as_deref() == Some(&named.name) {
                answer = Some(named.value);
            } else if let Some(place) = self.shared.get(&*named.name) {
                inputs.push((*place, named.value));
            } else if self.shared.is_empty() && named.role == Role::Input {
                inputs.push((inputs.len(), named.value));
            }
        }
        if let (true, &[(_, list)]) = (self.has_answer_last, &inputs[..]) {
            inputs = list.items().enumerate().collect();
            answer = inputs.pop().map(|(_, last)| last);
        }
        (inputs, answer)
    }

    pub fn read<'a>(&self, record: Record<'a>) -> Row<'a> {
        let (mut inputs, answer) = self.pick(record);
        inputs.sort_unstable_by_key(|(place, _)| *place);
        let mut row = Row {
            cells: Vec::with_capacity(inputs.len()),
            skeleton: Vec::with_capacity(2 * record.size()),
            words: Vec::with_capacity(record.size() / 3),
            // An empty cell of a CSV is no answer, unlike an empty string.
            answer: answer.filter(|value| value.json().is_some() || !value.text().is_empty()),
        };
        for (_, value) in inputs {
            row.push(value);
        }
        row
    }
}

impl Heading {
    pub fn of(records: &[Record<'_>]) -> Self {
        let columns = spread(records, bars::SAMPLED_ROWS).flat_map(Record::columns);
        let columns = columns.unique_by(|named| named.name.clone());
        let first = records.first().map(|record| record.inputs());
        Self {
            columns: columns.map(|it| (it.name.into_owned(), it.role)).collect(),
            items: match first.as_deref() {
                Some([list]) if list.kind() == Kind::Array => Some(list.items().count()),
                _ => None,
            },
        }
    }

    fn names(&self, wanted: Role) -> impl Iterator<Item = &String> {
        let columns = self.columns.iter().filter(move |(_, role)| *role == wanted);
        columns.map(|(name, _)| name)
    }

    /// A table with one column more than the hidden inputs has its label there, by any name.
    /// Where no inputs are shared by name, it is the last.
    fn leftover(&self, hidden: &Self, shares_inputs: bool) -> Option<&String> {
        let known: HashSet<_> = hidden
            .columns
            .iter()
            .map(|(name, _)| name.to_lowercase())
            .collect();
        let names = self.names(Role::Input).chain(self.names(Role::Metadata));
        let unknown = names.filter(|name| !known.contains(&name.to_lowercase()));
        let renamed = if shares_inputs {
            0
        } else {
            hidden.names(Role::Input).count()
        };
        unknown.skip(renamed).exactly_one().ok()
    }
}

impl<'a> Row<'a> {
    /// The depth is bounded by the JSON reader's limit.
    fn push(&mut self, value: Value<'a>) {
        match value.json().filter(|json| !json.is_blank()) {
            Some(object) if object.is(Kind::Object) => {
                for member in object.members().sorted_by_key(|member| member.name()) {
                    self.push(Value::Json(member.key));
                    self.push(Value::Json(member.value));
                }
            }
            Some(list) if list.is(Kind::Array) => value.items().for_each(|item| self.push(item)),
            _ => self.push_cell(value),
        }
    }

    fn push_cell(&mut self, value: Value<'a>) {
        let start = self.skeleton.len();
        let first_word = self.words.len();
        // A null is an empty cell in a CSV.
        let text = if value.kind() == Kind::Null {
            "".into()
        } else {
            value.written()
        };
        let text = respelled(&text).map_or(text, Into::into);
        let mut cursor = Cursor::default();
        let mut at = start;
        while cursor
            .read_word(text.as_bytes(), &mut self.skeleton)
            .is_some()
        {
            self.words.push(Key::of(&self.skeleton[at..]));
            at = self.skeleton.len();
        }
        self.cells.push(Cell {
            value,
            number: Number::parse(&text),
            skeleton: Span::new(start, at),
            words: Span::new(first_word, self.words.len()),
        });
    }

    /// Equal for equal rows. In a short row signs count, since they are all that some inputs have.
    pub fn digest(&self) -> Digest {
        if self.skeleton.len() >= SHORT_SKELETON {
            return Digest::of(&self.skeleton);
        }
        let mut bytes = Vec::with_capacity(2 * SHORT_SKELETON);
        for text in self.cells.iter().map(|cell| cell.value.text()) {
            bytes.extend_from_slice(text.trim_end().as_bytes());
            bytes.push(b',');
        }
        Digest::of(&bytes)
    }

    pub fn skeleton_of(&self, cell: &Cell<'_>) -> &[u8] {
        &self.skeleton[cell.skeleton.range()]
    }

    pub fn words_of(&self, cell: &Cell<'_>) -> &[Key] {
        &self.words[cell.words.range()]
    }

    /// About how many words a reader would count.
    pub fn length(&self) -> f32 {
        let words = self.skeleton.split_inclusive(|byte| *byte == b' ');
        let weight = |word: &[u8]| {
            if word.is_ascii() {
                1.0
            } else {
                bars::CHARACTER_WORDS
            }
        };
        words.map(weight).sum()
    }
}
