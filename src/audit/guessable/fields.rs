//! Shortcuts through a field: its category, whether it is filled in, or the answer in it.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::answers::{Answers, Scale, is_number, label, number};
use super::attempt::{Attempts, Group, Guesses};
use super::columns::{self, Column};
use super::{Class, Key, Picture, Shortcut, bars, order};
use crate::audit::public::Value;
use crate::idx::Idx;
use crate::package::{Package, Role, Side};
use crate::source::Place;

/// Words in the name of a field that says where a case came from, and nothing about its content.
const BOOKKEEPING: &str = "annotator annotation annotations author batch camera collector created \
    dataset dir file filename filepath fold folder id idx index labeler labeller meta metadata \
    origin path provenance rater reviewer scanner session shard site source split src timestamp \
    unnamed uploader url version worker 来源 批次 标注 文件 编号 序号 采集";

/// What a shortcut sees of each row.
struct View<'a> {
    shortcut: fn(Key) -> Shortcut,
    groups: Vec<Idx<Group>>,
    /// One for each group.
    names: Vec<Cow<'a, str>>,
    guesses: Guesses,
    needed_lead: f64,
}

/// The classes of some rows, and which class a text spells.
struct Truth<'a> {
    classes: &'a [Idx<Class>],
    by_label: &'a HashMap<String, Idx<Class>>,
}

pub fn try_each(package: &Package, attempts: &mut Attempts<'_>) {
    let answers = attempts.answers;
    let by_label = &by_label(answers);
    let promising = screen(package, attempts, by_label);
    if promising.is_empty() {
        return;
    }
    let classes = &answers.classes;
    for column in columns::read(&answers.rows, |path| promising.contains(path)) {
        let key = Key::Field(shown_path(package, &column, answers.len()));
        let place = column.first_filled().map(Value::place);
        for view in views(&column, &Truth { classes, by_label }) {
            view.attempt(attempts, key.clone(), place.clone());
        }
        if let Some(serials) = serials(&column, answers.len()) {
            let serials = serials.iter().map(AsRef::as_ref).collect_vec();
            order::try_serials(attempts, &key, &serials, place.as_ref());
        }
    }
}

pub fn try_ids<'a>(attempts: &mut Attempts<'_>, ids: &[&'a str]) {
    let answers = attempts.answers;
    let by_label = &by_label(answers);
    let views_of = |ids: &[&'a str], classes| {
        let ids = ids.iter().copied().map(Cow::from).collect_vec();
        views_of_names(&ids, &Truth { classes, by_label })
    };
    let sample_classes = answers.sample(&answers.classes);
    let on_sample = views_of(&answers.sample(ids), &sample_classes);
    if !on_sample.iter().any(View::is_promising) {
        return attempts.add_screened(on_sample.len());
    }
    for view in views_of(ids, &answers.classes) {
        view.attempt(attempts, Key::Id, None);
    }
}

/// The paths that are worth reading in every row.
fn screen(
    package: &Package,
    attempts: &mut Attempts<'_>,
    by_label: &HashMap<String, Idx<Class>>,
) -> HashSet<String> {
    let answers = attempts.answers;
    let rows = answers.sample(&answers.rows);
    let classes = answers.sample(&answers.classes);
    let truth = Truth {
        classes: &classes,
        by_label,
    };
    let columns = columns::read(&rows, |_| true);
    let lone_input = lone_input(&columns);
    let mut promising = HashSet::default();
    for column in &columns {
        // A path that few rows have can't lead, and there may be as many of those as rows.
        let most_gained = column.len() as f64 / (1.0 - answers.commonest_share());
        if most_gained < bars::LEAD * rows.len() as f64
            || lone_input == Some(&column.path)
            || !reaches_contestants(package, column)
        {
            continue;
        }
        let views = views(column, &truth);
        if views.iter().any(View::is_promising) || serials(column, rows.len()).is_some() {
            promising.insert(column.path.clone());
        } else {
            attempts.add_screened(views.len());
        }
    }
    promising
}

