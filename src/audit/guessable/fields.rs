//! Shortcuts through a field: its category, whether it is filled in, or the answer in it.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::answers::{Answers, Class, Row, Scale, number};
use super::attempt::{Attempts, Guesses};
use super::columns::{self, Column};
use super::given::Given;
use super::picture::{Group, Picture};
use super::shortcut::{Key, Shortcut};
use super::training::{Lesson, Training};
use super::{bars, order};
use crate::idx::Idx;
use crate::package::{Mode, Package, Role, Side, Value};
use crate::source::Place;
use crate::text::value::Number;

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
    answers: &'a Answers<'a>,
    classes: &'a [Idx<Class>],
    by_label: &'a HashMap<String, Idx<Class>>,
}

pub fn try_each(
    package: &Package,
    given: &Given<'_>,
    training: &Training<'_>,
    attempts: &mut Attempts<'_>,
) {
    let answers = attempts.answers;
    let by_label = &by_label(answers);
    let promising = screen(given, attempts, by_label);
    if promising.is_empty() {
        return;
    }
    let truth = Truth {
        answers,
        classes: &answers.classes,
        by_label,
    };
    let lessons = training.lessons(|path| promising.contains(path));
    for column in read(&answers.rows, |path| promising.contains(path)) {
        let key = Key::Field(shown_path(package, &column, answers.len()));
        let place = column.first_filled().map(Value::place);
        let lesson = lessons.get(&column.path);
        let mut views = views(&column, &truth);
        // Where there are public rows, they are all that there is to learn a category from.
        let is_untaught = lesson.is_none_or(|lesson| !lesson.is_thorough());
        views.retain(|view| view.can_be_tried(answers) && (is_untaught || !view.is_category()));
        views.extend(lesson.and_then(|lesson| taught(&column, lesson, &truth)));
        for view in views {
            view.attempt(attempts, key.clone(), place.clone());
        }
        if let Some(serials) = serials(&column, answers.len()) {
            let serials = serials.iter().map(AsRef::as_ref).collect_vec();
            order::try_serials(attempts, &key, &serials, place.as_ref());
        }
    }
}

pub fn try_ids<'a>(package: &Package, training: &Training<'_>, attempts: &mut Attempts<'a>) {
    let answers = attempts.answers;
    let is_told = answers.len() >= bars::ORDERED_CASES && package.manifest.mode != Mode::Oi;
    let Some(ids) = answers.ids().filter(|_| is_told) else {
        return;
    };
    let by_label = &by_label(answers);
    let truth = |classes| Truth {
        answers,
        classes,
        by_label,
    };
    let texts = |ids: &[&'a str]| ids.iter().copied().map(Cow::from).collect_vec();
    let sample_classes = answers.sample(&answers.classes);
    let on_sample = views_of_names(&texts(&answers.sample(&ids)), &truth(&sample_classes));
    let truth = truth(&answers.classes);
    let mut views = Vec::new();
    if on_sample.iter().any(View::is_promising) {
        views = views_of_names(&texts(&ids), &truth);
        views.retain(|view| view.can_be_tried(answers));
    } else {
        attempts.add_screened(on_sample.len());
    }
    // An id such as `p17-2` names a patient, and then a visit.
    let group: fn(&str) -> &str = |id| id.rsplit_once(['_', '-']).map_or("", |(group, _)| group);
    let groups = texts(&ids.iter().map(|id| group(id)).collect_vec());
    if !answers.can_try(groups.iter().dedup().unique().count()) {
        views.extend(View::taught(
            &groups,
            &training.lesson_of_ids(group),
            &truth,
            bars::LEAD,
        ));
    }
    for view in views {
        view.attempt(attempts, Key::Id, None);
    }
}

fn read<'a>(rows: &[Row<'a>], is_wanted: impl Fn(&str) -> bool) -> Vec<Column<'a>> {
    columns::read(rows.iter().map(|row| columns::values(row.case)), is_wanted)
}

/// The paths that are worth reading in every row.
fn screen(
    given: &Given<'_>,
    attempts: &mut Attempts<'_>,
    by_label: &HashMap<String, Idx<Class>>,
) -> HashSet<String> {
    let answers = attempts.answers;
    let rows = answers.sample(&answers.rows);
    let classes = &answers.sample(&answers.classes);
    let truth = Truth {
        answers,
        classes,
        by_label,
    };
    let columns = read(&rows, |_| true);
    let lone_input = lone_input(&columns);
    let mut promising = HashSet::default();
    for column in &columns {
        // A path that few rows have can't lead, and there may be as many of those as rows.
        let most_gained = column.len() as f64 / (1.0 - answers.commonest_share());
        if most_gained < bars::LEAD * rows.len() as f64 || lone_input == Some(&column.path) {
            continue;
        }
        let views = views(column, &truth);
        let may_lead = views.iter().any(View::is_promising)
            || serials(column, rows.len()).is_some()
            || may_name_groups(column, &truth);
        if !may_lead {
            attempts.add_screened(views.len());
        } else if given.includes(column, &columns, &rows) {
            promising.insert(column.path.clone());
        }
    }
    promising
}

