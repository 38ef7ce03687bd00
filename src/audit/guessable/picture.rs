//! What the browser draws of a guess. It holds hidden data, so no report prints it.

use std::cmp::Reverse;

use itertools::Itertools;

use super::answers::{Answers, Class};
use crate::idx::Idx;

/// More colours than this can't be told apart.
const MOST_CLASSES: usize = 8;
const LONGEST_STRIP: usize = 480;
const MOST_TABLE_ROWS: usize = 8;

#[derive(Clone, Debug)]
pub struct Picture {
    /// The commonest first.
    pub classes: Vec<Class>,
    pub chart: Chart,
}

/// The rows that look the same to a shortcut.
pub struct Group;

#[derive(Clone, Debug)]
pub enum Chart {
    /// The answers in the shortcut's order: all of them, or as many as show the pattern.
    Strip(Vec<Idx<Class>>),
    /// The commonest values that the shortcut looks at, each with its cases in every class. An
    /// empty value is a field that is not filled in.
    Table(Vec<(String, Vec<usize>)>),
}

impl Picture {
    /// The first answers, which show a short pattern.
    pub(super) fn strip(answers: &Answers<'_>, in_order: &[Idx<Class>]) -> Self {
        let (classes, shown_as) = legend(answers);
        let cells = in_order.iter().take(LONGEST_STRIP);
        let chart = Chart::Strip(cells.map(|class| shown_as[class.get()]).collect());
        Self { classes, chart }
    }

    /// Answers from first to last, which show long runs.
    pub(super) fn overview(answers: &Answers<'_>, in_order: &[Idx<Class>]) -> Self {
        let step = in_order.len().div_ceil(LONGEST_STRIP).max(1);
        let spread = in_order.iter().copied().step_by(step);
        Self::strip(answers, &spread.collect_vec())
    }

    /// `groups` has one for each answer, and `names` one for each group.
    pub(super) fn table(
        answers: &Answers<'_>,
        groups: &[Idx<Group>],
        names: &[impl AsRef<str>],
    ) -> Self {
        let (classes, shown_as) = legend(answers);
        let mut counts = vec![vec![0; classes.len()]; names.len()];
        for (group, class) in groups.iter().zip(&answers.classes) {
            counts[group.get()][shown_as[class.get()].get()] += 1;
        }
        let rows = names
            .iter()
            .zip(counts)
            .sorted_by_key(|(_, counts)| Reverse(counts.iter().sum::<usize>()))
            .take(MOST_TABLE_ROWS)
            .map(|(name, counts)| (name.as_ref().to_owned(), counts));
        let chart = Chart::Table(rows.collect());
        Self { classes, chart }
    }
}

/// The classes to draw, and which of them each of the answers' classes is drawn as.
fn legend(answers: &Answers<'_>) -> (Vec<Class>, Vec<Idx<Class>>) {
    let by_size = (0..answers.counts.len()).sorted_by_key(|class| Reverse(answers.counts[*class]));
    let mut classes = Vec::<Class>::new();
    let mut shown_as = vec![Idx::FIRST; answers.counts.len()];
    for class in by_size {
        let cases = answers.counts[class];
        if let Some(rest) = classes.get_mut(MOST_CLASSES - 1) {
            rest.answer = None;
            rest.cases += cases;
        } else {
            let answer = Some(answers.labels[class].to_string());
            classes.push(Class { answer, cases });
        }
        shown_as[class] = Idx::new(classes.len() - 1);
    }
    (classes, shown_as)
}