/// The path of the input, if it is a single value. That is the task, whatever it tells.
fn lone_input<'a>(columns: &'a [Column<'_>]) -> Option<&'a String> {
    let values = columns
        .iter()
        .filter(|column| column.role == Role::Input)
        .filter(|column| column.first_filled().is_some_and(Value::is_scalar));
    values.exactly_one().ok().map(|column| &column.path)
}

/// A field other than an input stays in the setter's file, unless something says otherwise.
fn reaches_contestants(package: &Package, column: &Column<'_>) -> bool {
    let name = column.names().next().unwrap_or_default();
    let quotes_it = |text: &Place| {
        let mut spellings = ["`", "\"", "'"]
            .iter()
            .map(|mark| [mark, name, mark].concat());
        spellings.any(|quoted| text.text().contains(&quoted))
    };
    match column.role {
        Role::Input => true,
        Role::Note => package.prose().chain(&package.code).any(quotes_it),
        // The evaluator reads these to weigh and group the cases.
        Role::Metadata => package.prose().any(quotes_it),
        Role::Id | Role::Answer => false,
    }
}

fn views<'a>(column: &Column<'a>, truth: &Truth<'_>) -> Vec<View<'a>> {
    let values = column.values(truth.classes.len());
    let text = |value: &Option<Value<'a>>| value.filter(|it| it.is_filled()).map(label);
    let texts = values
        .iter()
        .map(|value| text(value).unwrap_or_default())
        .collect_vec();
    let is_single = values.iter().flatten().all(|value| value.is_scalar());
    let mut views = Vec::new();
    if is_bookkeeping(column) && is_single {
        views.extend(views_of_names(&texts, truth));
    } else {
        let spelled = texts.iter().map(|text| truth.class_of(text)).collect_vec();
        views.extend(View::repeats(&texts, spelled, truth, bars::LEAD_OF_INPUT));
        // An item of a list is one of many alike, and a number with many values is a measurement.
        let is_item = column.path.ends_with(']');
        let is_quantity = texts.iter().all(|text| text.is_empty() || is_number(text));
        let is_code = || texts.iter().unique().count() <= truth.by_label.len();
        if is_single && !is_item && (!is_quantity || is_code()) {
            let categories = texts.iter().cloned();
            let lead = bars::LEAD_OF_INPUT;
            views.extend(View::grouped(Shortcut::Category, categories, truth, lead));
        }
    }
    // Whether a list has a third item is its length, which is a measurement too.
    if !column.path.contains('[') {
        let marks = texts
            .iter()
            .map(|text| Cow::from(if text.is_empty() { "" } else { "…" }));
        let filled = View::grouped(Shortcut::Filled, marks, truth, bars::LEAD);
        views.splice(0..0, filled);
    }
    views
}

/// Ids, file names and the like may spell the answer, or share all but their digits in a class.
fn views_of_names<'a>(names: &[Cow<'a, str>], truth: &Truth<'_>) -> Vec<View<'a>> {
    let spelled = names.iter().map(|name| {
        let mut words = name.rsplit(|character: char| !character.is_alphanumeric());
        truth
            .class_of(name)
            .or_else(|| words.find_map(|word| truth.class_of(word)))
    });
    let stems = names.iter().map(|name| stem(name).into());
    let views = [
        View::repeats(names, spelled.collect(), truth, bars::LEAD),
        View::grouped(Shortcut::Category, names.iter().cloned(), truth, bars::LEAD),
        View::grouped(Shortcut::Category, stems, truth, bars::LEAD),
    ];
    views.into_iter().flatten().collect()
}

impl<'a> View<'a> {
    /// None if all rows look the same, or no two do.
    fn grouped(
        shortcut: fn(Key) -> Shortcut,
        seen: impl Iterator<Item = Cow<'a, str>>,
        truth: &Truth<'_>,
        needed_lead: f64,
    ) -> Option<Self> {
        let (groups, names) = number(seen);
        (2..groups.len()).contains(&names.len()).then(|| Self {
            shortcut,
            guesses: Guesses::by_group(groups.iter().copied(), truth.classes),
            groups,
            names,
            needed_lead,
        })
    }

    /// None if no row spells an answer.
    fn repeats(
        texts: &[Cow<'a, str>],
        spelled: Vec<Option<Idx<Class>>>,
        truth: &Truth<'_>,
        needed_lead: f64,
    ) -> Option<Self> {
        spelled.iter().flatten().next()?;
        let (groups, names) = number(texts.iter().cloned());
        Some(Self {
            shortcut: Shortcut::Repeats,
            guesses: Guesses::fixed(spelled, truth.classes),
            groups,
            names,
            needed_lead,
        })
    }

    fn is_promising(&self) -> bool {
        self.guesses.is_promising(self.needed_lead)
    }

    fn attempt(&self, attempts: &mut Attempts<'_>, key: Key, place: Option<Place>) {
        let answers = attempts.answers;
        let picture = || Picture::table(answers, &self.groups, &self.names);
        let shortcut = (self.shortcut)(key);
        attempts.add(shortcut, &self.guesses, self.needed_lead, place, picture);
    }
}

impl Truth<'_> {
    fn class_of(&self, text: &str) -> Option<Idx<Class>> {
        self.by_label.get(&text.to_lowercase()).copied()
    }
}

fn by_label(answers: &Answers<'_>) -> HashMap<String, Idx<Class>> {
    if answers.scale != Scale::Values {
        return HashMap::default();
    }
    let labels = answers.labels.iter().enumerate();
    labels
        .filter(|(_, label)| !label.is_empty())
        .map(|(class, label)| (label.to_lowercase(), Idx::new(class)))
        .collect()
}

/// The values of a field that numbers the cases, as a second id or a time stamp does.
fn serials<'a>(column: &Column<'a>, rows: usize) -> Option<Vec<Cow<'a, str>>> {
    if !is_bookkeeping(column) || !column.first_filled()?.is_scalar() {
        return None;
    }
    let values = column.values(rows).into_iter();
    let texts: Vec<_> = values
        .map(|value| value.map(label))
        .collect::<Option<_>>()?;
    (2 * texts.iter().unique().count() > rows).then_some(texts)
}

fn is_bookkeeping(column: &Column<'_>) -> bool {
    let path = column.path.to_lowercase();
    let words = path
        .split(|it: char| !it.is_ascii_alphabetic())
        .collect_vec();
    let is_in_path = |word| words.contains(&word) || (!word.is_ascii() && path.contains(word));
    column.role != Role::Input || BOOKKEEPING.split_whitespace().any(is_in_path)
}

/// A nested name that only some hidden cases have may be data, such as a word in a bag of words.
fn shown_path(package: &Package, column: &Column<'_>, rows: usize) -> String {
    let visible = package.cases_on(Side::Visible).map(|case| &case.record);
    let public = package.prose().chain(visible).collect_vec();
    let is_public = |name| public.iter().any(|text| text.text().contains(name));
    let mut names = column.names();
    let field = names.next().unwrap_or_default();
    if column.len() == rows || names.all(is_public) {
        column.path.clone()
    } else {
        format!("{field}.*")
    }
}

fn stem(name: &str) -> String {
    name.replace(|character: char| character.is_ascii_digit(), "")
}