/// Whether the values may name something that public rows are about too, such as a patient.
fn may_name_groups(column: &Column<'_>, truth: &Truth<'_>) -> bool {
    let is_name = |value: Value<'_>| {
        let is_whole = value.number().is_none_or(|number| number.unit == 1.0);
        value.is_scalar() && is_whole && value.written().len() <= bars::LONGEST_NAME
    };
    if column.path.ends_with(']') || !column.cells.iter().all(|(_, value)| is_name(*value)) {
        return false;
    }
    let (groups, names) = number(texts(column, truth));
    2 * names.len() > groups.len()
        || Guesses::by_group(groups, truth.classes).is_promising(bars::LEAD)
}

/// What the public rows teach about a field, unless it is a measurement, which is the task.
fn taught<'a>(column: &Column<'a>, lesson: &Lesson<'_>, truth: &Truth<'_>) -> Option<View<'a>> {
    let texts = texts(column, truth);
    if is_bookkeeping(column) {
        return View::taught(&texts, lesson, truth, bars::LEAD);
    }
    let is_quantity = texts
        .iter()
        .all(|text| text.is_empty() || Number::parse(text).is_some());
    let values = texts.iter().unique().count();
    let is_measurement = is_quantity
        && values > truth.by_label.len()
        && (truth.answers.can_try(values) || lesson.is_smooth(truth.answers.commonest_share()));
    if is_measurement || column.path.ends_with(']') {
        return None;
    }
    View::taught(&texts, lesson, truth, bars::LEAD_OF_INPUT)
}

fn texts<'a>(column: &Column<'a>, truth: &Truth<'_>) -> Vec<Cow<'a, str>> {
    let text = |value: Option<Value<'a>>| value.filter(|it| it.is_filled()).map(Value::label);
    let values = column.values(truth.classes.len()).into_iter();
    values
        .map(|value| text(value).unwrap_or_default())
        .collect()
}

/// The path of the input, if it is a single value. That is the task, whatever it tells.
fn lone_input<'a>(columns: &'a [Column<'_>]) -> Option<&'a String> {
    let values = columns
        .iter()
        .filter(|column| column.role == Role::Input)
        .filter(|column| column.first_filled().is_some_and(Value::is_scalar));
    values.exactly_one().ok().map(|column| &column.path)
}

fn views<'a>(column: &Column<'a>, truth: &Truth<'_>) -> Vec<View<'a>> {
    let texts = texts(column, truth);
    let is_single = column.cells.iter().all(|(_, value)| value.is_scalar());
    let mut views = Vec::new();
    if is_bookkeeping(column) && is_single {
        views.extend(views_of_names(&texts, truth));
    } else {
        let spelled = texts.iter().map(|text| truth.class_of(text)).collect_vec();
        views.extend(View::repeats(&texts, spelled, truth, bars::LEAD_OF_INPUT));
        // An item of a list is one of many alike, and a number with many values is a measurement.
        let is_item = column.path.ends_with(']');
        let is_quantity = texts
            .iter()
            .all(|text| text.is_empty() || Number::parse(text).is_some());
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

    /// None if the public rows have none of the values.
    fn taught(
        texts: &[Cow<'a, str>],
        lesson: &Lesson<'_>,
        truth: &Truth<'_>,
        lead: f64,
    ) -> Option<Self> {
        let known = texts
            .iter()
            .map(|text| truth.class_of(lesson.answer_to(text)?));
        let known = known.collect_vec();
        let count = known.iter().flatten().count();
        let right = Guesses::fixed(known.iter().copied(), truth.classes).hits;
        let commonest = Idx::new(truth.answers.counts.iter().position_max()?);
        let guesses = known.into_iter().map(|class| class.or(Some(commonest)));
        let (groups, names) = number(texts.iter().cloned());
        let is_category = truth.answers.can_try(names.len());
        let is_sure = !is_category && right as f64 >= bars::SURE_SHARE * count as f64;
        (count > 0).then(|| Self {
            shortcut: if is_category {
                Shortcut::Category
            } else {
                Shortcut::Lookup
            },
            guesses: Guesses::fixed(guesses, truth.classes),
            groups,
            names,
            needed_lead: if is_sure { bars::LEAD } else { lead },
        })
    }

    fn is_category(&self) -> bool {
        matches!((self.shortcut)(Key::Id), Shortcut::Category(_))
    }

    fn can_be_tried(&self, answers: &Answers<'_>) -> bool {
        !self.is_category() || answers.can_try(self.names.len())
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
        .map(|value| value.map(Value::label))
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
